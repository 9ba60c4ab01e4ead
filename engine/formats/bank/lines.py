"""Which rows of a bank's table are movements. Each of the others is left out with its reason."""

import re
from decimal import Decimal
from itertools import pairwise

from engine.base import InputError, Note
from engine.formats.amounts import take_apart
from engine.formats.bank import balances, running
from engine.formats.bank.signs import side
from engine.formats.currencies import mentioned
from engine.formats.days import is_day
from engine.formats.tables import statuses
from engine.formats.tables.contents import FIGURES, NOTHING, YES, Content
from engine.formats.tables.figures import Figures
from engine.formats.tables.headings import key, words
from engine.formats.tables.table import AS_SAID, Row, Table
from engine.formats.tables.totals import FOOTER, TOTAL, Totals, ask_about_totals, begins_as_total
from kb.dates import is_month

NAMING = ("counterparty", "payer", "payee", "reference", "text")
# Returned and Reversed are in neither: some banks say so of money that never came, and some of money that did.
status = statuses.lexicon(
    keep=r"|ok|complete[d]?|posted|booked|cleared|settled|reconciled|executed|processed|success(?:ful)?|succeeded|done"
    r"|paid|sent|received|(?:umsatz )?gebucht|abgeschlossen|ausgefuehrt|(?:операция )?(?:исполнен|проведен|выполнен"
    r"|обработан|завершен|зачислен|оплачен|успеш)\w*",
    skip=r"pending|processing|declined|failed|reverted|rejected|denied|cancell?ed|void(?:ed)?|scheduled|on hold|hold"
    r"|expired|(?:umsatz )?vorgemerkt|ausstehend|abgelehnt|в обработке|ошибка|отказ\w*|(?:ожида|отклон|отмен)\w+.*"
    r"|не (?:исполн|провед|выполн)\w+",
)
_PENDING = re.compile(r"(?:pending|в обработке)\b", re.I)
_OF_BALANCE = re.compile(r"^(?:\w+ )?(?:bal(?:ance)?\b|\w*sald|solde|остат|сальдо)|^s a l d o")  # not interest on one
_UNBOOKED = Note("pending, or not carried out by the bank")
_BALANCE = Note("a balance")


def candidates(table: Table) -> list[Row]:
    """The dated rows that are neither a balance nor known to be unbooked."""
    statuses.find(table, "status", status)
    known = {word: status(word) for word in {row.raw("status") for row in table.rows}}
    dated = (row for row in table.rows if row.is_dated and known[row.raw("status")] != "skip")
    return [row for row in dated if not balances.is_balance(row)]


def movements(figures: Figures, money: tuple[str, ...]) -> list[Row]:
    table, totals = figures.table, Totals(figures, money, NAMING)
    dated = [row.number for row in table.rows if row.is_dated] or [0]
    rows: list[Row] = []
    undated: list[Row] = []
    ignored = [place for place, why in table.dismissed.items() if why is AS_SAID and table.contents[place] in FIGURES]
    ends = 0  # the last row of the last movement
    for at, row in enumerate(table.rows):
        _move_lone_fee(table, row, money)
        has_amount = any(character.isdigit() for name in money for character in row[name])
        if row["date"] and not row.is_dated and (status(row["date"]) == "skip" or row["date"] == "offen"):
            table.leave(row.number, _UNBOOKED)
        elif balances.is_balance(row) and table.answers.rows.get(row.number) != "keep":
            table.leave(row.number, _BALANCE)
        elif not dated[0] < row.number < dated[-1] and has_amount and _is_footer(table, row):
            table.leave(row.number, TOTAL if begins_as_total(*row.cells) else FOOTER)
        elif totals.take(row):
            continue
        elif row.is_dated and not any(row[name] for name in money) and _only_states_balance(figures, at, money):
            table.leave(row.number, _BALANCE)
        elif not has_amount and any(take_apart(row.cells[place]) for place in ignored):
            table.leave(row.number, Note("its sum is in a column that you left out"))
        elif row.is_dated or has_amount:
            rows.append(row)
            undated += [] if row.is_dated or row["date"] or status(row["status"]) == "skip" else [row]
            ends = row.number
        elif rows and row.number == ends + 1 and _runs_on(table, rows[-1], row):
            table.use(row)
            ends = row.number
        elif _looks_unsplit(row):
            with table.naming(row):
                raise InputError("Its cells are not separated like those of the header.")
        else:
            table.leave(row.number, FOOTER)
    totals.settle()
    rows = _without_balances(figures, _without_unbooked_days(table, rows), money)
    proof = _proof(figures, rows, money)
    _date(table, rows, undated, proof)
    return _booked(table, rows, proof)


def _move_lone_fee(table: Table, row: Row, money: tuple[str, ...]) -> None:
    """A row with a fee and no other sum is a payment of that fee."""
    if row.is_dated and re.search("[1-9]", row["fee"]) and not any(row[name] for name in money):
        place = table.places[money[-1]][0]
        row.cells[place] = ("" if money[-1] == "debit" else "-") + row["fee"].lstrip("-")
        if money[-1] == "debit" and any(each["debit"].startswith("-") for each in table.rows[:200]):
            row.cells[place] = "-" + row.cells[place]
        row.cells[table.places["fee"][0]] = ""


