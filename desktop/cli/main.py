"""The `countersign` command. Exit 0 is done, 1 is refused or failed, 2 is wrong usage."""

import io
import os
import sys

import click

from desktop.cli import (
    archive,
    audit,
    backup,
    books,
    calibration,
    changes,
    clock,
    customers,
    decisions,
    demo,
    doctor,
    erasure,
    evaluation,
    explain,
    invoices,
    kb,
    mail_folders,
    models,
    payments,
    policy,
    postings,
    replies,
    users,
)
from desktop.cli.common import connect
from desktop.cli.launch import open_window
from desktop.cli.repeats import RefusingRepeats
from desktop.wording import LANGUAGES, set_language, translate_message
from engine.api import CODES, cause_of, disk_errors

TOLD: tuple[type[Exception], ...] = (*CODES.values(), UnicodeEncodeError)


@click.group(cls=RefusingRepeats, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="countersign-desk")
@click.pass_context
def countersign(context: click.Context) -> None:
    """Replies, payments and the books: offline, signed and audited. With no command, opens the window."""
    if not context.invoked_subcommand:
        context.exit(open_window(connect()))


for module in (
    archive,
    demo,
    doctor,
    clock,
    users,
    models,
    kb,
    policy,
    changes,
    calibration,
    replies,
    mail_folders,
    decisions,
    invoices,
    postings,
    payments,
    books,
    customers,
    erasure,
    evaluation,
    backup,
    audit,
    explain,
):
    for command in module.COMMANDS:
        countersign.add_command(command)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    language = os.environ.get("COUNTERSIGN_LANGUAGE", "en")
    set_language(language if language in LANGUAGES else "en")
    try:
        with disk_errors():
            countersign.main(arguments, prog_name="countersign")
    except TOLD as error:
        click.echo(translate_message(cause_of(error)), err=True)
        sys.exit(1)
