"""One case: what is serious in it, its questions, the message, the reply, and the one thing to do next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from desktop.window.screens.desk import action_bar
from desktop.window.screens.desk.approval import ApprovalDialog
from desktop.window.screens.desk.editor import Change, ReplyEditor
from desktop.window.screens.desk.entry_choice import Suggestions, ask_for_entry
from desktop.window.screens.desk.halves import Halves
from desktop.window.screens.desk.internal_notes import InternalNotes
from desktop.window.screens.desk.released_files import ReleasedFiles
from desktop.window.screens.desk.shorthand_bar import ShorthandBar
from desktop.window.screens.desk.status_banner import CalculationView, StatusBanners
from desktop.window.screens.desk.summary import Concerns, Questions
from desktop.window.session import Session
from desktop.window.widgets import case_text
from desktop.window.widgets.controls import (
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
    shortcut,
)
from desktop.wording import N_, tr
from engine.api import replies
from engine.api.replies import STEPS, URGENT, Entry, Mark, ReplyView, State

STAGES = {state: place for place, state in enumerate(STEPS, 1)}
# The share of the height that is kept for a reply, and for a greeting and a sign-off with nothing between them.
FOR_REPLY, FOR_BARE_LETTER = 0.45, 0.3


class CasePane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.case = session, ""
        self._acting = self._left = False
        self.problem, self._banners = Banner(), StatusBanners(session)
        self.status, self.returned, self.went = self._banners.status, self._banners.returned, self._banners.went
        self.concerns, self.questions = Concerns(links=True), Questions()
        self.concerns.followed.connect(lambda sign: session.wanted.emit("customers", f"{self.case}/{sign}"))
        self.questions.choosing.connect(self._other_entry)
        self.message, self.suggestions = case_text.MessageCard(200, name_unread=False), Suggestions()
        self.message.text.selectionChanged.connect(self._offer_marks)
        self.working = CalculationView()
        self.editor, self.note = ReplyEditor(session, self.problem), ShorthandBar()
        self.internal = InternalNotes(session, self.problem)
        self.note.written.connect(self._from_note)
        self._progress = progress_bar(len(STAGES) + 1)
        self._title, self._about = label(role="title", wrap=False), label(role="muted")
        self._urgent = chip(tr("Urgent"), "error")
        self._files = ReleasedFiles(self, session, self.problem, lambda: self.view)
        self.offers = action_bar.ActionBar(self._acts())
        self._lay_out()
        self.suggestions.chosen.connect(self._choose)
        self.editor.saved.connect(self._render)
        shortcut(self, ["F6"], self._internal_note)
        shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self._release)

    def _acts(self) -> dict[str, Callable[[], object]]:
        session = self._session
        return {
            "cancel": lambda: session.cancel(self.case),
            "resume": lambda: session.run(self.case),
            "went": partial(self._act, partial(replies.settle_delivery, went=True)),
            "resend": partial(self._act, partial(replies.settle_delivery, went=False)),
            "follow_up": partial(self._act, replies.follow_up),
            "take": self._take,
            "resubmit": self._take,
            "holding": self._release,
            "release": self._release,
            "release_copy": partial(self._release, copy=True),
            "sign": partial(self._settled, self._sign),
            **self._files.acts(),
            "other": self._other_entry,
            "add": partial(self._other_entry, add=True),
            "reword": self._reword,
            "redraft": partial(self._replace, replies.redraft),
            "dismiss": partial(self._act, replies.dismiss),
            "not_medical": partial(self._replace, replies.not_medical),
            "hide": partial(self._mark, hide=True),
            "unhide": partial(self._mark, hide=False),
            "internal": self._internal_note,
            "customer": lambda: session.wanted.emit("customers", self.case),
            "history": lambda: session.wanted.emit("audit", self.case),
        }

    def _lay_out(self) -> None:
        urgent = column(STRETCH, self._urgent, STRETCH)
        head = row(self._title, urgent, self._about, self.offers.more, gap=12, shares=(0, 0, 1))
        self._reply = card(self.note, self.editor, gap=4, margin=10)
        top = column(head, self._progress, self.problem, margin=(20, 8, 20, 6))
        first = self.concerns, self.returned, self.questions, self.internal, self.message, self.went, self.suggestions
        above = column(*first, gap=6, margin=(20, 0, 20, 0))
        below = column(self._banners.coming, self.working, self._reply, STRETCH, gap=6, margin=(20, 6, 20, 6))
        self.body = Halves(above, below)
        bar = row(self.status, self.offers.buttons, gap=12, margin=(20, 8, 20, 8), wide_first=True)
        self.setLayout(column(top, self.body, frame(bar, "bar"), gap=0, grow=self.body))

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
            self.body.rewind()
        self.internal.show_view(view)
        if not self.editor.unsaved:
            self.editor.show_view(view)
        self._render()

    def _render(self) -> None:
        view = self.view
        drafting = view.id in self._session.busy
        self._title.setText(view.id)
        about = N_("Started {time} by {name}") if view.outgoing else N_("Received {time} by {name}")
        self._about.setText(tr(about, time=case_text.moment(view.created_at), name=view.created_by))
        self._urgent.setVisible(view.priority >= URGENT)
        self._progress.setVisible(drafting)
        self._progress.setValue(STAGES.get(view.state, 0))
        self._banners.show_view(view)
        self.concerns.show_view(view)
        self.message.show_view(view)
        self.working.show_view(view)
        self.offers.show_view(view, drafting=drafting, may_release=self._session.may(replies.approve))
        offered = self.offers.offered
        self._offer_marks()
        self.questions.show_view(view, links="add" in offered)
        unanswered = not (view.has_answer or view.for_clinician or "only_thanks" in view.reasons)
        self.suggestions.show_entries(view.candidates if "other" in offered and unanswered else ())
        self.note.show_view(view, usable="note" in view.actions and view.may_answer, busy=drafting)
        self._reply.setVisible(bool(view.parts) and (view.may_answer or view.has_answer))
        self.editor.lock(drafting or self._acting or self._left or "edit" not in view.actions or not view.may_answer)
        self.body.keep_for_lower(FOR_REPLY if view.has_answer else FOR_BARE_LETTER)

    def dismiss_if_offered(self) -> None:
        if self.isVisible() and "dismiss" in self.offers.offered:
            self._act(replies.dismiss)

    def _internal_note(self) -> None:
        self.internal.ask()
        QTimer.singleShot(0, self, partial(self.body.above.ensureWidgetVisible, self.internal))

    def _offer_marks(self) -> None:
        view, (start, end) = self.editor.view, self.message.text.selection()
        hidden = view.hidden if view else ()
        self.offers.items["hide"].setEnabled(start < end)
        self.offers.items["unhide"].setEnabled(start < end and any(s.start < end and start < s.end for s in hidden))

    def _mark(self, *, hide: bool) -> None:
        start, end = self.message.text.selection()
        self._replace(partial(replies.mark, mark=Mark(start=start, end=end, hide=hide)))

    def _act(self, change: Change, then: Callable[[ReplyView], object] = lambda _: None) -> None:
        """Saves first, then acts on the reply as it is shown."""

        def start() -> None:
            self._acting = True
            self.problem.hide()
            self._render()
            self._session.ask(self, change(self.case, seen=self.view.content), done, failed)

        def done(view: ReplyView) -> None:
            self._acting = False
            if view.id == self.case and not self._left:
                self.show_view(view)
            then(view)

        def failed(error: Exception) -> None:
            self._acting = False
            self.problem.fail(error)
            self._render()
            self._session.changed.emit()

        self._settled(start)

    def _settled(self, then: Callable[[], object]) -> None:
        case = self.case

        def if_free() -> None:
            if case == self.case and not (self._acting or self._left or case in self._session.busy):
                then()

        self.editor.settle(if_free)

    def _release(self, *, copy: bool = False) -> None:
        shown = self.editor.text.text().strip()

        def decide() -> None:
            if self.offers.trainee.isVisible():
                self.problem.tell("info", self.offers.trainee.text().replace("\n", " "))
            elif self.note.pending:
                text = tr("The shorthand is not in the reply yet. Press Enter in it, or clear it.")
                self.problem.tell("warning", text)
            elif self.internal.pending:
                self.problem.tell("warning", tr("The internal note is not added yet. Press Enter in it, or clear it."))
            elif self.view.state == State.AWAITING_APPROVAL:
                self._sign()
            elif self.view.state == State.READY and self.view.text.strip() != shown:
                self.problem.tell("warning", tr("The text changed as it was saved. Read it, then release it."))
            elif self.view.state == State.READY or "approve_holding" in self.view.actions:
                self._act(partial(replies.approve, via="clipboard" if copy else "outbox"), partial(released, self.view))

        def released(read: ReplyView, view: ReplyView) -> None:
            # The engine answers a repeated decision with the first one, and a copy of that would be sent twice.
            sent = view.sent_holding if read.is_interim else view if view.state == State.SENT else None
            if not sent or not sent.signature:
                return
            if sent.signature.by != self._session.user.name or sent.text != read.text or (copy and sent.file):
                self.problem.tell("warning", tr("{name} had already released this reply.", name=sent.signature.by))
            elif copy:
                self._files.put_on_clipboard(sent.text)

        self._settled(decide)

    def _sign(self) -> None:
        if self.view.state == State.AWAITING_APPROVAL:
            ApprovalDialog(self, self._session, self.view).open()

    def _take(self) -> None:
        self._act(lambda case, seen: replies.edit(case, self.view.text, seen=seen))

    def _reword(self) -> None:
        self._replace(partial(replies.reword, wording="approved" if self.view.wording == "tailored" else "tailored"))

    def _from_note(self, text: str, polish: bool) -> None:
        self._replace(partial(replies.from_note, text=text, polish=polish), noting=True)

    def _choose(self, entry: str, add: bool = False) -> None:
        self._replace(partial(replies.choose_entry, entry=entry, add=add))

    def _other_entry(self, add: bool = False) -> None:
        def offer(case: str, entries: list[Entry]) -> None:
            if case == self.case:
                ask_for_entry(self, entries, partial(self._choose, add=add))

        self._session.ask(self, replies.entries(self.case), partial(offer, self.case), self.problem.fail)

    def _replace(self, change: Change, *, noting: bool = False) -> None:
        """A new draft takes the place of this one, so words that a person typed go only if they say so."""

        def start() -> None:
            self.problem.hide()
            self._session.draft(self.case, change(self.case, seen=self.view.content))
            self._render()

        def confirm() -> None:
            if self.view.edited if noting else any(part.source == "staff" for part in self.view.parts):
                keep = button(tr("Keep my words"), self.problem.hide)
                replace = button(tr("Replace them"), lambda: self._settled(start))
                self.problem.tell("warning", tr("A new draft will replace the words that staff wrote."), keep, replace)
            else:
                start()

        self._settled(confirm)
