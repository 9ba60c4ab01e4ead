"""The top of the tree of commands, and the groups that several modules add to."""

import os
import sys

import click

from desktop.cli.common import connect
from desktop.cli.repeats import RefusingRepeats
from desktop.client.local import Client
from engine.api import RefusedError
from engine.api.setup import Demo


def has_display() -> bool:
    return sys.platform in {"win32", "darwin"} or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def open_window(client: Client, demo: Demo | None = None) -> int:
    """Qt is imported only here, so that other commands never need it."""
    if not has_display() and not os.environ.get("QT_QPA_PLATFORM"):
        raise RefusedError("There is no display to open the window on. `countersign --help` lists the commands.")
    try:
        from desktop.window.app import run
    except ImportError as error:
        raise RefusedError(
            "The window cannot start: {cause}. `countersign doctor` names what to install.", cause=error
        ) from None
    return run(client, demo)


@click.group(cls=RefusingRepeats, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="countersign-desk")
@click.pass_context
def countersign(context: click.Context) -> None:
    """Replies, payments and the books: offline, signed and audited. With no command, opens the window."""
    if not context.invoked_subcommand:
        context.exit(open_window(connect()))


@countersign.group("payments")
def payments_group() -> None:
    """Import bank statements and match their payments to invoices."""


@countersign.group("books")
def books_group() -> None:
    """Import, review, question and close the books."""
