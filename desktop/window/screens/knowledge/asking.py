"""Questions: one tried against the unpublished version, and those that customers asked in vain."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from desktop.window.screens.knowledge.page import KnowledgePage
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, chip, field, label, row
from desktop.wording import tr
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
