"""Checkpoints and the archive in words, for the window and the terminal alike."""

from dataclasses import asdict

from desktop.wording import tr
from engine.api.audit import Receipt, Target


def setting(target: Target | None) -> str:
    if not target:
        return tr("No archive is set up. Bundles stay only where you export them.")
    return tr(
        "Each exported bundle also goes to bucket {bucket} at {endpoint}, and is locked there for {count} day.",
        "Each exported bundle also goes to bucket {bucket} at {endpoint}, and is locked there for {count} days.",
        bucket=target.bucket,
        endpoint=target.endpoint,
        count=target.days,
    )


def receipt(sent: Receipt) -> str:
    return tr(
        "Archived in bucket {bucket}, and locked until {day}.", bucket=sent.bucket, day=sent.until.astimezone().date()
    )


def fields(sent: Receipt) -> dict[str, object]:
    return asdict(sent) | {"until": sent.until.isoformat()}


def not_archived(cause: object) -> str:
    return tr("The bundle was written, but not archived. {cause}", cause=cause)


def uncovered(count: int) -> str:
    return tr(
        "{count} record is not yet covered by a checkpoint.",
        "{count} records are not yet covered by a checkpoint.",
        count=count,
    )


def holds(count: int) -> str:
    return tr("It holds {count} record.", "It holds {count} records.", count=count)
