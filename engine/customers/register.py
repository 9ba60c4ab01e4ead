"""The customer that a case is about, known by email address or phone number."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from email.utils import parseaddr
from typing import Annotated

from pydantic import AliasChoices, Field
from sqlite_utils import Database

from engine.base import InputError, Person, now
from engine.core import Service
from engine.core.tombstones import contact_mark
from engine.core.workflow.runner import SYSTEM
from engine.language.personal_data.secrets import drop_secrets

MAX_NOTE = 500
MIN_NATIONAL = 8  # digits: a shorter number has left out its area too
# Columns, and the JSON of commands, call it `subject`.
_EITHER = AliasChoices("customer_id", "subject")
CustomerId = Annotated[int, Field(validation_alias=_EITHER, serialization_alias="subject")]

PHONE = re.compile(r"[+(\d][\d\s()./+‐-―-]+")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.[^\s@]+|@\w[\w.]+")
# No country's code begins another's, so a number shows where its code ends.
_COUNTRY = re.compile(r"\+(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})")


def contact_key(text: str) -> str | None:
    """One spelling for an email address, a messenger handle or a phone number; None for anything else."""
    text = text.strip()
    if "@" in text:
        return (text if text.startswith("@") else parseaddr(text)[1]).casefold() or None
    digits = re.sub(r"\D", "", text)
    # The last ten digits are the same under +7, 8, +1 or no prefix at all.
    return digits[-10:] if len(digits) >= 7 else None


def exact_key(text: str) -> str | None:
    """As `contact_key`, but a phone number keeps its country where it shows one: +1 916… is not +7 916…."""
    key = contact_key(text)
    if not key or "@" in key:
        return key
    typed = re.sub(r"[^\d+]", "", text.replace("(0)", ""))
    digits = typed.replace("+", "")
    if typed.startswith(("+", "00")):
        return f"+{whole}" if len(whole := digits.removeprefix("00")) >= 7 else None
    if len(digits) == 11 and digits[0] in "178":
        return f"+{'1' if digits[0] == '1' else '7'}{digits[1:]}"
    # The zero stays where the rest would read as something else: 0151 12345678 is not +1 511 234 5678.
    return digits if re.fullmatch(r"0(?:[178]\d{10}|\d{6})", digits) else digits.removeprefix("0") or None


def same_contact(one: str, other: str) -> bool:
    """Of two exact keys. A number without its country may be the same as one with it."""
    short, long = (other, one) if one.startswith("+") else (one, other)
    if short == long or not (country := _COUNTRY.match(long)):
        return short == long
    return len(short) >= MIN_NATIONAL and long[country.end() :].lstrip("0") == short.lstrip("0")


def spellings(key: str, among: Iterable[str]) -> list[str]:
    """Those of these exact keys that are the same contact as `key`. An empty key is nobody's."""
    return [each for each in among if key and each and same_contact(key, each)]


def has_trunk_zero(typed: str) -> bool:
    return bool(re.match(r"[^\d+@]*0[1-9][^@]*$", typed))


def as_contact(text: str) -> str | None:
    """The exact key of what staff typed, if it is nothing but a contact."""
    address = text if text.startswith("@") else parseaddr(text)[1]
    return exact_key(text) if PHONE.fullmatch(text) or _EMAIL.fullmatch(address) else None


def one_line(text: str) -> str:
    """A line that staff type about a customer."""
    # A phone number copied from an address book brings invisible direction marks with it.
    text = " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())
    if len(text) > MAX_NOTE or not text.isprintable():
        raise InputError("Use plain text of up to {limit} characters.", limit=MAX_NOTE)
    return drop_secrets(text)


