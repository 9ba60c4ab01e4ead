"""Doing again, in a restored workspace, what the tombstones say was done after its backup."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engine.base import Person, StorageError
from engine.core import rights, tombstones
from engine.core.rights import BELONGINGS, CASES, CONTACTS, State
from engine.core.tombstones import Reason, Tombstone
from engine.core.workflow import ERASED
from engine.customers.register import join
from engine.privacy.purge import OUTBOX_FILE
from engine.proof.checkpoints import Keys
from engine.store import Store
from engine.workspace import Workspace


@dataclass
class Replay:
    workspace: Workspace
    by: Person
    stones: Sequence[Tombstone]  # those that the backup does not hold, oldest first
    wording: Mapping[str, str]  # evidence and reasons by their time, if the former database could be read
    counts: Counter[str] = field(default_factory=Counter)
    customers: dict[str, int] = field(default_factory=dict)  # their numbers here, by token
    need_code: list[str] = field(default_factory=list)  # users whose password must be set with the code again
    new_log_key: bool = False

    def latest(self, kind: str) -> dict[str, State]:
        """By token, in the order of their last change."""
        found: dict[str, Tombstone] = {}
        for stone in self.stones:
            if stone.kind == kind:
                found.pop(stone.token, None)
                found[stone.token] = stone
        return {token: tombstones.state_in(self.workspace.store, stone) for token, stone in found.items()}

    def record(self, step: str, verdict: str, **details: object) -> None:
        self.workspace.audit_log.record(self.by.name, step, verdict, details=details, signer=self.by)


def users(replay: Replay) -> None:
    workspace = replay.workspace
    before = workspace.log_reader.length()
    for state in replay.latest("user").values():
        if not workspace.users.reinstate(replay.by, state):
            replay.need_code.append(state["name"])
    records = workspace.audit_log.records(limit=workspace.log_reader.length() - before)
    replay.counts["users"] = len({record.details["user"] for record in records})


def log_key(replay: Replay) -> None:
    store, keys = replay.workspace.store, Keys(replay.workspace.core)
    for state in replay.latest("log_key").values():
        opened = filter(None, (tombstones.unseal(key, state["sealed"]) for key in store.keys))
        later = json.loads(next(opened, "null"))
        if not later or later != store.setting(rights.AUDIT_KEY):
            keys.replace(replay.by, later)
            replay.new_log_key = not later


def addresses(replay: Replay) -> None:
    for state in replay.latest("address").values():
        replay.workspace.store.db.execute("REPLACE INTO shared_addresses (mark, shared) VALUES (:mark, :shared)", state)
        replay.record("shared_address", "done", mark=state["mark"], shared=bool(state["shared"]))


def customers(replay: Replay) -> None:
    register = _Register(replay)
    for token in register.states:
        register.claim(token)
    register.merge()
    register.release()
    kept = {register.numbers[token]: state for token, state in register.states.items() if token in register.numbers}
    for customer_id, state in kept.items():
        _withdraw(replay, customer_id, state)
        _hold(replay, customer_id, state)
        if state["withdrawals"] or state["holds"]:
            known = {mark for each in CONTACTS for mark, _ in each.marks(replay.workspace.store, customer_id)}
            marks = [[mark, customer_id] for mark in state["contacts"] if mark not in known]
            replay.workspace.store.db.conn.executemany("REPLACE INTO contact_marks VALUES (?, ?)", marks)
    for customer_id in kept:
        replay.workspace.consents.enforce(replay.by, customer_id)


class _Register:
    """Who is who: the backup's customers, brought to what staff have since said of them."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.store, self.states = replay, replay.workspace.store, replay.latest("customer")
        self.numbers = replay.customers = tombstones.numbers(self.store, "subjects")
        self.erased = {stone.token for stone in replay.stones if stone.kind == "erased"}
        self.merged = {stone.token for stone in replay.stones if stone.kind == "merged"}
        self.rows = {
            mark: (each, rowid) for each in BELONGINGS if each.unique for mark, rowid in each.marks(self.store)
        }

    def claim(self, token: str) -> None:
        """What this customer had is theirs. One whom the backup does not hold is added if there is a reason."""
        state = self.states[token]
        theirs = [mark for mark in state["belongings"] if mark in self.rows]
        if token in self.merged or not (theirs or state["withdrawals"] or state["holds"]):
            return
        customer_id, db = self._number(token), self.store.db
        for mark in theirs:
            each, rowid = self.rows[mark]
            (owner,) = db.execute(f"SELECT subject FROM {each.table} WHERE rowid = ?", [rowid]).fetchone()
            if each is CASES:
                self._file(rowid, owner, customer_id, state["links"].get(mark))
            elif owner == customer_id:
                continue
            elif each in CONTACTS and self._kept(other := self._token(owner), mark):
                self._join(other, customer_id)  # merged since, or one person with a record on each side of a restore
            else:
                db.execute(f"UPDATE {each.table} SET subject = ? WHERE rowid = ?", [customer_id, rowid])

    def merge(self) -> None:
        """After the claims, since part of a merged record may have been split off again."""
        for stone in self.replay.stones:
            if stone.kind == "merged" and stone.token in self.numbers and stone.into in {*self.numbers, *self.states}:
                self._join(stone.token, self._number(stone.into))

    def release(self) -> None:
        """A contact, name or consent that was taken off a record, and that nobody claimed, goes."""
        for token in self.states.keys() & self.numbers.keys():
            for each in (each for each in BELONGINGS if each is not CASES):
                for mark, rowid in each.marks(self.store, self.numbers[token]):
                    if mark not in self.states[token]["belongings"]:
                        self.store.db.execute(f"DELETE FROM {each.table} WHERE rowid = ?", [rowid])

    def _file(self, number: int, owner: int | None, customer_id: int, link: str | None) -> None:
        links = self.replay.workspace.links
        if links.cases.is_erased(links.case_id(number)):
            return
        if link:
            self.store.db.execute("UPDATE case_senders SET link = ? WHERE case_number = ?", [link, number])
        if owner != customer_id:
            links.move(self.replay.by, number, customer_id)
            self.replay.counts["refiled"] += 1

    def _kept(self, token: str, mark: str) -> bool:
        """Whether nothing since the backup has parted this customer from that contact."""
        later = (stone for stone in self.replay.stones if stone.kind == "customer" and stone.token == token)
        states = (tombstones.state_in(self.store, stone) for stone in later)
        return token not in self.erased and all(mark in state["belongings"] for state in states)

    def _token(self, customer_id: int) -> str:
        return next(token for token, number in self.numbers.items() if number == customer_id)

    def _number(self, token: str) -> int:
        """Their own, unless a restore that knew no tombstones has given it to someone else."""
        if token not in self.numbers:
            insert = "INSERT INTO subjects SELECT iif(:number IN (SELECT id FROM subjects), NULL, :number), :created_at"
            self.numbers[token] = int(self.store.db.execute(insert, self.states[token]).lastrowid)
            self.replay.record("customer_add", "done", customer=self.numbers[token], names=0, contacts=0)
        return self.numbers[token]

    def _join(self, duplicate: str, into: int) -> None:
        number = self.numbers.pop(duplicate)
        join(self.store.db, number, into)
        self.replay.record("customer_merge", "done", customer=into, duplicate=number)


