"""How questions about the books are read. `--misses` lists those that were not read rightly.

The questions are model-labelled. An answer is right only if its tool, period, name, number, sum and count all are.
The held-out set is asked of the demo's books. The word lists were fitted to the tuning set, which shows regressions.
"""

import csv
import re
import sys
from collections import Counter
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.books.questions.query import Known, read
from engine.books.questions.records import CannotTell
from engine.books.questions.routing import Ranking
from engine.demo.books import add_books
from engine.ledger.records import Account, Party
from engine.runtime import Runtime
from kb.content.entry import language_of
from models.encoder import Encoder
from tests.support.workspaces import create_workspace, signer_of

DEMO_DAY = date(2026, 12, 26)
CUSTOMERS, VENDORS = ("Nova Dental", "O'Brien & Sons", "ООО «Ромашка»", "Северный ветер"), ("Paper Mill Ltd", "Техснаб")
NAMES = {"rent": "Rent", "wages": "Wages", "ads": "Advertising", "phone": "Связь и интернет"}
KNOWN = Known(
    [
        Party(id=number, kind="customer" if name in CUSTOMERS else "vendor", name=name)
        for number, name in enumerate((*CUSTOMERS, *VENDORS), 1)
    ],
    [Account(id=use, name=name, type="expense", use=use) for use, name in NAMES.items()],
    "EUR",
    date(2026, 4, 15),
)


def on_demo(workspace, question):
    answer = workspace.assistant.ask(workspace.user, question, DEMO_DAY)
    return None if answer.refusal else answer.query


def on_known(ranking, question):
    try:
        return read(question, KNOWN, ranking.best)
    except CannotTell:
        return None


def verdict(query, expected):
    tool, *slots = expected.split()
    if tool == "-":
        return "out of scope, ANSWERED" if query else "out of scope, rightly refused"
    if not query:
        return "refused"
    got = {f"{name}={getattr(query, name)}" for name in ("amount", "count", "days", "number") if getattr(query, name)}
    if query.party:
        names = {f"party={each}" for each in (query.party.id, *re.findall(r"\w+", query.party.name))}
        got |= names.intersection(slots) or names
    if query.accounts:
        got.add("accounts=" + ",".join(each.id for each in query.accounts))
    if query.against:
        got.add(f"against={query.against.since}..{query.against.until}")
    if query.period and any(slot[0].isdigit() for slot in slots):
        got.add(f"{query.period.since}..{query.period.until}")
    return "right" if query.tool == tool and got == set(slots) else "WRONG"


def report(part, language, ask):
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["set"] == part]
    counts = Counter()
    for row in rows:
        if language_of(row["question"]) == language:
            query = ask(row["question"])
            counts[found := verdict(query, row["expected"])] += 1
            if "--misses" in sys.argv and "right" not in found:
                print(f"  {found}: {row['question']} -> {query}")
    print(f"{part}, {language}: {dict(sorted(counts.items()))}")


def main():
    ranking = Ranking(partial(Encoder.shared, Runtime().cache), {})
    for language in ("en", "ru"):
        report("tuning", language, partial(on_known, ranking))
        with TemporaryDirectory() as folder:
            workspace, _ = create_workspace(Path(folder) / "home", "admin", "a benchmark's password", language=language)
            add_books(workspace, workspace.user, signer_of(workspace), language, DEMO_DAY)
            report("held out", language, partial(on_demo, workspace))
            workspace.close()


if __name__ == "__main__":
    main()
