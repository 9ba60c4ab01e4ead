"""Tells the mail that a machine wrote from a person's, and what a bounce is about.

A customer's message that is taken for a machine's goes unanswered, so no mark counts alone that a person's mail can
carry too: forms, mailing lists, mailbox rules and company servers all stamp customers' mail.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from itertools import islice
from typing import Literal

from engine.base import Value
from engine.formats.mail import automatic_wording as wording

Kind = Literal["bounce", "delay", "receipt", "away", "notice"]

MOST_TEXT = 100_000  # characters that are looked at
MOST_HEADER = 2000
MOST_PARTS = 200
MOST_ADDRESSES = 50

_ADDRESS = re.compile(r"(?<![\w.+'=-])\w[\w.+'=-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}")
_ID = re.compile(r"<[^\s<>@]{1,250}@[^\s<>]{1,250}>")
_FIELD = re.compile(r"^([A-Za-z][\w-]{0,60}):(.*(?:\n[ \t].*){0,20})", re.MULTILINE)
_ANSWER = re.compile(r"^[^\n:?]{2,80}(?::[*_]{0,2} +|[:?][*_]{0,2} ?(\n{1,2}))(\S[^\n]{0,300})", re.MULTILINE)
_PHONE = re.compile(r"[+(078](?:[ ()-]{0,2}\d){9,14}")
_QUOTED = re.compile(r"^>.*", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^[>|] ?", re.MULTILINE)
_RETURNED = re.compile(r"^(?:received|return-path|message-id|dkim-signature|from):", re.IGNORECASE | re.MULTILINE)
_STATUS_PARTS = {"message/delivery-status", "message/global-delivery-status"}
REPORT_PARTS = {*_STATUS_PARTS, "message/disposition-notification", "text/rfc822-headers", "message/global-headers"}
_RETURNED_PARTS = {"message/rfc822", "message/global", "text/rfc822-headers", "message/global-headers"}
_REPORTS: dict[str, Kind] = {"disposition-notification": "receipt", "feedback-report": "notice", "tlsrpt": "notice"}
_OUTLOOK_CLASSES: dict[str, Kind] = {
    r"report\..*\.ndr": "bounce",
    r"report\..*\.delayed(?:\.dr)?": "delay",
    r"report\..*": "receipt",
    r"ipm\.note\.rules\.(?:externaloof|oof|reply)template.*": "away",
}


class Automatic(Value):
    """The fields after `kind` are a report's: what it tells of the mail that it is about."""

    kind: Kind
    recipients: tuple[str, ...] = ()  # of a bounce, only those that it did not reach
    message_id: str = ""
    answers: tuple[str, ...] = ()  # the id of the message to which it was a reply
    subject: str = ""


@dataclass(frozen=True)
class _Mail:
    headers: dict[str, str]
    sender: str
    subject: str
    text: str
    own: str  # the text above any returned mail

    def says(self, header: str, pattern: str) -> bool:
        return header in self.headers and bool(re.match(pattern, self.headers[header], re.IGNORECASE))

    def addresses(self, header: str) -> tuple[str, ...]:
        return _addresses(self.headers.get(header, ""))

    @property
    def unanswerable(self) -> bool:
        """RFC 5321 gives a server's own mail an empty return path, so that it cannot bounce in turn."""
        return self.says("return-path", r"<?\s*>?$|<?mailer-daemon\b")

    @property
    def stamped(self) -> bool:
        return self.says("auto-submitted", "auto-(?!forwarded)") or self.says("precedence", "bulk|junk")

    @property
    def answer_to(self) -> tuple[str, ...]:
        """Where it asks for the answer, if that is not where it came from and somebody reads it."""
        asked = (each for each in self.addresses("reply-to") if each not in _addresses(self.sender))
        unread = (wording.NO_REPLY, wording.SERVER, wording.POSTMASTER)
        return tuple(each for each in asked if not any(box.search(each) for box in unread))