class CustomerRegister(Service):
    def find(self, contact: str) -> int | None:
        """None also for a number without its country that fits two customers."""
        owners = self.owners(contact)
        return owners[0] if len(owners) == 1 else None

    def mark(self, contact: str) -> str:
        """Stands for a contact where the contact itself must not be kept."""
        return contact_mark(self.store, exact_key(contact) or "")

    def owners(self, contact: str) -> list[int]:
        key = exact_key(contact)
        if not key:
            return []
        exact = (
            "SELECT subject FROM contacts WHERE contact = ? UNION ALL SELECT subject FROM contact_marks WHERE mark = ?"
        )
        if rows := self.store.db.execute(exact, [key, self.mark(key)]).fetchall():
            return [rows[0][0]]
        if "@" in key:
            return []
        query = "SELECT contact, subject FROM contacts WHERE contact LIKE ?"
        near = {owner for other, owner in self.store.db.execute(query, [f"%{key[-6:]}"]) if same_contact(key, other)}
        # Whoever gave these digits both bare and under another country is somebody else.
        foreign = (each for each in near for c in self.contacts(each) if key[0] == c[0] == "+" and c[-8:] == key[-8:])
        found = sorted(near - set(foreign))
        if not found and (country := _COUNTRY.match(key)):  # a restore may know the number only without its country
            query = "SELECT subject FROM contact_marks WHERE mark = ?"
            found = [owner for (owner,) in self.store.db.execute(query, [self.mark("0" + key[country.end() :])])]
        return found

    def contacts(self, customer_id: int) -> list[str]:
        return self.store.column("SELECT contact FROM contacts WHERE subject = ?", customer_id)

    def names(self, customer_id: int) -> list[str]:
        """The names that staff registered. Those in messages stay with their cases."""
        return self.store.column("SELECT name FROM subject_names WHERE subject = ?", customer_id)

    def identify(self, contacts: Sequence[str]) -> int:
        """The customer with the first of these contacts, else a new one who takes those not yet taken."""
        contacts = [contact for contact in contacts if exact_key(contact)]
        with self.store.transaction():
            customer_id = self.find(contacts[0]) if contacts else None
            if customer_id is None:
                insert = "INSERT INTO subjects (created_at) VALUES (?)"
                customer_id = int(self.store.db.execute(insert, [now().isoformat()]).lastrowid or 0)
            for contact in contacts:
                if self.find(contact) in (None, customer_id):
                    self.add_contact(customer_id, contact)
            return customer_id

    def add_contact(self, customer_id: int, contact: str) -> None:
        """The contact itself takes the place of its mark."""
        self.store.db.execute("INSERT OR IGNORE INTO contacts VALUES (?, ?)", [exact_key(contact), customer_id])
        self.store.db.execute("DELETE FROM contact_marks WHERE mark = ?", [self.mark(contact)])

    def remove_contact(self, customer_id: int, contact: str) -> bool:
        db, key = self.store.db, exact_key(contact)
        held = db.execute("DELETE FROM contacts WHERE subject = ? AND contact = ?", [customer_id, key]).rowcount
        query = "DELETE FROM contact_marks WHERE subject = ? AND mark = ?"
        return bool(held + db.execute(query, [customer_id, self.mark(contact)]).rowcount)

    def expect(self, customer_id: int) -> None:
        if not 0 < customer_id < 2**53 or not self.store.value("SELECT 1 FROM subjects WHERE id = ?", customer_id):
            raise InputError("There is no such customer.")

    def record(self, by: Person | None, step: str, verdict: str = "done", case: str = "", **details: object) -> None:
        """A change to the register: signed by the person, or else the program's own act."""
        self.audit_log.record(by.name if by else SYSTEM, step, verdict, case=case or None, details=details, signer=by)


def join(db: Database, duplicate: int, into: int) -> None:
    """Call in a transaction. Moves all that hangs on one customer to another, and deletes the first."""
    for table in db.tables:
        if table.columns_dict.get("subject") is int:  # a text one is a subject line
            db.execute(f"UPDATE OR REPLACE [{table.name}] SET subject = ? WHERE subject = ?", [into, duplicate])
    db.execute("DELETE FROM subjects WHERE id = ?", [duplicate])
