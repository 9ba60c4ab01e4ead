"""The knowledge base: its unpublished version, publishing, and the questions that it lacks."""

from pathlib import Path
from typing import Literal

from engine.api.calls import command, query
from engine.api.host import Host
from engine.base import Note, Person, Role
from engine.core import needs
from engine.core.versions import EDITORS, Version, Versions
from engine.formats.llms_folder import read_folder
from engine.knowledge.bases import Knowledge, doubts
from engine.quality.authoring.form import Form
from engine.quality.authoring.gaps import READERS, Gap, Gaps
from engine.quality.authoring.service import Authoring, Heading, Imported, Review, Tried, WorkingEntry
from engine.quality.authoring.suggestions import Suggestion, Suggestions
from engine.workspace import Workspace
from kb.content.blanks import BLANK

headings, entry = query(Authoring.headings), query(Authoring.item)
add, save = command(Authoring.add), command(Authoring.save)
remove, revert = command(Authoring.remove), command(Authoring.revert)
take_in, export = command.slow(Authoring.take_in), command.slow(Authoring.export)
try_question = query.backlog(Authoring.try_question)

review, keep_mine = query.slow(Authoring.review), command(Authoring.keep_mine)
revert_all = command(Authoring.revert_all)
publish, publish_file = command.backlog(Authoring.publish), command.backlog(Authoring.publish_file)

suggest = query.backlog(Suggestions.suggest)
accept, accept_all = command(Suggestions.accept), command(Suggestions.accept_all)
gaps, gaps_intact = query.backlog(Gaps.frequent), query(Gaps.intact)

version, lint = query(Knowledge.version), query.slow(Knowledge.lint)
export_version = command.slow(Knowledge.export_version)


@query
@needs(*Role)
def versions(workspace: Workspace, by: Person, kind: Literal["kb", "policy"]) -> list[Version]:
    return Versions(workspace.core, kind).history()


@query.slow.public
def lint_folder(host: Host, folder: Path) -> list[Note]:
    return doubts(read_folder(folder))
