"""Accounts that a bookkeeper adds with no file. They go the way of an imported chart, and wait for its signature."""

import re
from collections.abc import Sequence
from typing import Literal

from engine.base import InputError, Person, Role
from engine.books.entries.typed import Accounts, words
from engine.books.files import BooksFiles
from engine.core import Core, Service, needs
from engine.formats.workbook import csv_text
from engine.ledger.chart import BUILT_IN
from engine.ledger.importing.account_words import russian_account
from engine.ledger.records import Account, AccountType

NewType = Literal["", "bank", "asset", "liability", "equity", "income", "expense"]


class NewAccounts(Service):
    def __init__(self, core: Core, files: BooksFiles) -> None:
        super().__init__(core)
        self.files = files

    @needs(Role.BOOKKEEPER)
    def add(self, by: Person, name: str, number: str = "", type: NewType = "") -> str:
        """The batch. A number of the Russian standard chart needs no type."""
        name, number = words(name), words(number)
        if not name:
            raise InputError("The account's name is missing.")
        if (taken := Accounts(self.files.ledger.chart.current()).get(number or name)) and (
            number or not taken.id.startswith(BUILT_IN)
        ):
            raise InputError("The chart already has {account}.", account=taken.title)
        meaning = _russian(number, name)
        kind: AccountType | None = "asset" if type == "bank" else type or (meaning and meaning[0])
        if not kind:
            raise InputError("Choose the account's type: its number does not tell it.")
        use = "bank" if type == "bank" else meaning[1] if meaning and meaning[0] == kind else ""
        return self.send(by, [Account(id=number, name=name, type=kind, use=use)])

    def send(self, by: Person, accounts: Sequence[Account]) -> str:
        """As the rows of a chart: of the Russian standard one, where an account's number says what it is."""
        standard = [e for e in accounts if (_russian(e.id, e.name) or ())[:2] == (e.type, e.use)]
        others = [(e.id, e.name, e.type, e.use.replace("_", " ")) for e in accounts if e not in standard]
        tables: dict[str, list[Sequence[str]]] = {
            "счета.csv": [("Код", "Наименование"), *((each.id, each.name) for each in standard)],
            "accounts.csv": [("Code", "Name", "Type", "Use"), *others],
        }
        files = tuple((name, csv_text(rows, "\t").encode("utf-8-sig")) for name, rows in tables.items() if rows[1:])
        return self.files.import_chart(by, files).batch


def _russian(number: str, name: str) -> tuple[AccountType, str, str] | None:
    return russian_account(number) if re.search("[а-я]", name, re.I) else None
