"""What the window and the command line are told about a reply."""

from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from engine.base import Person, Role
from engine.core.workflow import Case
from engine.core.workflow.approvals import digest
from engine.core.workflow.personal_data import InternalNote
from engine.customers.contacts import Sender, sender_of
from engine.language.personal_data.tokens import Span
from engine.language.risks import Risk
from engine.replies import analysis, internal_notes, proposals, risk
from engine.replies.context import Context
from engine.replies.data import Concern, Part, Reply, ReplyBase, State, Wording
from engine.replies.differences import Difference, differences
from engine.replies.editing import blanks_of
from engine.replies.estimates.calls import Call
from engine.replies.outbox import file as outbox
from engine.replies.outbox.stays import ReplyFile, Stays
from engine.replies.shorthand import reply as from_note
from engine.replies.workflow import is_closed_as_automatic, is_released, released
from kb.content.entry import Entry


@dataclass(frozen=True)
class Received:
    case: str
    repeat: bool  # the message was already here, and `case` is its first case
    erased: bool = False  # that case has been erased since, and the message is not stored again
    automatic: bool = False  # a machine wrote it, and its case is closed
    certain: bool = False  # a repeat from one person's own address, which cannot be another customer's message


@dataclass(frozen=True)
class BlankField:
    name: str
    type: str
    value: str
    proposed: str = ""  # found in the customer's message; not in the reply until staff confirm it


@dataclass(frozen=True)
class Asked:
    """One of the customer's questions. With an `entry` and a `doubt`, a person must check that it is the answer."""

    question: str
    entry: Entry | None
    doubt: str  # empty, `unsure`, `own_case` or `negated`


class ReplyView(ReplyBase):
    id: str
    state: State
    reasons: tuple[str, ...]
    actions: frozenset[str]  # what the state allows; roles are checked when a person acts
    may_answer: bool  # this person: on a medical question, only a clinician
    may_overrule: bool  # this person, with `not_medical`
    priority: int
    customer_id: int | None
    sender: Sender
    subject_line: str  # of the outgoing mail; empty when the reply is no mail
    created_by: str
    created_at: datetime
    editors: tuple[str, ...]
    hidden: tuple[Span, ...]
    withheld: tuple[Span, ...]  # health sentences
    model_text: str | None
    intent: str | None
    risks: tuple[Risk, ...]
    concerns: tuple[Concern, ...]  # the gravest first, each with the customer's own sentence
    foreign: tuple[str, ...]  # sentences in a third language
    due: date | None  # of a complaint or a data request
    asked: tuple[Asked, ...]
    is_interim: bool  # the text is the holding reply, which `approve` sends
    released: bool  # the answer was handed over
    closed_as_automatic: bool  # `redraft` brings it back
    candidates: tuple[Entry, ...]
    entry: Entry | None
    entries: tuple[Entry, ...]  # `entry`, then those that answer further questions
    unanswered: tuple[str, ...]  # the customer's questions for which the machine found no answer
    parts: tuple[Part, ...]
    text: str
    has_answer: bool
    held: bool  # a person must look first; passing the text to `edit` unchanged says that one has
    content: str  # the digest of this exact reply: pass it back as `seen`
    fields: tuple[BlankField, ...]
    calls: tuple[Call, ...]  # what the tools calculated for the draft, or why they did not
    snippets: dict[str, str]  # approved sentences that fit the message and are not in the reply, by name
    note: str
    may_polish: bool  # the model could read a note on this case
    edited: bool  # staff typed words into the reply that a new draft would drop
    generated_tokens: int
    wording: Wording  # as staff asked; a policy rule may tailor the reply all the same
    notice: str | None  # why it is in approved wording, though it was to be tailored
    file: Path | None
    files: tuple[ReplyFile, ...]  # the holding reply, then the answer, as far as they were released
    outgoing: bool  # staff started it from a template, and `message.sender` is its recipient
    internal_notes: tuple[InternalNote, ...]
    differences: tuple[Difference, ...]  # from approved wording; only while it waits for a second signature


def actions(context: Context, case: Case[Reply]) -> frozenset[str]:
    reply, allowed = case.data, context.cases.workflow.allowed(case.state) - {"bounce"}
    if not reply.undelivered or reply.undelivered.followed_up_by:
        allowed -= {"follow_up"}
    if "delivery_unknown" in reply.review_reasons:
        return allowed & {"settle_delivery"}
    # No reply may get round the policy, or go a second time unasked.
    if not reply.screening or "sent_after_backup" in reply.review_reasons:
        return allowed & {"redraft", "dismiss", "assign", "follow_up"}
    unfit = {"approve_holding": not reply.is_interim, "not_medical": not (reply.for_clinician or reply.alarm)}
    unfit["reword"] = not reply.entry or bool(reply.note)
    if reply.outgoing:
        unfit |= dict.fromkeys(("reword", "hide", "unhide"), True)
    return allowed - {"settle_delivery", "block", *(action for action, idle in unfit.items() if idle)}


