"""What people do with batches. Nothing else posts a payment, or takes one back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

from engine.base import ConflictError, InputError, Person, RefusedError, Role
from engine.base.money import to_minor
from engine.core import Core, Service, needs
from engine.core.workflow import Case, Cases, Outcome, approvals, case_number, runner
from engine.ledger.counted import Counted
from engine.ledger.importing.changes import Changes
from engine.ledger.invoices import READERS
from engine.ledger.names import PARTY_OF
from engine.ledger.records import MANUAL, DocumentKind
from engine.ledger.twins import Twins
from engine.payments import exports, queries
from engine.payments.batches import builder, data, posting
from engine.payments.batches.builder import BatchPreview
from engine.payments.batches.data import IMPORTS, UNDOING, Batch, BatchItem, BatchState, Purpose
from engine.payments.batches.imports import ImportBatches
from engine.payments.batches.workflow import BATCHES
from engine.payments.data import READY
from engine.payments.offsets import CreditBook, Offset
from engine.payments.pairings import Pairings
from engine.policy.rules import Policies
from engine.store.long_work import expect_books_free


@dataclass(frozen=True)
class BatchRow:
    id: str
    state: BatchState
    reasons: tuple[str, ...]
    created_by: str
    created_at: datetime
    data: Batch

    @property
    def actions(self) -> frozenset[str]:
        """What its state allows: the workflow's actions, `export`, `reverse` for one payment, `undo` for all."""
        purpose = self.data.purpose
        if self.state in (BatchState.VERIFIED, BatchState.UNVERIFIED):
            return BATCHES.allowed(self.state) | {
                "export",
                *["reverse"] * (purpose == "post"),
                *["undo"] * (purpose in UNDOING),
            }
        return frozenset({"recheck"}) if self.state == BatchState.POSTED else BATCHES.allowed(self.state)


@dataclass(frozen=True)
class BatchView(BatchRow):
    items: list[BatchItem]
    again: frozenset[str]  # the payments that had been posted before a restore
    accounts: dict[str, str]  # names by id
    content: str  # the digest to sign with
    changes: Changes | None = None  # of an import or its reversal, which have no items
    reversed_by: str = ""  # of an import


