"""The workspace's signing key, and checkpoints in a folder outside it: what shows a cut or rewritten log."""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit import log, note, sshsig
from audit.bag import read_small
from audit.errors import AuditError
from audit.note import Checkpoint
from audit.record import LOG_KEY, NEW_HISTORY
from audit.verify import Report
from engine.base import OVERSIGHT, EngineError, InputError, Note, Person, RefusedError, Role, Value
from engine.core import Service, needs, tombstones
from engine.core.rights import AUDIT_KEY
from engine.proof.tree import Tree
from engine.store.connection import database_errors
from engine.store.files import disk_errors, locked, write_atomically

FIRST = "0"  # in a file's name, the history before any restore


@dataclass(frozen=True)
class Coverage:
    folder: Path | None
    size: int  # how many records the latest checkpoint covers
    uncovered: int
    problem: Note | None  # no checkpoint is written while there is one
    notice: Note | None  # what a restore left behind


class PublicKey(Value):
    line: str  # for an `allowed_signers` file
    fingerprint: str
    vkey: str
    current: bool


class Keys(Service):
    """The key that signs checkpoints and bundles. It is made when first needed."""

    def ensure(self, by: Person) -> None:
        with self.store.transaction():
            if not self.store.setting(AUDIT_KEY):
                self.replace(by)

    def replace(self, by: Person, given: str | None = None) -> None:
        """The old private key is gone. Its public half stays in the log."""
        key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(given)) if given else Ed25519PrivateKey.generate()
        with self.store.transaction():
            verdict = "rotated" if self.store.setting(AUDIT_KEY) else "done"
            self.store.set_setting(AUDIT_KEY, key.private_bytes_raw().hex())
            self.audit_log.sign(by, LOG_KEY, verdict, public_key=key.public_key().public_bytes_raw().hex())

    def current(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self.store.setting(AUDIT_KEY)))

    def public(self) -> list[bytes]:
        """Newest first."""
        return [bytes.fromhex(str(each.details["public_key"])) for each in self.audit_log.records(step=LOG_KEY)]


