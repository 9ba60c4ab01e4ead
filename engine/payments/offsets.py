"""Which credit belongs to an invoice or a bill, and where some could be set against one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from engine.ledger.credits import Credit
from engine.ledger.invoices import Invoices
from engine.ledger.names import PARTY_OF, fold
from engine.ledger.records import Document, DocumentKind
from engine.payments.booking.words import name_words
from engine.payments.outstanding import Outstanding


@dataclass(frozen=True)
class Offset:
    document: Document  # with what is open once matched payments are counted
    credit: int  # all that its party has

    @property
    def amount(self) -> int:
        return min(self.document.open, self.credit)


class CreditBook:
    """An advance that came before its party's first invoice stands under the bank's spelling of the name.

    It belongs to the one party whose name has the same words, in any order, alphabet and legal form.
    """

    def __init__(self, invoices: Invoices, kind: DocumentKind) -> None:
        self._kind, self._outstanding = kind, Outstanding(invoices.store, invoices)
        self._held: dict[tuple[int, str], list[Credit]] = defaultdict(list)
        named = [each for each in invoices.credited(kind) if fold(each.name)]
        parties = invoices.ledger.parties.listing(PARTY_OF[kind]) if named else []
        self._names = {each.id: each.name for each in parties}
        exact, alike = {fold(each.name): each.id for each in parties}, defaultdict(list)
        for party in parties if any(fold(each.name) not in exact for each in named) else ():
            alike[name_words(party.name)].append(party.id)
        for each in named:
            found = [exact[key]] if (key := fold(each.name)) in exact else alike[name_words(each.name)]
            if len(found) == 1 and (key in exact or name_words(each.name)):
                self._held[found[0], each.currency].append(each)

    def of(self, document: Document) -> list[Credit]:
        """Matched payments that wait to be posted keep their claim on credit notes."""
        own = self._held.get((document.party_id, document.currency), [])
        free = self._outstanding.of(each.note.id for each in own if each.note)
        return [replace(each, amount=-free[each.note.id].open) if each.note else each for each in own]

    def holders(self, day: date) -> set[tuple[str, str]]:
        """Each name and currency with credit that stood on this day already."""
        held = (key for key, own in self._held.items() if any(each.date <= day for each in own))
        return {(self._names[party], currency) for party, currency in held}

    def offsets(self) -> Iterator[Offset]:
        sums: dict[tuple[int, str], int] = {}
        for each in self._outstanding.items(self._kind) if self._held else ():
            if each.open > 0 and (key := (each.party_id, each.currency)) in self._held:
                if key not in sums:
                    sums[key] = sum(credit.amount for credit in self.of(each))
                if sums[key] > 0:
                    yield Offset(each, sums[key])
