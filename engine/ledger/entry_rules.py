"""What an entry must satisfy, said in words. The database's triggers repeat the main rules as a last defence."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from engine.base import InputError
from engine.base.money import MAX_DIGITS, places, to_decimal
from engine.ledger.chart import ADVANCE_USE, Chart
from engine.ledger.credits import OFFSET, PAID_AHEAD, paid_ahead
from engine.ledger.currencies import Currencies
from engine.ledger.names import Parties, fold
from engine.ledger.opening import expect_same_books
from engine.ledger.periods import Periods, expect_open
from engine.ledger.records import (
    DOCUMENT,
    NOT_REVERSED,
    TAX_CORRECTION,
    TRANSLATION,
    DocumentKind,
    Entry,
    Line,
    followed_key,
    side,
    translated_key,
)
from engine.store import Store

_Whose = tuple[DocumentKind, str, str]  # credit, by a folded name and a currency
_DOCUMENT = (
    "SELECT number, currency, control, raised,"
    " (SELECT coalesce(sum(amount), 0) FROM lines WHERE document = documents.id) FROM documents WHERE id = ?"
)
_TAKEN = "SELECT 1 FROM entries WHERE key = ? OR reverses = (SELECT id FROM entries WHERE key = ?)"
# A close reverses a duplicate together with the corrections of its tax, in one entry.
_CLOSED_OUT = (
    "SELECT reverses FROM entries WHERE reverses = (SELECT id FROM entries WHERE key = ?) AND kind = 'adjustment'"
)
_STANDING = f"SELECT id FROM entries WHERE key > ? AND key < ? AND {NOT_REVERSED}"


def revalued() -> InputError:
    return InputError("The worth of one of its foreign sums has changed in the books. Prepare it again.")


def over_allocated(number: str) -> InputError:
    return InputError("{number} has less left to pay than this would settle.", number=number)


def other_currency(number: str, currency: str) -> InputError:
    return InputError("{number} is in {currency}, and this amount is not.", number=number, currency=currency)


def no_document() -> InputError:
    return InputError("The books have no such invoice or bill.")


def expect_equal_sides(amounts: Sequence[int], currency: str) -> None:
    debits, credits = (sum(max(sign * amount, 0) for amount in amounts) for sign in (1, -1))
    if debits != credits:
        raise InputError(
            "The entry does not balance: its debits are {debits} and its credits {credits}.",
            debits=to_decimal(debits, currency),
            credits=to_decimal(credits, currency),
        )


def _is_held_to_credit(line: Line, entry: Entry, kind: DocumentKind) -> bool:
    """Other books and entries by hand use the firm's own accounts freely, since they need not say whose a sum is."""
    is_refund = entry.kind == "payment" and kind == "invoice"
    return line.account == PAID_AHEAD or is_refund or entry.key.startswith((OFFSET, "reversal:payment:"))


