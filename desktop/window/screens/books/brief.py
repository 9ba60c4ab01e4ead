"""The morning brief. It shows at once in code's order, and the model's choice follows when the model is free."""

from threading import Event

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop.window.screens.books.answer_view import Speech
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, card, column, label
from desktop.wording import books_answers
from desktop.wording.figures import day
from desktop.wording.i18n import tr
from engine.books.questions.brief import Brief


class BriefCard(QWidget):
    rows_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._tried, self._gone = session, "", Event()
        self.heading, self.banner, self.speech = label(tr("Morning brief"), "heading"), Banner(), Speech()
        self.speech.rows_wanted.connect(self.rows_wanted)
        self.setLayout(column(card(self.heading, self.banner, self.speech, None)))
        self.destroyed.connect(lambda _=None, gone=self._gone: gone.set())

    def refresh(self) -> None:
        self.session.ask(self, self.session.workspace.assistant.brief, self._show, self._fail)

    def _show(self, brief: Brief) -> None:
        self.banner.hide()
        self.heading.setText(tr("Morning brief, {day}", day=day(brief.day)))
        self.speech.say(books_answers.brief(brief))
        if brief.offered and not brief.refined and brief.review != self._tried:
            self._tried, chief, by, gone = (
                brief.review,
                self.session.workspace.assistant,
                self.session.person,
                self._gone,
            )
            self.session.tasks.model(
                self, lambda: chief.refine(by, cancel=gone), lambda _: self.refresh(), self.banner.fail, backlog=True
            )

    def _fail(self, error: Exception) -> None:
        self.speech.say(())  # yesterday's good news must not stand under an error
        self.banner.fail(error)
