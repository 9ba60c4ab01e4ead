"""The strips above every screen: the warning of a log that departs from its checkpoints, and the engine's notices."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, column
from desktop.wording import tr, translate_message
from engine.api import News, Note, sessions, today
from engine.api.sessions import CONFIRM, Notice

SHOWN = 2  # the reply and its main button must stay in view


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


class NoticeStrip(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._asking, self._again = session, False, False
        self.banners = [Banner("strip") for _ in range(SHOWN)]
        self.setLayout(column(*self.banners, gap=0))
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self._again = self._asking
        if not self._asking:
            self._asking = True
            # A busy workspace or a changed account is for the screens to report.
            self._session.ask(self, sessions.notices(), self._show, lambda _: self._show([]))

    def _show(self, notices: list[Notice]) -> None:
        self._asking = False
        if self._again:
            self.refresh()
        for banner in self.banners[len(notices) :]:
            banner.hide()
        for banner, notice in zip(self.banners, notices, strict=False):
            if banner.isHidden() or banner.text() != translate_message(notice):
                banner.tell("warning", translate_message(notice), *self._buttons(notice))

    def _buttons(self, notice: Notice) -> list[QPushButton]:
        send = self._session.send
        if notice.action == CONFIRM:
            return [button(tr("Today is {day}", day=today()), partial(send, sessions.confirm_clock(today())))]
        return [button(tr("Close"), partial(send, sessions.close_notice(notice.once)), "quiet")] if notice.once else []
