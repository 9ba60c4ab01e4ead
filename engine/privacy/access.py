"""Everything held on one person, and handing it to them as a file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from engine.base import ConflictError, Person, Value, now
from engine.core import Service, needs
from engine.core.workflow.module import Workflows
from engine.core.workflow.personal_data import Handling, Held, HeldCase
from engine.customers import names, senders
from engine.customers.consent import FRONT_DESK, Consent, Consents
from engine.customers.contacts import Suggestion, suggestions
from engine.customers.holds import Holds
from engine.customers.links import NOBODYS, Links, Unlinked
from engine.customers.register import CustomerRegister, same_contact
from engine.formats.message import Message
from engine.policy.rules import Policies
from engine.privacy.customer_search import Customer, Customers, contact_finder, name_finder
from engine.privacy.hiding import HIDDEN, Hider
from engine.runtime import Runtime
from engine.store import exports

Doubt = Unlinked | Literal["other_customer", "not_on_record", "other_name"]


class Source(Value):
    """The cases that came from one address under one name."""

    address: str
    name: str
    cases: tuple[str, ...]
    doubts: tuple[Doubt, ...]

    @property
    def is_shared(self) -> bool:
        return not {"no_reply", "form", "office", "team", "marked", "names", "split"}.isdisjoint(self.doubts)


def sources(links: Links, customer_id: int, cases: Sequence[Held]) -> Iterator[Source]:
    """Whose messages a record holds, for staff to see before its access report is written."""
    contacts, known = links.register.contacts(customer_id), links.register.names(customer_id)
    found = defaultdict[tuple[str, str, tuple[Doubt, ...]], list[str]](list)
    for held in cases:
        message, name = held.message, senders.name_of(held)
        key = senders.address_of(message.sender).key
        doubts: list[Doubt] = [why] if (why := links.unlinked(message)) else []
        if key and not any(same_contact(key, each) for each in contacts):
            others = set(links.register.owners(key)) - {customer_id}
            doubts += ["other_customer"] if others else [] if why else ["not_on_record"]
        if name and why != "forwarded":
            known = known or [name]
            doubts += ["other_name"] if all(names.differ(name, each) for each in known) else []
        found[key, name, tuple(doubts)].append(held.case.id)
    for (key, name, flagged), ids in found.items():
        yield Source(address=key, name=name, cases=tuple(ids), doubts=flagged)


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
    workflows: Workflows
    customers: Customers
    links: Links
    register: CustomerRegister
    consents: Consents
    holds: Holds
    policies: Policies
    runtime: Runtime

    @needs(*FRONT_DESK)
    def dossier(self, by: Person, customer_id: int, *, elsewhere: bool = True) -> Dossier:
        """`elsewhere` reads every case in the workspace, so a screen may leave it for a second call."""
        customer, cases, staff = self.customers.get(by, customer_id), self._held(customer_id), self._staff()
        self.audit_log.note_read(by, "customer_read", customer=customer_id)
        return Dossier(
            organisation=self.settings.organisation,
            made_at=now(),
            made_by=by.name,
            customer=customer,
            consents=tuple(self.consents.lines(customer_id)),
            retention_days=self.policies.active().privacy.retention_days,
            on_hold=customer_id in self.holds.held(),
            cases=tuple(each.case.but(handling=self._handling(each.case.id, staff)) for each in cases),
            sources=tuple(sources(self.links, customer_id, cases)),
            suggestions=tuple(suggestions(self.links, customer_id)),
            elsewhere=self.elsewhere(by, customer_id) if elsewhere else (),
        )

    @needs(*FRONT_DESK)
    def elsewhere(self, by: Person, customer_id: int) -> tuple[Elsewhere, ...]:
        customer = self.customers.get(by, customer_id)
        full = [name for name in customer.names if len(name.split()) > 1]  # a lone first name fits half the town
        mentions = self.customers.mentions([*map(name_finder, full), *map(contact_finder, customer.contacts)])
        cases = [self.workflows.case(mention.case) for mention in mentions if mention.customer_id != customer_id]
        return tuple(Elsewhere(id=case.id, state=case.state, received=case.created_at) for case in reversed(cases))

    @needs(*FRONT_DESK)
    def report(self, by: Person, customer_id: int, seen: Dossier | None = None) -> Dossier:
        """What the customer may be given. `seen` refuses if the messages are no longer those that staff were shown."""
        held = self.dossier(by, customer_id)
        _expect_cases(seen or held, held.cases)
        return self._for_the_customer(held)

    @needs(*FRONT_DESK, atomic=True)
    def export(self, by: Person, path: Path, page: str, seen: Dossier) -> None:
        """`page` words the report `seen`. It comes to be with its signed record, which a failed write rolls back."""
        self.register.expect(customer_id := seen.customer.number)  # they may have been erased meanwhile
        _expect_cases(seen, [each.case for each in self._held(customer_id)])
        details = {"customer": customer_id, "cases": len(seen.cases), "elsewhere": len(seen.elsewhere)}
        self.audit_log.record(by.name, "access_export", "done", details=details, signer=by)
        exports.save(path, page, self.store.home)

    def _for_the_customer(self, held: Dossier) -> Dossier:
        """Without other people's details."""
        customer, privacy, runtime = held.customer, self.policies.active().privacy, self.runtime
        found = {each.case.id: each.redaction for each in self._held(customer.number)}
        letters = [Held(case, found.get(case.id)) for case in held.cases]
        foreign = {"other_name", "other_customer", "forwarded"}
        own = [*customer.names, *(source.name for source in held.sources if foreign.isdisjoint(source.doubts))]
        hider = Hider(
            detect=lambda text: runtime.detector.find(text, privacy.patterns, privacy.never_hide),
            health=lambda text: runtime.assessor.by_words(text).health,
            names=[name for name in own if names.words(name)],
            contacts=customer.contacts,
            staff=[held.organisation, *self._staff()],
            office=self.links.office(),
        )
        # Messages first: they show which numbers and addresses are the customer's own.
        texts = [self._own_text(hider, each) for each in letters]
        found_in = ((each.message.text, each.redaction.spans if each.redaction else ()) for each in letters)
        known = list(dict.fromkeys(detail for each in found_in for detail in hider.details_of_others(*each)))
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
            theirs=bool(written_from and self.register.owners(written_from)),
        )

    def _shown(self, hider: Hider, case: HeldCase, text: str, known: Sequence[str]) -> HeldCase:
        message, address = case.message, senders.address_of(case.message.sender)
        theirs = address.key and hider.is_own_contact(address.key)
        plain = theirs or (address.key and self.links.box(address.key) in NOBODYS)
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

    def _held(self, customer_id: int) -> list[Held]:
        """Of every workflow, the oldest first."""
        found: dict[int, Held] = {}
        for cases, data in self.workflows.with_customers():
            found |= {case.number: data.held(case) for case in cases.about(customer_id)}
        return [found[number] for number in sorted(found)]

    def _staff(self) -> set[str]:
        return {name for (name,) in self.store.db.execute("SELECT name FROM users")}

    def _handling(self, case_id: str, staff: set[str]) -> tuple[Handling, ...]:
        return tuple(
            Handling(at=datetime.fromisoformat(record.time), by=record.actor, step=record.step, verdict=record.verdict)
            for record in reversed(self.audit_log.records(case=case_id))
            if record.actor in staff
        )


def _expect_cases(seen: Dossier, cases: Sequence[HeldCase]) -> None:
    if [case.id for case in seen.cases] != [case.id for case in cases]:
        raise ConflictError("This customer's cases have changed. Read the list again before you export.")
