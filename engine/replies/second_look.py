"""A sample of the replies that one person released is read again, after sending, by someone else."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from engine.base import ConflictError, InputError, Person, RefusedError, Role, now
from engine.core import Service, needs
from engine.core.audit_log import keyed_hash
from engine.core.workflow import Case, Cases, approvals
from engine.language.personal_data.secrets import drop_secrets
from engine.replies.context import Context
from engine.replies.data import Reply
from engine.replies.intake import NOT_TEXT

FIRST_WITHIN = 3  # a new stratum is reached within this many replies, however low the rate
LONGEST_GAP = 3  # and then never goes unread for more than this many times the usual gap
OVERSEERS = (Role.APPROVER, Role.ADMIN, Role.AUDITOR)
_JOINED = "FROM second_looks AS looks JOIN cases ON number = case_number"


class LookState(StrEnum):
    PASSED = "passed"  # not drawn
    WAITING = "waiting"
    FINE = "fine"
    PROBLEM = "problem"


_AWAITS_ME = (
    f"looks.state = '{LookState.WAITING}' AND :me NOT IN (drafter, created_by)"
    " AND :me NOT IN (SELECT value FROM json_each(editors))"
)


@dataclass(frozen=True)
class Look:
    case: str
    title: str
    drafter: str  # who released the reply
    intent: str
    sent_at: datetime
    state: LookState
    looked_by: str
    note: str


@dataclass(frozen=True)
class Tally:
    drafter: str = ""
    intent: str = ""
    released: int = 0
    waiting: int = 0
    looked: int = 0
    wrong: int = 0

    @property
    def share_wrong(self) -> float | None:
        return self.wrong / self.looked if self.looked else None


def total(strata: list[Tally]) -> Tally:
    counts = ("released", "waiting", "looked", "wrong")
    return Tally("", "", *(sum(getattr(stratum, name) for stratum in strata) for name in counts))


def is_drawn(secret: bytes, stratum: str, case: int, percent: int, *, passed: int, reached: bool) -> bool:
    """Every reply has its own chance, so none is safe because another was just drawn. Two rules only add to that."""
    if not percent:
        return False

    def chance(*about: object) -> int:
        return int(keyed_hash(secret, json.dumps(["second_look", *about])), 16)

    due = LONGEST_GAP * 100 // percent - 1 if reached else chance(stratum) % FIRST_WITHIN
    return passed >= due or chance(case) % 100 < percent


def draw(context: Context, case: Case[Reply]) -> tuple[bool, Callable[[], None] | None]:
    """Whether a reply that has just gone is in the sample, and what to commit with its hand-over."""
    reply, store = case.data, context.cases.store
    if reply.is_interim or not reply.signature or reply.signature.meaning == "approved":
        return False, None
    stratum = [reply.signature.by, reply.screening.intent if reply.screening else "other"]
    within = "FROM second_looks WHERE drafter = ? AND intent = ?"
    drawn_before = f"SELECT turn {within} AND state != '{LookState.PASSED}' ORDER BY turn DESC"
    last = store.db.execute(drawn_before, stratum).fetchone()
    passed = store.value(f"SELECT count(*) {within} AND turn > ?", *stratum, *(last or [0]))
    secret, percent = bytes.fromhex(store.setting("intake_key")), context.policies.active().second_look_percent
    drawn = is_drawn(secret, json.dumps(stratum), case.number, percent, passed=passed, reached=bool(last))

    def enter() -> None:
        store.db.execute(
            "INSERT INTO second_looks (case_number, drafter, intent, sent_at, state) VALUES (?, ?, ?, ?, ?)",
            [case.number, *stratum, now().isoformat(), LookState.WAITING if drawn else LookState.PASSED],
        )

    return drawn, enter


class SecondLooks(Service):
    cases: Cases[Reply]

    @needs(Role.APPROVER)
    def waiting(self, by: Person, limit: int = -1) -> list[Look]:
        """Those that this person may judge, oldest first."""
        return self._looks(by, f"{_AWAITS_ME} ORDER BY turn", limit)

    @needs(*Role)
    def count(self, by: Person) -> int:
        """For the navigation, which people of every role see."""
        if Role.APPROVER not in by.roles:
            return 0
        query = f"SELECT count(*) {_JOINED} WHERE {_AWAITS_ME}"
        return int(self.store.db.execute(query, {"me": by.name}).fetchone()[0])

    @needs(Role.APPROVER)
    def problems(self, by: Person, limit: int = -1) -> list[Look]:
        """Newest first."""
        return self._looks(by, f"looks.state = '{LookState.PROBLEM}' ORDER BY turn DESC", limit)

    @needs(*OVERSEERS)
    def strata(self, by: Person) -> list[Tally]:
        counts = "count(*), sum(state = ?1), sum(state IN (?2, ?3)), sum(state = ?3)"
        query = f"SELECT drafter, intent, {counts} FROM second_looks GROUP BY drafter, intent"
        rows = self.store.db.execute(query, [LookState.WAITING, LookState.FINE, LookState.PROBLEM])
        return [Tally(*row) for row in rows]

    @needs(Role.APPROVER, atomic=True)
    def decide(self, by: Person, case_id: str, *, problem: str | None = None) -> LookState:
        """Fine, unless `problem` says what is wrong. The reply has gone, so nothing else about the case changes."""
        note, case = "" if problem is None else _note(problem), self.cases.get(case_id)
        query = "SELECT drafter FROM second_looks WHERE case_number = ? AND state = ?"
        if not (row := self.store.db.execute(query, [case.number, LookState.WAITING]).fetchone()):
            raise ConflictError("Case {case} is not waiting for a second look.", case=case.id)
        if by.name == row[0] or approvals.is_author(case, by):
            raise RefusedError("You worked on case {case}, so another approver must look at it.", case=case.id)
        verdict = LookState.PROBLEM if note else LookState.FINE
        query = "UPDATE second_looks SET state = ?, looked_by = ?, note = ? WHERE case_number = ?"
        self.store.db.execute(query, [verdict, by.name, note, case.number])
        said = {"content": case.data.content} | ({"note": note} if note else {})
        texts = {name: approvals.digest(case, text) for name, text in said.items()}
        self.audit_log.record(by.name, "second_look", verdict.value, case=case.id, texts=texts, signer=by)
        return verdict

    def _looks(self, by: Person, where: str, limit: int) -> list[Look]:
        columns = "number, title, drafter, intent, sent_at, looks.state, looked_by, note"
        query, prefix = f"SELECT {columns} {_JOINED} WHERE {where} LIMIT :limit", self.cases.workflow.prefix
        rows = self.store.db.execute(query, {"me": by.name, "limit": limit})
        return [
            Look(f"{prefix}-{number}", title, drafter, intent, datetime.fromisoformat(at), LookState(state), name, note)
            for number, title, drafter, intent, at, state, name, note in rows
        ]


def _note(text: str) -> str:
    if not 0 < len(text.strip()) <= approvals.MAX_REASON or NOT_TEXT.search(text):
        raise InputError("Say what is wrong, in up to {limit} characters.", limit=approvals.MAX_REASON)
    return drop_secrets(text.strip())
