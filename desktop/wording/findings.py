"""Reviews and their findings in plain words, for the window and the terminal alike."""

import re
from contextlib import suppress
from datetime import date

from desktop.wording import N_, books_checks, day, finding_kinds, labels, money, month_name, tr
from desktop.wording.explanations import Section, explanation_sections, section
from engine.api.books import (
    Dismissal,
    Evidence,
    Finding,
    FindingEvent,
    Materiality,
    Review,
    ReviewState,
    Sighting,
    is_readable,
)
from engine.api.cases import Explanation

KINDS = finding_kinds.KINDS | books_checks.KINDS
EVIDENCE = finding_kinds.EVIDENCE | books_checks.EVIDENCE
OWNERS = {  # each set of checks, by what it looks at
    "treasurer": N_("debts and cash"),
    "accountant": N_("mistakes in entries"),
    "analyst": N_("income and margin"),
    "chief": N_("missing data"),
}
SEVERITIES = {"high": N_("Act now"), "medium": N_("Look into it"), "low": N_("For your information")}
AREAS = {
    "performance": N_("income and expenses"),
    "trend": N_("the trend by month"),
    "cash": N_("cash and bank"),
    "receivables": N_("customers' debts"),
    "ledger_quality": N_("the state of the ledger"),
    "open_findings": N_("open findings"),
}
_EVENTS = {
    "opened": N_("First seen"),
    "changed": N_("Changed"),
    "closed": N_("Resolved"),
    "reopened": N_("Seen again"),
}
_RETURNS = {
    "": N_("Brought back by {name}."),
    "due": N_("Came back, because its snooze ended."),
    "grown": N_("Came back, because more money is at stake."),
    "joined": N_("Came back, because a new finding has the same cause."),
}
_SUMS = {"sum", "bank", "books"}  # that no ledger rows add up to, in the currency that stands beside them
# People's own text, which stays as it is even where it looks like a date.
_TYPED = {"subject", "party", "number", "first", "spare", "what", "account", "home"}
_WHOLE_BOOKS = {
    "missing_data",
    "unlisted_debts",
    "stale_books",
    "receivables_ageing",
    "cash_runway",
    "bills_due",
    "tax_correction",
}
_MONTHLY = {"revenue_swing", "margin_swing", "unmatched_payment", "unposted_payment"}


def title(sighting: Sighting) -> str:
    return tr(_templates(sighting)[0])


def subject(sighting: Sighting) -> str:
    """For beside the title. Empty where the subject is only a code, and the title says it all."""
    if sighting.kind in _MONTHLY:
        return str(dated(sighting.subject))
    if "bank_account" in sighting.values:
        return str(sighting.values["account"])
    if sighting.kind in books_checks.NAMED:
        return str(sighting.values["party"])
    return "" if sighting.kind in _WHOLE_BOOKS else sighting.subject


def sentence(sighting: Sighting) -> str:
    return tr(_templates(sighting)[1], **_sighted(sighting))


def advice(sighting: Sighting) -> str:
    if "credit" in sighting.values and sighting.kind == "overdue_invoice":
        return tr(
            "{party} has paid in advance or holds a credit note. Set that against the debt under Payments → Posting"
            " before you remind them.",
            party=sighting.values["party"],
        )
    return tr(_templates(sighting)[2], **_sighted(sighting))


def evidence(found: Evidence) -> str:
    return tr(EVIDENCE[found.code], **_filling(found) | {"entries": ", ".join(map(str, found.entries))})


def severity(code: str) -> str:
    return tr(SEVERITIES[code])


def days_open(days: int) -> str:
    return tr("Open for {count} day", "Open for {count} days", count=days)


def age(finding: Finding, today: date) -> str:
    return (
        f"{tr('Seen {count} time.', 'Seen {count} times.', count=finding.seen)} {days_open(finding.days_open(today))}."
    )


def dismissal(made: Dismissal | FindingEvent) -> str:
    if made.until:
        return tr("Snoozed by {name} until {until}: {reason}", name=made.by, until=made.until, reason=made.reason)
    return tr("Dismissed by {name}: {reason}", name=made.by, reason=made.reason)


def change(line: FindingEvent) -> str:
    if line.event == "returned":
        return f"{day(line.day)} · {tr(_RETURNS[line.news], name=line.by)}"
    if line.by:
        return f"{day(line.day)} · {dismissal(line)}"
    what = evidence(line.evidence) if line.evidence else sentence(line.sighting) if line.sighting else ""
    return f"{day(line.day)} · {tr(_EVENTS[line.event])}. {what}"


