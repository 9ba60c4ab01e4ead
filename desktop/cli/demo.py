"""The demo: in the window where there is a display, else played in the terminal."""

from pathlib import Path

import click

from desktop.cli.audit import describe as describe_record
from desktop.cli.audit import verified
from desktop.cli.common import PATH, connect, emit, wants_json
from desktop.cli.models import meters
from desktop.cli.replies import case_fields, describe
from desktop.cli.root import countersign, has_display, open_window
from desktop.client.local import Client
from desktop.wording import LANGUAGES, current_language, labels, set_language, tr
from engine.api import RefusedError, audit, replies, setup
from engine.api.setup import Demo


def tell(scene: str, heading: str, body: str, **fields: object) -> None:
    emit({"scene": scene, **fields}, f"\n{click.style(heading, bold=True)}\n{body.rstrip()}")


def play(demo: Demo, client: Client) -> None:
    client(replies.warm_up())
    client(replies.resume())
    tell("message", tr("1. The drafter pastes a customer's message"), demo.story, text=demo.story)
    view = client(replies.run(client(replies.receive(replies.Message(text=demo.story), new=True)).case))
    hidden = [f"{labels.kind(span.kind)}: {view.message.text[span.start : span.end]}" for span in view.hidden]
    seen = tr("The model sees: {text}", text=view.model_text)
    tell("hidden", tr("2. Personal details are hidden"), "\n".join([*hidden, seen]), model_text=view.model_text)
    tell("draft", tr("3. The draft gives only the approved rate"), describe(view), **case_fields(view))
    if "check_answer" in view.reasons:  # the drafter finds that it fits
        view = client(replies.edit(view.id, view.text, seen=view.content))
    if view.state != replies.State.AWAITING_APPROVAL:
        raise RefusedError("The demo cannot go on: {cause}", cause=labels.status(view.state, view.reasons))
    view = client.sign_in(demo.approver.name, demo.approver.password)(replies.approve(view.id, seen=view.content))
    tell("sent", tr("4. The approver signs with their own password"), describe(view), **case_fields(view))
    steps = [describe_record(record) for record in reversed(client(audit.records(case=view.id)))]
    report = client(audit.verify_chain())
    if report.problem:
        raise RefusedError("The demo cannot go on: {cause}", cause=report.problem)
    steps.append(verified(report.records))
    tell("audit", tr("5. The audit log holds each step"), "\n".join(steps), ok=report.ok, records=report.records)
    if demo.tailored:
        view = client(replies.view(demo.tailored))
        own = [f"{labels.source(part.source)}: {part.text}" for part in view.parts if part.source == "model"]
        body = "\n".join([view.message.text, "", describe(view), *own])
        tell("tailored", tr("6. On request, the model writes the opening itself"), body, **case_fields(view))
    logins = "\n".join(f"{login.name}: {login.password}" for login in demo.logins)
    tell(
        "workspace", tr("To go on, set COUNTERSIGN_HOME={home} and sign in as", home=demo.home), logins, home=demo.home
    )


@countersign.command()
@click.option("--quick", is_flag=True, help="Use the small test model.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="Of the sample bank and the interface.")
@click.option("--terminal", is_flag=True, help="Play the story in the terminal, even with a display.")
@click.option("--home", type=PATH, help="Where to keep the demo's workspace.")
@click.pass_context
def demo(context: click.Context, quick: bool, language: str | None, terminal: bool, home: Path | None) -> None:
    """Set up the models and a sample bank, and open the window on it."""
    language = language or current_language()
    set_language(language)
    client = connect(home or setup.default_home(f"demo-{language}"))
    prepared = client(setup.prepare_demo(language, quick), meters())
    if has_display() and not terminal and not wants_json():
        context.exit(open_window(client, prepared))
    play(prepared, client.sign_in(prepared.drafter.name, prepared.drafter.password))
