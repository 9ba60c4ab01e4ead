"""What a change alters, line by line."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import unified_diff
from typing import Literal


@dataclass(frozen=True)
class Difference:
    name: str  # a page of the knowledge base, or the kind of change
    how: Literal["added", "removed", "changed"]
    lines: tuple[str, ...]  # each starts with +, - or a space


def differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[Difference]:
    return [
        Difference(
            name,
            "added" if name not in before else "removed" if name not in after else "changed",
            changed_lines(before.get(name, ""), after.get(name, "")),
        )
        for name in sorted({*before, *after})
        if before.get(name) != after.get(name)
    ]


def changed_lines(before: str, after: str) -> tuple[str, ...]:
    lines = list(unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm=""))[3:]
    return tuple("  …" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines if line[1:].strip())
