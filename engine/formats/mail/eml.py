"""Mail as any client saves it."""

import re
from dataclasses import replace
from email.errors import CloseBoundaryNotFoundDefect, MissingHeaderBodySeparatorDefect
from email.message import Message
from typing import Any

from engine.base import InputError
from engine.formats.documents import markup
from engine.formats.documents.charsets import text_in
from engine.formats.documents.document import Remark, damage_named, expect_short
from engine.formats.mail import mime
from engine.formats.mail.automatic import REPORT_PARTS, recognise
from engine.formats.mail.headers import Headers
from engine.formats.mail.mail import Attachment, Mail, fullest

TEXT = {"text/plain", "text/html"}
SIGNATURES = {"application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature"}
SAME_AGAIN = {"text/x-amp-html", "text/watch-html", "text/enriched"}
SAMPLE = 2000  # bytes of the body from which the headers' charset is guessed


def read(data: bytes, name: str, chosen: str = "") -> Mail:
    with damage_named(name):
        tree, notes = mime.parse(data, name)
        mail = _mail(tree, name, chosen, notes)
    ends_in_headers = re.fullmatch(r"[A-Za-z-]*", mail.text) and not re.search(rb"\n\r?\n|\r\r", data)
    return replace(mail, notes=("cut_short",)) if ends_in_headers else mail


def _mail(tree: Message, name: str, chosen: str, notes: list[Remark]) -> Mail:
    with damage_named(name):
        headers = Headers(name, notes, chosen)
        if first := next((part for part in tree.walk() if part.get_content_type() in TEXT), None):
            headers.label = first.get_content_charset("")
            headers.sample = mime.content(first)[0][:SAMPLE]
        body, envelope = _body(tree, headers), headers.envelope(tree)
    if not tree.is_multipart() and tree.get_content_type() == "text/html":
        page = mime.content(tree)[0].lower()
        notes += ["cut_short"] if b"<html" in page and not re.search(b"</(?:html|body)", page) else []
    automatic = recognise(tree, body.text, subject=envelope.subject, sender=envelope.author)
    return replace(
        envelope,
        text=body.text,
        unread=body.unread,
        attachments=tuple(each for each in body.attachments if not (automatic and each.content_type in REPORT_PARTS)),
        notes=tuple(dict.fromkeys([*notes, *body.notes])),
        automatic=automatic,
    )


def _body(part: Any, headers: Headers) -> Mail:
    """The text in a part, and the files. A mail client cuts the text in two where a picture stands inside it."""
    kind = part.get_content_type()
    if any(isinstance(defect, MissingHeaderBodySeparatorDefect) for defect in part.defects):
        headers.notes.append("headers")
    if not kind.startswith("multipart/"):
        return _text(part, headers) if _is_body(part) else Mail(attachments=(_attachment(part, headers),))
    if not part.is_multipart():  # no boundary ever comes
        headers.notes.append("cut_short" if part.get_boundary() or not part.get_payload() else "headers")
        return _text(part, headers)
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects):
        headers.notes.append("cut_short")
    parts = part.get_payload()
    if kind == "multipart/alternative":
        return _alternative(parts, headers)
    if kind == "multipart/signed" and parts[-1].get_content_type() in SIGNATURES:
        headers.notes.append("signature")
        parts = parts[:-1]
    pieces, length = [], 0
    for each in parts:
        pieces.append(piece := _body(each, headers))
        expect_short(length := length + len(piece.text), headers.name)
    return Mail(
        text="\n\n".join(piece.text for piece in pieces if piece.text.strip()),
        unread=tuple(name for piece in pieces for name in piece.unread),
        notes=tuple(note for piece in pieces for note in piece.notes),
        attachments=tuple(file for piece in pieces for file in piece.attachments),
    )


def _is_body(part: Any) -> bool:
    if part.get_content_type() not in TEXT or part.get_content_disposition() == "attachment":
        return False
    return part.depth == 0 or not part.get_filename()


def _alternative(parts: list[Any], headers: Headers) -> Mail:
    versions, problem = [], None
    for part in sorted(parts, key=lambda each: each.get_content_type() != "text/plain"):
        try:
            versions += [] if part.get_content_type() in SAME_AGAIN else [_body(part, headers)]
        except InputError as error:
            versions.append(Mail(unread=(part.get_content_type(),)))
            problem = error
    best = fullest(
        versions or [Mail(unread=tuple(part.get_content_type() for part in parts))], cut="cut_short" in headers.notes
    )
    if problem and not best.text.strip():
        raise problem
    return best


def _text(part: Message, headers: Headers) -> Mail:
    (data, notes), label = mime.content(part), part.get_content_charset("")
    if part.get_content_subtype() == "html":
        page = markup.read(data, headers.name, headers.chosen, label)
        return Mail(page.text, page.unread, notes + page.notes)
    found = text_in(data, headers.name, label, headers.chosen)
    text = found.text
    if str(part.get_param("format")).lower() == "flowed":
        text = _unwrapped(text, joint="" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return Mail(text, notes=notes + found.notes)


def _unwrapped(text: str, joint: str) -> str:
    """RFC 3676: a space ends a line that the sender's program broke, perhaps inside a name or a card number."""
    unstuffed = re.sub(r"(?m)^ ", "", text)
    return re.sub(r"(?m)(?<!^--) \n(?![>\n]|-- $)", joint, unstuffed)


def _attachment(part: Any, headers: Headers) -> Attachment:
    kind = part.get_content_type()
    name = headers.text(part.get_filename("")) or kind
    if kind in {"message/rfc822", "message/global"} and part.is_multipart():
        return Attachment(name, content_type=kind, inner=lambda: _mail(part.get_payload(0), name, "", []))
    data, notes = mime.content(part)
    headers.notes += notes
    return Attachment(name, data, kind, part.get_content_charset(""))
