"""The files of an import as they were given, so that it can be worked out again when it is signed."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from pydantic import ConfigDict

from engine.base import Value, today
from engine.formats.tables.layout import Answers, Layout
from engine.formats.text import MEGABYTE, read_bytes
from engine.ledger.importing.parsed_books import ImportOutcome, ParsedFile
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger

MAX_BYTES = 50 * MEGABYTE


@dataclass(frozen=True)
class Booked:
    outcome: ImportOutcome
    held: list[tuple[int, bool]]  # its invoices and bills, each with whether it is new
    changed: int  # those that the books hold with other content
    relied: list[str]  # the contents of entries that it left out, as an earlier import had them


class Source(Value):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    files: tuple[tuple[str, bytes], ...]
    kind: str | None
    currency: str
    answers: dict[str, Answers]
    earlier: tuple[Layout, ...]
    day: date  # on which its balances were true, unless a file says

    @property
    def digest(self) -> str:
        """Whatever the files' names and order."""
        return hashlib.sha256(b"".join(sorted(hashlib.sha256(data).digest() for _, data in self.files))).hexdigest()


class Reading:
    """Reads the files once, however often they are booked. The readers load when first needed."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def files(self) -> list[ParsedFile]:
        from engine.ledger.importing.file_kinds import read_contents

        source = self.source
        files = read_contents(source.files, source.kind, source.currency, source.answers, source.earlier)
        for paper in (each for found in files for each in found.papers):
            paper.as_of = source.day if paper.as_of == today() else paper.as_of
        return files

    @property
    def is_lists(self) -> bool:
        """Whether it holds invoices or bills and no chart or journal."""
        return not any(each.accounts or each.vouchers or each.kind in ("chart", "journal") for each in self.files)

    def book(self, ledger: Ledger, invoices: Invoices, waiting: Mapping[str, str] | None = None) -> Booked:
        """`waiting` has the batches in which accounts wait for a signature, by each account's folded id and name."""
        from engine.ledger.importing.booking import Booking

        return Booking(ledger, invoices, self.files, waiting or {}).run()


def contents_of(paths: Sequence[Path]) -> tuple[tuple[str, bytes], ...]:
    return tuple((path.name, read_bytes(path, MAX_BYTES)) for path in paths)
