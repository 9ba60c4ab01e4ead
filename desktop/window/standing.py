"""Where a case stands, in words: its state and why, an approver's reason, and a holding reply that went."""

from desktop import labels
from desktop.i18n import say, tr
from desktop.window import reading
from desktop.window.session import Session
from desktop.window.widgets import Banner
from engine.replies.views import URGENT, ReplyView


class Standing:
    """The pane places the three banners."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.status, self.returned, self.went = Banner(), Banner(), Banner()

    def show_view(self, view: ReplyView) -> None:
        drafting = view.id in self._session.drafting
        title, tone = labels.state(view.state), reading.STATE_TONES.get(view.state, "plain")
        lines = [reading.why(view.reasons), str(say(view.fault)) if view.fault else ""]
        if drafting:
            title, tone = labels.state("received"), "plain"
            stopping = self._session.drafting[view.id].is_set()
            lines = [tr("Stopping…") if stopping else tr("Loading the models…") if self._session.loading else ""]
            if view.entry:
                lines += [reading.source_of(view), reading.readable(view.entry.answer)]
        elif view.state == "sent" and view.signature:
            signed = tr("Signed by {name}, {time}.", name=view.signature.by, time=reading.moment(view.signature.at))
            where = tr("It is in the outbox as {file}.", file=view.file.name) if view.file else tr("It was copied.")
            lines = [f"{signed} {where}"]
        elif view.state == "rejected":
            lines = []  # the approver's own reason stands below
        if view.for_clinician and view.state == "needs_staff" and not drafting:
            title, tone = tr("Waiting for a clinician"), "error" if view.priority >= URGENT else tone
        if view.notice and "edit" in view.actions and not drafting:
            lines.append(labels.notice(view.notice))
        if view.unanswered and "edit" in view.actions:
            lines += [tr("The machine found no answer to: {question}", question=text) for text in view.unanswered]
        if view.message.attachments and "edit" in view.actions:
            lines.append(tr("Attachments that were not read: {names}", names=", ".join(view.message.attachments)))
        if went := view.sent_holding:
            who, when = went.signature.by, reading.moment(went.signature.at)
            self.went.tell(
                "plain",
                " ".join(went.text.split()),
                title=tr("Holding reply, sent by {name}, {time}", name=who, time=when),
            )
        else:
            self.went.hide()
        self.status.tell(tone, "\n".join(filter(None, lines)), title=title)
        if view.rejection and view.state != "sent":
            self.returned.tell(
                "warning", view.rejection.reason, title=tr("{name} returned it:", name=view.rejection.by)
            )
        else:
            self.returned.hide()
