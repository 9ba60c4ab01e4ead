"""What staff decide about a contact: it is this customer's, it is not, or many people write through it."""

from collections.abc import Iterator
from typing import Any

from engine.base import STAFF, ConflictError, InputError, Person, RefusedError, Role, Value
from engine.core import Service, needs
from engine.core.workflow import Case, Cases, Outcome
from engine.customers import senders
from engine.customers.consent import FRONT_DESK, Consents
from engine.customers.links import NOBODYS, Links, Sharing, Unlinked
from engine.customers.register import CustomerRegister, as_contact, one_line, same_contact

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


class Filing(Value):
    """Whose record a case is on."""

    customer_id: int | None
    address: str
    reply_to: str  # the contact to which its reply could go instead, if any


class Shared(Value):
    address: str
    why: Sharing
    cases: int


def suggestions(links: Links, customer_id: int) -> Iterator[Suggestion]:
    """Newest first, each contact once."""
    query = f"{_SUGGESTED} WHERE case_number IN (SELECT number FROM cases WHERE subject = ?1) OR s.subject = ?1"
    rows = links.store.db.execute(f"{query} ORDER BY place DESC", [customer_id]).fetchall()
    settled = [*links.register.contacts(customer_id), *(contact for _, _, contact, declined, _ in rows if declined)]
    for _, number, contact, _, _ in rows:
        if not any(same_contact(contact, each) for each in settled) and links.box(contact) not in NOBODYS:
            settled.append(contact)
            owner = next((each for each in links.register.owners(contact) if each != customer_id), None)
            case = links.case_id(number) if number else ""
            yield Suggestion(customer=customer_id, contact=contact, case=case, owner=owner)


def sender_of(links: Links, case: Case[Any]) -> Sender:
    if case.customer_id is None:
        return Sender()
    key, contacts = senders.address_of(case.data.message.sender).key, links.register.contacts(case.customer_id)
    why = links.unlinked(case.data.message)
    if key in contacts and case.data.message.origin:
        why = None  # staff have confirmed where the reply goes
    here = links.store.column("SELECT contact FROM suggested_contacts WHERE case_number = ?", case.number)
    suggested = tuple(each for each in suggestions(links, case.customer_id) if each.contact in here) if here else ()
    reply_to = tuple(contacts) if key and key not in contacts and why and _may_readdress(links, case) else ()
    return Sender(address=key, unlinked=why, suggestions=suggested, reply_to=reply_to)


def _may_readdress(links: Links, case: Case[Any]) -> bool:
    """A signature covers the recipient, so nothing may have been released."""
    reply = case.data
    return "edit" in links.cases.workflow.allowed(case.state) and not (reply.signature or reply.sent_holding)


def key_of(text: str) -> str:
    if not (key := as_contact(one_line(text))):
        raise InputError("A contact must be an email address, a phone number or a handle such as @name.")
    return key


