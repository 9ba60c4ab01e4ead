"""QuickBooks Desktop's lists and transactions, from an IIF file. A debit is positive there too."""

from collections import Counter
from datetime import date

from engine.base import InputError, today
from engine.base.money import to_minor
from engine.formats import iif
from engine.formats.amounts import decimal_mark, parse_amount, take_apart
from engine.formats.days import is_ambiguous, read_day, shown_order
from engine.formats.iif import Row
from engine.formats.notes import counted
from engine.formats.tables.coverage import QuestionError
from engine.ledger.importing.account_words import evident_type, use_of
from engine.ledger.importing.journal_table import expect_balance
from engine.ledger.importing.parsed_books import Leg, Named, Paper, ParsedFile, Voucher
from engine.ledger.importing.quickbooks_lists import not_read, skipped, sold_from_stock
from engine.ledger.names import fold
from engine.ledger.records import AccountType, DocumentKind, DocumentRow, PartyKind, side

_Meaning = tuple[AccountType, str]  # with no use, the account's name gives one
_BANK: _Meaning = ("asset", "bank")
_RECEIVABLE: _Meaning = ("asset", "receivable")
_PAYABLE: _Meaning = ("liability", "payable")
_CARD: _Meaning = ("liability", "")
_TAX: _Meaning = ("liability", "taxes")
_INCOME: _Meaning = ("income", "")
_EXPENSE: _Meaning = ("expense", "")
_ACCOUNTS: dict[str, _Meaning] = {
    "BANK": _BANK,
    "AR": _RECEIVABLE,
    **dict.fromkeys(("OCASSET", "FIXASSET", "OASSET"), ("asset", "")),
    "AP": _PAYABLE,
    **dict.fromkeys(("CCARD", "OCLIAB", "LTLIAB"), ("liability", "")),
    "EQUITY": ("equity", ""),
    "INC": _INCOME,
    "EXINC": ("income", "other_income"),
    "COGS": ("expense", "purchases"),
    **dict.fromkeys(("EXP", "EXEXP"), _EXPENSE),
}
_SPECIAL = {"SALESTAX": "taxes", "UNDEPOSIT": "bank", "UNCATINC": "uncategorised", "UNCATEXP": "uncategorised"}
# What the account of the TRNS row is, and what those of the SPL rows usually are.
_TRANSACTIONS: dict[str, tuple[_Meaning, _Meaning]] = {
    **dict.fromkeys(("INVOICE", "CREDIT MEMO", "STMT CHG"), (_RECEIVABLE, _INCOME)),
    **dict.fromkeys(("BILL", "BILL REFUND", "ITEM RECEIPT"), (_PAYABLE, _EXPENSE)),
    **dict.fromkeys(("CASH SALE", "CASH REFUND", "DEPOSIT"), (_BANK, _INCOME)),
    **dict.fromkeys(("CREDIT CARD", "CCARD REFUND"), (_CARD, _EXPENSE)),
    **dict.fromkeys(("CHECK", "CHEQUE", "PAYCHECK"), (_BANK, _EXPENSE)),
    "PAYMENT": (_BANK, _RECEIVABLE),
    "BILLPMT": (_BANK, _PAYABLE),
    "TRANSFER": (_BANK, _BANK),
}
_PAPERS: dict[str, DocumentKind] = {
    "INVOICE": "invoice",
    "CREDIT MEMO": "invoice",
    "BILL": "bill",
    "BILL REFUND": "bill",
}
_NOT_POSTING = ("ESTIMATE", "ESTIMATES", "PURCHORD", "PURCHASE ORDER", "SALESORD", "SALES ORDER")
_PARTIES: dict[str, PartyKind] = {"CUST": "customer", "VEND": "vendor"}


def read_iif(text: str, file: str, currency: str, day_first: bool | None = None) -> ParsedFile:
    reader = _Reader(iif.read(text, file), ParsedFile(file, "quickbooks"), currency, day_first)
    found = reader.run()
    if not (found.accounts or found.parties or reader.contents.transactions):
        raise InputError("{file} is IIF, but holds no accounts, names or transactions.", file=file)
    return found


