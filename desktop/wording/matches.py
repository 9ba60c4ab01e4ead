"""Why a payment fits its invoices, and what automatic matching risks and saves, in words."""

from desktop.wording import N_, SPACE, calibration, day, number, percent, tr
from engine.api.payments import PER, Choice, Cost, Evidence, Goal, Point, Proposal

REASONS = {
    "number": N_("The reference quotes the number."),
    "model": N_("The model picked the number out of the reference."),
    "number_less_credit": N_("The reference quotes the invoice."),
    "number_and_more": N_("The reference quotes some of these, and the others make up the sum."),
    "some_numbers": N_("The reference quotes these among others."),
    "bare_number": N_("The number is in the reference, but is not called an invoice there."),
    "swapped": N_("The reference has the number with two digits swapped."),
    "mistyped": N_("The reference has the number with one digit wrong, extra or missing."),
    "amount": N_("Found by the amount."),
    "run": N_("These were issued together or one after another."),
    "subset": N_("These are one way to make up the sum."),
    "oldest": N_("It is the oldest open one that is larger than the payment."),
    "in_turn": N_("This customer has paid the oldest invoices first."),
    "pays_in_turn": N_("This customer has paid the oldest invoices first."),
    "says_advance": N_("The reference calls it a payment in advance."),
    "on_account": N_("The money can be kept as an advance."),
    "exact": N_("The amount is exactly what is open."),
    "stated_fee": N_("The amount fits, with the fee that the statement shows."),
    "fee": N_("The amount is short by what looks like a bank fee."),
    "usual_fee": N_("The amount is short by this customer's usual fee."),
    "partial": N_("It pays a part, and the rest stays open."),
    "overpaid": N_("It pays more than is open, and the rest becomes an advance."),
    "other_currency": N_("The currency differs."),
    "credit_note": N_("A credit note is deducted."),
    "tax_id": N_("The tax number is the same."),
    "account": N_("The bank account is the same."),
    "name": N_("The name is the same."),
    "spelling": N_("The name is the same, in another spelling."),
    "known_payer": N_("A person has matched this payer to them before."),
    "known_reference": N_("The reference has a number that this customer usually writes."),
    "named": N_("The reference names this customer."),
    "similar_name": N_("The name is similar."),
    "third_party": N_("The name on the statement is somebody else's."),
    "other_customer": N_("The name on the statement is that of another party in the books."),
    "own_number": N_("The other side's account number is one of your own."),
    "opposite_line": N_("Another of your accounts has the opposite sum within a few days."),
    "before_issue": N_("The payment is older than the invoice."),
    "overdue": N_("It was overdue by then."),
    "rule": N_("Rule {rule} says so."),
    "rules_differ": N_("Another rule says otherwise."),
    "habit": N_("A person booked {case} of {day} this way."),
    "same_reference": N_("The reference has the same words."),
    "same_amount": N_("The amount is the same."),
    "other_amount": N_("The amount differs, and there is no reference to go by."),
    "other_reference": N_("The reference has other words this time."),
    "several_accounts": N_("This counterparty's payments have gone to several accounts."),
    "like_name": N_("The name or the bank details are not quite the same."),
    "unusual_amount": N_("The amount is much larger than before, or in another currency."),
    "may_be_billed": N_("It may pay an invoice or a bill instead."),
    "bill_to_come": N_("The reference quotes an invoice or a bill that the books may still lack."),
}
DOUBTS = {
    "already_paid": N_("The reference quotes an invoice that is already paid. This may be a second payment."),
    "ambiguous": N_("Another proposal fits about as well."),
    "currency": N_("The payment and the invoice are in different currencies. Say what the payment is worth."),
    "model": N_("The rules could not read the reference, and the model can be wrong."),
    "no_invoice": N_("Nothing that is open fits this payment."),
    "other_customer": N_("The invoice belongs to somebody other than the payer."),
    "other_number": N_("The reference quotes a different number."),
    "other_purpose": N_("The reference speaks of a refund, a loan, an advance or a discount."),
    "other_year": N_("The reference dates the invoice in another year."),
    "transfer": N_("This looks like a transfer between your own accounts, which is neither income nor a cost."),
    "maybe_journal": N_(
        "A journal has the same sum on about that day. If it is this payment, say so under Books → Bank."
    ),
    "unclear_split": N_("The payment does not cover all that it quotes. The oldest are paid first."),
    "unsure_payer": N_("Neither the name nor the reference says for certain who paid."),
    "weak": N_("Too little speaks for this proposal."),
}
KINDS = {
    "certain": N_("number, amount and payer agree"),
    "number": N_("number and amount agree"),
    "amount": N_("the payer's only invoice for that amount"),
    "sum": N_("the only sum of the payer's invoices"),
    "oldest": N_("the oldest of equal invoices"),
    "in_turn": N_("the oldest, from a customer who pays in turn"),
    "part": N_("a part of the quoted invoice"),
    "fee": N_("the quoted invoice less a fee"),
    "usual_fee": N_("short by the usual fee"),
    "already_paid": N_("a paid invoice is quoted"),
    "ambiguous": N_("another proposal is close"),
    "other_customer": N_("one customer pays for another"),
    "other_number": N_("a different number is quoted"),
    "other_purpose": N_("it is called an advance or a discount"),
    "other_year": N_("the invoice is dated in another year"),
    "unsure_payer": N_("the payer is not known for certain"),
}
COSTS = {
    "error_hours": N_("Hours for one wrong match"),
    "review_minutes": N_("Minutes for one review"),
    "hourly": N_("Cost of an hour"),
}
GROUNDS = {
    "data": N_("the data (a new currency, or invoices over a year newer than the history)"),
    "customers": N_("the customer list"),
    "matcher": N_("the matching rules"),
}