class Checks:
    """Checks entries against the books as they stand, and against those that it has admitted before."""

    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db
        chart, kinds = Chart(store).current(), {use: kind for kind, use in ADVANCE_USE.items()}
        self._accounts, self._locked = {each.id for each in chart}, Periods(store).last_locked()
        self._advances = {each.id: kinds[each.use] for each in chart if each.use in kinds}
        self._own = Currencies(store).own
        self._translated: set[str] = set()
        self._moved: dict[int, int] = {}
        self._credited: Counter[_Whose] = Counter()

    def admit(self, entries: Sequence[Entry]) -> None:
        """All of them, or none."""
        moved: dict[int, int] = {}
        credited: Counter[_Whose] = Counter()
        drawn: list[tuple[_Whose, str, bool]] = []
        for entry in entries:
            self._check(entry)
            change: Counter[tuple[int, str]] = Counter()
            for line in entry.lines:
                if line.document is not None:
                    change[line.document, line.account] += line.amount
                elif (kind := self._advances.get(line.account)) and not line.original:
                    name = self._name(line, entry)
                    whose = kind, fold(name), entry.currency
                    credited[whose] -= side(kind) * line.amount
                    if side(kind) * line.amount > 0 and _is_held_to_credit(line, entry, kind):
                        drawn.append((whose, name, entry.kind == "payment" and line.account != PAID_AHEAD))
            for (document, account), amount in change.items():
                moved[document] = moved.get(document, self._moved.get(document, 0)) + amount
                self._check_document(document, account, entry.currency, moved[document])
        for whose, name, is_refund in drawn:
            # Opening balances name nobody, and what is refunded may be among them.
            unnamed = max(self._credit[whose[0], "", whose[2]], 0) if is_refund and name else 0
            if self._credit[whose] + self._credited[whose] + credited[whose] + unnamed < 0:
                raise InputError(
                    "{name} has less credit than this would take. If it was applied or refunded, reverse that first.",
                    name=name or "—",
                )
        self._check_translations(entries)
        expect_same_books(self._store, entries)
        self._moved |= moved
        self._credited.update(credited)

    @cached_property
    def _names(self) -> dict[int, str]:
        return Parties(self._store).names()

    @cached_property
    def _credit(self) -> Counter[_Whose]:
        held = Counter[_Whose]()
        for kind in ADVANCE_USE:
            for each in paid_ahead(self._store, kind):
                held[kind, fold(each.name), each.currency] += each.amount
        return held

    def _name(self, line: Line, entry: Entry) -> str:
        """Whose credit it moves, as `paid_ahead` will read it."""
        settled = set() if line.party or line.memo else {each.party for each in entry.lines if each.document}
        return self._names.get(line.party or (settled.pop() if len(settled) == 1 else 0) or 0, line.memo)

    def _check(self, entry: Entry) -> None:
        if not re.fullmatch("[A-Z]{3}", entry.currency):
            raise InputError("A currency is a code of three letters, such as EUR.")
        if len(entry.lines) < 2 or sum(line.amount for line in entry.lines) != 0:
            raise InputError("The entry does not balance: its debits and credits differ.")
        expect_open(self._locked, entry.date)
        for line in entry.lines:
            if abs(line.amount) >= 10 ** (MAX_DIGITS + places(entry.currency)):
                raise InputError("An amount can have up to {limit} digits before its decimals.", limit=MAX_DIGITS)
            if line.account not in self._accounts:
                raise InputError("The books have no account {account}. Check its name or id.", account=line.account)
        if entry.reverses and self._db.execute("SELECT 1 FROM entries WHERE reverses = ?", [entry.reverses]).fetchone():
            raise InputError("Entry {entry} has already been reversed.", entry=entry.reverses)
        if (stem := entry.key.removeprefix("reversal:")).startswith(TAX_CORRECTION):
            key = followed_key(stem, TAX_CORRECTION)
            if document := self._store.value(_CLOSED_OUT, key):
                raise InputError("Entry {entry} has already been reversed.", entry=document)

    def _check_translations(self, entries: Sequence[Entry]) -> None:
        """They are drawn up before a signature, and a colleague may value or reverse the same entry meanwhile."""
        undone, made = {each.reverses for each in entries}, set()
        for entry in entries:
            if entry.kind == "translation":
                key = translated_key(entry)
                made.add(key)
                settled = {
                    f"{DOCUMENT}{e.original.document}" for e in entry.lines if e.original and e.original.document
                }
                if (
                    entry.currency != self._own
                    or self._db.execute(_TAKEN, [entry.key, key]).fetchone()
                    or not all(each in made or each in self._translated or self._worth(each) for each in settled)
                ):
                    raise revalued()
            elif entry.reverses and entry.currency != self._own:
                key = self._store.value("SELECT key FROM entries WHERE id = ?", entry.reverses)
                if (worth := self._worth(key)) and worth not in undone:
                    raise revalued()
        self._translated |= made

    def _worth(self, key: str) -> int | None:
        """The id of the entry's translation."""
        found: int | None = self._store.value(_STANDING, f"{TRANSLATION}{key}#", f"{TRANSLATION}{key}$")
        return found

    def _check_document(self, document: int, account: str, currency: str, moved: int) -> None:
        if not (row := self._db.execute(_DOCUMENT, [document]).fetchone()):
            raise no_document()
        number, own_currency, control, raised, balance = row
        if currency != own_currency:
            raise other_currency(number, own_currency)
        if account != control:
            raise InputError("{number} is carried on account {account}.", number=number, account=control)
        if not min(0, raised) <= balance + moved <= max(0, raised):
            raise over_allocated(number)
