"""Proposals for many payments at once. Payments compete for invoices, so the sure ones are settled first."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.core.calibration.curve import Trial
from engine.formats.bank.statement import Movement
from engine.ledger.records import DocumentRow, OpenItem
from engine.payments.matching.candidates import SCORES, Candidate, Reading
from engine.payments.matching.payers import KnownPayer, Payers
from engine.payments.matching.pool import Pool
from engine.payments.matching.references import Mention, key_of, mentions
from engine.payments.records import Match, PastPayment, Proposal, Ranking, Share

MAX_PROPOSALS = 5
CLEAR_LEAD = 8  # in hundredths, as are the next
WEAKEST = 50  # below this a reading is a guess, whatever the threshold
ROUNDS = (95, 82, 70, 60, WEAKEST)

Reader = Callable[[str], Sequence[str]]  # from a reference to the invoice numbers in it


def rank(
    movements: Sequence[Movement],
    items: Sequence[OpenItem],
    known: Sequence[KnownPayer] = (),
    reader: Reader | None = None,
) -> list[Ranking]:
    """A ranking for each movement, in their order. Paid invoices, with nothing open, show up a second payment.

    The first proposals of the rankings without doubts never take more from an invoice than is open.
    `reader` is asked only about payments that go to a person anyway, and changes only their proposals.
    """
    pool, payers = Pool(items), Payers(items, known)
    read = [mentions(movement.reference, pool.exists) for movement in movements]
    rankings: dict[int, Ranking] = {}

    def weigh(at: int) -> tuple[list[Candidate], int, tuple[str, ...]]:
        return _weigh(Reading(movements[at], read[at], payers.of(movements[at]), pool))

    waiting = sorted(range(len(movements)), key=lambda at: (movements[at].date, movements[at].model_dump_json()))
    tied: set[int] = set()  # these are weighed again last, when others have taken what is theirs
    for floor in ROUNDS:
        for at in waiting:
            if at in tied or (floor > SCORES["amount"]["exact"] and not read[at]):  # only a number scores so high
                continue
            best, lead, doubts = weigh(at)
            if best and best[0].score >= floor and set(doubts) <= {"unclear_split"}:
                rankings[at] = _ranking(best, lead, doubts)
                _settle(pool, best[0])
            elif "ambiguous" in doubts and best[0].score >= floor:
                tied.add(at)
        waiting = [at for at in waiting if at not in rankings]
    for at in waiting:
        best, lead, doubts = weigh(at)
        rankings[at] = _ranking(best, lead, doubts)
        if not doubts:
            _settle(pool, best[0])
        elif best and best[0].score >= WEAKEST:
            for owed, _ in best[0].shares:
                owed.claimed = True
    for at in waiting:
        if reader and rankings[at].doubts and _unread(read[at], pool):
            picked = [Mention(key_of(number), "invoice") for number in reader(movements[at].reference)]
            rankings[at] = _advised(rankings[at], Reading(movements[at], picked, payers.of(movements[at]), pool))
    return [rankings[at] for at in range(len(movements))]


def _unread(found: Sequence[Mention], pool: Pool) -> bool:
    """Whether the reference leaves a choice: of several numbers, or of one that is not called an invoice."""
    usable = [mention for mention in found if pool.exists(mention.key)]
    return len(usable) > 1 or any(mention.cue != "invoice" for mention in usable)


def _advised(ranking: Ranking, reading: Reading) -> Ranking:
    """The model's reading comes first if the payer and the amount bear it out. It gets no higher score."""
    best = _weigh(reading)[0]
    if not best or best[0].why[0] != "number" or best[0].score < WEAKEST:
        return ranking
    (advice,) = _ranking([replace(best[0], why=("model", *best[0].why[1:]))], 0, ()).proposals
    others = [each for each in ranking.proposals if each.match.shares != advice.match.shares]
    proposals = advice.but(score=min(advice.score, ranking.score)), *others[: MAX_PROPOSALS - 1]
    kept = [doubt for doubt in ranking.doubts if doubt in ("already_paid", "ambiguous")]
    return Ranking(proposals=proposals, doubts=("model", *kept, *best[0].doubts))


def _weigh(reading: Reading) -> tuple[list[Candidate], int, tuple[str, ...]]:
    """The best candidates, the first one's lead and the doubts."""
    distinct: dict[object, Candidate] = {}
    for each in sorted(reading.candidates(), key=_order):
        distinct.setdefault((each.party, *(owed for owed, _ in each.shares)), each)
    best = list(distinct.values())[:MAX_PROPOSALS]
    doubts = ["already_paid"] if reading.paid_already else []
    if not best:
        return [], 0, (*doubts, "no_invoice")
    first = best[0]
    lead = max(0, first.score - max((each.score for each in best[1:]), default=0))
    if first.why[:2] == ("number", "exact") or first.why[0] == "swapped":
        doubts = doubts if _repeats(reading) else []
    doubts += first.doubts
    if first.shares and lead < CLEAR_LEAD:
        doubts.append("ambiguous")
    if first.score < WEAKEST and not doubts:
        doubts.append("weak")
    return best, lead, tuple(doubts)


def _repeats(reading: Reading) -> bool:
    """Whether a paid invoice in the reference is for this very amount, so that the payment may be a second one."""
    quoted = (
        owed for key in reading.cued for party in reading.payers or [None] for owed in reading.pool.numbered(key, party)
    )
    return any(not owed.left and owed.item.amount in reading.totals for owed in quoted)


def _order(candidate: Candidate) -> tuple[object, ...]:
    """Payments that could each be for any of some equal invoices are offered different ones, oldest first."""
    claimed = any(owed.claimed for owed, _ in candidate.shares)
    places = [owed.place for owed, _ in candidate.shares]
    return -candidate.score + claimed * (CLEAR_LEAD - 1), len(places), places, candidate.party


def _settle(pool: Pool, candidate: Candidate) -> None:
    for owed, amount in candidate.shares:
        pool.pay(owed, amount)


def _ranking(best: list[Candidate], lead: int, doubts: tuple[str, ...]) -> Ranking:
    proposals = []
    for each in best:
        shares = tuple(Share(document=owed.item.id, number=owed.item.number, amount=part) for owed, part in each.shares)
        match = Match(shares=shares, party=each.party, fee=each.fee)
        proposals.append(Proposal(match=match, score=each.score / 100, why=each.why))
    return Ranking(proposals=tuple(proposals), margin=lead / 100, doubts=doubts)


def trials(past: Sequence[PastPayment], invoices: Sequence[DocumentRow]) -> list[Trial]:
    """How it would have done on payments whose invoices are known. It never sees them, and each starts unpaid."""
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
