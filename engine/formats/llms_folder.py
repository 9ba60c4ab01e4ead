"""A knowledge base as a folder of pages under an llms.txt."""

import shutil
import tempfile
from pathlib import Path

from engine.formats.text import MEGABYTE, decode, read_bytes
from kb.content.base import KnowledgeBase, check_size, from_files
from kb.content.llms_txt import INDEX, parse_index
from kb.errors import KbError

MAX_FILE_BYTES = 5 * MEGABYTE


def read_folder(path: Path | str) -> KnowledgeBase:
    """Takes the folder or its llms.txt. Unlinked pages beside the linked ones are kept, for lint to point out."""
    path = Path(path)
    folder = (path.parent if path.name == INDEX else path).resolve()
    if not (folder / INDEX).is_file():
        raise KbError("There is no llms.txt here. Choose the folder that holds it.")
    index = _read(folder, INDEX)
    linked = parse_index(index).pages
    check_size(len(linked))
    subfolders = {folder / "pages", *((folder / name).parent for name in linked)} - {folder}
    beside = {page.relative_to(folder).as_posix() for sub in subfolders for page in sub.glob("[!.]*.md")}
    check_size(len(beside))
    names = [name for name in {*linked, *beside} if len(name) < 250 and (folder / name).is_file()]
    return from_files({name: _read(folder, name) for name in sorted(names)} | {INDEX: index})


def expect_empty(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise KbError("{folder} is not an empty folder. Choose a new one.", folder=path.name)


def write_folder(kb: KnowledgeBase, path: Path | str) -> None:
    """Writes all of it or nothing, and never over other files."""
    path = Path(path).resolve()
    try:
        expect_empty(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(dir=path.parent, prefix=".kb-"))
        try:
            for name, text in kb.files.items():
                page = staging / "kb" / name
                page.parent.mkdir(parents=True, exist_ok=True)
                page.write_bytes(text.encode())
            if path.exists():
                path.rmdir()
            (staging / "kb").rename(path)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise KbError("{folder} cannot be written: {cause}.", folder=path.name, cause=error.strerror) from None


def _read(folder: Path, name: str) -> str:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder):
        raise KbError("{file} is outside the folder of the knowledge base.", file=name)
    return decode(read_bytes(path, MAX_FILE_BYTES), name)
