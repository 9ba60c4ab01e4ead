"""Message files on their way to being cases: those that a person brings, and those of the watched folder.

Each step is backlog work, queued behind the draft of the message before it: a pasted message goes first, and
stopping leaves no pile of undrafted cases.
"""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from engine.base import DRAFTERS, Note, Person
from engine.core import Core, Service, needs
from engine.core.jobs import News, attempt
from engine.core.workers import Lane
from engine.intake.batch import Batch, Taken
from engine.intake.inbox import Inbox
from engine.replies.draft_queue import DraftQueue
from engine.replies.service import Replies


@dataclass
class Tally:
    """Files that stay in the watched folder are read again at each start, which is nothing to tell."""

    counts: dict[str, int] = field(default_factory=dict)
    problems: list[Taken] = field(default_factory=list)
    kept: list[Taken] = field(default_factory=list)  # watched files that could not leave, though they are cases
    left: int = 0
    asked: bool = False  # some of what is left was brought by a person
    stopped: bool = False
    error: Note | None = None
    folder_error: Note | None = None


class Delivery(NamedTuple):
    batch: Batch
    by: Person
    watched: bool


class FileQueue(Service):
    def __init__(self, core: Core, replies: Replies, inbox: Inbox, drafts: DraftQueue) -> None:
        super().__init__(core)
        self._replies, self._inbox, self._drafts = replies, inbox, drafts
        self._waiting: list[Delivery] = []
        self._tally, self._lock, self._stepping, self._last_case = Tally(), RLock(), False, ""

    @needs(*DRAFTERS)
    def tally(self, by: Person) -> Tally:
        with self._lock:
            left, asked = (
                sum(each.batch.left for each in self._waiting),
                any(not each.watched for each in self._waiting),
            )
            return replace(deepcopy(self._tally), left=left, asked=asked)

    @needs(*DRAFTERS)
    def take(self, by: Person, paths: list[Path], encoding: str = "") -> None:
        with self._lock:
            if not self._waiting:
                self._tally = Tally()
            self._waiting.insert(0, Delivery(Batch(self._replies, paths, None, encoding), by, watched=False))
            self.resume(by)

    @needs(*DRAFTERS)
    def resume(self, by: Person) -> None:
        with self._lock:
            self._tally.stopped, self._tally.error = False, None
            self._next()

    @needs(*DRAFTERS)
    def stop(self, by: Person) -> None:
        self._tally.stopped = True
        self.jobs.tell(News(topic="intake"))

    @needs(*DRAFTERS)
    def clear(self, by: Person) -> None:
        with self._lock:
            self._waiting, self._tally = [], Tally()
            self._next()

    def look(self, by: Person) -> None:
        """Into the watched folder. It holds no lock meanwhile, since a lost network share can hang whoever lists it."""

        def visit() -> None:
            tally.kept += self._inbox.clear(by)  # first, since arrivals are given only once
            if paths := self._inbox.arrivals(by):
                with self._lock:
                    self._waiting.append(Delivery(Batch(self._replies, paths, self._inbox.stored), by, watched=True))
                    self.resume(by)

        tally = self._tally
        if not self._waiting:
            before = tally.folder_error, len(tally.kept)
            tally.folder_error = attempt("The watched folder", visit, tally.folder_error)
            if before != (tally.folder_error, len(tally.kept)):
                self.jobs.tell(News(topic="intake"))

    def _next(self) -> None:
        if not self._stepping:
            self._waiting = [each for each in self._waiting if each.batch.left]
            if self._waiting and not self._tally.stopped:
                self._stepping = True
                self.jobs.workers.submit(Lane.BACKLOG, partial(self._step, self._waiting[0]))
        self.jobs.tell(News(topic="intake"))

    def _step(self, delivery: Delivery) -> None:
        def store() -> None:
            if not self._tally.stopped and delivery in self._waiting:
                for taken in delivery.batch.step(delivery.by):
                    self._count(delivery, taken)

        error = attempt("Taking in files", store)
        with self._lock:
            tally, self._stepping = self._tally, False
            if error:
                tally.error, tally.stopped = error, True
            self._next()
            if (
                not (self._waiting or delivery.watched or tally.problems)
                and sum(tally.counts.values()) == 1
                and self._last_case
            ):
                self._tally = Tally() if "new" in tally.counts else tally
                self.jobs.tell(News(topic="intake", case=self._last_case))

    def _count(self, delivery: Delivery, taken: Taken) -> None:
        watch = self._inbox.choice(delivery.by) if delivery.watched and taken.result == "erased" else None
        with self._lock:
            if taken.result == "refused" or (taken.result == "erased" and not (watch and watch.delete)):
                self._tally.problems.append(taken)
            elif taken.result in ("new", "automatic") or not delivery.watched:
                self._tally.counts[taken.result] = self._tally.counts.get(taken.result, 0) + 1
                self._last_case = taken.case
        if taken.result == "automatic":  # a bounce has changed another case, and no draft follows to say so
            self.jobs.tell(News(topic="changed"))
        if taken.result == "new":
            self._drafts.add(delivery.by, taken.case)
