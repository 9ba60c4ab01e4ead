import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from engine.base.errors import RefusedError, StorageError
from engine.store import Store, connection, database
from engine.store.files import DATABASE, write_atomically
from tests import ROOT

KEY = bytes(range(32))


@pytest.fixture
def store(tmp_path):
    with closing(Store.create(tmp_path / "Клиника 'x' ?#", KEY)) as store:
        yield store


@pytest.fixture
def migrations(store, tmp_path, monkeypatch):
    folder = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(database, "MIGRATIONS", folder)
    return folder


def test_settings_and_tenant_survive_reopening(store):
    store.set_setting("hours", {"пн": [9, 18]})
    store.close()
    with closing(Store.open(store.home, KEY)) as again:
        assert (again.setting("hours"), again.setting("none", 5), again.tenant) == ({"пн": [9, 18]}, 5, store.tenant)


def test_files_are_encrypted_and_owner_only(store):
    store.set_setting("customer", "Margaret Thompson")
    for path in store.home.iterdir():
        assert b"Margaret" not in path.read_bytes()
        assert os.name != "posix" or path.stat().st_mode & 0o077 == 0
    store.close()
    with closing(sqlite3.connect(store.home / DATABASE)) as plain, pytest.raises(sqlite3.DatabaseError):
        plain.execute("SELECT * FROM settings")


def test_each_thread_gets_its_own_connection_with_the_same_settings(store):
    def settings():
        names = ("journal_mode", "synchronous", "secure_delete", "temp_store", "foreign_keys")
        return store.db, [store.db.execute(f"PRAGMA {name}").fetchone()[0] for name in names]

    with ThreadPoolExecutor(1) as pool:
        db, values = pool.submit(settings).result()
    assert db is not store.db
    assert values == settings()[1] == ["wal", 2, 1, 2, 1]


def test_sqlite_utils_writes_roll_back_on_any_exception(store):
    with pytest.raises(KeyboardInterrupt), store.transaction():
        store.db["settings"].insert({"name": "a", "value": "1"})
        store.set_setting("b", 2)
        raise KeyboardInterrupt
    assert (store.setting("a"), store.setting("b")) == (None, None)


def test_an_inner_transaction_rolls_back_alone(store):
    with store.transaction():
        store.set_setting("outer", 1)
        with pytest.raises(ValueError), store.transaction():
            store.set_setting("inner", 1)
            raise ValueError
    assert (store.setting("outer"), store.setting("inner")) == (1, None)


def test_a_full_database_is_named_and_keeps_nothing(store):
    store.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="disk is full"), store.transaction():
        store.set_setting("small", 1)
        store.set_setting("large", "x" * 500_000)
    assert store.setting("small") is None


def test_a_transaction_that_sqlite_dropped_is_not_committed_in_part(store):
    with pytest.raises(StorageError, match="not saved"), store.transaction():
        store.db.execute("ROLLBACK")
        store.set_setting("rest", 1)
    assert store.setting("rest") is None


def test_a_writer_blocks_other_writers_but_not_opening(store, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.01)
    with store.transaction(), closing(Store.open(store.home, KEY)) as other, pytest.raises(StorageError, match="busy"):
        other.set_setting("a", 1)


@pytest.mark.parametrize(
    ("damage", "words"),
    [(lambda data: b"", "missing or empty"), (lambda data: b"junk" * 2000, "damaged"), (lambda d: d[:5000], "damaged")],
)
def test_a_damaged_database_is_named_and_left_alone(store, damage, words, capfd):
    store.close()
    path = store.home / DATABASE
    path.write_bytes(data := damage(path.read_bytes()))
    with pytest.raises(StorageError, match=words):
        Store.open(store.home, KEY)
    assert path.read_bytes() == data
    assert capfd.readouterr().err == ""


def read_then_write(store):
    with store.transaction() as db:
        db.execute("SELECT value FROM settings").fetchall()
        store.set_setting("result", 1)


def write_then_read(store):
    with store.transaction() as db:
        store.set_setting("result", 1)
        db.execute("SELECT value FROM settings").fetchall()


@pytest.mark.parametrize("use", [lambda store: store.setting("large"), read_then_write, write_then_read])
def test_a_damaged_page_is_named_and_nothing_read_from_it_is_committed(store, use):
    store.set_setting("large", "x" * 50_000)
    store.close()
    path = store.home / DATABASE
    path.write_bytes(path.read_bytes()[:-2000] + bytes(2000))
    with closing(Store.open(store.home, KEY)) as again, pytest.raises(StorageError, match="damaged"):
        use(again)
    with closing(Store.open(store.home, KEY)) as again:
        assert again.setting("result") is None


def test_a_wrong_key_or_folder_is_refused(store, tmp_path):
    with pytest.raises(StorageError, match="not its own"):
        Store.open(store.home, bytes(32))
    with pytest.raises(StorageError, match="missing"):
        Store.open(tmp_path, KEY)
    assert not (tmp_path / DATABASE).exists()


def test_a_database_that_was_used_is_never_replaced(store):
    Store.open(store.home, KEY).close()
    with pytest.raises(RefusedError, match="already a workspace"):
        Store.create(store.home, bytes(32))


def test_a_failed_migration_leaves_no_trace(store, migrations):
    (migrations / "900_good.sql").write_text("CREATE TABLE good (a);")
    (migrations / "901_bad.sql").write_text("CREATE TABLE half (a); INSERT INTO absent VALUES (1);")
    with pytest.raises(Exception, match="absent"):
        Store.open(store.home, KEY)
    assert {"good", "half"} & set(store.db.table_names()) == {"good"}
    assert max(row["name"] for row in store.db["migrations"].rows) == "900_good"


def test_a_newer_workspace_is_refused(store):
    store.db["migrations"].insert({"name": "999_future"})
    with pytest.raises(StorageError, match="newer version"):
        Store.open(store.home, KEY)


def test_two_processes_apply_a_migration_once(store, migrations):
    (migrations / "900_once.sql").write_text("CREATE TABLE once (a); INSERT INTO once VALUES (1);")
    script = """
import sys, pathlib
from engine.store import Store, database
database.MIGRATIONS = pathlib.Path(sys.argv[2])
begin = Store.transaction
Store.transaction = lambda self: print(flush=True) or begin(self)
Store.open(pathlib.Path(sys.argv[1]), bytes(range(32)))
"""
    command = [sys.executable, "-c", script, store.home, migrations]
    with store.transaction():  # held until both have seen the migration as pending
        children = [subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) for _ in "ab"]
        assert all(child.stdout.readline() for child in children)
    for child in children:
        child.communicate()
        assert child.returncode == 0
    assert store.db["once"].count == 1


@pytest.mark.parametrize(("code", "words"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")])
def test_a_failed_write_keeps_the_old_file_and_nothing_else(tmp_path, monkeypatch, code, words):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    write_atomically(tmp_path / "reply.txt", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(StorageError, match=words):
        write_atomically(tmp_path / "reply.txt", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
