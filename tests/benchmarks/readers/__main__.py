"""What ten times the input costs each reader, and how soon it refuses: python -m tests.benchmarks.readers [NAME...]

NAME is a module of this package. Time is the processor's, the least of five runs. Memory is the peak of what Python
allocates while reading. A refusal's time is given as a share of what reading that much would take."""

import gc
import importlib
import pkgutil
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.base.errors import InputError
from kb.errors import KbError
from tests.benchmarks.readers import Case

TARGET = 12


def prepared(case: Case, size: int, folder: Path) -> Callable[[], object]:
    made = case.make(size)
    if case.file:
        (folder / case.file).write_bytes(made)
    return partial(case.read, folder / case.file if case.file else made)


def seconds(read: Callable[[], object], times: int = 1) -> float:
    gc.collect()
    started = time.process_time()
    for _ in range(times):
        read()
    return max(time.process_time() - started, 1e-6) / times


def peak(read: Callable[[], object]) -> int:
    gc.collect()
    tracemalloc.start()
    try:
        read()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def refusal(case: Case, folder: Path, a_unit: float) -> str:
    read, started = prepared(case, case.past, folder), time.process_time()
    try:
        read()
    except (InputError, KbError) as error:
        taken = time.process_time() - started
        return f"{case.past:,} refused in {taken:.2f} s, {taken / (a_unit * case.past):.1%} of reading it: {error}"
    return f"{case.past:,} is NOT REFUSED"


def measure(case: Case, folder: Path) -> None:
    (folder / "tenth").mkdir()
    small, large = prepared(case, case.size // 10, folder / "tenth"), prepared(case, case.size, folder)
    small()  # imports and caches
    # In turns and for equally long, so that a busy machine slows both alike.
    tenth, whole = map(min, zip(*((seconds(small, 10), seconds(large)) for _ in range(5)), strict=True))
    least, most = peak(small), peak(large)
    slower, larger = whole / tenth, most / max(least, 1)
    print(
        f"{case.name}: {case.size:,} in {whole:.2f} s and {most / 1e6:.1f} MB;"
        f" {slower:.1f} times a tenth's time, {larger:.1f} times its memory"
        + (f" (OVER {TARGET})" if max(slower, larger) > TARGET else ""),
        flush=True,
    )
    if case.past:
        print(f"  {refusal(case, folder, whole / case.size)}", flush=True)


if __name__ == "__main__":
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"]
    if unknown := set(sys.argv[1:]) - set(names):
        sys.exit(f"No such readers: {', '.join(sorted(unknown))}. There are: {', '.join(names)}.")
    for name in sys.argv[1:] or names:
        for each in importlib.import_module(f"{__package__}.{name}").CASES:
            with tempfile.TemporaryDirectory() as scratch:
                measure(each, Path(scratch))
