"""Doing again, in a restored workspace, what the tombstones say was done after its backup."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from engine.base import Person, StorageError
from engine.core import rights, tombstones
from engine.core.tombstones import Reason
from engine.core.workflow import ERASED
from engine.privacy.purge import OUTBOX_FILE
from engine.store import Store
from engine.workspace import Workspace


def skip_numbers(store: Store, issued: dict[str, int], outbox: Path) -> None:
    """A number given twice would overwrite a reply in the outbox, and mean two things to an auditor."""
    files = (OUTBOX_FILE.match(path.name) for path in outbox.glob("*"))
    seen = [issued, tombstones.issued(store), *(stone.issued for stone in tombstones.stored(store))]
    seen += [{"cases": int(number)} for file in files if file and len(number := file[1].rpartition("-")[2]) < 10]
    for table in ("cases", "subjects"):
        store.db.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
        store.db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, max(s.get(table, 0) for s in seen)])


def erase_again(workspace: Workspace, by: Person, customers: Mapping[str, int]) -> tuple[int, int]:
    """How many cases and customers went. Each ground makes one erasure, with its own record and act."""
    store, stones = workspace.store, list(tombstones.stored(workspace.store))
    grounds = {stone.token: stone.ground for stone in stones if stone.kind == "erased"}
    for stone in reversed(stones):
        if stone.kind == "merged" and stone.into in grounds:
            grounds.setdefault(stone.token, grounds[stone.into])
    owners = dict(store.db.execute("SELECT number, subject FROM cases WHERE state != ?", [ERASED]))
    cases: dict[Reason, list[int]] = defaultdict(list)
    customer_ids: dict[Reason, list[int]] = defaultdict(list)
    for token, number in tombstones.numbers(store, "cases").items():
        if token in grounds and number in owners:
            cases[grounds[token]].append(number)
    for stone in stones:  # also of a case that the backup does not hold
        if stone.kind == "erased" and stone.message:
            day, case = stone.marks.split(",")
            tombstones.remember_erased(store, stone.message, day, int(case), stone.ground)
    for token, number in customers.items():
        if token in grounds:
            customer_ids[grounds[token]].append(number)
    taken = {number for numbers in cases.values() for number in numbers}
    for ground, going in customer_ids.items():
        # Cases that the erasure never saw, since an earlier restore had taken them out of the workspace.
        others = {number: owner for number, owner in owners.items() if owner in going and number not in taken}
        if ground == "retention":
            going[:] = [customer_id for customer_id in going if customer_id not in others.values()]
        else:
            cases[ground] += others
    for ground in sorted({*cases, *customer_ids}):
        if cases[ground] or customer_ids[ground]:
            workspace.erasure.destroy(by, ground, cases[ground], customer_ids[ground], again=True)
    return sum(map(len, cases.values())), sum(map(len, customer_ids.values()))


def tell_workflows(workspace: Workspace, by: Person) -> tuple[str, ...]:
    """Gives each workflow its own tombstones. Returns the cases that they stopped for a person."""
    stones, numbers = list(tombstones.stored(workspace.store)), tombstones.numbers(workspace.store, "cases")
    known = {"erased", "merged", *rights.KINDS}.union(*(each.tombstones for each in workspace.workflows))
    if any(stone.kind not in known for stone in stones):
        raise StorageError("This workspace was saved by a newer version of Countersign. Update the app to open it.")
    held: list[str] = []
    for each in workspace.workflows:
        own = [(numbers.get(stone.token), stone) for stone in stones if stone.kind in each.tombstones]
        held += each.after_restore(by, [(f"{each.workflow.prefix}-{n}" if n else None, stone) for n, stone in own])
    return tuple(held)
