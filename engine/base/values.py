"""The base of typed values, and the clock."""

from datetime import UTC, date, datetime
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    # A validation error must not quote its input, which may be a customer's text.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    def but(self, **changes: Any) -> Self:
        """The names are checked, and the values are not: that would be too slow for a statement's payments."""
        if not changes.keys() <= self.__pydantic_fields__.keys():
            raise TypeError(
                f"{type(self).__name__} has no field {min(changes.keys() - self.__pydantic_fields__.keys())}"
            )
        return self.model_copy(update=changes)


def now() -> datetime:
    return datetime.now(UTC)


def today() -> date:
    """The office's date, which decides whether an entry is in force."""
    return now().astimezone().date()
