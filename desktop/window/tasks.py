"""The one way to run work off the UI thread."""

from collections.abc import Callable
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from desktop.client.local import Client, Progress
from engine.api.calls import Request
from engine.api.host import report
from engine.api.values import Lane

T = TypeVar("T")
Failed = Callable[[Exception], object]


class Tasks(QObject):
    """Results arrive on the UI thread, and are dropped if the widget that asked for them (`owner`) has gone."""

    changed = Signal()  # a command has ended
    _arrived = Signal(object)

    def __init__(self, parent: QObject, client: Client) -> None:
        super().__init__(parent)
        self._workers = client._host.workers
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

    def quick(self, owner: QObject, work: Callable[[], T], done: Callable[[T], object], failed: Failed) -> None:
        self._submit(Lane.QUICK, owner, work, done, failed)

    def aside(self, owner: QObject, work: Callable[[], T], done: Callable[[T], object], failed: Failed) -> None:
        self._submit(Lane.SLOW, owner, work, done, failed)

    def model(
        self,
        owner: QObject,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Failed,
        *,
        backlog: bool = False,
    ) -> None:
        self._submit(Lane.BACKLOG if backlog else Lane.MODEL, owner, work, done, failed)

    def give_way(self) -> bool:
        return self._workers.give_way()

    def _submit(
        self, lane: Lane, owner: QObject, work: Callable[[], T], done: Callable[[T], object], failed: Failed
    ) -> None:
        def finish(receiver: Callable[[Any], object], value: object) -> None:
            self.pending -= 1
            if isValid(owner):
                receiver(value)

        def job() -> None:
            try:
                result = work()
            except Exception as error:
                report("work", error)
                tell(failed, error)
            else:
                tell(done, result)

        tell = self.relay(self, finish)
        self.pending += 1
        self._workers.submit(lane, job)
