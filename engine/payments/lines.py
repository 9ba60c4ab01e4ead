"""A statement's lines on their way to being payments: which are here already, which may be, and the rest."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from engine.base.person import Person
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Case, Outcome
from engine.formats.bank.movement import Movement
from engine.payments.data import TAKEN_BACK, Payment
from engine.payments.workflow import PAYMENTS
from engine.store import Store

_WITH_KEYS = "FROM cases WHERE idempotency IN (SELECT value FROM json_each(?))"
_AROUND = (
    "SELECT number, idempotency, data, format, imports.id FROM cases"
    " JOIN imports ON imports.id = json_extract(data, '$.statement')"
    " WHERE workflow = 'payment' AND state != ?"
    " AND json_extract(data, '$.movement.date') BETWEEN date(?, ?) AND date(?, ?) ORDER BY number DESC"
)


class Line(NamedTuple):
    key: str
    movement: Movement
    entry: int  # as in `Payment`
    like: str  # the case that it was taken for, or that it may repeat


def case_id(number: int) -> str:
    return f"{PAYMENTS.prefix}-{number}"


def number_of(case: str) -> int:
    return int(case.rpartition("-")[2])


def known(store: Store, keys: Iterable[str]) -> dict[str, str]:
    """The payments that have these keys."""
    found = store.db.execute(f"SELECT idempotency, number {_WITH_KEYS} AND state != ?", [_json(keys), TAKEN_BACK])
    return {key: case_id(number) for key, number in found}


def any_taken_back(store: Store, cases: Iterable[str]) -> bool:
    query = "SELECT 1 FROM cases WHERE number IN (SELECT value FROM json_each(?)) AND state = ? LIMIT 1"
    return bool(store.db.execute(query, [_json(map(number_of, filter(None, cases))), TAKEN_BACK]).fetchone())


def similar(
    store: Store, format: str, lines: Sequence[tuple[Movement, int]], besides: Collection[str], before: int = 0
) -> list[str]:
    """For each movement with its entry, the payment that it may repeat.

    `besides` has the keys of those that are in its file as themselves. With `before`, only earlier imports count.
    """
    from engine.payments.lookalikes import NEAR_DAYS, Lookalikes

    days = [movement.date.isoformat() for movement, _ in lines]
    around = [min(days, default=None), f"-{NEAR_DAYS} days", max(days, default=None), f"+{NEAR_DAYS} days"]
    earlier = Lookalikes(
        (case_id(number), Payment.model_validate_json(data), its_format != format)
        for number, key, data, its_format, its_import in store.db.execute(_AROUND, [TAKEN_BACK, *around])
        if key not in besides and not 0 < before <= its_import
    )
    return [earlier.of(*line) for line in lines]


def receive(cases: Cases[Payment], by: Person, statement: int, lines: Sequence[Line]) -> list[Case[Payment]]:
    """Call in a transaction."""
    # A line that was posted, reversed and taken back has used up keys in the ledger.
    query = f"SELECT idempotency, max(json_extract(data, '$.posting')) {_WITH_KEYS} GROUP BY 1"
    postings = dict(cases.store.db.execute(query, [_json(line.key for line in lines)]))

    def received(line: Line) -> Outcome[Payment]:
        payment = Payment(
            movement=line.movement,
            statement=statement,
            entry=line.entry,
            resembles=line.like,
            posting=postings.get(line.key, 0),
        )
        texts = {"movement": line.movement.model_dump_json()}
        return Outcome("received", payment, "done", texts=texts, details={"statement": statement})

    return cases.open_many(by, "receive", ((received(line), line.key) for line in lines))


def leave_out(store: Store, statement: int, lines: Iterable[Line]) -> None:
    """Keeps each beside the payment that it was taken for, so that it is not lost if that one is taken back."""
    store.db.conn.executemany(
        "INSERT INTO known_lines SELECT ?, number, ?, nullif(?, idempotency),"
        " nullif(?, json_extract(data, '$.movement')) FROM cases WHERE number = ?",
        ((statement, each.entry, each.key, each.movement.model_dump_json(), number_of(each.like)) for each in lines),
    )


def left_out_for(store: Store, cases: Iterable[int]) -> dict[int, list[Line]]:
    """The lines that were taken for these payments, by the number of their import, if that still stands."""
    found: dict[int, list[Line]] = {}
    for statement, key, movement, entry, number in store.db.execute(
        "SELECT import, coalesce(known.key, idempotency), coalesce(movement, json_extract(data, '$.movement')),"
        " entry, number FROM known_lines AS known JOIN cases ON number = case_number"
        " JOIN imports ON imports.id = import"
        " WHERE case_number IN (SELECT value FROM json_each(?)) AND taken_back_at IS NULL ORDER BY import, known.rowid",
        [_json(cases)],
    ):
        line = Line(key, Movement.model_validate_json(movement), entry, case_id(number))
        found.setdefault(statement, []).append(line)
    return found


def keys_of(store: Store, statement: int) -> set[str]:
    """Of all the lines that its file had."""
    query = (
        "SELECT idempotency FROM cases WHERE workflow = 'payment' AND json_extract(data, '$.statement') = ?1"
        " UNION SELECT coalesce(known.key, idempotency) FROM known_lines AS known JOIN cases ON number = case_number"
        " WHERE import = ?1"
    )
    return {key for (key,) in store.db.execute(query, [statement])}


def _json(values: Iterable[object]) -> str:
    return json.dumps(list(values))