def _only_states_balance(figures: Figures, at: int, money: tuple[str, ...]) -> bool:
    """A dated row with no amount: it says so, or the balance has not moved, or only by the next row's amount."""
    table, row = figures.table, figures.table.rows[at]
    others = [each for each in table.rows[max(at - 1, 0) : at + 2] if each is not row and each.is_dated]
    if not row["balance"] or not others or _OF_BALANCE.search(words(row["reference"])):
        return bool(row["balance"])
    own, *theirs = balances.beside(figures, [row, *others])
    if own in theirs or own is None or len(others) > 1 or sum(bool(row[name]) for name in NAMING) > 1:
        return own in theirs
    return theirs[0] is None or abs(theirs[0] - own) == abs(_amounts(figures, others, money)[0])


def _is_footer(table: Table, row: Row) -> bool:
    """Outside the dated rows, with no other party, and with a label of its own or below a row that has one."""
    if row.is_dated or any(any(map(str.isalpha, row[name])) and row[name][-1] != ":" for name in NAMING):
        return False
    if not all(map(is_month, re.findall(r"[^\W\d]{3,}", row["date"]))):
        return not row["date"][0].isdigit()
    return table.why(row.number - 1) in (FOOTER, _BALANCE, TOTAL) or (not row["date"] and begins_as_total(*row.cells))


def _runs_on(table: Table, movement: Row, row: Row) -> bool:
    """Text that did not fit into the row above goes on in its columns. It is added there."""
    places = [place for place, cell in enumerate(row.cells) if cell not in NOTHING]
    texts = {place for name in NAMING for place in table.places.get(name, ())}
    if not texts & set(places) or row["date"] or len(movement.cells[min(texts & set(places))]) > 4000:
        return False
    for place in texts.intersection(places):
        movement.cells[place] = f"{movement.cells[place]} {row.cells[place]}".strip()
    return True


def _looks_unsplit(row: Row) -> bool:
    """A row whose separators are wrong has no amount, but holds a date among its text."""
    pieces = re.split(r"[;,\t|]", row.cells[0]) if not any(row.cells[1:]) else []
    return len(pieces) >= len(row.cells) and any(is_day(piece.strip('" ')) for piece in pieces)


def _without_unbooked_days(table: Table, rows: list[Row]) -> list[Row]:
    """A bank may write its word for pending in place of the date."""
    worded = [row for row in rows if row["date"].replace(" ", "").isalpha()]
    table.meanings("date", worded, lambda _: "", ("skip",))
    for row in worded:
        table.leave(row.number, _UNBOOKED)
    return [row for row in rows if not table.is_settled(row)]


def _without_balances(figures: Figures, rows: list[Row], money: tuple[str, ...]) -> list[Row]:
    """A row at an end of the table may be a balance: by its words, or as the rows between lead from end to end."""
    table = figures.table
    if len(rows) < 2 or "balance" in table:
        return rows
    first, *between, last = _amounts(figures, rows, money)
    ends = [row for row in (rows[0], rows[-1]) if row.number not in table.answers.rows]
    texts = {row.number: " ".join(row[name] for name in NAMING) for row in ends}
    alone = [row for row in ends if sum(bool(row[name]) for name in NAMING) == 1]  # a balance has no other party
    named = [row for row in alone if _OF_BALANCE.search(words(texts[row.number]))]
    lead = len(between) > 1 and abs(last - first) == abs(sum(between)) != 0
    if lead and named == ends:
        for row in ends:
            table.leave(row.number, _BALANCE)
        return [row for row in rows if not table.is_settled(row)]
    by_chance = not (first % 1 or last % 1 or len(rows) > 6)  # a few round sums
    doubted = ends if lead and not by_chance else [row for row in named if not re.search(r"\d", texts[row.number])]
    worded = {row.number for row in rows if re.search(r"[^\W\d]{3}", " ".join(row[name] for name in NAMING))}
    if len(worded) == len(rows) - 1 > 2:  # the one row that says nothing of itself
        doubted += [row for row in ends if row.number not in worded and row not in doubted]
    error = table.question("{file} has rows that may be balances. Say whether they count.")
    table.ask_rows(doubted, error)
    return rows


def _amounts(figures: Figures, rows: list[Row], money: tuple[str, ...]) -> list[Decimal]:
    """As they are written, or the first side less the second."""
    columns = [[value or Decimal(0) for value in figures.trial(rows, figures.table.places[name][0])] for name in money]
    return columns[0] if len(money) == 1 else [abs(plus) - abs(minus) for plus, minus in zip(*columns, strict=True)]


def _proof(figures: Figures, rows: list[Row], money: tuple[str, ...]) -> set[int]:
    """The rows by whose amounts the balance moved."""
    if "balance" not in figures.table:
        return set()
    stated = balances.beside(figures, rows)
    return running.follow(rows, _amounts(figures, rows, money), stated, balances.opening(figures, rows)).rows


