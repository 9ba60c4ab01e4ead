"""Seconds to import and export, at a size and at a tenth of it: python -m tests.benchmarks.books_import [LINES]"""

import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from tests.engine.ledger.files import CHART
from tests.support.office import PASSWORD
from tests.support.workspaces import create_workspace

PAIRS = (("1200", "4000"), ("1000", "1200"), ("6000", "2000"), ("2000", "1000"), ("6100", "1000"))


def measure(lines: int, folder: Path) -> dict[str, float]:
    rows = ["Entry,Date,Account,Debit,Credit,Name,Memo"]
    for n in range(lines // 2):
        day, (debit, credit) = date(2026, 1, 1) + timedelta(n * 730 // lines), PAIRS[n % len(PAIRS)]
        amount, rest = f"{n % 9973 + 1}.50", f"Firm {n % 900},Order {n}"
        rows += [f"{n + 1},{day},{debit},{amount},,{rest}", f"{n + 1},{day},{credit},,{amount},{rest}"]
    paths = [folder / "chart.csv", folder / "journal.csv"]
    for path, text in zip(paths, (CHART, "\n".join(rows)), strict=True):
        path.write_text(text)
    workspace, _ = create_workspace(folder / "home", "admin", PASSWORD)
    files, by, seconds = workspace.books_files, workspace.user, {}
    for name, act in {
        "import": lambda: files.import_files(by, paths, currency="EUR"),
        "import again": lambda: files.import_files(by, paths),
        "export as Beancount": lambda: files.export(by, "beancount", folder / "books.beancount"),
    }.items():
        started = time.process_time()
        act()
        seconds[name] = time.process_time() - started
    workspace.close()
    return seconds


if __name__ == "__main__":
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        small, large = measure(size // 10, Path(one)), measure(size, Path(other))
    for step, taken in large.items():
        print(f"{step}: {taken:.1f} s, {taken / small[step]:.1f} times a tenth's")
