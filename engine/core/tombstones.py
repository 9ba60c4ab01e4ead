"""What must stay done after a restore: erasures, merges, hand-overs, postings, closes, and the states of `rights`.

A tombstone commits with its act, and is then copied to a file in the workspace, beside the backups and beside the
checkpoints. It names a case or a customer by a keyed hash of their number and time of creation.
"""

import base64
import hashlib
import hmac
import json
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from audit.contents import keyed_hash
from engine.base import StorageError, Value
from engine.store import Store, snapshot
from engine.store.files import disk_errors, write_atomically

Reason = Literal["request", "consent_withdrawn", "purpose_ended", "unlawful", "retention"]

CHECKPOINT_FOLDER = "checkpoint_folder"
COPIED = "tombstones_copied"  # for each file: the last row in it, and its size then
SENT_AFTER_BACKUP = "sent_after_backup"
NONCE_BYTES = 12
SEALED = '"sealed":'

Table = Literal["cases", "subjects"]
_NUMBER = {"cases": "number", "subjects": "id"}
_MESSAGE = "SELECT coalesce(idempotency, '') FROM cases WHERE number = ?"


class Tombstone(Value):
    kind: str  # erased, merged, one of `rights.KINDS`, or one of a workflow's `tombstones`
    table: Table | None = None
    token: str
    issued: dict[str, int]  # the highest numbers given out so far, which a restored workspace must not give again
    ground: Reason = "request"
    into: str = ""
    effect: str = ""
    message: str = ""  # the case's idempotency key, itself a keyed hash
    marks: str = ""  # joined by commas: a posted batch's entries, a closed month, or an erased case's day and number
    sealed: str = ""  # a state


def erased(store: Store, ground: Reason, days: Mapping[int, str], customer_ids: Iterable[int]) -> None:
    """Call in the erasure's transaction, while the rows still exist. `days` has each case, with its `Erasable.day`."""
    for number, day in days.items():
        message = store.value(_MESSAGE, number)
        _add(store, "erased", "cases", number, ground=ground, message=message, marks=f"{day},{number}")
        remember_erased(store, message, day, number, ground)
    for number in customer_ids:
        _add(store, "erased", "subjects", number, ground=ground)


def remember_erased(store: Store, message: str, day: str, case: int, ground: Reason) -> None:
    if message and day:
        values = [message, day, case, ground == "retention"]
        store.db.execute("INSERT OR IGNORE INTO erased_messages VALUES (?, ?, ?, ?)", values)


def state(store: Store, kind: str, name: str, values: dict[str, Any]) -> None:
    key = store.derived_key("states")
    token = name if kind == "customer" else keyed_hash(key, name)
    _store(store, {"kind": kind, "token": token, "issued": issued(store), "sealed": seal(key, json.dumps(values))})


def state_in(store: Store, stone: Tombstone) -> dict[str, Any]:
    return dict(json.loads(unseal(store.derived_key("states"), stone.sealed)))


def seal(key: bytes, text: str) -> str:
    nonce = secrets.token_bytes(NONCE_BYTES)
    return base64.b64encode(nonce + _cipher(key).encrypt(nonce, text.encode(), None)).decode()


def unseal(key: bytes, sealed: str) -> str:
    """Empty under another key."""
    data = base64.b64decode(sealed)
    with suppress(InvalidTag):
        return _cipher(key).decrypt(data[:NONCE_BYTES], data[NONCE_BYTES:], None).decode()
    return ""


def contact_mark(store: Store, key: str) -> str:
    """Stands for a contact where the contact itself must not be kept."""
    return keyed_hash(store.derived_key("contacts"), key)


def merged(store: Store, customer_id: int, into: int) -> None:
    """A backup may hold as two records the customer who is later erased as one."""
    _add(store, "merged", "subjects", customer_id, into=token_of(store, "subjects", into))


def handing_over(store: Store, case: int, effect: str) -> None:
    """Call before the effect, outside a transaction."""
    with store.transaction():
        _add(store, "handed_over", "cases", case, effect=effect, message=store.value(_MESSAGE, case))


def signed(store: Store, kind: str, case: int, marks: Iterable[str]) -> None:
    """Call in the signature's transaction, with one of the workflow's `tombstones` and a `mark` for each thing done."""
    _add(store, kind, "cases", case, marks=",".join(marks))


def mark(key: str) -> str:
    """Short, because a tombstone holds one for each item of a batch."""
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def answered_before(store: Store, case: int) -> bool:
    return bool(store.value("SELECT 1 FROM cases JOIN answered USING (idempotency) WHERE number = ?", case))


def was_answered(store: Store, message: str) -> bool:
    return bool(store.db.execute("SELECT 1 FROM answered WHERE idempotency = ?", [message]).fetchone())


def numbers(store: Store, table: Table) -> dict[str, int]:
    """Every row's number, by its token."""
    key, rows = _key(store), store.db.execute(f"SELECT {_NUMBER[table]}, created_at FROM {table}").fetchall()
    return {_token(key, table, *row): row[0] for row in rows}


