import json
import os

import pytest
from hypothesis import settings

from engine.api.calls import Call
from engine.core import keyring

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "PYTEST_XDIST_WORKER" in os.environ:  # each worker has one core
    os.environ.setdefault("COUNTERSIGN_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cheap_passwords(monkeypatch):
    """A keyring records its own cost, so child processes that open it are quick too."""
    monkeypatch.setattr(keyring, "COST", keyring.Cost(passes=1, memory_kib=8))


@pytest.fixture(autouse=True, scope="session")
def whole_results():
    """Whatever a call gives in any test must come back from JSON unchanged."""
    dump = Call.dump

    def checked(call, name, value):
        crossed = json.loads(json.dumps(dump(call, name, value)))
        assert name != "return" or call.load(name, crossed) == value, f"JSON changes the result of {call.name}"
        return crossed

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Call, "dump", checked)
        yield
