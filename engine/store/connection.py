"""A SQLCipher connection, and its failures in plain words."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlcipher3 import dbapi2 as sqlcipher
from sqlite_utils import Database

from engine.base import StorageError
from engine.store.files import BUSY_SECONDS, busy, disk_full

AMONG = "IN (SELECT value FROM json_each(?))"  # takes a JSON list, so a sweep may be of any size

KEY_BYTES = 32


class Connection(Database):
    """Goes on under the new key when another connection has changed it. `newer` is asked for the keys of now."""

    def __init__(self, path: Path, keys: Sequence[bytes], newer: Callable[[], Sequence[bytes]] = tuple) -> None:
        self._path, self._newer = path, newer
        opened = _first_that_opens(path, keys) or self._under_newer(set(keys))
        if not opened:
            raise damaged()
        conn, self.key = opened
        super().__init__(conn, execute_plugins=False)

    def execute(self, sql: str, parameters: Any = None) -> Any:
        return self._following(super().execute, sql, parameters)

    def query(self, sql: str, params: Any = None) -> Any:
        return self._following(super().query, sql, params)

    def change_key(self, key: bytes) -> None:
        """Rewrites every page in one transaction. SQLCipher reports no failure, so the key is found by trying."""
        with database_errors():
            try:
                self.execute(f"PRAGMA rekey = \"x'{key.hex()}'\"")
            finally:
                self._use(_first_that_opens(self._path, [key, self.key]))
            if self.key != key:
                raise StorageError("The database's key could not be changed. Check the free space on the disk.")
            self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _following(self, run: Callable[[str, Any], Any], sql: str, values: Any) -> Any:
        while True:
            try:
                return run(sql, values)
            except sqlcipher.DatabaseError as error:
                if self.conn.in_transaction or not _unreadable(error) or not self._use(self._under_newer({self.key})):
                    raise

    def _under_newer(self, tried: set[bytes]) -> tuple[Any, bytes] | None:
        """Asks until no new key turns up, since one change of key can follow another."""
        while keys := [key for key in self._newer() if key not in tried]:
            if opened := _first_that_opens(self._path, keys):
                return opened
            tried = {*tried, *keys}
        return None

    def _use(self, opened: tuple[Any, bytes] | None) -> bool:
        if opened:
            self.conn.close()
            self.conn, self.key = opened
            self.conn.execute("PRAGMA recursive_triggers = ON")  # as `Database` does for its first
        return bool(opened)


def _first_that_opens(path: Path, keys: Sequence[bytes]) -> tuple[Any, bytes] | None:
    for key in keys:
        with database_errors():
            try:
                return _connect(path, key), key
            except sqlcipher.DatabaseError as error:
                if not _unreadable(error):
                    raise
    return None


def _unreadable(error: Exception) -> bool:
    return _code(error) in {"NOTADB", "CORRUPT"}


def _connect(path: Path, key: bytes) -> Any:
    # SQLCipher would take any other length as a passphrase.
    if len(key) != KEY_BYTES:
        raise ValueError(f"the database key must be {KEY_BYTES} bytes")
    # Each thread has a connection of its own, but one thread closes them all.
    conn = sqlcipher.connect(str(path), timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        for pragma in (
            f"key = \"x'{key.hex()}'\"",
            "cipher_log_level = NONE",
            "journal_mode = WAL",
            "synchronous = FULL",
            "secure_delete = ON",
            "temp_store = MEMORY",
            "foreign_keys = ON",
        ):
            conn.execute(f"PRAGMA {pragma}")
        return conn
    except BaseException:
        conn.close()
        raise


def copy_pages(source: Database, target: Database) -> None:
    try:
        source.conn.backup(target.conn)
    except sqlcipher.DatabaseError as error:  # the driver gives these no code
        raise _explain(error) or (disk_full() if "disk" in str(error) else damaged()) from error


def expect_sound(db: Database) -> None:
    """Reads every page, row and index."""
    with database_errors():
        try:
            sound = db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
        except (sqlcipher.OperationalError, MemoryError) as error:  # both are how SQLCipher meets a damaged page
            raise _explain(error) or damaged() from error
    if not sound:
        raise damaged()


def in_use(path: Path, key: bytes) -> bool:
    """Every open connection holds a shared lock, which SQLite meets before it reads a page, damaged or not."""
    try:
        with closing(sqlcipher.connect(str(path), timeout=0, isolation_level=None)) as conn:
            for pragma in (f"key = \"x'{key.hex()}'\"", "cipher_log_level = NONE", "locking_mode = EXCLUSIVE"):
                conn.execute(f"PRAGMA {pragma}")
            conn.execute("BEGIN EXCLUSIVE")
    except sqlcipher.DatabaseError as error:
        return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
    return False


@contextmanager
def database_errors() -> Iterator[None]:
    """Faults of the machine become StorageError. Faults of the code, such as a broken constraint, pass through."""
    try:
        yield
    except sqlcipher.DatabaseError as error:
        if plain := _explain(error):
            raise plain from error
        raise


def damaged() -> StorageError:
    return StorageError("The database is damaged, or the keyring is not its own. Restore a backup of both.")


def _code(error: Exception) -> str:
    return str(getattr(error, "sqlite_errorname", "")).removeprefix("SQLITE_").partition("_")[0]


def _explain(error: Exception) -> StorageError | None:
    match _code(error):
        case "FULL":
            return disk_full()
        case "BUSY" | "LOCKED":
            return busy()
        case "CORRUPT" | "NOTADB":
            return damaged()
        case "READONLY":  # also how SQLCipher stops a connection that has read a damaged page
            return StorageError("The database is read-only or damaged. Check its permissions, or restore a backup.")
        case "CANTOPEN" | "PERM":
            return StorageError("The database cannot be opened for writing. Check the folder's permissions.")
        case "IOERR":
            return StorageError("The disk could not read or write the database. Check that it is not full or failing.")
    return None
