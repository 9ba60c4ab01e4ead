"""Entries: the unpublished version as a list, and a form that saves itself."""

from collections.abc import Callable
from functools import partial

from desktop.window.screens.knowledge.form import EntryForm
from desktop.window.screens.knowledge.page import tags, title_of, warning
from desktop.window.session import Session
from desktop.window.tasks import Failed
from desktop.window.widgets.controls import Banner, button, column, delayed, explain, field, frame, label, row
from desktop.window.widgets.lists import Line, LineList
from desktop.window.widgets.page import Page
from desktop.wording import tr, translate_message
from engine.api import ConflictError, knowledge
from engine.api.calls import Request
from engine.api.knowledge import Heading, WorkingEntry

AUTOSAVE_MS, SEARCH_MS = 700, 200


class EntriesTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.item: WorkingEntry | None = None
        self._dirty = self._saving = self._listing = self._stale = False
        self._after: list[Callable[[], object]] = []
        self._autosave = delayed(self, AUTOSAVE_MS, self._save)
        searching = delayed(self, SEARCH_MS, self.refresh)
        self.search = field(tr("Find an entry"), hint=tr("Find an entry"))
        self.search.textChanged.connect(lambda: searching.start())
        self.list, self.form = LineList(tr("Entries"), 2), EntryForm()
        self.list.picked.connect(lambda key: self.settle(partial(self._open, key)))
        self.form.edited.connect(self._edited)
        self.form.questions_wanted.connect(lambda: self.settle(self._suggest))
        self.advice, self.status = Banner("strip"), label(role="muted")
        self._remove = button(tr("Remove the entry"), self._ask_remove, "danger")
        self._revert = button(tr("Back to the published text"), self._ask_revert)
        self._bar = frame(row(self.status, self._revert, self._remove, margin=10, wide_first=True), "bar")
        add = button(tr("Add an entry"), lambda: self.settle(self._add), "primary")
        self.lay_out(self.form, listing=column(row(self.search, add), self.list), foot=(self.advice, self._bar))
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

        def listed(headings: list[Heading]) -> None:
            self._listing = False
            empty = tr("There are no entries yet. Add one, or import a spreadsheet.")
            self.list.empty_text = tr("No entry has these words.") if words else empty
            self.list.show_lines([*map(_line, headings)], self.item.id if self.item else None)
            if self._stale:
                self.refresh()
            elif headings and not self.item:
                self._open(headings[0].id)

        def failed(error: Exception) -> None:
            self._listing = False
            self.notice.fail(error)

        self.session.ask(self, knowledge.headings(words), listed, failed)

    def settle(self, then: Callable[[], object]) -> None:
        self._after.append(then)
        self._save()

    def _open(self, key: str, then: Callable[[], object] | None = None) -> None:
        self._act(knowledge.entry(key), self.notice.fail, then)

    def _suggest(self) -> None:
        if self.item:
            self.session.wanted.emit("knowledge", f"suggest/{self.item.id}")

    def _add(self) -> None:
        self.search.clear()
        self._act(knowledge.add(), self.notice.fail, self.form.title.setFocus)

    def _act(self, request: Request[WorkingEntry], failed: Failed, then: Callable[[], object] | None = None) -> None:
        def show(item: WorkingEntry) -> None:
            self._show(item)
            if then:
                then()

        def arrived(item: WorkingEntry) -> None:
            """What was typed while the worker was busy belongs to the entry that is still shown."""
            if not (self.item and self.item.id == item.id and (self._dirty or self._saving)):
                self.settle(partial(show, item))

        self.session.ask(self, request, arrived, failed)

    def _show(self, item: WorkingEntry | None) -> None:
        self.item = item = item if item and (item.live or item.typed) else None
        for widget in (self.form, self._bar):
            widget.setVisible(bool(item))
        self.notice.hide()
        self.advice.hide()
        if item:
            self.form.show_form(item.form)
            self.form.setEnabled(item.state != "removed")
            self.list.select(item.id)
            self._describe(item)

    def _describe(self, item: WorkingEntry) -> None:
        self._revert.setVisible(bool(item.state and item.live))
        self._remove.setVisible(item.state != "removed")
        state = ". ".join(words for words, _ in tags(item))
        self.status.setText(tr("{state}. Saved, not published.", state=state) if state else tr("As published."))
        if item.problem:
            self.advice.tell("warning", translate_message(item.problem))
        else:
            self.advice.tell("info", "\n".join(warning(note, {item.id: item.title}) for note in item.notes[:3]))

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
        save = knowledge.save(self.form.value(), seen=None if over else self.item.stamp)
        self.session.ask(self, save, self._saved, self._unsaved)

    def _saved(self, item: WorkingEntry) -> None:
        self.item, self._saving = item, False
        self.notice.hide()
        self._describe(item)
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
        self._confirm(text, tr("Yes, remove it"), knowledge.remove)

    def _ask_revert(self) -> None:
        text = tr("The unpublished edits of this entry will be lost.")
        self._confirm(text, tr("Yes, drop the edits"), knowledge.revert)

    def _confirm(self, text: str, yes: str, call: Callable[[str, str], Request[WorkingEntry]]) -> None:
        def act() -> None:
            assert self.item
            key, seen = self.item.id, self.item.stamp
            self._act(call(key, seen), lambda error: self._open(key, partial(self.notice.fail, error)))

        self.settle(lambda: self.notice.confirm(text, yes, partial(self.settle, act)))


def _line(item: Heading) -> Line:
    return Line(item.id, title_of(item), tags(item)[-1][0] if item.state else "", item.start)
