"""Messages in files, and the watched folder."""

from pathlib import Path

from engine.api.calls import command, query
from engine.base import Person, Role
from engine.core import needs
from engine.formats.text import ENCODINGS
from engine.intake.batch import Taken
from engine.intake.file_queue import FileQueue, Tally
from engine.intake.inbox import Inbox, Watch
from engine.intake.message_files import KINDS, MAX_FILE, Contents, from_text, read_file
from engine.workspace import Workspace

watched, watch = query(Inbox.choice), command(Inbox.watch)
tally, take_files, go_on = query(FileQueue.tally), command(FileQueue.take), command(FileQueue.resume)
stop, clear = command(FileQueue.stop), command(FileQueue.clear)


@query.slow
@needs(*Role)
def read_messages(workspace: Workspace, by: Person, path: Path, encoding: str = "") -> Contents:
    return read_file(path, encoding)
