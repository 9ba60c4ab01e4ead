"""The engine's workers. Work waits in a lane, so that no list queues behind a draft, nor a draft behind a batch."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from itertools import count
from queue import PriorityQueue

Work = Callable[[], object]
SLOW_WORKERS = 3


class Lane(StrEnum):
    QUICK = "quick"  # a moment's work, done in the order asked
    SLOW = "slow"  # seconds or minutes, without the drafting model
    MODEL = "model"  # somebody is waiting for it
    BACKLOG = "backlog"  # the model's too, once nobody is waiting


class Workers:
    def __init__(self) -> None:
        self._quick = ThreadPoolExecutor(1, "engine")
        self._slow = ThreadPoolExecutor(SLOW_WORKERS, "slow")
        self._model = ThreadPoolExecutor(1, "model")
        self._turns: PriorityQueue[tuple[bool, int, Work]] = PriorityQueue()
        self._tickets = count()
        self.closed = False
        self.pending: dict[Work, Lane] = {}

    def submit(self, lane: Lane, given: Work) -> None:
        def work() -> None:
            try:
                given()
            finally:
                del self.pending[work]

        if self.closed:
            return
        self.pending[work] = lane
        if lane in (Lane.QUICK, Lane.SLOW):
            (self._quick if lane == Lane.QUICK else self._slow).submit(work)
        else:
            self._turns.put((lane == Lane.BACKLOG, next(self._tickets), work))
            self._model.submit(lambda: self._turns.get()[-1]())

    @property
    def model_is_busy(self) -> bool:
        return not {Lane.MODEL, Lane.BACKLOG}.isdisjoint([*self.pending.values()])

    def give_way(self) -> bool:
        """For long backlog work to call between its items: runs what people wait for. False once it should stop."""
        while not self.closed and not self._turns.empty():
            backlog, ticket, work = self._turns.get()
            self._turns.put((True, ticket, work if backlog else lambda: None))  # each submission takes one turn
            if backlog:
                break
            work()
        return not self.closed

    def close(self) -> None:
        """Waits for queued writes and running work. Cases whose turn had not come resume at the next start."""
        self.closed = True
        self._model.shutdown(wait=False, cancel_futures=True)
        self._slow.shutdown(cancel_futures=True)
        self._quick.shutdown()
        self._model.shutdown()
