"""Users, their roles and their passwords.

The database decides who may sign in; the keyring only has to hold a slot for each of them. So a slot is written
before the commit that needs it and dropped after the commit that retires it, both under the database's write lock.
A kill in between leaves a spare slot, which the next sign-in drops.
"""

import json
import unicodedata
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit.record import RECOVERY, USER_ADD, USER_RECOVER
from engine.errors import InputError, RefusedError, SignInError, StorageError
from engine.journal import Journal
from engine.people import keyring
from engine.people.keyring import Credential
from engine.people.person import Person, Role
from engine.store import Store
from engine.store.connection import database_errors
from engine.store.files import disk_errors

MIN_PASSWORD, MAX_PASSWORD, MAX_NAME = 10, 1024, 64
UNKNOWN = "unknown"
# The log uses these for actors who are not users.
RESERVED_NAMES = {RECOVERY, UNKNOWN, "system", "countersign"}

Row = dict[str, Any]


@dataclass(frozen=True)
class Account:
    name: str
    roles: frozenset[Role]
    active: bool


@dataclass(frozen=True)
class _Wording:
    """A value that is translated along with the message that holds it."""

    template: str
    values: dict[str, object]

    def __str__(self) -> str:
        return self.template.format(**self.values)


class Accounts:
    def __init__(self, store: Store, journal: Journal, key: bytes) -> None:
        self._store, self._journal, self._key = store, journal, key

    def create_first(self, name: str, password: str) -> tuple[Person, str]:
        """Returns the user and the recovery code. Call outside a transaction: the workspace exists once this ends."""
        person, recovery = Person(check_name(name), frozenset(Role)), Person(RECOVERY, frozenset())
        ring, code = keyring.new(), keyring.new_recovery_code()
        own, spare = ring.credential(person.name, check_password(password)), ring.recovery_credential(code)
        with self._store.finishing_setup():
            with self._store.transaction():
                if self.list():
                    raise RefusedError("There is already a workspace in {home}.", home=str(self._store.home))
                self._store.set_setting("recovery", _key_columns(recovery, spare))
                self._insert(person, person, own, recovery_key=recovery.public_key)
            ring.adding(own, self._key).adding(spare, self._key).save(self._store.home)
        return person, code

    def authenticate(self, name: str, password: str) -> Person:
        """Call outside a transaction, or the record of a failed attempt is rolled back with it."""
        credential = self._credential(name, password)
        with self._store.transaction():
            self._record_attempts_while_locked()
            row = self._find(name)
            if row and row["active"] and row["slot"] == credential.slot:
                person = Person(row["name"], _roles(row), _signing_key(row, credential))
                self._journal.record(person.name, "sign_in", "ok")
            else:
                # What was typed as a name may be a password, so only a real account is named.
                person = None
                reason = "unknown_name" if not row else "wrong_password" if row["active"] else "disabled"
                self._journal.record(row["name"] if row else UNKNOWN, "sign_in", "failed", reasons=[reason])
        self._drop_spare_slots()
        if person is None:
            raise keyring.wrong_sign_in()
        return person

    def require(self, person: Person, *roles: Role) -> None:
        """Passes if the person holds any of the roles now. With none given, if their account is active."""
        row = self._find(person.name)
        if row and not row["active"]:
            raise RefusedError("The account {name} is disabled. Ask an admin.", name=person.name)
        if not row or row["public_key"] != person.public_key:
            raise RefusedError("Your account has changed since you signed in. Sign in again.")
        if roles and _roles(row).isdisjoint(roles):
            raise RefusedError("This needs the role {role}. Ask an admin.", role=_any_of(*roles))

    def add(self, by: Person, name: str, password: str, roles: Iterable[str]) -> Account:
        self.require(by, Role.ADMIN)
        person = Person(check_name(name), _check_roles(roles))
        credential = self._credential(person.name, check_password(password))
        with self._store.transaction():
            self.require(by, Role.ADMIN)  # again, now that nobody else can write
            if taken := self._find(person.name):
                raise InputError("There is already a user named {name}. Choose another name.", name=taken["name"])
            self._insert(by, person, credential)
            self._add_slot(credential)
        return Account(person.name, person.roles, True)

    def set_roles(self, by: Person, name: str, roles: Iterable[str]) -> None:
        with self._store.transaction():
            self.require(by, Role.ADMIN)
            row, names = self._get(name), _role_names(_check_roles(roles))
            self._update(row, {"roles": json.dumps(names)})
            self._require_an_admin()
            self._journal.record(by.name, "user_roles", "ok", details={"user": row["name"], "roles": names}, signer=by)

    def disable(self, by: Person, name: str) -> None:
        with self._store.transaction():
            self.require(by, Role.ADMIN)
            row = self._get(name)
            if row["active"]:
                self._update(row, {"active": 0})
                self._require_an_admin()
                self._journal.record(by.name, "user_disable", "ok", details={"user": row["name"]}, signer=by)
        self._drop_spare_slots()

    def change_password(self, person: Person, old: str, new: str) -> None:
        """The signing key stays the same."""
        after, before = self._credential(person.name, check_password(new)), self._credential(person.name, old)
        with self._store.transaction():
            self.require(person)
            row = self._get(person.name)
            if known := row["slot"] == before.slot:
                self._update(row, _key_columns(person, after))
                self._journal.record(person.name, "password_change", "ok", signer=person)
                self._add_slot(after)
            else:
                self._journal.record(person.name, "password_change", "failed", reasons=["wrong_password"])
        if not known:
            raise keyring.wrong_sign_in()
        self._drop_spare_slots()

    def _recover(self, recovery: Credential, name: str, password: str) -> Person:
        credential = self._credential(name, password)
        with self._store.transaction():
            row = self._get(name)
            if not row["active"]:
                raise RefusedError("The account {name} is disabled. Ask an admin.", name=row["name"])
            signer = Person(RECOVERY, frozenset(), _signing_key(self._store.setting("recovery"), recovery))
            person = Person(row["name"], _roles(row))
            self._update(row, _key_columns(person, credential))
            details = {"user": person.name, "public_key": person.public_key}
            self._journal.record(RECOVERY, USER_RECOVER, "ok", details=details, signer=signer)
            self._add_slot(credential)
        self._drop_spare_slots()
        return person

    def _insert(self, by: Person, person: Person, credential: Credential, **details: str) -> None:
        roles = _role_names(person.roles)
        row = {"name": person.name, "folded_name": keyring.fold(person.name), "roles": json.dumps(roles)}
        self._store.db.table("users").insert(row | _key_columns(person, credential))
        introduction = {"user": person.name, "roles": roles, "public_key": person.public_key, **details}
        self._journal.record(by.name, USER_ADD, "ok", details=introduction, signer=by)

    def _update(self, row: Row, columns: Row) -> None:
        self._store.db.table("users").update(row["name"], columns)

    def _find(self, name: str) -> Row | None:
        folded = keyring.fold(name)
        if not folded.isprintable():
            return None
        with database_errors():
            rows = [*self._store.db.table("users").rows_where("folded_name = ?", [folded])]
        return rows[0] if rows else None

    def _get(self, name: str) -> Row:
        if row := self._find(name):
            return row
        raise InputError("There is no user with that name. Check the spelling.")

    def _require_an_admin(self) -> None:
        if not any(account.active and Role.ADMIN in account.roles for account in self.list()):
            raise RefusedError("The workspace needs an admin. Give that role to someone else first.")

    def _credential(self, name: str, password: str) -> Credential:
        return keyring.load(self._store.home).credential(name, password)

    def _add_slot(self, credential: Credential) -> None:
        keyring.load(self._store.home).adding(credential, self._key).save(self._store.home)

    def _drop_spare_slots(self) -> None:
        if self._store.db.conn.in_transaction:
            return  # the caller may yet roll back, and need the old slot
        # The change itself is committed, so a failure here is left for the next sign-in to repair.
        with suppress(StorageError), self._store.transaction() as db:
            needed = {slot for (slot,) in db.execute("SELECT slot FROM users WHERE active")}
            ring = keyring.load(self._store.home)
            kept = ring.keeping(needed | {self._store.setting("recovery")["slot"]})
            if kept != ring:
                kept.save(self._store.home)

    def _record_attempts_while_locked(self) -> None:
        tally = self._store.home / keyring.FAILED_ATTEMPTS
        with disk_errors():
            total = tally.stat().st_size if tally.exists() else 0
        # The file is only ever added to, so that no attempt is lost to a kill or to another process.
        recorded = self._store.setting("failed_sign_ins", 0)
        if total != recorded:
            self._store.set_setting("failed_sign_ins", total)
            reason = "while_locked" if total > recorded else "tally_reset"
            attempts = total - recorded if total > recorded else total
            self._journal.record(UNKNOWN, "sign_in", "failed", reasons=[reason], details={"attempts": attempts})

    def list(self) -> list[Account]:
        with database_errors():
            rows = self._store.db.table("users").rows_where(order_by="folded_name")
            return [Account(row["name"], _roles(row), bool(row["active"])) for row in rows]


