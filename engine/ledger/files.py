"""Books in and out: who may, in one transaction, and with an audit record. The readers load when first needed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from engine.base.errors import ConflictError, InputError
from engine.base.person import Person, Role
from engine.core import layouts
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.workflow.memory import uncollected
from engine.formats.tables.layout import Answers
from engine.ledger.invoices import READERS, Invoices
from engine.store.exports import check_target
from engine.store.files import write_atomically

if TYPE_CHECKING:
    from engine.ledger.exporting.export_result import Written
    from engine.ledger.importing.booking import Outcome
    from engine.ledger.importing.parsed_books import Found


@dataclass(frozen=True)
class Preview:
    files: list["Found"]
    outcome: "Outcome"
    currency: str  # the books' own, when the files were read


class _TrialOverError(Exception):
    """Takes back a preview's transaction."""


class BooksFiles(Service):
    def __init__(self, core: Core, invoices: Invoices) -> None:
        super().__init__(core)
        self.invoices, self.ledger = invoices, invoices.ledger

    @uncollected()
    def preview(
        self,
        by: Person,
        paths: Sequence[Path],
        kind: str | None = None,
        currency: str = "",
        answers: Mapping[str, Answers] | None = None,
    ) -> Preview:
        """Books the files and takes that back, so it fails wherever the import would."""
        files, own = self._read(by, paths, kind, currency, answers), self.ledger.currency
        with suppress(_TrialOverError), self.store.bulk():
            outcome = self._book(files)
            raise _TrialOverError
        return Preview(files, outcome, own)

    @uncollected()
    def take(self, by: Person, preview: Preview, *, anyway: bool = False) -> "Outcome":
        """`anyway` accepts the doubts that the preview showed, and no others."""
        self.users.require(by, Role.BOOKKEEPER)
        accepted = list(map(str, preview.outcome.doubts))
        with self.store.bulk():
            outcome = self._take(by, preview.files, anyway)
            if preview.currency not in ("", outcome.currency) or any(str(d) not in accepted for d in outcome.doubts):
                raise ConflictError("The books changed after the preview. Nothing was imported: preview it again.")
        return outcome

    @uncollected()
    def import_files(
        self,
        by: Person,
        paths: Sequence[Path],
        kind: str | None = None,
        currency: str = "",
        answers: Mapping[str, Answers] | None = None,
        *,
        anyway: bool = False,
    ) -> "Outcome":
        """All of the files or none. `currency` is for those that name none; the books' own is assumed otherwise."""
        return self._take(by, self._read(by, paths, kind, currency, answers), anyway)

    @needs(*READERS)
    def adjusted_months(self, by: Person) -> list[str]:
        """The months that have signed adjustments, the latest first."""
        query = "SELECT DISTINCT substr(date, 1, 7) FROM entries WHERE kind = 'adjustment' ORDER BY 1 DESC"
        return [month for (month,) in self.store.db.execute(query)]

    def export_quickbooks(
        self, by: Person, path: Path, month: date | None = None, *, day_first: bool = False
    ) -> "Written":
        """Signed adjustments: all, or those of the month that holds `month`."""
        from engine.ledger.exporting.quickbooks import adjustments

        self._may_export(by, path)
        return self._save(by, path, "quickbooks", adjustments(self.ledger, month, day_first))

    @uncollected()
    def export_beancount(self, by: Person, path: Path) -> "Written":
        from engine.ledger.exporting.beancount import whole_ledger

        self._may_export(by, path)
        return self._save(by, path, "beancount", whole_ledger(self.invoices))

    def _read(
        self, by: Person, paths: Sequence[Path], kind: str | None, currency: str, answers: Mapping[str, Answers] | None
    ) -> list["Found"]:
        from engine.ledger.importing.reading import read_files

        self.users.require(by, Role.BOOKKEEPER)
        return read_files(paths, kind, currency.strip() or self.ledger.currency, answers, layouts.earlier(self.store))

    def _book(self, files: Sequence["Found"]) -> "Outcome":
        from engine.ledger.importing.booking import Booking

        return Booking(self.invoices, files).run()

    def _take(self, by: Person, files: Sequence["Found"], anyway: bool) -> "Outcome":
        with self.store.bulk():
            self.users.require(by, Role.BOOKKEEPER)
            outcome = self._book(files)
            if outcome.doubts and not anyway:
                raise InputError(
                    "{cause} Nothing was imported. If that is as it should be, import anyway (--anyway).",
                    cause=outcome.doubts[0],
                )
            counts = {"files": len(files), "new": outcome.new, "doubts": len(outcome.doubts)}
            counts["known"] = sum(each.known for each in outcome.files)
            self._record(by, "books_import", counts)
            for found in files:
                layouts.remember(self.store, found.coverage)
        return outcome

    @needs(*READERS)
    def _may_export(self, by: Person, path: Path) -> None:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError("Name a file in a folder that exists.")
        check_target(path, self.store.home)

    def _save(self, by: Person, path: Path, form: str, written: "Written") -> "Written":
        """The record commits before the file exists, so that no export goes unrecorded."""
        self._record(by, "books_export", {"format": form, "count": written.entries})
        write_atomically(path.resolve(), written.text.encode())
        return written

    def _record(self, by: Person, action: str, details: dict[str, int] | dict[str, object]) -> None:
        marks = {"books": self.ledger.fingerprint()}
        self.audit_log.record(by.name, action, "done", fingerprints=marks, details=details, signer=by)
