"""A chart of accounts from a table."""

import re

from engine.base import InputError, Note
from engine.formats.tables.headings import Vocabulary
from engine.formats.tables.table import Row, Table
from engine.formats.tables.totals import FOOTER, begins_as_total
from engine.ledger.importing.account_words import account_number, russian_account, type_of, use_of
from engine.ledger.importing.parsed_books import Named, ParsedFile

CHART = Vocabulary(
    "chart",
    {
        "id": """account number, account no, account code, account id, acct no, code, number, id, код счета, код,
            номер счета, kontonummer, kontonr, nummer, номер, no, nr""",
        "account": "account, счет, konto, sachkonto",
        "name": """account name, full name, name, title, наименование счета, наименование, название счета, название,
            kontobezeichnung, kontoname, bezeichnung, beschriftung""",
        "type": """account type, type, classification, class, category, тип счета, тип, вид счета, вид, акт, kontoart,
            kontotyp, typ, art, kategorie""",
        "detail": "detail type, account subtype, subtype, use, подтип, назначение, unterart, detailtyp",
        "off": "забалансовый, заб",
    },
    (("name", "account"), ("type", "id", "account")),
)
_CYRILLIC = re.compile("[а-я]", re.I)
_SIDE = re.compile(r"|а|п|а[/-]?п|активный|пассивный|активно\W*пассивный|активный\W*пассивный", re.I)


def read_chart(table: Table) -> ParsedFile:
    found = ParsedFile(table.file, "chart")
    table.expect_columns()
    seen: dict[str, tuple[int, Named]] = {}
    # A Russian chart that says only active or passive, or nothing, is the standard one.
    standard = any(map(_CYRILLIC.search, table.headings)) and all(_SIDE.fullmatch(row["type"]) for row in table.rows)
    for row in table.rows:
        alone = sum(map(bool, row.cells)) == 1  # a group's heading, or the report's footer
        if alone or (begins_as_total(*row.cells) and not row["type"]):
            table.leave(row.number, FOOTER)
            continue
        with found.naming(row.number):
            if row["off"].casefold() in ("да", "+", "v", "1") or not (named := _account(row, standard)):
                table.leave(row.number, Note("off the balance sheet"))
                continue
            table.use(row)
            first, earlier = seen.setdefault(named.id, (row.number, named))
            if named.id and earlier != named:
                raise InputError("Row {row} gives this number to another account.", row=first)
            found.accounts.append((row.number, named))
    return found


def _account(row: Row, standard: bool) -> Named | None:
    number, name = row.line("id"), row.line("name")
    if "name" in row.places:
        number = number or row.line("account")
    else:
        name = row.line("account")
    number = account_number(number)
    if not name:
        raise InputError("The account's name is missing.")
    if standard and (meaning := russian_account(number)):
        by_name = use_of(meaning[0], name) if meaning[0] == "expense" else ""
        return Named(number.replace(",", "."), name, meaning[0], meaning[1] or by_name)
    if standard and number.startswith("0") and len(number.partition(".")[0]) == 3:  # off the balance sheet
        return None
    if re.fullmatch(r"non.?posting", row["type"], re.I):  # QuickBooks' estimates and orders
        return None
    if not (kind := type_of(row["type"]) or type_of(row["detail"])):
        raise InputError("The account's type is not known. Write asset, liability, equity, income or expense.")
    return Named(number, name, kind, use_of(kind, name, row["type"], row["detail"]))
