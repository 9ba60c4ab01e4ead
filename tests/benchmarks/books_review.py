"""Seconds for a review, at a size and at its tenth and half: python -m tests.benchmarks.books_review [LINES]"""

import random
import sys
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from engine.ledger.records import Entry, Line, side
from engine.workspace import Workspace
from tests.support.bookkeeping import invoice
from tests.support.office import PASSWORD
from tests.support.workspaces import create_workspace

LAST = date(2025, 12, 31)
UNPAID = 6  # one document in this many


def fill(workspace: Workspace, lines: int) -> None:
    """A year of invoices, bills, their payments and cash expenses, so that every line is within each check's reach."""
    chance, rows = random.Random(8), []
    for number in range(lines // 5):
        day, kind = LAST - timedelta(chance.randrange(365)), "bill" if number % 4 == 0 else "invoice"
        fields = {"kind": kind, "date": day, "due": day + timedelta(14)}
        rows.append(invoice(str(number), chance.randrange(1_000, 900_000), f"Firm {chance.randrange(900)}", **fields))
    workspace.invoices.add(workspace.user, rows)
    moves = []
    for each in workspace.invoices.items(range(1, len(rows) + 1)).values():
        if chance.randrange(UNPAID):
            amount = -side(each.kind) * each.amount
            settling = Line(account=each.control, amount=amount, party=each.party_id, document=each.id)
            moves.append((min(each.due, LAST), settling))
    while 2 * (len(rows) + len(moves)) < lines:
        cost = Line(account="std.other_expense", amount=chance.randrange(100, 50_000))
        moves.append((LAST - timedelta(chance.randrange(365)), cost))
    entries = [
        Entry(
            key=f"move:{number}",
            date=day,
            currency="EUR",
            kind="journal",
            memo=f"Payment {number}",
            lines=(line, Line(account="std.bank", amount=-line.amount)),
        )
        for number, (day, line) in enumerate(moves)
    ]
    with workspace.store.bulk():
        workspace.ledger.post(entries)


def measure(lines: int, folder: Path) -> float:
    """The slower of two reviews: the first opens every finding, and the second sees each again."""
    workspace, _ = create_workspace(folder / "home", "admin", PASSWORD)
    fill(workspace, lines)
    times = []
    for ahead in (1, 2):
        clock, started = time.monotonic(), time.process_time()
        review = workspace.reviews.run(workspace.user, LAST + timedelta(ahead))
        times.append(time.process_time() - started)
        assert review.status == "complete", review
        print(f"{lines} lines: {times[-1]:.2f} s of processor time, {time.monotonic() - clock:.2f} s by the clock")
    print(dict(Counter(each.sighting.kind for each in workspace.reviews.findings(workspace.user))))
    workspace.close()
    return max(times)


if __name__ == "__main__":
    size, seconds = int(sys.argv[1]) if sys.argv[1:] else 200_000, {}
    for part in (10, 2, 1):
        with tempfile.TemporaryDirectory() as folder:
            seconds[part] = measure(size // part, Path(folder))
    print(f"{seconds[1]:.2f} s: {seconds[1] / seconds[10]:.1f} times a tenth's, {seconds[1] / seconds[2]:.1f} a half's")
