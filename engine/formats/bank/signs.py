"""Whether each row of a bank's table is money in or out."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from engine.base import Note
from engine.formats.bank import running
from engine.formats.bank.balances import beside
from engine.formats.tables import statuses
from engine.formats.tables.contents import NOTHING, Content
from engine.formats.tables.coverage import QuestionError
from engine.formats.tables.figures import Figures
from engine.formats.tables.headings import key, words
from engine.formats.tables.table import Row, Table

_MARKS = {"in": "cr c crdt h к кт k bij", "out": "dr db d dbit s д дт af"}  # these count only as a whole cell
_WORDS = {
    "in": r"in|incoming|inflow|[ck]redito?|deposit|received|income|haben|gutschrift|eingang|einnahme|кредит|приход"
    r"|поступление|зачисление|пополнение|входящ\w+",
    "out": r"out|outgoing|outflow|deb[ie]to?|withdrawal|sent|expense|purchase|soll|belastung|ausgang|ausgabe"
    r"|дебет|расход|покупка|списание|исходящ\w+",
}
_SIDES = ("in", "out")
_CARD = re.compile(r"card|karte|карт|merchant")
_OUTGOING = re.compile(r"outgoing|expenses|supplier|vendor|исходящих|поставщик", re.I)
_BRAND = re.compile(r"visa|master ?card|amex|mir|мир", re.I)
_THANKS = re.compile(r"(?:payment|pymt).{0,30}thank ?you", re.I)  # only a card's issuer says so of a payment
_MARKED_IN = re.compile(r"^\+|(?<![^\W\d])cr\.?$", re.I)


def side(cell: str) -> str:
    """`in`, `out` or nothing. Of `Money out` and `Transfer in` the last word tells, but `Credit card` is no side."""
    spelled = words(cell) or {"+": "in", "-": "out"}.get(cell, "")
    found = (each for each in _SIDES if spelled in _MARKS[each].split() or _ends_in(spelled, _WORDS[each]))
    return next(found, "")


def _ends_in(spelled: str, pattern: str) -> bool:
    return bool(re.fullmatch(rf"(?:[a-z]+ )?(?:{pattern})(?: [а-я ]+| payment| transfer)?", spelled))


def find_direction(table: Table, rows: Sequence[Row]) -> None:
    """A column of nothing but S and H, or the like, gives the sign under whatever heading, or under none."""
    for place in table.free([Content.TEXT, Content.EMPTY]):
        cells = {row.cells[place] for row in rows}
        sides = set(map(side, cells)) if len(cells) < 20 else set()
        if (
            (set(_SIDES) <= sides and len(cells) <= 3)
            or sides == set(_SIDES)
            or (sides == {"out"} and len(key(min(cells))) > 1)
        ):
            table.adopt("direction", place)


def signed(
    figures: Figures, rows: list[Row], money: tuple[str, ...], opening: Decimal | None, unnamed: list[int]
) -> list[Decimal]:
    """`unnamed` are the columns of text that no heading explains."""
    table = figures.table
    columns: dict[str, list[Decimal]] = {}
    for name in money:
        columns[name] = values = []
        for row in rows:
            with table.naming(row):
                values.append(figures.amount(row, name))
    balances = beside(figures, rows)
    amounts = _two_sides(columns) if money[0] in ("credit", "debit") else columns[money[0]]
    if table.layout.signs == "reversed" and not table.answers.signs and len(money) == 1 and _leaning(amounts) < 0:
        error = table.question(
            "Signs were reversed for an earlier file of this layout, but most amounts in {file} have a minus. Say how"
            " to read them."
        )
        raise _asking(table, error, money[0])
    if table.layout.signs == "reversed":
        table.notes.append(Note("Every sign is reversed, as you said."))
        return [-amount for amount in amounts]
    if table.layout.signs or not rows:
        return amounts
    if len(money) == 2 and not any(table.vocabulary.knows(table.heading(name)) for name in money):
        if not (table.is_said(*money) or "balance" in table):  # only their signs told the two columns apart
            amounts = _unless_card(table, list(zip(rows, amounts, strict=True)), money[0])
    elif money[0] not in ("credit", "debit"):
        shown = _one_column(table, rows, amounts, money[0], running.follow(rows, amounts, balances, opening))
        amounts = shown or _all_in(table, list(zip(rows, amounts, strict=True)), money[0], unnamed)
    proof = running.follow(rows, amounts, balances)
    if proof.holds and not proof.agreeing and not any(map(_CARD.search, map(words, table.names))):
        error = table.question(
            "In {file} the running balance moves against the amounts: it is a debt, or the signs are the other way"
            " round. Say how to read them."
        )
        raise _asking(table, error, money[0])
    return amounts


def _asking(table: Table, error: QuestionError, name: str) -> QuestionError:
    return table.ask("signs", error, [(table.heading(name), "")], ("as-written", "reversed"))


def _two_sides(columns: dict[str, list[Decimal]]) -> list[Decimal]:
    """Some banks write all of one side with a minus. Where most of a side has none, a minus marks a reversal."""
    zeros = [Decimal(0)] * max(map(len, columns.values()))
    credits, debits = columns.get("credit", zeros), columns.get("debit", zeros)
    debit_sign = 1 if _leaning(debits) <= 0 else -1
    credit_sign = -1 if _leaning(debits) > 0 and all(each <= 0 for each in credits) else 1
    return [credit_sign * credit + debit_sign * debit for credit, debit in zip(credits, debits, strict=True)]


def _leaning(amounts: Sequence[Decimal]) -> int:
    return sum((amount > 0) - (amount < 0) for amount in amounts)


def _sides_in(rows: list[Row], field: str) -> dict[str, str]:
    return {word: side(word) for word in {row.raw(field) for row in rows}}


def _one_column(
    table: Table, rows: list[Row], amounts: list[Decimal], name: str, proof: running.Proof
) -> list[Decimal]:
    """Nothing, where the file shows no signs at all."""
    lines = list(zip(rows, amounts, strict=True))
    has_minus = any(amount < 0 for amount in amounts)
    for field in ("direction", "type"):
        sides = _sides_in(rows, field)
        out, into = ([amount for row, amount in lines if sides[row.raw(field)] == each] for each in ("out", "in"))
        if _leaning(out) > 0 and _leaning(into) < 0:
            table.notes.append(Note("Every sign is reversed, as the column {name} shows.", name=table.heading(field)))
            return [-amount for amount in amounts]
        unsigned = _leaning(out) > 0 or (field == "direction" and field in table and not has_minus)
        if unsigned and (all(sides.values()) or not proof.holds) and (field == "direction" or not has_minus or into):
            return _by_words(table, lines, field)
    if has_minus:
        marks = _sides_in(rows, "direction")
        against = [
            row for row, amount in lines if amount and marks[row.raw("direction")] == ("out" if amount > 0 else "in")
        ]
        error = table.question(
            "{file} has rows whose sign and direction disagree. Say whether money came in or went out."
        )
        table.ask_rows((row for row in against if row.number not in proof.agreeing), error, _SIDES)
        said = table.answers.rows
        lines = [(row, {"in": abs(each), "out": -abs(each)}.get(said.get(row.number, ""), each)) for row, each in lines]
        return _unless_card(table, lines, name)
    marked = [bool(_MARKED_IN.search(row[name])) for row in rows]
    if any(marked) and not all(marked):
        table.notes.append(Note("Only money in is marked, so the other amounts are read as money out."))
        return [amount if mark else -amount for amount, mark in zip(amounts, marked, strict=True)]
    if own := _own_side(table, rows):
        return [amount if key(row[own[0]]) == own[1] else -amount for row, amount in lines]
    if proof.holds and proof.opposed:
        return _by_balance(table, lines, proof)
    return amounts if all(marked) or (proof.holds and not _is_card(table, lines)) else []


def _unless_card(table: Table, lines: list[tuple[Row, Decimal]], name: str) -> list[Decimal]:
    """The signs as they are written, but a card's issuer may count from its own side."""
    amounts = [amount for _, amount in lines]
    if _leaning(amounts) < 0:
        return amounts
    bought = {amount > 0 for row, amount in lines if words(row["type"]) in ("purchase", "покупка")} == {True}
    if bought or any(_THANKS.search(cell[:200]) for row, amount in lines if amount < 0 for cell in row.cells):
        return _purchases(table, amounts)
    if _leaning(amounts) and _is_card(table, lines):
        error = table.question(
            "{file} looks like a card's statement, where a purchase has no minus. Say how to read the signs."
        )
        raise _asking(table, error, name)
    if _leaning(amounts) and "balance" not in table:
        table.notes.append(Note("Most rows are read as money in. If this is a card's statement, reverse the signs."))
    return amounts