class Batches(Service):
    def __init__(self, core: Core, books: posting.Books, policies: Policies) -> None:
        super().__init__(core)
        self.ledger, self.invoices, self.payments = self._books = books
        self.cases, self.policies = Cases(self.store, core.audit_log, BATCHES), policies
        self.imports = ImportBatches(core, self.ledger, self.cases, policies)

    @needs(*READERS)
    def preview(self, by: Person) -> BatchPreview:
        return builder.preview(self._books, [self._items(each) for each in self.waiting()])

    @needs(*READERS)
    def ready(self, by: Person) -> int:
        """How many matched payments are in no waiting batch."""
        return self.payments.count(READY) - sum(e.data.count for e in self.waiting() if e.data.purpose == "post")

    @needs(Role.BOOKKEEPER)
    def prepare(self, by: Person, seen: str | None = None) -> BatchRow:
        """Sends the preview for signature. `seen` is the digest of the preview that the person read."""
        Pairings(self.payments, self.ledger).settle()
        grounds, preview = self._grounds(), self.preview(by)  # off the write lock, since it may take long
        with self.store.bulk():
            self.users.require(by, Role.BOOKKEEPER)
            preview = preview if grounds == self._grounds() else self.preview(by)
            if seen is not None and seen != preview.digest:
                raise ConflictError("The postings have changed since you looked. Read them again.")
            if not preview.items:
                raise RefusedError("No payment is ready to post. Match some first, or see what the preview leaves out.")
            return self._open(by, "post", preview.items, again=len(preview.again))

    @needs(Role.BOOKKEEPER)
    def reverse(self, by: Person, payment_id: str, reason: str) -> BatchRow:
        """Once this batch is signed, the payment is back in review. It also takes a batch, to reverse it whole."""
        reason, case_id = approvals.rejection_reason(reason), case_number(payment_id)
        if case_id.startswith(f"{BATCHES.prefix}-") and (case := self.cases.get(case_id)).data.purpose == "import":
            return self._row(self.imports.reverse(by, case, reason))  # worked out off the write lock
        with self.store.transaction():
            self.users.require(by, Role.BOOKKEEPER)
            return self._reverse(by, case_id, reason)

    def _reverse(self, by: Person, case_id: str, reason: str) -> BatchRow:
        if not case_id.startswith(f"{BATCHES.prefix}-"):
            return self.propose(by, "reverse", [builder.reversal(self.ledger, self.payments.get(case_id))], reason)
        if not (purpose := UNDOING.get(self.cases.get(case_id).data.purpose)):
            raise RefusedError("{case} cannot be reversed whole. Name a payment, such as P-17.", case=case_id)
        return self.propose(by, purpose, [builder.undoing(self.ledger, case_id)], reason)

    @needs(Role.BOOKKEEPER, atomic=True)
    def cancel(
        self, by: Person, number: str, reason: str, year: int = 0, kind: DocumentKind = "invoice", party: str = ""
    ) -> BatchRow:
        """Once this batch is signed, the invoice or bill is reversed, and a corrected one may take its number."""
        item = builder.cancellation(self.ledger, self.invoices.numbered(number, kind, party, year))
        return self.propose(by, "cancel", [item], approvals.rejection_reason(reason))

    @needs(Role.BOOKKEEPER, atomic=True)
    def apply_credit(
        self,
        by: Person,
        number: str,
        amount: Decimal | None = None,
        year: int = 0,
        kind: DocumentKind = "invoice",
        party: str = "",
    ) -> BatchRow:
        """Once this batch is signed, its party's credit settles `amount` of the invoice or bill, or all that it can."""
        invoice = self.invoices.numbered(number, kind, party, year)
        minor = None if amount is None else to_minor(amount, invoice.currency)
        return self.propose(by, "apply", [builder.application(self._books, invoice, minor)])

    def offsets(self) -> list[Offset]:
        """The open invoices and bills whose party has credit, unless some of that waits for a signature."""
        waiting = (data.entries_of(items) for _, items in self.waiting_items("apply"))
        taken = {line.party for entries in waiting for entry in entries for line in entry.lines}
        found = (each for kind in PARTY_OF for each in CreditBook(self.invoices, kind).offsets())
        return [each for each in found if each.document.party_id not in taken]

    @needs(*READERS)
    def listing(self, by: Person, limit: int = -1) -> list[BatchRow]:
        """The newest first, but before them all that need a person."""
        ids = [row.id for row in self.cases.rows((BatchState.WAITING, BatchState.UNVERIFIED), newest_first=True)]
        ids += [row.id for row in self.cases.rows(list(BatchState), newest_first=True, limit=limit)]
        return [self._row(each) for each in self.cases.many(dict.fromkeys(ids))]

    @needs(*READERS)
    def view(self, by: Person, case_id: str) -> BatchView:
        view = self._view(case_id)
        self.audit_log.note_read(by, "case_read", case=view.id)
        return view

    @needs(*READERS)
    def to_sign(self, by: Person) -> set[str]:
        """The waiting batches that this person could sign."""
        waiting = self.waiting() if Role.APPROVER in by.roles else []
        return {each.id for each in waiting if by.name not in each.data.authors or self.policies.active().single_signer}

    @needs(Role.APPROVER)
    def approve(self, by: Person, case_id: str, seen: str | None = None) -> BatchView:
        """Signs and posts in one transaction, or begins to if it is long. It returns only a verified batch."""
        if (case := self.cases.get(case_id)).data.purpose in IMPORTS:
            self.imports.approve(by, case, seen)
            return self._view(self._read_back(case.id).id)
        # A batch's items never change, so they are read and checked off the write lock.
        checked, lines = self.ledger.fingerprint(), data.kept_lines(self.store, case.number)
        problem = self._problem(items := data.items_of(lines))
        with self.store.bulk():
            self.users.require(by, Role.APPROVER)
            case = self.cases.get(case_id)
            self.cases.check(case, "batch_approve")
            authored = replace(case, editors=case.data.authors)
            meaning = approvals.second_signature(authored, by, self.policies.active().single_signer)
            expect_books_free(self.store)
            problem = problem if checked == self.ledger.fingerprint() else self._problem(items)
            if not (obstacle := self._void_if_overtaken(case, problem)):
                details, signed = {"purpose": case.data.purpose, "count": len(items)}, case.data.but(decided_by=by.name)
                outcome = Outcome(BatchState.POSTED, signed, meaning, case.reasons, details=details)
                approvals.sign(self.cases, case, by, "batch_approve", outcome, data.content(case.data, lines), seen)
                posting.post(self._books, case, items)
        if obstacle:
            raise ConflictError("{case} is void, and nothing was posted. {cause}", case=case.id, cause=obstacle)
        return self._view(self._read_back(case.id).id)

    @needs(Role.APPROVER, atomic=True)
    def reject(self, by: Person, case_id: str, reason: str, seen: str | None = None) -> BatchView:
        """Its payments stay matched, to be corrected and prepared again."""
        case, reason = self.cases.get(case_id), approvals.rejection_reason(reason)
        rejected = case.data.but(decided_by=by.name, rejection=reason)
        outcome = Outcome(BatchState.REJECTED, rejected, "rejected", texts={"reason": reason})
        content = data.content(case.data, data.signed_lines(self.store, case))
        approvals.sign(self.cases, case, by, "batch_reject", outcome, content, seen)
        return self._view(case.id)

    @needs(Role.BOOKKEEPER, atomic=True)
    def withdraw(self, by: Person, case_id: str) -> BatchRow:
        case = self.cases.get(case_id)
        outcome = Outcome(BatchState.WITHDRAWN, case.data.but(decided_by=by.name), "done")
        return self._row(self.cases.act(case, by, "batch_withdraw", outcome, signed=True))

    @needs(Role.BOOKKEEPER, Role.APPROVER)
    def recheck(self, by: Person, case_id: str) -> BatchRow:
        """Reads back once more a batch that was not verified."""
        if (case := self.cases.get(case_id)).state != BatchState.POSTED:
            self.cases.act(case, by, "recheck", Outcome(BatchState.POSTED, case.data, "done"))
        return self._read_back(case.id)

    def resume(self) -> None:
        """Finishes what a process signed and did not live to post or verify."""
        posting.resume(self._books, self.cases)

    @needs(*READERS)
    def export(
        self, by: Person, path: Path, since: date = date.min, until: date = date.max, batch: str | None = None
    ) -> int:
        """How many lines were written."""
        return exports.export(self.core, self._books, by, path, since, until, batch and self.cases.get(batch).id)

    def waiting(self) -> list[Case[Batch]]:
        return [
            each
            for each in self.cases.among({BatchState.WAITING})
            if not queries.changed_since(self.store, each.number)
        ]

    def waiting_items(self, purpose: Purpose) -> list[tuple[str, list[BatchItem]]]:
        return [(each.id, self._items(each)) for each in self.waiting() if each.data.purpose == purpose]

    def waiting_until(self, day: date) -> list[str]:
        """Those with an entry of this day or before."""
        return [each.id for each in self.waiting() if data.reaches_back(self.store, each.number, day)]

    def void_waiting(self, reason: str, only: Collection[str] | None = None) -> None:
        for case in self.cases.among({BatchState.WAITING}):
            if only is None or case.id in only:
                self._void(case, reason)

    def _view(self, case_id: str) -> BatchView:
        case = self.cases.get(case_id)
        lines, imported = data.signed_lines(self.store, case), case.data.purpose in IMPORTS
        items = [] if imported else data.items_of(lines)
        again = data.among(items, data.posted_before(self.store) if case.data.again else set())
        content, accounts = approvals.digest(case, data.content(case.data, lines)), self.ledger.chart.names()
        view = BatchView(**vars(self._row(case)), items=items, again=again, accounts=accounts, content=content)
        if imported:
            return replace(view, changes=self.imports.changes(case), reversed_by=self.imports.reversed_by(case.id))
        return view

    def _read_back(self, case_id: str) -> BatchRow:
        if (case := posting.finish(self._books, self.cases, case_id)).state != BatchState.VERIFIED:
            raise ConflictError(
                "{case} is posted, but did not read back as it was signed. It is not verified: open it to see why.",
                case=case.id,
            )
        return self._row(case)

    def propose(self, by: Person, purpose: Purpose, items: Sequence[BatchItem], reason: str = "") -> BatchRow:
        """Opens a batch for a second signature. Call in the transaction that checked the role."""
        self.ledger.check(data.entries_of(items))
        keys = {item.entries[0].key for item in items}
        for case, others in self.waiting_items(purpose):
            if any(other.entries[0].key in keys for other in others):
                raise ConflictError("This already waits for a signature, as {case}.", case=case)
        return self._open(by, purpose, items, reason)

    def _open(
        self, by: Person, purpose: Purpose, items: Sequence[BatchItem], reason: str = "", again: int = 0
    ) -> BatchRow:
        expect_books_free(self.store)
        for other in self.cases.among({BatchState.WAITING}):
            if queries.changed_since(self.store, other.number):
                self._void(other, "payment_changed")
        batch = Batch(
            purpose=purpose,
            count=len(items),
            automatic=sum(not item.matched_by for item in items) if purpose == "post" else 0,
            totals=data.totals(items),
            authors=tuple(dict.fromkeys([by.name, *filter(None, (item.matched_by for item in items))])),
            reason=reason,
            again=again,
        )
        texts = {"content": data.content(batch, data.lines_of(items))} | ({"reason": reason} if reason else {})
        reasons, details = ("posted_before_restore",) if again else (), {"purpose": purpose, "count": len(items)}
        outcome = Outcome(BatchState.WAITING, batch, "done", reasons, texts, details=details)
        case = self.cases.open(by, "batch_prepare", outcome)
        data.keep(self.store, case.number, items)
        return self._row(case)

    def _grounds(self) -> object:
        """What a preview rests on, but for its payments, whose revisions it holds."""
        return self.ledger.fingerprint(), self.cases.ids({BatchState.WAITING})

    def _problem(self, items: Sequence[BatchItem]) -> InputError | None:
        try:
            self.ledger.check(data.entries_of(items))
            for typed in (item.entries[0] for item in items if item.entries[0].key.startswith(MANUAL)):
                Twins(self.ledger).expect_unposted(typed)
            counted = Counted(self.ledger)
            for item in (each for each in items if each.entries[0].kind == "payment"):
                counted.expect_same(item.entries, item.paid_on or item.entries[0].date)
        except InputError as problem:
            return problem
        return None

    def _void_if_overtaken(self, case: Case[Batch], problem: InputError | None) -> InputError | None:
        if queries.changed_since(self.store, case.number):
            self._void(case, "payment_changed")
            return InputError("One of its payments was changed after it was prepared. Prepare a new batch.")
        if problem:
            self._void(case, "books_changed")
        return problem

    def _void(self, case: Case[Batch], reason: str) -> None:
        self.cases.commit(case, runner.SYSTEM, "batch_void", Outcome(BatchState.VOID, case.data, "done", (reason,)))

    def _row(self, case: Case[Batch]) -> BatchRow:
        """A batch is void from the moment that a payment changes, though that is recorded only at the next write."""
        stale = case.state == BatchState.WAITING and queries.changed_since(self.store, case.number)
        state, reasons = (BatchState.VOID, ("payment_changed",)) if stale else (BatchState(case.state), case.reasons)
        return BatchRow(case.id, state, reasons, case.created_by, case.created_at, case.data)

    def _items(self, case: Case[Batch]) -> list[BatchItem]:
        return data.items_of(data.kept_lines(self.store, case.number))
