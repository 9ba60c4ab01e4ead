"""Checks that this computer can run Countersign, and says how to fix what it finds."""

import importlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from audit.errors import AuditError
from engine.admin import machine
from engine.base import EngineError, Note, Person, Role, StorageError
from engine.core import needs
from engine.core.clock import Doubt
from engine.proof.log_reader import AuditLogReader
from engine.runtime import Runtime, needed_models
from engine.store import Store
from engine.store.connection import database_errors, expect_sound
from engine.workspace import Workspace
from models.cache import ModelCache
from models.catalogue import CATALOGUE, DEFAULT_DRAFT
from models.errors import ModelError

GB = 10**9
# The system keeps a part of the installed memory to itself, so 6 GB and 8 GB show as less.
LEAST_MEMORY, AMPLE_MEMORY = 5.3 * GB, 7 * GB
LEAST_DISK, AMPLE_DISK = 0.2 * GB, 2 * GB
# What Qt needs on Linux, with the Debian package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
}
X11_PLUGIN = "Qt/plugins/platforms/libqxcb.so"


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "failed", "skipped"]
    found: Note
    fix: Note | None = None


NO_WORKSPACE = Finding(
    "chain",
    "skipped",
    Note("There is no workspace yet, so there is no audit log to check."),
    Note("Open Countersign and follow the first screen, or run “countersign init”."),
)
NOT_SIGNED_IN = Finding(
    "chain",
    "skipped",
    Note("The audit log is encrypted, and nobody has signed in."),
    Note("Run this in a terminal, or set COUNTERSIGN_USER and COUNTERSIGN_PASSWORD."),
)


def check_computer(home: Path, runtime: Runtime, toolkit: str, drafting_model: str) -> Iterator[Finding]:
    yield from (check() for check in (processor, memory, llama))
    yield window(toolkit)
    yield from models(runtime.cache, drafting_model)
    yield from filter(None, (better_model(drafting_model, runtime), disk(home), location(home)))


@needs(*Role)
def check_workspace(workspace: Workspace, by: Person) -> tuple[list[Finding], str]:
    """With the model that drafts, which `check_computer` must look for."""
    found = [database(workspace.store)]
    try:
        with database_errors():
            found += [clock(workspace.calendar.doubt(by))]
            return [*found, chain(workspace.log_reader, by)], workspace.settings.model
    except (EngineError, AuditError) as error:
        return [*found, not_opened(error)], DEFAULT_DRAFT


def processor() -> Finding:
    if missing := machine.missing_instructions():
        found = Note("The processor lacks {instructions}.", instructions=", ".join(missing))
        fix = Note(
            "Use a newer computer, or pass the host's processor type to this virtual machine. "
            "Only an installation from source runs without them, and slowly."
        )
        return Finding("processor", "failed" if getattr(sys, "frozen", False) else "warning", found, fix)
    cores = os.cpu_count() or 1
    found = Note("The processor is suitable: {count} core.", "The processor is suitable: {count} cores.", count=cores)
    if cores < 2:
        return Finding("processor", "warning", found, Note("Drafts will be slow. Use two cores or more."))
    return Finding("processor", "ok", found)


def memory() -> Finding:
    size = machine.memory()
    found = Note("Memory: {size} GB.", size=round(size / 2**30))
    if size >= AMPLE_MEMORY:
        return Finding("memory", "ok", found)
    fix = Note("Countersign needs 6 GB, and 8 GB beside other programs. Close them, or add memory.")
    return Finding("memory", "warning" if size >= LEAST_MEMORY else "failed", found, fix)


def llama() -> Finding:
    if processor().status == "failed":  # loading it could end this process
        return Finding("llama", "skipped", Note("llama.cpp was not tried on this processor."))
    return _imported("llama", "llama_cpp", "llama.cpp")


def window(toolkit: str) -> Finding:
    """`toolkit` is the module that the window is drawn with."""
    missing = [name for name in QT_LIBRARIES if machine.load_error(name)] if sys.platform == "linux" else []
    if missing:
        found = Note("The window needs system libraries that are missing: {names}.", names=", ".join(missing))
        packages = " ".join(QT_LIBRARIES[name] for name in missing)
        return Finding("window", "failed", found, Note("On Debian or Ubuntu: sudo apt install {names}", names=packages))
    finding = _imported("window", toolkit, "Qt")
    if finding.status != "ok" or sys.platform != "linux":
        return finding
    # Importing Qt does not load this plug-in, and Qt ends the process when it cannot.
    if cause := machine.load_error(str(Path(sys.modules[toolkit].__file__ or "").parent / X11_PLUGIN)):
        fix = Note(
            "Install the system package that holds this library. If it is part of Qt, install Countersign again."
        )
        return Finding("window", "failed", Note("{library} cannot be loaded: {cause}", library="Qt", cause=cause), fix)
    return finding


