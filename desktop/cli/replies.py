"""Drafting, editing and signing replies."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from desktop.cli.calibration import warn_if_stale
from desktop.cli.common import PATH, emit, json_option, open_workspace, sign_in, warn
from desktop.cli.decisions import Shown, render_case, seen_option, show
from desktop.wording import cases, labels
from desktop.wording.explanations import printable
from desktop.wording.i18n import tr, translate_message
from engine.api.replies import ReplyView, State, Triage
from engine.base.errors import InputError
from engine.base.person import DRAFTERS
from engine.formats.message import Message
from engine.formats.text import ENCODINGS
from engine.intake.message_files import MAX_FILE, from_text, read_file
from engine.replies.automatic import needs_nobody
from engine.replies.data import Mark, Wording
from engine.replies.workflow import CLINICIAN, ENDED, OPEN, WAITING

STATES = click.Choice(sorted(OPEN | ENDED | {State.UNDELIVERED}))
WORDINGS = click.Choice(["approved", "tailored"])
encoding_option = click.option(
    "--encoding", type=click.Choice(ENCODINGS, case_sensitive=False), help="If the file's words come out wrong."
)


def messages_in(file: Path, encoding: str | None, *, waiting: bool = False) -> list[Message]:
    if str(file) == "-":
        return [from_text(sys.stdin.buffer.read(MAX_FILE), tr("Standard input"), encoding or "")]
    contents = read_file(file, encoding or "")
    if waiting and contents.answered:
        warn(tr("Already answered in the chat: {count}", count=len(contents.answered)))
    return contents.waiting if waiting else contents.messages


def describe(view: ReplyView) -> str:
    why = (
        "" if view.state in {State.SENT, State.DISMISSED} else "; ".join(map(labels.reason, cases.other_reasons(view)))
    )
    lines = [f"{view.id}  {cases.state(view)}{why and ': '}{why}", *cases.lines(view)]
    if view.closed_as_automatic:
        lines.append(tr("`countersign case redraft {case}` brings it back.", case=view.id))
    if "follow_up" in view.actions:
        lines.append(tr("Then run `countersign case follow-up {case}`.", case=view.id))
    if view.fault:
        lines.append(translate_message(view.fault))
    if view.notice:
        lines.append(labels.notice(view.notice))
    if view.rejection and view.state == State.REJECTED:
        lines.append(f"{view.rejection.by}: {view.rejection.reason}")
    if view.entry:
        lines.append(tr("Quoted entries: {entries}", entries=", ".join(entry.id for entry in view.entries)))
    elif view.candidates and view.state == State.NEEDS_STAFF and "only_thanks" not in view.reasons:
        lines.append(tr("Closest entries: {entries}", entries=", ".join(entry.id for entry in view.candidates[:3])))
    lines += [line for call in view.calls for line in labels.working(call)]
    if proposed := ", ".join(f"{field.name}={field.proposed}" for field in view.fields if field.proposed):
        lines.append(tr("The message proposes {values}. `case confirm` fills these in.", values=proposed))
    if view.snippets:
        lines.append(tr("Snippets that fit: {names}", names=", ".join(view.snippets)))
    if view.sent_holding:
        lines.append(tr("The holding reply was released by {name}.", name=view.sent_holding.signature.by))
    if view.file and view.file.exists():
        lines.append(tr("Written to {path}.", path=view.file))
    elif view.file:
        lines.append(
            tr("The file has left the outbox. `countersign outbox write {case}` writes it again.", case=view.id)
        )
        lines += ["", view.text, ""]
    elif view.has_answer:
        lines += ["", view.text, ""]
    return "\n".join(lines)


def case_fields(view: ReplyView) -> dict[str, object]:
    return {
        "case": view.id,
        "state": view.state,
        "reasons": view.reasons,
        "risks": view.risks,
        "concerns": [concern.model_dump() for concern in view.concerns],
        "due": view.due.isoformat() if view.due else None,
        "questions": [
            {"text": each.question, "entry": each.entry.id if each.entry else None, "doubt": each.doubt or None}
            for each in view.asked
        ],
        "confident": bool(view.asked) and all(each.entry and not each.doubt for each in view.asked),
        "intent": view.intent,
        "language": view.language,
        "basis": view.basis,
        "customer": view.customer_id,
        "holding": view.is_interim,
        "holding_sent": bool(view.sent_holding),
        "model_text": view.model_text,
        "candidates": [entry.id for entry in view.candidates],
        "entry": view.entry.id if view.entry else None,
        "entries": [entry.id for entry in view.entries],
        "unanswered": view.unanswered,
        "generated_tokens": view.generated_tokens,
        "wording": view.wording,
        "notice": view.notice,
        "reply": view.text if view.has_answer else None,
        "parts": [{"source": part.source, "text": part.text} for part in view.parts if view.has_answer],
        "tools": [call.model_dump(mode="json") | {"working": labels.working(call)} for call in view.calls],
        "blanks": [asdict(field) for field in view.fields],
        "snippets": view.snippets,
        "note": view.note or None,
        "attachments": view.message.attachments,
        "enclosed": view.message.enclosed,
        "automatic": view.message.automatic and view.message.automatic.kind,
        "about": view.about or None,
        "undelivered": view.undelivered and view.undelivered.model_dump(mode="json"),
        "file_notes": [translate_message(note) for note in view.message.notes],
        "content": view.content,
        "file": view.file,
    }


@render_case.register
def _reply(view: ReplyView, whole: bool = False) -> Shown:
    if whole:
        return case_fields(view) | {"message": view.message.text}, f"{view.message.text}\n\n{describe(view)}"
    return case_fields(view), describe(view)


def report(view: ReplyView, **more: object) -> None:
    emit(case_fields(view) | more, describe(view))


@click.command()
@click.argument("file", type=PATH)
@click.option("--quick", is_flag=True, help="Hide and rank only, without the drafting model.")
@encoding_option
@json_option
def triage(file: Path, quick: bool, encoding: str | None) -> None:
    """Shadow mode: hide, read and check each message, with no case and no draft."""
    workspace = (client := sign_in())._host.workspace
    assert workspace
    warn_if_stale(client)
    for message in messages_in(file, encoding):
        found = workspace.message_reader.triage(workspace.user, message, quick=quick)
        fields = vars(found) | {"id": message.id or None, "hidden": [span.model_dump() for span in found.hidden]}
        fields["attachments"] = message.attachments
        fields["automatic"] = message.automatic and message.automatic.kind
        fields["file_notes"] = [translate_message(note) for note in message.notes]
        emit(fields, _triaged(found, message))


def _triaged(found: Triage, message: Message) -> str:
    """In the order of `describe`."""
    scam = "scam" in found.reasons
    serious = [labels.reason("scam") if scam and risk == "fraud" else labels.risk(risk) for risk in found.risks]
    serious += [labels.reason("third_language")] if "third_language" in found.reasons else []
    if message.attachments:
        serious.append(tr("Attachments that were not read: {names}", names=", ".join(message.attachments)))
    serious += [tr("A note on the file: {note}", note=note) for note in message.notes]
    serious += [tr(cases.AUTOMATIC[message.automatic.kind])] if message.automatic else []
    lines = [
        tr(
            "{intent}; hidden: {hidden}; entries: {entries}; {verdict}",
            intent=found.intent,
            hidden=", ".join(labels.kind(span.kind) for span in found.hidden) or "—",
            entries=", ".join(found.candidates[:3]) or "—",
            verdict=labels.verdict("sure" if found.confident else "unsure").lower(),
        ),
        *(f"! {words[:1].upper()}{words[1:]}" for words in serious),
        *(line for question in found.unanswered for line in (f"? {question}", f"  {tr('Not answered')}")),
    ]
    return "\n".join(map(printable, lines))


@click.command()
@click.argument("file", type=PATH)
@click.option("--wording", type=WORDINGS, default="approved", help="Tailored: the model writes the opening.")
@click.option("--new", is_flag=True, help="Open a case even if the same message already has one.")
@click.option("--sender", default="", help="The customer's email or phone, where the file gives none.")
@encoding_option
@json_option
def draft(file: Path, wording: Wording, new: bool, sender: str, encoding: str | None) -> None:
    """Run each message until it needs a person. Never sends."""
    workspace = (client := sign_in())._host.workspace
    assert workspace
    replies, user, messages = workspace.replies, workspace.user, messages_in(file, encoding, waiting=True)
    workspace.users.require(user, *DRAFTERS)
    warn_if_stale(client)
    if not all(map(needs_nobody, messages)):
        workspace.message_reader.warm_up(user)
    for message in messages:
        received = replies.receive(user, message.but(sender=message.sender or sender), new=new, wording=wording)
        if received.erased:
            fields: dict[str, object] = {"case": received.case, "state": "erased", "reasons": [], "candidates": []}
            fields |= {"risks": [], "confident": False}
            fields |= {"model_text": None, "id": message.id or None, "repeat": True}
            fields |= {"generated_tokens": 0, "reply": None, "parts": []}
            emit(
                fields,
                tr("This message was case {case}, which was erased. It is not stored again.", case=received.case),
            )
            continue
        if received.repeat:
            warn(tr("This message is already case {case}. If it is another customer's, add --new.", case=received.case))
        view = replies.view(user, received.case)
        if view.state != State.APPROVED:  # signed and not yet sent: `resume` finishes that
            view = replies.run(user, received.case)
        report(view, id=message.id or None, repeat=received.repeat)


@click.group("case")
def case_group() -> None:
    """Read and work on cases."""


@case_group.command("list")
@click.option("--state", "states", multiple=True, type=STATES, help="Default: all open.")
@click.option("--queue", type=click.Choice([CLINICIAN]), help="Only the cases in this queue.")
@json_option
def list_cases(states: tuple[str, ...], queue: str | None) -> None:
    """List cases, urgent first."""
    workspace = open_workspace()
    for row in workspace.replies.listing(workspace.user, set(states) or WAITING, queue=queue or ""):
        fields = {"case": row.id, "state": row.state, "reasons": row.reasons, "priority": row.priority}
        words = f"{row.id}  {labels.state(row.state)}  {row.title[:60]}"
        emit(fields | {"title": row.title, "created_at": row.created_at.isoformat()}, words)


case_group.add_command(show)


@case_group.command()
@click.argument("case")
@click.argument("file", type=PATH)
@seen_option
@json_option
def edit(case: str, file: Path, seen: str | None) -> None:
    """Replace the reply with the text of a .txt file, and check it again."""
    workspace = open_workspace()
    text, *more = (message.text for message in messages_in(file, None))
    if more:
        raise InputError("The file holds several messages. Give a file with the reply alone.")
    report(workspace.replies.edit(workspace.user, case, text, seen=seen))


@case_group.command()
@click.argument("case")
@click.argument("values", nargs=-1, required=True, metavar="NAME=VALUE...")
@json_option
def fill(case: str, values: tuple[str, ...]) -> None:
    """Fill the reply's blanks."""
    if not all("=" in value for value in values):
        raise InputError("Write each blank as NAME=VALUE, such as time=14:30.")
    workspace = open_workspace()
    report(workspace.replies.fill(workspace.user, case, dict(value.split("=", 1) for value in values)))


