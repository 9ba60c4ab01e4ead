"""Findings on disk, and the rules by which a review opens, counts, closes and reopens them."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from engine.base import today
from engine.books.review import groups, stakes
from engine.books.review.records import Dismissal, Evidence, Finding, FindingEvent, Group, Judgement, Owner, Sighting
from engine.ledger.currencies import Currencies
from engine.store import Store

SCALE = "books_review_scale"  # the sum by which the latest review graded its findings
GROWN = 25  # percent by which the money at stake must grow to bring a finding back
_AS_JSON = (
    "SELECT json_object('id', id, 'owner', owner, 'sighting', json(sighting), 'seen', seen, 'opened', opened,"
    " 'last_seen', last_seen, 'closed', closed, 'evidence', json(evidence), 'dismissal', json(content))"
    " FROM findings LEFT JOIN dismissals ON finding = id"
)


@dataclass(frozen=True)
class Update:
    finding: Finding
    change: FindingEvent | None


class Findings:
    def __init__(self, store: Store) -> None:
        self.store = store

    def listing(self, closed: bool = False) -> list[Finding]:
        """Open ones with the most at stake first, dismissed or not; or closed ones with the latest first."""
        if closed:
            return self._select("closed IS NOT NULL ORDER BY closed DESC, id DESC")
        found = self._select("closed IS NULL ORDER BY id")
        return sorted(found, key=lambda each: (stakes.RANK[each.sighting.severity], -(each.stake or 0)))

    def groups(self, *, dismissed: bool = False) -> list[Group]:
        scale, currency = self.store.setting(SCALE), Currencies(self.store).own
        return groups.groups(self.listing(), scale, currency, dismissed=dismissed)

    def revision(self) -> str:
        """While it stays the same, so do the groups."""
        last = self.store.value("SELECT max(id) FROM finding_changes")
        return f"{last} {self.store.setting(SCALE)} {today()}"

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
            for each in sorted(judgement.sightings, key=_weight):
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

    def save(self, updates: list[Update], scale: int, day: date, review: str) -> None:
        """Call in a transaction."""
        self.store.set_setting(SCALE, scale)
        self.store.db.conn.executemany(
            "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET"
            " sighting = excluded.sighting, seen = excluded.seen, opened = excluded.opened,"
            " last_seen = excluded.last_seen, closed = excluded.closed, evidence = excluded.evidence",
            [_row(each.finding) for each in updates],
        )
        self._note([(each.finding.id, each.change) for each in updates if each.change])
        self.store.db.execute("DELETE FROM dismissals WHERE (SELECT closed FROM findings WHERE id = finding) NOT NULL")
        new = [each.finding.id for each in updates if each.change and each.change.event in ("opened", "reopened")]
        self._wake(new, scale, FindingEvent(event="returned", day=day, review=review))

    def set_aside(self, dismissals: Mapping[int, Dismissal | None], line: FindingEvent) -> None:
        """Call in a transaction. None brings a finding back."""
        write = self.store.db.conn.executemany
        write("DELETE FROM dismissals WHERE finding = ?", [(number,) for number in dismissals])
        write("INSERT INTO dismissals VALUES (?, ?)", [(n, e.model_dump_json()) for n, e in dismissals.items() if e])
        self._note([(number, line) for number in dismissals])

    def _wake(self, new: Sequence[int], scale: int, line: FindingEvent) -> None:
        """It reads the dismissals anew, since a person may have made one during the review."""
        rows = self.store.db.execute("SELECT finding, content FROM dismissals")
        if not (aside := {number: Dismissal.model_validate_json(content) for number, content in rows}):
            return
        found = self.listing()
        causes, day = groups.causes(found), max(line.day, today())
        joined, now = {causes[number] for number in new}, {each.id: each.stake or 0 for each in found}
        grown = {causes[number] for number, each in aside.items() if _has_grown(each.stake or 0, now[number], scale)}
        for news, woken in (
            ("due", [number for number, each in aside.items() if each.until and each.until <= day]),
            ("joined", [number for number in aside if causes[number] in joined]),
            ("grown", [number for number in aside if causes[number] in grown]),
        ):
            self.set_aside({number: None for number in woken if aside.pop(number, None)}, line.but(news=news))

    def _note(self, lines: Sequence[tuple[int, FindingEvent]]) -> None:
        self.store.db.conn.executemany(
            "INSERT INTO finding_changes (finding, content) VALUES (?, ?)",
            [(number, line.model_dump_json(exclude_defaults=True)) for number, line in lines],
        )

    def _select(self, where: str, *values: object) -> list[Finding]:
        rows = self.store.db.execute(f"{_AS_JSON} WHERE {where}", list(values))
        currency, day = Currencies(self.store).own, today()
        return [
            each.but(stake=stakes.stake(each.sighting, currency), dismissal=None if is_over else each.dismissal)
            for each in (Finding.model_validate_json(text) for (text,) in rows)
            for is_over in [each.dismissal and (each.dismissal.until or date.max) <= day]
        ]


def _has_grown(before: int, now: int, scale: int) -> bool:
    return now * 100 > before * (100 + GROWN) and now - before >= scale


def counts(updates: list[Update]) -> dict[str, int]:
    events = Counter(each.change.event if each.change else "changed" for each in updates)
    return {"opened": events["opened"] + events["reopened"], "seen": events["changed"], "closed": events["closed"]}


def _weight(sighting: Sighting) -> tuple[int, int, int]:
    """The weightiest sorts first."""
    amount = sighting.figures.get("amount") or sighting.figures.get("booked")
    return stakes.RANK[sighting.severity], -int(sighting.values.get("stake", 0)), -abs(amount.amount) if amount else 0


def _key(sighting: Sighting) -> tuple[str, str]:
    return sighting.kind, sighting.subject


def _looks_back(finding: Finding, day: date, now: date) -> bool:
    """An earlier day cannot overrule a later one. Today can, or one mistyped year would freeze every finding."""
    return day < (finding.closed or finding.last_seen) and day != now


def _seen(held: Finding, sighting: Sighting, day: date, review: str) -> Update:
    opened = day if held.closed else min(held.opened, day)
    again = held.but(sighting=sighting, seen=held.seen + 1, opened=opened, last_seen=day, closed=None, evidence=None)
    if not held.closed and _weight(sighting) == _weight(held.sighting):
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
