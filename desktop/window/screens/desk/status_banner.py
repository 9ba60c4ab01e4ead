"""Where a case stands, in words: its state and why, an approver's reason, its figures, where a released reply is."""

from desktop.window.session import Session
from desktop.window.widgets import case_text
from desktop.window.widgets.controls import Banner
from desktop.wording import cases, labels, tr, translate_message
from engine.api.replies import LOADING, ReplyView, State


class StatusBanners:
    """The pane places the four banners."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.status, self.returned, self.went, self.coming = Banner(), Banner(), Banner(), Banner()

    def show_view(self, view: ReplyView) -> None:
        cancel = self._session.busy.get(view.id)
        if cancel:
            loading = tr("Loading the models…") if LOADING in self._session.busy else ""
            doing = tr("Stopping…") if cancel.is_set() else loading
            self.status.tell("plain", doing, title=labels.state(State.RECEIVED))
        else:
            tone = case_text.STATE_TONES.get(view.state, "plain")
            self.status.tell(tone, "\n".join(filter(None, _why(view))), title=cases.state(view))
        coming = view.entry.answer if cancel and view.entry and not view.parts else ""
        self.coming.tell("plain", case_text.readable(coming))
        self.went.setVisible(bool(view.sent_holding))
        if (rejection := view.rejection) and not view.released:
            self.returned.tell("warning", rejection.reason, title=tr("{name} returned it:", name=rejection.by))
        else:
            self.returned.hide()
        for file in view.files:
            tone, where = "warning" if file.state in {"overdue", "missed"} else "plain", cases.whereabouts(file)
            if file.holding and (went := view.sent_holding):
                who, when = went.signature.by, case_text.moment(went.signature.at)
                title = tr("Holding reply, released by {name}, {time}", name=who, time=when)
                self.went.tell(tone, f"{where}\n{' '.join(went.text.split())}", title=title)
            elif signature := view.signature:
                tone, where = ("error", "") if view.state == State.UNDELIVERED else (tone, where)
                signed = tr("Signed by {name}, {time}.", name=signature.by, time=case_text.moment(signature.at))
                self.status.tell(tone, f"{signed} {where}", title=cases.state(view))


def _why(view: ReplyView) -> list[str]:
    notice = labels.notice(view.notice) if view.notice and "edit" in view.actions else ""
    if view.state == State.REJECTED:  # the approver's own reason stands above
        return [notice]
    return [case_text.why(cases.other_reasons(view)), translate_message(view.fault) if view.fault else "", notice]


class CalculationView(Banner):
    """How the reply's figures were calculated, or why there are none."""

    def show_view(self, view: ReplyView) -> None:
        lines = [line for call in view.calls for line in labels.working(call)]
        if not lines:
            self.hide()
            return
        # Two estimates share their remarks, which are said once, after the last.
        text = "\n".join(reversed(dict.fromkeys(reversed(lines))))
        if any(call.sentence and call.sentence not in view.text for call in view.calls):
            self.tell("warning", text, title=tr("The estimate was changed or removed. The original working"))
        else:
            tone = "warning" if any(call.refusal for call in view.calls) else "info"
            self.tell(tone, text, title=tr("Working, for staff only"))
