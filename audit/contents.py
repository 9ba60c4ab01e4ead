"""The files that a bundle's writer and verifier must agree on. docs/reference/audit-bundle.md is the specification."""

import hmac
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints

LOG, CHECKPOINT, DESCRIPTION = "data/log.jsonl", "data/checkpoint.txt", "data/bundle.json"
INCLUSION, CONSISTENCY = "data/inclusion.jsonl", "data/consistency.jsonl"
DISCLOSED = "data/disclosed/"
VERSIONS = {"kb": "data/kb/{}.json", "policy": "data/policy/{}.yaml"}  # each file's SHA-256 is its name

Hex = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]


def keyed_hash(key: bytes, text: str) -> str:
    return hmac.new(key, text.encode("utf-8", "surrogatepass"), "sha256").hexdigest()


class Content(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


class Description(Content):
    format: Literal[1] = 1
    organisation: str
    partial: bool
    disclosing: bool
    since: date | None = None
    until: date | None = None
    case: str | None = None

    def request(self, disclosed: int) -> dict[str, Any]:
        """The details of the export's own record."""
        scope = self.model_dump(mode="json", include={"partial", "since", "until", "case"}, exclude_none=True)
        return scope | {"disclosed": disclosed}


class Proof(Content):
    """That record `seq` is in the checkpoint's tree; or that the tree which ended with it is a prefix."""

    seq: int
    path: list[Hex]

    @property
    def hashes(self) -> list[bytes]:
        return [bytes.fromhex(each) for each in self.path]


class Text(Content):
    seq: int
    label: str
    text: str | None  # None for a wording that was replaced, and is no longer stored


class Disclosure(Content):
    case: str
    key: Hex
    texts: list[Text]
