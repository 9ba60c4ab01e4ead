"""The base of typed values, and the clock."""

from datetime import UTC, date, datetime
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    # A validation error must not quote its input, which may be a customer's text.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def now() -> datetime:
    return datetime.now(UTC)


def today() -> date:
    """The office's date, which decides whether an entry is in force."""
    return now().astimezone().date()
