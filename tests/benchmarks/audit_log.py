"""How the log scales: `python -m tests.benchmarks.audit_log [RECORDS]`. One record in ten is signed."""

import hashlib
import json
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from audit import log
from engine.journal import Journal
from engine.people.accounts import Accounts
from engine.store import Store

KEY = bytes(32)
FIELDS = {
    "fingerprints": dict.fromkeys(["kb", "model", "policy"], "f" * 64),
    "texts": {"reply": "e" * 64},
    "personal_data": {"PERSON": 1, "PHONE": 1},
    "details": {"entry": "deposit-rates", "tokens": 14},
    "reasons": ["legal"],
}


def seconds(work, times=1):
    """Processor time, which other programs and the disk's flushing disturb less than the clock's."""
    start = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - start) / times


def main(records):
    with tempfile.TemporaryDirectory() as folder, closing(Store.create(Path(folder), KEY)) as store:
        journal = Journal(store)
        person, _ = Accounts(store, journal, KEY).create_first("Анна", "long enough")

        def append(n=1):
            journal.record("Анна", "draft", "ok", case=str(n // 10), signer=None if n % 10 else person, **FIELDS)

        def costs_at(size):
            with store.transaction():
                for n in range(log.head(store.db)[0], size):
                    append(n)
            return {
                "append": seconds(append, 200),
                "open": seconds(lambda: Store.open(store.home, KEY).close(), 50),
                "read a case": seconds(lambda: journal.records(case="50"), 200),
            }

        def bare():
            for line in log.lines(store.db):
                json.loads(line), hashlib.sha256(line).digest()

        small, large = costs_at(1000), costs_at(records)
        for name, cost in large.items():
            print(f"{name}: {cost * 1000:.2f} ms, {cost / small[name]:.1f} times that at 1,000 records")
        reports = []
        took = seconds(lambda: reports.append(journal.verify()))
        assert reports[0].ok
        print(
            f"verify: {reports[0].records / took:,.0f} a second, {took / seconds(bare):.1f} times parsing and hashing"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
