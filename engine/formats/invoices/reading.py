"""Each invoice or bill of a list, with its whole sum, its lines and what is still owed on it."""

import re
from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from engine.base import InputError, Note
from engine.base.money import places, to_minor
from engine.formats.amounts import ROUNDED, parse_rate
from engine.formats.days import is_day
from engine.formats.invoices.columns import MONEY, WHOLE_SUM
from engine.formats.invoices.sums import Sums, rate_of
from engine.formats.tables import statuses
from engine.formats.tables.contents import NO, YES
from engine.formats.tables.figures import Figures
from engine.formats.tables.kinds import expect_kind
from engine.formats.tables.table import AS_SAID, Row, Table
from engine.formats.tables.totals import FOOTER, Totals, ask_about_totals

MAX_NUMBER = 100
MAX_NAME = 500
NOTHING_OWED = Note("nothing is owed")
_TERMS = re.compile(
    r"(?:\d\d?(?:/|% ?)\d\d?,? )?(?:n(?:et)? ?)?(\d{1,3})(?: ?(?:(weeks?)|days?|tagen?|(?:кал\w*\.? )?дн\w*\.?|день))?"
    r"(?: netto?| eom)?",
    re.I,
)
_AT_ONCE = re.compile(r".{0,12}(?:receipt|immediate\w*|cod|cash|eom|sofort|предоплата|сразу)", re.I)
_CREDIT_NOTE = re.compile(r"CN\W?\d|credit (?:note|memo)|кредит-нота", re.I)
_REMARK = re.compile(r"(?:paid|cancell?ed|void|written off|оплачен|отмен[её]н|аннулирован)", re.I)
_PARTLY = r"\w* ?(?:part|teil|частичн).*"
_status = statuses.lexicon(
    skip=r"draft|void(?:ed)?|cancell?ed|deleted|entwurf|storniert|черновик|отмен\w+|аннулир\w+",
    paid=r"(?:fully )?paid(?: in full)?|closed|settled|bezahlt|ausgeglichen|оплачен[оа]?(?: полностью)?",
    unpaid=rf"|{_PARTLY}|open|unpaid|not paid|outstanding|(?:over|past |not )?due(?: .*)?|sent|waiting|viewed"
    r"|issued|approved|authori[sz]ed|awaiting payment|offen|(?:ueber)?faellig|не ?оплачен[оа]?|выставлен"
    r"|отправлен(?: клиенту)?|просрочен[оа]?|ожидает оплаты|credit note|к оплате",
)
_type = statuses.lexicon(
    credit=r"(?:\w+ )?credit(?: ?(?:note|memo))?|gutschrift|кредит нота|возврат.*",
    invoice=r"(?:\w+ )?(?:invoice|bill)|\w*rechnung|счет.*|реализация.*|акт.*",
    other=r"payment|bill p\w+.*|estimate|quot\w+|pro ?forma.*|(?:\w+ )?order|angebot|оплата|платеж.*|заказ.*",
)


@dataclass(frozen=True, slots=True)
class Line:
    row: int
    account: str
    customer: str  # whom a bill's line is billed on to
    memo: str
    gross: int
    tax: int


@dataclass(frozen=True, slots=True)
class Listed:
    """Amounts are in minor units, and negative on a credit note."""

    row: int
    number: str
    party: str
    due: date
    date: date
    currency: str
    whole: int
    owed: int
    bank_account: str
    tax_id: str
    lines: tuple[Line, ...]  # they add up to the whole sum
    rate: Decimal  # what a unit of its currency is worth in the books' own; zero where the list does not say

    def negated(self) -> "Listed":
        lines = tuple(replace(line, gross=-line.gross, tax=-line.tax) for line in self.lines)
        return replace(self, whole=-self.whole, owed=-self.owed, lines=lines)


