"""Wrong passwords, and the wait that they bring. Both are kept in files, since the database may still be locked."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import lru_cache
from math import ceil
from pathlib import Path

from pydantic import AwareDatetime, TypeAdapter, ValidationError

from engine.base import RefusedError, SignInError, StorageError, Value, now
from engine.core import keyring
from engine.store.files import disk_errors, write_atomically

# One byte for each attempt that failed while the database, and so the log, was locked.
TALLY = "failed-sign-ins"
WAITS = "sign-in-waits.json"
FREE, FIRST_WAIT, LONGEST_WAIT = 5, timedelta(seconds=15), timedelta(minutes=15)
MAX_NAMES = 200


class Run(Value):
    """Wrong passwords in a row under one name."""

    count: int
    last: AwareDatetime

    @property
    def wait(self) -> timedelta:
        return min(FIRST_WAIT * (1 << min(self.count - FREE, 20)), LONGEST_WAIT) if self.count >= FREE else timedelta()


_RUNS = TypeAdapter(dict[str, Run])


@contextmanager
def limited(home: Path, name: str) -> Iterator[None]:
    """Wraps a password's check. An attempt during the wait is not checked, and does not lengthen it."""
    if run := _run(home, name):
        if run.last > now():  # the clock was set back, which must not stretch the wait
            _keep(home, name, run := run.but(last=now()))
        if (left := run.last + run.wait - now()) > timedelta():
            count_failure(home)
            raise RefusedError(
                "Too many wrong passwords for this name. Try again in {seconds} s, or use the recovery code.",
                seconds=ceil(left.total_seconds()),
            )
    try:
        yield
    except SignInError:
        _keep(home, name, Run(count=wrong_so_far(home, name) + 1, last=now()))
        raise


def wrong_so_far(home: Path, name: str) -> int:
    run = _run(home, name)
    return run.count if run else 0


def forget(home: Path, name: str) -> None:
    if _run(home, name):
        _keep(home, name, None)


def count_failure(home: Path) -> None:
    with suppress(OSError):  # the wrong password is the news, even on a full disk
        (home / TALLY).touch(mode=0o600)
        with (home / TALLY).open("ab") as file:
            file.write(b".")


def tally(home: Path) -> int:
    with disk_errors():
        return (home / TALLY).stat().st_size if (home / TALLY).exists() else 0


def unlock(home: Path, name: str, password: str) -> list[bytes]:
    """The database's keys, newest first."""
    ring = keyring.load(home)
    with limited(home, name):
        if not (keys := ring.database_keys(ring.credential(name, password))):
            count_failure(home)
            raise wrong_sign_in()
    return keys


def wrong_sign_in() -> SignInError:
    return SignInError("The name or password is wrong. Check the keyboard layout and Caps Lock.")


def _runs(home: Path) -> dict[str, Run]:
    with suppress(OSError, ValidationError):
        return _RUNS.validate_json((home / WAITS).read_bytes())
    return {}


def _run(home: Path, name: str) -> Run | None:
    return runs.get(_mark(home, name)) if (runs := _runs(home)) else None


def _keep(home: Path, name: str, run: Run | None) -> None:
    """The longest runs stay, so that made-up names cannot push a wait out."""
    mark = _mark(home, name)
    others = sorted(((k, v) for k, v in _runs(home).items() if k != mark), key=lambda pair: -pair[1].count)
    with suppress(StorageError):
        write_atomically(home / WAITS, _RUNS.dump_json(dict(others[:MAX_NAMES]) | ({mark: run} if run else {})))


def _mark(home: Path, name: str) -> str:
    ring = keyring.load(home)
    return _stretched(ring.salt, ring.cost, keyring.fold(name))


@lru_cache(maxsize=8)
def _stretched(salt: str, cost: keyring.Cost, name: str) -> str:
    """As slow to guess as a password, since people type theirs in the wrong box."""
    return keyring.Keyring(salt=salt, cost=cost, slots={}).credential(name, "").slot
