"""Transfers between our own accounts. One side's payment posts both banks' lines. Nothing here writes."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from engine.base import InputError
from engine.base.money import money, to_decimal
from engine.core.workflow import Case
from engine.formats.currencies import mentioned
from engine.ledger.bank_accounts import BANK, BankAccounts
from engine.ledger.journal import Ledger
from engine.ledger.records import EXCHANGED
from engine.ledger.twins import DAYS, FAR, LOOSE, BankLine, Side, Twins, days_around, pairs, words
from engine.payments import queries
from engine.payments.data import READY, Payment
from engine.payments.records import Match, Proposal, Ranking
from engine.store.connection import AMONG

TRANSIT = 10  # days, for a transfer abroad
_FEE = 0.05  # of a transfer: the most that banks may have kept on the way
_STRONG = 0.5  # a proposal with this score is not displaced by a line that merely has the opposite sum
_POSTER = "(SELECT payment FROM bank_lines WHERE entry = lines.entry - (key GLOB ?) AND position = 0)"


@dataclass(slots=True, eq=False)
class FarSide(Side):
    """What a transfer books, or will book, on the other bank account. Its key is its payment's number."""

    source: str = ""  # that payment's own account
    place: tuple[int, int] | None = None  # the entry and its line, once it is posted


@dataclass(frozen=True)
class Likely:
    """A line that looks like a transfer."""

    line: BankLine
    account: str
    opposite: BankLine | None
    by_number: bool


