"""Case numbers as people type them. The prefix names the workflow."""

import re

from engine.base import InputError


def no_such_case() -> InputError:
    return InputError("There is no such case. A case number looks like {example}.", example="R-17")


def case_number(typed: str) -> str:
    """R-17, from "r 17", "R17" or "R–17" too."""
    match = re.fullmatch(r"([A-Z]+)\W*0*([0-9]+)", typed := typed.strip().upper())
    return f"{match[1]}-{match[2]}" if match else typed
