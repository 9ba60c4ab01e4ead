"""Takes out of the outbox what has lain there long enough, and what a killed process left."""

import os
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from filelock import Timeout

from engine.base import EngineError, StorageError, now
from engine.core.workflow import Cases, effects, runner
from engine.core.workflow.runner import SYSTEM
from engine.replies.data import Reply, State
from engine.replies.outbox import file
from engine.replies.outbox.stays import KEEP_DAYS, Stay, Stays
from engine.store.connection import database_errors

LAST_REMOVAL = "outbox_last_removal"  # for each cause, the audit record of the latest
LONGEST_CLOSURE = timedelta(days=90)  # after a shorter gap, a reply may really have lain there all the time
CHUNK = 200  # files in one transaction
_LEAVING = re.compile(rf"\.(?P<file>{file.REPLY_FILE.pattern})\.leaving")
_HALF_WRITTEN = re.compile(r"\.[a-z0-9_]{8}\.partial")  # as `write_atomically` names them
Chore = Callable[[], object]


def files_in(folder: Path) -> list[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        return sorted(entry.name for entry in entries if entry.is_file(follow_symlinks=False))
    return []


def leaving(path: Path) -> Path:
    """The rename settles whether a script took the file first, and shows after a kill that none did."""
    return path.with_name(f".{path.name}.leaving")


class Tidying:
    def __init__(self, cases: Cases[Reply], stays: Stays, folder: Path) -> None:
        self._cases, self._stays, self._folder = cases, stays, folder

    def run(self) -> None:
        """Twice, since a file is deleted only once the record of that has committed. What fails is tried next time."""
        with suppress(StorageError, Timeout, OSError), database_errors():
            for _ in range(2):
                if not (names := [name for name in files_in(self._folder) if self._chore(name)]):
                    return
                for start in range(0, len(names), CHUNK):
                    self._do(names[start : start + CHUNK])

    def _do(self, names: list[str]) -> None:
        """No hand-over can begin under the write lock, and none is under way while its runner's lock is ours."""
        with ExitStack() as locks, self._cases.store.transaction():
            sending = self._cases.among({State.APPROVED})
            for name in {str(case.number % runner.LOCKS) for case in sending}:
                locks.enter_context(runner.lock(self._cases, name).acquire(timeout=0))
            for name in names:
                if chore := self._chore(name):
                    with suppress(OSError):  # locked by another program, or just taken by one
                        chore()

    def _chore(self, name: str) -> Chore | None:
        path = self._folder / name
        if _HALF_WRITTEN.fullmatch(name):
            return path.unlink
        if named := file.STAGED_FILE.fullmatch(name):
            return self._staged(path, named["case"], holding=bool(named["holding"]))
        if not (named := _LEAVING.fullmatch(name) or file.REPLY_FILE.fullmatch(name)):
            return None
        if self._cases.is_erased(named["case"]):
            return path.unlink
        if named.re is _LEAVING:
            stay = self._stays.find(named["file"])
            unrecorded = stay and not stay.removed and not (self._folder / stay.file).exists()
            return partial(self._record, stay) if stay and unrecorded else path.unlink
        if not (stay := self._stays.find(name)):
            return None
        moment, doubt = now(), self._cases.audit_log.clock.doubt()
        if doubt and doubt.shown - doubt.expected > LONGEST_CLOSURE and not stay.collected:
            return None
        if (seen := stay.seen(moment)).left(moment) <= timedelta():
            return partial(self._remove, seen)
        return partial(self._stays.save, seen) if seen != stay else None

    def _staged(self, path: Path, case_id: str, *, holding: bool) -> Chore | None:
        """The file proves that its reply has not gone. So the intent goes first, and resuming then writes it afresh."""
        effect = file.effect_for(holding=holding)
        try:
            case = self._cases.get(case_id)
        except StorageError:
            raise
        except EngineError:  # erased, or lost in a restore
            return path.unlink
        if case.state != State.APPROVED or not effects.intended(self._cases, case, effect):
            return path.unlink

        def forget() -> None:
            effects.forget(self._cases, case, effect)
            details = {"cause": "staged", "holding": holding}
            self._cases.audit_log.record(SYSTEM, "outbox_clear", "send_again", case=case.id, details=details)

        return forget if abs(now() - case.updated_at) >= timedelta(days=KEEP_DAYS) else None

    def _remove(self, stay: Stay) -> None:
        path = self._folder / stay.file
        path.replace(leaving(path))
        self._record(stay)

    def _record(self, stay: Stay) -> None:
        store, cause = self._cases.store, stay.collected or ("untracked" if stay.untracked else "uncollected")
        self._stays.save(replace(stay, removed=True))
        details = {"cause": cause, "holding": stay.holding} | ({"user": stay.collector} if stay.collected else {})
        verdict = "unknown" if cause == "uncollected" else "done"
        record = self._cases.audit_log.record(SYSTEM, "outbox_clear", verdict, case=stay.case, details=details)
        store.set_setting(LAST_REMOVAL, store.setting(LAST_REMOVAL, {}) | {cause: record.seq})
