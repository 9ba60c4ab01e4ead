"""Erasures, holds and the sweep in sentences, for the window and the terminal alike."""

from collections.abc import Callable, Sequence

from desktop.wording.figures import day
from desktop.wording.i18n import N_, tr
from engine.customers.holds import Hold
from engine.privacy.destruction_act import Erased
from engine.privacy.erasure import Preview
from engine.privacy.retention import Due, Withdrawn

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
        customer=each.subject,
        name=each.placed_by,
        day=day(each.placed_at),
        reason=each.reason or tr("its reason was lost in a restore"),
    )


def erased(each: Erased) -> str:
    counts = tr(
        "Erased: customers {customers}, cases {cases}, outbox files {files}.",
        customers=each.removed_customers,
        cases=len(each.cases),
        files=each.files,
    )
    unfinished = tr("Not finished: a file is in use or the disk is full. It is tried again at the next sign-in.")
    if each.backups_until:
        counts += " " + tr(
            "The last backup that may hold them expires on {day}. Until then, a restore erases them again.",
            day=day(each.backups_until),
        )
    return counts if each.finished else f"{unfinished} {counts}"


def due(found: Due) -> str:
    return tr(
        "Days that an ended case is kept: {days}. Due now: cases {cases}, customers left with nothing {customers}. "
        "Cases kept by a legal hold: {held}.",
        days=found.days,
        cases=len(found.cases),
        customers=len(found.customers),
        held=len(found.held),
    )


def withdrawn(each: Withdrawn) -> str:
    if each.held:
        return tr("Customer {number} withdrew consent, and is under a legal hold.", number=each.subject)
    if each.due:
        return tr(
            "Customer {number} withdrew consent: erasure was due by {day}.", number=each.subject, day=day(each.deadline)
        )
    return tr("Customer {number} withdrew consent: erase by {day}.", number=each.subject, day=day(each.deadline))
