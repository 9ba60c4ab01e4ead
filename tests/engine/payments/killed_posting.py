"""Signs a batch or a close, and dies without any clean-up at its nth commit boundary: HOME CASE N"""

import itertools
import os
import sys
from pathlib import Path

from engine.store import database
from tests.support.office import PASSWORD
from tests.support.workspaces import unlock_workspace

home, case, point = sys.argv[1:]
workspace = unlock_workspace(Path(home), "approver", PASSWORD)
commit, boundaries = database._commit, itertools.count()


def dying(db):
    for act in (commit, lambda db: None):
        if next(boundaries) == int(point):
            os._exit(137)
        act(db)


database._commit = dying
workspace.workflows.decider(case).approve(workspace.user, case, seen=None)
