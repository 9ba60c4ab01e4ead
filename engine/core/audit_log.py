"""The workspace's audit log. Who may read it is the caller's business."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from audit import log
from audit.contents import keyed_hash
from audit.note import Checkpoint
from audit.record import RECOVERY, Record, timestamp
from audit.verify import Report, verify
from engine.base import Person, RefusedError, now
from engine.core.clock import Clock
from engine.store import Store
from engine.store.connection import database_errors

__all__ = ["AuditEvent", "AuditLog", "day_bounds", "keyed_hash"]

SIGN_IN = "sign_in"
NOTED_FINDS = 10
_MAPPINGS = ("fingerprints", "personal_data", "texts", "details")  # stored in the order of their keys


class AuditEvent(NamedTuple):
    """A record that has no place in the chain yet."""

    actor: str
    step: str
    verdict: str
    case: str | None = None
    reasons: tuple[str, ...] = ()
    fingerprints: Mapping[str, str] | None = None
    personal_data: Mapping[str, int] | None = None
    texts: Mapping[str, str] | None = None
    details: Mapping[str, object] | None = None
    signer: Person | None = None


class AuditLog:
    def __init__(self, store: Store, *listeners: Callable[[Store, Record], object]) -> None:
        """A listener hears each record inside its transaction."""
        self._store, self.listeners, self.clock = store, listeners, Clock(store)

    def record(
        self,
        actor: str,
        step: str,
        verdict: str,
        *,
        case: str | None = None,
        reasons: Iterable[str] = (),
        fingerprints: Mapping[str, str] | None = None,
        personal_data: Mapping[str, int] | None = None,
        texts: Mapping[str, str] | None = None,
        details: Mapping[str, object] | None = None,
        signer: Person | None = None,
    ) -> Record:
        """Commits with the caller's open transaction, or in one of its own."""
        event = AuditEvent(
            actor, step, verdict, case, tuple(reasons), fingerprints, personal_data, texts, details, signer
        )
        with self._store.transaction():
            return self.append([event])[0]

    def sign(self, by: Person, step: str, verdict: str = "done", case: str | None = None, **details: object) -> Record:
        """A person's own act, under their signature."""
        return self.record(by.name, step, verdict, case=case, details=details, signer=by)

    def note_read(self, by: Person, step: str, *, case: str | None = None, **details: object) -> None:
        """Once for each sign-in, since a screen reads again whenever anything changes."""
        since = "SELECT coalesce(max(seq), 0) FROM audit_log INDEXED BY audit_log_actor WHERE actor = ?1 AND step = ?4"
        query = (
            f"SELECT json_extract(line, '$.details') FROM audit_log INDEXED BY audit_log_{'case' if case else 'step'}"
            f" WHERE actor = ?1 AND step = ?2 AND case_id IS ?3 AND seq > ({since})"
        )
        with database_errors():
            earlier = self._store.db.execute(query, [by.name, step, case, SIGN_IN]).fetchall()
        if all(json.loads(noted) != details for (noted,) in earlier):
            self.record(by.name, step, "done", case=case, details=details)

    def note_search(self, by: Person, step: str, found: Sequence[str | int]) -> None:
        """What was found, and never what was typed, which is a name."""
        self.note_read(by, step, count=len(found), first=list(found[:NOTED_FINDS]))

    def append(self, events: Iterable[AuditEvent]) -> list[Record]:
        """Call in a transaction."""
        db, records = self._store.db, list[Record]()
        (last, prev), moment = log.head(db), now()
        for event in events:
            if not records:
                self.clock.follow(moment)
            said = event._asdict() | {name: dict(sorted((getattr(event, name) or {}).items())) for name in _MAPPINGS}
            place = {"seq": last + 1, "prev": prev, "time": timestamp(moment), "tenant": self._store.tenant}
            del said["signer"]
            record = Record.model_validate(place | said)
            if signer := event.signer:
                self._check_signer(event.actor, signer)
                record = record.model_copy(update={"signature": signer.sign(record.signed_bytes()).hex()})
            last, prev = log.append(db, record)
            records.append(record)
            for listener in self.listeners:
                listener(self._store, record)
        return records

    def records(
        self,
        *,
        case: str | None = None,
        actor: str | None = None,
        step: str | None = None,
        since: date | None = None,
        until: date | None = None,
        before: int | None = None,
        limit: int | None = None,
    ) -> list[Record]:
        """Newest first. `since` and `until` are days on this machine's clock, both included; `before` is a `seq`."""
        start, end = day_bounds(since, until)
        with database_errors():
            return log.read(
                self._store.db, case=case, actor=actor, step=step, start=start, end=end, before=before, limit=limit
            )

    def lines_after(self, seq: int | None, limit: int) -> list[tuple[int, bytes]]:
        query = "SELECT seq, CAST(line AS BLOB) FROM audit_log WHERE seq >= ? ORDER BY seq LIMIT ?"
        with database_errors():
            return self._store.db.execute(query, [-(2**63) if seq is None else seq + 1, limit]).fetchall()

    def verify(self, checkpoint: Checkpoint | None = None, lines: Iterable[bytes] | None = None) -> Report:
        """`lines` is the whole log, for a caller that reads it at its own pace."""
        with database_errors():
            return verify(log.lines(self._store.db) if lines is None else lines, checkpoint)

    def _check_signer(self, actor: str, signer: Person) -> None:
        """A signature under any key but the actor's current one would fail verification for good."""
        if signer.name != actor:
            raise ValueError("a record is signed by its actor")
        if actor == RECOVERY:
            current = self._store.setting("recovery")["public_key"]
        else:
            current = self._store.value("SELECT public_key FROM users WHERE name = ?", actor)
        if current != signer.public_key:
            raise RefusedError("Your account has changed since you signed in. Sign in again.")


def day_bounds(since: date | None, until: date | None) -> tuple[datetime | None, datetime | None]:
    return _midnight(since) if since else None, _midnight(until) + timedelta(days=1) if until else None


def _midnight(day: date) -> datetime:
    # A date picker's extremes lie outside what the system can convert to UTC.
    return datetime.combine(min(max(day, date(1971, 1, 1)), date(2999, 1, 1)), time.min)
