"""Publishing and reading knowledge bases."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import click

from desktop.cli.changes import emit_proposal
from desktop.cli.common import PATH, connect, emit, progress, sign_in, warn
from desktop.cli.root import countersign
from desktop.cli.tables import Said, table_options, tell
from desktop.wording import N_, moment, tr, translate_message
from desktop.wording.changes import questions_added
from engine.api import knowledge
from engine.api.quality import Change
from engine.api.tables import Answers

SHOWN_NOTES = 10
SIGNS = {"added": "+", "changed": "~", "removed": "-"}


@countersign.group()
def kb() -> None:
    """The knowledge base."""


def _indexing() -> Callable[[int, int], None]:
    return partial(progress(tr("Knowledge base")), "index")


def _publish_file(path: Path, answers: Answers | None) -> None:
    done = sign_in()(knowledge.publish_file(path, answers), _indexing())
    tell(done.coverage)
    warn(*map(translate_message, done.notes[:SHOWN_NOTES]))
    if more := len(done.notes[SHOWN_NOTES:]):
        further = tr("There is {count} more note.", "There are {count} more notes.", count=more)
        warn(f"{further} " + tr("`countersign kb lint` lists them all."))
    _emit_published(done.change, done.entries, len(done.notes))
    if count := done.single:
        single = tr("{count} entry has only one question.", "{count} entries have only one question.", count=count)
        warn(f"{single} " + tr("`countersign kb suggest` proposes more."))


def _emit_published(change: Change, entries: int, notes: int) -> None:
    words = N_("Published {count} entry as version {version}.", "Published {count} entries as version {version}.")
    about = {"sha256": change.version, "entries": entries, "notes": notes}
    emit_proposal(change, about, tr(words, version=change.version[:12], count=entries))


def show_versions(kind: Literal["kb", "policy"]) -> None:
    for version in sign_in()(knowledge.versions(kind)):
        when = version.created_at.astimezone()
        fields = {"sha256": version.sha256, "by": version.created_by, "at": when.isoformat(), "active": version.active}
        mark = tr("in use") if version.active else ""
        emit(fields, f"{version.sha256[:12]}  {moment(when)}  {version.created_by}  {mark}".rstrip())


@kb.command("import")
@click.argument("file", type=PATH)
@table_options
def import_file(file: Path, said: Said) -> None:
    """Publish a CSV or XLSX FAQ with the columns question, answer and, optionally, id."""
    _publish_file(file, said.about(file))


@kb.command()
@click.argument("folder", type=PATH, required=False)
def publish(folder: Path | None) -> None:
    """Publish a folder with an llms.txt and its pages, or else the unpublished changes."""
    if folder:
        _publish_file(folder, None)
        return
    review = (client := sign_in())(knowledge.review())
    for item in review.edits:  # colleagues' edits go out too
        warn(f"{SIGNS[item.state]} {item.id}  {item.title}  ({item.by})")
    _emit_published(client(knowledge.publish(review.stamp), _indexing()), len(review.titles), len(review.notes))


@kb.command()
@click.argument("entry", nargs=-1)
@click.option("--yes", is_flag=True, help="Accept every proposal without asking.")
def suggest(entry: tuple[str, ...], yes: bool) -> None:
    """Have the model propose example questions for these entries, or for all that have only one."""
    client, asking, added = sign_in(), not yes and sys.stdin.isatty(), list[str]()

    def offer(number: int, count: int, found: knowledge.Suggestion | None) -> None:
        if not found:
            return
        heading = f"[{number}/{count}] {found.entry.id}  {found.entry.title}"
        accepted = list(found.questions) if yes else []
        if asking:
            warn(heading)
            try:
                accepted = [question for question in found.questions if click.confirm(f"  {question}", True, err=True)]
            except click.Abort:  # the engine would take it for a fault of its own
                raise KeyboardInterrupt from None
        if accepted:
            client(knowledge.accept(found.entry.id, accepted))
            added.extend(accepted)
        lines = [f"  {'+' if question in accepted else '·'} {question}" for question in found.questions]
        lines = lines or ["  " + tr("No proposal passed the checks. Write this entry's questions yourself.")]
        fields = {"entry": found.entry.id, "proposed": found.questions, "accepted": accepted, "dropped": found.dropped}
        emit(fields, "\n".join(lines if asking else [heading, *lines]))

    if not client(knowledge.suggest(entry), offer):
        client(knowledge.version())  # says so if there is no knowledge base at all
        warn(tr("Every entry has more than one question."))
    elif added:
        warn(questions_added(len(added)))
        warn(tr("`countersign kb publish` publishes the unpublished changes."))
    elif not (yes or asking):
        warn(tr("Nothing was added. Pass --yes to accept them all, or run this in a terminal to choose."))


@kb.command("lint")
@click.argument("folder", type=PATH, required=False)
def lint_base(folder: Path | None) -> None:
    """Check a folder, or the published knowledge base."""
    for note in connect()(knowledge.lint_folder(folder)) if folder else sign_in()(knowledge.lint()):
        emit({"entry": note.values.get("entry"), "note": translate_message(note)}, translate_message(note))


@kb.command()
@click.argument("folder", type=PATH)
@click.option("--version", help="An earlier version's hash, or the start of it.")
def export(folder: Path, version: str | None) -> None:
    """Write the published knowledge base to a new or empty folder."""
    sha256 = (client := sign_in())(knowledge.version(version))
    client(knowledge.export_version(sha256, folder))
    emit({"sha256": sha256, "path": folder}, tr("Written to {path}.", path=folder))


@kb.command()
def versions() -> None:
    """List every published version."""
    show_versions("kb")
