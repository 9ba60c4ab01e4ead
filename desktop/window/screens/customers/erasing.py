"""Legal hold, erasure and the retention sweep. These show themselves only to an admin."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QWidget

from desktop.reports.privacy import day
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
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import erasure as words
from desktop.wording.catalog import LANGUAGES, current_language
from desktop.wording.i18n import tr
from engine.base.person import Person, Role
from engine.customers.holds import Hold
from engine.privacy.destruction_act import Erased
from engine.privacy.erasure import Preview
from engine.privacy.retention import Due

SHOWN = 8


def few(items: Sequence[str]) -> str:
    return ", ".join(items[:SHOWN]) + (f" (+{len(items) - SHOWN})" if len(items) > SHOWN else "")


class Sheet(QDialog):
    """A dialog that belongs to the whole screen, so that it outlives the customer whom it erases."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(560)
        self.problem = Banner()
        parent.destroyed.connect(self.deleteLater)


class ActDialog(Sheet):
    def __init__(self, parent: QWidget, session: Session, erased: Erased, person: str = "") -> None:
        super().__init__(parent, tr("Destruction act No. {number}", number=erased.id))
        self._session, self._erased = session, erased
        self.person, self.address = field(tr("The person's name, for the act")), field(tr("The organisation's address"))
        self.person.setText(person)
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
        if not (folder := QFileDialog.getExistingDirectory(self, tr("Folder for the act"))):
            return
        texts = {"language": self.language.currentData(), "person": self.person.text(), "address": self.address.text()}
        self._session.ask(
            self,
            lambda by: self._session.workspace.erasure.write_act(by, self._erased.id, Path(folder), **texts),
            lambda paths: self.problem.tell("good", "\n".join(tr("Written to {path}.", path=p) for p in paths)),
            self.problem.fail,
        )


class Confirmation(Sheet):
    """Names the act and what follows from it. Cancel has the focus, and Enter presses nothing."""

    erased = Signal(object)

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        body: Sequence[Item],
        work: Callable[[], Callable[[Person], Erased | None]],
    ) -> None:
        """`work` reads the dialog's controls and gives the call for the worker."""
        super().__init__(parent, title)
        self._session, self._work = session, work
        self.cancel, self.confirm = button(tr("Cancel"), self.reject), button(tr("Erase for good"), self._go, "danger")
        warning = label(tr("This cannot be undone. Backups and replies that have left the outbox are not touched."))
        buttons = row(STRETCH, self.cancel, self.confirm)
        self.setLayout(column(label(title, "title"), *body, warning, self.problem, STRETCH, buttons, gap=12, margin=20))
        self.cancel.setFocus()

    def reject(self) -> None:
        if self.cancel.isEnabled():  # once it has begun, closing would only hide the result
            super().reject()

    def _go(self) -> None:
        self.confirm.setEnabled(False)
        self.cancel.setEnabled(False)
        self.problem.tell("plain", tr("Erasing…"))
        self._session.ask(self, self._work(), self._done, self._failed)

    def _done(self, erased: Erased | None) -> None:
        self.accept()
        if erased:
            self.erased.emit(erased)
        self._session.changed.emit()

    def _failed(self, error: Exception) -> None:
        self.cancel.setEnabled(True)
        self.cancel.setFocus()
        self.problem.fail(error)


