"""What a measure adds up: the ledger's lines, each with the name, the account and the bank that it concerns."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from engine.base.money import share_of
from engine.books.questions.naming import words_of
from engine.books.questions.records import Period
from engine.books.questions.settling import Settling
from engine.books.questions.snapshot import Snapshot
from engine.ledger.chart import standard
from engine.ledger.records import DOCUMENT, EXCHANGED, OPENING, TAX_CORRECTION, TRANSLATION, Account
from engine.ledger.vat_accounts import BUILT_IN_VAT, SETTING, is_vat
from engine.store.connection import AMONG

_LINES = (
    "SELECT entry, lines.date, key, entries.memo, reverses IS NOT NULL,"
    " EXISTS (SELECT 1 FROM entries AS undone WHERE undone.reverses = entries.id),"
    " account, amount, party, coalesce(document, original_document), lines.memo"
    " FROM entries CROSS JOIN lines ON entry = id WHERE id IN"
    f" (SELECT entry FROM lines WHERE currency = ? AND account {AMONG} AND date BETWEEN ? AND ?) ORDER BY id, position"
)
_DEBTS = ("payable", "receivable")
_HALVES = re.compile(rf"{TRANSLATION}|{EXCHANGED}|#\d+$")
_UNDOING = re.compile(r"revers(?!e charge)|storno|\bvoid|bounced|in error|сторн|ошибочн", re.I)
_OPENING = re.compile(
    r"opening bal|brought forward|\bb/f\b|(?:начальн|входящ)\w+ (?:остат|сальдо)|ввод остатк|\(000\)", re.I
)
_PASSING = re.compile(r"in transit|transfers? between|own transfer|в пути|geldtransit", re.I)


class Line(NamedTuple):
    account: Account
    amount: int
    party: int | None
    document: int | None
    memo: str


class Event(NamedTuple):
    """An entry, with its other half if it crosses currencies, and with a correction of its tax."""

    entries: tuple[int, ...]
    day: date
    key: str
    memo: str
    undoes: bool
    undone: bool
    lines: list[Line]


class Item(NamedTuple):
    event: Event
    account: str
    amount: int
    name: str = ""
    bank: str = ""
    tax: int = 0  # the VAT that goes with it
    is_trade: bool = False  # with a customer or a vendor, and not with staff, the state or the bank


class Items:
    def __init__(self, view: Snapshot) -> None:
        self._view, self._db = view, view.financials.store.db
        self._parties = {
            number: (kind, name) for number, kind, name in self._db.execute("SELECT id, kind, name FROM parties")
        }
        self._chart = {each.id: each for each in view.known.accounts}
        chosen = view.financials.store.setting(SETTING, {})
        self.vat = {each.id for each in self._chart.values() if is_vat(each)} | {
            *BUILT_IN_VAT.values(),
            *chosen.values(),
        }
        self._settling = Settling(view, self.vat)

    def booked(self, period: Period, kind: str, with_assets: bool = False) -> Iterator[Item]:
        """Income or costs, above zero. `with_assets` adds what was bought from vendors and is still held."""
        sign, side = (-1, "customer") if kind == "income" else (1, "vendor")
        for event in self._events(period, self._view.accounts(kind, *["payable"] * with_assets)):
            if OPENING in event.key and not self._view.holds_opening(period):
                continue
            is_bought = with_assets and any(each.account.use == "payable" for each in event.lines)
            lines = [each for each in event.lines if each.account.type == kind or (is_bought and self._is_kept(each))]
            is_bill = DOCUMENT in event.key
            tax = sum(
                e.amount for e in event.lines if e.account.id in self.vat or (is_bill and e.account.use == "taxes")
            )
            other = any(each.account.type == "income" for each in event.lines) and kind == "expense"
            for line, share in zip(lines, _spread(0 if other else tax, lines), strict=True):
                name = self._name(line, event, side)
                is_trade = bool(name) and self._is_trade(line.account)
                yield Item(event, line.account.id, sign * line.amount, name, "", sign * share, is_trade)

    def papers(self, period: Period, control: str) -> Iterator[Item]:
        """Invoices or bills, whole, and credit notes below zero."""
        sign, kind, side = (1, "income", "customer") if control == "receivable" else (-1, "expense", "vendor")
        for event in self._events(period, self._view.accounts(control)):
            debts = [each for each in event.lines if each.account.use == control]
            rest = [each for each in event.lines if each.account.use != control]
            is_paper = DOCUMENT in event.key or any(e.account.type == kind or self._is_kept(e) for e in rest)
            # With no other line, it only hands over a debt that a journal or the opening balances have raised.
            is_paper = is_paper and OPENING not in event.key
            if not (is_paper and rest) or any(each.account.use in ("bank", "exchange") for each in rest):
                continue
            tax = -sum(each.amount for each in rest if each.account.id in self.vat or each.account.use == "taxes")
            for line, share in zip(debts, _spread(tax, debts), strict=True):
                yield Item(
                    event, line.account.id, sign * line.amount, self._name(line, event, side), "", sign * share, True
                )

    def moved(self, period: Period, sign: int) -> Iterator[Item]:
        """Money that reached the banks, or with a `sign` of -1 left them. What undoes a payment counts against it."""
        for event in self._events(period, self._view.accounts("bank", "exchange")):
            banks = [each for each in event.lines if each.account.use == "bank"]
            net, lines = sum(each.amount for each in banks), self._purposes(event)
            if not lines or net * sign * (-1 if event.undoes else 1) <= 0:
                continue
            banks = [each for each in banks if each.amount * net > 0]
            for (account, name, is_trade), amount in self._shares(event, lines, net).items():
                for bank, part in zip(banks, _spread(amount, banks), strict=True):
                    yield Item(event, account, sign * part, name, bank.account.id, 0, is_trade)

    def transferred(self, period: Period, banks: Sequence[str], sign: int) -> int:
        """What these banks got from the firm's other accounts, or gave them."""
        total = 0
        for event in self._events(period, banks):
            own = sum(each.amount for each in event.lines if each.account.id in banks)
            others = [each for each in event.lines if each.account.id not in banks]
            passed = [each for each in others if each.account.use == "bank" or _PASSING.search(each.account.name)]
            if own * sign * (-1 if event.undoes else 1) > 0:
                total -= sign * sum(each.amount for each in passed if each.amount * own < 0)
        return total

    def _purposes(self, event: Event) -> list[Line]:
        """Nothing for a transfer or an opening balance."""
        lines = [
            e for e in event.lines if e.account.use not in ("bank", "exchange") and not _PASSING.search(e.account.name)
        ]
        if any(each.account.use == "opening" or _OPENING.search(each.account.name) for each in lines):
            return []
        if _OPENING.search(event.memo) or all(each.account.use.startswith("exchange_") for each in lines):
            return []
        return lines

    def _shares(self, event: Event, lines: list[Line], net: int) -> Counter[tuple[str, str, bool]]:
        """The bank's sum by what it paid for. VAT, withheld tax and exchange differences go with their cause."""
        side = "customer" if net > 0 else "vendor"
        fees = [each for each in lines if _is_fee(each, lines) and each.amount > 0 > net and len(lines) > 1]
        lines = [each for each in lines if each not in fees] or lines
        shares = Counter({(each.account.id, "", False): -each.amount for each in fees if each not in lines})
        by_name: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            by_name[self._name(line, event, side, either=True)].append(line)
        for name, own in by_name.items():
            amount = net - shares.total() if len(by_name) == 1 else -sum(each.amount for each in own)
            main = [each for each in own if each.amount * amount < 0] or own
            if any(each.account.type != "liability" and each.account.id not in self.vat for each in main):
                main = [
                    e for e in main if e.account.id not in self.vat and not e.account.use.startswith("exchange_")
                ] or main
            for line, part in zip(main, _spread(amount, main), strict=True):
                settled = self._settled(line)
                is_trade = self._is_trade(line.account) and bool(name or line.account.type != "expense")
                for account, piece in zip(settled, _divided(part, [*settled.values()]), strict=True):
                    shares[account, name, is_trade] += piece
        return shares

    def _settled(self, line: Line) -> Counter[str]:
        """The accounts of the invoice or bill that a line pays, or else its own."""
        if line.account.use not in _DEBTS:
            return Counter({line.account.id: 1})
        found = self._settling.purpose(line.account.use, line.document, line.party, line.amount)
        return found.accounts or Counter({line.account.id: 1})

    def may_be_for(self, item: Item) -> set[str]:
        """For a payment that stays on payables or receivables, the accounts that it might have been for."""
        lines = [e for e in item.event.lines if e.account.id == item.account and e.account.use in _DEBTS]
        purposes = (self._settling.purpose(e.account.use, e.document, e.party, e.amount) for e in lines)
        return {account for each in purposes for account in each.maybe}

    def _is_kept(self, line: Line) -> bool:
        return line.account.type == "asset" and not line.account.use and line.account.id not in self.vat

    def _is_trade(self, account: Account) -> bool:
        if account.type == "expense":
            return account.use not in ("wages", "bank_fees", "exchange_loss") and not re.search(
                r"\btax|\binterest\b|налог|взнос|\bсбор\b|пошлин|\bпроцент", account.name, re.I
            )
        return account.use in ("receivable", "payable", "customer_credit", "vendor_credit", "sales", "discount")

    def _name(self, line: Line, event: Event, side: str, either: bool = False) -> str:
        """The line's own, else the entry's only one, else the payee that its memo begins with."""
        if line.party and (self._parties[line.party][0] == side or (either and line.account.type != "expense")):
            return self._view.spelt(self._parties[line.party][1])
        if line.account.use == "bank_fees" and len(event.lines) > 2 and not either:
            return ""
        names = {
            self._parties[e.party][1] for e in event.lines if e.party and (either or self._parties[e.party][0] == side)
        }
        is_paid = any(each.account.use == "bank" for each in event.lines)
        memos = (line.memo, event.memo, *(each.memo for each in event.lines if each.account.use == "bank"))
        own = next(filter(None, map(self._view.payee_in, filter(None, memos))), "") if is_paid else ""
        return self._view.spelt(names.pop() if len(names) == 1 else own)

    def _events(self, period: Period, accounts: Sequence[str]) -> Iterable[Event]:
        events: dict[tuple[str, str], Event] = {}
        values = [self._view.currency, json.dumps(accounts), period.since.isoformat(), period.until.isoformat()]
        crossing = standard("exchange") in accounts
        for entry, day, key, memo, undoes, undone, account, *rest in self._db.execute(_LINES, values):
            is_half = crossing or key.startswith(TAX_CORRECTION)
            stem = _HALVES.sub("", key.removeprefix(TAX_CORRECTION)) if is_half else key
            if not (event := events.get((stem, day))):
                is_undoing = bool(undoes or _UNDOING.search(memo))
                event = Event((entry,), date.fromisoformat(day), key, memo, is_undoing, bool(undone), [])
            events[stem, day] = event if entry in event.entries else event._replace(entries=(*event.entries, entry))
            event.lines.append(Line(self._chart[account], *rest))
        return events.values()


def mentions(item: Item, name: str) -> bool:
    said = words_of(" ".join([item.name, item.event.memo, *(each.memo for each in item.event.lines)]))
    return set(words_of(name)) <= set(said)


def _spread(amount: int, lines: Sequence[Line]) -> list[int]:
    return _divided(amount, [abs(each.amount) for each in lines])


def _divided(amount: int, weights: Sequence[int]) -> list[int]:
    """The parts add up to it exactly."""
    parts = [share_of(amount, weight, sum(weights) or 1) for weight in weights[1:]]
    return [amount - sum(parts), *parts][: len(weights)]


def _is_fee(line: Line, lines: Sequence[Line]) -> bool:
    """A Russian chart keeps a bank's fee with other expenses. Beside a settled bill, it is the line with no name."""
    is_bare = line.account.use == "other_expense" and not (line.party or line.memo)
    return line.account.use == "bank_fees" or (is_bare and any(each.document for each in lines))
