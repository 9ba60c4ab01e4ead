"""Links a case to a customer by the address that it was written from, and by nothing else.

Keeping two messages of one person apart costs a click. Joining two people's shows one the other's data.
These calls check no role and run in the caller's transaction. `by` is None where the program acts by itself.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from engine.base import Person
from engine.core import Core, Service, tombstones
from engine.core.workflow import Cases
from engine.customers import names, senders
from engine.customers.consent import Consents
from engine.customers.holds import Holds
from engine.customers.queries import Letters
from engine.customers.register import CustomerRegister, exact_key, has_trunk_zero, join, same_contact
from engine.customers.senders import Box, Letter, Office
from engine.formats.message import Message
from engine.store.connection import AMONG

MAX_SUGGESTED = 20  # of one case

Sharing = Box | Literal["marked", "names", "split"]
Unlinked = Sharing | Literal["no_sender", "forwarded", "relayed"]
# `forwarded`: the address is that of whoever passed the message on. `relayed`: the reply was asked for there.
Link = Literal["address", "apart", "forwarded", "relayed"]
# No customer reads these, so they are on no record. A team's or a family's mailbox may be.
NOBODYS = ("no_reply", "form", "office", "marked")

_OFFICES: dict[str, Office] = {}


@dataclass(frozen=True)
class Sent:
    """A case, among those from one address."""

    number: int
    customer_id: int
    name: str
    link: Link


class Links(Service):
    def __init__(
        self, core: Core, cases: Cases[Any], register: CustomerRegister, consents: Consents, holds: Holds
    ) -> None:
        super().__init__(core)
        self.cases, self.register, self.consents, self.holds = cases, register, consents, holds
        self._letters = Letters(cases)

    def office(self) -> Office:
        """Read once for each version of the knowledge base, whose name is the hash of its content."""
        if (version := self.store.setting("active_kb", "")) not in _OFFICES:
            query = "SELECT atom FROM versions, json_tree(content) WHERE kind = 'kb' AND sha256 = ? AND type = 'text'"
            pages = "\n".join(page for (page,) in self.store.db.execute(query, [version]))
            _OFFICES[version] = senders.office_in(pages)
        return _OFFICES[version]

    def marked(self, key: str) -> bool | None:
        """What staff said: shared, personal, or nothing."""
        shared = self.store.value("SELECT shared FROM shared_addresses WHERE mark = ?", self.register.mark(key))
        return None if shared is None else bool(shared)

    def box(self, key: str) -> Box | Literal["marked"] | None:
        if (marked := self.marked(key)) is not None:
            return "marked" if marked else None
        box = senders.box_of(key)
        return "office" if box in (None, "team") and self.office().has(key) else box

    def sharing(self, key: str, name: str = "") -> Sharing | None:
        """Why this address identifies nobody. `name` is one more that it has just come under."""
        if (box := self.box(key)) or self.marked(key) is False:
            return box
        direct = [each for each in self.sent_from(key) if each.link not in ("forwarded", "relayed")]
        if len({each.customer_id for each in direct if each.link == "address"}) > 1:
            return "split"  # staff have filed its messages under different customers
        seen = [*(each.name for each in direct), name]
        return "names" if names.several(seen) or any(map(names.is_joint, seen)) else None

    def unlinked(self, message: Message, name: str = "") -> Unlinked | None:
        """Why this message's sender identifies nobody."""
        if not (key := senders.address_of(message.sender).key):
            return "no_sender"
        if senders.is_forwarded(message, self.office()):
            return "forwarded"
        if names.is_joint(senders.address_of(message.sender).name) and self.marked(key) is None:
            return self.box(key) or "names"
        return self.box(key) or ("relayed" if senders.is_relayed(message) else self.sharing(key, name))

    def sent_from(self, key: str) -> list[Sent]:
        query = (
            "SELECT number, subject, name, link FROM case_senders JOIN cases ON number = case_number"
            " WHERE contact = ? AND subject IS NOT NULL ORDER BY number"
        )
        return [Sent(*row) for row in self.store.db.execute(query, [key])]

    def link(self, number: int, letter: Letter) -> None:
        """A case's first link."""
        key, name = senders.address_of(letter.message.sender).key, senders.name_of(letter)
        why = self.unlinked(letter.message, name)
        if why == "names":
            self.part_by_names(key)
            why = None if self._signed_by_its_owner(key, senders.signed_name(letter)) else why
        self.attach(number, self.register.identify([]) if why else self._writer(key, letter.message.sender))
        self.note_sender(number, letter, why)

    def note_sender(self, number: int, letter: Letter, why: Unlinked | None) -> None:
        if key := senders.address_of(letter.message.sender).key:
            origin = senders.address_of(letter.message.origin).key
            link: Link = "apart" if why else "address"
            if why == "forwarded" or senders.is_relayed(letter.message):
                link = "relayed" if why != "forwarded" and letter.message.origin and origin != key else "forwarded"
            row = [number, key, senders.name_of(letter), link]
            self.store.db.execute("REPLACE INTO case_senders VALUES (?, ?, ?, ?)", row)

    def suggest(self, number: int, letter: Letter) -> None:
        """The contacts in the text, and those in the headers that did not link the case."""
        message, spans = letter.message, letter.redaction.spans if letter.redaction else ()
        keys = [senders.address_of(header).key for header in (message.sender, message.origin)]
        keys += [
            exact_key(message.text[s.start : s.end]) or "" for s in spans if s.kind in ("EMAIL", "PHONE", "HANDLE")
        ]
        linked = self.store.value("SELECT contact FROM case_senders WHERE case_number = ? AND link = 'address'", number)
        if senders.is_relayed(message) and not message.origin:
            linked = keys[0]  # it only carried the message
        found = [key for key in dict.fromkeys(keys) if key and key != linked][:MAX_SUGGESTED]
        for key in found:
            if self.box(key) not in NOBODYS:
                insert = "INSERT OR IGNORE INTO suggested_contacts (case_number, contact) VALUES (?, ?)"
                self.store.db.execute(insert, [number, key])

    def concerned(self, letter: Letter) -> set[int]:
        """The customers whose withdrawal covers this message, whichever record it is filed under.

        They are those who may have written from its address, or may read the reply, and those who wrote through the
        same form or shared box under the same full name. A contact in its text has no say.
        """
        if not (withdrawn := set(self.store.column("SELECT DISTINCT subject FROM consents WHERE kind = 'withdrawn'"))):
            return set()
        found, name = set[int](), senders.name_of(letter)
        for header in (letter.message.sender, letter.message.origin):
            key, heading = senders.address_of(header)
            found |= self._namesakes(key, name, withdrawn) if key and names.is_full(name) else set()
            if not key or (box := self.box(key)) in NOBODYS:
                continue
            sent = [each for each in self.sent_from(key) if each.link != "forwarded" and each.customer_id in withdrawn]
            several = sent and self.sharing(key)
            unlinked = (each for each in sent if not box and (several or each.link != "address"))
            maybe = {each.customer_id for each in unlinked if each.link != "apart" or each.name or not name}
            query = f"SELECT subject, contact FROM contacts WHERE subject {AMONG}"
            held = self.store.db.execute(query, [json.dumps([*withdrawn])])
            spelt_otherwise = {owner for owner, each in held if senders.mailbox(each) == senders.mailbox(key)}
            for customer_id in {*self.register.owners(key), *spelt_otherwise, *maybe}:
                known = [each.name for each in sent if each.customer_id == customer_id and each.name]
                under_their_name = any(names.fits(heading, each) for each in known)
                if self.marked(key) is False or under_their_name or not names.stranger_to(name, known):
                    found.add(customer_id)
        return found & withdrawn

    def set_shared(self, by: Person | None, key: str, *, shared: bool) -> None:
        mark = self.register.mark(key)
        self.store.db.execute("REPLACE INTO shared_addresses VALUES (?, ?)", [mark, shared])
        self.register.record(by, "shared_address", mark=mark, shared=shared)

    def take_apart(self, by: Person | None, key: str) -> int:
        """Gives each case that this address had joined a record of its own, and counts those moved."""
        joined = defaultdict[int, list[Sent]](list)
        for each in self.sent_from(key):
            if each.link == "address":
                joined[each.customer_id].append(each)
        return sum(self.release(by, customer_id, sent, key) for customer_id, sent in joined.items())

    def release(self, by: Person | None, customer_id: int, sent: Sequence[Sent], key: str = "") -> int:
        """A case stays where staff put it, or where the record can only be its writer's."""
        loose = [each for each in sent if not self.by_hand(each.number)]
        registered = self.register.names(customer_id)
        total = self.store.value("SELECT count(*) FROM cases WHERE subject = ?", customer_id)
        staying = [
            each for each in loose if names.is_full(each.name) and any(names.fits(each.name, n) for n in registered)
        ]
        if total == len(loose) and not staying:
            others = set(self.register.contacts(customer_id)) - {key}
            bare = not (registered or others or self.consents.lines(customer_id))
            if bare or (total == 1 and not any(names.differ(loose[0].name, each) for each in registered)):
                staying = loose[:1]
        leaving = [each for each in loose if each not in staying]
        for each in leaving:
            self.move(by, each.number, self.branch(by, customer_id), "shared")
        for each in sent:
            self.relabel(each.number, "apart")
        return len(leaving)

    def part_by_names(self, key: str) -> int:
        """The address has come under two people's names. Only the cases under the first name stay together."""
        joined = [each for each in self.sent_from(key) if each.link == "address" and not self.by_hand(each.number)]
        first = next((each.name for each in joined if names.is_full(each.name)), "")
        first = first or next((each.name for each in joined if each.name), "")
        staying = [each for each in joined if names.fits(each.name, first)] or joined[:1]
        if names.several(each.name for each in staying):
            staying = staying[:1]
        leaving = [each for each in joined if each not in staying]
        for each in leaving:
            self.move(None, each.number, self.branch(None, each.customer_id), "names")
            self.relabel(each.number, "apart")
        return len(leaving)

    def bring_together(self, by: Person, key: str) -> int:
        """The address is one person's after all. A case that staff have placed meanwhile stays."""
        owner, moved = self.register.find(key), 0
        for each in self.sent_from(key):
            if each.link in ("forwarded", "relayed"):
                continue
            if each.customer_id != owner and self.is_bare(each.customer_id) and not self.by_hand(each.number):
                if owner is None:
                    self.add_contact(by, owner := each.customer_id, key)
                else:
                    self.move(by, each.number, owner, "personal")
                    self.unite(by, each.customer_id, owner)
                    moved += 1
            self.relabel(each.number, "address")
        if owner:
            self.consents.enforce(by, owner)
        return moved

    def is_bare(self, customer_id: int) -> bool:
        """One case's own record: nothing on it says who the person is."""
        total = self._letters.count_own(customer_id)
        marks = self.store.db.execute("SELECT 1 FROM contact_marks WHERE subject = ?", [customer_id]).fetchone()
        return total == 1 and not (marks or self.register.contacts(customer_id) or self.register.names(customer_id))

    def by_hand(self, number: int) -> bool:
        """Whether a person chose this case's customer. Where a rule moved it, the record has a `cause`."""
        query = (
            "SELECT json_extract(line, '$.details') FROM audit_log INDEXED BY audit_log_case"
            " WHERE case_id = ? AND step = 'assign' ORDER BY seq DESC LIMIT 1"
        )
        row = self.store.db.execute(query, [self.case_id(number)]).fetchone()
        return bool(row) and "cause" not in json.loads(row[0])

    def case_id(self, number: int) -> str:
        return f"{self.cases.workflow.prefix}-{number}"

    def relabel(self, number: int, link: Link) -> None:
        query = "UPDATE case_senders SET link = ? WHERE case_number = ? AND link NOT IN ('forwarded', 'relayed')"
        self.store.db.execute(query, [link, number])

    def branch(self, by: Person | None, source: int, *, protected: bool = True) -> int:
        """A new record, for something that leaves `source`."""
        other = self.register.identify([])
        self.register.record(by, "customer_split", customer=source, other=other)
        if protected:
            self.protect(by, source, other)
        return other

    def protect(self, by: Person | None, source: int, target: int) -> None:
        """When one record becomes two, nobody can tell whom a withdrawal or a hold was for, so both get it."""
        self.register.expect(target)
        if self.consents.is_withdrawn(source) and not self.consents.is_withdrawn(target):
            self.consents.copy_withdrawal(by, source, target)
        self.holds.copy(by, source, target)

    def attach(self, number: int, customer_id: int) -> None:
        """A server's report on the case's reply goes with it."""
        self.register.expect(customer_id)
        self._letters.attach(number, self.case_id(number), customer_id)

    def move(self, by: Person | None, number: int, customer_id: int, cause: str = "") -> None:
        self.attach(number, customer_id)
        (state,) = self.store.db.execute("SELECT state FROM cases WHERE number = ?", [number]).fetchone()
        details = {"customer": customer_id, "state": state} | ({"cause": cause} if cause else {})
        self.register.record(by, "assign", "done", self.case_id(number), **details)

    def add_contact(self, by: Person | None, customer_id: int, key: str) -> None:
        self.register.add_contact(customer_id, key)
        self.register.record(by, "customer_change", customer=customer_id, names=0, contacts=1)

    def drop_contact(self, by: Person | None, customer_id: int, key: str) -> None:
        if self.register.remove_contact(customer_id, key):
            self.register.record(by, "customer_change", customer=customer_id, names=0, contacts=-1)

    def unite(self, by: Person, duplicate: int, into: int) -> None:
        tombstones.merged(self.store, duplicate, into)
        join(self.store.db, duplicate, into)
        self.register.record(by, "customer_merge", customer=into, duplicate=duplicate)

    def _namesakes(self, key: str, name: str, among: set[int]) -> set[int]:
        """Those with a case under this full name that came from the address, or through it."""
        found = set()
        for customer_id, theirs, link, *headers in self._letters.headers(among):
            if names.is_full(theirs) and names.fits(name, theirs):
                sender, origin = map(senders.address_of, headers)
                carriers = link == "forwarded" and names.fits(theirs, sender.name)  # the name of who passed it on
                found |= {customer_id} if key in (sender.key, origin.key) and not carriers else set()
        return found

    def _signed_by_its_owner(self, key: str, signed: str) -> bool:
        """Of an address that others use too. The header does not tell, since they all write under it."""
        owner = self.register.find(key)
        sent = [each for each in self.sent_from(key) if each.name]
        own = [each.name for each in sent if each.customer_id == owner]
        others = [each.name for each in sent if any(names.differ(each.name, name) for name in own)]
        fitting = partial(names.fits, signed)
        return bool(own) and all(map(fitting, own)) and not any(map(fitting, others))

    def _writer(self, key: str, typed: str) -> int:
        """07700 900456 may be +44 7700 900456. It is not +1 770 090 0456: that country dials no zero first."""
        owner = self.register.find(key)
        if owner is None or key in (held := self.register.contacts(owner)):
            return self.register.identify([key])
        spellings = [typed, *self._letters.senders(owner)]
        zero = any(has_trunk_zero(each) and same_contact(key, senders.address_of(each).key) for each in spellings)
        if zero and any(each.startswith(("+1", "+7")) and same_contact(key, each) for each in (key, *held)):
            owner = self.register.identify([])
        self.register.add_contact(owner, key)
        return owner
