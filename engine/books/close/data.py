"""What a close holds. A request to reopen a month is a case of the same workflow."""

import re
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from engine.base import InputError, Value
from engine.books.report.standing import Standing
from engine.books.review.records import Fault
from engine.ledger.financial_statements import month_end
from engine.ledger.periods import month_of
from engine.ledger.records import Entry

AnyMonth = Annotated[date | str, Field(union_mode="left_to_right")]  # any day of it, or as 2026-03


class CloseState(StrEnum):
    WAITING = "awaiting_approval"
    POSTED = "posted"
    UNVERIFIED = "unverified"
    LAPSED = "lapsed"
    LOCKED = "locked"
    UNREPORTED = "unreported"
    CLOSED = "closed"
    REOPENED = "reopened"
    REJECTED = "rejected"
    TAKEN_BACK = "taken_back"
    VOID = "void"


UNFINISHED = frozenset({CloseState.POSTED, CloseState.UNVERIFIED, CloseState.LOCKED, CloseState.UNREPORTED})
LIVE = UNFINISHED | {CloseState.WAITING, CloseState.CLOSED}  # a month has at most one close in these
SIGNED = UNFINISHED | {CloseState.CLOSED, CloseState.LAPSED, CloseState.REOPENED}


class CloseItem(Value):
    """A fault of the month. It has no entry where code cannot mend it, or a person must first choose an account."""

    fault: Fault
    entry: Entry | None = None
    left_out: bool = False
    chosen: str = ""  # the account that a person chose

    @property
    def is_unsorted(self) -> bool:
        """Whether a person may choose its account."""
        return self.fault.sighting.kind in ("uncategorised", "misposted")


class Signature(Value):
    by: str
    at: datetime
    alone: bool
    reason: str = ""  # why they signed, whatever stood against it


class Close(Value):
    purpose: Literal["close", "reopen"]
    month: date  # its first day
    authors: tuple[str, ...]
    currency: str = ""
    books: str = ""  # their fingerprint at the scan
    items: tuple[CloseItem, ...] = ()
    before: dict[str, int] = {}  # noqa: RUF012 - pydantic copies defaults; `balances` at the scan
    reason: str = ""  # why the month should be reopened
    again: bool = False  # the month had been closed before a restore
    # These two are left out where there is none, so that what was signed without them keeps its signature.
    later: tuple[date, ...] = Field(default=(), exclude_if=lambda later: not later)  # closed months that reopen too
    standing: Standing | None = Field(default=None, exclude_if=lambda found: found is None)  # kept once it is decided
    signature: Signature | None = None
    decided_by: str = ""
    rejection: str = ""
    last_entry: int = 0  # the ledger's, once the adjustments were posted

    @property
    def name(self) -> str:
        return month_of(self.month)

    @property
    def last(self) -> date:
        return month_end(self.month)

    @property
    def entries(self) -> list[Entry]:
        return [item.entry for item in self.items if item.entry and not item.left_out]

    @property
    def counts(self) -> dict[str, int]:
        return {
            "adjustments": len(self.entries),
            "left_out": sum(item.left_out for item in self.items),
            "unmended": sum(not item.entry for item in self.items),
        }

    @property
    def content(self) -> str:
        """What the approver signs."""
        return self.model_dump_json(exclude={"signature", "decided_by", "rejection", "last_entry"})

    @property
    def proposal(self) -> str:
        """What its authors prepared."""
        return self.but(standing=None).content


def first_day(month: AnyMonth) -> date:
    month = month_of(month) if isinstance(month, date) else month
    if not (match := re.fullmatch(r"((?:19|2[0-9])[0-9]{2})-(0?[1-9]|1[0-2])", month.strip())):
        raise InputError("Write the month as its year and number, such as 2026-03.")
    return date(int(match[1]), int(match[2]), 1)


def month_key(month: date) -> str:
    """Stands for the month in a tombstone."""
    return f"close:{month_of(month)}"
