"""What people do with payments: start a run, read, match, undo and set aside."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from threading import Event

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.person import Person, Role
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.workflow import approvals
from engine.core.workflow.cases import Cases
from engine.core.workflow.deciding import case_number
from engine.core.workflow.definition import Case, Outcome
from engine.core.workflow.memory import uncollected
from engine.ledger.invoices import READERS, Invoices
from engine.ledger.records import OpenItem
from engine.payments import manual_match, postings, report, running, steps
from engine.payments.calibration import MatchCalibration
from engine.payments.data import BOOKED, OPEN, READY, TAKEN_BACK, Payment
from engine.payments.outstanding import Outstanding, fits, within
from engine.payments.records import Match
from engine.payments.reference_reader import ReferenceReader
from engine.payments.views import PaymentRow, PaymentView, row_of
from engine.payments.workflow import PAYMENTS, STATES

MAX_SECONDS = 900  # for one decision: beyond that, the person was away
MAX_PARTY = 2000
SWITCH = "payments_on"


@dataclass(frozen=True)
class Matched:
    counts: dict[str, int]  # by state, once the run is over
    automatic: bool  # whether a threshold is in force
    stale: tuple[str, ...]  # what has changed since it was measured


class Payments(Service):
    def __init__(self, core: Core, cases: Cases[Payment], invoices: Invoices, calibrating: MatchCalibration) -> None:
        super().__init__(core)
        self.cases = cases
        self.outstanding = Outstanding(core.store, invoices)
        self.calibrating, self.thresholds = calibrating, calibrating.thresholds

    def in_use(self) -> bool:
        query = (
            "SELECT EXISTS (SELECT 1 FROM imports WHERE kind = 'statement')"
            " OR EXISTS (SELECT 1 FROM documents WHERE kind = 'invoice')"
        )
        (used,) = self.store.db.execute(query).fetchone()
        return bool(used or self.store.setting(SWITCH) or self.thresholds.active())

    @needs(Role.ADMIN, atomic=True)
    def switch(self, by: Person, on: bool) -> None:
        self.store.set_setting(SWITCH, on)
        self.audit_log.record(by.name, "settings_change", "done", details={SWITCH: on}, signer=by)

    @needs(Role.BOOKKEEPER)
    def match(
        self,
        by: Person,
        progress: running.Progress | None = None,
        cancel: Event | None = None,
        reader: ReferenceReader | None = None,
    ) -> Matched:
        """Also resumes a run that was stopped. `progress` hears a stage (`rank`, `match`), done and total."""
        choice = self.thresholds.active()
        running.run(self.cases, self.outstanding, choice, progress or (lambda *_: None), cancel or Event(), reader)
        return Matched(self.counts(by), bool(choice and choice.threshold), self.calibrating.stale())

    @uncollected()
    def listing(
        self, by: Person, states: Collection[str] = STATES, queue: str = "", limit: int = -1, offset: int = 0
    ) -> list[PaymentRow]:
        """In the order of import. `queue` is `in`, `out` or both."""
        self.users.require(by, *READERS)
        return [row_of(case) for case in self.cases.among(states, queue=queue, limit=limit, offset=offset)]

    @needs(*READERS)
    def counts(self, by: Person, queue: str = "") -> dict[str, int]:
        return {state: count for state, count in self.cases.counts(queue).items() if state in STATES}

    @needs(*READERS)
    def view(self, by: Person, case_id: str) -> PaymentView:
        case = self._get(case_id)
        self.audit_log.note_read(by, "case_read", case=case.id)
        return self._view(case)

    @needs(*READERS)
    def search(self, by: Person, case_id: str, text: str) -> list[OpenItem]:
        """Open invoices (bills, for money out) by number, party or amount; the nearest in amount first."""
        case = self._get(case_id)
        return manual_match.search(case.data.movement, self._items(case), text)

    @needs(*READERS)
    def split(
        self, by: Person, case_id: str, wanted: Sequence[tuple[str, Decimal | None]], rest: Match | None = None
    ) -> Match:
        """A match from invoice numbers as typed, for `accept`. `rest` holds its party, fee, account and worth."""
        case = self._get(case_id)
        return manual_match.split(case.data.movement, self._items(case), wanted, rest or Match())

    def accept(self, by: Person, case_id: str, match: Match, revision: int | None, seconds: float = 0) -> PaymentView:
        """`revision` is that of the view on which the person decided. Without one, no colleague is overruled."""
        with self.store.transaction():
            case = self._open_for(by, case_id, "accept_match", revision)
            if revision is None and case.state == "matched" and case.data.matched_by != by.name:
                raise self._decided(case)
            match = self._checked(case, match)
            payment = _timed(case.data, seconds).but(match=match, matched_by=by.name, note="")
            ranked = [each.match.shares for each in case.data.ranking.proposals]
            details = {
                "shares": len(match.shares),
                "proposal": ranked.index(match.shares) + 1 if match.shares in ranked else 0,
            }
            outcome = Outcome("matched", payment, "matched", texts={"match": match.model_dump_json()}, details=details)
            case = self.cases.act(case, by, "accept_match", outcome, signed=True)
        return self._view(case)

    @needs(Role.BOOKKEEPER)
    def approve(self, by: Person, case_id: str, *, seen: str | None = None) -> PaymentView:
        """Confirms the match that it has, or else accepts its best proposal."""
        view = self._seen(case_id, seen)
        if view.state in BOOKED | {"matched"}:  # a repeated decision changes nothing
            return view
        _expect_standing(view.id, view.state)
        if not (view.match or view.proposals):
            raise RefusedError("Payment {case} has no proposal. Choose its invoices yourself.", case=view.id)
        return self.accept(by, view.id, view.match or view.proposals[0].match, view.revision)

    @needs(Role.BOOKKEEPER, Role.APPROVER)
    def reject(self, by: Person, case_id: str, reason: str, *, seen: str | None = None) -> PaymentView:
        view = self._seen(case_id, seen)
        return self.unmatch(by, view.id, view.revision, reason=approvals.rejection_reason(reason))

    def unmatch(
        self, by: Person, case_id: str, revision: int | None = None, seconds: float = 0, reason: str = ""
    ) -> PaymentView:
        """Undoes a match or a setting aside. From here on the machine only proposes."""
        return self._release(by, case_id, "unmatch", "needs_review", revision, seconds, reason)

    def set_aside(
        self, by: Person, case_id: str, revision: int | None = None, seconds: float = 0, reason: str = ""
    ) -> PaymentView:
        """The line needs no posting."""
        return self._release(by, case_id, "set_aside", "set_aside", revision, seconds, reason)

    @needs(*READERS)
    def report(self, by: Person, since: date | None = None, until: date | None = None) -> report.Report:
        """Of the payments dated in these days."""
        if since and until and since > until:
            raise InputError("The first day is after the last. Swap them.")
        return report.build(self.store, since, until)

    def _release(
        self, by: Person, case_id: str, action: str, state: str, revision: int | None, seconds: float, reason: str
    ) -> PaymentView:
        note = approvals.rejection_reason(reason) if reason else ""
        with self.store.transaction():
            case = self._open_for(by, case_id, action, revision)
            payment = _timed(case.data, seconds).but(match=None, matched_by="", held=True, note=note)
            reasons = steps.obstacles(payment) if state == "needs_review" else ()
            texts = {"reason": note} if note else {}
            outcome = Outcome(state, payment, state, reasons, texts=texts, details={"was": case.state})
            case = self.cases.act(case, by, action, outcome, signed=True)
        return self._view(case)

    def _get(self, case_id: str) -> Case[Payment]:
        return self.cases.get(case_number(case_id))

    def _items(self, case: Case[Payment]) -> list[OpenItem]:
        return self.outstanding.items(steps.KINDS[steps.queue(case.data.movement)], case.number)

    def _seen(self, case_id: str, seen: str | None) -> PaymentView:
        view = self._view(self._get(case_id))
        if seen not in {None, view.content}:
            raise ConflictError("Case {case} was edited after you read it. Read it again, then decide.", case=view.id)
        return view

    def _open_for(self, by: Person, case_id: str, action: str, revision: int | None) -> Case[Payment]:
        # An approver who finds a wrong match in a batch can send it back.
        self.users.require(by, Role.BOOKKEEPER, *([Role.APPROVER] if action == "unmatch" else []))
        case = self._get(case_id)
        _expect_standing(case.id, case.state)
        if case.state in BOOKED:
            raise ConflictError("Payment {case} is posted. To change it, reverse its posting.", case=case.id)
        if revision not in {None, case.revision}:
            raise self._decided(case)
        self.cases.check(case, action)
        return case

    def _decided(self, case: Case[Payment]) -> ConflictError:
        last = next(each for each in self.audit_log.records(case=case.id) if "state" in each.details)
        if not last.signature:
            return ConflictError("Case {case} has just been changed by someone else. Read it again.", case=case.id)
        return ConflictError(
            "{name} has decided on payment {case} already. Read it again, and undo that if it is wrong.",
            name=last.actor,
            case=case.id,
        )

    def _checked(self, case: Case[Payment], match: Match) -> Match:
        items = self.outstanding.of((share.document for share in match.shares), case.number)
        for share in match.shares:
            item = items[share.document]
            if not within(share.amount, item) and (takers := self.outstanding.takers(item.id, case.number)):
                raise ConflictError(
                    "Too little is left of {number}: it is matched to {cases}. Undo that, or choose another.",
                    number=item.number,
                    cases=", ".join(f"{PAYMENTS.prefix}-{number}" for number in takers[:5]),
                )
        if len(match.party) > MAX_PARTY or re.search("[\x00-\x1f\ud800-\udfff]", match.party):
            raise InputError("A name is one line of up to {limit} characters.", limit=MAX_PARTY)
        parties = {item.party for item in items.values()}
        match = match.but(
            shares=tuple(share.but(number=items[share.document].number) for share in match.shares),
            party=match.party.strip() or (parties.pop() if len(parties) == 1 else ""),
            account=match.account and self.outstanding.invoices.ledger.chart.find(match.account).id,
        )
        postings.check_match(case.data.movement, match, items)
        return match

    def _view(self, case: Case[Payment]) -> PaymentView:
        payment, proposals = case.data, case.data.ranking.proposals

        def items(matches: Sequence[Match | None]) -> dict[int, OpenItem]:
            return self.outstanding.of((s.document for m in matches if m for s in m.shares), case.number)

        found = items([payment.match, *(each.match for each in proposals)])
        if case.state in OPEN and (not payment.fingerprints or (proposals and not fits(proposals[0].match, found))):
            proposals = running.rankings(self.cases, self.outstanding, [case], case.number)[case.number].proposals
            found = items([each.match for each in proposals])
        ended = case.state in BOOKED | {TAKEN_BACK}
        proposals = tuple(each for each in proposals if not ended and fits(each.match, found))
        offered = payment.match if case.state in READY | BOOKED else next((each.match for each in proposals), None)
        return PaymentView(
            **vars(replace(row_of(case), best=next(iter(proposals), None))),
            payment=payment,
            proposals=proposals,
            items=found,
            actions=PAYMENTS.allowed(case.state) & {"accept_match", "unmatch", "set_aside", "reverse"},
            content=approvals.digest(case, offered.model_dump_json() if offered else ""),
        )


def _expect_standing(case: str, state: str) -> None:
    if state == TAKEN_BACK:
        raise ConflictError("Payment {case} was taken back with its statement. Import the statement again.", case=case)


def _timed(payment: Payment, seconds: float) -> Payment:
    return payment.but(seconds=payment.seconds + round(min(max(seconds, 0), MAX_SECONDS)))
