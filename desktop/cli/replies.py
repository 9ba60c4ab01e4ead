"""Drafting, editing and signing replies."""

import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from pathlib import Path

import click

from desktop.cli.calibration import warn_if_stale
from desktop.cli.common import PATH, emit, json_option, sign_in, warn
from desktop.cli.decisions import Shown, render_case, seen_option, show
from desktop.cli.root import countersign
from desktop.client.local import Client
from desktop.wording import cases, labels, tr, translate_message
from desktop.wording.explanations import printable
from engine.api import InputError, intake, replies
from engine.api.replies import CLINICIAN, ENDED, OPEN, WAITING, Mark, Message, ReplyView, State, Triage, Wording
from engine.api.tables import ENCODINGS

STATES = click.Choice(sorted(OPEN | ENDED | {State.UNDELIVERED}))
WORDINGS = click.Choice(["approved", "tailored"])
ERASED: dict[str, object] = {"state": "erased", "confident": False, "generated_tokens": 0}
ERASED |= {"reasons": [], "candidates": [], "risks": [], "parts": [], "model_text": None, "reply": None}
AS_IN_VIEW = {"state", "reasons", "risks", "intent", "language", "basis", "model_text", "unanswered"}
AS_IN_VIEW |= {"generated_tokens", "wording", "notice", "snippets", "content", "file"}
encoding_option = click.option(
    "--encoding", type=click.Choice(ENCODINGS, case_sensitive=False), help="If the file's words come out wrong."
)


def read(client: Client, file: Path, encoding: str | None = None) -> intake.Contents:
    if str(file) != "-":
        return client(intake.read_messages(file, encoding or ""))
    data = sys.stdin.buffer.read(intake.MAX_FILE)
    return intake.Contents([intake.from_text(data, tr("Standard input"), encoding or "")])


def describe(view: ReplyView) -> str:
    reasons = () if view.state in {State.SENT, State.DISMISSED} else cases.other_reasons(view)
    why = "; ".join(map(labels.reason, reasons))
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
        gone = tr("The file has left the outbox. `countersign outbox write {case}` writes it again.", case=view.id)
        lines += [gone, "", view.text, ""]
    elif view.has_answer:
        lines += ["", view.text, ""]
    return "\n".join(lines)


def case_fields(view: ReplyView) -> dict[str, object]:
    return {
        "case": view.id,
        **{name: value for name, value in view if name in AS_IN_VIEW},
        "concerns": [concern.model_dump() for concern in view.concerns],
        "due": view.due.isoformat() if view.due else None,
        "questions": [
            {"text": each.question, "entry": each.entry.id if each.entry else None, "doubt": each.doubt or None}
            for each in view.asked
        ],
        "confident": bool(view.asked) and all(each.entry and not each.doubt for each in view.asked),
        "customer": view.customer_id,
        "holding": view.is_interim,
        "holding_sent": bool(view.sent_holding),
        "candidates": [entry.id for entry in view.candidates],
        "entry": view.entry.id if view.entry else None,
        "entries": [entry.id for entry in view.entries],
        "reply": view.text if view.has_answer else None,
        "parts": [{"source": part.source, "text": part.text} for part in view.parts if view.has_answer],
        "tools": [call.model_dump(mode="json") | {"working": labels.working(call)} for call in view.calls],
        "blanks": [asdict(field) for field in view.fields],
        "note": view.note or None,
        "attachments": view.message.attachments,
        "enclosed": view.message.enclosed,
        "automatic": view.message.automatic and view.message.automatic.kind,
        "about": view.about or None,
        "undelivered": view.undelivered and view.undelivered.model_dump(mode="json"),
        "file_notes": [translate_message(note) for note in view.message.notes],
    }


@render_case.register
def _reply(view: ReplyView, whole: bool = False) -> Shown:
    if whole:
        return case_fields(view) | {"message": view.message.text}, f"{view.message.text}\n\n{describe(view)}"
    return case_fields(view), describe(view)


def report(view: ReplyView, **more: object) -> None:
    emit(case_fields(view) | more, describe(view))


@countersign.command()
@click.argument("file", type=PATH)
@click.option("--quick", is_flag=True, help="Hide and rank only, without the drafting model.")
@encoding_option
def triage(file: Path, quick: bool, encoding: str | None) -> None:
    """Shadow mode: hide, read and check each message, with no case and no draft."""
    warn_if_stale(client := sign_in())
    for message in read(client, file, encoding).messages:
        found = client(replies.triage(message, quick=quick))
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


@countersign.command()
@click.argument("file", type=PATH)
@click.option("--wording", type=WORDINGS, default="approved", help="Tailored: the model writes the opening.")
@click.option("--new", is_flag=True, help="Open a case even if the same message already has one.")
@click.option("--sender", default="", help="The customer's email or phone, where the file gives none.")
@encoding_option
def draft(file: Path, wording: Wording, new: bool, sender: str, encoding: str | None) -> None:
    """Run each message until it needs a person. Never sends."""
    contents = read(client := sign_in(), file, encoding)
    if count := len(contents.answered):
        warn(
            tr(
                "{count} message is already answered in the chat.",
                "{count} messages are already answered in the chat.",
                count=count,
            )
        )
    client(replies.warm_up_for(contents.waiting))
    warn_if_stale(client)
    for message in contents.waiting:
        received = client(replies.receive(message.but(sender=message.sender or sender), new=new, wording=wording))
        case, more = received.case, {"id": message.id or None, "repeat": received.repeat}
        if received.erased:
            words = tr("This message was case {case}, which was erased. It is not stored again.", case=case)
            emit({"case": case, **ERASED, **more}, words)
            continue
        if received.repeat:
            warn(tr("This message is already case {case}. If it is another customer's, add --new.", case=case))
        report(client(replies.draft(case)), **more)


