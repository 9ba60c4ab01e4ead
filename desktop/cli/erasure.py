"""Erasing a customer, legal holds and the retention sweep."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from desktop.cli.common import FOLDER, emit, json_option, open_workspace, warn
from desktop.wording import erasure as words
from desktop.wording.catalog import LANGUAGES
from desktop.wording.i18n import tr
from engine.base.errors import RefusedError
from engine.core.tombstones import Reason
from engine.customers.holds import Hold
from engine.customers.register import note
from engine.privacy.destruction_act import Erased
from engine.workspace import Workspace

language_option = click.option("--language", type=click.Choice(list(LANGUAGES)), help="Of the act.")
address_option = click.option("--address", default="", help="The organisation's address, for the act.")
name_option = click.option("--name", default="", help="The person's name, for the act. It is not stored.")


def erasing_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        json_option,
        address_option,
        language_option,
        click.option("--act", "folder", type=FOLDER, help="Write the act and the log extract to this folder."),
        click.option("--yes", is_flag=True, help="Do not ask."),
        click.option("--dry-run", is_flag=True, help="Only show what would be erased."),
    ):
        command = option(command)
    return command


def confirm(lines: list[str], yes: bool) -> None:
    warn("\n".join(lines))
    if not yes and not (sys.stdin.isatty() and click.confirm(tr("Erase for good"), err=True)):
        raise RefusedError("Nothing was erased. To erase without being asked, add --yes.")


def fields_of(erased: Erased) -> dict[str, object]:
    return {"erasure": erased.id} | erased.model_dump(mode="json", exclude={"id", "sending"})


def conclude(workspace: Workspace, erased: Erased, folder: Path | None, texts: dict[str, str], **more: object) -> None:
    """The erasure is reported even if its act then fails, since it has happened."""
    paths: list[Path] = []
    try:
        if folder and erased.finished:
            paths = workspace.erasure.write_act(workspace.user, erased.id, folder, **texts)
    finally:
        after = [tr("Written to {path}.", path=path) for path in paths]
        after = after or [tr("For the act, run `countersign erasure act {number} FOLDER`.", number=erased.id)]
        emit(fields_of(erased) | more | {"acts": paths}, "\n".join([words.erased(erased), *after]))
    if not erased.finished:
        raise RefusedError("Not finished: a file is in use or the disk is full. It is tried again at the next sign-in.")


@click.group("erasure")
def erasure_group() -> None:
    """Erase a customer, sweep old cases, and write destruction acts."""


@erasure_group.command("run")
@click.argument("customer")
@click.option("--reason", type=click.Choice([r for r in words.REASONS if r != "retention"]), default="request")
@click.option("--with-mentions", is_flag=True, help="Also erase other customers' cases that mention this one.")
@name_option
@erasing_options
def run(
    customer: str,
    reason: Reason,
    with_mentions: bool,
    name: str,
    dry_run: bool,
    yes: bool,
    folder: Path | None,
    language: str | None,
    address: str,
) -> None:
    """Erase a customer, given by number, email, phone or case."""
    workspace = open_workspace()
    erasure, user = workspace.erasure, workspace.user
    seen = erasure.preview(user, workspace.customers.resolve(user, customer))
    if dry_run:
        emit(
            {"customer": seen.subject} | seen.model_dump(mode="json", exclude={"subject"}),
            "\n".join(words.preview(seen)),
        )
        return
    texts = {"language": language or "", "person": note(name) or seen.person, "address": note(address)}
    if folder:
        erasure.check_folder(folder)
    others = tr("They are erased too.") if with_mentions else tr("They stay, unless you add --with-mentions.")
    confirm(words.preview(seen) + ([others] if seen.mentions else []), yes or bool(seen.holds))
    erased = erasure.erase(user, seen.subject, reason, mentions=with_mentions, seen=seen)
    conclude(workspace, erased, folder, texts, mentions_left=() if with_mentions else seen.mentions)


@erasure_group.command()
@erasing_options
def sweep(dry_run: bool, yes: bool, folder: Path | None, language: str | None, address: str) -> None:
    """Erase ended cases that are older than the policy's retention period."""
    workspace = open_workspace()
    erasure, seen = workspace.erasure, workspace.retention.due(workspace.user)
    lines = [words.due(seen), *map(words.withdrawn, seen.withdrawn)]
    fields = seen.model_dump(mode="json") | {"cases": erasure.ids(seen.cases), "held": erasure.ids(seen.held)}
    if not dry_run and (seen.cases or seen.customers):
        texts = {"language": language or "", "address": note(address)}
        if folder:
            erasure.check_folder(folder)
        confirm(lines, yes)
        if erased := workspace.retention.sweep(workspace.user, seen=seen):
            conclude(workspace, erased, folder, texts, held=fields["held"], withdrawn=fields["withdrawn"])
            return
    emit(fields | {"erasure": None}, "\n".join(lines))


@erasure_group.command("list")
@json_option
def list_erasures() -> None:
    """List past erasures, newest first."""
    workspace = open_workspace()
    for each in workspace.erasure.history(workspace.user):
        line = f"{each.id}  {each.at.astimezone().date()}  {tr(words.REASONS[each.reason])}. {words.erased(each)}"
        emit(fields_of(each), line)


@erasure_group.command()
@click.argument("number", type=int)
@click.argument("folder", type=FOLDER)
@name_option
@address_option
@language_option
@json_option
def act(number: int, folder: Path, name: str, address: str, language: str | None) -> None:
    """Write an erasure's destruction act and log extract."""
    workspace = open_workspace()
    texts = {"language": language or "", "person": name, "address": address}
    paths = workspace.erasure.write_act(workspace.user, number, folder, **texts)
    emit({"erasure": number, "acts": paths}, "\n".join(tr("Written to {path}.", path=path) for path in paths))


def report(hold: Hold, line: str) -> None:
    emit({"hold": hold.id, "customer": hold.subject} | hold.model_dump(mode="json", exclude={"id", "subject"}), line)


@click.group("hold")
def hold_group() -> None:
    """Keep a customer's data from erasure."""


@hold_group.command()
@click.argument("customer")
@click.option("--reason", required=True, help="Such as the number of the claim.")
@json_option
def place(customer: str, reason: str) -> None:
    """Place a legal hold on a customer."""
    workspace = open_workspace()
    hold = workspace.holds.place(workspace.user, workspace.customers.resolve(workspace.user, customer), reason)
    report(hold, words.hold(hold))


@hold_group.command()
@click.argument("number", type=int)
@json_option
def release(number: int) -> None:
    """Release a hold, by its number."""
    workspace = open_workspace()
    report(workspace.holds.release(workspace.user, number), tr("Hold {number} is released.", number=number))


@hold_group.command("list")
@json_option
def list_holds() -> None:
    """List the holds in force."""
    workspace = open_workspace()
    for hold in workspace.holds.listing(workspace.user):
        report(hold, words.hold(hold))


COMMANDS = (erasure_group, hold_group)
