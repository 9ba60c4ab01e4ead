"""ISO 20022 camt.053, in any version, and the booked entries of camt.052 and camt.054."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from engine.base import InputError, Note
from engine.formats.bank.camt_entries import account_of, minor, read_entry, sign_of, text_of
from engine.formats.bank.omissions import Omissions, label, naming
from engine.formats.bank.statement import Collector, Movement, first_day
from engine.formats.currencies import read_currency
from engine.formats.days import readings
from engine.formats.notes import located
from engine.formats.text import MEGABYTE

_REPORTS = ("Stmt", "Rpt", "Ntfctn")
_BOOKED = ("", "BOOK", "BOOKED")
_UNBOOKED = ("PDNG", "PENDING", "INFO", "FUTR", "RJCT", "CANC")
_MAX_DEPTH = 50
_MAX_GAP = 2 * MEGABYTE  # between two tags: the parser starts an unfinished one anew with every piece that it gets


@dataclass
class _Report:
    element: Element
    account: str
    currency: str
    created: str
    entries: int = 0
    movements: list[Movement] = field(default_factory=list)


class _Ends(NamedTuple):
    opening: int | None = None
    closing: int | None = None
    opened: date | None = None
    closed: date | None = None


def read(content: bytes | str, into: Collector, currency: str) -> None:
    """Bytes are in the encoding that they declare."""
    source = content.encode(errors="replace") if isinstance(content, str) else content
    for name in (b"Ntry>", b"TxDtls>"):
        into.limit(source.count(b"</" + name) + source.count(b":" + name) // 2)
    reader = _Reader(into, currency)
    for element, parent in _elements(content, into.file):
        if element.tag == "Ntry":
            reader.entry(element, parent)
            element.clear()  # a long statement is never in memory as a tree
        elif element.tag in _REPORTS:
            reader.close(element)
            element.clear()
    reader.finish()


class _Reader:
    def __init__(self, into: Collector, currency: str) -> None:
        self._into, self._omissions, self._currency = into, Omissions(into), currency
        self._open: dict[Element, _Report] = {}
        self._entries = self._reports = 0
        self._whole: list[Note] = []

    def entry(self, entry: Element, parent: Element) -> None:
        self._entries += 1
        self._into.limit(self._entries)
        if parent.tag not in _REPORTS:
            self._omissions.unread.append(entry.tag)
            return
        with located("{file}, entry {entry}: {cause}", file=self._into.file, entry=self._entries):
            self._take(entry, self._report(parent))

    def close(self, element: Element) -> None:
        report = self._report(element)
        del self._open[element]
        self._reports += 1
        with located("{file}: {cause}", file=self._into.file):
            balances = _balances(element, self._currency)
        stated = text_of(element, "TxsSummry/TtlNtries/NbOfNtries")
        if stated.isdecimal() and len(stated) < 16:
            self._omissions.expect(int(stated), report.entries)
        number = text_of(element, "ElctrncSeqNb", "Id")
        both = [(one, other) for one, other, *_ in balances.values() if one is not None and other is not None]
        if both and self._omissions.is_repeat(number, report.movements, *both[0]):
            return
        by_currency = defaultdict(list)
        for movement in report.movements:
            self._into.add(movement)
            by_currency[movement.currency].append(movement)
        first, last = (_day(element, f"FrToDt/{end}DtTm") for end in ("Fr", "To"))
        for currency in balances | by_currency:
            (opening, closing, opened, closed), own = balances.get(currency, _Ends()), by_currency[currency]
            self._into.check(report.account, currency, opening, closing, own)
            days = first or first_day(opened, own), closed or last
            self._into.cover(report.account, currency, own, opening, closing, *days)

    def finish(self) -> None:
        if not self._reports:
            raise InputError("{file} is XML or a web page, but not a camt.053 or OFX statement.", file=self._into.file)
        self._into.notes += naming(
            "Batches that stay one sum, because the file gives no amounts for their payments or they do not"
            " add up: {names} ({count} in all).",
            self._whole,
        )
        self._omissions.tell()

    def _report(self, element: Element) -> _Report:
        if element not in self._open:
            currency, created = text_of(element, "Acct/Ccy"), text_of(element, "CreDtTm")
            self._open[element] = _Report(element, account_of(element.find("Acct")), currency, created)
        return self._open[element]

    def _take(self, entry: Element, report: _Report) -> None:
        report.entries += 1
        status, amount = text_of(entry, "Sts/Cd", "Sts/Prtry", "Sts").upper(), entry.find("Amt")
        day = text_of(entry, "BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm") or report.created
        currency = (amount.get("Ccy") if amount is not None else "") or report.currency
        if status in _UNBOOKED:  # such an entry may lack anything, so it is named as it is written
            minus = "-" if text_of(entry, "CdtDbtInd") == "DBIT" else ""
            self._omissions.unbooked.append(f"{day[:10]} {minus}{text_of(entry, 'Amt')} {currency}".strip())
            return
        if status not in _BOOKED and report.element.tag != "Stmt":  # a statement holds only what is booked
            raise InputError("Its status does not say whether it is booked. Download a camt.053 statement instead.")
        movement, is_batch = read_entry(entry, day[:10], read_currency(currency, self._currency), report.account)
        if is_batch and not movement.parts:
            self._whole.append(label(movement))
        report.movements.append(self._omissions.shortened(movement))


class _Source:
    """A file for the parser, which stops giving where no tag ends."""

    def __init__(self, content: bytes | str, file: str) -> None:
        self._content, self._file, self._position = content.lstrip(), file, 0
        self.gap = 0

    def read(self, size: int) -> bytes | str:
        if self.gap > _MAX_GAP:
            limit = _MAX_GAP // MEGABYTE
            raise InputError(
                "{file} has a tag or a text of over {limit} MB, which no statement does.", file=self._file, limit=limit
            )
        self._position, self.gap = self._position + size, self.gap + size
        return self._content[self._position - size : self._position]


def _elements(content: bytes | str, file: str) -> Iterator[tuple[Element, Element]]:
    """Each finished element, without its namespace, and its parent."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    source, stack = _Source(content, file), [Element("")]
    try:
        for event, element in iterparse(source, ("start", "end"), forbid_dtd=True):
            source.gap = 0
            if event == "end":
                stack.pop()
                yield element, stack[-1]
            elif len(stack) > _MAX_DEPTH:
                raise InputError("{file} is XML or a web page, but not a camt.053 or OFX statement.", file=file)
            else:
                element.tag = element.tag.rpartition("}")[2]
                stack.append(element)
    except DefusedXmlException:
        raise InputError("{file} declares a document type or entities, which no statement does.", file=file) from None
    except ParseError as error:
        raise InputError(
            "{file} is damaged at line {line}. Download it again.", file=file, line=error.position[0]
        ) from None
    except (LookupError, ValueError):
        raise InputError("{file} is not text. Save it as UTF-8.", file=file) from None


def _balances(report: Element, default: str) -> dict[str, _Ends]:
    """By currency."""
    found: dict[str, dict[str, list[tuple[int | None, date | None]]]] = defaultdict(lambda: defaultdict(list))
    default = read_currency(text_of(report, "Acct/Ccy"), default)
    for balance in report.findall("Bal"):
        code, amount = text_of(balance, "Tp/CdOrPrtry/Cd", "Tp/Cd"), balance.find("Amt")
        if amount is not None and code in ("OPBD", "PRCD", "CLBD"):
            currency = read_currency(amount.get("Ccy", ""), default)
            value = minor(amount, currency)
            signed = value if value < 0 else sign_of(balance) * value
            found[currency][code].append((signed, _day(balance, "Dt/Dt", "Dt/DtTm")))
    return {
        currency: _Ends(opening, closing, opened, closed)
        for currency, codes in found.items()
        for opening, opened in (codes["OPBD"] or codes["PRCD"] or [(None, None)])[:1]
        for closing, closed in (codes["CLBD"] or [(None, None)])[-1:]
    }


def _day(element: Element, *paths: str) -> date | None:
    return readings(text_of(element, *paths)[:10])[0]
