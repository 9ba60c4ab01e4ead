"""Many files taken in a message at a time, so that the caller can show progress, give way and stop."""

import json
from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from audit.bag import file_sha256
from engine.base import DRAFTERS, InputError, Note, Person
from engine.core.audit_log import keyed_hash
from engine.formats.message import Message
from engine.intake.message_files import KINDS, MAX_FILE, SINGLE, read_file
from engine.replies import intake
from engine.replies.service import Replies
from kb.errors import KbError

MAX_FILES = 10_000
UNFINISHED = {".part", ".partial", ".tmp", ".crdownload", ".download", ".filepart"}
SYSTEM_FILES = {"thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Taken:
    """What became of a file, or of one message in it."""

    file: str
    result: Literal["new", "automatic", "repeat", "erased", "answered", "refused", "kept"]
    case: str = ""
    problem: Note | None = None


@dataclass(frozen=True)
class Original:
    """A file as it was when its messages were read."""

    path: Path
    fingerprint: str
    holds_more: bool  # than its cases do
    cases: tuple[str, ...] = ()


def files_in(folder: Path) -> list[Path]:
    """Without subfolders, the system's own files, and those whose names say that they are still being written."""
    try:
        paths = [
            path
            for path in folder.iterdir()
            if not path.name.startswith((".", "~$"))
            and path.suffix.lower() not in UNFINISHED
            and path.name.lower() not in SYSTEM_FILES
            and path.is_file()
        ]
    except OSError:
        raise InputError("The folder cannot be opened. Check that it exists and that you may read it.") from None
    if len(paths) > MAX_FILES:
        raise InputError("The folder has more than {limit} files. Move the old ones elsewhere.", limit=MAX_FILES)
    return sorted(paths)


def holds_more(messages: Iterable[Message]) -> bool:
    """Of an attached document a case has only the words. A file with a note on it may have to be read again."""
    return any(
        m.attachments or m.notes or not all(name.lower().endswith(".txt") for name in m.enclosed) for m in messages
    )


class Batch:
    def __init__(
        self,
        replies: Replies,
        paths: Iterable[Path],
        on_stored: Callable[[Original], object] | None = None,
        encoding: str = "",
    ) -> None:
        """It never changes a file. `on_stored` hears of each one whose every message is now a case, or was erased."""
        self._replies, self._on_stored, self._encoding = replies, on_stored, encoding
        self._original: Original | None = None  # the file in hand, while none of its messages has been refused
        self._queue: deque[tuple[Path, Message | None]] = deque((path, None) for path in paths)

    @property
    def left(self) -> int:
        """A file counts as one until it is opened."""
        return len(self._queue)

    def step(self, by: Person) -> list[Taken]:
        """Stores one message at most. A fault that is not the file's own is raised, and the step can be repeated."""
        self._replies.users.require(by, *DRAFTERS)
        path, message = self._queue[0]
        try:
            taken = [self._store(by, path.name, message)] if message else self._open(path)
        except (InputError, KbError) as error:
            taken, message = [Taken(path.name, "refused", problem=Note.of(error))], None
            self._queue.popleft()
            self._original = None
        if message:
            self._queue.popleft()
            if self._original:
                self._original = replace(self._original, cases=(*self._original.cases, taken[0].case))
        if self._original and self._on_stored and not (self._queue and self._queue[0][1]):
            original, self._original = self._original, None
            self._on_stored(original)
        return taken

    def _open(self, path: Path) -> list[Taken]:
        inside: list[tuple[Path, Message | None]]
        if path.is_dir():
            inside, answered = [(file, None) for file in files_in(path)], 0
            if not inside:
                raise InputError("The folder holds no files.")
        else:
            fingerprint = self._fingerprint(path)  # first, so that a change during the reading shows
            contents = read_file(path, self._encoding)
            inside = [(path, message) for message in self._identified(path.name, contents.waiting)]
            answered = len(contents.answered)
            if fingerprint:
                self._original = Original(path, fingerprint, bool(answered) or holds_more(contents.messages))
        self._queue.popleft()
        self._queue.extendleft(reversed(inside))
        return [Taken(path.name, "answered")] * answered

    def _fingerprint(self, path: Path) -> str:
        with suppress(OSError):  # reading the file names the fault
            if self._on_stored and path.suffix.lower() in KINDS and path.stat().st_size <= MAX_FILE:
                return file_sha256(path)
        return ""

    def _identified(self, name: str, messages: list[Message]) -> list[Message]:
        """With no id of its own a message is a repeat only for a day, but its file stays in the folder for longer."""
        secret = bytes.fromhex(self._replies.cases.store.setting("intake_key"))
        copies: Counter[str] = Counter()
        identified = []
        for message in map(intake.normalise, messages):
            if not message.id or not (message.sender or message.channel == "email"):
                identity = json.dumps([name, message.id, message.sender, message.text.split()])
                copies[identity] += 1
                message = message.but(id=f"file:{keyed_hash(secret, f'{identity}{copies[identity]}')}")
            identified.append(message)
        return identified

    def _store(self, by: Person, name: str, message: Message) -> Taken:
        received = self._replies.receive(by, message)
        if self._original and message.automatic and message.automatic.recipients:
            self._original = replace(self._original, holds_more=False)  # the rest of a report is our own mail
        if received.erased:
            if self._original and self._original.path.suffix.lower() in SINGLE:
                self._original = replace(self._original, holds_more=False)  # its attachments are to go too
            return Taken(name, "erased", received.case)
        return Taken(name, "repeat" if received.repeat else "automatic" if received.automatic else "new", received.case)
