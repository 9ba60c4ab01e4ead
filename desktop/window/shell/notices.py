"""The strip above every screen, for what the engine has to tell this person."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, column
from desktop.wording.figures import day
from desktop.wording.i18n import tr, translate_message
from engine.base.person import Person
from engine.base.values import today
from engine.core.calendar import CONFIRM
from engine.core.notices import Notice

SHOWN = 2  # the reply and its main button must stay in view


class NoticeStrip(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._asking, self._again = session, False, False
        self.banners = [Banner() for _ in range(SHOWN)]
        for banner in self.banners:
            banner.setProperty("role", "strip")
        self.setLayout(column(*self.banners, gap=0))
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self._again = self._asking
        if not self._asking:
            self._asking = True
            # A busy workspace or a changed account is for the screens to report.
            self._session.ask(self, self._session.workspace.notices.waiting, self._show, lambda _: self._show([]))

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
        workspace = self._session.workspace
        if notice.action == CONFIRM:
            confirm = partial(workspace.calendar.confirm, day=today())
            return [button(tr("Today is {day}", day=day(today())), partial(self._act, confirm))]
        close = partial(workspace.notices.close, once=notice.once)
        return [button(tr("Close"), partial(self._act, close), "quiet")] if notice.once else []

    def _act(self, call: Callable[[Person], None]) -> None:
        self._session.ask(self, call, lambda _: self.refresh(), self._session.failed.emit)
