"""The retention sweep: what has been kept for longer than the policy allows, and its erasure."""

import json
from datetime import date, timedelta

from engine.base import ConflictError, Person, Role, Value, now, today
from engine.core import Service, needs
from engine.core.workflow.module import Workflows
from engine.customers.consent import Consents
from engine.customers.holds import Holds
from engine.customers.register import CustomerId
from engine.policy.rules import Policies
from engine.privacy.erasure import Erased, Erasure, number_of
from engine.store.connection import AMONG

DAYS_AFTER_WITHDRAWAL = 30


class Withdrawn(Value):
    """A customer to erase by hand: only a person can tell whether another legal basis keeps their data."""

    customer_id: CustomerId
    deadline: date
    due: bool
    held: bool


class Due(Value):
    days: int
    cases: tuple[str, ...]
    customers: tuple[int, ...]  # left with no case, and no consent worth keeping
    held: tuple[str, ...]  # cases that are old enough, but under a legal hold
    withdrawn: tuple[Withdrawn, ...]

    @property
    def is_empty(self) -> bool:
        return not (self.cases or self.customers)


class Retention(Service):
    workflows: Workflows
    erasure: Erasure
    policies: Policies
    consents: Consents
    holds: Holds

    @needs(Role.ADMIN)
    def due(self, by: Person) -> Due:
        """The dry run. A case's age counts from its last change, which for an ended case is its end."""
        db, days, held = self.store.db, self.policies.active().privacy.retention_days, self.holds.held()
        cutoff = now() - timedelta(days=days)
        query = f"SELECT number, subject FROM cases WHERE workflow = ? AND state {AMONG} AND updated_at < ?"
        old = sorted(
            row
            for each, data in self.workflows.with_customers()
            for row in db.execute(query, [each.workflow.name, json.dumps([*data.ended]), cutoff.isoformat()])
        )
        cases = tuple(number for number, customer_id in old if customer_id not in held)
        bare = db.execute(
            "SELECT id FROM subjects WHERE created_at < ? AND id NOT IN"
            f" (SELECT subject FROM cases WHERE subject IS NOT NULL AND number NOT {AMONG}) ORDER BY id",
            [cutoff.isoformat(), json.dumps(cases)],
        ).fetchall()
        customers = tuple(s for (s,) in bare if s not in held and not self._register_keeps(s, cutoff.date()))
        return Due(
            days=days,
            cases=self.workflows.ids(cases),
            customers=customers,
            held=self.workflows.ids(number for number, customer_id in old if customer_id in held),
            withdrawn=tuple(self._withdrawn(held, set(customers))),
        )

    @needs(Role.ADMIN)
    def sweep(self, by: Person, *, seen: Due | None = None) -> Erased | None:
        """None when nothing is due. With `seen`, refuses to take anything that was not shown."""
        with self.store.transaction():
            due = self.due(by)
            if seen and not (set(due.cases) <= set(seen.cases) and set(due.customers) <= set(seen.customers)):
                raise ConflictError("More has fallen due since you looked. Read the list again before you erase.")
            if due.is_empty:
                return None
            self.clock.expect_sure()
            erased = self.erasure.destroy(by, "retention", [*map(number_of, due.cases)], due.customers)
        return self.erasure.conclude(erased)

    def _register_keeps(self, customer_id: int, cutoff: date) -> bool:
        """A consent in force is kept, and so is a withdrawal within the period, since it still blocks processing."""
        lines = self.consents.lines(customer_id)
        return any(line.day >= cutoff for line in lines) or not self.consents.obstacle(customer_id, "consent", today())

    def _withdrawn(self, held: set[int], going: set[int]) -> list[Withdrawn]:
        found = []
        for (customer_id,) in self.store.db.execute("SELECT DISTINCT subject FROM consents WHERE kind = 'withdrawn'"):
            since = None
            for line in self.consents.lines(customer_id):  # saying it again does not move the deadline
                since = (since or line.day) if line.kind == "withdrawn" else None
            if since and customer_id not in going:
                deadline = since + timedelta(days=DAYS_AFTER_WITHDRAWAL)
                late, on_hold = deadline < today(), customer_id in held
                found.append(Withdrawn(customer_id=customer_id, deadline=deadline, due=late, held=on_hold))
        return sorted(found, key=lambda each: (each.deadline, each.customer_id))
