"""The movements of a month that are in two places and booked once, and those that may be. Nothing here writes."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, islice
from typing import Literal

from engine.base import Value
from engine.ledger.bank_accounts import BankAccounts
from engine.ledger.journal import Ledger
from engine.ledger.twins import BankLine, Side, Twins, left_out
from engine.payments.data import READY
from engine.payments.queries import case_id, number_of
from engine.payments.transfers import Transfers

MAX_PAIRS = 500
PairKind = Literal[
    "journal",  # the statement's line is not posted, since a journal's entry has it
    "transfer",  # it is not posted, since the other side's payment posts both
    "left_out",  # a journal's entry is not posted, since the payment was
    "maybe_journal",
    "maybe_transfer",
    "maybe_twice",  # both are posted
]


class Pair(Value):
    kind: PairKind
    case: str
    revision: int = 0
    date: date
    amount: int
    currency: str
    what: str
    entry: int | None = None  # the journal's
    other: str = ""  # the payment on a transfer's other side
    account: str = ""  # at the other end of a likely transfer
    other_what: str = ""  # that account's name, or the entry's words

    @property
    def is_open(self) -> bool:
        """It waits for a person's word."""
        return self.kind.startswith("maybe")


def pairs_of(ledger: Ledger, since: date, until: date) -> list[Pair]:
    """Those that wait for a person come first."""
    accounts = BankAccounts(ledger.store)
    found = islice(chain(_likely(ledger, accounts, since, until), _made(ledger, accounts, since, until)), MAX_PAIRS)
    query = "SELECT revision FROM cases WHERE number = ?"
    return [each.but(revision=ledger.store.value(query, number_of(each.case))) for each in found]


def _likely(ledger: Ledger, accounts: BankAccounts, since: date, until: date) -> Iterator[Pair]:
    twins, days = Twins(ledger, accounts), (since.isoformat(), until.isoformat())
    amounts = ledger.store.column("SELECT DISTINCT amount FROM bank_lines WHERE date BETWEEN ? AND ?", *days)
    journal = twins.journal(amounts, since, until)
    for line, booked in twins.near(twins.posted({each.amount for each in journal}), journal):
        if since <= line.date <= until:
            yield _with_entry("maybe_twice", line, booked)
    waiting = twins.lines("entry IS NULL AND standing = 'open' AND date BETWEEN ? AND ?", *days)
    for line, booked in twins.likely(waiting, journal):
        yield _with_entry("maybe_journal", line, booked)
    told = set()
    unmatched = [each for each in waiting if each.state not in READY and not each.apart]
    for each in Transfers(ledger, accounts).likely(unmatched) if accounts.are_several else ():
        if each.line.key not in told:
            told.add(each.opposite.key if each.opposite else 0)
            other, name = case_id(each.opposite.key) if each.opposite else "", accounts.banks[each.account].name
            yield _pair("maybe_transfer", each.line).but(other=other, account=each.account, other_what=name)


def _made(ledger: Ledger, accounts: BankAccounts, since: date, until: date) -> Iterator[Pair]:
    store, twins, days = ledger.store, Twins(ledger, accounts), (since.isoformat(), until.isoformat())
    for line in twins.lines("standing = 'paired' AND date BETWEEN ? AND ? ORDER BY date LIMIT ?", *days, MAX_PAIRS):
        if line.other:
            bank = accounts.banks.get(next((each.account for each in twins.lines("payment = ?", line.other)), ""))
            yield _pair("transfer", line).but(other=case_id(line.other), other_what=bank.name if bank else "")
        else:
            query = "SELECT id, memo FROM bank_lines JOIN entries ON id = entry WHERE payment = ?"
            entry, memo = store.db.execute(query, [line.key]).fetchone()
            yield _pair("journal", line).but(entry=entry, other_what=memo)
    for payment, _, entry in left_out(store, "left_out ->> 'date' BETWEEN ? AND ? LIMIT ?", *days, MAX_PAIRS):
        amount = next(each.amount for each in entry.lines if each.account in accounts.banks or each is entry.lines[-1])
        booked = BankLine(payment, "", entry.currency, amount, entry.date, entry.memo)
        yield _pair("left_out", next(iter(twins.lines("payment = ?", payment)), booked)).but(other_what=entry.memo)


def _pair(kind: PairKind, line: Side) -> Pair:
    return Pair(
        kind=kind, case=case_id(line.key), date=line.date, amount=line.amount, currency=line.currency, what=_words(line)
    )


def _with_entry(kind: PairKind, line: Side, booked: Side) -> Pair:
    return _pair(kind, line).but(entry=booked.key[0], other_what=_words(booked))


def _words(side: Side) -> str:
    return ": ".join(filter(None, (side.name, side.text.strip())))[:200]
