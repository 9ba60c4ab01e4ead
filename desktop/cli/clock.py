"""The computer's clock, held against the audit log."""

from datetime import date

import click

from desktop.cli.common import DAY, emit, sign_in
from desktop.cli.root import countersign
from desktop.client.local import Client
from desktop.wording import moment, tr
from engine.api import now, sessions


@countersign.group()
def clock() -> None:
    """Whether today's date can be trusted."""


def report(client: Client) -> None:
    doubt, shown = client(sessions.clock_doubt()), now()
    state = "sure" if not doubt else "behind" if doubt.behind else "ahead"
    words = tr("The clock shows {time}, which is in doubt.", time=moment(shown))
    fields = {"state": state, "shown": shown.isoformat(), "expected": doubt and doubt.expected.isoformat()}
    emit(fields, words if doubt else tr("The clock shows {time}, and is trusted.", time=moment(shown)))


@clock.command()
def show() -> None:
    """Say whether the clock is behind the audit log, or far ahead of it."""
    report(sign_in())


@clock.command()
@click.argument("day", type=DAY)
def confirm(day: date) -> None:
    """Confirm that today is DAY, as the clock shows."""
    client = sign_in(quiet=True)
    client(sessions.confirm_clock(day))
    report(client)
