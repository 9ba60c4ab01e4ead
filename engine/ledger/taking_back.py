"""Taking a list of invoices or bills back. The ledger is append-only, so each of them is reversed on its own day."""

import json
from collections import Counter
from collections.abc import Iterable

from engine.base import Person, RefusedError
from engine.formats.notes import NAMED
from engine.ledger.imports import OTHER_BOOKS, Consequences
from engine.ledger.invoices import Invoices, entry_key
from engine.ledger.journal import Ledger, reversal_of
from engine.ledger.overlap import LINK, MARK, Overlap
from engine.ledger.periods import month_of
from engine.ledger.records import RECLASSIFY, TAX_CORRECTION
from engine.ledger.translation import Translator
from engine.store import Store
from engine.store.connection import AMONG

# Each of its documents, with the first other import that holds it too.
_OWN = (
    "SELECT document, (SELECT min(other.import) FROM import_documents AS other"
    "  LEFT JOIN imports ON imports.id = other.import"
    "  WHERE other.document = mine.document AND NOT other.own AND taken_back_at IS NULL)"
    " FROM import_documents AS mine WHERE import = ? AND own ORDER BY document"
)


def made_with(store: Store, documents: Iterable[int]) -> list[str]:
    """The keys of what their list itself set against them: a journal's earlier payments, and what it called paid."""
    query = (
        f"SELECT key FROM lines CROSS JOIN entries ON id = entry WHERE document {AMONG}"
        " AND (key GLOB ? OR key GLOB ?) AND origin = ''"
    )
    return store.column(query, json.dumps(list(documents)), f"{LINK}*", f"{MARK}*")


def note_undone(store: Store, reversals: list[int]) -> None:
    """A reversal on a later day than its entry counts in both months, and so stays in sight."""
    store.db.execute(
        "INSERT OR IGNORE INTO entries_taken_back SELECT value FROM entries AS undone"
        " CROSS JOIN entries ON entries.id = undone.reverses AND entries.date = undone.date,"
        f" json_each(json_array(undone.id, entries.id)) WHERE undone.id {AMONG}",
        [json.dumps(reversals)],
    )


def forget_documents(store: Store, documents: Iterable[int]) -> None:
    """So that they can be imported again. Those that were cancelled or whose payments were reversed go too."""
    ids = json.dumps(list(documents))
    store.db.execute("INSERT INTO documents_taken_back SELECT value FROM json_each(?)", [ids])
    for table in ("marked_paid", "document_sources"):
        store.db.execute(f"DELETE FROM {table} WHERE document {AMONG}", [ids])
    query = f"SELECT DISTINCT entry FROM lines WHERE document {AMONG} OR original_document {AMONG}"
    note_undone(store, store.column(query, ids, ids))


class ListTakeBack:
    """Reads what there is to do. Make it and `run` it in one transaction."""

    def __init__(self, ledger: Ledger, invoices: Invoices, number: int) -> None:
        self._ledger, self._db, self._number = ledger, ledger.store.db, number
        keepers = dict(self._db.execute(_OWN, [number]))
        self._kept = {document: keeper for document, keeper in keepers.items() if keeper is not None}
        self._gone = invoices.items(keepers.keys() - self._kept.keys())
        self._standing = {each.id: each for each in self._gone.values() if not each.cancelled}
        ids = json.dumps(list(self._standing))
        links = made_with(ledger.store, self._standing)
        self._booked = list(self._ledger.read([*links, *map(entry_key, self._standing)]).values())
        self._booked += [each for own in self._standing for each in ledger.standing(TAX_CORRECTION + entry_key(own))]
        self._expect_unpaid(ids)
        self._expect_untouched(ids)
        query = (
            "SELECT DISTINCT batch FROM batch_items, json_tree(content) AS part"
            f" WHERE payment IS NULL AND part.key = 'document' AND part.atom {AMONG}"
        )
        self.batches = {batch for (batch,) in self._db.execute(query, [ids])}

    def consequences(self) -> Consequences:
        kept = Counter(max(keeper, OTHER_BOOKS) for keeper in self._kept.values())
        return Consequences(gone=len(self._gone), kept=dict(sorted(kept.items())))

    def run(self, by: Person) -> None:
        ledger, db = self._ledger, self._db
        entries = Translator(ledger).complete([reversal_of(e, e.entry.date) for e in reversed(self._booked)])
        note_undone(ledger.store, ledger.post(entries))
        Overlap(ledger).give_back(self._standing, (each.entry for each in self._booked))
        forget_documents(ledger.store, self._gone)
        db.conn.executemany("UPDATE import_documents SET own = (import = ?2) WHERE document = ?1", self._kept.items())
        ledger.currencies.follow()

    def _expect_unpaid(self, ids: str) -> None:
        others = self._db.execute(
            f"SELECT document FROM lines WHERE document {AMONG} AND entry NOT {AMONG}"
            " GROUP BY document HAVING sum(amount)",
            [ids, json.dumps([each.id for each in self._booked])],
        )
        if paid := [document for (document,) in others]:
            raise RefusedError(
                "Import {number} cannot be taken back, because payments or credit are posted to {names} ({count} in"
                " all). Reverse those postings first, or cancel the wrong invoices one by one.",
                **self._naming(paid),
            )
        query = f"SELECT document, case_number FROM payment_shares WHERE document {AMONG} ORDER BY case_number"
        if shares := self._db.execute(query, [ids]).fetchall():
            cases = list(dict.fromkeys(f"P-{case}" for _, case in shares))
            raise RefusedError(
                "Import {number} cannot be taken back, because payments are matched to {names} ({count} in all):"
                " {cases}. Undo those matches first, or take back their statement.",
                **self._naming([document for document, _ in shares]),
                cases=", ".join(cases[:NAMED]),
            )

    def _expect_untouched(self, ids: str) -> None:
        months, last = {month_of(each.entry.date) for each in self._booked}, self._ledger.periods.last_locked()
        if closed := sorted(month for month in months if month <= last):
            raise RefusedError(
                "Import {number} cannot be taken back, because it has entries in a closed month: {months}. Reopen the"
                " month first, or cancel the wrong invoices one by one.",
                number=self._number,
                months=", ".join(closed),
            )
        query = (
            f"SELECT document FROM documents_in_journal WHERE document {AMONG}"
            " AND document NOT IN (SELECT document FROM carried_lines)"
        )
        built_on = [document for (document,) in self._db.execute(query, [ids])]
        moves = self._db.execute("SELECT key FROM entries WHERE key GLOB ?", [f"{RECLASSIFY}*"])
        moved = {int(key.removeprefix(RECLASSIFY).partition(".")[0]) for (key,) in moves}
        built_on += [
            line.document for each in self._booked if each.id in moved for line in each.entry.lines if line.document
        ]
        if built_on:
            raise RefusedError(
                "Import {number} cannot be taken back, because an imported journal or a signed adjustment builds on"
                " {names} ({count} in all). Cancel the wrong invoices one by one.",
                **self._naming(built_on),
            )

    def _naming(self, documents: list[int]) -> dict[str, object]:
        names = [self._standing[each].number for each in dict.fromkeys(documents)]
        return {"number": self._number, "names": ", ".join(names[:NAMED]), "count": len(names)}
