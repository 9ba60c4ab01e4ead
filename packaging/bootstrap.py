"""Sets Countersign up in .venv, then runs the demo or the tests. Needs Python 3.11+ and a C++ compiler.

python3 packaging/bootstrap.py [--quick] [--language ru]    the demo
python3 packaging/bootstrap.py --test [pytest's options]    the tests
python3 packaging/bootstrap.py --install [--test]           set up only
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PINS = ROOT / "packaging" / "constraints.txt"
# llama.cpp's own tools and its image support are not used, and are a good part of the build.
BUILD = {"CMAKE_ARGS": "-DLLAVA_BUILD=OFF " + os.environ.get("CMAKE_ARGS", "")}
IN_PARALLEL = ("-n", "auto", "--maxprocesses", "4", "--dist", "loadfile")


def run(title: str, *command: "str | Path") -> None:
    print(f"==> {title}", flush=True)
    started = time.monotonic()
    with subprocess.Popen(command, cwd=ROOT, env={**os.environ, **BUILD}) as process:
        while True:
            try:
                code = process.wait(30)
                break
            except subprocess.TimeoutExpired:
                print(f"    still working, {(time.monotonic() - started) / 60:.1f} min", flush=True)
    if code:
        sys.exit(f"This step failed: {title}. Fix the cause shown above, then run the same command again.")


def install(extras: str) -> None:
    stamp = VENV / f"installed{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if os.name != "nt" and not any(map(shutil.which, (os.environ.get("CXX", "c++"), "g++", "clang++"))):
        sys.exit("No C++ compiler was found. Install one (on Debian or Ubuntu: apt install build-essential).")
    if not shutil.which("pip", path=BIN):
        run("Creating .venv", sys.executable, "-m", "venv", VENV)
    title = "Installing the libraries; the first time, llama.cpp is compiled, which takes 5 to 10 minutes"
    run(title, BIN / "python", "-m", "pip", "install", "--constraint", PINS, "--editable", f".{extras}")
    stamp.write_text(wanted)


def main() -> int:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036 - this script is what tells the user
        sys.exit(f"Countersign needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--test", action="store_true")
    parser.add_argument("--install", action="store_true")
    options, rest = parser.parse_known_args()
    install("[dev]" if options.test else "")
    if options.test:
        run("Fetching the models that the tests use", BIN / "countersign", "models", "pull", "--quick")
    if options.install:
        return 0
    command = [BIN / "python", "-m", "pytest", *IN_PARALLEL] if options.test else [BIN / "countersign", "demo"]
    return subprocess.call([*command, *rest], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