@countersign.group("case")
def case_group() -> None:
    """Read and work on cases."""


@case_group.command("list")
@click.option("--state", "states", multiple=True, type=STATES, help="Default: all open.")
@click.option("--queue", type=click.Choice([CLINICIAN]), help="Only the cases in this queue.")
def list_cases(states: tuple[str, ...], queue: str | None) -> None:
    """List cases, urgent first."""
    for row in sign_in()(replies.listing(set(states) or WAITING, queue=queue or "")):
        fields = {"case": row.id, "state": row.state, "reasons": row.reasons, "priority": row.priority}
        words = f"{row.id}  {labels.state(row.state)}  {row.title[:60]}"
        emit(fields | {"title": row.title, "created_at": row.created_at.isoformat()}, words)


case_group.add_command(show)


def case_command(change: Callable[..., ReplyView]) -> None:
    """It gets `case` and `seen`, and the view that it returns is printed."""

    @wraps(change)
    def reported(**given: object) -> None:
        report(change(**given))

    case_group.command()(click.argument("case")(seen_option(json_option(reported))))


@case_command
@click.argument("file", type=PATH)
def edit(case: str, file: Path, seen: str | None) -> ReplyView:
    """Replace the reply with the text of a .txt file, and check it again."""
    message, *more = read(client := sign_in(), file).messages
    if more:
        raise InputError("The file holds several messages. Give a file with the reply alone.")
    return client(replies.edit(case, message.text, seen=seen))


@case_command
@click.argument("values", nargs=-1, required=True, metavar="NAME=VALUE...")
def fill(case: str, values: tuple[str, ...], seen: str | None) -> ReplyView:
    """Fill the reply's blanks."""
    if not all("=" in value for value in values):
        raise InputError("Write each blank as NAME=VALUE, such as time=14:30.")
    return sign_in()(replies.fill(case, dict(value.split("=", 1) for value in values), seen=seen))


@case_command
def confirm(case: str, seen: str | None) -> ReplyView:
    """Fill the open blanks with the values proposed from the customer's message."""
    return sign_in()(replies.confirm(case, seen=seen))


@case_command
@click.argument("name")
def snippet(case: str, name: str, seen: str | None) -> ReplyView:
    """Add one of the policy's snippets to the reply."""
    return sign_in()(replies.add_snippet(case, name, seen=seen))


@case_command
@click.argument("text")
@click.option("--polish/--no-polish", default=True, help="Whether the model may turn shorthand into sentences.")
def from_note(case: str, text: str, polish: bool, seen: str | None) -> ReplyView:
    """Write the reply from a note, such as "moved to Tue 14:30, no fee"."""
    return sign_in()(replies.from_note(case, text, polish=polish, seen=seen))


@case_command
@click.argument("entry")
@click.option("--add", is_flag=True, help="Quote it after the entries that the reply already has.")
def choose(case: str, entry: str, add: bool, seen: str | None) -> ReplyView:
    """Draft the reply from another entry."""
    return sign_in()(replies.choose_entry(case, entry, add=add, seen=seen))


@case_command
def redraft(case: str, seen: str | None) -> ReplyView:
    """Start again from the message, under today's knowledge base, policy and model. Brings back automatic mail."""
    return sign_in()(replies.redraft(case, seen=seen))


@case_command
@click.argument("wording", type=WORDINGS)
def reword(case: str, wording: Wording, seen: str | None) -> ReplyView:
    """Draft the reply again from the same entries, in tailored or approved wording."""
    return sign_in()(replies.reword(case, wording, seen=seen))


def _mark(case: str, words: str, seen: str | None, *, hide: bool) -> ReplyView:
    client = sign_in()
    if (start := client(replies.view(case)).message.text.find(words)) < 0:
        raise InputError("The message does not hold these words. Copy them from `case show`.")
    return client(replies.mark(case, Mark(start=start, end=start + len(words), hide=hide), seen=seen))


@case_command
@click.argument("words")
def hide(case: str, words: str, seen: str | None) -> ReplyView:
    """Hide these words of the message from the model, and draft again."""
    return _mark(case, words, seen, hide=True)


@case_command
@click.argument("words")
def unhide(case: str, words: str, seen: str | None) -> ReplyView:
    """Show the model words that were hidden by mistake, and draft again."""
    return _mark(case, words, seen, hide=False)


@case_command
def not_medical(case: str, seen: str | None) -> ReplyView:
    """Send a case from the clinician's queue back to the front desk, or take back a false alarm."""
    return sign_in()(replies.not_medical(case, seen=seen))


@case_command
def dismiss(case: str, seen: str | None) -> ReplyView:
    """Close a case that needs no reply."""
    return sign_in()(replies.dismiss(case, seen=seen))


@case_command
@click.argument("outcome", type=click.Choice(["went", "send-again"]))
def settle(case: str, outcome: str, seen: str | None) -> ReplyView:
    """Say what became of a reply whose hand-over a crash left unknown."""
    return sign_in()(replies.settle_delivery(case, went=outcome == "went", seen=seen))


@case_command
def follow_up(case: str, seen: str | None) -> ReplyView:
    """Say that a reply which was not delivered has been dealt with."""
    return sign_in()(replies.follow_up(case, seen=seen))


@case_group.command()
def resume() -> None:
    """Finish the cases that a stopped process left between two steps."""
    for view in sign_in()(replies.resume()):
        report(view)
