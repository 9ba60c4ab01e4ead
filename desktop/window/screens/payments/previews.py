"""What an import would add, read once and kept, so that what is imported is what was shown. Not for the UI thread."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from desktop.window.widgets.grid import Column
from desktop.wording import postings
from desktop.wording.figures import day, money
from desktop.wording.i18n import tr, translate_message
from desktop.wording.imports import numbered
from engine.base.errors import InputError
from engine.base.person import Person
from engine.formats.bank.movement import Movement
from engine.formats.bank.statement import Imbalance
from engine.formats.tables.coverage import Coverage, QuestionError
from engine.formats.tables.layout import Answers
from engine.ledger.records import DocumentKind
from engine.workspace import Workspace

NAMED = 3


@dataclass(frozen=True)
class Shown:
    rows: Sequence[Any]
    columns: Sequence[Column]
    summary: str
    notes: list[str]
    new: int
    take: Callable[[Person, bool], str]  # imports, given the confirmation, and says what was added
    needs_currency: bool = False
    warning: str = ""  # that a person must confirm
    coverage: Coverage | None = None  # of a table
    similar: int = 0  # lines that may repeat earlier payments


@dataclass(frozen=True)
class StatementLine:
    movement: Movement
    new: bool
    like: str  # the case that it was taken for or may repeat

    @property
    def standing(self) -> str:
        if not self.new:
            return tr("Already here: {case}", case=self.like)
        return tr("May repeat {case}", case=self.like) if self.like else tr("New line")

    @property
    def tone(self) -> str:
        return "plain" if not self.new else "warning" if self.like else "good"


def guess_kind(workspace: Workspace, by: Person, path: Path) -> str:
    """Of a dropped file. Nothing, where it reads both as a statement and as invoices."""

    def reading(read: Callable[[], object]) -> str:
        """`fits`, another kind that the file shows, or nothing."""
        try:
            read()
        except QuestionError as asked:
            return {"kind": next(iter(asked.subjects), ""), "columns": ""}.get(asked.topic, "fits")
        except InputError:
            return ""
        return "fits"

    as_statement = reading(lambda: workspace.statements.preview(by, path))
    as_invoices = reading(lambda: workspace.invoices.read_file(by, path))
    if "bill" in (as_statement, as_invoices):
        return "bill"
    if as_statement == "invoice" or (as_invoices == "fits" and not as_statement):
        return "invoice"
    return "" if as_invoices == "fits" else "statement"


def statement(
    workspace: Workspace,
    by: Person,
    path: Path,
    answers: Answers,
    currency: str,
    again: Sequence[str],
    skip_similar: bool,
) -> Shown:
    preview = workspace.statements.preview(by, path, answers, currency, again=again, skip_similar=skip_similar)
    rows = list(map(StatementLine, preview.movements, preview.new, preview.like))
    fresh = [row.movement for row in rows if row.new]
    columns = (
        Column(tr("Date"), lambda row: day(row.movement.date)),
        Column(tr("Counterparty"), lambda row: row.movement.counterparty, wide=True),
        Column(tr("Payment reference"), lambda row: row.movement.reference, wide=True),
        Column(tr("Amount"), lambda row: money(row.movement.amount, row.movement.currency), right=True),
        Column("", lambda row: row.standing, tone=lambda row: row.tone),
    )
    summary = [tr("New lines: {new}. Already here: {known}.", new=len(fresh), known=len(rows) - len(fresh))]
    if received := _totals((each.currency, each.amount) for each in fresh if each.amount > 0):
        summary.append(tr("In: {sums}.", sums=received))
    if spent := _totals((each.currency, -each.amount) for each in fresh if each.amount < 0):
        summary.append(tr("Out: {sums}.", sums=spent))

    def take(by: Person, confirmed: bool) -> str:
        taken = workspace.statements.take(by, preview, confirmed)
        return f"{tr('Lines imported: {count}.', count=taken.new)} {numbered(taken.number)}"

    warning = [_imbalance(each) for each in preview.imbalances[:NAMED]]
    if len(preview.imbalances) > NAMED:
        warning.append(tr("Balances that do not add up, in all: {count}.", count=len(preview.imbalances)))
    notes = [translate_message(note) for note in preview.statement.notes]
    return Shown(
        rows,
        columns,
        " ".join(summary),
        notes,
        len(fresh),
        take,
        preview.needs_currency,
        "\n".join(warning),
        coverage=preview.statement.coverage,
        similar=preview.similar - len(again),
    )


def documents(
    workspace: Workspace, by: Person, path: Path, kind: DocumentKind, currency: str, answers: Answers
) -> Shown:
    found = workspace.invoices.read_file(by, path, kind, currency, answers)
    columns = (
        Column(tr("Number"), lambda row: row.number),
        Column(tr("Customer") if kind == "invoice" else tr("Vendor"), lambda row: row.party, wide=True),
        Column(tr("Date"), lambda row: day(row.date)),
        Column(tr("Due"), lambda row: day(row.due)),
        Column(tr("Amount"), lambda row: money(row.amount, row.currency), right=True),
    )

    def take(by: Person, _: bool) -> str:
        return postings.added(workspace.invoices.take(by, replace(found, notes=[])))

    sums = _totals((row.currency, row.amount) for row in found.rows) or "0"
    summary = tr(
        "In the file: {count}, for {sums}. Those already in the books are not added again.",
        count=len(found.rows),
        sums=sums,
    )
    notes, needs_currency = (
        [translate_message(note) for note in found.notes],
        not all(row.currency for row in found.rows),
    )
    return Shown(found.rows, columns, summary, notes, len(found.rows), take, needs_currency, coverage=found.coverage)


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
