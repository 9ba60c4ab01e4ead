"""Processor time for what the Books screen reads: python -m tests.benchmarks.books_screen [LINES]"""

import sys
import tempfile
import time
from pathlib import Path

from desktop.window.screens.books import findings, rows
from engine.books import overview
from tests.benchmarks.books_review import LAST, fill
from tests.support.office import PASSWORD
from tests.support.workspaces import create_workspace

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        workspace, _ = create_workspace(Path(folder) / "home", "admin", PASSWORD)
        fill(workspace, int(sys.argv[1]) if sys.argv[1:] else 200_000)
        by, financials = workspace.user, workspace.financial_statements
        print(f"open findings: {workspace.reviews.run(by, LAST).open}")
        cash = financials.cash(LAST).total.rows
        for name, read in {
            "the side bar's count": lambda: workspace.books.waiting(by),
            "tiles and charts": lambda: workspace.books.dashboard(by),
            "the brief": lambda: workspace.assistant.brief(by, LAST),
            "the list of findings": lambda: [
                findings.FindingLine(each).searched for each in workspace.reviews.findings(by)
            ],
            "the threshold": lambda: workspace.reviews.materiality(by),
            "profit and loss": lambda: overview.profit_and_loss(financials, LAST),
            "ageing": lambda: overview.ageing(financials, LAST, "invoice"),
            "a page of cash rows": lambda: workspace.books.rows(by, cash, rows.PAGE),
        }.items():
            started = time.process_time()
            read()
            print(f"{name}: {1000 * (time.process_time() - started):.0f} ms")
        workspace.close()
