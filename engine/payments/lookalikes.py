"""Finds payments that may have come before under another identity: in another format, with other ids, or misread."""

from collections.abc import Iterable
from functools import cache

from engine.formats.bank.statement import Movement
from engine.payments.data import Payment
from engine.payments.matching.names import read_name

NEAR_DAYS = 4  # one format gives the value date where another gives the booking date, and a weekend may lie between
_ANY, _NAMELESS = "*", ""


class Lookalikes:
    def __init__(self, earlier: Iterable[tuple[str, Payment, bool]]) -> None:
        """Each earlier payment with its case, and whether it came in another format."""
        self._read = cache(read_name)
        self._cases: dict[tuple[int, str, int], dict[str, str]] = {}
        for case, payment, other_format in earlier:
            movement, reach = payment.movement, NEAR_DAYS if other_format else 0
            signs = dict.fromkeys([_ANY, *self._signs(movement), *([] if movement.counterparty else [_NAMELESS])], case)
            day = movement.date.toordinal()
            self._cases.setdefault((-movement.amount, movement.currency, day), {})[_whole(movement)] = case
            for near in range(day - reach, day + reach + 1):
                self._cases.setdefault((movement.amount, movement.currency, near), {}).update(signs)
                if payment.entry:
                    whole = dict.fromkeys([_ANY, _NAMELESS], case)
                    self._cases.setdefault((payment.entry, movement.currency, near), {}).update(whole)

    def of(self, movement: Movement, entry: int) -> str:
        """The case of a payment of this day and sum whose payer may be the same. `entry` is as in `Payment`."""
        day = movement.date.toordinal()
        if same := self._cases.get((movement.amount, movement.currency, day)):
            for sign in (*self._signs(movement), _whole(movement), _NAMELESS if movement.counterparty else _ANY):
                if sign in same:
                    return same[sign]
        return self._cases.get((entry, movement.currency, day), {}).get(_ANY, "") if entry else ""

    def _signs(self, movement: Movement) -> list[str]:
        """The most telling first. Formats cut and reorder names, so one word in common is enough."""
        name = self._read(movement.counterparty)
        reference = "".join(filter(str.isalnum, movement.reference.casefold()))
        words = [word for word in name.words if len(word) > 2]
        # Another encoding or a better reader changes names and references, but not where the bank has filed a line.
        filed = f"{movement.own_account}\n{movement.id}" if movement.own_account or movement.id else ""
        return [sign for sign in (movement.bank_account, name.sound, reference, *words, filed) if sign]


def _whole(movement: Movement) -> str:
    """All but the sum, for a line that was once read with the other sign."""
    return "\n".join((movement.own_account, movement.id, movement.counterparty, movement.reference))
