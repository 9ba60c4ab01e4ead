"""Asking the audit log what happened, and why."""

from dataclasses import asdict
from datetime import datetime

import click

from desktop.cli.audit import audit, describe
from desktop.cli.common import emit, json_option, open_workspace
from desktop.cli.customers import DAY
from desktop.wording import explanations as words
from desktop.wording.steps import STEPS
from engine.base.errors import InputError
from engine.core.workflow.deciding import case_number
from engine.proof.explaining import PURPOSES


@audit.command()
@click.option("--case", help="Only this case's records.")
@click.option("--person", help="Only what this user did; `system` for automatic steps.")
@click.option("--step", help="Only this step, such as approve or sign_in.")
@click.option("--since", type=DAY, help="From this day.")
@click.option("--until", type=DAY, help="Up to and including this day.")
@click.option("--limit", type=click.IntRange(1, 10**9), default=100, show_default=True, help="The latest so many.")
@json_option
def log(
    case: str | None, person: str | None, step: str | None, since: datetime | None, until: datetime | None, limit: int
) -> None:
    """Print records, oldest first."""
    workspace, step = open_workspace(), step.strip().lower().replace("-", "_") if step else None
    first, last = since.date() if since else None, until.date() if until else None
    found = workspace.log_reader.records(
        workspace.user, case=case, actor=person, step=step, since=first, until=last, limit=limit
    )
    if step and not found and step not in STEPS:
        raise InputError("The log knows these steps: {steps}.", steps=", ".join(sorted(STEPS)))
    for record in reversed(found):
        emit(record.model_dump(mode="json") | {"hash": record.hash}, describe(record))


@audit.command()
@click.argument("case")
@click.option(
    "--reveal",
    type=click.Choice(PURPOSES, case_sensitive=False),
    help="Show the customer's text too, for this purpose. The log records that you read it.",
)
@json_option
def explain(case: str, reveal: str | None) -> None:
    """Say why a case came out as it did."""
    workspace = open_workspace()
    explaining, by = workspace.explanations, workspace.user
    found = explaining.reveal(by, case, reveal) if reveal else explaining.explain(by, case)
    sections = words.sections(found)
    # Indented, so that a customer's line cannot pass for a heading, and without what a terminal would obey.
    blocks = ["\n  ".join([each.title, *map(words.printable, "\n".join(each.lines).splitlines())]) for each in sections]
    fields = {"case": found.case, "state": found.state, "revealed": bool(reveal), "sections": [*map(asdict, sections)]}
    emit(fields, "\n\n".join([words.headline(found), *blocks]))


@audit.command()
@click.argument("case")
@json_option
def replay(case: str) -> None:
    """Run a reply's draft or a payment's decision again from what was stored, and compare."""
    workspace = open_workspace()
    found = workspace.explanations.replay(workspace.user, case)
    said = words.replayed(found)
    emit({"case": case_number(case), "result": found.result, "reason": found.reason, "message": said}, said)


COMMANDS = (audit,)
