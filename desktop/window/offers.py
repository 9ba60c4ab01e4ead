"""What can be done with a case next: the buttons at the foot of its pane."""

from collections.abc import Callable
from dataclasses import dataclass

from desktop.i18n import later
from engine.replies.views import ReplyView
from engine.replies.workflow import RUNNING


@dataclass(frozen=True)
class Offer:
    """A button of the bar at the foot, and when it is shown."""

    name: str
    title: str
    shown: Callable[[ReplyView], object]
    role: str = ""


def _takeable(view: ReplyView) -> bool:
    return "edit" in view.actions and view.held and view.has_answer and not view.holding


LEFT = (
    Offer("dismiss", later("No reply needed"), lambda view: "dismiss" in view.actions),
    Offer("redraft", later("Draft again"), lambda view: "redraft" in view.actions),
    Offer("not_medical", later("Not medical"), lambda view: "not_medical" in view.actions),
)
RIGHT = (
    Offer("resume", later("Continue"), lambda view: view.state in RUNNING, "primary"),
    Offer("went", later("It went"), lambda view: "settle_delivery" in view.actions),
    Offer("resend", later("It did not go: send it now"), lambda view: "settle_delivery" in view.actions),
    Offer("take", later("Use this draft"), _takeable, "primary"),
    Offer("holding_copy", later("Send and copy"), lambda view: "approve_holding" in view.actions),
    Offer("holding", later("Send the holding reply"), lambda view: "approve_holding" in view.actions, "primary"),
    Offer("resubmit", later("Ask for a signature again"), lambda view: view.state == "rejected"),
    Offer("outbox", later("Open the outbox"), lambda view: view.file),
    Offer("copy", later("Copy the reply"), lambda view: view.state == "sent"),
    Offer("mail", later("Open in the mail program"), lambda view: view.file and view.file.suffix == ".eml"),
    Offer("release_copy", later("Release and copy"), lambda view: view.state == "ready"),
    Offer("release", later("Release"), lambda view: view.state == "ready", "primary"),
    Offer("sign", later("Second signature…"), lambda view: view.state == "awaiting_approval", "primary"),
)
