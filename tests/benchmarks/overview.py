"""What the overview costs in a large workspace: `python -m tests.benchmarks.overview [CASES]`.

The cases are 2 kB each and spread over a year. The baseline counts rejections by reading every case.
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from engine.replies.overview import PERIODS
from tests.benchmarks.audit_log import seconds
from tests.support.workspaces import create_workspace

FILL = """
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?1),
    times AS (SELECT n, strftime('%Y-%m-%dT%H:%M:%S+00:00', 'now', (330.0 * n / ?1 - 330) || ' days') AS at
        FROM numbers)
INSERT INTO cases (workflow, state, revision, priority, created_by, created_at, updated_at, title, reasons, editors,
    spent, key, data)
SELECT 'reply', 'sent', 1, 0, 'admin', at, at, '', '[]', '[]', '{}', '',
    json_object('filler', hex(zeroblob(1000)), 'rejection', json(iif(n % 20, 'null', '{}'))) FROM times
"""
SCAN = "SELECT count(json_extract(data, '$.rejection')) FROM cases"


def main(count):
    with tempfile.TemporaryDirectory() as folder:
        workspace, _ = create_workspace(Path(folder) / "home", "admin", "a password for a benchmark")
        with closing(workspace):
            with workspace.store.transaction() as db:
                db.execute(FILL, [count])
            baseline = seconds(lambda: db.execute(SCAN).fetchone())
            print(f"reading every case: {baseline:.3f} s")
            for unit in PERIODS:
                took = seconds(lambda unit=unit: workspace.overview.periods(workspace.user, unit))
                print(f"by {unit}: {took:.3f} s, {took / baseline:.3f} of the baseline")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
