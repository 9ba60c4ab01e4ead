"""The matcher against plain rules, on generated firms whose payers have habits.

Run: python -m tests.benchmarks.matching [--held-back]
"""

import sys
from collections import Counter
from datetime import timedelta
from itertools import groupby

from engine.core.calibration.curve import NEVER
from engine.formats.bank.statement import Movement
from engine.ledger.records import OpenItem
from engine.payments import levels
from engine.payments.costs import Costs
from engine.payments.matching.rank import rank
from engine.payments.records import KnownPayer, trial
from tests.benchmarks.payer_habits import LANGUAGES, START, firm
from tests.benchmarks.plain_rules import plain_rules


def items_of(made, invoices):
    return [
        OpenItem(
            id=each.serial,
            number=each.number,
            party=each.customer,
            date=each.day,
            due=each.day + timedelta(14),
            amount=each.amount,
            open=each.amount,
            currency=made.currency,
        )
        for each in invoices
    ]


def judged(made, payments, items, known=()):
    """Each payment's trial, and its first proposal."""
    movements = [
        Movement(date=p.day, amount=p.amount, currency=made.currency, counterparty=p.payer, reference=p.reference)
        for p in payments
    ]
    for payment, found in zip(payments, rank(movements, items, known), strict=True):
        first = frozenset(share.number for each in found.proposals[:1] for share in each.match.shares)
        yield trial(found.score, found.margin, found.doubts, found.kind, right=first == payment.invoices), first


def recommended(trials, *, growing):
    measured = levels.measure(trials, NEVER, "", {}, growing=growing)
    level = levels.recommend(measured, Costs())
    return level, measured.levels[level].threshold if level else NEVER


def count(tally, payment, found, first, threshold, plain):
    automatic = threshold.admits(found.score, found.margin, found.kind)
    tally.update(payments=1, paying=bool(payment.invoices), first=bool(payment.invoices) and first == payment.invoices)
    tally.update(right=automatic and found.right, wrong=automatic and not found.right)
    tally.update(plain_right=plain == payment.invoices, plain_wrong=plain not in (None, payment.invoices))
    tally.update(missed=plain == payment.invoices != first)
    return automatic


def with_a_file(made, months):
    """Calibrates on the invoices of the first months with their payments, then matches all the rest at once."""
    middle = START + timedelta(round(30.4 * months))
    early = {each.number for each in made.invoices if each.day < middle}
    past = [p for p in made.payments if (p.invoices & early if p.invoices else p.day < middle)]
    early = early.union(*(each.invoices for each in past))
    later = [p for p in made.payments if (not p.invoices & early if p.invoices else p.day >= middle)]
    old, new = ([each for each in made.invoices if (each.number in early) == side] for side in (True, False))
    _, threshold = recommended([found for found, _ in judged(made, past, items_of(made, old))], growing=False)
    tally = Counter()
    for payment, ours, plain in zip(
        later, judged(made, later, items_of(made, new)), plain_rules(new, later), strict=True
    ):
        count(tally, payment, *ours, threshold, plain)
    return tally


def month_by_month(made, months):
    """No file. People decide what is not automatic, and the admin takes each step up that is offered.

    Gives the tally of each month, and the level that was in force in it. The plain rules see the same true books.
    """
    items = {item.number: item for item in items_of(made, made.invoices)}
    known, trials, level, threshold = [], [], None, NEVER
    for _, (_, some) in zip(range(months), groupby(made.payments, lambda p: p.day.replace(day=1)), strict=False):
        payments, tally = list(some), Counter()
        issued = [item for item in items.values() if item.date <= payments[-1].day]
        unpaid = [each for each in made.invoices if items[each.number].open]
        ours, plain = list(judged(made, payments, issued, known)), plain_rules(unpaid, payments)
        for payment, (found, first), theirs in zip(payments, ours, plain, strict=True):
            paid = sorted((items[number] for number in payment.invoices), key=lambda item: item.id)
            short = sum(item.open for item in paid) - payment.amount
            fee = short if any(f"/{habit}/" in payment.habit for habit in ("fee", "discount", "rounded")) else 0
            left = payment.amount + fee
            for item in paid:
                items[item.number], left = item.but(open=max(0, item.open - left)), max(0, left - item.open)
            if not count(tally, payment, found, first, threshold, theirs):
                trials.append(found)
                facts = "", payment.reference, payment.amount, made.currency, fee, tuple(item.id for item in paid)
                known += [KnownPayer(payment.payer, item.party, *facts) for item in paid[:1]]
        yield tally, level
        if level in (None, levels.STARTER) and (offer := recommended(trials, growing=True))[0]:
            level, threshold = offer


def report(title, tally):
    share = {name: f"{100 * value / tally['payments']:.1f}%" for name, value in tally.items()}
    print(f"{title}: {tally['payments']} payments")
    first = tally["first"] / tally["paying"]
    print(f"  matcher: {share['right']} right, {tally['wrong']} wrong; first proposal {first:.1%}")
    print(f"  plain:   {share['plain_right']} right, {tally['plain_wrong']} wrong; {tally['missed']} not our first")


if __name__ == "__main__":
    held_back = "--held-back" in sys.argv
    firms = [(language, seed) for language in LANGUAGES for seed in range(100, 104)]
    tallies = [with_a_file(firm(*each, customers=80, held_back=held_back), 6) for each in firms]
    report("With a file", sum(tallies, Counter()))
    print("  points ahead, by firm:", [round(100 * (t["right"] - t["plain_right"]) / t["payments"]) for t in tallies])
    years = [list(month_by_month(firm(*each, months=24, held_back=held_back), 24)) for each in firms]
    for title, span in {"months 7 to 12": slice(6, 12), "second year": slice(12, 24)}.items():
        report(f"No file, {title}", sum((tally for months in years for tally, _ in months[span]), Counter()))
    print("  months before a level:", sorted(sum(level is None for _, level in months) for months in years))
    print("  wrong in all:", sum(tally["wrong"] for months in years for tally, _ in months))
