"""The desk: a list of cases beside the one that is open."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from desktop.window.screens.desk.pane import CasePane
from desktop.window.session import Screen, Session
from desktop.window.widgets import controls
from desktop.window.widgets.case_text import line_of
from desktop.window.widgets.controls import STRETCH, Banner, centred, column, field, frame, label, shortcut
from desktop.window.widgets.folders import FOLDERS
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import N_, labels, tr
from engine.api import replies
from engine.api.replies import ENDED, MAX_QUERY, ReplyView, Row

PAGE = 200
TYPING_MS = 200
RELATED_SHOWN = 3
NEGLECTED = {"overdue": (N_("Not collected yet"), "warning"), "missed": (N_("Never collected"), "error")}


def _neglected_line(case: Row, state: str) -> Line:
    words, tone = NEGLECTED[state]
    return replace(line_of(case), tags=((tr(words), tone),))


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
        self.list.reached_end.connect(self._more)
        keys: dict[str, Callable[[], object]] = {
            "Space": partial(self.pane.body.turn_page, 1),
            "Shift+Space": partial(self.pane.body.turn_page, -1),
            "Del": self.pane.dismiss_if_offered,
        }
        for key, act in keys.items():
            shortcut(self.list, [key], act).setContext(Qt.ShortcutContext.WidgetShortcut)
        hint = tr("Copy a customer's message and press Ctrl+V here, or choose a case from the list.")
        self._blank = centred(frame(column(label(tr("No case is open"), "title"), label(hint, "muted"), STRETCH)), 380)
        self._detail = controls.stack(self._blank, self.pane)
        self._title.setContentsMargins(12, 6, 12, 0)
        self._query = ""
        self._shown = ("", "")  # the open case and its state
        self._set_up_search()
        self.related = LineList(tr("This customer's cases"), 2)
        for each in (self.list, self.related):
            each.picked.connect(lambda case: self.settle(lambda: self._open(case)))
            self.pane.editor.refused.connect(lambda each=each: each.select(self.case))
        heading = label(self.related.accessibleName(), "heading")
        heading.setContentsMargins(12, 6, 12, 0)
        self._others = frame(column(heading, self.related, gap=4))
        self._others.hide()
        search = column(self.search, margin=4)
        lines = column(self._title, search, self.problem, self.list, self._others, gap=4, margin=6, grow=self.list)
        cases = frame(lines, "column")
        cases.setMinimumWidth(240)
        split = controls.splitter(cases, self._detail, [340, 800])
        split.setStretchFactor(1, 1)
        self.setLayout(column(split))

    def _set_up_search(self) -> None:
        self.search = field(tr("Search all cases"), hint=tr("Words, sender or case number"))
        self.search.setMaxLength(MAX_QUERY)
        self.search.setClearButtonEnabled(True)
        self.search.setToolTip("Ctrl+F")
        self._typing = controls.delayed(self, TYPING_MS, self._search)
        self.search.textEdited.connect(lambda _: self._typing.start())
        self.search.returnPressed.connect(self._open_found)
        shortcut(self, ["Ctrl+F"], lambda: self.search.setFocus(Qt.FocusReason.ShortcutFocusReason))
        for widget in (self.search, self.list):
            shortcut(widget, ["Esc"], self._end_search).setContext(Qt.ShortcutContext.WidgetShortcut)

    def enter(self, place: str, case: str) -> None:
        self._folder = FOLDERS[place]
        self.search.clear()
        self._begin_list()
        self.case, self._open_first = case, not case
        self.pane.leave()
        if case:
            self.list.setFocus()
        self.refresh()

    def refresh(self) -> None:
        self._list()
        self._load()

    def settle(self, then: Callable[[], object]) -> None:
        self.pane.editor.settle(then)

    def _begin_list(self) -> None:
        self._typing.stop()
        self._query, self._limit = self.search.text().strip(), PAGE
        nothing = tr("No case has all these words. Try fewer, or press Esc to go back.")
        self._title.setText(tr("Search results") if self._query else tr(self._folder.title))
        self.list.empty_text = nothing if self._query else tr(self._folder.empty)
        self.list.rewind()

    def _list(self) -> None:
        folder, query, limit, ask = self._folder, self._query, self._limit, partial(self._session.ask, self)
        rows = (
            replies.search(query, limit) if query else replies.listing(folder.states, queue=folder.queue, limit=limit)
        )

        def show(neglected: Sequence[tuple[Row, str]], found: list[Row]) -> None:
            if (folder, query) == (self._folder, self._query):
                first = {each.id: _neglected_line(each, state) for each, state in neglected}
                self._show_lines([*first.values(), *(line_of(each) for each in found if each.id not in first)])

        if folder is FOLDERS["sent"] and not query:
            ask(replies.neglected(), lambda late: ask(rows, partial(show, late), self.problem.fail), self.problem.fail)
        else:
            ask(rows, partial(show, []), self.problem.fail)

    def _search(self) -> None:
        self._begin_list()
        self._list()

    def _open_found(self) -> None:
        def start() -> None:
            self._open_first = True
            self._search()
            self.list.setFocus()

        self.settle(start)

    def _end_search(self) -> None:
        if self.search.text():
            self.search.clear()
            self._search()
        self.list.setFocus()

    def _show_related(self, case: str, rows: list[Row]) -> None:
        if case == self.case:
            lines = [replace(line_of(each), text=f"{each.id} · {labels.state(each.state)}") for each in rows]
            self.related.show_lines(lines, case)
            self.related.setFixedHeight(min(len(rows), RELATED_SHOWN) * self.related.sizeHintForRow(0) + 12)
            self._others.setVisible(bool(rows))

    def _show_lines(self, lines: list[Line]) -> None:
        if self._open_first:
            self._open_first = False
            ids = [each.key for each in lines]
            stay = self.pane.case in ids and not self._query
            self._open(self.pane.case if stay else next(iter(ids), ""))
        self.list.show_lines(lines, self.case)

    def _open(self, case: str) -> None:
        self.case = case
        self.problem.hide()
        self.list.select(case)
        self.related.select(case)
        self.pane.leave()
        self._load()
        if not case:
            self._others.hide()
            self._detail.setCurrentWidget(self._blank)

    def _load(self) -> None:
        if case := self.case:
            self._session.ask(self, replies.view(case), self._show_view, self._unreadable)
            show = partial(self._show_related, case)
            self._session.ask(self, replies.related(case), show, lambda _: show([]))

    def _show_view(self, view: ReplyView) -> None:
        if view.id == self.case:
            self.pane.show_view(view)
            self._detail.setCurrentWidget(self.pane)
            (case, state), self._shown = self._shown, (view.id, view.state)
            if case == view.id and state not in ENDED and view.state in ENDED and not self.search.isModified():
                self.list.setFocus()  # from here Ctrl+V takes the next message, and ↓ the next case

    def _unreadable(self, error: Exception) -> None:
        self.problem.fail(error)
        if self.case != self.pane.case or not self.pane.editor.unsaved:
            self._detail.setCurrentWidget(self._blank)

    def _more(self) -> None:
        if len(self.list.lines) >= self._limit:
            self._limit += PAGE
            self._list()
