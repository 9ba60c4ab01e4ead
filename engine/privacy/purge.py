"""Every place where a case or a customer leaves a trace. Tables are discovered, so a new one is covered unasked."""

import json
import re
import time
from collections.abc import Collection
from pathlib import Path

from sqlite_utils import Database

from engine.base import now
from engine.core.workflow import ERASED
from engine.store.connection import AMONG, database_errors
from engine.store.files import busy, disk_errors, sync_folder

OUTBOX_FILE = re.compile(r"\.?([A-Z]+-[0-9]+)(?![0-9])")
WRITE_SECONDS = 1.0

_FTS5 = re.compile(r"\busing\s+fts5\b", re.IGNORECASE)
_CONTENT = re.compile(r"\bcontent\s*=\s*(''|\"\")?", re.IGNORECASE)
# A `subject` that holds text is a subject line, not a customer.
_OWNED = {
    "case_number": f"CAST(case_number AS INTEGER) {AMONG}",
    "subject": f"typeof(subject) = 'integer' AND subject {AMONG}",
}


def remove(db: Database, cases: Collection[int], customer_ids: Collection[int]) -> int:
    """Call in a transaction. Empties the cases, deletes what hangs on them or the customers, and counts those rows."""
    owners = {"case_number": json.dumps(list(cases)), "subject": json.dumps(list(customer_ids))}
    db.execute("PRAGMA defer_foreign_keys = ON")
    # The new revision makes a step that is running now lose its commit.
    db.execute(
        "UPDATE cases SET state = ?, revision = revision + 1, priority = 0, subject = NULL, updated_at = ?, queue = '',"
        f" title = '', reasons = '[]', editors = '[]', spent = '{{}}', key = x'', data = '{{}}'"
        f" WHERE number {AMONG}",
        [ERASED, now().isoformat(), owners["case_number"]],
    )
    rows, indexes = 0, []
    for table, sql in db.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'table'").fetchall():
        columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_xinfo(?)", [table]) if name in _OWNED]
        content = _FTS5.search(sql) and _CONTENT.search(sql)
        if content and content[1]:
            raise RuntimeError(f"{table} is a contentless index, which cannot be rebuilt without the erased words")
        if content or (columns and _FTS5.search(sql)):
            indexes.append(_quoted(table))
        for column in columns if table != "cases" and not content else ():
            rows += db.execute(f"DELETE FROM {_quoted(table)} WHERE {_OWNED[column]}", [owners[column]]).rowcount
    db.execute(f"DELETE FROM subjects WHERE id {AMONG}", [owners["subject"]])
    # FTS5 only marks a deleted row, and its secure-delete would miss the words of a row's earlier versions.
    for index in indexes:
        db.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
    return rows


def outbox_files(folder: Path, case_ids: Collection[str]) -> list[Path]:
    """Replies, holding replies, and the hidden files that they are staged in."""
    wanted = set(case_ids)
    with disk_errors():
        files = sorted(folder.iterdir()) if folder.is_dir() else []
        return [f for f in files if (named := OUTBOX_FILE.match(f.name)) and named[1] in wanted and not f.is_dir()]


def clear_outbox(folder: Path, case_ids: Collection[str]) -> None:
    with disk_errors():
        if not folder.is_dir():
            return
        # A killed write leaves a nameless file that may be anybody's. A live one is renamed in a moment.
        nameless = list(folder.glob(".*.partial"))
        if any(time.time() - path.stat().st_mtime < WRITE_SECONDS for path in nameless if path.exists()):
            time.sleep(WRITE_SECONDS)
        for path in (*nameless, *outbox_files(folder, case_ids)):
            path.unlink(missing_ok=True)
        sync_folder(folder)


def scrub(db: Database) -> None:
    """Rewrites the file, since a page can keep a stale copy of a row that moved, then empties the write-ahead log."""
    with database_errors():
        db.execute("VACUUM")
        blocked, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if blocked:
        raise busy()


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
