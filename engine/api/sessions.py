"""Signing in, and what every screen needs to know of the person and the office."""

from engine.admin import setup
from engine.admin.routines import routines
from engine.api.calls import command, query
from engine.api.host import Host
from engine.base import STAFF, Note, Person, Role, Value
from engine.core import keyring, needs
from engine.core.notices import CONFIRM, Calendar, Notice, Notices
from engine.core.users import User
from engine.ledger.invoices import READERS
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
def start(workspace: Workspace, by: Person) -> None:
    """For a client that stays: sets the routines going as this person, and takes up unfinished cases."""
    workspace.draft_queue.take_up(by)
    workspace.core.jobs.attendant = by
    workspace.core.jobs.repeat(routines(workspace))


@query
@needs(*Role)
def attend(workspace: Workspace, by: Person, present: bool) -> None:
    """Nothing new is begun in the name of someone who has locked the desk."""
    workspace.core.jobs.attendant = by if present else None


class SideBar(Value):
    organisation: str
    idle_minutes: int
    counts: dict[str, int | None]  # by place; None hides the place
    errands: dict[str, set[str]]  # the cases that wait for this person


@query
@needs(*Role)
def side_bar(workspace: Workspace, by: Person, folders: dict[str, tuple[frozenset[str], str]]) -> SideBar:
    """`folders` are the desk's, each with its states and its queue."""
    counts: dict[str, int | None] = {"quality": workspace.second_looks.count(by)}
    errands: dict[str, set[str]] = {}
    if by.roles.intersection(STAFF):
        for key, (states, queue) in folders.items():
            hidden = queue and not workspace.case_search.sees_clinician_queue(by)
            counts[key] = None if hidden else workspace.replies.count(by, states, queue)
        errands = {str(kind): cases for kind, cases in workspace.case_search.errands(by).items()}
    if by.roles.intersection(READERS):
        counts |= {"payments": workspace.payments.waiting(by), "books": workspace.books.waiting(by)}
    if Role.APPROVER in by.roles:
        errands |= {"payments": workspace.batches.to_sign(by), "books": workspace.closes.to_sign(by)}
    settings = workspace.settings
    return SideBar(
        organisation=settings.organisation, idle_minutes=settings.idle_minutes, counts=counts, errands=errands
    )


@query
@needs(*Role)
def checkpoint_problem(workspace: Workspace, by: Person) -> Note | None:
    return workspace.checkpoints.status(by).problem


@command.slow
@needs(*Role)
def keep_house(workspace: Workspace, by: Person) -> None:
    workspace.keep_house()


notices, close_notice = query(Notices.waiting), command(Notices.close)
clock_doubt, confirm_clock = query(Calendar.doubt), command(Calendar.confirm)
