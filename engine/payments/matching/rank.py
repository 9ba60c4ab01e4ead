"""Proposals for many payments at once. Payments compete for invoices, so the sure ones are settled first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.core.calibration.curve import Trial
from engine.formats.bank.statement import Movement
from engine.ledger.records import DocumentRow, OpenItem
from engine.payments.matching import IN_TURN, OLDEST, plain
from engine.payments.matching.candidates import QUOTED, SCORES, Candidate, Reading
from engine.payments.matching.habits import Habits
from engine.payments.matching.payers import Payers
from engine.payments.matching.pool import Pool
from engine.payments.matching.references import Mention, key_of, mentions
from engine.payments.records import KnownPayer, Match, PastPayment, Proposal, Ranking, Share, trial

MAX_PROPOSALS = 5
CLEAR_LEAD = 8  # in hundredths, as are the next
WEAKEST = 50  # below this a reading is a guess, whatever the threshold
ROUNDS = (95, 82, 70, 60, WEAKEST)

Reader = Callable[[str], Sequence[str]]  # from a reference to the invoice numbers in it


class Weighed(NamedTuple):
    best: list[Candidate]
    lead: int = 0  # of the first
    doubts: tuple[str, ...] = ()
    kind: str = ""


def rank(
    movements: Sequence[Movement],
    items: Sequence[OpenItem],
    known: Sequence[KnownPayer] = (),
    reader: Reader | None = None,
) -> list[Ranking]:
    """A ranking for each movement, in their order. Paid invoices, with nothing open, show up a second payment.

    The first proposals of the rankings that have a kind or no doubts never take more from an invoice than is open.
    `reader` is asked only about payments that go to a person anyway, and changes only their proposals.
    """
    pool, directory = Pool(items), Payers(items, known)
    habits = Habits(known, pool)
    read = [mentions(movement.reference, pool.exists) for movement in movements]
    payers = [directory.of(movement, habits.writer(found)) for movement, found in zip(movements, read, strict=True)]
    read = list(map(habits.without_fixed, read, payers))
    rankings: dict[int, Ranking] = {}

    def reading(at: int, found: Sequence[Mention]) -> Reading:
        return Reading(movements[at], found, payers[at], pool, habits)

    def settle(at: int, weighed: Weighed) -> None:
        rankings[at] = _ranking(weighed)
        _settle(pool, weighed, movements[at])

    waiting = sorted(range(len(movements)), key=lambda at: (movements[at].date, movements[at].model_dump_json()))
    tied: set[int] = set()  # these are weighed again last, when others have taken what is theirs
    quoting: set[int] = set()
    for floor in ROUNDS:
        for at in waiting:
            if at in tied or (floor > SCORES["amount"]["exact"] and not read[at]):  # only a number scores so high
                continue
            best, _, doubts, _ = weighed = _weigh(reading(at, read[at]))
            if any(each.why[0] in QUOTED for each in best) or "already_paid" in doubts:
                quoting.add(at)
            if not best or best[0].score < floor:
                continue
            if _can_wait(weighed):
                tied.add(at)
            elif set(doubts) <= {"unclear_split"}:
                settle(at, weighed)
        waiting = [at for at in waiting if at not in rankings]
    for at in sorted(waiting, key=lambda at: at not in quoting):
        best, _, doubts, kind = weighed = _weigh(reading(at, read[at]))
        if kind or not doubts:
            settle(at, weighed)
            continue
        rankings[at] = _ranking(weighed)
        for owed, _ in best[0].shares if best and best[0].score >= WEAKEST else ():
            owed.claimed = True
    for at in waiting:
        if reader and rankings[at].doubts and not rankings[at].kind and _unread(read[at], pool):
            picked = [Mention(key_of(number), "invoice") for number in reader(movements[at].reference)]
            rankings[at] = _advised(rankings[at], reading(at, picked))
    return [rankings[at] for at in range(len(movements))]


def _can_wait(weighed: Weighed) -> bool:
    """Whether it has a rival reading, which the payments before it may yet settle."""
    first, *others = weighed.best
    if "ambiguous" in weighed.doubts or weighed.kind == IN_TURN:
        return True
    if first.why[0] not in QUOTED:
        return not weighed.kind
    return not first.is_exact and any(each.is_exact and each.party == first.party for each in others)


def _unread(found: Sequence[Mention], pool: Pool) -> bool:
    """Whether the reference leaves a choice: of several numbers, or of one that is not called an invoice."""
    usable = [mention for mention in found if pool.exists(mention.key)]
    return len(usable) > 1 or any(mention.cue != "invoice" for mention in usable)


def _advised(ranking: Ranking, reading: Reading) -> Ranking:
    """The model's reading comes first if the payer and the amount bear it out. It gets no higher score."""
    best = _weigh(reading).best
    if not best or best[0].why[0] != "number" or best[0].score < WEAKEST:
        return ranking
    (advice,) = _ranking(Weighed([replace(best[0], why=("model", *best[0].why[1:]))])).proposals
    others = [each for each in ranking.proposals if each.match.shares != advice.match.shares]
    proposals = advice.but(score=min(advice.score, ranking.score)), *others[: MAX_PROPOSALS - 1]
    kept = [doubt for doubt in ranking.doubts if doubt in ("already_paid", "ambiguous")]
    return Ranking(proposals=proposals, doubts=("model", *kept, *best[0].doubts))


