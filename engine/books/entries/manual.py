"""A journal entry that a bookkeeper types. It reaches the books only as a signed batch."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal

from engine.base import InputError, Month, Person, Role, Value, today
from engine.base.money import money, to_decimal, to_minor
from engine.books.entries.typed import Accounts, Sum, TypedLine, read_sides, words
from engine.core import Core, Service, needs
from engine.formats.currencies import read_currency
from engine.formats.notes import NAMED, located
from engine.ledger.currencies import expect_rate
from engine.ledger.entry_rules import expect_equal_sides, other_currency
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.names import fold
from engine.ledger.opening import CONTROL_USE
from engine.ledger.records import MANUAL, Account, Document, DocumentKind, Entry, Line, PartyKind, side
from engine.ledger.translation import Translator
from engine.ledger.twins import Twins
from engine.payments.batches.data import BatchItem
from engine.payments.batches.service import Batches, BatchRow
from engine.payments.outstanding import Outstanding

MAX_LINES, DAYS_AHEAD = 200, 366
_DEBTS = {use: kind for kind, use in CONTROL_USE.items()}


class EntryLine(TypedLine):
    party: str = ""
    document: str = ""  # the number of the invoice or bill that it settles


class TypedEntry(Value):
    day: date
    memo: str
    lines: tuple[EntryLine, ...]
    currency: str = ""  # else that of its amounts, or of the books
    rate: Decimal | None = None  # what one unit of a foreign currency is worth in the books' own


class ManualEntries(Service):
    def __init__(self, core: Core, financials: FinancialStatements, batches: Batches) -> None:
        super().__init__(core)
        self.financials, self.batches = financials, batches
        self.ledger, self.invoices = financials.ledger, financials.invoices

    @needs(Role.BOOKKEEPER, atomic=True)
    def propose(self, by: Person, typed: TypedEntry) -> BatchRow:
        """The same entry is refused while it waits, so a double click makes one."""
        if not 2 <= len(typed.lines) <= MAX_LINES:
            raise InputError("An entry has from 2 to {limit} lines.", limit=MAX_LINES)
        if not (memo := words(typed.memo)):
            raise InputError("Say what the entry is for. The approver reads it.")
        self._expect_open(typed.day)
        chart, stated = Accounts(self.ledger.chart.current()), read_currency(typed.currency.strip().upper())
        documents = self._documents(typed.lines, chart)
        read: list[tuple[Account, Sum, Document | None]] = []
        for number, line in enumerate(typed.lines, 1):
            with located("Line {number}: {cause}", number=number):
                account = chart.find(line.account)
                named = _named(line, account, documents)
                read.append((account, read_sides(line, stated or self.ledger.currency), named))
        currency = self._currency(stated, read)
        lines = []
        for number, (line, (account, amount, named)) in enumerate(zip(typed.lines, read, strict=True), 1):
            with located("Line {number}: {cause}", number=number):
                lines.append(self._line(words(line.party), account, to_minor(amount.amount, currency), named))
        entry = Entry(key="", date=typed.day, currency=currency, kind="journal", memo=memo, lines=tuple(lines))
        expect_equal_sides([line.amount for line in lines], currency)
        self._expect_unclaimed(entry)
        Twins(self.ledger).expect_unposted(entry)
        self._expect_ageing_in_step(entry, chart, documents)
        digest = hashlib.sha256(f"{entry.model_dump_json()}{typed.rate}".encode()).hexdigest()[:24]
        entry = entry.but(key=self.ledger.next_key(MANUAL + digest))
        entries = self._valued(entry, typed.rate, [named for *_, named in read if named])
        return self.batches.propose(by, "entry", [BatchItem(entries=entries)])

    def _expect_open(self, day: date) -> None:
        if (first := self.ledger.periods.first_open(day)) != day:
            raise InputError(
                "{month} is closed. Date the entry {first}, the first open day, or later.",
                month=Month(month=day),
                first=first,
            )
        if day > today() + timedelta(DAYS_AHEAD):
            raise InputError("{day} is more than a year ahead. Check the date.", day=day)

    def _documents(self, lines: Sequence[EntryLine], chart: Accounts) -> list[Document]:
        """They are read only for an entry that can concern them."""
        concerned = False
        for number, line in enumerate(lines, 1):
            with located("Line {number}: {cause}", number=number):
                concerned |= chart.find(line.account).use in _DEBTS
        return [each for each in self.invoices.every() if not each.cancelled] if concerned else []

    def _currency(self, stated: str, read: Sequence[tuple[Account, Sum, Document | None]]) -> str:
        named = [document for *_, document in read if document]
        if len(codes := {stated, *(amount.currency for _, amount, _ in read)} - {""}) > 1:
            raise InputError("An entry is in one currency, and this names {codes}.", codes=", ".join(sorted(codes)))
        if not (currency := min(codes, default=self.ledger.currency)):
            raise InputError("The books' currency is not chosen yet. Choose it, as in `books currency EUR`.")
        # A sum with no currency could be meant in either, so a foreign debt is never taken to imply its own.
        if other := next((each for each in named if each.currency != currency), None):
            raise other_currency(other.number, other.currency)
        return currency

    def _line(self, name: str, account: Account, amount: int, document: Document | None) -> Line:
        if not amount:
            raise InputError("The amount is missing.")
        if document:
            memo = f"{document.number} · {document.party}"
            return Line(
                account=document.control, amount=amount, party=document.party_id, document=document.id, memo=memo
            )
        if not fold(name):
            return Line(account=account.id, amount=amount)
        sells = account.type == "income" or account.use in ("receivable", "customer_credit")
        kinds: list[PartyKind] = ["customer", "vendor"] if sells else ["vendor", "customer"]
        known = (self.ledger.parties.find(kind, name) for kind in (kinds[:1] if account.use in _DEBTS else kinds))
        party = next(filter(None, known), None) or self.ledger.parties.ensure(kinds[0], name)
        return Line(account=account.id, amount=amount, party=party, memo=name)

    def _expect_unclaimed(self, entry: Entry) -> None:
        """Payments that are matched and not yet posted keep their claim."""
        settled = Counter[int]()
        for line in entry.lines:
            settled.update({line.document: line.amount} if line.document else {})
        for each in Outstanding(self.store, self.invoices).of(settled).values():
            left = each.open + side(each.kind) * settled[each.id]
            if left * each.amount < 0:
                raise InputError(
                    "Only {amount} is left to pay on {number}, once matched payments are counted.",
                    amount=money(abs(each.open), each.currency),
                    number=each.number,
                )
            if abs(left) > abs(each.amount):
                raise InputError(
                    "This would leave more to pay on {number} than its whole sum. Check the line's side.",
                    number=each.number,
                )

    def _expect_ageing_in_step(self, entry: Entry, chart: Accounts, documents: Sequence[Document]) -> None:
        """Where the books list their debts, a line that names none may only clear what no invoice or bill explains."""
        for kind, use in CONTROL_USE.items():
            bare = [each for each in entry.lines if chart.by_id[each.account].use == use and not each.document]
            listed = [each for each in documents if each.kind == kind]
            if not (listed and (moved := sum(each.amount for each in bare))):
                continue
            unlisted = self._unlisted(use, entry.currency)
            theirs = [each for each in listed if each.open and each.party_id in {line.party for line in bare}]
            if theirs and not any(unlisted[each.party_id] for each in theirs):
                raise InputError(
                    "Name the invoice or bill that the line on {account} settles. {name} has open: {numbers}.",
                    account=chart.by_id[bare[0].account].name,
                    name=theirs[0].party,
                    numbers=", ".join(each.number for each in theirs[:NAMED]),
                )
            if not min(0, unlisted.total()) <= -moved <= max(0, unlisted.total()):
                raise InputError(
                    "Name the invoice or bill that the line on {account} settles, or the debts by age would differ"
                    " from the account. To book a new debt, import its invoice or bill.",
                    account=chart.by_id[bare[0].account].name,
                )

    def _unlisted(self, use: str, currency: str) -> Counter[int | None]:
        query = (
            "SELECT party, sum(amount) FROM lines WHERE currency = ? AND document IS NULL AND original_document IS NULL"
            " AND account IN (SELECT id FROM ledger_accounts WHERE use = ?) GROUP BY party"
        )
        return Counter(dict(self.store.db.execute(query, [currency, use])))

    def _valued(self, entry: Entry, rate: Decimal | None, named: Sequence[Document]) -> tuple[Entry, ...]:
        """With its translation: at the given rate, else at its day's, else at that of the debt that it settles."""
        currencies = self.ledger.currencies
        if currencies.own in ("", entry.currency):
            if rate is not None:
                raise InputError("{currency} is the books' own currency, so it has no rate.", currency=entry.currency)
            return (entry,)
        currencies.expect_chosen()
        if rate is None and not currencies.rate(entry.key, entry.currency, entry.date):
            booked = ((self.financials.worth(each, date.max), each) for each in named)
            rate = next(
                (to_decimal(w.amount, w.currency) / to_decimal(of.amount, of.currency) for w, of in booked if w), None
            )
        currencies.state({entry.key: expect_rate(rate)} if rate is not None else {})
        if len(entries := Translator(self.ledger).complete([entry])) == 1:
            raise InputError("Give a rate of {currency} for {day}.", currency=entry.currency, day=entry.date)
        return entries


def _named(line: EntryLine, account: Account, documents: Sequence[Document]) -> Document | None:
    if not (number := words(line.document)):
        return None
    kind: DocumentKind | None = _DEBTS.get(account.use)
    if not kind:
        raise InputError("Only a line on receivables or payables names an invoice or a bill.")
    party = fold(words(line.party))
    found = [e for e in documents if e.kind == kind and fold(e.number) == fold(number) and party in ("", fold(e.party))]
    if len(found := [each for each in found if each.open] or found) > 1:
        if len({each.party_id for each in found}) > 1:
            raise InputError("Several have the number {number}. Give the customer or vendor too.", number=number)
        return min(found, key=lambda each: each.date)  # the same number in another year: the oldest debt goes first
    if not found:
        raise InputError("The books have no invoice or bill {number} on this account or name.", number=number)
    return found[0]
