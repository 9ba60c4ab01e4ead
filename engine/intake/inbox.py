"""The watched folder. A file leaves it once its messages are cases, in the way that the admin chose."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from filelock import FileLock

from engine.base import DRAFTERS, InputError, Note, Person, Role, StorageError
from engine.core import Core, Service, needs
from engine.core.audit_log import NOTED_FINDS
from engine.core.notices import Notice
from engine.core.workflow.runner import SYSTEM
from engine.intake import originals
from engine.intake.batch import Original, Taken, files_in
from engine.store.files import disk_errors, lock_file

QUIET_SECONDS = 3.0
SETTLED_SECONDS = 60.0  # a copy over the network can stall for longer than it takes to read half of it
CLEARED_AT_ONCE = 50  # so that a pasted message does not wait behind a whole folder
Stamp = tuple[int, int]  # size and time of change


@dataclass(frozen=True)
class Watch:
    """With neither `move_to` nor `delete`, it was set when files were promised to stay, and none is touched."""

    folder: Path
    move_to: Path | None = None
    delete: bool = False

    @property
    def clears(self) -> bool:
        return bool(self.move_to or self.delete)


class Inbox(Service):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._since: dict[tuple[Path, Stamp], float] = {}
        self._given: set[tuple[Path, Stamp]] = set()
        self._stored: dict[tuple[Path, Stamp], tuple[Original, float]] = {}  # with the time to clear it at
        self._told: set[tuple[Path, Stamp, str]] = set()

    @needs(*DRAFTERS, Role.ADMIN)
    def choice(self, by: Person) -> Watch | None:
        return self._watch()

    @needs(Role.ADMIN)
    def watch(self, by: Person, watch: Watch | None) -> Watch | None:
        if watch:
            if bool(watch.move_to) == watch.delete:
                raise InputError("Choose whether a file is moved away or deleted once its case is stored.")
            folder = self._outside(watch.folder)
            files_in(folder)
            watch = Watch(folder, watch.move_to and self._destination(watch.move_to, folder), watch.delete)
            for each in filter(None, (watch.folder, watch.move_to)):
                _expect_writable(each)
        afterwards = "" if not watch else "delete" if watch.delete else "move"
        with self.store.transaction():
            self.users.require(by, Role.ADMIN)
            self.store.set_setting("inbox_folder", str(watch.folder) if watch else "")
            self.store.set_setting("inbox_move_to", str(watch.move_to) if watch and watch.move_to else "")
            self.store.set_setting("inbox_delete", afterwards == "delete")
            # Not the paths, which may hold a person's name.
            details = {"inbox_folder": bool(watch)} | ({"inbox_files": afterwards} if watch else {})
            self.audit_log.record(by.name, "settings_change", "done", details=details, signer=by)
        return watch

    def notices(self, by: Person) -> Iterator[Notice]:
        if Role.ADMIN in by.roles and (watch := self._watch()) and not watch.clears:
            yield Notice(
                "Files stay in the watched folder, unencrypted, after they become cases. Choose whether they are "
                "moved away or deleted: press “Folder…” in the side bar, or run `countersign inbox set`."
            )

    @needs(*DRAFTERS)
    def arrivals(self, by: Person) -> list[Path]:
        """Files that have stopped changing, oldest first, each once. A file that changes again comes again."""
        watch, now, present = self._watch(), monotonic(), {}
        if watch and (watch.folder / originals.ASIDE).exists():
            with disk_errors(), self._lock():
                originals.put_back(watch.folder)
        for path in files_in(watch.folder) if watch else ():
            with suppress(OSError):  # gone since it was listed
                state = path, _stamp(path)
                present[state] = self._since.get(state, now)
        quiet = {state for state, since in present.items() if now - since >= QUIET_SECONDS}
        fresh, self._since, self._given = quiet - self._given, present, quiet
        self._stored = {state: stored for state, stored in self._stored.items() if state in quiet}
        return [path for path, _ in sorted(fresh, key=lambda state: (state[1][1], state[0]))]

    def stored(self, original: Original) -> None:
        """For the `Batch` of the arrivals. Any other file is ignored."""
        with suppress(OSError):
            if (state := (original.path, _stamp(original.path))) in self._given and not original.path.is_symlink():
                self._stored[state] = original, self._since[state] + SETTLED_SECONDS

    @needs(*DRAFTERS)
    def clear(self, by: Person) -> list[Taken]:
        """Moves or deletes the stored files that have settled. Returns those that must stay, each once."""
        watch, now, kept, tried = self._watch(), monotonic(), [], 0
        for state, (original, due) in list(self._stored.items()):
            if not (watch and watch.clears and original.path.parent == watch.folder and now >= due):
                continue
            if (tried := tried + 1) > CLEARED_AT_ONCE:
                break
            try:
                self._remove(watch, original)
                del self._stored[state]
            except (InputError, StorageError) as error:
                self._stored[state] = original, now + SETTLED_SECONDS
                if (told := (*state, error.template)) not in self._told:
                    self._told.add(told)
                    kept.append(Taken(original.path.name, "kept", problem=Note.of(error)))
        return kept

    def _remove(self, watch: Watch, original: Original) -> None:
        path, expected = original.path, original.fingerprint
        if watch.delete and original.holds_more:
            raise InputError(
                "The file holds more than its case does, such as an attachment, so it was not deleted. "
                "Delete it once you have dealt with it."
            )
        with disk_errors(), self._lock():
            move_to = watch.move_to and self._destination(watch.move_to, watch.folder)
            originals.put_back(watch.folder)
            copied = path.exists() and (not move_to or originals.copy_into(move_to, path, expected))
            if not (copied and originals.delete(path, expected)):  # it has changed, or another window was quicker
                self._given = {state for state in self._given if state[0] != path}  # so it is read again
                return
        action, cases = "moved" if move_to else "deleted", original.cases
        details = {"action": action, "count": len(cases), "first": [*cases[:NOTED_FINDS]]}
        self.audit_log.record(SYSTEM, "inbox_clear", "done", details=details)

    def _watch(self) -> Watch | None:
        """In one query, so that a new folder is never paired with the former one's choice."""
        query = "SELECT name, json_extract(value, '$') FROM settings WHERE name GLOB 'inbox_*'"
        chosen = dict(self.store.db.execute(query).fetchall())
        folder, move_to = chosen.get("inbox_folder"), chosen.get("inbox_move_to")
        if not folder:
            return None
        return Watch(Path(folder), Path(move_to) if move_to else None, bool(chosen.get("inbox_delete")))

    def _outside(self, folder: Path) -> Path:
        folder = folder.expanduser().resolve()
        if folder.is_relative_to(self.store.home.resolve()):
            raise InputError("Choose a folder outside the workspace, since mail lies in it unencrypted.")
        return folder

    def _destination(self, folder: Path, watched: Path) -> Path:
        """Checked at each move too. A missing one is not made, since it may be a share that is not connected."""
        folder = self._outside(folder)
        with disk_errors():
            if not folder.is_dir():
                raise InputError("The folder to move files to cannot be opened. Check that it exists.")
            if folder.samefile(watched):
                raise InputError("Files cannot be moved to the watched folder itself. Choose another folder.")
        return folder

    def _lock(self) -> FileLock:
        return lock_file(self.store.home, "inbox")


def _stamp(path: Path) -> Stamp:
    stat = path.stat()
    return stat.st_size, stat.st_mtime_ns


def _expect_writable(folder: Path) -> None:
    with disk_errors(), tempfile.TemporaryFile(dir=folder, prefix="."):
        pass
