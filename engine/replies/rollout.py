"""Which side of a change a message falls on, and how the cases on each side fare."""

import json
from dataclasses import dataclass

from engine.core.audit_log import keyed_hash
from engine.formats.message import Message
from engine.policy.change import Change, State, key_of, rolling, select
from engine.replies import queries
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
    old, new = f"{change.id}:old", f"{change.id}:new"
    found = queries.sides(store, change.started, old, new)
    return Side(*found.get(old, ())), Side(*found.get(new, ()))
