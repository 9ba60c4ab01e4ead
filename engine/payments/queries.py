"""All SQL on payments' cases, and every path into their data."""

import json
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from engine.core.workflow import json_path
from engine.formats.bank.statement import Movement
from engine.payments.data import BOOKED, Payment, PaymentState
from engine.payments.records import KnownPayer, StatementLine
from engine.payments.workflow import PAYMENTS
from engine.store import Store
from engine.store.connection import AMONG


def _fields(*paths: str) -> str:
    return ", ".join(f"json_extract(data, '{json_path(Payment, path)}')" for path in paths)


_OURS, _STANDING = f"workflow = '{PAYMENTS.name}'", f"state != '{PaymentState.TAKEN_BACK}'"
_MOVEMENT, _DAY, _STATEMENT = _fields("movement"), _fields("movement.date"), _fields("statement")
_POSTING, _RESEMBLES, _MATCHED_BY = _fields("posting"), _fields("resembles"), _fields("matched_by")
_PAYER = _fields(
    "movement.counterparty", "match.party", "movement.bank_account", "movement.reference", "movement.amount",
    "movement.currency", "match.fee", "match.shares",
)  # fmt: skip
_OUTCOME = _fields("automatic.shares", "match.shares", "matched_by", "seconds")
IMPORTED_LINES = (
    f"SELECT {_STATEMENT} AS import, {_fields('movement.currency')} AS currency, {_DAY} AS date,"
    f" {_fields('movement.amount')} AS amount, state IN (SELECT value FROM json_each(:booked)) AS posted"
    f" FROM cases WHERE {_OURS}"
)


def case_id(number: int) -> str:
    return f"{PAYMENTS.prefix}-{number}"


def number_of(case: str) -> int:
    return int(case.rpartition("-")[2])


def known(store: Store, keys: Iterable[str]) -> dict[str, str]:
    """The payments that have these keys."""
    query = f"SELECT idempotency, number FROM cases WHERE idempotency {AMONG} AND {_STANDING}"
    return {key: case_id(number) for key, number in store.db.execute(query, [_json(keys)])}


def keys(store: Store, numbers: Iterable[int]) -> dict[int, str | None]:
    return dict(store.db.execute(f"SELECT number, idempotency FROM cases WHERE number {AMONG}", [_json(numbers)]))


def postings(store: Store, keys: Iterable[str]) -> dict[str, int]:
    """How often each line has been posted and reversed, in whichever case."""
    query = f"SELECT idempotency, max({_POSTING}) FROM cases WHERE idempotency {AMONG} GROUP BY 1"
    return dict(store.db.execute(query, [_json(keys)]))


def any_taken_back(store: Store, cases: Iterable[str]) -> bool:
    query = f"SELECT 1 FROM cases WHERE number {AMONG} AND NOT {_STANDING} LIMIT 1"
    return bool(store.db.execute(query, [_json(map(number_of, filter(None, cases)))]).fetchone())


def changed_since(store: Store, batch: int) -> bool:
    """Whether one of this batch's payments has changed since it was prepared."""
    query = (
        "SELECT 1 FROM batch_items AS item CROSS JOIN cases ON cases.number = item.payment"
        " WHERE item.batch = ? AND cases.revision != item.revision LIMIT 1"
    )
    return bool(store.db.execute(query, [batch]).fetchone())


def is_being_posted(store: Store, number: int) -> bool:
    """Whether it is in a signed batch whose last parts are still to come."""
    query = (
        "SELECT 1 FROM batch_items WHERE batch IN (SELECT number FROM long_work WHERE kind = 'post') AND payment = ?"
    )
    return bool(store.value(query, number))


def around(store: Store, days: list[str], reach: int) -> Iterator[tuple[int, str, str, str, int, int]]:
    """The number, key, data, format, import and source of each payment within `reach` of these days, latest first."""
    query = (
        "SELECT payment, idempotency, data, format, import, statement FROM bank_lines"
        " CROSS JOIN cases ON cases.number = payment CROSS JOIN bank_statements ON bank_statements.id = statement"
        " CROSS JOIN imports ON imports.id = import WHERE date BETWEEN date(?, ?) AND date(?, ?) ORDER BY payment DESC"
    )
    yield from store.db.execute(query, [min(days), f"-{reach} days", max(days), f"+{reach} days"]) if days else ()


