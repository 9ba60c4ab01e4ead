"""Making a workspace, and its accounts."""

import click

from desktop.cli.common import ask, emit, json_option, open_workspace
from desktop.wording import labels
from desktop.wording.catalog import LANGUAGES
from desktop.wording.i18n import tr
from engine.admin.setup import Founding, create, default_home, expect, recover
from engine.base.person import Role
from engine.workspace import Workspace
from kb.samples import SAMPLES
from models.catalogue import DEFAULT_DRAFT

roles_option = click.option(
    "--role",
    "roles",
    required=True,
    multiple=True,
    type=click.Choice([role.value for role in Role]),
    help="Repeatable.",
)


def new_password() -> str:
    return ask("COUNTERSIGN_NEW_PASSWORD", tr("New password"), secret=True, twice=True)


@click.command()
@click.option("--sample", type=click.Choice(SAMPLES), help="Start with a sample knowledge base.")
@click.option(
    "--office",
    type=click.Choice(["bank", "clinic"]),
    help="A clinic has a queue for a clinician. Default: as the sample, or else clinic.",
)
@click.option("--organisation", default="", help="The name that replies are signed with.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="The language of the interface.")
@click.option("--model", default=DEFAULT_DRAFT, show_default=True, help="The drafting model.")
@json_option
def init(sample: str | None, office: str | None, organisation: str, language: str | None, model: str) -> None:
    """Make a workspace with the starter policy. Its first user holds every role."""
    name = ask("COUNTERSIGN_USER", tr("User name"))
    password = ask("COUNTERSIGN_PASSWORD", tr("Password"), secret=True, twice=True)
    home = default_home()
    workspace, founder, code = create(home, Founding(name, password, organisation, language, sample, office, model))
    workspace.close()
    words = tr(
        "The workspace is in {home}.\nRecovery code, shown only now: {code}\nKeep it away from this computer.",
        home=home,
        code=code,
    )
    emit({"home": home, "user": founder.name, "recovery_code": code}, words)


@click.group()
def user() -> None:
    """Accounts and roles."""


def show_accounts(workspace: Workspace, name: str | None = None) -> None:
    for account in workspace.users.list():
        if name is None or account.name.casefold() == " ".join(name.split()).casefold():
            roles = sorted(account.roles)
            held = ", ".join(map(labels.role, roles)) if account.active else tr("disabled")
            emit({"name": account.name, "roles": roles, "active": account.active}, f"{account.name}: {held}")


@user.command()
@click.argument("name")
@roles_option
@json_option
def add(name: str, roles: tuple[str, ...]) -> None:
    """Add a user. The password comes from COUNTERSIGN_NEW_PASSWORD or a prompt."""
    workspace = open_workspace()
    show_accounts(workspace, workspace.users.add(workspace.user, name, new_password(), roles).name)


@user.command("list")
@json_option
def list_users() -> None:
    """List the users."""
    show_accounts(open_workspace())


@user.command("roles")
@click.argument("name")
@roles_option
@json_option
def set_roles(name: str, roles: tuple[str, ...]) -> None:
    """Replace a user's roles."""
    workspace = open_workspace()
    workspace.users.set_roles(workspace.user, name, roles)
    show_accounts(workspace, name)


@user.command()
@click.argument("name")
@json_option
def disable(name: str) -> None:
    """Disable a leaver. Their signatures stay in the log."""
    workspace = open_workspace()
    workspace.users.disable(workspace.user, name)
    show_accounts(workspace, name)


@user.command()
@json_option
def password() -> None:
    """Change your own password."""
    workspace = open_workspace()
    old = ask("COUNTERSIGN_PASSWORD", tr("Password"), secret=True)
    workspace.users.change_password(workspace.user, old, new_password())
    emit({"name": workspace.user.name}, tr("Password changed"))


@user.command("recover")
@click.argument("name")
@json_option
def recover_user(name: str) -> None:
    """Set a forgotten password with the recovery code, from COUNTERSIGN_RECOVERY_CODE or a prompt."""
    expect(default_home())
    code = ask("COUNTERSIGN_RECOVERY_CODE", tr("Recovery code"), secret=True)
    emit({"name": recover(default_home(), code, name, new_password()).name}, tr("Password changed"))


COMMANDS = (init, user)
