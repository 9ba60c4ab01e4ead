"""The desk's folders, and the states of the cases in each."""

from collections.abc import Set
from dataclasses import dataclass

from desktop.wording import N_
from engine.api.replies import CLINICIAN, ENDED, OPEN, WAITING, State


@dataclass(frozen=True)
class Folder:
    title: str
    states: Set[str]
    empty: str
    counted: bool = True
    queue: str = ""


FOLDERS = {
    "inbox": Folder(N_("Inbox"), WAITING, N_("Nothing is waiting.")),
    "sign": Folder(N_("To sign"), {State.AWAITING_APPROVAL}, N_("Replies that need a second signature wait here.")),
    "clinician": Folder(N_("For a clinician"), OPEN, N_("Medical questions wait here."), queue=CLINICIAN),
    "returned": Folder(N_("Returned"), {State.REJECTED}, N_("Replies that an approver rejects come back here.")),
    "sent": Folder(N_("Ready to send"), {State.SENT}, N_("Signed replies are kept here, for you to send."), False),
    "closed": Folder(N_("Closed"), ENDED - {State.SENT}, N_("Messages left without a reply go here."), False),
}
