"""The VAT on sales and purchases by period, as the ledger holds it, and the accounts that take it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Literal

from engine.base import ConflictError, InputError, Note, Person, Role, today
from engine.core import Core, Service, needs
from engine.ledger.chart import BUILT_IN
from engine.ledger.financial_statements import FinancialStatements, NoRate, month_end, month_start
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger
from engine.ledger.records import DOCUMENT, Account, DocumentKind, Figure, Rows
from engine.ledger.vat_accounts import BUILT_IN_VAT, FORMER, SETTING, is_vat, side_of, vat_account
from engine.store.connection import AMONG

Every = Literal["month", "quarter", "year"]
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_SETTLING = {"bank", "receivable", "payable", "customer_credit", "vendor_credit", "exchange", "suspense"}
_SALES = {"sales", "discount"}
_LINES = (
    f"SELECT entry, lines.date, instr(key, '{DOCUMENT}'), account, amount FROM entries CROSS JOIN lines ON entry = id"
    " WHERE entries.currency = ?1 AND entries.date BETWEEN ?2 AND ?3"
    f" AND (instr(key, '{DOCUMENT}') OR id IN (SELECT entry FROM lines WHERE currency = ?1 AND date BETWEEN ?2 AND ?3"
    f"  AND account {AMONG})) ORDER BY entries.date, id"
)


@dataclass(frozen=True)
class VatPeriod:
    first: date
    last: date
    sales: int  # net, with those that bear no VAT
    output: Figure
    purchases: int  # net: the bills, and whatever else bears VAT
    input: Figure

    @property
    def payable(self) -> int:
        """Below zero, it is to be reclaimed."""
        return self.output.amount - self.input.amount


@dataclass(frozen=True)
class VatSummary:
    currency: str
    periods: list[VatPeriod]  # the latest first, without those that have nothing
    left_out: list[NoRate]


@dataclass(frozen=True)
class VatAccounts:
    output: Account | None  # None where the chart leaves a doubt
    input: Account | None
    doubts: list[Note]
    choices: list[Account]


class Vat(Service):
    def __init__(self, core: Core, ledger: Ledger, financials: FinancialStatements) -> None:
        super().__init__(core)
        self.ledger, self.financials = ledger, financials

    @needs(*READERS)
    def summary(
        self, by: Person, every: Every = "quarter", since: date | None = None, until: date | None = None
    ) -> VatSummary | None:
        """By the days of invoices and bills, not of their payments. None for empty books."""
        if not self.ledger.last_entry():
            return None
        since, until = since or date.min, until or max(today(), self._last_day())
        if since > until:
            raise InputError("The first day is after the last. Swap them.")
        return VatSummary(
            self.ledger.currency, self.periods(every, since, until), self.financials.left_out(since, until)
        )

    def periods(self, every: Every, since: date, until: date) -> list[VatPeriod]:
        """Who may read is the caller's business."""
        step = _MONTHS[every]
        sums: dict[date, Counter[str]] = defaultdict(Counter)
        where: dict[tuple[date, str], tuple[set[int], set[str]]] = defaultdict(lambda: (set(), set()))
        for entry, day, part, account, amount in self.parts(since, until):
            first = month_start(day, -((day.month - 1) % step))
            sums[first][part] += amount
            where[first, part][0].add(entry)
            where[first, part][1].add(account)

        def period(first: date) -> VatPeriod:
            own, days = sums[first], (max(first, since), min(month_end(month_start(first, step - 1)), until))

            def tax(part: str, sign: int) -> Figure:
                entries, accounts = where[first, part]
                rows = Rows(currency=self.ledger.currency, entries=(*sorted(entries),), accounts=(*sorted(accounts),))
                return Figure(amount=sign * own[part], rows=rows)

            return VatPeriod(*days, -own["sales"], tax("output", -1), own["purchases"], tax("input", 1))

        return [period(first) for first in sorted(sums, reverse=True) if any(sums[first].values())]

    @needs(*READERS)
    def accounts(self, by: Person) -> VatAccounts:
        chart, doubts = {each.id: each for each in self.ledger.chart.current()}, []

        def taker(kind: DocumentKind) -> Account | None:
            try:
                return chart[vat_account(self.ledger.chart, kind)]
            except InputError as doubt:
                doubts.append(Note.of(doubt))
                return None

        choices = [each for each in chart.values() if _may_take(each)]
        return VatAccounts(taker("invoice"), taker("bill"), doubts, sorted(choices, key=lambda e: not is_vat(e)))

    @needs(Role.BOOKKEEPER, atomic=True)
    def choose(self, by: Person, output: str = "", input: str = "", *, seen: VatAccounts | None = None) -> VatAccounts:
        """By id or name; an empty one stays as it is. It holds for what is booked from now on."""
        now = self.accounts(by)
        if seen and (seen.output, seen.input) != (now.output, now.input):
            raise ConflictError("Someone else has just changed the VAT accounts. Read them again.")
        chosen = dict(self.store.setting(SETTING, {}))
        self.store.set_setting(FORMER, self.store.setting(FORMER, {}) | _sides(chosen))
        for kind, text in (("invoice", output), ("bill", input)):
            if text and not _may_take(account := self.ledger.chart.find(text)):
                raise InputError("{account} cannot take VAT. Choose a tax account.", account=account.name)
            chosen |= {kind: account.id} if text else {}
        self.store.set_setting(SETTING, chosen)
        self.audit_log.record(by.name, "settings_change", "done", details={SETTING: len(chosen)}, signer=by)
        return self.accounts(by)

    def _last_day(self) -> date:
        last = self.store.value("SELECT max(date) FROM entries WHERE currency = ?", self.ledger.currency)
        return date.fromisoformat(last) if last else date.min

    def parts(self, since: date, until: date) -> Iterator[tuple[int, date, str, str, int]]:
        """Each line that counts: its entry and day, the column that it belongs to, its account and its amount."""
        chart = {each.id: each for each in self.ledger.chart.accounts()}
        sides = {key: side_of(each) for key, each in chart.items() if is_vat(each)}
        sides |= {account: kind for kind, account in BUILT_IN_VAT.items()}
        sides |= self.store.setting(FORMER, {}) | _sides(self.store.setting(SETTING, {}))
        sold = {key for key, each in chart.items() if each.use in _SALES}
        values = [self.ledger.currency, since.isoformat(), until.isoformat(), json.dumps([*sides, *sold])]
        for (entry, day, is_document), group in groupby(self.store.db.execute(_LINES, values), lambda row: row[:3]):
            lines = [(chart[account], amount) for *_, account, amount in group]
            is_sale = any(each.type == "income" or each.use == "receivable" for each, _ in lines)
            # An account for taxes in general holds VAT only where an invoice, a bill or a sale put it there.
            taxed = {e.id for e, _ in lines if e.id in sides or (e.use == "taxes" and (is_document or is_sale))}
            rest = [(each, amount) for each, amount in lines if each.id not in taxed]
            if any(each.type == "equity" for each, _ in rest) or all(each.use == "bank" for each, _ in rest):
                continue  # opening balances, or VAT that is paid, refunded or moved between its accounts
            is_bought = not is_sale and any(each.use not in _SETTLING for each, _ in rest)
            for account, amount in lines:
                if account.id in taxed:
                    kind = sides.get(account.id) or ("invoice" if is_sale else "bill" if is_bought else None)
                    # A debt to the state, entered as a bill, has no cost beside it. A reverse charge has.
                    part = "input" if kind == "bill" else "output" if kind and (is_sale or is_bought) else ""
                elif account.use in _SETTLING or account.id.startswith(f"{BUILT_IN}exchange"):
                    part = ""
                elif is_sale:
                    part = (
                        "sales" if account.id in sold or (account.type == "income" and (is_document or taxed)) else ""
                    )
                else:
                    part = "purchases"
                if part:
                    yield entry, date.fromisoformat(day), part, account.id, amount


def _sides(chosen: dict[DocumentKind, str]) -> dict[str, DocumentKind | None]:
    """None for an account that takes both."""
    return {account: kind if len({*chosen.values()}) == len(chosen) else None for kind, account in chosen.items()}


def _may_take(account: Account) -> bool:
    return account.type in ("asset", "liability") and account.use not in _SETTLING
