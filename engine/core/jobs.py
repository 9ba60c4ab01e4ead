"""Work that the engine does by itself, and the news by which a screen hears of it."""

import logging
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event, RLock, Thread
from time import monotonic
from typing import Literal

from engine.base import Note, Person, Role, Value, is_ours
from engine.core.workers import Lane, Workers
from engine.store.connection import database_errors
from engine.store.files import disk_errors

TICK_SECONDS = 0.25
log = logging.getLogger(__name__)


class News(Value):
    """It holds no customer's data: whoever hears it asks for what their roles let them see.

    `upkeep` comes each minute, since waiting times grow though nothing changes.
    """

    topic: Literal["changed", "upkeep", "busy", "intake", "failed"]
    busy: frozenset[str] = frozenset()  # the names of the jobs that are queued or running; a draft's is its case
    case: str = ""  # for `intake`: a person brought one message, and wants to see it
    note: Note | None = None  # for `failed`


@dataclass(frozen=True, eq=False)
class Routine:
    """Done again and again. One that names roles is done as the person at the desk, while they hold one."""

    title: str
    seconds: float
    lane: Lane
    work: Callable[..., object]
    roles: Sequence[Role] = ()


class Jobs:
    def __init__(self) -> None:
        self.workers = Workers()
        self.attendant: Person | None = None
        self.busy: dict[str, Event] = {}
        self._listeners: list[Callable[[News], object]] = []
        self._again: dict[str, Callable[[], None]] = {}
        self._due: dict[Routine, float] = {}
        self._running: set[Routine] = set()
        self._failures: dict[Routine, Note | None] = {}
        self._lock, self._closed = RLock(), Event()

    def listen(self, listener: Callable[[News], object]) -> None:
        """It is called on a worker's thread, and must only pass the news on."""
        self._listeners.append(listener)

    def tell(self, news: News) -> None:
        for listener in self._listeners:
            listener(news)

    def start(self, name: str, title: str, lane: Lane, work: Callable[[Event], object], *, again: bool = False) -> None:
        """Once at a time for each name. With `again`, a job that is under way is followed by one more."""

        def run() -> None:
            if cause := attempt(title, lambda: work(cancel)):
                self._failed(title, cause)
            with self._lock:
                del self.busy[name]
                if follower := self._again.pop(name, None):
                    follower()
                self.tell(News(topic="busy", busy=frozenset(self.busy)))

        cancel = Event()
        with self._lock:
            if name not in self.busy:
                self.busy[name] = cancel
                self.tell(News(topic="busy", busy=frozenset(self.busy)))
                self.workers.submit(lane, run)
            elif again:
                self._again[name] = lambda: self.start(name, title, lane, work)

    def stop(self, name: str) -> None:
        if cancel := self.busy.get(name):
            cancel.set()

    def repeat(self, routines: Sequence[Routine]) -> None:
        """The first call sets the clock going. Each call has every routine done at once."""
        with self._lock:
            if not self._due:
                Thread(target=self._keep_time, name="routines", daemon=True).start()
            self._due = dict.fromkeys(self._due or routines, 0.0)
            self._start_due()

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            self.workers.closed = True
        self.workers.close()

    def _keep_time(self) -> None:
        while not self._closed.wait(TICK_SECONDS):
            with self._lock:
                self._start_due()

    def _start_due(self) -> None:
        by = self.attendant
        for routine, due in self._due.items():
            attended = not routine.roles or (by and not by.roles.isdisjoint(routine.roles))
            if attended and due <= monotonic() and routine not in self._running:
                self._due[routine] = monotonic() + routine.seconds
                self._running.add(routine)
                self.workers.submit(routine.lane, partial(self._do, routine, *([by] if routine.roles else [])))

    def _do(self, routine: Routine, *by: Person | None) -> None:
        """A failure is told once, and not at each turn while it lasts."""
        before = self._failures.get(routine)
        self._failures[routine] = cause = attempt(routine.title, lambda: routine.work(*by), before)
        if cause and cause != before:
            self._failed(routine.title, cause)
        self._running.discard(routine)

    def _failed(self, title: str, cause: Note) -> None:
        self.tell(News(topic="failed", note=Note("{job}: {cause}", job=Note(title), cause=cause)))


def attempt(title: str, work: Callable[[], object], known: Note | None = None) -> Note | None:
    """Why it failed, if it did. That is logged unless it is the `known` cause."""
    try:
        with disk_errors(), database_errors():
            work()
    except Exception as error:
        if (cause := cause_of(error)) != known:
            log_failure(title, error)
        return cause
    return None


def cause_of(error: Exception) -> Note:
    """Another library's error is only named, since its text may quote a customer."""
    if is_ours(error):
        return Note.of(error)
    if isinstance(error, UnicodeEncodeError):  # bytes from a terminal in another encoding
        return Note("An argument is not valid text. Set the terminal to UTF-8.")
    return Note("Something went wrong ({kind}). Try again; if it repeats, tell your admin.", kind=type(error).__name__)


def log_failure(work: str, error: Exception) -> None:
    """Where it happened, but not the error's own text or values, which may name a customer."""
    log.error("%s: %s\n%s", work, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
