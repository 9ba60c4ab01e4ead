"""Everything held on one person, and handing it to them as a file."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from engine.base.errors import ConflictError
from engine.base.person import Person
from engine.base.values import Value, now
from engine.core.service import Core, Service
from engine.core.workflow.definition import Case
from engine.customers import names, rights, senders
from engine.customers.consent import Consent
from engine.customers.contacts import Suggestion, suggestions
from engine.customers.links import NOBODYS
from engine.formats.message import Message
from engine.privacy.customer_search import Customer, Customers, contact_finder, name_finder
from engine.privacy.hiding import HIDDEN, Hider
from engine.privacy.sources import Source, sources
from engine.replies import internal_notes
from engine.replies.context import Context
from engine.replies.data import Reply
from engine.replies.internal_notes import InternalNote
from engine.replies.workflow import is_closed_as_automatic, is_released
from engine.store import exports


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
    released: bool
    undelivered: datetime | None  # when a reply came back
    automatic: bool  # a machine wrote the message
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
    # For staff alone, and never in the report:
    sources: tuple[Source, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()


class Access(Service):
    def __init__(self, core: Core, context: Context, customers: Customers) -> None:
        super().__init__(core)
        self.context, self.customers, self.cases = context, customers, context.cases

    def dossier(self, by: Person, subject: int, *, elsewhere: bool = True) -> Dossier:
        """`elsewhere` reads every case in the workspace, so a screen may leave it for a second call."""
        customer, db = self.customers.get(by, subject), self.store.db
        cases, links = self.cases.about(subject), self.customers.links
        self.audit_log.note_read(by, "customer_read", customer=subject)
        staff = {name for (name,) in db.execute("SELECT name FROM users")}
        return Dossier(
            organisation=self.settings.organisation,
            made_at=now(),
            made_by=by.name,
            customer=customer,
            consents=tuple(self.customers.consents.lines(subject)),
            retention_days=self.context.policies.active().privacy.retention_days,
            on_hold=rights.is_held(self.customers.consents, subject),
            cases=tuple(self._held(case, staff) for case in cases),
            sources=tuple(sources(links, subject, cases)),
            suggestions=tuple(suggestions(links, subject)),
            elsewhere=self.elsewhere(by, subject) if elsewhere else (),
        )

    def elsewhere(self, by: Person, subject: int) -> tuple[Elsewhere, ...]:
        customer = self.customers.get(by, subject)
        full = [name for name in customer.names if len(name.split()) > 1]  # a lone first name fits half the town
        mentions = self.customers.mentions([*map(name_finder, full), *map(contact_finder, customer.contacts)])
        cases = [self.cases.get(mention.case) for mention in list(mentions) if mention.subject != subject]
        return tuple(Elsewhere(id=case.id, state=case.state, received=case.created_at) for case in reversed(cases))

    def export(
        self,
        by: Person,
        subject: int,
        path: Path,
        render: Callable[[Dossier], str],
        *,
        seen: Dossier | None = None,
    ) -> Dossier:
        """The signed record and the file come to be together: a failed write rolls the record back.

        `seen` refuses if the messages are no longer those that the person was shown.
        """
        exports.check_target(path, self.store.home)
        held = self.dossier(by, subject)
        dossier = self._for_the_customer(held)
        html = render(dossier)
        with self.store.transaction():
            self.customers.get(by, subject)  # they may have been erased meanwhile
            current = [case.id for case in self.cases.about(subject)]
            if any(current != [case.id for case in each.cases] for each in (held, seen or held)):
                raise ConflictError("This customer's cases have changed. Read the list again before you export.")
            details = {"customer": subject, "cases": len(dossier.cases), "elsewhere": len(dossier.elsewhere)}
            self.audit_log.record(by.name, "access_export", "done", details=details, signer=by)
            exports.save(path, html, self.store.home)
        return dossier

    def _for_the_customer(self, held: Dossier) -> Dossier:
        """Without other people's details."""
        context, customer = self.context, held.customer
        privacy, replies = context.policies.active().privacy, [self.cases.get(case.id).data for case in held.cases]
        own = [*customer.names]
        for source in held.sources:
            if not {"other_name", "other_customer", "forwarded"} & set(source.doubts):
                own.append(source.name)
        hider = Hider(
            detect=lambda text: context.runtime.detector.find(text, privacy.patterns, privacy.never_hide),
            health=lambda text: context.runtime.assessor.by_words(text).health,
            names=[name for name in own if names.words(name)],
            contacts=customer.contacts,
            staff=[held.organisation, *(name for (name,) in self.store.db.execute("SELECT name FROM users"))],
            office=self.customers.links.office(),
        )
        # Messages first: they show which numbers and addresses are the customer's own.
        texts = [self._own_text(hider, reply) for reply in replies]
        known = [
            detail
            for reply in replies
            for detail in hider.details_of_others(reply.message.text, reply.redaction.spans if reply.redaction else ())
        ]
        known = list(dict.fromkeys(known))
        return held.but(
            cases=tuple(self._shown(hider, case, text, known) for case, text in zip(held.cases, texts, strict=True)),
            consents=tuple(
                line.but(purpose=hider.line(line.purpose, known), evidence=hider.line(line.evidence, known))
                for line in held.consents
            ),
            sources=(),
            suggestions=(),
        )

    def _own_text(self, hider: Hider, reply: Reply) -> str:
        message = reply.message
        written_from = senders.address_of(message.origin or message.sender).key
        return hider.message(
            message.text,
            reply.redaction.spans if reply.redaction else (),
            forwarded=senders.is_forwarded(message, hider.office),
            theirs=bool(written_from and self.context.register.owners(written_from)),
        )

    def _shown(self, hider: Hider, case: HeldCase, text: str, known: Sequence[str]) -> HeldCase:
        message, address = case.message, senders.address_of(case.message.sender)
        theirs = address.key and hider.is_own_contact(address.key)
        plain = theirs or (address.key and self.customers.links.box(address.key) in NOBODYS)
        name = address.name if hider.is_own_name(address.name) else ""
        sender = f"{name} <{address.key}>" if name and plain else address.key if plain else name or HIDDEN
        others = theirs and senders.is_forwarded(message, hider.office)  # its subject is that of somebody's mail
        return case.but(
            message=Message(
                text=text,
                sender=sender if message.sender else "",
                subject=HIDDEN if others and message.subject else hider.line(message.subject, known),
                channel=message.channel,
                attachments=tuple(hider.file_name(each, known) for each in message.attachments),
                enclosed=tuple(hider.file_name(each, known) for each in message.enclosed),
            ),
            reply=hider.line(case.reply, known),
            holding=hider.line(case.holding, known),
            rejection=hider.remark(case.rejection, known),
            second_look=hider.remark(case.second_look, known),
            example=hider.remark(case.example, known),
            internal_notes=tuple(note.but(text=hider.remark(note.text, known)) for note in case.internal_notes),
        )

    def _held(self, case: Case[Reply], staff: set[str]) -> HeldCase:
        reply, records = case.data, reversed(self.audit_log.records(case=case.id))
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
            released=is_released(case),
            undelivered=reply.undelivered.at if reply.undelivered else None,
            automatic=is_closed_as_automatic(case),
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
