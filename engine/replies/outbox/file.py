"""The outgoing file: the one place where a customer's details lie readable."""

import re
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, formataddr, getaddresses
from pathlib import Path

from engine.core.workflow.effects import Effect
from engine.customers.senders import box_of
from engine.replies.data import Part, Reply
from engine.store.files import disk_errors, sync_folder, write_atomically

LINE = 76
LONGEST_LINE = 998
MESSAGE_ID = re.compile(r"<[!-;=?-~]+@[!-;=?-~]+>")
_ATOMS = r"[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*"
ADDRESS = re.compile(rf"{_ATOMS}@{_ATOMS}", re.ASCII)
_STEM = r"(?P<case>R-(?P<number>[1-9][0-9]{0,14}))(?P<holding>-holding)?"
REPLY_FILE = re.compile(rf"{_STEM}\.(?:eml|txt)")
STAGED_FILE = re.compile(rf"\.{_STEM}\.part")


def recipient(reply: Reply) -> str | None:
    """The sender's one address. `Lee, Ann <ann@…>`, with its quotes forgotten, parses as two senders."""
    found = [(name, address) for name, address in getaddresses([reply.message.sender]) if "@" in address]
    name, address = found[0] if len(found) == 1 else ("", "")
    if not ADDRESS.fullmatch(address) or "=?" in address or box_of(address.casefold()) == "no_reply":
        return None
    # On one line, as one encoded word: where a name is split, some programs add a space or drop its quotes.
    named = formataddr((_literal(name), address))
    return named if len(f"To: {named}") <= LONGEST_LINE else address


def _literal(text: str) -> str:
    """The mail library would decode `=?utf-8?q?=0A?=` in a customer's words into a new header line."""
    return text.replace("=?", "= ?")


def file_name(case_id: str, reply: Reply) -> str:
    return f"{_stem(case_id, reply)}.{'eml' if recipient(reply) else 'txt'}"


def _stem(case_id: str, reply: Reply) -> str:
    return f"{case_id}-holding" if reply.is_interim else case_id


def effect_name(reply: Reply) -> str:
    return effect_for(holding=reply.is_interim)


def effect_for(*, holding: bool) -> str:
    return "send_holding" if holding else "send"


def as_signed(reply: Reply, *, holding: bool) -> Reply:
    """The reply as `render` had it. Of a holding reply, the case keeps only the text and the signature."""
    if not (holding and (went := reply.sent_holding)):
        return reply
    parts = (Part(source="template", text=went.text),)
    return reply.but(parts=parts, redaction=None, signature=went.signature, file=went.file, is_interim=True)


def subject_line(reply: Reply) -> str:
    subject = _literal(reply.message.subject or reply.pins.organisation)
    return subject if reply.outgoing or subject.lower().startswith("re:") else f"Re: {subject}"


def _folded(subject: str) -> str:
    """The library's newer folding loses the space between two encoded words, so the whole subject is encoded."""
    subject = " ".join(subject.split())
    plain = subject.isascii() and all(len(f"Subject: {word}") <= LINE for word in subject.split())
    return Header(subject, "us-ascii" if plain else "utf-8", LINE, "Subject").encode(splitchars=" ")


def render(reply: Reply) -> bytes:
    to = recipient(reply)
    if not to:
        return f"{reply.text}\n".encode()
    mail = EmailMessage(policy=SMTP.clone(refold_source="none"))
    mail.set_raw("To", to)
    mail.set_raw("Subject", _folded(subject_line(reply)))
    if reply.signature:
        mail["Date"] = format_datetime(reply.signature.at)
    if MESSAGE_ID.fullmatch(reply.message.id):
        # Set raw: the library would encode an id longer than a line, as Outlook's are, and break the thread.
        mail.set_raw("In-Reply-To", reply.message.id)
        mail.set_raw("References", "\n ".join([*MESSAGE_ID.findall(reply.message.references), reply.message.id]))
    mail["X-Unsent"] = "1"  # mail clients then open it as a draft, ready to send
    mail.set_content(reply.text)
    return mail.as_bytes()


def hand_over(folder: Path, case_id: str, reply: Reply) -> Effect:
    """Written under a hidden name, then renamed: while the hidden file exists, the reply has not gone."""
    final, staged = folder / file_name(case_id, reply), folder / f".{_stem(case_id, reply)}.part"

    def prepare() -> None:
        with disk_errors():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(staged, render(reply))

    def perform() -> None:
        with disk_errors():
            staged.replace(final)
            sync_folder(folder)

    return Effect(effect_name(reply), prepare, staged.exists, perform, final.exists)
