"""A customer's message, however it came."""

from engine.base import Note, Value
from engine.formats.mail.automatic import Automatic


class Message(Value):
    text: str
    sender: str = ""  # where the reply goes
    origin: str = ""  # where the message came from, if that is another address
    forwarded: bool = False  # its file shows that it passes on somebody's message
    id: str = ""
    subject: str = ""
    channel: str = "paste"
    references: str = ""
    attachments: tuple[str, ...] = ()  # names of files that came with it and were not read
    enclosed: tuple[str, ...] = ()  # names of attached files whose words end `text`
    automatic: Automatic | None = None  # what a machine wrote it as
    notes: tuple[Note, ...] = ()  # damage in its file that the reader forgave