def status(review: Review) -> str:
    as_of = day(review.as_of)
    if review.status == ReviewState.COMPLETE:
        return tr(
            "Reviewed as of {day}. Findings open: {open}, new: {opened}, resolved: {closed}.",
            day=as_of,
            **review.model_dump(include={"open", "opened", "closed"}),
        )
    if review.status == ReviewState.PARTIAL:
        return tr(
            "The review as of {day} is incomplete. These checks failed: {owners}. Their earlier findings stay "
            "open, and new ones may be missing. Run the review again.",
            day=as_of,
            owners=", ".join(tr(OWNERS[each]) for each in review.failed),
        )
    if review.status == "running":
        return tr("The review as of {day} has not ended.", day=as_of)
    cause = labels.reason(review.cause) + (f" ({tr(AREAS[review.area])})" if review.area else "")
    return tr(
        "The review as of {day} failed: {cause}. No finding was opened or closed. Run it again, and if it "
        "fails again, run `countersign doctor`.",
        day=as_of,
        cause=cause,
    )


def threshold(found: Materiality) -> str:
    amount = money(found.amount, found.currency)
    if found.chosen:
        return tr("The materiality threshold is {amount}, as an admin set it.", amount=amount)
    return tr("The materiality threshold is {amount}. It follows the last 12 months' income.", amount=amount)


@explanation_sections.register
def _review(review: Review, found: Explanation) -> list[Section]:
    lines = [status(review)]
    if review.status in (ReviewState.COMPLETE, ReviewState.PARTIAL):
        ran = ", ".join(tr(OWNERS[each]) for each in OWNERS if each not in review.failed)
        lines += [
            tr("Code read these from one snapshot of the books: {areas}.", areas=", ".join(map(tr, AREAS.values()))),
            ran and tr("These checks ran to their end: {owners}.", owners=ran),
            tr("No model took part, and nothing was posted."),
        ]
    return [section("summary", tr("In short"), lines)]


def _templates(sighting: Sighting) -> tuple[str, str, str]:
    values, variant = sighting.values, books_checks.variant(sighting)
    match sighting.kind:
        case "unlisted_debts" if sighting.figures["listed"].amount > sighting.figures["booked"].amount:
            variant = f"{sighting.subject}_short"
        case "missing_data" | "unlisted_debts" | "tax_correction":
            variant = sighting.subject
        case "bank_difference" | "missing_statement" if values["cause"] in ("unposted", "opening", "ended"):
            variant = str(values["cause"])
        case "other_currency" if "count" in values:
            variant = "no_rate"
        case "revenue_swing" if int(values["percent"]) > 0 and not is_readable(int(values["percent"])):
            variant = "leap"
        case "margin_swing" if not all(is_readable(int(values[name])) for name in ("percent", "usual_percent")):
            variant = "sums"
        case "cash_runway" if "days" not in values:
            variant = "overdrawn"
        case "bills_due" if "cash" not in sighting.figures:
            variant = "no_cash"
        case "revenue_swing" | "margin_swing" if int(values["percent"]) > int(values.get("usual_percent", 0)):
            variant = "up"
    return KINDS[f"{sighting.kind}/{variant}" if variant else sighting.kind]


def _sighted(sighting: Sighting) -> dict[str, object]:
    filling = {"count": sighting.values.get("days"), **_filling(sighting), "subject": subject(sighting)}
    if sighting.kind == "revenue_swing":
        filling["usual"] = money(int(sighting.values["usual"]), sighting.figures["amount"].currency)
        filling["percent"] = abs(int(sighting.values["percent"]))
    return filling


def _filling(found: Sighting | Evidence) -> dict[str, object]:
    values = {name: value if name in _TYPED else dated(value) for name, value in found.values.items()}
    values |= {name: money(int(found.values[name]), str(values["currency"])) for name in _SUMS & values.keys()}
    return values | {name: money(figure.amount, figure.currency) for name, figure in found.figures.items()}


def dated(value: str | int) -> object:
    if isinstance(value, str) and (match := re.fullmatch(r"[0-9]{4}-[0-9]{2}(-[0-9]{2})?", value)):
        with suppress(ValueError):
            return day(date.fromisoformat(value)) if match[1] else month_name(date.fromisoformat(f"{value}-01"))
    return value
