"""How questions about the books are read. Name the sets to ask; `--misses` lists those that were not read rightly.

The questions are model-written and model-labelled, for the firms of tests/support/firms.py. `>>` stands before a
follow-up. A reading is right only if its measure, days, names, accounts and way of showing all are.
`--model COUNT` also has the drafting model read that many of the last set, under a grammar.
"""

import csv
import random
import re
import sys
import time
from collections import Counter
from datetime import date
from pathlib import Path

from engine.books.questions.query import read
from engine.books.questions.records import CannotTell
from engine.ledger.financial_statements import month_end
from engine.runtime import Runtime
from models.forms import form
from models.gateway import Request
from tests.support.firms import FIRMS, TODAY

# The labels' words for the tools, and for the accounts where one word means several.
TOOLS = {
    "income": "revenue",
    "expenses": "costs",
    "receivable": "debtors overdue",
    "payable": "creditors late_bills",
    "invoiced": "invoiced revenue",
}
VIEWS = ("why", "share", "average", "mean", "count", "last")
ACCOUNTS = {
    "wages": "wages|house pay|salar|зарплата|оплата труда|фот",
    "staff": "wages|house pay|payroll",
    "rent": r"\brent|lease|аренда",
    "marketing": "ads|flyers|реклам|продвиж|маркет",
    "taxes": "tax|vat|налог",
    "utilities": "коммун",
    "materials": "материал",
    "bank fees": "комисс",
    "протезирование": "протез",
}


def rows(name):
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["set"] == name]


def slots(label):
    head, *pairs = re.split(r" (?=\w+=|(?:why|share|average|mean|count|last|largest|overdue)\b)", label)
    return head, dict((*each.split("="), "")[:2] for each in pairs)


def days(text, known):
    def ends(part):
        year, month, day = (*part.split("-"), "", "")[:3]
        first, last = (
            (3 * int(month[1]) - 2, 3 * int(month[1])) if "Q" in month else (int(month or 1), int(month or 12))
        )
        return date(int(year), first, int(day or 1)), date(int(year), last, int(day)) if day else month_end(
            date(int(year), last, 1)
        )

    first, last = text.split("..") if ".." in text else (text, text)
    return ends(first)[0] if first else known.first, min(ends(last)[1], TODAY) if last else TODAY


def by_rules(row):
    query = None
    for question in row["question"].split(" >> "):
        try:
            query = read(question, FIRMS[row["firm"]], query)
        except CannotTell:
            query = None
    return query


def is_right(query, row):
    known, (head, want) = FIRMS[row["firm"]], slots(row["expected"])
    period, against = query.period, query.against
    if query.tool not in TOOLS.get(head, head).split() or (
        query.tool == "revenue" and head == "invoiced" and not query.with_vat
    ):
        return False
    if "in" in want:
        since, until = days(want["in"], known)
        if period.until != until or (period.since != since and head not in ("cash", "reconcile")):
            return False
    elif not query.assumed and period and period.until != TODAY:
        return False
    if ("vs" in want or "why" in want) != bool(against) or (
        "vs" in want and against.since != days(want["vs"], known)[0]
    ):
        return False
    for slot, got in (("on", query.accounts + query.banks), ("not", query.but_accounts)):
        pattern = ACCOUNTS.get(want.get(slot), want.get(slot, "$^"))
        meant = {each.name for each in known.accounts if re.search(pattern, each.name, re.I)}
        if (
            {each.name for each in (*got, *query.near * bool(got))} < meant
            or not {each.name for each in got} <= meant
            or bool(got) != (slot in want)
        ):
            return False
    views = {"largest": "list", "over": "list"} | {
        each: each for each in ("why", "share", "average", "mean", "count", "last")
    }
    is_debt = head in ("receivable", "payable")
    return (
        (is_debt or query.view == next((view for slot, view in views.items() if slot in want), ""))
        and (is_debt or "average" in want or query.by == want.get("by", ""))
        and (query.order == "least") == ("bottom" in want)
        and (query.count or 1) == int(want.get("top", 1))
        and query.parties == tuple(filter(None, [want.get("party")]))
        and query.but_parties == tuple(filter(None, [want.get("notparty")]))
        and (query.tool in ("overdue", "late_bills")) == ("overdue" in want)
        and (query.days or 0, query.over or 0) == (int(want.get("days", 0)), 100 * int(want.get("over", 0)))
    )


