"""What is really left to pay: the ledger's balance of an invoice or bill, less the matches that wait to be posted."""

from collections.abc import Iterable

from engine.ledger.invoices import Invoices
from engine.ledger.records import Document, DocumentKind, OpenItem
from engine.payments.records import Match
from engine.store import Store


class Outstanding:
    """`besides` is the number of a payment whose own match does not count."""

    def __init__(self, store: Store, invoices: Invoices) -> None:
        self.store, self.invoices = store, invoices

    def items(self, kind: DocumentKind, besides: int = 0) -> list[Document]:
        """Paid ones too, with nothing open: they are how a second payment of an invoice is told."""
        query = "SELECT document, sum(amount) FROM payment_shares WHERE case_number != ? GROUP BY document"
        taken = dict(self.store.db.execute(query, [besides]))
        ids = [each for (each,) in self.store.db.execute("SELECT id FROM documents WHERE kind = ?", [kind])]
        return [_less(item, taken.get(item.id, 0)) for item in self.invoices.items(ids).values() if not item.cancelled]

    def of(self, documents: Iterable[int], besides: int = 0) -> dict[int, Document]:
        query = "SELECT coalesce(sum(amount), 0) FROM payment_shares WHERE document = ? AND case_number != ?"
        return {
            each: _less(self.invoices.item(each), self.store.db.execute(query, [each, besides]).fetchone()[0])
            for each in set(documents)
        }

    def fits(self, match: Match, besides: int = 0) -> bool:
        return fits(match, self.of((share.document for share in match.shares), besides))

    def takers(self, document: int, besides: int) -> list[int]:
        query = "SELECT DISTINCT case_number FROM payment_shares WHERE document = ? AND case_number != ? ORDER BY 1"
        return [number for (number,) in self.store.db.execute(query, [document, besides])]


def fits(match: Match, items: dict[int, Document]) -> bool:
    return all(within(share.amount, items[share.document]) for share in match.shares)


def within(amount: int, item: OpenItem) -> bool:
    """A credit note's amounts are negative."""
    return 0 < amount <= item.open or item.open <= amount < 0


def _less(item: Document, taken: int) -> Document:
    return item.but(open=item.open - taken) if taken else item
