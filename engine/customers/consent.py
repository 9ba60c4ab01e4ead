"""The consent register: what each customer agreed to, for how long, on what evidence, and when they took it back."""

from collections.abc import Callable
from datetime import date, datetime
from itertools import takewhile
from typing import Literal

from engine.base.errors import InputError, RefusedError
from engine.base.person import Person, Role
from engine.base.values import Value, now, today
from engine.core.clock import AHEAD
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.customers.register import CustomerRegister, note

FRONT_DESK = (Role.DRAFTER, Role.TRAINEE, Role.APPROVER, Role.CLINICIAN, Role.ADMIN)

Obstacle = Literal["consent_withdrawn", "no_consent"]


class Consent(Value):
    """One line of the register. Lines are only ever added, until the person is erased."""

    id: int
    subject: int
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
    def __init__(self, core: Core, stop: Callable[[Person, int], None]) -> None:
        """`stop` has each workflow stop this customer's cases, inside the withdrawal's transaction."""
        super().__init__(core)
        self.register, self._stop = CustomerRegister(core.store), stop

    def obstacle(self, subject: int, basis: str, day: date) -> Obstacle | None:
        """A withdrawal blocks on any basis until consent is given anew; the basis `consent` needs one in force."""
        lines = self.lines(subject)
        if lines and lines[-1].kind == "withdrawn":
            return "consent_withdrawn"
        if basis != "consent":
            return None
        if doubt := self.clock.doubt():  # nothing expires by a clock in doubt, and `approve` waits for it
            day = doubt.expected.astimezone().date()
        return None if any(line.covers(day) for line in self.standing(subject)) else "no_consent"

    def standing(self, subject: int) -> list[Consent]:
        """The consents since the last withdrawal."""
        return list(takewhile(lambda line: line.kind == "given", reversed(self.lines(subject))))

    def lines(self, subject: int) -> list[Consent]:
        """In the order in which they were recorded, so that no clock puts a consent after its withdrawal.

        A merge can bring in a consent that was recorded late, and given before a withdrawal. That goes before it.
        """
        lines: list[Consent] = []
        for row in self.store.db.query("SELECT * FROM consents WHERE subject = ? ORDER BY id", [subject]):
            line = Consent.model_validate(row)
            later = (at for at, other in enumerate(lines) if other.kind == "withdrawn" and other.day > line.day)
            lines.insert(next(later, len(lines)) if line.kind == "given" else len(lines), line)
        return lines

    @needs(*FRONT_DESK)
    def history(self, by: Person, subject: int) -> list[Consent]:
        return self.lines(subject)

    def record(
        self,
        by: Person,
        subject: int,
        purpose: str,
        evidence: str,
        *,
        given: date | None = None,
        until: date | None = None,
    ) -> Consent:
        purpose, evidence, given = note(purpose), note(evidence), given or today()
        if not purpose or not evidence:
            raise InputError("A consent needs its purpose and its evidence, such as the number of the signed form.")
        if given > today() or (until and until < given):
            raise InputError("A consent cannot be given in the future, or end before it was given. Check the dates.")
        with self.store.transaction():
            self.users.require(by, *FRONT_DESK)
            self.clock.expect_sure()
            if any(line.kind == "withdrawn" and line.day > given for line in self.lines(subject)):
                raise RefusedError("This customer withdrew their consent after that date. Ask for a new consent.")
            return self._add(by, subject, "given", purpose, evidence, given, until)

    @needs(*FRONT_DESK, atomic=True)
    def withdraw(self, by: Person, subject: int, evidence: str = "") -> Consent:
        """Stops the customer's unsent cases at once. It also records an objection where no consent was ever asked."""
        known = self.clock.known()  # of two days that may both be right, the earlier starts the deadline
        day = (min(now(), known) if known - now() <= AHEAD else known).astimezone().date()
        line = self._add(by, subject, "withdrawn", "", note(evidence), day, None)
        self.enforce(by, subject)
        return line

    def enforce(self, by: Person, subject: int) -> None:
        if self.obstacle(subject, "", today()):
            self._stop(by, subject)

    def _add(
        self, by: Person, subject: int, kind: str, purpose: str, evidence: str, day: date, until: date | None
    ) -> Consent:
        self.register.expect(subject)
        added = self.store.db.execute(
            "INSERT INTO consents (subject, kind, purpose, evidence, day, until, recorded_by, recorded_at)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [subject, kind, purpose, evidence, str(day), until and str(until), by.name, now().isoformat()],
        ).lastrowid
        (row,) = self.store.db.query("SELECT * FROM consents WHERE id = ?", [added])
        self.audit_log.record(by.name, "consent", kind, details={"customer": subject, "line": row["id"]}, signer=by)
        return Consent.model_validate(row)