def taken_by(owner: int) -> RefusedError:
    return RefusedError("Customer {number} already has this contact. Open that record, or merge the two.", number=owner)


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
    links: Links
    cases: Cases[Any]
    register: CustomerRegister
    consents: Consents

    @needs(*FRONT_DESK)
    def suggested(self, by: Person, customer_id: int | None = None) -> list[Suggestion]:
        """One customer's, or else the newest MAX_LISTED of all."""
        if customer_id is not None:
            self.register.expect(customer_id)
            self.audit_log.note_read(by, "customer_read", customer=customer_id)
            return list(suggestions(self.links, customer_id))
        found: list[Suggestion] = []
        query = f"SELECT customer FROM ({_SUGGESTED}) WHERE NOT declined GROUP BY 1 ORDER BY max(place) DESC"
        for (customer,) in self.store.db.execute(query).fetchall():
            if customer and len(found) < MAX_LISTED:
                found += suggestions(self.links, customer)
        self.audit_log.note_search(by, "customer_search", list(dict.fromkeys(each.customer for each in found)))
        return found[:MAX_LISTED]

    @needs(*FRONT_DESK)
    def filing(self, by: Person, case_id: str) -> Filing:
        sender = sender_of(self.links, case := self.cases.get(case_id))
        best = min(sender.reply_to, key=lambda each: "@" not in each, default="")
        return Filing(customer_id=case.customer_id, address=sender.address, reply_to=best)

    @needs(*FRONT_DESK, atomic=True)
    def confirm(self, by: Person, customer_id: int, contact: str) -> int:
        """The contact is this customer's own. If it is on another record, a case of nobody's goes there."""
        links, found = self.links, self._waiting(customer_id, contact)
        others = {each.customer_id for each in links.sent_from(found.contact)} - {customer_id}
        if others and links.sharing(found.contact):
            raise RefusedError(
                "Several people write from {address}, so it does not show whose case this is. Attach the case to "
                "its customer, or mark the address as personal.",
                address=found.contact,
            )
        if found.owner is None:
            claim(links, by, found.contact)
            links.add_contact(by, customer_id, found.contact)
        elif links.is_bare(customer_id) and self.register.find(found.contact):
            (number,) = self.store.db.execute("SELECT number FROM cases WHERE subject = ?", [customer_id]).fetchone()
            links.move(by, number, found.owner)
            links.unite(by, customer_id, found.owner)
        else:
            raise taken_by(found.owner)
        self.consents.enforce(by, found.owner or customer_id)
        return found.owner or customer_id

    @needs(*FRONT_DESK, atomic=True)
    def decline(self, by: Person, customer_id: int, contact: str) -> None:
        self.store.db.execute(
            "UPDATE suggested_contacts SET declined = 1 WHERE contact = ?2"
            " AND (subject = ?1 OR case_number IN (SELECT number FROM cases WHERE subject = ?1))",
            [customer_id, self._waiting(customer_id, contact).contact],
        )
        self.register.record(by, "customer_change", customer=customer_id, names=0, contacts=0, declined=1)

    @needs(*STAFF, atomic=True)
    def readdress(self, by: Person, case_id: str, contact: str, seen: str | None = None) -> None:
        """The reply goes to one of the customer's own contacts, not back to a form or to whoever forwarded it."""
        key, case = key_of(contact), self.cases.get(case_id)
        if not _may_readdress(self.links, case):
            raise ConflictError("Case {case} is not waiting for this. Open it to see where it stands.", case=case.id)
        if seen not in (None, senders.address_of(case.data.message.sender).key):  # where the reply was shown to go
            raise ConflictError("Case {case} has just been changed by someone else. Read it again.", case=case.id)
        if not case.customer_id or key not in self.register.contacts(case.customer_id):
            raise InputError("A reply can go only to a contact on the customer's record. Confirm or add it first.")
        message, details = case.data.message, {"customer": case.customer_id, "readdressed": True}
        reply = case.data.but(message=message.but(sender=key, origin=message.origin or message.sender))
        outcome = Outcome(case.state, reply, "done", case.reasons, details=details)
        self.cases.commit(case, by.name, "assign", outcome, edits=True, signer=by)

    @needs(*FRONT_DESK)
    def shared(self, by: Person) -> list[Shared]:
        """The addresses of cases on file that identify nobody, the busiest first."""
        query = "SELECT contact, count(*) FROM case_senders GROUP BY 1 HAVING max(link != 'address') ORDER BY 2 DESC, 1"
        found = ((key, self.links.sharing(key), count) for key, count in self.store.db.execute(query).fetchall())
        return [Shared(address=key, why=why, cases=count) for key, why, count in found if why][:MAX_LISTED]

    @needs(*FRONT_DESK, atomic=True)
    def mark_shared(self, by: Person, address: str) -> int:
        """Takes the address off every record and its cases apart, and counts the cases that moved."""
        links, owners, moved = self.links, self.register.owners(key := key_of(address)), 0
        spellings = [each for owner in owners for each in self.register.contacts(owner) if same_contact(key, each)]
        for each in dict.fromkeys((key, *spellings)):
            if not links.marked(each):
                links.set_shared(by, each, shared=True)
            moved += links.take_apart(by, each)
            for owner in owners:
                links.drop_contact(by, owner, each)
        return moved

    @needs(*MERGERS, atomic=True)
    def mark_personal(self, by: Person, address: str) -> int:
        """Joins the cases that were written from the address, and counts those that moved."""
        if self.links.marked(key := key_of(address)) is not False:
            self.links.set_shared(by, key, shared=False)
        return self.links.bring_together(by, key)

    def _waiting(self, customer_id: int, contact: str) -> Suggestion:
        self.register.expect(customer_id)
        key = key_of(contact)
        for found in suggestions(self.links, customer_id):
            if same_contact(key, found.contact):
                return found
        raise InputError("This contact is not among the customer's suggestions. Someone may have settled it already.")
