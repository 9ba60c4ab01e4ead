"""Example questions that the model proposes, for the owner to tick and add."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from desktop.window.screens.knowledge.page import KnowledgePage
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, card, column, label, row
from desktop.wording import N_, tr
from desktop.wording import changes as words
from engine.api import knowledge


class SuggestionsTab(KnowledgePage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.runner.found.connect(self._show)
        self.runner.counting = N_("{done} of {count} entry done…", "{done} of {count} entries done…")
        self.runner.stopped = N_("Stopped. What has been proposed stays here, and the next run goes on from there.")
        self._cards: dict[str, QWidget] = {}
        self.boxes: dict[str, dict[str, QCheckBox]] = {}  # by entry and question
        self._list = column(gap=12)
        about = tr(
            "Search is unsure with one question an entry. The model proposes other ways to ask, and never an answer. "
            "Untick those that the entry does not answer. Customers see nothing until you publish."
        )
        self._add = button(tr("Add the ticked questions"), self._accept, "primary")
        self._add.setEnabled(False)
        start = button(tr("Propose for all entries with one question"), self._start)
        self.lay_out(label(about, "muted"), row(start, self._add, STRETCH), self._list)

    def enter(self, place: str, case: str) -> None:
        """`case` names an entry to propose for."""
        self.notice.hide()
        if case:
            self._start(case)

    def _start(self, *keys: str) -> None:
        if self.runner.busy:
            self.notice.tell("info", tr("The model is still proposing questions. Wait for it, or press Stop."))
            return
        waiting = tuple(key for key, boxes in self.boxes.items() if boxes)
        none = partial(self.notice.tell, "info", tr("Every entry has more than one question."))
        self.runner.start(knowledge.suggest(keys, waiting), lambda wanting: None if wanting else none())

    def _show(self, suggestion: knowledge.Suggestion) -> None:
        entry = suggestion.entry
        self._drop(entry.id)
        boxes = self.boxes[entry.id] = {text: QCheckBox(text.replace("&", "&&")) for text in suggestion.questions}
        for box in boxes.values():
            box.setChecked(True)
        none = [] if boxes else [label(tr("No proposal passed the checks. Write this entry's questions yourself."))]
        title, answer = self.linked(label(entry.title, "strong"), entry.id), label(entry.answer[:300], "muted")
        self._cards[entry.id] = card(title, answer, *boxes.values(), *none, gap=4)
        self._list.addWidget(self._cards[entry.id])
        self._add.setEnabled(any(self.boxes.values()))

    def _drop(self, key: str) -> None:
        self.boxes.pop(key, None)
        if shown := self._cards.pop(key, None):
            shown.hide()
            shown.deleteLater()

    def _accept(self) -> None:
        ticked = {key: [text for text, box in boxes.items() if box.isChecked()] for key, boxes in self.boxes.items()}
        self._add.setEnabled(False)
        self.session.ask(self, knowledge.accept_all(ticked), partial(self._added, [*ticked]), self._failed)

    def _added(self, keys: list[str], count: int) -> None:
        for key in keys:
            self._drop(key)
        self._add.setEnabled(any(self.boxes.values()))
        self.notice.tell("good", words.questions_added(count), self.to_review())

    def _failed(self, error: Exception) -> None:
        self._add.setEnabled(True)
        self.notice.fail(error)
