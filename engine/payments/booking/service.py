"""Booking rules as people read and change them, and the habits that could become rules. A rule only proposes."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from engine.base import ConflictError, InputError, Person, Role
from engine.base.money import to_minor
from engine.core import Core, Service, needs
from engine.core.workflow import Cases, case_number
from engine.formats.bank.statement import Movement
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger
from engine.ledger.records import Account
from engine.ledger.vat_accounts import is_vat, vat_account
from engine.payments import queries
from engine.payments.booking.adviser import Adviser
from engine.payments.booking.habits import Habits, Lesson, terms_for
from engine.payments.booking.terms import Rule, RuleBook, Terms
from engine.payments.booking.words import expect_name, name_words, stems
from engine.payments.data import OPEN, Payment
from engine.payments.records import Match

MAX_RULES = 1000
MAX_TEXT = 400  # of a rule's name, words or party
MAX_LESSONS = 10_000  # the latest
MAX_LISTED = 200  # habits, and lines that a rule would take
# What a payment does to these follows from its shares and its party, so none of them can take the rest.
_NOT_FOR_THE_REST = {"bank", "receivable", "payable", "exchange", "suspense", "customer_credit", "vendor_credit"}


@dataclass(frozen=True)
class RuleRow:
    rule: Rule  # a habit has no number
    account: str  # its name
    waiting: int  # lines that it would take
    times: int = 0  # that a habit was followed
    case: str = ""  # the last of them


@dataclass(frozen=True)
class Taken:
    case: str
    movement: Movement
    instead: str  # what keeps the rule from being the sure proposal: `document`, `rule` or nothing


@dataclass(frozen=True)
class Trial:
    count: int
    lines: list[Taken]  # the first of them


class BookingRules(Service):
    def __init__(self, core: Core, ledger: Ledger, cases: Cases[Payment]) -> None:
        super().__init__(core)
        self.ledger, self.cases = ledger, cases
        # A screen asks after each decision, so only what has changed is read again.
        self._learnt: tuple[dict[tuple[int, int, str], Lesson], set[str], Habits] = {}, set(), Habits(())

    def accounts(self) -> list[Account]:
        return [each for each in self.ledger.chart.current() if each.use not in _NOT_FOR_THE_REST]

    def adviser(self, rules: list[Rule] | None = None) -> Adviser:
        accounts = {each.id for each in self.accounts()}
        return Adviser(RuleBook(self._rules() if rules is None else rules), self._habits(accounts), accounts)

    def vat_account(self, account: Account | None, rate: Decimal | None) -> str:
        """The one that takes the tax out of what is booked to `account`. A refund goes back to where its tax went."""
        if rate is None:
            return ""
        if not (rate.is_finite() and 0 < rate < 100 and rate == round(rate, 3)):
            raise InputError("A VAT rate is a percentage above 0 and below 100, such as 20. For no VAT, give none.")
        if (
            not account
            or account.type in ("liability", "equity")
            or account.use in _NOT_FOR_THE_REST
            or is_vat(account)
        ):
            raise InputError("VAT is split only from income, a cost or an asset. Choose such an account, or no rate.")
        return vat_account(self.ledger.chart, "invoice" if account.type == "income" else "bill")

    @needs(*READERS)
    def choices(self, by: Person) -> list[Account]:
        """The accounts that a rule can book to."""
        return self.accounts()

    @needs(*READERS)
    def listing(self, by: Person) -> list[RuleRow]:
        """The rules, then the habits that no rule covers, the most followed first."""
        rules, names = self._rules(), self.ledger.chart.names()
        adviser = self.adviser(rules)
        habits = [each for each in adviser.habits.listing() if not adviser.rules.taking(each.last.movement)]
        habits = sorted(habits, key=lambda each: -each.times)[:MAX_LISTED]
        tried = [*rules, *(Rule(number=-place, terms=each.terms) for place, each in enumerate(habits, 1))]
        book = RuleBook(tried)
        taken = Counter(rule.number for each in queries.movements(self.store, OPEN) for rule in book.taking(each[1]))
        return [
            *(RuleRow(each, names.get(each.terms.account, each.terms.account), taken[each.number]) for each in rules),
            *(
                RuleRow(Rule(number=0, terms=e.terms), names[e.terms.account], taken[-place], e.times, e.last.case)
                for place, e in enumerate(habits, 1)
            ),
        ]

    @needs(*READERS)
    def rule(self, by: Person, number: int) -> Rule:
        if not (found := next((each for each in self._rules() if each.number == number), None)):
            raise InputError("There is no rule {number}. It may have been removed.", number=number)
        return found

    @needs(*READERS)
    def like(self, by: Person, case_id: str) -> Terms:
        """A rule to start from, for payments like this one."""
        case, adviser = self.cases.get(case_number(case_id)), self.adviser()
        if habit := next((each for each in adviser.habits.listing() if each.last.case == case.id), None):
            return habit.terms
        proposed = (each.match for each in adviser.proposals(case.data, case.data.ranking) if each.basis)
        return terms_for(case.data.movement, case.data.match or next(proposed, Match()))

    @needs(*READERS)
    def trial(self, by: Person, terms: Terms, number: int = 0) -> Trial:
        """The waiting lines that these terms would take, as a new rule or in place of that one. Stores nothing."""
        rule = Rule(number=number, terms=self._conditions(terms))
        if terms.account:
            rule = rule.but(terms=self._checked(terms))
        alone, adviser = RuleBook([rule]), self.adviser([*(e for e in self._rules() if e.number != number), rule])
        found = [case for case, movement in queries.movements(self.store, OPEN) if alone.taking(movement)]

        def instead(payment: Payment) -> str:
            first = next(iter(adviser.proposals(payment, payment.ranking)), None)
            if first and not first.basis:
                return "document"
            ruled = [each.match for each in adviser.rules.proposals(payment.movement)]
            return "" if ruled == [rule.terms.match] else "rule"

        cases = self.cases.many(found[:MAX_LISTED])
        return Trial(len(found), [Taken(each.id, each.data.movement, instead(each.data)) for each in cases])

    @needs(Role.BOOKKEEPER, atomic=True)
    def add(self, by: Person, terms: Terms) -> Rule:
        if len(self._rules()) >= MAX_RULES:
            raise InputError("There can be up to {limit} rules. Remove one first.", limit=MAX_RULES)
        values = [by.name, self._new(terms, 0).model_dump_json()]
        number = self.store.db.execute("INSERT INTO booking_rules VALUES (NULL, 1, ?, ?)", values).lastrowid
        return self._noted(by, "rule_add", self.rule(by, number or 0))

    @needs(Role.BOOKKEEPER, atomic=True)
    def change(self, by: Person, number: int, terms: Terms, seen: int | None) -> Rule:
        """`seen` is the rule's revision. What people have confirmed stays as it is."""
        self._expect(by, number, seen)
        query = "UPDATE booking_rules SET revision = revision + 1, changed_by = ?, terms = ? WHERE number = ?"
        self.store.db.execute(query, [by.name, self._new(terms, number).model_dump_json(), number])
        return self._noted(by, "rule_change", self.rule(by, number))

    @needs(Role.BOOKKEEPER, atomic=True)
    def remove(self, by: Person, number: int, seen: int | None) -> Rule:
        rule = self._expect(by, number, seen)
        self.store.db.execute("DELETE FROM booking_rules WHERE number = ?", [number])
        return self._noted(by, "rule_remove", rule)

    def _rules(self) -> list[Rule]:
        rows = self.store.db.query("SELECT * FROM booking_rules ORDER BY number")
        return [Rule(**row | {"terms": Terms.model_validate_json(row["terms"])}) for row in rows]

    def _habits(self, accounts: set[str]) -> Habits:
        (known, allowed, habits), marks = self._learnt, queries.booked_to_accounts(self.store, MAX_LESSONS)
        if marks == list(known) and accounts == allowed:
            return habits
        new = {
            case.number: Lesson(case.id, case.data.movement, (case.data.match or Match()).but(vat_account=""))
            for case in self.cases.many(queries.case_id(mark[0]) for mark in marks if mark not in known)
        }
        known = {mark: known.get(mark) or new[mark[0]] for mark in marks}
        # A fee or the like belongs to that one payment.
        whole = (each for each in known.values() if each.match.is_booking and each.match.account in accounts)
        self._learnt = known, accounts, (habits := Habits(whole))
        return habits

    def _expect(self, by: Person, number: int, seen: int | None) -> Rule:
        if seen not in (None, (rule := self.rule(by, number)).revision):
            raise ConflictError(
                "{name} has just changed rule {number}. Read it again.", name=rule.changed_by, number=number
            )
        return rule

    def _noted(self, by: Person, step: str, rule: Rule) -> Rule:
        """Without its words and its account, either of which may name a person."""
        self.audit_log.sign(by, step, rule=rule.number, revision=rule.revision, direction=rule.terms.direction)
        return rule

    def _new(self, terms: Terms, number: int) -> Terms:
        def conditions(of: Terms) -> object:
            return of.direction, name_words(of.counterparty), stems(of.words), of.least, of.most, of.currency

        terms = self._checked(terms)
        for other in self._rules():
            if other.number != number and conditions(other.terms) == conditions(terms):
                raise InputError("Rule {number} takes the very same payments. Change that one.", number=other.number)
        return terms

    def _conditions(self, terms: Terms) -> Terms:
        texts = {name: " ".join(getattr(terms, name).split()) for name in ("counterparty", "words", "party")}
        for text in texts.values():
            expect_name(text, MAX_TEXT)
        if not (name_words(texts["counterparty"]) or stems(texts["words"])):
            raise InputError("A rule needs a counterparty, or words of the reference.")
        sums = [each for each in (terms.least, terms.most) if each is not None]
        currency = (terms.currency.strip().upper() or self.ledger.currency) if sums else ""
        if not re.fullmatch("(?:[A-Z]{3})?", currency):
            raise InputError("Give the currency of the amounts as three letters, such as EUR.")
        if any(to_minor(each, currency) <= 0 for each in sums) or sums != sorted(sums):
            raise InputError("Give the amounts above zero, for money out too, and the smaller one first.")
        return terms.but(**texts, currency=currency)

    def _checked(self, terms: Terms) -> Terms:
        terms = self._conditions(terms)
        if not terms.account.strip():
            raise InputError("Choose the account that the rule books to.")
        account = self.ledger.chart.find(terms.account, "expense" if terms.direction == "out" else "income")
        if account.use in _NOT_FOR_THE_REST:
            raise InputError("A rule cannot book to {account}. Choose another account.", account=account.name)
        self.vat_account(account, terms.vat_rate)
        return terms.but(account=account.id)
