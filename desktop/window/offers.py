"""What can be done with a case next: one main button, what is used daily beside it, and a menu for the rest."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtWidgets import QMenu

from desktop.i18n import later, tr
from desktop.window.widgets import button, row
from engine.language.risks import ALARMS
from engine.people.person import RELEASERS, Role
from engine.replies.views import ReplyView
from engine.replies.workflow import RUNNING

TITLES = {
    "cancel": later("Cancel drafting"),
    "resume": later("Continue"),
    "went": later("It went"),
    "resend": later("It did not go: release it again"),
    "take": later("Use this draft"),
    "holding": later("Release the holding reply"),
    "release": later("Release"),
    "release_copy": later("Release and copy"),
    "sign": later("Second signature…"),
    "resubmit": later("Ask for a signature again"),
    "mail": later("Open in the mail program"),
    "copy": later("Copy the reply"),
    "outbox": later("Open the outbox"),
    "other": later("Choose another answer…"),
    "add": later("Add an answer…"),
    "reword": later("Tailor"),
    "redraft": later("Draft again"),
    "dismiss": later("No reply needed"),
    "not_medical": later("Not medical"),
    "hide": later("Hide the selection"),
    "unhide": later("Unhide"),
    "internal": later("Internal note"),
    "customer": later("Customer"),
    "history": later("History"),
}
KEYS = {"release": "Ctrl+Enter", "sign": "Ctrl+Enter", "holding": "Ctrl+Enter", "dismiss": "Delete", "internal": "F6"}
MAIN = ("resume", "holding", "take", "release", "sign", "resubmit", "mail", "copy")  # the first that is possible
BESIDE = ("cancel", "went", "resend", "release_copy")
RELEASING = ("went", "resend", "holding", "release", "release_copy", "sign")
MENU = (
    ("mail", "copy", "outbox"),
    ("other", "add", "reword", "redraft"),
    ("dismiss", "not_medical"),
    ("hide", "unhide"),
    ("internal", "customer", "history"),
)


def may_answer(view: ReplyView, roles: Collection[Role]) -> bool:
    return not view.for_clinician or Role.CLINICIAN in roles or view.state == "denied"


def possible(view: ReplyView, roles: Collection[Role], *, drafting: bool) -> set[str]:
    always = {"internal", "customer", "history"}
    if drafting:
        return {"cancel", *always}
    actions, answering = view.actions, may_answer(view, roles)
    choosing = answering and "choose_entry" in actions
    overruling = Role.CLINICIAN in roles or (Role.APPROVER in roles and not (view.for_clinician and _alarming(view)))
    shown = {
        "resume": view.state in RUNNING,
        "went": "settle_delivery" in actions,
        "resend": "settle_delivery" in actions,
        "take": answering and "edit" in actions and view.held and view.has_answer and not view.holding,
        "holding": "approve_holding" in actions,
        "release": view.state == "ready",
        "release_copy": view.state == "ready" or "approve_holding" in actions,
        "sign": view.state == "awaiting_approval",
        "resubmit": view.state == "rejected",
        "mail": view.file and view.file.suffix == ".eml",
        "copy": view.state == "sent",
        "outbox": view.file,
        "other": choosing,
        "add": choosing and view.entry,
        "reword": choosing and "reword" in actions,
        "redraft": "redraft" in actions,
        "dismiss": answering and "dismiss" in actions,
        "not_medical": overruling and "not_medical" in actions,
        "hide": "hide" in actions,
        "unhide": "unhide" in actions and view.hidden,
    }
    barred = () if any(role in RELEASERS for role in roles) else RELEASING
    return always | {name for name, offered in shown.items() if offered and name not in barred}


def main(view: ReplyView, offered: Collection[str]) -> str | None:
    """Nothing where the next move is to type, or where only a person can know which of two things happened."""
    first = ("dismiss",) if view.held and "only_thanks" in view.reasons else ()
    again = ("redraft",) if view.fault or not view.parts or "edit" not in view.actions else ()
    last = () if view.has_answer else ("other",)
    return next((name for name in (*first, *MAIN, *again, *last) if name in offered), None)


def title(name: str, view: ReplyView) -> str:
    special = {
        "redraft": view.fault and later("Try again"),
        "reword": view.wording == "tailored" and later("Approved wording"),
        "other": not view.entry and later("Choose an answer…"),
        "holding": _alarming(view) and later("Release the emergency reply"),
        "not_medical": not view.for_clinician and later("False alarm"),
    }.get(name)
    return tr(special if isinstance(special, str) else TITLES[name])


def _alarming(view: ReplyView) -> bool:
    return any(code in ALARMS for code in (*view.risks, *view.reasons))


class Offers:
    """The pane places `buttons` and `more`. Each act has its own button, so a refresh in mid-click does no other."""

    def __init__(self, acts: Mapping[str, Callable[[], object]]) -> None:
        self.offered: set[str] = set()
        self._main = {name: button("", acts[name], "primary") for name in (*MAIN, "dismiss", "redraft", "other")}
        self._beside = {name: button("", acts[name]) for name in (*BESIDE, "redraft")}
        self.buttons = row(*self._beside.values(), *self._main.values())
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

    def show_view(self, view: ReplyView, offered: set[str]) -> None:
        self.offered, first = offered, main(view, offered)
        beside = offered & {*BESIDE, *(("redraft",) if view.fault else ())} - {first}
        for buttons, shown in ((self._main, {first}), (self._beside, beside)):
            for name, each in buttons.items():
                each.setText(title(name, view))
                each.setVisible(name in shown)
        for name, item in self.items.items():
            item.setText("\t".join(filter(None, (title(name, view), KEYS.get(name)))))
            item.setVisible(name in offered - beside - {first})
