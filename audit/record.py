"""One record of the log, and the one way to spell it. docs/reference/audit-log.md is the specification."""

import hashlib
from datetime import UTC, datetime
from typing import Annotated, Literal

import rfc8785
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StringConstraints

GENESIS = "0" * 64
MAX_LINE_BYTES = 65_536

# The records that bring a public key into the log, and the actor who signs with the recovery code's key.
USER_ADD = "user_add"
USER_RECOVER = "user_recover"
RECOVERY = "recovery"
# The record that names the key which signs checkpoints and bundles from there on.
LOG_KEY = "audit_key"
# The record that ends a bundle, and the one after which a restored or accepted log goes on under a new name.
EXPORT = "audit_export"
NEW_HISTORY = "history_begin"

Code = Annotated[str, StringConstraints(max_length=256)]
# Below U+10000, order by code point is RFC 8785's order by UTF-16 unit, so any JSON library sorts these alike.
Label = Annotated[str, StringConstraints(pattern=r"^[ -\uFFFF]+$", max_length=64)]
Whole = Annotated[int, Field(strict=True, gt=-(2**53), lt=2**53)]
Scalar = Code | StrictBool | Whole
Detail = Scalar | list[Scalar]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    # In canonical order, which `is_canonical` relies on.
    actor: Code
    case: Code | None = None
    details: dict[Label, Detail] = Field(default_factory=dict)
    fingerprints: dict[Label, Code] = Field(default_factory=dict)
    format: Literal[1] = 1
    personal_data: dict[Label, Whole] = Field(default_factory=dict)
    prev: Code
    reasons: tuple[Code, ...] = ()
    seq: Whole
    signature: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{128}$")] | None = None
    step: Code
    tenant: Code
    texts: dict[Label, Code] = Field(default_factory=dict)
    time: Annotated[str, StringConstraints(pattern=r"^[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}\.[0-9]{3}Z$")]
    verdict: Code

    def line(self) -> bytes:
        return rfc8785.dumps(self.model_dump(exclude=None if self.signature else {"signature"}))

    def signed_bytes(self) -> bytes:
        """The line without its signature: who, what, with what meaning, when and after which history."""
        return rfc8785.dumps(self.model_dump(exclude={"signature"}))

    @property
    def hash(self) -> str:
        return line_hash(self.line())

    def is_canonical(self, line: bytes) -> bool:
        """Says `line == self.line()` for the line that this record was read from, many times faster."""
        return line == self.quick_line()

    def quick_line(self) -> bytes | None:
        """The same as `line`, many times faster, but only where the keys are in order already."""
        maps = (self.details, self.fingerprints, self.personal_data, self.texts)
        if any(len(keys) > 1 and list(keys) != sorted(keys) for keys in maps):
            return None
        return self.__pydantic_serializer__.to_json(self, exclude=None if self.signature else {"signature"})


def line_hash(line: bytes) -> str:
    return hashlib.sha256(line).hexdigest()


def timestamp(moment: datetime) -> str:
    """Fixed width, so that order as text is order in time."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
