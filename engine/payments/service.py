"""What people do with payments: start a run, read, match, undo and set aside."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from threading import Event

from engine.base import ConflictError, InputError, Person, RefusedError, Role, only_keeps_books
from engine.core import Core, Service, needs
from engine.core.workflow import Case, Outcome, approvals, case_number
from engine.ledger.chart import ADVANCE_USE, standard
from engine.ledger.invoices import READERS
from engine.ledger.records import Account, Document
from engine.payments import manual_match, match_run, postings, queries, report
from engine.payments.batches.posting import Books
from engine.payments.batches.service import Batches
from engine.payments.booking.adviser import founded
from engine.payments.booking.service import BookingRules
from engine.payments.booking.words import expect_name, plain_name
from engine.payments.calibration import MatchCalibration
from engine.payments.data import BOOKED, OPEN, READY, Payment, PaymentState
from engine.payments.outstanding import Outstanding, fits, within
from engine.payments.pairings import Pairings
from engine.payments.records import Basis, Match, Proposal
from engine.payments.reference_reader import ReferenceReader
from engine.payments.views import Matched, PaymentPage, PaymentRow, PaymentView, row_of
from engine.payments.workflow import IN, KINDS, OUT, PAYMENTS, RUNNING, STATES, UNMATCHED, obstacles, queue_of
from engine.store.long_work import under_way

MAX_SECONDS = 900  # for one decision: beyond that, the person was away
MAX_PARTY = 2000
SWITCH = "payments_on"
LISTS = {  # the states of each, and whether it has money in, money out or both
    "review": (UNMATCHED, IN),
    "out": (UNMATCHED, OUT),
    "matched": (READY, ""),
    "posted": (BOOKED, ""),
    "aside": (frozenset({PaymentState.SET_ASIDE}), ""),
    "all": (STATES, ""),
}


class Payments(Service):
    def __init__(
        self,
        core: Core,
        books: Books,
        calibration: MatchCalibration,
        reader: ReferenceReader,
        batches: Batches,
        rules: BookingRules,
    ) -> None:
        super().__init__(core)
        self.ledger, self.invoices, self.cases = books
        self.calibration, self.reader, self.batches, self.rules = calibration, reader, batches, rules
        self.pairings = Pairings(self.cases, self.ledger)
        self.outstanding = Outstanding(core.store, self.invoices)

    def in_use(self) -> bool:
        query = (
            "SELECT EXISTS (SELECT 1 FROM imports WHERE kind = 'statement')"
            " OR EXISTS (SELECT 1 FROM documents WHERE kind = 'invoice')"
            " OR EXISTS (SELECT 1 FROM cases WHERE workflow = 'batch')"
        )
        (used,) = self.store.db.execute(query).fetchone()
        return bool(used or self.store.setting(SWITCH) or self.calibration.active())

    @needs(*READERS)
    def waiting(self, by: Person) -> int | None:
        """Lines for a bookkeeper to review, and batches that this person could sign. None: Payments is hidden."""
        if not (only_keeps_books(by) or self.in_use()):
            return None
        return (self.cases.count(OPEN) if Role.BOOKKEEPER in by.roles else 0) + len(self.batches.to_sign(by))

    @needs(Role.ADMIN, atomic=True)
    def switch(self, by: Person, on: bool) -> None:
        self.store.set_setting(SWITCH, on)
        self.audit_log.record(by.name, "settings_change", "done", details={SWITCH: on}, signer=by)

    @needs(Role.BOOKKEEPER)
    def match(
        self, by: Person, progress: match_run.Progress | None = None, cancel: Event | None = None, model: bool = False
    ) -> Matched:
        """Also resumes a run that was stopped. `progress` hears a stage (`rank`, `match`), done and total."""
        choice, reader, tell = (
            self.calibration.in_force(),
            self.reader if model else None,
            progress or (lambda *_: None),
        )
        self.pairings.settle()
        match_run.run(self.cases, self.ledger, self.outstanding, choice, tell, cancel or Event(), reader)
        sure = sum(row.sure for row in self._rows(self.cases.among(OPEN)))
        return Matched(self.counts(by), choice, self.calibration.stale(), sure, self.calibration.supported())

    @needs(*READERS)
    def listing(self, by: Person, states: frozenset[PaymentState] = STATES, queue: str = "") -> list[PaymentRow]:
        """In the order of import. `queue` is `in`, `out` or both."""
        return self._rows(self.cases.among(states, queue=queue))

    @needs(*READERS)
    def page(self, by: Person, name: str, place: int, size: int) -> PaymentPage:
        """Of one of `LISTS`: the page that holds this place, or else the last."""
        counts, (states, queue) = {each: self.cases.count(*LISTS[each]) for each in LISTS}, LISTS[name]
        first = max(min(place, counts[name] - 1), 0) // size * size
        rows = self._rows(self.cases.among(states, queue=queue, limit=size, offset=first))
        return PaymentPage(rows, first, counts, self.cases.count(RUNNING), self.invoices.count(), self.ledger.currency)

    @needs(*READERS)
    def accounts(self, by: Person) -> list[Account]:
        """Those that can take what a payment's shares leave."""
        chart = self.ledger.chart.current()
        banks = [each for each in chart if each.use == "bank"]  # for a transfer
        usual = {self.ledger.chart.usual(use) for use in ADVANCE_USE.values()}
        advances = (e for e in chart if e.use in ADVANCE_USE.values() and (e.id in usual or e.id != standard(e.use)))
        return [*self.rules.accounts(), *advances, *(banks if len(banks) > 1 else ())]

    @needs(*READERS)
    def counts(self, by: Person) -> dict[str, int]:
        return {state: count for state, count in self.cases.counts().items() if state in STATES}

    @needs(*READERS)
    def view(self, by: Person, case_id: str) -> PaymentView:
        case = self._get(case_id)
        self.audit_log.note_read(by, "case_read", case=case.id)
        return self._view(case)

    @needs(*READERS)
    def search(self, by: Person, case_id: str, text: str) -> list[Document]:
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

    @needs(Role.BOOKKEEPER, atomic=True)
    def accept(self, by: Person, case_id: str, match: Match, seen: int | None, seconds: float = 0) -> PaymentView:
        """`seen` is the revision on which the person decided. Without one, no colleague is overruled."""
        case = self._open_for(case_id, "accept_match", seen)
        if seen is None and case.state == PaymentState.MATCHED and case.data.matched_by != by.name:
            raise self._decided(case)
        if self.pairings.is_booked_as(case, match):
            return self._view(case)
        timed = replace(case, data=_timed(case.data, seconds))
        return self._view(self.record(by, timed, self.checked(case, match)))

    def record(
        self, by: Person, case: Case[Payment], match: Match, basis: Basis | None = None, together: int = 0
    ) -> Case[Payment]:
        """A person's decision on a `checked` match, in their transaction. `together` is how many they made at once."""
        payment = case.data.but(match=match, matched_by=by.name, note="")
        ranked = [each.match.shares for each in case.data.ranking.proposals]
        place = ranked.index(match.shares) + 1 if match.shares in ranked and not match.account else 0
        details: dict[str, object] = {"shares": len(match.shares), "proposal": place}
        details |= {"together": together} if together else {}
        details |= ({"rule": basis.rule} if basis.rule else {"like": basis.case}) if basis else {}
        outcome = Outcome(
            PaymentState.MATCHED, payment, "matched", texts={"match": match.model_dump_json()}, details=details
        )
        return self.cases.act(case, by, "accept_match", outcome, signed=True)

    @needs(Role.BOOKKEEPER)
    def approve(self, by: Person, case_id: str, *, seen: str | None = None) -> PaymentView:
        """Confirms the match that it has, or else accepts its best proposal."""
        view = self._seen(case_id, seen)
        if view.state in BOOKED | {PaymentState.MATCHED}:  # a repeated decision changes nothing
            return view
        _expect_standing(view.id, view.state)
        if not (view.match or view.proposals):
            raise RefusedError("Payment {case} has no proposal. Choose its invoices yourself.", case=view.id)
        return self.accept(by, view.id, view.match or view.proposals[0].match, view.revision)

    @needs(Role.BOOKKEEPER, Role.APPROVER)
    def reject(self, by: Person, case_id: str, reason: str, *, seen: str | None = None) -> PaymentView:
        view = self._seen(case_id, seen)
        return self.unmatch(by, view.id, view.revision, reason=approvals.rejection_reason(reason))

    @needs(Role.BOOKKEEPER, Role.APPROVER, atomic=True)  # an approver may find a wrong match in a batch
    def unmatch(
        self, by: Person, case_id: str, seen: int | None = None, seconds: float = 0, reason: str = ""
    ) -> PaymentView:
        """Undoes a match or a setting aside. From here on the machine only proposes."""
        return self._release(by, case_id, "unmatch", seen, seconds, reason)

    @needs(Role.BOOKKEEPER, atomic=True)
    def set_aside(
        self, by: Person, case_id: str, seen: int | None = None, seconds: float = 0, reason: str = ""
    ) -> PaymentView:
        """The line needs no posting."""
        return self._release(by, case_id, "set_aside", seen, seconds, reason)

    @needs(*READERS)
    def report(self, by: Person, since: date | None = None, until: date | None = None) -> report.Report:
        """Of the payments dated in these days."""
        if since and until and since > until:
            raise InputError("The first day is after the last. Swap them.")
        return report.build(self.store, since, until)

    def _release(
        self, by: Person, case_id: str, action: str, seen: int | None, seconds: float, reason: str
    ) -> PaymentView:
        note, (state,) = approvals.rejection_reason(reason) if reason else "", PAYMENTS.actions[action].to
        case = self._open_for(case_id, action, seen)
        self.pairings.changed(case)
        payment = _timed(case.data, seconds).but(match=None, matched_by="", held=True, note=note)
        reasons = obstacles(payment) if state == PaymentState.NEEDS_REVIEW else ()
        outcome = Outcome(state, payment, state, reasons, {"reason": note} if note else {}, details={"was": case.state})
        return self._view(self.cases.act(case, by, action, outcome, signed=True))

    def _get(self, case_id: str) -> Case[Payment]:
        return self.cases.get(case_number(case_id))

    def _items(self, case: Case[Payment]) -> list[Document]:
        return self.outstanding.items(KINDS[queue_of(case.data.movement)], case.number)

    def _seen(self, case_id: str, seen: str | None) -> PaymentView:
        view = self._view(self._get(case_id))
        if seen not in {None, view.content}:
            raise ConflictError("Case {case} was edited after you read it. Read it again, then decide.", case=view.id)
        return view

    def _open_for(self, case_id: str, action: str, seen: int | None) -> Case[Payment]:
        case = self._get(case_id)
        _expect_standing(case.id, case.state)
        if case.state in BOOKED:
            raise ConflictError("Payment {case} is posted. To change it, reverse its posting.", case=case.id)
        if queries.is_being_posted(self.store, case.number):
            raise under_way()
        if seen not in {None, case.revision}:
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

    def checked(self, case: Case[Payment], match: Match) -> Match:
        items = self.outstanding.of((share.document for share in match.shares), case.number)
        for share in match.shares:
            item = items[share.document]
            if not within(share.amount, item) and (takers := self.outstanding.takers(item.id, case.number)):
                raise ConflictError(
                    "Too little is left of {number}: it is matched to {cases}. Undo that, or choose another.",
                    number=item.number,
                    cases=", ".join(map(queries.case_id, takers[:5])),
                )
        expect_name(match.party, MAX_PARTY)
        parties = {item.party for item in items.values()}
        account = self.ledger.chart.find(match.account) if match.account else None
        party = match.party.strip() or (parties.pop() if len(parties) == 1 else "")
        if account and account.use in ADVANCE_USE.values():  # an advance is always somebody's
            party = party or plain_name(case.data.movement.counterparty)
            if account.id == standard(account.use):
                account = self.ledger.chart.find(self.ledger.chart.usual(account.use))
        match = match.but(
            shares=tuple(share.but(number=items[share.document].number) for share in match.shares),
            party=party,
            account=account.id if account else "",
            vat_account=self.rules.vat_account(account, match.vat_rate),
        )
        match = self.pairings.completed(case, match)
        postings.check_match(case.data.movement, match, items)
        return match

    def _rows(self, cases: Sequence[Case[Payment]]) -> list[PaymentRow]:
        adviser = self.rules.adviser()

        def proposals(payment: Payment, state: str) -> Sequence[Proposal]:
            if state in OPEN:
                return adviser.proposals(payment, payment.ranking)
            return founded(payment.movement, payment.ranking)

        return [row_of(each, proposals(each.data, each.state)) for each in cases]

    def _proposals(self, case: Case[Payment]) -> Sequence[Proposal]:
        """It is ranked again if its invoice has gone, or if a bill may have come for what would be booked as a cost."""
        payment, ranking = case.data, case.data.ranking
        if case.state in BOOKED | {PaymentState.TAKEN_BACK}:
            return ()
        if case.state not in OPEN:
            return founded(payment.movement, ranking)
        adviser = self.rules.adviser()
        proposals = adviser.proposals(payment, ranking)
        gone = ranking.proposals and not self.outstanding.fits(ranking.proposals[0].match, case.number)
        come = any(each.basis for each in proposals) and match_run.more_is_open(self.cases, self.ledger)
        if gone or come or not payment.fingerprints:
            ranking = match_run.rankings(self.cases, self.outstanding, [case], case.number)[case.number]
            return adviser.proposals(payment, ranking)
        return proposals

    def _view(self, case: Case[Payment]) -> PaymentView:
        payment, proposals = case.data, self._proposals(case)
        matches = [each for each in (payment.match, *(proposal.match for proposal in proposals)) if each]
        found = self.outstanding.of((share.document for each in matches for share in each.shares), case.number)
        proposals = tuple(each for each in proposals if fits(each.match, found))
        offered = payment.match if case.state in READY | BOOKED else next((each.match for each in proposals), None)
        names = self.ledger.chart.names()
        return PaymentView(
            **vars(row_of(case, proposals)),
            payment=payment,
            proposals=proposals,
            items=found,
            actions=PAYMENTS.allowed(case.state) & {"accept_match", "unmatch", "set_aside", "reverse"},
            content=approvals.digest(case, offered.model_dump_json() if offered else ""),
            accounts={each.account: names.get(each.account, each.account) for each in matches if each.account},
        )


def _expect_standing(case: str, state: str) -> None:
    if state == PaymentState.TAKEN_BACK:
        raise ConflictError("Payment {case} was taken back with its statement. Import the statement again.", case=case)


def _timed(payment: Payment, seconds: float) -> Payment:
    return payment.but(seconds=payment.seconds + round(min(max(seconds, 0), MAX_SECONDS)))
