"""Where people have booked payments like this one, and whether that leaves a doubt."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.base.money import to_decimal
from engine.formats.bank.statement import Movement
from engine.payments.booking.terms import Terms
from engine.payments.booking.words import lasting, name_of, plain_name, purpose
from engine.payments.matching.names import alike
from engine.payments.records import Basis, Match, Proposal
from engine.payments.workflow import OUT, queue_of

RECENT = 60  # of one counterparty's payments with one kind of reference, the latest that count
COMPARED = 60  # names, or kinds of reference, at most
OFFERED = 3  # accounts, where a counterparty has had several
LARGER = 3  # times the largest so far: such a sum is not the usual thing
VARIED = 3  # kinds of reference that all went one way show that the reference does not matter
SUGGESTED_WORDS = 4


class Lesson(NamedTuple):
    """A payment that a person booked to an account."""

    case: str
    movement: Movement
    match: Match


class Habit(NamedTuple):
    """As a rule would say it."""

    terms: Terms
    times: int
    last: Lesson


Kinds = dict[frozenset[str], list[Lesson]]  # by the lasting words of the reference, the latest first


class Habits:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._named: dict[tuple[str, str], Kinds] = defaultdict(dict)
        # Names, by a word or a number of theirs.
        self._signed: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for lesson in sorted(lessons, key=lambda each: each.movement.date, reverse=True):
            movement = lesson.movement
            direction, name = queue_of(movement), name_of(movement.counterparty)
            kind = self._named[direction, name.sound].setdefault(purpose(movement.reference), [])
            if len(kind) < RECENT:
                kind.append(lesson)
                for sign in filter(None, (*name.words, movement.bank_account, movement.tax_id) if name.sound else ()):
                    self._signed[direction, sign].setdefault(name.sound, movement.counterparty)

    def proposals(self, movement: Movement) -> list[Proposal]:
        """The likeliest first. Only that one can be sure."""
        own = self._named.get((queue_of(movement), name_of(movement.counterparty).sound))
        if not (movement.amount and (kinds := own or self._similar(movement))):
            return []
        lessons, why, sure = _choose(movement, kinds)
        if not lessons:
            return []
        if not own or _is_namesake(movement, lessons):
            why, sure = (*why, "like_name"), False
        elif sure and not any(_is_usual(movement, each.movement) for each in lessons):
            why, sure = (*why, "unusual_amount"), False
        others = [kind[0] for kind in list(kinds.values())[:COMPARED]] if movement.counterparty else []
        first, *rest = _by_target([*lessons, *kinds.get(purpose(movement.reference), ()), *others])[:OFFERED]
        chosen = [each for each in lessons if _target(each) == _target(first[0])]
        return [_proposal(chosen, why, sure), *(_proposal(each, ("several_accounts",), False) for each in rest)]

    def listing(self) -> Iterator[Habit]:
        """Those that a rule can tell from the counterparty's other payments."""
        for kinds in self._named.values():
            every = sorted((e for kind in kinds.values() for e in kind), key=lambda e: e.movement.date, reverse=True)
            for lessons in _by_target(every):
                others = [each for each in every if _target(each) != _target(lessons[0])]
                if terms := _terms(lessons, others):
                    yield Habit(terms, len(lessons), lessons[0])

    def _similar(self, movement: Movement) -> Kinds:
        """The same bank account or tax number under another name, else a name that is alike."""
        direction, name = queue_of(movement), name_of(movement.counterparty)
        for number in filter(None, (movement.tax_id, movement.bank_account)):
            if len(names := self._signed.get((direction, number), {})) == 1:
                return self._named[direction, next(iter(names))]
        sharing = (self._signed.get((direction, word), {}) for word in name.words)
        near = {sound: written for names in sharing if len(names) <= COMPARED for sound, written in names.items()}
        found = [sound for sound, written in near.items() if alike(name, name_of(written))]
        return self._named[direction, max(found, key=len)] if found else {}


def terms_for(movement: Movement, match: Match) -> Terms:
    """A rule that would book this payment so."""
    name = plain_name(movement.counterparty)
    return Terms(
        direction="out" if queue_of(movement) == OUT else "in",
        counterparty=name,
        words="" if name else " ".join(list(lasting(movement.reference).values())[:SUGGESTED_WORDS]),
        **match.model_dump(include={"account", "party", "vat_rate"}),
    )


