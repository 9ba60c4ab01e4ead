"""What people do with batches. Nothing else posts a payment, or takes one back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.person import Person, Role
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.workflow import approvals, runner
from engine.core.workflow.cases import Cases
from engine.core.workflow.deciding import case_number
from engine.core.workflow.definition import Case, Outcome, View
from engine.core.workflow.memory import uncollected
from engine.ledger.invoices import READERS, Invoices
from engine.payments import exports
from engine.payments.batches import builder, data, posting
from engine.payments.batches.builder import Preview
from engine.payments.batches.data import WAITING, Batch, Item, Purpose
from engine.payments.batches.workflow import BATCHES, STATES
from engine.payments.data import READY, Payment
from engine.policy.rules import Policies


@dataclass(frozen=True)
class BatchView(View[Batch]):
    lines: Sequence[str]  # an item in each
    content: str  # the digest to sign with
    earlier: set[str]
    accounts: dict[str, str]  # names by id

    @cached_property
    def items(self) -> list[Item]:
        return data.items_of(self.lines)

    @cached_property
    def again(self) -> frozenset[str]:
        """The payments that had been posted before a restore."""
        return data.among(self.items, self.earlier)


class Batches(Service):
    def __init__(self, core: Core, invoices: Invoices, payments: Cases[Payment], policies: Policies) -> None:
        super().__init__(core)
        self.invoices, self.ledger, self.payments, self.policies = invoices, invoices.ledger, payments, policies
        self.cases = Cases(self.store, core.audit_log, BATCHES)
        self._books = posting.Books(self.ledger, payments)

    @uncollected()
    def preview(self, by: Person) -> Preview:
        self.users.require(by, *READERS)
        return builder.preview(self.invoices, self.payments, [self._items(each) for each in self.waiting()])

    @needs(*READERS)
    def ready(self, by: Person) -> int:
        """How many matched payments are in no waiting batch."""
        return self.payments.count(READY) - sum(
            each.data.count for each in self.waiting() if each.data.purpose == "post"
        )

    @uncollected()
    def prepare(self, by: Person, seen: str | None = None) -> Case[Batch]:
        """Sends the preview for signature. `seen` is the digest of the preview that the person read."""
        with self.store.bulk():
            self.users.require(by, Role.BOOKKEEPER)
            preview = self.preview(by)
            if seen is not None and seen != preview.digest:
                raise ConflictError("The postings have changed since you looked. Read them again.")
            if not preview.items:
                raise RefusedError("No payment is ready to post. Match some first, or see what the preview leaves out.")
            return self._open(by, "post", preview.items, again=len(preview.again))

    @needs(Role.BOOKKEEPER, atomic=True)
    def reverse(self, by: Person, payment_id: str, reason: str) -> Case[Batch]:
        """Once this batch is signed, the payment is back in review. It also takes a batch that applied credit."""
        reason, case_id = approvals.rejection_reason(reason), case_number(payment_id)
        if not case_id.startswith(f"{BATCHES.prefix}-"):
            return self._single(by, "reverse", builder.reversal(self.invoices, self.payments.get(case_id)), reason)
        if self.cases.get(case_id).data.purpose != "apply":
            raise RefusedError("Only a batch that applied credit is reversed whole. Name a payment, such as P-17.")
        if not (posted := list(self.ledger.entries(origin=case_id))):
            raise RefusedError("{case} is not posted, so there is nothing to reverse.", case=case_id)
        return self._single(by, "unapply", Item(entries=(self.ledger.reversal(posted[0].entry.key),)), reason)

    @needs(Role.BOOKKEEPER, atomic=True)
    def cancel(self, by: Person, document: int, reason: str) -> Case[Batch]:
        """Once this batch is signed, the invoice or bill is reversed, and a corrected one may take its number."""
        item = builder.cancellation(self.invoices, self.invoices.item(document))
        return self._single(by, "cancel", item, approvals.rejection_reason(reason))

    @needs(Role.BOOKKEEPER, atomic=True)
    def apply_credit(self, by: Person, invoice: int, amount: int | None = None) -> Case[Batch]:
        """Once this batch is signed, the customer's credit settles `amount` of the invoice, or as much as it can."""
        item = builder.application(self.invoices, self.invoices.item(invoice), self.invoices.credits(by), amount)
        return self._single(by, "apply", item)

    @needs(*READERS)
    def listing(self, by: Person, limit: int = -1) -> list[Case[Batch]]:
        """The newest first, but before them all that need a person."""
        ids = [row.id for row in self.cases.rows((WAITING, "unverified"), newest_first=True)]
        ids += [row.id for row in self.cases.rows(STATES, newest_first=True, limit=limit)]
        return [self._as_it_stands(each) for each in self.cases.many(dict.fromkeys(ids))]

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

    @uncollected()
    def approve(self, by: Person, case_id: str, seen: str | None = None) -> BatchView:
        """Signs and posts in one transaction, then reads back. It returns only a verified batch."""
        with self.store.bulk():
            self.users.require(by, Role.APPROVER)
            case = self.cases.get(case_id)
            self.cases.check(case, "batch_approve")
            authored = replace(case, editors=case.data.authors)
            meaning = approvals.second_signature(authored, by, self.policies.active().single_signer)
            lines = data.kept_lines(self.store, case.number)
            items = data.items_of(lines)
            if not (obstacle := self._void_if_overtaken(case, items)):
                details = {"purpose": case.data.purpose, "count": len(items)}
                outcome = Outcome("posted", case.data.but(decided_by=by.name), meaning, case.reasons, details=details)
                approvals.sign(self.cases, case, by, "batch_approve", outcome, data.content(case.data, lines), seen)
                posting.post(self._books, case, items)
        if obstacle:
            raise ConflictError("{case} is void, and nothing was posted. {cause}", case=case.id, cause=obstacle)
        return self._view(self._read_back(case.id).id)

    def reject(self, by: Person, case_id: str, reason: str, seen: str | None = None) -> BatchView:
        """Its payments stay matched, to be corrected and prepared again."""
        with self.store.transaction():
            self.users.require(by, Role.APPROVER)
            case, reason = self.cases.get(case_id), approvals.rejection_reason(reason)
            rejected = case.data.but(decided_by=by.name, rejection=reason)
            outcome = Outcome("rejected", rejected, "rejected", texts={"reason": reason})
            approvals.sign(self.cases, case, by, "batch_reject", outcome, self._signed_text(case.number)[0], seen)
        return self._view(case.id)

    @needs(Role.BOOKKEEPER, atomic=True)
    def withdraw(self, by: Person, case_id: str) -> Case[Batch]:
        case = self.cases.get(case_id)
        outcome = Outcome("taken_back", case.data.but(decided_by=by.name), "done")
        return self.cases.act(case, by, "batch_withdraw", outcome, signed=True)

    @needs(Role.BOOKKEEPER, Role.APPROVER)
    def recheck(self, by: Person, case_id: str) -> Case[Batch]:
        """Reads back once more a batch that was not verified."""
        if (case := self.cases.get(case_id)).state != "posted":
            self.cases.act(case, by, "recheck", Outcome("posted", case.data, "done"))
        return self._read_back(case.id)

    def resume(self) -> None:
        """Reads back what a process posted and did not live to verify."""
        for case_id in self.cases.ids({"posted"}):
            runner.run(self.cases, self._books, case_id)

    @needs(*READERS)
    def export(
        self, by: Person, path: Path, since: date = date.min, until: date = date.max, batch: str | None = None
    ) -> int:
        """How many lines were written."""
        return exports.export(self.invoices, by, path, since, until, batch and self.cases.get(batch).id)

    def waiting(self) -> list[Case[Batch]]:
        return [each for each in self.cases.among({WAITING}) if not data.is_stale(self.store, each.number)]

    def void_waiting(self, reason: str, only: Collection[str] | None = None) -> None:
        for case in self.cases.among({WAITING}):
            if only is None or case.id in only:
                self._void(case, reason)

    def _view(self, case_id: str) -> BatchView:
        case = self._as_it_stands(self.cases.get(case_id))
        lines = data.kept_lines(self.store, case.number)
        earlier = data.posted_before(self.store) if case.data.again else set()
        return BatchView(
            case, lines, approvals.digest(case, data.content(case.data, lines)), earlier, self.ledger.chart.names()
        )

    def _read_back(self, case_id: str) -> Case[Batch]:
        if (case := runner.run(self.cases, self._books, case_id)).state != "verified":
            raise ConflictError(
                "{case} is posted, but did not read back as it was signed. It is not verified: open it to see why.",
                case=case.id,
            )
        return case

    def _single(self, by: Person, purpose: Purpose, item: Item, reason: str = "") -> Case[Batch]:
        self.ledger.check(item.entries)
        for other in self.waiting():
            if other.data.purpose == purpose and self._items(other)[0].entries[0].key == item.entries[0].key:
                raise ConflictError("This already waits for a signature, as {case}.", case=other.id)
        return self._open(by, purpose, [item], reason)

    def _open(
        self, by: Person, purpose: Purpose, items: Sequence[Item], reason: str = "", again: int = 0
    ) -> Case[Batch]:
        for other in self.cases.among({WAITING}):
            if data.is_stale(self.store, other.number):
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
        case = self.cases.open(by, "batch_prepare", Outcome(WAITING, batch, "done", reasons, texts, details=details))
        data.keep(self.store, case.number, items)
        return case

    def _void_if_overtaken(self, case: Case[Batch], items: Sequence[Item]) -> InputError | None:
        if data.is_stale(self.store, case.number):
            self._void(case, "payment_changed")
            return InputError("One of its payments was changed after it was prepared. Prepare a new batch.")
        try:
            self.ledger.check(data.entries_of(items))
        except InputError as problem:
            self._void(case, "books_changed")
            return problem
        return None

    def _void(self, case: Case[Batch], reason: str) -> None:
        self.cases.commit(case, runner.SYSTEM, "batch_void", Outcome("void", case.data, "done", (reason,)))

    def _as_it_stands(self, case: Case[Batch]) -> Case[Batch]:
        """A batch is void from the moment that a payment changes, though that is recorded only at the next write."""
        stale = case.state == WAITING and data.is_stale(self.store, case.number)
        return replace(case, state="void", reasons=("payment_changed",)) if stale else case

    def _items(self, case: Case[Batch]) -> list[Item]:
        return data.items_of(data.kept_lines(self.store, case.number))

    def _signed_text(self, number: int) -> list[str]:
        return [data.content(self.cases.get(f"{BATCHES.prefix}-{number}").data, data.kept_lines(self.store, number))]
