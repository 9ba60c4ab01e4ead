"""Reading and checking the audit log."""

from datetime import datetime

import click

from audit.record import Record
from desktop import labels
from desktop.cli.common import emit, json_option, sign_in
from desktop.i18n import tr


@click.group()
def audit() -> None:
    """The audit log."""


def describe(record: Record) -> str:
    what = f"{labels.step(record.step)}: {labels.verdict(record.verdict).lower()}"
    signed = f" ({tr('signed')})" if record.signature else ""
    when = datetime.fromisoformat(record.time).astimezone()
    return f"{record.seq:>5}  {when:%Y-%m-%d %H:%M:%S}  {record.case or '':<6} {record.actor:<10} {what}{signed}"


@audit.command()
@json_option
def verify() -> None:
    """Check the whole chain and every signature in it."""
    workspace = sign_in()
    report = workspace.history.verify(workspace.user)
    fields = {"ok": report.ok, "records": report.records, "head": report.head, "first_bad": report.first_bad}
    passed = tr("The chain is verified. Records: {count}.", count=report.records)
    emit(fields, passed if report.ok else tr("The chain is broken."))
    if report.problem:
        raise report.problem


COMMANDS = (audit,)
