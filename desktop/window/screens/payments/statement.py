"""The statement's lines, a page at a time, and which of them is open."""

from collections.abc import Set
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from desktop.window.screens.payments.words import standing
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, choice, column, frame, label, row, shortcut
from desktop.window.widgets.grid import Column, Grid
from desktop.wording.figures import day, figure, money
from desktop.wording.i18n import N_, tr
from engine.base.person import Person
from engine.payments.data import BOOKED, OPEN, READY
from engine.payments.steps import IN, OUT
from engine.payments.views import PaymentRow
from engine.payments.workflow import RUNNING, STATES

PAGE = 200


@dataclass(frozen=True)
class Filter:
    title: str
    states: Set[str]
    empty: str
    queue: str = ""


FILTERS = {
    "review": Filter(N_("To review"), OPEN | RUNNING, N_("Nothing is left to review."), IN),
    "out": Filter(N_("Money out"), OPEN | RUNNING, N_("No money out is waiting."), OUT),
    "matched": Filter(N_("Matched"), READY, N_("No match is waiting to be posted.")),
    "posted": Filter(N_("Posted"), BOOKED, N_("Nothing is posted yet.")),
    "aside": Filter(N_("Set aside"), {"set_aside"}, N_("Nothing is set aside.")),
    "all": Filter(N_("All lines"), STATES, N_("No payments yet")),
}


@dataclass(frozen=True)
class Listing:
    rows: list[PaymentRow]
    first: int  # the place of the first row among all that the filter shows
    counts: dict[str, int]  # by filter
    unmatched: int  # lines that a matching run has yet to reach
    documents: int
    currency: str