def _choose(movement: Movement, kinds: Kinds) -> tuple[list[Lesson], tuple[str, ...], bool]:
    """The lessons to follow, what speaks for or against them, and whether they leave no doubt."""
    words, named = purpose(movement.reference), bool(name_of(movement.counterparty).sound)
    if same := kinds.get(words):
        equal = [each for each in same if _sum(each.movement) == _sum(movement)]
        if not (named or words):
            return equal, ("same_amount",), False
        if _agree(same):
            plain = ("same_reference",) * bool(words) + ("same_amount",) * bool(equal)
            return same, plain or ("other_amount",) * (len(same) == 1), bool(plain) or len(same) > 1
        quoted = [each for each in same if movement.reference and each.movement.reference == movement.reference]
        for narrower, code in ((quoted, "same_reference"), (equal, "same_amount")):
            if narrower and _agree(narrower):
                return narrower, (code,), True
        # A person who has changed their mind is followed at once, and surely from the second time.
        if len(equal) > 2 and _agree(equal[:2]) and _changes(equal) == 1:
            return equal[:2], ("same_amount",), True
        return equal or same, ("several_accounts",), False
    recent = dict(list(kinds.items())[:COMPARED])

    def overlap(other: frozenset[str]) -> float:
        return len(words & other) / len(words | other)

    nearest, every = max(recent, key=overlap), [each for kind in recent.values() for each in kind]
    if not named:
        return kinds[nearest] if overlap(nearest) >= 0.5 else [], ("other_reference",), False
    if not _agree(every):
        return kinds[nearest], ("several_accounts", "other_reference"), False
    sure = len(kinds) >= VARIED and overlap(nearest) > 0
    return every, () if sure else ("other_reference",), sure


def _terms(lessons: Sequence[Lesson], others: Sequence[Lesson]) -> Terms | None:
    last = lessons[0].movement
    terms = terms_for(last, lessons[0].match)
    if terms.counterparty and not others:
        return terms
    shared = frozenset.intersection(*(purpose(each.movement.reference) for each in lessons))
    telling = shared.difference(*(purpose(each.movement.reference) for each in others))
    if words := [word for key, word in lasting(last.reference).items() if key in telling]:
        return terms.but(words=" ".join(words[:SUGGESTED_WORDS]))
    sums = {_sum(each.movement) for each in lessons}
    if terms.counterparty and len(sums) == 1 and sums.isdisjoint(_sum(each.movement) for each in others):
        amount = to_decimal(abs(last.amount), last.currency)
        return terms.but(least=amount, most=amount, currency=last.currency)
    return None


def _proposal(lessons: Sequence[Lesson], why: tuple[str, ...], sure: bool) -> Proposal:
    last = lessons[0]
    basis = Basis(case=last.case, day=last.movement.date, sure=sure)
    return basis.proposal(last.match, ("habit", *why))


def _target(lesson: Lesson) -> object:
    """Where the statement names nobody, the party is part of what has to be told."""
    return lesson.match.account, lesson.match.vat_rate, "" if lesson.movement.counterparty else lesson.match.party


def _by_target(lessons: Iterable[Lesson]) -> list[list[Lesson]]:
    found: dict[object, list[Lesson]] = defaultdict(list)
    for each in lessons:
        found[_target(each)].append(each)
    return list(found.values())


def _changes(lessons: Sequence[Lesson]) -> int:
    return sum(_target(one) != _target(other) for one, other in pairwise(lessons))


def _agree(lessons: Sequence[Lesson]) -> bool:
    """One payment service may have stood for several parties."""
    return not _changes(lessons) and len({each.match.party.casefold() for each in lessons} - {""}) <= 1


def _sum(movement: Movement) -> tuple[int, str]:
    return movement.amount, movement.currency


def _is_usual(movement: Movement, earlier: Movement) -> bool:
    return movement.currency == earlier.currency and abs(movement.amount) <= LARGER * abs(earlier.amount)


def _is_namesake(movement: Movement, lessons: Sequence[Lesson]) -> bool:
    """Whether its tax number, bank account or legal form is none of those that the name has had."""

    def signs(of: Movement) -> tuple[str, ...]:
        return of.tax_id, of.bank_account, name_of(of.counterparty).form

    known = zip(*(signs(each.movement) for each in lessons), strict=True)
    return any(sign and any(had) and sign not in had for sign, had in zip(signs(movement), known, strict=True))