def verdict(row, answered, right):
    if row["expected"] == "no":
        return "unanswerable, WRONG" if answered else "unanswerable, refused"
    return "refused" if not answered else "right" if right else "WRONG"


def rules_verdict(row):
    query = by_rules(row)
    found = verdict(row, query, query and row["expected"] != "no" and is_right(query, row))
    if "--misses" in sys.argv and found not in ("right", "unanswerable, refused"):
        print(f"  {found}: {row['question']} -> {query and query.model_dump(mode='json', exclude_defaults=True)}")
    return found


def model_verdict(gateway, row, examples):
    """It writes a label. Names need only be like the right ones, which favours the model."""
    system = (
        f"Today is {TODAY}. Turn the owner's question about the books"
        " into a query, as in the examples. The measures are"
        " income, expenses, profit, margin, paid, received, cash, cashflow,"
        " balance, receivable, payable, invoiced, vat,"
        " reconcile and runway. Write no if a ledger cannot answer it."
    )
    slot = (
        r"( (in|vs)=[0-9Q.-]{4,22}| (party|notparty|on|not)=[^=\"\\]{2,24}| by=(party|account|month)| (top"
        r"|bottom|days|over)=[0-9]{1,6}| why| average| mean| count| last| largest| overdue)"
    )
    heads = (
        "income|expenses|profit|margin|paid|received|cash|cashflow|balance"
        "|receivable|payable|invoiced|vat|reconcile|runway"
    )
    schema = form({"q": {"type": "string", "pattern": f"^(no|({heads}){slot}{{0,4}})$"}})
    request = Request(system, row["question"], schema, examples=examples, timeout_s=300)
    (head, got), (wanted, want) = slots(gateway.generate(request).value["q"]), slots(row["expected"])

    def same(slot):
        a, b = got[slot].casefold(), want[slot].casefold()
        return a == b or (
            slot in ("party", "notparty", "on", "not")
            and (a[:4] in b or b[:4] in a or bool(re.search(ACCOUNTS.get(b, "$^"), a)))
        )

    return verdict(row, head != "no", head == wanted and got.keys() == want.keys() and all(map(same, want)))


def trial(name, count):
    asked = random.Random(0).sample(rows(name), count)
    examples = tuple(
        (row["question"], f'{{"q": "{row["expected"]}"}}') for row in random.Random(0).sample(rows("develop"), 16)
    )
    gateway, counts, seconds = (
        Runtime().gateway("smollm3-3b"),
        {each: Counter() for each in ("rules", "model", "both")},
        [],
    )
    for row in asked:
        start = time.process_time()
        model, rules = model_verdict(gateway, row, examples), rules_verdict(row)
        seconds.append(round(time.process_time() - start, 1))
        for way, found in (("rules", rules), ("model", model), ("both", model if "refused" in rules else rules)):
            counts[way][found] += 1
        print(
            len(seconds),
            {way: dict(each) for way, each in counts.items()},
            sorted(seconds)[len(seconds) // 2],
            flush=True,
        )


def main():
    names = [each for each in sys.argv[1:] if each.isalpha()] or ["develop", "first", "second"]
    for name in names:
        start, counts = time.process_time(), Counter(map(rules_verdict, rows(name)))
        print(f"{name}: {dict(sorted(counts.items()))}, {time.process_time() - start:.1f} s")
    if "--model" in sys.argv:
        trial(names[-1], int(sys.argv[sys.argv.index("--model") + 1]))


if __name__ == "__main__":
    main()
