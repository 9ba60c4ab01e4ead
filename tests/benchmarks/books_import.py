"""Seconds to import and export, at a size and at a tenth of it: python -m tests.benchmarks.books_import [LINES]"""

import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

from tests.engine.ledger.files import CHART
from tests.support.office import PASSWORD
from tests.support.workspaces import create_workspace, signer_of

PAIRS = (("1200", "4000"), ("1000", "1200"), ("6000", "2000"), ("2000", "1000"), ("6100", "1000"))


def measure(lines: int, folder: Path) -> dict[str, tuple[float, float]]:
    rows = ["Entry,Date,Account,Debit,Credit,Name,Memo"]
    for n in range(lines // 2):
        day, (debit, credit) = date(2026, 1, 1) + timedelta(n * 730 // lines), PAIRS[n % len(PAIRS)]
        amount, rest = f"{n % 9973 + 1}.50", f"Firm {n % 900},Order {n}"
        rows += [f"{n + 1},{day},{debit},{amount},,{rest}", f"{n + 1},{day},{credit},,{amount},{rest}"]
    paths = [folder / "chart.csv", folder / "journal.csv"]
    for path, text in zip(paths, (CHART, "\n".join(rows)), strict=True):
        path.write_text(text)
    workspace, _ = create_workspace(folder / "home", "admin", PASSWORD)
    files, batches, by, signer = workspace.books_files, workspace.batches, workspace.user, signer_of(workspace)
    seconds, locked, bulk = {}, [], workspace.store.bulk

    @contextmanager
    def timed():
        started = time.process_time()
        with bulk() as db:
            yield db
        locked.append(time.process_time() - started)

    workspace.store.bulk = timed
    for name, act in {
        "import": lambda: files.import_files(by, paths, currency="EUR"),
        "sign": lambda: batches.approve(signer, "B-1"),
        "import again": lambda: files.import_files(by, paths),
        "export as Beancount": lambda: files.export(by, "beancount", folder / "books.beancount"),
        "reverse": lambda: batches.reverse(by, "B-1", "A benchmark"),
        "sign the reversal": lambda: batches.approve(signer, "B-2"),
    }.items():
        started, locked[:] = time.process_time(), [0]
        act()
        seconds[name] = time.process_time() - started, max(locked)
    workspace.close()
    return seconds


if __name__ == "__main__":
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        small, large = measure(size // 10, Path(one)), measure(size, Path(other))
    for step, (taken, locked) in large.items():
        print(
            f"{step}: {taken:.1f} s, {taken / small[step][0]:.1f} times a tenth's, {locked:.1f} s with the write lock"
        )
