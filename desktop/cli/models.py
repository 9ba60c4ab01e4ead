"""The model cache. Only `use` needs a workspace."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import click

from desktop.cli.changes import emit_proposal
from desktop.cli.common import PATH, connect, emit, force_option, may_write, progress, sign_in, warn
from desktop.cli.root import countersign
from desktop.wording import tr, translate_message
from engine.api import admin, sessions, setup
from engine.api.setup import CATALOGUE, DEFAULT_DRAFT, QUICK_DRAFT, find, needed_models

quick_option = click.option(
    "--quick", is_flag=True, help="With no names: the small test model in place of the default one."
)


@countersign.group()
def models() -> None:
    """The local models."""


def meters() -> setup.Progress:
    """A line of progress for each model."""
    meter = cache(progress)
    return lambda name, stage, done, total: meter(name or tr("Knowledge base"))(stage, done, total)


def known_active() -> str | None:
    """Filling the cache must not depend on a password, so without one the workspace's choice stays unknown."""
    if not connect()(sessions.has_workspace()):
        return DEFAULT_DRAFT
    return sign_in()(admin.model_choice()).active if "COUNTERSIGN_PASSWORD" in os.environ else None


def show(names: Iterable[str], active: str | None) -> None:
    installed = connect()(setup.installed_models())
    for spec in map(find, names):
        here = spec.name in installed
        notes = [tr("installed") if here else tr("not installed")]
        notes += [tr("in use")] if spec.name == active else []
        notes += [] if spec.tested else [tr("not tested by us")]
        fields = {
            "name": spec.name,
            "role": spec.role,
            "path": installed.get(spec.name),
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


@models.command("list")
def list_models() -> None:
    """List the catalogue, and what is installed."""
    choice = sign_in()(admin.model_choice()) if connect()(sessions.has_workspace()) else None
    show(CATALOGUE, choice.active if choice else DEFAULT_DRAFT)
    if choice and (offer := choice.offer):
        warn(f"{translate_message(offer.found)} {translate_message(offer.fix)}")


@models.command()
@click.argument("names", nargs=-1)
@quick_option
def pull(names: tuple[str, ...], quick: bool) -> None:
    """Download, convert and check models. With no names, all that drafting needs."""
    wanted = chosen(names, quick)
    connect()(setup.pull_models(wanted), meters())
    show(wanted, known_active())


@models.command()
@click.argument("path", type=PATH)
def add(path: Path) -> None:
    """Install models from a file or folder, with no network."""
    show(connect()(setup.add_models(path), meters()), known_active())


@models.command()
@click.argument("folder", type=PATH)
@click.argument("names", nargs=-1)
@quick_option
@force_option
def pack(folder: Path, names: tuple[str, ...], quick: bool, force: bool) -> None:
    """Copy models to a folder or USB stick, for `models add` on a machine with no network."""
    client, wanted = connect(), chosen(names, quick)
    for path in client(setup.in_the_way_of_pack(wanted, folder)):
        may_write(path, force)
    for name, path in client(setup.pack_models(wanted, folder), meters()).items():
        emit({"name": name, "role": find(name).role, "path": path, "sha256": find(name).sha256}, str(path))


@models.command()
@click.argument("name")
def use(name: str) -> None:
    """Draft new cases with this model. With a golden set, propose it."""
    client = sign_in()
    change = client(admin.use_model(name))
    if change.open:
        path, sha256 = client(setup.installed_models())[name], find(name).sha256
        emit_proposal(change, {"name": name, "path": path, "sha256": sha256, "active": False}, "")
    else:
        show([name], name)