def recover(home: Path, code: str, name: str, new_password: str) -> Person:
    """Sets a forgotten password. The old signing key was sealed under it, so the user gets a new one."""
    check_password(new_password)
    ring = keyring.load(home)
    credential = ring.recovery_credential(code)
    key = ring.database_key(credential)
    if key is None:
        keyring.count_failure(home)
        raise SignInError("The recovery code is wrong. Check it against the copy made at set-up.")
    with closing(Store.open(home, key)) as store:
        return Accounts(store, Journal(store), key)._recover(credential, name, new_password)


def check_name(name: str) -> str:
    """Returns the name as it is stored and shown."""
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(tidy) <= MAX_NAME or not tidy.isprintable():
        raise InputError("A name needs 1 to {limit} visible characters.", limit=MAX_NAME)
    if keyring.fold(tidy) in RESERVED_NAMES:
        raise InputError("The name {name} is reserved. Choose another name.", name=tidy)
    return tidy


def check_password(password: str) -> str:
    if len(password) < MIN_PASSWORD or password.isspace():
        raise InputError("A password needs at least {limit} characters.", limit=MIN_PASSWORD)
    if len(password) > MAX_PASSWORD:
        raise InputError("A password may have at most {limit} characters.", limit=MAX_PASSWORD)
    return password


def _check_roles(roles: Iterable[str]) -> frozenset[Role]:
    given = set(roles)
    if not given or not given <= set(Role):
        raise InputError("Choose at least one of these roles: {roles}.", roles=", ".join(Role))
    return frozenset(map(Role, given))


def _roles(row: Row) -> frozenset[Role]:
    return frozenset(map(Role, json.loads(row["roles"])))


def _role_names(roles: frozenset[Role]) -> list[str]:
    return sorted(role.value for role in roles)


def _any_of(first: Role, *others: Role) -> _Wording:
    name = _Wording(f"“{first}”", {})
    return _Wording("{one} or {other}", {"one": name, "other": _any_of(*others)}) if others else name


def _key_columns(person: Person, credential: Credential) -> Row:
    sealed = credential.seal(person.signing_key.private_bytes_raw(), "signing")
    return {"public_key": person.public_key, "sealed_signing_key": sealed, "slot": credential.slot}


def _signing_key(row: Row, credential: Credential) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(credential.unseal(row["sealed_signing_key"], "signing"))
