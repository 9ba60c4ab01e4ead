"""Does the default model read references that the rules cannot? On hard, model-labelled references.

Every number in a reference is an open invoice of the payer's, all for one sum, so only the reading decides.
"""

import csv
import time
from collections import Counter
from datetime import date
from pathlib import Path

from engine.formats.bank.statement import Movement
from engine.language.personal_data.tokens import redact
from engine.ledger.records import OpenItem
from engine.payments.matching.rank import rank
from engine.payments.reference_reader import extract, numbers
from engine.runtime import Runtime
from models.catalogue import DEFAULT_DRAFT

DAY, PAYER = date(2025, 3, 1), "Alder Foods"


def propose(reference, count, reader=None):
    fields = {"party": PAYER, "date": DAY, "due": DAY, "amount": 50000, "open": 50000, "currency": "EUR"}
    items = [OpenItem(id=at, number=number, **fields) for at, number in enumerate(numbers(reference))]
    movement = Movement(date=DAY, amount=50000 * count, currency="EUR", counterparty=PAYER, reference=reference)
    (ranking,) = rank([movement], items, reader=reader)
    return {share.number for share in ranking.proposals[0].match.shares}, bool(ranking.doubts)


def main():
    runtime, counts, seconds = Runtime(), Counter(), []

    def reader(reference):
        started = time.perf_counter()
        found = extract(runtime.gateway(DEFAULT_DRAFT), redact(reference, runtime.detector.find(reference)))
        seconds.append(time.perf_counter() - started)
        return found

    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        reference, truth = row["reference"], set(row["invoices"].split())
        (rules, unsure), (model, _) = propose(reference, len(truth)), propose(reference, len(truth), reader)
        last = set(numbers(reference)[-len(truth) :])
        right = {"all": True, "rules": rules == truth, "with the model": model == truth, "last number": last == truth}
        counts.update((unsure, how) for how, holds in right.items() if holds)
        print(int(unsure), int(rules == truth), int(model == truth), reference, flush=True)
    for unsure, title in ((False, "read without doubt"), (True, "left to a person")):
        print(f"{title}:", ", ".join(f"{how} {counts[unsure, how]}" for how in right))
    print(f"the model's median time: {sorted(seconds)[len(seconds) // 2]:.1f} s")


if __name__ == "__main__":
    main()
