"""Legal hold, erasure and the retention sweep. These are shown only to an admin."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFileDialog, QWidget

from desktop.reports.destruction_act import act_pages
from desktop.window.session import Session
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    Item,
    button,
    captioned,
    card,
    choice,
    clear,
    column,
    field,
    label,
    row,
)
from desktop.window.widgets.forms import Dialog
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import LANGUAGES, current_language, day, tr
from desktop.wording import erasure as words
from engine.api import customers
from engine.api.calls import Request
from engine.api.customers import Act, Due, Erased, Hold, Preview

SHOWN = 8
Prepare = Callable[[], Request[Any]]  # reads the dialog's controls


def few(items: Sequence[str]) -> str:
    return ", ".join(items[:SHOWN]) + (f" (+{len(items) - SHOWN})" if len(items) > SHOWN else "")


class Sheet(Dialog):
    """A dialog that belongs to the whole screen, so that it outlives the customer whom it erases."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window(), title)
        self.setMinimumWidth(560)
        self.problem = Banner()
        parent.destroyed.connect(self.deleteLater)


class ActDialog(Sheet):
    def __init__(self, parent: QWidget, session: Session, erased: Erased, person: str = "") -> None:
        super().__init__(parent, tr("Destruction act No. {number}", number=erased.id))
        self._session, self._erased = session, erased
        self.person = field(tr("The person's name, for the act"), person)
        self.address = field(tr("The organisation's address"))
        self.language = choice(tr("Language of the act"), LANGUAGES)
        self.language.setCurrentIndex(self.language.findData(current_language()))
        hint = tr(
            "What you type here goes only into these files. What you leave empty becomes a line to fill in by hand."
        )
        fields = (captioned(control) for control in (self.person, self.address, self.language))
        save = button(tr("Save the act and the log extract…"), self._choose, "primary")
        buttons = row(STRETCH, button(tr("Close"), self.reject), save)
        title = label(self.windowTitle(), "title")
        self.setLayout(column(title, self.problem, *fields, label(hint, "muted"), STRETCH, buttons, gap=12, margin=20))
        self.problem.tell("good" if erased.finished else "warning", words.erased(erased))

    def _choose(self) -> None:
        def write(act: Act) -> None:
            request = customers.write_act(act.erased.id, Path(folder), *act_pages(act))
            self._session.ask(self, request, self._written, self.problem.fail)

        if folder := QFileDialog.getExistingDirectory(self, tr("Folder for the act")):
            texts = self.language.currentData(), self.person.text(), self.address.text()
            self._session.ask(self, customers.act(self._erased.id, *texts), write, self.problem.fail)

    def _written(self, paths: list[Path]) -> None:
        self.problem.tell("good", "\n".join(tr("Written to {path}.", path=path) for path in paths))


class Confirmation(Sheet):
    """Names the act and what follows from it. Cancel has the focus, and Enter presses nothing."""

    erased = Signal(object)

    def __init__(self, parent: QWidget, session: Session, title: str, body: Sequence[Item], prepare: Prepare) -> None:
        super().__init__(parent, title)
        self._session, self._prepare = session, prepare
        self.cancel, self.confirm = button(tr("Cancel"), self.reject), button(tr("Erase for good"), self._go, "danger")
        warning = label(tr("This cannot be undone. Backups and replies that have left the outbox are not touched."))
        buttons = row(STRETCH, self.cancel, self.confirm)
        self.setLayout(column(label(title, "title"), *body, warning, self.problem, STRETCH, buttons, gap=12, margin=20))
        self.cancel.setFocus()

    def _go(self) -> None:
        self.sending = True
        self.confirm.setEnabled(False)
        self.cancel.setEnabled(False)
        self.problem.tell("plain", tr("Erasing…"))
        self._session.ask(self, self._prepare(), self._done, self._failed)

    def _done(self, erased: Erased | None) -> None:
        self.accept()
        if erased:
            self.erased.emit(erased)

    def _failed(self, error: Exception) -> None:
        self.sending = False
        self.cancel.setEnabled(True)
        self.cancel.setFocus()
        self.problem.fail(error)


