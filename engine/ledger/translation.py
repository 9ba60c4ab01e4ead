"""A foreign entry stays in its currency. Its translation is a second entry, with its worth in the books' own.

Totals add up the books' currency alone, so they hold a foreign entry exactly when it has a translation.
"""

from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from functools import cache, cached_property

from engine.base.money import places, rounded, share_of
from engine.ledger.chart import standard
from engine.ledger.journal import Ledger, reversal_of
from engine.ledger.records import (
    DOCUMENT,
    EXCHANGED,
    TAX_CORRECTION,
    TRANSLATION,
    Entry,
    Line,
    Original,
    Posted,
    followed_key,
    translated_key,
)

# What is owed or held in a foreign currency leaves at the worth at which it came. The rest is a gain or a loss.
_HELD = {"bank", "receivable", "payable", "customer_credit", "vendor_credit", "suspense"}
_Holding = int | tuple[str, str, int | None]  # a document; or an account, a currency and a party


class Translator:
    """Reads the books as they stand, and the entries that it has completed before. Nothing here writes."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._db, self._own = ledger, ledger.store.db, ledger.currency
        self._held: dict[_Holding, tuple[int, int]] = {}  # the foreign sum, and its worth
        self._made: dict[str, Entry | None] = {}  # by the foreign entry's key
        self._difference = cache(ledger.chart.exchange_difference)

    def complete(self, entries: Sequence[Entry]) -> tuple[Entry, ...]:
        """These, then the translation of each that has a rate, or the reversal of that for a reversal."""
        if not self._own or all(each.currency == self._own for each in entries):
            return tuple(entries)
        keys, beside = {each.key for each in entries}, {each.key: each for each in entries}
        more = [made for each in entries if each.currency != self._own for made in self.translate(each, beside)]
        return (*entries, *(each for each in more if each.key not in keys))

    def admit(self, entries: Sequence[Entry]) -> None:
        """Counts translations that wait for a signature."""
        for entry in entries:
            if entry.kind == "translation":
                self._made[translated_key(entry)] = entry
            for line in entry.lines:
                self._move(line)

    def translate(self, entry: Entry, beside: dict[str, Entry] | None = None) -> list[Entry]:
        """Nothing without a rate. An invoice or a bill that has none takes that of its payment, and comes first."""
        if entry.reverses:
            return self._undo(entry)
        if self._translation(entry.key):
            return []
        if not (rate := self._implied(entry, beside or {}) or self._inherited(entry) or self._given(entry)):
            return []
        made = []
        for line in entry.lines:
            if line.document and (key := f"{DOCUMENT}{line.document}") != entry.key and not self._translation(key):
                issued = (beside or {}).get(key) or self._ledger.read([key])[key].entry
                made.append(self._at(issued, self._given(issued) or rate))
        return [*made, self._at(entry, rate)]

    def is_translated(self, key: str) -> bool:
        return self._translation(key) is not None

    def _at(self, entry: Entry, rate: Fraction) -> Entry:
        lines, at_rate = [], [rounded(line.amount * rate) for line in entry.lines]
        # What rounding leaves goes to the largest line that no debt or balance is tied to.
        loose = max(range(len(at_rate)), key=lambda at: (not self._is_tied(entry.lines[at]), abs(at_rate[at])))
        if not self._is_tied(entry.lines[loose]):
            at_rate[loose] -= sum(at_rate)
        for line, worth in zip(entry.lines, at_rate, strict=True):
            original = Original(currency=entry.currency, amount=line.amount, document=line.document)
            valued = line.but(amount=worth, document=None, original=original)
            held, carried = self._balance(valued)
            if held * line.amount < 0:
                part = line.amount if abs(line.amount) <= abs(held) else -held
                worth = share_of(carried, part, held) + rounded((line.amount - part) * rate)
            lines.append(valued.but(amount=worth))
            self._move(lines[-1])
        if gain := sum(line.amount for line in lines):
            party = next((line.party for line in lines if line.party), None)
            lines.append(Line(account=self._difference(gain > 0), amount=-gain, memo=self._name(party)))
        key = self._ledger.next_key(f"{TRANSLATION}{entry.key}")
        day = self._ledger.periods.first_open(entry.date)
        made = Entry(key=key, date=day, currency=self._own, kind="translation", memo=entry.memo, lines=tuple(lines))
        self._made[entry.key] = made
        return made

    def _undo(self, reversal: Entry) -> list[Entry]:
        """With it goes a document's translation that only this payment's rate had made."""
        key = self._ledger.store.value("SELECT key FROM entries WHERE id = ?", reversal.reverses)
        if not (posted := self._standing(key)):
            return []
        undone = [self._reversed(key, posted, reversal.date)]
        for document in dict.fromkeys(line.document for line in reversal.lines if line.document):
            if (its_key := f"{DOCUMENT}{document}") == key or not (its := self._standing(its_key)):
                continue
            issued = self._ledger.read([its_key])[its_key].entry
            whole = sum(line.amount for line in issued.lines if line.document)
            if its.origin == posted.origin != "" and self._held[document][0] == whole and not self._given(issued):
                undone.append(self._reversed(its_key, its, its.entry.date))
        return undone

    def _reversed(self, key: str, translation: Posted, day: date) -> Entry:
        entry = reversal_of(translation, self._ledger.periods.first_open(max(day, translation.entry.date)))
        self._made[key] = None
        self.admit([entry])
        return entry

    def _implied(self, entry: Entry, beside: dict[str, Entry]) -> Fraction | None:
        """By the other half of an exchange, if that is in the books' currency or has its worth in it."""
        if not (exchanged := _exchanged(entry)):
            return None
        key = entry.key.removesuffix(EXCHANGED) if entry.key.endswith(EXCHANGED) else entry.key + EXCHANGED
        other = beside.get(key) or next((each.entry for each in self._ledger.read([key]).values()), None)
        if other and other.currency != self._own:
            other = self._translation(key)
        return Fraction(-_exchanged(other), exchanged) if other else None

    def _inherited(self, entry: Entry) -> Fraction | None:
        """A correction of a document's tax takes the document's rate."""
        key = followed_key(entry.key, TAX_CORRECTION)
        issued = self._translation(key) if entry.key.startswith(TAX_CORRECTION) else None
        debt = issued and issued.lines[0]
        return Fraction(debt.amount, debt.original.amount) if debt and debt.original else None

    def _given(self, entry: Entry) -> Fraction | None:
        """Between minor units."""
        rate = self._ledger.currencies.rate(entry.key, entry.currency, entry.date)
        return Fraction(rate) * Fraction(10) ** (places(self._own) - places(entry.currency)) if rate else None

    def _translation(self, key: str) -> Entry | None:
        if key in self._made:
            return self._made[key]
        return found.entry if (found := self._standing(key)) else None

    def _standing(self, key: str) -> Posted | None:
        return next(iter(self._ledger.standing(f"{TRANSLATION}{key}")), None)

    def _is_tied(self, line: Line) -> bool:
        return self._uses[line.account] in _HELD or line.account == standard("exchange")

    def _holding(self, line: Line) -> _Holding | None:
        if not line.original or (use := self._uses[line.account]) not in _HELD:
            return None
        return line.original.document or (line.account, line.original.currency, None if use == "bank" else line.party)

    def _balance(self, line: Line) -> tuple[int, int]:
        if not (holding := self._holding(line)):
            return 0, 0
        if holding not in self._held:
            if isinstance(holding, int):
                where, values = "original_document = ?", [holding]
            else:
                where = "account = ? AND original_currency = ? AND original_document IS NULL AND (? OR party IS ?)"
                values = [*holding[:2], self._uses[line.account] == "bank", holding[2]]  # type: ignore[list-item]
            query = f"SELECT coalesce(sum(original_amount), 0), coalesce(sum(amount), 0) FROM lines WHERE {where}"
            self._held[holding] = self._db.execute(query, values).fetchone()
        return self._held[holding]

    def _move(self, line: Line) -> None:
        if line.original and (holding := self._holding(line)):
            held, carried = self._balance(line)
            self._held[holding] = held + line.original.amount, carried + line.amount

    def _name(self, party: int | None) -> str:
        return str(self._ledger.store.value("SELECT name FROM parties WHERE id = ?", party) or "")

    @cached_property
    def _uses(self) -> dict[str, str]:
        return {each.id: each.use for each in self._ledger.chart.accounts()}


def _exchanged(entry: Entry) -> int:
    return sum(line.amount for line in entry.lines if line.account == standard("exchange"))
