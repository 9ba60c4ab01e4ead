"""Erasing a customer, legal holds and the retention sweep."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from desktop.cli.common import FOLDER, agrees, emit, sign_in, warn
from desktop.cli.customers import look_up
from desktop.cli.root import countersign
from desktop.client.local import Client
from desktop.reports.destruction_act import act_pages
from desktop.wording import LANGUAGES, day, tr
from desktop.wording import erasure as words
from engine.api import RefusedError, customers
from engine.api.customers import Erased, Hold, Reason, one_line

language_option = click.option("--language", type=click.Choice(list(LANGUAGES)), help="Of the act.")
address_option = click.option("--address", default="", help="The organisation's address, for the act.")
name_option = click.option("--name", "person", default="", help="The person's name, for the act. It is not stored.")


def erasing_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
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
    if not yes and not agrees(tr("Erase for good")):
        raise RefusedError("Nothing was erased. To erase without being asked, add --yes.")


def fields_of(erased: Erased) -> dict[str, object]:
    return {"erasure": erased.id} | erased.model_dump(mode="json", exclude={"id", "sending"})


def checked(client: Client, folder: Path | None, texts: dict[str, str]) -> dict[str, str]:
    """Before the erasure, so that its act is not refused after it."""
    texts = {name: one_line(text or "") for name, text in texts.items()}
    if folder:
        client(customers.check_act_folder(folder))
    return texts


def write_act(client: Client, number: int, folder: Path, texts: dict[str, str]) -> list[Path]:
    return client(customers.write_act(number, folder, *act_pages(client(customers.act(number, **texts)))))


def conclude(client: Client, erased: Erased, folder: Path | None, texts: dict[str, str], **more: object) -> None:
    """The erasure is reported even if its act then fails, since it has happened."""
    paths: list[Path] = []
    try:
        if folder and erased.finished:
            paths = write_act(client, erased.id, folder, texts)
    finally:
        after = [tr("Written to {path}.", path=path) for path in paths]
        after = after or [tr("For the act, run `countersign erasure act {number} FOLDER`.", number=erased.id)]
        emit(fields_of(erased) | more | {"acts": paths}, "\n".join([words.erased(erased), *after]))
    if not erased.finished:
        raise RefusedError("Not finished: a file is in use or the disk is full. It is tried again at the next sign-in.")


@countersign.group("erasure")
def erasure_group() -> None:
    """Erase a customer, sweep old cases, and write destruction acts."""


@erasure_group.command("run")
@click.argument("customer")
@click.option("--reason", type=click.Choice([r for r in words.REASONS if r != "retention"]), default="request")
@click.option("--with-mentions", is_flag=True, help="Also erase other customers' cases that mention this one.")
@name_option
@erasing_options
def run(
    customer: str, reason: Reason, with_mentions: bool, dry_run: bool, yes: bool, folder: Path | None, **texts: str
) -> None:
    """Erase a customer, given by number, email, phone or case."""
    client, number = look_up(customer)
    seen = client(customers.preview_erasure(number))
    lines = words.preview(seen)
    if dry_run:
        emit(
            {"customer": number} | seen.model_dump(mode="json", by_alias=True, exclude={"customer_id"}),
            "\n".join(lines),
        )
        return
    texts = checked(client, folder, texts)
    texts["person"] = texts["person"] or seen.person
    others = tr("They are erased too.") if with_mentions else tr("They stay, unless you add --with-mentions.")
    confirm(lines + ([others] if seen.mentions else []), yes or bool(seen.holds))
    erased = client(customers.erase(number, reason, mentions=with_mentions, seen=seen))
    conclude(client, erased, folder, texts, mentions_left=() if with_mentions else seen.mentions)


@erasure_group.command()
@erasing_options
def sweep(dry_run: bool, yes: bool, folder: Path | None, **texts: str) -> None:
    """Erase ended cases that are older than the policy's retention period."""
    client = sign_in()
    seen = client(customers.due())
    lines = [words.due(seen), *map(words.withdrawn, seen.withdrawn)]
    fields = seen.model_dump(mode="json", by_alias=True)
    if not dry_run and not seen.is_empty:
        texts = checked(client, folder, texts)
        confirm(lines, yes)
        if erased := client(customers.sweep(seen=seen)):
            conclude(client, erased, folder, texts, held=fields["held"], withdrawn=fields["withdrawn"])
            return
    emit(fields | {"erasure": None}, "\n".join(lines))


@erasure_group.command("list")
def list_erasures() -> None:
    """List past erasures, newest first."""
    for each in sign_in()(customers.erasures()):
        emit(fields_of(each), f"{each.id}  {day(each.at)}  {tr(words.REASONS[each.reason])}. {words.erased(each)}")


@erasure_group.command()
@click.argument("number", type=int)
@click.argument("folder", type=FOLDER)
@name_option
@address_option
@language_option
def act(number: int, folder: Path, **texts: str) -> None:
    """Write an erasure's destruction act and log extract."""
    paths = write_act(sign_in(), number, folder, texts)
    emit({"erasure": number, "acts": paths}, "\n".join(tr("Written to {path}.", path=path) for path in paths))


def report(hold: Hold, line: str) -> None:
    fields = hold.model_dump(mode="json", exclude={"id", "customer_id"})
    emit({"hold": hold.id, "customer": hold.customer_id} | fields, line)


@countersign.group("hold")
def hold_group() -> None:
    """Keep a customer's data from erasure."""


@hold_group.command()
@click.argument("customer")
@click.option("--reason", required=True, help="Such as the number of the claim.")
def place(customer: str, reason: str) -> None:
    """Place a legal hold on a customer."""
    client, number = look_up(customer)
    report(hold := client(customers.place_hold(number, reason)), words.hold(hold))


@hold_group.command()
@click.argument("number", type=int)
def release(number: int) -> None:
    """Release a hold, by its number."""
    report(sign_in()(customers.release_hold(number)), tr("Hold {number} is released.", number=number))


@hold_group.command("list")
def list_holds() -> None:
    """List the holds in force."""
    for hold in sign_in()(customers.holds()):
        report(hold, words.hold(hold))
