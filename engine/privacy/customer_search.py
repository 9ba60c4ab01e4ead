"""Finding a person, in the register of customers and in the text of every case, and keeping that register."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from os.path import commonprefix

from engine.base import ConflictError, InputError, Person, RefusedError, Role, Value
from engine.core import Service, needs
from engine.core.notices import Notice
from engine.core.workflow import Cases
from engine.core.workflow.module import Workflows
from engine.customers import senders
from engine.customers.consent import FRONT_DESK, Consents
from engine.customers.contacts import MERGERS, claim, key_of, taken_by
from engine.customers.links import Links
from engine.customers.register import CustomerRegister, as_contact, one_line
from engine.language.personal_data.morphology import CYRILLIC, is_known, name_part, readings
from engine.privacy import link_upgrade, splitting
from engine.privacy.splitting import Split
from engine.replies import queries
from engine.replies.data import Reply
from kb.text import fold

MAX_FOUND = 200
MAX_NAME_WORDS = 6
MAX_NAMED = 10

_NUMBER = re.compile(r"[#№]? ?([0-9]{1,6})|[#№] ?([0-9]{1,15})")
_CASE = re.compile(r"[A-Z]-[0-9]+", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
_ENDING = "(?:ами|ах|ом|ем|ой|ей|ым|[аяуюеыиь])?"

Finder = Callable[[str], object]  # is true of a `_folded` text that holds what is looked for


class Customer(Value):
    number: int
    names: tuple[str, ...]  # those that staff registered, then those that their mail came under
    registered: tuple[str, ...]
    contacts: tuple[str, ...]
    cases: int
    latest: str  # the title of their last case, which is all there is to tell a nameless customer by
    withdrawn: bool

    @property
    def can_be_split(self) -> bool:
        return self.cases + len(self.contacts) + len(self.registered) > 1


class Match(Value):
    """`registered` says that the record itself fits. Otherwise `cases` only mention what was looked for."""

    customer: Customer | None  # None for a case that is linked to nobody
    registered: bool
    cases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Mention:
    case: str
    customer_id: int | None
    as_sender: bool


def _folded(text: str) -> str:
    return fold(unicodedata.normalize("NFC", text)).replace("’", "'")


def _forms(word: str) -> tuple[str, str]:
    """What every inflection of one word of a name starts with, and a pattern for them all."""
    if len(word) == 1:
        return word, rf"{word}\w*"
    if not CYRILLIC.search(word):
        word = word.removesuffix("'s")
        return word, re.escape(word)
    parses = [parse for parse in readings(word) if name_part(parse)] or readings(word)
    parses = [parse for parse in parses if "plur" not in parse.tag]  # or Иванов would be a form of Иван
    forms = {word} | {fold(form.word) for parse in parses for form in parse.lexeme if "plur" not in form.tag}
    patterns = sorted(map(re.escape, forms))
    if not is_known(word) or not any(map(name_part, parses)):  # the dictionary only guesses at a rare surname
        stem = re.sub(rf"(?<=\w{{3}}){_ENDING}$", "", word, count=1)
        forms.add(stem)
        patterns.append(re.escape(stem) + _ENDING)
    return commonprefix(list(forms)), f"(?:{'|'.join(patterns)})"  # noqa: RUF071 - letters, not paths


def name_finder(name: str) -> Finder:
    """Any two of the name's words side by side, in any order; the second may be only its initial."""
    words = _WORD.findall(_folded(name))[:MAX_NAME_WORDS]
    forms = [(word, *_forms(word)) for word in words]
    full = [form for form in forms if len(form[0]) > 1]
    if not full:
        return lambda text: False
    options = [full[0][2]] if len(forms) == 1 else []
    for (word, _, one), (other, _, two) in permutations(forms, 2):
        if len(word) > 1 or len(other) > 1:
            options.append(rf"{one}[\s,.]{{1,4}}(?:[\w-]{{1,30}}\.?\s)?{two}")
        if len(word) > 1:
            options += [rf"{one},?\s{other[0]}(?=\.)", rf"{other[0]}\.\s?(?:\w\.\s?)?{one}"]
    pattern = re.compile(rf"\b(?:{'|'.join(options)})\b")
    return lambda text: any(stem in text for _, stem, _ in full) and pattern.search(text)


