"""Publishing and reading knowledge bases."""

import sys
from functools import partial
from pathlib import Path

import click

from desktop.cli.changes import emit_proposal
from desktop.cli.common import PATH, emit, json_option, open_workspace, progress, warn
from desktop.cli.tables import Said, table_options, tell
from desktop.wording.i18n import tr, translate_message
from engine.base.errors import RefusedError
from engine.base.values import today
from engine.core.versions import Versions
from engine.formats.llms_folder import read_folder
from engine.policy.change import Change
from engine.quality.authoring.suggesting import Suggesting, wants_questions
from engine.workspace import Workspace
from kb.content.base import KnowledgeBase
from kb.content.lint import lint

SHOWN_NOTES = 10
SIGNS = {"added": "+", "changed": "~", "removed": "-"}


@click.group()
def kb() -> None:
    """The knowledge base."""


def publish_base(workspace: Workspace, base: KnowledgeBase) -> None:
    notes = lint(base, today())
    for note in notes[:SHOWN_NOTES]:
        warn(translate_message(note))
    if len(notes) > SHOWN_NOTES:
        warn(tr("Further notes: {count}. `countersign kb lint` lists them all.", count=len(notes) - SHOWN_NOTES))
    searchable = not workspace.runtime.missing(workspace.settings.model)
    indexing = partial(progress(base.title), "index") if searchable else None
    change = workspace.changes.propose(workspace.user, "kb", base, indexing)
    emit_published(change, base, len(notes))
    if single := sum(map(wants_questions, base.entries.values())):
        warn(tr("Entries with only one question: {count}. `countersign kb suggest` proposes more.", count=single))


def emit_published(change: Change, base: KnowledgeBase, notes: int) -> None:
    words = tr("Published as version {version}. Entries: {count}.", version=base.sha256[:12], count=len(base.entries))
    emit_proposal(change, {"sha256": base.sha256, "entries": len(base.entries), "notes": notes}, words)


def stored(workspace: Workspace, version: str | None = None) -> KnowledgeBase:
    versions = workspace.knowledge.versions
    sha256 = versions.resolve(version) if version else versions.active()
    if not sha256:
        raise RefusedError("No knowledge base has been published. Run `countersign kb import` first.")
    return workspace.knowledge.get(sha256)


def show_versions(versions: Versions) -> None:
    for version in versions.history():
        when = version.created_at.astimezone()
        fields = {"sha256": version.sha256, "by": version.created_by, "at": when.isoformat(), "active": version.active}
        mark = tr("in use") if version.active else ""
        emit(fields, f"{version.sha256[:12]}  {when:%Y-%m-%d %H:%M}  {version.created_by}  {mark}".rstrip())


@kb.command("import")
@click.argument("file", type=PATH)
@table_options
@json_option
def import_file(file: Path, said: Said) -> None:
    """Publish a CSV or XLSX FAQ with the columns question, answer and, optionally, id."""
    workspace = open_workspace()
    faq = workspace.authoring.read_faq(workspace.user, file, said.about(file))
    tell(faq.coverage)
    publish_base(workspace, faq.base)


@kb.command()
@click.argument("folder", type=PATH, required=False)
@json_option
def publish(folder: Path | None) -> None:
    """Publish a folder with an llms.txt and its pages, or else the unpublished changes."""
    workspace = open_workspace()
    if folder:
        publish_base(workspace, read_folder(folder))
        return
    review = workspace.authoring.review(workspace.user)
    for item in review.edits:  # colleagues' edits go out too
        warn(f"{SIGNS[item.state]} {item.id}  {item.title}  ({item.by})")
    searchable = not workspace.runtime.missing(workspace.settings.model)
    indexing = partial(progress(review.base.title), "index") if searchable else None
    emit_published(workspace.authoring.publish(workspace.user, review.stamp, indexing), review.base, len(review.notes))


@kb.command()
@click.argument("entry", nargs=-1)
@click.option("--yes", is_flag=True, help="Accept every proposal without asking.")
@json_option
def suggest(entry: tuple[str, ...], yes: bool) -> None:
    """Have the model propose example questions for these entries, or for all that have only one."""
    workspace = open_workspace()
    suggesting, by, added = Suggesting(workspace.authoring), workspace.user, 0
    if not (entries := suggesting.entries(by, entry)):
        stored(workspace)
        warn(tr("Every entry has more than one question."))
        return
    asking = not yes and sys.stdin.isatty()
    for number, found in enumerate(suggesting.suggest(by, entries), 1):
        heading = f"[{number}/{len(entries)}] {found.entry.id}  {found.entry.title}"
        accepted = list(found.questions) if yes else []
        if asking:
            warn(heading)
            accepted = [question for question in found.questions if click.confirm(f"  {question}", True, err=True)]
        if accepted:
            suggesting.accept(by, found.entry.id, accepted)
            added += len(accepted)
        lines = [f"  {'+' if question in accepted else '·'} {question}" for question in found.questions]
        lines = lines or ["  " + tr("No proposal passed the checks. Write this entry's questions yourself.")]
        fields = {"entry": found.entry.id, "proposed": found.questions, "accepted": accepted, "dropped": found.dropped}
        emit(fields, "\n".join(lines if asking else [heading, *lines]))
    if added:
        warn(tr("Questions added to the unpublished version: {count}.", count=added))
        warn(tr("`countersign kb publish` publishes the unpublished changes."))
    elif not (yes or asking):
        warn(tr("Nothing was added. Pass --yes to accept them all, or run this in a terminal to choose."))


@kb.command("lint")
@click.argument("folder", type=PATH, required=False)
@json_option
def lint_base(folder: Path | None) -> None:
    """Check a folder, or the published knowledge base."""
    for note in lint(read_folder(folder) if folder else stored(open_workspace()), today()):
        emit({"entry": note.entry, "note": translate_message(note)}, translate_message(note))


@kb.command()
@click.argument("folder", type=PATH)
@click.option("--version", help="An earlier version's hash, or the start of it.")
@json_option
def export(folder: Path, version: str | None) -> None:
    """Write the published knowledge base to a new or empty folder."""
    workspace = open_workspace()
    base = stored(workspace, version)
    workspace.knowledge.export(workspace.user, base, folder)
    emit({"sha256": base.sha256, "path": folder}, tr("Written to {path}.", path=folder))


@kb.command()
@json_option
def versions() -> None:
    """List every published version."""
    show_versions(open_workspace().knowledge.versions)


COMMANDS = (kb,)
