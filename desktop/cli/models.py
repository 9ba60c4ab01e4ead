"""The model cache. Only `use` needs a workspace."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from desktop.cli.changes import emit_proposal
from desktop.cli.common import PATH, emit, force_option, json_option, may_write, open_workspace, progress, warn
from desktop.wording.i18n import tr, translate_message
from engine.admin.doctor import model_choice
from engine.admin.setup import default_home
from engine.core import keyring
from engine.runtime import needed_models
from models.cache import ModelCache
from models.catalogue import CATALOGUE, DEFAULT_DRAFT, QUICK_DRAFT, find
from models.pack import in_the_way, write_pack


@click.group()
def models() -> None:
    """The local models."""


def active_model() -> str:
    return open_workspace().settings.model if keyring.exists(default_home()) else DEFAULT_DRAFT


def show(names: Iterable[str], active: str | None) -> None:
    cache = ModelCache()
    for spec in map(find, names):
        here = cache.has(spec.name)
        notes = [tr("installed") if here else tr("not installed")]
        notes += [tr("in use")] if spec.name == active else []
        notes += [] if spec.tested else [tr("not tested by us")]
        fields = {
            "name": spec.name,
            "role": spec.role,
            "path": cache.path(spec.name) if here else None,
            "sha256": spec.sha256,
            "active": spec.name == active,
            "installed": here,
            "bytes": spec.size,
            "languages": spec.languages,
            "tested": spec.tested,
        }
        emit(fields, f"{spec.name:<22}{spec.role:<8}{spec.size // 10**6:>5} MB  {', '.join(notes)}")


def chosen(names: Iterable[str], quick: bool) -> list[str]:
    return [find(name).name for name in names] or needed_models(QUICK_DRAFT if quick else DEFAULT_DRAFT)


def fetch(names: Iterable[str]) -> None:
    cache = ModelCache()
    for name in names:
        cache.pull(name, progress(name))


@models.command("list")
@json_option
def list_models() -> None:
    """List the catalogue, and what is installed."""
    show(CATALOGUE, active := active_model())
    for offer in model_choice(active):
        warn(f"{translate_message(offer.found)} {translate_message(offer.fix)}")


@models.command()
@click.argument("names", nargs=-1)
@click.option("--quick", is_flag=True, help="With no names: the small test model in place of the default one.")
@json_option
def pull(names: tuple[str, ...], quick: bool) -> None:
    """Download, convert and check models. With no names, all that drafting needs."""
    wanted = chosen(names, quick)
    fetch(wanted)
    show(wanted, known_active())


@models.command()
@click.argument("path", type=PATH)
@json_option
def add(path: Path) -> None:
    """Install models from a file or folder, with no network."""
    show([spec.name for spec in ModelCache().add(path, progress(path.name))], known_active())


@models.command()
@click.argument("folder", type=PATH)
@click.argument("names", nargs=-1)
@click.option("--quick", is_flag=True, help="With no names: the small test model in place of the default one.")
@force_option
@json_option
def pack(folder: Path, names: tuple[str, ...], quick: bool, force: bool) -> None:
    """Copy models to a folder or USB stick, for `models add` on a machine with no network."""
    wanted = chosen(names, quick)
    for path in in_the_way(wanted, folder):
        may_write(path, force)
    write_pack(ModelCache(), wanted, folder, progress)
    for spec in map(find, wanted):
        path = ModelCache(folder).path(spec.name)
        emit({"name": spec.name, "role": spec.role, "path": path, "sha256": spec.sha256}, str(path))


@models.command()
@click.argument("name")
@json_option
def use(name: str) -> None:
    """Draft new cases with this model. With a golden set, propose it."""
    workspace = open_workspace()
    workspace.runtime.cache.checked_path(find(name, "draft").name)
    change = workspace.changes.propose(workspace.user, "model", name)
    if change.open:
        path, sha256 = workspace.runtime.cache.path(change.version), find(change.version).sha256
        emit_proposal(change, {"name": change.version, "path": path, "sha256": sha256, "active": False}, "")
    else:
        show([name], name)


def known_active() -> str | None:
    """Filling the cache must not depend on a password, so without one the workspace's choice stays unknown."""
    return active_model() if "COUNTERSIGN_PASSWORD" in os.environ or not keyring.exists(default_home()) else None


COMMANDS = (models,)
