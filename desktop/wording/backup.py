"""What the window and the command line both say of backups."""

from collections.abc import Iterator

from desktop.wording import N_, moment, tr
from engine.api.admin import Backup, BackupStatus
from engine.api.setup import Restored

OCCASIONS = {
    "request": N_("On request"),
    "daily": N_("Daily"),
    "migration": N_("Before an update"),
    "restore": N_("Replaced by a restore"),
}
KEPT = {
    "withdrawals": N_("{count} withdrawal of consent", "{count} withdrawals of consent"),
    "holds": N_("{count} legal hold", "{count} legal holds"),
    "users": N_("{count} change of a user or password", "{count} changes of users and passwords"),
    "refiled": N_("{count} case moved to the right customer", "{count} cases moved to the right customer"),
}


def cells(backup: Backup, *, newest: bool) -> list[str]:
    kept = tr("until a newer one exists") if newest else moment(backup.expires)
    size = tr("{size} MB", size=max(1, round(backup.size / 1e6)))
    return [moment(backup.made), tr(OCCASIONS[backup.occasion]), size, kept]


def age(status: BackupStatus) -> str:
    if status.age is None:
        return tr("There is no backup yet. One is made by itself each day.")
    days = {0: tr("today"), 1: tr("yesterday")}.get(status.age)
    days = days or tr("{count} day ago", "{count} days ago", count=status.age)
    return tr("Last verified backup: {time} ({age}).", time=status.backups[0].made, age=days)


def warnings(status: BackupStatus) -> Iterator[str]:
    if not status.reachable:
        yield tr("The backup folder cannot be reached. Connect its disk, or choose another folder.")
    if status.inside_workspace:
        yield tr("Backups lie inside the workspace, and would be lost with it. Choose a folder on another disk.")
    if status.uncopied:
        yield tr(
            "The checkpoint folder cannot be reached. It lacks {count} change that a restore must keep.",
            "The checkpoint folder cannot be reached. It lacks {count} changes that a restore must keep.",
            count=status.uncopied,
        )


def restored(result: Restored) -> Iterator[str]:
    yield tr("Restored to {time}. Work done after that is not in the workspace.", time=result.made)
    if result.erased_cases or result.erased_customers:
        cases = tr("{count} case", "{count} cases", count=result.erased_cases)
        customers = tr("{count} customer", "{count} customers", count=result.erased_customers)
        yield tr("Erased again: {cases}, {customers}.", cases=cases, customers=customers)
    if result.held:
        yield tr("Answered after the backup, and stopped for staff to close: {cases}.", cases=", ".join(result.held))
    if kept := [tr(words, count=result.kept[kind]) for kind, words in KEPT.items() if kind in result.kept]:
        yield tr("Kept from after the backup: {what}.", what=", ".join(kept))
    if result.need_code:
        yield tr("To sign in again, these users need the recovery code: {names}.", names=", ".join(result.need_code))
    if result.new_log_key:
        yield tr("The log has a new signing key in place of the retired one. Give it to your auditor.")
    if not result.tombstones_read:
        yield tr(
            "Tombstones were missing. Repeat later erasures, withdrawals, holds and changes of users by hand, and "
            "check what was sent before anyone signs."
        )
    elif not result.rights_read:
        yield tr(
            "The version that made this backup noted only erasures. Repeat any later withdrawals of consent, legal "
            "holds, key rotations, and changes of users and passwords now, before anyone else signs in."
        )
    if result.replaced:
        yield tr("The former database is kept in {folder} until it expires.", folder=result.replaced)
