"""The demo: in the window where there is a display, else played in the terminal."""

import os
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from desktop.cli import audit, replies
from desktop.cli.common import PATH, emit, json_option, progress
from desktop.cli.launch import has_display, open_window
from desktop.cli.models import fetch
from desktop.wording import labels
from desktop.wording.catalog import LANGUAGES, current_language, set_language
from desktop.wording.i18n import tr
from engine.admin.setup import unlock
from engine.base.errors import RefusedError
from engine.demo.office import Demo, demo_home, demo_model, prepare
from engine.formats.message import Message
from engine.runtime import Runtime
from engine.workspace import Workspace


def tell(scene: str, heading: str, body: str, **fields: object) -> None:
    emit({"scene": scene, **fields}, f"\n{click.style(heading, bold=True)}\n{body.rstrip()}")


def show_tailored(demo: Demo, workspace: Workspace) -> None:
    if workspace.replies.cases.is_erased(demo.tailored):
        return
    view = workspace.replies.view(workspace.user, demo.tailored)
    own = [f"{labels.source(part.source)}: {part.text}" for part in view.parts if part.source == "model"]
    body = "\n".join([view.message.text, "", replies.describe(view), *own])
    tell("tailored", tr("6. On request, the model writes the opening itself"), body, **replies.case_fields(view))


def play(demo: Demo, workspace: Workspace) -> None:
    desk, drafter = workspace.replies, workspace.user
    workspace.message_reader.warm_up(drafter)
    desk.resume(drafter)
    tell("message", tr("1. The drafter pastes a customer's message"), demo.story, text=demo.story)
    view = desk.run(drafter, desk.receive(drafter, Message(text=demo.story), new=True).case)
    hidden = [f"{labels.kind(span.kind)}: {view.message.text[span.start : span.end]}" for span in view.hidden]
    seen = tr("The model sees: {text}", text=view.model_text)
    tell("hidden", tr("2. Personal details are hidden"), "\n".join([*hidden, seen]), model_text=view.model_text)
    tell("draft", tr("3. The draft gives only the approved rate"), replies.describe(view), **replies.case_fields(view))
    if "check_answer" in view.reasons:  # the drafter finds that it fits
        view = desk.edit(drafter, view.id, view.text, seen=view.content)
    if view.state != "awaiting_approval":
        raise RefusedError("The demo cannot go on: {cause}", cause=labels.status(view.state, view.reasons))
    approver = workspace.users.authenticate(demo.approver.name, demo.approver.password)
    view = desk.approve(approver, view.id, seen=view.content)
    tell(
        "sent", tr("4. The approver signs with their own password"), replies.describe(view), **replies.case_fields(view)
    )
    steps = [audit.describe(record) for record in reversed(workspace.log_reader.records(drafter, case=view.id))]
    report = workspace.log_reader.verify(drafter)
    if report.problem:
        raise RefusedError("The demo cannot go on: {cause}", cause=report.problem)
    steps.append(tr("The chain is verified. Records: {count}.", count=report.records))
    tell("audit", tr("5. The audit log holds each step"), "\n".join(steps), ok=report.ok, records=report.records)
    show_tailored(demo, workspace)
    logins = "\n".join(f"{login.name}: {login.password}" for login in demo.logins)
    tell(
        "workspace", tr("To go on, set COUNTERSIGN_HOME={home} and sign in as", home=demo.home), logins, home=demo.home
    )


@click.command()
@click.option("--quick", is_flag=True, help="Use the small test model.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="Of the sample bank and the interface.")
@click.option("--terminal", is_flag=True, help="Play the story in the terminal, even with a display.")
@click.option("--home", type=PATH, help="Where to keep the demo's workspace.")
@json_option
@click.pass_context
def demo(context: click.Context, quick: bool, language: str | None, terminal: bool, home: Path | None) -> None:
    """Set up the models and a sample bank, and open the window on it."""
    language = language or current_language()
    set_language(language)
    runtime = Runtime()
    fetch(runtime.missing(demo_model(quick)))
    if not home and (chosen := os.environ.get("COUNTERSIGN_HOME")):
        home = Path(chosen).expanduser()
    indexing = partial(progress(tr("Knowledge base")), "index")
    prepared = prepare(
        home or demo_home(language), language, quick=quick, runtime=runtime, progress=indexing, payments=True
    )
    if has_display() and not terminal and not context.meta["json"]:
        context.exit(open_window(prepared.home, prepared))
    workspace, drafter = unlock(prepared.home, prepared.drafter.name, prepared.drafter.password, runtime)
    workspace.user = drafter
    with closing(workspace):
        play(prepared, workspace)


COMMANDS = (demo,)
