"""Shadow mode over a folder of past messages: which kinds of personal data they hold. Nothing is stored."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from engine.base import EngineError, InputError, Note, Person
from engine.core import Service, needs
from engine.customers.consent import FRONT_DESK
from engine.intake.message_files import read_messages
from engine.replies.reader import MessageReader, Triage
from engine.store import exports
from engine.store.files import disk_errors
from kb.errors import KbError

MAX_FILES = 100_000
Progress = Callable[[int, int], object]


@dataclass
class Survey:
    """Counts only. No value that was found is kept."""

    files: int = 0
    messages: int = 0
    with_personal_data: int = 0
    with_health: int = 0  # a health detail or a medical question
    medical_questions: int = 0
    messages_with: Counter[str] = field(default_factory=Counter)
    occurrences: Counter[str] = field(default_factory=Counter)
    unreadable: list[tuple[str, Note]] = field(default_factory=list)  # by path inside the folder
    complete: bool = False

    def share(self, count: int) -> float:
        return count / self.messages if self.messages else 0.0

    def count(self, triage: Triage) -> None:
        kinds, medical = [span.kind for span in triage.hidden], triage.intent == "medical_advice"
        self.messages += 1
        self.with_personal_data += bool(kinds)
        self.medical_questions += medical
        self.with_health += medical or triage.health
        self.messages_with.update(dict.fromkeys(kinds, 1))
        self.occurrences.update(kinds)


class Shadow(Service):
    reader: MessageReader

    @needs(*FRONT_DESK)
    def survey(self, by: Person, folder: Path, progress: Progress | None = None, cancel: Event | None = None) -> Survey:
        """Progress is in hundredths. Once cancelled, it gives the figures so far."""
        for done in self._read(by, folder, result := Survey()):
            if progress:
                progress(int(100 * done), 100)
            if cancel and cancel.is_set():
                break
        return result

    @needs(*FRONT_DESK)
    def save_report(self, by: Person, path: Path, page: str) -> None:
        exports.save(path, page, self.store.home)

    def _read(self, by: Person, folder: Path, result: Survey) -> Iterator[float]:
        """Fills `result` a message at a time, and yields the share done."""
        paths = _files(folder, result)
        for index, path in enumerate(paths):
            yield index / len(paths)
            try:
                with disk_errors():
                    if not path.is_file():  # reading a pipe would wait for ever
                        raise InputError("This is not an ordinary file.")
                    messages = read_messages(path)
            except (EngineError, KbError) as error:
                result.unreadable.append((_shown(path, folder), Note.of(error)))
                continue
            result.files += 1
            for done, message in enumerate(messages):
                if done:  # one .jsonl can be the whole archive
                    yield (index + done / len(messages)) / len(paths)
                result.count(self.reader.triage(by, message, quick=True))
        result.complete = True
        yield 1.0


def _shown(path: Path, folder: Path) -> str:
    return "".join(c if c.isprintable() else "?" for c in path.relative_to(folder).as_posix())


def _files(folder: Path, result: Survey) -> list[Path]:
    """Hidden files and folders are the system's own. Links to folders are not followed."""

    def denied(error: OSError) -> None:
        cause = Note("This folder cannot be opened. Check its permissions.")
        result.unreadable.append((_shown(Path(error.filename), folder), cause))

    paths: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=denied) if folder.is_dir() else ():
        folders[:] = [name for name in folders if name[0] != "."]
        paths += [Path(parent, name) for name in names if name[0] != "."]
        if len(paths) > MAX_FILES:
            raise InputError("The folder has more than {limit} files. Choose a part of it.", limit=MAX_FILES)
    if not paths and not result.unreadable:
        raise InputError("Choose a folder that holds past messages as files, such as .eml or .txt.")
    return sorted(paths)
