"""Legal holds: while one stands, nothing of that customer is erased, by hand or by the sweep."""

from datetime import datetime

from engine.base.errors import InputError, RefusedError
from engine.base.person import Person, Role
from engine.base.values import Value, now
from engine.core.roles import needs
from engine.core.service import Service
from engine.customers.register import CustomerRegister, note


class Hold(Value):
    id: int
    subject: int
    reason: str
    placed_by: str
    placed_at: datetime


class Holds(Service):
    def held(self) -> set[int]:
        return {subject for (subject,) in self.store.db.execute("SELECT subject FROM legal_holds")}

    @needs(Role.ADMIN)
    def listing(self, by: Person, subject: int | None = None) -> list[Hold]:
        holds = map(Hold.model_validate, self.store.db.query("SELECT * FROM legal_holds ORDER BY id"))
        return [hold for hold in holds if subject in (None, hold.subject)]

    def place(self, by: Person, subject: int, reason: str) -> Hold:
        """A customer can be under several holds, one for each matter, and each is released by itself."""
        with self.store.transaction() as db:
            self.users.require(by, Role.ADMIN)
            CustomerRegister(self.store).expect(subject)
            if not (reason := note(reason)):
                raise InputError("A legal hold needs its reason, such as the number of the claim.")
            db.execute(
                "INSERT INTO legal_holds (subject, reason, placed_by, placed_at) VALUES (?, ?, ?, ?)",
                [subject, reason, by.name, now().isoformat()],
            )
            return self._recorded(by, self.listing(by, subject)[-1], "placed")

    def release(self, by: Person, number: int) -> Hold:
        with self.store.transaction() as db:
            hold = next((hold for hold in self.listing(by) if hold.id == number), None)
            if not hold:
                raise RefusedError("There is no such legal hold. It may have been released already.")
            db.execute("DELETE FROM legal_holds WHERE id = ?", [number])
            return self._recorded(by, hold, "lifted")

    def _recorded(self, by: Person, hold: Hold, verdict: str) -> Hold:
        details = {"customer": hold.subject, "hold": hold.id}
        self.audit_log.record(by.name, "legal_hold", verdict, details=details, signer=by)
        return hold
