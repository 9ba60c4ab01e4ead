"""The assistant's morning brief and its answers, in which each figure is a link to its ledger rows."""

from collections.abc import Sequence
from functools import partial
from html import escape

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QWidget

from desktop.drawing import theme
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, clear, column, field, label, row
from desktop.wording import books_answers, day, tr
from desktop.wording.books_answers import AnswerLine, worded
from desktop.wording.books_phrases import EXAMPLES
from engine.api import books


class AnswerView(QWidget):
    rows_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._lines: Sequence[AnswerLine] = ()
        self._column = column(gap=6)
        self.setLayout(self._column)

    def say(self, lines: Sequence[AnswerLine]) -> None:
        if lines != self._lines:  # drawing them again would take the keyboard's focus away
            self._lines = lines
            self._draw()

    def text(self) -> str:
        return "\n".join(map(str, self._lines))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._lines and self._accent != theme.current().accent:
            self._draw()
        super().changeEvent(event)

    def _draw(self) -> None:
        self._accent = theme.current().accent
        clear(self._column)
        previous: QWidget = self
        for line in self._lines:
            if line.role == "heading":
                self._column.addSpacing(4)
            self._column.addWidget(made := self._widget(line))
            made.show()  # left to the layout, it could not take the focus until the next round of events
            if line.figures:
                self._follow(previous, made)
                previous = made

    def _follow(self, previous: QWidget, made: QWidget) -> None:
        """Tab would otherwise reach a new line last in the whole window."""
        policy = previous.focusPolicy()
        previous.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # Qt orders only what can take the focus
        QWidget.setTabOrder(previous, made)
        previous.setFocusPolicy(policy)

    def _widget(self, line: AnswerLine) -> QWidget:
        if line.role == "doubt":
            banner = Banner()
            banner.setParent(self)
            banner.tell("warning", str(line))
            return banner
        made = label(str(line), line.role, selectable=True)
        if line.figures:
            link = f'<a href="{{}}" style="color: {self._accent}">{{}}</a>'
            parts = (
                escape(part) if isinstance(part, str) else link.format(place, escape(worded(part)))
                for place, part in enumerate(line.parts)
            )
            made.setTextFormat(Qt.TextFormat.RichText)
            made.setText("".join(parts))
            made.setAccessibleName(str(line))
            made.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
            made.linkActivated.connect(lambda place: self.rows_wanted.emit(line.parts[int(place)]))
        return made


class BriefCard(QWidget):
    """It shows at once in code's order, and the model's choice follows when the model is free."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._tried = session, ""
        self.heading, self.banner, self.speech = label(tr("Morning brief"), "heading"), Banner(), AnswerView()
        self.setLayout(column(card(self.heading, self.banner, self.speech, None)))

    def refresh(self) -> None:
        self.session.ask(self, books.brief(), self._show, self._fail)

    def _show(self, brief: books.Brief) -> None:
        self.banner.hide()
        self.heading.setText(tr("Morning brief, {day}", day=day(brief.day)))
        self.speech.say(books_answers.brief(brief))
        if brief.refinable and brief.review != self._tried:
            self._tried = brief.review
            cancel = self.session.ask(self, books.refine_brief(), lambda _: self.refresh(), self.banner.fail)
            self.destroyed.connect(lambda: cancel.set())

    def _fail(self, error: Exception) -> None:
        self.speech.say(())  # yesterday's good news must not stand under an error
        self.banner.fail(error)


class QuestionBox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._turn = session, 0
        self._last: books.Query | None = None  # what a follow-up follows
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
        self.session.ask(self, books.ask(self.question.text(), after=self._last), show, show)

    def _show(self, turn: int, outcome: books.Answer | Exception) -> None:
        if turn != self._turn:
            return
        if isinstance(outcome, Exception):
            self.speech.say(())
            self.banner.fail(outcome)
        else:
            self._last = outcome.query
            self.question.selectAll()  # the next question replaces it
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