class _Reader:
    def __init__(self, contents: iif.Contents, found: ParsedFile, currency: str, day_first: bool | None) -> None:
        self.contents, self._found, self._currency = contents, found, currency
        self._items = {fold(row["NAME"]): row for row in contents.lists["INVITEM"]}
        self._accounts: dict[str, Named] = {}
        self._others: Counter[str] = Counter()
        self._sold: dict[str, None] = {}
        self._empty = self._subtotals = 0
        amounts = (take_apart(row["AMOUNT"]) for rows in contents.transactions for row in rows)
        self._mark = decimal_mark(amounts) or "."
        self._day_first = self._order(day_first)

    def run(self) -> ParsedFile:
        found, posting = self._found, []
        self._lists()
        for rows in self.contents.transactions:
            if _kind(rows) in _NOT_POSTING:
                self._others[_kind(rows)] += 1
            else:
                posting.append(rows)
        self._guess(posting)
        for rows in posting:
            with found.naming(rows[0].number):
                self._transaction(rows)
        found.notes += skipped(self._empty)
        found.notes += counted(
            "{count} line has no account, and is left out as a subtotal.",
            "{count} lines have no account, and are left out as subtotals.",
            self._subtotals,
        )
        found.notes += sold_from_stock(list(self._sold)) + not_read(self._others)
        return found

    def _order(self, said: bool | None) -> bool:
        """IIF puts the month first, but British and Australian editions follow the computer's setting."""
        days = {rows[0][name] for rows in self.contents.transactions for name in ("DATE", "DUEDATE")}
        shown = shown_order(days)
        if len(shown) > 1:
            raise InputError("{file} writes day and month both ways round. Correct its dates.", file=self._found.file)
        if not shown and said is None and (day := min(filter(is_ambiguous, days), default="")):
            error = QuestionError(
                "In {file} the day and month of the dates could be either way round. Say which comes first.",
                file=self._found.file,
            )
            raise error.about("day_first", None, {"DATE": day})
        return True in shown if shown else bool(said)

    def _lists(self) -> None:
        found, balances = self._found, 0
        for kind, rows in self.contents.lists.items():
            for row in rows:
                with found.naming(row.number):
                    if kind in _PARTIES:
                        found.parties.append((_PARTIES[kind], _needed(row, "NAME")))
                    elif kind == "ACCNT" and row["ACCNTTYPE"].upper() == "NONPOSTING":
                        self._others["NONPOSTING"] += 1
                    elif kind == "ACCNT":
                        self._accounts[fold(row["NAME"])] = account = _defined(row)
                        found.accounts.append((row.number, account))
                        balances += bool(row["OBAMOUNT"].strip("0.,-"))
                    elif kind not in ("HDR", "INVITEM", "ENDGRP"):
                        self._others[kind[:40]] += 1
        found.notes += counted(
            "{count} opening balance in the list of accounts is not booked. Import it as a journal entry.",
            "{count} opening balances in the list of accounts are not booked. Import them as a journal entry.",
            balances,
        )

    def _guess(self, transactions: list[list[Row]]) -> None:
        """One type for each account that the file does not list, from the surest sign anywhere in the file."""
        signs: list[tuple[int, str, _Meaning | None]] = []
        for rows in transactions:
            main, usual = _TRANSACTIONS.get(_kind(rows), (None, None))
            signs.append((0, rows[0]["ACCNT"], main))
            for row in rows[1:]:
                meaning = _TAX if row["EXTRA"] == "AUTOSTAX" else usual
                signs.append((1 if meaning in (_RECEIVABLE, _PAYABLE) else 3, self._account(rows, row), meaning))
        signs += [(1, item["ASSETACCNT"], ("asset", "")) for item in self._items.values()]
        for name in dict.fromkeys(name for _, name, _ in signs):
            signs.append((2, name, (kind, "") if (kind := evident_type(name)) else None))
            signs.append((4, name, _hinted(name)))
        for _, name, meaning in sorted(dict.fromkeys(signs), key=lambda sign: sign[0]):
            if meaning and fold(name) not in self._accounts:
                kind, use = meaning
                self._accounts[fold(name)] = Named("", name, kind, use or use_of(kind, name), likely=kind)

    def _account(self, rows: list[Row], row: Row) -> str:
        if row["ACCNT"] or not row["INVITEM"] or not (item := self._items.get(fold(row["INVITEM"]))):
            return row["ACCNT"]
        return item["ACCNT"] if _is_sale(rows) else item["ASSETACCNT"] or item["COGSACCNT"] or item["ACCNT"]

    def _transaction(self, rows: list[Row]) -> None:
        head, currency = rows[0], self._found.need_currency(self._currency)
        legs = [leg for row in rows if (leg := self._leg(rows, row)).amount]
        if any(not leg.account.name for leg in legs):
            named = [leg for leg in legs if leg.account.name]
            if not named or sum(leg.amount for leg in named) != 0:
                with self._found.naming(next(leg.place for leg in legs if not leg.account.name)):
                    raise InputError("{field} is missing.", field="ACCNT")
            self._subtotals, legs = self._subtotals + len(legs) - len(named), named
        day = read_day(_needed(head, "DATE"), self._day_first)
        voucher = Voucher(head.number, head["DOCNUM"], day, currency, head["MEMO"], legs)
        expect_balance(voucher)
        if not legs:
            self._empty += 1
        elif paper := self._paper(rows, voucher, day):
            self._found.papers.append(paper)
        else:
            self._found.vouchers.append(voucher)

    def _leg(self, rows: list[Row], row: Row) -> Leg:
        with self._found.naming(row.number):
            amount = to_minor(parse_amount(row["AMOUNT"] or "0", self._mark), self._currency)
        item = self._items.get(fold(row["INVITEM"])) if row["INVITEM"] else None
        if item and item["ASSETACCNT"] and _is_sale(rows):
            self._sold[item["NAME"]] = None
        name = self._account(rows, row)
        account = self._accounts.get(fold(name), Named(name=name)) if name else Named()
        return Leg(account, amount, row["NAME"], row["MEMO"], place=row.number)

    def _paper(self, rows: list[Row], voucher: Voucher, day: date) -> Paper | None:
        """One with no number, or with a payment among its lines, stays an entry."""
        head, (debt, *legs), kind = rows[0], voucher.legs, _PAPERS.get(_kind(rows))
        if not (kind and fold(voucher.number) and fold(debt.party) and debt.place == head.number):
            return None
        if any(leg.account.use in ("bank", "receivable", "payable") for leg in legs):
            return None
        amount, due = side(kind) * debt.amount, read_day(head["DUEDATE"], self._day_first) if head["DUEDATE"] else day
        row = DocumentRow(
            kind=kind,
            number=voucher.number,
            party=debt.party,
            date=day,
            due=due,
            amount=amount,
            currency=voucher.currency,
            memo=voucher.memo,
        )
        # A name on a line is a tax agency or a job. Only a billable cost keeps its customer.
        billable = {each.number for each in rows if each["REIMBEXP"].upper() == "NEEDTOREIMB"}
        legs = [leg if leg.place in billable else leg._replace(party="") for leg in legs]
        return Paper(head.number, row, legs, 0 if head["PAID"].upper() == "Y" else amount, today(), debt.account)


def _kind(rows: list[Row]) -> str:
    return rows[0]["TRNSTYPE"].upper()


def _is_sale(rows: list[Row]) -> bool:
    return _INCOME in _TRANSACTIONS.get(_kind(rows), ())


def _hinted(name: str) -> _Meaning | None:
    """For an account that only general journal entries have."""
    if use_of("expense", name):
        return _EXPENSE
    return _BANK if use_of("asset", name) == "bank" else None


def _needed(row: Row, heading: str) -> str:
    if not row[heading]:
        raise InputError("{field} is missing.", field=heading)
    return row[heading]


def _defined(row: Row) -> Named:
    name = _needed(row, "NAME")
    if not (meaning := _ACCOUNTS.get(row["ACCNTTYPE"].upper())):
        raise InputError("ACCNTTYPE is none of: {kinds}.", kinds=", ".join(_ACCOUNTS))
    kind, use = meaning
    return Named(row["ACCNUM"], name, kind, use or _SPECIAL.get(row["EXTRA"].upper()) or use_of(kind, name))
