"""What staff decide about a contact: it is this customer's, it is not, or many people write through it."""

from collections.abc import Iterator
from typing import Any

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.person import DRAFTERS, RELEASERS, Person, Role
from engine.base.values import Value
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.workflow.definition import Case, Outcome
from engine.customers import senders
from engine.customers.consent import FRONT_DESK
from engine.customers.links import NOBODYS, Links, Sharing, Unlinked
from engine.customers.register import as_contact, note, same_contact
from engine.customers.rights import record

MERGERS = (Role.APPROVER, Role.ADMIN)
MAX_LISTED = 200

_SUGGESTED = (
    "SELECT coalesce(cases.subject, s.subject) AS customer, case_number, contact, declined, s.rowid AS place"
    " FROM suggested_contacts AS s LEFT JOIN cases ON number = case_number"
)


class Suggestion(Value):
    customer: int
    contact: str
    case: str  # empty if it has been erased
    owner: int | None  # another customer, who has this contact on their record


class Sender(Value):
    """What staff are told of a case's sender."""

    address: str = ""
    unlinked: Unlinked | None = None  # why it identifies nobody
    suggestions: tuple[Suggestion, ...] = ()
    reply_to: tuple[str, ...] = ()  # the customer's contacts, to which the reply could go instead


class Shared(Value):
    address: str
    why: Sharing
    cases: int


def suggestions(links: Links, subject: int) -> Iterator[Suggestion]:
    """Newest first, each contact once."""
    query = f"{_SUGGESTED} WHERE case_number IN (SELECT number FROM cases WHERE subject = ?1) OR s.subject = ?1"
    rows = links.store.db.execute(f"{query} ORDER BY place DESC", [subject]).fetchall()
    settled = [*links.register.contacts(subject), *(contact for _, _, contact, declined, _ in rows if declined)]
    for _, number, contact, _, _ in rows:
        if not any(same_contact(contact, each) for each in settled) and links.box(contact) not in NOBODYS:
            settled.append(contact)
            owner = next((each for each in links.register.owners(contact) if each != subject), None)
            yield Suggestion(
                customer=subject, contact=contact, case=links.case_id(number) if number else "", owner=owner
            )


def sender_of(links: Links, case: Case[Any]) -> Sender:
    if case.customer_id is None:
        return Sender()
    key, contacts = senders.address_of(case.data.message.sender).key, links.register.contacts(case.customer_id)
    why = links.unlinked(case.data.message)
    if key in contacts and case.data.message.origin:
        why = None  # staff have confirmed where the reply goes
    query = "SELECT contact FROM suggested_contacts WHERE case_number = ?"
    here = {contact for (contact,) in links.store.db.execute(query, [case.number])}
    return Sender(
        address=key,
        unlinked=why,
        suggestions=tuple(each for each in suggestions(links, case.customer_id) if each.contact in here)
        if here
        else (),
        reply_to=tuple(contacts) if key and key not in contacts and why and _may_readdress(links, case) else (),
    )


def _may_readdress(links: Links, case: Case[Any]) -> bool:
    """A signature covers the recipient, so nothing may have been released."""
    reply = case.data
    return "edit" in links.cases.workflow.allowed(case.state) and not (reply.signature or reply.sent_holding)


def key_of(text: str) -> str:
    if not (key := as_contact(note(text))):
        raise InputError("A contact must be an email address, a phone number or a handle such as @name.")
    return key


def claim(links: Links, by: Person, key: str) -> None:
    """Before staff put an address on a record. For a team's mailbox, that says that one customer uses it."""
    box = links.box(key)
    if box in NOBODYS:
        raise RefusedError(
            "Many people write through {address}, so it is nobody's. If that is wrong, mark it as personal first.",
            address=key,
        )
    if box:
        links.set_shared(by, key, shared=False)