def _purchases(table: Table, amounts: list[Decimal]) -> list[Decimal]:
    table.notes.append(Note("This is a card's statement, so an amount with no minus is read as money out."))
    return [-amount for amount in amounts]


def _by_words(table: Table, lines: list[tuple[Row, Decimal]], field: str) -> list[Decimal]:
    meant = table.meanings(field, (row for row, _ in lines), side, _SIDES)
    return [amount if meant[row.raw(field)] == "in" else -amount for row, amount in lines]


def _by_balance(table: Table, lines: list[tuple[Row, Decimal]], proof: running.Proof) -> list[Decimal]:
    """No balance stands before the first row, so that one goes by its type, or is asked about."""
    sides = dict.fromkeys(proof.agreeing, "in") | dict.fromkeys(proof.opposed, "out")
    seen: dict[str, set[str]] = {}
    for row, _ in lines:
        if row.number in sides:
            seen.setdefault(row["direction"] or row["type"], set()).add(sides[row.number])
    for row, amount in lines:
        word = row["direction"] or row["type"]
        by_word = side(word) or (min(seen[word]) if word and len(seen.get(word, ())) == 1 else "")
        if meant := table.answers.rows.get(row.number) or sides.get(row.number) or by_word or ("" if amount else "in"):
            sides[row.number] = meant
    error = table.question(
        "No amount in {file} has a minus. The running balance gives the signs, but not of every row. Say whether money"
        " came in or went out."
    )
    table.ask_rows((row for row, _ in lines if sides.get(row.number) not in _SIDES), error, _SIDES)
    table.notes.append(Note("No amount has a minus, so the signs are taken from the running balance."))
    return [amount if sides[row.number] == "in" else -amount for row, amount in lines]


