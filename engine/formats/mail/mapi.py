"""Outlook's mail is a set of numbered properties, alike in a .msg and in winmail.dat. [MS-OXPROPS] lists them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from engine.base import InputError
from engine.formats.documents import markup, rtf
from engine.formats.documents.charsets import text_in
from engine.formats.documents.document import NOT_TEXT, Document, Remark
from engine.formats.mail import mime
from engine.formats.mail.automatic import recognise
from engine.formats.mail.headers import Headers
from engine.formats.mail.mail import Attachment, Mail, fullest
from kb.text import plain_lines

NUMBER, OBJECT, ANSI, UNICODE, BINARY = 0x0003, 0x000D, 0x001E, 0x001F, 0x0102
CLASS, SUBJECT, HEADERS, BODY, RTF, HTML, MESSAGE_ID = 0x001A, 0x0037, 0x007D, 0x1000, 0x1009, 0x1013, 0x1035
REFERENCES, REPLY_TO, CODE_PAGE, INTERNET_CODE_PAGE = (0x1039, 0x1042), 0x0050, 0x3FFD, 0x3FDE
SENDER_NAME, SENDER_ADDRESS, SENDER_KEY = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F), (0x003B, 0x0C1D)
HANDLERS = {0x5D0A: 0x3FF8, 0x5D0B: 0x3FFA}  # the address and name of who made the item, and of who last changed it
ADDRESS, SMTP_ADDRESS = 0x3003, 0x39FE
FILE_NAME, SHORT_NAME, DISPLAY_NAME, FILE_DATA, FILE_TYPE = 0x3707, 0x3704, 0x3001, 0x3701, 0x370E
CHARSETS = {
    **{932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 10007: "x-mac-cyrillic", 20127: "us-ascii"},
    **{20866: "koi8-r", 21866: "koi8-u", 50220: "iso-2022-jp", 65001: "utf-8"},
    **{28590 + number: f"iso-8859-{number}" for number in range(1, 16)},
}
_SMTP = re.compile(r"(?!/|IMCEA)[^\s@]+@[^\s@]+", re.IGNORECASE)


@dataclass(frozen=True)
class Properties:
    """Those of a mail, a recipient or an attachment, by number and type."""

    values: Mapping[tuple[int, int], bytes]
    name: str
    chosen: str = ""
    owner: "Properties | None" = None
    notes: list[Remark] = field(default_factory=list)

    def data(self, number: int, kind: int = BINARY) -> bytes:
        return self.values.get((number, kind), b"")

    def charset(self, *numbers: int) -> str:
        for number in numbers:
            if page := int.from_bytes(self.data(number, NUMBER)[:4], "little"):
                return CHARSETS.get(page, f"cp{page}")
        return self.owner.charset(*numbers) if self.owner else ""

    def text(self, *numbers: int) -> str:
        return next(filter(None, map(self._text, numbers)), "")

    def _text(self, number: int) -> str:
        if not (data := self.data(number, ANSI).rstrip(b"\0")):
            return NOT_TEXT.sub("", self.data(number, UNICODE).decode("utf-16-le", "replace")).strip()
        found = text_in(data, self.name, self.charset(CODE_PAGE, INTERNET_CODE_PAGE), self.chosen)
        self.notes.extend(found.notes)
        return found.text.strip()


def mail_of(mail: Properties, attachments: Iterable[Attachment], recipients: Iterable[Properties] = ()) -> Mail:
    # A mail from outside keeps its internet headers.
    written = mail.text(HEADERS).removeprefix("Microsoft Mail Internet Headers Version 2.0").strip()
    tree, _ = mime.parse(re.split(r"\n\r?\n", written)[0].encode(), mail.name)
    sent, body = Headers(mail.name, mail.notes).envelope(tree), _body(mail)
    by_headers = _SMTP.fullmatch(sent.author.rpartition("<")[2])
    author = sent.author if by_headers else _sender(mail, recipients) or sent.author
    subject = mail.text(SUBJECT) or sent.subject
    return replace(
        sent,
        text=body.text,
        unread=body.unread,
        author=author,
        reply_to=sent.reply_to or (asked if _SMTP.fullmatch(asked := mail.text(REPLY_TO)) else ""),
        id=mail.text(MESSAGE_ID) or sent.id,
        subject=subject,
        references=sent.references or mail.text(*REFERENCES),
        automatic=recognise(tree, body.text, subject=subject, sender=author, outlook_class=mail.text(CLASS)),
        attachments=(*body.attachments, *attachments),
        notes=tuple(dict.fromkeys([*mail.notes, *body.notes])),
    )


def attachment_of(file: Properties, inner: Callable[[], Document] | None) -> Attachment:
    kind = "message/rfc822" if inner else file.text(FILE_TYPE).lower()
    name = file.text(FILE_NAME, SHORT_NAME, DISPLAY_NAME) or kind or "?"
    return Attachment(name, file.data(FILE_DATA), kind, inner=inner)


def _sender(mail: Properties, recipients: Iterable[Properties]) -> str:
    name = mail.text(*SENDER_NAME).replace('"', "").replace("\\", "")
    address = next(filter(_SMTP.fullmatch, _addresses(mail, recipients)), "")
    return f'"{name}" <{address}>' if name and address else address or name


def _addresses(mail: Properties, recipients: Iterable[Properties]) -> Iterator[str]:
    """Inside an Exchange organisation an address is a directory path, to which no reply can be written."""
    yield from (stated := [mail.text(number) for number in SENDER_ADDRESS])
    for key in map(mail.data, SENDER_KEY):
        if key.startswith(b"SMTP:"):
            yield key[5:].rstrip(b"\0").decode(errors="replace").lower()
    paths = {path.lower() for path in stated if path}
    yield from (each.text(SMTP_ADDRESS) for each in recipients if each.text(ADDRESS).lower() in paths)
    names = {"", *map(mail.text, SENDER_NAME)}
    yield from (mail.text(address) for address, name in HANDLERS.items() if mail.text(name) in names)


def _body(mail: Properties) -> Mail:
    plain = Mail(plain_lines(mail.text(BODY)))
    try:
        if data := mail.data(HTML):
            rich = markup.read(data, mail.name, mail.chosen, mail.charset(INTERNET_CODE_PAGE))
        elif html := mail.text(HTML):
            rich = markup.html_text(html, mail.name)
        elif not plain.text and mail.data(RTF):  # Outlook makes the plain text from it
            rich = rtf.read(mail.data(RTF), mail.name)
        else:
            return plain
    except InputError:
        if not plain.text:
            raise
        rich = Document(unread=("text/html",))
    return fullest([plain, Mail(rich.text, rich.unread, rich.notes)])
