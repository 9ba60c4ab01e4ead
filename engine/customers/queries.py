"""The SQL on the letters that cases hold: who sent one, through whom, and which case it reports on."""

import json
from collections.abc import Iterable
from typing import Any

from engine.core.workflow import Cases, json_path
from engine.store.connection import AMONG


class Letters:
    def __init__(self, cases: Cases[Any]) -> None:
        self._store, paths = cases.store, ("message.sender", "message.origin", "about")
        self._sender, self._origin, self._about = (json_path(cases.workflow.data, each) for each in paths)

    def count_own(self, customer_id: int) -> int:
        """Without servers' reports."""
        query = "SELECT count(*) FROM cases WHERE subject = ? AND coalesce(data ->> ?, '') = ''"
        return int(self._store.db.execute(query, [customer_id, self._about]).fetchone()[0])

    def attach(self, number: int, case_id: str, customer_id: int) -> None:
        self._store.db.execute(
            "UPDATE cases SET subject = ?1"
            " WHERE number = ?2 OR (subject = (SELECT subject FROM cases WHERE number = ?2) AND data ->> ?3 = ?4)",
            [customer_id, number, self._about, case_id],
        )

    def headers(self, customers: Iterable[int]) -> list[tuple[int, str, str, str, str]]:
        """Of each case: the customer, the name that it was written under, its link, its sender and its origin."""
        query = (
            "SELECT subject, name, link, data ->> ?, coalesce(data ->> ?, '')"
            f" FROM cases JOIN case_senders ON number = case_number WHERE subject {AMONG}"
        )
        return self._store.db.execute(query, [self._sender, self._origin, json.dumps([*customers])]).fetchall()

    def senders(self, customer_id: int) -> list[str]:
        query = "SELECT coalesce(data ->> ?, '') FROM cases WHERE subject = ?"
        return self._store.column(query, self._sender, customer_id)
