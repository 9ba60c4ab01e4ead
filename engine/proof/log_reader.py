"""The audit log as people read it."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

from audit.record import RECOVERY, Record
from audit.verify import Report
from engine.base.errors import InputError
from engine.base.person import OVERSIGHT, Person, Role
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.users import UNKNOWN
from engine.core.workflow.deciding import case_number
from engine.core.workflow.runner import SYSTEM
from engine.proof.checkpoints import Checkpoints
from engine.proof.followers import require_follower

BATCH = 2000


class AuditLogReader(Service):
    def __init__(self, core: Core, checkpoints: Checkpoints) -> None:
        super().__init__(core)
        self.checkpoints = checkpoints

    def records(
        self,
        by: Person,
        *,
        case: str | None = None,
        actor: str | None = None,
        since: date | None = None,
        until: date | None = None,
        **filters: Any,
    ) -> list[Record]:
        """Newest first. Staff follow one case of their own part; the whole log, with sign-ins, is for oversight."""
        if case := case_number(case or "") or None:
            require_follower(self.users, by, case)
        else:
            self.users.require(by, *OVERSIGHT)
        if since and until and since > until:
            raise InputError("The first day is after the last. Swap them.")
        if actor is not None:
            known = {name.casefold(): name for name in self.people(by)}
            if not (actor := known.get(actor.strip().casefold())):
                raise InputError("The log knows these people: {names}.", names=", ".join(known.values()))
        return self.audit_log.records(case=case, actor=actor, since=since, until=until, **filters)

    @needs(*Role)
    def people(self, by: Person) -> list[str]:
        """Everyone who can be a record's actor."""
        return [*(account.name for account in self.users.list()), SYSTEM, RECOVERY, UNKNOWN]

    def length(self) -> int:
        """Grows with every change by any process, so a window can tell when to read again."""
        return next((record.seq for record in self.audit_log.records(limit=1)), 0)

    @needs(*Role)
    def verify(self, by: Person) -> Report:
        return self.checkpoints.verify()

    @needs(*Role)
    def verify_slowly(self, by: Person, go_on: Callable[[int, int], bool]) -> Report | None:
        """`go_on(done, total)` is asked between batches, while no read is open. None once it has said no."""
        total, stopped = self.length(), False

        def lines() -> Iterator[bytes]:
            nonlocal stopped
            after = None
            while batch := self.audit_log.lines_after(after, BATCH):
                yield from (line for _, line in batch)
                after = batch[-1][0]
                if stopped := not go_on(min(after, total), total):
                    return

        report = self.checkpoints.verify(lines())
        return None if stopped else report
