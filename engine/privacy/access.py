"""Everything held on one person, and handing it to them as a file."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from engine import reports
from engine.people.person import Person
from engine.privacy.consent import Consent
from engine.privacy.customers import Customer, Customers, contact_finder, name_finder
from engine.replies import internal_notes
from engine.replies.context import Context
from engine.replies.data import Message
from engine.replies.internal_notes import InternalNote
from engine.values import Value, now
from engine.workflow.table import ERASED


class Handling(Value):
    at: datetime
    by: str
    step: str
    verdict: str


class HeldCase(Value):
    id: str
    state: str
    received: datetime
    basis: str | None
    message: Message
    reply: str  # empty while there is no answer
    holding: str  # what went while a medical question waited
    rejection: str
    second_look: str  # what an approver found wrong after sending
    example: str  # the question that the search has learned from this case
    internal_notes: tuple[InternalNote, ...]
    kinds: dict[str, int]
    handling: tuple[Handling, ...]  # what people did, oldest first


class Elsewhere(Value):
    """Someone else's case that names this person. Its text is that other person's data, so it is not here."""

    id: str
    state: str
    received: datetime


class Dossier(Value):
    organisation: str
    made_at: datetime
    made_by: str
    customer: Customer
    consents: tuple[Consent, ...]
    retention_days: int
    on_hold: bool
    cases: tuple[HeldCase, ...]
    elsewhere: tuple[Elsewhere, ...]


class Access:
    def __init__(self, context: Context, customers: Customers) -> None:
        self.context, self.customers, self.cases, self.store = context, customers, context.cases, customers.store

    def dossier(self, by: Person, subject: int, *, elsewhere: bool = True) -> Dossier:
        """`elsewhere` reads every case in the workspace, so a screen may leave it for a second call."""
        customer, db = self.customers.get(by, subject), self.store.db
        query = "SELECT number FROM cases WHERE subject = ? AND workflow = ? AND state != ? ORDER BY number"
        numbers = db.execute(query, [subject, self.cases.workflow.name, ERASED]).fetchall()
        staff = {name for (name,) in db.execute("SELECT name FROM users")}
        return Dossier(
            organisation=self.context.settings.organisation,
            made_at=now(),
            made_by=by.name,
            customer=customer,
            consents=tuple(self.customers.consents.lines(subject)),
            retention_days=self.context.policies.active().privacy.retention_days,
            on_hold=bool(db.execute("SELECT 1 FROM legal_holds WHERE subject = ?", [subject]).fetchone()),
            cases=tuple(self._held(f"{self.cases.workflow.prefix}-{number}", staff) for (number,) in numbers),
            elsewhere=self.elsewhere(by, subject) if elsewhere else (),
        )

    def elsewhere(self, by: Person, subject: int) -> tuple[Elsewhere, ...]:
        customer = self.customers.get(by, subject)
        names = [name for name in customer.names if len(name.split()) > 1]  # a lone first name fits half the town
        mentions = self.customers.mentions([*map(name_finder, names), *map(contact_finder, customer.contacts)])
        cases = [self.cases.get(mention.case) for mention in list(mentions) if mention.subject != subject]
        return tuple(Elsewhere(id=case.id, state=case.state, received=case.created_at) for case in reversed(cases))

    def export(self, by: Person, subject: int, path: Path, render: Callable[[Dossier], str]) -> Dossier:
        """The signed record and the file come to be together: a failed write rolls the record back."""
        reports.check_target(path, self.store.home)
        dossier = self.dossier(by, subject)
        html = render(dossier)
        with self.store.transaction():
            self.customers.get(by, subject)  # they may have been erased meanwhile
            details = {"customer": subject, "cases": len(dossier.cases), "elsewhere": len(dossier.elsewhere)}
            self.cases.journal.record(by.name, "access_export", "done", details=details, signer=by)
            reports.save(path, html, self.store.home)
        return dossier

    def _held(self, case_id: str, staff: set[str]) -> HeldCase:
        case = self.cases.get(case_id)
        reply, records = case.data, reversed(self.cases.journal.records(case=case.id))
        note = self.store.db.execute("SELECT note FROM second_looks WHERE case_number = ?", [case.number]).fetchone()
        taught = self.store.db.execute("SELECT question FROM learned_examples WHERE case_number = ?", [case.number])
        health = reply.for_clinician or (reply.screening and reply.screening.health)
        return HeldCase(
            id=case.id,
            state=case.state,
            received=case.created_at,
            basis=reply.basis if reply.screening else None,  # the policy step decides it
            message=reply.message,
            reply=reply.text if reply.has_answer else "",
            holding=reply.sent_holding.text if reply.sent_holding else "",
            rejection=reply.rejection.reason if reply.rejection else "",
            second_look=note[0] if note else "",
            example=next((question or "" for (question,) in taught.fetchall()), ""),
            internal_notes=internal_notes.of_case(self.store, case.number),
            kinds=(reply.redaction.counts() if reply.redaction else {}) | ({"HEALTH": 1} if health else {}),
            handling=tuple(
                Handling(
                    at=datetime.fromisoformat(record.time), by=record.actor, step=record.step, verdict=record.verdict
                )
                for record in records
                if record.actor in staff
            ),
        )