def read_list(table: Table, currency: str, *, only_owed: bool = False) -> list[Listed]:
    """`currency` is for a list that names none."""
    figures = Figures(table)
    expect_kind(table)
    statuses.find(table, "status", _status)
    statuses.find(table, "type", _type)
    _party_from_headings(table)
    sums = Sums(figures, [row for row in table.rows if row.is_dated or "date" not in table])
    sums.place()
    sums.account_for_the_rest()
    statuses.find_ticks(table, _status, ("paid", "status", *(["open"] if "open" in table else [])))
    by_terms = [row["terms"] for row in table.rows if row.is_dated and row["terms"] and not row["due"]]
    if None in map(_days, by_terms):
        table.ask_columns(table.places.pop("terms"), ())
    currency, groups = figures.stated_currency(MONEY, currency), _grouped(figures)
    heads = [rows[0] for rows in groups]
    states = _states(table, heads)
    sorts = len({row["type"] for row in heads}) > 1 or any(_type(row["type"]) for row in heads)
    known = (lambda word: _type(word).replace("other", "") if word else "invoice") if sorts else lambda _: "invoice"
    types = table.meanings("type", heads, known, ("invoice", "credit", "skip"))
    found = []
    for rows in groups:
        state, kind = states[rows[0].number], types[rows[0].raw("type")]
        why = Note("a draft, or cancelled") if state == "skip" else AS_SAID
        if "skip" not in (state, kind):
            for row in rows:
                table.use(row)
            credit = kind == "credit" or any(_CREDIT_NOTE.match(rows[0][name]) for name in ("number", "memo", "status"))
            listed = _listed(figures, rows, currency, paid=state == "paid", credit=credit)
            if listed.owed if only_owed else listed.whole:
                found.append(listed)
                continue
            why = NOTHING_OWED if listed.whole else Note("a sum of zero")
        for row in rows:
            table.leave(row.number, why)
    return _signed(table, found, {row.number for row in heads if types[row.raw("type")] == "credit"})


def _signed(table: Table, found: list[Listed], credit_notes: set[int]) -> list[Listed]:
    """A vendors' ledger writes what we owe with a minus. A credit note by its type is negative already."""
    others = [each for each in found if each.row not in credit_notes]
    signs = table.layout.signs
    if not signs and len(others) > 1 and all(each.whole < 0 for each in others):
        error = table.question("Every sum in {file} has a minus. Reverse the signs, unless these are all credit notes.")
        raise table.ask("signs", error, [(table.heading("amount"), "")], ("as-written", "reversed"))
    return [each.negated() if signs == "reversed" and each.row not in credit_notes else each for each in found]


def _states(table: Table, heads: list[Row]) -> dict[int, str]:
    """Unpaid, paid or skip, by each document's first row."""

    def by(name: str, rows: list[Row], known: Callable[[str], str], *options: str) -> dict[int, str]:
        meant = table.meanings(name, rows, known, options)
        return {row.number: meant[row.raw(name)] for row in rows}

    states = statuses.states(table, heads, _status, ("unpaid", "paid", "skip"))
    ticked = [row for row in heads if row["paid"] and not any(map(str.isdigit, row["paid"]))]
    ticks = dict.fromkeys(YES, "paid") | dict.fromkeys(NO, "unpaid")
    for number, state in by(
        "paid", ticked, lambda word: ticks.get(word.casefold()) or _status(word), "unpaid", "paid"
    ).items():
        states[number] = state if states[number] == "unpaid" else states[number]
    if not {"paid", "paid_on", "status"} & set(table.places):
        blank = [row for row in heads if not row.raw("open")]
        if len(blank) < len(heads):  # among amounts due, a blank may be nothing or all of it
            states |= by("open", blank, lambda _: "", "unpaid", "paid")
        else:
            remarked = [row for row in heads if _REMARK.match(row["memo"])]
            states |= by("memo", remarked, lambda _: "", "unpaid", "paid", "skip")
    return states


def _party_from_headings(table: Table) -> None:
    """A report by customer names each on a row of its own, above their documents."""
    dated = [row for row in table.rows if row.is_dated]
    place = table.places.get("party", [0])[0]
    if not dated or dated[0] is table.rows[0] or any(row.cells[place] for row in dated):
        return
    table.adopt("party", place)
    name = ""
    for row in table.rows:
        if row.is_dated:
            row.cells[place] = name
        elif sum(map(bool, row.cells)) == 1:
            name = row.cells[place]


