"""A booking rule: which payments it takes, and where it says that they go."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, NamedTuple

from engine.base import Value
from engine.base.money import to_decimal
from engine.formats.bank.statement import Movement
from engine.payments.booking.words import name_words, stems
from engine.payments.records import Basis, Match, Proposal
from engine.payments.workflow import queue_of


class Terms(Value):
    direction: Literal["in", "out"] = "out"
    counterparty: str = ""
    words: str = ""  # of the reference
    least: Decimal | None = None
    most: Decimal | None = None
    currency: str = ""  # of those two
    account: str = ""
    party: str = ""
    vat_rate: Decimal | None = None

    @property
    def match(self) -> Match:
        return Match(party=self.party, account=self.account, vat_rate=self.vat_rate)


class Rule(Value):
    number: int
    revision: int = 0
    changed_by: str = ""
    terms: Terms


class _Sieve(NamedTuple):
    rule: Rule
    words: frozenset[tuple[str, str]]  # each with where it is looked for
    least: Decimal
    most: Decimal

    @classmethod
    def of(cls, rule: Rule) -> "_Sieve":
        terms = rule.terms
        return cls(
            rule, _words(terms.counterparty, terms.words), terms.least or Decimal(0), terms.most or Decimal("inf")
        )

    def within(self, other: "_Sieve") -> bool:
        """Whether the other takes all that this one does."""
        return self.words >= other.words and other.least <= self.least and self.most <= other.most


class RuleBook:
    """Each rule is filed under one of its words, so a payment meets only the few that may take it."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._filed: dict[tuple[str, tuple[str, str]], list[_Sieve]] = defaultdict(list)
        for sieve in map(_Sieve.of, rules):
            self._filed[sieve.rule.terms.direction, max(sieve.words, default=("", ""))].append(sieve)

    def taking(self, movement: Movement) -> list[Rule]:
        """The narrowest first, then the oldest."""
        return [sieve.rule for sieve in self._taking(movement)]

    def proposals(self, movement: Movement) -> list[Proposal]:
        """A rule gives way to a narrower one. Where those that are left disagree, none is sure."""
        taking, left = self._taking(movement), dict[Match, Rule]()
        for each in taking:
            if not any(other.within(each) and not each.within(other) for other in taking):
                left.setdefault(each.rule.terms.match, each.rule)
        why = ("rule",) if len(left) == 1 else ("rule", "rules_differ")
        return [Basis(rule=rule.number, sure=len(left) == 1).proposal(match, why) for match, rule in left.items()]

    def _taking(self, movement: Movement) -> list[_Sieve]:
        if not (self._filed and movement.amount):
            return []
        # Many banks' tables have one column for both.
        words = _words(movement.counterparty or movement.reference, movement.reference or movement.counterparty)
        amount, direction = to_decimal(abs(movement.amount), movement.currency), queue_of(movement)
        found = [
            sieve
            for word in words
            for sieve in self._filed.get((direction, word), ())
            if sieve.words <= words and sieve.least <= amount <= sieve.most
            if sieve.rule.terms.currency in ("", movement.currency)
        ]
        return sorted(found, key=lambda sieve: (-len(sieve.words), sieve.most - sieve.least, sieve.rule.number))


def _words(name: str, reference: str) -> frozenset[tuple[str, str]]:
    return frozenset([*(("name", word) for word in name_words(name)), *(("reference", w) for w in stems(reference))])
