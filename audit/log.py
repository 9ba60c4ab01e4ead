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


def append(db: Database, record: Record) -> None:
    """Call in the write transaction that read `head`. A trigger refuses any number but the next."""
    line = record.line()
    if len(line) > MAX_LINE_BYTES:
        raise AuditError("An audit record may hold at most {limit} bytes.", limit=MAX_LINE_BYTES)
    db.execute("INSERT INTO audit_log (seq, line) VALUES (?, ?)", [record.seq, line.decode()])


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
    filters = {
        "case_id = ?": case,
        "actor = ?": actor,
        "step = ?": step,
        "time >= ?": start and timestamp(start),
        "time < ?": end and timestamp(end),
        "seq < ?": before,
    }
    given = {test: value for test, value in filters.items() if value is not None}
    rows = db.execute(
        f"SELECT seq, CAST(line AS BLOB) FROM audit_log WHERE {' AND '.join(given) or 1} ORDER BY seq DESC LIMIT ?",
        [*given.values(), -1 if limit is None else limit],
    ).fetchall()
    return [parse(seq, line) for seq, line in rows]


def parse(seq: int, line: bytes) -> Record:
    try:
        return Record.model_validate_json(line)
    except ValidationError:
        raise AuditError("Record {seq} cannot be read as an audit record.", seq=seq) from None
