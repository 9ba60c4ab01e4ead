"""Checks the assembled reply in code, staff's edits included."""

import re
from collections.abc import Iterator

from engine.core.workflow import Case
from engine.customers.register import contact_key
from engine.language.personal_data.secrets import find_secrets
from engine.policy.phrases import fold, mentions
from engine.replies import analysis
from engine.replies.context import Context
from engine.replies.data import Reply
from engine.replies.editing import blanks_of, paragraphs, sentences
from engine.replies.estimates.arithmetic import compute
from engine.replies.estimates.calls import Call, SumAndTerm
from kb.content.blanks import split_blanks
from kb.content.figures import has_money, numbers

# Staff often name a colleague or a branch. These are shown to an approver; other kinds stop the reply.
EVERYDAY_KINDS = {"PERSON", "PHONE", "EMAIL", "ADDRESS"}


def said(reply: Reply, source: str) -> str:
    subject = [reply.outgoing.own_subject] if reply.outgoing and source == "staff" else []
    return "\n".join([*subject, *(part.text for part in reply.shown_parts if part.source == source)])


def blockers(context: Context, case: Case[Reply], foreign: set[str]) -> Iterator[str]:
    """Faults that no signature can excuse."""
    reply, policy = case.data, context.policy(case.data)
    if not reply.has_answer:
        yield "no_answer"
    if any(part.blank and part.source == "kb" for part in reply.parts):
        yield "empty_blank"
    if reply.redaction and reply.redaction.unknown_tokens("".join(part.text for part in reply.parts)):
        yield "unknown_token"
    if not numbers(said(reply, "kb")) <= numbers(_entry_text(context, reply)) or numbers(said(reply, "model")):
        yield "unsourced_figure"
    yield from estimate_faults(context, reply)
    if mentions(said(reply, "staff") + "\n" + said(reply, "model"), policy.staff_edits.forbidden):
        yield "forbidden_promise"
    if "other_persons_data" in foreign:
        yield "other_persons_data"
    if len(reply.text) > policy.max_reply:
        yield "reply_too_long"


def risks(context: Context, case: Case[Reply], foreign: set[str]) -> Iterator[str]:
    """Why the reply needs a second person."""
    reply = case.data
    rules = context.policy(reply).staff_edits
    wanted, own = rules.second_signature_for, said(reply, "staff")
    yield from reply.screening.escalate if reply.screening else ()
    yield from estimate_escalations(context, reply)
    if reply.flagged and not (reply.screening and reply.screening.escalate):
        yield "model_escalated"
    if said(reply, "model"):
        yield "model_words"
    if "any" in wanted and own.strip():
        yield "staff_words"
    if "figures" in wanted and numbers(own):
        yield "staff_figure"
    if "money" in wanted and _staff_money(context, reply):
        yield "staff_money"
    if "money" in wanted and _conditions_cut(context, reply):
        yield "conditions_cut"
    if "promises" in wanted and mentions(own, rules.promises):
        yield "staff_promise"
    if "new_personal_data" in foreign:
        yield "new_personal_data"
    if reply.not_medical:
        yield "was_medical"
    if reply.rejection:
        yield "was_rejected"


def foreign_data(context: Context, case: Case[Reply]) -> set[str]:
    """Personal data in the reply's new words that came neither from this customer nor from the organisation."""
    reply = case.data
    text = said(reply, "staff") + "\n" + said(reply, "model")
    if not text.strip():
        return set()
    base = context.base(reply)
    known = [reply.message.text, reply.message.sender, reply.pins.organisation, *(base.files.values() if base else ())]
    known += [account.name for account in context.users.list()]
    ours = _squeezed("\n".join(known))
    found = {"other_persons_data"} if find_secrets(text) else set()
    for span in analysis.detect(context, reply, text):
        value = text[span.start : span.end]
        owner = context.register.find(value) if span.kind in {"PHONE", "EMAIL"} else None
        if _squeezed(contact_key(value) or value) in ours or (owner and owner == case.customer_id):
            continue
        found.add("other_persons_data" if owner or span.kind not in EVERYDAY_KINDS else "new_personal_data")
    return found


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def _entry_text(context: Context, reply: Reply) -> str:
    entries = context.entries(reply)
    return "\n".join((*(question for entry in entries for question in entry.questions[:1]), *paragraphs(entries)))


def _staff_money(context: Context, reply: Reply) -> bool:
    own, blanks = said(reply, "staff"), blanks_of(context.entries(reply))
    filled = (blanks[part.blank].type for part in reply.parts if part.source == "staff" and part.blank in blanks)
    if has_money(own) or mentions(own, context.policy(reply).staff_edits.money_words) or "money" in filled:
        return True
    return bool(numbers(own)) and _money_typed_over(context, reply)


def _money_typed_over(context: Context, reply: Reply) -> bool:
    """The draft had a sum, or a blank for one, that is gone: a bare number of staff's may stand in its place."""
    drafted, blanks = reply.draft.parts if reply.draft else (), blanks_of(context.entries(reply))
    gone = {part.blank for part in drafted} - {part.blank for part in reply.parts}
    approved = (sentence for part in drafted if part.source == "kb" for sentence in sentences(part.text))
    return any(blanks[name].type == "money" for name in blanks if name in gone) or any(
        has_money(sentence) and sentence not in reply.text for sentence in approved
    )


def _conditions_cut(context: Context, reply: Reply) -> bool:
    """An approved price or rate is quoted, but without all that the entry's first paragraph says about it."""
    for entry in context.entries(reply):
        answer, whole = _fixed_sentences([entry.answer]), _fixed_sentences(paragraphs([entry]))
        if any(has_money(one) and one in reply.text for one in whole) and any(one not in reply.text for one in answer):
            return True
    return False


def _fixed_sentences(texts: list[str]) -> list[str]:
    return [one for text in texts for piece in split_blanks(text) if isinstance(piece, str) for one in sentences(piece)]


def _standing_calls(reply: Reply) -> list[Call]:
    """The calls whose sentence is in the reply as it was drafted."""
    return [
        call for call in (reply.draft.calls if reply.draft else ()) if call.sentence and call.sentence in reply.text
    ]


def estimate_escalations(context: Context, reply: Reply) -> Iterator[str]:
    """Screening misses a large sum with no currency or in words, which the estimate then states in full."""
    tools = {entry.id: entry.tool for entry in context.entries(reply)}
    intent = reply.screening.intent if reply.screening else None
    for call in _standing_calls(reply):
        if (tool := tools.get(call.entry)) and isinstance(call.arguments, SumAndTerm):
            for rule in context.policy(reply).rules:
                when, limits = rule.when, rule.when.amount_at_least
                applies = rule.then == "escalate" and not when.topic and when.intent in {None, intent}
                if applies and limits and call.arguments.amount >= limits.get(tool.currency, 0):
                    yield rule.id


def estimate_faults(context: Context, reply: Reply) -> Iterator[str]:
    entries, text = {entry.id: entry for entry in context.entries(reply)}, reply.text
    allowed, cut = {context.policy(reply).templates(reply.language).emergency_number}, False
    for call in _standing_calls(reply):
        entry = entries.get(call.entry)
        if entry and entry.tool and call.arguments:
            if compute(entry.tool, call.arguments, entry.language)[0] == call.figures:
                allowed |= set(call.figures.values())
            cut = cut or any(one not in text for one in _fixed_sentences([entry.answer]))
    if any(part.source == "tool" and part.text not in allowed for part in reply.parts):
        yield "unsourced_figure"
    if cut:
        yield "estimate_without_conditions"
