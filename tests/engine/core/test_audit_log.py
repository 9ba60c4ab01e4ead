import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, date, datetime

import pytest
from sqlcipher3 import IntegrityError

from audit.errors import AuditError
from engine.base.errors import RefusedError
from engine.base.person import Person
from engine.core.audit_log import AuditLog, keyed_hash
from engine.core.users import Users
from engine.store import Store

KEY = bytes(range(32))


@pytest.fixture
def store(tmp_path):
    with closing(Store.create(tmp_path, KEY)) as store:
        yield store


@pytest.fixture
def audit_log(store):
    return AuditLog(store)


def test_a_record_reads_back_whole(store, audit_log):
    person, _ = Users(store, audit_log).create_first("Анна", "long enough")
    fields = {"reasons": ["legal"], "personal_data": {"PHONE": 1}, "details": {"ids": ["b", "a"], "self": True}}
    record = audit_log.record("Анна", "approve", "ok", case="c", texts={"reply": "ab"}, signer=person, **fields)
    assert audit_log.records(case="c") == [record]
    report = audit_log.verify()
    assert (report.ok, report.records, report.head) == (True, 2, record.hash)


def test_a_signature_that_would_not_verify_is_never_written(store, audit_log):
    person, _ = Users(store, audit_log).create_first("Анна", "long enough")
    with pytest.raises(RefusedError):
        audit_log.record("Анна", "approve", "ok", signer=Person("Анна", person.roles))
    with pytest.raises(ValueError):
        audit_log.record("boris", "approve", "ok", signer=person)
    assert audit_log.verify().records == 1


def test_a_record_shares_the_callers_transaction(store, audit_log):
    with pytest.raises(KeyError), store.transaction():
        audit_log.record("a", "send", "ok")
        raise KeyError
    assert audit_log.record("a", "send", "ok").seq == 1


def test_an_oversized_record_is_refused(audit_log):
    with pytest.raises(AuditError, match="at most"):
        audit_log.record("a", "send", "ok", reasons=["x" * 200] * 400)


@pytest.mark.parametrize("recursive", ["ON", "OFF"])
@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE audit_log SET line = '{}'",
        "DELETE FROM audit_log",
        "REPLACE INTO audit_log (seq, line) VALUES (1, '{}')",
        "INSERT INTO audit_log (seq, line) VALUES (1, '{}') ON CONFLICT DO UPDATE SET line = '{}'",
        "INSERT INTO audit_log (seq, line) VALUES (3, '{}')",
    ],
)
def test_the_table_is_append_only(store, audit_log, sql, recursive):
    audit_log.record("a", "send", "ok")
    store.db.execute(f"PRAGMA recursive_triggers = {recursive}")
    with pytest.raises(IntegrityError, match="append-only"):
        store.db.execute(sql)


def test_an_edit_past_the_triggers_breaks_the_chain(store, audit_log):
    for _ in range(3):
        audit_log.record("a", "send", "ok")
    store.db.execute("DROP TRIGGER audit_log_no_update")
    store.db.execute("UPDATE audit_log SET line = replace(line, 'send', 'deny') WHERE seq = 1")
    assert audit_log.verify().first_bad == 2


def test_filters_and_paging(audit_log):
    for actor, step, case in [("a", "draft", "1"), ("b", "approve", "1"), ("a", "draft", "2"), ("a", "sign_in", None)]:
        audit_log.record(actor, step, "ok", case=case)

    def found(**filters):
        return [record.seq for record in audit_log.records(**filters)]

    assert found() == found(since=date.min, until=date.max) == [4, 3, 2, 1]
    assert found(case="1") == [2, 1]
    assert found(actor="a", step="draft") == [3, 1]
    assert found(before=4, limit=2) == [3, 2]
    assert found(actor="a' OR 1 --") == found(case="") == found(limit=0) == []


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs to change the time zone")
def test_days_are_local_and_inclusive(audit_log, monkeypatch):
    class LateEvening(datetime):
        @classmethod
        def now(cls, tz):
            return datetime(2026, 3, 13, 22, 30, tzinfo=UTC)

    try:
        with monkeypatch.context() as patch:
            patch.setattr("engine.base.values.datetime", LateEvening)
            patch.setenv("TZ", "MSK-3")
            time.tzset()
            record = audit_log.record("a", "send", "ok")
            assert audit_log.records(since=date(2026, 3, 14), until=date(2026, 3, 14)) == [record]
            assert audit_log.records(until=date(2026, 3, 13)) == audit_log.records(since=date(2026, 3, 15)) == []
    finally:
        time.tzset()


def test_writers_at_once_make_one_chain(audit_log):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: audit_log.record("a", "send", "ok", details={"n": n}), range(40)))
    report = audit_log.verify()
    assert (report.ok, report.records) == (True, 40)


def test_keyed_hash_is_hmac_sha_256():
    expected = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"  # RFC 4231, case 2
    assert keyed_hash(b"Jefe", "what do ya want for nothing?") == expected
