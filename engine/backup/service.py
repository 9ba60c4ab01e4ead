"""Making, listing and expiring backups. Restoring needs no open workspace, and is in `engine.admin.restore`."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import monotonic

from engine.base import EngineError, InputError, Person, Role, StorageError, Value, now, today
from engine.core import Core, Service, needs, tombstones
from engine.core.notices import Notice
from engine.core.settings import expect_unchanged
from engine.core.workflow.runner import SYSTEM
from engine.store import snapshot
from engine.store.files import DATABASE, disk_errors, locked

DEFAULT_DAYS, MAX_DAYS = 30, 3650
REPLACED, RESTORING = "replaced-", ".restore-"
RETRY_SECONDS, LONGEST_SECONDS = 3600, 600
STAMP = "%Y-%m-%d-%H%M%S-%f"


class Backup(Value):
    path: Path
    made: datetime
    expires: datetime
    occasion: snapshot.Occasion
    records: int
    size: int


class BackupSettings(Value):
    folder: Path
    days: int


class BackupStatus(BackupSettings):
    inside_workspace: bool  # so the backups would be lost with it
    reachable: bool
    backups: tuple[Backup, ...]  # newest first, then the databases that restores replaced
    tombstone_folder: Path | None
    uncopied: int  # tombstones that this folder does not hold yet

    @property
    def age(self) -> int | None:
        """Of the newest backup, in days by the office's calendar."""
        made = next((each.made for each in self.backups if each.occasion != "restore"), None)
        return max(0, (today() - made.astimezone().date()).days) if made else None


