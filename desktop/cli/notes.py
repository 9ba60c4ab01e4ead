"""Replies from a note, and taking what the message proposes."""

import click

from desktop.cli.common import json_option, open_workspace
from desktop.cli.decisions import seen_option
from desktop.cli.replies import case_group, report


@click.command("from-note")
@click.argument("case")
@click.argument("text")
@click.option("--polish/--no-polish", default=True, help="Whether the model may turn shorthand into sentences.")
@seen_option
@json_option
def from_note(case: str, text: str, polish: bool, seen: str | None) -> None:
    """Write the reply from a note, such as "moved to Tue 14:30, no fee"."""
    workspace = open_workspace()
    report(workspace.replies.from_note(workspace.user, case, text, polish=polish, seen=seen))


@click.command()
@click.argument("case")
@seen_option
@json_option
def confirm(case: str, seen: str | None) -> None:
    """Fill the open blanks with the values proposed from the customer's message."""
    workspace = open_workspace()
    report(workspace.replies.confirm(workspace.user, case, seen=seen))


@click.command()
@click.argument("case")
@click.argument("name")
@seen_option
@json_option
def snippet(case: str, name: str, seen: str | None) -> None:
    """Add one of the policy's snippets to the reply."""
    workspace = open_workspace()
    report(workspace.replies.add_snippet(workspace.user, case, name, seen=seen))


for command in (from_note, confirm, snippet):
    case_group.add_command(command)

COMMANDS = ()
