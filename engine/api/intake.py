"""Messages in files, and the watched folder."""

from pathlib import Path

from engine.api.calls import command, query
from engine.base.person import Person, Role
from engine.core.roles import needs
from engine.intake.inbox import Inbox, Watch
from engine.intake.message_files import MAX_FILE, Contents, from_text, read_file
from engine.workspace import Workspace

watched, watch = query(Inbox.choice), command(Inbox.watch)


@query.slow
@needs(*Role)
def read_messages(workspace: Workspace, by: Person, path: Path, encoding: str = "") -> Contents:
    return read_file(path, encoding)
