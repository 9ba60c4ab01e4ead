"""The audit log as people read it."""

from collections.abc import Callable, Iterator
from datetime import date
from threading import Event

from audit.record import RECOVERY, Record
from engine.base import OVERSIGHT, InputError, Note, Person, Role, Value
from engine.core import Service, needs
from engine.core.users import UNKNOWN
from engine.core.workflow import case_number
from engine.core.workflow.module import Workflows
from engine.core.workflow.runner import SYSTEM
from engine.proof.checkpoints import Checkpoints
from models.errors import CancelledError

BATCH = 2000


class ChainVerdict(Value):
    """`records` and `head` describe the part that passed: the whole log when `ok`."""

    ok: bool
    records: int
    head: str
    first_bad: int | None
    problem: Note | None


class AuditLogReader(Service):
    checkpoints: Checkpoints
    workflows: Workflows

    @needs(*Role)
    def records(
        self,
        by: Person,
        *,
        case: str | None = None,
        actor: str | None = None,
        since: date | None = None,
        until: date | None = None,
        step: str | None = None,
        before: int | None = None,
        limit: int | None = None,
    ) -> list[Record]:
        """Newest first. Staff follow one case of their own part; the whole log, with sign-ins, is for oversight."""
        if case := case_number(case or "") or None:
            self.workflows.require_follower(by, case)
        else:
            self.users.require(by, *OVERSIGHT)
        if since and until and since > until:
            raise InputError("The first day is after the last. Swap them.")
        if actor is not None:
            known = {name.casefold(): name for name in self.people(by)}
            if not (actor := known.get(actor.strip().casefold())):
                raise InputError("The log knows these people: {names}.", names=", ".join(known.values()))
        return self.audit_log.records(
            case=case, actor=actor, since=since, until=until, step=step, before=before, limit=limit
        )

    @needs(*Role)
    def people(self, by: Person) -> list[str]:
        """Everyone who can be a record's actor."""
        return [*(account.name for account in self.users.list()), SYSTEM, RECOVERY, UNKNOWN]

    def length(self) -> int:
        """Grows with every change by any process, so a window can tell when to read again."""
        return next((record.seq for record in self.audit_log.records(limit=1)), 0)

    @needs(*Role)
    def size(self, by: Person) -> int:
        return self.length()

    @needs(*Role)
    def verify(
        self, by: Person, progress: Callable[[int, int], object] | None = None, cancel: Event | None = None
    ) -> ChainVerdict:
        """`progress` hears the records done and their total between batches, while no read is open."""

        def lines(total: int) -> Iterator[bytes]:
            after = None
            while batch := self.audit_log.lines_after(after, BATCH):
                yield from (line for _, line in batch)
                after = batch[-1][0]
                if progress:
                    progress(min(after, total), total)
                if cancel and cancel.is_set():
                    raise CancelledError("Stopped. Nothing has changed.")

        found = self.checkpoints.verify(lines(self.length()))
        return ChainVerdict.model_validate(vars(found) | {"problem": found.problem and Note.of(found.problem)})
