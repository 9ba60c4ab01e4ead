"""What a bank's file holds and the import does not take, so that the person is told."""

from collections.abc import Sequence
from functools import reduce

from engine.base import N_, Note
from engine.base.money import money
from engine.formats.bank.statement import MAX_TEXT, Collector, Movement
from engine.formats.notes import counted

_NAMED = 10
_LONGEST = 60


class Omissions:
    def __init__(self, into: Collector) -> None:
        self._into = into
        self.unbooked: list[str | Note] = []  # each by its day and sum
        self.unread: list[str] = []  # each part of the file by its kind
        self._statements: set[tuple[object, ...]] = set()
        self._repeats: list[str | Note] = []
        self._shortened: list[Note] = []
        self._missing = 0

    def shortened(self, movement: Movement) -> Movement:
        """A payment may list hundreds of invoices, which is no reason to refuse its statement."""
        if movement.parts:
            movement = movement.but(parts=tuple(map(self.shortened, movement.parts)))
        if max(len(movement.counterparty), len(movement.reference)) <= MAX_TEXT:
            return movement
        self._shortened.append(label(movement))
        return movement.but(counterparty=_cut(movement.counterparty), reference=_cut(movement.reference))

    def is_repeat(self, number: str, movements: Sequence[Movement], opening: int, closing: int) -> bool:
        """Whether the file has had this very statement already, as when downloads that overlap were joined."""
        statement = (number, opening, closing, *movements)
        if movements and statement in self._statements:
            self._repeats.append(number or Note("{day}", day=movements[0].date))
            return True
        self._statements.add(statement)
        return False

    def expect(self, stated: int, found: int) -> None:
        """The number of entries that a statement says it has."""
        self._missing += max(stated - found, 0)

    def tell(self) -> None:
        notes = self._into.notes
        notes += naming("Left out as pending or not carried out by the bank: {names} ({count} in all).", self.unbooked)
        notes += naming("Not read: {names} ({count} in all).", sorted(set(self.unread)), count=len(self.unread))
        notes += naming(
            "Statements that are in the file twice, and count once: {names} ({count} in all).", self._repeats
        )
        cut = N_("Names or references cut to {limit} characters: {names} ({count} in all).")
        notes += naming(cut, self._shortened, limit=MAX_TEXT)
        notes += counted(
            "By the file's own totals, {count} entry is missing from it.",
            "By the file's own totals, {count} entries are missing from it.",
            self._missing,
        )


def label(movement: Movement) -> Note:
    return Note("{day} {sum}", day=movement.date, sum=money(movement.amount, movement.currency))


def naming(template: str, names: Sequence[str | Note], **more: int) -> list[Note]:
    """A note on the first few names and how many there are, if there are any."""
    named = [name[:_LONGEST] if isinstance(name, str) else name for name in names[:_NAMED]]
    return [Note(template, names=reduce(_and, named), **{"count": len(names)} | more)] if names else []


def _and(first: str | Note, then: str | Note) -> str | Note:
    plain = isinstance(first, str) and isinstance(then, str)
    return f"{first}, {then}" if plain else Note("{first}, {next}", first=first, next=then)


def _cut(text: str) -> str:
    """Between words, since half a number would be another invoice's."""
    return text if len(text) <= MAX_TEXT else (text[:MAX_TEXT].rpartition(" ")[0] or text[: MAX_TEXT - 1]) + "…"
