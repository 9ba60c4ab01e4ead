"""Why a case came out as it did. What is particular to a workflow comes from its `Explainer`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any, Literal

from audit.record import Record
from engine.auditing.followers import require_follower, revealers
from engine.errors import InputError
from engine.journal import Journal
from engine.people.accounts import Accounts
from engine.people.person import Person
from engine.workflow.cases import Cases
from engine.workflow.deciding import no_such_case
from engine.workflow.runner import SYSTEM
from engine.workflow.table import ERASED, Case

PURPOSES = ("audit", "complaint", "legal", "quality")


@dataclass(frozen=True)
class Replay:
    result: Literal["identical", "different", "unavailable"]
    reason: str


@dataclass(frozen=True)
class Explainer:
    """Records come oldest first. `facts` gets no case once it is erased, and returns no personal data."""

    cases: Cases[Any]
    facts: Callable[[Case[Any] | None, Sequence[Record]], object]
    texts: Callable[[Case[Any]], object] = lambda case: None
    replay: Callable[[Case[Any], Sequence[Record], Event], Replay] | None = None


@dataclass(frozen=True)
class Explanation:
    case: str
    state: str
    revision: int | None
    acts: tuple[Record, ...]  # what people did, oldest first; who merely opened it is in the log
    facts: object  # of a type that the workflow chooses; None for a workflow with no explainer
    texts: object = None  # only from `reveal`
    replayable: bool = False  # its kind of case can be replayed

    @property
    def erased(self) -> bool:
        return self.state == ERASED


class Explaining:
    def __init__(self, journal: Journal, accounts: Accounts, *explainers: Explainer) -> None:
        self.journal, self.accounts = journal, accounts
        self._explainers = {each.cases.workflow.prefix: each for each in explainers}

    def explain(self, by: Person, case_id: str) -> Explanation:
        """Holds nothing that the customer or staff wrote, so anyone who may follow the case may ask."""
        require_follower(self.accounts, by, case_number(case_id))
        return self._explanation(*self._find(case_id))

    def reveal(self, by: Person, case_id: str, purpose: str) -> Explanation:
        """With the case's texts, which are given out only once the reader's signed record has committed."""
        require_follower(self.accounts, by, case_number(case_id))
        self.accounts.require(by, *revealers(case_number(case_id)))
        if purpose not in PURPOSES:
            raise InputError("Say why you read it: {purposes}.", purposes=", ".join(PURPOSES))
        explainer, case, records = self._find(case_id)
        if not explainer or not case:
            raise InputError("Case {case} holds no text to show.", case=records[0].case)
        texts = explainer.texts(case)
        record = self.journal.record(by.name, "reveal", "done", case=case.id, details={"purpose": purpose}, signer=by)
        return self._explanation(explainer, case, [*records, record], texts)

    def replay(self, by: Person, case_id: str, cancel: Event | None = None) -> Replay:
        """Leaves the case as it is, and one record with the result."""
        require_follower(self.accounts, by, case_number(case_id))
        explainer, case, records = self._find(case_id)
        if not explainer or not explainer.replay:
            found = Replay("unavailable", "replay_not_offered")
        elif not case:
            found = Replay("unavailable", "replay_erased")
        else:
            found = explainer.replay(case, records, cancel or Event())
        self.journal.record(by.name, "replay", found.result, case=records[0].case, reasons=[found.reason])
        return found

    def _find(self, typed: str) -> tuple[Explainer | None, Case[Any] | None, list[Record]]:
        case_id = case_number(typed)
        explainer = self._explainers.get(case_id.partition("-")[0])
        while True:
            records = self.journal.records(case=case_id)[::-1]
            if not records:
                raise no_such_case()
            if not explainer or explainer.cases.is_erased(case_id):
                return explainer, None, records
            case = explainer.cases.get(case_id)
            # A step that committed between the two reads would set one draft beside another's record.
            if self.journal.records(case=case_id, limit=1) == records[-1:]:
                return explainer, case, records

    @staticmethod
    def _explanation(
        explainer: Explainer | None, case: Case[Any] | None, records: Sequence[Record], texts: object = None
    ) -> Explanation:
        states = [str(record.details["state"]) for record in records if "state" in record.details]
        return Explanation(
            case=str(records[0].case),
            state=states[-1] if states else "",
            revision=case.revision if case else None,
            acts=tuple(record for record in records if record.actor != SYSTEM and record.step != "case_read"),
            facts=explainer.facts(case, records) if explainer else None,
            texts=texts,
            replayable=bool(explainer and explainer.replay),
        )


def case_number(typed: str) -> str:
    """R-17, from "r 17", "R17" or "R–17" too."""
    match = re.fullmatch(r"([A-Z]+)\W*0*([0-9]+)", typed := typed.strip().upper())
    return f"{match[1]}-{match[2]}" if match else typed
