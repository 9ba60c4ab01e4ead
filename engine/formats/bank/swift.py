"""SWIFT MT940, and the interim report MT942."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from engine.base import InputError, Note
from engine.base.money import to_minor
from engine.formats.amounts import parse_amount
from engine.formats.bank.narrative import IBAN, LINE, Narrative, read_narrative, read_non_swift
from engine.formats.bank.omissions import Omissions, label, naming
from engine.formats.bank.statement import MAX_TEXT, Collector, Movement, first_day, joined, stated
from engine.formats.currencies import find_currency, read_currency

_LINE = re.compile(r"[^\n\x01-\x04\x0c\x1a\ufeff]+")  # an envelope's control characters end a line too
_TAG = re.compile(r"[-$]?:(13D?|2[015]|25P|28[CD]?|34F|6[02][FM]?|6[145]|86|90[CD]|NS):(.*)")
_END = re.compile(r"-(?:\}.*|XXX|\s*)|\$|\{1:.*")
_BALANCE = re.compile(r"([CD]) ?(\d{6}(?:\d\d(?= ?[A-Z]))?) ?([A-Z]{3})? ?([\d,.]+)", re.I)
_TOTAL = re.compile(r"(\d{1,9})[A-Z]{3}[\d,.]+")
# Banks leave out the type, and stretch the references after it in many ways.
_ENTRY = re.compile(
    r"(?P<day>\d{6}|\d{8})(?P<booked>\d{4})? {0,4}(?P<mark>[RE]?[CD])(?:[A-Z]{3}|[A-Z])?\s?(?P<amount>[\d,.]++)"
    r"(?: ?(?!NONREF)[A-Z][A-Z0-9 ]{3}|[NSF]\w{0,2}(?=//|$)| *(?=NONREF|//|$))(?P<references>.*)",
    re.I | re.S | re.M,
)
_LIKE_AN_ENTRY = re.compile(r":61:\d{6}")
_REFERENCE = 16
# SWIFT-RUR writes Russian in Latin letters, and real Latin between apostrophes.
_RUSSIAN = str.maketrans("ABVGDEoJZIiKLMNOPRSTUFHCcQqxYXeuajnpdbsvmzr", "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ'№%&!$;\"_=")


@dataclass
class _Field:
    line: int
    tag: str
    lines: list[str]
    details: list["_Field"] = field(default_factory=list)  # of an entry


def read(text: str, into: Collector, currency: str) -> None:
    into.limit(text.count(":61:"))
    reader = _Reader(into, currency)
    for page in _pages(_fields(text, reader.stray)):
        reader.take(page)
    reader.finish()


class _Reader:
    def __init__(self, into: Collector, currency: str) -> None:
        self._into, self._omissions = into, Omissions(into)
        self._account, self._currency = "", currency  # a later page may leave them out
        self._unclosed = self._interim = False
        self.stray: list[str] = []

    def take(self, page: list[_Field]) -> None:
        into = self._into
        balances: dict[str, int] = {}
        days: dict[str, date | None] = {}
        movements: list[Movement] = []
        entries, totals, number, in_russian = 0, 0, "", False
        for each in page:
            tag, text = each.tag[:2], each.lines[0].strip()
            with into.at_line(each.line):
                if tag == "20":
                    in_russian = text.startswith("+")
                elif tag == "25":
                    self._name_account(text.replace(" ", ""))
                elif tag == "28":
                    number = text
                elif tag == "34":
                    self._currency = find_currency(text[:3]) or self._currency
                elif tag in ("60", "62"):
                    balances[tag], days[tag] = self._balance(text)
                elif tag == "90" and (total := _TOTAL.fullmatch(text)):
                    totals += int(total[1])
                elif tag == "61":
                    entries += 1
                    movement, expected = _movement(each, self._account, self._currency, in_russian)
                    if expected:
                        self._omissions.unbooked.append(label(movement))
                    else:
                        movements.append(self._omissions.shortened(movement))
        self._unclosed |= "60" in balances and "62" not in balances
        self._interim |= bool(movements) and not balances
        self._omissions.expect(totals, entries)
        if balances.keys() == {"60", "62"} and self._omissions.is_repeat(number, movements, *balances.values()):
            return
        for movement in movements:
            into.add(movement)
        into.check(self._account, self._currency, balances.get("60"), balances.get("62"), movements)
        ends = balances.get("60"), balances.get("62"), first_day(days.get("60"), movements), days.get("62")
        into.cover(self._account, self._currency, movements, *ends)

    def finish(self) -> None:
        notes = self._into.notes
        if self._unclosed:
            notes.append(Note("A statement has no closing balance, so the file may be cut short."))
        if self._interim:
            notes.append(Note("This is an interim report with no balances. The day's statement repeats its entries."))
        notes += naming(
            "Text that looks like an entry stands inside another field, and is not imported. See line {names}"
            " ({count} in all).",
            self.stray,
        )
        self._omissions.tell()

    def _name_account(self, account: str) -> None:
        self._account = account
        if find_currency(account[-3:]) and account[-3:].isalpha() and account[-4:-3].isdigit():
            self._account, self._currency = account[:-3], account[-3:]

    def _balance(self, text: str) -> tuple[int, date | None]:
        if not (balance := _BALANCE.fullmatch(text)):
            raise InputError("A balance cannot be read.")
        self._currency = read_currency(balance[3] or "", self._currency)
        amount = to_minor(parse_amount(balance[4], ","), self._currency)
        return -amount if balance[1].upper() == "D" else amount, _day(balance[2], None)


def _fields(text: str, stray: list[str]) -> Iterator[_Field]:
    """Each is whole only when the next one comes. `stray` gets the lines with an entry that begins no field."""
    if text.count("@@:") > text.count("\n:"):  # German home banking's line end
        text = text.replace("@@", "\n")
    last, number, position, unclosed = None, 1, 0, False
    for found in _LINE.finditer(text):
        line, number, position = found[0], number + text.count("\n", position, found.start()), found.start()
        if "{4:" in line and (last is None or line.lstrip(" -}$").startswith("{")):
            line, last = line.partition("{4:")[2], None
        tag = _TAG.fullmatch(line.lstrip())
        if tag and not _is_time(last, tag):
            last, line = _Field(number, tag[1], [tag[2]]), tag[2]
            unclosed = tag[1].startswith("60") or (unclosed and not tag[1].startswith("62"))
            yield last
        elif _END.fullmatch(line) and not (unclosed and line.strip() == "-"):
            last = None
        elif last and line.strip():
            last.lines.append(line)
        if _LIKE_AN_ENTRY.search(line):
            stray.append(str(number))


def _is_time(last: _Field | None, tag: re.Match[str]) -> bool:
    """Whether a line like :25:07 is the rest of 14:25:07, cut off a full line."""
    before = last.lines[-1] if last and last.tag == "86" else ""
    return len(before) >= LINE - 4 and bool(re.match(r"\d:[0-5]\d:[0-5]\d(?!\d)", before[-1] + tag[0]))


def _pages(fields: Iterator[_Field]) -> Iterator[list[_Field]]:
    """Each statement, or page of one, with the details of an entry moved into it."""
    page: list[_Field] = []
    begun = closed = False
    for each in fields:
        tag = each.tag[:2]
        if (begun and tag in ("20", "25", "60")) or (closed and tag in ("61", "62")):
            yield page
            page, begun, closed = [], False, False
        if tag in ("86", "NS") and page and page[-1].tag == "61":
            page[-1].details.append(each)
        else:
            page.append(each)
        begun, closed = begun or tag in ("60", "61", "62"), closed or tag == "62"
    yield page


def _movement(entry: _Field, account: str, currency: str, in_russian: bool) -> tuple[Movement, bool]:
    """And whether the bank only expects it."""
    if sum(len(line) for each in (entry, *entry.details) for line in each.lines) > 2 * MAX_TEXT:
        raise InputError("A name or a reference can have up to {limit} characters.", limit=MAX_TEXT)
    parts = _ENTRY.fullmatch("\n".join(entry.lines).strip())
    if not parts or not (day := _day(parts["day"], parts["booked"])):
        raise InputError("The date or the amount of an entry cannot be read.")
    mark, amount = parts["mark"].upper(), to_minor(parse_amount(parts["amount"], ","), currency)
    references, _, extra = parts["references"].partition("\n")
    theirs, _, banks = references.partition("//")
    lines = {tag: [line for each in entry.details if each.tag == tag for line in each.lines] for tag in ("86", "NS")}
    # A reversal keeps the parties of the payment that it undoes.
    said = read_narrative(lines["86"], account, from_payer=mark.endswith("C"))
    more = read_non_swift(lines["NS"], account) if lines["NS"] else Narrative()
    stretched = _stretched(theirs, extra, said)
    name, reference = said.name or more.name or stretched.name, joined(said.reference, more.reference)
    if in_russian and currency == "RUB" and _is_transliterated(name) and _is_transliterated(reference):
        name, reference = _cyrillic(name), _cyrillic(reference)
    movement = Movement(
        id=stated(banks),
        date=day,
        amount=amount if mark in ("C", "RD", "EC") else -amount,
        currency=currency,
        counterparty=name,
        reference=reference or joined(theirs, extra),
        bank_account=said.account or more.account or stretched.account,
        tax_id=said.tax_id,
        own_account=account,
    )
    return movement, mark.startswith("E")


def _stretched(theirs: str, extra: str, said: Narrative) -> Narrative:
    """The party, where a bank puts it in the entry's own references."""
    if len(theirs.rstrip()) > _REFERENCE and theirs[_REFERENCE - 2 : _REFERENCE] == "  ":
        number = theirs[:_REFERENCE].strip()
        return Narrative(stated(theirs[_REFERENCE:]), number if re.fullmatch(r"P?\d{7,}", number) else "")
    account = next((each for each in (stated(extra), stated(theirs)) if IBAN.fullmatch(each)), "")
    is_name = said.account and said.reference.startswith(f"{said.account} {stated(extra)}")
    return Narrative(stated(extra) if is_name else "", account)


def _day(value: str, booked: str | None) -> date | None:
    """The booking day has no year, so it is the one nearest to the value date."""
    year, month, day = int(value[:-4]), int(value[-4:-2]), int(value[-2:])
    if not (valued := _date(year if len(value) == 8 else year + (2000 if year < 80 else 1900), month, day)):
        return None
    near = [_date(valued.year + step, int(booked[:2]), int(booked[2:])) for step in (0, 1, -1)] if booked else []
    return min(filter(None, near), key=lambda each: abs(each - valued), default=valued)


def _date(year: int, month: int, day: int) -> date | None:
    """Interest is counted in months of 30 days, so banks write 30 February."""
    with suppress(ValueError):
        if 1900 < year < 2200:
            return date(year, month, min(day, monthrange(year, 2)[1]) if month == 2 and day <= 30 else day)
    return None


def _is_transliterated(text: str) -> bool:
    return all(ord(letter) in _RUSSIAN for piece in text.split("'")[::2] for letter in piece if letter.isalpha())


def _cyrillic(text: str) -> str:
    return "".join(piece if place % 2 else piece.translate(_RUSSIAN) for place, piece in enumerate(text.split("'")))
