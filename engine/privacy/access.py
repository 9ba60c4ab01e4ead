"""Everything held on one person, and handing it to them as a file."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from engine.base.errors import ConflictError
from engine.base.person import Person
from engine.base.values import Value, now
from engine.core.service import Core, Service
from engine.core.workflow.module import Workflows
from engine.core.workflow.personal_data import Handling, Held, HeldCase
from engine.customers import names, rights, senders
from engine.customers.consent import Consent
from engine.customers.contacts import Suggestion, suggestions
from engine.customers.links import NOBODYS
from engine.formats.message import Message
from engine.policy.rules import Policies
from engine.privacy.customer_search import Customer, Customers, contact_finder, name_finder
from engine.privacy.hiding import HIDDEN, Hider
from engine.privacy.sources import Source, sources
from engine.runtime import Runtime
from engine.store import exports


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
    def __init__(
        self, core: Core, workflows: Workflows, customers: Customers, policies: Policies, runtime: Runtime
    ) -> None:
        super().__init__(core)
        self.workflows, self.customers, self.policies, self.runtime = workflows, customers, policies, runtime

    def dossier(self, by: Person, subject: int, *, elsewhere: bool = True) -> Dossier:
        """`elsewhere` reads every case in the workspace, so a screen may leave it for a second call."""
        customer, db = self.customers.get(by, subject), self.store.db
        cases, links = self._held(subject), self.customers.links
        self.audit_log.note_read(by, "customer_read", customer=subject)
        staff = {name for (name,) in db.execute("SELECT name FROM users")}
        return Dossier(
            organisation=self.settings.organisation,
            made_at=now(),
            made_by=by.name,
            customer=customer,
            consents=tuple(self.customers.consents.lines(subject)),
            retention_days=self.policies.active().privacy.retention_days,
            on_hold=rights.is_held(self.customers.consents, subject),
            cases=tuple(each.case.but(handling=self._handling(each.case.id, staff)) for each in cases),
            sources=tuple(sources(links, subject, cases)),
            suggestions=tuple(suggestions(links, subject)),
            elsewhere=self.elsewhere(by, subject) if elsewhere else (),
        )

    def elsewhere(self, by: Person, subject: int) -> tuple[Elsewhere, ...]:
        customer = self.customers.get(by, subject)
        full = [name for name in customer.names if len(name.split()) > 1]  # a lone first name fits half the town
        mentions = self.customers.mentions([*map(name_finder, full), *map(contact_finder, customer.contacts)])
        cases = [self.workflows.case(mention.case) for mention in mentions if mention.subject != subject]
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
            current = [each.case.id for each in self._held(subject)]
            if any(current != [case.id for case in each.cases] for each in (held, seen or held)):
                raise ConflictError("This customer's cases have changed. Read the list again before you export.")
            details = {"customer": subject, "cases": len(dossier.cases), "elsewhere": len(dossier.elsewhere)}
            self.audit_log.record(by.name, "access_export", "done", details=details, signer=by)
            exports.save(path, html, self.store.home)
        return dossier

    def _for_the_customer(self, held: Dossier) -> Dossier:
        """Without other people's details."""
        customer, privacy, runtime = held.customer, self.policies.active().privacy, self.runtime
        found = {each.case.id: each.redaction for each in self._held(customer.number)}
        letters = [Held(case, found.get(case.id)) for case in held.cases]
        own = [*customer.names]
        for source in held.sources:
            if not {"other_name", "other_customer", "forwarded"} & set(source.doubts):
                own.append(source.name)
        hider = Hider(
            detect=lambda text: runtime.detector.find(text, privacy.patterns, privacy.never_hide),
            health=lambda text: runtime.assessor.by_words(text).health,
            names=[name for name in own if names.words(name)],
            contacts=customer.contacts,
            staff=[held.organisation, *(name for (name,) in self.store.db.execute("SELECT name FROM users"))],
            office=self.customers.links.office(),
        )
        # Messages first: they show which numbers and addresses are the customer's own.
        texts = [self._own_text(hider, each) for each in letters]
        known = [
            detail
            for each in letters
            for detail in hider.details_of_others(each.message.text, each.redaction.spans if each.redaction else ())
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

    def _own_text(self, hider: Hider, letter: Held) -> str:
        message = letter.message
        written_from = senders.address_of(message.origin or message.sender).key
        return hider.message(
            message.text,
            letter.redaction.spans if letter.redaction else (),
            forwarded=senders.is_forwarded(message, hider.office),
            theirs=bool(written_from and self.customers.register.owners(written_from)),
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

    def _held(self, subject: int) -> list[Held]:
        """Of every workflow, the oldest first."""
        found = {
            c.number: data.held(c) for cases, data in self.workflows.with_customers() for c in cases.about(subject)
        }
        return [found[number] for number in sorted(found)]

    def _handling(self, case_id: str, staff: set[str]) -> tuple[Handling, ...]:
        return tuple(
            Handling(at=datetime.fromisoformat(record.time), by=record.actor, step=record.step, verdict=record.verdict)
            for record in reversed(self.audit_log.records(case=case_id))
            if record.actor in staff
        )
