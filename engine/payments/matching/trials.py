"""How the matcher would have done on payments whose invoices are known."""

from collections.abc import Sequence

from engine.core.calibration.curve import Trial
from engine.ledger.records import DocumentRow, OpenItem
from engine.payments.matching.rank import rank
from engine.payments.matching.references import key_of
from engine.payments.records import PastPayment, Ranking


def trials(past: Sequence[PastPayment], invoices: Sequence[DocumentRow]) -> list[Trial]:
    """The matcher never sees the answers, and every invoice starts unpaid."""
    items = [
        OpenItem(id=at, open=row.amount, **row.model_dump(include=set(OpenItem.model_fields)))
        for at, row in enumerate(dict.fromkeys(invoices))
    ]
    rankings = rank([each.movement for each in past], items)
    return [_trial(ranking, each.invoices) for ranking, each in zip(rankings, past, strict=True)]


def _trial(ranking: Ranking, paid: Sequence[str]) -> Trial:
    if ranking.doubts:  # it counts among all payments, and no threshold admits it
        return Trial(score=-1, margin=-1, right=False)
    proposed = {key_of(share.number) for share in ranking.proposals[0].match.shares}
    return Trial(score=ranking.score, margin=ranking.margin, right=proposed == set(map(key_of, paid)))
