"""Booking rules, habits, and the proposals that are confirmed at once, in words."""

from collections.abc import Sequence

from desktop.wording import N_, tr
from desktop.wording.payments import plain, vat
from desktop.wording.postings import sums
from engine.api import booking
from engine.api.booking import Confirmed, RuleRow, SureLine, Terms
from engine.api.payments import NAMED, Match

DIRECTIONS = {"out": N_("Money out"), "in": N_("Money in")}
INSTEAD = {
    "": N_("This rule"),
    "document": N_("Another proposal comes first"),
    "rule": N_("Another rule takes it too"),
}


def amounts(terms: Terms) -> str:
    least, most = (plain(each) if each else "" for each in (terms.least, terms.most))
    if least and most:
        return f"{least if least == most else f'{least}–{most}'} {terms.currency}"
    if least:
        return tr("{amount} or more", amount=f"{least} {terms.currency}")
    return tr("{amount} or less", amount=f"{most} {terms.currency}") if most else ""


def takes(terms: Terms) -> str:
    words = terms.words and tr("reference with “{words}”", words=terms.words)
    return ", ".join(filter(None, (terms.counterparty, words, amounts(terms))))


def books_to(match: Match, account: str) -> str:
    numbers = ", ".join(share.number for share in match.shares)
    return " · ".join(filter(None, (numbers, account, match.party, vat(match.vat_rate) if match.vat_rate else "")))


def whole(terms: Terms, account: str) -> str:
    return f"{tr(DIRECTIONS[terms.direction])}: {takes(terms)} → {books_to(terms.match, account)}"


def source(row: RuleRow) -> str:
    if row.rule.number:
        return tr("Rule {number}", number=row.rule.number)
    return tr("Habit, {count} payment", "Habit, {count} payments", count=row.times)


def ground(line: SureLine) -> str:
    if not (basis := line.proposal.basis):
        return tr("Number, amount, name")
    return tr("Rule {number}", number=basis.rule) if basis.rule else tr("As {case}", case=basis.case)


def trial(count: int) -> str:
    return tr("It takes {count} waiting line.", "It takes {count} waiting lines.", count=count)


def total(lines: Sequence[SureLine]) -> str:
    return f"{tr('Lines: {count}.', count=len(lines))} {sums(booking.totals(lines))}".strip()


def confirmed(outcome: Confirmed) -> str:
    return f"{tr('Confirmed: {count}.', count=len(outcome.done))} {left(outcome)}".strip()


def left(outcome: Confirmed) -> str:
    told = N_("Changed meanwhile, and left as they are: {cases} ({count} in all).")
    return tr(told, cases=", ".join(outcome.left[:NAMED]), count=len(outcome.left)) if outcome.left else ""