class Transfers:
    def __init__(self, ledger: Ledger, accounts: BankAccounts) -> None:
        self._ledger, self._store, self._accounts = ledger, ledger.store, accounts
        self._twins, self._of_number = Twins(ledger, accounts), cache(accounts.of_number)
        self._has_number = cache(accounts.has_number)

    def far_sides(self, amounts: Iterable[int], since: date, until: date) -> list[FarSide]:
        """Of matched transfers, and of posted ones with these sums that no statement's line has."""
        found, banks = [], [*self._accounts.banks]
        where = f"payment {AMONG}"
        for line in self._twins.lines(where, json.dumps(queries.booked_to(self._store, READY, banks))):
            match, sign = Match(**line.match), -1 if line.amount > 0 else 1
            amount = sign * ((match.worth or abs(line.amount)) - sign * match.fee)
            about = match.account, match.currency or line.currency, amount, line.date
            found += [] if match.shares else [FarSide(line.key, *about, source=line.account)]
        query = f"SELECT {_POSTER}, account, lines.currency, amount, lines.date, entry, position {LOOSE}"
        values = [f"*{EXCHANGED}", *days_around(since, until), json.dumps([*amounts])]
        rows = self._store.db.execute(f"{query} AND kind = 'payment' AND position > 0", values).fetchall()
        posters = {each.key: each for each in self._twins.lines(where, json.dumps([row[0] for row in rows]))}
        return found + [
            FarSide(n, account, code, amount, date.fromisoformat(day), source=posters[n].account, place=(entry, place))
            for n, account, code, amount, day, entry, place in rows
            if n in posters
        ]

    def other_sides(self, lines: Sequence[BankLine], far: Sequence[FarSide]) -> list[tuple[BankLine, FarSide]]:
        """Each transfer's line at the other bank, where that has come."""

        def is_said(line: BankLine, side: FarSide) -> bool:
            said = line.match["account"] == side.source if line.match else side.source in self._of_number(line.number)
            return said and line.account == side.account

        def may_be(line: BankLine, side: FarSide) -> bool:
            # Money does not arrive long before it leaves.
            later = (line.date - side.date).days * (1 if line.amount > 0 else -1)
            return line.account == side.account and -DAYS <= later <= TRANSIT and self._may_be(line, side.source)

        return pairs(lines, far, FAR, (is_said, may_be))

    def likely(self, lines: Sequence[BankLine]) -> list[Likely]:
        """Of these unmatched lines: by the other side's number, or by an opposite line on another account."""
        amounts = json.dumps([*{-each.amount for each in lines}])
        others = self._twins.lines(f"entry IS NULL AND standing = 'open' AND amount {AMONG}", amounts)

        def named(line: BankLine, other: BankLine) -> bool:
            by_number = other.account in self._of_number(line.number) or line.account in self._of_number(other.number)
            return by_number and may_be(line, other)

        def may_be(line: BankLine, other: BankLine) -> bool:
            apart = "" != line.account != other.account != ""
            return apart and self._may_be(line, other.account) and self._may_be(other, line.account)

        mirrored = {replace(each, amount=-each.amount): each for each in others}
        opposite = {line: mirrored[other] for line, other in pairs(lines, mirrored, DAYS, (named, may_be))}
        found = []
        for line in lines:
            numbered, other = self._of_number(line.number) - {line.account}, opposite.get(line)
            if other or len(numbered) == 1:
                found.append(Likely(line, other.account if other else min(numbered), other, bool(numbered)))
        return found

    def proposed(self, rankings: dict[int, Ranking]) -> dict[int, Ranking]:
        """These rankings, by their payments' numbers, with a transfer first wherever one is likely."""
        if not self._accounts.are_several:
            return rankings
        for each in self.likely(self._twins.lines(f"payment {AMONG}", json.dumps([*rankings]))):
            ranking = rankings[each.line.key]
            if each.by_number or ranking.score < _STRONG:
                why = ("own_number",) * each.by_number + ("opposite_line",) * bool(each.opposite)
                first = Proposal(match=Match(account=each.account), score=0.9 if each.by_number else 0.6, why=why)
                rankings[each.line.key] = Ranking(proposals=(first, *ranking.proposals), doubts=("transfer",))
        return rankings

    def completed(self, case: Case[Payment], match: Match) -> Match:
        """A match to a bank account, with what it is worth there if that is kept in another currency."""
        (line,) = self._twins.lines("payment = ?", case.number)
        name = self._accounts.banks[match.account].name
        if match.account == line.account:
            raise InputError("This payment is itself on {account}. Choose the account at the other end.", account=name)
        self._expect_first(line, match.account)
        kept_in = self._accounts.currencies(match.account) or {line.currency}
        if match.worth or match.shares or line.currency in kept_in:
            return match.but(party="" if not match.shares else match.party)
        near = [
            each
            for each in self._twins.lines(
                "entry IS NULL AND standing = 'open' AND date BETWEEN ? AND ?", *days_around(line.date, line.date)
            )
            if each.account == match.account and each.amount * line.amount < 0 and self._may_be(each, line.account)
            if abs((each.date - line.date).days) <= DAYS
        ]
        signs: tuple[Callable[[BankLine], object], ...] = (
            lambda each: each.match or line.account in self._of_number(each.number),
            lambda each: line.currency in mentioned(each.text) or _told(each) & _told(line),
        )
        for sign in signs:
            near = list(filter(sign, near)) or near
        currency = ", ".join(sorted(kept_in))
        if len(near) > 1:
            raise InputError(
                "{account} is kept in {currency}, and several of its lines may be the other side: {lines}. Give the sum"
                " there with --worth.",
                account=name,
                currency=currency,
                lines=", ".join(
                    f"{queries.case_id(e.key)} ({to_decimal(abs(e.amount), e.currency)})" for e in near[:5]
                ),
            )
        if not near:
            raise InputError(
                "{account} is kept in {currency}, and has no line within {days} days that may be the other side. Give"
                " the sum there with --worth, or import the statement of those days if it is missing.",
                account=name,
                currency=currency,
                days=DAYS,
            )
        return match.but(worth=abs(near[0].amount), currency=near[0].currency, party="")

    def _expect_first(self, line: BankLine, account: str) -> None:
        """The other side may have booked this transfer already, with another sum."""
        query = "SELECT DISTINCT amount FROM lines WHERE account = ?3 AND date BETWEEN ?1 AND ?2 AND position > 0"
        query += " AND currency IN (SELECT currency FROM bank_statements)"
        amounts = self._store.column(query, *days_around(line.date, line.date), line.account)
        followed = set(self._store.column("SELECT other FROM bank_lines WHERE other IS NOT NULL"))
        for side in self.far_sides(amounts, line.date, line.date):
            differs = side.currency != line.currency or 0 < abs(side.amount - line.amount) <= _FEE * abs(line.amount)
            between = (side.source, side.account) == (account, line.account) and side.amount * line.amount > 0
            if between and differs and side.key not in followed and abs((side.date - line.date).days) <= TRANSIT:
                raise InputError(
                    "{case} books a transfer of {amount} on this account already. If this is its other side, match"
                    " {case} again with the bank's fee or with this sum as its worth.",
                    case=queries.case_id(side.key),
                    amount=money(abs(side.amount), side.currency),
                )

    def _may_be(self, line: BankLine, account: str) -> bool:
        """Unless the line is matched to something else, or is with somebody else."""
        if line.match:
            return bool(line.match["account"] == account)
        if line.number and account != BANK and self._has_number(account):
            return account in self._of_number(line.number) or not words(line.name)
        return not any(self._ledger.parties.find(kind, line.name) for kind in ("customer", "vendor") if line.name)


def _told(line: BankLine) -> frozenset[str]:
    return words(line.name) | words(line.text)
