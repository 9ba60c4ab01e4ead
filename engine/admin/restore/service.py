"""Restoring a backup. All the work is done on a copy, which takes the workspace's place only when it is complete."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from audit import log
from audit.record import RECOVERY
from engine.admin.restore import reinstating
from engine.admin.restore.reinstating import REINSTATE, Replay
from engine.backup.service import REPLACED, RESTORING, STAMP, shelve
from engine.base import InputError, Person, RefusedError, Role, SignInError, StorageError, Value
from engine.core import attempts, keyring, rights, tombstones
from engine.core.users import holder
from engine.privacy import purge
from engine.store import Store, snapshot
from engine.store.connection import database_errors, expect_sound, in_use
from engine.store.files import DATABASE, KEYRING, disk_errors, sync_folder, write_atomically
from engine.workspace import Workspace


class NoTombstonesError(RefusedError):
    """A restore could undo erasures. The person may name another folder, or accept that."""


@dataclass(frozen=True)
class Login:
    """An admin's password of today or of the backup's day. With the recovery code, it becomes their new one."""

    name: str
    password: str = field(repr=False)
    recovery_code: str = field(default="", repr=False)


class Restored(Value):
    made: datetime
    records: int
    erased_cases: int
    erased_customers: int
    held: tuple[str, ...]  # cases whose reply was handed over after the backup
    kept: dict[str, int]  # how many later `withdrawals`, `holds`, changed `users` and `refiled` cases were carried over
    need_code: tuple[str, ...]  # users who must set their password with the recovery code once more
    new_log_key: bool  # the log's key was retired after the backup, and its successor could not be opened
    tombstones_read: bool
    rights_read: bool  # false if an earlier version kept the tombstones, and its database is lost
    replaced: Path | None  # where the former database now lies


@dataclass(frozen=True)
class _Opening:
    ring: keyring.Keyring  # the backup's
    credential: keyring.Credential
    keys: list[bytes] = field(repr=False)


@dataclass(frozen=True)
class _Former:
    """What the database that is being replaced can still tell."""

    lines: list[str] | None = None
    issued: dict[str, int] = field(default_factory=dict)
    wording: dict[str, str] = field(default_factory=dict)


def check(path: Path, login: Login, home: Path | None = None) -> snapshot.Manifest:
    """Everything that a restore verifies. It needs no workspace, but with one a newer password works too."""
    keys = _unlock(path, login, home).keys
    with disk_errors(), tempfile.TemporaryDirectory() as scratch, _verified(path, keys, Path(scratch)) as (_, manifest):
        return manifest


def restore(
    path: Path, home: Path, login: Login, *, tombstone_folder: Path | None = None, without_tombstones: bool = False
) -> Restored:
    opening = _unlock(path, login, home)
    if (present := _keyring_in(home)) and present.salt != opening.ring.salt:
        raise RefusedError("{home} holds another workspace. Restore into an empty folder.", home=str(home))
    with disk_errors(), database_errors(), _staging(home) as stage:
        with _verified(path, opening.keys, stage) as (workspace, manifest):
            store, audit_log = workspace.store, workspace.audit_log
            opening.ring.save(stage)
            workspace.backups.own_folder = home / snapshot.OWN_FOLDER
            _expect_closed(home, opening.keys[0])
            former = _ask_former(home, opening.keys, store)
            filed, complete = _gather(store, path, home, tombstone_folder, former.lines is not None, without_tombstones)
            with store.transaction():
                # The backup's own states are older than those to come, so none of them is noted again.
                listeners, audit_log.listeners, known = audit_log.listeners, (), tombstones.last(store)
                unnoted = store.setting(rights.UNNOTED, False)
                store.set_setting(rights.UNNOTED, False)
                tombstones.adopt(store, [*(former.lines or ()), *filed])
                reinstating.skip_numbers(store, former.issued, home / workspace.settings.outbox.name)
                workspace.upgrade()
                stones = list(tombstones.stored(store, known))
                replay = Replay(workspace, Person(RECOVERY, frozenset()), stones, former.wording)
                replay.by = _restorer(replay, login, opening.credential)
                details = {"backup_records": manifest.records, "backup_head": manifest.head, "tombstones": complete}
                rights_read = complete and (not unnoted or bool(replay.latest("user")))
                details["rights"] = rights_read
                details["backup_made"] = manifest.made.isoformat(timespec="seconds")
                replay.record("restore", "done", **details)
                for reinstate in REINSTATE.values():
                    reinstate(replay)
                audit_log.listeners = listeners
                by = workspace.users.recover(replay.by, login.name, login.password) if login.recovery_code else None
                workspace.users.require(by := by or replay.by, Role.ADMIN)
                cases, customers = reinstating.erase_again(workspace, by, replay.customers)
                held = reinstating.tell_workflows(workspace, by)
                store.set_setting("failed_sign_ins", attempts.tally(home))
                store.set_setting(rights.UNNOTED, unnoted)
                workspace.users.keys.demand_change()
            purge.scrub(store.db)  # the outbox's turn comes at the next sign-in
            workspace.users.keys.change()  # whoever left since may know every key so far
            workspace.checkpoints.begin_new_history(by, tombstone_folder)
            tombstones.copy_out(store, even_if_none=True)
            moment = audit_log.clock.latest()
        _expect_closed(home, opening.keys[0])
        aside = _swap(stage, home, tombstones.file_in(store, stage), moment)
        attempts.forget(home, login.name)
    return Restored(
        made=manifest.made,
        records=manifest.records,
        erased_cases=cases,
        erased_customers=customers,
        held=held,
        kept=+replay.counts,
        need_code=tuple(replay.need_code),
        new_log_key=replay.new_log_key,
        tombstones_read=complete,
        rights_read=rights_read,
        replaced=aside and shelve(aside, opening.keys),
    )


def _unlock(path: Path, login: Login, home: Path | None) -> _Opening:
    try:
        ring = keyring.Keyring.model_validate_json(snapshot.keyring_of(path))
    except ValidationError:
        raise snapshot.unusable() from None
    code, present = login.recovery_code, _keyring_in(home) if home else None
    rings = [ring, present] if present and present.salt == ring.salt else [ring]
    with attempts.limited(home, login.name) if home and len(rings) > 1 and not code else nullcontext():
        credential = ring.recovery_credential(code) if code else ring.credential(login.name, login.password)
        found = [keys for each in rings if (keys := each.database_keys(credential))]
        if not found:
            raise SignInError(
                "This does not open the backup. Use the password of the day it was made, or the recovery code."
            )
    # The workspace's keys of today go first, and the first key that it ever had stays last.
    later = [key for keys in reversed(found) for key in keys[:-1]]
    return _Opening(ring, credential, [*dict.fromkeys(later), found[0][-1]])


def _keyring_in(home: Path) -> keyring.Keyring | None:
    with suppress(StorageError):  # a lost or damaged keyring is what a restore is for
        return keyring.load(home)
    return None


def _restorer(replay: Replay, login: Login, credential: keyring.Credential) -> Person:
    """Whoever signs the restore must have a key that the backup's log knows, and be an admin still."""
    if login.recovery_code:
        return replay.workspace.users.recovery_signer(credential)
    folded = keyring.fold(login.name)
    then = list(replay.workspace.store.db.query("SELECT * FROM users WHERE folded_name = ?", [folded]))
    rows = [*then, *(state for state in replay.latest("user").values() if state["folded_name"] == folded)]
    if not rows or not rows[-1]["active"] or Role.ADMIN not in json.loads(rows[-1]["roles"]):
        raise RefusedError("Only someone who is still an admin may restore. Or use the recovery code.")
    fitting = [row for row in rows if row["slot"] == credential.slot]
    if not then or not fitting or then[0]["public_key"] != rows[-1]["public_key"]:
        raise RefusedError("Your account was made or recovered after this backup. Restore with the recovery code.")
    return holder(fitting[-1], credential)