class Contacts(Service):
    def __init__(self, core: Core, links: Links) -> None:
        super().__init__(core)
        self.links, self.register = links, links.register

    @needs(*FRONT_DESK)
    def suggested(self, by: Person, subject: int | None = None) -> list[Suggestion]:
        """One customer's, or else the newest MAX_LISTED of all."""
        if subject is not None:
            self.register.expect(subject)
            self.audit_log.note_read(by, "customer_read", customer=subject)
            return list(suggestions(self.links, subject))
        found: list[Suggestion] = []
        query = f"SELECT customer FROM ({_SUGGESTED}) WHERE NOT declined GROUP BY 1 ORDER BY max(place) DESC"
        for (customer,) in self.store.db.execute(query).fetchall():
            if customer and len(found) < MAX_LISTED:
                found += suggestions(self.links, customer)
        self.audit_log.note_search(by, "customer_search", list(dict.fromkeys(each.customer for each in found)))
        return found[:MAX_LISTED]

    def confirm(self, by: Person, subject: int, contact: str) -> int:
        """The contact is this customer's own. If it is on another record, a case of nobody's goes there."""
        links = self.links
        with self.store.transaction() as db:
            found = self._waiting(by, subject, contact)
            others = {each.subject for each in links.sent_from(found.contact)} - {subject}
            if others and links.sharing(found.contact):
                raise RefusedError(
                    "Several people write from {address}, so it does not show whose case this is. Attach the case to "
                    "its customer, or mark the address as personal.",
                    address=found.contact,
                )
            if found.owner is None:
                claim(links, by, found.contact)
                links.add_contact(by, subject, found.contact)
            elif links.is_bare(subject) and self.register.find(found.contact):
                (number,) = db.execute("SELECT number FROM cases WHERE subject = ?", [subject]).fetchone()
                links.move(by, number, found.owner)
                links.unite(by, subject, found.owner)
            else:
                raise RefusedError(
                    "Customer {number} already has this contact. Open that record, or merge the two.",
                    number=found.owner,
                )
            links.consents.enforce(by, found.owner or subject)
            return found.owner or subject

    def decline(self, by: Person, subject: int, contact: str) -> None:
        with self.store.transaction() as db:
            found = self._waiting(by, subject, contact)
            db.execute(
                "UPDATE suggested_contacts SET declined = 1 WHERE contact = ?2"
                " AND (subject = ?1 OR case_number IN (SELECT number FROM cases WHERE subject = ?1))",
                [subject, found.contact],
            )
            record(self.audit_log, by, "customer_change", customer=subject, names=0, contacts=0, declined=1)

    def readdress(self, by: Person, case_id: str, contact: str) -> None:
        """The reply goes to one of the customer's own contacts, not back to a form or to whoever forwarded it."""
        cases, key = self.links.cases, key_of(contact)
        with self.store.transaction():
            self.users.require(by, *RELEASERS, *DRAFTERS)
            case = cases.get(case_id)
            if not _may_readdress(self.links, case):
                raise ConflictError(
                    "Case {case} is not waiting for this. Open it to see where it stands.", case=case.id
                )
            if not case.customer_id or key not in self.register.contacts(case.customer_id):
                raise InputError("A reply can go only to a contact on the customer's record. Confirm or add it first.")
            message = case.data.message
            reply = case.data.but(message=message.but(sender=key, origin=message.origin or message.sender))
            details = {"customer": case.customer_id, "readdressed": True}
            outcome = Outcome(case.state, reply, "done", case.reasons, details=details)
            cases.commit(case, by.name, "assign", outcome, edits=True, signer=by)

    @needs(*FRONT_DESK)
    def shared(self, by: Person) -> list[Shared]:
        """The addresses of cases on file that identify nobody, the busiest first."""
        query = "SELECT contact, count(*) FROM case_senders GROUP BY 1 HAVING max(link != 'address') ORDER BY 2 DESC, 1"
        found = ((key, self.links.sharing(key), count) for key, count in self.store.db.execute(query).fetchall())
        return [Shared(address=key, why=why, cases=count) for key, why, count in found if why][:MAX_LISTED]

    def mark_shared(self, by: Person, address: str) -> int:
        """Takes the address off every record and its cases apart, and counts the cases that moved."""
        links, key = self.links, key_of(address)
        with self.store.transaction():
            self.users.require(by, *FRONT_DESK)
            owners = self.register.owners(key)
            spellings = [each for owner in owners for each in self.register.contacts(owner) if same_contact(key, each)]
            moved = 0
            for each in dict.fromkeys((key, *spellings)):
                if not links.marked(each):
                    links.set_shared(by, each, shared=True)
                moved += links.take_apart(by, each)
                for owner in owners:
                    links.drop_contact(by, owner, each)
            return moved

    def mark_personal(self, by: Person, address: str) -> int:
        """Joins the cases that were written from the address, and counts those that moved."""
        key = key_of(address)
        with self.store.transaction():
            self.users.require(by, *MERGERS)
            if self.links.marked(key) is not False:
                self.links.set_shared(by, key, shared=False)
            return self.links.bring_together(by, key)

    @needs(*FRONT_DESK)
    def _waiting(self, by: Person, subject: int, contact: str) -> Suggestion:
        self.register.expect(subject)
        key = key_of(contact)
        if found := next((each for each in suggestions(self.links, subject) if same_contact(key, each.contact)), None):
            return found
        raise InputError("This contact is not among the customer's suggestions. Someone may have settled it already.")
