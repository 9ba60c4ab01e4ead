"""A SQLCipher connection, and its failures in plain words."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlcipher3 import dbapi2 as sqlcipher
from sqlite_utils import Database

from engine.errors import StorageError
from engine.store.files import disk_full

KEY_BYTES = 32
BUSY_SECONDS = 15.0


def connect(path: Path, key: bytes) -> Database:
    # SQLCipher would take any other length as a passphrase.
    if len(key) != KEY_BYTES:
        raise ValueError(f"the database key must be {KEY_BYTES} bytes")
    with database_errors():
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
            return Database(conn, execute_plugins=False)
        except BaseException:
            conn.close()
            raise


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


def _explain(error: Exception) -> StorageError | None:
    name = getattr(error, "sqlite_errorname", "")
    match name.removeprefix("SQLITE_").partition("_")[0]:
        case "FULL":
            return disk_full()
        case "BUSY" | "LOCKED":
            return StorageError("Another program is keeping the workspace busy. Wait a moment and try again.")
        case "CORRUPT" | "NOTADB":
            return damaged()
        case "READONLY":  # also how SQLCipher stops a connection that has read a damaged page
            return StorageError("The database is read-only or damaged. Check its permissions, or restore a backup.")
        case "CANTOPEN" | "PERM":
            return StorageError("The database cannot be opened for writing. Check the folder's permissions.")
        case "IOERR":
            return StorageError("The disk could not read or write the database. Check that it is not full or failing.")
    return None
