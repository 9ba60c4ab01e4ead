"""What an import or its reversal changes, in words and tables, for its author, its signer and the auditor alike."""

from collections.abc import Iterator
from typing import NamedTuple

from desktop.wording import N_, day, money, month_name, tr, translate_message
from engine.api.books import Account, AccountChange, Balance, BookedLine, Changes, Settled
from engine.api.payments import NAMED

_TYPES = {
    "asset": N_("Assets"),
    "liability": N_("Liabilities"),
    "equity": N_("Equity"),
    "income": N_("Income"),
    "expense": N_("Expenses"),
}
_USES = {
    "bank": N_("money in hand or at a bank"),
    "receivable": N_("what customers owe"),
    "payable": N_("what we owe vendors"),
    "customer_credit": N_("customers' advances"),
    "vendor_credit": N_("advances to vendors"),
    "suspense": N_("unidentified payments"),
    "taxes": N_("taxes", context="use"),
    "accrued": N_("accruals", context="use"),
    "capital": N_("capital", context="use"),
    "sales": N_("sales", context="use"),
    "discount": N_("discounts and returns"),
    "other_income": N_("other income", context="use"),
    "purchases": N_("cost of sales", context="use"),
    "wages": N_("wages", context="use"),
    "rent": N_("rent", context="use"),
    "bank_fees": N_("bank fees", context="use"),
    "other_expense": N_("other expenses", context="use"),
    "uncategorised": N_("uncategorised", context="use"),
}
_HOW = {
    "written_off": N_("Settled with no money"),
    "marked": N_("Called paid by the file"),
    "reopened": N_("To be paid again"),
    "paid": N_("Settled by a payment"),
}


class Row(NamedTuple):
    cells: tuple[str, ...]
    striking: bool = False


class Table(NamedTuple):
    key: str
    title: str
    headings: tuple[str, ...]
    rows: list[Row]
    sums: int  # how many of its last columns hold figures
    in_all: int  # of which `rows` may be only the first

    @property
    def cut(self) -> str:
        shown = len(self.rows)
        return (
            tr("The first {shown} of {whole} are shown.", shown=shown, whole=self.in_all) if shown < self.in_all else ""
        )


def in_short(changes: Changes) -> str:
    counts = (
        (N_("{count} ledger entry", "{count} ledger entries"), changes.entries),
        (N_("{count} invoice or bill", "{count} invoices and bills"), changes.documents),
        (N_("{count} change to the chart", "{count} changes to the chart"), len(changes.accounts)),
    )
    parts = [f"{said}."] if (said := ", ".join(tr(words, count=count) for words, count in counts if count)) else []
    if changes.profit:
        before, after = (money(changes.profit_before + part, changes.currency) for part in (0, changes.profit))
        parts.append(tr("The profit of all months goes from {before} to {after}.", before=before, after=after))
    elif changes.entries:
        parts.append(tr("The profit stays as it is."))
    if changes.unvalued:
        codes = ", ".join(changes.unvalued)
        parts.append(tr("Its entries in {currencies} have no rate, so the profit leaves them out.", currencies=codes))
    return " ".join(parts)


