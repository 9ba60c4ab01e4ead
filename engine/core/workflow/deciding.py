"""Reading and deciding on a case of any workflow, which the prefix of its number names."""

import re
from collections.abc import Mapping
from typing import Protocol

from engine.base.errors import InputError
from engine.base.person import Person


class Decider(Protocol):
    """Each call returns the workflow's own view of the case. `seen` is the digest of what the person read."""

    def view(self, by: Person, case_id: str, /) -> object: ...
    def approve(self, by: Person, case_id: str, /, *, seen: str | None = None) -> object: ...
    def reject(self, by: Person, case_id: str, reason: str, /, *, seen: str | None = None) -> object: ...


def decider(deciders: Mapping[str, Decider], case_id: str) -> Decider:
    if not (found := deciders.get(case_id.strip().upper().partition("-")[0])):
        raise no_such_case()
    return found


def no_such_case() -> InputError:
    return InputError("There is no such case. A case number looks like {example}.", example="R-17")


def case_number(typed: str) -> str:
    """R-17, from "r 17", "R17" or "R–17" too."""
    match = re.fullmatch(r"([A-Z]+)\W*0*([0-9]+)", typed := typed.strip().upper())
    return f"{match[1]}-{match[2]}" if match else typed