@contextmanager
def _verified(path: Path, keys: list[bytes], folder: Path) -> Iterator[tuple[Workspace, snapshot.Manifest]]:
    manifest = snapshot.unpack_database(path, keys, folder)
    # With no keyring beside it yet, an older backup is migrated without being backed up itself.
    with closing(Store.open(folder, *keys)) as store, database_errors():
        workspace, db = Workspace(store, None), store.db
        expect_sound(db)
        if not (report := workspace.audit_log.verify()).ok:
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
            for killed in set(home.glob(f"{RESTORING}*")) - {Path(stage)}:
                shutil.rmtree(killed, ignore_errors=True)
            yield Path(stage)
    finally:
        if fresh:  # a refusal must leave the folder fit for `init`
            lock.unlink(missing_ok=True)


def _expect_closed(home: Path, key: bytes) -> None:
    if (home / DATABASE).exists() and in_use(home / DATABASE, key):
        raise RefusedError("The workspace is open. Close Countersign everywhere on this computer, then restore.")


def _ask_former(home: Path, keys: list[bytes], backup: Store) -> _Former:
    """One that an earlier version left is brought up to date first, which notes its rights as the latest.

    Not so a copy that is older than the backup, or one that a killed restore had set aside.
    """
    place = home if (home / DATABASE).exists() else max(home.glob(f"{REPLACED}*"), default=home)
    with suppress(StorageError), database_errors(), closing(Store.open(place, *keys)) as former:
        query = "SELECT recorded_at, evidence FROM consents UNION ALL SELECT placed_at, reason FROM legal_holds"
        wording, (records, head) = dict(former.db.execute(query)), log.head(former.db)
        following = log.read(backup.db, before=records + 2, limit=1)[0]
        if place != home or (following.seq, following.prev) == (records + 1, head):
            return _Former(issued=tombstones.issued(former), wording=wording)
        Workspace(former, None).upgrade()
        return _Former(tombstones.stored_lines(former), tombstones.issued(former), wording)
    return _Former()


def _gather(
    store: Store, backup: Path, home: Path, named: Path | None, known: bool, go_on: bool
) -> tuple[list[str], bool]:
    """The lines of every copy, and whether one at least was whole and where the workspace kept it up to date."""
    lines, whole, outside = [], known, tombstones.outside_folder(store)
    kept_up = [home, named, outside] if outside else [named, *tombstones.places(store, home)]
    for folder in filter(None, (*tombstones.places(store, home), named, backup.parent)):
        with suppress(OSError):
            sound, unsound = tombstones.read(store, tombstones.file_in(store, folder))
            lines += sound
            whole = whole or (not unsound and folder in kept_up)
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


def _swap(stage: Path, home: Path, stones: Path, moment: datetime) -> Path | None:
    """A kill part-way leaves no database, which says to restore again, and never a mixture of two."""
    if stones.exists():  # first, since it now holds all that the former database knew
        stones.replace(home / stones.name)
    former = [path for suffix in ("", "-wal", "-shm") if (path := home / f"{DATABASE}{suffix}").exists()]
    aside = home / f"{REPLACED}{moment:{STAMP}}" if former else None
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
