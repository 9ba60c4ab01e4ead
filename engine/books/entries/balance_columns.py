"""Finds the columns of a trial balance as other programs print it, and the day that its title speaks of."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import chain, islice, zip_longest
from pathlib import Path

from engine.base import Note
from engine.formats.days import readings
from engine.formats.tables.contents import FIGURES, Content
from engine.formats.tables.finding import table_among
from engine.formats.tables.header import top_of
from engine.formats.tables.headings import Vocabulary, words
from engine.formats.tables.layout import Answers
from engine.formats.tables.sheets import MAX_BYTES, Sheet, sheets_of
from engine.formats.tables.table import Table
from engine.formats.text import read_bytes
from engine.ledger.financial_statements import month_end, month_start
from kb.dates import is_month, month_number

BALANCES = Vocabulary(
    "balances",
    {
        "id": """account number, account no, account code, account id, acct no, gl code, nominal code, n/c, code,
            код счета, номер счета, код, kontonummer, kontonr""",
        "account": "account, gl account, ledger account, счет, счет наименование, счет субконто, счет учета, konto",
        "name": """account name, full name, name, description, particulars, наименование счета, наименование,
            название счета, название, bezeichnung, beschriftung""",
        "type": "account type, type, class, тип счета, тип, kontoart",
        "debit": "debit, debits, dr, дебет, дт, soll",
        "credit": "credit, credits, cr, кредит, кт, haben",
        "amount": "balance, amount, сальдо, остаток, сумма, saldo",
        "side": "dr/cr, debit/credit, d/c, side, дт/кт, д/к, s/h",
        "currency": "currency, ccy, валюта, währung",
        "foreign": "foreign balance, foreign amount, in currency, в валюте, сумма в валюте, валютная сумма",
    },
    holds=dict.fromkeys(("debit", "credit", "amount", "foreign"), FIGURES),
)
_DEBIT, _CREDIT = r"\b(?:debits?|dr|дебет\w*|дт|soll)\b", r"\b(?:credits?|cr|кредит(?:овое|у)?|кт|haben)\b"
_FIELDS = {"debit": _DEBIT, "credit": _CREDIT, "amount": r"\b(?:balance|сальдо|остат\w+|saldo|\w+saldo)\b"}
_STAGES = {
    "opening": r"\b(?:opening|beginning|start\w*|brought|b f|нач\w*|входящ\w*|anfang\w*|eb)\b",
    "closing": r"\b(?:closing|ending|end|final|carried|c f|ytd|year to date|кон(?:ец|ечн\w*)?|исходящ\w*|endsaldo)\b",
    "other": r"\b(?:turnover|movements?|activity|period|month|prior|previous|last|budget|оборот\w*|прошл\w*)\b",
}
_DAYS = re.compile(r"\d{1,4}[./-]\d\d?[./-]\d{2,4}|\d\d?\w{0,2} [^\W\d]+,? \d{4}|[^\W\d]+ \d\d?\w{0,2},? \d{4}")
_TO_DATE = re.compile(r"\b(?:as (?:of|at|on)|end(?:ed|ing)|to|на|по|за|per|zum)\b|trial balance", re.I)
_SPAN = re.compile(r"\b(?:за|for)\s+(?:(\d\d?) )?(?:([^\W\d]+) )?(\d{4})\b")
_MONTHS = {"квартал": 3, "полугод": 6}


@dataclass(frozen=True)
class _Joined:
    """Rows in which one is blank, and the next has its headings before its own."""

    rows: Iterable[list[str]]
    upper: int
    names: list[str]

    def __iter__(self) -> Iterator[list[str]]:
        return chain(islice(self.rows, self.upper), [[], self.names], islice(self.rows, self.upper + 2, None))


def find_balances(path: Path, day: date | None, answers: Answers) -> tuple[Table, date | None]:
    """With its sums placed, and the day at whose end they stood, if its title tells. `day` is the one wanted."""
    sheets = sheets_of(read_bytes(path, MAX_BYTES), path.name, answers.encoding)
    table = table_among([_one_header(each) for each in sheets], path.name, BALANCES, answers)
    start, end = _period(table)
    if table.is_said("debit", "credit", "amount"):
        return table, None
    for name in _FIELDS:
        table.places.pop(name, None)
    stages: dict[str, dict[str, list[int]]] = {}
    for place in table.free((*FIGURES, Content.EMPTY, Content.CODE, Content.TEXT)):
        heading = words(table.names[place])
        if field := next((name for name, pattern in _FIELDS.items() if re.search(pattern, heading)), ""):
            stage = next((name for name, pattern in _STAGES.items() if re.search(pattern, heading)), "")
            stages.setdefault(stage, {}).setdefault(field, []).append(place)
    at_start = "opening" in stages and day is not None and day == start
    stage = next((each for each in ("opening",) * at_start + ("closing", "", "opening") if each in stages), "")
    found = stages.get(stage, {})
    fields = ("debit", "credit") if {"debit", "credit"} <= found.keys() else ("amount",)
    if any(len(found.get(name, ())) != 1 for name in fields):
        error = table.question("{file} does not show which columns hold the balances. Say which they are.")
        raise table.ask("columns", error, [("debit", ""), ("credit", "")])
    table.places.update({name: found[name] for name in fields})
    if len(stages) > 1:
        read = ", ".join(map(table.heading, fields))
        table.notes.append(Note("The balances are read from: {headings}.", headings=read))
    return table, start if stage == "opening" else end


def _one_header(sheet: Sheet) -> Sheet:
    """`Closing balance` often stands over `Debit` and `Credit`, in a merged cell."""
    top = top_of(sheet)
    for at in range(1, len(top)):
        sides = [bool(re.fullmatch(f"{_DEBIT}|{_CREDIT}", words(cell))) for cell in top[at]]
        over = [above for above, is_side in zip(top[at - 1], sides, strict=False) if is_side and above]
        if sum(sides) > 1 and over and (sum(map(bool, top[at - 1])) > 1 or sum(sides) > 2):
            names, group = [], ""
            for above, below, is_side in zip_longest(top[at - 1], top[at], sides, fillvalue=""):
                group = str(above or group)
                names.append(f"{group} {below}".strip() if is_side else str(above or below))
            if sum(sides) > 2 or (not BALANCES.recognise(top[at]).keys() - _FIELDS.keys() and top[at - 1][0]):
                return replace(sheet, rows=_Joined(sheet.rows, at - 1, names))
    return sheet


def _period(table: Table) -> tuple[date | None, date | None]:
    """The days at whose ends the title's period begins and ends."""
    for line in (" ".join(filter(None, row.cells))[:300].casefold() for row in table.preamble):
        if not _TO_DATE.search(line):
            continue
        both = (set(filter(None, readings(text))) for text in _DAYS.findall(line))
        if days := [each.pop() for each in both if len(each) == 1]:
            last = days[-1] - timedelta(days[-1].day == 1)
            return days[0] - timedelta(1) if len(days) > 1 else None, last
        if (span := _SPAN.search(line)) and (months := _months(int(span[1] or 0), span[2] or "")) and span[3] > "1900":
            year = date(int(span[3]), 1, 1)
            return month_start(year, months[0] - 1) - timedelta(1), month_end(month_start(year, months[1] - 1))
    return None, None


def _months(count: int, unit: str) -> tuple[int, int] | None:
    """The first and the last of `2025`, `March 2025`, `2 квартал 2025` or `9 месяцев 2025`."""
    if not unit:
        return 1, 12
    if is_month(unit):
        return month_number(unit), month_number(unit)
    if unit.startswith("месяц") and 0 < count <= 12:
        return 1, count
    size = next((months for stem, months in _MONTHS.items() if unit.startswith(stem)), 0)
    return (size * (count - 1) + 1, size * count) if 0 < size * count <= 12 else None
