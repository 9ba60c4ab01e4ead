"""Postings: the preview, batches for signature, reversals and exports."""

from collections.abc import Collection, Mapping
from datetime import date, datetime
from pathlib import Path

import click

from desktop.cli.audit import DAY
from desktop.cli.common import PATH, emit, force_option, json_option, may_write, open_workspace, warn
from desktop.cli.decisions import Shown, render_case
from desktop.wording import postings as words
from desktop.wording.explanations import printable
from desktop.wording.figures import day, money
from desktop.wording.i18n import tr
from engine.base.money import to_decimal
from engine.core.workflow.definition import Case
from engine.ledger.records import Entry
from engine.payments.batches.builder import Preview
from engine.payments.batches.data import WAITING, Batch, Item
from engine.payments.batches.service import BatchView
from engine.workspace import Workspace


@render_case.register
def _view(view: BatchView, whole: bool = False) -> Shown:
    fields, line = _batch(view.case)
    items = [_item(item, view.accounts, view.again) for item in view.items] if whole else []
    fields |= {"content": view.content} | ({"items": [each for each, _ in items]} if whole else {})
    return fields, "\n".join([line, *map(printable, words.notes(view.case)), *(text for _, text in items)])


def emit_batch(case: Case[Batch]) -> None:
    emit(*_batch(case))
    for note in words.notes(case):
        warn(printable(note))
    if case.state == WAITING:
        say_how_to_sign(case.id)


def say_how_to_sign(case: str) -> None:
    warn(
        tr(
            "Read it with `countersign case show {case}`; an approver signs with `countersign approve {case}`.",
            case=case,
        )
    )


def _batch(case: Case[Batch]) -> Shown:
    batch = case.data
    totals = [
        {"currency": t.currency, "received": to_decimal(t.received, t.currency), "paid": to_decimal(t.paid, t.currency)}
        for t in batch.totals
    ]
    fields = {"case": case.id, "state": case.state, "reasons": case.reasons, **batch.model_dump(), "totals": totals}
    return fields, f"{case.id}  {words.title(batch)}  {words.state(case)}. {words.summary(batch)}"


def _item(item: Item, accounts: Mapping[str, str], again: Collection[str]) -> Shown:
    lines = []
    for row in words.rows([item], accounts, again):
        if row.first:
            lines.append(f"{item.payment}  {day(row.entry.date)}  {row.entry.memo}  {row.who}".strip())
        side = tr("Debit") if row.line.amount > 0 else tr("Credit")
        lines.append(f"    {side:<7}{money(abs(row.line.amount), row.entry.currency):>20}  {row.where}")
    fields = {"payment": item.payment or None, "matched_by": item.matched_by, "again": item.payment in again}
    return {**fields, "entries": [*map(entry_fields, item.entries)]}, "\n".join(map(printable, lines))


def entry_fields(entry: Entry) -> dict[str, object]:
    lines = [
        {"account": line.account, "amount": to_decimal(line.amount, entry.currency), "memo": line.memo}
        for line in entry.lines
    ]
    return entry.model_dump(include={"key", "date", "currency", "memo"}) | {"lines": lines}


def _look(workspace: Workspace) -> Preview:
    found = workspace.batches.preview(workspace.user)
    for each in found.left_out:
        warn(tr("Left out: {cause}", cause=printable(words.left_out(each))))
    return found


@click.group()
def postings() -> None:
    """What matched payments put in the ledger."""


@postings.command()
@json_option
def preview() -> None:
    """Show the entries that the matched payments would make. Nothing is stored."""
    workspace = open_workspace()
    found, accounts = _look(workspace), workspace.financial_statements.view(workspace.user).account_names()
    for item in found.items:
        emit(*_item(item, accounts, found.again))
    if found.again:
        warn(words.posted_before(len(found.again)))
    warn(f"{tr(words.TITLES['post'], count=len(found.items))}. {words.sums(found.totals)}".strip())


@postings.command()
@json_option
def prepare() -> None:
    """Send the previewed entries for a second signature, as one batch."""
    workspace = open_workspace()
    _look(workspace)
    emit_batch(workspace.batches.prepare(workspace.user))


@postings.command("list")
@json_option
def list_batches() -> None:
    """List batches, first those that need a person."""
    workspace = open_workspace()
    for case in workspace.batches.listing(workspace.user):
        emit(*_batch(case))


@postings.command()
@click.argument("batch")
@json_option
def withdraw(batch: str) -> None:
    """Take back a batch that waits for a signature."""
    workspace = open_workspace()
    emit_batch(workspace.batches.withdraw(workspace.user, batch))


@postings.command()
@click.argument("batch")
@json_option
def verify(batch: str) -> None:
    """Read back again a batch that was posted but not verified."""
    workspace = open_workspace()
    emit_batch(workspace.batches.recheck(workspace.user, batch))


@postings.command()
@click.argument("payment")
@click.option("--reason", required=True, help="What was wrong. The approver reads it.")
@json_option
def reverse(payment: str, reason: str) -> None:
    """Ask to reverse a posted payment, such as P-17. Once signed, it is back in review.

    The number of a batch that applied credit reverses that.
    """
    workspace = open_workspace()
    emit_batch(workspace.batches.reverse(workspace.user, payment, reason))


@postings.command()
@click.argument("file", type=PATH)
@click.option("--since", type=DAY, help="The first day, as 2026-03-01.")
@click.option("--until", type=DAY, help="The last day.")
@click.option("--batch", help="Only what this batch posted.")
@force_option
@json_option
def export(file: Path, since: datetime | None, until: datetime | None, batch: str | None, force: bool) -> None:
    """Write the ledger's lines to a .csv or .xlsx file."""
    workspace = open_workspace()
    may_write(file, force)
    days = since.date() if since else date.min, until.date() if until else date.max
    count = workspace.batches.export(workspace.user, file, *days, batch)
    emit({"file": file, "lines": count}, tr("Lines exported: {count}.", count=count))


COMMANDS = (postings,)
