"""The `countersign` command. Exit 0 is done, 1 is refused or failed, 2 is wrong usage."""

import io
import os
import sys

import click

from desktop.cli import (  # noqa: F401 - each adds its commands
    archive,
    audit,
    backup,
    booking,
    books_bank,
    books_close,
    books_entries,
    books_files,
    books_journal,
    books_questions,
    books_review,
    books_vat,
    calibration,
    changes,
    clock,
    customers,
    decisions,
    demo,
    doctor,
    erasure,
    evaluation,
    imports,
    invoices,
    kb,
    mail_folders,
    models,
    payment_calibration,
    payments,
    policy,
    postings,
    replies,
    users,
)
from desktop.cli.root import countersign
from desktop.wording import LANGUAGES, set_language, translate_message
from engine.api import CODES, cause_of, disk_errors

TOLD: tuple[type[Exception], ...] = (*CODES.values(), UnicodeEncodeError)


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
