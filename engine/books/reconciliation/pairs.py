"""The movements of a month that are in two places and booked once, and those that may be. Nothing here writes."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, islice
from typing import Literal

from engine.base import Value
from engine.books.reconciliation.coverage import REPEATS
from engine.ledger.bank_accounts import BankAccounts
from engine.ledger.journal import Ledger
from engine.ledger.totals import totals
from engine.ledger.twins import DAYS, BankLine, Side, Twins, left_out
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
    together: tuple[str, ...] = ()  # the other lines of a likely total, whose sum is then the amount
    revision: int = 0  # the sum of its cases'
    date: date
    amount: int
    currency: str
    what: str
    entry: int | None = None  # the journal's
    other: str = ""  # the payment on a transfer's other side
    account: str = ""  # at the other end of a likely transfer
    other_what: str = ""  # that account's name, or the entry's words

    @property
    def cases(self) -> tuple[str, ...]:
        return self.case, *self.together

    @property
    def is_open(self) -> bool:
        """It waits for a person's word."""
        return self.kind.startswith("maybe")


def pairs_of(ledger: Ledger, since: date, until: date) -> list[Pair]:
    """Those that wait for a person come first."""
    accounts = BankAccounts(ledger.store)
    found = islice(chain(_likely(ledger, accounts, since, until), _made(ledger, accounts, since, until)), MAX_PAIRS)
    query = "SELECT revision FROM cases WHERE number = ?"
    return [each.but(revision=sum(ledger.store.value(query, number_of(case)) for case in each.cases)) for each in found]


def in_journal(ledger: Ledger, accounts: BankAccounts, since: date, until: date) -> Iterator[Pair]:
    """Lines that a journal's entry may have already, alone or in a total."""
    twins, days = Twins(ledger, accounts), (since.isoformat(), until.isoformat())
    amounts = ledger.store.column("SELECT DISTINCT amount FROM bank_lines WHERE date BETWEEN ? AND ?", *days)
    journal = twins.journal(amounts, since, until)
    twice = twins.near(twins.posted({each.amount for each in journal}), journal)
    yield from (_with_entry("maybe_twice", line, booked) for line, booked in twice if since <= line.date <= until)
    unpaired = f"standing != 'paired' AND date BETWEEN ? AND ? AND payment NOT IN ({REPEATS})"
    likely = twins.likely(twins.lines(f"entry IS NULL AND {unpaired}", *days), journal) if journal else []
    yield from (_with_entry("maybe_journal", line, booked) for line, booked in likely)
    taken = {side.key for pair in (*twice, *likely) for side in pair}
    if not (rest := [each for each in twins.unheld(since, until) if each.key not in taken]):
        return
    around = str(rest[0].date - timedelta(DAYS)), str(rest[-1].date + timedelta(DAYS))
    lines = twins.lines(f"{unpaired} AND payment NOT IN (SELECT payment FROM journal_twins)", *around)
    lines = [each for each in lines if each.key not in taken]
    found = totals([each for each in lines if each.standing != "posted"], rest)
    taken = {side.key for group, booked in found for side in (*group, booked)}
    found += totals((e for e in lines if e.key not in taken), (e for e in rest if e.key not in taken))
    for group, booked in (each for each in found if any(since <= line.date <= until for line in each[0])):
        if posted := [line for line in group if line.standing == "posted"]:
            yield from (_with_entry("maybe_twice", line, booked) for line in posted)
        else:
            together, what = tuple(case_id(line.key) for line in group[1:]), "; ".join(map(_words, group[:5]))
            yield _with_entry("maybe_journal", group[0], booked).but(together=together, amount=booked.amount, what=what)


def _likely(ledger: Ledger, accounts: BankAccounts, since: date, until: date) -> Iterator[Pair]:
    yield from in_journal(ledger, accounts, since, until)
    query = "entry IS NULL AND standing = 'open' AND date BETWEEN ? AND ?"
    waiting = Twins(ledger, accounts).lines(query, since.isoformat(), until.isoformat())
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
