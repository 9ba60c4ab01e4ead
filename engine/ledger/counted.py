"""A statement's line dated up to the opening balances is within them. Posting it leaves them as they were stated."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property

from engine.base import InputError
from engine.ledger import opening
from engine.ledger.chart import standard
from engine.ledger.credits import PAID_AHEAD
from engine.ledger.journal import Ledger, reversal_key
from engine.ledger.records import COUNTED, EXCHANGED, Account, Entry, Line, netted


class Counted:
    """Nothing here writes."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._opening = ledger, opening.in_force(ledger.store)

    def offsets(self, entries: Sequence[Entry], paid_on: date) -> list[Entry]:
        """For a payment's entries: those that take it out of the opening balances, while it settles what it names."""
        if not self._holds(entries[0], paid_on):
            return []
        key, memo = entries[0].key + COUNTED, self._chart[standard("opening")].name
        made = (
            each.but(key=key + half, kind="opening", memo=memo, lines=tuple(netted(map(self._offset, each.lines))))
            for each, half in zip(entries, ("", EXCHANGED), strict=False)
        )
        return [each for each in made if each.lines]

    def expect_same(self, entries: Sequence[Entry], paid_on: date) -> None:
        """Opening balances may be signed or reversed while a payment waits for its signature."""
        if self._holds(entries[0], paid_on) != any(each.key.endswith(COUNTED) for each in entries):
            raise InputError("The opening balances changed after it was prepared. Prepare a new batch.")

    def _holds(self, payment: Entry, paid_on: date) -> bool:
        if not (found := self._opening) or paid_on > found.day:
            return False
        if not any(found.uses.get(line.account) == "bank" for line in payment.lines):
            return False
        # Where they were worked out with an earlier posting of it, reversing that has taken it out of them.
        stem, _, posting = payment.key.rpartition(":")
        earlier = f"{stem}:{int(posting) - 1}"
        known = self._ledger.read([reversal_key(earlier), earlier + COUNTED]) if int(posting) else {}
        return earlier + COUNTED in known or all(each.id < found.entry for each in known.values())

    def _offset(self, line: Line) -> Line:
        """On the same account if they state it. Else its sum was a part of their rest."""
        found, account = self._opening, self._chart[line.account]
        assert found
        is_stated = (
            (account.id in found.posted and account.id != PAID_AHEAD)
            or account.id == standard("exchange")
            or (account.use in opening.CONTROL_USE.values() and account.use in found.uses.values())
            or (account.type in ("income", "expense") and found.has_result)
        )
        return Line(account=account.id if is_stated else standard("opening"), amount=-line.amount)

    @cached_property
    def _chart(self) -> dict[str, Account]:
        return {each.id: each for each in self._ledger.chart.current()}