def _grouped(figures: Figures) -> list[list[Row]]:
    """The rows of each document: a list of line items repeats its number, or leaves it out after the first."""
    table, totals = figures.table, Totals(figures, MONEY, ("number", "party", "item", "memo"))
    groups: dict[tuple[str, ...], list[Row]] = {}
    last: list[Row] = []
    for row in table.rows:
        heading = (row.line("number"), row.line("party"), row["date"])
        has_amount = any(character.isdigit() for name in MONEY for character in row[name])
        named = heading[1] and any(map(str.isdigit, heading[0]))
        if totals.take(row):
            continue
        if not (has_amount or named or row.is_dated):
            table.leave(row.number, FOOTER)
            continue
        continues = last and not heading[1] and not heading[2] and heading[0] in ("", last[0].line("number"))
        if not (continues and (row["item"] or row["line_amount"] or (row["net"] and row["memo"]))):
            last = groups.setdefault(heading, [])
        last.append(row)
    totals.settle()
    loose = [rows[0] for (number, _, day), rows in groups.items() if not number and not day]
    ask_about_totals(table, loose, ("skip",))
    return list(groups.values())


def _listed(figures: Figures, rows: list[Row], currency: str, *, paid: bool, credit: bool) -> Listed:
    row = rows[0]
    with figures.table.naming(row):
        number, party = _names(row)
        day = figures.day(row, "date")
        if row["due"] and (is_day(row["due"]) or _days(row["due"]) is None):
            due = figures.day(row, "due")
        else:
            terms = row["due"] or row["terms"]
            start = day.replace(day=monthrange(day.year, day.month)[1]) if "eom" in terms.casefold() else day
            due = start + timedelta(days=_days(terms) or 0)
        currency = figures.currency(row, MONEY, currency)
        whole = _whole_sum(figures, rows, currency)
        whole = -abs(whole) if credit else whole
        owed, lines = _still_owed(figures, row, whole, currency, paid=paid), _lines(figures, rows, whole, currency)
        rate = parse_rate(row["exchange_rate"]) if any(map(str.isdigit, row["exchange_rate"])) else Decimal(0)
    account = row.line("bank_account").replace(" ", "")
    return Listed(row.number, number, party, due, day, currency, whole, owed, account, row.line("tax_id"), lines, rate)


def _days(terms: str) -> int | None:
    """Allowed for payment; None where the terms are not understood."""
    if found := _TERMS.fullmatch(terms):
        return int(found[1]) * (7 if found[2] else 1)
    return 0 if _AT_ONCE.fullmatch(terms) else None


def _names(row: Row) -> tuple[str, str]:
    number, party = row.line("number"), row.line("party")
    if not number or not party:
        raise InputError("The number or the name is missing.")
    if ROUNDED.fullmatch(number):
        raise InputError("A spreadsheet has rounded the number. Export the list again, with its numbers as text.")
    if len(number) > MAX_NUMBER or len(party) > MAX_NAME:
        raise InputError(
            "A number can have up to {number} characters, and a name {name}.", number=MAX_NUMBER, name=MAX_NAME
        )
    return number, party


def _tax(figures: Figures, row: Row, net: Decimal, currency: str) -> Decimal:
    """On a sum before tax. A cell such as `Exempt` or `Без НДС` is none."""
    if any(map(str.isdigit, row["tax"])) and "%" not in row["tax"]:
        return figures.amount(row, "tax") + figures.amount(row, "second_tax")
    rate = rate_of(row["tax"] or row["tax_rate"]) or 0
    return (net * rate / 100).quantize(Decimal(1).scaleb(-places(currency)), ROUND_HALF_UP)


def _gross(figures: Figures, row: Row, column: str, currency: str) -> int:
    amount = figures.amount(row, column)
    to_minor(amount, currency)  # its size is checked before any tax is worked out on it
    return to_minor(
        amount + (_tax(figures, row, amount, currency) if column in ("net", "line_amount") else 0), currency
    )


