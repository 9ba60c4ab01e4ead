"""A payment, why it was automatic or not, and the report on matching, in words."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from audit.record import Record
from desktop.wording import N_, calibration, day, explanations, labels, matches, money, number, percent, tr
from desktop.wording import vat as rates
from desktop.wording.explanations import Section, explanation_sections, section
from engine.api import payments, to_decimal
from engine.api.cases import Explanation
from engine.api.payments import Match, Movement, PaymentFacts, PaymentState, PaymentTexts, PaymentView, Report

ACTS = {
    "accept_match": N_("{name} matched it on {time}."),
    "unmatch": N_("{name} returned it for review on {time}."),
    "set_aside": N_("{name} set it aside on {time}."),
    "take_back": N_("{name} took back its statement on {time}, so it no longer counts."),
    "reconsider": N_("{name} took back a statement with a payment like it on {time}, so it was reopened."),
    "pair": N_("On {time} the books were found to have it already, so it needs no posting."),
    "unpair": N_("On {time} it was reopened, as the books no longer had it."),
    "post": N_("Batch {batch} posted it on {time}."),
    "verify": N_("The posting was read back from the ledger and found right."),
    "reverse": N_("Batch {batch} reversed its posting on {time}."),
}
_STANDINGS = {
    PaymentState.NEEDS_REVIEW: (N_("To review"), "warning"),
    PaymentState.AUTO_MATCHED: (N_("Automatic"), "good"),
    PaymentState.MATCHED: (N_("Matched"), "good"),
    PaymentState.SET_ASIDE: (N_("Set aside"), "plain"),
    PaymentState.TAKEN_BACK: (N_("Taken back"), "plain"),
    **dict.fromkeys(payments.BOOKED, (N_("Posted"), "info")),
}


def standing(state: PaymentState) -> tuple[str, str]:
    """Its words and their tone."""
    words, tone = _STANDINGS.get(state, (N_("Not matched yet"), "plain"))
    return tr(words), tone


def rest_goes_to(party: str, amount: int) -> str:
    """Where what the shares leave is booked, unless an account is chosen."""
    if not party:
        return tr("Unidentified payments")
    return tr("The customer's credit") if amount > 0 else tr("An advance to the vendor")


def reason(code: str) -> str:
    """As a sentence."""
    if code in matches.DOUBTS:
        return tr(matches.DOUBTS[code])
    text = labels.reason(code)
    return f"{text[:1].upper()}{text[1:]}."


def line(movement: Movement) -> str:
    parts = day(movement.date), money(movement.amount, movement.currency), movement.counterparty, movement.reference
    return explanations.printable("  ".join(filter(None, parts)))


def item(each: payments.Document) -> str:
    left = tr("open: {amount}", amount=money(each.open, each.currency))
    return explanations.printable("  ".join([each.number, each.party, day(each.date), left]))


def vat(rate: Decimal) -> str:
    return tr("VAT {rate}%", rate=plain(rate))


def plain(amount: Decimal) -> str:
    """With the decimals that it needs, as a person would type it."""
    return f"{amount.normalize():f}".replace(".", number(0.5, 1)[1])


def implied_rate(movement: Movement, worth: int, currency: str) -> str:
    """Both ways, since people know a rate by whichever is above one."""
    rate = to_decimal(abs(movement.amount), movement.currency) / to_decimal(worth, currency)
    there, back = (Decimal(f"{each:.5g}") for each in (rate, 1 / rate))
    return f"{rates.rate(currency, there, movement.currency)}, {rates.rate(movement.currency, back, currency)}"


def settles(match: Match, held: PaymentView | PaymentTexts) -> str:
    own = match.currency or held.payment.movement.currency
    unit = held.items[match.shares[0].document].currency if match.shares else own
    parts = [f"{share.number}: {money(share.amount, unit)}" for share in match.shares]
    parts += [tr("bank fee {amount}", amount=money(match.fee, unit))] if match.fee else []
    names = held.accounts if isinstance(held, PaymentView) else {}
    parts += [tr("account {account}", account=names.get(match.account, match.account))] if match.account else []
    parts += [vat(match.vat_rate)] if match.vat_rate else []
    parts += [implied_rate(held.payment.movement, match.worth, unit)] if match.worth else []
    return explanations.printable("; ".join(filter(None, [match.party, *parts]))) or tr("to the suspense account")


def report(found: Report) -> Iterator[str]:
    if found.automatic_share is None:
        yield tr("No money in has been imported for these days.")
        return
    yield tr(
        "Money in: {payments}. Automatic: {automatic} ({share}). By people: {people}. Set aside: {aside}."
        " Waiting: {waiting}.",
        payments=found.payments,
        automatic=found.automatic,
        share=percent(found.automatic_share),
        people=found.by_people,
        aside=found.set_aside,
        waiting=found.waiting,
    )
    if found.precision is not None:
        yield tr(
            "Precision of automatic matches: at most {precision}. Undone, changed or reversed: {wrong}."
            " Confirmed one by one: {confirmed}. Unchecked, and counted as right: {unchecked}.",
            precision=matches.fine_percent(found.precision),
            wrong=found.wrong,
            confirmed=found.confirmed,
            unchecked=found.unchecked,
        )
    if found.median_seconds is None:
        yield tr("No time has been measured yet: only the window measures it.")
    else:
        yield tr(
            "Time on the rest: {minutes} min, median {seconds} s for each. Payments timed in the window: {timed}.",
            minutes=number(found.seconds / 60, 1),
            seconds=round(found.median_seconds),
            timed=found.timed,
        )


@explanation_sections.register
def _facts(facts: PaymentFacts, found: Explanation) -> list[Section]:
    earlier = (
        f"{explanations.when(each)} · {labels.verdict(each.verdict)}. {' '.join(map(reason, each.reasons))}"
        for each in facts.earlier
    )
    return [
        section("summary", tr("In short"), _summary(facts)),
        section("threshold", tr("Against the threshold"), _threshold(facts.decided) if facts.decided else ()),
        section("proposals", tr("What the matching found"), _ranking(facts.ranked) if facts.ranked else ()),
        section("earlier", tr("Earlier decisions, since replaced"), earlier),
    ]


@explanation_sections.register
def _texts(texts: PaymentTexts, found: Explanation) -> list[Section]:
    payment = texts.payment
    proposals = (f"{n}. {settles(each.match, texts)}" for n, each in enumerate(payment.ranking.proposals, 1))
    return [
        section("movement", tr("The statement's line"), [line(payment.movement)]),
        section("match", tr("What it settles"), [settles(payment.match, texts)] if payment.match else []),
        section("offered", tr("The invoices that were proposed"), proposals),
        section("note", tr("Staff's note"), [payment.note]),
    ]


def _summary(facts: PaymentFacts) -> Iterator[str]:
    if not (decided := facts.decided):
        yield tr("No matching run has decided on it.")
    elif decided.verdict == "auto_matched" and (kind := str(decided.details.get("kind", ""))):
        yield tr("It was matched automatically, on the record of its kind: {kind}.", kind=tr(matches.KINDS[kind]))
    elif decided.verdict == "auto_matched":
        yield tr("It was matched automatically: its score and its lead both reached the threshold, with no doubt.")
    else:
        yield tr("It was not matched automatically.")
        yield from map(reason, decided.reasons)
    for act in facts.since:
        batch = act.details.get("batch") or facts.batch
        yield tr(ACTS[act.step], name=act.actor, time=explanations.when(act), batch=batch)
        if together := act.details.get("together"):
            yield tr("It was confirmed in a list of sure proposals. Lines in that list: {count}.", count=together)


def _threshold(decided: Record) -> Iterator[str]:
    details: dict[str, Any] = decided.details
    score, margin = _points(details["score_per_mille"]), _points(details["margin_per_mille"])
    if details["score_per_mille"]:
        yield tr("The best proposal had {score} points out of 100, and a lead of {margin}.", score=score, margin=margin)
    if not (bar := details.get("threshold_per_mille")):
        yield tr("No threshold was in force, so nothing could be automatic.")
        return
    score, margin = map(_points, bar)
    if details["threshold_level"] != payments.STARTER and "kind" not in details:
        yield tr(
            "To be automatic it needed {score} points, a lead of {margin} and no doubt.", score=score, margin=margin
        )
    yield tr(
        "Threshold version {version}, level “{level}”, owned by {name}.",
        version=decided.fingerprints["threshold"],
        level=calibration.level(details["threshold_level"]),
        name=details["threshold_owner"],
    )


def _ranking(ranked: Record) -> Iterator[str]:
    details: dict[str, Any] = ranked.details
    yield " ".join(tr(matches.REASONS[code]) for code in details["why"] if code in matches.REASONS)
    if scores := details["scores_per_mille"]:
        yield tr("Points of the proposals, the best first: {scores}.", scores="; ".join(map(_points, scores)))
    yield tr("Matching rules, version {version}.", version=ranked.fingerprints["matcher"])


def _points(per_mille: int) -> str:
    return explanations.points(per_mille / 1000)
