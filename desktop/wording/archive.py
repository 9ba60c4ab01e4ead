"""The archive in words, for the window and the terminal alike."""

from dataclasses import asdict

from desktop.wording.figures import day
from desktop.wording.i18n import tr
from engine.proof.archive import Receipt
from engine.proof.bucket import Target


def setting(target: Target | None) -> str:
    if not target:
        return tr("No archive is set up. Bundles stay only where you export them.")
    return tr(
        "Each exported bundle also goes to bucket {bucket} at {endpoint}. Days locked: {days}.",
        bucket=target.bucket,
        endpoint=target.endpoint,
        days=target.days,
    )


def receipt(sent: Receipt) -> str:
    return tr("Archived in bucket {bucket}, and locked until {day}.", bucket=sent.bucket, day=day(sent.until))


def fields(sent: Receipt) -> dict[str, object]:
    return asdict(sent) | {"until": sent.until.isoformat()}


def not_archived(cause: object) -> str:
    return tr("The bundle was written, but not archived. {cause}", cause=cause)
