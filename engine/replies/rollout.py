"""Which side of a change a message falls on, and how the cases on each side fare."""

import json
from dataclasses import dataclass

from engine.core.audit_log import keyed_hash
from engine.formats.message import Message
from engine.policy.change import Change, State, key_of, rolling, select
from engine.replies.data import Pins
from engine.store import Store


@dataclass(frozen=True)
class Side:
    cases: int = 0
    answered: int = 0  # the search was sure of an entry
    sent: int = 0
    untouched: int = 0  # sent just as the machine drafted it
    rejected: int = 0
    problems: int = 0  # found at a second look


def takes(key: bytes, percent: int, message: Message) -> bool:
    """Pasting or drafting a message again cannot move it, and what 5% took, 25% takes too."""
    identity = json.dumps([message.sender.casefold(), " ".join(message.text.split())])
    return int(keyed_hash(key, identity), 16) % 100 < percent


def assigned(store: Store, live: Pins, message: Message) -> Pins:
    if not (change := rolling(store)):
        return live
    if takes(key_of(store, change), change.percent, message):
        return change.applied_to(live).but(rollout=f"{change.id}:new")
    return live.but(rollout=f"{change.id}:old")


def rolled_back(store: Store, kb: str | None) -> bool:
    return bool(
        select(store, "kind = 'kb' AND state = ? AND json_extract(data, '$.version') = ?", State.ROLLED_BACK, kb)
    )


def sides(store: Store, change: Change) -> tuple[Side, Side]:
    """The old and the new, over the cases that met the change while both were in use."""
    if not change.started:
        return Side(), Side()
    query = (
        "SELECT json_extract(data, '$.pins.rollout') AS side, count(*),"
        " sum(json_extract(data, '$.retrieval.confident')), sum(cases.state = 'sent'),"
        " sum(cases.state = 'sent' AND editors = '[]'), count(json_extract(data, '$.rejection')),"
        " sum(looks.state IS 'problem') FROM cases LEFT JOIN second_looks AS looks ON case_number = number"
        " WHERE workflow = 'reply' AND updated_at >= ? AND side IN (?, ?) GROUP BY side"
    )
    old, new = f"{change.id}:old", f"{change.id}:new"
    found = {side: Side(*counts) for side, *counts in store.db.execute(query, [change.started.isoformat(), old, new])}
    return found.get(old, Side()), found.get(new, Side())


def unsent(store: Store, change: Change) -> list[int]:
    """The numbers of open cases that pinned this version. They keep it until someone drafts them again."""
    query = (
        "SELECT number FROM cases WHERE workflow = 'reply' AND json_extract(data, ?) = ?"
        " AND state NOT IN ('sent', 'undelivered', 'dismissed', 'denied', 'erased') ORDER BY number"
    )
    return [number for (number,) in store.db.execute(query, [f"$.pins.{change.kind}", change.version])]