def issued(store: Store) -> dict[str, int]:
    return dict(store.db.execute("SELECT name, seq FROM sqlite_sequence WHERE name IN ('cases', 'subjects')"))


def outside_folder(store: Store) -> Path | None:
    folder = store.setting(CHECKPOINT_FOLDER)
    return Path(folder) if folder else None


def file_in(store: Store, folder: Path) -> Path:
    return folder / f"tombstones-{store.tenant}"


def places(store: Store, home: Path) -> list[Path]:
    chosen = store.setting(snapshot.FOLDER_SETTING)
    return [*filter(None, (home, outside_folder(store), chosen and Path(chosen), home / snapshot.OWN_FOLDER))]


def copy_out(store: Store, *, even_if_none: bool = False) -> None:
    """Never fails the act: what cannot be copied now is copied at the next act, backup or start."""
    for folder in places(store, store.home):
        with suppress(StorageError), disk_errors():
            if folder.is_dir() and (even_if_none or uncopied(store, folder)):
                _copy(store, file_in(store, folder))


def moved_from(store: Store, former: Path | None) -> None:
    """Older backups still point to the former folder, so its file must no longer pass for whole."""
    if former and former not in places(store, store.home) and file_in(store, former).exists():
        with suppress(OSError), file_in(store, former).open("ab") as file:
            file.write(b"continued-in-another-folder\n")
    copy_out(store, even_if_none=True)


def uncopied(store: Store, folder: Path) -> int:
    return int(store.value("SELECT count(*) FROM tombstone_lines WHERE id > ?", _copied(store, file_in(store, folder))))


def read(store: Store, path: Path) -> tuple[list[str], int]:
    """The file's authentic lines, and how many others it has."""
    key, lines = _key(store), path.read_text("ascii", "replace").split()
    sound = [line for line in lines if hmac.compare_digest(line.encode(), _line(key, line[65:]).encode())]
    return sound, len(lines) - len(sound)


def adopt(store: Store, lines: Iterable[str]) -> None:
    store.db.conn.executemany("INSERT OR IGNORE INTO tombstone_lines (line) VALUES (?)", ([line] for line in lines))
    store.set_setting(COPIED, {})


def stored_lines(store: Store, after: int = 0) -> list[str]:
    return [line for (line,) in store.db.execute("SELECT line FROM tombstone_lines WHERE id > ? ORDER BY id", [after])]


def stored(store: Store, after: int = 0) -> Iterator[Tombstone]:
    return (Tombstone.model_validate_json(line[65:]) for line in stored_lines(store, after))


def last(store: Store) -> int:
    return int(store.db.execute("SELECT coalesce(max(id), 0) FROM tombstone_lines").fetchone()[0])


def _add(store: Store, kind: str, table: Table, number: int, **facts: str) -> None:
    token = token_of(store, table, number)
    _store(store, {"kind": kind, "table": table, "token": token, "issued": issued(store), **facts})


def _store(store: Store, stone: dict[str, object]) -> None:
    line = _line(_key(store), json.dumps(stone, separators=(",", ":")))
    store.db.execute("INSERT OR IGNORE INTO tombstone_lines (line) VALUES (?)", [line])
    store.after_commit("tombstones", partial(copy_out, store))


def _copy(store: Store, path: Path) -> None:
    with store.transaction():  # one process at a time
        if copied := _copied(store, path):
            with path.open("ab") as file:
                file.write(_text(stored_lines(store, copied)))
                file.flush()
                os.fsync(file.fileno())
        else:  # new, or not as it was left: keep what only the file knows, and drop a line torn by a power cut
            known = read(store, path)[0] if path.exists() else []
            write_atomically(path, _text(dict.fromkeys([*known, *stored_lines(store)])))
        mark = {_place(store, path): [last(store), path.stat().st_size]}
        store.set_setting(COPIED, store.setting(COPIED, {}) | mark)


def _copied(store: Store, path: Path) -> int:
    row, size = store.setting(COPIED, {}).get(_place(store, path), (0, 0))
    with suppress(OSError):
        return int(row) if not path.parent.is_dir() or path.stat().st_size == size else 0
    return 0


def _place(store: Store, path: Path) -> str:
    return "" if path.parent == store.home else str(path.parent)


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _key(store: Store) -> bytes:
    return store.derived_key("tombstones")


def _line(key: bytes, body: str) -> str:
    """Format 1 takes a state's line for a damaged one and passes over it, where it would fail on its kind."""
    return f"{keyed_hash(key + b'state' * (SEALED in body), body)}:{body}"


def _cipher(key: bytes) -> AESGCM:
    return AESGCM(hmac.digest(key, b"countersign tombstone", "sha256"))


def _token(key: bytes, table: Table, number: int, created_at: str) -> str:
    return keyed_hash(key, f"{table} {number} {created_at}")


def token_of(store: Store, table: Table, number: int) -> str:
    (created_at,) = store.db.execute(f"SELECT created_at FROM {table} WHERE {_NUMBER[table]} = ?", [number]).fetchone()
    return _token(_key(store), table, number, created_at)
