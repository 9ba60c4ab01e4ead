"""Reading, approving and rejecting a case of any workflow. A workflow registers its view's type on `render_case`."""

from functools import singledispatch

import click

from desktop.cli.common import Command, emit, sign_in
from desktop.cli.root import countersign
from engine.api import cases
from engine.api.cases import case_number

seen_option = click.option("--content", "seen", help="Refuse unless the case still has this `content` digest.")
Shown = tuple[dict[str, object], str]


@singledispatch
def render_case(view: object, whole: bool = False) -> Shown:
    """The JSON fields and the words for a case. `whole` adds what it arose from, for `case show`."""
    raise NotImplementedError(type(view).__name__)


@countersign.command()
@click.argument("case", type=case_number)
@click.option("--reason", default="", help="Why a month is closed with a difference or an unposted payment.")
@seen_option
def approve(case: str, reason: str, seen: str | None) -> None:
    """Release or sign a reply, accept a payment's best proposal, or sign a batch or a close. The case then runs on."""
    emit(*render_case(sign_in()(cases.approve(case, seen=seen, reason=reason))))


@countersign.command()
@click.argument("case", type=case_number)
@click.option("--reason", required=True, help="Shown to its author.")
@seen_option
def reject(case: str, reason: str, seen: str | None) -> None:
    """Return a case to its author."""
    emit(*render_case(sign_in()(cases.reject(case, reason, seen=seen))))


@click.command(cls=Command)
@click.argument("case", type=case_number)
def show(case: str) -> None:
    """Print a case: a message with its reply, a payment with its proposals, a batch, or a close."""
    emit(*render_case(sign_in()(cases.view(case)), True))
