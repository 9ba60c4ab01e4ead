"""Legal holds: while one stands, nothing of that customer is erased, by hand or by the sweep."""

from datetime import datetime

from engine.base import InputError, Person, RefusedError, Role, Value, now
from engine.core import Service, needs
from engine.customers.register import CustomerId, CustomerRegister, one_line


class Hold(Value):
    id: int
    customer_id: CustomerId
    reason: str
    placed_by: str
    placed_at: datetime


class Holds(Service):
    register: CustomerRegister

    def held(self) -> set[int]:
        return {customer_id for (customer_id,) in self.store.db.execute("SELECT subject FROM legal_holds")}

    @needs(Role.ADMIN)
    def listing(self, by: Person, customer_id: int | None = None) -> list[Hold]:
        holds = map(Hold.model_validate, self.store.db.query("SELECT * FROM legal_holds ORDER BY id"))
        return [hold for hold in holds if customer_id in (None, hold.customer_id)]

    @needs(Role.ADMIN, atomic=True)
    def place(self, by: Person, customer_id: int, reason: str) -> Hold:
        """A customer can be under several holds, one for each matter, and each is released by itself."""
        self.register.expect(customer_id)
        if not (reason := one_line(reason)):
            raise InputError("A legal hold needs its reason, such as the number of the claim.")
        insert = "INSERT INTO legal_holds (subject, reason, placed_by, placed_at) VALUES (?, ?, ?, ?)"
        added = self.store.db.execute(insert, [customer_id, reason, by.name, now().isoformat()]).lastrowid
        self.register.record(by, "legal_hold", "placed", customer=customer_id, hold=added)
        return self.listing(by, customer_id)[-1]

    @needs(Role.ADMIN, atomic=True)
    def release(self, by: Person, number: int) -> Hold:
        if not (hold := next((hold for hold in self.listing(by) if hold.id == number), None)):
            raise RefusedError("There is no such legal hold. It may have been released already.")
        self.store.db.execute("DELETE FROM legal_holds WHERE id = ?", [number])
        self.register.record(by, "legal_hold", "lifted", customer=hold.customer_id, hold=number)
        return hold

    def copy(self, by: Person | None, source: int, target: int) -> None:
        added = self.store.db.execute(
            "INSERT INTO legal_holds (subject, reason, placed_by, placed_at)"
            " SELECT ?2, reason, placed_by, placed_at FROM legal_holds WHERE subject = ?1 AND (reason, placed_at)"
            " NOT IN (SELECT reason, placed_at FROM legal_holds WHERE subject = ?2) RETURNING id",
            [source, target],
        )
        for (hold,) in added.fetchall():
            self.register.record(by, "legal_hold", "placed", customer=target, hold=hold)
