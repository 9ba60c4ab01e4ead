"""Making, listing and expiring backups. Restoring needs no open workspace, and is in `restore`."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from engine.backup import tombstones
from engine.errors import EngineError, InputError, StorageError
from engine.journal import Journal
from engine.people.accounts import Accounts
from engine.people.person import Person, Role
from engine.store import Store, snapshot
from engine.store.files import disk_errors
from engine.values import Value, now

DEFAULT_DAYS, MAX_DAYS = 30, 3650
REPLACED, RESTORING = "replaced-", ".restore-"
STAMP = "%Y-%m-%d-%H%M%S-%f"


class Backup(Value):
    path: Path
    made: datetime
    expires: datetime
    occasion: snapshot.Occasion
    records: int
    size: int


class Status(Value):
    folder: Path
    inside_workspace: bool  # so the backups would be lost with it
    reachable: bool
    days: int
    backups: tuple[Backup, ...]  # newest first
    tombstone_folder: Path | None
    uncopied: int  # tombstones that this folder does not hold yet


class Backups:
    def __init__(self, store: Store, journal: Journal, accounts: Accounts, key: bytes) -> None:
        self.store, self.journal, self.accounts, self._key = store, journal, accounts, key

    @property
    def folder(self) -> Path:
        return Path(self.store.setting(snapshot.FOLDER_SETTING) or self._own_folder)

    @property
    def days(self) -> int:
        return int(self.store.setting("backup_days", DEFAULT_DAYS))

    def configure(self, by: Person, *, folder: Path | None = None, days: int | None = None) -> None:
        if days is not None and not 1 <= days <= MAX_DAYS:
            raise InputError("Backups can be kept for 1 to {limit} days.", limit=MAX_DAYS)
        with self.store.transaction():
            self.accounts.require(by, Role.ADMIN)
            if folder:
                with disk_errors():
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.store.set_setting(snapshot.FOLDER_SETTING, str(folder.resolve()))
            if days:
                self.store.set_setting("backup_days", days)
            details = {"days": self.days, "folder_changed": bool(folder)}
            self.journal.record(by.name, "backup_settings", "done", details=details, signer=by)

    def make(self, by: Person) -> Backup:
        self.accounts.require(by, Role.ADMIN)
        with disk_errors():
            if self.folder == self._own_folder:
                self.folder.mkdir(mode=0o700, exist_ok=True)
            if not self.folder.is_dir():
                raise StorageError("The backup folder cannot be reached. Connect its disk, or choose another folder.")
        tombstones.copy_out(self.store, even_if_none=True)  # so that a restore can tell "none" from "lost"
        path = snapshot.write(self.store.home, self._key, self.folder, "request", self.store.transaction())
        backup = self._read(path)
        self.journal.record(
            by.name, "backup", "done", details={"file": path.name, "records": backup.records}, signer=by
        )
        self.expire(by.name)
        return backup

    def status(self, by: Person) -> Status:
        self.accounts.require(by, Role.ADMIN)
        tombstones.copy_out(self.store)
        outside, folder = tombstones.outside_folder(self.store), self.folder
        return Status(
            folder=folder,
            inside_workspace=folder.resolve().is_relative_to(self.store.home.resolve()),
            reachable=folder == self._own_folder or folder.is_dir(),
            days=self.days,
            backups=tuple(self._listing()),
            tombstone_folder=outside,
            uncopied=tombstones.uncopied(self.store, outside) if outside else 0,
        )

    def expire(self, actor: str) -> None:
        """The newest backup stays, however old. What cannot be deleted now is tried again at the next start."""
        gone = 0
        for backup in self._listing()[1:]:
            if backup.expires <= now():
                with suppress(OSError):
                    backup.path.unlink()
                    gone += 1
        for replaced in self.store.home.glob(f"{REPLACED}*"):
            with suppress(OSError, ValueError):
                since = datetime.strptime(replaced.name, REPLACED + STAMP).replace(tzinfo=UTC)
                if since + timedelta(days=self.days) <= now():
                    shutil.rmtree(replaced)
                    gone += 1
        if gone:
            self.journal.record(actor, "backup_expire", "done", details={"deleted": gone})
        self._sweep_scratch()

    @property
    def _own_folder(self) -> Path:
        return self.store.home / snapshot.OWN_FOLDER

    def _files(self, pattern: str) -> list[Path]:
        found: set[Path] = set()
        for folder in (self.folder, self._own_folder):
            with suppress(OSError):
                found.update(folder.resolve().glob(pattern))
        return sorted(found)

    def _listing(self) -> list[Backup]:
        """Only files that this workspace's key vouches for, so nobody else's is ever deleted."""
        found = []
        for path in self._files(f"*{snapshot.SUFFIX}"):
            with suppress(EngineError, OSError):
                found.append(self._read(path))
        return sorted(found, key=lambda backup: backup.made, reverse=True)

    def _read(self, path: Path) -> Backup:
        manifest = snapshot.manifest_of(path, self._key)
        expires = manifest.made + timedelta(days=self.days)
        facts = manifest.model_dump(include={"made", "occasion", "records"})
        return Backup(path=path, expires=expires, size=path.stat().st_size, **facts)

    def _sweep_scratch(self) -> None:
        """A killed backup or restore leaves an encrypted copy, which would otherwise never expire."""
        for scratch in (*self._files(f"{snapshot.SCRATCH}{'?' * 8}"), *self.store.home.glob(f"{RESTORING}*")):
            with suppress(OSError):
                if datetime.fromtimestamp(scratch.stat().st_mtime, UTC) < now() - timedelta(days=1):
                    shutil.rmtree(scratch)
