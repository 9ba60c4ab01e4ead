"""Administration: users, settings, the drafting model, backups and the overview."""

from pathlib import Path

from engine.admin import doctor
from engine.api.calls import command, query
from engine.backup.service import MAX_DAYS, Backup, Backups, BackupStatus
from engine.base import Person, Role, Value
from engine.core import needs
from engine.core.settings import MAX_IDLE_MINUTES, expect_unchanged
from engine.core.users import MIN_PASSWORD, Team, Users, wrong_password
from engine.policy.change import Change
from engine.replies.outbox.stays import KEEP_DAYS
from engine.replies.overview import Overview, Period
from engine.workspace import Workspace
from models.catalogue import find

add_user, disable_user = command(Users.add), command(Users.disable)
set_roles, change_password = command(Users.set_roles), command(Users.change_password)

backup_status, configure_backups = query(Backups.status), command(Backups.configure)
make_backup = command.slow(Backups.make)

periods, check_workspace = query(Overview.periods), query.slow(doctor.check_workspace)


class OfficeSettings(Value):
    organisation: str
    language: str
    idle_minutes: int
    payments: bool  # whether the side bar shows it
    books: bool
    outbox: Path  # only shown


class ModelChoice(Value):
    active: str  # the drafting model
    offer: doctor.Finding | None  # of a better one
    missing: list[str]  # of those that drafting needs


@query
@needs(*Role)
def team(workspace: Workspace, by: Person) -> Team:
    return Team.of(workspace.users.list(), workspace.policies.active().single_signer)


@query
@needs(Role.ADMIN)
def settings(workspace: Workspace, by: Person) -> OfficeSettings:
    return OfficeSettings(
        organisation=workspace.settings.organisation,
        language=workspace.settings.language,
        idle_minutes=workspace.settings.idle_minutes,
        payments=workspace.payments.in_use(),
        books=workspace.reviews.in_use(),
        outbox=workspace.settings.outbox,
    )


@command
@needs(Role.ADMIN, atomic=True)
def save_settings(workspace: Workspace, by: Person, wanted: OfficeSettings, seen: OfficeSettings) -> OfficeSettings:
    """Saves what differs from `seen`, so that a colleague's changes to other settings are kept."""
    changed = dict(set(wanted) - set(seen))
    expect_unchanged(seen, present := settings.function(workspace, by), changed)
    new = present.but(**changed)
    if changed.keys() & {"organisation", "language"}:
        workspace.settings.describe(by, new.organisation, new.language)
    if "idle_minutes" in changed:
        workspace.settings.lock_after(by, new.idle_minutes)
    if "payments" in changed:
        workspace.payments.switch(by, new.payments)
    if "books" in changed:
        workspace.reviews.switch(by, new.books)
    return settings.function(workspace, by)


@command
@needs(Role.ADMIN)
def choose_first_folders(workspace: Workspace, by: Person, checkpoints: Path | None, backups: Path | None) -> None:
    if checkpoints:
        workspace.checkpoints.set_folder(by, checkpoints)
    if backups:
        workspace.backups.configure(by, folder=backups)


@query
@needs(*Role)
def model_choice(workspace: Workspace, by: Person) -> ModelChoice:
    name, runtime = workspace.settings.model, workspace.runtime
    return ModelChoice(active=name, offer=doctor.better_model(name, runtime), missing=runtime.missing(name))


@command.model
@needs(Role.ADMIN)
def use_model(workspace: Workspace, by: Person, name: str) -> Change:
    workspace.runtime.cache.checked_path(find(name, "draft").name)
    return workspace.changes.propose(by, "model", name)