def _imported(check: str, module: str, title: str) -> Finding:
    try:
        importlib.import_module(module)
    except (ImportError, OSError, RuntimeError) as error:
        found = Note("{library} cannot be loaded: {cause}", library=title, cause=str(error))
        return Finding(check, "failed", found, Note("Install Countersign again. The workspace and the models stay."))
    return Finding(check, "ok", Note("{library} loads.", library=title))


def models(cache: ModelCache, drafting_model: str) -> Iterator[Finding]:
    for name in needed_models(drafting_model):
        try:
            cache.checked_path(name)
        except ModelError:
            found = (
                Note("The model {name} is damaged or cannot be read.", name=name)
                if cache.has(name)
                else Note("The model {name} is not in {folder}.", name=name, folder=cache.root)
            )
            fix = Note(
                "Run “countersign models add” on a model pack, or with a network “countersign models pull {name}”.",
                name=name,
            )
            yield Finding("model", "failed", found, fix)
        else:
            yield Finding("model", "ok", Note("The model {name} has its pinned SHA-256.", name=name))


def better_model(drafting_model: str, runtime: Runtime) -> Finding | None:
    """An offer, and no fault: a workspace keeps the model that it chose."""
    if drafting_model == DEFAULT_DRAFT or runtime.judge(drafting_model):
        return None
    offer = Note(
        "{name} keeps working, but with it the search decides alone. {better} also checks that each answer fits its "
        "question and whether a doubtful sentence is serious, in English and Russian. It takes {size} MB, and more "
        "time for each message.",
        name=drafting_model,
        better=DEFAULT_DRAFT,
        size=CATALOGUE[DEFAULT_DRAFT].size // 10**6,
    )
    how = Note(
        "To switch, run “countersign models pull {name}”, then “countersign models use {name}”.", name=DEFAULT_DRAFT
    )
    return Finding("model_choice", "ok", offer, how)


def disk(home: Path) -> Finding:
    if not machine.is_writable(home):
        fix = Note("Check the folder's permissions, or set COUNTERSIGN_HOME to another folder.")
        return Finding("disk", "failed", Note("Nothing can be written to {home}.", home=home), fix)
    free = machine.free_space(home)
    found = Note("Free for the workspace: {size} MB.", size=free // 10**6)
    if free >= AMPLE_DISK:
        return Finding("disk", "ok", found)
    fix = Note("Free some space: keep 2 GB for the workspace, its backups and exports.")
    return Finding("disk", "warning" if free >= LEAST_DISK else "failed", found, fix)


def location(home: Path) -> Finding:
    if kind := machine.network_share(home):
        found = Note("{home} is on a network share ({kind}), where the database can be damaged.", home=home, kind=kind)
        fix = Note("Close Countersign, move the folder to this computer's own disk, and set COUNTERSIGN_HOME to it.")
        return Finding("location", "failed", found, fix)
    return Finding("location", "ok", Note("{home} is on a local disk.", home=home))


def database(store: Store) -> Finding:
    try:
        with store.frozen() as snapshot:  # a connection that has met damage is of no further use
            expect_sound(snapshot.db)
    except StorageError as error:
        fix = Note("Copy the workspace folder as it is, then restore a backup with “countersign backup restore”.")
        return Finding("database", "failed", Note.of(error), fix)
    return Finding("database", "ok", Note("Every page of the database reads correctly."))


def clock(doubt: Doubt | None) -> Finding:
    if doubt:
        fix = Note("Correct the clock. If it is right, run “countersign clock confirm DAY” with today's date.")
        return Finding("clock", "warning", Note("The clock does not agree with the audit log."), fix)
    return Finding("clock", "ok", Note("The clock agrees with the audit log."))


def chain(log_reader: AuditLogReader, by: Person) -> Finding:
    report = log_reader.verify(by)
    if report.problem:
        fix = Note(
            "Copy the workspace folder as it is, and tell whoever answers for the audit. If the checkpoint folder is "
            "only disconnected, connect it. Otherwise restore a backup with “countersign backup restore”."
        )
        return Finding("chain", "failed", report.problem, fix)
    return Finding(
        "chain",
        "ok",
        Note("The chain is verified: {count} record.", "The chain is verified: {count} records.", count=report.records),
    )


def not_opened(cause: Exception) -> Finding:
    fix = Note("Check the name and the password. For a damaged workspace, see “countersign backup restore”.")
    return Finding("chain", "failed", Note.of(cause), fix)
