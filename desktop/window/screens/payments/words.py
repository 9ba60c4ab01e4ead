"""A payment's standing and its match, in few words."""

from desktop.wording.i18n import N_, tr
from engine.formats.bank.movement import Movement
from engine.payments.records import Match

_STANDINGS = {
    "needs_review": (N_("To review"), "warning"),
    "auto_matched": (N_("Automatic"), "good"),
    "matched": (N_("Matched"), "good"),
    "set_aside": (N_("Set aside"), "plain"),
    "taken_back": (N_("Taken back"), "plain"),
    "posted": (N_("Posted"), "info"),
    "verified": (N_("Posted"), "info"),
}


def standing(state: str) -> tuple[str, str]:
    """Its words and their tone."""
    words, tone = _STANDINGS.get(state, (N_("Not matched yet"), "plain"))
    return tr(words), tone


def rest_goes_to(party: str, amount: int) -> str:
    """Where what the shares leave is booked, unless an account is chosen."""
    if not party:
        return tr("Unidentified payments")
    return tr("The customer's credit") if amount > 0 else tr("An advance to the vendor")


def left_over(movement: Movement, match: Match) -> int:
    """Below zero where the shares take too much, which the engine refuses without saying by how much."""
    paid = abs(movement.amount) if match.worth is None else match.worth
    return paid + (match.fee if movement.amount > 0 else -match.fee) - sum(share.amount for share in match.shares)
