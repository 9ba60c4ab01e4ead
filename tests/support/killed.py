"""Works the demo's story, and dies without any clean-up at a named point: python -m tests.engine.killed HOME POINT"""

import os
import sys
from pathlib import Path

from engine.demo.office import STORIES
from engine.formats.message import Message
from engine.replies.outbox import file
from tests.support.office import PASSWORD
from tests.support.workspaces import unlock_workspace

home, point = sys.argv[1:]


def die_at(here):
    if here == point:
        os._exit(137)


workspace = unlock_workspace(Path(home), "drafter", PASSWORD)
replies, drafter, run, replace = workspace.replies, workspace.user, workspace.replies.run, Path.replace
Path.replace = lambda self, target: (self.suffix == ".part" and die_at("intent")) or replace(self, target)
file.sync_folder = lambda folder: die_at("rename")

case = replies.receive(drafter, Message(text=STORIES["en"])).case
die_at("intake")
if replies.run(drafter, case, progress=die_at).state == "awaiting_approval":
    replies.run = lambda *arguments: die_at("approve") or run(*arguments)
    replies.approve(workspace.users.authenticate("approver", PASSWORD), case)