def payers(store: Store, queue: str) -> Iterator[KnownPayer]:
    """Each match to a party that a person made, in the order of payment."""
    query = f"SELECT {_PAYER} FROM cases WHERE {_OURS} AND queue = ? AND state {AMONG} AND {_MATCHED_BY} != ''"
    rows = store.db.execute(f"{query} ORDER BY {_DAY}, number", [queue, _json(BOOKED | {PaymentState.MATCHED})])
    for *fields, shares in rows:
        if (known := KnownPayer(*fields)).party:
            yield known._replace(documents=tuple(share["document"] for share in json.loads(shares)))


def decided(store: Store, after: date, automatic_since: int) -> Iterator[tuple[Any, ...]]:
    """Of each payment received that a person decided: its number, the matcher, the proposal, its state and shares."""
    held, shares = _fields("held"), _fields("match.shares")
    yield from store.db.execute(
        f"SELECT number, matcher, proposed, state, {shares} FROM match_decisions"
        f" CROSS JOIN cases ON number = case_number WHERE day > ? AND coalesce(level, 0) >= ? AND {_STANDING}"
        f" AND ({_MATCHED_BY} != '' OR {held} OR {_POSTING}) AND {_RESEMBLES} = '' ORDER BY day, number",
        [after.isoformat(), automatic_since],
    )


def decided_span(store: Store) -> dict[str, date]:
    """The day of the last such payment in each currency, the most usual first."""
    query = "SELECT currency, max(day) FROM match_decisions GROUP BY 1 ORDER BY count(*) DESC"
    return {currency: date.fromisoformat(day) for currency, day in store.db.execute(query)}


def automatic(store: Store, since: int) -> list[int]:
    """The payments that were matched automatically under this version of the level or a later one, oldest first."""
    query = (
        "SELECT number FROM match_proposals AS now LEFT JOIN match_decisions AS first ON case_number = number"
        f" WHERE coalesce(first.level, now.level) >= ? AND {_STANDING} ORDER BY now.day, number"
    )
    return [number for (number,) in store.db.execute(query, [since])]


def booked_to_accounts(store: Store, limit: int) -> list[tuple[int, int, str]]:
    """The number, revision and time of the latest that stand. Only a person matches a payment to an account."""
    query = (
        f"SELECT number, revision, updated_at FROM cases INDEXED BY cases_booked_to_accounts WHERE {_OURS}"
        f" AND state IN ('matched', 'posted', 'verified') AND {_fields('match.account')} != ''"
        f" AND json_array_length(data, '{json_path(Payment, 'match.shares')}') = 0 ORDER BY number DESC LIMIT ?"
    )
    return store.db.execute(query, [limit]).fetchall()


def movements(store: Store, states: Iterable[str]) -> Iterator[tuple[str, Movement]]:
    query = f"SELECT number, {_MOVEMENT} FROM cases WHERE {_OURS} AND state {AMONG} ORDER BY number"
    for number, movement in store.db.execute(query, [_json(states)]):
        yield case_id(number), Movement.model_validate_json(movement)


def booked_to(store: Store, states: Iterable[str], accounts: Iterable[str]) -> list[int]:
    query = f"SELECT number FROM cases WHERE {_OURS} AND state {AMONG} AND {_fields('match.account')} {AMONG}"
    return store.column(query, _json(states), _json(accounts))


def outcomes(store: Store, since: date, until: date) -> Iterator[tuple[Any, ...]]:
    """Of money in: the state, the machine's shares and the present ones as JSON, who matched it, and the seconds."""
    query = f"SELECT state, {_OUTCOME} FROM cases WHERE {_OURS} AND queue = 'in' AND {_STANDING}"
    yield from store.db.execute(f"{query} AND {_DAY} BETWEEN ? AND ?", [since.isoformat(), until.isoformat()])


def by_month(
    store: Store, states: Iterable[str], until: date, currency: str
) -> Iterator[tuple[str, int, str, int, int]]:
    """Each month with payments in these states: how many, the day and number of the earliest, and their gross sum."""
    moved = f"iif({_fields('movement.currency')} = ?, abs({_fields('movement.amount')}), 0)"
    dated = f"SELECT number, {_DAY} AS day, {moved} AS moved FROM cases WHERE {_OURS} AND state {AMONG}"
    query = f"SELECT substr(day, 1, 7), count(*), min(day), number, sum(moved) FROM ({dated}) WHERE day <= ? GROUP BY 1"
    yield from store.db.execute(query, [currency, _json(states), until.isoformat()])


def of_month(store: Store, month: str) -> dict[str, str]:
    """The state of each payment of a month such as 2026-03, the oldest first."""
    query = f"SELECT number, state FROM cases WHERE {_OURS} AND substr({_DAY}, 1, 7) = ? ORDER BY number"
    return {case_id(number): state for number, state in store.db.execute(query, [month])}


