"""`countersign archive`: the write-once archive of audit bundles."""

from dataclasses import asdict
from pathlib import Path

import click

from desktop.cli.common import PATH, ask, emit, sign_in
from desktop.cli.root import countersign
from desktop.wording import archive as words
from desktop.wording import tr
from engine.api import audit
from engine.api.audit import Target


@countersign.group()
def archive() -> None:
    """Keep audit bundles in an S3 bucket with Object Lock."""


@archive.command("set")
@click.argument("endpoint")
@click.argument("bucket")
@click.option("--days", type=int, required=True, help="How long each bundle is locked. Nobody can shorten it.")
@click.option("--region", default=Target.region, show_default=True)
@click.option("--ca-file", default="", help="The PEM file of the authority that signed the server's certificate.")
def set_up(endpoint: str, bucket: str, days: int, region: str, ca_file: str) -> None:
    """Check the bucket, and send each bundle there from now on."""
    client = sign_in()
    access = ask("COUNTERSIGN_ARCHIVE_ACCESS_KEY", tr("Access key"))
    secret = ask("COUNTERSIGN_ARCHIVE_SECRET_KEY", tr("Secret key"), secret=True)
    _tell(client(audit.set_archive(Target(endpoint, bucket, access, secret, days, region, ca_file))))


@archive.command()
def show() -> None:
    """Say where bundles go."""
    _tell(sign_in()(audit.archive_target()))


@archive.command()
@click.argument("bundle", type=PATH)
def send(bundle: Path) -> None:
    """Archive a bundle that was exported earlier."""
    receipt = sign_in()(audit.archive_bundle(bundle))
    emit(words.fields(receipt), words.receipt(receipt))


@archive.command()
def off() -> None:
    """Stop archiving, and forget the keys. What is archived stays."""
    sign_in()(audit.stop_archiving())
    _tell(None)


def _tell(target: Target | None) -> None:
    fields = {name: value for name, value in asdict(target).items() if not name.endswith("_key")} if target else {}
    emit({"configured": bool(target), **fields}, words.setting(target))
