"""Running reviews, and reading what they found."""

from dataclasses import dataclass, replace
from datetime import date

from engine.base.errors import InputError
from engine.base.person import Person, Role
from engine.base.values import today
from engine.books.review import accountant, analyst, gaps, treasurer
from engine.books.review.findings import Findings
from engine.books.review.materiality import SETTING, materiality
from engine.books.review.records import Change, Finding, Owner, Review, ReviewState
from engine.books.review.workflow import ENDED, REVIEWS, Sitting, Specialist, failure
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.workflow import runner
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Outcome
from engine.core.workflow.memory import uncollected
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.invoices import READERS

SWITCH = "books_on"
YEARS = range(1900, 3000)


@dataclass(frozen=True)
class Materiality:
    amount: int
    currency: str
    chosen: bool  # by an admin; otherwise it follows the last year's income


class Reviews(Service):
    def __init__(self, core: Core, financials: FinancialStatements) -> None:
        super().__init__(core)
        self.financials = financials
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
            "SELECT EXISTS (SELECT 1 FROM cases WHERE workflow IN ('review', 'close'))"
            " OR EXISTS (SELECT 1 FROM documents WHERE kind = 'bill')"
            " OR EXISTS (SELECT 1 FROM ledger_accounts WHERE id NOT LIKE 'std.%')"
            " OR EXISTS (SELECT 1 FROM entries WHERE kind = 'journal')"
        )
        return bool(self.store.setting(SWITCH) or self.store.db.execute(query).fetchone()[0])

    def switch(self, by: Person, on: bool) -> None:
        self._set(by, SWITCH, on, on)

    @needs(*READERS)
    def run(self, by: Person, as_of: date | None = None) -> Review:
        """A failure is returned, not raised: read the status."""
        if as_of and as_of.year not in YEARS:
            raise InputError("Give a day in the years {first} to {last}.", first=YEARS[0], last=YEARS[-1])
        with runner.lock(self.cases, "review"):
            return self._run(by, as_of or today())

    @needs(*READERS)
    def run_if_due(self, by: Person) -> Review | None:
        """Due until a review of today is complete, so a partial or failed one is tried again."""
        if not self.in_use() or self.clock.doubt():
            return None
        with runner.lock(self.cases, "review"):
            latest = self.latest(by)
            done = latest and latest.status == ReviewState.COMPLETE and latest.as_of == today()
            return None if done else self._run(by, today())

    @needs(*READERS)
    def latest(self, by: Person) -> Review | None:
        """The last one that ended, however it ended."""
        rows = self.cases.rows(ENDED, newest_first=True, limit=1)
        return self.cases.get(rows[0].id).data if rows else None

    @needs(*READERS)
    def findings(self, by: Person, closed: bool = False) -> list[Finding]:
        """The open ones, the weightiest first; or the closed ones, the latest first."""
        return self.kept.listing(closed)

    @needs(*READERS)
    def count_grave(self, by: Person) -> int:
        """Open findings of high severity."""
        return self.kept.count_open("high")

    @needs(*READERS)
    def finding(self, by: Person, finding_id: int) -> Finding:
        if not (found := self.kept.get(finding_id)):
            raise InputError("There is no finding {number}.", number=finding_id)
        return found

    def history(self, by: Person, finding_id: int) -> list[Change]:
        """The oldest first."""
        return self.kept.history(self.finding(by, finding_id).id)

    @needs(*READERS)
    def materiality(self, by: Person) -> Materiality:
        chosen = self.store.setting(SETTING) is not None
        return Materiality(materiality(self.financials, today()), self.financials.ledger.currency, chosen)

    @needs(Role.ADMIN)
    def set_materiality(self, by: Person, amount: int | None) -> Materiality:
        """In minor units. None lets it follow the income again."""
        if amount is not None and not self.financials.ledger.currency:
            raise InputError("The books have no currency yet. Import them first.")
        if amount is not None and amount < 0:
            raise InputError("The materiality threshold cannot be negative.")
        self._set(by, SETTING, amount, "automatic" if amount is None else str(amount))
        return self.materiality(by)

    @needs(Role.ADMIN, atomic=True)
    def _set(self, by: Person, name: str, value: object, logged: object) -> None:
        self.store.set_setting(name, value)
        self.audit_log.record(by.name, "settings_change", "done", details={name: logged}, signer=by)

    @uncollected()
    def _run(self, by: Person, as_of: date) -> Review:
        """Call with the lock: a review that is still running then has lost its process."""
        for left in self.cases.among(REVIEWS.steps):
            self.cases.commit(left, runner.SYSTEM, "review_abandon", failure(left, "review_interrupted", None))
        start = Outcome(ReviewState.STARTED, Review(as_of=as_of), "done", details={"as_of": as_of.isoformat()})
        case = self.cases.open(by, "review_start", start)
        with self.store.frozen() as snapshot:
            financials = FinancialStatements.of(replace(self.core, store=snapshot))
            return runner.run(self.cases, Sitting(financials, self.kept, self.specialists), case.id).data
