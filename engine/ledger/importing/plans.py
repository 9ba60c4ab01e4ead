"""An import or its reversal is worked out on a copy of the books, so that the write lock is held only to copy rows."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from typing import Generic, TypeVar

from engine.base import ConflictError, Note
from engine.core import Core
from engine.ledger.currencies import CHOSEN, OWN
from engine.ledger.importing.changes import Changes, Comparison, booked
from engine.ledger.importing.quickbooks_lists import SETTING as LISTS
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger
from engine.ledger.names import fold
from engine.ledger.vat_accounts import SETTING as VAT_ACCOUNTS
from engine.store.connection import AMONG
from engine.store.long_work import expect_books_free
from engine.store.rehearsal import Differences, apply, rehearsing

# What imports remember of each other. A reversal puts these rows back exactly as they were.
MEMORY = ("imported_entries", "loose_lines", "carried_lines", "documents_in_journal", "marked_paid", "journal_twins")
_TOLD = ("document_sources", "document_taxes", "entry_rates", "import_documents")
_TABLES = {
    **dict.fromkeys(("settings", "ledger_accounts", "parties"), ""),
    **{"documents": "id", "lines": "entry", "entries": "id"},
    **dict.fromkeys((*MEMORY, *_TOLD, "documents_taken_back", "entries_taken_back"), ""),
}
_SETTINGS = json.dumps([OWN, CHOSEN, LISTS, VAT_ACCOUNTS])
_UNSIGNED = "-"
TRIES = 4

T = TypeVar("T")


@dataclass(frozen=True)
class Plan(Generic[T]):
    result: T
    changes: Changes
    entries: list[str]  # as they are signed
    differences: Differences
    grounds: object

    def unlike(self, changes: Changes, entries: Sequence[str]) -> Note | None:
        """How it differs from what a signer read. Accounts that a colleague has added meanwhile are no difference."""
        if doubt := next((each for each in self.changes.doubts if each not in changes.doubts), None):
            return doubt
        if len(self.entries) != len(entries):
            return Note(
                "Entries that it would post now: {now}, in place of {then}.", now=len(self.entries), then=len(entries)
            )
        if (place := next(differing(entries, self.entries), None)) is not None:
            entry = json.loads(entries[place])
            return Note(
                "Its entry of {day} would now be booked otherwise: {memo}.",
                day=date.fromisoformat(entry["date"]),
                memo=entry.get("memo", "—")[:100],
            )
        now, then = ({(e.before, e.after): e for e in each.accounts} for each in (self.changes, changes))
        others = [each for pair, each in now.items() if pair not in then]
        others += [each for pair, each in then.items() if pair not in now and each.before]
        if others:
            return Note("It would now do something else to account {account}.", account=others[0].account.id)
        return None


def differing(signed: Sequence[str], found: Sequence[str]) -> Iterator[int]:
    """The places of entries that differ. A name is the same in whatever spelling the books first had it."""
    return (at for at, (a, b) in enumerate(zip(signed, found, strict=False)) if a != b and fold(a) != fold(b))


def rehearse(core: Core, work: Callable[[Ledger, Invoices], T], origin: str = "") -> Plan[T]:
    """`work` changes the books that it is given, and fails wherever it would on the real ones."""
    with rehearsing(core.store, _TABLES) as copy:
        expect_books_free(copy)
        ledger = Ledger(copy)
        found, comparison = grounds(ledger), Comparison(ledger)
        result = work(ledger, Invoices(replace(core, store=copy), ledger))
        mark = "UPDATE entries SET origin = ? WHERE id > ?"
        copy.db.execute(mark, [_UNSIGNED, comparison.last_entry])
        entries = booked(copy, _UNSIGNED)
        copy.db.execute(mark, [origin, comparison.last_entry])
        return Plan(result, comparison.changes(), entries, copy.differences(), found)


def grounds(ledger: Ledger) -> object:
    """Changes with all that a plan rests on. A row that changes in place does so beside a new entry."""
    store = ledger.store
    counts = [store.value(f"SELECT count(*) FROM {table}") for table in ("parties", *MEMORY, *_TOLD)]
    settings = store.db.execute(f"SELECT * FROM settings WHERE name {AMONG} ORDER BY name", [_SETTINGS]).fetchall()
    return ledger.fingerprint(), counts, settings, ledger.currencies.rates()


@contextmanager
def holding(ledger: Ledger, make: Callable[[], Plan[T]], plan: Plan[T] | None = None) -> Iterator[Plan[T]]:
    """A transaction, with a plan that is true in it: this one, or a new one if the books have changed."""
    for _ in range(TRIES):
        plan = plan or make()
        with ledger.store.bulk():
            if plan.grounds == grounds(ledger):
                yield plan
                return
        plan = None
    raise ConflictError("The books kept changing while this was worked out, so nothing was done. Try again.")


def carry_out(ledger: Ledger, plan: Plan[T]) -> None:
    """Call within `holding`. The database's triggers check each entry once more."""
    expect_books_free(ledger.store)
    if plan.changes.months or plan.changes.accounts:
        ledger.periods.expect_not_closing(date.min if plan.changes.accounts else plan.changes.months[0].month)
    apply(ledger.store, *plan.differences)
