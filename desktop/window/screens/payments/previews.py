"""What an import would add, as its dialog shows it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from desktop.window.widgets.grid import Column
from desktop.wording import day, money, tr
from engine.api import Note
from engine.api.payments import Imbalance, InvoiceList, Movement, StatementPreview
from engine.api.tables import Coverage

NAMED = 3


@dataclass(frozen=True)
class Shown:
    preview: StatementPreview | InvoiceList
    rows: Sequence[Any]
    columns: Sequence[Column]
    summary: str
    notes: Sequence[Note]
    new: int
    coverage: Coverage | None  # of a table
    warning: str = ""  # that a person must confirm
    similar: int = 0  # lines that may repeat earlier payments

    @property
    def adds(self) -> bool:
        return bool(self.new or (isinstance(self.preview, StatementPreview) and self.preview.tells_more))


class PreviewLine(NamedTuple):
    movement: Movement
    new: bool
    like: str  # the case that it was taken for or may repeat

    def standing(self) -> tuple[str, str]:
        """Its words and their tone."""
        if not self.new:
            return tr("Already here: {case}", case=self.like), "plain"
        return (tr("May repeat {case}", case=self.like), "warning") if self.like else (tr("New line"), "good")


def statement(preview: StatementPreview) -> Shown:
    rows, read = list(map(PreviewLine, preview.movements, preview.new, preview.like)), preview.statement
    fresh = [row.movement for row in rows if row.new]
    columns = (
        Column(tr("Date"), lambda row: day(row.movement.date)),
        Column(tr("Counterparty"), lambda row: row.movement.counterparty, wide=True),
        Column(tr("Payment reference"), lambda row: row.movement.reference, wide=True),
        Column(tr("Amount"), lambda row: money(row.movement.amount, row.movement.currency), right=True),
        Column("", lambda row: row.standing()[0], tone=lambda row: row.standing()[1]),
    )
    summary = tr("New lines: {new}. Already here: {known}.", new=len(fresh), known=len(rows) - len(fresh))
    if received := _totals((each.currency, each.amount) for each in fresh if each.amount > 0):
        summary += " " + tr("In: {sums}.", sums=received)
    if spent := _totals((each.currency, -each.amount) for each in fresh if each.amount < 0):
        summary += " " + tr("Out: {sums}.", sums=spent)
    if preview.tells_more and not fresh:
        summary += " " + tr("Importing it keeps its bank account, its days and the bank's balances.")
    warning = "\n".join(map(_imbalance, read.imbalances[:NAMED]))
    if len(read.imbalances) > NAMED:
        warning += "\n" + tr(
            "{count} balance does not add up in all.",
            "{count} balances do not add up in all.",
            count=len(read.imbalances),
        )
    return Shown(preview, rows, columns, summary, read.notes, len(fresh), read.coverage, warning, preview.similar)


def invoices(found: InvoiceList, kind: str) -> Shown:
    columns = (
        Column(tr("Number"), lambda row: row.number),
        Column(tr("Customer") if kind == "invoice" else tr("Vendor"), lambda row: row.party, wide=True),
        Column(tr("Date"), lambda row: day(row.date)),
        Column(tr("Due"), lambda row: day(row.due)),
        Column(tr("Ledger account"), lambda row: row.account),
        Column(tr("VAT"), lambda row: money(row.tax, row.currency) if row.tax else "", right=True),
        Column(tr("Amount"), lambda row: money(row.amount, row.currency), right=True),
    )
    sums, count = _totals((row.currency, row.amount) for row in found.rows) or "0", len(found.rows)
    told = tr(
        "The file has {count} document, for {sums}. Those already in the books are not added again.",
        "The file has {count} documents, for {sums}. Those already in the books are not added again.",
        count=count,
        sums=sums,
    )
    return Shown(found, found.rows, columns, told, found.notes, count, found.coverage)


def _totals(amounts: Iterable[tuple[str, int]]) -> str:
    sums = Counter[str]()
    for currency, amount in amounts:
        sums[currency] += amount
    return " + ".join(money(amount, currency) for currency, amount in sums.items())


def _imbalance(each: Imbalance) -> str:
    sums = {"opening": each.opening, "net": each.net, "closing": each.closing}
    sums["gap"] = abs(each.closing - each.opening - each.net)
    words = tr(
        "Opening balance {opening} plus movements {net} differs from the closing balance {closing} by {gap}.",
        **{name: money(amount, each.currency) for name, amount in sums.items()},
    )
    return f"{each.account}: {words}" if each.account else words
