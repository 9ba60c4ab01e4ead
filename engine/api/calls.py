"""How a call is declared. Its arguments, its progress and its result cross as JSON, in one process too."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import GenericAlias, UnionType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter

from engine.base import Person, Role
from engine.core.workers import Lane

P = ParamSpec("P")
R = TypeVar("R")
SUPPLIED = ("cancel", "progress")  # parameters that the engine fills in, for a call that has them
CALLS: dict[str, "Call[..., Any]"] = {}


@dataclass(eq=False)
class Call(Generic[P, R]):
    """Calling it does nothing yet, and gives the request to hand to a client."""

    function: Callable[..., R]
    roles: frozenset[Role] | None  # None: it needs no sign-in, and opens no customer's data
    changes: bool
    lane: Lane

    def __post_init__(self) -> None:
        service, _, name = self.function.__qualname__.rpartition(".")
        self.service, self.name = service, f"{service or self.function.__module__.rpartition('.')[2]}.{name}"
        if CALLS.setdefault(self.name, self) is not self:
            raise TypeError(f"{self.name} is declared twice")

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> "Request[R]":
        return Request(self, self.signature.bind(*args, **kwargs).arguments, self.lane)

    @cached_property
    def signature(self) -> inspect.Signature:
        """What a client gives. A change always says what the person has `seen`, be it nothing."""
        given = [*inspect.signature(self.function).parameters.values()][1 if self.roles is None else 2 :]
        return inspect.Signature(
            [
                each.replace(default=each.empty) if each.name == "seen" else each
                for each in given
                if each.name not in SUPPLIED
            ]
        )

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @cached_property
    def types(self) -> dict[str, TypeAdapter[Any]]:
        """Of each argument, of `return`, and of what `progress` is called with."""
        hints = {name: self.hints[name] for name in (*self.signature.parameters, "return")}
        if told := self.hints.get("progress"):
            callback = get_args(told)[0] if get_origin(told) in (Union, UnionType) else told  # most may be None
            hints["progress"] = GenericAlias(tuple, tuple(get_args(callback)[0]))
        return {name: TypeAdapter(hint) for name, hint in hints.items()}

    def dump(self, name: str, value: object) -> Any:
        return self.types[name].dump_python(
            value, mode="json", warnings="error" if name in ("return", "progress") else False
        )

    def load(self, name: str, value: object) -> Any:
        return self.types[name].validate_python(value)


@dataclass(frozen=True)
class Request(Generic[R]):
    call: Call[..., R]
    arguments: Mapping[str, object] = field(repr=False)
    lane: Lane

    def in_background(self) -> Self:
        """For model work that nobody is watching."""
        return replace(self, lane=Lane.BACKLOG)


@dataclass(frozen=True)
class Declaration:
    """Takes a service's method, or a function of the workspace and the person. Either states its roles with `needs`."""

    changes: bool
    lane: Lane = Lane.QUICK

    def __call__(self, function: Callable[Concatenate[Any, Person, P], R]) -> Call[P, R]:
        if "roles" not in vars(function):
            raise TypeError(f"{function.__qualname__} does not say who may call it: give it `@needs(...)`")
        return Call(function, vars(function)["roles"], self.changes, self.lane)

    def public(self, function: Callable[Concatenate[Any, P], R]) -> Call[P, R]:
        """A function of the host, for what is done before anyone can sign in, or needs no workspace."""
        return Call(function, None, self.changes, self.lane)

    @property
    def slow(self) -> Self:
        return replace(self, lane=Lane.SLOW)

    @property
    def model(self) -> Self:
        return replace(self, lane=Lane.MODEL)

    @property
    def backlog(self) -> Self:
        return replace(self, lane=Lane.BACKLOG)


query, command = Declaration(changes=False), Declaration(changes=True)
