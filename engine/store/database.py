"""One encrypted database, shared by threads and processes."""

import hmac
import json
import secrets
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Self

from filelock import FileLock
from sqlite_utils import Database

from engine.base import RefusedError, StorageError
from engine.store import snapshot
from engine.store.connection import Connection, damaged, database_errors
from engine.store.files import DATABASE, KEYRING, disk_errors, write_atomically

MIGRATIONS = Path(__file__).parent / "migrations"
# Holds the tenant's id from `create` until there is a keyring: until then the key is nowhere but in memory.
UNFINISHED = "setup.unfinished"

Jobs = dict[Hashable, Callable[[], object]]


class Store:
    tenant: str

    def __init__(self, home: Path, *keys: bytes) -> None:
        """`keys` are all that the workspace has had, newest first."""
        self.home, self.keys = home, list(keys)
        self.newer_keys: Callable[[], list[bytes]] = list  # asked when another process has changed the key
        # Not threading.local, which forgets a Qt pool thread between its jobs.
        self._connections: dict[int, Connection] = {}
        self._before_commit: dict[int, Jobs] = {}
        self._after_commit: dict[int, Jobs] = {}
        self._writing: set[int] = set()
        self._in_bulk: set[int] = set()
        self._closed = False

    @classmethod
    def create(cls, home: Path, key: bytes) -> Self:
        """Replaces a set-up that stopped before its first user, and nothing else."""
        store = cls(home, key)
        store.tenant = secrets.token_hex(16)
        with disk_errors():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with _setup_lock(home):
                if (home / KEYRING).exists() or ((home / DATABASE).exists() and not (home / UNFINISHED).exists()):
                    raise RefusedError("There is already a workspace in {home}.", home=str(home))
                write_atomically(home / UNFINISHED, store.tenant.encode())
                for suffix in ("-wal", "-shm", ""):
                    (home / f"{DATABASE}{suffix}").unlink(missing_ok=True)
                (home / DATABASE).touch(mode=0o600)  # SQLite gives its side files the same mode
                with store._closing_on_error():
                    store._migrate()
                    store.set_setting("tenant", store.tenant)
        return store

    @classmethod
    def open(cls, home: Path, *keys: bytes) -> Self:
        store = cls(home, *keys)
        with disk_errors(), store._closing_on_error():
            if not (home / DATABASE).is_file() or not (home / DATABASE).stat().st_size:
                raise StorageError("The database in {home} is missing or empty. Restore a backup.", home=str(home))
            store._migrate()
            store.tenant = store.setting("tenant")
            (home / UNFINISHED).unlink(missing_ok=True)
        return store

    @contextmanager
    def finishing_setup(self) -> Iterator[None]:
        """Wraps the writing of the first keyring, so that of two set-ups at once only one succeeds."""
        mark = self.home / UNFINISHED
        with disk_errors(), _setup_lock(self.home):
            if (self.home / KEYRING).exists() or (mark.exists() and mark.read_text() != self.tenant):
                raise RefusedError("There is already a workspace in {home}.", home=str(self.home))
            yield
            mark.unlink(missing_ok=True)

    @property
    def db(self) -> Connection:
        """The calling thread's connection."""
        if self._closed:
            raise StorageError("The workspace is closed. Sign in again.")
        thread = threading.get_ident()
        if thread not in self._connections:
            self._connections[thread] = Connection(self.home / DATABASE, self.keys, self._refresh_keys)
        return self._connections[thread]

    @contextmanager
    def transaction(self) -> Iterator[Database]:
        """Takes the write lock at once, so what is read inside is still true at commit. Nests as a savepoint."""
        db, thread = self.db, threading.get_ident()
        with database_errors():
            if thread in self._writing:
                _require_open_transaction(db)
                with _all_or_nothing(db) if thread in self._in_bulk else db.atomic():
                    yield db
                    _require_open_transaction(db)
                return
            db.execute("BEGIN IMMEDIATE")
            try:
                self._writing.add(thread)
                self._before_commit[thread], self._after_commit[thread] = before, after = Jobs(), Jobs()
                yield db
                for job in before.values():
                    job()
                _require_open_transaction(db)
                _commit(db)
            finally:
                self._writing.discard(thread)
                db.rollback()
        for job in after.values():
            job()

    def before_commit(self, name: Hashable, job: Callable[[], object]) -> None:
        """Call in a transaction. A job runs once for its name, when the outermost one has made all its changes."""
        self._before_commit[threading.get_ident()][name] = job

    def after_commit(self, name: Hashable, job: Callable[[], object]) -> None:
        self._after_commit[threading.get_ident()][name] = job

    @contextmanager
    def bulk(self) -> Iterator[Database]:
        """A transaction for many rows. Nothing in it is a savepoint, so a fault in a nested one loses the whole.

        Under a savepoint, each statement that fires a trigger walks the in-memory journal of all changes so far.
        """
        thread = threading.get_ident()
        outermost = thread not in self._in_bulk
        self._in_bulk.add(thread)
        try:
            with self.transaction() as db:
                yield db
        finally:
            if outermost:
                self._in_bulk.discard(thread)

    @contextmanager
    def frozen(self) -> Iterator[Self]:
        """The database as it is now, for the calling thread to read while anyone, itself included, writes on."""
        view = type(self)(self.home, *self.keys)
        view.tenant, view.newer_keys = self.tenant, self._refresh_keys
        try:
            with database_errors():
                for statement in ("PRAGMA query_only = ON", "BEGIN", "SELECT count(*) FROM settings"):
                    view.db.execute(statement).fetchall()
            yield view
        finally:
            view.close()

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return (self.db.execute(query, values).fetchone() or (None,))[0]

    def column(self, query: str, *values: object) -> list[Any]:
        return [first for (first,) in self.db.execute(query, values)]

    def setting(self, name: str, default: Any = None) -> Any:
        with database_errors():
            row = self.db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        try:
            return json.loads(row[0]) if row else default
        except ValueError:  # SQLCipher reads a damaged last page of a long value as zeros, with no error
            raise damaged() from None

    def set_setting(self, name: str, json_value: object) -> None:
        with self.transaction() as db:
            db.execute("REPLACE INTO settings (name, value) VALUES (?, ?)", [name, json.dumps(json_value)])

    def derived_key(self, purpose: str) -> bytes:
        """The same in every backup of this workspace, whatever its key is now."""
        return hmac.digest(self.keys[-1], f"countersign {purpose}".encode(), "sha256")

    def change_key(self, keys: list[bytes]) -> None:
        """To the first of these. Call outside a transaction, once the keyring holds them."""
        self.keys = keys
        self.db.change_key(keys[0])

    def close(self) -> None:
        """Closes every thread's connection, so stop the workers first."""
        self._closed = True
        while self._connections:
            self._connections.popitem()[1].close()

    def _refresh_keys(self) -> list[bytes]:
        self.keys = list(dict.fromkeys([*(key for key in self.newer_keys() if key not in self.keys), *self.keys]))
        return self.keys

    def _migrate(self) -> None:
        saved = not (self.home / KEYRING).exists()  # with no keyring there is nothing that a backup could restore
        for script in self._pending():
            with self.transaction() as db:
                if script in self._pending():  # another process may have held the lock to apply it
                    if not saved:
                        self._back_up()
                        saved = True
                    db.executescript(script.read_text("utf-8"))
                    db.execute("INSERT INTO migrations (name) VALUES (?)", [script.stem])

    def _back_up(self) -> None:
        """Call with the write lock. An unplugged backup disk must not lock staff out, but no backup at all does."""
        if chosen := self.setting(snapshot.FOLDER_SETTING):
            with suppress(StorageError):
                snapshot.write(self.home, self.keys, Path(chosen), "migration", nullcontext())
                return
        (self.home / snapshot.OWN_FOLDER).mkdir(mode=0o700, exist_ok=True)
        snapshot.write(self.home, self.keys, self.home / snapshot.OWN_FOLDER, "migration", nullcontext())

    def _pending(self) -> list[Path]:
        scripts = sorted(MIGRATIONS.glob("[0-9][0-9][0-9]_*.sql"))
        with database_errors():
            begun = "migrations" in self.db.table_names()
            applied = {name for (name,) in self.db.execute("SELECT name FROM migrations")} if begun else set()
        if applied - {script.stem for script in scripts}:
            raise StorageError("This workspace was saved by a newer version of Countersign. Update the app to open it.")
        return [script for script in scripts if script.stem not in applied]

    @contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise


def _setup_lock(home: Path) -> FileLock:
    return FileLock(home / "setup.lock", mode=0o600)


def _commit(db: Database) -> None:
    try:
        db.commit()
    except MemoryError as error:  # how SQLCipher refuses to write a page after it has read a damaged one
        raise damaged() from error


@contextmanager
def _all_or_nothing(db: Database) -> Iterator[None]:
    try:
        yield
    except BaseException:
        db.rollback()
        raise


def _require_open_transaction(db: Database) -> None:
    """On a full disk SQLite drops the whole transaction. A caller who caught that must not commit the rest alone."""
    if not db.conn.in_transaction:
        raise StorageError("The change was not saved because of a disk error. Check the free space and try again.")