def recognise(
    mail: Message, text: str, *, subject: str = "", sender: str = "", outlook_class: str = ""
) -> Automatic | None:
    """None for a person's mail. `text` is the body as text, without attachments.

    For a .msg, `mail` may hold only its transport headers, or nothing; the keywords then give the item's own fields.
    """
    headers = _headers(mail)
    text = text[:MOST_TEXT].replace("\r\n", "\n")
    returned = _RETURNED.search(text)
    seen = _Mail(
        headers,
        sender=_decoded(headers.get("from", "")) or sender[:MOST_HEADER],
        subject=subject[:MOST_HEADER].strip() or _decoded(headers.get("subject", "")),
        text=text,
        own=text[: returned.start()] if returned else text,
    )
    parts = list(islice(_parts(mail), MOST_PARTS))
    statuses = [fields for part in parts if part.get_content_type() in _STATUS_PARTS for fields in _blocks(part)]
    classes = (kind for name, kind in _OUTLOOK_CLASSES.items() if re.fullmatch(name, outlook_class[:100].lower()))
    kind = next(classes, None) or _report(seen, statuses) or _written(seen)
    if kind in ("bounce", "delay") or (kind == "receipt" and statuses):
        return _reported(
            kind, seen, statuses, next((part for part in parts if part.get_content_type() in _RETURNED_PARTS), None)
        )
    return Automatic(kind=kind) if kind else None


def _report(mail: _Mail, statuses: list[dict[str, str]]) -> Kind | None:
    """What a server says of the fate of a mail."""
    if mail.says("content-type", "multipart/report"):
        named = (kind for name, kind in _REPORTS.items() if name in mail.headers["content-type"].lower())
        return next(named, None) or _fate(mail, statuses)
    if "x-failed-recipients" in mail.headers:
        return _fate(mail, statuses)
    server, postmaster = wording.SERVER.search(mail.sender), wording.POSTMASTER.search(mail.sender)
    if wording.PASSED_ON.match(mail.subject) and not (server or (postmaster and mail.unanswerable)):
        return None
    machine = mail.unanswerable or wording.NO_REPLY.search(mail.sender) or mail.says("auto-submitted", "auto-replied")
    if statuses and (server or postmaster or machine or mail.stamped):
        return _fate(mail, statuses)
    titled, coded = wording.FAILED_SUBJECT.search(_label(mail)), wording.SMTP_ERROR.search(mail.own)
    returned = mail.own != mail.text
    if _has_fields(mail.own) and not ((server or postmaster) and (coded or returned or titled) and not mail.answer_to):
        return None
    if server:
        return _fate(mail, statuses)
    if (mail.answer_to and not (postmaster and coded)) or wording.AUTOMATIC_REPLY.match(mail.subject):
        return None
    if wording.FIRST_PERSON.search(mail.own) and not (returned or (postmaster and mail.unanswerable)):
        return None
    told = titled or coded or wording.FAILED.search(mail.own) or (returned and wording.FAILURE.search(mail.own))
    hinted = mail.unanswerable or mail.stamped or returned or wording.DELAYED_SUBJECT.search(_label(mail))
    return _fate(mail, statuses) if (postmaster and hinted) or (told and (postmaster or machine)) else None


def _fate(mail: _Mail, statuses: list[dict[str, str]]) -> Kind:
    if actions := [each["action"].lower() for each in statuses if "action" in each]:
        if any(map(_failed, actions)):
            return "bounce"
        return "delay" if any(action.startswith("delay") for action in actions) else "receipt"
    if wording.DELAYED_SUBJECT.search(_label(mail)) or wording.DELAYED.search(mail.own):
        return "bounce" if wording.GIVEN_UP.search(mail.own) else "delay"
    return "receipt" if wording.DELIVERED_SUBJECT.search(_label(mail)) else "bounce"


def _failed(action: str) -> bool:
    return not action.lower().startswith(("delay", "deliver", "relay", "expand"))


