"""What can be done with a case next: one main button, what is used daily beside it, and a menu for the rest."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtWidgets import QMenu

from desktop.window.widgets.controls import button, label, row
from desktop.wording import N_, tr
from engine.api.replies import PRESENT, RUNNING, UNCOLLECTED, ReplyView, State

TITLES = {
    "cancel": N_("Cancel drafting"),
    "resume": N_("Continue"),
    "went": N_("It went"),
    "resend": N_("It did not go: release it again"),
    "follow_up": N_("Mark as followed up"),
    "take": N_("Use this draft"),
    "holding": N_("Release the holding reply"),
    "release": N_("Release"),
    "release_copy": N_("Release and copy"),
    "sign": N_("Second signature…"),
    "resubmit": N_("Ask for a signature again"),
    "mail": N_("Open in the mail program"),
    "copy": N_("Copy the reply"),
    "mark_sent": N_("Mark as sent"),
    "again": N_("Write to the outbox again"),
    "holding_mail": N_("Open the holding reply in the mail program"),
    "holding_copy": N_("Copy the holding reply"),
    "holding_mark_sent": N_("Mark the holding reply as sent"),
    "holding_again": N_("Write the holding reply to the outbox again"),
    "outbox": N_("Open the outbox"),
    "other": N_("Choose another answer…"),
    "add": N_("Add an answer…"),
    "reword": N_("Tailor"),
    "redraft": N_("Draft again"),
    "dismiss": N_("No reply needed"),
    "not_medical": N_("Not medical"),
    "hide": N_("Hide the selection"),
    "unhide": N_("Unhide"),
    "internal": N_("Internal note"),
    "customer": N_("Customer"),
    "history": N_("History"),
}
KEYS = {"release": "Ctrl+Enter", "sign": "Ctrl+Enter", "holding": "Ctrl+Enter", "dismiss": "Delete", "internal": "F6"}
MAIN = ("resume", "holding", "take", "release", "sign", "resubmit", "mail", "copy")  # the first that is possible
BESIDE = ("cancel", "went", "resend", "release_copy", "follow_up")
RELEASING = ("went", "resend", "holding", "release", "release_copy", "sign")
VOUCHING = ("follow_up", "mark_sent", "again", "holding_mark_sent", "holding_again")
MENU = (
    ("mail", "copy", "mark_sent", "again"),
    ("holding_mail", "holding_copy", "holding_mark_sent", "holding_again"),
    ("outbox",),
    ("other", "add", "reword", "redraft"),
    ("dismiss", "not_medical"),
    ("hide", "unhide"),
    ("internal", "customer", "history"),
)


def possible(view: ReplyView, *, drafting: bool) -> set[str]:
    """With what a trainee may not do, who is told why it is missing."""
    always = {"internal", "customer", "history"}
    if drafting:
        return {"cancel", *always}
    actions, choosing = view.actions, view.may_answer and "choose_entry" in view.actions
    shown = {
        "resume": view.state in RUNNING,
        "went": "settle_delivery" in actions,
        "resend": "settle_delivery" in actions,
        "follow_up": "follow_up" in actions,
        "take": view.may_answer and "edit" in actions and view.held and view.has_answer and not view.is_interim,
        "holding": "approve_holding" in actions,
        "release": view.state == State.READY,
        "release_copy": view.state == State.READY or "approve_holding" in actions,
        "sign": view.state == State.AWAITING_APPROVAL,
        "resubmit": view.state == State.REJECTED,
        "outbox": any(file.state in PRESENT for file in view.files),
        "other": choosing,
        "add": choosing and view.entry,
        "reword": choosing and "reword" in actions,
        "redraft": "redraft" in actions,
        "dismiss": view.may_answer and "dismiss" in actions,
        "not_medical": view.may_overrule and "not_medical" in actions,
        "hide": "hide" in actions,
        "unhide": "unhide" in actions and view.hidden,
    }
    for file in view.files:
        prefix, present = "holding_" if file.holding else "", file.state in PRESENT
        shown[f"{prefix}mail"] = present and file.path.suffix == ".eml"
        shown[f"{prefix}copy"] = file.state != "stopped"
        shown[f"{prefix}mark_sent"] = present or file.state in UNCOLLECTED
        shown[f"{prefix}again"] = not present
    return always | {name for name, offered in shown.items() if offered}


def main(view: ReplyView, offered: Collection[str], *, missed: bool) -> str | None:
    """Nothing where the next move is to type, or where only a person can know which of two things happened."""
    if view.closed_as_automatic:
        return None
    if view.state == State.UNDELIVERED and "follow_up" in offered:
        return "follow_up"
    first = ("again",) if missed else ("dismiss",) if view.held and "only_thanks" in view.reasons else ()
    again = ("redraft",) if view.fault or not view.parts or "edit" not in view.actions else ()
    last = () if view.has_answer else ("other",)
    return next((name for name in (*first, *MAIN, *again, *last) if name in offered), None)


def title(name: str, view: ReplyView) -> str:
    special = {
        "redraft": N_("Bring it back") if view.closed_as_automatic else view.fault and N_("Try again"),
        "reword": view.wording == "tailored" and N_("Approved wording"),
        "other": not view.entry and N_("Choose an answer…"),
        "holding": view.alarm and N_("Release the emergency reply"),
        "not_medical": not view.for_clinician and N_("False alarm"),
    }.get(name)
    return tr(special if isinstance(special, str) else TITLES[name])


class ActionBar:
    """The pane places `buttons` and `more`. Each act has its own button, so a refresh in mid-click does no other."""

    def __init__(self, acts: Mapping[str, Callable[[], object]]) -> None:
        self.offered: set[str] = set()
        leading = (*MAIN, "again", "follow_up", "dismiss", "redraft", "other")
        self._main = {name: button("", acts[name], "primary") for name in leading}
        self._beside = {name: button("", acts[name]) for name in (*BESIDE, "redraft", "mark_sent")}
        self.trainee = label(tr("A trainee does not release.\nA colleague reads it and signs."), "muted", wrap=False)
        self.trainee.hide()
        self.buttons = row(self.trainee, *self._beside.values(), *self._main.values())
        for name, each in (*self._main.items(), *self._beside.items()):
            each.setToolTip(KEYS.get(name, ""))
            each.hide()
        self.more = button(tr("More") + " ▾", lambda: None, "quiet")
        menu = QMenu(self.more)
        self.more.setMenu(menu)
        self.items = {}
        for group in MENU:
            menu.addSeparator()
            for name in group:
                self.items[name] = menu.addAction("")
                self.items[name].triggered.connect(lambda _=False, act=acts[name]: act())

    def show_view(self, view: ReplyView, *, drafting: bool, may_release: bool) -> None:
        acts = possible(view, drafting=drafting)
        self.offered = offered = acts if may_release else acts - {*RELEASING, *VOUCHING}
        self.trainee.setVisible(not (acts - offered).isdisjoint(RELEASING))
        state = next((file.state for file in view.files if not file.holding), "")
        first = main(view, offered, missed=state == "missed")
        needed = {"redraft": view.fault or view.closed_as_automatic, "mark_sent": state in {"overdue", "missed"}}
        beside = offered & {*BESIDE, *(name for name, now in needed.items() if now)} - {first}
        for buttons, shown in ((self._main, {first}), (self._beside, beside)):
            for name, each in buttons.items():
                each.setText(title(name, view))
                each.setVisible(name in shown)
        for name, item in self.items.items():
            item.setText("\t".join(filter(None, (title(name, view), KEYS.get(name)))))
            item.setVisible(name in offered - beside - {first})
