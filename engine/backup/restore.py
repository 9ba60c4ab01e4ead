"""Restoring a backup. All the work is done on a copy, which takes the workspace's place only when it is complete."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from audit import log
from engine.backup import catching_up, tombstones
from engine.backup.service import REPLACED, RESTORING, STAMP
from engine.errors import InputError, RefusedError, SignInError, StorageError
from engine.people import keyring
from engine.people.accounts import recover
from engine.people.person import Role
from engine.privacy import reach
from engine.store import Store, snapshot
from engine.store.connection import database_errors, in_use
from engine.store.files import DATABASE, KEYRING, disk_errors, sync_folder, write_atomically
from engine.values import Value, now
from engine.workspace import Workspace


class NoTombstonesError(RefusedError):
    """A restore could undo erasures. The person may name another folder, or accept that."""


@dataclass(frozen=True)
class Login:
    """An admin as of the backup. With the recovery code, `password` becomes their new one."""

    name: str
    password: str = field(repr=False)
    recovery_code: str = field(default="", repr=False)


class Restored(Value):
    made: datetime
    records: int
    erased_cases: int
    erased_customers: int
    held: tuple[str, ...]  # cases whose reply was handed over after the backup
    tombstones_read: bool
    replaced: Path | None  # where the former database now lies


def check(path: Path, login: Login) -> snapshot.Manifest:
    """Everything that a restore verifies, with no workspace."""
    _, key = _unlock(path, login)
    with disk_errors(), tempfile.TemporaryDirectory() as scratch, _verified(path, key, Path(scratch)) as (_, manifest):
        return manifest


def restore(
    path: Path, home: Path, login: Login, *, tombstone_folder: Path | None = None, without_tombstones: bool = False
) -> Restored:
    ring, key = _unlock(path, login)
    _expect_same_workspace(home, ring)
    with disk_errors(), database_errors(), _staging(home) as stage:
        with _verified(path, key, stage) as (workspace, manifest):
            store = workspace.store
            ring.save(stage)
            _expect_closed(home, key)
            lines, issued = _ask_former(home, key, login)
            filed, complete = _gather(store, home, tombstone_folder, lines is not None, without_tombstones)
            if login.recovery_code:
                recover(stage, login.recovery_code, login.name, login.password)
            by = workspace.accounts.authenticate(login.name, login.password)
            workspace.accounts.require(by, Role.ADMIN)
            with store.transaction():
                tombstones.adopt(store, [*(lines or ()), *filed])
                details = {"backup_records": manifest.records, "backup_head": manifest.head, "tombstones": complete}
                details["backup_made"] = manifest.made.isoformat(timespec="seconds")
                workspace.journal.record(by.name, "restore", "done", details=details, signer=by)
                catching_up.skip_numbers(store, issued, home / workspace.settings.outbox.name)
                cases, customers = catching_up.erase_again(workspace, by)
                held = catching_up.hold_answered(workspace, by)
                catching_up.note_postings(workspace)
                tally = home / keyring.FAILED_ATTEMPTS
                store.set_setting("failed_sign_ins", tally.stat().st_size if tally.exists() else 0)
            tombstones.copy_out(store, even_if_none=True)
            reach.scrub(store.db)  # the outbox's turn comes at the next sign-in
            workspace.checkpoints.begin_new_history(by, tombstone_folder)
        _expect_closed(home, key)
        replaced = _swap(stage, home, tombstones.file_in(store, stage))
    return Restored(
        made=manifest.made,
        records=manifest.records,
        erased_cases=cases,
        erased_customers=customers,
        held=held,
        tombstones_read=complete,
        replaced=replaced,
    )


def _unlock(path: Path, login: Login) -> tuple[keyring.Keyring, bytes]:
    try:
        ring = keyring.Keyring.model_validate_json(snapshot.keyring_of(path))
    except ValidationError:
        raise snapshot.unusable() from None
    if login.recovery_code:
        key = ring.database_key(ring.recovery_credential(login.recovery_code))
    else:
        key = ring.database_key(ring.credential(login.name, login.password))
    if key is None:
        raise SignInError(
            "This does not open the backup. Use the password of the day it was made, or the recovery code."
        )
    return ring, key


@contextmanager
def _verified(path: Path, key: bytes, folder: Path) -> Iterator[tuple[Workspace, snapshot.Manifest]]:
    manifest = snapshot.unpack_database(path, key, folder)
    # With no keyring beside it yet, an older backup is migrated without being backed up itself.
    with closing(Store.open(folder, key)) as store, database_errors():
        workspace, db = Workspace(store, key, None), store.db
        if db.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise snapshot.unusable()
        if not (report := workspace.journal.verify()).ok:
            raise InputError("The audit log in this backup is broken: {problem}", problem=report.problem)
        if log.head(db) != (manifest.records, manifest.head):
            raise snapshot.unusable()
        yield workspace, manifest


@contextmanager
def _staging(home: Path) -> Iterator[Path]:
    fresh = not home.exists() or not any(home.iterdir())
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = home / "setup.lock"
    try:
        with FileLock(lock, mode=0o600), tempfile.TemporaryDirectory(dir=home, prefix=RESTORING) as stage:
            yield Path(stage)
    finally:
        if fresh:  # a refusal must leave the folder fit for `init`
            lock.unlink(missing_ok=True)


def _expect_same_workspace(home: Path, ring: keyring.Keyring) -> None:
    with suppress(StorageError):  # a lost or damaged keyring is what a restore is for
        if keyring.load(home).salt != ring.salt:
            raise RefusedError("{home} holds another workspace. Restore into an empty folder.", home=str(home))


def _expect_closed(home: Path, key: bytes) -> None:
    if (home / DATABASE).exists() and in_use(home / DATABASE, key):
        raise RefusedError("The workspace is open. Close Countersign everywhere on this computer, then restore.")


def _ask_former(home: Path, key: bytes, login: Login) -> tuple[list[str] | None, dict[str, int]]:
    """The tombstones and highest numbers of the database that is being replaced, if it can still be read."""
    with suppress(StorageError), database_errors(), closing(Store(home, key)) as former:
        if (home / DATABASE).exists() and "tombstones" in former.db.table_names():
            query = "SELECT 1 FROM users, json_each(roles) WHERE folded_name = ? AND active AND value = ?"
            admin = former.db.execute(query, [keyring.fold(login.name), Role.ADMIN.value]).fetchone()
            if not admin and not login.recovery_code:
                raise RefusedError("Only someone who is still an admin may restore. Or use the recovery code.")
            return tombstones.stored_lines(former), tombstones.issued(former)
    return None, {}


def _gather(store: Store, home: Path, named: Path | None, known: bool, go_on: bool) -> tuple[list[str], bool]:
    """The lines of every copy, and whether one copy at least was whole."""
    lines, whole, outside = [], known, tombstones.outside_folder(store)
    for folder in filter(None, (home, outside, named)):
        with suppress(OSError):
            sound, unsound = tombstones.read(store, tombstones.file_in(store, folder))
            lines += sound
            whole = whole or not unsound
    if named and not tombstones.file_in(store, named).exists() and not go_on:
        raise NoTombstonesError("{folder} holds no tombstones of this workspace.", folder=str(named))
    if whole or go_on:
        return lines, whole
    if looked := named or outside:
        raise NoTombstonesError(
            "The tombstones in {folder} are missing, damaged or out of reach. Without them, customers erased since"
            " this backup come back, and replies can go twice.",
            folder=str(looked),
        )
    raise NoTombstonesError(
        "No checkpoint folder was set when this backup was made, so no tombstones were found. Without them, customers"
        " erased since then come back, and replies can go twice."
    )


def _swap(stage: Path, home: Path, stones: Path) -> Path | None:
    """A kill part-way leaves no database, which says to restore again, and never a mixture of two."""
    if stones.exists():  # first, since it now holds all that the former database knew
        stones.replace(home / stones.name)
    former = [path for suffix in ("", "-wal", "-shm") if (path := home / f"{DATABASE}{suffix}").exists()]
    aside = home / f"{REPLACED}{now():{STAMP}}" if former else None
    if aside:
        aside.mkdir(mode=0o700)
        if (home / KEYRING).exists():
            shutil.copy(home / KEYRING, aside)
        for path in former:
            path.rename(aside / path.name)
        sync_folder(aside)
    write_atomically(home / KEYRING, (stage / KEYRING).read_bytes())
    (stage / DATABASE).rename(home / DATABASE)
    sync_folder(home)
    return aside
