"""What protects someone, and so must outlive a restore.

An audit record whose step is in `CARRIED` names a user, a customer, an address or the log's key. As its transaction
commits, the state of that thing goes into a tombstone, and a restore puts the latest state back. A customer's contacts,
names, consents and cases are there only as keyed hashes, so the tombstones give nobody back after an erasure.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from audit import log
from audit.contents import keyed_hash
from audit.record import LOG_KEY, USER_ADD, USER_RECOVER, Record
from engine.core import tombstones
from engine.store import Store

UNNOTED = "rights_unnoted"  # set by the migration, in a workspace whose earlier version kept no such tombstones
AUDIT_KEY = "audit_key"

State = dict[str, Any]

CARRIED = {
    USER_ADD: "user",
    "user_roles": "user",
    "user_disable": "user",
    "password_change": "user",
    USER_RECOVER: "user",
    "consent": "customer",
    "legal_hold": "customer",
    "assign": "customer",
    "customer_add": "customer",
    "customer_change": "customer",
    "customer_merge": "customer",
    "customer_split": "customer",
    "shared_address": "address",
    LOG_KEY: "log_key",
}


def _hashed(store: Store, identity: str) -> str:
    return keyed_hash(store.derived_key("belongings"), identity)


@dataclass(frozen=True)
class Belonging:
    """Rows that are a customer's, and how one is known again in a backup."""

    table: str
    identity: str
    mark: Callable[[Store, str], str] = _hashed
    among: str = "1"
    unique: bool = True  # otherwise two customers can each have one with the same identity

    def marks(self, store: Store, customer_id: int | None = None) -> Iterator[tuple[str, int]]:
        """Each row's mark and rowid."""
        whose = "?1 IS NULL" if customer_id is None else "subject = ?1"
        query = f"SELECT {self.identity}, rowid FROM {self.table} WHERE {self.among} AND {whose}"
        for identity, rowid in store.db.execute(query, [customer_id]).fetchall():
            yield self.mark(store, identity), rowid


CASES = Belonging("cases", "'case ' || number || ' ' || created_at")
CONTACTS = (
    Belonging("contact_marks", "mark", lambda store, mark: mark),
    Belonging("contacts", "contact", tombstones.contact_mark),
)
BELONGINGS = (
    CASES,
    *CONTACTS,
    Belonging("subject_names", "'name ' || name", unique=False),
    Belonging("consents", "'consent ' || id || ' ' || recorded_at", among="kind = 'given'"),
)


def note(store: Store, record: Record) -> None:
    if (kind := CARRIED.get(record.step)) and record.verdict != "failed":
        names, state = KINDS[kind]
        for name in names(record):
            store.before_commit((kind, name), partial(state, store, name))


def note_earlier(store: Store) -> None:
    if store.setting(UNNOTED):
        with store.transaction() as db:
            for step in CARRIED:
                for record in log.read(db, step=step):
                    note(store, record)
            store.set_setting(UNNOTED, False)


def _user(store: Store, name: str) -> None:
    for row in list(store.db.query("SELECT * FROM users WHERE name = ?", [name])):
        tombstones.state(store, "user", name, row)


def note_customer(store: Store, number: int) -> None:
    db = store.db
    if not (found := db.execute("SELECT created_at FROM subjects WHERE id = ?", [number]).fetchone()):
        return  # erased or merged, which has a tombstone of its own
    query = "SELECT number, link FROM case_senders JOIN cases ON number = case_number WHERE subject = ? AND link != ?"
    links = dict(db.execute(query, [number, "address"]))  # the cases whose sender identifies nobody
    withdrawals = "SELECT day, recorded_by, recorded_at FROM consents WHERE subject = ? AND kind = 'withdrawn'"
    marks = {each: list(each.marks(store, number)) for each in BELONGINGS}
    state = {
        "number": number,
        "created_at": found[0],
        "belongings": [mark for each in BELONGINGS for mark, _ in marks[each]],
        "contacts": [mark for each in CONTACTS for mark, _ in marks[each]],
        "links": {mark: links[case] for mark, case in marks[CASES] if case in links},
        "withdrawals": list(db.query(f"{withdrawals} ORDER BY id", [number])),
        "holds": list(db.query("SELECT id, placed_by, placed_at FROM legal_holds WHERE subject = ?", [number])),
    }
    tombstones.state(store, "customer", tombstones.token_of(store, "subjects", number), state)


def _address(store: Store, mark: str) -> None:
    for row in list(store.db.query("SELECT mark, shared FROM shared_addresses WHERE mark = ?", [mark])):
        tombstones.state(store, "address", mark, row)


def _log_key(store: Store, _: object) -> None:
    """Sealed under the database's key of now, which a leaver does not know."""
    sealed = tombstones.seal(store.db.key, json.dumps(store.setting(AUDIT_KEY)))
    tombstones.state(store, "log_key", "", {"sealed": sealed})


def _named(*details: str) -> Callable[[Record], list[Any]]:
    return lambda record: [record.details[name] for name in details if name in record.details]


KINDS: dict[str, tuple[Callable[[Record], list[Any]], Callable[[Store, Any], None]]] = {
    "user": (lambda record: [record.details.get("user", record.actor)], _user),
    "customer": (_named("customer", "other"), note_customer),
    "address": (_named("mark"), _address),
    "log_key": (lambda record: [""], _log_key),
}