class Statement(QFrame):
    """The open line stays open when a colleague's act takes it off the list, so that no key lands on another."""

    listed = Signal(object)
    moved = Signal()
    failed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "column")
        self._session, self.case = session, ""
        self._first = self._total = 0
        self._reading = self._again = False
        self._wanted: int | None = None  # the place to open once the next listing has come
        self._decided = ""  # a line to step past, if it is still in that place
        self._currency = ""
        self.filter = choice(tr("Lines to show"), {key: tr(each.title) for key, each in FILTERS.items()})
        self.filter.setSizeAdjustPolicy(self.filter.SizeAdjustPolicy.AdjustToContents)
        self.filter.currentIndexChanged.connect(lambda: self._turn_to(0))
        self.grid = Grid(tr("The statement's lines"), self._columns())
        self.filter.activated.connect(lambda: self.grid.setFocus())
        self.grid.picked.connect(lambda line: self._open(line.id))
        for key, step in (("Down", 1), ("Up", -1)):
            arrow = shortcut(self.grid, [key], lambda step=step: self.step(step))  # type: ignore[misc]
            arrow.setContext(Qt.ShortcutContext.WidgetShortcut)
            arrow.setAutoRepeat(True)
        for key, step in (("Right", 1), ("Left", -1)):
            turn = shortcut(self.grid, [key], lambda step=step: self._next_filter(step))  # type: ignore[misc]
            turn.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.tools, self.page = row(gap=0), label(role="small", wrap=False)
        self.earlier = button(tr("Previous page"), lambda: self._turn_to(self._first - PAGE), "quiet")
        self.later = button(tr("Next page"), lambda: self._turn_to(self._first + PAGE), "quiet")
        last = button(tr("Last page"), lambda: self._turn_to(self._total - 1), "quiet")
        self._pager = frame(row(self.page, STRETCH, self.earlier, self.later, last, gap=0))
        self.setLayout(column(row(self.filter, STRETCH, self.tools), self.grid, self._pager, margin=10))
        self._pager.hide()

    @property
    def busy(self) -> bool:
        """On its way to another line."""
        return self._wanted is not None

    def show_filter(self, key: str) -> None:
        self.filter.setCurrentIndex(self.filter.findData(key))

    def show_case(self, case: str) -> None:
        self.case, self._wanted = case, None
        self.refresh()

    def step(self, step: int) -> None:
        place = self._place()
        at = max(self.grid.currentIndex().row(), 0) if place is None else place + step
        if 0 <= at < len(self.grid.rows):
            self.grid.select(at)
            self._open(self.grid.rows[at].id)
        elif 0 <= self._first + at < self._total:
            self._turn_to(self._first + at)

    def move_on(self, decided: str) -> None:
        """To the line after the one that was just decided, unless the person has gone elsewhere meanwhile."""
        if decided == self.case:
            self._wanted, self._decided = self._first + (self._place() or 0), decided
        self.refresh()

    def refresh(self) -> None:
        self._again = self._reading
        if self._reading:
            return
        self._reading, key, workspace = True, self.filter.currentData(), self._session.workspace
        wanted, payments = self._first if self._wanted is None else self._wanted, workspace.payments

        def read(by: Person) -> Listing:
            states = {queue: payments.counts(by, queue) for queue in (IN, OUT)}

            def count(among: Set[str], queue: str = "") -> int:
                return sum(states[each].get(state, 0) for each in states if queue in ("", each) for state in among)

            counts = {name: count(each.states, each.queue) for name, each in FILTERS.items()}
            first = max(min(wanted, counts[key] - 1), 0) // PAGE * PAGE
            rows = payments.listing(by, FILTERS[key].states, FILTERS[key].queue, PAGE, first)
            books = workspace.financial_statements.view(by)
            return Listing(rows, first, counts, count(RUNNING), books.document_count(), books.currency)

        self._session.ask(self, read, self._show, self._show)

    def _columns(self) -> list[Column]:
        def amount(line: PaymentRow) -> str:
            write = figure if line.movement.currency == self._currency else money
            return write(line.movement.amount, line.movement.currency)

        return [
            Column(tr("Date"), lambda line: day(line.movement.date)),
            Column(tr("Counterparty"), lambda line: line.movement.counterparty or line.movement.reference, wide=True),
            Column(tr("Amount"), amount, right=True),
            Column(tr("Standing"), lambda line: standing(line.state)[0], tone=lambda line: standing(line.state)[1]),
        ]

    def _place(self) -> int | None:
        return next((at for at, line in enumerate(self.grid.rows) if line.id == self.case), None)

    def _open(self, case: str) -> None:
        self.case, self._wanted = case, None
        self.moved.emit()

    def _next_filter(self, step: int) -> None:
        self.filter.setCurrentIndex((self.filter.currentIndex() + step) % len(FILTERS))

    def _turn_to(self, place: int) -> None:
        self._wanted, self._decided = max(place, 0), ""
        self.refresh()

    def _show(self, listing: Listing | Exception) -> None:
        self._reading = False
        if self._again and (self.busy or isinstance(listing, Exception)):  # it answers an earlier question
            self.refresh()
            return
        if isinstance(listing, Exception):
            self._wanted = None
            self.failed.emit(listing)
            return
        key, rows, again = self.filter.currentData(), listing.rows, self._again
        self._first, self._total, self._currency = listing.first, listing.counts[key], listing.currency
        if self._wanted is not None or not self.case:
            at = min((self._wanted or 0) - self._first, len(rows) - 1)
            if rows and rows[at].id == self._decided and self._first + at + 1 < self._total:
                at += 1
            if rows and at == len(rows):
                self._turn_to(self._first + at)
                return
            self.case, self._wanted, self._decided = rows[max(at, 0)].id if rows else "", None, ""
        self.grid.empty_text = tr(FILTERS[key].empty)
        self.grid.show_rows(rows, next((at for at, line in enumerate(rows) if line.id == self.case), None))
        for at, (name, each) in enumerate(FILTERS.items()):
            self.filter.setItemText(at, f"{tr(each.title)} ({listing.counts[name]})")
        self._show_pager()
        self.listed.emit(listing)
        if again:
            self.refresh()

    def _show_pager(self) -> None:
        last = self._first + len(self.grid.rows)
        self.page.setText(tr("{first}–{last} of {total}", first=self._first + 1, last=last, total=self._total))
        self.earlier.setEnabled(self._first > 0)
        self.later.setEnabled(last < self._total)
        self._pager.setVisible(self._total > PAGE)
