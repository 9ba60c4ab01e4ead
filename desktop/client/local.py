"""The client of an engine that runs in this process. Only JSON's own values pass, as over a network."""

from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

from engine.api import Lane, News, User, sessions
from engine.api.calls import Request
from engine.api.host import Host
from engine.api.sessions import Seat

R = TypeVar("R")
Progress = Callable[..., object] | None


class Client:
    """It acts as one person, or as nobody before a sign-in."""

    def __init__(self, host: Host, seat: Seat | None = None) -> None:
        self._host, self.seat = host, seat

    @property
    def user(self) -> User:
        assert self.seat
        return self.seat.user

    def __call__(self, request: Request[R], progress: Progress = None, cancel: Event | None = None) -> R:
        """Does the work now, on this thread."""
        return self._sent(request, progress, cancel or Event())()

    def submit(
        self, request: Request[R], ended: Callable[[R | Exception], object], progress: Progress, cancel: Event
    ) -> None:
        """The work waits in its lane. `ended` and `progress` are called on the worker's thread."""
        workers = self._host.jobs.workers

        def progressed(*told: object) -> None:
            if progress:
                progress(*told)
            if "case_id" in request.arguments:  # it holds the case's lock, and a stop would leave the case to a person
                return
            if workers.closed or (request.lane == Lane.BACKLOG and not workers.give_way()):
                cancel.set()

        def work() -> None:
            try:
                outcome: R | Exception = result()
            except Exception as error:
                outcome = error
            ended(outcome)

        result = self._sent(request, progressed, cancel)
        workers.submit(request.lane, work)

    def listen(self, listener: Callable[[News], object]) -> None:
        """Once someone has signed in. It is called on a worker's thread."""
        self._host.jobs.listen(lambda news: listener(News.model_validate_json(news.model_dump_json())))

    def seated(self, seat: Seat) -> "Client":
        return Client(self._host, seat)

    def sign_in(self, name: str, password: str) -> "Client":
        return self.seated(self(sessions.sign_in(name, password)))

    def sign_out(self) -> None:
        if self.seat:
            self._host.dismiss(self.seat.token)

    def close(self) -> None:
        """Lets running work end, then closes the workspace."""
        self._host.close()

    def _sent(self, request: Request[R], progress: Progress, cancel: Event) -> Callable[[], R]:
        call = request.call

        def told(values: Any) -> None:
            if progress:
                progress(*call.load("progress", values))

        def result() -> R:
            answer = work()
            if answer.failure:
                raise answer.failure.error()
            return call.load("return", answer.result)

        arguments = {name: call.dump(name, value) for name, value in request.arguments.items()}
        work = self._host.accept(self.seat.token if self.seat else "", call.name, arguments, cancel, told)
        return result


def open_client(home: Path | None = None) -> Client:
    return Client(Host(home))
