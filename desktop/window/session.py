"""What the screens share while a workspace is open: who is signed in, the workers, and news of changes."""

from collections.abc import Callable
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from desktop.client.local import Client, Progress
from desktop.window.installation import Installation
from desktop.window.tasks import Failed, Tasks
from engine.api import EngineError, News, Role, User, replies, sessions
from engine.api.calls import Call, Request
from engine.api.sessions import Seat
from engine.api.setup import Demo

T = TypeVar("T")


class Session(QObject):
    changed = Signal()  # said once; each screen decides what to read again
    heard = Signal(object)  # any `News` of the engine
    failed = Signal(object)  # an error of background work that no screen was waiting for
    wanted = Signal(str, str)  # a screen asks the shell for a place, and a case in it

    def __init__(self, parent: QObject, tasks: Tasks, client: Client, demo: Demo | None) -> None:
        """Call `start` once the shell listens."""
        super().__init__(parent)
        self.tasks, self.client, self.demo = tasks, client, demo
        self.busy: dict[str, Event] = {}  # the cases being drafted, and the engine's other jobs; set once asked to stop
        self.last_case = ""
        self._own: set[str] = set()  # those that this window asked for
        self.installation = Installation(self, tasks, client)
        self.installation.installed.connect(self.start)
        tasks.changed.connect(self.changed)
        client.listen(tasks.relay(self, self._hear))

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
        request: Request[T],
        done: Callable[[T], object],
        failed: Failed,
        progress: Progress = None,
    ) -> Event:
        """As the person who is signed in now. A command that succeeds is followed by `changed`."""
        return self.tasks.ask(owner, self.client, request, done, failed, progress)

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

    def send(self, request: Request[Any]) -> None:
        """For a call whose outcome no screen waits for."""
        self.ask(self, request, lambda _: None, self.failed.emit)

    def start(self) -> None:
        self.send(sessions.start())

    def run(self, case: str) -> None:
        self.draft(case, replies.run(case))

    def draft(self, case: str, request: Request[Any]) -> None:
        """Model work on a case, which counts as busy from now on, though it may wait for its turn."""

        def ended(outcome: object) -> None:
            self._own.remove(case)
            del self.busy[case]
            if isinstance(outcome, Exception):
                self.failed.emit(outcome)
                self.changed.emit()

        if case not in self.busy:
            self._own.add(case)
            self.busy[case] = self.ask(self, request, ended, ended, lambda *_: self.changed.emit())
            self.changed.emit()

    def cancel(self, case: str) -> None:
        if case in self.busy:
            self.busy[case].set()
            self.send(replies.stop_drafting(case))
            self.changed.emit()

    def _hear(self, news: News) -> None:
        if news.topic == "busy":
            self.busy = {name: self.busy.get(name, Event()) for name in news.busy | self._own}
        if news.note:
            self.failed.emit(EngineError("{cause}", cause=news.note))
        self.heard.emit(news)
        if news.topic != "intake":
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