def _label(mail: _Mail) -> str:
    """What a server puts before the subject of the mail that it reports on."""
    return mail.subject.partition(":")[0]


def _written(mail: _Mail) -> Kind | None:
    """What a mail program or a site writes by itself."""
    if wording.RECEIPT_SUBJECT.match(mail.subject) and wording.RECEIPT.match(mail.text):
        return "receipt"
    no_reply = bool(wording.NO_REPLY.search(mail.sender))
    titled = wording.AUTOMATIC_REPLY.match(mail.subject)
    replied = mail.says("auto-submitted", "auto-replied") or mail.says("precedence", "auto.reply")
    replied = replied or any(mail.says(name, "(?!no|false)") for name in ("x-autoreply", "x-autorespond"))
    replied = replied or mail.says("x-apple-action", "vacation")
    if titled and not (replied or mail.stamped or mail.unanswerable or no_reply or _only_says_away(mail)):
        return None  # anybody can type such a subject, or answer under it
    if titled and not mail.answer_to and not wording.WORDS_FIELD.search(mail.text):
        return "away"
    if "in-reply-to" in mail.headers and (replied or (mail.stamped and mail.unanswerable)):
        return "away"  # no form answers a mail
    asks = wording.REQUEST.search(mail.text)
    absent = wording.ABSENT.search(mail.text) and not asks
    if _has_fields(mail.text) and not (replied and absent and not wording.WORDS_FIELD.search(mail.text)):
        return None
    answers = wording.PASSED_ON.match(mail.subject) or not (asks or wording.FORM_SUBJECT.search(mail.subject))
    if (titled or replied) and (absent or (answers and not mail.answer_to)):
        return "away"
    if absent and not (mail.answer_to or no_reply):
        headed = wording.ABSENT_SUBJECT.match(mail.subject)
        if (headed or mail.unanswerable or mail.stamped) and wording.ABSENCE_FORMULA.search(mail.text):
            return "away"
        if headed and (mail.unanswerable or mail.stamped):
            return "away"
    return "notice" if _is_notice(mail, no_reply=no_reply) else None


def _only_says_away(mail: _Mail) -> bool:
    text = _QUOTED.sub("", mail.own)
    usual = any(each.search(text) for each in (wording.ABSENT, wording.ABSENCE_FORMULA, wording.ACKNOWLEDGES))
    return not text.strip() or (usual and not wording.REQUEST.search(text))


def _is_notice(mail: _Mail, *, no_reply: bool) -> bool:
    home = {_site(each) for each in _addresses(mail.sender)}
    newsletter = "list-unsubscribe" in mail.headers and "list-post" not in mail.headers and mail.stamped
    opened = wording.TICKET_OPENED.search(mail.text[:300]) and "?" not in mail.text
    ticket = opened and mail.says("auto-submitted", "auto-(?!forwarded)")
    if any(not (newsletter or ticket) or _site(each) not in home for each in mail.answer_to):
        return False
    # The office's own site writes to it only to pass on what a visitor typed.
    if any(_site(each) in home for each in mail.addresses("to")):
        return False
    if wording.FORM_SUBJECT.search(f"{mail.subject}\n{mail.text[:300]}") or _has_answers(mail.text, home):
        return False
    if wording.FIRST_PERSON.search(wording.MENU_ITEM.sub("", mail.text)):
        return False
    declared = ticket or wording.DO_NOT_REPLY.search(mail.text)
    if no_reply:
        return bool(declared or mail.stamped or "list-unsubscribe" in mail.headers or "?" not in mail.text)
    marked = mail.stamped or mail.unanswerable
    return bool(
        marked and (declared or (wording.SENDS_NOTICES.search(mail.sender) and (newsletter or "?" not in mail.text)))
    )


def _has_fields(text: str) -> bool:
    """A footer gives a phone and an address too, but no name and no message."""
    return bool(
        wording.WORDS_FIELD.search(text) or (wording.NAME_FIELD.search(text) and wording.CONTACT_FIELD.search(text))
    )


