"""Findings on disk, and the rules by which a review opens, counts, closes and reopens them."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from engine.base import today
from engine.books.review.records import Evidence, Finding, FindingEvent, Judgement, Owner, Sighting
from engine.store import Store

_RANK = {"high": 0, "medium": 1, "low": 2}
_AS_JSON = (
    "SELECT json_object('id', id, 'owner', owner, 'sighting', json(sighting), 'seen', seen, 'opened', opened,"
    " 'last_seen', last_seen, 'closed', closed, 'evidence', json(evidence)) FROM findings"
)


@dataclass(frozen=True)
class Update:
    finding: Finding
    change: FindingEvent | None


def weight(sighting: Sighting) -> tuple[int, int]:
    """The weightiest sorts first."""
    amount = sighting.figures.get("amount")
    return _RANK[sighting.severity], -abs(amount.amount) if amount else 0


class Findings:
    def __init__(self, store: Store) -> None:
        self.store = store

    def listing(self, closed: bool = False) -> list[Finding]:
        """Open ones by weight, or closed ones with the latest first."""
        if closed:
            return self._select("closed IS NOT NULL ORDER BY closed DESC, id DESC")
        return sorted(self._select("closed IS NULL ORDER BY id"), key=lambda each: weight(each.sighting))

    def count_open(self, severity: str) -> int:
        query = "SELECT count(*) FROM findings WHERE closed IS NULL AND json_extract(sighting, '$.severity') = ?"
        return int(self.store.db.execute(query, [severity]).fetchone()[0])

    def get(self, finding: int) -> Finding | None:
        return next(iter(self._select("id = ?", finding)), None) if abs(finding) < 2**63 else None

    def history(self, finding: int) -> list[FindingEvent]:
        rows = self.store.db.execute("SELECT content FROM finding_changes WHERE finding = ? ORDER BY id", [finding])
        return [FindingEvent.model_validate_json(content) for (content,) in rows]

    def updates(
        self, still_open: Mapping[int, Finding], judgements: Mapping[Owner, Judgement], day: date, review: str
    ) -> list[Update]:
        """What these judgements change. An owner that is not among them changes nothing."""
        sighted: dict[tuple[str, str], tuple[Owner, Sighting]] = {}
        for owner, judgement in judgements.items():
            for each in sorted(judgement.sightings, key=weight):
                sighted.setdefault(_key(each), (owner, each))
        known = {_key(each.sighting): each for each in still_open.values()}
        wanted = json.dumps([key for key in sighted if key not in known])
        among = "(kind, subject) IN (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?))"
        known |= {_key(each.sighting): each for each in self._select(among, wanted)}
        (last,) = self.store.db.execute("SELECT coalesce(max(id), 0) FROM findings").fetchone()
        updates, now = [], today()
        for key, (owner, sighting) in sighted.items():
            if not (held := known.get(key)):
                last += 1
                new = Finding(id=last, owner=owner, sighting=sighting, seen=1, opened=day, last_seen=day)
                updates.append(Update(new, FindingEvent(event="opened", day=day, review=review, sighting=sighting)))
            elif held.owner == owner and not _looks_back(held, day, now):
                updates.append(_seen(held, sighting, day, review))
            elif held.owner == owner and not held.closed:
                updates.append(Update(held.but(seen=held.seen + 1), None))
        for owner, judgement in judgements.items():
            for number, evidence in judgement.resolved.items():
                held = still_open.get(number)
                if held and held.owner == owner and _key(held.sighting) not in sighted:
                    updates += [] if _looks_back(held, day, now) else [_closed(held, evidence, day, review)]
        return updates

    def save(self, updates: list[Update]) -> None:
        """Call in a transaction."""
        self.store.db.conn.executemany(
            "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET"
            " sighting = excluded.sighting, seen = excluded.seen, opened = excluded.opened,"
            " last_seen = excluded.last_seen, closed = excluded.closed, evidence = excluded.evidence",
            [_row(each.finding) for each in updates],
        )
        self.store.db.conn.executemany(
            "INSERT INTO finding_changes (finding, content) VALUES (?, ?)",
            [(each.finding.id, each.change.model_dump_json(exclude_defaults=True)) for each in updates if each.change],
        )

    def _select(self, where: str, *values: object) -> list[Finding]:
        rows = self.store.db.execute(f"{_AS_JSON} WHERE {where}", list(values))
        return [Finding.model_validate_json(text) for (text,) in rows]


def counts(updates: list[Update]) -> dict[str, int]:
    events = Counter(each.change.event if each.change else "changed" for each in updates)
    return {"opened": events["opened"] + events["reopened"], "seen": events["changed"], "closed": events["closed"]}


def _key(sighting: Sighting) -> tuple[str, str]:
    return sighting.kind, sighting.subject


def _looks_back(finding: Finding, day: date, now: date) -> bool:
    """An earlier day cannot overrule a later one. Today can, or one mistyped year would freeze every finding."""
    return day < (finding.closed or finding.last_seen) and day != now


def _seen(held: Finding, sighting: Sighting, day: date, review: str) -> Update:
    opened = day if held.closed else min(held.opened, day)
    again = held.but(sighting=sighting, seen=held.seen + 1, opened=opened, last_seen=day, closed=None, evidence=None)
    if not held.closed and weight(sighting) == weight(held.sighting):
        return Update(again, None)
    return Update(
        again, FindingEvent(event="reopened" if held.closed else "changed", day=day, review=review, sighting=sighting)
    )


def _closed(held: Finding, evidence: Evidence, day: date, review: str) -> Update:
    closed = held.but(closed=day, evidence=evidence, opened=min(held.opened, day), last_seen=min(held.last_seen, day))
    return Update(closed, FindingEvent(event="closed", day=day, review=review, evidence=evidence))


def _row(finding: Finding) -> tuple[object, ...]:
    return (
        finding.id,
        *_key(finding.sighting),
        finding.owner,
        finding.sighting.model_dump_json(exclude_defaults=True),
        finding.seen,
        finding.opened.isoformat(),
        finding.last_seen.isoformat(),
        finding.closed and finding.closed.isoformat(),
        finding.evidence and finding.evidence.model_dump_json(exclude_defaults=True),
    )
