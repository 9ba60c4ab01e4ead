"""Invoices and bills into the books, what is left to pay on them, customers' credit, and cancelling a wrong one."""

from pathlib import Path

import click

from desktop.cli.books_vat import tell_currency
from desktop.cli.common import PATH, emit, sign_in, warn
from desktop.cli.postings import emit_batch
from desktop.cli.root import countersign
from desktop.cli.tables import Said, table_options, tell
from desktop.wording import day, money, tables, tr, translate_message
from desktop.wording import postings as words
from desktop.wording.explanations import printable
from engine.api import payments, to_decimal


@countersign.group()
def invoices() -> None:
    """Invoices and credit notes in the books."""


@countersign.group()
def bills() -> None:
    """Vendors' bills and credit notes in the books."""


def _add_import_and_list(group: click.Group, kind: payments.DocumentKind, party: str) -> None:
    @group.command("import", help=f"Book the {group.name} of a CSV or XLSX file: all that are new, or none.")
    @click.argument("file", type=PATH)
    @click.option("--currency", default="", help="For a file that names none, such as EUR.")
    @click.option("--skip-changed", is_flag=True, help="Go on past numbers that the books hold with other content.")
    @table_options
    def import_file(file: Path, currency: str, skip_changed: bool, said: Said) -> None:
        client = sign_in()
        found = client(payments.preview_invoices(file, kind, currency, said.about(file)))
        tell(found.coverage)
        added = client(payments.import_invoices(found.id, skip_changed=skip_changed))
        notes = [*tables.left_out(found.coverage), *map(translate_message, added.notes)]
        emit(vars(added) | {"notes": notes}, printable(words.added(added)))
        tell_currency(client)

    @group.command("list", help=f"List {group.name}, with what is left to pay after posted payments.")
    @click.option("--open", "only_open", is_flag=True, help="Only those with something left to pay.")
    def list_all(only_open: bool) -> None:
        for each in sign_in()(payments.invoices(kind, only_open=only_open)):
            fields = each.model_dump(include={"number", "date", "due", "currency", "account", "cancelled"})
            fields |= {party: each.party, "amount": to_decimal(each.amount, each.currency)}
            fields |= {
                "net": to_decimal(each.amount - each.tax, each.currency),
                "tax": to_decimal(each.tax, each.currency),
            }
            left = tr("cancelled") if each.cancelled else tr("left to pay: {sum}", sum=money(each.open, each.currency))
            line = f"{each.number}  {day(each.date)}  {each.party}  {money(each.amount, each.currency)}  {left}"
            emit(fields | {"open": to_decimal(each.open, each.currency)}, printable(line))


_add_import_and_list(invoices, "invoice", "customer")
_add_import_and_list(bills, "bill", "vendor")


@bills.command("cancel")
@click.argument("number")
@click.option("--reason", required=True, help="What was wrong. The approver reads it.")
@click.option("--vendor", default="", help="Where several vendors have this number.")
@click.option("--year", type=int, default=0, help="Where several years have this number.")
def cancel_bill(number: str, reason: str, vendor: str, year: int) -> None:
    """Ask to reverse a wrong bill. Once signed, a corrected one can be imported under its number."""
    emit_batch(sign_in()(payments.cancel_invoice(number, reason, year, "bill", vendor)))


@invoices.command()
@click.argument("number")
@click.option("--reason", required=True, help="What was wrong. The approver reads it.")
@click.option("--year", type=int, default=0, help="Where several years have this number.")
def cancel(number: str, reason: str, year: int) -> None:
    """Ask to reverse a wrong invoice. Once signed, a corrected one can be imported under its number."""
    emit_batch(sign_in()(payments.cancel_invoice(number, reason, year)))


def _list_credits(kind: payments.DocumentKind, party: str, none: str) -> None:
    found = sign_in()(payments.credits(kind))
    for each in found:
        number = each.note.number if each.note else None
        source = tr("credit note {number}", number=number) if number else tr("overpaid or paid in advance")
        fields = {party: each.name, "amount": to_decimal(each.amount, each.currency)}
        line = f"{each.name}  {money(each.amount, each.currency)}  {source}"
        emit(fields | {"currency": each.currency, "credit_note": number}, printable(line))
    if not found:
        warn(none)


@invoices.command("credits")
def list_credits() -> None:
    """List what customers have to their credit: credit notes, overpayments and advances."""
    _list_credits("invoice", "customer", tr("No customer has any credit."))


@bills.command("credits")
def list_vendor_credits() -> None:
    """List what stands to our credit with vendors: credit notes, overpayments and advances."""
    _list_credits("bill", "vendor", tr("No vendor holds an advance or a credit note."))


@bills.command("apply-credit")
@click.argument("number")
@click.option("--amount", help="By default, as much as the credit and the bill allow.")
@click.option("--vendor", default="", help="Where several vendors have this number.")
@click.option("--year", type=int, default=0, help="Where several years have this number.")
def apply_vendor_credit(number: str, amount: str | None, vendor: str, year: int) -> None:
    """Ask to settle a bill from its vendor's credit notes, and what was paid to them in advance."""
    wanted = None if amount is None else payments.parse_amount(amount)
    emit_batch(sign_in()(payments.apply_credit(number, wanted, year, "bill", vendor)))


@invoices.command("apply-credit")
@click.argument("number")
@click.option("--amount", help="By default, as much as the credit and the invoice allow.")
@click.option("--year", type=int, default=0, help="Where several years have this number.")
def apply_credit(number: str, amount: str | None, year: int) -> None:
    """Ask to settle an invoice from its customer's credit notes, overpayments and advances."""
    wanted = None if amount is None else payments.parse_amount(amount)
    emit_batch(sign_in()(payments.apply_credit(number, wanted, year)))
