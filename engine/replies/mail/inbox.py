"""The watched folder. Its files are only read: never moved, changed or deleted."""

from contextlib import suppress
from pathlib import Path
from time import monotonic

from engine.errors import InputError
from engine.journal import Journal
from engine.people.accounts import Accounts
from engine.people.person import DRAFTERS, Person, Role
from engine.replies.mail.batch import files_in
from engine.store import Store

QUIET_SECONDS = 3.0
Stamp = tuple[int, int]  # size and time of change


class Inbox:
    def __init__(self, store: Store, journal: Journal, accounts: Accounts) -> None:
        self._store, self._journal, self._accounts = store, journal, accounts
        self._since: dict[tuple[Path, Stamp], float] = {}
        self._given: set[tuple[Path, Stamp]] = set()

    @property
    def folder(self) -> Path | None:
        chosen = self._store.setting("inbox_folder")
        return Path(chosen) if chosen else None

    def watch(self, by: Person, folder: Path | None) -> None:
        self._accounts.require(by, Role.ADMIN)
        if folder:
            folder = folder.expanduser().resolve()
            if folder.is_relative_to(self._store.home.resolve()):
                raise InputError("Choose a folder outside the workspace, since mail lies in it unencrypted.")
            files_in(folder)
        with self._store.transaction():
            self._store.set_setting("inbox_folder", str(folder or ""))
            # Not the path, which may hold a person's name.
            self._journal.record(by.name, "settings_change", "done", details={"inbox_folder": bool(folder)}, signer=by)

    def arrivals(self, by: Person) -> list[Path]:
        """Files that have stopped changing, oldest first, each once. A file that changes again comes again."""
        self._accounts.require(by, *DRAFTERS)
        folder, now, present = self.folder, monotonic(), {}
        for path in files_in(folder) if folder else ():
            with suppress(OSError):  # gone since it was listed
                stat = path.stat()
                state = path, (stat.st_size, stat.st_mtime_ns)
                present[state] = self._since.get(state, now)
        quiet = {state for state, since in present.items() if now - since >= QUIET_SECONDS}
        fresh, self._since, self._given = quiet - self._given, present, quiet
        return [path for path, _ in sorted(fresh, key=lambda state: (state[1][1], state[0]))]
