"""Keeps the keyring in step with the users, and changes the database key.

The database decides who may sign in; the keyring only has to hold a slot for each of them. So a slot is written
before the commit that needs it and dropped after the commit that retires it. A kill in between leaves a spare slot,
which the next sign-in drops.

A new database key is never stored under the old one. It goes into the keyring beside the former keys, the database
is rewritten under it in one transaction, and only then is the change no longer due. After a kill it starts again.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from engine.base import RefusedError, StorageError
from engine.core import keyring
from engine.core.audit_log import AuditLog
from engine.core.keyring import Credential
from engine.store import Store
from engine.store.connection import KEY_BYTES
from engine.store.files import locked

CHANGE_DUE = "key_change_due"

Row = dict[str, Any]


class DatabaseKeys:
    def __init__(self, store: Store, audit_log: AuditLog) -> None:
        self._store, self._audit_log = store, audit_log
        self._credentials: set[Credential] = set()
        store.newer_keys = self._newer

    @contextmanager
    def steady(self) -> Iterator[None]:
        """A transaction that may add a slot, which must not fall into the middle of a change of key."""
        with locked(self._store.home / "keys.lock"), self._store.transaction():
            yield

    def credential(self, name: str, password: str) -> Credential:
        """One that opens a slot is kept, to follow a change of key by another process."""
        ring = keyring.load(self._store.home)
        credential = ring.credential(name, password)
        if credential.slot in ring.slots:
            self.follow_with(credential)
        return credential

    def follow_with(self, credential: Credential) -> None:
        self._credentials = self._credentials | {credential}

    def add_slot(self, holder: Row) -> None:
        keyring.load(self._store.home).adding([holder], self._store.keys).save(self._store.home)

    @property
    def change_due(self) -> bool:
        return bool(self._store.setting(CHANGE_DUE))

    def demand_change(self) -> None:
        self._store.set_setting(CHANGE_DUE, True)

    def settle(self) -> None:
        """What called for this is committed, so a failure here is left for the next sign-in to repair."""
        if self._store.db.conn.in_transaction:
            return  # the caller may yet roll back, and need the old slot
        with suppress(StorageError):
            if self.change_due:
                self.change()
            else:
                self._drop_spare_slots()

    def change(self) -> None:
        store = self._store
        with locked(store.home / "keys.lock"):
            with store.transaction():
                if not self.change_due:  # another process had the lock first
                    return
                keys = [secrets.token_bytes(KEY_BYTES), *store.keys]
                keyring.load(store.home).keeping(set()).adding(self._holders(), keys).save(store.home)
            store.change_key(keys)
            with store.transaction():
                store.set_setting(CHANGE_DUE, False)
                self._audit_log.record("system", "database_key", "rotated")

    def _drop_spare_slots(self) -> None:
        with self._store.transaction():
            ring = keyring.load(self._store.home)
            kept = ring.keeping({holder["slot"] for holder in self._holders()})
            if kept != ring:
                kept.save(self._store.home)

    def _holders(self) -> list[Row]:
        return [*self._store.db.query("SELECT * FROM users WHERE active"), self._store.setting("recovery")]

    def _newer(self) -> list[bytes]:
        ring = keyring.load(self._store.home)
        keys = max(map(ring.database_keys, self._credentials), key=len, default=self._store.keys)
        if not keys:
            raise RefusedError("Your account has changed since you signed in. Sign in again.")
        return keys