def _whole_sum(figures: Figures, rows: list[Row], currency: str) -> int:
    table = figures.table
    column = next((name for name in WHOLE_SUM if rows[0][name]), "")
    if not column or (column == "open" and "amount" in table):
        raise InputError("The amount is missing.")
    amounts = []
    for row in rows:
        with table.naming(row):
            if row["currency"] and figures.currency(row, MONEY, currency) != currency:
                raise InputError("The rows of one document are in different currencies.")
            if row[column]:
                amounts.append(_gross(figures, row, column, currency))
    equal = len(set(amounts)) == 1
    if len(amounts) == 1 or (equal and column == "amount" and "line_amount" in table):
        return amounts[0]
    itemised = "item" in table or len({row["memo"] for row in rows}) > 1
    if column == "line_amount" or not rows[1]["party"] or (itemised and not equal):
        return sum(amounts)
    if not itemised and equal:  # the same row twice
        return amounts[0]
    with table.naming(rows[1]):
        raise InputError(
            "It repeats the document of row {row}, and its amount could be a line's or the whole sum. Keep one row"
            " for each document, or name the column Line amount.",
            row=rows[0].number,
        )


def _still_owed(figures: Figures, row: Row, whole: int, currency: str, *, paid: bool) -> int:
    flag, sign = row["paid"].casefold(), -1 if whole < 0 else 1
    partly = re.fullmatch(_PARTLY, row["status"].casefold()[:100])
    stated = to_minor(figures.amount(row, "open"), currency)
    # Some tools keep the whole sum under Amount due after it is paid, and say so in the other columns.
    stale = abs(stated) == abs(whole) and any(row[name] for name in WHOLE_SUM[:-1]) and (paid or flag or row["paid_on"])
    if row.raw("open") and not stale:  # a dash is zero
        owed = -abs(stated) if whole < 0 else stated
    elif paid or is_day(flag):
        return 0
    elif any(map(str.isdigit, flag)):
        owed = whole - sign * abs(to_minor(figures.amount(row, "paid"), currency))
    elif partly or re.fullmatch(_PARTLY, flag[:100]):
        raise InputError("It is partly paid, but no column says how much. Add a column Amount due.")
    elif row["paid_on"] and not row["status"]:
        if not is_day(row["paid_on"]):
            raise InputError("The day on which it was paid cannot be read. Write a date, or empty the cell.")
        return 0
    else:
        return whole
    if sign * owed > abs(whole):
        raise InputError("More is owed on it than its amount. Check that the amount includes tax.")
    return sign * max(sign * owed, 0)


def _lines(figures: Figures, rows: list[Row], whole: int, currency: str) -> tuple[Line, ...]:
    """By row where the rows add up to the document, else as its first row says."""

    def minor(row: Row, name: str) -> int:
        return to_minor(figures.amount(row, name), currency) if any(map(str.isdigit, row[name])) else 0

    def tax(row: Row, column: str) -> int:
        if column != "amount":
            return _gross(figures, row, column, currency) - minor(row, column)
        # The stated tax comes first: a total may also hold shipping, or lack what is withheld.
        if any(map(str.isdigit, row["tax"])) and "%" not in row["tax"]:
            return minor(row, "tax") + minor(row, "second_tax")
        if net := minor(row, "net"):
            if "%" in row["tax"] or rate_of(row["tax_rate"]) is not None:
                return to_minor(_tax(figures, row, figures.amount(row, "net"), currency), currency)
            return minor(row, "amount") - net if abs(net) < abs(minor(row, "amount")) else 0
        rate = rate_of(row["tax"] or row["tax_rate"]) or 0
        return round(minor(row, "amount") * rate / (100 + rate))

    first, sign = rows[0], 1 if whole > 0 else -1
    stated = next(name for name in ("amount", "line_amount", "net", "open") if first[name])
    parts = [(first, whole, sign * abs(tax(first, "amount" if len(rows) > 1 else stated)))]
    for column, with_tax in (("line_amount", 1), ("net", 1), ("line_amount", 0), ("amount", 0)) if rows[1:] else ():
        lines = [(row, minor(row, column) + with_tax * tax(row, column), tax(row, column)) for row in rows]
        if whole and abs(total := sum(gross for _, gross, _ in lines)) == abs(whole):
            parts = [(row, whole // total * gross, whole // total * part) for row, gross, part in lines]
            break
    return tuple(
        Line(row.number, row.line("account"), row.line("customer"), row.line("memo"), gross, part)
        for row, gross, part in parts
    )
