"""The morning brief. It shows at once in code's order, and the model's choice follows when the model is free."""

from PySide6.QtWidgets import QWidget

from desktop.window.screens.books.answer_view import AnswerView
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, card, column, label
from desktop.wording import books_answers, day, tr
from engine.api import books


class BriefCard(QWidget):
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
