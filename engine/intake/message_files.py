"""Messages in files. The readers of each kind are in `engine.formats`."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from engine.base import InputError
from engine.formats.mail import telegram
from engine.formats.mail.mail import Mail
from engine.formats.mail.readers import READERS, read, text_file
from engine.formats.message import Message
from engine.formats.text import MEGABYTE, decode, read_bytes
from engine.intake.attachments import message_of
from engine.replies.intake import check_text, one_line

MAX_FILE = 50 * MEGABYTE
SINGLE = tuple(READERS)
KINDS = (*SINGLE, ".json", ".jsonl")


@dataclass(frozen=True)
class Contents:
    messages: list[Message]
    answered: frozenset[str] = frozenset()  # ids of the messages that an exported chat already answers

    @property
    def waiting(self) -> list[Message]:
        return [message for message in self.messages if message.id not in self.answered]


def read_messages(path: Path) -> list[Message]:
    return read_file(path).messages


def read_file(path: Path, encoding: str = "") -> Contents:
    """All of the file's messages or none: one bad line stops the batch before any case is made."""
    if path.is_dir():
        raise InputError(
            "{file} is a folder. Name a file in it, drop the folder on the window, or make it the watched folder.",
            file=path.name or str(path),
        )
    kind = path.suffix.lower()
    if kind not in KINDS:
        raise InputError(
            "{file} is not a kind of file that holds messages. Use {kinds}.", file=path.name, kinds=", ".join(KINDS)
        )
    data = read_bytes(path, MAX_FILE)
    if kind == ".jsonl":
        return Contents(_lines(decode(data, path.name, encoding)))
    if kind != ".json":
        return Contents([_checked(message_of(read(data, path.name, encoding)))])
    if not (found := telegram.read(data, path.name, encoding)):
        raise InputError("The file holds no messages.")
    answered = frozenset(post.id for post, answered in found if answered)
    return Contents([_checked(_from_chat(post)) for post, _ in found], answered)


def _from_chat(post: Mail) -> Message:
    """The subject is ours and names the customer, so it never stands in for the text."""
    return message_of(replace(post, subject="")).but(subject=post.subject, channel="telegram")


def from_text(data: bytes, name: str, encoding: str = "") -> Message:
    return _checked(Message(text=text_file(data, name, encoding).text))


def _checked(message: Message) -> Message:
    check_text(message.text)
    for header in (message.sender, message.origin, message.id, message.subject):
        one_line(header)
    return message


def _lines(text: str) -> list[Message]:
    messages = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            messages += [_checked(_line(line))] if line.strip() else []
        except InputError as error:
            raise InputError("Line {line}: {cause}", line=number, cause=error) from None
    if not messages:
        raise InputError("The file holds no messages.")
    return messages


def _line(line: str) -> Message:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    fields = {name.strip().lower(): value for name, value in row.items()} if isinstance(row, dict) else {}
    if not isinstance(text := fields.get("text"), str):
        raise InputError('Each line must be a JSON object with a string under "text".')
    check_text(text)
    optional = {
        name: one_line(str(fields[name])) for name in ("id", "sender", "subject") if fields.get(name) is not None
    }
    return Message.model_validate({"text": text, "channel": "file", **optional})