@case_group.command()
@click.argument("case")
@click.argument("entry")
@click.option("--add", is_flag=True, help="Quote it after the entries that the reply already has.")
@json_option
def choose(case: str, entry: str, add: bool) -> None:
    """Draft the reply from another entry."""
    workspace = open_workspace()
    report(workspace.replies.choose_entry(workspace.user, case, entry, add=add))


@case_group.command()
@click.argument("case")
@json_option
def redraft(case: str) -> None:
    """Start again from the message, under today's knowledge base, policy and model. Brings back automatic mail."""
    workspace = open_workspace()
    report(workspace.replies.redraft(workspace.user, case))


@case_group.command()
@click.argument("case")
@click.argument("wording", type=WORDINGS)
@json_option
def reword(case: str, wording: Wording) -> None:
    """Draft the reply again from the same entries, in tailored or approved wording."""
    workspace = open_workspace()
    report(workspace.replies.reword(workspace.user, case, wording))


def _mark(case: str, words: str, *, hide: bool) -> None:
    workspace = open_workspace()
    start = workspace.replies.view(workspace.user, case).message.text.find(words)
    if start < 0:
        raise InputError("The message does not hold these words. Copy them from `case show`.")
    report(workspace.replies.mark(workspace.user, case, Mark(start=start, end=start + len(words), hide=hide)))


