"""Which of a list's columns are the whole sum, the tax and what is paid, going by their arithmetic."""

import re
from decimal import Decimal
from functools import cache
from itertools import pairwise, permutations

from engine.base import Note
from engine.formats.days import readings
from engine.formats.invoices.columns import MONEY, WHOLE_SUM
from engine.formats.tables.contents import FIGURES, NOTHING, Content
from engine.formats.tables.figures import Figures, Values
from engine.formats.tables.headings import words
from engine.formats.tables.table import Row

_RATES = frozenset(map(Decimal, "0 5 7 8 9 10 12 13 15 16 18 19 20 21 22 23 24 25".split()))  # noqa: SIM905
_ZERO, _ROUNDING = Decimal(0), Decimal("0.011")
_TRIED = 12  # columns
_FIRM = re.compile(r"\b(?:Ltd|Limited|LLC|LLP|Inc|plc|GmbH|ООО|ОАО|ПАО|АО|ИП|ТОО)\b")
_NUMBER = re.compile(r"[^\s\d]{0,8}\d\S{0,20}")
_WHOLE = re.compile(r"\b(?:total|gross|brutto|gesamt|всего|итого|inc|с ндс|rechnungsbetrag)")
_BESIDE = re.compile(r"\b(?:rate|[ck]urs|курс|price|preis|цена|qty|quant|кол|hours|days?|age|дн[еия]|unit|aging)")


