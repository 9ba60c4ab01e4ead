"""Splitting a record that is two people."""

from typing import Literal

from engine.base import InputError, Person, Value
from engine.customers import senders
from engine.customers.contacts import key_of
from engine.customers.links import Links
from engine.customers.register import one_line, spellings

Side = Literal["both", "old", "new"]


class Split(Value):
    """What goes to the new record. Left to the defaults, it gains no consent and loses no protection."""

    cases: tuple[str, ...] = ()
    contacts: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    consents: Literal["old", "new"] = "old"
    withdrawal: Side = "both"
    holds: Side = "both"


def split(links: Links, by: Person, customer_id: int, parts: Split) -> int:
    """Call in a transaction. Returns the new customer."""
    register, db = links.register, links.store.db
    own = {case.number: senders.address_of(case.data.message.sender).key for case in links.cases.about(customer_id)}
    held, registered = register.contacts(customer_id), register.names(customer_id)
    numbers = {links.cases.get(case).number for case in parts.cases}
    keys, names = set(map(key_of, parts.contacts)), set(map(one_line, parts.names))
    if not (numbers or keys or names):
        raise InputError("Choose the cases, contacts or names that belong to the other person.")
    if numbers - set(own) or names - set(registered) or not all(spellings(key, held) for key in keys):
        raise InputError("Something that you chose is not on this customer's record. Open the record and choose again.")
    # An address goes with its cases, or its next message would join the wrong person.
    staying = [key for number, key in own.items() if number not in numbers]
    keys |= {own[number] for number in numbers if own[number] and not spellings(own[number], staying)}
    contacts = {each for key in keys for each in spellings(key, held)}
    if (numbers, contacts, names) == (set(own), set(held), set(registered)):
        raise InputError("That is the whole record. Leave something to the first person.")

    other = links.branch(by, customer_id, protected=False)
    for contact in sorted(contacts):
        register.remove_contact(customer_id, contact)
        register.add_contact(other, contact)
    for name in names:
        db.execute("UPDATE subject_names SET subject = ? WHERE subject = ? AND name = ?", [other, customer_id, name])
    for number in sorted(numbers):
        links.move(by, number, other)
    _share_rights(links, by, customer_id, other, parts)
    for customer, sign in ((customer_id, -1), (other, 1)) if contacts or names else ():
        counts = {"names": sign * len(names), "contacts": sign * len(contacts)}
        register.record(by, "customer_change", "done", "", customer=customer, **counts)
    for customer in (customer_id, other):
        links.consents.enforce(by, customer)
    return other


def _share_rights(links: Links, by: Person, old: int, new: int, parts: Split) -> None:
    consents = links.consents
    # The consent that ended an earlier withdrawal may have been the other person's.
    copy = parts.withdrawal == "both" and (parts.consents == "old" or consents.is_withdrawn(old))
    doubted = parts.withdrawal == "both" and consents.lifted_by_a_merge(old)
    if parts.consents == "new":
        consents.move_lines(by, old, new, "given")
    if parts.withdrawal == "new":
        consents.move_lines(by, old, new, "withdrawn")
    elif copy or doubted:
        consents.copy_withdrawal(by, old, new)
    if doubted and not consents.is_withdrawn(old):
        consents.copy_withdrawal(by, old, old)
    if parts.holds != "old":
        links.holds.copy(by, old, new)
    for hold in links.holds.listing(by, old) if parts.holds == "new" else ():
        links.holds.release(by, hold.id)
