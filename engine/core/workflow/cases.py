"""Cases on disk. Every change of one commits with its audit record."""

import json
import re
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic

from engine.base import ConflictError, InputError, Person, RefusedError
from engine.core.audit_log import AuditEvent, AuditLog, keyed_hash
from engine.core.workflow.definition import ERASED, Case, D, Effort, Outcome, Workflow
from engine.store import Store
from engine.store.connection import AMONG

_AMONG = (
    "FROM cases INDEXED BY cases_listed"
    " WHERE workflow = ? AND state IN (SELECT value FROM json_each(?)) AND ? IN ('', queue)"
)


@dataclass(frozen=True)
class Row:
    """What a list shows of a case, read without its content."""

    id: str
    state: str
    priority: int
    title: str
    reasons: tuple[str, ...]
    created_by: str
    created_at: datetime
    updated_at: datetime
    party: str = ""


class Cases(Generic[D]):
    def __init__(self, store: Store, audit_log: AuditLog, workflow: Workflow[D]) -> None:
        self.store, self.audit_log, self.workflow = store, audit_log, workflow

    def open(self, by: Person, step: str, outcome: Outcome[D], idempotency: str | None = None) -> Case[D]:
        with self.store.transaction():
            return self.get(self.open_many(by.name, step, [(outcome, idempotency)])[0].id)

    def open_many(self, actor: str, step: str, outcomes: Iterable[tuple[Outcome[D], str | None]]) -> list[Case[D]]:
        """All of them or none. Each outcome comes with its idempotency key."""
        opened, events, moment, unspent = [], [], self.audit_log.clock.latest(), Effort()
        with self.store.transaction() as db:
            for outcome, idempotency in outcomes:
                key, columns = secrets.token_bytes(32), self._columns(outcome, unspent, ())
                number = db.execute(
                    "INSERT INTO cases (workflow, state, revision, priority, queue, idempotency, created_by,"
                    " created_at, updated_at, title, reasons, editors, spent, key, data, data_version) VALUES"
                    " (:workflow, :state, 1, :priority, :queue, :idempotency, :by, :now, :now, :title, :reasons,"
                    " :editors, :spent, :key, :data, :version)",
                    columns
                    | {"workflow": self.workflow.name, "idempotency": idempotency, "by": actor, "key": key}
                    | {"now": moment.isoformat()},
                ).lastrowid
                case = Case(
                    id=self._id(number),
                    number=number or 0,
                    state=outcome.state,
                    priority=columns["priority"],
                    created_by=actor,
                    created_at=moment,
                    updated_at=moment,
                    reasons=outcome.reasons,
                    key=key,
                    data=outcome.data,
                )
                if outcome.on_commit:
                    outcome.on_commit()
                opened.append(case)
                events.append(self._event(case, actor, step, outcome))
            self.audit_log.append(events)
        return opened

    def first_with(self, idempotency: str) -> str | None:
        """The case that an earlier copy of the same input opened, erased or not."""
        number = self.store.value("SELECT min(number) FROM cases WHERE idempotency = ?", idempotency)
        return self._id(number) if number else None

    def is_erased(self, case_id: str) -> bool:
        return bool(self.store.value("SELECT state FROM cases WHERE number = ?", case_id.rpartition("-")[2]) == ERASED)

    def get(self, case_id: str) -> Case[D]:
        match = re.fullmatch(rf"{self.workflow.prefix}-([0-9]{{1,15}})", case_id.strip(), re.IGNORECASE)
        query = "SELECT * FROM cases WHERE number = ? AND workflow = ?"
        rows = list(self.store.db.query(query, [int(match[1]), self.workflow.name])) if match else []
        if not rows:
            raise InputError("There is no such case. A case number looks like {example}.", example=self._id(17))
        row = rows[0]
        if row["state"] == ERASED:
            raise RefusedError("Case {case} has been erased.", case=self._id(row["number"]))
        return self._case(row)

    def many(self, ids: Iterable[str]) -> list[Case[D]]:
        """In the order given, without erased cases and those of other workflows."""
        query = (
            "SELECT cases.* FROM json_each(?) AS wanted CROSS JOIN cases ON number = wanted.value"
            " WHERE workflow = ? AND state != ? ORDER BY wanted.key"
        )
        numbers = json.dumps([int(each.rpartition("-")[2]) for each in ids])
        return [self._case(row) for row in self.store.db.query(query, [numbers, self.workflow.name, ERASED])]

    def among(self, states: Collection[str], *, queue: str = "", limit: int = -1, offset: int = 0) -> list[Case[D]]:
        """Whole cases, the oldest first."""
        query = f"SELECT * FROM cases WHERE number IN (SELECT number {_AMONG} ORDER BY number LIMIT ? OFFSET ?)"
        found = self.store.db.query(f"{query} ORDER BY number", [*self._among(states, queue), limit, offset])
        return [self._case(row) for row in found]

    def rows(
        self, states: Collection[str], *, queue: str = "", newest_first: bool = False, limit: int = -1, offset: int = 0
    ) -> list[Row]:
        """The highest priority first, then the longest waiting; or, for ended cases, the newest first."""
        order = "number DESC" if newest_first else "priority DESC, number"
        query = f"SELECT number {_AMONG} ORDER BY {order} LIMIT ? OFFSET ?"
        return self.numbered(self.store.column(query, *self._among(states, queue), limit, offset))

    def numbered(self, numbers: Sequence[int]) -> list[Row]:
        """In the order given, without erased cases and those of other workflows."""
        query = (
            "SELECT number, state, priority, title, reasons, created_by, created_at, updated_at,"
            " coalesce(json_extract(data, ?), '') AS party"
            " FROM json_each(?) AS wanted CROSS JOIN cases ON number = wanted.value"
            " WHERE workflow = ? AND state != ? ORDER BY wanted.key"
        )
        found = self.store.db.query(query, [self.workflow.party, json.dumps(numbers), self.workflow.name, ERASED])
        return [Row(**self._summary(row), title=row["title"], party=row["party"]) for row in found]

    def ids(self, states: Collection[str], *, queue: str = "", author: str = "") -> set[str]:
        """`author` keeps the cases that this person opened or edited."""
        query, values = f"SELECT number {_AMONG}", self._among(states, queue)
        if author:
            query += " AND (created_by = ? OR ? IN (SELECT value FROM json_each(editors)))"
            values += [author, author]
        return {self._id(number) for (number,) in self.store.db.execute(query, values)}

    def count(self, states: Collection[str], queue: str = "") -> int:
        return int(self.store.db.execute(f"SELECT count(*) {_AMONG}", self._among(states, queue)).fetchone()[0])

    def counts(self, queue: str = "") -> dict[str, int]:
        query = "SELECT state, count(*) FROM cases WHERE workflow = ? AND ? IN ('', queue) GROUP BY state"
        return dict(self.store.db.execute(query, [self.workflow.name, queue]).fetchall())

    def about(self, customer_id: int) -> list[Case[D]]:
        query = "SELECT number FROM cases WHERE subject = ? AND workflow = ? AND state != ? ORDER BY number"
        return [self.get(self._id(n)) for n in self.store.column(query, customer_id, self.workflow.name, ERASED)]

    def parties(self, customer_id: int) -> list[tuple[int, str, str | None]]:
        """Numbers and states of this customer's cases; and of those that are linked to nobody, with their party."""
        query = (
            "SELECT number, state, iif(subject IS NULL, coalesce(data ->> ?, ''), NULL) FROM cases"
            " WHERE workflow = ? AND coalesce(subject, ?3) = ?3 AND state != ?"
        )
        return self.store.db.execute(query, [self.workflow.party, self.workflow.name, customer_id, ERASED]).fetchall()

    def extract(
        self, paths: Sequence[str], numbers: Collection[int] | None = None
    ) -> Iterator[tuple[int, int | None, list[Any]]]:
        """Of these cases or of all: the number, the customer and the values at these paths, without loading a case."""
        query = (
            f"SELECT number, subject, json_extract(data{', ?' * len(paths)}) FROM cases"
            f" WHERE workflow = ? AND state != ?{'' if numbers is None else f' AND number {AMONG}'}"
        )
        chosen = [] if numbers is None else [json.dumps([*numbers])]
        for number, customer_id, found in self.store.db.execute(query, [*paths, self.workflow.name, ERASED, *chosen]):
            yield number, customer_id, json.loads(found) if len(paths) > 1 else [found]

    def check(self, case: Case[D], action: str) -> None:
        if case.state not in self.workflow.actions[action].at:
            raise ConflictError("Case {case} is not waiting for this. Open it to see where it stands.", case=case.id)

    def act(self, case: Case[D], by: Person, action: str, outcome: Outcome[D], *, signed: bool = False) -> Case[D]:
        """A person's move. It gives the machine a fresh budget."""
        self.check(case, action)
        declared = self.workflow.actions[action]
        if outcome.state not in declared.to:
            raise RuntimeError(f"{action} may not lead to {outcome.state}")
        return self.commit(case, by.name, action, outcome, edits=declared.edits, signer=by if signed else None)

    def commit(
        self,
        case: Case[D],
        actor: str,
        step: str,
        outcome: Outcome[D],
        *,
        spent: Effort | None = None,
        edits: bool = False,
        signer: Person | None = None,
    ) -> Case[D]:
        with self.store.transaction():
            if not self._update(case, [outcome], spent, [actor] if edits else []):
                raise ConflictError("Case {case} has just been changed by someone else. Read it again.", case=case.id)
            self.audit_log.record(**self._event(case, actor, step, outcome, signer)._asdict())
            return self.get(case.id)

    def commit_many(self, actor: str, moves: Iterable[tuple[Case[D], Sequence[tuple[str, Outcome[D]]]]]) -> list[str]:
        """One transaction for many cases, each with one or more steps and their outcomes, and a record for each step.

        Returns the cases that were left alone, because they or their outcome's grounds changed after they were read.
        """
        left, events = [], []
        with self.store.transaction():
            for case, steps in moves:
                if self._update(case, [outcome for _, outcome in steps], None, []):
                    events += [self._event(case, actor, step, outcome) for step, outcome in steps]
                else:
                    left.append(case.id)
            self.audit_log.append(events)
        return left

    def upgrade(self) -> None:
        """Call at each opening, since SQL reads the stored data too. All cases or none; their revisions stay."""
        other = "SELECT number FROM cases WHERE workflow = ?1 AND data_version {} ?2"
        version, query = self.workflow.data_version, f"{other.format('<')} UNION ALL {other.format('>')}"
        if not (numbers := self.store.db.execute(query, [self.workflow.name, version]).fetchall()):
            return
        with self.store.transaction() as db:
            for (number,) in numbers:
                query = "SELECT state, data, data_version FROM cases WHERE number = ?"
                state, data, found = db.execute(query, [number]).fetchone()
                data = data if state == ERASED else self.workflow.load(data, found).model_dump_json()
                db.execute("UPDATE cases SET data = ?, data_version = ? WHERE number = ?", [data, version, number])

    def count_attempt(self, case: Case[D]) -> int:
        """How often the current step has been started, this time included."""
        with self.store.transaction():
            query = "UPDATE cases SET attempts = attempts + 1 WHERE number = ? RETURNING attempts"
            return int(self.store.db.execute(query, [case.number]).fetchall()[0][0])

    def _update(self, case: Case[D], outcomes: Sequence[Outcome[D]], spent: Effort | None, editor: list[str]) -> bool:
        if not all(outcome.precondition() for outcome in outcomes if outcome.precondition):
            return False
        moment = self.audit_log.clock.latest()
        changed = self.store.db.execute(
            "UPDATE cases SET state = :state, revision = revision + :steps, attempts = 0, priority = :priority,"
            " updated_at = :now, queue = :queue, title = :title, reasons = :reasons, editors = :editors,"
            " spent = :spent, data = :data, data_version = :version WHERE number = :number AND revision = :revision",
            self._columns(outcomes[-1], spent or Effort(), [*case.editors, *editor])
            | {"steps": len(outcomes), "now": moment.isoformat(), "number": case.number, "revision": case.revision},
        ).rowcount
        for outcome in outcomes if changed else ():
            if outcome.on_commit:
                outcome.on_commit()
        return bool(changed)

    def _columns(self, outcome: Outcome[D], spent: Effort, editors: Iterable[str]) -> dict[str, Any]:
        return {
            "state": outcome.state,
            "priority": self.workflow.priority(outcome.data, outcome.reasons),
            "queue": self.workflow.queue(outcome.data),
            "title": self.workflow.title(outcome.data),
            "reasons": json.dumps(outcome.reasons),
            "editors": json.dumps(list(dict.fromkeys(editors))),
            "spent": spent.model_dump_json(),
            "data": outcome.data.model_dump_json(),
            "version": self.workflow.data_version,
        }

    def _event(
        self, case: Case[D], actor: str, step: str, outcome: Outcome[D], signer: Person | None = None
    ) -> AuditEvent:
        return AuditEvent(
            actor,
            step,
            outcome.verdict,
            case=case.id,
            reasons=tuple(outcome.reasons),
            fingerprints=self.workflow.fingerprints(outcome.data),
            personal_data=outcome.personal_data,
            texts={label: keyed_hash(case.key, text) for label, text in outcome.texts.items()},
            details={**outcome.details, "state": outcome.state},
            signer=signer,
        )

    def _case(self, row: dict[str, Any]) -> Case[D]:
        return Case(
            **self._summary(row),
            number=row["number"],
            revision=row["revision"],
            customer_id=row["subject"],
            editors=tuple(json.loads(row["editors"])),
            spent=Effort.model_validate_json(row["spent"]),
            key=row["key"],
            data=self.workflow.load(row["data"], row["data_version"]),
        )

    def _among(self, states: Collection[str], queue: str) -> list[str]:
        return [self.workflow.name, json.dumps(list(states)), queue]

    def _id(self, number: int | None) -> str:
        return f"{self.workflow.prefix}-{number}"

    def _summary(self, row: dict[str, Any]) -> dict[str, Any]:
        return {
            "id": self._id(row["number"]),
            "state": row["state"],
            "priority": row["priority"],
            "reasons": tuple(json.loads(row["reasons"])),
            "created_by": row["created_by"],
            "created_at": datetime.fromisoformat(row["created_at"]),
            "updated_at": datetime.fromisoformat(row["updated_at"]),
        }


def no_such_case() -> InputError:
    return InputError("There is no such case. A case number looks like {example}.", example="R-17")


def case_number(typed: str) -> str:
    """R-17, from "r 17", "R17" or "R–17" too."""
    match = re.fullmatch(r"([A-Z]+)\W*0*([0-9]+)", typed := typed.strip().upper())
    return f"{match[1]}-{match[2]}" if match else typed
