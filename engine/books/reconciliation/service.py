"""What people do to tie the books to the bank: read the comparison, say accounts and balances, and pair lines."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from engine.base import ConflictError, InputError, Person, Role, today
from engine.base.money import money, to_minor
from engine.books.reconciliation.compare import reconcile, stated_balance
from engine.books.reconciliation.pairs import Pair, in_journal, pairs_of
from engine.books.reconciliation.records import LACKING, Cause, Reconciliation
from engine.core import Service, needs
from engine.core.workflow import Case, case_number
from engine.formats.currencies import read_currency
from engine.ledger import twins
from engine.ledger.bank_accounts import BankAccounts, Source
from engine.ledger.financial_statements import FinancialStatements, month_end, month_start
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger, postponed
from engine.ledger.translation import Translator
from engine.payments.batches.data import BatchItem
from engine.payments.batches.service import Batches, BatchRow
from engine.payments.data import Payment
from engine.payments.service import Payments
from engine.store.connection import AMONG

_DAYS = (
    "SELECT statement, min(first), max(last) FROM (SELECT * FROM bank_periods WHERE first <= last UNION ALL"
    " SELECT statement, min(date), max(date) FROM bank_lines GROUP BY 1) GROUP BY 1"
)


@dataclass(frozen=True)
class StatementRow:
    source: Source
    name: str  # of its account
    first: date | None
    last: date | None


@dataclass(frozen=True)
class BankPage:
    month: date
    months: list[date]  # that there is anything to show for, the latest first
    accounts: list[Reconciliation]
    pairs: list[Pair]
    statements: list[StatementRow]  # those with no account first, then the newest
    choices: dict[str, str]  # the bank accounts' names by id


class Bank(Service):
    financials: FinancialStatements
    payments: Payments
    batches: Batches

    @needs(*READERS)
    def reconcile(self, by: Person, month: date) -> list[Reconciliation]:
        """At the end of this day's month."""
        with self.store.frozen() as snapshot:
            financials = FinancialStatements.of(self.core, snapshot)
            return _with_holders(financials.ledger, reconcile(financials, month_end(month)))

    @needs(*READERS)
    def pairs(self, by: Person, month: date) -> list[Pair]:
        return pairs_of(self.financials.ledger, month_start(month), month_end(month))

    @needs(*READERS)
    def statements(self, by: Person) -> list[StatementRow]:
        days = {number: map(date.fromisoformat, ends) for number, *ends in self.store.db.execute(_DAYS)}
        sources, names = BankAccounts(self.store).sources.values(), self.financials.ledger.chart.names()
        return [
            StatementRow(each, names.get(each.account, ""), *days.get(each.id, (None, None)))
            for each in sorted(sources, key=lambda each: (bool(each.account), -each.statement, each.id))
        ]

    @needs(*READERS)
    def page(self, by: Person, month: date | None = None) -> BankPage:
        """By default of the month of the latest statement."""
        statements = self.statements(by)
        days = [day for each in statements for day in (each.first, each.last) if day] or [today()]
        month, last = month_start(month or max(days)), month_start(max(*days, today()))
        months = [first for back in range(120) if (first := month_start(last, -back)) >= month_start(min(days), -1)]
        found = self.reconcile(by, month), self.pairs(by, month), statements, BankAccounts(self.store).choices()
        return BankPage(month, sorted({month, *months}, reverse=True), *found)

    @needs(Role.BOOKKEEPER, atomic=True)
    def say_account(self, by: Person, statement: int, account: str, which: str = "", *, seen: str | None = None) -> int:
        """Of an import, and of all others with its number. Gives how many posted payments are then on another one.

        `which` is a number or a currency, where the file has several. `seen` is the account that the person was shown.
        """
        accounts = BankAccounts(self.store)
        if not (own := [each for each in accounts.sources.values() if each.statement == statement]):
            raise InputError(
                "There is no statement {number}. Find its number in the list of imports.", number=statement
            )
        meant = [own[at] for at in accounts.meant(own, which)]
        if seen is not None and any(each.account != seen for each in meant):
            raise ConflictError("Someone has just said which account this statement belongs to. Read it again.")
        chosen = accounts.find(account)
        moved = json.dumps(accounts.say(each.but(account=chosen) for each in meant))
        query = f"SELECT DISTINCT batch FROM bank_lines JOIN batch_items USING (payment) WHERE statement {AMONG}"
        holding = set(self.store.column(query, moved))
        self.batches.void_waiting("payment_changed", [e.id for e in self.batches.waiting() if e.number in holding])
        self.audit_log.record(by.name, "bank_account_say", "done", details={"import": statement}, signer=by)
        self.payments.pairings.settle_after()
        query = f"SELECT count(*) FROM bank_lines WHERE statement {AMONG} AND standing = 'posted' AND account != ?"
        return int(self.store.value(query, moved, chosen))

    @needs(Role.BOOKKEEPER, atomic=True)
    def type_balance(self, by: Person, account: str, day: date, amount: Decimal | None, currency: str = "") -> None:
        """The bank's balance at the end of a day, where no file tells it. No amount removes it."""
        accounts = BankAccounts(self.store)
        kept_in = accounts.currencies(chosen := accounts.find(account)) or {self.financials.ledger.currency} - {""}
        if not (code := read_currency(currency, min(kept_in) if len(kept_in) == 1 else "")):
            raise InputError("Say which currency the balance is in, such as EUR.")
        key = [chosen, code, day.isoformat()]
        if amount is not None:
            if (stated := stated_balance(self.store, chosen, code, day)) not in (None, to_minor(amount, code)):
                raise InputError(
                    "The statements give {amount} for {day}, and a typed balance cannot overrule them. If a file is"
                    " wrong, take its import back and import the right one.",
                    amount=money(stated or 0, code),
                    day=day,
                )
            self.store.db.execute(
                "REPLACE INTO typed_balances VALUES (?, ?, ?, ?, ?)", [*key, to_minor(amount, code), by.name]
            )
        elif not self.store.db.execute(
            "DELETE FROM typed_balances WHERE (account, currency, day) = (?, ?, ?)", key
        ).rowcount:
            raise InputError("Nobody has typed a balance of this account for {day}.", day=day)
        details = {"day": day.isoformat(), "currency": code, "amount": "removed" if amount is None else f"{amount:f}"}
        self.audit_log.record(by.name, "bank_balance_type", "done", details=details, signer=by)

    @needs(Role.BOOKKEEPER, atomic=True)
    def pair(self, by: Person, case_id: str, entry: int, seen: int | None = None, together: Sequence[str] = ()) -> None:
        """This entry of a journal holds the payment, or its total with others. They then need no posting."""
        self.payments.pairings.pair(by, self._seen([case_id, *together], seen), entry)

    @needs(Role.BOOKKEEPER, atomic=True)
    def unpair(self, by: Person, case_id: str, seen: int | None = None) -> BatchRow | None:
        """They are two movements. Paired lines return for review; what a journal left out goes for a signature."""
        (case,), ledger = self._seen([case_id], seen), self.financials.ledger
        if self.store.value("SELECT 1 FROM bank_lines WHERE payment = ? AND standing = 'paired'", case.number):
            self.payments.unmatch(by, case.id)
            return None
        if not (found := twins.left_out(self.store, "payment = ?", case.number)):
            raise InputError("Payment {case} is not paired with anything.", case=case.id)
        entries = [postponed(entry, ledger.periods.first_open(date.min)) for *_, entry in found]
        return self.batches.propose(by, "correct", [BatchItem(entries=Translator(ledger).complete(entries))])

    def _seen(self, ids: Sequence[str], revision: int | None) -> list[Case[Payment]]:
        """Revisions only grow, so their sum shows a change to any."""
        cases = [self.payments.cases.get(each) for each in dict.fromkeys(map(case_number, ids))]
        if revision not in (None, sum(each.revision for each in cases)):
            raise ConflictError("Case {case} has just been changed by someone else. Read it again.", case=cases[0].id)
        return cases


def _with_holders(ledger: Ledger, found: list[Reconciliation]) -> list[Reconciliation]:
    """Each listed line that the books seem to lack gets the entry that may have it, so that nobody posts it."""
    causes = (cause for each in found for cause in each.causes if cause.kind in LACKING)
    if not (days := [item.date for cause in causes for item in cause.items]):
        return found
    likely = in_journal(ledger, BankAccounts(ledger.store), min(days), max(days))
    held = {case: each.entry for each in likely if each.kind == "maybe_journal" for case in each.cases}

    def marked(cause: Cause) -> Cause:
        return cause.but(items=tuple(item.but(entry=held.get(item.case, item.entry)) for item in cause.items))

    return [each.but(causes=tuple(map(marked, each.causes))) for each in found]
