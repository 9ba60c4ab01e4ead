"""A reply as its second signer reads it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QWidget

from desktop.window.screens.desk.internal_notes import listed
from desktop.window.screens.desk.status_banner import CalculationView
from desktop.window.screens.desk.summary import Concerns, Questions
from desktop.window.session import Session
from desktop.window.widgets import case_text
from desktop.window.widgets.controls import STRETCH, Banner, card, column, label, refill, row, scrolling
from desktop.window.widgets.signing import SigningDialog
from desktop.window.widgets.texts import Mark, MarkedText, legend, marks
from desktop.wording import cases, labels, tr
from engine.api import replies
from engine.api.calls import Request
from engine.api.replies import Difference, ReplyView, State, paragraphs


class Differences(QFrame):
    """What differs from approved wording: a line for each sentence that changed."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title = label(role="strong")
        self.lines = MarkedText(tr("What differs from approved wording"))
        self._key = label(tr("Struck out: approved words that are gone. Underlined: words nobody approved."), "small")
        self.setLayout(column(self.title, self.lines, self._key, gap=4, margin=12))

    def show_changes(self, changes: Sequence[Difference]) -> None:
        text, marks = "", []
        for change in changes:
            text += "\n• " if text else "• "
            for run in change:
                start, text = len(text), text + run.text
                if run.kind == "removed":
                    marks.append(Mark(start, len(text), tr("Removed"), "error", struck=True))
                    text += "" if text[-1].isspace() else " "
                elif run.kind == "added":
                    marks.append(Mark(start, len(text), tr("Added"), "warning", underline=True))
        self.lines.show_text(text, marks)
        self.lines.setAccessibleDescription("\n".join(f"{m.name}: {text[m.start : m.end].strip()}" for m in marks))
        self.title.setText(self.lines.accessibleName() if changes else tr("Every word is approved wording."))
        self.lines.setVisible(bool(changes))
        self._key.setVisible(bool(changes))

    def text(self) -> str:
        return self.lines.text()


class ApprovalDialog(SigningDialog):
    def __init__(self, parent: QWidget, session: Session, view: ReplyView) -> None:
        super().__init__(parent, session, tr("Approve and release"))
        self._view = view
        self.why, self.notes, self._earlier = Banner(), Banner(), Banner()
        self.working, self.new_words = CalculationView(), Differences()
        self.message = case_text.MessageCard(tallest=260, name_unread=False)
        self.concerns, self.questions = Concerns(), Questions()
        self.text = MarkedText(tr("Exactly what will be sent"))
        self.recipient = label(role="muted", selectable=True)
        self.source, self._answer, self._authors = label(role="heading"), label(role="muted"), label(role="muted")
        self._source_card, self._legend = card(self.source, self._answer, gap=4, margin=12), row(gap=6)
        self._lay_out()
        self._show(view)

    def _lay_out(self) -> None:
        heading = label(self.text.accessibleName(), "heading")
        outgoing = card(heading, self.recipient, self.text, row(self._legend, STRETCH), gap=6, margin=12)
        grounds = self.questions, self._earlier, self.notes, self.message, self.working, self._source_card
        reply = column(self.new_words, outgoing, STRETCH, gap=10)
        sides = row(reply, column(*grounds, STRETCH, gap=10), gap=12, shares=(3, 2))
        title = label(tr("Sign reply {case}", case=self._view.id), "title", wrap=False)
        head = row(title, self._authors, gap=16, shares=(0, 1))
        body = column(head, self.concerns, self.why, sides, gap=10, margin=16)
        self._hold(scrolling(body), (self._view.created_by, *self._view.editors))

    def _show(self, view: ReplyView) -> None:
        self._view = view
        authors = ", ".join(dict.fromkeys((view.created_by, *view.editors)))
        self._authors.setText(tr("Prepared by: {names}", names=authors))
        self.concerns.show_view(view)
        self.questions.show_view(view)
        if (reasons := cases.other_reasons(view)) or view.state != State.AWAITING_APPROVAL:
            self.why.tell("warning", case_text.why(reasons), title=labels.state(view.state))
        else:
            self.why.hide()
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
        refill(self._legend, legend(view.parts))
        self.source.setText(case_text.source_of(view))
        self._answer.setText(case_text.readable("\n\n".join(paragraphs(view.entries))))
        self._source_card.setVisible(view.entry is not None)
        for control in (self.approve, self.refuse):
            control.setEnabled(view.state == State.AWAITING_APPROVAL)

    def _approval(self) -> Request[ReplyView]:
        return replies.approve(self._view.id, seen=self._view.content)

    def _rejection(self, reason: str) -> Request[ReplyView]:
        return replies.reject(self._view.id, reason, seen=self._view.content)

    def _read_again(self) -> None:
        self._session.ask(self, replies.view(self._view.id), self._show, self.problem.fail)
