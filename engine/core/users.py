"""Users, their roles and their passwords."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit.record import RECOVERY, USER_ADD, USER_RECOVER
from engine.base import DRAFTERS, RELEASERS, ConflictError, InputError, Note, Person, RefusedError, Role, SignInError
from engine.core import attempts, keyring
from engine.core.audit_log import SIGN_IN, AuditLog
from engine.core.database_keys import DatabaseKeys, Row
from engine.core.keyring import Credential
from engine.core.roles import needs
from engine.store import Store
from engine.store.connection import database_errors

MIN_PASSWORD, MAX_PASSWORD, MAX_NAME = 10, 1024, 64
UNKNOWN = "unknown"
FOUNDER = frozenset(Role) - {Role.TRAINEE}
# The log uses these for actors who are not users.
RESERVED_NAMES = {RECOVERY, UNKNOWN, "system", "countersign"}


@dataclass(frozen=True)
class User:
    name: str
    roles: frozenset[Role]
    active: bool


@dataclass(frozen=True)
class Team:
    users: list[User]
    without_signer: list[str]  # those whose risky replies, batches or closes would wait for ever
    without_releaser: list[str]  # the trainees whose replies nobody could release

    @classmethod
    def of(cls, users: list[User], single_signer: bool) -> "Team":
        def holders(*roles: Role) -> list[str]:
            return [each.name for each in users if each.active and each.roles.intersection(roles)]

        approvers, authors = set(holders(Role.APPROVER)), holders(*DRAFTERS, Role.BOOKKEEPER)
        alone = [name for name in authors if not (approvers if single_signer else approvers - {name})]
        return cls(users, alone, [] if holders(*RELEASERS) else holders(Role.TRAINEE))


class Users:
    def __init__(self, store: Store, audit_log: AuditLog) -> None:
        self.store, self.audit_log, self.keys = store, audit_log, DatabaseKeys(store, audit_log)
        self.users = self  # whom `needs` asks

    def create_first(self, name: str, password: str) -> tuple[Person, str]:
        """Returns the user and the recovery code. Call outside a transaction: the workspace exists once this ends."""
        person, recovery = Person(check_name(name), FOUNDER), Person(RECOVERY, frozenset())
        ring, code = keyring.new(), keyring.new_recovery_code()
        own, spare = ring.credential(person.name, check_password(password)), ring.recovery_credential(code)
        with self.store.finishing_setup():
            with self.store.transaction():
                if self.list():
                    raise RefusedError("There is already a workspace in {home}.", home=str(self.store.home))
                holders = _key_columns(person, own), _key_columns(recovery, spare)
                self.store.set_setting("recovery", holders[1])
                self._insert(person, _name_columns(person) | holders[0], recovery_key=recovery.public_key)
            ring.adding(holders, self.store.keys).save(self.store.home)
        return person, code

    def authenticate(self, name: str, password: str) -> Person:
        """Call outside a transaction, or the record of a failed attempt is rolled back with it."""
        home = self.store.home
        with attempts.limited(home, name):
            credential, wrong = self.keys.credential(name, password), attempts.wrong_so_far(home, name)
            self.keys.settle()
            with self.store.transaction():
                self._record_attempts_while_locked()
                row = self._find(name)
                if row and row["active"] and row["slot"] == credential.slot:
                    person = holder(row, credential)
                    self.audit_log.record(person.name, SIGN_IN, "ok", details={"wrong": wrong} if wrong else None)
                else:
                    # What was typed as a name may be a password, so only a real account is named.
                    person = None
                    reason = "unknown_name" if not row else "wrong_password" if row["active"] else "disabled"
                    self.audit_log.record(row["name"] if row else UNKNOWN, SIGN_IN, "failed", reasons=[reason])
            if person is None:
                raise attempts.wrong_sign_in()
        attempts.forget(home, name)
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

    @needs(Role.ADMIN)
    def add(self, by: Person, name: str, password: str, roles: Sequence[str]) -> User:
        person = Person(check_name(name), _check_roles(roles))
        columns = _key_columns(person, self.keys.credential(person.name, check_password(password)))
        with self.keys.steady():
            self.require(by, Role.ADMIN)  # again, now that nobody else can write
            if taken := self._find(person.name):
                raise InputError("There is already a user named {name}. Choose another name.", name=taken["name"])
            self._insert(by, _name_columns(person) | columns)
            self.keys.add_slot(columns)
        return User(person.name, person.roles, True)

    @needs(Role.ADMIN, atomic=True)
    def set_roles(self, by: Person, name: str, roles: Sequence[str], seen: frozenset[Role] | None = None) -> User:
        row, names = self._get(name), _role_names(_check_roles(roles))
        if seen not in (None, _roles(row)):
            raise ConflictError("Someone has just changed the roles of {name}. Look at them again.", name=row["name"])
        self._update(row, {"roles": json.dumps(names)})
        self._require_an_admin()
        self.audit_log.sign(by, "user_roles", "ok", user=row["name"], roles=names)
        return _user(self._get(name))

    @needs(Role.ADMIN)
    def disable(self, by: Person, name: str) -> User:
        """Changes the database key too, so that the leaver's password and an old keyring open nothing newer."""
        with self.keys.steady():
            self.require(by, Role.ADMIN)
            row = self._get(name)
            if row["active"]:
                self._update(row, {"active": 0})
                self._require_an_admin()
                self.keys.demand_change()
                self.audit_log.sign(by, "user_disable", "ok", user=row["name"])
        self.keys.settle()
        return User(row["name"], _roles(row), False)

    @needs(*Role)
    def change_password(self, person: Person, old: str, new: str) -> None:
        """The signing key stays the same."""
        after, before = self.keys.credential(person.name, check_password(new)), self.keys.credential(person.name, old)
        with attempts.limited(self.store.home, person.name):
            with self.keys.steady():
                self.require(person)
                row = self._get(person.name)
                if known := row["slot"] == before.slot:
                    self._set_password(row, person, after)
                    self.audit_log.sign(person, "password_change", "ok")
                else:
                    self.audit_log.record(person.name, "password_change", "failed", reasons=["wrong_password"])
            if not known:
                raise wrong_password()
        self.keys.settle()

    def recovery_signer(self, code: Credential) -> Person:
        return Person(RECOVERY, frozenset(), _signing_key(self.store.setting("recovery"), code))

    def recover(self, recovery: Person, name: str, password: str) -> Person:
        """Sets a forgotten password. The old signing key was sealed under it, so the user gets a new one."""
        credential = self.keys.credential(name, check_password(password))
        with self.keys.steady():
            row = self._get(name)
            if not row["active"]:
                raise RefusedError("The account {name} is disabled. Ask an admin.", name=row["name"])
            person = Person(row["name"], _roles(row))
            self._set_password(row, person, credential)
            self.audit_log.sign(recovery, USER_RECOVER, "ok", user=person.name, public_key=person.public_key)
        self.keys.settle()
        attempts.forget(self.store.home, name)
        return person

    def reinstate(self, by: Person, later: Row) -> bool:
        """After a restore, makes a user what they were later. False if they need the recovery code once more.

        The log takes a new signing key for an existing user only under the recovery code's signature.
        """
        name, row = later["name"], self._find(later["name"])
        if not row:
            self._insert(by, later | {"active": 1})
            row = self._get(name)
        if row["public_key"] != later["public_key"] and by.name != RECOVERY:
            later = later | {"public_key": row["public_key"], "sealed_signing_key": ""}
        later = later | {"active": row["active"] and later["active"]}
        self._update(row, later)
        for column, step, details in (
            ("public_key", USER_RECOVER, {"public_key": later["public_key"]}),
            ("slot", "password_change", {}),
            ("roles", "user_roles", {"roles": json.loads(later["roles"])}),
            ("active", "user_disable", {}),
        ):
            if row[column] != later[column]:
                self.audit_log.sign(by, step, "ok", user=name, **details)
        return bool(later["sealed_signing_key"] or not later["active"])

    def _set_password(self, row: Row, person: Person, credential: Credential) -> None:
        self._update(row, columns := _key_columns(person, credential))
        self.keys.add_slot(columns)
        self.keys.follow_with(credential)

    def _insert(self, by: Person, row: Row, **details: str) -> None:
        self.store.db.table("users").insert(row)
        introduction = {"user": row["name"], "roles": json.loads(row["roles"]), "public_key": row["public_key"]}
        self.audit_log.record(by.name, USER_ADD, "ok", details=introduction | details, signer=by)

    def _update(self, row: Row, columns: Row) -> None:
        self.store.db.table("users").update(row["name"], columns)

    def _find(self, name: str) -> Row | None:
        folded = keyring.fold(name)
        if not folded.isprintable():
            return None
        with database_errors():
            rows = [*self.store.db.table("users").rows_where("folded_name = ?", [folded])]
        return rows[0] if rows else None

    def _get(self, name: str) -> Row:
        if row := self._find(name):
            return row
        raise InputError("There is no user with that name. Check the spelling.")

    def _require_an_admin(self) -> None:
        if not any(user.active and Role.ADMIN in user.roles for user in self.list()):
            raise RefusedError("The workspace needs an admin. Give that role to someone else first.")

    def _record_attempts_while_locked(self) -> None:
        total = attempts.tally(self.store.home)
        # The file is only ever added to, so that no attempt is lost to a kill or to another process.
        recorded = self.store.setting("failed_sign_ins", 0)
        if total != recorded:
            self.store.set_setting("failed_sign_ins", total)
            reason = "while_locked" if total > recorded else "tally_reset"
            count = total - recorded if total > recorded else total
            self.audit_log.record(UNKNOWN, SIGN_IN, "failed", reasons=[reason], details={"attempts": count})

    def list(self) -> list[User]:
        with database_errors():
            return [*map(_user, self.store.db.table("users").rows_where(order_by="folded_name"))]


