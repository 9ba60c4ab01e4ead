"""The balances of a CSV or XLSX statement: labelled lines around the table, or a running balance in it."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from engine.base import Note
from engine.base.money import to_decimal, to_minor
from engine.formats.amounts import Written, take_apart
from engine.formats.bank import periods, running
from engine.formats.bank.statement import Collector, Movement
from engine.formats.days import is_day
from engine.formats.tables.coverage import spans
from engine.formats.tables.figures import Figures, Values
from engine.formats.tables.table import Row

_LABEL = re.compile(
    r"(?:(?P<opening>(?:opening|beginning|starting|previous) balance|balance (?:brought forward|b/f)|brought forward"
    r"|anfangssaldo|anfangsbestand|eröffnungssaldo|alter (?:kontostand|saldo)|letzter kontostand|saldovortrag"
    r"|входящ(?:ий остаток|ее сальдо)|(?:остаток|сальдо) (?:на начало|входящ\w+)|начальный остаток)"
    r"|(?P<closing>(?:closing|ending|final) balance|balance (?:carried forward|c/f)|carried forward"
    r"|endsaldo|endbestand|schlusssaldo|neuer (?:kontostand|saldo)|kontostand"
    r"|исходящ(?:ий остаток|ее сальдо)|(?:остаток|сальдо) (?:на конец|исходящ\w+)|конечный остаток))"
    r"(?: (?:периода|дня))?(?: (?:as of|as at|on|at|am|vom|per|на))?(?: [\d./-]{8,10}(?: ?г\.)?)?"
    r"(?:\s*:?\s*|:?\s+(?P<amount>\S*\d.{0,30}))",
    re.I,
)


def is_balance(row: Row) -> bool:
    """A customer can give "Opening balance" as the reference, but a balance has no other party."""
    parties = [row[name] for name in ("counterparty", "payer", "payee") if row[name]]
    return bool(_label(parties) if parties and is_day(row["date"]) else _label(row.cells))


def _label(cells: Sequence[str]) -> re.Match[str] | None:
    """A cell that is only such a label: a reference that begins with the same words is a payment's."""
    for cell in cells:
        found = _LABEL.fullmatch(cell) if cell else None
        if found and not (found["amount"] and any(map(is_day, cells))):
            return found
    return None


def beside(figures: Figures, rows: list[Row]) -> Values:
    """Each row's running balance, where it has one."""
    table = figures.table
    return figures.trial(rows, table.places["balance"][0]) if "balance" in table else [None] * len(rows)


def opening(figures: Figures, rows: list[Row]) -> Decimal | None:
    """The balance before the first row, where one line states it."""
    table, used = figures.table, {row.number for row in rows}
    stated = [
        _figure([row["balance"], named["amount"] or "", *row.cells])
        for row in (*table.preamble, *table.rows)
        if row.number not in used and (named := _label(row.cells)) and named["opening"]
    ]
    return stated[0].value("") if len(stated) == 1 and stated[0] and not stated[0].undecided else None


def check(figures: Figures, rows: list[Row], column: str, into: Collector) -> None:
    table, stated = figures.table, beside(figures, rows)
    proof = running.follow(rows, [to_decimal(each.amount, each.currency) for each in into.movements], stated)
    accounts: dict[tuple[str, str], list[tuple[Movement, int | None]]] = {}
    for row, movement in zip(rows, into.movements, strict=True):
        with table.naming(row):
            balance = (
                to_minor(figures.amount(row, "balance"), movement.currency) if take_apart(row["balance"]) else None
            )
        if balance is not None and proof.before and proof.holds:
            balance += movement.amount
        accounts.setdefault((movement.own_account, movement.currency), []).append((movement, balance))
    gross = [[(_less_fee(movement), balance) for movement, balance in lines] for lines in accounts.values()]
    runs_on = all(map(_runs_on, accounts.values()))
    if not runs_on and all(map(_runs_on, gross)):  # the balances show that this bank states amounts before its fee
        into.movements[:], runs_on = map(_less_fee, into.movements), True
        accounts = dict(zip(accounts, gross, strict=True))
    ends = _labelled(figures, rows, column, into) if len(accounts) == 1 else {}
    periods.cover(table, list(accounts.values()), ends, into)
    if len(accounts) == 1:
        _tell(figures, rows, into.movements, [balance for _, balance in next(iter(accounts.values()))], runs_on)
        if len(ends) == 2:
            into.check(*next(iter(accounts)), ends["opening"].amount, ends["closing"].amount, into.movements)
            return
    for (account, currency), lines in accounts.items():
        if not runs_on and not _runs_on(lines):
            opening, closing, between = _ends(lines if lines[0][0].date <= lines[-1][0].date else lines[::-1])
            into.check(account, currency, opening, closing, between)