class ErasureControls(QWidget):
    erased = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._holds, self._erasure = session, session.workspace.holds, session.workspace.erasure
        self.subject: int | None = None
        self.problem, self._standing = Banner(), column()
        self.reason = field(tr("Reason for a legal hold"), hint=tr("Reason for a legal hold"))
        self.reason.returnPressed.connect(self._place)
        self.erase = button(tr("Erase this customer…"), self._preview, "danger")
        hold = row(self.reason, button(tr("Place a hold"), self._place))
        heading = label(tr("Legal hold and erasure"), "heading")
        self._card = card(heading, self.problem, self._standing, hold, row(self.erase, STRETCH))
        self.setLayout(column(self._card))
        self._card.hide()

    def show_customer(self, subject: int) -> None:
        if subject != self.subject:
            self.reason.clear()
            self.problem.hide()
            clear(self._standing)
        self.subject, admin = subject, self._session.has_role(Role.ADMIN)
        self._card.setVisible(admin)
        if admin:
            self._session.ask(
                self, lambda by: self._holds.listing(by, subject), partial(self._show, subject), self.problem.fail
            )

    def _show(self, subject: int, holds: list[Hold]) -> None:
        if subject != self.subject:
            return
        clear(self._standing)
        for hold in holds:
            banner = Banner()
            self._standing.addWidget(banner)
            release = button(tr("Release the hold"), partial(self._release, hold.id))
            banner.tell("warning", words.hold(hold), release, title=tr("Legal hold: nothing can be erased"))
        self.erase.setEnabled(not holds)

    def _place(self) -> None:
        if subject := self.subject:
            reason = self.reason.text()
            self._session.ask(self, lambda by: self._holds.place(by, subject, reason), self._changed, self.problem.fail)

    def _release(self, number: int) -> None:
        self._session.ask(self, lambda by: self._holds.release(by, number), self._changed, self.problem.fail)

    def _changed(self, hold: Hold) -> None:
        self.reason.clear()
        self.problem.hide()
        self.show_customer(self.subject or hold.subject)
        self._session.changed.emit()

    def _preview(self) -> None:
        if subject := self.subject:
            self._session.ask(self, lambda by: self._erasure.preview(by, subject), self._confirm, self.problem.fail)

    def _confirm(self, seen: Preview) -> None:
        if seen.subject != self.subject:
            return
        reasons = {code: tr(text) for code, text in words.REASONS.items() if code != "retention"}
        reason, others = choice(tr("Reason for the erasure"), reasons), QCheckBox(tr("Erase those cases too, whole"))
        body: list[Item] = [label(line, selectable=True) for line in words.preview(seen, few)]

        def work() -> Callable[[Person], Erased]:
            why, mentions = reason.currentData(), others.isChecked()
            return lambda by: self._erasure.erase(by, seen.subject, why, mentions=mentions, seen=seen)

        def done(erased: Erased) -> None:
            self.subject = None
            ActDialog(self, self._session, erased, seen.person).open()
            self.erased.emit()

        body += [*([others] if seen.mentions else []), captioned(reason)]
        dialog = Confirmation(self, self._session, tr("Erase customer {number}?", number=seen.subject), body, work)
        dialog.erased.connect(done)
        dialog.open()


class RetentionCard(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._workspace = session, session.workspace
        self._past: dict[str, Erased] = {}
        self.problem, self.withdrawn, self.summary = Banner(), Banner(), label(selectable=True)
        self.sweep = button(tr("Sweep now…"), self._preview)
        self.act = button(tr("Destruction act…"), lambda: self._offer(self._past[self.past.key or ""]))
        self.past = LineList(tr("Past erasures"), 2)
        self.past.empty_text = tr("Nothing has been erased yet.")
        self.past.setMinimumHeight(130)
        self.past.opened.connect(lambda key: self._offer(self._past[key]))
        self._card = card(
            label(tr("Retention"), "heading"),
            self.problem,
            self.summary,
            self.withdrawn,
            row(self.sweep, STRETCH),
            label(tr("Past erasures"), "heading"),
            self.past,
            row(self.act, STRETCH),
        )
        self.setLayout(column(self._card))
        self._card.setVisible(session.has_role(Role.ADMIN))
        self.sweep.setEnabled(False)
        self.act.setEnabled(False)
        session.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible() and self._session.has_role(Role.ADMIN):
            self._session.ask(self, self._workspace.retention.due, self._show_due, self.problem.fail)
            self._session.ask(self, self._workspace.erasure.history, self._show_past, self.problem.fail)

    def _show_due(self, due: Due) -> None:
        self.summary.setText(words.due(due))
        self.sweep.setEnabled(bool(due.cases or due.customers))
        late = any(each.due and not each.held for each in due.withdrawn)
        more = [f"+{len(due.withdrawn) - SHOWN}"] if len(due.withdrawn) > SHOWN else []
        self.withdrawn.tell(
            "error" if late else "warning", "\n".join([*map(words.withdrawn, due.withdrawn[:SHOWN]), *more])
        )
        self.withdrawn.setVisible(bool(due.withdrawn))

    def _show_past(self, past: list[Erased]) -> None:
        self._past = {str(each.id): each for each in past}
        lines = [
            Line(key, f"{key} · {tr(words.REASONS[e.reason])}", day(e.at), words.erased(e))
            for key, e in self._past.items()
        ]
        self.past.show_lines(lines, self.past.key or next(iter(self._past), None))
        self.act.setEnabled(bool(past))

    def _preview(self) -> None:
        self._session.ask(self, self._workspace.retention.due, self._confirm, self.problem.fail)

    def _confirm(self, seen: Due) -> None:
        body = [label(words.due(seen)), label(few(self._workspace.erasure.ids(seen.cases)), "muted")]
        sweep = partial(self._workspace.retention.sweep, seen=seen)
        dialog = Confirmation(self, self._session, tr("Erase everything that is due?"), body, lambda: sweep)
        dialog.erased.connect(self._offer)
        dialog.open()

    def _offer(self, erased: Erased) -> None:
        ActDialog(self, self._session, erased).open()
