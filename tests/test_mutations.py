import re
import sys

import pytest

from engine.base.errors import InputError
from tests.support import fuzzing

SAMPLES = [b"date,amount\n2026-01-05,12.50\n", b"a=1\nb=2\n"]


@pytest.fixture(autouse=True)
def short(monkeypatch):
    monkeypatch.delenv("COUNTERSIGN_FUZZ", raising=False)


def changed(act):
    return lambda data: data in SAMPLES or act(data)


def test_a_seed_gives_one_input_and_seeds_differ():
    mutants = [fuzzing.mutant(SAMPLES, seed) for seed in range(50)]
    assert mutants == [fuzzing.mutant(SAMPLES, seed) for seed in range(50)]
    assert len(set(mutants)) > 40


def test_a_refusal_passes_and_a_crash_gives_its_seed():
    def read(data):
        raise IndexError if data == fuzzing.mutant(SAMPLES, 6) else InputError("No.")

    fuzzing.fuzz(read, SAMPLES, runs=6)
    with pytest.raises(pytest.fail.Exception, match=r"(?s)Seed 6,.*IndexError"):
        fuzzing.fuzz(read, SAMPLES, runs=7)


def test_a_hang_fails(monkeypatch):
    monkeypatch.setattr(fuzzing, "SECONDS", 0.02)
    with pytest.raises(pytest.fail.Exception, match="out of time"):
        fuzzing.fuzz(changed(lambda _: re.match("(a+)+b", "a" * 60)), SAMPLES)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps to the cap.")
def test_too_much_memory_fails():
    with pytest.raises(pytest.fail.Exception, match="MemoryError"):
        fuzzing.fuzz(changed(lambda _: bytes(2 * fuzzing.MEMORY)), SAMPLES)
