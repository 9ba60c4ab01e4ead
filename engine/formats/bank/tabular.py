"""A bank's CSV or XLSX statement."""

import re
from decimal import Decimal

from engine.base import InputError, Note
from engine.base.money import to_minor
from engine.formats.amounts import ROUNDED
from engine.formats.bank import balances, lines, signs, sums
from engine.formats.bank.statement import Collector, Movement
from engine.formats.tables import statuses
from engine.formats.tables.contents import NOTHING, Content
from engine.formats.tables.figures import Figures
from engine.formats.tables.headings import words
from engine.formats.tables.kinds import expect_kind
from engine.formats.tables.table import Row, Table

_STACKED = re.compile(r"(\d{20}) (?:(\d{12}|\d{10}) |0 )?(.*)")  # account, INN and name in one cell
_NUMBER = re.compile(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}|\d{6,}|[*xX]{2,}\d{4,}")
_OF_ACCOUNT = re.compile(r"acc(?:ount|t)|\bacc\b|\ba c\b|konto|iban|счет")
_OF_OTHERS = re.compile(r"count?er|contra|gegen|part|pay|benef|recip|sender|other|\bto\b|контраг|корр|получ|плател|бик")


def read(table: Table, into: Collector, currency: str) -> list[Row]:
    """Gives the row of each movement."""
    figures = Figures(table)
    sums.place_date(table)
    candidates = lines.candidates(table)
    columns = sums.Sums(figures, candidates)
    columns.place()
    if not columns.proven:
        expect_kind(table)
    columns.account_for_the_rest()
    signs.find_direction(table, candidates)
    if not columns.proven:
        statuses.find_ticks(table, lambda heading: "" if "reconcil" in heading.casefold() else lines.status(heading))
    money = sums.money_of(table)
    unnamed = _place_texts(table, candidates)
    rows = lines.movements(figures, money)
    for row in rows:
        table.use(row)
        with table.naming(row):
            if not any(row[name] for name in money):
                raise InputError("The amount is missing.")
    into.number = _own_number(table, rows, unnamed)
    amounts = signs.signed(figures, rows, money, balances.opening(figures, rows), unnamed)
    lines.ask_about_turnovers(table, rows, amounts)
    currency = figures.stated_currency(money, columns.home or currency)
    for row, amount in zip(rows, amounts, strict=True):
        with table.naming(row):
            into.add(_movement(figures, row, money, amount, currency))
    if any(ROUNDED.fullmatch(row["id"]) for row in rows):
        into.notes.append(
            Note(
                "A spreadsheet has rounded the bank's ids."
                " If you imported the bank's own file, do not import this one too."
            )
        )
    balances.check(figures, rows, money[0], into)
    return rows


def _place_texts(table: Table, rows: list[Row]) -> list[int]:
    """Matching needs the words of a payment, so with no known reference all text that varies is one.

    Gives the columns of text that no heading explains."""
    unnamed = table.free([Content.TEXT])
    varying = [at for at in unnamed if len(rows) < 3 or len({row.cells[at] for row in rows}) > 1]
    wordy = [at for at in varying if max(map(len, statuses.labels(table, at)), default=9) > 3]
    if wordy and not table.is_said("reference") and not any(row["reference"] or row["text"] for row in rows):
        table.places["reference"] = wordy
    accounts = [at for at in table.free([Content.ACCOUNT]) if len({row.cells[at] for row in rows} - NOTHING) > 1]
    if len(accounts) == 1 and not {"payer_account", "payee_account"} & set(table.places):
        table.adopt("bank_account", accounts[0])
    return unnamed


def _own_number(table: Table, rows: list[Row], unnamed: list[int]) -> str:
    """An account's number that every row has, whoever it is with, is ours.

    It is the statement's number and not the lines' `own_account`, which is a part of their identity."""
    headings = [words(name) for name in table.names]
    parties = {(row["counterparty"], row["payer"], row["payee"]) for row in rows}
    with_several = len(parties) > 1 or (parties == {("", "", "")} and len({row["reference"] for row in rows}) > 1)
    if "own_account" in table or not (with_several or "sort code" in headings):
        return ""
    theirs = table.places.get("bank_account", []) if len(parties) > 1 and not table.is_said("bank_account") else []
    for place in (*table.free(), *unnamed, *theirs):
        heading = headings[place]
        if (_OF_ACCOUNT.search(heading) or table.contents[place] == Content.ACCOUNT) and not _OF_OTHERS.search(heading):
            numbers = {re.sub(r"[\s'\"=./-]", "", cell) for cell in {row.cells[place] for row in rows}}
            if len(numbers) == 1 and _NUMBER.fullmatch(number := numbers.pop()):
                if place in theirs:
                    del table.places["bank_account"]
                table.dismiss(place, Note("the number of your own account"))
                return number
    return ""


def _movement(figures: Figures, row: Row, money: tuple[str, ...], signed: Decimal, currency: str) -> Movement:
    table = figures.table
    day = figures.day(row, "date" if row["date"] else "value_date")
    currency = figures.currency(row, money, currency)
    amount = to_minor(signed, currency)
    fee = abs(to_minor(figures.amount(row, "fee"), currency))
    if money == ("gross",):
        amount -= fee
    other, ours = ("payer", "payee") if amount >= 0 else ("payee", "payer")
    # With only one of the two columns, banks put the other party in it whichever way the money went.
    name = row.line("counterparty") or row.line(other if other in table else ours)
    account = row.line("bank_account") or row.line(f"{other}_account" if other in table else f"{ours}_account")
    tax_id = row.line("tax_id") or row.line(f"{other}_tax_id")
    if stacked := _STACKED.fullmatch(name):
        account, tax_id, name = stacked[1], stacked[2] or "", stacked[3]
    return Movement(
        id=_whole(row.line("id")),
        date=day,
        amount=amount,
        currency=currency,
        counterparty=name,
        reference=row.line("reference") or row.line("text"),
        bank_account=_whole(account or row.line(f"{other}_account")).replace(" ", ""),
        tax_id=_whole(tax_id),
        own_account=_whole(row.line("own_account")).replace(" ", ""),
        fee=fee,
    )


def _whole(number: str) -> str:
    return "" if ROUNDED.fullmatch(number) else number
