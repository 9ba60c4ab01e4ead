"""The customer that a case is about, known by email address or phone number."""

import re
from collections.abc import Sequence
from email.utils import parseaddr

from engine.errors import InputError
from engine.store import Store
from engine.values import now


def contact_key(text: str) -> str | None:
    """One spelling for an email address, a messenger handle or a phone number; None for anything else."""
    text = text.strip()
    if "@" in text:
        return (text if text.startswith("@") else parseaddr(text)[1]).casefold() or None
    digits = re.sub(r"\D", "", text)
    # The last ten digits are the same under +7, 8, +1 or no prefix at all.
    return digits[-10:] if len(digits) >= 7 else None


class Subjects:
    def __init__(self, store: Store) -> None:
        self.store = store

    def find(self, contact: str) -> int | None:
        row = self.store.db.execute("SELECT subject FROM contacts WHERE contact = ?", [contact_key(contact)]).fetchone()
        return int(row[0]) if row else None

    def contacts(self, subject: int) -> list[str]:
        return [c for (c,) in self.store.db.execute("SELECT contact FROM contacts WHERE subject = ?", [subject])]

    def identify(self, contacts: Sequence[str]) -> int:
        """The subject with the first of these contacts, else a new one who takes those not yet taken."""
        keys = [key for key in map(contact_key, contacts) if key]
        with self.store.transaction():
            subject = self.find(keys[0]) if keys else None
            if subject is None:
                insert = "INSERT INTO subjects (created_at) VALUES (?)"
                subject = int(self.store.db.execute(insert, [now().isoformat()]).lastrowid or 0)
            for key in keys:
                self.store.db.execute("INSERT OR IGNORE INTO contacts VALUES (?, ?)", [key, subject])
            return subject

    def attach(self, case_number: int, subject: int) -> None:
        if not self.store.db.execute("SELECT 1 FROM subjects WHERE id = ?", [subject]).fetchone():
            raise InputError("There is no such customer.")
        self.store.db.execute("UPDATE cases SET subject = ? WHERE number = ?", [subject, case_number])
