"""Which matches are certain with no calibration: the number, the open amount and the payer, and no rival payment."""

from collections import defaultdict
from collections.abc import Sequence

from engine.formats.bank.statement import Movement
from engine.ledger.records import OpenItem
from engine.payments.booking.words import name_of
from engine.payments.matching import CERTAIN, OWN
from engine.payments.matching.references import mentions, spellings
from engine.payments.records import Ranking


def marked(movements: Sequence[Movement], rankings: Sequence[Ranking], items: Sequence[OpenItem]) -> list[Ranking]:
    """The rankings of all that waits in one direction, each of which then says whether it is certain."""
    left = {item.id: item.open for item in items}
    exact = {at for at, ranking in enumerate(rankings) if _is_exact(ranking, left)}
    quoting: dict[str, list[int]] = defaultdict(list)
    paying: dict[tuple[str, int, str], list[int]] = defaultdict(list)
    for at in exact:
        match, movement = rankings[at].proposals[0].match, movements[at]
        for key in {key for share in match.shares for keys in spellings(share.number) for key in keys}:
            quoting[key].append(at)
        for name in {name_of(movement.counterparty).sound, name_of(match.party).sound}:
            paying[name, movement.amount, movement.currency].append(at)
    # A payment with no doubt has invoices of its own. Any other may be for one that it quotes, or that has its sum.
    claims: set[tuple[str, str]] = set()
    for movement, ranking in zip(movements, rankings, strict=True):
        if ranking.doubts and exact:
            payer = next((each.match.party for each in ranking.proposals if not OWN.isdisjoint(each.why)), "")
            quoted = [each for each in mentions(movement.reference, quoting.__contains__) if each.cue != "other"]
            claims.update((each.key, payer) for each in quoted)
            for name in {name_of(movement.counterparty).sound, name_of(payer).sound} - {""}:
                exact.difference_update(paying.pop((name, movement.amount, movement.currency), ()))
    for key, payer in claims:
        exact.difference_update(
            at for at in quoting.get(key, ()) if payer in ("", rankings[at].proposals[0].match.party)
        )
    return [ranking.but(certain=True) if at in exact else ranking for at, ranking in enumerate(rankings)]


def _is_exact(ranking: Ranking, left: dict[int, int]) -> bool:
    return ranking.kind == CERTAIN and all(
        each.amount == left[each.document] for each in ranking.proposals[0].match.shares
    )