def why(proposal: Proposal) -> str:
    basis = proposal.basis.model_dump(include={"rule", "case", "day"}) if proposal.basis else {}
    return " ".join(tr(REASONS[code], **basis) if code in REASONS else code for code in proposal.why)


def chosen(choice: Choice | None) -> str:
    if not choice:
        return tr("Automatic matching is off until it is calibrated on confirmed matches or past payments.")
    if choice.point:
        return calibration.chosen(choice)
    if choice.withdrawn:
        return tr(
            "Automatic matching switched itself off on {day}: people corrected {wrong} of {answered} automatic matches,"
            " more than its level allowed. An admin should find the cause, then calibrate again.",
            day=day(choice.at),
            **choice.withdrawn.model_dump(),
        )
    return tr(
        "Automatic matching is off: switched off by {name} on {day}, version {version}.",
        name=choice.owner,
        day=day(choice.at),
        version=choice.version,
    )


def supported(level: str) -> str:
    return tr(
        "The matches that people confirmed now support automatic matching at the level “{level}”. An admin can put it"
        " in force under Payments → Automation, or with “payments calibrate”.",
        level=calibration.level(level),
    )


def goal(each: Goal) -> str:
    return tr(
        "Towards the level “{level}”: {matches} of {needed} matches checked, {wrong} wrong.",
        level=calibration.level(each.level),
        matches=number(each.matches),
        needed=number(each.needed),
        wrong=number(each.wrong),
    )


def kinds(point: Point) -> str:
    named = "; ".join(tr(words) for code, words in KINDS.items() if code in point.threshold.kinds)
    return named and tr("Automatic on their own record, whatever the score: {kinds}.", kinds=named)


def stale(grounds: tuple[str, ...]) -> str:
    return tr(
        "The level for automatic matches is stale, and stays in force. Changed since it was measured: {what}."
        " An admin should calibrate on recent payments.",
        what=", ".join(tr(GROUNDS[name]) for name in grounds),
    )


def source(evidence: Evidence) -> str:
    total = evidence.measured.in_force.total
    text = tr(
        "Measured on {count} past payment up to {day}.",
        "Measured on {count} past payments up to {day}.",
        day=day(evidence.until),
        count=total,
    )
    if evidence.decided:
        text += " " + tr("Decided by people here: {decided}.", decided=number(evidence.decided))
    if evidence.unknown:
        text += " " + tr(
            "Of these, {count} pays an invoice that was not in the file.",
            "Of these, {count} pay an invoice that was not in the file.",
            count=evidence.unknown,
        )
    return text


def no_recommendation(evidence: Evidence) -> str:
    if evidence.safe:
        return tr("No level is recommended: at your costs, the errors could take longer than reviewing every payment.")
    return tr(
        "No level is recommended yet: too few matches are known to be right. Each one that a person confirms counts."
    )


def reach(point: Point) -> str:
    return tr("Matches {share} of payments by itself", share=percent(point.answered_share))


def errors(point: Point) -> str:
    return tr(
        "Wrong matches: {wrong} of {answered}. The true share is very likely no more than {bound}.",
        wrong=point.wrong,
        answered=point.answered,
        bound=fine_percent(point.wrong_at_most),
    )


def fine_percent(share: float) -> str:
    """A tenth of a percent is too coarse where the aim is two of them."""
    return number(100 * share, 2) + "%"


def _effort(hours: float, money: int, currency: str) -> str:
    return tr("{hours} h or {money}", hours=number(hours, 1), money=f"{number(money)}{SPACE}{currency}")


def cost(each: Cost, currency: str) -> str:
    return tr(
        "Reviews and errors per {count} payments: about {likely}; at worst {most}.",
        count=number(PER),
        likely=_effort(each.hours, each.money, currency),
        most=_effort(each.hours_at_most, each.money_at_most, currency),
    )


def by_hand(evidence: Evidence) -> str:
    effort = _effort(evidence.by_hand.hours, evidence.by_hand.money, evidence.currency)
    return tr("Reviewing all of {count} payments takes {effort}.", count=number(PER), effort=effort)
