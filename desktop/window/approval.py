"""The second signature. The approver gives their own password, so whoever is signed in stays signed in."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from desktop import labels
from desktop.i18n import tr
from desktop.window import reading
from desktop.window.differences import Differences
from desktop.window.editor import legend, marks
from desktop.window.internal_notes import listed
from desktop.window.session import Session
from desktop.window.texts import MarkedText
from desktop.window.widgets import (
    STRETCH,
    Banner,
    button,
    captioned,
    card,
    clear,
    column,
    field,
    frame,
    label,
    row,
    scrolling,
)
from desktop.window.working import Working
from engine.errors import ConflictError, InputError
from engine.people.person import Person, Role
from engine.replies.editing import paragraphs
from engine.replies.views import ReplyView
from engine.workflow.approvals import rejection_reason


class ApprovalDialog(QDialog):
    """No button is the default, and only `approve` and `refuse` decide anything."""

    def __init__(self, parent: QWidget, session: Session, view: ReplyView) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Second signature"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._view, self._deciding = session, view, False
        self.why, self.notes, self.problem, self._earlier = Banner(), Banner(), Banner(), Banner()
        self.working, self.new_words = Working(), Differences()
        self.message = reading.MessageCard(tallest=260)
        self.text = MarkedText(tr("Exactly what will be sent"))
        self.text.setProperty("role", "bare")
        self.recipient = label(role="muted", selectable=True)
        self.source, self._answer, self._authors = label(role="heading"), label(role="muted"), label(role="muted")
        self._source_card, self._legend = card(self.source, self._answer, gap=4, margin=12), row(gap=6)
        self.name, self.password = field(tr("Approver's name")), field(tr("Approver's password"), secret=True)
        self.reason = field(tr("Reason, if you reject"), hint=tr("The drafter will read it"))
        self.later = button(tr("Later"), self.reject)
        self.refuse = button(tr("Reject"), self._refuse)
        self.approve = button(tr("Approve and send"), self._approve, "primary")
        self.name.returnPressed.connect(self.password.setFocus)
        self._lay_out()
        self._show(view)
        if session.holds(Role.APPROVER) and session.person.name not in (view.created_by, *view.editors):
            self.name.setText(session.person.name)
        (self.password if self.name.text() else self.name).setFocus()
        self.resize(QSize(1080, 700).boundedTo(parent.window().size() - QSize(24, 24)))

    def _lay_out(self) -> None:
        heading = label(self.text.accessibleName(), "heading")
        outgoing = card(heading, self.recipient, self.text, row(self._legend, STRETCH), gap=6, margin=12)
        sides = row(
            column(self.new_words, outgoing, STRETCH, gap=10),
            column(self._earlier, self.notes, self.message, self.working, self._source_card, STRETCH, gap=10),
            gap=12,
        )
        sides.setStretch(0, 3)
        sides.setStretch(1, 2)
        title = label(tr("Sign reply {case}", case=self._view.id), "title", wrap=False)
        head = row(title, self._authors, gap=16)
        head.setStretch(1, 1)
        body = column(head, self.why, sides, gap=10, margin=16)
        fields = row(captioned(self.name), captioned(self.password), captioned(self.reason), gap=12)
        for place, share in enumerate((2, 2, 3)):
            fields.setStretch(place, share)
        login = self._session.demo and self._session.demo.approver
        hint = tr("Demo: {name}, password {password}", name=login.name, password=login.password) if login else ""
        buttons = row(label(hint, "small", wrap=False, selectable=True), STRETCH, self.later, self.refuse, self.approve)
        self._foot = frame(column(self.problem, fields, buttons, gap=12, margin=16), "bar")
        self.setLayout(column(scrolling(body), self._foot, gap=0))

    def _show(self, view: ReplyView) -> None:
        self._view = view
        authors = ", ".join(dict.fromkeys((view.created_by, *view.editors)))
        self._authors.setText(tr("Prepared by: {names}", names=authors))
        self.why.tell("warning", reading.why(view.reasons), title=labels.state(view.state))
        self.new_words.show_changes(view.differences)
        if view.internal_notes:
            self.notes.tell("plain", listed(view), title=tr("Internal notes"))
        if view.rejection:
            self._earlier.tell("plain", view.rejection.reason, title=tr("{name} returned it:", name=view.rejection.by))
        self.message.show_view(view)
        self.working.show_view(view)
        self.message.setVisible(not view.outgoing)
        headers = [tr("To: {recipient}", recipient=view.message.sender)]
        if view.subject_line:
            headers.append(tr("Subject: {subject}", subject=view.subject_line))
        self.recipient.setText("\n".join(headers))
        self.recipient.setVisible(bool(view.message.sender))
        self.text.show_text(view.text, list(marks(view.parts)))
        clear(self._legend)
        for made in legend(view.parts):
            self._legend.addWidget(made)
        self.source.setText(reading.source_of(view))
        self._answer.setText(reading.readable("\n\n".join(paragraphs(view.entries))))
        self._source_card.setVisible(view.entry is not None)
        for control in (self.approve, self.refuse):
            control.setEnabled(view.state == "awaiting_approval")

    def reject(self) -> None:
        """Qt's name for closing without a decision. It waits for a decision that is already on its way."""
        if not self._deciding:
            super().reject()

    def _approve(self) -> None:
        view, replies = self._view, self._session.replies
        self._decide(lambda signer: replies.approve(signer, view.id, seen=view.content))

    def _refuse(self) -> None:
        view, replies, reason = self._view, self._session.replies, self.reason.text()
        try:
            rejection_reason(reason)  # before the password is spent
        except InputError as error:
            self.problem.fail(error)
            self.reason.setFocus()
        else:
            self._decide(lambda signer: replies.reject(signer, view.id, reason, seen=view.content))

    def _decide(self, decision: Callable[[Person], object]) -> None:
        name, password, accounts = self.name.text(), self.password.text(), self._session.workspace.accounts
        if not (name.strip() and password):
            self.problem.tell("error", tr("Type the approver's name and password."))
            (self.password if name.strip() else self.name).setFocus()
            return
        self.password.clear()
        self.problem.hide()
        self._set_deciding(True)
        self._session.tasks.quick(
            self, lambda: decision(accounts.authenticate(name, password)), self._done, self._failed
        )

    def _set_deciding(self, deciding: bool) -> None:
        self._deciding = deciding
        self._foot.setEnabled(not deciding)

    def _done(self, _: object) -> None:
        self._session.changed.emit()
        self.accept()

    def _failed(self, error: Exception) -> None:
        self._set_deciding(False)
        self.problem.fail(error)
        self.password.setFocus()
        if isinstance(error, ConflictError):
            case, replies = self._view.id, self._session.replies
            self._session.ask(self, lambda by: replies.view(by, case), self._show, self.problem.fail)
