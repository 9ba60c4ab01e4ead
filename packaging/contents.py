"""What goes into the frozen folder, read from the installed packages' own records so that no list is kept by hand.

Run with the folder as its argument, it writes the third-party notices there.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, PackagePath, distribution
from pathlib import Path

from packaging.requirements import Requirement

OURS = "countersign-desk"
# PyInstaller's hooks know which parts of these large libraries are needed.
HOOKED = {"numpy", "scipy", "pyside6_essentials", "shiboken6", "setuptools"}
UNUSED_FILES = re.compile(
    r"(^|/)(tests?|__pycache__|include)/|\.(pyc|pyi|pyx|pxd|pxi|c|cc|cpp|h|hpp|cu|a|lib|cmake|pc)$"
    r"|^spacy_lookups_data/data/(?!en_|ru_)|^botocore/data/(?!s3/|sts/)[^/]+/"
)
GPL_MODULES = ["readline", "_gdbm", "_dbm"]
# readline and gdbm, and the parts of Qt that are not offered under the LGPL.
GPL_FILES = re.compile(
    r"readline|gdbm|virtualkeyboard|WaylandCompositor|Quick3D|QuickTimeline|Qt6?(Charts|Graphs|Lottie)|libqvnc", re.I
)
# Only these are taken from the Linux that builds. The rest is part of any desktop, and is best left to it.
SYSTEM_LIBRARIES = re.compile(
    r"lib(python3.*|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb)|xkbcommon(-x11)?"
    r"|ssl|crypto|ffi|z|zstd|bz2|lzma|sqlite3|expat|uuid|gomp)\.so"
)
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.I)
PREAMBLE = """Third-party software in Countersign

Qt and PySide6 are used under the GNU LGPL, version 3. They are unmodified, separate files in _internal/PySide6 and
_internal/shiboken6, which you may replace. Their source is at https://download.qt.io/official_releases/.
The GCC run-time libraries (libgomp, libgfortran) come under the GCC Runtime Library Exception.
The models' licences are named in the model pack."""


def distributions() -> list[Distribution]:
    """Ours, then all that it needs at run time."""
    found: dict[str, Distribution] = {}
    seen, waiting = set(), [(OURS, "archive")]
    while waiting:
        name, extra = waiting.pop()
        package = distribution(name)
        if (package.name, extra) not in seen:
            seen.add((package.name, extra))
            found[package.name] = package
            for need in map(Requirement, package.requires or ()):
                if not need.marker or need.marker.evaluate({"extra": extra}):
                    waiting += [(need.name, wanted) for wanted in ("", *need.extras)]
    return list(found.values())


def _files(package: Distribution) -> list[PackagePath]:
    if package.name.lower().replace("-", "_") in HOOKED:
        return []
    paths = (path for path in package.files or () if path.parts[0].isidentifier() or len(path.parts) == 1)
    return [path for path in paths if package.name == OURS or not UNUSED_FILES.search(path.as_posix())]


def _is_extension(path: PackagePath) -> bool:
    return bool(re.search(r"\.(cpython-.*\.so|abi3\.so|pyd)$", path.name))


def modules() -> Iterator[str]:
    """Those that reading `import` lines can miss: all of ours, all beside compiled code, and each top package."""
    for package in distributions():
        files = _files(package)
        whole = package.name == OURS or any(map(_is_extension, files))
        for path in files:
            if path.suffix == ".py" or _is_extension(path):
                name = ".".join([*path.parent.parts, path.name.split(".")[0]]).removesuffix(".__init__")
                if whole or "." not in name:
                    yield name


def data() -> Iterator[tuple[str, str]]:
    """Each file that is not a module, with its folder. Metadata is kept, since plug-ins are found through it."""
    for package in distributions():
        metadata = [path for path in package.files or () if path.name in {"METADATA", "entry_points.txt"}]
        for path in (*_files(package), *metadata):
            unwanted = path.suffix in {".py", ".pyc", ".pth"} or _is_extension(path) or path.parts[0] in {"bin", "lib"}
            if not unwanted:
                yield str(path.locate()), str(path.parent)


def is_wanted(name: str, source: str, kind: str) -> bool:
    """Whether a file that PyInstaller has collected stays."""
    if name.startswith(("PySide6", "lib")) and GPL_FILES.search(name):
        return False
    if kind == "BINARY" and sys.platform == "linux" and not source.startswith(sysconfig.get_path("platlib")):
        return bool(SYSTEM_LIBRARIES.match(name))
    return not (name.startswith("botocore") and UNUSED_FILES.search(Path(name).as_posix())) and "libqgtk" not in name


def notices(folder: Path) -> Iterator[tuple[str, list[Path]]]:
    python = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    yield f"Python {sys.version.split()[0]}: PSF-2.0", list(python)
    for package in sorted([*distributions()[1:], distribution("pyinstaller")], key=lambda found: found.name.lower()):
        about = package.metadata
        classes = [line.split(" :: ")[-1] for line in about.get_all("Classifier", []) if line.startswith("License")]
        licence = about.get("License-Expression") or ", ".join(classes) or about.get("License") or "see below"
        paths = [path for path in package.files or () if LICENCE_FILE.search(str(path)) and ".py" not in path.suffix]
        yield f"{package.name} {package.version}: {licence.splitlines()[0]}", [Path(path.locate()) for path in paths]
    yield "The GNU licences named above", [Path("/usr/share/common-licenses", name) for name in ("LGPL-3", "GPL-3")]
    libraries = [f"*/{path.name}" for path in (folder / "_internal").iterdir() if SYSTEM_LIBRARIES.match(path.name)]
    if libraries and shutil.which("dpkg"):
        owners = subprocess.run(["dpkg", "--search", *libraries], capture_output=True, text=True).stdout
        for owner in sorted({line.split(":")[0] for line in owners.splitlines()}):
            yield f"System library {owner}", [Path("/usr/share/doc", owner, "copyright")]


def write_notices(folder: Path) -> None:
    parts = [PREAMBLE]
    for title, paths in notices(folder):
        parts += [f"{'=' * 100}\n{title}", *(path.read_text("utf-8", "replace") for path in paths if path.is_file())]
    (folder / "THIRD-PARTY-NOTICES.txt").write_text("\n\n".join(parts), "utf-8")


if __name__ == "__main__":
    write_notices(Path(sys.argv[1]))
