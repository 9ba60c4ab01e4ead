"""Reversing a signed import whole, so that the books go on as if it had never come."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from engine.base import InputError, Note, RefusedError
from engine.formats.notes import NAMED, counted, naming
from engine.ledger.chart import BUILT_IN
from engine.ledger.importing.plans import MEMORY, Plan
from engine.ledger.importing.quickbooks_lists import SETTING as LISTS
from engine.ledger.importing.sources import Booked
from engine.ledger.imports import UNDONE, holder_of
from engine.ledger.invoices import Invoices, entry_key
from engine.ledger.journal import Ledger, reversal_of
from engine.ledger.overlap import LINK, Overlap
from engine.ledger.records import DOCUMENT, RECLASSIFY, TAX_CORRECTION, UNDO, Account, Posted
from engine.ledger.taking_back import forget_documents, made_with, note_undone
from engine.ledger.translation import Translator
from engine.ledger.vat_accounts import SETTING as VAT_ACCOUNTS
from engine.store.connection import AMONG
from engine.store.rehearsal import Delta, Row, apply

_TOLD = ("settings", "document_sources", "document_taxes", "entry_rates")
_NOTHING = Delta([], [])
_STANDING = (
    "NOT EXISTS (SELECT 1 FROM entries WHERE reverses = lines.entry)"
    " AND (SELECT reverses FROM entries WHERE id = lines.entry) IS NULL"
)


@dataclass(frozen=True)
class Trace:
    """What a posted import left beside its entries."""

    tables: dict[str, Delta]
    accounts: list[tuple[Account | None, Account | None]]
    parties: list[int]
    relied: list[str]

    @classmethod
    def of(cls, plan: Plan[Booked]) -> "Trace":
        tables = plan.differences.tables
        return cls(
            {table: tables[table] for table in (*MEMORY, *_TOLD) if table in tables},
            [(each.before, each.after) for each in plan.changes.accounts],
            [row[0] for row in tables.get("parties", _NOTHING).added],
            plan.result.relied,
        )

    def added(self, table: str) -> list[Row]:
        return self.tables.get(table, _NOTHING).added


class Reversal:
    """`traces` are those of the imports that stand, by their batches: this one's, and all later ones'."""

    def __init__(self, ledger: Ledger, invoices: Invoices, batch: str, traces: Mapping[str, Trace]) -> None:
        self._ledger, self._store, self._db = ledger, ledger.store, ledger.store.db
        self._batch, self._trace, self._holder = batch, traces[batch], holder_of(batch)
        self._others = {case: trace for case, trace in traces.items() if case != batch}
        query = "SELECT document FROM import_documents WHERE import = ? AND own"
        self._documents = invoices.items(self._store.column(query, self._holder))
        self._ids = json.dumps(list(self._documents))
        self._notes: list[Note] = []

    def run(self) -> list[Note]:
        """What stays, and what else a signer should know."""
        posted = self._entries()
        self._expect_no_later_import()
        self._expect_unpaid(posted)
        self._expect_no_later_list()
        self._post(posted)
        self._forget(posted)
        self._restore_chart()
        self._ledger.parties.withdraw(set(self._trace.parties) - self._in_use("party", "parties"))
        self._ledger.currencies.follow()
        return self._notes

    def _entries(self) -> list[Posted]:
        """Its own that stand, and the corrections that were made to them."""
        ledger, standing = self._ledger, [key for key, each in self._documents.items() if not each.cancelled]
        found = {each.id: each for each in ledger.entries(origin=self._batch)}
        keys = [*map(entry_key, standing), *made_with(self._store, standing)]
        keys += [row[0] for row in self._trace.added("journal_twins")]  # left out for a payment, and posted since
        found |= {each.id: each for each in ledger.read(keys).values()}
        own = set(found)
        query = "SELECT key FROM entries WHERE key > ?1 AND key < ?1 || '~'"
        taxed = {f"{TAX_CORRECTION}{entry_key(document)}" for document in standing}
        keys = [key for key in self._store.column(query, TAX_CORRECTION) if key.rpartition("#")[0] in taxed]
        for stem in (RECLASSIFY, UNDO):
            keys += [key for key in self._store.column(query, stem) if _adjusted(key.removeprefix(stem)) in own]
        found |= {each.id: each for each in ledger.read(keys).values() if not each.entry.reverses}
        undone = set(self._store.column("SELECT reverses FROM entries WHERE reverses IS NOT NULL"))
        # A close reverses a duplicate's document and the journal's entry for it in one adjustment.
        query = (
            "SELECT journal.id FROM documents_in_journal CROSS JOIN entries AS own ON own.key = ? || document"
            " CROSS JOIN entries AS undone ON undone.reverses = own.id AND undone.kind = 'adjustment'"
            " CROSS JOIN entries AS journal ON journal.key = entry"
        )
        undone.update(self._store.column(query, DOCUMENT))
        self._notes += counted(
            "{count} later correction of its entries is reversed with it.",
            "{count} later corrections of its entries are reversed with it.",
            len(found.keys() - own - undone),
        )
        return [found[number] for number in sorted(found.keys() - undone)]

    def _expect_no_later_import(self) -> None:
        query = f"SELECT DISTINCT import FROM import_documents WHERE document {AMONG} AND import != ?"
        holders = self._store.column(query, self._ids, self._holder)
        contents = {row[4] for row in self._trace.added("imported_entries")}
        later = [
            case
            for case, trace in self._others.items()
            if holder_of(case) in holders
            or not contents.isdisjoint(trace.relied)
            or any(row[0] in self._documents for row in trace.added("documents_in_journal"))
            or any({*trace.tables.get(table, _NOTHING).removed} & {*self._trace.added(table)} for table in MEMORY)
        ]
        if later:
            raise self._refusal(
                Note(
                    "A later import has the same entries or documents, or builds on them. Reverse {cases} first.",
                    cases=", ".join(later),
                )
            )
        query = f"SELECT id FROM imports WHERE id {AMONG} AND taken_back_at IS NULL"
        if lists := self._store.column(query, json.dumps(holders)):
            raise self._refusal(
                Note(
                    "A later list has its invoices or bills too. Take back import {numbers} first.",
                    numbers=", ".join(map(str, lists)),
                )
            )

    def _expect_unpaid(self, posted: list[Posted]) -> None:
        query = (
            "SELECT document, origin FROM lines CROSS JOIN entries ON id = entry"
            f" WHERE document {AMONG} AND entry NOT {AMONG} AND {_STANDING}"
        )
        found = self._db.execute(query, [self._ids, json.dumps([each.id for each in posted])]).fetchall()
        if found:
            raise self._refusal(
                Note(
                    "Payments or credit are posted to {names} ({count} in all). Reverse those first, in {cases}.",
                    **self._naming(found),
                )
            )
        query = f"SELECT document, 'P-' || case_number FROM payment_shares WHERE document {AMONG}"
        if found := self._db.execute(query, [self._ids]).fetchall():
            raise self._refusal(
                Note(
                    "Payments are matched to {names} ({count} in all). Undo those matches first: {cases}.",
                    **self._naming(found),
                )
            )

    def _expect_no_later_list(self) -> None:
        """Invoices and bills that came later may have taken over its lines."""
        if not (taken := [row[0] for table in MEMORY for row in self._changed_since(table)]):
            return
        query = (
            "SELECT number, coalesce((SELECT max(import) FROM import_documents WHERE document = id AND own), 0)"
            f" FROM standing_documents WHERE id IN (SELECT document FROM carried_lines WHERE line ->> 0 {AMONG}"
            "  UNION SELECT document FROM entries CROSS JOIN lines ON entry = entries.id WHERE key GLOB ?"
            f"  AND CAST(substr(key, length(? || document) + 2) AS INTEGER) {AMONG})"
        )
        found = self._db.execute(query, [json.dumps(taken), f"{LINK}*", LINK, json.dumps(taken)]).fetchall()
        raise self._refusal(
            Note(
                "Later invoices or bills were set against its entries: {names}. Take back import {numbers} first.",
                names=", ".join(number for number, _ in found[:NAMED]) or "—",
                numbers=", ".join(sorted({str(number) for _, number in found})) or "—",
            )
        )

    def _post(self, posted: list[Posted]) -> None:
        ledger, first_open = self._ledger, cache(self._ledger.periods.first_open)
        entries = [reversal_of(each, first_open(each.entry.date)) for each in reversed(posted)]
        try:
            note_undone(self._store, ledger.post(Translator(ledger).complete(entries)))
        except InputError as problem:
            raise self._refusal(Note.of(problem)) from None
        if late := [each.entry.date for each in posted if first_open(each.entry.date) != each.entry.date]:
            self._notes.append(
                Note(
                    "{count} entry is in a closed month, whose figures stay. It is reversed on {day}.",
                    "{count} entries are in closed months, whose figures stay. They are reversed on {day}.",
                    count=len(late),
                    day=first_open(late[0]),
                )
            )

    def _forget(self, posted: list[Posted]) -> None:
        """What files told of documents stays where someone has changed it since, or a correction rests on it."""
        undoing = {table: Delta(*reversed(self._trace.tables.get(table, _NOTHING))) for table in MEMORY}
        for table in _TOLD:
            stays = {row[0] for row in self._changed_since(table)}
            for row in self._trace.added(table):
                if table == "settings" and row[0] != LISTS:
                    stays.add(row[0])
                elif table == "document_taxes":
                    corrections = self._ledger.standing(TAX_CORRECTION + entry_key(row[0]))
                    stays |= {row[0]} if row[0] in self._documents or corrections else set()
            removed, added = (
                [r for r in rows if r[0] not in stays] for rows in self._trace.tables.get(table, _NOTHING)
            )
            undoing[table] = Delta(added, removed)
        apply(self._store, undoing)
        # Those that it took over from a list may have come with lines of an earlier journal.
        Overlap(self._ledger).give_back(self._documents, (each.entry for each in posted if not each.origin))
        forget_documents(self._store, self._documents)
        self._db.execute("DELETE FROM import_documents WHERE import = ?", [self._holder])

    def _restore_chart(self) -> None:
        chart, locked = self._ledger.chart, self._ledger.periods.last_locked()
        now, closed = {each.id: each for each in chart.current()}, chart.booked(locked)
        used = self._in_use("account", "ledger_accounts") | {*self._store.setting(VAT_ACCOUNTS, {}).values()}
        used |= {after.id for trace in self._others.values() for _, after in trace.accounts if after}
        own = [(before, after) for before, after in self._trace.accounts if after and not after.id.startswith(BUILT_IN)]
        added = [after for before, after in own if not before and after.id in now]
        changed = [(before, after) for before, after in own if before and after.id in now]
        back = [before for before, after in changed if now[after.id] == after and after.id not in closed]
        chart.add(back)
        chart.withdraw(each.id for each in added if each.id not in used)
        self._notes += naming(
            "These accounts stay, because other work or a closed month uses them: {names} ({count} in all).",
            [each.name for each in added if each.id in used],
        ) + naming(
            "These accounts keep their names and uses, because a closed month or a later import rests on them: {names}"
            " ({count} in all).",
            [now[after.id].name for before, after in changed if before not in back],
        )

    def _in_use(self, column: str, table: str) -> set[object]:
        """The accounts or the parties that something names which was not taken back."""
        used = {*self._store.column(f"SELECT DISTINCT {column} FROM lines WHERE entry NOT IN {UNDONE}")}
        query = (
            'SELECT own.name, "from" FROM main.sqlite_master AS own, pragma_foreign_key_list(own.name)'
            " WHERE own.type = 'table' AND own.name != 'lines' AND \"table\" = ?"
        )
        for other, name in self._db.execute(query, [table]).fetchall():
            source = "standing_documents" if other == "documents" else other
            used.update(self._store.column(f'SELECT DISTINCT "{name}" FROM {source}'))
        return used

    def _changed_since(self, table: str) -> set[Row]:
        added = set(self._trace.added(table))
        return added and added.difference(self._db.execute(f"SELECT * FROM {table}"))

    def _naming(self, found: Iterable[tuple[int, str]]) -> dict[str, object]:
        documents, cases = (list(dict.fromkeys(each)) for each in zip(*found, strict=True))
        names = ", ".join(self._documents[each].number for each in documents[:NAMED])
        return {"names": names, "count": len(documents), "cases": ", ".join(filter(None, cases[:NAMED])) or "—"}

    def _refusal(self, cause: Note) -> RefusedError:
        return RefusedError("{case} cannot be reversed. {cause}", case=self._batch, cause=cause)


def _adjusted(name: str) -> int:
    """The entry that an adjustment's key names."""
    number = name.partition(".")[0].partition("#")[0]
    return int(number) if number.isdecimal() else 0
