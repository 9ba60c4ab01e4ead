"""Making a workspace, and its users."""

import click

from desktop.cli.common import ask, connect, credentials, emit, sign_in
from desktop.cli.root import countersign
from desktop.wording import LANGUAGES, labels, tr
from engine.api import Role, User, admin, sessions, setup
from engine.api.setup import DEFAULT_DRAFT, SAMPLES

roles_option = click.option(
    "--role",
    "roles",
    required=True,
    multiple=True,
    type=click.Choice([role.value for role in Role]),
    help="Repeatable.",
)


def recovery_code() -> str:
    return ask("COUNTERSIGN_RECOVERY_CODE", tr("Recovery code"), secret=True)


def new_password() -> str:
    return ask("COUNTERSIGN_NEW_PASSWORD", tr("New password"), secret=True, twice=True)


@countersign.command()
@click.option("--sample", type=click.Choice(SAMPLES), help="Start with a sample knowledge base.")
@click.option(
    "--office",
    type=click.Choice(["bank", "clinic"]),
    help="A clinic has a queue for a clinician. Default: as the sample, or else clinic.",
)
@click.option("--organisation", default="", help="The name that replies are signed with.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="The language of the interface.")
@click.option("--model", default=DEFAULT_DRAFT, show_default=True, help="The drafting model.")
def init(sample: str | None, office: str | None, organisation: str, language: str | None, model: str) -> None:
    """Make a workspace with the starter policy. Its first user holds every role."""
    founding = setup.Founding(*credentials(new=True), organisation, language, sample, office, model)
    made = connect()(setup.create(founding))
    words = tr(
        "The workspace is in {home}.\nRecovery code, shown only now: {code}\nKeep it away from this computer.",
        home=made.home,
        code=made.recovery_code,
    )
    emit({"home": made.home, "user": made.seat.user.name, "recovery_code": made.recovery_code}, words)


@countersign.group()
def user() -> None:
    """Users and roles."""


def show(user: User) -> None:
    roles = sorted(user.roles)
    held = ", ".join(map(labels.role, roles)) if user.active else tr("disabled")
    emit({"name": user.name, "roles": roles, "active": user.active}, f"{user.name}: {held}")


@user.command()
@click.argument("name")
@roles_option
def add(name: str, roles: tuple[str, ...]) -> None:
    """Add a user. The password comes from COUNTERSIGN_NEW_PASSWORD or a prompt."""
    show(sign_in()(admin.add_user(name, new_password(), roles)))


@user.command("list")
def list_users() -> None:
    """List the users."""
    for each in sign_in()(admin.team()).users:
        show(each)


@user.command("roles")
@click.argument("name")
@roles_option
def set_roles(name: str, roles: tuple[str, ...]) -> None:
    """Replace a user's roles."""
    show(sign_in()(admin.set_roles(name, roles, seen=None)))


@user.command()
@click.argument("name")
def disable(name: str) -> None:
    """Disable a leaver. Their signatures stay in the log."""
    show(sign_in()(admin.disable_user(name)))


@user.command()
def password() -> None:
    """Change your own password."""
    client = sign_in()
    client(admin.change_password(ask("COUNTERSIGN_PASSWORD", tr("Password"), secret=True), new_password()))
    emit({"name": client.user.name}, tr("Password changed"))


@user.command("recover")
@click.argument("name")
def recover_user(name: str) -> None:
    """Set a forgotten password with the recovery code, from COUNTERSIGN_RECOVERY_CODE or a prompt."""
    client = connect()
    client(sessions.expect_workspace())
    emit({"name": client(setup.recover(recovery_code(), name, new_password()))}, tr("Password changed"))
