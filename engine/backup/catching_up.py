"""Doing again, in a restored workspace, what the tombstones say was done after its backup."""

import json
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any

from engine.backup import tombstones
from engine.books.close.data import SIGNED
from engine.people.person import Person
from engine.privacy.acts import Reason
from engine.privacy.reach import AMONG, OUTBOX_FILE
from engine.replies import steps
from engine.store import Store
from engine.workflow.cases import Cases
from engine.workflow.table import ERASED
from engine.workspace import Workspace


def skip_numbers(store: Store, issued: dict[str, int], outbox: Path) -> None:
    """A number given twice would overwrite a reply in the outbox, and mean two things to an auditor."""
    files = (OUTBOX_FILE.match(path.name) for path in outbox.glob("*"))
    seen = [issued, tombstones.issued(store), *(stone.issued for stone in tombstones.stored(store))]
    seen += [{"cases": int(number)} for file in files if file and len(number := file[1].rpartition("-")[2]) < 10]
    for table in ("cases", "subjects"):
        store.db.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
        store.db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, max(s.get(table, 0) for s in seen)])


def erase_again(workspace: Workspace, by: Person) -> tuple[int, int]:
    """How many cases and customers went. Each ground makes one erasure, with its own record and act."""
    store, stones = workspace.store, list(tombstones.stored(workspace.store))
    grounds = {stone.token: stone.ground for stone in stones if stone.kind == "erased"}
    for stone in reversed(stones):
        if stone.kind == "merged" and stone.into in grounds:
            grounds.setdefault(stone.token, grounds[stone.into])
    owners = dict(store.db.execute("SELECT number, subject FROM cases WHERE state != ?", [ERASED]))
    cases: dict[Reason, list[int]] = defaultdict(list)
    subjects: dict[Reason, list[int]] = defaultdict(list)
    for token, number in tombstones.numbers(store, "cases").items():
        if token in grounds and number in owners:
            cases[grounds[token]].append(number)
    for token, number in tombstones.numbers(store, "subjects").items():
        if token in grounds:
            subjects[grounds[token]].append(number)
    going = [number for numbers in subjects.values() for number in numbers]
    # An erasure is refused under a hold, so these holds had been released by then.
    freed = {*going, *(owners[number] for numbers in cases.values() for number in numbers)}
    for hold in workspace.holds.listing(by):
        if hold.subject in freed:
            workspace.holds.release(by, hold.id)
    # A case that is not erased with its customer had been assigned to another by then.
    store.db.execute(f"UPDATE cases SET subject = NULL WHERE subject {AMONG}", [json.dumps(going)])
    for ground in sorted({*cases, *subjects}):
        workspace.erasure.destroy(by, ground, cases[ground], subjects[ground])
    return sum(map(len, cases.values())), len(going)


def hold_answered(workspace: Workspace, by: Person) -> tuple[str, ...]:
    """Stops each case whose reply was handed over later. A message with no case here is stopped if it comes again."""
    store, cases = workspace.store, workspace.replies.cases
    numbers, held = tombstones.numbers(store, "cases"), []
    for stone in tombstones.stored(store):
        if stone.kind != "handed_over":
            continue
        if stone.token not in numbers:
            store.db.execute("INSERT OR IGNORE INTO answered VALUES (?)", [stone.message])
        elif not cases.is_erased(case_id := f"{cases.workflow.prefix}-{numbers[stone.token]}"):
            case = cases.get(case_id)
            if outcome := steps.after_restore(case, stone.effect):
                held.append(cases.commit(case, by.name, "restore_hold", outcome).id)
    return tuple(held)


def note_postings(workspace: Workspace) -> None:
    """The ledger went back with the rest, so it cannot hold a payment twice. Books that took an export of it can."""
    if _note_lost(workspace.batches.cases, "posted", {"posted", "verified", "unverified"}):
        workspace.batches.void_waiting("restored")
    if _note_lost(workspace.closes.cases, "closed", SIGNED):
        workspace.closes.void_waiting("restored")


def _note_lost(cases: Cases[Any], kind: str, signed: Collection[str]) -> bool:
    """Keeps the marks of cases that were signed after the backup, and says whether there were any."""
    store = cases.store
    numbers, kept = tombstones.numbers(store, "cases"), cases.ids(signed)
    lost = [
        stone
        for stone in tombstones.stored(store)
        if stone.kind == kind and f"{cases.workflow.prefix}-{numbers.get(stone.token)}" not in kept
    ]
    marks = ([mark] for stone in lost for mark in stone.marks.split(","))
    store.db.conn.executemany("INSERT OR IGNORE INTO posted_before VALUES (?)", marks)
    return bool(lost)
