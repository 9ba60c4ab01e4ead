"""Why a case came out as it did. What is particular to a workflow comes from its `WorkflowModule`."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any, Generic

from audit.record import Record
from engine.base import OVERSIGHT, InputError, Person, Role
from engine.core import Service, needs
from engine.core.workflow import ERASED, Case, case_number, no_such_case
from engine.core.workflow.module import F, Member, Replay, T, Workflows
from engine.core.workflow.runner import SYSTEM

PURPOSES = ("audit", "complaint", "legal", "quality")


@dataclass(frozen=True)
class Explanation(Generic[F, T]):
    case: str
    state: str
    revision: int | None
    acts: tuple[Record, ...]  # what people did, oldest first; who merely opened it is in the log
    facts: F  # None for a case of no workflow
    texts: T  # None, but from `reveal`
    replayable: bool  # its kind of case can be replayed
    revealable: bool  # to this person

    @property
    def erased(self) -> bool:
        return self.state == ERASED


class Explanations(Service):
    workflows: Workflows

    def explain(self, by: Person, case_id: str) -> Explanation[Any, Any]:
        """Holds nothing that the customer or staff wrote, so anyone who may follow the case may ask."""
        self.workflows.require_follower(by, case_id)
        return _explanation(by, *self._find(case_id))

    def reveal(self, by: Person, case_id: str, purpose: str) -> Explanation[Any, Any]:
        """With the case's texts, which are given out only once the reader's signed record has committed."""
        self.workflows.require_follower(by, case_id)
        self.users.require(by, *_revealers(self.workflows.find(case_id)))
        if purpose not in PURPOSES:
            raise InputError("Say why you read it: {purposes}.", purposes=", ".join(PURPOSES))
        member, case, records = self._find(case_id)
        if not member or not case:
            raise InputError("Case {case} holds no text to show.", case=records[0].case)
        texts = member.texts(case)
        record = self.audit_log.sign(by, "reveal", case=case.id, purpose=purpose)
        return _explanation(by, member, case, [*records, record], texts)

    @needs(*Role)
    def replay(self, by: Person, case_id: str, cancel: Event | None = None) -> Replay:
        """Leaves the case as it is, and one record with the result."""
        self.workflows.require_follower(by, case_id)
        member, case, records = self._find(case_id)
        if not member or not member.replay:
            found = Replay("unavailable", "replay_not_offered")
        elif not case:
            found = Replay("unavailable", "replay_erased")
        else:
            found = member.replay(case, records, cancel or Event())
        self.audit_log.record(by.name, "replay", found.result, case=records[0].case, reasons=[found.reason])
        return found

    def _find(self, typed: str) -> tuple[Member | None, Case[Any] | None, list[Record]]:
        case_id = case_number(typed)
        member = self.workflows.find(case_id)
        while True:
            records = self.audit_log.records(case=case_id)[::-1]
            if not records:
                raise no_such_case()
            if not member or member.cases.is_erased(case_id):
                return member, None, records
            case = member.cases.get(case_id)
            # A step that committed between the two reads would set one draft beside another's record.
            if self.audit_log.records(case=case_id, limit=1) == records[-1:]:
                return member, case, records


def _revealers(member: Member | None) -> list[Role]:
    """An admin runs the workspace and has no need of a case's words."""
    return [role for role in (member.followers if member else OVERSIGHT) if role != Role.ADMIN]


def _explanation(
    by: Person, member: Member | None, case: Case[Any] | None, records: Sequence[Record], texts: object = None
) -> Explanation[Any, Any]:
    states = [str(record.details["state"]) for record in records if "state" in record.details]
    return Explanation(
        case=str(records[0].case),
        state=states[-1] if states else "",
        revision=case.revision if case else None,
        acts=tuple(record for record in records if record.actor != SYSTEM and record.step != "case_read"),
        facts=member.facts(case, records) if member else None,
        texts=texts,
        replayable=bool(member and member.replay),
        revealable=bool(case) and not by.roles.isdisjoint(_revealers(member)),
    )
