"""Working a long change out with no write lock, on private copies of tables whose differences are then applied."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any, NamedTuple

from sqlcipher3 import dbapi2 as sqlcipher
from sqlite_utils import Database

from engine.store.connection import AMONG, database_errors
from engine.store.database import Store

Row = tuple[Any, ...]
# Each with the column that only grows, if its rows never change. A table comes after those that it refers to.
Tables = Mapping[str, str]
_WRITES = (sqlcipher.SQLITE_INSERT, sqlcipher.SQLITE_UPDATE, sqlcipher.SQLITE_DELETE)


class Delta(NamedTuple):
    """A changed row is in both."""

    removed: list[Row]
    added: list[Row]


class Differences(NamedTuple):
    tables: dict[str, Delta]  # only those that differ
    sequences: list[Row]  # the highest number that each table has given out


class Rehearsal(Store):
    """One moment of the database, in which only the copies can be written. They have no triggers or foreign keys."""

    tables: Tables

    def transaction(self) -> AbstractContextManager[Database]:  # type: ignore[override]
        return nullcontext(self.db)

    bulk = transaction  # type: ignore[assignment]

    def differences(self) -> Differences:
        found = {table: self._delta(table, growing) for table, growing in self.tables.items()}
        sequences = self.db.execute("SELECT name, seq FROM temp.sqlite_sequence").fetchall()
        return Differences({table: delta for table, delta in found.items() if any(delta)}, sequences)

    def _delta(self, table: str, growing: str) -> Delta:
        columns = _columns(self, table)[0]

        def rows(schema: str, where: str) -> list[Row]:
            query = f"SELECT {', '.join(columns)} FROM {schema}.{table} AS own WHERE {where}"
            return list(self.db.execute(query))

        if growing:
            return Delta([], rows("temp", f"{growing} > (SELECT coalesce(max({growing}), 0) FROM main.{table})"))
        same = " AND ".join(f"other.{column} IS own.{column}" for column in columns)
        lacking = f"NOT EXISTS (SELECT 1 FROM {{}}.{table} AS other WHERE {same})"
        return Delta(rows("main", lacking.format("temp")), rows("temp", lacking.format("main")))


@contextmanager
def rehearsing(store: Store, tables: Tables) -> Iterator[Rehearsal]:
    """It sees what is committed. The copies are temporary tables, which stay in memory and hide their namesakes."""
    with closing(Rehearsal(store.home, *store.keys)) as copy, database_errors():
        copy.tenant, copy.newer_keys, copy.tables = store.tenant, store.newer_keys, tables
        db, names = copy.db, json.dumps(list(tables))
        db.execute("SELECT count(*) FROM settings").fetchall()  # follows a change of key, which a transaction cannot
        db.execute("PRAGMA foreign_keys = OFF")
        db.execute("BEGIN")
        query = f"SELECT type, name, sql FROM main.sqlite_master WHERE sql > '' AND (tbl_name {AMONG} OR type = 'view')"
        for kind, name, sql in db.execute(f"{query} ORDER BY type != 'table'", [names]).fetchall():
            if kind != "trigger":
                db.execute(sql if kind == "index" else sql.replace("CREATE", "CREATE TEMP", 1))
            if kind == "table":
                db.execute(f"INSERT INTO temp.{name} SELECT {', '.join(_columns(copy, name)[0])} FROM main.{name}")
        db.execute("DELETE FROM temp.sqlite_sequence")
        db.execute(f"INSERT INTO temp.sqlite_sequence SELECT * FROM main.sqlite_sequence WHERE name {AMONG}", [names])
        db.conn.set_authorizer(_only_copies)
        yield copy


def apply(store: Store, tables: Mapping[str, Delta], sequences: Sequence[Row] = ()) -> None:
    """Call in a transaction in which these tables are as the rehearsal found them."""
    db = store.db.conn
    for table, (removed, added) in tables.items():
        columns, places = _columns(store, table)
        where = " AND ".join(f"{columns[place]} = ?" for place in places)
        gone, new = {tuple(row[place] for place in places): row for row in removed}, []
        for row in added:
            if gone and (old := gone.pop(key := tuple(row[place] for place in places), None)):
                changed = {column: now for column, was, now in zip(columns, old, row, strict=True) if was != now}
                setting = ", ".join(f"{column} = ?" for column in changed)
                db.execute(f"UPDATE {table} SET {setting} WHERE {where}", [*changed.values(), *key])
            else:
                new.append(row)
        db.executemany(f"DELETE FROM {table} WHERE {where}", gone)
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", new)
    for sequence in sequences:
        db.execute("DELETE FROM sqlite_sequence WHERE name = ?", sequence[:1])
        db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", sequence)


def _columns(store: Store, table: str) -> tuple[list[str], list[int]]:
    """Without computed ones, and the places of the primary key's."""
    found = store.db.execute("SELECT name, pk FROM pragma_table_info(?)", [table]).fetchall()
    return [f'"{name}"' for name, _ in found], [place for place, (_, key) in enumerate(found) if key]


def _only_copies(action: int, table: str | None, column: str | None, schema: str | None, inner: str | None) -> int:
    """A write to any other table would take the write lock, and then be lost."""
    refused = action in _WRITES and schema == "main" and table != "sqlite_master"
    return int(sqlcipher.SQLITE_DENY if refused else sqlcipher.SQLITE_OK)