def holder(row: Row, credential: Credential) -> Person:
    """The user of this row, whose slot the credential fits."""
    if not row["sealed_signing_key"]:
        raise RefusedError(
            "Your password was set with the recovery code after the restored backup was made. Set it with the code "
            "once more."
        )
    return Person(row["name"], _roles(row), _signing_key(row, credential))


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


def _check_roles(roles: Sequence[str]) -> frozenset[Role]:
    given = set(roles)
    if not given or not given <= set(Role):
        raise InputError("Choose at least one of these roles: {roles}.", roles=", ".join(Role))
    return frozenset(map(Role, given))


def _roles(row: Row) -> frozenset[Role]:
    return frozenset(map(Role, json.loads(row["roles"])))


def _role_names(roles: frozenset[Role]) -> list[str]:
    return sorted(role.value for role in roles)


def _any_of(first: Role, *others: Role) -> Note:
    name = Note(f"“{first}”")
    return Note("{one} or {other}", one=name, other=_any_of(*others)) if others else name


def _user(row: Row) -> User:
    return User(row["name"], _roles(row), bool(row["active"]))


def _name_columns(person: Person) -> Row:
    roles = json.dumps(_role_names(person.roles))
    return {"name": person.name, "folded_name": keyring.fold(person.name), "roles": roles}


def _key_columns(person: Person, credential: Credential) -> Row:
    sealed = credential.seal(person.signing_key.private_bytes_raw(), "signing")
    columns = {"public_key": person.public_key, "sealed_signing_key": sealed, "slot": credential.slot}
    return columns | keyring.new_lock(credential)


def _signing_key(row: Row, credential: Credential) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(credential.unseal(row["sealed_signing_key"], "signing"))


def wrong_password() -> SignInError:
    """Where no name is asked for."""
    return SignInError("The current password is wrong. Check the keyboard layout and Caps Lock.")
