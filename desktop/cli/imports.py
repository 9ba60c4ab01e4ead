"""Importing a bank statement, listing what has been imported, and undoing a wrong import."""

import sys
from dataclasses import asdict, astuple
from functools import partial
from itertools import islice
from pathlib import Path

import click

from desktop.cli.common import agrees, emit, sign_in, warn
from desktop.cli.payment_calibration import FILE
from desktop.cli.root import payments_group
from desktop.cli.tables import Said, table_options, tell
from desktop.wording import bank as bank_words
from desktop.wording import imports as words
from desktop.wording import money, tr, translate_message
from desktop.wording import payments as payment_words
from desktop.wording.explanations import printable
from engine.api import InputError, RefusedError, payments, to_decimal
from engine.api.payments import Movement, StatementPreview


def movement_fields(movement: Movement) -> dict[str, object]:
    return {
        "id": movement.id,
        "date": movement.date,
        "amount": to_decimal(movement.amount, movement.currency),
        "currency": movement.currency,
        "counterparty": movement.counterparty,
        "reference": movement.reference,
    }


@payments_group.command("import")
@click.argument("file", type=FILE)
@click.option("--dry-run", is_flag=True, help="Print what would be imported, and store nothing.")
@click.option("--confirm", is_flag=True, help="Import it even if balances differ or lines may be repeats.")
@click.option("--currency", default="", help="For a file that names none. Default: that of the books.")
@click.option("--skip-similar", is_flag=True, help="Leave out the lines that may repeat earlier payments.")
@click.option("--again", multiple=True, metavar="CASE", help="Import the line taken for this payment as a second one.")
@click.option("--account", "accounts", multiple=True, metavar="[NUMBER=]ACCOUNT", help="Its bank account in the chart.")
@table_options
def import_statement(
    file: Path,
    dry_run: bool,
    confirm: bool,
    currency: str,
    said: Said,
    skip_similar: bool,
    again: tuple[str, ...],
    accounts: tuple[str, ...],
) -> None:
    """Import a bank statement: camt.053, MT940, OFX, 1C, CSV or XLSX. Nothing is added twice."""
    client = sign_in()
    answers = said.about(file)
    told = {key: name for key, _, name in (each.rpartition("=") for each in accounts)}
    read = partial(payments.preview_statement, file, answers, currency, again=again, skip_similar=skip_similar)
    preview = client(read(accounts=told))
    if not dry_run and (answered := _ask_accounts(preview)):
        preview = client(read(accounts=told | answered))
    tell(preview.statement.coverage)
    _warn(preview)
    if dry_run:
        _print(preview, [{"new": new} for new in preview.new])
        new = sum(preview.new)
        warn(tr("Dry run. New payments: {new}. Already imported: {known}.", new=new, known=len(preview.new) - new))
        return
    if preview.similar and not confirm:
        raise InputError(
            "Nothing was imported. See those lines with --dry-run, then add --skip-similar"
            " to leave them out, or --confirm to import them."
        )
    doubted = preview.statement.imbalances and not confirm
    if doubted and not agrees(tr("Import it all the same?")):
        raise InputError("Nothing was imported. Download the statement again, or add --confirm to take it as it is.")
    taken = client(payments.import_statement(preview.id, confirmed=True))
    _print(preview, [{"new": bool(case), "case": case} for case in taken.cases])
    warn(tr("New payments: {new}. Already imported: {known}.", new=taken.new, known=taken.cases.count(None)))
    warn(*filter(None, [bank_words.paired(taken.paired), words.numbered(taken.number)]))
    if not all(each.account for each in preview.sources):
        warn(
            tr(
                "Its lines cannot be posted until you say their bank account:"
                " `countersign books bank-account {number} ACCOUNT`.",
                number=str(taken.number),
            )
        )


def _ask_accounts(preview: StatementPreview) -> dict[str, str]:
    """Only at a terminal. A script goes on, and says it later."""
    ids, told = ["", *preview.accounts], {}
    for source in (each for each in preview.sources if not each.account and sys.stdin.isatty()):
        warn(
            *(
                printable(f"{place}. {name}")
                for place, name in enumerate([tr("Say it later"), *preview.accounts.values()])
            )
        )
        asked = printable(tr("Bank account of {source}", source=bank_words.source(source)))
        if place := click.prompt(asked, type=click.IntRange(0, len(ids) - 1), default=0, err=True):
            told[source.label] = ids[place]
    return told


def _warn(preview: StatementPreview) -> None:
    warn(*map(translate_message, preview.statement.notes))
    for source in preview.sources if len(preview.accounts) > 1 else ():
        name = preview.accounts.get(source.account, source.account) or tr("Account not said yet")
        warn(printable(f"{tr('Bank account of {source}', source=bank_words.source(source))}: {name}"))
    if any(not (new or each.id) for new, each in zip(preview.new, preview.movements, strict=True)):
        warn(tr("To import a line marked = as a second payment, add --again with the case shown after it."))
    for each in preview.statement.imbalances:
        sums = {name: money(getattr(each, name), each.currency) for name in ("opening", "net", "closing")}
        warn(
            tr("Warning: opening balance {opening} plus movements {net} is not the closing balance {closing}.", **sums)
        )


def _print(preview: StatementPreview, results: list[dict[str, object]]) -> None:
    """A line for each entry that the bank booked, with the payments of a collective entry inside it."""
    named = (result | {"like": case or None} for result, case in zip(results, preview.like, strict=True))
    singles = zip(preview.movements, named, strict=True)
    for entry in preview.statement.movements:
        own = list(islice(singles, len(entry.parts) or 1))
        rows = [movement_fields(movement) | result for movement, result in own]
        whole = movement_fields(entry) | {"new": any(row["new"] for row in rows), "parts": rows}
        lines = (_line(movement, result["new"], result["like"]) for movement, result in own)
        emit(whole if entry.parts else rows[0], "\n".join(lines))


def _line(movement: Movement, new: object, like: object) -> str:
    mark = "=" if not new else "?" if like else "+"
    return f"{mark} {payment_words.line(movement)}" + (f"  ({like})" if like else "")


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
