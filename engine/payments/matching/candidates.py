"""The ways to read one payment, each with a score.

A score orders kinds of evidence by how safe they are. It is no probability: calibration finds what it is worth.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, combinations, islice

from engine.base.money import places
from engine.formats.bank.statement import Movement
from engine.payments.matching import OWN
from engine.payments.matching.habits import Habits
from engine.payments.matching.pool import Owed, Pool
from engine.payments.matching.references import Mention, remarks, slip, squeezed

MAX_FEE, MAX_FEE_PERCENT = 50, 5  # a shortfall within both, the first in whole units, is taken for a bank's fee
MAX_PARTIES = 8  # that one payer's name may stand for
MIN_INSIDE = 4  # letters and digits of a number that is looked for inside other text
MAX_EQUAL = 5  # with so many invoices for the very amount, no sum of others is worth looking for

# In hundredths: by how the invoices were found, then by how the amount fits them.
SCORES = {
    "number": {"exact": 99, "usual_fee": 95, "fee": 93, "partial": 87, "overpaid": 62},
    "number_less_credit": {"exact": 96},
    "number_and_more": {"exact": 80},
    "some_numbers": {"exact": 80},
    "bare_number": {"exact": 90, "usual_fee": 84, "fee": 66, "partial": 45, "overpaid": 30},
    "swapped": {"exact": 84, "usual_fee": 76, "fee": 58},
    "mistyped": {"exact": 78, "usual_fee": 70, "fee": 45},
    "amount": {"exact": 78, "usual_fee": 70, "fee": 40},
    "run": {"exact": 72},
    "subset": {"exact": 52},
    "oldest": {"exact": 15, "usual_fee": 15, "fee": 15, "partial": 15},
    "in_turn": {"partial": 36},
}
QUOTED = frozenset({"number", "number_less_credit", "number_and_more", "some_numbers", "bare_number"})
# What is taken off for the payer: where the reference quotes the invoice and the amount is exact, and otherwise.
PAYERS = {
    "spelling": (1, 2),
    "known_payer": (2, 6),
    "known_reference": (2, 6),
    "named": (2, 6),
    "similar_name": (6, 16),
    "third_party": (14, 40),
    "other_customer": (40, 60),
}
CONTRADICTED = 22  # off a reading that ignores an invoice number in the reference
BEFORE_ISSUE, OTHER_CURRENCY, ON_ACCOUNT = 30, 60, 20
MAX_OVERDUE, DAYS_A_POINT = 14, 3  # of equal invoices, one that is long overdue is the less likely
MAX_SEARCHED = 24  # amounts, of which any two, three or four are tried
MAX_FOUND = 6  # two are enough to show that the payment is ambiguous


@dataclass(slots=True)
class Candidate:
    party: str
    shares: tuple[tuple[Owed, int], ...]
    fee: int
    score: int
    why: tuple[str, ...]
    doubts: tuple[str, ...]

    @property
    def is_exact(self) -> bool:
        return self.why[1] in ("exact", "stated_fee")


class Reading:
    """One payment against what is still owed at this moment."""

    def __init__(
        self, movement: Movement, mentions: Sequence[Mention], payers: dict[str, str], pool: Pool, habits: Habits
    ) -> None:
        self.movement, self.mentions, self.payers, self.pool, self.habits = movement, mentions, payers, pool, habits
        self.amount = abs(movement.amount)
        # What the payer sent, or the payee got, where the statement shows what the bank kept.
        gross = self.amount + (movement.fee if movement.amount > 0 else -movement.fee)
        self.totals = list(dict.fromkeys((self.amount, gross)))
        self.stranger = "other_customer" if OWN.intersection(payers.values()) else "third_party"
        self.cued = [mention.key for mention in mentions if mention.cue == "invoice"]
        self.paid_already = False
        self.remarks = remarks(movement.reference)

    def candidates(self) -> list[Candidate]:
        if not self.amount:
            return []
        found = [each for party in self._quoted_parties() for each in self._quoted(party) if each]
        if not any(each.score >= SCORES["number"]["exact"] - 2 and not each.doubts for each in found):
            found += filter(None, self._inside())
            for party in list(self.payers)[:MAX_PARTIES]:
                found += filter(None, self._unquoted(party))
            if not self.payers:
                same = self.pool.owing(self.amount, self.movement.currency, None)
                found += filter(None, (self._weigh([owed], "amount") for owed in same))
        return found

    def _quoted_parties(self) -> list[str]:
        parties = list(self.payers)[:MAX_PARTIES]
        for key, cue in self.mentions:
            # Customers' numbers may repeat, and then the payer's own invoice is meant.
            if cue != "other" and not any(self.pool.numbered(key, party) for party in self.payers):
                parties += [owed.item.party for owed in self.pool.numbered(key, None)]
        return list(dict.fromkeys(parties))[: 3 * MAX_PARTIES]

    def _quoted(self, party: str) -> Iterator[Candidate | None]:
        hits = [(cue, found) for key, cue in self.mentions if (found := self.pool.numbered(key, party))]
        cued = [found for cue, found in hits if cue == "invoice"]
        if any(not any(owed.left for owed in found) for found in cued) and (
            party in self.payers or self.stranger == "third_party"
        ):
            self.paid_already = True
        every = _open([owed for _, found in hits for owed in found])
        named = _open([owed for found in cued for owed in found])
        if len(every) > len(named):
            yield self._weigh(every, "bare_number")
            yield from (self._weigh([owed], "bare_number") for owed in every if owed not in named)
        if not named:
            return
        if len(cued) == 1 and len(named) > 1:  # a short number that fits several
            yield from (self._weigh([owed], "number") for owed in named)
            return
        yield (whole := self._weigh(named, "number"))
        if whole and "exact" in whole.why:
            return
        if len(named) > 1:
            for some in self._sets(named, self.amount):
                yield self._weigh(some, "some_numbers")
        if party in self.payers:
            others = [owed for owed in self._near(party) if owed not in named]
            for more in self._sets(others, self.amount - sum(owed.left for owed in named), searched=False):
                how = "number_less_credit" if all(owed.left < 0 for owed in more) else "number_and_more"
                yield self._weigh(_open(named + more), how)

    def _inside(self) -> Iterator[Candidate | None]:
        """Whole numbers that are glued to other text, or broken up, where the amount bears them out."""
        groups = [self._near(party) for party in list(self.payers)[:MAX_PARTIES]]
        groups += [[owed] for owed in self.pool.owing(self.amount, self.movement.currency, None)]
        for group in groups:
            inside = list(filter(self._is_inside, group))
            for some in (inside, *([owed] for owed in inside)):
                if sum(owed.left for owed in some) in self.totals:
                    yield self._weigh(some, "bare_number")

    def _is_inside(self, owed: Owed) -> bool:
        return len(owed.squeezed) >= MIN_INSIDE and owed.squeezed in self._squeezed

    @cached_property
    def _squeezed(self) -> str:
        return squeezed(self.movement.reference)

    def _unquoted(self, party: str) -> Iterator[Candidate | None]:
        near, currency = self._near(party), self.movement.currency
        equal = [owed for total in self.totals for owed in self.pool.owing(total, currency, party)]
        for owed in _open(equal + [owed for owed in near if self._fee(owed.left, party)]):
            slips = {slip(key.replace("-", ""), owed.serial) for key in self.cued}
            yield self._weigh([owed], next((how for how in ("swapped", "mistyped") if how in slips), "amount"))
        amounts = [owed.left for owed in near]
        for total in self.totals if len(equal) < MAX_EQUAL else ():
            yield from (self._weigh([near[at] for at in some], "run") for some in runs(amounts, total))
            for some in subsets(amounts, total):
                chosen = [near[at] for at in some]
                yield self._weigh(chosen, "run" if len({owed.item.date for owed in chosen}) == 1 else "subset")
        foreign = [owed for owed in self.pool.near(party, self.movement.date) if owed.item.currency != currency]
        yield from (self._weigh([owed], "amount") for owed in foreign[-3:])
        if oldest := next((owed for owed in near if owed.left > self.amount), None):
            yield self._weigh([oldest], "oldest")
        if sum(amounts) > self.amount and min(amounts) > 0 and self.habits.pays_in_turn(party):
            yield self._weigh([owed for owed, _ in _shares(near, self.amount)], "in_turn")
        yield Candidate(party, (), 0, ON_ACCOUNT, ("on_account", self.payers[party]), ("no_invoice",))

    def _near(self, party: str) -> list[Owed]:
        near = self.pool.near(party, self.movement.date)
        return [owed for owed in near if owed.item.currency == self.movement.currency]

    def _sets(self, among: list[Owed], total: int, *, searched: bool = True) -> list[list[Owed]]:
        amounts = [owed.left for owed in among]
        found = runs(amounts, total) + (subsets(amounts, total) if searched else [])
        return [[owed] for owed in among if owed.left == total] + [[among[at] for at in some] for some in found]

    def _fee(self, total: int, party: str) -> str:
        """`usual_fee` or `fee` where the payment is short of the total by one, else empty."""
        short, currency = total - self.amount, self.movement.currency
        if short <= 0 or self.remarks.instalment or self.movement.amount <= 0:
            return ""
        if self.habits.is_usual_fee(party, short, total, currency):
            return "usual_fee"
        return "fee" if 100 * short <= MAX_FEE_PERCENT * total and short <= MAX_FEE * 10 ** places(currency) else ""

    def _ignores_a_number(self, chosen: list[Owed], how: str) -> bool:
        if how == "bare_number":
            return any(set(chosen).isdisjoint(self.pool.numbered(key, chosen[0].item.party)) for key in self.cued)
        return bool(self.cued) and how in ("amount", "run", "subset")

    def _weigh(self, chosen: list[Owed], how: str) -> Candidate | None:
        total, party = sum(owed.left for owed in chosen), chosen[0].item.party
        if total <= 0:
            return None
        payer, quoted = self.payers.get(party, self.stranger), how in QUOTED
        foreign = any(owed.item.currency != self.movement.currency for owed in chosen)
        if foreign and len({owed.item.currency for owed in chosen}) > 1:
            return None
        fit = "exact" if foreign or total in self.totals else "overpaid" if total < self.amount else "partial"
        fit = (fit == "partial" and self._fee(total, party)) or fit
        if fit not in SCORES[how]:
            return None
        score = SCORES[how][fit] - PAYERS.get(payer, (0, 0))[not (how == "number" and fit == "exact")]
        fee = abs(total - self.amount) if fit in ("exact", "fee", "usual_fee") and not foreign else 0
        why = [how, "other_currency" if foreign else "stated_fee" if fee and fit == "exact" else fit, payer]
        in_full = quoted and fit == "exact" and all(map(self._is_inside, chosen))
        doubts = []
        if foreign:
            score = score * OTHER_CURRENCY // 100 if quoted else ON_ACCOUNT + 2 + 10 * (total == self.amount)
            doubts.append("currency")
        if any(owed.left < 0 for owed in chosen):
            why.append("credit_note")
        if payer == "other_customer":
            doubts.append(payer)
        elif payer in ("third_party", "similar_name") and how != "number" and not in_full:
            doubts.append("unsure_payer")
        if not foreign and self._ignores_a_number(chosen, how):
            score -= CONTRADICTED
            doubts.append("other_number")
        elif how == "mistyped" and any(key[:-1] == chosen[0].serial[:-1] for key in self.cued):
            doubts.append("other_number")  # the number next to it is likely to be a real invoice that the books lack
        elif how == "number" and fit != "exact" and not all(self.pool.numbered(key, party) for key in self.cued):
            doubts.append("other_number")  # some of the money may be for that one
        if quoted and any(self.remarks.other_year(owed.item.number, owed.item.date.year) for owed in chosen):
            score -= CONTRADICTED
            doubts.append("other_year")
        if (
            self.remarks.no_sale
            or (self.remarks.advance and how != "number")
            or (self.remarks.discount and fit in ("fee", "usual_fee", "partial"))
        ):
            doubts.append("other_purpose")
        if fit == "partial" and quoted and sum(owed.left > 0 for owed in chosen) > 1:
            doubts.append("unclear_split")
        if how in ("oldest", "in_turn"):
            doubts.append("no_invoice")
        late: int = (self.movement.date - min(owed.item.due for owed in chosen)).days
        if any(owed.item.date > self.movement.date for owed in chosen):
            score -= 8 if how == "number" else BEFORE_ISSUE
            why.append("before_issue")
        elif not quoted and how != "in_turn" and late >= DAYS_A_POINT:
            score -= min(MAX_OVERDUE, late // DAYS_A_POINT)
            why.append("overdue")
        shares = _shares(chosen, self.amount if fit == "partial" else total)
        return Candidate(party, shares, fee, max(1, score), tuple(why), tuple(doubts))


def _open(some: list[Owed]) -> list[Owed]:
    """Each once, oldest first."""
    return sorted({owed for owed in some if owed.left}, key=lambda owed: owed.place)


def _shares(chosen: list[Owed], amount: int) -> tuple[tuple[Owed, int], ...]:
    """Credit notes are used in full, and the oldest invoices are paid first."""
    amount -= sum(owed.left for owed in chosen if owed.left < 0)
    shares = []
    for owed in chosen:
        if share := min(owed.left, amount):
            shares.append((owed, share))
            amount -= max(0, share)
    return tuple(shares)


def runs(amounts: Sequence[int], total: int) -> list[tuple[int, ...]]:
    """The places of two or more neighbours, however many, that add up to the total."""
    starts: dict[int, int] = {}
    found = []
    for end, reached in enumerate(accumulate(amounts, initial=0)):
        if (start := starts.get(reached - total)) is not None and end - start > 1:
            found.append(tuple(range(start, end)))
        starts[reached] = end
    return found[:MAX_FOUND]


def subsets(amounts: Sequence[int], total: int) -> list[tuple[int, ...]]:
    """The places of two to four among the last `MAX_SEARCHED`, the smallest sets first. Others are never found."""
    return list(islice(_subsets(amounts, total), MAX_FOUND))


def _subsets(amounts: Sequence[int], total: int) -> Iterator[tuple[int, ...]]:
    places = range(max(0, len(amounts) - MAX_SEARCHED), len(amounts))
    pairs: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for first, second in combinations(places, 2):
        pairs[amounts[first] + amounts[second]].append((first, second))
    yield from pairs.get(total, ())
    for first in places:
        yield from ((first, *pair) for pair in pairs.get(total - amounts[first], ()) if first < pair[0])
    for part, heads in pairs.items():
        if tails := pairs.get(total - part):
            yield from (head + tail for head in heads for tail in tails if head[1] < tail[0])
