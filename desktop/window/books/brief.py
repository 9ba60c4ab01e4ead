"""The morning brief. It shows at once in code's order, and the model's choice follows when the model is free."""

from threading import Event

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop import chief_words
from desktop.i18n import tr
from desktop.money_words import day
from desktop.window.books.speech import Speech
from desktop.window.session import Session
from desktop.window.widgets import Banner, card, column, label
from engine.books.chief.brief import Brief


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
        self.session.ask(self, self.session.workspace.chief.brief, self._show, self._fail)

    def _show(self, brief: Brief) -> None:
        self.banner.hide()
        self.heading.setText(tr("Morning brief, {day}", day=day(brief.day)))
        self.speech.say(chief_words.brief(brief))
        if brief.offered and not brief.refined and brief.review != self._tried:
            self._tried, chief, by, gone = brief.review, self.session.workspace.chief, self.session.person, self._gone
            self.session.tasks.model(
                self, lambda: chief.refine(by, cancel=gone), lambda _: self.refresh(), self.banner.fail, backlog=True
            )

    def _fail(self, error: Exception) -> None:
        self.speech.say(())  # yesterday's good news must not stand under an error
        self.banner.fail(error)
