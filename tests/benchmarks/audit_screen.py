"""What one page of the Audit screen costs under each filter: `python -m tests.benchmarks.audit_screen [RECORDS]`.

The records are copies of one, 1,000 a day, and form no chain: only reading is measured.
"""

import sys
import tempfile
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from engine.core.audit_log import AuditLog
from engine.store import Store
from tests.benchmarks.audit_log import FIELDS, seconds

FIRST = date(2024, 1, 1)
FILL = """
WITH RECURSIVE n (seq) AS (SELECT 2 UNION ALL SELECT seq + 1 FROM n WHERE seq < :records)
INSERT INTO audit_log (seq, line) SELECT seq, json_set(:line, '$.seq', seq, '$.case', 'R-' || (seq / 10),
    '$.time', strftime('%Y-%m-%dT%H:%M:%fZ', :first, '+' || (seq * 86.4) || ' seconds'),
    '$.actor', iif(seq % 10 < 8, 'system', 'anna'), '$.step', iif(seq % 10 < 8, 'draft', 'approve')) FROM n
"""


def filled(store, records):
    audit_log = AuditLog(store)
    line = audit_log.record("system", "draft", "done", **FIELDS).line().decode()
    with store.transaction() as db:
        db.execute(FILL, {"records": records, "line": line, "first": FIRST.isoformat()})
    return audit_log


def main(records):
    middle = FIRST + timedelta(days=records // 2000)
    filters = {
        "none": {},
        "a case": {"case": "R-50"},
        "a case and a person": {"case": "R-50", "actor": "system"},
        "a person": {"actor": "anna"},
        "a person and a step that never meet": {"actor": "anna", "step": "draft"},
        "a person and a step that always meet": {"actor": "system", "step": "draft"},
        "those two, since the first day": {"actor": "system", "step": "draft", "since": FIRST},
        "one day": {"since": middle, "until": middle},
        "until an early day": {"until": FIRST + timedelta(days=2)},
        "since the first day": {"since": FIRST},
        "the first half, and a person": {"since": FIRST, "until": middle, "actor": "anna"},
    }
    with tempfile.TemporaryDirectory() as folder, closing(Store.create(Path(folder), bytes(32))) as store:
        audit_log = filled(store, records)
        costs = {name: seconds(partial(audit_log.records, limit=101, **each), 2) for name, each in filters.items()}
        for name, cost in costs.items():
            print(f"{name}: {cost * 1000:.0f} ms, {cost / costs['none']:.1f} times a page with no filter")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
