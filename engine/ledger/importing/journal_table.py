"""A journal from a table: a row for each line, or for each pair of a debit and a credit."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from engine.base import InputError, Note
from engine.base.money import to_minor
from engine.formats.invoices.columns import ANYONE, BILLABLE
from engine.formats.tables import statuses
from engine.formats.tables.contents import FIGURES, Content
from engine.formats.tables.figures import Figures
from engine.formats.tables.headings import Places, Vocabulary, words
from engine.formats.tables.kinds import expect_kind
from engine.formats.tables.table import Row, Table
from engine.formats.tables.totals import FOOTER, TOTAL, Totals, begins_as_total
from engine.ledger.entry_rules import expect_equal_sides
from engine.ledger.importing.account_words import account_number, russian_account, russian_number, type_of, use_of
from engine.ledger.importing.parsed_books import Leg, Named, ParsedFile, Voucher

JOURNAL = Vocabulary(
    "journal",
    {
        "entry": """entry, entry no, entry number, entry id, journal no, journal number, journal id, journal, je no,
            transaction id, transaction no, trans no, txn id, voucher, voucher no, номер операции, № операции,
            номер проводки, № проводки, проводка, операция, buchungsnummer, buchungsnr, buchung""",
        "number": "num, number, no, nr, номер, nummer, id",
        "date": """date, journal date, entry date, posting date, transaction date, txn date, дата, дата операции,
            дата проводки, период, datum, buchungsdatum, belegdatum, buchungstag""",
        "type": "transaction type, вид операции, belegart",
        "account": """account id, account code, account number, account no, gl code, account, gl account, код счета,
            номер счета, счет, счет учета, kontonummer, kontonr, konto, sachkonto""",
        "account_name": """account name, account full name, full name, distribution account, наименование счета,
            название счета, kontobezeichnung, kontoname""",
        "account_type": "account type, тип счета, kontoart",
        "debit": "debit, debits, debit amount, dr, дебет, дт, сумма дт, сумма по дебету, soll, sollbetrag",
        "credit": "credit, credits, credit amount, cr, кредит, кт, сумма кт, сумма по кредиту, haben, habenbetrag",
        "debit_account": """debit account, account debit, dr account, счет дт, счет дебета, дебет счета, дебет счет,
            sollkonto""",
        "credit_account": """credit account, account credit, cr account, счет кт, счет кредита, кредит счета,
            кредит счет, habenkonto""",
        "counter": "gegenkonto, contra account, offset account, корр счет",
        "amount": "amount, signed amount, net amount, сумма, betrag, umsatz, value, sum, дебет сумма",
        "side": "debit/credit, dr/cr, d/c, posting type, side, дт/кт, д/к, s/h, soll/haben, soll/haben-kennzeichen",
        "currency": "currency, currency code, ccy, валюта, währung, whg, wkz umsatz",
        "party": f"{ANYONE}, customer/vendor, payee",
        "customer": "customer, client, покупатель, клиент, kunde",
        "vendor": "vendor, supplier, поставщик, lieferant",
        "billable": BILLABLE,
        "document": """document, document number, document no, doc no, invoice, invoice number, invoice no, bill,
            bill no, applies to, reference, ref, документ, номер документа, № документа, основание, rechnungsnummer,
            belegfeld 1, belegnummer, belegnr, beleg""",
        "memo": """memo, description, memo/description, narration, details, note, содержание, содержание операции,
            описание, комментарий, назначение, buchungstext, text, beschreibung""",
        "status": "status, статус",
    },
    (("date",), ("account", "account_name", "debit_account", "debit"), ("debit", "amount")),
    holds={
        **dict.fromkeys(("debit", "credit", "amount"), FIGURES),
        **dict.fromkeys(("party", "side", "status"), (Content.TEXT,)),
        "date": (Content.DAY,),
        "currency": (Content.CURRENCY,),
    },
    stems={"debit": "debit|дебет", "credit": "credit|кредит", "amount": "amount|сумма", "status": statuses.STEMS},
)
_status = statuses.lexicon(
    keep="|posted|published|approved|booked|gebucht|проведен[ао]?",
    skip="draft|unposted|void(?:ed)?|deleted|cancell?ed|черновик|не проведен[ао]?|помечен на удаление|пометка удаления",
)
_BESIDE = re.compile(r"\b(?:bal|saldo|сальдо|остат|rate|[ck]urs|курс|qty|quant|кол|вал|foreign|orig|line|account)")
_SIGNS = dict.fromkeys(("d", "dr", "debit", "s", "soll", "д", "дт", "дебет"), 1) | dict.fromkeys(
    ("c", "cr", "credit", "h", "haben", "к", "кт", "кредит"), -1
)
# These move the year's result to equity. The books compute it, and would otherwise show a December without sales.
_CLOSING = ("90.09", "91.09")
_IN_TITLE = re.compile(r".*?(?:№|\s)\s*(\S*\d\S*) от \d.*")  # Реализация № 15 от 03.02.2026


def is_paired(places: Places) -> bool:
    """Whether a row names both its accounts. Дебет and Кредит hold accounts where a third column has the sum."""
    unnamed = not {"account", "account_name"} & set(places)
    return "amount" in places and (
        {"debit_account", "credit_account"} <= set(places) or (unnamed and {"debit", "credit"} <= set(places))
    )


def is_journal(places: Places) -> bool:
    named = {"account", "account_name"} & set(places)
    sums = "amount" in places or {"debit", "credit"} <= set(places)
    return "date" in places and (is_paired(places) or bool(named and sums))


@dataclass
class _Reader:
    table: Table
    found: ParsedFile
    currency: str
    voucher: Voucher | None = None  # the one that the last row went to
    balance: int = 0  # of the rows so far
    type: str = ""
    numbered: dict[tuple[str, str, date, str], Voucher] = field(default_factory=dict)

    def __post_init__(self) -> None:
        table = self.table
        self.paired = is_paired(table.places)
        self.sides = ("debit_account", "credit_account") if "debit_account" in table else ("debit", "credit")
        self.money = ("debit", "credit") if "debit" in table and "credit" in table and not self.paired else ("amount",)
        self.russian = self.paired and bool(re.search("[а-я]", "".join(table.headings), re.I))
        self.number = "entry" if "entry" in table else "number"
        ordinals = [row[self.number] for row in table.rows if row["date"] and row[self.number]]
        by_row = self.paired or len(ordinals) >= len(table.rows) - 1
        if by_row and self.number == "number" and ordinals == [str(n) for n in range(1, len(ordinals) + 1)]:
            self.number = ""  # it counts the rows, and the next export will count them again
        self.figures = Figures(table)
        self.totals = Totals(
            self.figures,
            self.money,
            (*self.sides, "account", "account_name") if self.paired else ("account", "account_name"),
        )
        self.currency = self.figures.stated_currency(self.money, self.currency)
        self.states = statuses.states(table, [row for row in table.rows if row.is_dated], _status, ("keep", "skip"))
        self.state = "keep"  # of the last row that had a date

    def take(self, row: Row) -> None:
        accounts = [row[name] for name in (self.sides if self.paired else ("account", "account_name"))]
        has_sum = any(row[name] for name in self.money)
        if why := self._left_out(row, named=any(accounts), has_sum=has_sum):
            self.table.leave(row.number, why)
            return
        self.table.use(row)
        currency = self.figures.currency(row, self.money, self.currency)
        if self.voucher and not (row["date"] or row["currency"] or row[self.number]):
            currency = currency if currency != self.currency else self.voucher.currency
        legs = self._legs(row, self.found.need_currency(currency)) if has_sum else []
        voucher = self._voucher(row, currency, legs)
        voucher.legs += legs
        self.balance += sum(leg.amount for leg in legs)

    def _left_out(self, row: Row, *, named: bool, has_sum: bool) -> Note | None:
        if row.is_dated:
            self.state = self.states[row.number]
        elif not has_sum:
            return FOOTER
        elif row["debit"] == row["credit"] and len(self.money) == 2 and (begins_as_total(*row.cells) or not named):
            return TOTAL
        if self.state == "skip":
            return Note("a draft, or cancelled")
        sure = named and not begins_as_total(row["account"], row["account_name"])  # a line's memo may say anything
        return TOTAL if self.totals.take(row, sure=sure) else None

    def _voucher(self, row: Row, currency: str, legs: list[Leg]) -> Voucher:
        last, number = self.voucher, row.line(self.number)
        goes_on = last and not row["date"] and number in ("", last.number)
        day = last.date if last and goes_on else self.figures.day(row, "date")
        if last and not number and (day, currency) == (last.date, last.currency):
            unfinished = self.balance or not last.legs
            if goes_on or unfinished or (last.number and not row["type"] and not self.paired):
                return last
            # A bill and its VAT are two rows with one document, and one account on the same side.
            pairs = zip(legs, last.legs[-2:], strict=False) if self.paired else ()
            if any(
                a.reference and (a.account, a.reference, a.party) == (b.account, b.reference, b.party) for a, b in pairs
            ):
                return last
        self.type = row["type"] or (self.type if last and number == last.number else "")
        voucher = Voucher(row.number, number, day, currency, row.line("memo"), [])
        self.voucher = self.numbered.setdefault((number, self.type, day, currency), voucher) if number else voucher
        if self.voucher is voucher:
            self.found.vouchers.append(voucher)
        return self.voucher

    def _legs(self, row: Row, currency: str) -> list[Leg]:
        sums = [to_minor(self.figures.amount(row, name), currency) for name in self.money]
        amount = sums[0] - sum(sums[1:])
        if row["side"] and len(sums) == 1:
            if not (sign := _SIGNS.get(row["side"].casefold().rstrip("."))):
                raise InputError("The side is not known. Write debit or credit.")
            amount *= sign
        if not amount:
            return []
        if self.paired:
            cells = [row.line(name) for name in self.sides]
            if self.russian and any(russian_number(cell) in _CLOSING for cell in cells):
                self.table.leave(row.number, Note("only moves the result to equity"))
                return []
            accounts = [_named(cell, "", "", self.russian) for cell in cells]
        else:
            accounts = [_named(row.line("account"), row.line("account_name"), row["account_type"], False)]
            accounts += [_named(row.line("counter"), "", "", False)] if row["counter"] else []
        reference, memo = row.line("document"), row.line("memo")
        reference = titled[1] if " от " in reference and (titled := _IN_TITLE.fullmatch(reference)) else reference
        party = row.line("party") or row.line("vendor") or row.line("customer")
        legs = [
            Leg(account, part, party, memo, reference, None, row.number)
            for account, part in zip(accounts, (amount, -amount), strict=False)
        ]
        if row["billable"]:
            legs[0] = legs[0]._replace(party=row.line("billable"), party_kind="customer")
        return legs


@lru_cache(maxsize=4096)
def _named(cell: str, name: str, stated: str, russian: bool) -> Named:
    if not cell and not name:
        raise InputError("The account is missing.")
    cell = cell if any(map(str.isalpha, cell)) else account_number(cell)
    if russian and (meaning := russian_account(cell)):
        return Named(cell.replace(",", "."), f"{meaning[2]} ({cell})", meaning[0], meaning[1])
    number, name = (cell, name) if name or not any(map(str.isalpha, cell)) else ("", cell)
    kind = type_of(stated)
    return Named(number, name, kind, use_of(kind, name, stated) if kind else "")


def read_journal(table: Table, currency: str) -> ParsedFile:
    found = ParsedFile(table.file, "journal")
    for name, content in (("date", Content.DAY), ("currency", Content.CURRENCY)):
        for place in table.free([content])[:1]:
            table.adopt(name, place)
    statuses.find(table, "side", lambda cell: str(_SIGNS.get(cell.casefold().rstrip("."), "")))
    statuses.find(table, "status", _status)
    statuses.find_ticks(table, _status)
    expect_kind(table)
    table.expect_columns()
    if not is_journal(table.places):
        error = table.question(
            "{file} needs an account with a debit and a credit or an amount, or two accounts with an amount."
        )
        raise table.ask("columns", error, ((name, "") for name in ("account", "debit", "credit") if name not in table))
    reader = _Reader(table, found, currency)
    if len(reader.money) == 1:  # with a debit and a credit that balance, no other sum can be meant
        table.ask_columns([at for at in table.free([Content.AMOUNT]) if _is_other_sum(reader, at)], ("amount",))
    for row in table.rows:
        with found.naming(row.number):
            reader.take(row)
    reader.totals.settle()
    found.vouchers = [each for each in found.vouchers if each.legs]
    for each in found.vouchers:
        with found.naming(each.place):
            expect_balance(each)
    return found


def _is_other_sum(reader: _Reader, place: int) -> bool:
    table = reader.table
    if table.is_said("amount") or _BESIDE.search(words(table.names[place])):
        return False
    ours, theirs = (reader.figures.trial(table.rows, at) for at in (table.places["amount"][0], place))
    return any(other and abs(other) != abs(amount or 0) for amount, other in zip(ours, theirs, strict=True))


def expect_balance(voucher: Voucher) -> None:
    expect_equal_sides([leg.amount for leg in voucher.legs], voucher.currency)
