"""Postings: the preview, batches for signature, reversals and exports."""

from datetime import date
from pathlib import Path

import click

from desktop.cli.common import DAY, PATH, emit, force_option, may_write, sign_in, warn
from desktop.cli.decisions import Shown, render_case
from desktop.cli.import_changes import changes_fields, changes_text
from desktop.cli.root import countersign
from desktop.client.local import Client
from desktop.wording import N_, day, money, tr
from desktop.wording import postings as words
from desktop.wording.explanations import printable
from engine.api import payments, to_decimal
from engine.api.payments import BatchItem, BatchPreview, BatchRow, BatchState, BatchView, Entry


@render_case.register
def _view(view: BatchView, whole: bool = False) -> Shown:
    fields, line = _batch(view)
    items = [_item(item, view) for item in view.items] if whole else []
    fields |= {"content": view.content} | ({"items": [each for each, _ in items]} if whole else {})
    lines = [line, *map(printable, words.notes(view)), *(text for _, text in items)]
    if view.changes:
        fields |= {"changes": changes_fields(view.changes), "reversed_by": view.reversed_by or None}
        lines += map(printable, [*words.remarks(view), *changes_text(view.changes, whole)])
    return fields, "\n".join(lines)


def emit_batch(case: BatchRow) -> None:
    emit(*_batch(case))
    warn(*map(printable, words.notes(case)))
    if case.state == BatchState.WAITING:
        say_how_to_sign(case.id)


def say_how_to_sign(case: str) -> None:
    how = N_("Read it with `countersign case show {case}`; an approver signs with `countersign approve {case}`.")
    warn(tr(how, case=case))


def _batch(case: BatchRow) -> Shown:
    batch = case.data
    totals = [
        {"currency": t.currency, "received": to_decimal(t.received, t.currency), "paid": to_decimal(t.paid, t.currency)}
        for t in batch.totals
    ]
    fields = {"case": case.id, "state": case.state, "reasons": case.reasons, **batch.model_dump(), "totals": totals}
    return fields, printable(f"{case.id}  {words.title(batch)}  {words.state(case.state)[0]}. {words.summary(batch)}")


def _item(item: BatchItem, of: BatchView | BatchPreview) -> Shown:
    lines = []
    for row in words.rows([item], of):
        if row.first:
            lines.append(f"{item.payment}  {day(row.entry.date)}  {row.entry.memo}  {row.who}".strip())
        side = tr("Debit") if row.line.amount > 0 else tr("Credit")
        lines.append(f"    {side:<7}{money(abs(row.line.amount), row.entry.currency):>20}  {row.where}")
    fields = {"payment": item.payment or None, "matched_by": item.matched_by, "again": item.payment in of.again}
    fields |= {"paid_on": item.paid_on.isoformat()} if item.paid_on else {}
    return {**fields, "entries": [*map(entry_fields, item.entries)]}, "\n".join(map(printable, lines))


def entry_fields(entry: Entry) -> dict[str, object]:
    lines = [
        {"account": line.account, "amount": to_decimal(line.amount, entry.currency), "memo": line.memo}
        for line in entry.lines
    ]
    return entry.model_dump(include={"key", "date", "currency", "memo"}) | {"lines": lines}


def _look(client: Client) -> BatchPreview:
    found = client(payments.preview_batch())
    for each in found.left_out:
        warn(tr("Left out: {cause}", cause=printable(words.left_out(each))))
    warn(*words.postponed(found.items))
    return found


@countersign.group()
def postings() -> None:
    """What matched payments put in the ledger."""


@postings.command()
def preview() -> None:
    """Show the entries that the matched payments would make. Nothing is stored."""
    found = _look(sign_in())
    for item in found.items:
        emit(*_item(item, found))
    if found.again:
        warn(words.posted_before(len(found.again)))
    warn(f"{tr(words.TITLES['post'], count=len(found.items))}. {words.sums(found.totals)}".strip())


@postings.command()
def prepare() -> None:
    """Send the previewed entries for a second signature, as one batch."""
    client = sign_in()
    _look(client)
    emit_batch(client(payments.prepare(seen=None)))


@postings.command("list")
def list_batches() -> None:
    """List batches, first those that need a person."""
    for case in sign_in()(payments.batches()):
        emit(*_batch(case))


@postings.command()
@click.argument("batch")
def withdraw(batch: str) -> None:
    """Take back a batch that waits for a signature."""
    emit_batch(sign_in()(payments.withdraw(batch)))


@postings.command()
@click.argument("batch")
def verify(batch: str) -> None:
    """Read back again a batch that was posted but not verified."""
    emit_batch(sign_in()(payments.recheck(batch)))


@postings.command()
@click.argument("payment")
@click.option("--reason", required=True, help="What was wrong. The approver reads it.")
def reverse(payment: str, reason: str) -> None:
    """Ask to reverse a posted payment, such as P-17. Once signed, it is back in review.

    The number of a batch that holds no payments, such as the import B-4, reverses it whole.
    """
    emit_batch(sign_in()(payments.reverse(payment, reason)))


@postings.command()
@click.argument("file", type=PATH)
@click.option("--since", type=DAY, help="The first day, as 2026-03-01.")
@click.option("--until", type=DAY, help="The last day.")
@click.option("--batch", help="Only what this batch posted.")
@force_option
def export(file: Path, since: date | None, until: date | None, batch: str | None, force: bool) -> None:
    """Write the ledger's lines to a .csv or .xlsx file."""
    client = sign_in()
    may_write(file, force)
    count = client(payments.export(file, since or date.min, until or date.max, batch))
    emit({"file": file, "lines": count}, tr("{count} line exported.", "{count} lines exported.", count=count))
