"""The money at stake in a finding, and the severity that follows from it."""

from engine.books.review.records import Severity, Sighting

SHORT_RUNWAY = 180  # days
BILL_PERCENT = 80  # of cash
GRAVE, SLIGHT = 4, 4  # times the scale, and the part of it
RANK: dict[Severity, int] = {"high": 0, "medium": 1, "low": 2}


def stake(sighting: Sighting, currency: str) -> int | None:
    """What could be lost, would be lacking or is misstated, in the books' currency. None where nothing tells."""
    values, figures = sighting.values, sighting.figures
    if "stake" in values:  # only its specialist could work it out
        return int(values["stake"])
    if not (main := figures.get("amount") or figures.get("booked")) or main.currency != currency:
        return None
    match sighting.kind:
        case "customer_concentration":
            return 0  # income that has been earned
        case "revenue_swing":
            return max(0, int(values["usual"]) - main.amount)
        case "margin_swing":
            return max(0, figures["income"].amount * int(values["usual_percent"]) // 100 - main.amount)
        case "cash_runway" if "fall" in figures:
            return max(0, figures["fall"].amount * SHORT_RUNWAY // (30 * int(values["months"])) - main.amount)
        case "bills_due" if "cash" in figures:
            return main.amount - max(0, figures["cash"].amount) * BILL_PERCENT // 100
        case "unlisted_debts":
            return abs(main.amount - figures["listed"].amount)
    return abs(main.amount)


def severity(amount: int, scale: int) -> Severity:
    if not amount or amount * SLIGHT < scale:
        return "low"
    return "high" if amount >= GRAVE * scale else "medium"


def graded(sighting: Sighting, currency: str, scale: int) -> Sighting:
    """Books that are empty or behind are urgent whatever the sum, since nothing else can then be trusted."""
    if (sighting.kind, sighting.subject) in (("stale_books", "ledger"), ("missing_data", "ledger_quality")):
        return sighting.but(severity="high")
    amount = stake(sighting, currency)
    return sighting.but(severity="medium" if amount is None else severity(amount, scale))