class Checkpoints(Service):
    keys: Keys

    @property
    def folder(self) -> Path | None:
        return tombstones.outside_folder(self.store)

    @property
    def origin(self) -> str:
        return note.origin(self.store.tenant, self.store.setting("history", ""))

    @needs(Role.ADMIN)
    def set_folder(self, by: Person, path: Path) -> None:
        path, former = path.expanduser().resolve(), self.folder
        if path.is_relative_to(self.store.home.resolve()):
            raise InputError(
                "Checkpoints must outlive the workspace. Choose a folder outside it, best on another disk."
            )
        with self._locked():
            with suppress(_UnreachableError):  # a lost disk is a reason to move; a mismatch must not be left behind
                self._checked()
            with disk_errors():
                path.mkdir(parents=True, exist_ok=True)
                write_atomically(path / ".probe", b"")
                (path / ".probe").unlink()
            with self.store.transaction():
                self.keys.ensure(by)
                self.store.set_setting(tombstones.CHECKPOINT_FOLDER, str(path))
                self.store.set_setting("checkpoint_size", 0)
                self.audit_log.sign(by, "checkpoint_folder")
            tombstones.moved_from(self.store, former)
            self._write()

    @needs(*Role)
    def write(self, by: Person) -> Path:
        with self._locked():
            return self._write()

    def keep_up(self) -> None:
        """For moments when nobody asked. Whatever goes wrong shows in `status`, as a problem or a growing count."""
        with suppress(EngineError, AuditError), database_errors():
            if self.folder:
                with self._locked():
                    self._write()

    @needs(*Role)
    def status(self, by: Person) -> Coverage:
        """The check at start. Its cost does not grow with the log."""
        size, problem, notice = 0, None, None
        if self.folder:
            try:
                with self._locked():
                    latest, notice = self._checked(), self._notice()
                size = latest.size if latest else 0
            except AuditError as error:
                problem = Note.of(error)
        return Coverage(self.folder, size, log.head(self.store.db)[0] - size, problem, notice)

    def verify(self, lines: Iterable[bytes] | None = None) -> Report:
        """The whole chain, and every line of it against the latest checkpoint."""
        try:
            with self._locked():
                latest = self._latest()
        except AuditError as problem:
            report = self.audit_log.verify(lines=lines)
            return replace(report, ok=False, problem=report.problem or problem)
        return self.audit_log.verify(latest, lines)

    def key_line(self, by: Person) -> str:
        return self.public_keys(by)[0].line

    @needs(*OVERSIGHT)
    def public_keys(self, by: Person) -> list[PublicKey]:
        """The current key, then the retired ones."""
        self.keys.ensure(by)
        keys = self.keys.public()
        return [
            PublicKey(
                line=sshsig.allowed_signer(self.store.tenant, key),
                fingerprint=sshsig.fingerprint(key),
                vkey=note.verifier_key(self.origin, key),
                current=key == keys[0],
            )
            for key in keys
        ]

    @needs(Role.ADMIN)
    def rotate(self, by: Person) -> str:
        self.keys.replace(by)
        self.keep_up()
        return self.key_line(by)

    @needs(Role.ADMIN, atomic=True)
    def begin_new_history(self, by: Person, moved_to: Path | None = None) -> None:
        """After a restore. The old checkpoints stay, in the folder or `moved_to`; the log says how far they went."""
        found: dict[str, list[int]] = {}
        for folder in (None, moved_to):
            with suppress(_UnreachableError):
                for name, sizes in self._sizes(folder).items():
                    found.setdefault(name, []).extend(sizes)
        # A backup restored for the second time also leaves behind the history that its first restore began.
        covered = max((max(found[name]) for name in found.keys() - self._past), default=0)
        history = secrets.token_hex(4)
        details = {"history": history, "covered": covered}
        self.store.set_setting("past_histories", sorted({*found, *self._past, self._history}))
        self.store.set_setting("history", history)
        self.store.set_setting("checkpoint_size", 0)
        self.audit_log.record(by.name, NEW_HISTORY, "done", details=details, signer=by)

    def sizes(self) -> list[int]:
        """Of every checkpoint in the folder."""
        with suppress(_UnreachableError):
            return [size for sizes in self._sizes().values() for size in sizes]
        return []

    def _write(self) -> Path:
        if not self.folder:
            raise RefusedError("No folder for checkpoints is chosen yet. An admin chooses one first.")
        latest = self._checked()
        with self.store.transaction() as db:  # a rotation cannot come between the two
            size, key = log.head(db)[0], self.keys.current()
        path = self._path(size)
        if latest and latest.size == size:
            return path
        write_atomically(path, Checkpoint(self.origin, size, Tree(self.store, size).root()).signed(key))
        self.store.set_setting("checkpoint_size", size)
        with suppress(OSError):  # each day's last one is kept; one left over does no harm
            if latest and date.fromtimestamp(self._path(latest.size).stat().st_mtime) == date.today():
                self._path(latest.size).unlink()
        return path

    def _checked(self) -> Checkpoint | None:
        latest, size = self._latest(), log.head(self.store.db)[0]
        if latest and (size < latest.size or Tree(self.store, latest.size).root() != latest.root):
            raise note.departure(latest, size, self.origin)
        return latest

    def _latest(self) -> Checkpoint | None:
        size, written = max(self._sizes().get(self._history, [0])), self.store.setting("checkpoint_size", 0)
        if size < written:
            raise _UnreachableError(self.folder)
        if not size:
            return None
        try:
            signed = read_small(self._path(size))
        except OSError:
            raise _UnreachableError(self.folder) from None
        latest = note.read_checkpoint(signed)
        fits = (latest.origin, latest.size) == (self.origin, size)
        if not fits or not note.is_signed(signed, self.origin, self.keys.public()):
            raise AuditError("The checkpoint was changed, or is not signed with this log's key.")
        return latest

    def _notice(self) -> Note | None:
        if set(self._sizes()) - {self._history, *self._past}:
            return Note("A restored copy of this workspace has written checkpoints too. Use only one of the two.")
        for begun in self.audit_log.records(step=NEW_HISTORY, limit=1):
            if covered := begun.details.get("covered"):
                return Note(
                    "A new history began at record {seq}. Checkpoints of the one before it cover {size} records.",
                    seq=begun.seq,
                    size=covered,
                )
        return None

    @property
    def _history(self) -> str:
        return str(self.store.setting("history", FIRST))

    @property
    def _past(self) -> list[str]:
        return list(self.store.setting("past_histories", []))

    def _path(self, size: int) -> Path:
        return Path(self.folder or "", f"{self.store.tenant[:8]}-{self._history}-{size:012}.checkpoint")

    def _sizes(self, elsewhere: Path | None = None) -> dict[str, list[int]]:
        folder, found = elsewhere or self.folder, dict[str, list[int]]()
        pattern = re.compile(rf"{self.store.tenant[:8]}-([0-9a-f]+)-([0-9]{{12}})\.checkpoint")
        try:
            for path in folder.iterdir() if folder else ():
                if match := pattern.fullmatch(path.name):
                    found.setdefault(match[1], []).append(int(match[2]))
        except OSError:
            raise _UnreachableError(folder) from None
        return found

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Not the database's lock: a slow network folder must not stop the work."""
        with locked(self.store.home / "checkpoints.lock"), database_errors():
            yield


class _UnreachableError(AuditError):
    def __init__(self, folder: Path | None) -> None:
        super().__init__(
            "The latest checkpoint is not to be found in {folder}. Connect its disk, or choose the folder again.",
            folder=str(folder),
        )
