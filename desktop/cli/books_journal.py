"""Reading the journal: its entries, the chart, the trial balance and an account's ledger."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import click

from desktop.cli.common import PATH, emit, force_option, may_write, sign_in, wants_json, warn
from desktop.cli.root import books_group
from desktop.wording import day, money, tr, translate_message, vat
from desktop.wording import journal as words
from desktop.wording.explanations import printable
from engine.api import InputError, journal, parse_amount, read_day, to_decimal

LISTED = 50


class _TypedDay(click.ParamType[date]):
    name = "day"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return value if isinstance(value, date) else read_day(value)
        except InputError as error:
            self.fail(translate_message(error), param, ctx)


TYPED_DAY = _TypedDay()
_since = click.option("--since", type=TYPED_DAY, help="The first day, as 2026-01-01, 01.01.2026 or 1 Jan 2026.")
_until = click.option("--until", type=TYPED_DAY, help="The last day.")


def _saving(command: Callable[..., None]) -> Callable[..., None]:
    return click.option("--save", type=PATH, help="Write it to a .csv or .xlsx file.")(force_option(command))


def _saved(file: Path, count: int) -> None:
    emit({"file": file, "lines": count}, tr("{count} line exported.", "{count} lines exported.", count=count))


def _table(rows: Sequence[tuple[dict[str, object] | None, Sequence[str]]], figures: slice) -> None:
    """Rows with no fields, such as headings and totals, are for a person alone."""
    cells = [[printable(cell) for cell in row] for _, row in rows]
    widths = [min(max(map(len, each)), 48) for each in zip(*cells, strict=True)]
    right = range(len(widths))[figures]
    for (fields, _), row in zip(rows, cells, strict=True):
        if fields or not wants_json():
            fitted = (cell.rjust(widths[at]) if at in right else cell.ljust(widths[at]) for at, cell in enumerate(row))
            emit(fields or {}, "  ".join(fitted).rstrip())


def _tell(*lines: str) -> None:
    warn(*map(printable, filter(None, lines)))


@books_group.command("trial-balance")
@click.option("--as-of", type=TYPED_DAY, help="The day at whose end. Default: every entry counts.")
@click.option("--since", type=TYPED_DAY, help="Also show the balances before this day, and the turnover from it.")
@_saving
def trial_balance(as_of: date | None, since: date | None, save: Path | None, force: bool) -> None:
    """Show each account's balance, as a debit or a credit."""
    client = sign_in()
    if save:
        may_write(save, force)
        _saved(save, client(journal.save_trial_balance(save, since, as_of)))
        return
    found = client(journal.trial_balance(since, as_of))
    shown, code = slice(0 if since else -2, None), found.currency
    headings = [*map(tr, words.TRIAL_HEADINGS)] if since else [tr("Debit"), tr("Credit")]
    rows: list[tuple[dict[str, object] | None, Sequence[str]]] = [(None, ["", tr("Account"), *headings])]
    for line in found.lines:
        sums = dict(zip(journal.TRIAL_SUMS[shown], line.columns[shown], strict=True))
        fields: dict[str, object] = {"account": line.account.id, "name": line.account.name, "currency": code}
        fields |= {name: to_decimal(amount, code) for name, amount in sums.items()}
        rows.append((fields, [line.account.id, line.account.name, *(words.side(e, code) for e in sums.values())]))
    rows.append((None, ["", tr("All accounts"), *(words.side(each, code) for each in found.totals[shown])]))
    _table(rows if found.lines else [], slice(2, None))
    about = tr("Amounts in {currency}.", currency=code) if found.lines else tr("No account has a balance.")
    _tell(about, vat.left_out(found.left_out), *map(translate_message, client(journal.opening()).warnings))


