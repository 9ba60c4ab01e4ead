"""What a person has been shown and may go on to commit. It stays in the engine's memory, and only its id crosses."""

import secrets
from typing import Generic, TypeVar

from engine.base import ConflictError, Person

T = TypeVar("T")
HELD = 4  # for each person, the latest


class Previews(Generic[T]):
    def __init__(self) -> None:
        self._held: dict[str, dict[str, T]] = {}

    def hold(self, by: Person, preview: T) -> str:
        own = self._held.setdefault(by.name, {})
        own[preview_id := secrets.token_hex(8)] = preview
        for earlier in list(own)[:-HELD]:
            self.drop(by, earlier)
        return preview_id

    def get(self, by: Person, preview_id: str) -> T:
        if (preview := self._held.get(by.name, {}).get(preview_id)) is None:
            raise ConflictError("This preview has expired, so nothing was imported. Preview the file again.")
        return preview

    def drop(self, by: Person, preview_id: str) -> None:
        self._held[by.name].pop(preview_id, None)
