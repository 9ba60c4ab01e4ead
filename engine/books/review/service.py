"""Running reviews, and reading what they found."""

import json
from datetime import date

from engine.base import N_, ConflictError, InputError, Person, Role, today
from engine.books.close.data import Close
from engine.books.review import accountant, analyst, gaps, treasurer
from engine.books.review.findings import Findings
from engine.books.review.materiality import SETTING, Materiality, materiality
from engine.books.review.records import Finding, FindingEvent, Group, Owner, Review, ReviewState
from engine.books.review.workflow import ENDED, REVIEWS, Sitting, Specialist, failure
from engine.core import Core, Service, needs
from engine.core.workers import Lane
from engine.core.workflow import Cases, Outcome, runner
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger
from engine.payments.batches.data import IMPORTS, BatchState
from engine.payments.batches.workflow import BATCHES
from engine.store.connection import AMONG

SWITCH = "books_on"
YEARS = range(1900, 3000)

REVIEWING, TITLE = "review", N_("The review of the books")


class Reviews(Service):
    def __init__(self, core: Core, ledger: Ledger, financials: FinancialStatements, closes: Cases[Close]) -> None:
        super().__init__(core)
        self.ledger, self.financials, self.closes = ledger, financials, closes
        self._tried: tuple[date, int] | None = None
        self._grave = "", 0  # the findings' revision, and the count for it
        self.cases, self.kept = Cases(self.store, self.audit_log, REVIEWS), Findings(self.store)
        self.specialists: dict[Owner, Specialist] = {
            "chief": gaps.judge,
            "treasurer": treasurer.judge,
            "accountant": accountant.judge,
            "analyst": analyst.judge,
        }

    def in_use(self) -> bool:
        """Invoices and matched payments alone belong to Payments, until someone asks for a review."""
        query = (
            "SELECT EXISTS (SELECT 1 FROM documents WHERE kind = 'bill')"
            " OR EXISTS (SELECT 1 FROM ledger_accounts WHERE id NOT LIKE 'std.%')"
            " OR EXISTS (SELECT 1 FROM entries WHERE kind IN ('journal', 'opening'))"
        )
        begun = self.cases.counts() or self.closes.counts()
        return bool(self.store.setting(SWITCH) or begun or self.store.db.execute(query).fetchone()[0])

    @needs(Role.ADMIN, atomic=True)
    def switch(self, by: Person, on: bool) -> None:
        self._set(by, SWITCH, on, on)

    @needs(*READERS)
    def run(self, by: Person, as_of: date | None = None) -> Review:
        """A failure is returned, not raised: read the status."""
        as_of, self._tried = day_or_today(as_of), self._occasion()
        with runner.lock(self.cases, "review"):
            return self._run(by, as_of)

    @needs(*READERS)
    def run_if_due(self, by: Person) -> Review | None:
        """Due until a review of today is complete, and again once an import or opening balances are signed."""
        if not self.in_use() or self.clock.doubt():
            return None
        with runner.lock(self.cases, "review"):
            latest = self.latest(by)
            if latest and latest.status == ReviewState.COMPLETE and (latest.as_of, latest.imports) == self._occasion():
                return None
            return self._run(by, today())

    @needs(*READERS)
    def start(self, by: Person) -> None:
        """In the background. Asked for during a review, it runs once more, for what was imported meanwhile."""
        self.jobs.start(REVIEWING, TITLE, Lane.SLOW, lambda _: self.run(by), again=True)

    @needs(*READERS)
    def start_daily(self, by: Person) -> None:
        """One try a day and for each signed import: a failed review ends in a change, which must not start the next.

        A review counts as use, so one of empty books would keep an admin from switching them off again.
        """
        if (
            self._tried != (now := self._occasion())
            and self.ledger.currency
            and self.in_use()
            and not self.clock.doubt()
        ):
            self._tried = now
            self.jobs.start(REVIEWING, TITLE, Lane.SLOW, lambda _: self.run_if_due(by))

    @needs(*READERS)
    def latest(self, by: Person) -> Review | None:
        """The last one that ended, however it ended."""
        rows = self.cases.rows(ENDED, newest_first=True, limit=1)
        return self.cases.get(rows[0].id).data if rows else None

    @needs(*READERS)
    def findings(self, by: Person, closed: bool = False) -> list[Finding]:
        """The open ones, the most at stake first and dismissed ones too; or the closed ones, the latest first."""
        return self.kept.listing(closed)

    @needs(*READERS)
    def groups(self, by: Person, dismissed: bool = False) -> list[Group]:
        """The open findings by cause: those that need attention, or those that are dismissed or snoozed."""
        return self.kept.groups(dismissed=dismissed)

    @needs(*READERS)
    def revision(self, by: Person) -> str:
        return self.kept.revision()

    def count_grave(self) -> int:
        """The side bar asks after every change."""
        if (revision := self.kept.revision()) != self._grave[0]:
            self._grave = revision, sum(each.severity == "high" for each in self.kept.groups())
        return self._grave[1]

    @needs(*READERS)
    def finding(self, by: Person, finding_id: int) -> Finding:
        if not (found := self.kept.get(finding_id)):
            raise InputError("There is no finding {number}.", number=finding_id)
        return found

    @needs(*READERS)
    def history(self, by: Person, finding_id: int) -> list[FindingEvent]:
        """The oldest first."""
        return self.kept.history(self.finding(by, finding_id).id)

    @needs(*READERS)
    def materiality(self, by: Person) -> Materiality:
        chosen = self.store.setting(SETTING) is not None
        return Materiality(amount=materiality(self.financials, today()), currency=self.ledger.currency, chosen=chosen)

    @needs(Role.ADMIN, atomic=True)
    def set_materiality(self, by: Person, amount: int | None, seen: Materiality | None = None) -> Materiality:
        """In minor units. None lets it follow the income again."""
        if amount is not None and not self.ledger.currency:
            raise InputError("The books have no currency yet. Import them first.")
        if amount is not None and amount < 0:
            raise InputError("The materiality threshold cannot be negative.")
        if seen and self.store.setting(SETTING) != (seen.amount if seen.chosen else None):
            raise ConflictError("Someone else has just changed the threshold. Read it again.")
        self._set(by, SETTING, amount, "automatic" if amount is None else str(amount))
        return self.materiality(by)

    def _occasion(self) -> tuple[date, int]:
        """Today, and how many imports and sets of opening balances are posted. A batch's title is its purpose."""
        query = f"SELECT count(*) FROM cases WHERE workflow = ? AND state = ? AND title {AMONG}"
        return today(), self.store.value(query, BATCHES.name, BatchState.VERIFIED, json.dumps([*IMPORTS, "opening"]))

    def _set(self, by: Person, name: str, value: object, logged: object) -> None:
        self.store.set_setting(name, value)
        self.audit_log.record(by.name, "settings_change", "done", details={name: logged}, signer=by)

    def _run(self, by: Person, as_of: date) -> Review:
        """Call with the lock: a review that is still running then has lost its process."""
        for left in self.cases.among(REVIEWS.steps):
            self.cases.commit(left, runner.SYSTEM, "review_abandon", failure(left, "review_interrupted", None))
        start = Outcome(
            ReviewState.STARTED,
            Review(as_of=as_of, imports=self._occasion()[1]),
            "done",
            details={"as_of": as_of.isoformat()},
        )
        case = self.cases.open(by, "review_start", start)
        with self.store.frozen() as snapshot:
            financials = FinancialStatements.of(self.core, snapshot)
            return runner.run(self.cases, Sitting(financials, self.kept, self.specialists), case.id).data


def day_or_today(as_of: date | None) -> date:
    if as_of and as_of.year not in YEARS:
        raise InputError("Give a day in the years {first} to {last}.", first=YEARS[0], last=YEARS[-1])
    return as_of or today()
