"""The outgoing file: the one place where a customer's details lie readable."""

import re
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, formataddr, parseaddr
from pathlib import Path

from engine.replies.data import Reply
from engine.store.files import disk_errors, sync_folder, write_atomically
from engine.workflow.effects import Effect

MESSAGE_ID = re.compile(r"<[!-;=?-~]+@[!-;=?-~]+>")


def recipient(reply: Reply) -> str | None:
    name, address = parseaddr(reply.message.sender)
    return formataddr((name, address)) if address.isascii() and re.fullmatch(r"\S+@\S+", address) else None


def file_name(case_id: str, reply: Reply) -> str:
    return f"{case_id}.eml" if recipient(reply) else f"{case_id}.txt"


def render(reply: Reply) -> bytes:
    to = recipient(reply)
    if not to:
        return f"{reply.text}\n".encode()
    mail = EmailMessage(policy=SMTP)
    mail["To"] = to
    subject = reply.message.subject or reply.pins.organisation
    mail["Subject"] = subject if subject.lower().startswith("re:") else f"Re: {subject}"
    if reply.signature:
        mail["Date"] = format_datetime(reply.signature.at)
    if MESSAGE_ID.fullmatch(reply.message.id):
        mail["In-Reply-To"] = reply.message.id
        mail["References"] = " ".join([*MESSAGE_ID.findall(reply.message.references), reply.message.id])
    mail["X-Unsent"] = "1"  # mail clients then open it as a draft, ready to send
    mail.set_content(reply.text)
    return mail.as_bytes()


def hand_over(folder: Path, case_id: str, reply: Reply) -> Effect:
    """Written under a hidden name, then renamed: while the hidden file exists, the reply has not gone."""
    final, staged = folder / file_name(case_id, reply), folder / f".{case_id}.part"

    def prepare() -> None:
        with disk_errors():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(staged, render(reply))

    def perform() -> None:
        with disk_errors():
            staged.replace(final)
            sync_folder(folder)

    return Effect("send", prepare, staged.exists, perform, final.exists)
