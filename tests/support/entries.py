"""Manual entries and opening balances for tests. A line is `account=amount`, and a credit has a minus."""

from datetime import date

from engine.books.entries.balance_table import Balance
from engine.books.entries.manual import EntryLine, TypedEntry
from engine.books.entries.opening import Balances

YEAR_END, APRIL = date(2025, 12, 31), date(2026, 4, 20)


def parts(text):
    account, amount, *more = text.split("=")
    side = {"credit": amount[1:]} if amount.startswith("-") else {"debit": amount}
    return {"account": account, **side, **dict(zip(("document", "party"), more, strict=False))}


def send(office, *lines, day=APRIL, memo="Agreed", **fields):
    typed = TypedEntry(day=day, memo=memo, lines=[EntryLine(**parts(each)) for each in lines], **fields)
    return office.workspace.manual_entries.propose(office.drafter, typed).id


def sign(office, batch):
    return office.workspace.batches.approve(office.approver, batch).id


def enter(office, *lines, **fields):
    return sign(office, send(office, *lines, **fields))


def state(office, *lines, day=YEAR_END, **fields):
    balances = Balances(day=day, lines=[Balance(**parts(each)) for each in lines], **fields)
    return office.workspace.opening_balances.propose(office.drafter, balances)


def undo(office, batch):
    return sign(office, office.workspace.batches.reverse(office.drafter, batch, "Wrong").id)


def held(office, currency=""):
    balances = office.workspace.ledger.balances(currency).items()
    return {account.removeprefix("std."): amount / 100 for account, amount in balances if amount}
