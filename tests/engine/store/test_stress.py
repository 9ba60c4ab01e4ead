import json
import os
import subprocess
import sys

import pytest

from tests.support.stress import survived


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the writers are forked")
def test_random_kills_lose_no_case_and_send_nothing_twice(office, pytestconfig):
    office.workspace.close()
    command = [sys.executable, "-m", "tests.support.stress", office.workspace.home, "16", "1"]
    one_thread = os.environ | {"COUNTERSIGN_THREADS": "1"}  # a thread pool does not survive a fork
    done = subprocess.run(command, env=one_thread, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert survived(result) and sum(result["kills"].values()) == 16 and result["cases"] > 4, (result, done.stderr)