@books_group.command()
@click.argument("account")
@_since
@_until
@click.option("--currency", default="", help="A foreign currency that the account holds. Default: the books' own.")
@_saving
def ledger(account: str, since: date | None, until: date | None, currency: str, save: Path | None, force: bool) -> None:
    """Show an account's lines with a running balance. ACCOUNT is its number or name."""
    client, days = sign_in(), journal.Search(since=since, until=until)
    if save:
        may_write(save, force)
        _saved(save, client(journal.save_ledger(save, account, days, currency)))
        return
    found = client(journal.ledger(account, days, currency))
    code = found.currency
    headings = tr("Date"), tr("Entry no."), tr("Debit"), tr("Credit"), tr("Account balance"), tr("Other side")
    rows: list[tuple[dict[str, object] | None, Sequence[str]]] = [(None, [*headings, tr("Signed"), tr("What for")])]
    for line in found.lines:
        sides, of = journal.sides(line.amount), line.original
        sums = dict(zip(("debit", "credit", "balance"), (*sides, line.balance), strict=True))
        fields = vars(line) | {name: to_decimal(amount, code) for name, amount in sums.items()}
        fields |= {"currency": code, "original": of and of.model_dump(), "batch": line.origin or None}
        del fields["amount"], fields["origin"]
        what = " · ".join(filter(None, (words.foreign(line), line.memo, line.party)))
        cells = (
            day(line.date),
            str(line.entry),
            *(words.side(e, code) for e in sides),
            words.balance(line.balance, code),
        )
        rows.append((fields, [*cells, words.against(line, found), words.signed(line.origin, line.signed_by), what]))
    _table(rows if found.lines else [], slice(1, 5))
    _tell(f"{found.account.title}: {words.ledger_sums(found)}", words.held_abroad(found), vat.left_out(found.left_out))


@books_group.command("journal")
@click.argument("text", nargs=-1)
@click.option("--amount", help="Of a line, or of the whole entry.")
@_since
@_until
@click.option("--limit", type=click.IntRange(0), default=LISTED, show_default=True, help="0 lists them all.")
@click.option("--unposted", is_flag=True, help="The typed entries that wait, or were lately refused.")
@_saving
def list_entries(
    text: tuple[str, ...],
    amount: str | None,
    since: date | None,
    until: date | None,
    limit: int,
    unposted: bool,
    save: Path | None,
    force: bool,
) -> None:
    """List the entries that have these words, the latest first."""
    search = journal.Search(
        words=" ".join(text), amount=parse_amount(amount) if amount else None, since=since, until=until
    )
    client = sign_in()
    if save:
        may_write(save, force)
        _saved(save, client(journal.save_entries(save, search)))
        return
    page = client(journal.unposted() if unposted else journal.entries(search, limit or -1))
    show_entries(page, page.entries)
    shown = tr("Entries shown: {shown} of {count}.", shown=len(page.entries), count=page.count)
    _tell(shown if page.count > len(page.entries) or not page.count else "")


def show_entries(page: journal.JournalPage, entries: Sequence[journal.JournalEntry], *, aside: bool = False) -> None:
    """`aside`: on standard error, as they are not the command's result."""
    for each in entries:
        entry, lines = each.entry, []
        head = str(each.number or each.origin), day(entry.date), words.kind(each), entry.memo, words.standing(each)[0]
        told = ["  ".join(filter(None, (*head, each.rejection)))]
        for line in entry.lines:
            party, document = page.parties.get(line.party or 0), page.documents.get(line.document or 0)
            amount = to_decimal(line.amount, entry.currency)
            lines.append(
                {"account": line.account, "amount": amount, "party": party, "document": document, "memo": line.memo}
            )
            side = tr("Debit") if line.amount > 0 else tr("Credit") if line.amount else ""
            where = " · ".join(filter(None, (page.accounts[line.account], words.about(line, page))))
            told.append(f"    {side:<7}{money(abs(line.amount), entry.currency):>20}  {where}")
        fields = {"entry": each.number, **entry.model_dump(include={"date", "currency", "kind", "memo"})}
        fields |= {"batch": each.origin or None, "signed_by": each.signed_by, "reversed_by": each.reversed_by}
        if aside:
            _tell(*told)
        else:
            emit(fields | {"state": each.state, "lines": lines}, "\n".join(map(printable, told)))


@books_group.command()
def accounts() -> None:
    """List the chart of accounts, with each one's balance."""
    found = sign_in()(journal.accounts())
    rows = []
    for each in found.accounts:
        held = found.balances.get(each.id, 0)
        fields = {"account": each.id, **each.model_dump(exclude={"id"}), "balance": to_decimal(held, found.currency)}
        cells = each.id, each.name, words.account_type(each), words.balance(held, found.currency) if held else ""
        rows.append((fields | {"currency": found.currency}, cells))
    _table(rows, slice(3, None))
    _tell(vat.left_out(found.left_out))