def _has_answers(text: str, home: set[str]) -> bool:
    """A form in its owner's own words: labelled values, of which one is a stranger's phone or address."""
    reached, others = [], 0
    for below, value in _ANSWER.findall(text):
        value = value.strip()
        if _PHONE.fullmatch(value) or (_ADDRESS.fullmatch(value) and _site(value.casefold()) not in home):
            reached.append(below)
        else:
            others += "://" not in value and not _ADDRESS.fullmatch(value)
    # A footer gives its phone on the label's own line.
    return any(reached) or (bool(reached) and others > 1)


def _site(address: str) -> str:
    labels = address.rpartition("@")[2].split(".")
    return ".".join(labels[-3:] if labels[-2] in {"co", "com", "org", "net", "ac", "gov", "nhs"} else labels[-2:])


def _reported(kind: Kind, mail: _Mail, statuses: list[dict[str, str]], returned: Message | None) -> Automatic:
    text = _QUOTE_MARK.sub("", mail.text)
    copy = _RETURNED.search(text)
    # Date, To or Subject may stand above the line by which the copy is known.
    above = text[: text.rfind("\n\n", 0, copy.start()) + 1 or copy.start()] if copy else text
    sent = next(iter(_blocks(returned)), {}) if returned is not None else {}
    sent = sent or _fields(text[len(above) :].lstrip("\n").partition("\n\n")[0])
    failed = (each for each in statuses if kind != "bounce" or _failed(each.get("action", "")))
    named = " ".join(each.get(name, "") for each in failed for name in ("original-recipient", "final-recipient"))
    ours = {*mail.addresses("to"), *_addresses(mail.sender), *_addresses(sent.get("from", ""))}
    mentioned = tuple(each for each in _addresses(above) if each not in ours and not wording.POSTMASTER.search(each))
    own_id = _ID.search(sent.get("message-id") or mail.headers.get("in-reply-to", ""))
    return Automatic(
        kind=kind,
        recipients=_addresses(named)
        or mail.addresses("x-failed-recipients")
        or mentioned
        or _addresses(sent.get("to", "")),
        message_id=own_id[0] if own_id else "",
        answers=tuple(_ID.findall(sent.get("in-reply-to", "")))[:1],
        subject=_decoded(sent.get("subject", "")),
    )


def _parts(mail: Message) -> Iterator[Message]:
    """Not those inside an attached mail: a customer may attach a bounce."""
    waiting = [mail]
    while waiting:
        yield (part := waiting.pop())
        if part.get_content_maintype() == "multipart":
            waiting += reversed(_inside(part))


def _inside(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else None
    return [each for each in payload[:MOST_PARTS] if isinstance(each, Message)] if isinstance(payload, list) else []


def _blocks(part: Message) -> list[dict[str, str]]:
    """The groups of header lines in a status part or a returned mail."""
    if part.is_multipart():
        return [_headers(each) for each in _inside(part)]
    data = part.get_payload(decode=True)
    text = data[:MOST_TEXT].decode(errors="replace") if isinstance(data, bytes) else ""
    return [_fields(text.replace("\r\n", "\n"))]


def _headers(mail: Message) -> dict[str, str]:
    """The first of each name, unparsed: the library's parsers raise on broken ones."""
    return {name.lower(): _unfolded(value) for name, value in reversed([*mail.raw_items()])}


def _fields(text: str) -> dict[str, str]:
    return {name.lower(): _unfolded(value) for name, value in reversed(_FIELD.findall(text))}


def _unfolded(value: object) -> str:
    text = " ".join(str(value)[:MOST_HEADER].split())
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _decoded(value: str) -> str:
    try:
        return " ".join(_unfolded(make_header(decode_header(value))).split()) if value.isascii() else value
    except (LookupError, ValueError, MessageError):
        return value


def _addresses(text: str) -> tuple[str, ...]:
    return tuple(islice(dict.fromkeys(each.casefold() for each in _ADDRESS.findall(text)), MOST_ADDRESSES))
