"""The one way to run work off the UI thread."""

from collections.abc import Callable
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from desktop.client.local import Client, Progress
from engine.api.calls import Request

T = TypeVar("T")
Failed = Callable[[Exception], object]


class Tasks(QObject):
    """Results arrive on the UI thread, and are dropped if the widget that asked for them (`owner`) has gone."""

    changed = Signal()  # a command has ended
    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._closed = False
        self.pending = 0
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def ask(
        self,
        owner: QObject,
        client: Client,
        request: Request[T],
        done: Callable[[T], object],
        failed: Failed,
        progress: Progress = None,
    ) -> Event:
        """Setting the returned event asks the work to stop."""

        def finish(outcome: Any) -> None:
            self.pending -= 1
            if isValid(owner):
                (failed if isinstance(outcome, Exception) else done)(outcome)
            if request.call.changes and not isinstance(outcome, Exception):
                self.changed.emit()

        cancel = Event()
        client.submit(request, self.relay(self, finish), progress and self.relay(owner, progress), cancel)
        self.pending += 1
        return cancel

    def relay(self, owner: QObject, receiver: Callable[..., object]) -> Callable[..., None]:
        """A function for a worker to call. `receiver` gets the call on the UI thread."""
        return lambda *args: None if self._closed else self._arrived.emit(lambda: isValid(owner) and receiver(*args))

    def close(self) -> None:
        self._closed = True

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()
