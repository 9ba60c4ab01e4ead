"""The full stress run: python -m tests.benchmarks.stress [KILLS [SEED]]. See tests/engine/stress.py."""

import json
import os
import sys
import tempfile
from pathlib import Path

from engine.core import keyring
from models.catalogue import QUICK_DRAFT
from tests.support.office import PASSWORD
from tests.support.stress import stress, survived
from tests.support.workspaces import create_workspace


def main(kills=200, seed=1):
    os.environ["COUNTERSIGN_THREADS"] = "1"  # a thread pool does not survive a fork
    keyring.COST = keyring.Cost(passes=1, memory_kib=8)  # or most kills would land in the password hash
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        workspace, _ = create_workspace(home, "admin", PASSWORD, sample="bank-en", model=QUICK_DRAFT)
        for role in ("drafter", "approver"):
            workspace.users.add(workspace.user, role, PASSWORD, [role])
        workspace.close()
        result = stress(home, kills, seed)
    print(json.dumps(result, indent=2))
    return 0 if survived(result) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
