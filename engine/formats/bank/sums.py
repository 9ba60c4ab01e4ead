"""Which of a bank's columns hold the date, the sum, the balance and the currency, going by their values."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import permutations

from engine.base import Note
from engine.formats.bank import running
from engine.formats.bank.columns import SUMS
from engine.formats.currencies import find_currency
from engine.formats.tables.contents import FIGURES, NOTHING, Content
from engine.formats.tables.figures import Figures, Values
from engine.formats.tables.headings import key, unit_of, words
from engine.formats.tables.table import Row, Table

_TRIED_ROWS, _TRIED_COLUMNS = 200, 8
_BESIDE = re.compile(
    r"\b(?:rate|\w*(?:kurs|sald|balan)|cours|bal\b|solde|fx|курс|остат|cash ?back|к[еэ]шб[еэ]к"
    r"|bonus|бонус|points|miles|limit|лимит|vat|tax|gst|mwst|ндс|округл|round)"
)
_ABROAD = re.compile(r"\b(?:foreign|fremd|ori?g|urspr|local|иностр)|валюте (?:операции|платежа)|сумма операции")
_TELLING = {
    "in": re.compile(r"\b(?:deposit|payroll|salary|зачисление|поступление)\b", re.I),
    "out": re.compile(r"\b(?:purchase|withdrawal|покупка|списание)\b", re.I),
}
_OF_PURCHASE = Note("of the purchase, not of the account")


def place_date(table: Table) -> None:
    """Of several dates the first that every row has. A column that never changes may be the statement's own date."""

    def unlikely(place: int) -> tuple[bool, bool]:
        cells = table.column(place)
        return 2 * sum(cell in NOTHING for cell in cells) > len(cells), len(set(cells) - NOTHING) == 1

    if days := table.free([Content.DAY]):
        table.adopt("date", min(days, key=unlikely))


def money_of(table: Table) -> tuple[str, ...]:
    """The fields that give the sum."""
    chosen = table.layout.columns
    sides = tuple(name for name in ("credit", "debit") if name in table)
    single = [name for name in ("amount", "net", "gross") if name in table]
    if "net" in table and "fee" in table and not chosen.get("amount"):
        return ("net",)
    if single and (len(sides) < 2 or (chosen.get("amount") and not chosen.get("credit"))):
        return (single[0],)
    return sides