def _tell(
    figures: Figures, rows: list[Row], movements: list[Movement], balances: list[int | None], runs_on: bool
) -> None:
    proof = running.follow(rows, [each.amount for each in movements], balances)
    if proof.links and len(proof.agreeing) == proof.links:
        figures.table.notes.append(Note("The running balance agrees with the rows and their signs."))
    elif broken := sorted(proof.steps.keys() - proof.agreeing) if not runs_on else []:
        figures.table.notes.append(Note("The running balance breaks at rows: {rows}.", rows=spans(broken)))


def _less_fee(movement: Movement) -> Movement:
    return movement.but(amount=movement.amount - movement.fee) if movement.fee else movement


def _labelled(figures: Figures, rows: list[Row], column: str, into: Collector) -> dict[str, periods.Stated]:
    """The `opening` and the `closing` balance, where the file states them."""
    table = figures.table
    used = {row.number for row in rows}
    lines = [(row.number, row.cells, "") for row in table.preamble]
    lines += [(row.number, row.cells, row["balance"]) for row in table.rows if row.number not in used]
    first = into.movements[0]
    found: dict[str, list[periods.Stated]] = {"opening": [], "closing": []}
    for number, cells, balance in lines:
        if (named := _label(cells)) and (written := _figure([balance, named["amount"] or "", *cells])):
            amount = to_minor(figures.value(written, column, number), first.currency)
            found["opening" if named["opening"] else "closing"].append(periods.Stated(amount, " ".join(cells)))
    places = (0, -1) if first.date <= into.movements[-1].date else (-1, 0)
    return {end: stated[place] for (end, stated), place in zip(found.items(), places, strict=True) if stated}


def _figure(cells: Sequence[str]) -> Written | None:
    """A form with a debit and a credit side fills the unused one with zero."""
    figures = [written for cell in cells if not is_day(cell) and (written := take_apart(cell))]
    return next((written for written in figures if written.digits.strip("0.")), figures[0] if figures else None)


def _runs_on(lines: list[tuple[Movement, int | None]]) -> bool:
    after = Counter(balance for _, balance in lines)
    before: Counter[int | None] = Counter(left - each.amount for each, left in lines if left is not None)
    if None not in after and (before - after).total() <= 1:  # one chain, however the rows are sorted
        return True
    for ordered in (lines, lines[::-1]):
        opening, closing, between = _ends(ordered)
        if opening is None or closing is None or opening + sum(each.amount for each in between) == closing:
            return True
    days = {movement.date: balance for movement, balance in lines}
    first, last = days[min(days)], days[max(days)]
    if len(days) < 2 or first is None or any(days[movement.date] != balance for movement, balance in lines):
        return False
    start = min(days)  # every row has the balance at the end of its day
    return first + sum(movement.amount for movement, _ in lines if movement.date > start) == last


def _ends(lines: list[tuple[Movement, int | None]]) -> tuple[int | None, int | None, list[Movement]]:
    """From the first line with a balance to the last."""
    known = [(place, balance) for place, (_, balance) in enumerate(lines) if balance is not None]
    if not known:
        return None, None, []
    (first, after), (last, closing) = known[0], known[-1]
    return after - lines[first][0].amount, closing, [movement for movement, _ in lines[first : last + 1]]
