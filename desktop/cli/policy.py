"""Publishing and reading the policy."""

from pathlib import Path

import click

from desktop.cli.changes import emit_proposal
from desktop.cli.common import PATH, emit, sign_in
from desktop.cli.kb import show_versions
from desktop.cli.root import countersign
from desktop.wording import tr
from engine.api import quality


@countersign.group()
def policy() -> None:
    """The rules that run before the model."""


@policy.command()
@click.option("--version", help="An earlier version's hash, or the start of it.")
def show(version: str | None) -> None:
    """Print the policy in force, ready to edit."""
    sha256, text = sign_in()(quality.policy_text(version))
    emit({"sha256": sha256, "text": text}, text.removesuffix("\n"))


@policy.command()
@click.argument("file", type=PATH)
def publish(file: Path) -> None:
    """Check a policy file, and put it in force for new cases. With a golden set, propose it."""
    change = sign_in()(quality.publish_policy(file))
    published = tr("Published as version {version}.", version=change.version[:12])
    emit_proposal(change, {"sha256": change.version}, published)


@policy.command()
def versions() -> None:
    """List every published version."""
    show_versions("policy")
