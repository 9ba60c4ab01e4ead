"""Writing files so that a kill or a full disk leaves the old content or the new, and a plain message."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from engine.base import StorageError

DATABASE = "workspace.db"
KEYRING = "keyring.json"
BUSY_SECONDS = 15.0


def disk_full() -> StorageError:
    return StorageError("The disk is full. Free some space and try again.")


def busy() -> StorageError:
    return StorageError("Another program is keeping the workspace busy. Wait a moment and try again.")


def lock_file(home: Path, name: str, *, wait: bool = True) -> FileLock:
    """One of the workspace's, across threads and processes. Without `wait`, it raises Timeout while it is held."""
    with disk_errors():
        (folder := home / "locks").mkdir(mode=0o700, exist_ok=True)
    return FileLock(folder / name, mode=0o600, timeout=-1 if wait else 0)


@contextmanager
def locked(path: Path, seconds: float = BUSY_SECONDS) -> Iterator[None]:
    """One holder across threads and processes. The system frees the lock of a killed process."""
    lock = FileLock(path, timeout=seconds, mode=0o600)
    with disk_errors():
        try:
            lock.acquire()
        except Timeout:
            raise busy() from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def disk_errors() -> Iterator[None]:
    """Messages leave the file's name out, since a user may have named it after a customer."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise disk_full() from error
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise StorageError("Access to the folder is denied, or it is read-only. Check its permissions.") from error
        if error.errno in (errno.ENOENT, errno.ENOTDIR):
            raise StorageError("The file or folder does not exist. Check the path.") from error
        cause = error.strerror or type(error).__name__
        raise StorageError("A file could not be read or written: {cause}.", cause=cause) from error


def write_atomically(path: Path, data: bytes) -> None:
    with disk_errors():
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".partial")  # owner-only
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """A rename survives a power cut only once its folder is flushed. Windows cannot open a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sync_file(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