class ErasureControls(QWidget):
    erased = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.customer_id = 0  # until it is shown
        self.problem, self._standing = Banner(), column()
        self.reason = field(tr("Reason for a legal hold"), hint=tr("Reason for a legal hold"))
        self.reason.returnPressed.connect(self._place)
        self.erase = button(tr("Erase this customer…"), self._preview, "danger")
        hold = row(self.reason, button(tr("Place a hold"), self._place))
        heading = label(tr("Legal hold and erasure"), "heading")
        self.setLayout(column(card(heading, self.problem, self._standing, hold, row(self.erase, STRETCH))))
        self.hide()

    def show_customer(self, customer_id: int) -> None:
        if customer_id != self.customer_id:
            self.reason.clear()
            self.problem.hide()
            clear(self._standing)
        self.customer_id = customer_id
        self._session.ask(self, customers.holds(customer_id), partial(self._show, customer_id), self.problem.fail)

    def _show(self, customer_id: int, holds: list[Hold]) -> None:
        if customer_id != self.customer_id:
            return
        clear(self._standing)
        for hold in holds:
            banner = Banner()
            self._standing.addWidget(banner)
            release = button(tr("Release the hold"), partial(self._change, customers.release_hold(hold.id)))
            banner.tell("warning", words.hold(hold), release, title=tr("Legal hold: nothing can be erased"))
        self.erase.setEnabled(not holds)

    def _place(self) -> None:
        self._change(customers.place_hold(self.customer_id, self.reason.text()))

    def _change(self, request: Request[Hold]) -> None:
        self._session.ask(self, request, self._changed, self.problem.fail)

    def _changed(self, hold: Hold) -> None:
        self.reason.clear()
        self.problem.hide()
        self.show_customer(self.customer_id or hold.customer_id)

    def _preview(self) -> None:
        self._session.ask(self, customers.preview_erasure(self.customer_id), self._confirm, self.problem.fail)

    def _confirm(self, seen: Preview) -> None:
        if seen.customer_id != self.customer_id:
            return
        reasons = {code: tr(text) for code, text in words.REASONS.items() if code != "retention"}
        reason, others = choice(tr("Reason for the erasure"), reasons), QCheckBox(tr("Erase those cases too, whole"))
        body: list[Item] = [label(line, selectable=True) for line in words.preview(seen, few)]

        def erase() -> Request[Erased]:
            return customers.erase(seen.customer_id, reason.currentData(), mentions=others.isChecked(), seen=seen)

        def done(erased: Erased) -> None:
            self.customer_id = 0
            ActDialog(self, self._session, erased, seen.person).open()
            self.erased.emit()

        body += [*([others] if seen.mentions else []), captioned(reason)]
        title = tr("Erase customer {number}?", number=seen.customer_id)
        dialog = Confirmation(self, self._session, title, body, erase)
        dialog.erased.connect(done)
        dialog.open()


class RetentionCard(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._past: dict[str, Erased] = {}
        self.problem, self.withdrawn, self.summary = Banner(), Banner(), label(selectable=True)
        self.sweep = button(tr("Sweep now…"), self._preview)
        self.act = button(tr("Destruction act…"), lambda: self._offer(self._past[self.past.key or ""]))
        self.past = LineList(tr("Past erasures"), 2, tr("Nothing has been erased yet."))
        self.past.setMinimumHeight(130)
        self.past.opened.connect(lambda key: self._offer(self._past[key]))
        due = label(tr("Retention"), "heading"), self.problem, self.summary, self.withdrawn, row(self.sweep, STRETCH)
        self.setLayout(column(card(*due, label(tr("Past erasures"), "heading"), self.past, row(self.act, STRETCH))))
        self.sweep.setEnabled(False)
        self.act.setEnabled(False)
        session.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible():
            self._session.ask(self, customers.due(), self._show_due, self.problem.fail)
            self._session.ask(self, customers.erasures(), self._show_past, self.problem.fail)

    def _show_due(self, due: Due) -> None:
        self.summary.setText(words.due(due))
        self.sweep.setEnabled(not due.is_empty)
        late = any(each.due and not each.held for each in due.withdrawn)
        more = [f"+{len(due.withdrawn) - SHOWN}"] if len(due.withdrawn) > SHOWN else []
        lines = [*map(words.withdrawn, due.withdrawn[:SHOWN]), *more]
        self.withdrawn.tell("error" if late else "warning", "\n".join(lines))

    def _show_past(self, past: list[Erased]) -> None:
        self._past = {str(each.id): each for each in past}
        lines = [Line(str(e.id), f"{e.id} · {tr(words.REASONS[e.reason])}", day(e.at), words.erased(e)) for e in past]
        self.past.show_lines(lines, self.past.key or next(iter(self._past), None))
        self.act.setEnabled(bool(past))

    def _preview(self) -> None:
        self._session.ask(self, customers.due(), self._confirm, self.problem.fail)

    def _confirm(self, seen: Due) -> None:
        body = [label(words.due(seen)), label(few(seen.cases), "muted")]
        sweep = partial(customers.sweep, seen=seen)
        dialog = Confirmation(self, self._session, tr("Erase everything that is due?"), body, sweep)
        dialog.erased.connect(self._offer)
        dialog.open()

    def _offer(self, erased: Erased) -> None:
        ActDialog(self, self._session, erased).open()
