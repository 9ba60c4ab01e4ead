"""Staff's notes to each other on a case, set apart from everything that goes to the customer."""

from PySide6.QtWidgets import QFrame

from desktop.window.session import Session
from desktop.window.widgets.case_text import moment
from desktop.window.widgets.controls import Banner, button, column, field, label, row
from desktop.wording import tr
from engine.api import replies
from engine.api.replies import ReplyView


def listed(view: ReplyView) -> str:
    return "\n".join(f"{note.by}, {moment(note.at)}: {note.text}" for note in view.internal_notes)


class InternalNotes(QFrame):
    """Out of sight until the case has a note, or someone asks to write one."""

    def __init__(self, session: Session, problem: Banner) -> None:
        super().__init__()
        self.setProperty("tone", "plain")
        self._session, self._problem, self._case = session, problem, ""
        self._unsent: dict[str, str] = {}  # by case, so that looking at another one loses nothing
        self.written = label(selectable=True)
        self.text = field(tr("Internal note"), hint=tr("For colleagues. Enter adds it."))
        self.text.returnPressed.connect(self._add)
        hint = label(tr("Never sent, and no model reads them. A customer who asks for their data gets them."), "small")
        head = row(label(tr("Internal notes"), "strong", wrap=False), hint, gap=12, shares=(0, 1))
        self.setLayout(column(head, self.written, row(self.text, button(tr("Add the note"), self._add)), margin=12))
        self.hide()

    @property
    def pending(self) -> bool:
        return bool(self.text.text().strip())

    def ask(self) -> None:
        self.show()
        self.text.setFocus()

    def show_view(self, view: ReplyView) -> None:
        if view.id != self._case:
            if self.pending and not self.text.isReadOnly():
                self._unsent[self._case] = self.text.text()
            self._case = view.id
            self.text.setText(self._unsent.pop(view.id, ""))
            self.text.setReadOnly(False)
            self.hide()
        self.written.setText(listed(view))
        self.written.setVisible(bool(view.internal_notes))
        if view.internal_notes or self.pending:
            self.show()

    def _add(self) -> None:
        case, text = self._case, self.text.text()

        def added(view: ReplyView) -> None:
            if case == self._case:
                self.text.clear()
                self.text.setReadOnly(False)
                self._problem.hide()
                self.show_view(view)

        def refused(error: Exception) -> None:
            if case == self._case:
                self.text.setText(text)
                self.text.setReadOnly(False)
            else:
                self._unsent[case] = text
            self._problem.fail(error)

        if self.pending and not self.text.isReadOnly():
            self.text.setReadOnly(True)
            self._session.ask(self, replies.add_note(case, text), added, refused)
