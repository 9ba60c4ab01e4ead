"""Warns everyone when the log departs from its checkpoints."""

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner
from desktop.wording import tr, translate_message
from engine.api import News, Note, sessions


class CheckpointWatch(Banner):
    """It has no Close button: the warning goes when its cause does."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        session.heard.connect(self._hear)
        self.check()

    def check(self) -> None:
        # A busy workspace or a changed account is for the screens to report; the next minute tries again.
        self._session.ask(self, sessions.checkpoint_problem(), self._show, lambda _: None)

    def _hear(self, news: News) -> None:
        if news.topic == "upkeep":
            self.check()

    def _show(self, problem: Note | None) -> None:
        if problem:
            title = tr("The audit log is not confirmed by its checkpoint. Tell an admin.")
            self.tell("error", translate_message(problem), title=title)
        else:
            self.hide()
