"""`payments imports` and `payments take-back`: what has been imported, and undoing a wrong import."""

from dataclasses import asdict, astuple

import click

from desktop.cli.common import agrees, emit, sign_in, warn
from desktop.cli.root import payments_group
from desktop.wording import imports as words
from desktop.wording import tr
from engine.api import RefusedError, payments, to_decimal


def _fields(found: payments.Import) -> dict[str, object]:
    sums = [
        {"currency": code, "plus": to_decimal(plus, code), "minus": to_decimal(minus, code)}
        for code, plus, minus in map(astuple, found.sums)
    ]
    times = {"at": found.at.isoformat(), "taken_back_at": found.taken_back_at and found.taken_back_at.isoformat()}
    return asdict(found) | times | {"sums": sums, "taken_back_by": found.taken_back_by or None}


@payments_group.command("imports")
def list_imports() -> None:
    """List imported statements and lists of invoices or bills, the newest first."""
    found = sign_in()(payments.imports())
    for each in found:
        emit(_fields(each), f"{each.number}  {words.summary(each)} · {words.standing(each)}")
    if not found:
        warn(tr("Nothing has been imported yet."))


@payments_group.command("take-back")
@click.argument("number", type=int)
@click.option("--dry-run", is_flag=True, help="Only show what it would do.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def take_back(number: int, dry_run: bool, yes: bool) -> None:
    """Take back a whole statement or list of invoices or bills, by its number in `payments imports`."""
    client = sign_in()
    found, told = client(payments.preview_take_back(number))
    fields = {"number": number, "kind": found.kind} | asdict(told)
    fields["kept"] = [{"number": other, "count": count} for other, count in told.kept.items()]
    asked = "\n".join([words.summary(found), *words.consequences(found, told)])
    if dry_run:
        emit(fields, asked)
        return
    if not yes:
        warn(asked)
        if not agrees(tr("Take back import {number}?", number=number)):
            raise RefusedError("Nothing was taken back. To take it back without being asked, add --yes.")
    client(payments.take_back(number, told))
    emit(fields, "\n".join(words.taken_back(found, told)))
