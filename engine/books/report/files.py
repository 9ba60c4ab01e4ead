"""Handing out a management report as a file."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path

from engine.base.errors import InputError
from engine.base.person import Person
from engine.books.report.figures import ManagementReport
from engine.ledger.invoices import Invoices
from engine.ledger.periods import month_of
from engine.store.exports import check_target
from engine.store.files import write_atomically


def export(
    invoices: Invoices,
    by: Person,
    report: ManagementReport,
    path: Path,
    formats: Mapping[str, Callable[[ManagementReport], bytes]],
) -> None:
    """The record commits before the file exists, so that no export goes unrecorded."""
    if (kind := path.suffix.lower().removeprefix(".")) not in formats:
        raise InputError("End the file's name with .pdf or .xlsx.")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError("Name a file in a folder that exists, such as report.pdf.")
    check_target(path, invoices.store.home)
    content = formats[kind](report)
    invoices.audit_log.record(
        by.name,
        "report_export",
        "done",
        case=report.signed.case if report.signed else None,
        fingerprints={"books": report.fingerprint, "file": hashlib.sha256(content).hexdigest()},
        details={"format": kind, "month": month_of(report.month)},
        signer=by,
    )
    write_atomically(path.resolve(), content)
