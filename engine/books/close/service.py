"""What people do with a month's close. Nothing else posts an adjustment, locks a month or reopens one."""

import hashlib
from base64 import b64decode
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from engine.base import ConflictError, InputError, Month, Person, RefusedError, Role, now, today
from engine.books.close import adjustments, preview
from engine.books.close.comparing import Comparer, refusal
from engine.books.close.data import LIVE, UNFINISHED, AnyMonth, Close, Signature, first_day, month_key
from engine.books.close.data import CloseState as State
from engine.books.close.months import MonthState, closed_months, listed, locked_by, offers
from engine.books.close.preview import ClosePage, CloseView
from engine.books.close.workflow import CLOSES, kept_report
from engine.books.corrections import Corrections
from engine.books.report.figures import ManagementReport
from engine.core import Core, Service, needs, tombstones
from engine.core.workflow import Case, Cases, Outcome, Row, approvals, runner
from engine.ledger.financial_statements import FinancialStatements, month_start
from engine.ledger.invoices import READERS
from engine.ledger.periods import month_of
from engine.payments.batches.data import posted_before
from engine.payments.batches.service import Batches
from engine.policy.rules import Policies
from engine.store.exports import check_target
from engine.store.files import write_atomically
from engine.store.long_work import is_under_way, under_way


