"""What works before anyone can sign in: set-up, recovery, restore, the doctor, the model cache and the demo."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event

from engine.admin import doctor, setup
from engine.admin.doctor import NO_WORKSPACE, NOT_SIGNED_IN, Finding, not_opened
from engine.admin.restore import service as restoring
from engine.admin.restore.service import Login, Restored
from engine.admin.setup import Founding, default_home
from engine.api.calls import command, query
from engine.api.host import Host
from engine.api.sessions import Seat, seat
from engine.base import Value
from engine.demo import office
from engine.demo.office import Demo, DemoUser
from engine.runtime import needed_models
from engine.store.snapshot import OWN_FOLDER, SUFFIX, Manifest
from kb.samples import SAMPLES
from models import pack
from models.catalogue import CATALOGUE, DEFAULT_DRAFT, QUICK_DRAFT, ModelSpec, find
from models.errors import CancelledError

Progress = Callable[[str, str, int, int], object]  # the model, the stage, how much of it is done, and its total


class Founded(Value):
    home: Path
    seat: Seat
    recovery_code: str


@command.public
def create(host: Host, founding: Founding) -> Founded:
    workspace, founder, code = setup.create(host.home, founding, host.runtime)
    return Founded(home=host.home, seat=seat(host, workspace, founder), recovery_code=code)


@command.public
def recover(host: Host, code: str, name: str, new_password: str) -> str:
    """Gives the user's name as it is stored."""
    return setup.recover(host.home, code, name, new_password).name


@query.public
def own_backup_folder(host: Host) -> Path:
    return host.home / OWN_FOLDER


@query.public
def verify_backup(host: Host, path: Path, login: Login) -> Manifest:
    return restoring.check(path, login, host.home)


@command.public
def restore(host: Host, path: Path, login: Login, tombstones: Path | None, without_tombstones: bool) -> Restored:
    return restoring.restore(path, host.home, login, tombstone_folder=tombstones, without_tombstones=without_tombstones)


@query.slow.public
def check_computer(
    host: Host, toolkit: str, drafting_model: str, progress: Callable[[Finding], object] | None = None
) -> None:
    """Each finding is told as it is made, since a broken library may end the process."""
    for finding in doctor.check_computer(host.home, host.runtime, toolkit, drafting_model):
        if progress:
            progress(finding)


@query.public
def installed_models(host: Host) -> dict[str, Path]:
    return {name: host.runtime.cache.path(name) for name in filter(host.runtime.cache.has, CATALOGUE)}


@command.model.public
def pull_models(host: Host, names: list[str], cancel: Event | None = None, progress: Progress | None = None) -> None:
    for name in names:
        host.runtime.cache.pull(name, partial(_tell, cancel, progress, name))


@command.model.public
def add_models(host: Host, path: Path, cancel: Event | None = None, progress: Progress | None = None) -> list[str]:
    return [spec.name for spec in host.runtime.cache.add(path, partial(_tell, cancel, progress, path.name))]


@query.slow.public
def in_the_way_of_pack(host: Host, names: list[str], folder: Path) -> list[Path]:
    return list(pack.in_the_way(names, folder))


@command.model.public
def pack_models(
    host: Host, names: list[str], folder: Path, cancel: Event | None = None, progress: Progress | None = None
) -> dict[str, Path]:
    return pack.write_pack(host.runtime.cache, names, folder, lambda name: partial(_tell, cancel, progress, name))


@command.model.public
def prepare_demo(
    host: Host, language: str, quick: bool, cancel: Event | None = None, progress: Progress | None = None
) -> Demo:
    """The progress of the search index has no model's name."""
    pull_models.function(host, host.runtime.missing(office.demo_model(quick)), cancel, progress)
    indexing = partial(_tell, cancel, progress, "", "index")
    return office.prepare(host.home, language, quick=quick, runtime=host.runtime, progress=indexing, payments=True)


def _tell(cancel: Event | None, progress: Progress | None, name: str, stage: str, done: int, total: int) -> None:
    if cancel and cancel.is_set():
        raise CancelledError("The installation was stopped.")
    if progress:
        progress(name, stage, done, total)
