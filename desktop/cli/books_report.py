"""`books report`."""

from datetime import datetime
from pathlib import Path

import click

from desktop.cli.common import PATH, emit, force_option, json_option, may_write, open_workspace, warn
from desktop.wording import closes
from desktop.wording.i18n import tr
from engine.ledger.periods import month_of


@click.command()
@click.argument("month", type=click.DateTime(["%Y-%m"]), metavar="YYYY-MM")
@click.argument("file", type=PATH)
@force_option
@json_option
def report(month: datetime, file: Path, force: bool) -> None:
    """Write a closed month's management report to a .pdf or .xlsx file."""
    from desktop.reports.books import write

    workspace = open_workspace()
    may_write(file, force)
    written = write(workspace, workspace.user, month.date(), file)
    if later := workspace.closes.drift(workspace.user, month.date()):
        warn(closes.drift(len(later)))
    fields = {"month": month_of(written.month), "file": file, "books": written.fingerprint}
    emit(fields | {"left_out": written.left_out}, tr("The management report is in {file}.", file=file))


COMMANDS = (report,)
