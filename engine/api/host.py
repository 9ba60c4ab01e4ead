"""The engine's side of every call: the workspace, who is signed in to it, and the workers."""

import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Event
from typing import Any

from pydantic import ValidationError

from engine.admin.setup import default_home
from engine.api.calls import CALLS, Call
from engine.api.errors import Failure
from engine.base import InputError, Person, RefusedError, Value, is_ours
from engine.core.jobs import Jobs, log_failure
from engine.runtime import Runtime
from engine.store.connection import database_errors
from engine.store.files import disk_errors
from engine.workspace import Workspace


class Answer(Value):
    result: Any = None
    failure: Failure | None = None


class Host:
    def __init__(self, home: Path | None = None, runtime: Runtime | None = None) -> None:
        self.home, self.runtime, self._jobs = home or default_home(), runtime or Runtime(), Jobs()
        self.workspace: Workspace | None = None
        self._people: dict[str, Person] = {}

    @property
    def jobs(self) -> Jobs:
        return self.workspace.core.jobs if self.workspace else self._jobs

    def admit(self, person: Person) -> str:
        """The token that stands for them in later calls. Their signing key stays here."""
        self._people[token := secrets.token_urlsafe()] = person
        return token

    def dismiss(self, token: str) -> None:
        if self._people.pop(token, None) is self.jobs.attendant:
            self.jobs.attendant = None

    def accept(
        self, token: str, name: str, arguments: Mapping[str, Any], cancel: Event, progress: Callable[[Any], object]
    ) -> Callable[[], Answer]:
        """The work of a call, as the person who is signed in now, even if its turn comes after they have left."""
        call, by = CALLS[name], self._people.get(token)
        supplied = {"cancel": cancel, "progress": lambda *told: progress(call.dump("progress", told))}

        def work() -> Answer:
            try:
                with disk_errors(), database_errors():
                    given = _loaded(call, arguments) | {name: supplied[name] for name in supplied.keys() & call.hints}
                    return Answer(result=call.dump("return", call.function(*self._subjects(call, by), **given)))
            except Exception as error:
                if not (is_ours(error) or isinstance(error, UnicodeEncodeError)):
                    log_failure(name, error)
                return Answer(failure=Failure.of(error))

        return work

    def close(self) -> None:
        self._jobs.close()
        if self.workspace:
            self.workspace.close()

    def _subjects(self, call: Call[..., Any], by: Person | None) -> tuple[object, ...]:
        if call.roles is None:
            return (self,)
        if not (by and self.workspace):
            raise RefusedError("Sign in first.")
        services = {type(each).__name__: each for each in vars(self.workspace).values()}
        return services[call.service] if call.service else self.workspace, by


def _loaded(call: Call[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    loaded = {}
    for name, value in arguments.items():
        try:
            loaded[name] = call.load(name, value)
        except ValidationError:
            raise InputError("The value given for {name} cannot be used. Check it, and try again.", name=name) from None
    return loaded
