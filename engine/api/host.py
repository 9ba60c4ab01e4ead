"""The engine's side of every call: the workspace, who is signed in to it, and the workers."""

import logging
import secrets
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Event
from typing import Any

from pydantic import ValidationError

from engine.admin.setup import default_home
from engine.api.calls import CALLS, Call
from engine.api.errors import Failure
from engine.base.errors import InputError, RefusedError
from engine.base.notes import is_ours
from engine.base.person import Person
from engine.base.values import Value
from engine.core.jobs import Workers
from engine.runtime import Runtime
from engine.store.connection import database_errors
from engine.store.files import disk_errors
from engine.workspace import Workspace

log = logging.getLogger(__name__)


class Answer(Value):
    result: Any = None
    failure: Failure | None = None


class Host:
    def __init__(self, home: Path | None = None, runtime: Runtime | None = None) -> None:
        self.home, self.runtime, self.workers = home or default_home(), runtime or Runtime(), Workers()
        self.workspace: Workspace | None = None
        self._people: dict[str, Person] = {}

    def admit(self, person: Person) -> str:
        """The token that stands for them in later calls. Their signing key stays here."""
        self._people[token := secrets.token_urlsafe()] = person
        return token

    def dismiss(self, token: str) -> None:
        self._people.pop(token, None)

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
                report(name, error)
                return Answer(failure=Failure.of(error))

        return work

    def close(self) -> None:
        self.workers.close()
        if self.workspace:
            self.workspace.close()

    def _subjects(self, call: Call[..., Any], by: Person | None) -> tuple[object, ...]:
        if call.roles is None:
            return (self,)
        if not (by and self.workspace):
            raise RefusedError("Sign in first.")
        services = {type(each).__name__: each for each in vars(self.workspace).values()}
        return services[call.service] if call.service else self.workspace, by


def report(work: str, error: Exception) -> None:
    """Where a fault of the program happened, but not the error's own text, which may quote a customer."""
    if not is_ours(error):
        log.error("%s: %s\n%s", work, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))


def _loaded(call: Call[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    loaded = {}
    for name, value in arguments.items():
        try:
            loaded[name] = call.load(name, value)
        except ValidationError:
            raise InputError("The value given for {name} cannot be used. Check it, and try again.", name=name) from None
    return loaded
