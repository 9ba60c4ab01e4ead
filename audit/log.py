"""The `audit_log` table. It holds only lines: the columns that are searched are computed from them."""

from collections.abc import Iterator
from datetime import datetime

from pydantic import ValidationError
from sqlite_utils import Database

from audit.errors import AuditError
from audit.record import GENESIS, MAX_LINE_BYTES, Record, line_hash, timestamp


def head(db: Database) -> tuple[int, str]:
    """The last record's number and hash."""
    row = db.execute("SELECT seq, CAST(line AS BLOB) FROM audit_log ORDER BY seq DESC LIMIT 1").fetchone()
    return (row[0], line_hash(row[1])) if row else (0, GENESIS)


def append(db: Database, record: Record) -> tuple[int, str]:
    """The new head. Call in the write transaction that read `head`: a trigger refuses any number but the next."""
    line = record.quick_line() or record.line()
    if len(line) > MAX_LINE_BYTES:
        raise AuditError("An audit record may hold at most {limit} bytes.", limit=MAX_LINE_BYTES)
    db.execute("INSERT INTO audit_log (seq, line) VALUES (?, ?)", [record.seq, line.decode()])
    return record.seq, line_hash(line)


def lines(db: Database) -> Iterator[bytes]:
    """Every line, oldest first, streamed from one snapshot."""
    return (line for (line,) in db.execute("SELECT CAST(line AS BLOB) FROM audit_log ORDER BY seq"))


def read(
    db: Database,
    *,
    case: str | None = None,
    actor: str | None = None,
    step: str | None = None,
    start: datetime | None = None,
    end: datetime | None = None,
    before: int | None = None,
    limit: int | None = None,
) -> list[Record]:
    """Newest first, from `start` up to but not including `end`."""
    period = _given({"time >= ?": timestamp(start) if start else None, "time < ?": timestamp(end) if end else None})
    exact = _given({"case_id = ?": case, "actor = ?": actor, "step = ?": step})
    low, high, most = -(2**63), 2**63 - 1, -1 if limit is None else limit
    if period and case is None:
        # A clock can be set back, so the period's numbers only narrow the search, and each time is still tested.
        query = f"SELECT min(seq), max(seq) FROM audit_log INDEXED BY audit_log_time WHERE {' AND '.join(period)}"
        low, high = db.execute(query, [*period.values()]).fetchone()
        if low is None:
            return []
    span = [low, high if before is None else min(high, before - 1)]
    first, values = "seq BETWEEN ? AND ?", list[object](span)
    if case is None and len(exact) > 1:
        # Left to itself SQLite takes one index, and parses each line that it points to for the other test.
        arms = " INTERSECT ".join(f"SELECT seq FROM audit_log WHERE {test} AND {first}" for test in exact)
        first = f"seq IN ({arms} ORDER BY seq DESC LIMIT ?)"
        values = [*(value for each in exact.values() for value in (each, *span)), -1 if period else most]
        exact = {}
    # A plus keeps a test from its index: only the first exact one, the narrowest, may use its own.
    tests = [first, *(f"+{test}" if place else test for place, test in enumerate(exact)), *(f"+{t}" for t in period)]
    rows = db.execute(
        f"SELECT seq, CAST(line AS BLOB) FROM audit_log WHERE {' AND '.join(tests)} ORDER BY seq DESC LIMIT ?",
        [*values, *exact.values(), *period.values(), most],
    ).fetchall()
    return [parse(seq, line) for seq, line in rows]


def _given(tests: dict[str, str | None]) -> dict[str, str]:
    return {test: value for test, value in tests.items() if value is not None}


def parse(seq: int, line: bytes) -> Record:
    try:
        return Record.model_validate_json(line)
    except ValidationError:
        raise AuditError("Record {seq} cannot be read as an audit record.", seq=seq) from None