def _date(table: Table, rows: list[Row], undated: list[Row], proven: set[int]) -> None:
    """Some banks write a day's date once."""
    if doubted := [row for row in undated if row.number not in proven and row.number not in table.answers.rows]:
        error = table.question(
            "{file}, row {row}, has an amount and no date. Add its date, or keep it as a payment of the day above.",
            row=doubted[0].number,
        )
        table.ask_rows(doubted, error)
    numbers, places = {row.number for row in undated}, table.places.get("date") or table.places["value_date"]
    for above, row in pairwise(rows):
        if row.number in numbers:
            row.cells[places[0]] = above.cells[places[0]]


def _booked(table: Table, rows: list[Row], proven: set[int]) -> list[Row]:
    """A status that is not known is asked about, unless the balance moved with each such row that it can speak for."""
    numbers: dict[str, list[int]] = {}
    for row in rows:
        numbers.setdefault(row.raw("status"), []).append(row.number)
    ends = {row.number for row in (*rows[:1], *rows[-1:])}
    moved = {word for word, at in numbers.items() if not proven.isdisjoint(at) and proven.issuperset(set(at) - ends)}
    _ask_about_marks(table, [row for row in rows if row.number not in proven], _ahead_of_balance(rows))
    _ask_about_sections(table, [row for row in rows if row.number not in proven and not row["status"]])
    meant = statuses.states(table, rows, lambda word: status(word) or "keep" * (word in moved), ("keep", "skip"))
    worded = [row for row in rows if row["direction"] and meant[row.number] == "keep" and row.number not in proven]
    sides = table.meanings("direction", worded, side, ("in", "out", "skip"))
    for row in rows:
        if "skip" in (meant[row.number], sides.get(row.raw("direction"))):
            table.leave(row.number, _UNBOOKED)
    return [row for row in rows if not table.is_settled(row)]


def _ahead_of_balance(rows: list[Row]) -> set[int]:
    """The rows at an end of the table that alone have no balance, and no status to say why."""
    stated = [row.number for row in rows if row["balance"]]
    bare = {row.number for row in rows if not row["balance"] and not row["status"]}
    alone = len(stated) > 2 and not any(stated[0] < number < stated[-1] for number in bare)
    days = {row["date"] for row in rows if row["balance"]}  # a bank may state one balance for each day
    ahead = {row.number for row in rows if row.number in bare and (row["date"] not in days or len(days) < len(stated))}
    return ahead if alone else set()


def _ask_about_marks(table: Table, rows: list[Row], ahead: set[int]) -> None:
    """A bank with no column of statuses may write HOLD in place of an id, or Yes under Reversed."""
    marks = {}
    for place in (*table.places.get("id", ()), *table.free([Content.TEXT, Content.CODE, Content.WHOLE, Content.DAY])):
        cells = {cell for row in rows if len(cell := row.cells[place]) < 20 and cell.replace(" ", "").isalpha()}
        ticks = YES if _is_doubtful(table.names[place]) else ()
        marks[place] = {cell for cell in cells if _is_doubtful(cell) or cell.casefold() in ticks}
    error = table.question("{file} has rows that may be pending or returned. Say whether they count.")
    marked = (
        row
        for row in rows
        if any(row.cells[at] in marks[at] for at in marks) or _PENDING.match(row["reference"]) or row.number in ahead
    )
    table.ask_rows(marked, error)


def _ask_about_sections(table: Table, rows: list[Row]) -> None:
    """A title of words alone, between the payments, may head those that are only planned."""
    numbers, titles = {row.number for row in rows}, []
    first = next((row.number for row in table.rows if row.is_dated), 0)
    for title, below in pairwise(table.rows):
        if below.number in numbers and title.number > first and table.why(title.number) is FOOTER:
            text = " ".join(title.cells)
            spelled = words(text).split() if sum(map(bool, title.cells)) == 1 else []
            known = not spelled or status(spelled[0]) or mentioned(text) or any(map(is_month, spelled))
            titles += [] if known or any(map(str.isdigit, text)) else [title]
    error = table.question("{file} has a title between its payments. Say whether those below it count.")
    table.ask_rows(titles, error)


def _is_doubtful(word: str) -> bool:
    return status(word) == "skip" or bool(re.fullmatch(r"returned|reversed|bounced|unpaid|возвращен\w*", key(word)))


def ask_about_turnovers(table: Table, rows: list[Row], amounts: list[Decimal]) -> None:
    """With no balance to go by, one of the last rows may be the sum of all the money in, or out, before it."""
    doubted, sure = [], False
    for at in range(max(len(rows) - 3, 0), len(rows)) if "balance" not in table else ():
        alike = [amount for amount in amounts[:at] if amount * amounts[at] > 0]
        if len(alike) > 1 and sum(alike) == amounts[at]:
            doubted.append(rows[at])
            sure = sure or len(alike) > 3 or bool(amounts[at] % 1)  # a few round sums add up by chance
    ask_about_totals(table, doubted if sure else ())
