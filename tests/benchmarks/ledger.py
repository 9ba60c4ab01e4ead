"""Seconds to import, post and sum, at a size and at a tenth of it: python -m tests.benchmarks.ledger [PAYMENTS]"""

import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from engine.base.errors import StorageError
from engine.base.person import Role
from engine.core.workflow.definition import Outcome
from engine.payments.records import Match, Share
from tests.support.bookkeeping import invoice, movement, receive
from tests.support.office import PASSWORD, Office
from tests.support.workspaces import create_workspace


def measure(count: int, folder: Path) -> dict[str, tuple[float, float]]:
    workspace, _ = create_workspace(folder / "home", "admin", PASSWORD)
    by, batches, seconds = workspace.user, workspace.batches, {}
    workspace.users.add(by, "approver", PASSWORD, [Role.APPROVER])
    approver = workspace.users.authenticate("approver", PASSWORD)

    def timed(name: str, act: Callable[[], object]):
        """Beside another writer, who asks for the lock ten times a second."""
        started, waits = time.process_time(), [0.0]
        with ThreadPoolExecutor(1) as pool:
            work = pool.submit(act)
            while not wait([work], 0.1).done:
                asked = time.monotonic()
                with suppress(StorageError), workspace.store.transaction():
                    pass
                waits.append(time.monotonic() - asked)
        seconds[name] = time.process_time() - started, max(waits)
        return work.result()

    rows = [invoice(str(n), party=f"Customer {n % 900}") for n in range(count * 5 // 4)]
    timed("book the invoices", lambda: workspace.invoices.add(by, rows))
    timed("open invoices", workspace.invoices.open_items)
    cases = workspace.payments.cases
    office, lines = Office(workspace, by, by, approver), [movement(10_000, id=str(n)) for n in range(count)]
    ids = timed("import the statement", lambda: receive(office, *lines))
    matches = (Match(shares=(Share(document=n + 1, number=str(n), amount=10_000),)) for n in range(count))
    moves = (
        (case, [("decide", Outcome("auto_matched", case.data.but(match=match), "auto_matched"))])
        for case, match in zip(cases.many(ids), matches, strict=True)
    )
    with workspace.store.bulk():
        cases.commit_many("system", moves)
    batch = timed("prepare the batch", lambda: batches.prepare(by))
    timed("sign, post and read back", lambda: batches.approve(approver, batch.id))
    timed("sum every account", workspace.ledger.balances)
    timed("export as CSV", lambda: batches.export(by, folder / "out.csv"))
    timed("export as XLSX", lambda: batches.export(by, folder / "out.xlsx"))
    workspace.close()
    return seconds


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 20_000
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        small, large = measure(size // 10, Path(one)), measure(size, Path(other))
    for name, (took, waited) in large.items():
        grown = f"{took / small[name][0]:.1f} times a tenth's"
        print(f"{name}: {took:.2f} s of processor time, {grown}; another writer waited up to {waited:.1f} s")
