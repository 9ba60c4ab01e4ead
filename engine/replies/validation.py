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
from engine.replies.estimates import checking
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
    yield from checking.faults(context, reply)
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
    yield from checking.escalations(context, reply)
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
