"""The VAT on sales and purchases by period, as the ledger holds it, and the accounts that take it."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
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
from engine.ledger.opening import OPENING_ENTRIES
from engine.ledger.records import DOCUMENT, Account, DocumentKind, Figure, Rows
from engine.ledger.vat_accounts import BUILT_IN_VAT, FORMER, SETTING, is_vat, side_of, vat_account
from engine.store.connection import AMONG

Every = Literal["month", "quarter", "year"]
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_SETTLING = {"bank", "receivable", "payable", "customer_credit", "vendor_credit", "exchange", "suspense"}
_SALES = {"sales", "discount"}
MOST_PERCENT = 30  # above any country's rate
_ON_ADVANCES = re.compile(r"76\b|.*(?:аванс|advance|deposit)", re.I)
_Lines = Sequence[tuple[Account, int]]
_Sides = Mapping[str, DocumentKind | None]  # of the VAT accounts; None for one that takes both
_TAX: dict[DocumentKind | None, str] = {"invoice": "output", "bill": "input"}
_LINES = (
    f"SELECT entry, lines.date, instr(key, '{DOCUMENT}'), account, amount FROM entries CROSS JOIN lines ON entry = id"
    " WHERE entries.currency = ?1 AND entries.date BETWEEN ?2 AND ?3"
    f" AND (instr(key, '{DOCUMENT}') OR id IN (SELECT entry FROM lines WHERE currency = ?1 AND date BETWEEN ?2 AND ?3"
    f"  AND account {AMONG})) AND id NOT IN {OPENING_ENTRIES} ORDER BY entries.date, id"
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
            columns = _of_document(lines, sides) if is_document else _of_entry(lines, sides)
            for (account, amount), part in zip(lines, columns, strict=True):
                if part and not account.id.startswith(f"{BUILT_IN}exchange"):
                    yield entry, date.fromisoformat(day), part, account.id, amount


def _of_document(lines: _Lines, sides: _Sides) -> list[str]:
    """Each line's column. On an invoice or a bill, any tax account holds its VAT."""
    is_sale = any(each.use == "receivable" for each, _ in lines) or (
        all(each.use != "payable" for each, _ in lines) and any(each.type == "income" for each, _ in lines)
    )
    net, tax = ("sales", "output") if is_sale else ("purchases", "input")
    columns = [
        _TAX.get(sides.get(each.id), tax)
        if each.id in sides or each.use == "taxes"
        else net * (each.use not in _SETTLING)
        for each, _ in lines
    ]
    # With nothing sold or bought, it is a debt to the state, or VAT that moves between its accounts.
    return columns if net in columns else [""] * len(lines)


def _of_entry(lines: _Lines, sides: _Sides) -> list[str]:
    """A line on a VAT account is VAT on trade only if the other lines show that trade.

    Otherwise it pays VAT, sets it off, or hands it to a single tax account, perhaps beside a penalty or interest.
    """
    rest = [(each, amount) for each, amount in lines if each.id not in sides and each.use != "taxes"]
    if any(each.type == "equity" for each, _ in rest):
        return [""] * len(lines)  # opening balances, or a year's result
    uses = {each.use for each, _ in rest}
    sold, bought = sum(n for each, n in rest if each.type == "income"), sum(n for each, n in rest if _is_bought(each))
    is_advance = not bought and any(
        e.use == "customer_credit" or (e.use != "bank" and _ON_ADVANCES.match(f"{e.id} {e.name}")) for e, _ in rest
    )

    def column(account: Account, amount: int) -> str:
        if account.id not in sides:
            return "output" * (account.use == "taxes" and _is_tax_on(sold, amount))
        side = sides[account.id]
        if side != "bill" and (_is_tax_on(sold, amount) or is_advance or (side and "receivable" in uses)):
            return "output"
        if side != "invoice" and (_is_tax_on(bought, amount) or (side and "payable" in uses)):
            return "input"
        # A reverse charge is owed and reclaimed at once.
        charged = any(sides.get(other.id, "invoice") != "invoice" and n == -amount for other, n in lines)
        return "output" * (charged and _is_tax_on(bought, -amount))

    taxes = [column(*line) for line in lines]
    nets = [
        "sales" * (each.use in _SALES or (each.type == "income" and "output" in taxes))
        or "purchases" * ("input" in taxes and each.id not in sides and _is_bought(each))
        for each, _ in lines
    ]
    return [tax or net for tax, net in zip(taxes, nets, strict=True)]


def _is_bought(account: Account) -> bool:
    return account.type == "expense" or (account.type == "asset" and account.use not in _SETTLING)


def _is_tax_on(net: int, tax: int) -> bool:
    """It is added to that sum at a possible rate, or is all that the entry takes out of a gross one."""
    is_added = tax * net > 0 and 100 * (abs(tax) - 1) <= MOST_PERCENT * abs(net)
    return is_added or tax == -net != 0


def _sides(chosen: dict[DocumentKind, str]) -> dict[str, DocumentKind | None]:
    """None for an account that takes both."""
    return {account: kind if len({*chosen.values()}) == len(chosen) else None for kind, account in chosen.items()}


def _may_take(account: Account) -> bool:
    return account.type in ("asset", "liability") and account.use not in _SETTLING