class Closes(Service):
    def __init__(
        self,
        core: Core,
        financials: FinancialStatements,
        batches: Batches,
        corrections: Corrections,
        policies: Policies,
    ) -> None:
        super().__init__(core)
        self.ledger, self.financials, self.batches, self.policies = financials.ledger, financials, batches, policies
        self._comparer = Comparer(financials, corrections)
        self.cases = Cases(self.store, core.audit_log, CLOSES)

    @needs(Role.BOOKKEEPER)
    def start(self, by: Person, month: AnyMonth) -> CloseView:
        """The month's close. Only a month without one, or whose proposal is void, is scanned."""
        with self.store.transaction():
            self.users.require(by, Role.BOOKKEEPER)  # again, under the write lock
            first = first_day(month)
            latest = self._latest(first, "close")
            if latest and (cause := self._stale(latest)):
                latest = self._void(latest, cause)
            case = latest if latest and latest.state in LIVE else self._scan(by, first, latest)
        return self._view(by, runner.run(self.cases, self.financials, case.id).id)

    @needs(Role.BOOKKEEPER, atomic=True)
    def adjust(self, by: Person, case_id: str, number: int, change: bool | str, seen: str | None = None) -> CloseView:
        """`change` is whether the item is left out, or the id or name of the account to move it to. The first is 1."""
        case = self._as_it_stands(self.cases.get(case_id))
        close, items = case.data, list(case.data.items)
        if case.state == State.VOID:
            raise _void_error(case)
        self.cases.check(case, "close_edit")
        self._as_read(by, case, seen)
        if not 1 <= number <= len(items):
            raise InputError("{case} has no item {number}.", case=case.id, number=number)
        item = items[number - 1]
        if isinstance(change, str):
            items[number - 1] = adjustments.with_account(self.ledger, close.month, item, self.ledger.chart.find(change))
        elif item.entry:
            items[number - 1] = item.but(left_out=change)
        else:
            raise InputError("Item {number} has no adjustment to leave out or put back.", number=number)
        if tuple(items) != close.items:
            close = close.but(items=tuple(items), authors=tuple(dict.fromkeys([*close.authors, by.name])))
            self.ledger.check(close.entries)
            self.cases.act(case, by, "close_edit", _proposal(close))
        return self._view(by, case.id)

    @needs(Role.BOOKKEEPER, atomic=True)
    def reopen(self, by: Person, month: AnyMonth, reason: str) -> CloseView:
        """Asks for the signature that unlocks the month, and so every later one. Adjustments stay in the books."""
        first = first_day(month)
        reason, case = approvals.rejection_reason(reason), self._latest(first, "reopen")
        if not self.ledger.periods.is_locked(first):
            raise RefusedError("{month} is not closed, so there is nothing to reopen.", month=Month(month=first))
        if case and (cause := self._stale(case)):
            case = self._void(case, cause)
        if not (case and case.state == State.WAITING):
            asked = Close(purpose="reopen", month=first, authors=(by.name,), reason=reason, later=self._later(first))
            case = self.cases.open(by, "reopen_ask", _proposal(asked, reason=reason))
        return self._view(by, case.id)

    @needs(Role.APPROVER)
    def approve(self, by: Person, case_id: str, seen: str | None = None, reason: str = "") -> CloseView:
        """Signs and posts in one transaction, then reads back, locks and reports. It returns only a finished case.

        A close with a difference from the bank, or with an unposted payment, needs a `reason`.
        """
        reason = approvals.rejection_reason(reason) if reason.strip() else ""
        self._as_read(by, self._as_it_stands(self.cases.get(case_id)))  # the slow part, ahead of the write lock
        with self.store.transaction():
            self.users.require(by, Role.APPROVER)  # again, under the write lock
            case = self.cases.get(case_id)
            self.clock.expect_sure((case.data.last + timedelta(days=1), None))  # that the month is over
            if cause := self._stale(case):
                case = self._void(case, cause)
            refused = _void_error(case) if case.state == State.VOID else self._sign(by, case, seen, reason)
        if refused:
            raise refused
        return self._finish(by, case.id)

    @needs(Role.APPROVER, atomic=True)
    def reject(self, by: Person, case_id: str, reason: str, seen: str | None = None) -> CloseView:
        case, reason = self.cases.get(case_id), approvals.rejection_reason(reason)
        rejected = self._as_read(by, self._as_it_stands(case), seen).but(decided_by=by.name, rejection=reason)
        outcome = Outcome(State.REJECTED, rejected, "rejected", texts={"reason": reason})
        approvals.sign(self.cases, case, by, "close_reject", outcome, rejected.content, None)
        return self._view(by, case.id)

    @needs(Role.BOOKKEEPER, atomic=True)
    def withdraw(self, by: Person, case_id: str, seen: str | None = None) -> CloseView:
        case = self.cases.get(case_id)
        self._as_read(by, self._as_it_stands(case), seen)
        outcome = Outcome(State.TAKEN_BACK, case.data.but(decided_by=by.name), "done")
        self.cases.act(case, by, "close_withdraw", outcome, signed=True)
        return self._view(by, case.id)

    @needs(Role.BOOKKEEPER, Role.APPROVER)
    def retry(self, by: Person, case_id: str) -> CloseView:
        """Takes up a signed close whose read-back or report failed, or whose process died."""
        if (case := self.cases.get(case_id)).state not in CLOSES.steps:
            state = State.POSTED if case.state == State.UNVERIFIED else State.LOCKED
            self.cases.act(case, by, "close_retry", Outcome(state, case.data, "done"))
        return self._finish(by, case.id)

    def resume(self) -> None:
        for case_id in self.cases.ids(CLOSES.steps):
            runner.run(self.cases, self.financials, case_id)

    @needs(*READERS)
    def view(self, by: Person, case_id: str) -> CloseView:
        self.audit_log.note_read(by, "case_read", case=self.cases.get(case_id).id)
        return self._view(by, case_id)

    @needs(*READERS)
    def page(self, by: Person, wanted: str = "") -> ClosePage:
        """`wanted` is a month or a case. Else the first of: what waits for this person, for anyone, a past month."""
        months, to_sign = self.months(by), self.to_sign(by)
        name = self.cases.get(wanted).data.name if wanted.startswith(CLOSES.prefix) else wanted

        def urgency(month: MonthState) -> tuple[bool, ...]:
            waits = bool(month.reopening) or month.state in UNFINISHED | {State.WAITING, State.VOID}
            return month.name == name, month.current in to_sign, waits, month.first < month_start(today())

        if not (month := max(months, key=urgency, default=None)):
            return ClosePage(months=months)
        view = self.view(by, month.current) if month.current else None
        return ClosePage(months=months, month=month, view=view, offers=tuple(offers(by, month)))

    @needs(*READERS)
    def months(self, by: Person) -> list[MonthState]:
        """The newest first: from this month back to the books' first, and any other that has a close."""
        latest = {(row.title, purpose): row.id for purpose in ("close", "reopen") for row in self._rows(purpose)}
        cases = {(e.data.name, e.data.purpose): self._as_it_stands(e) for e in self.cases.many(latest.values())}
        found = []
        for month in listed(self.ledger, (each.data.month for each in cases.values())):
            case, asked = cases.get((month.name, "close")), cases.get((month.name, "reopen"))
            if case:
                month = month.but(case=case.id, state=State(case.state), drifted=bool(self._drift(case)))
            if asked and (asked.state == State.WAITING or not (case and case.number > asked.number)):
                refused = (asked.data.decided_by, asked.data.rejection) if asked.state == State.REJECTED else None
                month = month.but(reopening=asked.id if asked.state == State.WAITING else "", refused=refused)
            found.append(month)
        return found

    @needs(*READERS)
    def to_sign(self, by: Person) -> set[str]:
        """The waiting closes and reopenings that this person could sign."""
        waiting = self.cases.among({State.WAITING}) if Role.APPROVER in by.roles else []
        return {
            each.id
            for each in waiting
            if not self._stale(each) and (by.name not in each.data.authors or self.policies.active().single_signer)
        }

    @needs(*READERS)
    def report(self, by: Person, month: AnyMonth) -> ManagementReport:
        """As it was built when the month closed, whatever has been posted since."""
        return ManagementReport.model_validate_json(kept_report(self.store, self._closed(month).number)[0])

    @needs(*READERS)
    def export_report(self, by: Person, month: AnyMonth, path: Path, content: str, seen: str) -> int:
        """Writes `content`, the base64 of the file that was made of the report with the fingerprint `seen`.

        Returns how many entries of earlier months the report does not hold.
        """
        report, case, file = self.report(by, month), self._closed(month), b64decode(content)
        if (kind := path.suffix.lower().removeprefix(".")) not in ("pdf", "xlsx"):
            raise InputError("End the file's name with .pdf or .xlsx.")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError("Name a file in a folder that exists, such as report.pdf.")
        check_target(path, self.store.home)
        if seen != report.fingerprint:
            raise ConflictError("Case {case} has just been changed by someone else. Read it again.", case=case.id)
        marks = {"books": seen, "file": hashlib.sha256(file).hexdigest()}
        details = {"format": kind, "month": case.data.name}
        # The record commits before the file exists, so that no export goes unrecorded.
        self.audit_log.record(
            by.name, "report_export", "done", case=case.id, fingerprints=marks, details=details, signer=by
        )
        write_atomically(path.resolve(), file)
        return len(self._drift(case))

    def void_waiting(self, reason: str) -> None:
        for case in self.cases.among({State.WAITING}, queue="close"):
            self._void(case, reason)

    def _view(self, by: Person, case_id: str) -> CloseView:
        case, ledger = self._as_it_stands(self.cases.get(case_id)), self.ledger
        close, accounts, closed = self._as_read(by, case), ledger.chart.accounts(), closed_months(ledger)
        if standing := close.standing if case.state == State.WAITING else None:
            self._comparer.note_shown(by, case.number, standing)
        return CloseView(
            id=case.id,
            state=State(case.state),
            reasons=case.reasons,
            close=close,
            content=approvals.digest(case, close.content),
            accounts={each.id: each for each in accounts},
            choices=tuple(adjustments.choices(accounts)),
            changes=preview.changes(ledger, close) if close.purpose == "close" else [],
            unposted=preview.unposted(self.batches.payments, close) if standing else (),
            left_out=self.financials.left_out(until=close.last) if close.purpose == "close" else [],
            batches=self.batches.waiting_until(close.last) if standing else [],
            early=today() <= close.last,
            closed=closed,
            locked_by=locked_by(closed, close.month),
            drift=self._drift(case),
        )

    def _as_read(self, by: Person, case: Case[Close], seen: str | None = None) -> Close:
        """What a reader is shown, and a signature covers: the proposal, and how the books stand with the bank."""
        close = case.data
        if case.state == State.WAITING and close.purpose == "close":
            close = close.but(standing=self._comparer.standing(by, close.month))
        if seen not in (None, approvals.digest(case, close.content)):
            raise ConflictError(
                "{case} was edited, or the statements changed, after you read it. Read it again, then decide.",
                case=case.id,
            )
        return close

    def _drift(self, case: Case[Close]) -> tuple[int, ...]:
        return self.ledger.later_entries(case.data.last_entry, case.data.last) if case.state == State.CLOSED else ()

    def _scan(self, by: Person, first: date, earlier: Case[Close] | None) -> Case[Close]:
        ledger = self.ledger
        if first > today():
            raise RefusedError("{month} has not begun, so it cannot be closed.", month=Month(month=first))
        if month_of(first) in ledger.periods.closed():
            raise RefusedError("{month} is closed, so nothing can be posted in it.", month=Month(month=first))
        found = adjustments.propose(self.financials, first)
        void = earlier.data if earlier and earlier.state == State.VOID else None
        items = adjustments.carried(ledger, first, found, void.items) if void else found
        close = Close(
            purpose="close",
            month=first,
            authors=tuple(dict.fromkeys([by.name, *(void.authors if void and items != found else ())])),
            currency=ledger.currency,
            books=ledger.fingerprint(locks=False),
            items=items,
            before=preview.balances(ledger, first),
            again=tombstones.mark(month_key(first)) in posted_before(self.store),
        )
        return self.cases.open(by, "close_scan", _proposal(close))

    def _sign(self, by: Person, case: Case[Close], seen: str | None, reason: str) -> RefusedError | None:
        """A refusal that tells what stands is returned, since it counts as a reading and that must be committed."""
        self.cases.check(case, "close_approve")
        if is_under_way(self.store):  # the books and the statements hold only a part of it
            raise under_way()
        alone = self.policies.active().single_signer
        meaning = approvals.second_signature(replace(case, editors=case.data.authors), by, alone)
        close = self._as_read(by, case, seen)
        if (standing := close.standing) and standing.needs_reason:
            unread = seen is None and self._comparer.is_news(by, case.number, standing)
            if unread or not reason:
                self._comparer.note_shown(by, case.number, standing)
                return refusal(case.id, standing, unread=bool(reason))
        signature = Signature(by=by.name, at=now(), alone=meaning == "self_signed", reason=reason)
        close = close.but(decided_by=by.name, signature=signature)
        texts = {"proposal": close.proposal} | ({"reason": reason} if reason else {})
        if standing:
            self.batches.void_waiting("month_locked", self.batches.waiting_until(close.last))
            self.ledger.post(close.entries, case.id)
            tombstones.signed(self.store, "closed", case.number, [tombstones.mark(month_key(close.month))])
            counts = {"unposted": standing.unposted_count, "differences": len(standing.differing)}
            close, reasons = close.but(last_entry=self.ledger.last_entry()), (*case.reasons, *standing.reasons)
            outcome = Outcome(
                State.POSTED, close, meaning, reasons, texts, details={**_proposal(close).details, **counts}
            )
        else:
            self._unlock(case)
            outcome = Outcome(State.REOPENED, close, meaning, texts=texts, details=_proposal(close).details)
        approvals.sign(self.cases, case, by, f"{close.purpose}_approve", outcome, close.content, None)
        return None

    def _unlock(self, asked: Case[Close]) -> None:
        for month in (each for each in closed_months(self.ledger) if each >= asked.data.month):
            self.ledger.periods.set_locked(month, False)
            case = self._latest(month, "close")
            if case and case.state in (State.LOCKED, State.UNREPORTED, State.CLOSED):
                self.cases.check(case, "close_undo")
                outcome = Outcome(State.REOPENED, case.data, "done", details={"by": asked.id})
                self.cases.commit(case, runner.SYSTEM, "close_undo", outcome)
        # Each was scanned while these months were locked, and some would lock them again.
        self.void_waiting("months_changed")
        for other in self.cases.among({State.WAITING}, queue="reopen"):
            if other.id != asked.id:
                self._void(other, "months_changed")

    def _finish(self, by: Person, case_id: str) -> CloseView:
        case = runner.run(self.cases, self.financials, case_id)
        if case.state == State.UNREPORTED:
            raise ConflictError("{case} locked the month, but its report failed. Open it to try again.", case=case.id)
        if case.state not in (State.CLOSED, State.REOPENED):
            raise ConflictError("{case} is posted, but the month is not locked. Open it to see why.", case=case.id)
        return self._view(by, case.id)

    def _rows(self, purpose: str) -> list[Row]:
        """The oldest first."""
        return self.cases.rows(set(State), queue=purpose)

    def _latest(self, first: date, purpose: str) -> Case[Close] | None:
        ids = [row.id for row in self._rows(purpose) if row.title == month_of(first)]
        return self.cases.get(ids[-1]) if ids else None

    def _closed(self, month: AnyMonth) -> Case[Close]:
        case = self._latest(first := first_day(month), "close")
        if not case or case.state != State.CLOSED:
            raise RefusedError(
                "{month} has no report until its close is signed and finished.", month=Month(month=first)
            )
        return case

    def _later(self, first: date) -> tuple[date, ...]:
        return tuple(each for each in closed_months(self.ledger) if each > first)

    def _stale(self, case: Case[Close]) -> str:
        """Why it can no longer be signed. A later month's lock voids only a close that has entries to offer."""
        close, ledger = case.data, self.ledger
        if case.state != State.WAITING:
            return ""
        if close.purpose == "reopen":
            return "" if close.later == self._later(close.month) else "months_changed"
        if (close.books, close.currency) != (ledger.fingerprint(locks=False), ledger.currency):
            return "books_changed"
        return "months_changed" if any(e.entry for e in close.items) and ledger.periods.is_locked(close.month) else ""

    def _as_it_stands(self, case: Case[Close]) -> Case[Close]:
        """A proposal is void from the moment that the books change, though that is recorded only at the next write."""
        return replace(case, state=State.VOID, reasons=(cause,)) if (cause := self._stale(case)) else case

    def _void(self, case: Case[Close], reason: str) -> Case[Close]:
        return self.cases.commit(case, runner.SYSTEM, "close_void", Outcome(State.VOID, case.data, "done", (reason,)))


def _proposal(close: Close, **texts: str) -> Outcome[Close]:
    counts = {"month": close.name, **(close.counts if close.purpose == "close" else {"later": len(close.later)})}
    reasons = ("closed_before_restore",) if close.again else ()
    return Outcome(State.WAITING, close, "done", reasons, {"content": close.content, **texts}, details=counts)


def _void_error(case: Case[Close]) -> ConflictError:
    if case.reasons == ("months_changed",):
        return ConflictError(
            "{case} is void, because another month was closed or reopened while it waited. Ask for it again.",
            case=case.id,
        )
    return ConflictError(
        "{case} is void, because the books changed after its scan. Nothing was posted. Close {month} again.",
        case=case.id,
        month=Month(month=case.data.month),
    )
