"""How the log scales: `python -m tests.benchmarks.audit_log [RECORDS]`. One record in ten is signed."""

import hashlib
import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

from audit import log
from audit.bundle import verify_bundle

PASSWORD = "long enough"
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


def fill(workspace, size):
    """Copies of one real record with their own number, case, link and signature: far cheaper than appending."""
    person = workspace.user
    model = workspace.audit_log.record(person.name, "draft", "ok", case="@", **FIELDS)
    form = model.line().replace(b'"@"', b'"R-%d"').replace(model.prev.encode(), b"%b")
    form = form.replace(b'"seq":%d,' % model.seq, b'"seq":%d,%b')

    def rows():
        prev = model.hash.encode()
        for seq in range(model.seq + 1, size + 1):
            line = form % (seq // 10, prev, seq, b"")
            if seq % 10 == 0:
                line = form % (seq // 10, prev, seq, b'"signature":"%b",' % person.sign(line).hex().encode())
            prev = hashlib.sha256(line).hexdigest().encode()
            yield seq, line.decode()

    with workspace.store.transaction() as db:
        db.conn.executemany("INSERT INTO audit_log (seq, line) VALUES (?, ?)", rows())


def verified(bundle):
    """Runs in a process that has loaded only the verifier, so that the peak of memory is its own."""
    start = time.process_time()
    result = verify_bundle(bundle)
    took = time.process_time() - start
    assert result.ok, result.problem

    def bare():
        with (bundle / "data/log.jsonl").open("rb") as lines:
            for line in lines:
                json.loads(line), hashlib.sha256(line).digest()

    return result.records / took, took / seconds(bare), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(folder, records, verifier):
    from engine.core import keyring  # not at the top, where the verifier's process would load them too
    from tests.support.bundles import export_bundle
    from tests.support.workspaces import create_workspace, unlock_workspace

    keyring.COST = keyring.Cost(passes=1, memory_kib=8)  # the password's fixed cost would hide any growth
    workspace, _ = create_workspace(folder / "home", "Анна", PASSWORD)
    by = workspace.user

    def start():
        with closing(unlock_workspace(workspace.home, by.name, PASSWORD, workspace.runtime)) as again:
            assert not again.checkpoints.status(again.user).problem

    def costs_at(size):
        fill(workspace, size)
        workspace.checkpoints.set_folder(by, folder / "checkpoints")
        costs = {
            "append": seconds(lambda: workspace.audit_log.record(by.name, "draft", "ok", case="R-1", **FIELDS), 256),
            "sign in, check and write a checkpoint": seconds(start, 128),
            "read a case": seconds(lambda: workspace.audit_log.records(case="R-50"), 200),
        }
        bundle = folder / f"bundle-{size}"
        export = seconds(lambda: export_bundle(workspace, by, bundle))
        speed, ratio, memory = verifier.submit(verified, bundle).result()
        print(f"{log.head(workspace.store.db)[0]:,} records: export {export:.1f} s", end="; ")
        print(f"verify {speed:,.0f} a second, {ratio:.1f} times parsing and hashing, in {memory:.0f} MB", flush=True)
        return costs

    with closing(workspace):
        small, large = costs_at(1000), costs_at(records)
    for name, cost in large.items():
        print(f"{name}: {cost * 1000:.2f} ms, {cost / small[name]:.1f} times that at 1,000 records")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(int).result()  # started while this process is still small: a child inherits its peak
        measure(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000, pool)
