"""The box in which the owner asks about the books."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop.window.screens.books.answer_view import AnswerView
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, clear, column, field, label, row
from desktop.wording import books_answers, tr
from desktop.wording.books_phrases import EXAMPLES
from engine.api import books


class QuestionBox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._turn = session, 0
        self.question = field(tr("Ask about the books"), hint=tr("In English or Russian"))
        self.question.returnPressed.connect(self.ask)
        self.question.textChanged.connect(self._typed)
        self._button = button(tr("Ask"), self.ask)
        asking = row(self.question, self._button)
        self.banner, self.speech = Banner(), AnswerView()
        self.examples = column(gap=0)
        heading = label(tr("Ask about the books"), "heading")
        self.setLayout(column(card(heading, asking, self.banner, self.speech, self.examples, STRETCH)))
        self._offer(*map(tr, EXAMPLES))

    def ask(self, example: str = "") -> None:
        if example:
            self.question.setText(example)
            self.question.setFocus()
        self._turn += 1
        self.banner.hide()
        self.speech.say([books_answers.AnswerLine([tr("Looking in the books…")], "muted")])
        show = partial(self._show, self._turn)
        self.session.ask(self, books.ask(self.question.text()), show, show)

    def _show(self, turn: int, outcome: books.Answer | Exception) -> None:
        if turn != self._turn:
            return
        if isinstance(outcome, Exception):
            self.speech.say(())
            self.banner.fail(outcome)
        else:
            self.speech.say(books_answers.answer(outcome))
            unasked = map(tr, EXAMPLES) if outcome.refusal and not outcome.query else ()
            self._offer(*([outcome.suggestion] if outcome.suggestion else unasked))

    def _offer(self, *questions: str) -> None:
        clear(self.examples)
        previous: QWidget = self._button
        if len(questions) == 1:
            self.examples.addWidget(label(tr("You could ask:"), "small"))
        for text in questions:
            self.examples.addLayout(row(made := button(text, partial(self.ask, text), "quiet"), STRETCH))
            QWidget.setTabOrder(previous, made)
            previous = made

    def _typed(self, text: str) -> None:
        if not text:
            self._turn += 1
            self.speech.say(())
            self._offer(*map(tr, EXAMPLES))
