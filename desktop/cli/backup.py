"""Backups and their restore."""

from pathlib import Path

import click

from desktop.cli.common import PATH, ask, connect, credentials, emit, sign_in, warn
from desktop.cli.root import countersign
from desktop.cli.users import new_password, recovery_code
from desktop.wording import backup as words
from desktop.wording import tr
from engine.api import NoTombstonesError, admin, setup
from engine.api.setup import Login

recovery_option = click.option(
    "--recovery-code",
    "with_code",
    is_flag=True,
    help="Open it with the recovery code, from COUNTERSIGN_RECOVERY_CODE or a prompt.",
)


@countersign.group()
def backup() -> None:
    """Encrypted backups of the workspace."""


@backup.command()
def make() -> None:
    """Make a backup now, and delete those that have expired. Others can go on working."""
    client = sign_in()
    made = client(admin.make_backup())
    emit(made.model_dump(mode="json"), tr("The backup is in {path}", path=made.path))
    warn(*words.warnings(client(admin.backup_status())))


@backup.command("list")
def list_backups() -> None:
    """List the backups, newest first."""
    status = sign_in()(admin.backup_status())
    for place, each in enumerate(status.backups):
        emit(each.model_dump(mode="json"), "  ".join([*words.cells(each, newest=not place), str(each.path)]))
    if not status.backups:
        warn(tr("There is no backup yet."))
    warn(*words.warnings(status))


@backup.command()
@click.option("--folder", type=PATH, help="Where backups go. Choose another disk.")
@click.option("--days", type=int, help="How long a backup is kept.")
def settings(folder: Path | None, days: int | None) -> None:
    """Show or change where backups go and how long they are kept."""
    client = sign_in()
    if folder or days is not None:
        client(admin.configure_backups(folder=folder, days=days, seen=None))
    status = client(admin.backup_status())
    kept = tr("{count} day", "{count} days", count=status.days)
    said = tr("Backups go to {folder}, and are kept for {days}.", folder=status.folder, days=kept)
    emit(status.model_dump(mode="json", exclude={"backups"}), said)
    warn(*words.warnings(status))


@backup.command()
@click.argument("file", type=PATH)
@recovery_option
def verify(file: Path, with_code: bool) -> None:
    """Check that a backup opens and is whole. Needs no workspace."""
    login = Login("", "", recovery_code()) if with_code else Login(*credentials())
    found = connect()(setup.verify_backup(file, login))
    records = tr("{count} audit record", "{count} audit records", count=found.records)
    said = tr("The backup of {time} is whole, with {records}.", time=found.made, records=records)
    emit({"ok": True, **found.model_dump(mode="json", exclude={"sha256"})}, said)


@backup.command()
@click.argument("file", type=PATH)
@recovery_option
@click.option("--tombstones", type=PATH, help="The checkpoint folder, if it has moved or was set after this backup.")
@click.option("--without-tombstones", is_flag=True, help="Go on though later erasures and rights are unknown.")
def restore(file: Path, with_code: bool, tombstones: Path | None, without_tombstones: bool) -> None:
    """Verify a backup, and put it in the workspace's place. The former database is kept aside."""
    if with_code:
        code = recovery_code()
        login = Login(ask("COUNTERSIGN_USER", tr("User name")), new_password(), code)
    else:
        login = Login(*credentials())
    try:
        result = connect()(setup.restore(file, login, tombstones, without_tombstones))
    except NoTombstonesError:
        warn(tr("Name the checkpoint folder with --tombstones, or accept the risk with --without-tombstones."))
        raise
    emit(result.model_dump(mode="json"), "\n".join(words.restored(result)))
