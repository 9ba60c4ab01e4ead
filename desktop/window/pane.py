"""One case: where it stands, the message, the reply, and what can be done next."""

from collections.abc import Callable
from functools import partial
from threading import Event

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QPushButton, QWidget

from desktop.i18n import later, tr
from desktop.window import reading
from desktop.window.approval import ApprovalDialog
from desktop.window.choosing import EntryDialog, Suggestions
from desktop.window.editor import ReplyEditor
from desktop.window.internal_notes import InternalNotes
from desktop.window.note import NoteBar
from desktop.window.offers import LEFT, RIGHT
from desktop.window.session import Session
from desktop.window.standing import Standing
from desktop.window.widgets import (
    STRETCH,
    Banner,
    button,
    card,
    chip,
    column,
    frame,
    label,
    progress_bar,
    row,
    scrolling,
    shortcut,
)
from desktop.window.working import Working
from engine.people.person import Person, Role
from engine.replies.data import Mark
from engine.replies.views import URGENT, ReplyView
from engine.replies.workflow import REPLIES

STAGES = {state: place for place, state in enumerate(REPLIES.steps, 1)}


class CasePane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._replies = session, session.replies
        self.case = ""
        self._acting = self._left = False
        self.problem, self._standing = Banner(), Standing(session)
        self.status, self.returned, self.went = self._standing.status, self._standing.returned, self._standing.went
        self._hide = button(tr("Hide the selection"), partial(self._mark, hide=True), "quiet")
        self._unhide = button(tr("Unhide"), partial(self._mark, hide=False), "quiet")
        self.message, self.suggestions = reading.MessageCard(200, self._hide, self._unhide), Suggestions()
        self.message.text.selectionChanged.connect(self._offer_marks)
        self.working = Working()
        self.editor, self.note = ReplyEditor(session, self.problem), NoteBar()
        self.internal = InternalNotes(session, self.problem)
        self.note.written.connect(self._from_note)
        self.source, self._progress = label(role="small"), progress_bar(len(STAGES) + 1)
        self._title, self._about = label(role="title", wrap=False), label(role="muted")
        self._urgent = chip(tr("Urgent"), "error")
        self.buttons = {
            offer.name: button(tr(offer.title), getattr(self, f"_{offer.name}"), offer.role) for offer in LEFT + RIGHT
        }
        self.buttons["cancel"] = button(tr("Cancel drafting"), lambda: session.cancel(self.case))
        self.buttons["other"] = button(tr("Other entry…"), self._other_entry, "quiet")
        self.buttons["more"] = button(tr("Add an entry…"), partial(self._other_entry, add=True), "quiet")
        self.buttons["reword"] = button(tr("Tailor"), self._reword, "quiet")
        self.buttons["history"] = button(tr("History"), lambda: session.wanted.emit("audit", self.case), "quiet")
        self.buttons["customer"] = button(tr("Customer"), lambda: session.wanted.emit("customers", self.case), "quiet")
        self.buttons["internal"] = button(tr("Internal note"), self._internal_note, "quiet")
        self.buttons["internal"].setToolTip("F6")
        self.buttons["dismiss"].setToolTip("Delete")
        shortcut(self, ["F6"], self._internal_note)
        for name in ("release", "sign", "holding"):
            self.buttons[name].setToolTip("Ctrl+Enter")
        self._lay_out()
        for offer in LEFT + RIGHT:
            self.buttons[offer.name].hide()  # all at once, they would force the window wider than the screen
        self.suggestions.chosen.connect(self._choose)
        self.editor.saved.connect(self._render)
        self.editor.saved.connect(session.changed)
        shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self._release)

    def _lay_out(self) -> None:
        links = self.buttons["internal"], self.buttons["customer"], self.buttons["history"]
        head = row(self._title, column(STRETCH, self._urgent, STRETCH), self._about, *links, gap=12)
        head.setStretch(2, 1)
        reply_head = row(
            label(tr("Reply"), "heading", wrap=False), self.source, self.buttons["more"], self.buttons["other"], gap=12
        )
        reply_head.insertWidget(2, self.buttons["reword"])
        reply_head.setStretch(1, 1)
        self._reply = card(reply_head, self.note, self.editor, gap=6, margin=12)
        top = column(head, self.status, self._progress, self.problem)
        top.setContentsMargins(20, 12, 20, 10)
        body = column(self.returned, self.message, self.went, self.suggestions, self._reply, STRETCH, gap=10)
        body.insertWidget(body.indexOf(self._reply), self.working)
        body.insertWidget(body.indexOf(self.message), self.internal)
        body.setContentsMargins(20, 0, 20, 12)
        self._body = scrolling(body)
        left, right = ([self.buttons[offer.name] for offer in side] for side in (LEFT, RIGHT))
        bar = row(*left, STRETCH, self.buttons["cancel"], *right)
        bar.setContentsMargins(20, 10, 20, 10)
        page = column(top, self._body, frame(bar, "bar"), gap=0)
        page.setStretchFactor(self._body, 1)
        self.setLayout(page)

    @property
    def view(self) -> ReplyView:
        assert self.editor.view
        return self.editor.view

    def leave(self) -> None:
        """Call with the editor settled. Until the next view comes, nothing can be typed into or done to this case."""
        self._left = True
        self.editor.lock(True)

    def show_view(self, view: ReplyView) -> None:
        self._left = False
        if view.id != self.case:
            self.case = self._session.last_case = view.id
            self.problem.hide()
            self._body.verticalScrollBar().setValue(0)
        self.internal.show_view(view)
        if not self.editor.unsaved:
            self.editor.show_view(view)
        self._render()

    def _render(self) -> None:
        view = self.view
        drafting = view.id in self._session.drafting
        self._title.setText(view.id)
        about = later("Started {time} by {name}") if view.outgoing else later("Received {time} by {name}")
        self._about.setText(tr(about, time=reading.moment(view.created_at), name=view.created_by))
        self._urgent.setVisible(view.priority >= URGENT)
        self._progress.setVisible(drafting)
        self._progress.setValue(STAGES.get(view.state, 0))
        self._standing.show_view(view)
        self.message.show_view(view)
        self.working.show_view(view)
        self._offer_marks()
        may_answer = not view.for_clinician or self._session.holds(Role.CLINICIAN) or view.state == "denied"
        choosing = "choose_entry" in view.actions and may_answer and not drafting
        self.suggestions.show_entries(
            view.candidates if choosing and not view.has_answer and not view.for_clinician else ()
        )
        self.note.show_view(view, usable="note" in view.actions and may_answer, busy=drafting)
        self.source.setText(reading.source_of(view))
        self._reply.setVisible(bool(view.parts) and (may_answer or view.has_answer))
        self.editor.lock(drafting or self._acting or self._left or "edit" not in view.actions or not may_answer)
        for offer in LEFT + RIGHT:
            self.buttons[offer.name].setVisible(not drafting and bool(offer.shown(view)))
        if not may_answer:
            self.buttons["dismiss"].hide()
        if not self._session.holds(Role.CLINICIAN, Role.APPROVER):
            self.buttons["not_medical"].hide()
        self.buttons["redraft"].setText(tr("Try again") if view.fault else tr("Draft again"))
        self.buttons["cancel"].setVisible(drafting)
        self.buttons["other"].setVisible(choosing)
        self.buttons["reword"].setVisible(choosing and "reword" in view.actions)
        self.buttons["reword"].setText(tr("Approved wording") if view.wording == "tailored" else tr("Tailor"))
        self.buttons["more"].setVisible(choosing and bool(view.entry))

    def turn_page(self, pages: int) -> None:
        bar = self._body.verticalScrollBar()
        bar.setValue(bar.value() + pages * bar.pageStep() * 4 // 5)

    def dismiss_if_offered(self) -> None:
        if self.buttons["dismiss"].isVisible():
            self._dismiss()

    def _internal_note(self) -> None:
        self._body.verticalScrollBar().setValue(0)
        self.internal.ask()

    def _offer_marks(self) -> None:
        view, (start, end) = self.editor.view, self.message.text.selection()
        usable = bool(view and "hide" in view.actions and view.id not in self._session.drafting)
        self._hide.setVisible(usable)
        self._unhide.setVisible(usable and bool(view and view.hidden))
        self._hide.setEnabled(start < end)
        self._unhide.setEnabled(
            bool(view and start < end and any(s.start < end and start < s.end for s in view.hidden))
        )

    def _mark(self, *, hide: bool) -> None:
        case, (start, end) = self.case, self.message.text.selection()
        self._replace(lambda by, cancel: self._replies.mark(by, case, Mark(start=start, end=end, hide=hide), cancel))

    def _not_medical(self) -> None:
        case = self.case
        self._replace(lambda by, cancel: self._replies.not_medical(by, case, cancel))

    def _act(
        self, call: Callable[[Person, ReplyView], ReplyView], then: Callable[[ReplyView], object] | None = None
    ) -> None:
        """Saves first, then acts on the reply as it is shown."""

        def start() -> None:
            view, self._acting = self.view, True
            self.problem.hide()
            self._render()
            self._session.ask(self, lambda by: call(by, view), ended, ended)

        def ended(outcome: ReplyView | Exception) -> None:
            self._acting = False
            if isinstance(outcome, Exception):
                self.problem.fail(outcome)
                self._render()
            else:
                if outcome.id == self.case and not self._left:
                    self.show_view(outcome)
                if then:
                    then(outcome)
            self._session.changed.emit()

        self._settled(start)

    def _settled(self, then: Callable[[], object]) -> None:
        case = self.case

        def if_free() -> None:
            if case == self.case and not (self._acting or self._left or case in self._session.drafting):
                then()

        self.editor.settle(if_free)

    def _release(self, *, copy: bool = False) -> None:
        shown = self.editor.text.text().strip()

        def decide() -> None:
            if self.note.pending:
                self.problem.tell(
                    "warning", tr("The shorthand is not in the reply yet. Press Enter in it, or clear it.")
                )
            elif self.internal.pending:
                self.problem.tell("warning", tr("The internal note is not added yet. Press Enter in it, or clear it."))
            elif self.view.state == "awaiting_approval":
                ApprovalDialog(self, self._session, self.view).open()
            elif self.view.state == "ready" and self.view.text.strip() != shown:
                self.problem.tell("warning", tr("The text changed as it was saved. Read it, then release it."))
            elif self.view.state == "ready" or "approve_holding" in self.view.actions:
                approve = partial(self._replies.approve, via="clipboard" if copy else "outbox")
                self._act(lambda by, view: approve(by, view.id, seen=view.content), partial(released, self.view))

        def released(read: ReplyView, view: ReplyView) -> None:
            # The engine answers a repeated decision with the first one, and a copy of that would be sent twice.
            sent = view.sent_holding if read.holding else view if view.state == "sent" else None
            if not sent or not sent.signature:
                return
            if sent.signature.by != self._session.person.name or sent.text != read.text or (copy and sent.file):
                self.problem.tell("warning", tr("{name} had already released this reply.", name=sent.signature.by))
            elif copy:
                self._put_on_clipboard(sent.text)

        self._settled(decide)

    def _release_copy(self) -> None:
        self._release(copy=True)

    _holding, _holding_copy = _release, _release_copy

    def _sign(self) -> None:
        def ask() -> None:
            if self.view.state == "awaiting_approval":
                ApprovalDialog(self, self._session, self.view).open()

        self._settled(ask)

    def _copy(self) -> None:
        if self.view.state == "sent":
            self._put_on_clipboard(self.view.text)

    def _put_on_clipboard(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.problem.tell("info", tr("The reply is on the clipboard. Paste it where the customer wrote."))

    def _outbox(self) -> None:
        if self.view.file:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self.view.file.parent))

    def _mail(self) -> None:
        if not (
            self.view.file and self.view.file.exists() and QDesktopServices.openUrl(QUrl.fromLocalFile(self.view.file))
        ):
            text = tr("The file is no longer in the outbox, or no program opens it. Copy the reply instead.")
            self.problem.tell("warning", text)

    def _dismiss(self) -> None:
        self._act(lambda by, view: self._replies.dismiss(by, view.id))

    def _take(self) -> None:
        self._act(lambda by, view: self._replies.edit(by, view.id, view.text, seen=view.content))

    _resubmit = _take

    def _went(self) -> None:
        self._act(lambda by, view: self._replies.settle_delivery(by, view.id, went=True))

    def _resend(self) -> None:
        self._act(lambda by, view: self._replies.settle_delivery(by, view.id, went=False))

    def _resume(self) -> None:
        self._session.run(self.case)

    def _redraft(self) -> None:
        case = self.case
        self._replace(lambda by, cancel: self._replies.redraft(by, case, cancel))

    def _reword(self) -> None:
        case, back = self.case, self.view.wording == "tailored"
        self._replace(lambda by, cancel: self._replies.reword(by, case, "approved" if back else "tailored", cancel))

    def _from_note(self, text: str, polish: bool) -> None:
        case, write = self.case, partial(self._replies.from_note, polish=polish)
        self._replace(lambda by, cancel: write(by, case, text, cancel), noting=True)

    def _choose(self, entry: str, add: bool = False) -> None:
        case = self.case
        self._replace(lambda by, cancel: self._replies.choose_entry(by, case, entry, cancel, add=add))

    def _other_entry(self, add: bool = False) -> None:
        case, choose = self.case, partial(self._choose, add=add)
        self._session.ask(
            self,
            lambda by: self._replies.entries(by, case),
            lambda entries: EntryDialog(self, entries, choose).open() if case == self.case else None,
            self.problem.fail,
        )

    def _replace(self, call: Callable[[Person, Event], object], *, noting: bool = False) -> None:
        """A new draft takes the place of this one, so words that a person typed go only if they say so."""

        def start() -> None:
            self.problem.hide()
            self._session.draft(self.case, call)
            self._render()

        def confirm() -> None:
            if not (self.view.edited if noting else any(part.source == "staff" for part in self.view.parts)):
                start()
                return
            choices: list[QPushButton] = [
                button(tr("Keep my words"), self.problem.hide),
                button(tr("Replace them"), lambda: self._settled(start)),
            ]
            self.problem.tell("warning", tr("A new draft will replace the words that staff wrote."), *choices)

        self._settled(confirm)
