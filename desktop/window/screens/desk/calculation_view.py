"""How the reply's figures were calculated, or why there are none."""

from desktop.window.widgets.controls import Banner
from desktop.wording import labels, tr
from engine.api.replies import ReplyView


class CalculationView(Banner):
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
