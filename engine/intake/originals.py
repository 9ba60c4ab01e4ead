"""Moving and deleting a file that someone else wrote, so that neither a kill nor a late write loses any of it."""

import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from audit.bag import file_sha256
from engine.store.files import sync_file, sync_folder

ASIDE = ".countersign-leaving"  # a subfolder, so that a file keeps its name there
MAX_STEM = 200  # bytes, which leaves room for a number


def copy_into(folder: Path, path: Path, expected: str) -> bool:
    """False if the file is not the expected one. A copy that an earlier, killed attempt finished is not made again."""
    staged = folder / f".countersign-{expected[:16]}.partial"
    try:
        staged.unlink(missing_ok=True)
        staged.touch(mode=0o600, exist_ok=False)
        shutil.copyfile(path, staged)
        sync_file(staged)
        if file_sha256(staged) != expected:
            return False
        with suppress(OSError):  # some shares keep no modes or times
            shutil.copystat(path, staged)
        _place(staged, folder / path.name)
        return True
    finally:
        staged.unlink(missing_ok=True)


def delete(path: Path, expected: str) -> bool:
    """False if the file is not the expected one. It is checked out of reach of whoever may save over its name."""
    aside = path.parent / ASIDE / path.name
    aside.parent.mkdir(exist_ok=True)
    try:
        path.rename(aside)
        if same := file_sha256(aside) == expected:
            aside.unlink()
        return same
    finally:
        put_back(path.parent)


def put_back(folder: Path) -> None:
    """Whatever `delete` set aside and did not delete."""
    if (aside := folder / ASIDE).is_dir() and not aside.is_symlink():
        for path in list(aside.iterdir()):
            _place(path, folder / path.name)
        aside.rmdir()


def _place(source: Path, wanted: Path) -> None:
    """Renames without ever replacing: the name is first taken with an empty file, which every file system can do."""
    stem = os.fsencode(wanted.stem)[:MAX_STEM].decode(errors="ignore")
    for number in count(1):
        target = wanted if number == 1 else wanted.with_name(f"{stem} ({number}){wanted.suffix}")
        try:
            target.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            if not _same(source, target):
                continue
            source.unlink()
        else:
            try:
                source.replace(target)
            except OSError:
                target.unlink()
                raise
        sync_folder(target.parent)
        return


def _same(source: Path, target: Path) -> bool:
    with suppress(OSError):
        alike = target.is_file() and not target.is_symlink() and source.stat().st_size == target.stat().st_size
        return alike and file_sha256(source) == file_sha256(target)
    return False
