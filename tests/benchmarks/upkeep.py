"""A verified backup and a change of key on a large workspace, each against copying the database's file."""

import secrets
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from time import perf_counter

from engine.core.audit_log import AuditEvent
from tests.support.workspaces import create_workspace

PASSWORD = "correct horse battery"


def timed(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def main(megabytes=500, records=200_000):
    with tempfile.TemporaryDirectory() as folder:
        workspace, _ = create_workspace(Path(folder, "home"), "admin", PASSWORD)
        with closing(workspace):
            by, file = workspace.user, workspace.home / "workspace.db"
            workspace.users.add(by, "leaver", PASSWORD, ["drafter"])
            with workspace.store.bulk() as db:
                workspace.audit_log.append(
                    AuditEvent("admin", "edit", "done", signer=None if n % 10 else by) for n in range(records)
                )
                for n in range(megabytes * 100):
                    db.execute("INSERT INTO memo VALUES (?, ?)", [str(n), secrets.token_bytes(8000)])
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            backup = workspace.backups.make(by).path
            copy = timed(lambda: shutil.copyfile(backup, Path(folder, "copy")))
            print(f"{file.stat().st_size // 10**6} MB, {records} records; a plain copy takes {copy:.1f} s")
            for name, work in (
                ("backup", lambda: workspace.backups.make(by)),
                ("change of key", lambda: workspace.users.disable(by, "leaver")),
            ):
                print(f"{name}: {(seconds := timed(work)):.1f} s, {seconds / copy:.0f} times the copy")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
