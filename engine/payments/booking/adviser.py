"""All that is proposed for a payment: the matcher's invoices and bills, then the rules, then people's habits."""

import re
from collections.abc import Collection, Sequence

from engine.formats.bank.statement import Movement
from engine.payments.booking.habits import Habits
from engine.payments.booking.terms import RuleBook
from engine.payments.booking.words import name_of, plain_name
from engine.payments.data import Payment
from engine.payments.matching.names import alike
from engine.payments.matching.references import mentions, remarks
from engine.payments.records import Match, Proposal, Ranking
from kb.text import any_of

MAX_PROPOSALS = 5
# These often quote an invoice, or in Russian a bank account, which is the same word.
_EARNED = any_of(
    r"\b(?:interest|penalt|late fee|dividend|cashback|\w*zinsen|процент|пен[иья]\b|неустойк|штраф|дивиденд)"
)
# Wages, taxes and cash are paid in advance or deposited too, and no invoice follows.
_NO_TRADE = any_of(
    r"\b(?:salar|wage|payroll|employee|tax(?:es)?\b|hmrc|cash\b|atm\b|che(?:ck|que)\b|security|lohn|gehalt|steuer"
    r"|(?:direct|fixed|term|mobile|branch) deposit|зарплат|заработн|з/?п\b|половин|сотрудник|под ?отч[её]т|командир"
    r"|авансов\w+ отч|налог(?!\w* (?:\(?ндс|не обл))|ндфл|усн\b|енп\b|взнос)"
)
_BARE_DEPOSIT = re.compile(r"\W*deposit[\W\d]*", re.I)  # a bank's own word for any money in
_TAUGHT = frozenset({"known_payer", "known_reference"})
_STRANGERS = frozenset({"third_party", "other_customer"})


class Adviser:
    def __init__(self, rules: RuleBook, habits: Habits, accounts: Collection[str]) -> None:
        self.rules, self.habits, self._accounts = rules, habits, accounts

    def proposals(self, payment: Payment, ranking: Ranking) -> tuple[Proposal, ...]:
        """The best first. A booking is sure only where nothing else has a claim on the payment."""
        movement, booked = payment.movement, dict[Match, Proposal]()
        found = founded(movement, ranking)
        for each in (*self.rules.proposals(movement), *self.habits.proposals(movement)):
            if each.match.account in self._accounts:
                booked.setdefault(each.match, each)
        if not booked:
            return tuple(found)
        first, *others = booked.values()
        ahead = [each for each in found if _comes_before(each, first, movement)]
        if any(each.match.shares for each in found) or "already_paid" in ranking.doubts:
            first = _doubted(first, "may_be_billed")
        elif "habit" in first.why and _is_billed(ranking) and _quotes_invoice(movement):
            first = _doubted(first, "bill_to_come")
        elif ahead or not payment.is_untouched or "maybe_journal" in ranking.doubts:
            first = _doubted(first)
        behind = [each for each in found if each not in ahead]
        return (*ahead[: MAX_PROPOSALS - 1], first, *map(_doubted, others), *behind)[:MAX_PROPOSALS]


def founded(movement: Movement, ranking: Ranking) -> list[Proposal]:
    """The matcher's proposals, without an advance for which only the name speaks, and with one that is called so."""
    found = [each for each in ranking.proposals if "on_account" not in each.why or _is_advance(movement, ranking)]
    if ranking.certain or any("on_account" in each.why for each in found) or not _says_advance(movement):
        return found
    known = (each.match.party for each in ranking.proposals if "on_account" in each.why)
    match = Match(party=next(known, plain_name(movement.counterparty)))
    ahead = [each for each in found if each.score >= 0.5 or _STRANGERS.isdisjoint(each.why)]
    advance = Proposal(match=match, score=0.5, why=("says_advance", "on_account"))
    return [*ahead[: MAX_PROPOSALS - 1], advance, *(each for each in found if each not in ahead)][:MAX_PROPOSALS]


def is_sure(payment: Payment, ranking: Ranking, best: Proposal | None) -> bool:
    """Whether its best proposal may be confirmed together with others."""
    return bool(best and payment.is_untouched and (best.basis.sure if best.basis else ranking.certain))


def _is_advance(movement: Movement, ranking: Ranking) -> bool:
    """A name alone never says so. The reference must: it calls it one, or quotes an invoice that is not open."""
    said = remarks(movement.reference)
    if said.no_sale or _EARNED.search(movement.reference):
        return False
    early = movement.amount > 0 and _quotes_invoice(movement)
    return "already_paid" in ranking.doubts or (_is_billed(ranking) and (said.advance or early))


def _says_advance(movement: Movement) -> bool:
    """Whether the reference alone makes it one, for a party that has no invoice or bill yet."""
    said, text = remarks(movement.reference), movement.reference
    if not said.advance or said.no_sale or not movement.counterparty.strip():
        return False
    return not (_EARNED.search(text) or _NO_TRADE.search(text) or _BARE_DEPOSIT.fullmatch(text))


def _is_billed(ranking: Ranking) -> bool:
    """Whether the books hold invoices or bills of this party. One that people have only named in a booking has none."""
    return any("on_account" in each.why and _TAUGHT.isdisjoint(each.why) for each in ranking.proposals)


def _quotes_invoice(movement: Movement) -> bool:
    return any(each.cue == "invoice" for each in mentions(movement.reference, lambda key: False))


def _comes_before(found: Proposal, booking: Proposal, movement: Movement) -> bool:
    """An open bill of this vendor that fits does, or the cost would be booked twice."""
    if "on_account" in found.why:
        return "other_reference" in booking.why
    if "oldest" in found.why:
        return False
    names: Sequence[str] = booking.match.party, movement.counterparty
    is_theirs = any(name and alike(name_of(name), name_of(found.match.party)) for name in names)
    return is_theirs or found.score >= 0.5 or _STRANGERS.isdisjoint(found.why)


def _doubted(proposal: Proposal, *why: str) -> Proposal:
    assert proposal.basis
    return proposal.basis.but(sure=False).proposal(proposal.match, (*proposal.why, *why))
