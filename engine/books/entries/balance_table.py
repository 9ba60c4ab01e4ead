"""Reads the accounts of a printed trial balance, and tells them from its groups, details and totals."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import accumulate, islice, product
from pathlib import Path

from engine.base import InputError, Note
from engine.books.entries.balance_columns import BALANCES, find_balances
from engine.books.entries.typed import Accounts, TypedLine
from engine.formats.amounts import take_apart
from engine.formats.currencies import read_currency
from engine.formats.tables.contents import Content
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.figures import Figures
from engine.formats.tables.layout import Answers
from engine.formats.tables.table import Row, Table
from engine.formats.tables.totals import FOOTER, TOTAL, begins_as_total
from engine.ledger.chart import BUILT_IN
from engine.ledger.importing.account_words import (
    account_number,
    evident_type,
    russian_account,
    russian_number,
    type_of,
    use_of,
)
from engine.ledger.records import Account, AccountType

MAX_ACCOUNTS, MAX_ROWS, GROUP_ROWS = 1_000, 20_000, 300
GROUP, DETAIL = Note("the sum of a group"), Note("a part of the account above")
_LEADING = re.compile(r"(\d[\w.,-]{0,11}?)[\s·:,–—-]*\s(?!от \d)([^\d\s].*)")
_TRAILING = re.compile(r"(.+?) ?\((\d[\w.-]{0,11})\)")
_NUMBER = re.compile(r"\d[\w.,/ -]{0,11}")
_SIDE = re.compile(r"(?<![^\W\d])(?:(dr?|debit|s|дт?|дебет)|cr?|credit|h|кт?|кредит)\.?$", re.I)
_ENDS_AS_TOTAL = re.compile(r"\b(?:sub)?totals?:?$", re.I)
_WHOLE_TOTAL = re.compile(r"\W*(?:(?:grand |report )?totals?|итого|всего|summe|gesamt\w*)?\W*", re.I)
_DEBITED: tuple[AccountType, ...] = ("asset", "expense")


class Balance(TypedLine):
    foreign: str = ""  # with its currency; the debit or the credit is then its worth
    new: Account | None = None  # to add to the chart, if that lacks the account


@dataclass(frozen=True)
class BalanceFile:
    lines: list[Balance]
    day: date | None  # at whose end they stood, if its title tells
    whole: bool  # its debits equal its credits
    currency: str
    coverage: Coverage


@dataclass(eq=False)
class _Item:
    row: Row
    number: str
    name: str
    debit: Decimal
    credit: Decimal
    section: AccountType | None  # by the heading above it

    @property
    def net(self) -> Decimal:
        return self.debit - self.credit


def read_balances(path: Path, chart: Accounts, currency: str, day: date | None, answers: Answers) -> BalanceFile:
    table, stood = find_balances(path, day, answers)
    if len(table.rows) > MAX_ROWS:
        raise InputError("{file} has more than {limit} rows. Split it.", file=table.file, limit=MAX_ROWS)
    if not {"id", "account", "name"} & table.places.keys():
        for place in table.free([Content.TEXT])[:1]:
            table.adopt("account", place)
    if not ({"id", "account", "name"} & table.places.keys() and {"debit", "credit", "amount"} & table.places.keys()):
        error = table.question("{file} needs a column of accounts, and their debits and credits or their balances.")
        raise table.ask("columns", error, ((name, "") for name in ("account", "debit", "credit") if name not in table))
    reader = _Reader(table, chart)
    stated = reader.figures.stated_currency(reader.money, currency)
    lines, whole = reader.balances(stated)
    if not 0 < len(lines) <= MAX_ACCOUNTS:
        raise InputError("Give the balances of 1 to {limit} accounts.", limit=MAX_ACCOUNTS)
    if stood and day and stood != day:
        table.notes.append(Note("The file's title says that these balances are of {day}.", day=stood))
    return BalanceFile(lines, stood, whole, stated, table.coverage())


class _Reader:
    def __init__(self, table: Table, chart: Accounts) -> None:
        self.table, self.chart, self.figures = table, chart, Figures(table)
        self.money = [name for name in ("debit", "credit") if name in table] or ["amount"]
        self.signed = self.money == ["amount"]  # until a row shows its side
        self.total: _Item | None = None
        self._names = {each.name for each in chart.by_id.values() if not _WHOLE_TOTAL.fullmatch(each.name)}
        self.items = self._items()
        numbers = [each.number for each in self.items if each.number]
        in_russian = any(re.search("[а-я]", heading, re.I) for heading in table.headings)
        self.russian = in_russian and 2 * sum(map(bool, map(russian_number, numbers))) > len(numbers)

    def balances(self, currency: str) -> tuple[list[Balance], bool]:
        table, items = self.table, self._on_the_sheet()
        listed = self._without_details(items)
        items = self._without_groups(self._without_parents(listed))
        accounts = [self._account(each) for each in items]
        nets = self._nets(items, accounts)
        self._expect_total(listed, items)
        sums, foreign = defaultdict[str, Decimal](Decimal), defaultdict[tuple[str, str], Decimal](Decimal)
        named, whole = {}, not sum(nets)
        for item, (text, account), net in zip(items, accounts, nets, strict=True):
            table.use(item.row)
            with table.naming(item.row):
                written = (take_apart(item.row[name]) for name in self.money if item.row[name])
                unit = next((each.unit for each in written if each and each.unit), "")
                code = read_currency(item.row["currency"] or unit, currency)
                abroad = abs(self.figures.amount(item.row, "foreign")).copy_sign(net)
            named[text] = account
            # A table that balances is in one currency, and its column of currencies only says what an account is in.
            if code != currency and (abroad or not whole):
                foreign[text, code] += abroad or net
            if code == currency or abroad or whole:
                sums[text] += net
        lines = {
            text: Balance(
                account=text, new=self._if_new(named[text]), **{"debit" if net > 0 else "credit": f"{abs(net):f}"}
            )
            for text, net in sums.items()
            if net
        }
        for (text, code), amount in foreign.items():
            if amount:
                line = lines.get(text) or Balance(account=text, new=self._if_new(named[text]))
                if line.foreign:
                    raise InputError("{account} is given twice.", account=text)
                lines[text] = line.but(foreign=f"{amount:f} {code}")
        return list(lines.values()), whole

    def _items(self) -> list[_Item]:
        table, section = self.table, None
        items: list[_Item] = []
        for row in table.rows:
            number, name = _label(row)
            cells = [row[field] for field in self.money if row[field]]
            is_wording = self.total or not (number or name) or BALANCES.recognise(cells)
            if not cells or (is_wording and not any(map(take_apart, cells))):
                table.leave(row.number, Note("no balance") if number else FOOTER)
                section = section if number or sum(map(bool, row.cells)) > 1 else type_of(name)
                continue
            with table.naming(row):
                item = _Item(row, number, name, *self._sides(row), section)
            worded = begins_as_total(*row.cells[:4]) or _ENDS_AS_TOTAL.search(name)
            is_total = worded and not number and name not in self._names  # Total Energies may be an account
            if table.answers.rows.get(row.number) == "keep" or ((name or number) and not is_total):
                items.append(item)
                continue
            words = " ".join(cell for cell in row.cells if cell and not take_apart(cell))
            table.leave(row.number, TOTAL if is_total or not words else DETAIL)
            if _WHOLE_TOTAL.fullmatch(name) and (is_total or not words) and item.debit and item.credit:
                self.total = item if is_total or not self.total else self.total
        return items

    def _sides(self, row: Row) -> tuple[Decimal, Decimal]:
        if self.money != ["amount"]:
            return self.figures.amount(row, "debit"), self.figures.amount(row, "credit")
        if side := _SIDE.search(row["side"]) or _SIDE.search(row["amount"]):
            self.signed = False
            amount = abs(self.figures.value(take_apart(_SIDE.sub("", row["amount"]).strip()), "amount", row.number))
            amount = amount if side[1] else -amount
        else:
            amount = self.figures.amount(row, "amount")
        return max(amount, Decimal(0)), max(-amount, Decimal(0))

    def _on_the_sheet(self) -> list[_Item]:
        """1C prints the accounts that are off the balance sheet below the total."""
        last = self.total.row.number if self.total and self.russian else self.table.rows[-1].number if self.items else 0
        off = [e for e in self.items if e.row.number > last or (self.russian and re.match(r"0(?!00)\d\d\b", e.number))]
        return self._leave(self.items, off, Note("off the balance sheet"))

    def _without_details(self, items: list[_Item]) -> list[_Item]:
        """Rows with no number that break down the numbered row above them, at one level or at several."""
        starts = [at for at, each in enumerate(items) if self._is_numbered(each)]
        details: list[_Item] = []
        for at, end in zip(starts, [*starts[1:], len(items)], strict=False):
            below, net = items[at + 1 : end], items[at].net
            parts = sum(each.net for each in below)
            details += (
                below if (self.russian and self.total) or any(parts == net * levels for levels in range(1, 5)) else []
            )
        return self._leave(items, details, DETAIL)

    def _without_parents(self, items: list[_Item]) -> list[_Item]:
        """Account 60 is the sum of 60.01 and 60.02."""
        paths = [tuple(re.split(r"[.,/-]", each.number)) for each in items]
        listed, children = set(paths), dict[tuple[str, ...], Decimal]()
        for item, path in zip(items, paths, strict=True):
            if parent := next((path[:n] for n in range(len(path) - 1, 0, -1) if path[:n] in listed), None):
                children[parent] = children.get(parent, Decimal(0)) + item.net
        parents = [(item, children[path]) for item, path in zip(items, paths, strict=True) if path in children]
        self._ask([item for item, net in parents if net != item.net and self.russian])
        return self._leave(items, [item for item, net in parents if net == item.net], GROUP)

    def _without_groups(self, items: list[_Item]) -> list[_Item]:
        """A row may be the sum of those below or above it by chance, so the table must come right without it."""
        if self.russian or self._is_total_of(items):
            return items
        numbered = 2 * sum(bool(each.number) for each in items) > len(items)
        unlisted = {each for each in items if not (each.number if numbered else each.name in self._names)}
        for among, run in product((unlisted, set(items)), (items[::-1], items)):
            groups = _sums(run, among, 1 if numbered and among is unlisted else 2)
            rest = [each for each in items if each not in groups]
            if groups and (self._is_total_of(rest) if self.total else sum(each.net for each in rest) == 0):
                self._ask([] if self.total or (numbered and among is unlisted) else [*groups])
                return self._leave(items, [*groups], GROUP)
        self._ask([] if self.total or sum(each.net for each in items) == 0 else [*_sums(items[::-1], unlisted, 2)])
        return items

    def _is_total_of(self, items: Sequence[_Item]) -> bool:
        sums = sum(each.debit for each in items), sum(each.credit for each in items)
        return bool(self.total and sums == (self.total.debit, self.total.credit))

    def _expect_total(self, listed: Sequence[_Item], items: Sequence[_Item]) -> None:
        """Where subaccounts stand on both sides, a total adds up their account's one balance."""
        table, total = self.table, self.total
        if not total or self._is_total_of(items):
            return
        if (self.russian or len(listed) > len(items)) and sum(each.net for each in items) == total.net:
            return
        error = table.question(
            "{file}, row {row}: the accounts do not add up to this total. Look for a missing row, or for a group's sum"
            " that is read as an account. To go on as it is, leave the total out.",
            row=total.row.number,
        )
        table.ask_rows([total.row], error, ("skip",))

    def _nets(self, items: Sequence[_Item], accounts: Sequence[tuple[str, Account | None]]) -> list[Decimal]:
        """One column of balances has credits with a minus, or debits with one, or each account on its usual side."""
        table, nets = self.table, [each.net for each in items]
        said, balanced = table.layout.signs, sum(nets) == 0
        if not self.signed:
            return nets
        usual = [0 if not account else 1 if account.type in _DEBITED else -1 for _, account in accounts]
        natural = [net * (side or 1) for net, side in zip(nets, usual, strict=True)]
        credited = [net for net, side in zip(nets, usual, strict=True) if side < 0]
        if not (said or balanced) and (sum(natural) == 0 or min(nets, default=0) >= 0):
            if unknown := [text for text, account in accounts if not account]:
                raise InputError("The books have no account {account}. Check its name or id.", account=unknown[0][:100])
            table.notes.append(Note("Each balance is read as standing on its account's usual side."))
            return natural
        if not (said or balanced) and any(net > 0 for net in credited):
            error = table.question("{file} does not show whether a minus is a credit or a debit. Say which.")
            raise table.ask("signs", error, [(table.heading("amount"), "")])
        agreement = sum(net * side for net, side in zip(nets, usual, strict=True))
        if said == "reversed" or (not said and balanced and agreement < 0):
            table.notes.append(Note("A minus is read as a debit."))
            return [-net for net in nets]
        return nets

    def _account(self, item: _Item) -> tuple[str, Account | None]:
        """What to call it by, and the books' account or a new one. Nothing, where its type is not known."""
        number, name, meaning = item.number, item.name, russian_account(item.number) if self.russian else None
        if meaning:
            first, _, rest = number.replace(",", ".").partition(".")
            number = ".".join(filter(None, (first.zfill(2), rest)))
        with self.table.naming(item.row):
            found = self.chart.get(number) if number else None
            namesake = self.chart.get(name) if name and not found else None
        # Under another number it is another account, and a built-in one gives way to the firm's own.
        own = namesake and not namesake.id[0].isdigit() and not namesake.id.startswith(BUILT_IN)
        if known := found or (namesake if own or not number else None):
            return known.id, known
        if meaning:
            return number, Account(id=number, name=name or f"{meaning[2]} ({number})", type=meaning[0], use=meaning[1])
        kind = type_of(item.row["type"]) or item.section or evident_type(name) or (namesake and namesake.type)
        if not kind:
            return f"{number} {name}".strip(), None
        return number or name, Account(
            id=number or name, name=name or number, type=kind, use=use_of(kind, name, item.row["type"])
        )

    def _if_new(self, account: Account | None) -> Account | None:
        return account if account and account.id not in self.chart.by_id else None

    def _is_numbered(self, item: _Item) -> bool:
        return bool(russian_account(item.number) if self.russian else item.number)

    def _ask(self, items: Sequence[_Item]) -> None:
        error = self.table.question("{file} has rows that may be totals. Say whether they count.")
        self.table.ask_rows([each.row for each in items], error)

    def _leave(self, items: list[_Item], left: Sequence[_Item], why: Note) -> list[_Item]:
        numbers = {each.row.number for each in left if self.table.answers.rows.get(each.row.number) != "keep"}
        for number in numbers:
            self.table.leave(number, why)
        return [each for each in items if each.row.number not in numbers]


def _label(row: Row) -> tuple[str, str]:
    """An account's number and name, which may share a cell."""
    cells = [text for field in ("id", "account", "name") if (text := row.line(field)[:600])]
    if cells and _NUMBER.fullmatch(first := cells[0].lstrip("'")) and not _LEADING.fullmatch(first):
        return account_number(first), cells[-1] if len(cells) > 1 else ""
    if len(cells) > 1 and row["id"] and not begins_as_total(cells[0]):
        return cells[0], cells[-1]
    name = cells[0] if cells else ""
    if found := _LEADING.fullmatch(name):
        return found[1], found[2]
    return (found[2], found[1]) if (found := _TRAILING.fullmatch(name)) else ("", name)


def _sums(run: Sequence[_Item], among: Collection[_Item], least: int) -> dict[_Item, None]:
    """Those that add up the last few before them, in the order of their rows."""
    found, members = [], list[Decimal]()
    for item in run:
        if item in among and item.net and item.net in islice(accumulate(reversed(members)), least - 1, GROUP_ROWS):
            found.append(item)
        else:
            members.append(item.net)
    return dict.fromkeys(sorted(found, key=lambda each: each.row.number))