def warnings(changes: Changes) -> Iterator[str]:
    """What nobody should sign unawares."""
    if turned := [each for each in changes.accounts if each.booked and each.before and each.after]:
        yield tr(
            "Accounts that have entries take another name or use: {names} ({count} in all).",
            names="; ".join(map(_turn, turned[:3])),
            count=len(turned),
        )
    for how, count, words in (
        ("written_off", changes.written_off, N_("Debts are settled with no money: {names} ({count} in all).")),
        (
            "marked",
            changes.marked,
            N_("Debts in the books are called paid, with no payment: {names} ({count} in all)."),
        ),
    ):
        if count:
            named = [each for each in changes.settled if each.how == how][: min(count, NAMED // 2)]
            yield tr(words, names=", ".join(f"{e.number} ({money(e.amount, e.currency)})" for e in named), count=count)


def for_signer(changes: Changes) -> Iterator[str]:
    if changes.obstacle:
        yield translate_message(changes.obstacle)
    yield from warnings(changes)
    yield from (tr("Its author accepted this doubt: {doubt}", doubt=translate_message(e)) for e in changes.doubts)


def tables(changes: Changes) -> list[Table]:
    """Those that have rows."""
    account, currency, before, after = tr("Ledger account"), changes.currency, tr("Before"), tr("After")
    months = [
        Row(
            (
                month_name(each.month),
                str(each.entries),
                *(money(amount, currency) for amount in (each.income, each.expenses, each.income - each.expenses)),
            )
        )
        for each in changes.months
    ]
    every = [
        Table(
            "balances",
            tr("Balances"),
            (account, tr("Kind of account"), before, tr(N_("Change", context="balance")), after),
            [*map(_balance, changes.balances)],
            3,
            len(changes.balances),
        ),
        Table(
            "accounts",
            tr("Chart of accounts"),
            (tr("Number"), tr("Kind of account"), before, after),
            [*map(_account, changes.accounts)],
            0,
            len(changes.accounts),
        ),
        Table(
            "months",
            tr("Months"),
            (tr("Month"), tr("Ledger entries"), tr("Income"), tr("Expenses"), tr("Profit")),
            months,
            4,
            len(months),
        ),
        Table(
            "settled",
            tr(N_("Debts", context="import")),
            (tr("Number"), tr("Customer or vendor"), tr("What happens to it"), tr("Amount")),
            [*map(_settled, changes.settled)],
            1,
            changes.settled_in_all,
        ),
        Table(
            "lines",
            tr("Ledger rows"),
            (tr("Date"), tr("Ledger entry"), account, tr("Customer or vendor"), tr("Debit"), tr("Credit")),
            [*map(_line, changes.lines)],
            2,
            changes.lines_in_all,
        ),
    ]
    return [each for each in every if each.rows]


def as_text(table: Table) -> Iterator[str]:
    rows = [table.headings, *(each.cells for each in table.rows)]
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    yield f"{table.title}:"
    for row in rows:
        words = len(row) - table.sums
        cells = (cell.ljust(widths[at]) if at < words else cell.rjust(widths[at]) for at, cell in enumerate(row))
        yield f"  {'  '.join(cells)}".rstrip()
    yield from filter(None, [table.cut])


def _sign(account: Account) -> int:
    """As a reader expects: income and debts are positive."""
    return 1 if account.type in ("asset", "expense") else -1


def _balance(each: Balance) -> Row:
    account, sign = each.account, _sign(each.account)
    name = account.name if account.id.startswith(("std.", "qb.", account.name)) else f"{account.id} {account.name}"
    before, change, after = (
        money(sign * n, each.currency) for n in (each.before, each.change, each.before + each.change)
    )
    return Row((name, tr(_TYPES[account.type]), before, "+" * (sign * each.change > 0) + change, after))


def _meaning(account: Account | None) -> str:
    if not account:
        return "—"
    return f"{account.name} ({tr(_USES[account.use])})" if account.use in _USES else account.name


def _turn(each: AccountChange) -> str:
    return f"{_meaning(each.before)} → {_meaning(each.after)}"


def _account(each: AccountChange) -> Row:
    cells = each.account.id, tr(_TYPES[each.account.type]), _meaning(each.before), _meaning(each.after)
    return Row(cells, bool(each.before and each.after))


def _settled(each: Settled) -> Row:
    cells = each.number, each.party, tr(_HOW[each.how]), money(abs(each.amount), each.currency)
    return Row(cells, each.how == "written_off" or (each.how == "marked" and each.known))


def _line(each: BookedLine) -> Row:
    sides = (money(abs(each.amount), each.currency) if sign * each.amount > 0 else "" for sign in (1, -1))
    whose = " · ".join(filter(None, (each.party, each.document)))
    return Row((day(each.date) if each.first else "", each.memo, each.account, whose, *sides))