class Backups(Service):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.own_folder = core.store.home / snapshot.OWN_FOLDER
        self._lock = core.store.home / "backup.lock"
        self._failure: tuple[float, EngineError] | None = None

    @property
    def folder(self) -> Path:
        return Path(self.store.setting(snapshot.FOLDER_SETTING) or self.own_folder)

    @property
    def days(self) -> int:
        return int(self.store.setting("backup_days", DEFAULT_DAYS))

    @needs(Role.ADMIN)
    def configure(
        self, by: Person, *, folder: Path | None = None, days: int | None = None, seen: BackupSettings | None = None
    ) -> None:
        if days is not None and not 1 <= days <= MAX_DAYS:
            raise InputError("Backups can be kept for 1 to {limit} days.", limit=MAX_DAYS)
        with self.store.transaction():
            self.users.require(by, Role.ADMIN)
            former = BackupSettings(folder=self.folder, days=self.days)
            expect_unchanged(seen, former, [name for name, new in (("folder", folder), ("days", days)) if new])
            if folder:
                with disk_errors():
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.store.set_setting(snapshot.FOLDER_SETTING, str(folder.resolve()))
            if days:
                self.store.set_setting("backup_days", days)
            self.audit_log.sign(by, "backup_settings", days=self.days, folder_changed=bool(folder))
        tombstones.moved_from(self.store, former.folder)

    @needs(Role.ADMIN)
    def make(self, by: Person) -> Backup:
        if not self._reachable:
            raise StorageError("The backup folder cannot be reached. Connect its disk, or choose another folder.")
        with locked(self._lock, LONGEST_SECONDS):
            return self._make(self.folder, by)

    def keep_up(self) -> None:
        """The day's backup, unless it is made or being made. A failure shows among the `notices`."""
        if not self._due() or (self._failure and monotonic() - self._failure[0] < RETRY_SECONDS):
            return
        with suppress(StorageError), locked(self._lock, 0):
            try:
                if self._due():
                    self._make(self.folder if self._reachable else self.own_folder, None)
            except EngineError as error:
                self._failure = monotonic(), error

    def notices(self, by: Person) -> Iterator[Notice]:
        if self._failure and self._due():
            yield Notice("Today's backup was not made. {cause}", cause=self._failure[1])
        elif Role.ADMIN in by.roles and not self._reachable:
            yield Notice("The backup folder cannot be reached, so daily backups go into the workspace's own folder.")

    def last_expiry(self) -> datetime | None:
        """When the last of today's backups is due to be deleted."""
        return max((backup.expires for backup in self._listing()), default=None)

    @needs(Role.ADMIN)
    def status(self, by: Person) -> BackupStatus:
        tombstones.copy_out(self.store)
        outside, folder = tombstones.outside_folder(self.store), self.folder
        return BackupStatus(
            folder=folder,
            inside_workspace=folder.resolve().is_relative_to(self.store.home.resolve()),
            reachable=self._reachable,
            days=self.days,
            backups=tuple(self._listing()),
            tombstone_folder=outside,
            uncopied=tombstones.uncopied(self.store, outside) if outside else 0,
        )

    def expire(self, actor: str) -> None:
        """The newest backup stays, however old. What cannot be deleted now is tried again at the next start."""
        for replaced in self.store.home.glob(f"{REPLACED}*"):
            shelve(replaced, self.store.keys)
        if self.clock.doubt():
            return
        gone = 0
        for backup in self._listing()[1:]:
            if backup.expires <= now():
                with suppress(OSError):
                    backup.path.unlink()
                    gone += 1
        for replaced in self.store.home.glob(f"{REPLACED}*"):
            with suppress(OSError, ValueError):
                if _set_aside_at(replaced) + timedelta(days=self.days) <= now():
                    shutil.rmtree(replaced)
                    gone += 1
        if gone:
            self.audit_log.record(actor, "backup_expire", "done", details={"deleted": gone})
        self._sweep_scratch()

    def drop_working_copies(self) -> None:
        """After an erasure. A backup that is being written is left to finish, and to expire with the others."""
        with locked(self._lock), disk_errors():
            for copy in (*self.store.home.glob(f"{REPLACED}*"), *self._scratch()):
                shutil.rmtree(copy)

    @property
    def _reachable(self) -> bool:
        return self.folder == self.own_folder or os.path.isdir(self.folder)  # noqa: PTH112 - never raises

    def _due(self) -> bool:
        """On any other day than that of the last backup, or of the workspace's beginning."""
        (last,) = self.audit_log.records(step="backup", limit=1) or self.audit_log.records(before=2)
        return datetime.fromisoformat(last.time).astimezone().date() != today()

    def _make(self, folder: Path, by: Person | None) -> Backup:
        if folder == self.own_folder:
            with disk_errors():
                folder.mkdir(mode=0o700, exist_ok=True)
        tombstones.copy_out(self.store, even_if_none=True)  # so that a restore can tell "none" from "lost"
        store, actor, made = self.store, by.name if by else SYSTEM, self.clock.known()
        occasion: snapshot.Occasion = "request" if by else "daily"
        backup = self._read(path := snapshot.write(store.home, store.keys, folder, occasion, store.transaction(), made))
        details = {"file": path.name, "records": backup.records}
        self.audit_log.record(actor, "backup", "done", details=details, signer=by)
        self.expire(actor)
        return backup

    def _files(self, pattern: str) -> list[Path]:
        found: set[Path] = set()
        for folder in (self.folder, self.own_folder):
            with suppress(OSError):
                found.update(folder.resolve().glob(pattern))
        return sorted(found)

    def _listing(self) -> list[Backup]:
        """Only files that this workspace's key vouches for, so nobody else's is ever deleted."""
        found = []
        for path in self._files(f"*{snapshot.SUFFIX}"):
            with suppress(EngineError, OSError):
                found.append(self._read(path))
        # One dated after tomorrow was made under a wrong clock. Neither that nor a replaced database is the newest.
        moment = self.clock.latest() + timedelta(days=1)
        found.sort(key=lambda each: (each.occasion != "restore", each.made < moment, each.made, each.records))
        return found[::-1]

    def _read(self, path: Path) -> Backup:
        manifest = snapshot.manifest_of(path, self.store.keys)
        expires = manifest.made + timedelta(days=self.days)
        facts = manifest.model_dump(include={"made", "occasion", "records"})
        return Backup(path=path, expires=expires, size=path.stat().st_size, **facts)

    def _scratch(self) -> list[Path]:
        return [*self._files(f"{snapshot.SCRATCH}{'?' * 8}"), *self.store.home.glob(f"{RESTORING}*")]

    def _sweep_scratch(self) -> None:
        """A killed backup or restore leaves an encrypted copy, which would otherwise never expire."""
        for scratch in self._scratch():
            with suppress(OSError):
                if datetime.fromtimestamp(scratch.stat().st_mtime, UTC) < now() - timedelta(days=1):
                    shutil.rmtree(scratch)


def shelve(replaced: Path, keys: Sequence[bytes]) -> Path:
    """Turns a database that a restore set aside into a backup, which opens only with later erasures applied.

    A damaged one stays as it is, for whoever would try to repair it.
    """
    folder = replaced.with_name(snapshot.OWN_FOLDER)
    with suppress(StorageError, OSError, ValueError):
        if (replaced / DATABASE).stat().st_size:
            folder.mkdir(mode=0o700, exist_ok=True)
            path = snapshot.write(replaced, keys, folder, "restore", nullcontext(), _set_aside_at(replaced))
            shutil.rmtree(replaced)
            return path
    return replaced


def _set_aside_at(replaced: Path) -> datetime:
    return datetime.strptime(replaced.name, REPLACED + STAMP).replace(tzinfo=UTC)