class Sums:
    """`rows` are those that begin a document."""

    def __init__(self, figures: Figures, rows: list[Row]) -> None:
        self._table, self._rows = figures.table, rows
        self._values = cache(lambda place: figures.trial(rows, place))

    def place(self) -> None:
        table = self._table
        if days := table.free([Content.DAY]):
            table.adopt("date", days[0])
        for name in ("paid", "paid_on"):  # "Payment date" on every row is more likely the day on which it is due
            place = table.places.get(name, [0])[0]
            every = name in table and table.contents[place] == Content.DAY and all(row[name] for row in self._rows)
            heading = table.names[place]
            plain = table.vocabulary.recognise([heading]) and re.search("paid|оплач|bezahlt", words(heading))
            if every and not (plain or table.is_said(name)):
                del table.places[name]
        for place in table.free([Content.CURRENCY])[:1]:
            table.adopt("currency", place)
        for place in table.free([Content.RATE]):
            if re.search(r"vat|tax|gst|ust|mwst|ндс", words(table.names[place])):
                table.adopt("tax_rate", place)
        if "open" in table and not table.is_said("open") and self._is_running():
            table.drop("open", Note("a running balance"))
        if self._adds(self._of("net"), self._of("tax"), self._of("line_amount")):
            table.drop("line_amount", Note("follows from the other sums"))
        self._gross()
        for place in table.free(FIGURES)[:_TRIED] if "net" not in table else ():
            if self._adds(self._of("paid"), self._of("open"), self._values(place)):
                table.adopt("amount", place)
        if not any(name in table for name in WHOLE_SUM):
            self._three_sums()
        if not any(name in table for name in WHOLE_SUM) and len(only := table.free([Content.AMOUNT])) == 1:
            table.adopt("amount", only[0])
        self._names()
        table.expect_columns()
        self._rate()
        self._net_or_gross()

    def account_for_the_rest(self) -> None:
        table = self._table
        table.ask_columns(
            [at for at in table.free(FIGURES) if self._matters(at)],
            ("amount", "open", "paid", "second_tax" if "tax" in table else "tax"),
        )
        table.ask_columns([at for at in table.free([Content.DAY]) if self._day_matters(at)], ("due", "paid_on"))
        whole = self._of("open") == self._of("amount") or self._adds(self._of("net"), self._of("tax"), self._of("open"))
        if (whole or "open" not in table) and not {"status", "paid", "paid_on"} & set(table.places):
            remarks = [at for at in table.free([Content.TEXT]) if re.search("paid|pay|оплат", words(table.names[at]))]
            table.ask_columns([at for at in remarks if not all(row.cells[at] for row in self._rows)], ("status",))

    def _of(self, name: str) -> Values:
        return self._values(self._table.places[name][0]) if name in self._table else [None] * len(self._rows)

    def _adds(self, one: Values, other: Values, whole: Values) -> bool:
        """Whether the third is the sum of the two on nearly every row, and not only for zeros."""
        lines = [(a or _ZERO, b or _ZERO, c or _ZERO) for a, b, c in zip(one, other, whole, strict=True) if a or b or c]
        right = [line for line in lines if abs(line[0] + line[1] - line[2]) <= _ROUNDING]
        return any(map(all, right)) and len(right) >= 0.9 * len(lines)

    def _is_running(self) -> bool:
        lines = zip(pairwise(self._of("open")), self._of("amount")[1:], strict=True)
        return len(self._rows) > 1 and all(
            before and amount and after == before + amount for (before, after), amount in lines
        )

    def _gross(self) -> None:
        """Where an amount and its tax add up to another column, that one is owed."""
        table = self._table
        base = "net" if "net" in table else "amount"
        if table.is_said("amount") or base not in table:
            return
        free = table.free(FIGURES)[:_TRIED]
        others = [*table.places.get("amount", ()), *table.rivals.get("amount", ()), *free]
        bases = [*table.places[base], *table.rivals.get(base, ()), *(free if "tax" in table else ())]
        if "tax" in table:
            taxes = [self._of("tax")]
        else:
            taxes = [
                [net and rate and net * rate / 100 for net, rate in zip(self._of(base), self.rates(), strict=True)]
            ]
            taxes += map(self._values, free) if base == "net" else []
        for net in bases:
            for gross in others:
                if net != gross and any(self._adds(self._values(net), tax, self._values(gross)) for tax in taxes):
                    table.places.update(net=[net], amount=[gross])
                    table.rivals.clear()
                    return

    def _three_sums(self) -> None:
        """With no heading known: a sum, a usual rate of it, and both together."""
        table = self._table
        for net, tax, gross in permutations([*table.places.get("tax", ()), *table.free([Content.AMOUNT])][:6], 3):
            lines = zip(self._values(tax), self._values(net), strict=True)
            taxed = all(self._is_share(part, whole) for part, whole in lines if part and whole)
            if taxed and self._adds(self._values(net), self._values(tax), self._values(gross)):
                table.places.update(net=[net], tax=[tax], amount=[gross])
                return

    def _names(self) -> None:
        """The one column that names firms is the party's, and the one that never repeats is the number's."""
        table, rows = self._table, self._rows
        columns = {
            at: [row.cells[at] for row in rows] for at in table.free([Content.TEXT, Content.WHOLE, Content.CODE])
        }
        firms = [
            at for at, cells in columns.items() if 3 * sum(bool(_FIRM.search(c[:200])) for c in cells) >= len(rows)
        ]
        numbers = [
            at
            for at, cells in columns.items()
            if len(set(cells)) == len(rows) > 1 and all(map(_NUMBER.fullmatch, cells)) and cells[:2] != ["1", "2"]
        ]
        for name, places in (("party", firms), ("number", [at for at in numbers if at < 3])):
            if len(places) == 1:
                table.adopt(name, places[0])

    def rates(self) -> Values:
        return [rate_of(row["tax_rate"]) for row in self._rows]

    def _rate(self) -> None:
        """A column headed VAT that reads 20 beside sums of every size is a rate."""
        table = self._table
        taxes, sums = self._of("tax"), self._of("net" if "net" in table else "amount")
        if table.is_said("tax") or not any(taxes) or not set(filter(None, taxes)) <= _RATES:
            return
        lines = {(tax, total) for tax, total in zip(taxes, sums, strict=True) if tax and total}
        if self._adds(sums, taxes, self._of("amount")) or all(self._is_share(tax, total) for tax, total in lines):
            return
        place = table.places.pop("tax")[0]
        if len({tax for tax, _ in lines}) < len(lines) or "tax_rate" in table:
            table.adopt("tax_rate", place)
        elif "amount" in table:
            table.places["tax"] = [place]
        else:
            table.ask_columns([place], ("tax", "tax_rate"))

    @staticmethod
    def _is_share(tax: Decimal, net: Decimal) -> bool:
        return any(abs(net * rate / 100 - tax) <= _ROUNDING for rate in _RATES if rate)

    def _net_or_gross(self) -> None:
        """`Amount` beside a tax that is a usual rate of it may well be the sum before tax."""
        table = self._table
        if "net" in table or "line_amount" in table or table.is_said("amount") or "amount" not in table:
            return
        heading = table.heading("amount")
        lines = [(tax, total) for tax, total in zip(self._of("tax"), self._of("amount"), strict=True) if tax and total]
        before_tax = lines and all(self._is_share(tax, total) for tax, total in lines)
        if (before_tax or (any(self.rates()) and not lines)) and not _WHOLE.search(words(heading)):
            error = table.question(
                "In {file} the column {heading} could be the sum before tax or with it. Say which.", heading=heading
            )
            raise table.ask("unread", error, [(heading, "")], ("net", "amount"))

    def _says_owed(self) -> bool:
        return "open" in self._table or "paid" in self._table

    def _matters(self, place: int) -> bool:
        table, values = self._table, self._values(place)
        if not any(values) or _BESIDE.search(words(table.names[place])):
            return False
        whole = self._of(next(name for name in MONEY if name in table))
        known = [self._of(name) for name in MONEY if name in table]
        stated = table.is_said("amount") or "net" in table or _WHOLE.search(words(table.heading("amount")))
        within = all(abs(value or _ZERO) <= abs(total or _ZERO) for value, total in zip(values, whole, strict=True))
        if "amount" in table and ((stated and "item" in table) or (self._says_owed() and (stated or within))):
            return False
        # A column that makes up the difference between two known ones says nothing new.
        if values == self._of("tax") or any(self._adds(values, a, b) for a, b in permutations(known, 2)):
            table.dismiss(place, Note("follows from the other sums"))
            return False
        if table.contents[place] == Content.WHOLE:  # a sum, if it is of the size of the others
            shares = [abs(value / total) for value, total in zip(values, whole, strict=True) if value and total]
            counts = len(set(values)) == len(values) and values == sorted(filter(None, values)) and 1 not in shares
            return bool(shares) and not counts and min(shares) > 0.02 and max(shares) < 1.3
        return True

    def _day_matters(self, place: int) -> bool:
        table = self._table
        cells = [row.cells[place] for row in self._rows]
        if all(cell in NOTHING or cell == row["date"] for cell, row in zip(cells, self._rows, strict=True)):
            return False
        may_be_due = "due" not in table and "terms" not in table and not table.is_said("due")
        may_be_paid = any(cell in NOTHING for cell in cells) or bool(re.search("pay|оплат", words(table.names[place])))
        settled = self._says_owed() or "status" in table or "paid_on" in table
        return (may_be_due and self._is_later(place)) or (not settled and may_be_paid)

    def _is_later(self, place: int) -> bool:
        days = [(readings(row["date"]), readings(row.cells[place])) for row in self._rows]
        return any(all(own[way] and other[way] and other[way] >= own[way] for own, other in days) for way in (0, 1))  # type: ignore[operator]


def rate_of(cell: str) -> Decimal | None:
    """Per cent, of `20%`, `20` or `0.2`."""
    if not (found := re.search(r"\d{1,2}(?:[.,]\d{1,4})?", cell[:40])):
        return None
    rate = Decimal(found[0].replace(",", "."))
    return rate * 100 if rate < 1 and "%" not in cell else rate
