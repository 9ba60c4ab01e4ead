"""What is kept of an erasure, and the files of its destruction act."""

from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path

from engine.base import Value
from engine.core.tombstones import Reason
from engine.store.files import disk_errors, write_atomically


class Erased(Value):
    """What is remembered of an erasure: numbers and codes, and nobody's name but the signer's."""

    id: int
    at: datetime
    by: str
    operator: str
    reason: Reason
    customers: tuple[int, ...]  # whose data went, in whole or in part
    removed_customers: int
    cases: tuple[str, ...]
    sending: tuple[int, ...]  # cases whose file may have been on its way to the outbox
    categories: tuple[str, ...]
    rows: int
    files: int
    record: int
    record_hash: str
    backups_until: datetime | None = None  # when the last backup that may hold the data is due to be deleted
    repeated: bool = False  # by a restore
    finished: bool = False  # the outbox, the free pages and the write-ahead log are clean too


class Act(Value):
    """What the act and the log extract are worded from."""

    erased: Erased
    workspace: str
    language: str
    person: str
    address: str


def write(folder: Path, number: int, texts: Mapping[str, str]) -> list[Path]:
    """Never over an earlier copy, which may be the only one that has the person's name."""
    with disk_errors():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for copy in count(1):
            paths = [folder / f"erasure-{number}-{page}{f'-{copy}' if copy > 1 else ''}.html" for page in texts]
            if not any(path.exists() for path in paths):
                break
    for path, text in zip(paths, texts.values(), strict=True):
        write_atomically(path, text.encode())
    return paths
