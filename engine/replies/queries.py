"""The SQL on reply cases, and the JSON paths into their data."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from engine.core.workflow import ERASED, Case, Cases, json_path
from engine.replies.data import Reply, State
from engine.store import Store
from engine.store.connection import AMONG

SENDER = json_path(Reply, "message.sender")
_FILE, _HOLDING_FILE = json_path(Reply, "file"), json_path(Reply, "sent_holding.file")


def any_in_queue(store: Store, queue: str) -> bool:
    return bool(store.column("SELECT number FROM cases WHERE workflow = 'reply' AND queue = ? LIMIT 1", queue))


def of_customer(store: Store, customer_id: int, limit: int) -> list[int]:
    return store.column("SELECT number FROM cases WHERE subject = ? ORDER BY number DESC LIMIT ?", customer_id, limit)


def senders_of(store: Store, customer_id: int) -> list[tuple[str | None, str | None, str | None]]:
    """Of each case, the oldest first: its header, how that links it, and the name that it was written under."""
    query = "SELECT data ->> ?, link, name FROM cases LEFT JOIN case_senders ON case_number = number WHERE subject = ?"
    return store.db.execute(f"{query} ORDER BY number", [SENDER, customer_id]).fetchall()


def from_senders(cases: Cases[Reply], contacts: Iterable[str], limit: int) -> list[Case[Reply]]:
    """The newest first."""
    query = f"SELECT case_number FROM case_senders WHERE contact {AMONG} ORDER BY case_number DESC LIMIT ?"
    return cases.many(map(str, cases.store.column(query, json.dumps([*contacts]), limit)))


def released_file(store: Store, number: int, *, holding: bool) -> list[str | None]:
    """Empty if there is no such case, and [None] if it names no file."""
    query = "SELECT json_extract(data, ?) FROM cases WHERE number = ?"
    return store.column(query, _HOLDING_FILE if holding else _FILE, number)


def arrived(store: Store, since: str, before: str) -> tuple[int, int, list[tuple[bool, float]]]:
    """How many came, how many were ever rejected, and of each sent one whether nobody edited it and its minutes."""

    def select(columns: str, index: str, condition: str = "1") -> list[Any]:
        where = f"workflow = 'reply' AND created_at >= ? AND created_at < ? AND {condition}"
        query = f"SELECT {columns} FROM cases INDEXED BY {index} WHERE {where}"
        return store.db.execute(query, [since, before]).fetchall()

    [(received,)] = select("count(*)", "cases_by_arrival")
    [(rejected,)] = select("count(*)", "cases_rejected", """instr(data, '"rejection":{')""")
    minutes = "(julianday(updated_at) - julianday(created_at)) * 1440"
    return received, rejected, select(f"editors = '[]', {minutes}", "cases_by_arrival", f"state = '{State.SENT}'")


def erased(store: Store, among: Iterable[int]) -> list[int]:
    return store.column(f"SELECT number FROM cases WHERE number {AMONG} AND state = ?", json.dumps([*among]), ERASED)


def _field(path: str, read: str = "json_extract") -> str:
    return f"{read}(data, '{json_path(Reply, path)}')"


_LATEST = (
    "SELECT number FROM (SELECT number, data FROM cases WHERE workflow = 'reply' AND {} ORDER BY number DESC LIMIT ?)"
    " WHERE {} ORDER BY number DESC LIMIT ?"
).format
_ENTRY, _CONFIDENT = _field("entry"), _field("retrieval.confident")
_SEARCHED, _LEFT_OPEN = (_field(f"retrieval.{name}", "json_array_length") for name in ("candidates", "unanswered"))
_UNANSWERED = f"{_field('screening')} IS NOT NULL AND ({_ENTRY} IS NULL OR {_LEFT_OPEN})"
_UNREVIEWED = (
    f"{_SEARCHED} AND number NOT IN (SELECT case_number FROM learned_examples) AND {_ENTRY} IS NOT NULL"
    f" AND NOT ({_CONFIDENT} AND {_ENTRY} = {_field('retrieval.candidates[0].entry')})"
)
_SIDES = (
    f"SELECT {_field('pins.rollout')} AS side, count(*), sum({_CONFIDENT}), sum(cases.state = '{State.SENT}'),"
    f" sum(cases.state = '{State.SENT}' AND editors = '[]'), count({_field('rejection')}),"
    " sum(looks.state IS 'problem') FROM cases LEFT JOIN second_looks AS looks ON case_number = number"
    " WHERE workflow = 'reply' AND updated_at >= ? AND side IN (?, ?) GROUP BY side"
)
_PINNED = {kind: _field(f"pins.{kind}") for kind in ("kb", "policy", "model")}


def unanswered(store: Store, latest: int, limit: int) -> list[int]:
    return store.column(_LATEST("1", _UNANSWERED), latest, limit)


def searched_and_sent(store: Store, latest: int, *, corrected: bool = False) -> list[int]:
    """With `corrected`, only those where staff may have overruled the search, and that nobody has reviewed."""
    return store.column(_LATEST("state = ?", _UNREVIEWED if corrected else _SEARCHED), State.SENT, latest, -1)


def sides(store: Store, since: datetime, old: str, new: str) -> dict[str, list[int]]:
    return {side: counts for side, *counts in store.db.execute(_SIDES, [since.isoformat(), old, new])}


def unsent_with(store: Store, kind: str, version: str) -> list[int]:
    ended = json.dumps([State.SENT, State.UNDELIVERED, State.DISMISSED, State.DENIED, ERASED])
    query = f"SELECT number FROM cases WHERE workflow = 'reply' AND {_PINNED[kind]} = ? AND NOT state {AMONG}"
    return sorted(store.column(query, version, ended))
