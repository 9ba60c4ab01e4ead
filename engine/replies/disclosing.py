"""The texts of a reply case that its audit records may have been written for."""

from collections.abc import Iterator

from engine.replies.data import Reply


def texts(reply: Reply) -> Iterator[str]:
    message = reply.message
    yield from (message.text, reply.text, reply.content)
    yield from (message.text[mark.start : mark.end].strip() for mark in reply.marks)
    if reply.redaction:
        yield reply.redaction.text
    if reply.draft:
        drafted = reply.but(parts=reply.draft.parts)
        yield from (drafted.text, drafted.content)
    if reply.note:
        yield reply.note.text
    if reply.rejection:
        yield reply.rejection.reason
    if held := reply.sent_holding:
        yield from (held.text, f"{message.sender}\n{message.subject}\n{held.text}")
