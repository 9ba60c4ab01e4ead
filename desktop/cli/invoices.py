"""Invoices into the books, what is left to pay on them, and cancelling a wrong one."""

from dataclasses import asdict
from pathlib import Path

import click

from desktop import posting_words as words
from desktop.cli.common import PATH, emit, json_option, sign_in
from desktop.cli.postings import emit_batch
from desktop.explain_words import printable
from desktop.i18n import tr
from desktop.money_words import day, money
from engine.books.money import to_decimal


@click.group()
def invoices() -> None:
    """Invoices and credit notes in the books."""


@invoices.command("import")
@click.argument("file", type=PATH)
@click.option("--currency", default="", help="For a file that names none, such as EUR.")
@click.option("--skip-changed", is_flag=True, help="Go on past numbers that the books hold with other content.")
@json_option
def import_invoices(file: Path, currency: str, skip_changed: bool) -> None:
    """Book the invoices of a CSV or XLSX file: all that are new, or none."""
    workspace = sign_in()
    added = workspace.documents.import_file(workspace.user, file, currency=currency, skip_changed=skip_changed)
    emit(asdict(added), words.added(added))


@invoices.command("list")
@click.option("--open", "only_open", is_flag=True, help="Only those with something left to pay.")
@json_option
def list_invoices(only_open: bool) -> None:
    """List invoices, with what is left to pay after posted payments."""
    workspace = sign_in()
    for each in workspace.documents.listing(workspace.user, only_open=only_open):
        fields = each.model_dump(include={"number", "date", "due", "currency", "account", "cancelled"})
        fields |= {"customer": each.party, "amount": to_decimal(each.amount, each.currency)}
        left = tr("cancelled") if each.cancelled else tr("left to pay: {sum}", sum=money(each.open, each.currency))
        line = f"{each.number}  {day(each.date)}  {each.party}  {money(each.amount, each.currency)}  {left}"
        emit(fields | {"open": to_decimal(each.open, each.currency)}, printable(line))


@invoices.command()
@click.argument("number")
@click.option("--reason", required=True, help="What was wrong. The approver reads it.")
@click.option("--year", type=int, default=0, help="Where several years have this number.")
@json_option
def cancel(number: str, reason: str, year: int) -> None:
    """Ask to reverse a wrong invoice. Once signed, a corrected one can be imported under its number."""
    workspace = sign_in()
    emit_batch(workspace.batches.cancel(workspace.user, workspace.documents.numbered(number, year=year).id, reason))


COMMANDS = (invoices,)