def _withdraw(replay: Replay, customer_id: int, state: State) -> None:
    db = replay.workspace.store.db
    query = "SELECT recorded_at FROM consents WHERE subject = ? AND kind = 'withdrawn'"
    known = Counter(at for (at,) in db.execute(query, [customer_id]))  # a copy has the time of its original
    for line in state["withdrawals"]:
        known[line["recorded_at"]] -= 1
        if known[line["recorded_at"]] < 0:
            added = db.execute(
                "INSERT INTO consents (subject, kind, purpose, evidence, day, recorded_by, recorded_at)"
                " VALUES (:subject, 'withdrawn', '', :evidence, :day, :recorded_by, :recorded_at)",
                line | {"subject": customer_id, "evidence": replay.wording.get(line["recorded_at"], "")},
            ).lastrowid
            replay.record("consent", "withdrawn", customer=customer_id, line=added)
            replay.counts["withdrawals"] += 1


def _hold(replay: Replay, customer_id: int, state: State) -> None:
    """A hold in the backup stays though it was released since, which an admin can do again."""
    db = replay.workspace.store.db
    known = {at for (at,) in db.execute("SELECT placed_at FROM legal_holds WHERE subject = ?", [customer_id])}
    for hold in (hold for hold in state["holds"] if hold["placed_at"] not in known):
        added = db.execute(
            "INSERT INTO legal_holds SELECT iif(:id IN (SELECT id FROM legal_holds), NULL, :id), :subject, :reason,"
            " :placed_by, :placed_at",
            hold | {"subject": customer_id, "reason": replay.wording.get(hold["placed_at"], "")},
        ).lastrowid
        replay.record("legal_hold", "placed", customer=customer_id, hold=added)
        replay.counts["holds"] += 1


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


# For each of `rights.KINDS`. Users come first, since the rest may name one who was added later.
REINSTATE: dict[str, Callable[[Replay], None]] = {
    "user": users,
    "log_key": log_key,
    "address": addresses,
    "customer": customers,
}
