"""Runs a reply's latest draft again from what its case pinned, and compares each stage with the audit log."""

from collections.abc import Sequence
from threading import Event

from audit.record import Record
from engine.base import InputError, StorageError
from engine.core.audit_log import keyed_hash
from engine.core.workflow import Case
from engine.core.workflow.module import Replay
from engine.replies.context import Context
from engine.replies.data import Reply
from engine.replies.dry_run import Rehearsal, rehearse
from engine.replies.workflow import ACTIONS
from kb.search.index import SEARCH_SHA256
from models.catalogue import CATALOGUE

RESTARTS = {"intake", *(name for name, action in ACTIONS.items() if action.to == {"received"})}
REDRAFTS = {name for name, action in ACTIONS.items() if action.to == {"retrieved"}}
FAULTS = {"model_fault", "cancelled", "over_budget", "step_failed"}
OPEN_POINTS = {"check_answer", "question_unanswered", "attachment_unread", "file_cut_short", "message_too_long"}
NO_BASIS = {"no_consent", "consent_withdrawn"}

Steps = dict[str, Record]


def latest_run(records: Sequence[Record]) -> Steps:
    """The last record of each step since the case last started from its message."""
    steps: Steps = {}
    for record in records:
        if record.step in RESTARTS:
            steps = {}
        elif record.step in REDRAFTS:
            steps.pop("draft", None)
        steps[record.step] = record
    return steps


def replay(context: Context, case: Case[Reply], records: Sequence[Record], cancel: Event) -> Replay:
    steps = latest_run(records)
    if why := _nothing_recorded(steps) or _out_of_reach(context, case, steps):
        return Replay("unavailable", why)
    stored, chosen = case.data, not steps.keys().isdisjoint({"choose_entry", "note"})
    again = rehearse(context, _as_received(stored, steps), cancel, customer_id=case.customer_id, until="retrieved")
    if why := _stopped(again):
        return Replay("unavailable", why)
    if why := _read_otherwise(case, steps, again, chosen=chosen):
        return Replay("different", why)
    if "draft" not in steps:
        if again.reply.text != _standing_text(stored, steps):
            return Replay("different", "replay_other_words")
        return Replay("identical", "replay_same_draft" if again.reply.is_interim else "replay_same_decision")

    start = again.reply.but(review_reasons=tuple(OPEN_POINTS.intersection(steps["draft"].reasons)), is_interim=False)
    if chosen:
        start = start.but(entry=stored.entry, further=stored.further, note=stored.note)
    again = rehearse(context, start, cancel, state="retrieved", customer_id=case.customer_id, until="drafted")
    if why := _stopped(again):
        return Replay("unavailable", why)
    return _compared(case, steps["draft"], again.reply)


def _nothing_recorded(steps: Steps) -> str | None:
    last = steps.get("draft") or steps.get("retrieve") or steps.get("policy") or steps.get("redact")
    if last and not FAULTS.isdisjoint(last.reasons):
        return "replay_was_stopped"
    if not last or last.details["state"] not in {"drafted", "needs_staff", "denied"}:
        return "replay_no_draft"
    if "draft" not in steps and (REDRAFTS & steps.keys() or NO_BASIS & {*last.reasons}):
        return "replay_no_draft"
    return None


def _out_of_reach(context: Context, case: Case[Reply], steps: Steps) -> str | None:
    pins, drafted = case.data.pins, steps.get("draft")
    try:
        context.policy(case.data)
        context.base(case.data)
    except (InputError, StorageError):
        return "replay_version_lost"
    if context.obstacle(case) and not case.data.alarm:
        return "replay_no_consent"
    if (drafted or "retrieve" in steps) and not context.knowledge.intact(pins.learned):
        return "replay_example_erased"
    if pins.search not in {"", SEARCH_SHA256}:  # the same encoders read the message
        return "replay_model_retired"
    if pins.model not in CATALOGUE or (drafted and drafted.fingerprints["model"] != CATALOGUE[pins.model].sha256):
        return "replay_model_retired"
    missing = set(context.runtime.missing(pins.model))
    if not (case.data.judgements or (drafted and "prompt" in drafted.fingerprints)):
        missing.discard(pins.model)
    return "replay_model_missing" if missing else None


def _as_received(stored: Reply, steps: Steps) -> Reply:
    start = stored.afresh(flagged=False)
    if "intake" in steps:  # only a later run inherits these
        start = start.but(for_clinician=False, alarm=None)
    return start.but(sent_holding=None) if "approve_holding" in steps else start


def _standing_text(stored: Reply, steps: Steps) -> str:
    """What the machine left for staff without drafting: a holding reply, a bare greeting, or nothing."""
    if "approve_holding" in steps and stored.sent_holding:
        return stored.sent_holding.text
    return stored.but(parts=stored.draft.parts).text if stored.draft else ""


def _stopped(again: Rehearsal) -> str | None:
    if "cancelled" in again.reasons:
        return "replay_cancelled"
    return None if FAULTS.isdisjoint(again.reasons) else "replay_failed"


def _read_otherwise(case: Case[Reply], steps: Steps, again: Rehearsal, *, chosen: bool) -> str | None:
    reply = again.reply
    assert reply.redaction and reply.screening
    if keyed_hash(case.key, reply.redaction.text) != steps["redact"].texts["redacted"]:
        return "replay_other_hiding"
    screened = steps["policy"]
    if (reply.screening.reasons, reply.screening.intent) != (screened.reasons, screened.details["intent"]):
        return "replay_other_policy"
    if (searched := steps.get("retrieve")) and not chosen:  # where staff chose, the search decided nothing
        found = [reply.entry, *reply.further]
        drafted = steps["draft"].details if "draft" in steps else {}
        same_entries = not drafted or (found[0], found[1:]) == (drafted["entry"], drafted.get("further", []))
        if not same_entries or (again.state, again.reasons) != (searched.details["state"], searched.reasons):
            return "replay_other_search"
    return None


def _compared(case: Case[Reply], recorded: Record, reply: Reply) -> Replay:
    assert reply.draft and case.data.draft
    now, then = reply.draft.fingerprints, recorded.fingerprints
    other_build = any(now.get(name) != then.get(name) for name in ("model_llama_cpp", "model_device"))
    same_words = keyed_hash(case.key, reply.text) == recorded.texts["reply"]
    if same_words:
        return Replay("identical", "replay_same_on_other_build" if other_build else "replay_same_draft")
    if any(now.get(name) != then.get(name) for name in ("prompt", "judgements")):
        return Replay("different", "replay_other_prompt")
    if other_build:
        return Replay("different", "replay_other_build")
    return Replay("different", "replay_other_words")
