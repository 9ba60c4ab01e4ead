"""What the window and the command line both say of backups."""

from collections.abc import Iterator
from datetime import datetime

from desktop.i18n import tr
from engine.backup.restore import Restored
from engine.backup.service import Backup, Status


def when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def cells(backup: Backup, *, newest: bool) -> list[str]:
    kept = tr("until a newer one exists") if newest else when(backup.expires)
    occasion = tr("Before an update") if backup.occasion == "migration" else tr("On request")
    return [when(backup.made), occasion, tr("{size} MB", size=max(1, round(backup.size / 1e6))), kept]


def warnings(status: Status) -> Iterator[str]:
    if not status.reachable:
        yield tr("The backup folder cannot be reached. Connect its disk, or choose another folder.")
    if status.inside_workspace:
        yield tr("Backups lie inside the workspace, and would be lost with it. Choose a folder on another disk.")
    if not status.tombstone_folder:
        yield tr(
            "No checkpoint folder is set. If this disk is lost, a restore cannot know of later erasures and sent"
            " replies."
        )
    elif status.uncopied:
        yield tr(
            "The checkpoint folder cannot be reached. Erasures and sent replies not noted there yet: {count}.",
            count=status.uncopied,
        )


def restored(result: Restored) -> Iterator[str]:
    yield tr("Restored to {time}. Work done after that is not in the workspace.", time=when(result.made))
    if result.erased_cases or result.erased_customers:
        yield tr(
            "Erased again: cases {cases}, customers {customers}.",
            cases=result.erased_cases,
            customers=result.erased_customers,
        )
    if result.held:
        yield tr("Answered after the backup, and stopped for staff to close: {cases}.", cases=", ".join(result.held))
    if not result.tombstones_read:
        yield tr("Tombstones were missing. Repeat later erasures by hand, and check what was sent before anyone signs.")
    yield tr("Repeat any later withdrawals of consent, legal holds, key rotations, and changes of users and passwords.")
    if result.replaced:
        yield tr("The former database is kept in {folder} until it expires.", folder=result.replaced)
