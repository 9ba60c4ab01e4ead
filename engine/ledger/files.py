"""Books in and out: who may, in one transaction, and with an audit record. The readers load when first needed."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Literal

from engine.base import ConflictError, InputError, Person, Role, Value
from engine.core import Core, Service, layouts, needs
from engine.formats.tables.layout import Answers
from engine.ledger.exporting import ExportResult
from engine.ledger.importing.parsed_books import ImportOutcome, ParsedFile
from engine.ledger.invoices import READERS, Invoices
from engine.ledger.journal import Ledger
from engine.store.exports import check_outside
from engine.store.files import write_atomically

ExportForm = Literal["quickbooks", "beancount"]
ByFile = Mapping[str, Answers] | None


class ImportPreview(Value):
    id: str
    outcome: ImportOutcome
    currency: str  # the books' own, when the files were read


class _TrialOverError(Exception):
    """Takes back a preview's transaction."""


class BooksFiles(Service):
    def __init__(self, core: Core, ledger: Ledger, invoices: Invoices) -> None:
        super().__init__(core)
        self.ledger, self.invoices = ledger, invoices
        self._previewed: dict[str, tuple[str, list[ParsedFile]]] = {}  # each person's latest, with its id

    @needs(Role.BOOKKEEPER)
    def preview(
        self, by: Person, paths: list[Path], kind: str | None = None, currency: str = "", answers: ByFile = None
    ) -> ImportPreview:
        """Books the files and takes that back, so it fails wherever the import would."""
        files, own, name = self._read(paths, kind, currency, answers), self.ledger.currency, secrets.token_hex()
        with suppress(_TrialOverError), self.store.bulk():
            outcome = self._book(files)
            raise _TrialOverError
        self._previewed[by.name] = name, files
        return ImportPreview(id=name, outcome=outcome, currency=own)

    @needs(Role.BOOKKEEPER)
    def commit(self, by: Person, seen: ImportPreview, *, anyway: bool = False) -> ImportOutcome:
        """`anyway` accepts the doubts that the preview showed, and no others."""
        stale = ConflictError("The books changed after the preview. Nothing was imported: preview it again.")
        name, files = self._previewed.get(by.name, ("", []))
        if name != seen.id:
            raise stale
        with self.store.bulk():
            outcome = self._commit(by, files, anyway)
            if seen.currency not in ("", outcome.currency) or any(d not in seen.outcome.doubts for d in outcome.doubts):
                raise stale
        self._previewed.pop(by.name, None)
        return outcome

    @needs(Role.BOOKKEEPER)
    def import_files(
        self,
        by: Person,
        paths: list[Path],
        kind: str | None = None,
        currency: str = "",
        answers: ByFile = None,
        anyway: bool = False,
    ) -> ImportOutcome:
        """All of the files or none. `currency` is for those that name none; the books' own is assumed otherwise."""
        return self._commit(by, self._read(paths, kind, currency, answers), anyway)

    @needs(*READERS)
    def adjusted_months(self, by: Person) -> list[date]:
        """The months that have signed adjustments, the latest first."""
        query = "SELECT DISTINCT date(date, 'start of month') FROM entries WHERE kind = 'adjustment' ORDER BY 1 DESC"
        return [date.fromisoformat(first) for (first,) in self.store.db.execute(query)]

    @needs(*READERS)
    def export(
        self, by: Person, form: ExportForm, path: Path, month: date | None = None, day_first: bool = False
    ) -> ExportResult:
        """Beancount gets the whole ledger, and QuickBooks signed adjustments: all, or those of this day's month."""
        from engine.ledger.exporting import beancount, quickbooks

        if path.is_dir() or not path.parent.is_dir():
            raise InputError("Name a file in a folder that exists.")
        check_outside(path, self.store.home)
        if form == "quickbooks":
            text, result = quickbooks.adjustments(self.ledger, month, day_first)
        else:
            text, result = beancount.whole_ledger(self.ledger, self.invoices)
        # The record commits before the file exists, so that no export goes unrecorded.
        self._record(by, "books_export", {"format": form, "count": result.entries})
        write_atomically(path.resolve(), text.encode())
        return result

    def _read(self, paths: Sequence[Path], kind: str | None, currency: str, answers: ByFile) -> list[ParsedFile]:
        from engine.ledger.importing.file_kinds import read_files

        return read_files(paths, kind, currency.strip() or self.ledger.currency, answers, layouts.earlier(self.store))

    def _book(self, files: Sequence[ParsedFile]) -> ImportOutcome:
        from engine.ledger.importing.booking import Booking

        return Booking(self.ledger, self.invoices, files).run()

    def _commit(self, by: Person, files: Sequence[ParsedFile], anyway: bool) -> ImportOutcome:
        with self.store.bulk():
            self.users.require(by, Role.BOOKKEEPER)  # again, under the write lock
            outcome = self._book(files)
            if outcome.doubts and not anyway:
                raise InputError(
                    "{cause} Nothing was imported. If that is as it should be, import anyway (--anyway).",
                    cause=outcome.doubts[0],
                )
            counts = {"files": len(files), "new": outcome.new, "doubts": len(outcome.doubts), "known": outcome.known}
            self._record(by, "books_import", counts)
            for found in files:
                layouts.remember(self.store, found.coverage)
        return outcome

    def _record(self, by: Person, action: str, details: Mapping[str, object]) -> None:
        marks = {"books": self.ledger.fingerprint()}
        self.audit_log.record(by.name, action, "done", fingerprints=marks, details=details, signer=by)
