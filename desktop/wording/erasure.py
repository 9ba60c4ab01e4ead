"""Erasures, holds and the sweep in sentences, for the window and the terminal alike."""

from collections.abc import Callable, Sequence

from desktop.wording import N_, day, tr
from desktop.wording.customers import case_count
from engine.api.customers import Due, Erased, Hold, Preview, Withdrawn

REASONS = {
    "request": N_("The customer asked for erasure"),
    "consent_withdrawn": N_("The customer withdrew their consent"),
    "purpose_ended": N_("The data is no longer needed"),
    "unlawful": N_("The processing was unlawful"),
    "retention": N_("The retention period ended"),
}


def preview(seen: Preview, listed: Callable[[Sequence[str]], str] = ", ".join) -> list[str]:
    lines = [
        seen.person,
        tr(
            "Their names, contacts and consents go, with their cases ({cases}) and outbox files ({files}).",
            cases=listed(seen.cases) or 0,
            files=seen.files,
        ),
        seen.unanswered and tr("Still open, and will get no reply: {cases}.", cases=listed(seen.unanswered)),
        seen.mentions and tr("Other customers' cases mention this person: {cases}.", cases=listed(seen.mentions)),
        *map(hold, seen.holds),
    ]
    return [line for line in lines if line]


def hold(each: Hold) -> str:
    return tr(
        "Hold {number} on customer {customer}, placed by {name} on {day}: {reason}",
        number=each.id,
        customer=each.customer_id,
        name=each.placed_by,
        day=day(each.placed_at),
        reason=each.reason or tr("its reason was lost in a restore"),
    )


def erased(each: Erased) -> str:
    files = tr("{count} outbox file", "{count} outbox files", count=each.files)
    counts = tr("Erased: {what}.", what=f"{_records(each.removed_customers)}, {case_count(len(each.cases))}, {files}")
    unfinished = tr("Not finished: a file is in use or the disk is full. It is tried again at the next sign-in.")
    if each.backups_until:
        counts += " " + tr(
            "The last backup that may hold them expires on {day}. Until then, a restore erases them again.",
            day=day(each.backups_until),
        )
    return counts if each.finished else f"{unfinished} {counts}"


def due(found: Due) -> str:
    kept = tr("An ended case is kept for {count} day.", "An ended case is kept for {count} days.", count=found.days)
    cases, bare = case_count(len(found.cases)), _records(len(found.customers))
    held = tr("A legal hold keeps {count} case.", "A legal hold keeps {count} cases.", count=len(found.held))
    return " ".join((kept, tr("Due now: {cases}, and {records} left with nothing.", cases=cases, records=bare), held))


def withdrawn(each: Withdrawn) -> str:
    if each.held:
        return tr("Customer {number} withdrew consent, and is under a legal hold.", number=each.customer_id)
    late = N_("Customer {number} withdrew consent: erasure was due by {day}.")
    coming = N_("Customer {number} withdrew consent: erase by {day}.")
    return tr(late if each.due else coming, number=each.customer_id, day=each.deadline)


def _records(count: int) -> str:
    return tr("{count} customer record", "{count} customer records", count=count)
