"""Signing in, and what every screen needs to know of the person and the office."""

from engine.admin import setup
from engine.api.calls import command, query
from engine.api.host import Host
from engine.base.notes import Note
from engine.base.person import Person, Role
from engine.base.values import Value
from engine.core import keyring
from engine.core.calendar import CONFIRM
from engine.core.notices import Notice, Notices
from engine.core.roles import needs
from engine.core.users import User
from engine.workspace import Workspace


class Seat(Value):
    """A person who has signed in."""

    token: str
    user: User
    language: str  # the workspace's


def seat(host: Host, workspace: Workspace, person: Person) -> Seat:
    host.workspace = workspace
    return Seat(
        token=host.admit(person), user=User(person.name, person.roles, True), language=workspace.settings.language
    )


@query.public
def has_workspace(host: Host) -> bool:
    return keyring.exists(host.home)


@query.public
def expect_workspace(host: Host) -> None:
    setup.expect(host.home)


@query.public
def sign_in(host: Host, name: str, password: str) -> Seat:
    """The first person unlocks the workspace. It stays open when they leave, so that drafts under way go on."""
    if host.workspace:
        return seat(host, host.workspace, host.workspace.users.authenticate(name, password))
    return seat(host, *setup.unlock(host.home, name, password, host.runtime))


@query
@needs(*Role)
def organisation(workspace: Workspace, by: Person) -> str:
    return workspace.settings.organisation


@query
@needs(*Role)
def checkpoint_problem(workspace: Workspace, by: Person) -> Note | None:
    return workspace.checkpoints.status(by).problem


@command.slow
@needs(*Role)
def keep_house(workspace: Workspace, by: Person) -> None:
    workspace.keep_house()


notices, close_notice = query(Notices.waiting), command(Notices.close)
