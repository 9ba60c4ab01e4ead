"""The desk: a list of cases beside the one that is open."""

from collections.abc import Callable, Set
from dataclasses import dataclass

from PySide6.QtWidgets import QSplitter, QStackedWidget

from desktop.i18n import later, tr
from desktop.window.lists import LineList
from desktop.window.pane import CasePane
from desktop.window.reading import line_of
from desktop.window.session import Screen, Session
from desktop.window.widgets import STRETCH, Banner, centred, column, frame, label
from engine.people.person import Person
from engine.replies.views import ReplyView, Row
from engine.replies.workflow import CLINICIAN, OPEN, RUNNING
from engine.workspace import Workspace

PAGE = 200


@dataclass(frozen=True)
class Folder:
    title: str
    states: Set[str]
    empty: str
    counted: bool = True
    queue: str = ""

    def count(self, workspace: Workspace, by: Person) -> int:
        counts = workspace.replies.counts(by, self.queue)
        return sum(counts.get(state, 0) for state in self.states)


FOLDERS = {
    "inbox": Folder(later("Inbox"), OPEN | RUNNING, later("Nothing is waiting.")),
    "sign": Folder(later("To sign"), {"awaiting_approval"}, later("Replies that need a second signature wait here.")),
    "clinician": Folder(later("For a clinician"), OPEN, later("Medical questions wait here."), queue=CLINICIAN),
    "returned": Folder(later("Returned"), {"rejected"}, later("Replies that an approver rejects come back here.")),
    "sent": Folder(later("Sent replies"), {"sent"}, later("Replies appear here once they are handed over."), False),
    "closed": Folder(later("Closed"), {"dismissed", "denied"}, later("Messages left without a reply go here."), False),
}


class Desk(Screen):
    """The open case stays open when its state takes it out of the list, so that the result can be read."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._folder, self._limit = FOLDERS["inbox"], PAGE
        self.case = ""  # the case to show; the pane has it once its view has come
        self._open_first = False
        self.problem, self._title = Banner(), label(role="title")
        self.list, self.pane = LineList(tr("Cases"), 3), CasePane(session)
        self.list.picked.connect(lambda case: self.settle(lambda: self._open(case)))
        self.list.reached_end.connect(self._more)
        self.pane.editor.refused.connect(lambda: self.list.select(self.case))
        hint = tr("Copy a customer's message and press Ctrl+V here, or choose a case from the list.")
        self._blank = centred(frame(column(label(tr("No case is open"), "title"), label(hint, "muted"), STRETCH)), 380)
        self._detail = QStackedWidget()
        self._detail.addWidget(self._blank)
        self._detail.addWidget(self.pane)
        self._title.setContentsMargins(12, 6, 12, 0)
        cases = frame(column(self._title, self.problem, self.list, margin=6), "column")
        cases.setMinimumWidth(240)
        split = QSplitter(childrenCollapsible=False, handleWidth=1)
        split.addWidget(cases)
        split.addWidget(self._detail)
        split.setStretchFactor(1, 1)
        split.setSizes([340, 800])
        self.setLayout(column(split))

    def enter(self, place: str, case: str) -> None:
        self._folder, self._limit = FOLDERS[place], PAGE
        self._title.setText(tr(self._folder.title))
        self.list.empty_text = tr(self._folder.empty)
        self.case, self._open_first = case, not case
        self.pane.leave()
        if case:
            self.list.setFocus()
        self.refresh()

    def refresh(self) -> None:
        folder, limit, replies = self._folder, self._limit, self._session.replies
        self._session.ask(
            self,
            lambda by: replies.listing(by, folder.states, queue=folder.queue, limit=limit),
            lambda rows: self._show_rows(rows) if folder is self._folder else None,
            self.problem.fail,
        )
        self._load()

    def settle(self, then: Callable[[], object]) -> None:
        self.pane.editor.settle(then)

    def _show_rows(self, rows: list[Row]) -> None:
        if self._open_first:
            self._open_first = False
            ids = [each.id for each in rows]
            self._open(self.pane.case if self.pane.case in ids else next(iter(ids), ""))
        self.list.show_lines([line_of(each) for each in rows], self.case)

    def _open(self, case: str) -> None:
        self.case = case
        self.problem.hide()
        self.list.select(case)
        self.pane.leave()
        self._load()
        if not case:
            self._detail.setCurrentWidget(self._blank)

    def _load(self) -> None:
        if case := self.case:
            self._session.ask(self, lambda by: self._session.replies.view(by, case), self._show_view, self._unreadable)

    def _show_view(self, view: ReplyView) -> None:
        if view.id == self.case:
            self.pane.show_view(view)
            self._detail.setCurrentWidget(self.pane)

    def _unreadable(self, error: Exception) -> None:
        self.problem.fail(error)
        if self.case != self.pane.case or not self.pane.editor.unsaved:
            self._detail.setCurrentWidget(self._blank)

    def _more(self) -> None:
        if len(self.list.lines) == self._limit:
            self._limit += PAGE
            self.refresh()
