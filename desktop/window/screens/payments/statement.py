"""The statement's lines, a page at a time, and which of them is open."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, choice, column, frame, label, row, shortcut
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import N_, day, figure, money, number, tr
from desktop.wording.payments import standing
from engine.api import payments
from engine.api.payments import PaymentPage, PaymentRow

PAGE = 200
FILTERS = {  # each list's title, and what it says when it is empty
    "review": (N_("To review"), N_("Nothing is left to review.")),
    "out": (N_("Money out"), N_("No money out is waiting.")),
    "matched": (N_("Matched"), N_("No match is waiting to be posted.")),
    "posted": (N_("Posted"), N_("Nothing is posted yet.")),
    "aside": (N_("Set aside"), N_("Nothing is set aside.")),
    "all": (N_("All lines"), N_("No payments yet")),
}
ELSEWHERE = {  # for an empty list: the other one in which lines may wait, and what it says then
    "review": (
        "out",
        N_("Money in is done. {count} payment out still waits.", "Money in is done. {count} payments out still wait."),
    ),
    "out": (
        "review",
        N_("Money out is done. {count} payment in still waits.", "Money out is done. {count} payments in still wait."),
    ),
}


class StatementList(QFrame):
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
        self.elsewhere = ""  # the other list in which lines wait
        self.filter = choice(tr("Lines to show"), {key: tr(title) for key, (title, _) in FILTERS.items()})
        self.filter.setSizeAdjustPolicy(self.filter.SizeAdjustPolicy.AdjustToContents)
        self.filter.currentIndexChanged.connect(lambda: self._turn_to(0))
        self.grid = Grid(tr("The statement's lines"), self._columns())
        self.filter.activated.connect(lambda: self.grid.setFocus())
        self.grid.picked.connect(lambda line: self._open(line.id))
        for key, step in (("Down", 1), ("Up", -1)):
            arrow = shortcut(self.grid, [key], partial(self.step, step))
            arrow.setContext(Qt.ShortcutContext.WidgetShortcut)
            arrow.setAutoRepeat(True)
        for key, step in (("Right", 1), ("Left", -1)):
            shortcut(self.grid, [key], partial(self._next_filter, step)).setContext(Qt.ShortcutContext.WidgetShortcut)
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
        if not self._reading:
            self._reading, wanted = True, self._first if self._wanted is None else self._wanted
            self._session.ask(self, payments.page(self.filter.currentData(), wanted, PAGE), self._show, self._show)

    def _columns(self) -> list[Column]:
        def amount(line: PaymentRow) -> str:
            write = figure if line.movement.currency == self._currency else money
            return write(line.movement.amount, line.movement.currency)

        return [
            Column(tr("Date"), lambda line: day(line.movement.date)),
            Column(tr("Counterparty"), lambda line: line.movement.counterparty or line.movement.reference, wide=True),
            Column(tr("Amount"), amount, right=True),
            Column(tr("Standing"), lambda line: _standing(line)[0], tone=lambda line: _standing(line)[1]),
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

    def _show(self, listing: PaymentPage | Exception) -> None:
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
        other, waits = ELSEWHERE.get(key, ("", ""))
        self.elsewhere = other if listing.counts.get(other) else ""
        self.grid.empty_text = tr(waits, count=listing.counts[other]) if self.elsewhere else tr(FILTERS[key][1])
        self.grid.show_rows(rows, next((at for at, line in enumerate(rows) if line.id == self.case), None))
        for at, (name, (title, _)) in enumerate(FILTERS.items()):
            self.filter.setItemText(at, f"{tr(title)} ({number(listing.counts[name])})")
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


def _standing(line: PaymentRow) -> tuple[str, str]:
    return (tr("Sure proposal"), "info") if line.sure else standing(line.state)
