"""The consent register: what each customer agreed to, for how long, on what evidence, and when they took it back."""

from collections.abc import Callable
from datetime import date, datetime
from itertools import takewhile
from typing import Literal

from engine.base import InputError, Person, RefusedError, Role, Value, now, today
from engine.core import Service, needs
from engine.core.clock import AHEAD
from engine.customers.register import CustomerId, CustomerRegister, one_line

FRONT_DESK = (Role.DRAFTER, Role.TRAINEE, Role.APPROVER, Role.CLINICIAN, Role.ADMIN)

Obstacle = Literal["consent_withdrawn", "no_consent"]


class Consent(Value):
    """One line of the register. Lines are only ever added, until the person is erased."""

    id: int
    customer_id: CustomerId
    kind: Literal["given", "withdrawn"]
    purpose: str
    evidence: str
    day: date
    until: date | None  # the last day in force
    recorded_by: str
    recorded_at: datetime

    def covers(self, day: date) -> bool:
        return self.kind == "given" and self.day <= day <= (self.until or date.max)


class Consents(Service):
    register: CustomerRegister
    stop: Callable[[Person, int], None]  # has each workflow stop this customer's cases, in the withdrawal's transaction

    def obstacle(self, customer_id: int, basis: str, day: date) -> Obstacle | None:
        """A withdrawal blocks on any basis until consent is given anew; the basis `consent` needs one in force."""
        if self.is_withdrawn(customer_id):
            return "consent_withdrawn"
        if basis != "consent":
            return None
        if doubt := self.clock.doubt():  # nothing expires by a clock in doubt, and `approve` waits for it
            day = doubt.expected.astimezone().date()
        return None if any(line.covers(day) for line in self.standing(customer_id)) else "no_consent"

    def standing(self, customer_id: int) -> list[Consent]:
        """The consents since the last withdrawal."""
        return list(takewhile(lambda line: line.kind == "given", reversed(self.lines(customer_id))))

    def lines(self, customer_id: int) -> list[Consent]:
        """In the order in which they were recorded, so that no clock puts a consent after its withdrawal.

        A merge can bring in a consent that was recorded late, and given before a withdrawal. That goes before it.
        """
        lines: list[Consent] = []
        for row in self.store.db.query("SELECT * FROM consents WHERE subject = ? ORDER BY id", [customer_id]):
            line = Consent.model_validate(row)
            later = (at for at, other in enumerate(lines) if other.kind == "withdrawn" and other.day > line.day)
            lines.insert(next(later, len(lines)) if line.kind == "given" else len(lines), line)
        return lines

    def is_withdrawn(self, customer_id: int) -> bool:
        lines = self.lines(customer_id)
        return bool(lines) and lines[-1].kind == "withdrawn"

    @needs(*FRONT_DESK, atomic=True)
    def record(
        self,
        by: Person,
        customer_id: int,
        purpose: str,
        evidence: str,
        *,
        given: date | None = None,
        until: date | None = None,
    ) -> Consent:
        purpose, evidence, given = one_line(purpose), one_line(evidence), given or today()
        if not purpose or not evidence:
            raise InputError("A consent needs its purpose and its evidence, such as the number of the signed form.")
        if given > today() or (until and until < given):
            raise InputError("A consent cannot be given in the future, or end before it was given. Check the dates.")
        self.clock.expect_sure()
        if any(line.kind == "withdrawn" and line.day > given for line in self.lines(customer_id)):
            raise RefusedError("This customer withdrew their consent after that date. Ask for a new consent.")
        return self._add(by, customer_id, "given", purpose, evidence, given, until)

    @needs(*FRONT_DESK, atomic=True)
    def withdraw(self, by: Person, customer_id: int, evidence: str = "") -> Consent:
        """Stops the customer's unsent cases at once. It also records an objection where no consent was ever asked."""
        known = self.clock.known()  # of two days that may both be right, the earlier starts the deadline
        day = (min(now(), known) if known - now() <= AHEAD else known).astimezone().date()
        line = self._add(by, customer_id, "withdrawn", "", one_line(evidence), day, None)
        self.enforce(by, customer_id)
        return line

    def enforce(self, by: Person, customer_id: int) -> None:
        if self.is_withdrawn(customer_id):
            self.stop(by, customer_id)

    def lifted_by_a_merge(self, customer_id: int) -> bool:
        """Whether all that ended this record's withdrawal is a consent that was given on another record."""
        lines = self.lines(customer_id)
        last = max((at for at, line in enumerate(lines) if line.kind == "withdrawn"), default=len(lines))
        first_on = {each.details["line"]: each.details["customer"] for each in self.audit_log.records(step="consent")}
        withdrew, *later = [first_on.get(line.id) for line in lines[last:]] or [None]
        return bool(later) and withdrew not in later

    def copy_withdrawal(self, by: Person | None, source: int, target: int) -> None:
        """The latest, without its evidence: that may name the other person, and the access report prints it."""
        for line in [line for line in self.lines(source) if line.kind == "withdrawn"][-1:]:
            added = self.store.db.execute(
                "INSERT INTO consents (subject, kind, purpose, evidence, day, recorded_by, recorded_at)"
                " SELECT ?, kind, '', '', day, recorded_by, recorded_at FROM consents WHERE id = ?",
                [target, line.id],
            ).lastrowid
            self.register.record(by, "consent", "withdrawn", customer=target, line=added)

    def move_lines(self, by: Person, source: int, target: int, kind: str) -> None:
        for line in self.lines(source):
            if line.kind == kind:
                self.store.db.execute("UPDATE consents SET subject = ? WHERE id = ?", [target, line.id])
                self.register.record(by, "consent", kind, customer=target, line=line.id, other=source)

    def _add(
        self, by: Person, customer_id: int, kind: str, purpose: str, evidence: str, day: date, until: date | None
    ) -> Consent:
        self.register.expect(customer_id)
        added = self.store.db.execute(
            "INSERT INTO consents (subject, kind, purpose, evidence, day, until, recorded_by, recorded_at)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [customer_id, kind, purpose, evidence, str(day), until and str(until), by.name, now().isoformat()],
        ).lastrowid
        (row,) = self.store.db.query("SELECT * FROM consents WHERE id = ?", [added])
        self.register.record(by, "consent", kind, customer=customer_id, line=added)
        return Consent.model_validate(row)
