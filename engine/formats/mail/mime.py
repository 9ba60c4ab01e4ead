"""A mail's tree of parts, from the standard parser, after mending what mail programs forgive and it does not."""

import binascii
import codecs
import re
from contextlib import suppress
from copy import copy
from email import message_from_bytes
from email.message import Message
from email.policy import Compat32
from itertools import count
from typing import Any

from engine.base import InputError
from engine.formats.documents.document import Remark, damaged, expect_shallow
from engine.formats.mail.mail import MAX_PARTS, expect_few

MAX_LINES = 1_000_000
MAX_NESTING = 50
MAX_HEADER = 100_000
MAX_MIME_HEADER = 4000  # the library's time grows with the square of these
_FIELD = re.compile(rb"([!-9;-~]{1,100})[ \t]{0,9}:")
_KNOWN = re.compile(
    rb"(?:from|to|cc|subject|date|sender|reply-to|message-id|in-reply-to|references|received|return-path|mime-version"
    rb"|(?:content|x|list|dkim|arc)-[\w-]{1,80})[ \t]{0,9}:",
    re.IGNORECASE,
)
_MBOX = re.compile(rb">?From (?![ \t]*:)[^\n]*\n")
_NEXT_MAIL = re.compile(rb"\n\nFrom \S{1,300} [^\n]{0,40}\d:\d\d[^\n]{0,40}\n[\w-]{1,80}:")
_BLANK = re.compile(rb"\n\r?\n")
_PART = re.compile(rb"\n--[^\n]{1,200}\n(?=content-)", re.IGNORECASE)
_MAIL_INSIDE = re.compile(rb"^content-type:[ \t]*message/rfc822", re.IGNORECASE | re.MULTILINE)
_NOT_BASE64 = re.compile(rb"^(?:[-_]{2}|[^\n]*?\S +\S)", re.MULTILINE)


class _AsWritten(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        return value.replace("\r", "").replace("\n", "").strip()


def parse(data: bytes, name: str) -> tuple[Message, list[Remark]]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # saved again by a text editor
        data = data.decode("utf-16", "replace").encode()
    if b"\0" in data[:20]:
        raise damaged(name)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InputError("{file} has more than {limit} lines. Open it and paste its text.", file=name, limit=MAX_LINES)
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    # Lines end as the first one does. Any other CR or LF may belong to a file that was attached without base64.
    ending = re.search(rb"\r{0,2}\n|\r", data)
    if ending and ending[0] in {b"\r", b"\r\r\n"}:
        data = data.replace(ending[0], b"\n")
    notes: list[Remark] = []
    if first := _MBOX.match(data):
        data = data[first.end() :].replace(b"\r\n", b"\n").replace(b"\n>From ", b"\nFrom ")
        if _NEXT_MAIL.search(data):
            raise InputError("{file} holds several mails. Save each one as a file of its own.", file=name)
    mended = _mended(data)
    mail = _tree(mended, name)
    if mail.get_content_maintype() == "multipart" and not mail.is_multipart() and (real := _PART.search(mended)):
        # Its boundary is not the one that it names.
        mail = _tree(b'Content-Type: multipart/mixed; boundary="%s"\n%s' % (real[0].strip()[2:], mended), name)
        notes.append("headers")
    return mail, notes + (["headers"] if first or mended != data else [])


def _tree(data: bytes, name: str) -> Message:
    made = count()

    class Part(Message):
        depth = 0

        def attach(self, payload: Any) -> None:
            payload.depth = self.depth + 1
            expect_shallow(payload.depth, name, MAX_NESTING)
            expect_few(next(made) + 1, name)
            super().attach(payload)

        def set_raw(self, field: str, value: str) -> None:
            if len(value) > (MAX_MIME_HEADER if field.lower().startswith("content-") else MAX_HEADER):
                raise InputError("{file} has a header that is too long. Open it and paste its text.", file=name)
            super().set_raw(field, value)

        def get_content_type(self) -> str:
            stated = re.match(r'"?([\w.+-]+/[\w.+-]+)', super().get_content_type(), re.ASCII)
            return stated[1] if stated else "text/plain"

        def get_content_maintype(self) -> str:
            """The parser would take an encoded mail's base64 for that mail's body."""
            kind = super().get_content_maintype()
            return "application" if kind == "message" and _transfer(self) in {"base64", "quoted-printable"} else kind

    return message_from_bytes(data, Part, policy=_AsWritten())


def _mended(data: bytes) -> bytes:
    """The headers of the mail, of each part, and of each mail inside."""
    pieces, start, done = [], 0, 0
    for _ in range(2 * MAX_PARTS):
        end = blank.start() if (blank := _BLANK.search(data, start)) else len(data)
        pieces += [data[done:start], block := _mended_block(data[start:end])]
        done = end
        if blank and _MAIL_INSIDE.search(block):
            start = blank.end()
        elif part := _PART.search(data, end):
            start = part.end()
        else:
            break
    return b"".join([*pieces, data[done:]])


def _mended_block(block: bytes) -> bytes:
    """A line that is no header continues the one above if headers follow it. Otherwise the body begins there."""
    lines = block.split(b"\n")
    if not _FIELD.match(block):
        return block
    last = max((number for number, line in enumerate(lines) if _KNOWN.match(line)), default=0)
    for number, line in enumerate(lines):
        if line.startswith((b" ", b"\t")):
            continue
        if line.startswith(b"--"):
            break
        if (field := _FIELD.match(line)) and (b"=" not in field[1] or not number):
            lines[number] = field[1] + line[field.end() - 1 :]
        elif number < last or (lines[number - 1].rstrip().endswith(b";") and b"=" in line) or line.startswith(b"=?"):
            lines[number] = b" " + line
        else:
            break
    return b"\n".join(lines)


def _transfer(part: Message) -> str:
    return str(part.get("content-transfer-encoding", "")).lower().strip('";')


def content(part: Message) -> tuple[bytes, tuple[Remark, ...]]:
    """The library stops at the first padding, and gives base64 of a wrong length back as it is."""
    if _transfer(part) != "base64":
        data = part.get_payload(decode=True)
        return data if isinstance(data, bytes) else b"", ()
    del (bare := copy(part))["content-transfer-encoding"]
    written, _ = content(bare)
    with suppress(binascii.Error):
        return binascii.a2b_base64(written.translate(None, b" \t\r\n"), strict_mode=True), ()
    # A list server adds its footer without encoding it.
    end = plain.start() if (plain := _NOT_BASE64.search(written)) else len(written)
    runs = re.sub(rb"[^A-Za-z0-9+/=]+", b"", written[:end]).split(b"=")
    data = b"".join(binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"==") for run in runs if run)
    return b"\n".join(filter(None, (data, written[end:]))), ("cut_short" if len(runs[-1]) % 4 else "base64",)
