"""Processor time to read the journal, against one sum of every account: python -m tests.benchmarks.journal [LINES]"""

import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

from engine.ledger.journal_search import Search
from tests.benchmarks.books_review import LAST, fill
from tests.support.office import PASSWORD
from tests.support.workspaces import create_workspace

PAGE = 200

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        workspace, _ = create_workspace(Path(folder) / "home", "admin", PASSWORD)
        fill(workspace, int(sys.argv[1]) if sys.argv[1:] else 200_000)
        by, journal, baseline = workspace.user, workspace.journal, 0.0
        query = "SELECT account, count(*) FROM lines GROUP BY 1 ORDER BY 2 DESC"
        busiest, count = workspace.store.db.execute(query).fetchone()
        for name, read in {
            "one sum of every account": workspace.ledger.balances,
            "the trial balance": lambda: journal.trial_balance(by, LAST.replace(day=1), LAST),
            f"the last page of a ledger of {count} lines": lambda: journal.account_ledger(
                by, busiest, Search(), "", PAGE
            ),
            "a page of the journal": lambda: journal.entries(by, Search(), PAGE),
            "a search for two words": lambda: journal.entries(by, Search(words="customer 17"), PAGE),
            "a search for an amount": lambda: journal.entries(by, Search(amount=Decimal(100)), PAGE),
        }.items():
            started = time.process_time()
            read()
            baseline = baseline or time.process_time() - started
            took = time.process_time() - started
            print(f"{name}: {1000 * took:.0f} ms, {took / baseline:.1f} times the baseline")
        workspace.close()
