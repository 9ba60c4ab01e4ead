"""What a bookkeeper types into the books: a journal entry, opening balances and a new account. Each is signed."""

import re
from datetime import date
from pathlib import Path
from typing import get_args

import click

from desktop.cli.books_journal import TYPED_DAY, show_entries
from desktop.cli.common import PATH, emit, sign_in, warn
from desktop.cli.postings import emit_batch
from desktop.cli.root import books_group
from desktop.cli.tables import Said, table_options, tell
from desktop.client.local import Client
from desktop.wording import day, tr, translate_message
from desktop.wording.explanations import printable
from engine.api import journal, payments, today, vat

LINE = "'ACCOUNT=AMOUNT[;party=NAME][;invoice=NUMBER]'"
_DETAILS = {"party": "party", "customer": "party", "vendor": "party", "invoice": "document", "bill": "document"}


def _parts(text: str, side: str) -> dict[str, str]:
    """A semicolon within a name stays in it."""
    first, *more = re.split(rf";\s*({'|'.join(_DETAILS)})\s*=", text)
    account, mark, amount = first.rpartition("=")
    if not mark or "=" in account or ";" in amount:
        raise click.UsageError(tr("Write it as {form}.", form=f"--{side} {LINE}"))
    details = {_DETAILS[name]: value.strip() for name, value in zip(more[::2], more[1::2], strict=True)}
    return {"account": account.strip(), side: amount.strip(), **details}


def _lines(debit: tuple[str, ...], credit: tuple[str, ...]) -> list[dict[str, str]]:
    return [*(_parts(each, "debit") for each in debit), *(_parts(each, "credit") for each in credit)]


def _sent(client: Client, batch: str) -> None:
    page = client(journal.unposted())
    show_entries(page, [each for each in page.entries if each.origin == batch], aside=True)
    emit_batch(client(payments.batch(batch)))


@books_group.command()
@click.option("--memo", required=True, help="What it is for. The approver reads it.")
@click.option("--debit", multiple=True, required=True, metavar=LINE, help="A line to debit. Repeat it for more.")
@click.option("--credit", multiple=True, required=True, metavar=LINE, help="A line to credit. Repeat it for more.")
@click.option("--on", "--date", "on", type=TYPED_DAY, help="Its day. Default: today.")
@click.option("--currency", default="", help="A foreign currency, such as USD.")
@click.option("--rate", help="What one unit of that is worth in the books' currency. Default: the day's rate.")
def entry(
    memo: str, debit: tuple[str, ...], credit: tuple[str, ...], on: date | None, currency: str, rate: str | None
) -> None:
    """Send a manual journal entry for a second signature.

    To write off a debt: --debit 'Bad debts=1400' --credit 'std.receivable=1400;invoice=INV-7'
    """
    lines = tuple(journal.EntryLine(**each) for each in _lines(debit, credit))
    worth = vat.parse_rate(rate) if rate else None
    typed = journal.TypedEntry(day=on or today(), memo=memo, lines=lines, currency=currency, rate=worth)
    client = sign_in()
    _sent(client, client(journal.propose_entry(typed)).id)


@books_group.command()
@click.argument("file", type=PATH, required=False)
@click.option("--as-of", type=TYPED_DAY, help="The day at whose end. The first of a month means its start.")
@click.option("--debit", multiple=True, metavar="'ACCOUNT=AMOUNT'", help="A debit balance, as 51=1500 or '52=900 USD'.")
@click.option("--credit", multiple=True, metavar="'ACCOUNT=AMOUNT'", help="A credit balance.")
@click.option("--rest-to", default="", metavar="ACCOUNT", help="The equity account for what does not balance.")
@click.option("--whole/--partial", default=None, help="Whether other accounts are zero. Default: if the file balances.")
@click.option("--currency", default="", help="For books that have none yet.")
@click.option("--again", is_flag=True, help="Send the last set again, on the books as they are now.")
@table_options
def opening(
    file: Path | None,
    as_of: date | None,
    debit: tuple[str, ...],
    credit: tuple[str, ...],
    rest_to: str,
    whole: bool | None,
    currency: str,
    again: bool,
    said: Said,
) -> None:
    """Send opening balances for a second signature: typed, or from a trial balance. With neither, show their state."""
    if any(each.keys() & {"party", "document"} for each in _lines(debit, credit)):
        raise click.UsageError(tr("Opening balances are by account. Import the open invoices and bills as a list."))
    lines = [journal.Balance.model_validate(each) for each in _lines(debit, credit)]
    if again and (file or lines):
        raise click.UsageError(tr("--again takes no file and no balances."))
    client = sign_in()
    state = client(journal.opening())
    if again and (last := state.sent):
        lines, as_of, whole = [*last.lines], as_of or last.day, last.whole if whole is None else whole
        rest_to, currency = rest_to or last.rest, currency or last.currency
    elif file:
        found = client(journal.read_balances(file, as_of, said.about(file)))
        tell(found.coverage, file.name)
        lines, as_of, currency = [*found.lines, *lines], as_of or found.day, currency or found.currency
        whole = found.whole if whole is None else whole
    elif not (lines or again or as_of):
        _state(state)
        return
    if not (as_of := as_of or state.day):
        raise click.UsageError(tr("Say which day the balances are of, as in --as-of 2025-12-31."))
    balances = journal.Balances(day=as_of, lines=(*lines,), whole=bool(whole), rest=rest_to, currency=currency)
    sent = client(journal.propose_opening(balances))
    _sent(client, sent.batch)
    warn(*(printable(translate_message(each)) for each in sent.notes))


def _state(state: journal.OpeningState) -> None:
    warnings = [printable(translate_message(each)) for each in state.warnings]
    told = tr("The books have no opening balances.")
    if state.day:
        told = tr("Opening balances as of {day}, signed as {case}.", day=day(state.day), case=state.batch)
    emit({"as_of": state.day, "batch": state.batch or None, "warnings": warnings}, "\n".join([told, *warnings]))
    warn(*[tr("`countersign books opening --again` sends them again.")] * bool(warnings))


@books_group.command("add-account")
@click.argument("name")
@click.option("--number", default="", help="Its number in the chart.")
@click.option("--type", "kind", type=click.Choice(get_args(journal.NewType)[1:]), help="A Russian number needs none.")
def add_account(name: str, number: str, kind: journal.NewType | None) -> None:
    """Send a new account for a second signature."""
    client = sign_in()
    emit_batch(client(payments.batch(client(journal.add_account(name, number, kind or "")))))
