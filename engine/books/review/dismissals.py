"""A person puts a finding aside, with a reason and a signature. It stays open, and comes back when there is news."""

import json
from datetime import date, timedelta

from engine.base import ConflictError, InputError, Person, RefusedError, Role, today
from engine.books.review.findings import Findings
from engine.books.review.records import Dismissal, Finding, FindingEvent
from engine.core import Core, Service, needs
from engine.core.audit_log import keyed_hash
from engine.core.workflow import approvals

# Many findings are about the bookkeeper's own work, so only others can silence one for good.
OWNERS = (Role.APPROVER, Role.ADMIN)
LONGEST, BOOKKEEPERS = 366, 31  # days of a snooze


class Dismissals(Service):
    """`number` is a finding's; with `whole`, its group is meant. `seen` is the group's digest."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.kept = Findings(self.store)

    @needs(*OWNERS, atomic=True)
    def dismiss(
        self, by: Person, number: int, reason: str, whole: bool = False, *, seen: str | None = None
    ) -> list[int]:
        return self._put_aside(by, self._chosen(number, whole, seen), reason, None)

    @needs(Role.BOOKKEEPER, *OWNERS, atomic=True)
    def snooze(
        self, by: Person, number: int, reason: str, until: date, whole: bool = False, *, seen: str | None = None
    ) -> list[int]:
        """It comes back on the day `until`."""
        if not today() < until <= (last := today() + timedelta(LONGEST)):
            raise InputError("Give a day after today, and no later than {last}.", last=last)
        if by.roles.isdisjoint(OWNERS) and until > (last := today() + timedelta(BOOKKEEPERS)):
            raise RefusedError("A bookkeeper can snooze until {last}. For longer, ask an approver.", last=last)
        return self._put_aside(by, self._chosen(number, whole, seen), reason, until)

    @needs(Role.BOOKKEEPER, *OWNERS, atomic=True)
    def bring_back(self, by: Person, number: int, whole: bool = False, *, seen: str | None = None) -> list[int]:
        chosen = self._chosen(number, whole, seen)
        if not chosen[0].dismissal:
            raise RefusedError("Finding {number} is neither dismissed nor snoozed.", number=number)
        line = FindingEvent(event="returned", day=today(), review="", by=by.name)
        self.kept.set_aside({each.id: None for each in chosen}, line)
        return self._sign(by, "finding_return", chosen)

    def _chosen(self, number: int, whole: bool, seen: str | None) -> list[Finding]:
        if not (found := self.kept.get(number)):
            raise InputError("There is no finding {number}.", number=number)
        if found.closed:
            raise RefusedError("Finding {number} is resolved already.", number=number)
        listed = self.kept.groups(dismissed=bool(found.dismissal))
        group = next(group for group in listed if any(each.id == number for each in group.findings))
        if seen not in (None, group.digest):
            raise ConflictError("These findings have changed since you looked. Read them again.")
        return list(group.findings) if whole else [found]

    def _put_aside(self, by: Person, chosen: list[Finding], reason: str, until: date | None) -> list[int]:
        reason, day = approvals.rejection_reason(reason), today()
        line = FindingEvent(
            event="snoozed" if until else "dismissed", day=day, review="", by=by.name, reason=reason, until=until
        )
        made = Dismissal(by=by.name, day=day, reason=reason, until=until)
        self.kept.set_aside({each.id: made.but(stake=each.stake) for each in chosen}, line)
        if until:
            return self._sign(by, "finding_snooze", chosen, reason, until=until.isoformat())
        return self._sign(by, "finding_dismiss", chosen, reason)

    def _sign(self, by: Person, step: str, chosen: list[Finding], reason: str = "", **details: str) -> list[int]:
        """A reason may name a customer, so the log holds its keyed hash, and the finding's history its words."""
        numbers, key = sorted(each.id for each in chosen), self.store.derived_key("dismissed")
        marks = {"findings": keyed_hash(key, json.dumps(numbers))}
        marks |= {"reason": keyed_hash(key, reason)} if reason else {}
        about = {"finding": chosen[0].id, "kind": chosen[0].sighting.kind, "count": len(chosen), **details}
        self.audit_log.record(by.name, step, "done", fingerprints=marks, details=about, signer=by)
        return numbers
