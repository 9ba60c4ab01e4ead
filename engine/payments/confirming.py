"""Confirming at once the proposals that leave no doubt. Each is still one person's decision on one payment."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine.base import ConflictError, InputError, Person, Role
from engine.core import Service, needs
from engine.core.workflow import Case, Outcome, approvals
from engine.formats.bank.statement import Movement
from engine.ledger.invoices import READERS
from engine.payments import match_run
from engine.payments.batches.data import Total
from engine.payments.booking.adviser import is_sure
from engine.payments.booking.service import BookingRules
from engine.payments.data import OPEN, Payment, PaymentState
from engine.payments.queries import is_being_posted
from engine.payments.records import Proposal
from engine.payments.service import Payments
from engine.payments.workflow import obstacles
from engine.store.long_work import PAUSE, TURN


@dataclass(frozen=True)
class SureLine:
    id: str
    movement: Movement
    proposal: Proposal
    account: str  # the name of the one that it is booked to
    content: str  # a digest of the payment as it stands and of this proposal

    @property
    def certain(self) -> bool:
        """As against proposed by a rule or a habit."""
        return not self.proposal.basis


@dataclass(frozen=True)
class Confirmed:
    done: dict[str, int]  # each payment's new revision
    left: list[str]  # those that had changed since the person saw them


def totals(lines: Iterable[SureLine]) -> list[Total]:
    sums = Counter[tuple[str, bool]]()
    for line in lines:
        sums[line.movement.currency, line.movement.amount > 0] += abs(line.movement.amount)
    codes = sorted({code for code, _ in sums})
    return [Total(currency=code, received=sums[code, True], paid=sums[code, False]) for code in codes]


class Confirmations(Service):
    payments: Payments
    rules: BookingRules

    @needs(*READERS)
    def sure(self, by: Person) -> list[SureLine]:
        """Against the books as they are now, in the order of import. Stores nothing."""
        return [line for _, line in self._sure()]

    @needs(Role.BOOKKEEPER)
    def confirm(self, by: Person, seen: dict[str, str]) -> Confirmed:
        """`seen` has the `content` of each line that the person left ticked. One that has changed since is left."""
        found = {line.id: (case, line) for case, line in self._sure() if seen.get(line.id) == line.content}

        def accept(case: Case[Payment]) -> Case[Payment] | None:
            earlier, line = found[case.id]
            if case.revision != earlier.revision:
                return None
            try:
                match = self.payments.checked(case, line.proposal.match)
            except (ConflictError, InputError):
                return None
            return self.payments.record(by, case, match, line.proposal.basis, together=len(seen))

        return self._each(by, list(found), seen, accept)

    @needs(Role.BOOKKEEPER)
    def undo(self, by: Person, seen: dict[str, int]) -> Confirmed:
        """Takes the `done` of a confirmation. Its lines wait as they did before, so they can be offered again."""

        def release(case: Case[Payment]) -> Case[Payment] | None:
            made = case.state, case.revision, case.data.matched_by
            if made != (PaymentState.MATCHED, seen.get(case.id), by.name) or is_being_posted(self.store, case.number):
                return None
            payment, state = case.data.but(match=None, matched_by=""), PaymentState.NEEDS_REVIEW
            outcome = Outcome(state, payment, state, obstacles(payment), details={"was": case.state})
            return self.payments.cases.act(case, by, "unmatch", outcome, signed=True)

        return self._each(by, list(seen), seen, release)

    def _each(
        self, by: Person, ids: Sequence[str], asked: Iterable[str], act: Callable[[Case[Payment]], Case[Payment] | None]
    ) -> Confirmed:
        """In turns with colleagues, who wait for the write lock. A kill leaves the rest waiting."""
        done, pending = dict[str, int](), deque(ids)
        while pending:
            with self.store.bulk():
                self.users.require(by, Role.BOOKKEEPER)
                until = time.monotonic() + TURN
                while pending and time.monotonic() < until:
                    if case := act(self.payments.cases.get(pending.popleft())):
                        done[case.id] = case.revision
            time.sleep(PAUSE if pending else 0)
        return Confirmed(done, [each for each in asked if each not in done])

    def _sure(self) -> list[tuple[Case[Payment], SureLine]]:
        payments, found = self.payments, []
        waiting, adviser, names = payments.cases.among(OPEN), self.rules.adviser(), payments.ledger.chart.names()
        rankings = match_run.rankings(payments.cases, payments.outstanding, waiting)
        for case in waiting:
            ranking = rankings[case.number]
            best = next(iter(adviser.proposals(case.data, ranking)), None)
            if best and is_sure(case.data, ranking, best):
                content = approvals.digest(case, best.match.model_dump_json())
                found.append(
                    (case, SureLine(case.id, case.data.movement, best, names.get(best.match.account, ""), content))
                )
        return found
