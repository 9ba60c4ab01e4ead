"""The backup file: the encrypted database and its keyring as of one moment, under an authenticated manifest."""

import hashlib
import hmac
import secrets
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, ValidationError

from audit import log
from audit.bag import file_sha256
from audit.verify import verify
from engine.base import InputError, StorageError, Value, now
from engine.store.connection import Connection, copy_pages, database_errors, expect_sound
from engine.store.files import DATABASE, KEYRING, disk_errors, sync_file, sync_folder

SUFFIX = ".countersign-backup"
FOLDER_SETTING, OWN_FOLDER = "backup_folder", "backups"
SCRATCH = ".backup-"
MANIFEST, SEAL = "manifest.json", "manifest.hmac"
MAX_SMALL_PART = 4 * 2**20

Occasion = Literal["request", "daily", "migration", "restore"]


class Manifest(Value):
    format: Literal[1] = 1
    made: AwareDatetime
    occasion: Occasion
    records: int
    head: str
    sha256: dict[str, str]


def write(
    home: Path,
    keys: Sequence[bytes],
    folder: Path,
    occasion: Occasion,
    write_lock: AbstractContextManager[object],
    made: datetime | None = None,
) -> Path:
    """Writers wait only while the moment is fixed: the keyring changes under the same lock as the database.

    What is written is checked, since a copy of damage must not push the good backups out.
    """
    made = made or now()
    with disk_errors(), database_errors(), tempfile.TemporaryDirectory(dir=folder, prefix=SCRATCH) as name:
        scratch = Path(name)
        (scratch / DATABASE).touch(mode=0o600)
        with closing(Connection(home / DATABASE, keys)) as source:
            with write_lock:
                source.execute("BEGIN")
                records, head = log.head(source)
                shutil.copyfile(home / KEYRING, scratch / KEYRING)
            with closing(Connection(scratch / DATABASE, [source.key])) as copy:
                copy_pages(source, copy)
                expect_sound(copy)
                # An update must go ahead whatever the log says, or nobody could open the workspace to look.
                if occasion != "migration" and (problem := verify(log.lines(copy)).problem):
                    raise StorageError("The audit log is broken, so no backup was made: {problem}", problem=problem)
        sums = {part: file_sha256(scratch / part) for part in (DATABASE, KEYRING)}
        manifest = Manifest(made=made, occasion=occasion, records=records, head=head, sha256=sums).model_dump_json()
        packed = scratch / "packed"
        packed.touch(mode=0o600)
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(MANIFEST, manifest)
            archive.writestr(SEAL, _seal(keys, manifest.encode()))
            for part in sums:
                archive.write(scratch / part, part)
        sync_file(packed)
        with zipfile.ZipFile(packed) as archive:
            if archive.testzip():
                raise StorageError("The backup did not read back as it was written. Check the disk.")
        path = packed.replace(folder / f"{made:%Y-%m-%d-%H%M%S}-{secrets.token_hex(3)}{SUFFIX}")
        sync_folder(folder)
        return path


def keyring_of(path: Path) -> bytes:
    """Not yet authenticated: it is what yields the key for that."""
    with _reading(path) as archive:
        return _small(archive, KEYRING)


def manifest_of(path: Path, keys: Sequence[bytes]) -> Manifest:
    with _reading(path) as archive:
        text = _small(archive, MANIFEST)
        if not hmac.compare_digest(_small(archive, SEAL), _seal(keys, text)):
            raise InputError("This backup was altered, or belongs to another workspace. Choose another backup.")
        try:
            return Manifest.model_validate_json(text)
        except ValidationError:
            raise InputError("This backup was made by a newer version of Countersign. Update the app.") from None


def unpack_database(path: Path, keys: Sequence[bytes], folder: Path) -> Manifest:
    manifest, target = manifest_of(path, keys), folder / DATABASE
    with _reading(path) as archive:
        target.touch(mode=0o600)
        with archive.open(DATABASE) as packed, target.open("wb") as file:
            shutil.copyfileobj(packed, file)
        if manifest.sha256 != {DATABASE: file_sha256(target), KEYRING: hashlib.sha256(keyring_of(path)).hexdigest()}:
            raise unusable()
        sync_file(target)
    return manifest


def unusable() -> InputError:
    return InputError("This file is not a Countersign backup, or it is damaged or cut short. Choose another backup.")


@contextmanager
def _reading(path: Path) -> Iterator[zipfile.ZipFile]:
    with disk_errors():
        if path.is_dir():
            raise InputError("That is a folder. Choose a file in it that ends in {suffix}.", suffix=SUFFIX)
        try:
            with zipfile.ZipFile(path) as archive:
                # Nothing is compressed, so nothing can unpack to more than the file's own size.
                if any(part.compress_type or part.header_offset < 0 for part in archive.infolist()):
                    raise unusable()
                yield archive
        except (zipfile.BadZipFile, KeyError, EOFError, RuntimeError, ValueError):
            raise unusable() from None


def _small(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MAX_SMALL_PART:
        raise unusable()
    return archive.read(name)


def _seal(keys: Sequence[bytes], manifest: bytes) -> bytes:
    """Under the workspace's first key, so that it knows all its backups for its own, and can expire them."""
    return hmac.new(hmac.digest(keys[-1], b"countersign backup", "sha256"), manifest, "sha256").hexdigest().encode()
