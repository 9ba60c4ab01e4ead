"""OFX and QFX: version 1, which is SGML with no end tags on its values, and version 2, which is XML.

Only tags and their text are read, so a declared entity is never expanded."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import chain, pairwise

from engine.base import InputError, Note
from engine.base.money import to_minor
from engine.formats.amounts import parse_amount
from engine.formats.bank.omissions import Omissions, label, naming
from engine.formats.bank.statement import Collector, Movement, joined, stated
from engine.formats.currencies import read_currency
from engine.formats.days import read_day, readings
from engine.formats.notes import counted

_TAG = re.compile(r"<(/?[A-Za-z][\w.:-]*+)\s*+/?>")
_SECTION = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)", re.S)
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_STATEMENTS = ("STMTRS", "CCSTMTRS", "INVSTMTRS")
_TRANSACTIONS = ("STMTTRN", "STMTTRNP")  # the second is pending
_ENDS = {
    *_TRANSACTIONS,
    *(f"/{name}" for name in (*_TRANSACTIONS, *_STATEMENTS, "BANKTRANLIST", "BANKTRANLISTP", "OFX")),
}
_WRAPPERS = ("INVTRAN", "INVBUY", "INVSELL", "XFERINFO", "PMTINFO")
_MONEY_OUT = ("DEBIT", "FEE", "SRVCHG", "ATM", "POS", "CHECK", "PAYMENT", "CASH", "DIRECTDEBIT", "REPEATPMT")

_Fields = dict[str, str]


def read(text: str, into: Collector, currency: str) -> None:
    into.limit(text.count("<STMTTRN>"))
    reader = _Reader(into, currency)
    for line, name, value in _tags(text):
        reader.take(line, name, value)
    reader.finish()


def _tags(text: str) -> Iterator[tuple[int, str, str]]:
    """Each with its line, and the text up to the next. CDATA is text, and a comment only keeps its line ends."""
    text = _SECTION.sub(lambda each: "\n" * each[0].count("\n") if each[1] is None else html.escape(each[1]), text)
    line, position = 1, 0
    for tag, following in pairwise(chain(_TAG.finditer(text), [None])):
        assert tag
        line, position = line + text.count("\n", position, tag.start()), tag.start()
        value = text[tag.end() : following.start() if following else len(text)]
        yield line, tag[1].upper(), stated(_ENTITY.sub(lambda entity: html.unescape(entity[0]), value))


class _Reader:
    def __init__(self, into: Collector, currency: str) -> None:
        self._into, self._omissions = into, Omissions(into)
        self._account, self._currency, self._default = "", currency, currency
        self._line, self._kind = 0, ""
        self._fields: _Fields | None = None  # of the transaction in hand
        self._booked: list[tuple[_Fields, Movement]] = []  # of the statement in hand
        self._aggregate = ""  # outside transactions: the one that was opened last, until it is named
        self._about: _Fields = {}  # the days and the booked balance of the statement in hand
        self._inside = self._any = False
        self._count = self._errors = 0
        self._corrected: list[str] = []
        self._turned = 0
        self._doubted: list[Note] = []

    def take(self, line: int, name: str, value: str) -> None:
        if self._fields is not None and name in _ENDS:
            self._close(self._fields)
        if name in _TRANSACTIONS:
            self._line, self._kind, self._fields = line, name, {}
        elif self._fields is not None:
            if name == "TRNAMT" and value and name in self._fields:
                with self._into.at_line(self._line):
                    raise InputError("It has two amounts. Download the file again.")
            if value or name == "CURRENCY":
                self._fields.setdefault(name, value)
        elif name.lstrip("/") in _STATEMENTS or name == "/OFX":
            self._add()
            self._account, self._currency = "", self._default
            self._inside = not name.startswith("/")
            self._any |= name != "/OFX"
        elif name == "ACCTID":
            self._account = value
        elif name == "CURDEF":
            with self._into.at_line(line):
                self._currency = read_currency(value, self._default)
        elif name in ("DTSTART", "DTEND") or (name in ("BALAMT", "DTASOF") and self._aggregate == "LEDGERBAL"):
            self._about.setdefault(name, value)
        else:
            self._pass_over(name, value)

    def finish(self) -> None:
        into = self._into
        if self._fields is not None or self._inside:
            raise into.cut_short()
        if not self._any:
            raise InputError("{file} is OFX, but holds no bank statement. Download it again.", file=into.file)
        self._add()
        into.notes += counted(
            "The bank answered with {count} error, so an account may be missing.",
            "The bank answered with {count} errors, so an account may be missing.",
            self._errors,
        )
        into.notes += naming(
            "The bank has withdrawn or replaced the transactions with ids {names} ({count} in all). They are"
            " left out. If an earlier statement had them, set them aside.",
            self._corrected,
        )
        into.notes += counted(
            "The bank writes {count} debit with no minus, so its type gives the direction.",
            "The bank writes {count} debits with no minus, so their types give the direction.",
            self._turned,
        )
        into.notes += naming(
            "Called debits, but read as money in because they have no minus: {names} ({count} in all).", self._doubted
        )
        self._omissions.tell()

    def _pass_over(self, name: str, value: str) -> None:
        """Whatever has an id or an amount and is no bank transaction, such as a trade, is named by its aggregate."""
        if name == "SEVERITY":
            self._errors += value.upper() == "ERROR"
        elif name in ("FITID", "TRNAMT") and self._aggregate:
            self._omissions.unread.append(self._aggregate)
            self._aggregate = ""
        elif name == "TRNAMT":
            self._omissions.unread.append(name)
        elif not value and not name.startswith("/") and name not in _WRAPPERS and not name.endswith("AMT"):
            self._aggregate = name

    def _close(self, fields: _Fields) -> None:
        self._fields = None
        self._count += 1
        self._into.limit(self._count)
        if self._kind == "STMTTRNP":
            day = fields.get("DTTRAN", "")[:8]
            self._omissions.unbooked.append(f"{day} {fields.get('TRNAMT', '')} {self._currency}".strip())
        elif fields:
            with self._into.at_line(self._line):
                movement = self._omissions.shortened(_movement(fields, self._account, self._currency))
            kept: _Fields = {
                name: fields[name] for name in ("TRNTYPE", "CORRECTFITID", "CORRECTACTION") if name in fields
            }
            self._booked.append((kept, movement))

    def _add(self) -> None:
        """The statement in hand, without what the bank has corrected, and with its signs put right."""
        corrected = dict.fromkeys(fields["CORRECTFITID"] for fields, _ in self._booked if "CORRECTFITID" in fields)
        self._corrected += corrected
        booked = [
            (fields.get("TRNTYPE", "").upper(), movement)
            for fields, movement in self._booked
            if fields.get("CORRECTACTION", "").upper() != "DELETE"
            and (movement.id not in corrected or movement.id == fields.get("CORRECTFITID"))
        ]
        self._booked = []
        for movement in (movements := self._signed(booked)):
            self._into.add(movement)
        self._cover([each for each in movements if each.currency == self._currency])

    def _cover(self, movements: list[Movement]) -> None:
        """The balance is often that of the day of the download, which may be long after the statement's last day."""
        about, self._about, balance = self._about, {}, None
        first, last, as_of = (_day(about.get(name, "")) for name in ("DTSTART", "DTEND", "DTASOF"))
        with suppress(InputError):  # a bank that has no balance to give writes anything here
            balance = _minor(about.get("BALAMT", ""), self._currency)
        latest = max((each.date for each in movements), default=first)
        if as_of and latest and latest <= as_of <= (last or latest):
            self._into.cover(self._account, self._currency, movements, None, balance, first, as_of)
            return
        self._into.cover(self._account, self._currency, movements, first=first, last=last)
        if as_of and balance is not None:
            self._into.balance_on(self._account, self._currency, as_of, balance)

    def _signed(self, booked: list[tuple[str, Movement]]) -> list[Movement]:
        """The sign counts, as the specification says, unless a statement with credits has no debit with a minus."""
        debits, credits = (
            [each for kind, each in booked if kind == side and each.amount] for side in ("DEBIT", "CREDIT")
        )
        movements = [each for _, each in booked]
        if not debits or any(each.amount < 0 for each in debits):
            return movements
        if credits and all(each.amount < 0 for each in credits):
            signed = [each.but(amount=-each.amount) for each in movements]
        elif credits and all(each.amount >= 0 for each in movements):
            signed = [each.but(amount=-each.amount) if kind in _MONEY_OUT else each for kind, each in booked]
        else:
            self._doubted += map(label, debits)
            return movements
        self._turned += sum(one.amount != other.amount for one, other in zip(movements, signed, strict=True))
        return signed


def _movement(fields: _Fields, account: str, currency: str) -> Movement:
    if "TRNAMT" not in fields:
        raise InputError("The amount is missing.")
    if "CURRENCY" in fields:  # with ORIGCURRENCY the amount is already converted
        currency = read_currency(fields.get("CURSYM", ""), currency)
    amount = _minor(fields["TRNAMT"], currency)
    day = fields.get("DTPOSTED") or fields.get("DTUSER", "")
    name = fields.get("NAME", "")
    longer = fields.get("EXTDNAME", "")
    return Movement(
        id=fields.get("FITID", ""),
        date=read_day(day[:8] if day[:8].isdigit() else day),
        amount=amount,
        currency=currency,
        counterparty=longer if longer.startswith(name) else name,
        reference=fields.get("MEMO") or joined(fields.get("REFNUM"), name) or fields.get("CHECKNUM", "").lstrip("0"),
        bank_account=fields.get("ACCTID", ""),
        own_account=account,
    )


def _minor(text: str, currency: str) -> int:
    """The specification allows either decimal mark, and no thousands separator."""
    return to_minor(parse_amount(text, "." if "." in text else ","), currency)


def _day(text: str) -> date | None:
    return readings(text[:8] if text[:8].isdigit() else text)[0]
