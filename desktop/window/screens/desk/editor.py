"""The reply as an editor, with its blanks and legend. It saves by itself, one change at a time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QPushButton

from desktop.window.screens.desk.passages import InsertDialog, snippet_title
from desktop.window.session import Session
from desktop.window.widgets.case_text import blank_title
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    captioned,
    clear,
    column,
    delayed,
    field,
    label,
    refill,
    row,
    shortcut,
)
from desktop.window.widgets.texts import MarkedText, legend, marks
from desktop.wording import N_, tr, translate_message
from engine.api import ConflictError, replies
from engine.api.calls import Request
from engine.api.replies import ReplyView

Change = Callable[..., Request[ReplyView]]  # of the case's id, and of what was `seen`
PAUSE_MS = 1500
HINTS = {
    "date": N_("a date: 14 March"),
    "time": N_("a time: 14:30"),
    "money": N_("an amount"),
    "number": N_("a number"),
    "text": N_("a few words"),
}


class ReplyEditor(QFrame):
    """`view` is what the engine holds. While the person's typing is ahead of it, news from elsewhere is not shown."""

    saved = Signal()
    refused = Signal()

    def __init__(self, session: Session, problem: Banner) -> None:
        super().__init__()
        self._session, self._problem = session, problem
        self.view: ReplyView | None = None
        self.text = MarkedText(tr("Reply"), shortest=120, role="")
        self.blanks: dict[str, QLineEdit] = {}
        self._offers: list[QPushButton] = []
        self._in_step = ""  # the editor's text when it last matched the engine's
        self._saving = self._save_again = self._filling = self._locked = False
        self._waiting: list[Callable[[], object]] = []
        self._pause = delayed(self, PAUSE_MS, self._save)
        self.text.edited.connect(self._typed)
        self._legend, self._grid, self._status = row(gap=6), QGridLayout(), label(role="small", wrap=False)
        self.proposal, self._snippets = Banner(), row(gap=2)
        foot = row(self._legend, STRETCH, self._status)
        self.insert = button(tr("Insert… (F3)"), self.offer_passages, "quiet")
        self.insert.setToolTip(tr("Search the entries and snippets"))
        self.setLayout(column(self._grid, self.proposal, row(self.insert, self._snippets, STRETCH), self.text, foot))
        shortcut(self, ["F3"], self.offer_passages)
        shortcut(self, ["F4"], self._confirm)

    @property
    def unsaved(self) -> bool:
        return self._saving or self.text.text() != self._in_step or bool(self._typed_blanks())

    def show_view(self, view: ReplyView) -> None:
        same = self.view is not None and self.view.id == view.id
        if not same:
            self._status.clear()
            self.text.moveCursor(QTextCursor.MoveOperation.Start)  # the last case's place means nothing here
        # A space or new line just typed at the end is not stored, but must not vanish under the cursor.
        keep = same and self.text.text().strip() == view.text
        self._show(view, self.text.text() if keep else view.text, same)

    def lock(self, locked: bool) -> None:
        self._locked = locked
        if self.text.isReadOnly() != (locked or self._filling):
            self.text.setReadOnly(locked or self._filling)
        for box in self.blanks.values():
            box.setReadOnly(locked)
        self.proposal.setEnabled(not locked)
        for offer in (self.insert, *self._offers):
            offer.setVisible(not locked)

    def settle(self, then: Callable[[], object]) -> None:
        self._waiting.append(then)
        self._save()

    def _show(self, view: ReplyView, text: str, same: bool) -> None:
        self.view = view
        self.text.show_text(text, list(marks(view.parts, max(text.find(view.text), 0))))
        self._in_step = self.text.text()
        refill(self._legend, legend(view.parts))
        fields = view.fields if "fill" in view.actions else ()
        if not same or list(self.blanks) != [blank.name for blank in fields]:
            self.blanks = {}
            clear(self._grid)
            for place, blank in enumerate(fields):
                box = field(blank_title(blank.name), hint=tr(HINTS[blank.type]))
                box.editingFinished.connect(self._save)
                box.returnPressed.connect(partial(self._confirm, blank.name))
                self.blanks[blank.name] = box
                self._grid.addLayout(captioned(box), *divmod(place, 3))
            for before, after in zip(self.blanks.values(), [*self.blanks.values(), self.text][1:], strict=True):
                self.setTabOrder(before, after)
        for blank in fields:
            box = self.blanks[blank.name]
            if not box.isModified() and box.text() != (blank.value or blank.proposed):
                box.setText(blank.value or blank.proposed)
            font = box.font()
            font.setItalic(bool(blank.proposed))
            box.setFont(font)
        if any(blank.proposed for blank in fields):
            words = tr("These values are from the customer's message. Confirm them only if they are right.")
            self.proposal.tell("warning", words, button(tr("Confirm (F4)"), self._confirm))
        else:
            self.proposal.hide()
        self._offer_snippets(view)

    def _offer_snippets(self, view: ReplyView) -> None:
        clear(self._snippets)
        self._offers = [button(f"+ {snippet_title(n)}", partial(self._add, n), "quiet") for n in view.snippets]
        for offer, words in zip(self._offers, view.snippets.values(), strict=True):
            offer.setAccessibleDescription(words)
            self._snippets.addWidget(offer)
            offer.setVisible(not self._locked)

    def _confirm(self, only: str | None = None) -> None:
        """A proposed value counts as typed from here on, and not before."""
        if self.view and not self._locked:
            for blank in self.view.fields:
                if blank.proposed and blank.name in self.blanks and only in {None, blank.name}:
                    self.blanks[blank.name].setModified(True)
            self._save()

    def _add(self, name: str) -> None:
        self._change(partial(replies.add_snippet, name=name), lambda view: name in view.snippets)

    def offer_passages(self) -> None:
        """Opens the search. What is chosen goes in where the cursor stands now."""
        if not self.view or self._locked:
            return
        case, typed = self.view.id, self.text.text()
        at = max(self.text.selection()[1] - (len(typed) - len(typed.lstrip())), 0)  # leading space is not stored

        def insert(key: str, details: bool) -> None:
            self.text.setFocus()
            self._change(partial(replies.insert, key=key, at=at, details=details), lambda view: view.id == case)

        request = replies.passages(case)
        self._session.ask(self, request, lambda found: InsertDialog(self, found, insert).open(), self._problem.fail)

    def _change(self, change: Change, still_fits: Callable[[ReplyView], bool]) -> None:
        """Saves first, then lets the engine change the text."""

        def refused(error: Exception) -> None:
            self._set_saving(False)
            self._save()
            self._problem.fail(error)

        def start() -> None:
            if (view := self.view) and not self._locked and still_fits(view):
                self._set_saving(True, filling=True)
                stored = partial(self._stored, self.text.text(), {})
                self._session.ask(self, change(view.id, seen=view.content), stored, refused)

        self.settle(start)

    def _set_saving(self, saving: bool, *, filling: bool = False) -> None:
        """While the engine is `filling` it, the text takes no typing."""
        self._saving, self._filling = saving, filling
        self.lock(self._locked)

    def _typed(self) -> None:
        self._status.setText(tr("Not saved yet"))
        self._pause.start()

    def _typed_blanks(self) -> dict[str, str]:
        return {name: box.text() for name, box in self.blanks.items() if box.isModified()}

    def _save(self, *, overwrite: bool = False) -> None:
        self._pause.stop()
        self._save_again = self._saving
        if self._saving:
            return
        view, text, values = self.view, self.text.text(), self._typed_blanks()
        if view is None or not self.unsaved:
            if self._status.text():
                self._status.setText(tr("Saved"))
            waiting, self._waiting = self._waiting, []
            for then in waiting:
                then()
            return
        seen, edited = None if overwrite else view.content, text != self._in_step
        self._set_saving(True, filling=not edited)
        request = replies.edit(view.id, text, seen=seen) if edited else replies.fill(view.id, values, seen=seen)
        self._session.ask(self, request, partial(self._stored, text, {} if edited else values), self._failed)

    def _stored(self, text: str, values: dict[str, str], view: ReplyView) -> None:
        for name, value in values.items():
            self.blanks[name].setModified(self.blanks[name].text() != value)
        if self.text.text() == text:
            self.show_view(view)
        else:
            self.view, self._in_step = view, text
        self._set_saving(False)
        self._problem.hide()
        self.saved.emit()
        if self._save_again or self._waiting or not self.unsaved:
            self._save()
        elif self.text.text() != self._in_step:
            self._pause.start()

    def _failed(self, error: Exception) -> None:
        self._set_saving(False)
        self._waiting.clear()
        self._pause.stop()
        self.refused.emit()
        conflict = isinstance(error, ConflictError)
        again = button(tr("Keep mine") if conflict else tr("Try again"), lambda: self._save(overwrite=conflict))
        discard = button(tr("Discard mine"), self._discard)
        self._problem.tell("error", translate_message(error), again, discard, title=tr("Your changes are not saved"))

    def _discard(self) -> None:
        if self.view and not self._saving:
            self._show(self.view, self.view.text, same=False)
            self._status.clear()
            self._problem.hide()
            self.saved.emit()
            self._session.changed.emit()
