"""The books beside the bank: reconciling, statements' accounts and balances, and movements that are booked once."""

from datetime import date
from decimal import Decimal

import click

from desktop.cli.common import DAY, MONTH, emit, sign_in, warn
from desktop.cli.payments import revision_option
from desktop.cli.postings import emit_batch
from desktop.cli.root import books_group, payments_group
from desktop.wording import bank as words
from desktop.wording import day, money, tr
from desktop.wording.explanations import printable
from engine.api import bank, parse_amount, to_decimal

SHOWN = 5  # of each cause's lines


def _fields(found: bank.Reconciliation) -> dict[str, object]:
    def amount(minor: int | None) -> Decimal | None:
        return None if minor is None else to_decimal(minor, found.currency)

    causes = [
        each.model_dump()
        | {"amount": amount(each.amount), "items": [e.model_dump() | {"amount": amount(e.amount)} for e in each.items]}
        for each in found.causes
    ]
    sums = {name: amount(getattr(found, name)) for name in ("bank", "books", "difference", "to_clear")}
    gaps = [each.model_dump() | {"jump": amount(each.jump), "missing": each.missing} for each in found.gaps]
    typed = {
        name: [each.model_dump() | {"amount": amount(each.amount)} for each in getattr(found, name)]
        for name in ("typed", "overruled")
    }
    return found.model_dump() | sums | typed | {"account": found.account or None, "causes": causes, "gaps": gaps}


@books_group.command()
@click.argument("month", type=MONTH)
def reconcile(month: date) -> None:
    """Compare each bank account with the bank at the end of a month, such as 2026-03."""
    client = sign_in()
    for each in (found := client(bank.reconcile(month))):
        sums = dict(zip(("bank", "books", "difference"), words.sums(each), strict=True))
        lines = [
            tr("By the bank {bank}, by the books {books}, difference {difference}.", **sums),
            *words.explanation(each),
        ]
        lines += [
            f"  {day(item.date)}  {money(item.amount, each.currency)}  {tr(words.CAUSES[cause.kind][0])}"
            f"  {words.reference(item)}  {item.what}"
            for cause in each.causes
            for item in cause.items[:SHOWN]
            if words.reference(item)
        ]
        head = f"{words.name(each)} ({each.currency}): {words.standing(each)[0]}"
        emit(_fields(each), "\n  ".join(map(printable, [head, *lines])))
    kinds = {cause.kind for each in found for cause in each.causes}
    if not found:
        warn(tr("No bank account has money or statements by the end of this month."))
    if any(not each.source.account for each in client(bank.statements())):
        warn(tr("Some statements have no bank account yet. `countersign books bank-account` lists them."))
    if "wrong_account" in kinds:
        warn(tr("`countersign books corrections` says what to do."))
    if kinds & {*bank.LACKING, "not_on_statement"} and any(each.is_open for each in client(bank.pairs(month))):
        warn(tr("Some lines may be transfers, or in the books already. `countersign payments pairs` lists them."))


@books_group.command("bank-account")
@click.argument("statement", metavar="[IMPORT]", type=int, required=False)
@click.argument("account", required=False)
@click.option("--for", "which", default="", metavar="NUMBER", help="Which of the file's accounts or currencies.")
def bank_account(statement: int | None, account: str | None, which: str) -> None:
    """List the statements with their bank accounts, or say which account an import belongs to."""
    client = sign_in()
    moved = client(bank.say_account(statement, account, which, seen=None)) if statement and account else 0
    for each in client(bank.statements()):
        if statement in (None, (of := each.source).statement):
            fields = {"import": of.statement, "number": of.number, "currency": of.currency, "said": of.said}
            fields |= {"account": of.account or None, "name": each.name, "first": each.first, "last": each.last}
            name = each.name or tr("Account not said yet")
            emit(fields, printable(f"{of.statement}  {words.source(of)}  {words.days(each)}  {name}"))
    if moved:
        warn(f"{words.misplaced(moved)} {tr('`countersign books corrections` says what to do.')}")


@books_group.command("bank-balance", context_settings={"ignore_unknown_options": True})  # an overdraft has a minus
@click.argument("account")
@click.argument("amount", required=False)
@click.option("--on", type=DAY, required=True, help="The day at whose end the bank had this balance.")
@click.option("--currency", default="", help="Default: the one that the account is kept in.")
@click.option("--remove", is_flag=True, help="Remove the balance that was typed for that day.")
def bank_balance(account: str, amount: str | None, on: date, currency: str, remove: bool) -> None:
    """Type the bank's balance for a day, where no statement's file states it."""
    if bool(amount) == remove:
        raise click.UsageError(tr("Give the balance, or --remove."))
    sign_in()(bank.type_balance(account, on, typed := parse_amount(amount) if amount else None, currency))
    emit({"day": on, "amount": typed}, tr("Saved."))


@payments_group.command()
@click.argument("month", type=MONTH)
def pairs(month: date) -> None:
    """List a month's transfers and the lines that a journal has too, and those that may be."""
    how = {
        "maybe_journal": "payments pair {cases} {entry}",
        "maybe_transfer": "payments split {case} --account {account!r}",
        "maybe_twice": "postings reverse {case} --reason …",
    }
    for each in sign_in()(bank.pairs(month)):
        cases = " ".join(each.cases)
        head = f"{cases}  {day(each.date)}  {money(each.amount, each.currency)}  {each.what}"
        command = f"countersign {how[each.kind].format(cases=cases, **each.model_dump())}" if each.is_open else ""
        fields = each.model_dump() | {"amount": to_decimal(each.amount, each.currency)}
        emit(fields, "\n    ".join(map(printable, filter(None, (head, words.pair(each), command)))))


@payments_group.command()
@click.argument("cases", metavar="CASE...", nargs=-1, required=True)
@click.argument("entry", type=int)
@revision_option
def pair(cases: tuple[str, ...], entry: int, revision: int | None) -> None:
    """Say that this entry of the books holds a payment, or the total of several. They then need no posting."""
    sign_in()(bank.pair(cases[0], entry, revision, cases[1:]))
    emit({"case": cases[0], "together": cases[1:], "entry": entry}, words.paired(len({*cases})))


@payments_group.command()
@click.argument("case")
@revision_option
def unpair(case: str, revision: int | None) -> None:
    """Say that a payment and what it was paired with are two movements, so that both are booked."""
    if batch := sign_in()(bank.unpair(case, revision)):
        emit_batch(batch)
    else:
        emit({"case": case}, tr("{case} is back in review.", case=case))
