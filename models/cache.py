"""The folder of models. A file gets in only whole and with its pinned hash, and is hashed again at each load."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import platformdirs
from filelock import FileLock

from models.catalogue import CATALOGUE, ModelSpec, Source, find
from models.download import download
from models.errors import AlteredModelError, MissingModelError, ModelError

Progress = Callable[[str, int, int], None]
"""Called with the stage ("download", "convert" or "check"), how much of it is done, and its total."""


def _quiet(stage: str, done: int, total: int) -> None:
    pass


class ModelCache:
    def __init__(self, root: Path | None = None) -> None:
        default = platformdirs.user_cache_path("countersign", appauthor=False) / "models"
        self.root = Path(root or os.environ.get("COUNTERSIGN_MODELS") or default).expanduser()

    def path(self, name: str) -> Path:
        return self.root / f"{find(name).name}.gguf"

    def has(self, name: str) -> bool:
        """Whether the file is there. It is not hashed until it is loaded."""
        return self.path(name).is_file()

    def checked_path(self, name: str) -> Path:
        spec, path = find(name), self.path(name)
        if not self.has(name):
            raise MissingModelError(
                "The model {name} is not installed. Run “countersign models pull {name}”, "
                "or “countersign models add” on a machine with no network.",
                name=name,
            )
        if not _matches(path, spec):
            raise AlteredModelError(
                "The model file {path} has been altered or damaged: its SHA-256 is not the pinned one. "
                "Run “countersign models pull {name}” to replace it.",
                path=path,
                name=name,
            )
        return path

    def pull(self, name: str, progress: Progress | None = None) -> Path:
        """Download and convert a model, unless a sound copy is here already."""
        spec, progress = find(name), progress or _quiet

        def fetch(staging: Path) -> Path:
            self._need_room(spec, spec.download_size + (spec.size if spec.quantisation else 0))
            done = 0
            for source in spec.sources:
                _download_checked(spec, source, staging, done, progress)
                done += source.size
            return _convert(spec, staging, staging, progress) if spec.quantisation else staging / spec.sources[0].name

        self._install(spec, fetch, progress)
        return self.path(name)

    def add(self, path: Path, progress: Progress | None = None) -> list[ModelSpec]:
        """Install, with no network, a GGUF file, a folder of them, or a publisher's safetensors folder."""
        path, progress = Path(path), progress or _quiet
        if not path.exists():
            raise ModelError("There is no file or folder {path}.", path=path)
        found = _recognise(path)
        if not found:
            raise ModelError(
                "{path} holds no model from the catalogue. Give a GGUF file, the models folder of another machine, "
                "or a publisher's folder with model.safetensors. “countersign models list” shows the catalogue.",
                path=path,
            )
        for spec, origin in found.items():
            self._install(spec, partial(self._bring, spec, origin, progress), progress)
        return list(found)

    def _bring(self, spec: ModelSpec, origin: Path, progress: Progress, staging: Path) -> Path:
        self._need_room(spec, spec.size)
        if origin.is_dir():
            return _convert(spec, origin, staging, progress)
        return Path(shutil.copyfile(origin, staging / "model.gguf"))

    def _install(self, spec: ModelSpec, make: Callable[[Path], Path], progress: Progress) -> None:
        target = self.path(spec.name)
        # Looking before locking lets a complete cache be read-only.
        if _matches(target, spec, progress):
            return
        with self._staging(spec) as staging:
            if _matches(target, spec, progress):
                return
            made = make(staging)
            if not _matches(made, spec, progress):
                raise AlteredModelError(
                    "The prepared model {name} does not have its pinned SHA-256, so it was not installed. "
                    "Try again, or copy the model from another machine with “countersign models add”.",
                    name=spec.name,
                )
            with made.open("rb+") as file:
                os.fsync(file.fileno())
            made.replace(target)

    @contextmanager
    def _staging(self, spec: ModelSpec) -> Iterator[Path]:
        """An empty folder that one process holds. Its name is fixed, so the next run clears a killed one's."""
        staging = self.root / f".{spec.name}.partial"
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            with FileLock(self.root / f".{spec.name}.lock"):
                shutil.rmtree(staging, ignore_errors=True)
                staging.mkdir()
                try:
                    yield staging
                finally:
                    shutil.rmtree(staging, ignore_errors=True)
        except OSError as error:
            raise ModelError(
                "Could not write the model {name} to {folder}: {cause}. "
                "Free some disk space, or set COUNTERSIGN_MODELS to another folder.",
                name=spec.name,
                folder=self.root,
                cause=error.strerror or error,
            ) from error

    def _need_room(self, spec: ModelSpec, size: int) -> None:
        free = shutil.disk_usage(self.root).free
        if free < size:
            raise ModelError(
                "The disk is too full for the model {name}: it needs {needed} MB in {folder}, and {free} MB are free.",
                name=spec.name,
                needed=size // 10**6 + 1,
                folder=self.root,
                free=free // 10**6,
            )


def _matches(path: Path, pin: ModelSpec | Source, progress: Progress = _quiet) -> bool:
    digest = hashlib.sha256()
    try:
        if not path.is_file() or path.stat().st_size != pin.size:
            return False
        with path.open("rb") as file:
            while block := file.read(1 << 22):
                digest.update(block)
                progress("check", file.tell(), pin.size)
    except OSError as error:
        raise ModelError("Could not read {path}: {cause}.", path=path, cause=error.strerror) from error
    return digest.hexdigest() == pin.sha256


def _download_checked(spec: ModelSpec, source: Source, folder: Path, before: int, progress: Progress) -> None:
    # Some mirrors serve only `main`, so the pinned revision is asked for only if the publisher has moved on.
    for revision in ("main", spec.revision):
        download(spec, source, revision, folder, lambda done: progress("download", before + done, spec.download_size))
        if _matches(folder / source.name, source):
            progress("download", before + source.size, spec.download_size)
            return
        (folder / source.name).unlink()
    raise AlteredModelError(
        "The file {file} from {repository} does not have its pinned SHA-256, so it was not used.",
        file=source.name,
        repository=spec.repository,
    )


def _convert(spec: ModelSpec, folder: Path, staging: Path, progress: Progress) -> Path:
    from models.convert import convert  # the gguf package is slow to import, and seldom needed

    convert(spec, folder, staging / "model.gguf", partial(progress, "convert"))
    return staging / "model.gguf"


def _recognise(path: Path) -> dict[ModelSpec, Path]:
    """Each catalogue model under `path`, with its GGUF file or its publisher's folder. All is checked before use."""
    found = {}
    files = sorted([*path.glob("*"), *path.glob("*/*")]) if path.is_dir() else [path]
    for file in files:
        for spec in CATALOGUE.values():
            if _matches(file, spec):
                found[spec] = file
            elif file.name == f"{spec.name}.gguf":
                raise AlteredModelError("{path} is missing, altered or incomplete. Copy it again.", path=file)
            elif spec not in found and _is_publishers_weights(file, spec):
                found[spec] = file.parent
    return found


def _is_publishers_weights(file: Path, spec: ModelSpec) -> bool:
    weights = max(spec.sources, key=lambda source: source.size)
    if not spec.quantisation or file.name != weights.name or not _matches(file, weights):
        return False
    for source in spec.sources:
        if source != weights and not _matches(file.with_name(source.name), source):
            raise AlteredModelError(
                "{path} is missing, altered or incomplete. Copy it again.", path=file.with_name(source.name)
            )
    return True
