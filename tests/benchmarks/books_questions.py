"""How questions about the books are read: by words, by words and the encoder, and with `--model` by the default model.

The questions are model-labelled, and none is among the router's examples. An answer is right only if its tool, period,
name, sum and count all are. The model is only asked for the tool, which is the easier task.
"""

import csv
import sys
from collections import Counter
from datetime import date
from functools import partial
from pathlib import Path

from engine.books.chief.reading import Known, read
from engine.books.chief.records import CannotTell
from engine.books.chief.routing import Ranking, vocabulary
from engine.books.records import Account, Party
from engine.replies.choosing import form
from engine.runtime import Runtime
from kb.entry import language_of
from models.catalogue import DEFAULT_DRAFT
from models.encoder import Encoder
from models.gateway import Request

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


def outcome(question, expected, ranking):
    tool, *slots = expected.split()
    try:
        query = read(question, KNOWN, ranking.best)
    except CannotTell as refusal:
        offered = tool != "-" and (ranking.nearest(question) or ("",))[0] == tool
        verdict = "refused rightly" if tool == "-" else "refused, its tool offered" if offered else "refused"
        return verdict, f"{refusal.reason.code} {refusal.reason.values}"
    got = {f"{name}={getattr(query, name)}" for name in ("amount", "count", "days") if getattr(query, name)}
    if query.party:
        got.add(f"party={query.party.id}")
    if query.accounts:
        got.add("accounts=" + ",".join(each.id for each in query.accounts))
    if query.against:
        got.add(f"against={query.against.since}..{query.against.until}")
    if query.period and any(slot[0].isdigit() for slot in slots):
        got.add(f"{query.period.since}..{query.period.until}")
    right = query.tool == tool and got == set(slots)
    return "right" if right else "answered out of scope" if tool == "-" else "WRONG", f"{query.tool} {got}"


def by_model(question, expected, gateway):
    examples = vocabulary().examples
    system = "Choose the tool that answers a question about a firm's books, or outside if none does. Answer in JSON.\n"
    system += "\n".join(f"{tool}: {texts[0]}" for tool, texts in examples.items())
    request = Request(system=system, user=question, schema=form({"tool": {"enum": [*examples]}}))
    got, tool = gateway.generate(request).value["tool"], expected.split()[0]
    if got == "outside":
        return "refused rightly" if tool == "-" else "refused", got
    return "right" if got == tool else "answered out of scope" if tool == "-" else "WRONG", got


def main():
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    runtime = Runtime()
    methods = {
        "words": partial(outcome, ranking=Ranking(None, {})),
        "words and encoder": partial(outcome, ranking=Ranking(partial(Encoder.shared, runtime.cache), {})),
    }
    if "--model" in sys.argv:
        methods = {"default model": partial(by_model, gateway=runtime.gateway(DEFAULT_DRAFT))}
        rows = [row for row in rows if row["set"] == rows[-1]["set"]]
    for name, method in methods.items():
        counts = {}
        for row in rows:
            verdict, got = method(row["question"], row["expected"])
            counts.setdefault((row["set"], language_of(row["question"])), Counter())[verdict] += 1
            if "--misses" in sys.argv and "right" not in verdict:
                print(f"  {verdict}: {row['question']} -> {got}")
        for (part, language), count in counts.items():
            print(f"{name}, {part} set, {language}: {dict(sorted(count.items()))}")


if __name__ == "__main__":
    main()
