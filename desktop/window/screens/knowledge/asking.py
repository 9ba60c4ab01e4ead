"""Questions: one tried on the unpublished version, those that customers asked in vain, those the model proposes."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from desktop.window.screens.knowledge.page import KnowledgePage
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, chip, column, field, label, row
from desktop.wording import N_, tr
from desktop.wording import changes as words
from engine.api import knowledge
from engine.api.knowledge import Gap, Tried

EXAMPLES = 6


class TryTab(KnowledgePage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.question = field(tr("Try a question"), hint=tr("Type it as a customer would"))
        self.question.returnPressed.connect(self._try)
        self.verdict = Banner()
        about = label(tr("This searches the unpublished version, without unfinished edits."), "muted")
        self.lay_out(about, row(self.question, button(tr("Find the answer"), self._try, "primary")), self.verdict)

    def enter(self, place: str, case: str) -> None:
        self.verdict.hide()
        self.fill(())
        self.question.setFocus()

    def _try(self) -> None:
        self.runner.start(knowledge.try_question(self.question.text()), self._show)

    def _show(self, tried: Tried) -> None:
        if tried.sure:
            self.verdict.tell("good", tr("The search is sure. A reply would quote this."))
        else:
            advice = tr("The search is not sure. Add the question to the right entry, or add an entry.")
            self.verdict.tell("warning", advice)
        self.fill(card(self.linked(label(each.title, "strong"), each.id), label(each.answer)) for each in tried.entries)


class GapsTab(KnowledgePage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: list[Gap] = []
        about = tr(
            "Recent questions that no entry answered, grouped by meaning, with personal details left out. "
            "Read those that you put in an entry: erasure does not reach the knowledge base."
        )
        self.lay_out(label(about, "muted"))

    def enter(self, place: str, case: str) -> None:
        self.found = []
        self.fill(())
        self.runner.start(knowledge.gaps(), self._show)

    def refresh(self) -> None:
        intact = knowledge.gaps_intact([case for gap in self.found for case in gap.cases])
        self.session.ask(self, intact, lambda whole: None if whole else self.enter("", ""), self.notice.fail)

    def _show(self, found: list[Gap]) -> None:
        self.found = found
        self.fill(self._cards())

    def _cards(self) -> Iterator[QWidget]:
        if not self.found:
            yield card(label(tr("No recent question is left without an answer.")))
        for gap in self.found:
            first, *rest = gap.questions[:EXAMPLES]
            make = button(tr("Make an entry"), partial(self._make, gap))
            make.setAccessibleDescription(first)
            count = chip(tr("Asked {count} time", "Asked {count} times", count=len(gap.cases)), "info")
            top = row(label(first, "strong"), STRETCH, count, make)
            top.setStretch(0, 100)
            yield card(top, *(label(text, "muted") for text in rest), gap=4)

    def _make(self, gap: Gap) -> None:
        add = knowledge.add(gap.questions[:EXAMPLES])
        self.session.ask(self, add, lambda item: self.open_entry(item.id), self.notice.fail)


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
