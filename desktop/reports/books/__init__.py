"""The management report of a closed month, as PDF or XLSX in the interface's language."""

from datetime import date
from pathlib import Path

from engine.base.person import Person
from engine.books.report.figures import ManagementReport
from engine.workspace import Workspace


def write(workspace: Workspace, by: Person, month: date, path: Path) -> ManagementReport:
    """The format follows the file's suffix. A month that is not closed has no report."""
    return workspace.closes.export_report(by, month, path, {"pdf": _pdf, "xlsx": _xlsx})


def _pdf(report: ManagementReport) -> bytes:
    from desktop.reports.books.pdf import render  # the other commands must not need Qt's libraries

    return render(report)


def _xlsx(report: ManagementReport) -> bytes:
    from desktop.reports.books.xlsx import render

    return render(report)
