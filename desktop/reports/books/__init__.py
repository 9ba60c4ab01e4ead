"""The management report of a closed month, as PDF or XLSX in the interface's language."""

from base64 import b64encode
from importlib import import_module
from pathlib import Path

from engine.api import books
from engine.api.calls import Request

FORMATS = {".pdf": "pdf", ".xlsx": "xlsx"}  # each loads when it is needed, since a PDF needs Qt's libraries


def export(report: books.ManagementReport, path: Path) -> Request[int]:
    """Lays the report out as the file's suffix says. The engine writes and records the file, or refuses its name."""
    module = FORMATS.get(path.suffix.lower())
    content = import_module(f"{__name__}.{module}").render(report) if module else b""
    return books.export_report(report.month, path, b64encode(content).decode(), seen=report.fingerprint)
