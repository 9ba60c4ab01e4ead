"""Entries: the unpublished version as a list, and a form that saves itself."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSplitter

from desktop.window.screens.knowledge.form import EntryForm
from desktop.window.screens.knowledge.page import tags, title_of, warning
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    column,
    explain,
    field,
    frame,
    label,
    row,
    scrolling,
)
from desktop.window.widgets.lists import Line, LineList
from desktop.wording.i18n import tr
from engine.base.errors import ConflictError
from engine.base.notes import Note
from engine.base.person import Person
from engine.quality.authoring.service import Item

AUTOSAVE_MS, SEARCH_MS = 700, 200
Read = tuple[Item, list[Note]]


class EntriesTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._authoring = session, session.workspace.authoring
        self.item: Item | None = None
        self._dirty = self._saving = self._listing = self._stale = False
        self._after: list[Callable[[], object]] = []
        self._autosave = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._autosave.timeout.connect(self._save)
        searching = QTimer(self, singleShot=True, interval=SEARCH_MS)
        searching.timeout.connect(self.refresh)
        self.search = field(tr("Find an entry"), hint=tr("Find an entry"))
        self.search.textChanged.connect(lambda: searching.start())
        self.list, self.form = LineList(tr("Entries"), 2), EntryForm()
        self.list.picked.connect(self._pick)
        self.form.edited.connect(self._edited)
        self.form.questions_wanted.connect(lambda: self.settle(self._suggest))
        self.notice, self.advice, self.status = Banner(), Banner(), label(role="muted")
        self._remove = button(tr("Remove the entry"), self._ask_remove, "danger")
        self._revert = button(tr("Back to the published text"), self._ask_revert)
        foot = row(self.status, self._revert, self._remove, margin=10)
        foot.setStretch(0, 1)
        self._bar = frame(foot, "bar")
        for strip in (self.notice, self.advice):
            strip.setProperty("role", "strip")
        add = button(tr("Add an entry"), lambda: self.settle(self._add), "primary")
        page = scrolling(column(self.form, STRETCH, margin=16))
        split = QSplitter(childrenCollapsible=False, handleWidth=1)
        split.addWidget(frame(column(row(self.search, add), self.list, margin=8), "column"))
        split.addWidget(frame(column(self.notice, page, self.advice, self._bar, gap=0)))
        split.setStretchFactor(1, 1)
        split.setSizes([360, 780])
        self.setLayout(column(split))
        self._show(None)

    def enter(self, place: str, case: str) -> None:
        if case:
            self.search.clear()
        if key := case or (self.item and self.item.id):
            self._open(key)
        self.refresh()

    def refresh(self) -> None:
        self._stale = self._listing
        if self._listing:
            return
        self._listing, words = True, self.search.text()

        def listed(lines: list[Line]) -> None:
            self._listing = False
            empty = tr("There are no entries yet. Add one, or import a spreadsheet.")
            self.list.empty_text = tr("No entry has these words.") if words else empty
            self.list.show_lines(lines, self.item.id if self.item else None)
            if self._stale:
                self.refresh()
            elif lines and not self.item:
                self._open(lines[0].key)

        def failed(error: Exception) -> None:
            self._listing = False
            self.notice.fail(error)

        self._session.ask(self, lambda by: list(map(_line, self._authoring.items(by, words))), listed, failed)

    def settle(self, then: Callable[[], object]) -> None:
        self._after.append(then)
        self._save()

    def _pick(self, key: str) -> None:
        self.settle(partial(self._open, key))

    def _open(self, key: str) -> None:
        self._act(lambda by: self._authoring.item(by, key))

    def _suggest(self) -> None:
        if self.item:
            self._session.wanted.emit("knowledge", f"suggest/{self.item.id}")

    def _add(self) -> None:
        self.search.clear()
        self._act(self._authoring.add, self.refresh, self.form.title.setFocus)

    def _act(self, call: Callable[[Person], Item], *then: Callable[[], object]) -> None:
        def show(read: Read) -> None:
            self._show(*read)
            for each in then:
                each()

        # What was typed while the worker was busy belongs to the entry that is still shown.
        self._session.ask(self, partial(self._read, call), partial(self._arrived, show), self.notice.fail)

    def _arrived(self, show: Callable[[Read], None], read: Read) -> None:
        if not (self.item and self.item.id == read[0].id and (self._dirty or self._saving)):
            self.settle(partial(show, read))

    def _read(self, call: Callable[[Person], Item], by: Person) -> Read:
        item = call(by)
        return item, self._authoring.notes(item)

    def _show(self, item: Item | None, notes: list[Note] | None = None) -> None:
        self.item = item = item if item and (item.live or item.typed) else None
        for widget in (self.form, self._bar):
            widget.setVisible(bool(item))
        self.notice.hide()
        self.advice.hide()
        if item:
            self.form.show_form(item.form)
            self.form.setEnabled(item.state != "removed")
            self.list.select(item.id)
            self._describe(item, notes or [])

    def _describe(self, item: Item, notes: list[Note]) -> None:
        self._revert.setVisible(bool(item.state and item.live))
        self._remove.setVisible(item.state != "removed")
        state = ". ".join(words for words, _ in tags(item))
        self.status.setText(tr("{state}. Saved, not published.", state=state) if state else tr("As published."))
        if item.problem:
            self.advice.tell("warning", explain(item.problem))
        elif notes:
            self.advice.tell("info", "\n".join(warning(note, {item.id: item.title}) for note in notes[:3]))
        else:
            self.advice.hide()

    def _edited(self) -> None:
        self._dirty = True
        self.status.setText(tr("Saving…"))
        self._autosave.start()

    def _save(self, *, over: bool = False) -> None:
        self._autosave.stop()
        if self._saving:
            return
        if not (self._dirty and self.item):
            while self._after:
                self._after.pop(0)()
            return
        self._dirty, self._saving = False, True
        save = partial(self._authoring.save, form=self.form.value(), seen=None if over else self.item.stamp)
        self._session.ask(self, partial(self._read, save), self._saved, self._unsaved)

    def _saved(self, read: Read) -> None:
        self.item, self._saving = read[0], False
        self.notice.hide()
        self._describe(*read)
        self.refresh()
        self._save()

    def _unsaved(self, error: Exception) -> None:
        assert self.item
        self._dirty, self._saving = True, False
        self._after.clear()
        self.list.select(self.item.id)
        self.status.setText(tr("Your last edit is not saved."))
        clash = isinstance(error, ConflictError)
        again = button(tr("Keep my version") if clash else tr("Try again"), partial(self._save, over=clash))
        self.notice.tell("error", explain(error), button(tr("Drop my edit"), self._drop), again)

    def _drop(self) -> None:
        self._dirty = False
        self.enter("", "")

    def _ask_remove(self) -> None:
        text = tr("The entry goes from the unpublished version, with any edits that it has.")
        self._confirm(text, tr("Yes, remove it"), self._authoring.remove)

    def _ask_revert(self) -> None:
        def revert(by: Person, key: str) -> Item:
            self._authoring.revert(by, key)
            return self._authoring.item(by, key)

        self._confirm(tr("The unpublished edits of this entry will be lost."), tr("Yes, drop the edits"), revert)

    def _confirm(self, text: str, yes: str, call: Callable[[Person, str], Item]) -> None:
        assert self.item
        key = self.item.id
        act = partial(self.settle, lambda: self._act(lambda by: call(by, key), self.refresh))
        self.settle(lambda: self.notice.tell("warning", text, button(tr("Cancel"), self.notice.hide), button(yes, act)))


def _line(item: Item) -> Line:
    shown = item.typed or item.live
    return Line(item.id, title_of(item), tags(item)[-1][0] if item.state else "", shown.answer[:120] if shown else "")