@case_group.command()
@click.argument("case")
@click.argument("words")
@json_option
def hide(case: str, words: str) -> None:
    """Hide these words of the message from the model, and draft again."""
    _mark(case, words, hide=True)


@case_group.command()
@click.argument("case")
@click.argument("words")
@json_option
def unhide(case: str, words: str) -> None:
    """Show the model words that were hidden by mistake, and draft again."""
    _mark(case, words, hide=False)


@case_group.command("not-medical")
@click.argument("case")
@json_option
def not_medical(case: str) -> None:
    """Send a case from the clinician's queue back to the front desk, or take back a false alarm."""
    workspace = open_workspace()
    report(workspace.replies.not_medical(workspace.user, case))


@case_group.command()
@click.argument("case")
@json_option
def dismiss(case: str) -> None:
    """Close a case that needs no reply."""
    workspace = open_workspace()
    report(workspace.replies.dismiss(workspace.user, case))


@case_group.command()
@click.argument("case")
@click.argument("outcome", type=click.Choice(["went", "send-again"]))
@json_option
def settle(case: str, outcome: str) -> None:
    """Say what became of a reply whose hand-over a crash left unknown."""
    workspace = open_workspace()
    report(workspace.replies.settle_delivery(workspace.user, case, went=outcome == "went"))


@case_group.command("follow-up")
@click.argument("case")
@json_option
def follow_up(case: str) -> None:
    """Say that a reply which was not delivered has been dealt with."""
    workspace = open_workspace()
    report(workspace.replies.follow_up(workspace.user, case))


@case_group.command()
@json_option
def resume() -> None:
    """Finish the cases that a stopped process left between two steps."""
    workspace = open_workspace()
    for view in workspace.replies.resume(workspace.user):
        report(view)


COMMANDS = (triage, draft, case_group)
