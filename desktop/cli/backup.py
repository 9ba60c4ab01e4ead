"""Backups and their restore."""

from pathlib import Path

import click

from desktop.cli.common import PATH, ask, emit, json_option, open_workspace, warn
from desktop.cli.users import new_password
from desktop.wording import backup as words
from desktop.wording.i18n import tr
from engine.admin.restore import service as restoring
from engine.admin.setup import default_home

recovery_option = click.option(
    "--recovery-code",
    "with_code",
    is_flag=True,
    help="Open it with the recovery code, from COUNTERSIGN_RECOVERY_CODE or a prompt.",
)


def recovery_code() -> str:
    return ask("COUNTERSIGN_RECOVERY_CODE", tr("Recovery code"), secret=True)


def password_login() -> restoring.Login:
    name = ask("COUNTERSIGN_USER", tr("User name"))
    return restoring.Login(name, ask("COUNTERSIGN_PASSWORD", tr("Password"), secret=True))


@click.group()
def backup() -> None:
    """Encrypted backups of the workspace."""


@backup.command()
@json_option
def make() -> None:
    """Make a backup now, and delete those that have expired. Others can go on working."""
    workspace = open_workspace()
    made = workspace.backups.make(workspace.user)
    emit(made.model_dump(mode="json"), tr("The backup is in {path}", path=made.path))
    for line in words.warnings(workspace.backups.status(workspace.user)):
        warn(line)


@backup.command("list")
@json_option
def list_backups() -> None:
    """List the backups, newest first."""
    workspace = open_workspace()
    status = workspace.backups.status(workspace.user)
    for place, each in enumerate(status.backups):
        emit(each.model_dump(mode="json"), "  ".join([*words.cells(each, newest=not place), str(each.path)]))
    for line in [*([] if status.backups else [tr("There is no backup yet.")]), *words.warnings(status)]:
        warn(line)


@backup.command()
@click.option("--folder", type=PATH, help="Where backups go. Choose another disk.")
@click.option("--days", type=int, help="How long a backup is kept.")
@json_option
def settings(folder: Path | None, days: int | None) -> None:
    """Show or change where backups go and how long they are kept."""
    workspace = open_workspace()
    if folder or days is not None:
        workspace.backups.configure(workspace.user, folder=folder, days=days)
    status = workspace.backups.status(workspace.user)
    said = tr("Backups go to {folder}. Days kept: {days}.", folder=status.folder, days=status.days)
    emit(status.model_dump(mode="json", exclude={"backups"}), said)
    for line in words.warnings(status):
        warn(line)


@backup.command()
@click.argument("file", type=PATH)
@recovery_option
@json_option
def verify(file: Path, with_code: bool) -> None:
    """Check that a backup opens and is whole. Needs no workspace."""
    login = restoring.Login("", "", recovery_code()) if with_code else password_login()
    found = restoring.check(file, login, default_home())
    said = tr(
        "The backup of {time} is whole. Audit records: {count}.", time=words.when(found.made), count=found.records
    )
    emit({"ok": True, **found.model_dump(mode="json", exclude={"sha256"})}, said)


@backup.command()
@click.argument("file", type=PATH)
@recovery_option
@click.option("--tombstones", type=PATH, help="The checkpoint folder, if it has moved or was set after this backup.")
@click.option("--without-tombstones", is_flag=True, help="Go on though later erasures and rights are unknown.")
@json_option
def restore(file: Path, with_code: bool, tombstones: Path | None, without_tombstones: bool) -> None:
    """Verify a backup, and put it in the workspace's place. The former database is kept aside."""
    if with_code:
        code = recovery_code()
        login = restoring.Login(ask("COUNTERSIGN_USER", tr("User name")), new_password(), code)
    else:
        login = password_login()
    try:
        result = restoring.restore(
            file, default_home(), login, tombstone_folder=tombstones, without_tombstones=without_tombstones
        )
    except restoring.NoTombstonesError:
        warn(tr("Name the checkpoint folder with --tombstones, or accept the risk with --without-tombstones."))
        raise
    emit(result.model_dump(mode="json"), "\n".join(words.restored(result)))


COMMANDS = (backup,)
