"""What people do with a month's close. Nothing else posts an adjustment, locks a month or reopens one."""

import hashlib
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from engine.base import ConflictError, InputError, Month, Person, RefusedError, Role, now, today
from engine.books.close import adjustments, preview
from engine.books.close.data import LIVE, UNFINISHED, AnyMonth, Close, Signature, first_day, month_key
from engine.books.close.data import CloseState as State
from engine.books.close.preview import ClosePage, CloseView, MonthState, Offer
from engine.books.close.workflow import CLOSES, kept_report
from engine.books.report.figures import ManagementReport
from engine.core import Core, Service, needs, tombstones
from engine.core.workflow import Case, Cases, Outcome, Row, approvals, runner
from engine.ledger.financial_statements import FinancialStatements, month_start
from engine.ledger.imports import UNDONE
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger
from engine.ledger.periods import month_of
from engine.payments.batches.data import posted_before
from engine.payments.data import Payment
from engine.policy.rules import Policies
from engine.store.exports import check_target
from engine.store.files import write_atomically

MONTHS_LISTED = 120


class Closes(Service):
    def __init__(
        self, core: Core, ledger: Ledger, financials: FinancialStatements, payments: Cases[Payment], policies: Policies
    ) -> None:
        super().__init__(core)
        self.ledger, self.financials, self.payments, self.policies = ledger, financials, payments, policies
        self.cases = Cases(self.store, core.audit_log, CLOSES)

    @needs(Role.BOOKKEEPER)
    def start(self, by: Person, month: AnyMonth) -> CloseView:
        """The month's close. Only a month without one, or whose proposal is void, is scanned."""
        with self.store.transaction():
            self.users.require(by, Role.BOOKKEEPER)  # again, under the write lock
            first = first_day(month)
            latest = self._latest(first, "close")
            if latest and self._is_stale(latest):
                latest = self._void(latest, "books_changed")
            case = latest if latest and latest.state in LIVE else self._scan(by, first, latest)
        return self._view(runner.run(self.cases, self.financials, case.id).id)

    @needs(Role.BOOKKEEPER, atomic=True)
    def adjust(self, by: Person, case_id: str, number: int, change: bool | str, seen: str | None = None) -> CloseView:
        """`change` is whether the item is left out, or the id or name of the account to move it to. The first is 1."""
        case = self._as_it_stands(self.cases.get(case_id))
        close, items = case.data, list(case.data.items)
        if case.state == State.VOID:
            raise _void_error(case)
        self.cases.check(case, "close_edit")
        approvals.expect_read(case, close.content, seen)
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
        return self._view(case.id)

    @needs(Role.BOOKKEEPER, atomic=True)
    def reopen(self, by: Person, month: AnyMonth, reason: str) -> CloseView:
        """Asks for the signature that unlocks the month. Its adjustments stay in the books."""
        first = first_day(month)
        reason, case = approvals.rejection_reason(reason), self._latest(first, "reopen")
        if month_of(first) not in self.ledger.periods.closed():
            raise RefusedError("{month} is not closed, so there is nothing to reopen.", month=Month(month=first))
        if not (case and case.state == State.WAITING):
            asked = Close(purpose="reopen", month=first, authors=(by.name,), reason=reason)
            case = self.cases.open(by, "reopen_ask", _proposal(asked, reason=reason))
        return self._view(case.id)

    @needs(Role.APPROVER)
    def approve(self, by: Person, case_id: str, seen: str | None = None) -> CloseView:
        """Signs and posts in one transaction, then reads back, locks and reports. It returns only a finished case."""
        with self.store.transaction():
            self.users.require(by, Role.APPROVER)  # again, under the write lock
            case = self.cases.get(case_id)
            self.clock.expect_sure((case.data.last + timedelta(days=1), None))  # that the month is over
            if void := self._is_stale(case):
                self._void(case, "books_changed")
            elif not (void := case.state == State.VOID):
                self._sign(by, case, seen)
        if void:
            raise _void_error(case)
        return self._finish(case.id)

    @needs(Role.APPROVER, atomic=True)
    def reject(self, by: Person, case_id: str, reason: str, seen: str | None = None) -> CloseView:
        case, reason = self.cases.get(case_id), approvals.rejection_reason(reason)
        rejected = case.data.but(decided_by=by.name, rejection=reason)
        outcome = Outcome(State.REJECTED, rejected, "rejected", texts={"reason": reason})
        approvals.sign(self.cases, case, by, "close_reject", outcome, case.data.content, seen)
        return self._view(case.id)

    @needs(Role.BOOKKEEPER, atomic=True)
    def withdraw(self, by: Person, case_id: str, seen: str | None = None) -> CloseView:
        case = self.cases.get(case_id)
        approvals.expect_read(case, case.data.content, seen)
        outcome = Outcome(State.TAKEN_BACK, case.data.but(decided_by=by.name), "done")
        self.cases.act(case, by, "close_withdraw", outcome, signed=True)
        return self._view(case.id)

    @needs(Role.BOOKKEEPER, Role.APPROVER)
    def retry(self, by: Person, case_id: str) -> CloseView:
        """Takes up a signed close whose read-back or report failed, or whose process died."""
        if (case := self.cases.get(case_id)).state not in CLOSES.steps:
            state = State.POSTED if case.state == State.UNVERIFIED else State.LOCKED
            self.cases.act(case, by, "close_retry", Outcome(state, case.data, "done"))
        return self._finish(case.id)

    def resume(self) -> None:
        for case_id in self.cases.ids(CLOSES.steps):
            runner.run(self.cases, self.financials, case_id)

    @needs(*READERS)
    def view(self, by: Person, case_id: str) -> CloseView:
        view = self._view(case_id)
        self.audit_log.note_read(by, "case_read", case=view.id)
        return view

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
        return ClosePage(months=months, month=month, view=view, offers=tuple(_offers(by, month)))

    @needs(*READERS)
    def months(self, by: Person) -> list[MonthState]:
        """The newest first: from this month back to the books' first, and any other that has a close."""
        latest = {(row.title, purpose): row.id for purpose in ("close", "reopen") for row in self._rows(purpose)}
        cases = {(each.data.name, each.data.purpose): each for each in self.cases.many(latest.values())}
        query = f"SELECT substr(min(date), 1, 7) FROM entries WHERE id NOT IN {UNDONE}"
        (oldest,) = self.store.db.execute(query).fetchone()
        firsts = {month_start(today(), -back) for back in range(MONTHS_LISTED)}
        firsts = {each for each in firsts if oldest and month_of(each) >= oldest}
        locked, found = self.ledger.periods.last_locked(), []
        for first in sorted(firsts | {each.data.month for each in cases.values()}, reverse=True):
            month = MonthState(first=first, locked=month_of(first) <= locked)
            case, asked = cases.get((month.name, "close")), cases.get((month.name, "reopen"))
            if case:
                state = State(self._as_it_stands(case).state)
                month = month.but(case=case.id, state=state, drifted=bool(self._drift(case)))
            if asked and not (case and case.number > asked.number):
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
            if not self._is_stale(each) and (by.name not in each.data.authors or self.policies.active().single_signer)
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

    def _view(self, case_id: str) -> CloseView:
        case, ledger = self._as_it_stands(self.cases.get(case_id)), self.ledger
        close, accounts = case.data, ledger.chart.accounts()
        return CloseView(
            id=case.id,
            state=State(case.state),
            reasons=case.reasons,
            close=close,
            content=approvals.digest(case, close.content),
            accounts={each.id: each for each in accounts},
            choices=tuple(adjustments.choices(accounts)),
            changes=preview.changes(ledger, close) if close.purpose == "close" else [],
            unposted=preview.unposted(self.payments, close),
            early=today() <= close.last,
            closed_later=sorted(first_day(month) for month in ledger.periods.closed() if month > close.name),
            drift=self._drift(case),
        )

    def _drift(self, case: Case[Close]) -> tuple[int, ...]:
        return self.ledger.later_entries(case.data.last_entry, case.data.last) if case.state == State.CLOSED else ()

    def _scan(self, by: Person, first: date, earlier: Case[Close] | None) -> Case[Close]:
        ledger = self.ledger
        if first > today():
            raise RefusedError("{month} has not begun, so it cannot be closed.", month=Month(month=first))
        if ledger.periods.is_locked(first):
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

    def _sign(self, by: Person, case: Case[Close], seen: str | None) -> None:
        self.cases.check(case, "close_approve")
        close, alone = case.data, self.policies.active().single_signer
        meaning = approvals.second_signature(replace(case, editors=close.authors), by, alone)
        approvals.expect_read(case, close.content, seen)
        signature = Signature(by=by.name, at=now(), alone=meaning == "self_signed")
        close = close.but(decided_by=by.name, signature=signature)
        if close.purpose == "reopen":
            action, outcome = "reopen_approve", Outcome(State.REOPENED, close, meaning, details={"month": close.name})
            self._unlock(case)
        else:
            self.ledger.post(close.entries, case.id)
            tombstones.signed(self.store, "closed", case.number, [tombstones.mark(month_key(close.month))])
            counts = {**_proposal(close).details, "unposted": preview.unposted(self.payments, close).count}
            reasons = (*case.reasons, *(("month_not_over",) if today() <= close.last else ()))
            close = close.but(last_entry=self.ledger.last_entry())
            action, outcome = "close_approve", Outcome(State.POSTED, close, meaning, reasons, details=counts)
        approvals.sign(self.cases, case, by, action, outcome, close.content, seen)

    def _unlock(self, asked: Case[Close]) -> None:
        self.ledger.periods.set_locked(asked.data.month, False)
        case = self._latest(asked.data.month, "close")
        if case and case.state in (State.LOCKED, State.UNREPORTED, State.CLOSED):
            self.cases.check(case, "close_undo")
            outcome = Outcome(State.REOPENED, case.data, "done", details={"by": asked.id})
            self.cases.commit(case, runner.SYSTEM, "close_undo", outcome)

    def _finish(self, case_id: str) -> CloseView:
        case = runner.run(self.cases, self.financials, case_id)
        if case.state == State.UNREPORTED:
            raise ConflictError("{case} locked the month, but its report failed. Open it to try again.", case=case.id)
        if case.state not in (State.CLOSED, State.REOPENED):
            raise ConflictError("{case} is posted, but the month is not locked. Open it to see why.", case=case.id)
        return self._view(case.id)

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

    def _is_stale(self, case: Case[Close]) -> bool:
        """Another month's lock changes no figure, so it voids nothing."""
        waits = case.state == State.WAITING and case.data.purpose == "close"
        return waits and case.data.books != self.ledger.fingerprint(locks=False)

    def _as_it_stands(self, case: Case[Close]) -> Case[Close]:
        """A proposal is void from the moment that the books change, though that is recorded only at the next write."""
        return replace(case, state=State.VOID, reasons=("books_changed",)) if self._is_stale(case) else case

    def _void(self, case: Case[Close], reason: str) -> Case[Close]:
        return self.cases.commit(case, runner.SYSTEM, "close_void", Outcome(State.VOID, case.data, "done", (reason,)))


def _offers(by: Person, month: MonthState) -> Iterator[Offer]:
    keeps_books, state = Role.BOOKKEEPER in by.roles, month.state
    if month.reopening or state == State.WAITING:
        yield from ("edit", "withdraw", "sign") if keeps_books else ("sign",)
        return
    if month.locked and keeps_books:
        yield "reopen"
    if state == State.CLOSED:
        yield "report"
    elif state in UNFINISHED and (keeps_books or Role.APPROVER in by.roles):
        yield "finish"
    elif keeps_books and not month.locked:
        yield "start"


def _proposal(close: Close, **texts: str) -> Outcome[Close]:
    counts = {"month": close.name, **(close.counts if close.purpose == "close" else {})}
    reasons = ("closed_before_restore",) if close.again else ()
    return Outcome(State.WAITING, close, "done", reasons, {"content": close.content, **texts}, details=counts)


def _void_error(case: Case[Close]) -> ConflictError:
    return ConflictError(
        "{case} is void, because the books changed after its scan. Nothing was posted. Close {month} again.",
        case=case.id,
        month=Month(month=case.data.month),
    )
