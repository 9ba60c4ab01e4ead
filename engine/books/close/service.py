"""What people do with a month's close. Nothing else posts an adjustment, locks a month or reopens one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.person import Person, Role
from engine.base.values import now, today
from engine.books.close import preview, proposing
from engine.books.close.data import LIVE, LOCKED, STATES, WAITING, Close, Item, Signature, first_day, month_key
from engine.books.close.explaining import facts
from engine.books.close.workflow import CLOSES, kept_report
from engine.core import tombstones
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.workflow import approvals, runner
from engine.core.workflow.cases import Cases, Row
from engine.core.workflow.definition import Case, Outcome, View
from engine.core.workflow.module import Explainer, Source
from engine.ledger.financial_statements import FinancialStatements, month_start
from engine.ledger.imports import UNDONE
from engine.ledger.invoices import READERS
from engine.ledger.periods import month_of
from engine.ledger.records import Account
from engine.payments.batches.data import posted_before
from engine.payments.data import Payment
from engine.policy.rules import Policies

if TYPE_CHECKING:
    from engine.books.report.figures import ManagementReport

MONTHS_LISTED = 120


@dataclass(frozen=True)
class CloseView(View[Close]):
    content: str  # the digest to sign with
    accounts: dict[str, Account]
    changes: list[preview.Change]
    unposted: preview.Unposted
    early: bool  # the month is not over
    closed_later: list[str]  # months whose balance sheet an entry in this one changes
    drift: tuple[int, ...]  # entries of earlier months that were posted after this one closed


@dataclass(frozen=True)
class MonthState:
    first: date
    locked: bool
    case: Case[Close] | None  # its latest close
    reopening: Case[Close] | None  # one that waits, or that was rejected since
    drifted: bool

    @property
    def name(self) -> str:
        return month_of(self.first)

    @property
    def current(self) -> Case[Close] | None:
        """The case that says where it stands."""
        return self.reopening if self.reopening and self.reopening.state == WAITING else self.case


class Closes(Service):
    """A month is given as 2026-03, or as any day of it."""

    def __init__(self, core: Core, measures: FinancialStatements, payments: Cases[Payment], policies: Policies) -> None:
        super().__init__(core)
        self.measures, self.ledger = measures, measures.ledger
        self.payments, self.policies = payments, policies
        self.cases = Cases(self.store, core.audit_log, CLOSES)
        self.source = Source(
            self.cases,
            lambda close: (close.content, close.reason, close.rejection),
            lambda number: kept_report(self.store, number),
        )
        self.explainer = Explainer(self.cases, facts, lambda case: case.data)

    def start(self, by: Person, month: date | str) -> CloseView:
        """The month's close. Only a month without one, or whose proposal is void, is scanned."""
        with self.store.transaction():
            self.users.require(by, Role.BOOKKEEPER)
            first = first_day(month)
            latest = self._latest(first, "close")
            if latest and self._is_stale(latest):
                latest = self._void(latest, "books_changed")
            case = latest if latest and latest.state in LIVE else self._scan(by, first, latest)
        return self._view(runner.run(self.cases, self.measures, case.id).id)

    def leave_out(
        self, by: Person, case_id: str, number: int, left_out: bool = True, seen: str | None = None
    ) -> CloseView:
        """Items are numbered from 1."""

        def change(close: Close, item: Item) -> Item:
            if not item.entry:
                raise InputError("Item {number} has no adjustment to leave out or put back.", number=number)
            return item.but(left_out=left_out)

        return self._edit(by, case_id, number, change, seen)

    def choose(self, by: Person, case_id: str, number: int, account: str, seen: str | None = None) -> CloseView:
        """Moves an uncategorised or misposted item to the account with this id or name."""

        def change(close: Close, item: Item) -> Item:
            return proposing.with_account(self.ledger, close.month, item, self.ledger.chart.find(account))

        return self._edit(by, case_id, number, change, seen)

    def reopen(self, by: Person, month: date | str, reason: str) -> CloseView:
        """Asks for the signature that unlocks the month. Its adjustments stay in the books."""
        with self.store.transaction():
            self.users.require(by, Role.BOOKKEEPER)
            first = first_day(month)
            reason, case = approvals.rejection_reason(reason), self._latest(first, "reopen")
            if month_of(first) not in self.ledger.periods.locked():
                raise RefusedError("{month} is not closed, so there is nothing to reopen.", month=month_of(first))
            if not (case and case.state == WAITING):
                asked = Close(purpose="reopen", month=first, authors=(by.name,), reason=reason)
                case = self.cases.open(by, "reopen_ask", _proposal(asked, reason=reason))
        return self._view(case.id)

    def approve(self, by: Person, case_id: str, seen: str | None = None) -> CloseView:
        """Signs and posts in one transaction, then reads back, locks and reports. It returns only a finished case."""
        with self.store.transaction():
            self.users.require(by, Role.APPROVER)
            case = self.cases.get(case_id)
            self.clock.expect_sure((case.data.last + timedelta(days=1), None))  # that the month is over
            if void := self._is_stale(case):
                self._void(case, "books_changed")
            elif not (void := case.state == "void"):
                self._sign(by, case, seen)
        if void:
            raise _void_error(case)
        return self._finish(case.id)

    def reject(self, by: Person, case_id: str, reason: str, seen: str | None = None) -> CloseView:
        with self.store.transaction():
            self.users.require(by, Role.APPROVER)
            case, reason = self.cases.get(case_id), approvals.rejection_reason(reason)
            rejected = case.data.but(decided_by=by.name, rejection=reason)
            outcome = Outcome("rejected", rejected, "rejected", texts={"reason": reason})
            approvals.sign(self.cases, case, by, "close_reject", outcome, case.data.content, seen)
        return self._view(case.id)

    def withdraw(self, by: Person, case_id: str) -> CloseView:
        with self.store.transaction():
            self.users.require(by, Role.BOOKKEEPER)
            case = self.cases.get(case_id)
            outcome = Outcome("taken_back", case.data.but(decided_by=by.name), "done")
            self.cases.act(case, by, "close_withdraw", outcome, signed=True)
        return self._view(case.id)

    @needs(Role.BOOKKEEPER, Role.APPROVER)
    def retry(self, by: Person, case_id: str) -> CloseView:
        """Takes up a signed close whose read-back or report failed, or whose process died."""
        if (case := self.cases.get(case_id)).state not in CLOSES.steps:
            state = "posted" if case.state == "unverified" else "locked"
            self.cases.act(case, by, "close_retry", Outcome(state, case.data, "done"))
        return self._finish(case.id)

    def resume(self) -> None:
        for case_id in self.cases.ids(CLOSES.steps):
            runner.run(self.cases, self.measures, case_id)

    @needs(*READERS)
    def view(self, by: Person, case_id: str) -> CloseView:
        view = self._view(case_id)
        self.audit_log.note_read(by, "case_read", case=view.id)
        return view

    @needs(*READERS)
    def month_name(self, by: Person, case_id: str) -> str:
        """Of the month that the case closes or reopens, as 2026-03."""
        return self.cases.get(case_id).data.name

    @needs(*READERS)
    def months(self, by: Person) -> list[MonthState]:
        """The newest first: from this month back to the books' first, and any other that has a close."""
        latest = {(row.title, purpose): row.id for purpose in ("close", "reopen") for row in self._rows(purpose)}
        cases = {(each.data.name, each.data.purpose): each for each in self.cases.many(latest.values())}
        query = f"SELECT substr(min(date), 1, 7) FROM entries WHERE id NOT IN {UNDONE}"
        (oldest,) = self.store.db.execute(query).fetchone()
        firsts = {month_start(today(), -back) for back in range(MONTHS_LISTED)}
        firsts = {each for each in firsts if oldest and month_of(each) >= oldest}
        locked, found = self.ledger.periods.locked(), []
        for first in sorted(firsts | {each.data.month for each in cases.values()}, reverse=True):
            name = month_of(first)
            case, asked = cases.get((name, "close")), cases.get((name, "reopen"))
            if asked and (asked.state not in (WAITING, "rejected") or (case and case.number > asked.number)):
                asked = None
            drifted = bool(case and case.state == "closed" and preview.later_entries(self.ledger, case.data))
            found.append(MonthState(first, name in locked, case and self._as_it_stands(case), asked, drifted))
        return found

    @needs(*READERS)
    def to_sign(self, by: Person) -> set[str]:
        """The waiting closes and reopenings that this person could sign."""
        waiting = self.cases.among({WAITING}) if Role.APPROVER in by.roles else []
        return {
            each.id
            for each in waiting
            if not self._is_stale(each) and (by.name not in each.data.authors or self.policies.active().single_signer)
        }

    def report(self, by: Person, month: date | str) -> "ManagementReport":
        """As it was built when the month closed, whatever has been posted since."""
        from engine.books.report.figures import ManagementReport

        self.users.require(by, *READERS)
        return ManagementReport.model_validate_json(kept_report(self.store, self._closed(month).number)[0])

    def export_report(
        self, by: Person, month: date | str, path: Path, formats: Mapping[str, Callable[["ManagementReport"], bytes]]
    ) -> "ManagementReport":
        """The file's suffix chooses among `formats`."""
        from engine.books.report import files

        report = self.report(by, month)
        files.export(self.measures.invoices, by, report, path, formats)
        return report

    @needs(*READERS)
    def drift(self, by: Person, month: date | str) -> tuple[int, ...]:
        """Entries of earlier months that its report does not hold."""
        return preview.later_entries(self.ledger, self._closed(month).data)

    def void_waiting(self, reason: str) -> None:
        for case in self.cases.among({WAITING}, queue="close"):
            self._void(case, reason)

    def _view(self, case_id: str) -> CloseView:
        case, ledger = self._as_it_stands(self.cases.get(case_id)), self.ledger
        close = case.data
        return CloseView(
            case,
            approvals.digest(case, close.content),
            {each.id: each for each in ledger.chart.accounts()},
            preview.changes(ledger, close) if close.purpose == "close" else [],
            preview.unposted(self.payments, close),
            today() <= close.last,
            sorted(month for month in ledger.periods.locked() if month > close.name),
            preview.later_entries(ledger, close) if case.state == "closed" else (),
        )

    def _scan(self, by: Person, first: date, earlier: Case[Close] | None) -> Case[Close]:
        ledger, name = self.ledger, month_of(first)
        if first > today():
            raise RefusedError("{month} has not begun, so it cannot be closed.", month=name)
        if name in ledger.periods.locked():
            raise RefusedError("{month} is closed, so nothing can be posted in it.", month=name)
        found = proposing.propose(self.measures, first)
        void = earlier.data if earlier and earlier.state == "void" else None
        items = proposing.carried(ledger, first, found, void.items) if void else found
        close = Close(
            purpose="close",
            month=first,
            authors=tuple(dict.fromkeys([by.name, *(void.authors if void and items != found else ())])),
            currency=ledger.currency,
            books=ledger.fingerprint(locks=False),
            items=items,
            before=preview.standing(ledger, first),
            again=tombstones.mark(month_key(first)) in posted_before(self.store),
        )
        return self.cases.open(by, "close_scan", _proposal(close))

    def _edit(
        self, by: Person, case_id: str, number: int, change: Callable[[Close, Item], Item], seen: str | None
    ) -> CloseView:
        with self.store.transaction():
            self.users.require(by, Role.BOOKKEEPER)
            case = self._as_it_stands(self.cases.get(case_id))
            close, items = case.data, list(case.data.items)
            if case.state == "void":
                raise _void_error(case)
            self.cases.check(case, "close_edit")
            approvals.expect_read(case, close.content, seen)
            if not 1 <= number <= len(items):
                raise InputError("{case} has no item {number}.", case=case.id, number=number)
            items[number - 1] = change(close, items[number - 1])
            if tuple(items) != close.items:
                close = close.but(items=tuple(items), authors=tuple(dict.fromkeys([*close.authors, by.name])))
                self.ledger.check(close.entries)
                self.cases.act(case, by, "close_edit", _proposal(close))
        return self._view(case.id)

    def _sign(self, by: Person, case: Case[Close], seen: str | None) -> None:
        self.cases.check(case, "close_approve")
        close, alone = case.data, self.policies.active().single_signer
        meaning = approvals.second_signature(replace(case, editors=close.authors), by, alone)
        approvals.expect_read(case, close.content, seen)
        signature = Signature(by=by.name, at=now(), alone=meaning == "self_signed")
        close = close.but(decided_by=by.name, signature=signature)
        if close.purpose == "reopen":
            action, outcome = "reopen_approve", Outcome("reopened", close, meaning, details={"month": close.name})
            self._unlock(case)
        else:
            self.ledger.post(close.entries, case.id)
            tombstones.closed(self.store, case.number, tombstones.mark(month_key(close.month)))
            counts = {**_proposal(close).details, "unposted": preview.unposted(self.payments, close).count}
            reasons = (*case.reasons, *(("month_not_over",) if today() <= close.last else ()))
            close = close.but(last_entry=self.ledger.last_entry())
            action, outcome = "close_approve", Outcome("posted", close, meaning, reasons, details=counts)
        approvals.sign(self.cases, case, by, action, outcome, close.content, seen)

    def _unlock(self, asked: Case[Close]) -> None:
        self.ledger.periods.set_locked(asked.data.month, False)
        if (case := self._latest(asked.data.month, "close")) and case.state in LOCKED:
            self.cases.check(case, "close_undo")
            outcome = Outcome("reopened", case.data, "done", details={"by": asked.id})
            self.cases.commit(case, runner.SYSTEM, "close_undo", outcome)

    def _finish(self, case_id: str) -> CloseView:
        case = runner.run(self.cases, self.measures, case_id)
        if case.state == "unreported":
            raise ConflictError("{case} locked the month, but its report failed. Open it to try again.", case=case.id)
        if case.state not in ("closed", "reopened"):
            raise ConflictError("{case} is posted, but the month is not locked. Open it to see why.", case=case.id)
        return self._view(case.id)

    def _rows(self, purpose: str) -> list[Row]:
        """The oldest first."""
        return self.cases.rows(STATES, queue=purpose)

    def _latest(self, first: date, purpose: str) -> Case[Close] | None:
        ids = [row.id for row in self._rows(purpose) if row.title == month_of(first)]
        return self.cases.get(ids[-1]) if ids else None

    def _closed(self, month: date | str) -> Case[Close]:
        case = self._latest(first := first_day(month), "close")
        if not case or case.state != "closed":
            raise RefusedError("{month} has no report until its close is signed and finished.", month=month_of(first))
        return case

    def _is_stale(self, case: Case[Close]) -> bool:
        """Another month's lock changes no figure, so it voids nothing."""
        waits = case.state == WAITING and case.data.purpose == "close"
        return waits and case.data.books != self.ledger.fingerprint(locks=False)

    def _as_it_stands(self, case: Case[Close]) -> Case[Close]:
        """A proposal is void from the moment that the books change, though that is recorded only at the next write."""
        return replace(case, state="void", reasons=("books_changed",)) if self._is_stale(case) else case

    def _void(self, case: Case[Close], reason: str) -> Case[Close]:
        return self.cases.commit(case, runner.SYSTEM, "close_void", Outcome("void", case.data, "done", (reason,)))


def _proposal(close: Close, **texts: str) -> Outcome[Close]:
    counts = {"month": close.name, **(close.counts if close.purpose == "close" else {})}
    reasons = ("closed_before_restore",) if close.again else ()
    return Outcome(WAITING, close, "done", reasons, {"content": close.content, **texts}, details=counts)


def _void_error(case: Case[Close]) -> ConflictError:
    return ConflictError(
        "{case} is void, because the books changed after its scan. Nothing was posted. Close {month} again.",
        case=case.id,
        month=case.data.name,
    )
