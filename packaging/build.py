"""Builds the folder that runs with no Python, compiler or network, and an archive of it, in dist/.

python3 packaging/build.py [--models] [--llama-wheel FILE] [--work DIR] [--dist DIR]
"""

import argparse
import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from bootstrap import BIN, PINS, ROOT, run

HERE = ROOT / "packaging"
WINDOWS = os.name == "nt"
# Left alone, llama.cpp uses every instruction of the machine that compiles it, and crashes on an older one.
BASELINE = ("SSE42", "AVX", "AVX2", "BMI2", "FMA", "F16C")  # engine/machine.py checks for the same
PORTABLE = (
    "-DGGML_NATIVE=OFF",
    *(f"-DGGML_{feature}=ON" for feature in BASELINE),
    "-DGGML_AVX512=OFF",
    "-DLLAVA_BUILD=OFF",
    f"-DCMAKE_PROJECT_INCLUDE={(HERE / 'llama.cmake').as_posix()}",
)


def portable_llama(python: Path, folder: Path) -> Path:
    """pip's cache is bypassed, since it may hold a wheel that was compiled for this machine alone."""
    shutil.rmtree(folder, ignore_errors=True)
    run(
        "Compiling a portable llama.cpp",
        *(python, "-m", "pip", "wheel", "llama-cpp-python", "--constraint", PINS, "--wheel-dir", folder),
        *("--no-deps", "--no-cache-dir", "--no-binary", "llama-cpp-python"),
        f"--config-settings=cmake.args={';'.join(PORTABLE)}",
    )
    return next(folder.glob("*.whl"))


def prepare(work: Path, llama: Path | None) -> Path:
    """The Python of an environment that holds the program and nothing of development."""
    python = work / "env" / BIN.name / "python"
    if not python.parent.exists():
        run("Creating the build's environment", sys.executable, "-m", "venv", work / "env")
    llama = llama or portable_llama(python, work / "wheels")
    install = (python, "-m", "pip", "install", "--quiet", "--no-compile", "--constraint", PINS)
    run("Installing llama.cpp", *install, "--force-reinstall", "--no-deps", llama)
    run("Installing Countersign", *install, "pyinstaller", f"{ROOT}[archive]")
    return python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", action="store_true", help="also play the demo, and write the model pack")
    parser.add_argument("--llama-wheel", type=Path, help="the portable wheel that an earlier build left in WORK/wheels")
    parser.add_argument("--work", type=Path, default=ROOT / "build", help="for intermediate files")
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="for the result")
    options = parser.parse_args()
    if platform.machine().lower() not in {"x86_64", "amd64"} or sys.platform == "darwin":
        parser.error("the build is for Linux and Windows on x86-64. Elsewhere, use packaging/bootstrap.py")
    if options.llama_wheel and not options.llama_wheel.is_file():
        parser.error(f"there is no file {options.llama_wheel}")
    work, dist = options.work.resolve(), options.dist.resolve()
    python = prepare(work, options.llama_wheel and options.llama_wheel.resolve())
    run(
        "Freezing",
        *(python, "-P", "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", HERE / "countersign.spec"),
        *("--workpath", work / "frozen", "--distpath", dist),
    )
    folder = dist / "countersign"
    run("Collecting the licences", python, HERE / "contents.py", folder)
    if not WINDOWS:
        for name in ("install.sh", "countersign.desktop"):
            shutil.copy(HERE / name, folder)
    run("Starting the result", folder / "countersign", "--version")
    if options.models:  # most libraries are imported only when a message is drafted
        with tempfile.TemporaryDirectory() as home:
            run("Playing the demo from it", folder / "countersign", "demo", "--quick", "--terminal", "--home", home)
    # A USB stick's file system keeps neither links nor the right to execute; an archive does.
    name = dist / f"countersign-{platform.system().lower()}-x86_64"
    print(f"==> Wrote {shutil.make_archive(str(name), 'zip' if WINDOWS else 'tar', dist, folder.name)}", flush=True)
    if options.models:
        run("Writing the model pack", folder / "countersign", "models", "pack", dist / "countersign-models")


if __name__ == "__main__":
    main()