def _weigh(reading: Reading) -> Weighed:
    distinct: dict[object, Candidate] = {}
    for each in sorted(reading.candidates(), key=_order):
        distinct.setdefault((each.party, *(owed for owed, _ in each.shares)), each)
    found = list(distinct.values())
    doubts = ["already_paid"] if reading.paid_already else []
    if not found:
        return Weighed([], doubts=(*doubts, "no_invoice"))
    first, rule = plain.choose(found, reading) or (found[0], "")
    others = [each for each in found if each is not first][: MAX_PROPOSALS - 1]
    lead = max(0, first.score - max((each.score for each in others), default=0))
    if first.why[:2] == ("number", "exact") or first.why[0] == "swapped":
        doubts = doubts if _repeats(reading) else []
    doubts += first.doubts
    if rule == IN_TURN:
        first = replace(first, why=(*first.why, "pays_in_turn"))
    elif rule == OLDEST or (first.shares and lead < CLEAR_LEAD):
        doubts.append("ambiguous")
    if first.score < WEAKEST and not doubts:
        doubts.append("weak")
    return Weighed([first, *others], lead, tuple(doubts), plain.kind(first, rule, doubts))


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


def _settle(pool: Pool, weighed: Weighed, movement: Movement) -> None:
    first = weighed.best[0]
    for owed, amount in first.shares:
        pool.pay(owed, amount, movement.date)
    if first.why[0] == "amount":
        for owed in pool.owing(abs(movement.amount), movement.currency, first.party):
            owed.tied = owed.tied or owed.item.date <= movement.date


def _ranking(weighed: Weighed) -> Ranking:
    proposals = []
    for each in weighed.best:
        shares = tuple(Share(document=owed.item.id, number=owed.item.number, amount=part) for owed, part in each.shares)
        match = Match(shares=shares, party=each.party, fee=each.fee)
        proposals.append(Proposal(match=match, score=each.score / 100, why=each.why))
    return Ranking(proposals=tuple(proposals), margin=weighed.lead / 100, doubts=weighed.doubts, kind=weighed.kind)


def trials(past: Sequence[PastPayment], invoices: Sequence[DocumentRow]) -> list[Trial]:
    """How it would have done on payments whose invoices are known. It never sees them, and each starts unpaid."""
    items = [
        OpenItem(id=at, open=row.amount, **row.model_dump(include=set(OpenItem.model_fields)))
        for at, row in enumerate(dict.fromkeys(invoices))
    ]
    rankings = rank([each.movement for each in past], items)
    return [_trial(ranking, each.invoices) for ranking, each in zip(rankings, past, strict=True)]


def _trial(ranking: Ranking, paid: Sequence[str]) -> Trial:
    proposed = {key_of(share.number) for each in ranking.proposals[:1] for share in each.match.shares}
    return trial(ranking.score, ranking.margin, ranking.doubts, ranking.kind, right=proposed == set(map(key_of, paid)))
