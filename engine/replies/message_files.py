"""Messages in files: .txt, .eml, and .jsonl with one on each line."""

import json
from email import message_from_bytes, policy
from email.errors import MessageError
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.replies.data import Message
from engine.replies.intake import check_text, one_line
from kb.text import MEGABYTE, decode, paragraphs, read_bytes

MAX_FILE = 50 * MEGABYTE


def read_messages(path: Path) -> list[Message]:
    """All of the file's messages or none: one bad line stops the batch before any case is made."""
    data, kind = read_bytes(path, MAX_FILE), path.suffix.lower()
    if kind == ".eml":
        return [_checked(_mail(data))]
    if kind == ".jsonl":
        return _lines(decode(data, path.name))
    if kind != ".txt":
        raise InputError("{file} is not a kind of file that holds messages. Use .txt, .eml or .jsonl.", file=path.name)
    return [from_text(data, path.name, "file")]


def from_text(data: bytes, name: str, channel: str) -> Message:
    return _checked(Message(text=decode(data, name), channel=channel))


def _checked(message: Message) -> Message:
    check_text(message.text)
    for header in (message.sender, message.id, message.subject):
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


def _mail(data: bytes) -> Message:
    try:
        mail = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
        bodies, unread = _contents(mail)
        return Message(
            text="\n\n".join(map(_body_text, bodies)),
            sender=str(mail["Reply-To"] or mail["From"] or ""),
            id=str(mail["Message-ID"] or ""),
            subject=str(mail["Subject"] or ""),
            references=str(mail["References"] or ""),
            attachments=tuple(part.get_filename() or part.get_content_type() for part in unread),
            channel="email",
        )
    except (LookupError, ValueError, AttributeError, TypeError, RecursionError, MessageError):  # from broken headers
        raise InputError("This mail is damaged or in an unknown encoding. Paste its text instead.") from None


def _contents(part: Any) -> tuple[list[Any], list[Any]]:
    """The parts to read, and the rest. A mail client cuts the text in two where a picture stands inside it."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        readable = part.get_content_type() in {"text/plain", "text/html"} and not part.is_attachment()
        return ([part], []) if readable else ([], [part])
    inner = [_contents(child) for child in part.iter_parts()]
    unread = [file for _, files in inner for file in files]
    if part.get_content_subtype() == "alternative":
        return next((bodies for bodies, _ in inner if any(_body_text(body).strip() for body in bodies)), []), unread
    return [body for bodies, _ in inner for body in bodies], unread


def _body_text(part: Any) -> str:
    raw, charset = part.get_payload(decode=True), part.get_content_charset()
    text = raw.decode(charset) if charset else decode(raw, ".eml")  # strictly: the policy cannot read garbled words
    return _html_text(text) if part.get_content_subtype() == "html" else text


class _HtmlText(HTMLParser):
    BREAKS = frozenset({"p", "div", "br", "li", "tr", "blockquote", "h1", "h2", "h3"})
    UNSEEN = frozenset({"script", "style", "title"})

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.unseen = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.unseen = tag in self.UNSEEN
        self.pieces.append("\n" if tag in self.BREAKS else " " if tag == "td" else "")

    def handle_endtag(self, tag: str) -> None:
        self.unseen = False
        self.pieces.append("\n" if tag in self.BREAKS - {"br"} else "")

    def handle_data(self, data: str) -> None:
        self.pieces.append("" if self.unseen else data.replace("\r\n", " ").replace("\n", " "))


def _html_text(html: str) -> str:
    parser = _HtmlText()
    parser.feed(html)
    parser.close()
    return "\n\n".join(paragraphs("".join(parser.pieces)))
