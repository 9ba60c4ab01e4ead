"""The desk's folders, and the states of the cases in each."""

from collections.abc import Set
from dataclasses import dataclass

from desktop.wording.i18n import N_
from engine.base.person import Person
from engine.replies.workflow import CLINICIAN, OPEN, WAITING
from engine.workspace import Workspace


@dataclass(frozen=True)
class Folder:
    title: str
    states: Set[str]
    empty: str
    counted: bool = True
    queue: str = ""

    def count(self, workspace: Workspace, by: Person) -> int:
        return workspace.replies.count(by, self.states, self.queue)


FOLDERS = {
    "inbox": Folder(N_("Inbox"), WAITING, N_("Nothing is waiting.")),
    "sign": Folder(N_("To sign"), {"awaiting_approval"}, N_("Replies that need a second signature wait here.")),
    "clinician": Folder(N_("For a clinician"), OPEN, N_("Medical questions wait here."), queue=CLINICIAN),
    "returned": Folder(N_("Returned"), {"rejected"}, N_("Replies that an approver rejects come back here.")),
    "sent": Folder(N_("Ready to send"), {"sent"}, N_("Signed replies are kept here, for you to send."), False),
    "closed": Folder(N_("Closed"), {"dismissed", "denied"}, N_("Messages left without a reply go here."), False),
}
