"""Findings with one cause, said as one item. A group with no words of its own takes those of its first finding."""

from desktop.wording import N_, findings, money, tr
from engine.api.books import Finding, Group

_LINES = ("unmatched_payment", "unposted_payment")
_POST = N_("Under Payments, match them or set them aside, and send them for signature.")
# By cause: a title, a sentence, and a recommendation where the first finding's would not fit them all.
_CAUSES = {
    "customer": (
        N_("Overdue invoices"),
        N_(
            "{party} owes {total} on {count} overdue invoice, due since {due}.",
            "{party} owes {total} on {count} overdue invoices, the oldest due since {due}.",
        ),
        N_("Check that no payment is waiting to be posted, then agree on a date with the customer."),
    ),
    "small_debts": (
        N_("Small overdue debts"),
        N_("{count} small invoice is overdue, for {total}.", "{count} small invoices are overdue, for {total} in all."),
        N_("Remind these customers, and write off what is not worth asking for."),
    ),
    "uncategorised": (
        N_("Uncategorised items"),
        N_("{count} item for {total} has no category.", "{count} items for {total} in all have no category."),
        N_("Choose their accounts in the month's close, which proposes the usual one where there is one."),
    ),
    "tidy": (
        N_("Small slips in the books"),
        N_(
            "{count} small item, for {total}, is missing or on the wrong account.",
            "{count} small items, for {total} in all, are missing or on the wrong account.",
        ),
        N_("Go through them in the month's close, which proposes an entry wherever it can."),
    ),
    "suspense_balance": (
        N_("Unidentified payments"),
        N_(
            "Nobody knows whose {count} payment of {total} is.",
            "Nobody knows whose {count} payments are, {total} in all.",
        ),
        "",
    ),
    "lines": (
        N_("Statement lines are not in the books"),
        N_(
            "{count} statement line for {total} is not posted, so cash and debts in the books are off.",
            "{count} statement lines for {total} in all are not posted, so cash and debts in the books are off.",
        ),
        _POST,
    ),
}


def title(group: Group) -> str:
    return tr(_CAUSES[group.cause][0]) if _summed(group) else findings.title(group.findings[0].sighting)


def subject(group: Group) -> str:
    first = group.findings[0].sighting
    if not _summed(group):
        return findings.subject(first)
    return str(first.values["party"]) if group.cause in ("customer", "uncategorised") else ""


def sentence(group: Group) -> str:
    if summed := _summed(group):
        values = [each.sighting.values for each in summed]
        due = min(str(each.get("due", "")) for each in values)
        said = tr(
            _CAUSES[group.cause][1],
            party=subject(group),
            due=findings.dated(due),
            count=sum(int(each.get("count", 1)) for each in values),
            total=money(sum(each.stake or 0 for each in summed), group.currency),
        )
        said = f"{subject(group)}: {said}" if group.cause == "uncategorised" and subject(group) else said
    else:
        said = findings.sentence(group.findings[0].sighting)
    others = [each for each in group.findings[1:] if each.sighting.kind != "receivables_ageing"]  # it adds nothing
    if more := len(others) + 1 - (len(summed) or 1):
        said += " " + tr(
            "{count} more finding has the same cause.", "{count} more findings have the same cause.", count=more
        )
    return said


def advice(group: Group) -> str:
    if group.cause == "behind" and any(each.sighting.kind in _LINES for each in group.findings):
        return f"{tr('Statement lines are waiting.')} {tr(_POST)}"
    if group.cause == "customer" and (credited := [e for e in group.findings if "credit" in e.sighting.values]):
        return findings.advice(credited[0].sighting)
    own = _CAUSES[group.cause][2] if _summed(group) else ""
    return tr(own) if own else findings.advice(group.findings[0].sighting)


def at_stake(amount: int | None, currency: str) -> str:
    return tr("At stake: {amount}", amount=money(amount, currency)) if amount else ""


def _summed(group: Group) -> list[Finding]:
    """The members that the group's own sentence adds up. One with no worth in the books' currency is not among them."""
    if group.cause not in _CAUSES:
        return []
    kinds = _LINES if group.cause == "lines" else (group.findings[0].sighting.kind,)
    own = [each for each in group.findings if each.stake and (group.cause == "tidy" or each.sighting.kind in kinds)]
    return own if len(own) > 1 else []