def contact_finder(key: str) -> Finder:
    if "@" in key:
        pattern = re.compile(rf"(?<![\w+-])(?<!\w\.){re.escape(_folded(key))}(?![\w-]|\.\w)")
        return lambda text: "@" in text and pattern.search(text)
    return re.compile(r"[\s()./‐-―-]{0,3}".join(key.lstrip("+")[-10:]) + r"(?!\d)").search


class Customers(Service):
    links: Links
    cases: Cases[Reply]
    register: CustomerRegister
    consents: Consents
    workflows: Workflows

    def notices(self, by: Person) -> Iterator[Notice]:
        result = self.store.setting(link_upgrade.RESULT)
        if Role.ADMIN in by.roles and result and any(result.values()):
            yield Notice(
                "A customer is now known only by the address that they write from. Contacts taken off records: "
                "{contacts}. Cases moved to other records: {cases}. New records that kept a withdrawal or a legal "
                "hold: {protected}. Confirm the suggested contacts under Customers, or with `countersign customer "
                "suggestions`.",
                once=link_upgrade.RESULT,
                **result,
            )

    @needs(*FRONT_DESK)
    def resolve(self, by: Person, text: str) -> int:
        """The one customer that a customer number, email address, phone number or case number stands for."""
        text = one_line(text)
        if number := _NUMBER.fullmatch(text):
            self.register.expect(customer_id := int(number[1] or number[2]))
            return customer_id
        if _CASE.fullmatch(text):
            case = self.cases.get(text)
            if case.customer_id is None:
                raise RefusedError("Case {case} is not linked to a customer yet.", case=case.id)
            return case.customer_id
        if not (key := as_contact(text)):
            raise InputError("Name the customer by customer number, email address, phone number or case number.")
        owners = self.register.owners(text)
        if len(owners) > 1:
            numbers = ", ".join(map(str, owners))
            raise InputError("This phone number fits customers {numbers}. Use the customer number.", numbers=numbers)
        if not owners and (sent := self.links.sent_from(key)):
            raise InputError(
                "This address identifies nobody. Name the customer by one of its cases: {cases}.",
                cases=", ".join(self.links.case_id(each.number) for each in sent[-MAX_NAMED:]),
            )
        if not owners:
            raise InputError("There is no such customer.")
        return owners[0]

    @needs(*FRONT_DESK)
    def get(self, by: Person, customer_id: int) -> Customer:
        self.register.expect(customer_id)
        return self._customer(customer_id)

    @needs(*FRONT_DESK)
    def find(self, by: Person, text: str) -> list[Match]:
        """Up to MAX_FOUND: records that fit, then mentions, newest first. With no text, the newest customers."""
        text, db = one_line(text), self.store.db
        mentions: list[Mention] = []
        if not text:
            fitting = {n for (n,) in db.execute("SELECT id FROM subjects ORDER BY id DESC LIMIT ?", [MAX_FOUND])}
        elif _NUMBER.fullmatch(text) or _CASE.fullmatch(text):
            try:
                fitting = {self.resolve(by, text)}
            except InputError:
                fitting = set()
        else:
            key = as_contact(text)
            finder = contact_finder(key) if key else name_finder(text)
            query = "SELECT subject, contact FROM contacts" if key else "SELECT subject, name FROM subject_names"
            fitting = {owner for owner, value in db.execute(query) if finder(_folded(value))}
            mentions = self.mentions([finder])
            if key:  # a sender that identifies nobody is only a mention
                fitting |= set(self.register.owners(key))
            else:
                writers = {mention.customer_id for mention in mentions if mention.as_sender and mention.customer_id}
                fitting |= {each for each in writers if any(finder(_folded(n)) for n in self._customer(each).names)}
        found: dict[int | str, list[str]] = {each: [] for each in sorted(fitting, reverse=True)}
        for mention in mentions:
            found.setdefault(mention.customer_id or mention.case, []).append(mention.case)
        self.audit_log.note_search(by, "customer_search", list(found)[:MAX_FOUND])
        return [
            Match(customer=self._customer(who) if isinstance(who, int) else None, registered=who in fitting, cases=ids)
            for who, ids in [(who, tuple(ids)) for who, ids in found.items()][:MAX_FOUND]
        ]

    def mentions(self, finders: Sequence[Finder]) -> list[Mention]:
        """Reads every case, newest first: an index of names would be one more place to erase them from."""
        found = {}
        for cases, data in self.workflows.with_customers() if finders else ():
            for each in data.searchable():
                sender, text = _folded(each.sender), _folded("\n|\n".join(each.texts))
                as_sender = any(finder(sender) for finder in finders)
                if as_sender or any(finder(text) for finder in finders):
                    found[each.number] = Mention(f"{cases.workflow.prefix}-{each.number}", each.customer_id, as_sender)
        return [found[number] for number in sorted(found, reverse=True)]

    @needs(*FRONT_DESK, atomic=True)
    def add(self, by: Person, name: str = "", contacts: Sequence[str] = (), *, to: int | None = None) -> Customer:
        """A new customer, such as one who signs a consent before they ever write; or more details for `to`."""
        name, contacts = one_line(name), [key_of(contact) for contact in contacts if one_line(contact)]
        if not name and not contacts:
            raise InputError("Give a name, an email address or a phone number.")
        if taken := [owner for contact in contacts for owner in self.register.owners(contact) if owner != to]:
            raise taken_by(taken[0])
        self.register.expect(customer_id := self.register.identify([]) if to is None else to)
        for contact in contacts:
            claim(self.links, by, contact)
            self.register.add_contact(customer_id, contact)
        if name:
            self.store.db.execute("INSERT OR IGNORE INTO subject_names VALUES (?, ?)", [customer_id, name])
        details = {"customer": customer_id, "names": int(bool(name)), "contacts": len(contacts)}
        self.audit_log.record(by.name, "customer_add" if to is None else "customer_change", "done", details=details)
        return self._customer(customer_id)

    @needs(*FRONT_DESK, atomic=True)
    def remove(self, by: Person, customer_id: int, detail: str) -> Customer:
        """Takes a wrong or outdated name or contact off the record. Messages stay as they were written."""
        db, row = self.store.db, [customer_id, detail := one_line(detail)]
        names = db.execute("DELETE FROM subject_names WHERE subject = ? AND name = ?", row).rowcount
        contacts = db.execute("DELETE FROM contacts WHERE subject = ? AND contact = ?", row).rowcount
        contacts = int(bool(as_contact(detail) and self.register.remove_contact(customer_id, detail)) or contacts)
        if not names and not contacts:
            raise InputError("The record has no such name or contact. One that came with a message stays with it.")
        details = {"customer": customer_id, "names": -names, "contacts": -contacts}
        self.audit_log.record(by.name, "customer_change", "done", details=details)
        return self._customer(customer_id)

    @needs(*MERGERS, atomic=True)
    def merge(self, by: Person, duplicate: int, into: int) -> Customer:
        """Two records are one person. Cases, consents and holds all move, and the later word on consent stands."""
        self.register.expect(duplicate)
        self.register.expect(into)
        if duplicate == into:
            raise InputError("These are the same record. Choose two different customers.")
        self.links.unite(by, duplicate, into)
        self.consents.enforce(by, into)
        return self._customer(into)

    @needs(*MERGERS, atomic=True)
    def split(self, by: Person, customer_id: int, parts: Split, seen: Customer | None = None) -> Customer:
        """One record is two people. Returns the new record, which takes `parts`."""
        if parts.holds != "both":
            self.users.require(by, Role.ADMIN)
        if seen not in (None, self.get(by, customer_id)):
            raise ConflictError("This customer's record has changed. Read it again before you split it.")
        return self._customer(splitting.split(self.links, by, customer_id, parts))

    def _mail_names(self, customer_id: int) -> Iterator[str]:
        """Not a forwarder's, a form's, or that of a relative whose message staff attached."""
        contacts = self.register.contacts(customer_id)
        for sender, link, written in dict.fromkeys(queries.senders_of(self.store, customer_id)):
            address = senders.address_of(sender or "")
            if link == "forwarded" or senders.names_a_form(address.name):
                continue
            if not address.key or address.key in contacts:
                yield address.name
            elif link == "address":  # staff took the address off the record, or attached another customer's case
                yield "" if self.register.owners(address.key) else address.name
            elif link != "apart" or not self.links.box(address.key):
                yield written or ""

    def _customer(self, customer_id: int) -> Customer:
        query = "SELECT title FROM cases WHERE subject = ? ORDER BY number"
        cases, signed = self.store.db.execute(query, [customer_id]).fetchall(), self._mail_names(customer_id)
        names = self.register.names(customer_id)
        return Customer(
            number=customer_id,
            names=tuple(dict.fromkeys(filter(None, (*names, *signed)))),
            registered=tuple(names),
            contacts=tuple(self.register.contacts(customer_id)),
            cases=len(cases),
            latest=cases[-1][0] if cases else "",
            withdrawn=self.consents.is_withdrawn(customer_id),
        )
