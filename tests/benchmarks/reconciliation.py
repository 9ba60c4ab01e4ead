"""Reconciling beside the daily review, on the same books: python -m tests.benchmarks.reconciliation [LINES]

The review's books of that many ledger lines get a statement's line for every line on the bank account. All but one in
a hundred pair with the journal.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from engine.formats.bank.statement import Collector, Movement
from tests.benchmarks.books_review import LAST, fill
from tests.support.office import PASSWORD
from tests.support.workspaces import create_workspace


def timed(name: str, work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    print(f"{name}: {(seconds := time.process_time() - started):.2f} s of processor time")
    return seconds


def measure(lines: int, folder: Path) -> None:
    workspace, _ = create_workspace(folder / "home", "admin", PASSWORD)
    fill(workspace, lines)
    by, file = workspace.user, Collector("statement")
    booked = workspace.store.db.execute("SELECT date, amount FROM lines WHERE account = 'std.bank'").fetchall()
    for number, (day, amount) in enumerate(booked):
        late = min(date.fromisoformat(day) + timedelta(number % 3), LAST)
        file.add(Movement(id=f"T{number:08}", date=late, amount=amount + (number % 100 == 0), currency="EUR"))
    file.cover("", "EUR", file.movements, opening=0)
    preview = workspace.statements.preview_of(by, file.statement("CSV"))
    timed(f"Importing and pairing {len(booked)} lines", lambda: workspace.statements.commit(by, preview.id))
    review = timed("The review", lambda: workspace.reviews.run(by, LAST + timedelta(1)))
    seconds = timed("Reconciling", lambda: workspace.bank.reconcile(by, LAST))
    timed("The Bank tab", lambda: workspace.bank.page(by, LAST))
    (found,) = workspace.bank.reconcile(by, LAST)
    assert not found.cause("unexplained").amount, found
    print({each.kind: each.count for each in found.causes}, f"{seconds / review:.2f} times the review's time")
    workspace.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(int(sys.argv[1]) if sys.argv[1:] else 200_000, Path(folder))
