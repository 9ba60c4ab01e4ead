"""A folder of models to carry to a machine with no network, where `ModelCache.add` installs it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from models.cache import ModelCache, Progress
from models.catalogue import CATALOGUE
from models.errors import AlteredModelError

LISTING = "countersign-models.txt"
INSTRUCTIONS = """Models for Countersign. To install them, run: countersign models add THIS_FOLDER
Модели для Countersign. Чтобы установить их, выполните: countersign models add ЭТА_ПАПКА

Each is its publisher's model as a quantised GGUF file, under the publisher's licence:
"""


def in_the_way(names: Sequence[str], folder: Path) -> Iterator[Path]:
    """Files that `write_pack` would replace, and that are no sound part of an earlier pack."""
    pack, listing = ModelCache(folder), folder / LISTING
    if listing.is_file() and not listing.read_bytes().startswith(INSTRUCTIONS.partition("\n")[0].encode()):
        yield listing
    for name in filter(pack.has, names):
        try:
            pack.checked_path(name)
        except AlteredModelError:
            yield pack.path(name)


def write_pack(
    cache: ModelCache, names: Sequence[str], folder: Path, progress: Callable[[str], Progress]
) -> dict[str, Path]:
    """Each copy is hashed where it lands. Models that the folder holds already are kept."""
    pack = ModelCache(folder)
    for name in names:
        pack.add(cache.pull(name, progress(name)), progress(name))
    held = [spec for spec in CATALOGUE.values() if pack.has(spec.name)]
    lines = [
        f"{spec.name}.gguf: {spec.repository}, {spec.licence} (https://spdx.org/licenses/{spec.licence}.html)\n"
        f"  SHA-256 {spec.sha256}\n"
        for spec in held
    ]
    (folder / LISTING).write_text(INSTRUCTIONS + "".join(lines), "utf-8")
    return {name: pack.path(name) for name in names}
