"""One account's lines in the order of their days, with a running balance."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import date

from engine.base import Money
from engine.base.money import money
from engine.ledger.financial_statements import FinancialStatements, NoRate, Turnover, joined
from engine.ledger.records import Account, Rows
from engine.store import Store
from engine.store.connection import AMONG

OTHERS = 5  # accounts named as a line's other side
Signers = Callable[[Collection[str]], Mapping[str, str]]  # who signed each of these cases
_OWN = "FROM lines WHERE currency = ?1 AND account = ?2 AND date BETWEEN ?3 AND ?4 ORDER BY date, entry, position"
_PAGE = (
    "SELECT entry, own.date, own.amount, coalesce(name, ''), entries.memo, lines.memo, origin, original_amount,"
    f" original_currency FROM (SELECT date, entry, position, amount {_OWN} LIMIT ?5 OFFSET ?6) AS own"
    " CROSS JOIN lines USING (entry, position) CROSS JOIN entries ON entries.id = entry"
    " LEFT JOIN parties ON parties.id = party ORDER BY own.date, entry, position"
)


@dataclass(frozen=True)
class LedgerLine:
    entry: int
    date: date
    party: str
    memo: str
    against: tuple[str, ...]  # the accounts on the entry's other side, the largest first
    amount: int
    balance: int  # after it
    origin: str
    signed_by: str
    original: Money | None  # the foreign sum of which it is the worth


@dataclass(frozen=True)
class AccountLedger:
    account: Account
    currency: str
    opening: int
    turnover: Turnover  # of the whole period
    first: int  # how many of its lines come before these
    lines: list[LedgerLine]
    held: dict[str, int]  # the closing balance in each currency that the account has, the books' own first
    accounts: dict[str, str]  # titles by id
    left_out: list[NoRate]

    @property
    def closing(self) -> int:
        return self.opening + self.turnover.debits - self.turnover.credits


def account_ledger(
    financials: FinancialStatements, account: Account, rows: Rows, limit: int, offset: int | None, signers: Signers
) -> AccountLedger:
    """`rows` gives the currency and the days. With no `offset`, the last page."""
    store, ledger, own = financials.store, financials.ledger, financials.ledger.currency
    turnover = financials.turnover(rows.but(accounts=(account.id,)))
    last_page = max(turnover.count - 1, 0) // limit * limit if limit > 0 else 0
    offset = last_page if offset is None else max(0, min(offset, last_page))
    held = {own: 0} | _held(store, account.id, rows.until)
    opening = held.get(rows.currency, 0) - turnover.debits + turnover.credits
    values = [rows.currency, account.id, rows.since.isoformat(), rows.until.isoformat()]
    balance = opening + store.value(
        f"SELECT coalesce(sum(amount), 0) FROM (SELECT amount {_OWN} LIMIT ?5)", *values, offset
    )
    found = store.db.execute(_PAGE, [*values, limit, offset]).fetchall()
    others, signed = _other_sides(store, account.id, {row[0] for row in found}), signers({row[6] for row in found})
    lines = []
    for entry, day, amount, party, memo, its_memo, origin, foreign, code in found:
        balance += amount
        against = tuple(others[entry, amount < 0][:OTHERS]) or (account.id,)
        words, original = (
            joined(memo, "" if its_memo == party else its_memo.removesuffix(f" · {party}")),
            money(foreign, code) if code else None,
        )
        signer = signed.get(origin, "")
        lines.append(
            LedgerLine(entry, date.fromisoformat(day), party, words, against, amount, balance, origin, signer, original)
        )
    lacking = financials.left_out(until=rows.until) if rows.currency == own else []
    left_out = [each for each in lacking if each.currency in held]
    titles = {each.id: each.title for each in ledger.chart.accounts()}
    return AccountLedger(account, rows.currency, opening, turnover, offset, lines, held, titles, left_out)


def _held(store: Store, account: str, until: date) -> dict[str, int]:
    query = "SELECT sum(amount) FROM lines WHERE currency = ? AND account = ? AND date <= ?"
    codes = store.column("SELECT DISTINCT currency FROM entries ORDER BY 1")
    return {code: held for code in codes if (held := store.value(query, code, account, until.isoformat())) is not None}


def _other_sides(store: Store, account: str, entries: Collection[int]) -> dict[tuple[int, bool], list[str]]:
    """Each entry's other accounts, by whether they are debited."""
    query = (
        f"SELECT entry, amount > 0, account FROM lines WHERE entry {AMONG} AND +account != ? AND amount"
        " GROUP BY 1, 2, 3 ORDER BY 1, sum(abs(amount)) DESC"
    )
    found: dict[tuple[int, bool], list[str]] = defaultdict(list)
    for entry, debited, other in store.db.execute(query, [json.dumps(sorted(entries)), account]):
        found[entry, bool(debited)].append(other)
    return found
