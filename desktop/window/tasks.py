"""The one way to run work off the UI thread: a worker for quick engine calls, one for the model, one for reviews."""

import logging
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from queue import PriorityQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

T = TypeVar("T")
Failed = Callable[[Exception], object]
log = logging.getLogger(__name__)


class Tasks(QObject):
    """Results arrive on the UI thread, and are dropped if the widget that asked for them (`owner`) has gone."""

    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._quick = ThreadPoolExecutor(1, "engine")
        self._model = ThreadPoolExecutor(1, "model")
        self._aside = ThreadPoolExecutor(1, "aside")
        self._turns: PriorityQueue[tuple[bool, int, Callable[[], None]]] = PriorityQueue()
        self._tickets = count()
        self._closed = False
        self.pending = 0
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def quick(self, owner: QObject, work: Callable[[], T], done: Callable[[T], object], failed: Failed) -> None:
        self._submit(self._quick.submit, owner, work, done, failed)

    def aside(self, owner: QObject, work: Callable[[], T], done: Callable[[T], object], failed: Failed) -> None:
        """Seconds of work without the drafting model, which neither a list nor a draft should queue behind."""
        self._submit(self._aside.submit, owner, work, done, failed)

    def model(
        self,
        owner: QObject,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Failed,
        *,
        backlog: bool = False,
    ) -> None:
        """`backlog` lets all other work go first, since somebody is watching that."""

        def queue(job: Callable[[], None]) -> None:
            self._turns.put((backlog, next(self._tickets), job))
            self._model.submit(lambda: self._turns.get()[-1]())

        self._submit(queue, owner, work, done, failed)

    def give_way(self) -> bool:
        """For long backlog work to call between its items: runs what people wait for. False once it should stop."""
        while not self._closed and not self._turns.empty():
            backlog, ticket, job = self._turns.get()
            self._turns.put((True, ticket, job if backlog else lambda: None))  # each submission takes one turn
            if backlog:
                break
            job()
        return not self._closed

    def relay(self, owner: QObject, receiver: Callable[..., object]) -> Callable[..., None]:
        """A function for a worker to call, such as with its progress. `receiver` gets the call on the UI thread."""
        return lambda *args: self._send(lambda: isValid(owner) and receiver(*args))

    def close(self) -> None:
        """Waits for queued writes and running model work. Cases whose turn had not come resume at the next start."""
        self._closed = True
        self._model.shutdown(wait=False, cancel_futures=True)
        self._aside.shutdown(cancel_futures=True)
        self._quick.shutdown()
        self._model.shutdown()

    def _submit(
        self,
        queue: Callable[[Callable[[], None]], object],
        owner: QObject,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Failed,
    ) -> None:
        def finish(receiver: Callable[[Any], object], value: object) -> None:
            self.pending -= 1
            if isValid(owner):
                receiver(value)

        def job() -> None:
            try:
                result = work()
            except Exception as error:
                _log_unexpected(error)
                self._send(lambda cause=error: finish(failed, cause))
            else:
                self._send(lambda: finish(done, result))

        if not self._closed:
            self.pending += 1
            queue(job)

    def _send(self, call: Callable[..., object]) -> None:
        if not self._closed:
            self._arrived.emit(call)

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()


def _log_unexpected(error: Exception) -> None:
    # Where it happened, but not the error's own text, which may quote a customer.
    if not hasattr(error, "template"):
        log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