def _all_in(table: Table, lines: list[tuple[Row, Decimal]], name: str, unnamed: list[int]) -> list[Decimal]:
    """A list of receipts, unless something in it may say otherwise."""
    if _is_card(table, lines):
        # In a report of the cards that we accepted there is one merchant, and that is us.
        if "merchant" in words(table.heading("counterparty")) and len({row["counterparty"] for row, _ in lines}) > 1:
            return _purchases(table, [amount for _, amount in lines])
        error = table.question(
            "No amount has a minus, and {file} looks like a list of purchases by card. Say how to read the signs."
        )
        raise _asking(table, error, name)
    for place in [*table.places.get("type", ()), *unnamed]:
        found = statuses.labels(table, place) & {row.cells[place] for row, _ in lines}
        sorts = len(found) < len(lines) or [place] == table.places.get("type")
        if len(found) > 1 and sorts and not re.search(r"[\d@]", "".join(found)):
            table.places["type"] = [place]
            return _by_words(table, lines, "type")
    if any(map(_OUTGOING.search, (*table.names, *(cell for row in table.preamble for cell in row.cells)))):
        error = table.question(
            "No amount in {file} has a minus, but it looks like a list of payments out. Say how to read the signs."
        )
        raise _asking(table, error, name)
    if not (table.is_said(name) or table.vocabulary.knows(table.heading(name))):  # it may say Spent
        error = table.question(
            "No amount in {file} has a minus, and the heading {heading} is not known. Say how to read the signs.",
            heading=table.heading(name),
        )
        raise _asking(table, error, name)
    table.notes.append(Note("No amount has a minus, so every row is read as money in. Check that this is so."))
    return [amount for _, amount in lines]


def _is_card(table: Table, lines: list[tuple[Row, Decimal]]) -> bool:
    plus = [row for row, amount in lines if amount > 0]
    places = [place for place, name in enumerate(table.names) if _CARD.search(words(name))]
    if any(2 * sum(row.cells[place] not in NOTHING for row in plus) > len(plus) for place in places):
        return True
    return 2 * sum(any(map(_BRAND.fullmatch, row.cells)) for row in plus) > len(plus)


def _own_side(table: Table, rows: list[Row]) -> tuple[str, str] | None:
    """We are the account or name that is on one side or the other of every row. Gives the payee's field, and that."""
    for payer, payee in (("payer_account", "payee_account"), ("payer_tax_id", "payee_tax_id"), ("payer", "payee")):
        if payer in table and payee in table:
            counts = Counter(each for row in rows for each in {key(row[payer]), key(row[payee])} if each)
            everywhere = [each for each, count in counts.items() if count == len(rows)]
            if len(everywhere) > 1:
                above = "".join(key(cell) for row in table.preamble for cell in row.cells)
                everywhere = [each for each in everywhere if each in above]
            if len(everywhere) == 1:
                return payee, everywhere[0]
    return None