def clinicians_only(case: Case[Reply]) -> bool:
    return case.data.for_clinician and case.state != State.DENIED


def overrulers(reply: Reply) -> tuple[Role, ...]:
    return (Role.CLINICIAN,) if reply.alarm and reply.for_clinician else (Role.CLINICIAN, Role.APPROVER)


def _concerns(reply: Reply) -> tuple[Concern, ...]:
    if not (reply.reading and reply.redaction):
        return ()
    found = sorted(reply.reading.concerns, key=lambda concern: reply.risks.index(concern.risk))
    return tuple(concern.but(sentence=reply.redaction.restore(concern.sentence)) for concern in found)


def view_of(context: Context, by: Person, case: Case[Reply]) -> ReplyView:
    reply, base, entries = case.data, context.base(case.data), context.entries(case.data)
    blanks, quoted = blanks_of(entries), {entry.id for entry in entries}
    values = {part.blank: part.text if part.source == "staff" else "" for part in reply.shown_parts if part.blank}
    editable, drafted = "edit" in actions(context, case), reply.draft.parts if reply.draft else ()
    proposed = proposals.values(reply.redaction.text, reply.parts, blanks) if editable and reply.redaction else {}
    stays = Stays(context.cases, context.settings.outbox)
    return ReplyView(
        **{name: value for name, value in reply if name in ReplyBase.model_fields},
        id=case.id,
        state=State(case.state),
        reasons=case.reasons,
        actions=actions(context, case),
        may_answer=not clinicians_only(case) or Role.CLINICIAN in by.roles,
        may_overrule=not by.roles.isdisjoint(overrulers(reply)),
        priority=case.priority,
        customer_id=case.customer_id,
        sender=sender_of(context.links, case),
        subject_line=outbox.subject_line(case.data) if outbox.recipient(case.data) else "",
        created_by=case.created_by,
        created_at=case.created_at,
        editors=case.editors,
        hidden=reply.redaction.spans if reply.redaction else (),
        withheld=analysis.withheld(reply),
        risks=reply.risks,
        concerns=_concerns(reply),
        foreign=reply.reading.foreign if reply.reading else (),
        due=risk.due(reply, context.policy(reply), case.created_at.astimezone().date()),
        asked=tuple(
            Asked(each.question, base.entries[each.entry] if base and each.entry in quoted else None, each.doubt)
            for each in reply.retrieval.answers
        ),
        is_interim=reply.is_interim,
        released=is_released(case),
        closed_as_automatic=is_closed_as_automatic(case),
        model_text=analysis.model_text(reply),
        intent=reply.screening.intent if reply.screening else None,
        candidates=tuple(base.entries[candidate.entry] for candidate in reply.retrieval.candidates) if base else (),
        entry=entries[0] if entries else None,
        entries=tuple(entries),
        unanswered=tuple(map(reply.redaction.restore, reply.retrieval.unanswered)) if reply.redaction else (),
        parts=reply.shown_parts,
        text=reply.text,
        has_answer=reply.has_answer,
        held=bool(reply.review_reasons),
        content=digest(case, reply.content),
        fields=tuple(
            BlankField(name, blanks[name].type, value, proposed.get(name, ""))
            for name, value in values.items()
            if name in blanks
        ),
        calls=reply.draft.calls if reply.draft else (),
        snippets=proposals.offered_snippets(reply, context.policy(reply)) if editable else {},
        note=reply.note.text if reply.note else "",
        may_polish=from_note.may_polish(reply, entries[0].language if entries else reply.language),
        edited=any(part.source == "staff" and not part.blank and part not in drafted for part in reply.parts),
        generated_tokens=reply.draft.generated_tokens if reply.draft else 0,
        wording=reply.pins.wording,
        notice=reply.draft.notice if reply.draft else None,
        outgoing=bool(reply.outgoing),
        internal_notes=internal_notes.of_case(context.cases.store, case.number),
        differences=differences(reply, entries) if case.state == State.AWAITING_APPROVAL else (),
        file=context.settings.outbox / reply.file if reply.file else None,
        files=tuple(stays.file_of(case, each) for each in released(case)),
    )
