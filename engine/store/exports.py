"""Where an export may be written."""

from pathlib import Path

from engine.base import InputError
from engine.store.files import disk_errors, write_atomically


def check_outside(path: Path, home: Path) -> None:
    """An export is readable, so it never lies in the workspace folder `home`, by whatever name that is reached."""
    with disk_errors():
        target = path.resolve()
        if target.is_relative_to(home.resolve()) or (
            home.exists() and any(each.exists() and each.samefile(home) for each in (target, *target.parents))
        ):
            raise InputError("An export cannot be saved inside the workspace. Choose another folder.")


def check_target(path: Path, home: Path) -> None:
    check_outside(path, home)
    with disk_errors():
        if path.is_dir() or not path.parent.is_dir():
            raise InputError("Name a file in a folder that exists, such as report.html.")


def save(path: Path, html: str, home: Path) -> None:
    """Whole or not at all, and for its owner's eyes only."""
    check_target(path, home)
    write_atomically(path.resolve(), html.encode("utf-8", "replace"))
