"""Publishing and reading the policy."""

from pathlib import Path

import click

from desktop.cli.changes import emit_proposal
from desktop.cli.common import PATH, emit, json_option, open_workspace
from desktop.cli.kb import show_versions
from desktop.wording.i18n import tr
from engine.formats.text import MEGABYTE, decode, read_bytes


@click.group()
def policy() -> None:
    """The rules that run before the model."""


@policy.command()
@click.option("--version", help="An earlier version's hash, or the start of it.")
@json_option
def show(version: str | None) -> None:
    """Print the policy in force, ready to edit."""
    policies = open_workspace().policies
    sha256 = policies.versions.resolve(version) if version else policies.active_version()
    emit({"sha256": sha256, "text": policies.text(sha256)}, policies.text(sha256).removesuffix("\n"))


@policy.command()
@click.argument("file", type=PATH)
@json_option
def publish(file: Path) -> None:
    """Check a policy file, and put it in force for new cases. With a golden set, propose it."""
    workspace = open_workspace()
    change = workspace.changes.propose(workspace.user, "policy", decode(read_bytes(file, MEGABYTE), file.name))
    emit_proposal(
        change, {"sha256": change.version}, tr("Published as version {version}.", version=change.version[:12])
    )


@policy.command()
@json_option
def versions() -> None:
    """List every published version."""
    show_versions(open_workspace().policies.versions)


COMMANDS = (policy,)
