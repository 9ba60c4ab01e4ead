"""What the screens share while a workspace is open: who is signed in, the workers, and news of changes."""

from collections.abc import Callable
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from desktop.client.local import Client, Progress
from desktop.window.installation import Installation
from desktop.window.tasks import Failed, Tasks
from engine.api import replies, sessions
from engine.api.calls import Call, Request
from engine.api.replies import RUNNING, Row
from engine.api.sessions import Seat
from engine.api.setup import Demo
from engine.api.values import User
from engine.base.person import STAFF, Person, Role

T = TypeVar("T")
POLL_MS = 1500
MINUTE_MS = 60_000


class Session(QObject):
    changed = Signal()  # said once; each screen decides what to read again
    failed = Signal(object)  # an error of background work that no screen was waiting for
    wanted = Signal(str, str)  # a screen asks the shell for a place, and a case in it

    def __init__(self, parent: QObject, tasks: Tasks, client: Client, demo: Demo | None) -> None:
        """Call `start` once the shell listens."""
        super().__init__(parent)
        assert client._host.workspace
        self.tasks, self.client, self.demo = tasks, client, demo
        self.workspace = workspace = client._host.workspace
        tasks.changed.connect(self.changed)
        self.replies = workspace.replies
        self.drafting: dict[str, Event] = {}
        self.loading = False
        self.last_case = ""
        self._seen = 0
        self._polling = False
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)
        self.clock = QTimer(self, interval=MINUTE_MS)  # waiting times grow though nothing is recorded
        self.clock.timeout.connect(self.changed)
        self.clock.timeout.connect(self._keep_house)
        self.installation = Installation(self, tasks, client)
        self.installation.installed.connect(self.start)

    @property
    def person(self) -> Person:
        assert self.client.seat
        return self.client._host._people[self.client.seat.token]

    @property
    def user(self) -> User:
        return self.client.user

    def has_role(self, *roles: Role) -> bool:
        """For laying out a screen. The engine decides what is allowed."""
        return not self.user.roles.isdisjoint(roles)

    def may(self, *calls: Call[..., Any]) -> bool:
        """Whether to offer what these calls do."""
        return all(call.roles is None or self.has_role(*call.roles) for call in calls)

    def ask(
        self,
        owner: QObject,
        request: Request[T] | Callable[[Person], T],
        done: Callable[[T], object],
        failed: Failed,
        progress: Progress = None,
    ) -> Event:
        """As the person who is signed in now. A command that succeeds is followed by `changed`."""
        if isinstance(request, Request):
            return self.tasks.ask(owner, self.client, request, done, failed, progress)
        by = self.person
        self.tasks.quick(owner, lambda: request(by), done, failed)
        return Event()

    def ask_as(
        self, name: str, password: str, owner: QObject, request: Request[T], done: Callable[[T], object], failed: Failed
    ) -> None:
        """One call as a colleague, such as a second signer, while whoever is signed in stays so."""

        def seated(seat: Seat) -> None:
            colleague = self.client.seated(seat)
            if isValid(owner):
                self.tasks.ask(owner, colleague, request, done, failed)
            colleague.sign_out()

        self.ask(self, sessions.sign_in(name, password), seated, lambda error: isValid(owner) and failed(error))

    def start(self) -> None:
        """Loads the models and takes up the cases that were left unfinished."""
        self._timer.start()
        self.clock.start()
        self._keep_house()
        if not self.has_role(*STAFF):
            return
        workspace = self.workspace

        def unfinished(by: Person) -> list[Row] | None:
            return None if workspace.runtime.missing(workspace.settings.model) else self.replies.listing(by, RUNNING)

        self.ask(self, unfinished, self._resume, self.failed.emit)

    def run(self, case: str, *, backlog: bool = False) -> None:
        request = replies.run(case)
        self.draft(case, request.in_background() if backlog else request)

    def draft(
        self, case: str, call: Request[Any] | Callable[[Person, Event], object], *, backlog: bool = False
    ) -> None:
        """Model work on a case, which counts as busy from now on, though it may wait for its turn."""
        if case in self.drafting:
            return
        by, cancel = self.person, self.drafting.setdefault(case, Event())

        def ended(outcome: object) -> None:
            del self.drafting[case]
            self._ended(outcome)

        if isinstance(call, Request):
            self.drafting[case] = self.ask(self, call, ended, ended, lambda *_: self.changed.emit())
        else:
            self.tasks.model(self, lambda: call(by, cancel), ended, ended, backlog=backlog)
        self.changed.emit()

    def cancel(self, case: str) -> None:
        if case in self.drafting:
            self.drafting[case].set()
            self.changed.emit()

    def _keep_house(self) -> None:
        self.tasks.aside(self, self.workspace.keep_house, self._ended, self._ended)

    def _resume(self, rows: list[Row] | None) -> None:
        if rows is None:  # the shell offers to install the models, and starts again then
            return
        self.loading = True
        self.ask(self, replies.warm_up(), self._loaded, self._loaded)
        for row in rows:
            self.run(row.id, backlog=True)
        self._read_ahead(0)
        self.changed.emit()

    def _read_ahead(self, place: int) -> None:
        """Each step queues anew, so that a batch of files need not wait for them all."""
        request = replies.read_ahead(place)
        self.ask(self, request, lambda more: self._read_ahead(place + 1) if more else None, lambda _: None)

    def _loaded(self, outcome: object) -> None:
        self.loading = False
        self._ended(outcome)

    def _ended(self, outcome: object) -> None:
        if isinstance(outcome, Exception):
            self.failed.emit(outcome)
        self.changed.emit()

    def _poll(self) -> None:
        """Every change, by any process, ends in an audit record, so the log's length tells of them all."""
        if not self._polling:
            self._polling = True
            self.tasks.quick(self, self.workspace.log_reader.length, self._polled, lambda _: self._polled(self._seen))

    def _polled(self, length: int) -> None:
        self._polling = False
        if length != self._seen:
            self._seen = length
            self.tasks.quick(self, self.workspace.knowledge.forget_erased, lambda _: None, self.failed.emit)
            self.changed.emit()


class Screen(QWidget):
    """What the shell shows beside its navigation."""

    case = ""  # the one that it is showing

    def enter(self, place: str, case: str) -> None:
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def settle(self, then: Callable[[], object]) -> None:
        """Calls `then` once nothing typed here can be lost, and not at all if saving fails."""
        then()
