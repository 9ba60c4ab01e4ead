import os

import pytest
from hypothesis import settings

from engine.people import keyring

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "PYTEST_XDIST_WORKER" in os.environ:  # each worker has one core
    os.environ.setdefault("COUNTERSIGN_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cheap_passwords(monkeypatch):
    """A keyring records its own cost, so child processes that open it are quick too."""
    monkeypatch.setattr(keyring, "COST", keyring.Cost(passes=1, memory_kib=8))
