"""The two folders where mail lies unencrypted: the outbox and the watched folder."""

from pathlib import Path

import click

from desktop.cli.common import FOLDER, emit, sign_in
from desktop.cli.root import countersign
from desktop.wording import cases as case_words
from desktop.wording import tr
from engine.api import case_number, intake, replies
from engine.api.intake import Watch
from engine.api.replies import ReplyFile

holding_option = click.option("--holding", is_flag=True, help="The holding reply, where the case has an answer too.")


def _report(file: ReplyFile) -> None:
    fields = {"case": file.case, "holding": file.holding, "file": file.path, "state": file.state, "leaves": file.leaves}
    emit(fields, f"{file.path.stem}  {case_words.whereabouts(file)}")


@countersign.group()
def outbox() -> None:
    """Replies that wait to be collected."""


@outbox.command("list")
def list_uncollected() -> None:
    """List the replies that nobody has collected, whether they still wait or were removed."""
    for file in sign_in()(replies.uncollected()):
        _report(file)


@outbox.command()
@click.argument("cases", type=case_number, nargs=-1, required=True)
@holding_option
def sent(cases: tuple[str, ...], holding: bool) -> None:
    """Say that these replies were sent. Their files leave the outbox."""
    client = sign_in()
    for case in cases:
        _report(client(replies.collect(case, "said", holding=holding)))


@outbox.command()
@click.argument("case", type=case_number)
@holding_option
def write(case: str, holding: bool) -> None:
    """Write a released reply to the outbox again, exactly as it was signed."""
    _report(sign_in()(replies.write_again(case, holding=holding)))


def _report_watch(watch: Watch | None) -> None:
    fields = {"folder": None, "move_to": None, "delete": False} | (vars(watch) if watch else {})
    emit(fields, f"{watch.folder}\n{case_words.afterwards(watch)}" if watch else tr("No folder is watched."))


@countersign.group()
def inbox() -> None:
    """The folder whose files the window turns into cases."""


@inbox.command()
def show() -> None:
    """Say which folder is watched, and what becomes of its files."""
    _report_watch(sign_in()(intake.watched()))


@inbox.command("set")
@click.argument("folder", type=FOLDER)
@click.option("--move-to", type=FOLDER, help="Move each file here once its messages are cases.")
@click.option("--delete", is_flag=True, help="Delete each file once its cases hold all of it.")
def set_folder(folder: Path, move_to: Path | None, delete: bool) -> None:
    """Watch a folder. The choice covers the files that are already in it."""
    if bool(move_to) == delete:
        raise click.UsageError(tr("Give either --move-to or --delete."))
    _report_watch(sign_in()(intake.watch(Watch(folder, move_to, delete))))


@inbox.command()
def off() -> None:
    """Stop watching."""
    _report_watch(sign_in()(intake.watch(None)))
