"""Feeds a reader seeded mutations of sample files, in a child process under a cap on memory and time.

    def test_fuzz_ofx():
        fuzz(lambda data: ofx.read(...), [SAMPLE, OTHER])

A result, an InputError or a KbError passes. Anything else fails with the seed, and `mutant(samples, seed)` gives that
input again. For a zip or another container, mutate the part inside and pack it in the function that you pass.

The suite makes a short run. For a long one: python -m tests.fuzzing RUNS [PYTEST ARGUMENTS], which runs the tests that
have "fuzz" in their names, or set COUNTERSIGN_FUZZ=RUNS. COUNTERSIGN_FUZZ_FROM is the first seed.
"""

import mmap
import os
import re
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from engine.base.errors import InputError
from kb.errors import KbError

MEMORY = 500_000_000  # bytes on top of what the process had
SECONDS = 5  # of processor time for one input, which should take milliseconds
_LONGEST = 300_000
_TOKEN = re.compile(rb"[\w\x80-\xff]+|[^\w\x80-\xff]")
_NUMBER = re.compile(rb"\d+(?:[.,]\d+)?")
_NUMBERS = (
    *b"0 -1 00 13 32 99 0229 65536 4294967295 1e999999999 1e-999999999 NaN Infinity 0.001 1,234 1.2.3 , . -".split(),
    *(b"", b"9" * 20, b"9" * 5000, "٣".encode(), "²".encode()),
)
_MARKS = (
    *(bytes([byte]) for byte in b"\0\t\n\r\x1a \"'\\/<>&;:,={}[]()?%*#|-\x7f\x80\xff"),
    *b"null true [] {} {0} &#0; &#xD800; \\ud800 <!-- <![CDATA[ =?utf-8?b? \xef\xbb\xbf \xff\xff\xff\x7f".split(),
    *(mark.encode() for mark in "ßİя\u2028\u202e\U0001f600"),
)

Reader = Callable[[bytes], object]


def fuzz(read: Reader, samples: Sequence[bytes], runs: int = 150) -> None:
    """`runs` is for the suite: keep it well under a second."""
    if not hasattr(os, "fork"):
        pytest.skip("The caps need a system that forks.")
    for sample in samples:  # also imports what the reader imports late, before memory is capped
        with suppress(InputError, KbError):
            read(sample)
    first = int(os.environ.get("COUNTERSIGN_FUZZ_FROM", 0))
    seeds = range(first, first + int(os.environ.get("COUNTERSIGN_FUZZ", runs)))
    with mmap.mmap(-1, 8) as reached, tempfile.TemporaryFile() as report:
        if not (child := os.fork()):
            try:
                _feed(read, samples, seeds, reached)
                os._exit(0)
            except BaseException:
                os.write(report.fileno(), traceback.format_exc()[-5000:].encode(errors="replace"))
            finally:
                os._exit(1)
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            report.seek(0)
            hung = -status in (signal.SIGPROF, signal.SIGALRM)
            cause = "The reader ran out of time." if hung else report.read().decode() or f"Exit status {status}."
            seed = int.from_bytes(reached[:])
            pytest.fail(f"Seed {seed}, input {mutant(samples, seed)[:2000]!r}\n{cause}", pytrace=False)


def on_disk(read: Callable[[Path], object], path: Path) -> Reader:
    """For a reader that takes a path."""

    def written(data: bytes) -> object:
        path.write_bytes(data)
        return read(path)

    return written


def mutant(samples: Sequence[bytes], seed: int) -> bytes:
    random = Random(seed)
    data = random.choice(samples)
    for _ in range(random.choice((1, 1, 1, 2, 3, 6))):
        mutate = random.choice((_bytes, _lines, _tokens, _tokens, _number, _cut, _repeat, _splice))
        data = mutate(data, random, random.choice(samples))[: max(_LONGEST, len(data))]
    return data


def _feed(read: Reader, samples: Sequence[bytes], seeds: range, reached: mmap.mmap) -> None:
    import resource

    with suppress(FileNotFoundError):  # only Linux tells the size, and only Linux keeps to the cap
        size = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
        resource.setrlimit(resource.RLIMIT_AS, (size + MEMORY, resource.getrlimit(resource.RLIMIT_AS)[1]))
    for alarm in (signal.SIGPROF, signal.SIGALRM):  # the default ends the process even inside a regular expression
        signal.signal(alarm, signal.SIG_DFL)
    for seed in seeds:
        reached[:] = seed.to_bytes(8)
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        signal.alarm(int(20 * SECONDS) + 60)  # a reader that waits uses no processor time
        with suppress(InputError, KbError):
            read(mutant(samples, seed))


def _span(length: int, random: Random, longest: int) -> tuple[int, int]:
    start = random.randint(0, length)
    return start, min(length, start + random.randint(1, longest))


def _bytes(data: bytes, random: Random, _: bytes) -> bytes:
    """Keeps the length, so that the offsets in a binary file still hold."""
    changed = bytearray(data)
    for place in random.choices(range(len(data)), k=random.choice((1, 1, 4, 16))) if data else ():
        changed[place] = random.choice((0, 255, random.randrange(256), data[place] ^ 1 << random.randrange(8)))
    return bytes(changed)


def _rearranged(pieces: list[bytes], random: Random, others: Sequence[bytes]) -> bytes:
    """Drops, doubles, swaps, replaces or adds a piece."""
    if pieces:
        one, other = random.randrange(len(pieces)), random.randrange(len(pieces))
        piece, new = pieces[one], random.choice(others or pieces)
        if random.randrange(5):
            pieces[one] = random.choice((b"", piece * 2, new, piece + new))
        else:
            pieces[one], pieces[other] = pieces[other], piece
    return b"".join(pieces)


def _lines(data: bytes, random: Random, other: bytes) -> bytes:
    return _rearranged(data.splitlines(keepends=True), random, other.splitlines(keepends=True))


def _tokens(data: bytes, random: Random, other: bytes) -> bytes:
    return _rearranged(_TOKEN.findall(data), random, random.choice((_MARKS, _TOKEN.findall(other))))


def _number(data: bytes, random: Random, _: bytes) -> bytes:
    start, end = random.choice([found.span() for found in _NUMBER.finditer(data)] or [(0, 0)])
    return data[:start] + random.choice(_NUMBERS) + data[end:]


def _cut(data: bytes, random: Random, _: bytes) -> bytes:
    start, end = _span(len(data), random, 200)
    return random.choice((data[:start], data[start:], data[:start] + data[end:]))


def _repeat(data: bytes, random: Random, _: bytes) -> bytes:
    """Long runs show deep recursion, and loops or patterns that are quadratic."""
    start, end = _span(len(data), random, random.choice((1, 4, 20, 200)))
    times = random.choice((2, 3, 10, 100, 2000, 100_000))
    return data[:start] + data[start:end] * min(times, 100_000 // (end - start or 1)) + data[end:]


def _splice(data: bytes, random: Random, other: bytes) -> bytes:
    place, (start, end) = random.randint(0, len(data)), _span(len(other), random, 400)
    return data[:place] + random.choice((other[start:], other[start:end] + data[place:]))


if __name__ == "__main__":
    os.environ["COUNTERSIGN_FUZZ"] = sys.argv[1] if len(sys.argv) > 1 else "20000"
    sys.exit(pytest.main(["-k", "fuzz", *sys.argv[2:]]))
