"""How a case reads on screen, in the pane, the lists and the approval dialog alike."""

from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from desktop.window.widgets.controls import STRETCH, chip, column, label, row
from desktop.window.widgets.lists import Line
from desktop.window.widgets.texts import Mark, MarkedText
from desktop.wording import N_, figures, labels, tr
from engine.api import now, today
from engine.api.replies import ENDED, URGENT, ReplyView, Row, State, split_blanks

BLANKS = {"date": N_("Date"), "time": N_("Time"), "amount": N_("Amount")}
STATE_TONES: dict[str, str] = {State.READY: "good", State.AWAITING_APPROVAL: "warning", State.NEEDS_STAFF: "info"}
STATE_TONES |= dict.fromkeys((State.REJECTED, State.DENIED, State.UNDELIVERED), "error")


def moment(when: datetime, *, seconds: bool = False) -> str:
    local = when.astimezone()
    clock = local.strftime("%H:%M:%S" if seconds else "%H:%M")
    return clock if local.date() == today() else f"{figures.day(local)} {clock}"


def waited(since: datetime) -> str:
    minutes = int((now() - since).total_seconds() // 60)
    if minutes < 1:
        return tr("just now")
    if minutes < 60:
        return tr("{count} min", count=minutes)
    return tr("{count} h", count=minutes // 60) if minutes < 48 * 60 else tr("{count} d", count=minutes // (24 * 60))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def why(reasons: tuple[str, ...]) -> str:
    return sentence("; ".join(map(labels.reason, reasons))) + "." if reasons else ""


def readable(text: str) -> str:
    """An entry's text with `{new_fee:money}` as `[new fee]`."""
    return "".join(p if isinstance(p, str) else f"[{blank_title(p.name).lower()}]" for p in split_blanks(text))


def blank_title(name: str) -> str:
    return tr(BLANKS[name]) if name in BLANKS else sentence(name.replace("_", " "))


def source_of(view: ReplyView) -> str:
    return tr("Source: {title}", title="; ".join(entry.title for entry in view.entries)) if view.entry else ""


def line_of(case: Row) -> Line:
    ended = case.state in ENDED
    tags = [(labels.state(case.state), STATE_TONES.get(case.state, "plain"))]
    if case.state == State.SENT and "not_delivered" in case.reasons:
        tags = [(tr("Not delivered, followed up"), "plain")]
    if case.priority >= URGENT and not ended:
        tags.insert(0, (tr("Urgent"), "error"))
    sender = case.party.partition("<")[0].strip(' "') or case.party.strip("<>")
    about = " · ".join(filter(None, (case.id, sender, *map(labels.reason, case.reasons[:1]))))
    return Line(case.id, case.title, moment(case.updated_at) if ended else waited(case.created_at), about, tuple(tags))


class MessageCard(QFrame):
    """The customer's words, with what was hidden from the model highlighted and named."""

    def __init__(self, tallest: int, *, name_unread: bool = True) -> None:
        """Without `name_unread`, the screen itself tells of attachments that were not read."""
        super().__init__()
        self._name_unread = name_unread
        self.setProperty("role", "card")
        self.text = MarkedText(tr("Customer's message"), tallest=tallest)
        flags = Qt.TextInteractionFlag
        self.text.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.hidden, self._headers = chip("", "private"), label(role="muted", selectable=True)
        self._heading = label(role="heading", wrap=False)
        self._head = row(self._heading, STRETCH, self.hidden, gap=12)
        self.setLayout(column(self._head, self._headers, self.text, gap=2, margin=(12, 6, 12, 4)))

    def show_view(self, view: ReplyView) -> None:
        message = view.message
        marks = [Mark(span.start, span.end, labels.kind(span.kind), "info") for span in view.withheld]
        marks += [Mark(span.start, span.end, labels.kind(span.kind), "private") for span in view.hidden]
        self.text.show_text(message.text, marks)
        self.text.setVisible(not view.outgoing)
        heading = tr("Automatic mail") if view.closed_as_automatic else self.text.accessibleName()
        self._heading.setText(tr("Outgoing message") if view.outgoing else heading)
        kinds = ", ".join(dict.fromkeys(mark.name for mark in marks))
        self.hidden.setText(tr("Hidden from the model: {kinds}", kinds=kinds))
        self.hidden.setVisible(bool(kinds))
        self.hidden.setWordWrap(len(kinds) > 40)
        self._head.setStretch(2, 100 if self.hidden.wordWrap() else 0)
        suggested = "" if view.sender.unlinked else ", ".join(each.contact for each in view.sender.suggestions[:3])
        read, unread = ", ".join(message.enclosed), ", ".join(message.attachments if self._name_unread else ())
        headers = [
            tr("To: {recipient}", recipient=message.sender) if view.outgoing else "",
            tr("From: {sender}", sender=message.sender) if message.sender and not view.outgoing else "",
            message.origin and tr("Came through: {origin}", origin=message.origin),
            suggested and tr("Suggested: {contact}", contact=suggested),
            message.subject and tr("Subject: {subject}", subject=message.subject),
            unread and tr("Attachments, not read: {names}", names=unread),
            read and tr("Attachments, read and shown under the message: {names}", names=read),
        ]
        self._headers.setText("\n".join(filter(None, headers)))
        self._headers.setVisible(bool(self._headers.text()))