def sums(store: Store, states: Iterable[str], since: date, until: date) -> list[tuple[str, int, int, int, int]]:
    """By currency, of those in these states by `until`: how many, money in and out, and how many precede `since`."""
    lines = (
        f"SELECT {_fields('movement.currency')} AS currency, {_fields('movement.amount')} AS amount, {_DAY} AS day"
        f" FROM cases WHERE {_OURS} AND state {AMONG}"
    )
    query = (
        "SELECT currency, count(*), sum(max(amount, 0)), sum(max(-amount, 0)), count(*) FILTER (WHERE early)"
        f" FROM (SELECT *, day < ? AS early FROM ({lines}) WHERE day <= ?) GROUP BY 1 ORDER BY 1"
    )
    return store.db.execute(query, [since.isoformat(), _json(states), until.isoformat()]).fetchall()


def earliest(store: Store, states: Iterable[str], until: date, limit: int) -> list[str]:
    query = f"SELECT number FROM cases WHERE {_OURS} AND state {AMONG} AND {_DAY} <= ? ORDER BY {_DAY}, number LIMIT ?"
    return [case_id(number) for number in store.column(query, _json(states), until.isoformat(), limit)]


def of_statement(store: Store, statement: int) -> list[str]:
    query = f"SELECT number FROM cases WHERE {_OURS} AND {_STATEMENT} = ? ORDER BY number"
    return [case_id(number) for (number,) in store.db.execute(query, [statement])]


def resembling(store: Store, cases: Iterable[str]) -> list[str]:
    query = f"SELECT number FROM cases WHERE {_OURS} AND {_RESEMBLES} {AMONG} ORDER BY number"
    return [case_id(number) for (number,) in store.db.execute(query, [_json(cases)])]


def leave_out(store: Store, statement: int, lines: Iterable[StatementLine]) -> None:
    """Keeps each beside the payment that it was taken for, so that it is not lost if that one is taken back."""
    store.db.conn.executemany(
        "INSERT INTO known_lines SELECT ?, number, ?, nullif(?, idempotency),"
        f" nullif(?, {_MOVEMENT}) FROM cases WHERE number = ?",
        ((statement, each.entry, each.key, each.movement.model_dump_json(), number_of(each.like)) for each in lines),
    )


def left_out_for(store: Store, cases: Iterable[int]) -> dict[int, list[StatementLine]]:
    """The lines that were taken for these payments, by the number of their import, if that still stands."""
    found: dict[int, list[StatementLine]] = {}
    for statement, key, movement, entry, number in store.db.execute(
        f"SELECT import, coalesce(known.key, idempotency), coalesce(movement, {_MOVEMENT}), entry, number"
        " FROM known_lines AS known JOIN cases ON number = case_number JOIN imports ON imports.id = import"
        f" WHERE case_number {AMONG} AND taken_back_at IS NULL ORDER BY import, known.rowid",
        [_json(cases)],
    ):
        line = StatementLine(key, Movement.model_validate_json(movement), entry, case_id(number))
        found.setdefault(statement, []).append(line)
    return found


def keys_of(store: Store, statement: int) -> set[str]:
    """Of all the lines that its file had."""
    query = (
        f"SELECT idempotency FROM cases WHERE {_OURS} AND {_STATEMENT} = ?1 UNION"
        " SELECT coalesce(known.key, idempotency) FROM known_lines AS known JOIN cases ON number = case_number"
        " WHERE import = ?1"
    )
    return {key for (key,) in store.db.execute(query, [statement])}


def _json(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def unreplaced(store: Store, since: str, until: str) -> list[tuple[int, str, int]]:
    """Imports that were taken back, by whom, and how many of their lines of these days no statement has now."""
    query = (
        f"SELECT imports.id, taken_back_by, count(*) FROM cases CROSS JOIN imports ON imports.id = {_STATEMENT}"
        f" WHERE {_OURS} AND state = '{PaymentState.TAKEN_BACK}' AND taken_back_at IS NOT NULL"
        f" AND {_DAY} BETWEEN ?1 AND ?2 AND {_DAY} || ' ' || abs({_fields('movement.amount')})"
        " NOT IN (SELECT date || ' ' || abs(amount) FROM bank_lines WHERE date BETWEEN ?1 AND ?2) GROUP BY 1"
    )
    return list(store.db.execute(query, [since, until]))
