"""The cutting of quotations and footers, and the judging of automatic mail. Sizes are in characters."""

from email.message import Message
from functools import partial

from engine.formats.mail.automatic import recognise
from engine.replies.intake import MAX_MESSAGE, check_text
from kb.messages.own_text import sentences, unmarked_sentences
from tests.benchmarks.readers import Case

HEADING = "On Thu, Mar 5, 2026 at 2:00 PM Clinic <desk@clinic.example> wrote:\n"
FIELDS = "From: Tom <tom@mail.example>\nSent: Thursday\nSubject: Visit\n\n"
LETTERS = {
    "answers between quoted lines": f"{HEADING}> Your visit is on Friday.\n\nPlease move it.\n\nRegards,\nAnn\n",
    "forwards in forwards": f"See below.\n\n---------- Forwarded message ---------\n{FIELDS}> > > Is there parking?\n",
    "postscripts": f"Sorry.\n\n{FIELDS}Come on Friday.\n\nRegards,\nTom\n\nP.S. Is there parking?\n\n",
    "disclaimers": "This email is confidential. If you are not the intended recipient, delete it.\n",
    "headings that never end": "On Thu, Mar 5, 2026 at 2:00 PM this message <a@b ",
}
MAILS = {
    "a bounce": ("MAILER-DAEMON@mx.example", "<ann@mail.example>: 550 5.1.1 your message was refused\n"),
    "a notice": ("no-reply@shop.example", "Your message about this order is on its way\n"),
}


def repeated(piece: str, size: int) -> str:
    return (piece * (size // len(piece))).ljust(size)


def cut(text: str) -> object:
    check_text(text)
    return sentences(text), unmarked_sentences(text)


def judge(sender: str, text: str) -> object:
    return recognise(Message(), text, sender=sender)


CASES = [
    *(Case(name, partial(repeated, piece), cut, MAX_MESSAGE, MAX_MESSAGE + 1) for name, piece in LETTERS.items()),
    *(
        Case(name, partial(repeated, text), partial(judge, sender), MAX_MESSAGE)
        for name, (sender, text) in MAILS.items()
    ),
]
