"""How long a person spends on each payment."""

import time
from collections import defaultdict
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QWidget

from desktop.window.screens.payments.accounts import BookDialog
from desktop.window.screens.payments.split import SplitDialog
from desktop.window.widgets.controls import INPUT, FocusFilter

TICK_MS = 1000
IDLE = 60  # seconds without a key or the pointer, after which the whole pause is left out
ASLEEP = 5  # seconds between ticks that only a suspended computer shows


class Stopwatch(FocusFilter):
    """Counts while `screen` is in sight in the active window. A skipped payment keeps its time for later."""

    def __init__(self, screen: QWidget, now: Callable[[], float] = time.monotonic) -> None:
        super().__init__(screen)
        self._screen, self._now = screen, now
        self._spent: defaultdict[str, float] = defaultdict(float)
        self._case, self._pause, self._ticked, self._pointer = "", 0.0, now(), QCursor.pos()
        timer = QTimer(self, interval=TICK_MS)
        timer.timeout.connect(self.tick)
        timer.start()

    def follow(self, case: str) -> None:
        if case != self._case:
            self.touch()
            self._case = case

    def seconds(self, case: str) -> float:
        self.touch()
        return self._spent.get(case, 0)

    def forget(self, case: str) -> None:
        self._spent.pop(case, None)

    def tick(self) -> None:
        step = self._now() - self._ticked
        self._ticked += step
        active = QApplication.activeWindow()
        at_work = active is self._screen.window() or isinstance(active, SplitDialog | BookDialog)
        if step < ASLEEP and self._screen.isVisible() and at_work:
            self._pause += step
        if QCursor.pos() != self._pointer:
            self._pointer = QCursor.pos()
            self._end_pause()

    def touch(self) -> None:
        self.tick()
        self._end_pause()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in INPUT:
            self.touch()
        return False

    def _end_pause(self) -> None:
        if self._case and self._pause <= IDLE:
            self._spent[self._case] += self._pause
        self._pause = 0
