"""1CClientBankExchange, the text in which Russian and Kazakh banks give statements to 1C."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from engine.base import InputError, Note
from engine.base.money import to_minor
from engine.formats.amounts import parse_amount
from engine.formats.bank.omissions import Omissions, label, naming
from engine.formats.bank.statement import Collector, Movement, joined, stated
from engine.formats.currencies import find_currency
from engine.formats.days import read_day
from kb.text import fold

_PAYER, _PAYEE = "Плательщик", "Получатель"
_TAX_ID_FIRST = re.compile(r"^(?:ИНН\s*)?(?:\d{12}|\d{10})(?:\s*[/\\]\s*\d{9})?[\s,]+")
_LINE = re.compile(r"^[ \t]*+(?:([^\W\d]\w*+)[ \t]*+(=|$))?(.*)", re.M)
_Period = tuple[int, int, date | None, date | None]  # the opening and the closing balance, the first and the last day
_KAZAKH = {
    "Номер": "НомерДокумента",
    "Дата": "ДатаДокумента",
    **{role + "1": role + "Наименование" for role in (_PAYER, _PAYEE)},
    **{role + "Счет": role + "ИИК" for role in (_PAYER, _PAYEE)},
    **{role + "ИНН": role + "БИН_ИИН" for role in (_PAYER, _PAYEE)},
}


@dataclass(slots=True)
class _Section:
    line: int
    values: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> str:
        return self.values.get(_key(name)) or self.values.get(_key(_KAZAKH.get(name, "")), "")

    def accounts(self, role: str) -> list[str]:
        return [account for account in (self[role + "Счет"], self[role + "РасчСчет"]) if account]

    @property
    def is_booked(self) -> bool:
        return bool(self["ДатаСписано"] or self["ДатаПоступило"] or self["ДатаОперации"])


@dataclass
class _File:
    own: set[str] = field(default_factory=set)
    balances: list[_Section] = field(default_factory=list)
    documents: list[_Section] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # the names of sections of other kinds
    stray: list[str] = field(default_factory=list)  # the lines of sums that stand in no section
    ended: bool = False


def read(text: str, into: Collector, currency: str) -> None:
    into.limit(text.count("СекцияДокумент"))
    file, omissions = _sections(text, into), Omissions(into)
    into.limit(len(file.documents))
    own, found = file.own or _shared_account(file.documents), []
    seen: set[tuple[Movement, Movement]] = set()
    for document in file.documents:
        with into.at_line(document.line):
            found += [(each, document.is_booked) for each in _movements(document, own, currency, seen)]
    # A document with no booking date may be an order that the bank has not carried out. The balances tell.
    by_account = defaultdict(list)
    for movement, is_booked in found:
        by_account[movement.own_account].append((movement, is_booked))
    balances, unbooked = _balances(file.balances, into, currency), set()
    for account, (opening, closing, first, last) in balances.items():
        every = [movement for movement, _ in by_account[account]]
        booked = [movement for movement, is_booked in by_account[account] if is_booked]
        if _net(booked) == closing - opening != _net(every):
            unbooked.add(account)
        else:
            into.check(account, _currency(account, currency), opening, closing, every)
        taken = booked if account in unbooked else every
        into.cover(account, _currency(account, currency), taken, opening, closing, first, last)
    unproved = []
    for movement, is_booked in found:
        if not is_booked and movement.own_account in unbooked:
            omissions.unbooked.append(label(movement))
            continue
        into.add(omissions.shortened(movement))
        if not is_booked and movement.own_account not in balances:
            unproved.append(label(movement))
    omissions.unread += file.others
    omissions.tell()
    into.notes += _notes(file, unproved, checked=bool(balances))


def _notes(file: _File, unproved: list[Note], checked: bool) -> list[Note]:
    notes = []
    if unproved and not any(document.is_booked for document in file.documents):
        # A file of payment orders on their way to the bank has the same form.
        notes.append(Note("No document has a booking date. Check that this is a statement, not payment orders."))
    else:
        notes += naming("With no booking date, so check that they were paid: {names} ({count} in all).", unproved)
    notes += naming(
        "A sum stands outside any document, and is not imported. See line {names} ({count} in all).", file.stray
    )
    if not file.ended and not checked:
        notes.append(Note("The file has neither balances nor its last line, so it may be cut short."))
    return notes


_key = lru_cache(maxsize=512)(fold)


def _sections(text: str, into: Collector) -> _File:
    file, section = _File(), None
    purpose: list[str] = []  # its lines, while it may still run on
    for number, (name, equals, value) in enumerate((line.groups("") for line in _LINE.finditer(text)), 1):
        key, value = _key(name), value.strip()
        opens, closes = key.startswith("секция"), key.startswith("конец") and not value
        if purpose and section:
            if not (equals or opens or closes):
                purpose.append(name + value)
                continue
            section.values["назначениеплатежа"], purpose = " ".join(purpose), []
        if opens:
            section = _Section(number)
            if key == "секциядокумент":
                file.documents.append(section)
            elif key == "секциярасчсчет":
                file.balances.append(section)
            else:
                file.others.append(name)
        elif closes:
            section = None
        elif section and equals:
            if key == "сумма" and section["Сумма"] and file.documents and file.documents[-1] is section:
                with into.at_line(section.line):
                    raise InputError("It has two amounts. Download the file again.")
            section.values[key], purpose = value, [value] if key == "назначениеплатежа" else []
        elif key == "сумма":
            file.stray.append(str(number))
        if key == "расчсчет" and value:
            file.own.add(value)
        file.ended = key == "конецфайла" or (file.ended and not opens)
    if not (file.own or file.documents) and "версияформата" not in text[:1000].casefold() and not text.isascii():
        raise InputError(
            "{file} is a 1C file, but its Russian words cannot be read. Choose another encoding.", file=into.file
        )
    if section or not (file.own or file.documents):
        raise into.cut_short()
    return file


def _shared_account(documents: list[_Section]) -> set[str]:
    """Where the file names no own account, it is the one that every document has."""
    everywhere = set.intersection(*({*each.accounts(_PAYER), *each.accounts(_PAYEE)} for each in documents))
    return everywhere if len(everywhere) == 1 else set()


def _movements(document: _Section, own: set[str], default: str, seen: set[tuple[Movement, Movement]]) -> list[Movement]:
    """The own account decides the direction, because some banks fill both dates."""
    paid, received = bool(document["ДатаСписано"]), bool(document["ДатаПоступило"])
    payer, payee = (next((each for each in document.accounts(role) if each in own), "") for role in (_PAYER, _PAYEE))
    if not payer and not payee:
        if paid == received:
            raise InputError("It does not say whether money came in or went out.")
        account = next(iter(own if len(own) == 1 else document.accounts(_PAYER if paid else _PAYEE)), "")
        return [_movement(document, account, received, default)]
    if not (payer and payee) or paid != received:
        incoming = received if payer and payee else bool(payee)
        return [_movement(document, payee if incoming else payer, incoming, default)]
    # A transfer between own accounts moves both. A bank lists it once, or once under each account.
    both = (_movement(document, payer, False, default), _movement(document, payee, True, default))
    seen ^= {both}
    return list(both) if both in seen else []


def _movement(document: _Section, account: str, incoming: bool, default: str) -> Movement:
    if not (written := document["Сумма"] or document["СуммаПриход" if incoming else "СуммаРасход"]):
        raise InputError("The amount is missing.")
    other, currency = _PAYER if incoming else _PAYEE, _currency(account, find_currency(document["Валюта"]) or default)
    amount = to_minor(parse_amount(written, "."), currency)
    day = document["ДатаПоступило" if incoming else "ДатаСписано"] or document["ДатаОперации"] or document["Дата"]
    lines = (document[f"НазначениеПлатежа{number}"] for number in range(1, 7))
    return Movement(
        id=document["Номер"],
        date=read_day(day),
        amount=amount if incoming else -amount,
        currency=currency,
        counterparty=_TAX_ID_FIRST.sub("", stated(document[other + "1"] or document[other])),
        reference=stated(document["НазначениеПлатежа"]) or joined(*lines),
        bank_account=next(iter(document.accounts(other)), ""),
        tax_id=document[other + "ИНН"].strip("0") and document[other + "ИНН"],
        own_account=account,
    )


def _currency(account: str, default: str) -> str:
    """The sixth to eighth digits of a Russian account are its currency."""
    return (find_currency(account[5:8]) if re.fullmatch(r"\d{20}", account) else "") or default or "RUB"


def _net(movements: list[Movement]) -> int:
    return sum(movement.amount for movement in movements)


def _balances(sections: list[_Section], into: Collector, default: str) -> dict[str, _Period]:
    """By account. A bank gives one section for the period, or one for each day."""
    periods = defaultdict(list)
    for section in sections:
        account, written = section["РасчСчет"], (section["НачальныйОстаток"], section["КонечныйОстаток"])
        with into.at_line(section.line):
            if all(written):
                start = read_day(section["ДатаНачала"]) if section["ДатаНачала"] else None
                end = read_day(section["ДатаКонца"]) if section["ДатаКонца"] else None
                before, after = (to_minor(parse_amount(each, "."), _currency(account, default)) for each in written)
                periods[account].append((before, after, start, end))
    found = {}
    for account, own in periods.items():
        first, last = (
            min(own, key=lambda e: e[2] or date.min),
            max(reversed(own), key=lambda e: e[3] or e[2] or date.min),
        )
        found[account] = first[0], last[1], first[2], last[3]
    return found