class Sums:
    """`rows` are those that may be movements."""

    def __init__(self, figures: Figures, rows: list[Row]) -> None:
        self._table, self._rows = figures.table, rows
        self._values = cache(lambda place: figures.trial(rows, place))
        self._said = self._table.is_said(*SUMS)
        self.proven = False  # by a running balance
        self.home = ""  # the account's currency, where the rows show it and no column names it

    def place(self) -> None:
        table = self._table
        self.proven = self._by_balance()
        if not self.proven:
            self._by_shape()
        if not (self.proven or self._said):
            self._by_currencies()
        table.expect_columns({"amount": ("credit", "debit")} if any(self._pairs(self._candidates())) else {})
        self._currency()
        money = money_of(table)
        for name in set(SUMS) - set(money):
            table.drop(name, Note("the sum is taken from another column"))

    def account_for_the_rest(self) -> None:
        table = self._table
        booked = self._booked()
        doubted = [place for place in table.free(FIGURES) if self._matters(place, booked)]
        table.ask_columns(doubted, ("amount", "debit", "credit", "fee", "balance"))

    def _booked(self) -> Values:
        return self._combined([self._table.places[name][0] for name in money_of(self._table)])

    def _combined(self, places: list[int], limit: int | None = None) -> Values:
        """One column as it is, or the first less the second."""
        columns = [self._values(place)[:limit] for place in places]
        if len(columns) == 1:
            return columns[0]
        return [abs(plus or 0) - abs(minus or 0) or None for plus, minus in zip(*columns, strict=True)]  # type: ignore[misc]

    def _candidates(self) -> list[int]:
        table = self._table
        placed = [table.places[name][0] for name in SUMS if name in table]
        free = sorted(table.free(FIGURES), key=lambda place: table.contents[place] != Content.AMOUNT)
        return [place for place in [*placed, *free] if any(self._values(place))][:_TRIED_COLUMNS]

    def _pairs(self, places: list[int]) -> Iterator[list[int]]:
        """Two columns of which each row fills one."""
        for one, other in permutations(filter(self._is_one_sided, places), 2):
            filled = [bool(a) + bool(b) for a, b in zip(self._values(one), self._values(other), strict=True)]
            if 2 not in filled and filled.count(0) <= len(filled) // 10:
                yield [one, other]

    def _is_one_sided(self, place: int) -> bool:
        """But for a few reversals."""
        signs = [value > 0 for value in self._values(place) if value]
        return 5 * min(sum(signs), len(signs) - sum(signs)) < len(signs)

    def _by_balance(self) -> bool:
        table, places, rows = self._table, self._candidates(), self._rows[:_TRIED_ROWS]
        balances = table.places.get("balance") or ([] if table.is_said("balance") else places)
        named = [table.places[name][0] for name in money_of(table)]

        def best(options: list[list[int]]) -> tuple[list[int], int] | None:
            proofs = [
                (running.follow(rows, self._combined(option, len(rows)), self._values(at)[: len(rows)]), option, at)
                for option in options
                for at in balances
                if at not in option
            ]
            ranked = [(proof.share, len(proof.agreeing), -n) for n, (proof, *_) in enumerate(proofs) if proof.holds]
            return proofs[-max(ranked)[2]][1:] if ranked else None

        whole = money_of(table) not in ((), ("credit",), ("debit",))
        kept = best([named]) if named and (whole or self._said) else None
        found = kept or (None if self._said else best([[at] for at in places] + list(self._pairs(places))))
        if not found:
            return False
        if not kept and found[0] != named:
            self._replace(found[0])
        table.places["balance"] = [found[1]]
        for name in SUMS:
            if table.places.get(name) == [found[1]]:
                del table.places[name]
        table.rivals.clear()
        return True

    def _replace(self, places: list[int]) -> None:
        """A heading that names a side outweighs the balance, which on a card is a debt."""
        table = self._table
        if table.places.get("debit") == places[:1] or table.places.get("credit") == places[1:]:
            places = places[::-1]
        for name in SUMS:
            table.places.pop(name, None)
        names = ("amount",) if len(places) == 1 else ("credit", "debit")
        table.places.update({name: [place] for name, place in zip(names, places, strict=True)})

    def _by_shape(self) -> None:
        table, money = self._table, money_of(self._table)
        places = [at for at in self._candidates() if not _BESIDE.search(words(table.names[at]))]
        pairs = list(self._pairs(places))
        if money in (("credit",), ("debit",)):
            others = [other for one, other in pairs if [one] == table.places[money[0]]]
            if len(others) == 1:
                table.adopt("debit" if money == ("credit",) else "credit", others[0])
        if money or self._said:
            return
        signed = [pair for pair in pairs if self._all(pair[0], 1) and self._all(pair[1], -1)]
        full = [at for at in places if table.contents[at] == Content.AMOUNT and None not in self._values(at)]
        full = [at for at in full if not _ABROAD.search(words(table.names[at]))] or full
        told = [pair for pair in pairs if self._words(pair[0]) <= {"in"} and self._words(pair[1]) == {"out"}]
        if len(signed) == 1 or len(told) == 1:
            self._replace((signed or told)[0])
        elif full and not pairs and all(self._values(at) == self._values(full[0]) for at in full):
            self._replace(full[:1])

    def _by_currencies(self) -> None:
        """Of two sums, each beside its currency, the account booked the one whose currency never changes."""
        table, money = self._table, money_of(self._table)
        codes = [at for at, content in enumerate(table.contents) if content == Content.CURRENCY]
        fixed = [at for at in codes if len(self._codes(at)) == 1 and "" not in self._codes(at)]
        if len(money) != 1 or len(fixed) != 1 or len(codes) != 2:
            return
        ours, (varying,) = table.places[money[0]][0], set(codes) - set(fixed)
        booked = ours + fixed[0] - varying
        if abs(ours - varying) == 1 and booked in table.free([Content.AMOUNT]) and None not in self._values(booked):
            self._replace([booked])
            table.places["currency"] = fixed
            table.dismiss(ours, _OF_PURCHASE)

    def _words(self, place: int) -> set[str]:
        """The sides that the texts name, in the rows that fill this column."""
        lines = zip(self._rows[:_TRIED_ROWS], self._values(place), strict=False)
        text = " ".join(cell[:200] for row, value in lines if value for cell in row.cells)
        return {side for side, pattern in _TELLING.items() if pattern.search(text)}

    def _all(self, place: int, sign: int) -> bool:
        return all(sign * value > 0 for value in self._values(place) if value)

    def _currency(self) -> None:
        table = self._table
        at = table.places[money_of(table)[0]][0]
        if table.is_said("currency"):
            return
        if "currency" in table and self._is_of_purchase(at):
            table.drop("currency", _OF_PURCHASE)
        full = [each for each in table.free([Content.CURRENCY]) if "" not in self._codes(each)]
        if full and "currency" not in table and not unit_of(table.headings[at]):
            table.adopt("currency", min(full, key=lambda each: (abs(each - at), each < at)))
            if self._is_of_purchase(at):
                table.drop("currency", _OF_PURCHASE)
                self._currency()

    def _codes(self, place: int) -> set[str]:
        return set(map(find_currency, {row.cells[place] for row in self._rows}))

    def _is_of_purchase(self, at: int) -> bool:
        """Whether the currency column tells what was paid abroad, while the amount is what the account booked."""
        table = self._table
        heading, place = table.headings[at], table.places["currency"][0]
        of_purchase = key(table.headings[place]) in ("transactioncurrency", "валютаоперации")
        if unit_of(heading) or (of_purchase and "валютесчета" in key(heading)):
            return True
        if len(self._codes(place)) == 1:
            return False
        booked = self._booked()
        for other in table.free([Content.AMOUNT]):
            values = self._values(other)
            beside = all(bool(value) == bool(row["currency"]) for row, value in zip(self._rows, values, strict=True))
            if beside and (self.proven or None in values or abs(other - place) < abs(at - place)):
                lines = zip(self._rows, booked, values, strict=True)
                equal = {find_currency(row["currency"]) for row, a, b in lines if a and b and abs(a) == abs(b)}
                self.home = equal.pop() if len(equal) == 1 else ""
                table.dismiss(other, _OF_PURCHASE)
                return True
        return self.proven and len(self._rows) > 3 and self._runs_across()

    def _runs_across(self) -> bool:
        """One balance that runs on from one currency to the next is in neither."""
        balances = self._values(self._table.places["balance"][0])
        return running.follow(self._rows, self._booked(), balances).share == 1

    def _matters(self, place: int, booked: Values) -> bool:
        table, values, heading = self._table, self._values(place), words(self._table.names[place])
        lines = [(value, ours) for value, ours in zip(values, booked, strict=True) if value]
        if not lines or _BESIDE.search(heading):
            return False
        if any(ours is None for _, ours in lines):  # it may be the other side
            return table.contents[place] == Content.AMOUNT or all(ours is None for _, ours in lines)
        same = len(lines) > 2 and len({value for value, _ in lines}) == 1 and lines[0][0] % 1 == 0  # an id
        if same or self.proven or self._said or table.contents[place] == Content.WHOLE:
            return False
        if all(ours and abs(value) == abs(ours) for value, ours in lines):
            table.dismiss(place, Note("repeats the sum"))
            return False
        if any(int(value.normalize().as_tuple().exponent) < -3 for value, _ in lines):
            table.dismiss(place, Note("a rate, not a sum"))
            return False
        one_currency = "currency" not in table or len(self._codes(table.places["currency"][0])) == 1
        marked = any(abs(place - at) == 1 for at, each in enumerate(table.contents) if self._is_foreign(at, each))
        ours_abroad = _ABROAD.search(words(table.heading(money_of(table)[0])))
        if one_currency and not ours_abroad and (marked or _ABROAD.search(heading)):
            table.dismiss(place, _OF_PURCHASE)
            return False
        return True

    def _is_foreign(self, place: int, content: Content) -> bool:
        unread = place not in self._table.places.get("currency", ())
        return content == Content.CURRENCY and unread and len(self._codes(place)) > 1
