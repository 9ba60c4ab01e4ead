"""Asking the audit log what happened, and why."""

from dataclasses import asdict
from datetime import date

import click

from desktop.cli.audit import audit, describe
from desktop.cli.common import DAY, emit, sign_in
from desktop.wording import explanations as words
from desktop.wording.steps import STEPS
from engine.api import InputError, cases
from engine.api.audit import records


@audit.command()
@click.option("--case", help="Only this case's records.")
@click.option("--person", help="Only what this user did; `system` for automatic steps.")
@click.option("--step", help="Only this step, such as approve or sign_in.")
@click.option("--since", type=DAY, help="From this day.")
@click.option("--until", type=DAY, help="Up to and including this day.")
@click.option("--limit", type=click.IntRange(1, 10**9), default=100, show_default=True, help="The latest so many.")
def log(
    case: str | None, person: str | None, step: str | None, since: date | None, until: date | None, limit: int
) -> None:
    """Print records, oldest first."""
    step = step.strip().lower().replace("-", "_") if step else None
    found = sign_in()(records(case=case, actor=person, step=step, since=since, until=until, limit=limit))
    if step and not found and step not in STEPS:
        raise InputError("The log knows these steps: {steps}.", steps=", ".join(sorted(STEPS)))
    for record in reversed(found):
        emit(record.model_dump(mode="json") | {"hash": record.hash}, describe(record))


@audit.command()
@click.argument("case")
@click.option(
    "--reveal",
    type=click.Choice(cases.PURPOSES, case_sensitive=False),
    help="Show the customer's text too, for this purpose. The log records that you read it.",
)
def explain(case: str, reveal: str | None) -> None:
    """Say why a case came out as it did."""
    found = sign_in()(cases.explain(case, reveal))
    sections = words.sections(found)
    # Indented, so that a customer's line cannot pass for a heading, and without what a terminal would obey.
    blocks = ["\n  ".join([each.title, *map(words.printable, "\n".join(each.lines).splitlines())]) for each in sections]
    fields = {"case": found.case, "state": found.state, "revealed": bool(reveal), "sections": [*map(asdict, sections)]}
    emit(fields, "\n\n".join([words.headline(found), *blocks]))


@audit.command()
@click.argument("case")
def replay(case: str) -> None:
    """Run a reply's draft or a payment's decision again from what was stored, and compare."""
    found = sign_in()(cases.replay(case))
    said = words.replayed(found)
    emit({"case": cases.case_number(case), "result": found.result, "reason": found.reason, "message": said}, said)
