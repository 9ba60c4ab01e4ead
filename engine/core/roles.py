"""Who may make a call. It is said once, on the call itself, and `engine.api` takes no call that does not say it."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from engine.base import Person, Role
from engine.store import Store


class Checker(Protocol):
    def require(self, person: Person, /, *roles: Role) -> None: ...


class Guarded(Protocol):
    @property
    def store(self) -> Store: ...
    @property
    def users(self) -> Checker: ...


G = TypeVar("G", bound=Guarded)
P = ParamSpec("P")
R = TypeVar("R")


def needs(
    *roles: Role, atomic: bool = False
) -> Callable[[Callable[Concatenate[G, Person, P], R]], Callable[Concatenate[G, Person, P], R]]:
    """The person must hold one of these roles now. `atomic` makes the check and the call one transaction."""

    def guard(call: Callable[Concatenate[G, Person, P], R]) -> Callable[Concatenate[G, Person, P], R]:
        @wraps(call)
        def checked(owner: G, by: Person, /, *args: P.args, **kwargs: P.kwargs) -> R:
            with owner.store.transaction() if atomic else nullcontext():
                owner.users.require(by, *roles)
                return call(owner, by, *args, **kwargs)

        vars(checked)["roles"] = frozenset(roles or Role)
        return checked

    return guard
