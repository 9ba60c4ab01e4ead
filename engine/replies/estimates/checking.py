"""What validation asks of a reply that holds a tool's figures."""

from collections.abc import Iterator

from engine.replies.context import Context
from engine.replies.data import Reply
from engine.replies.editing import sentences
from engine.replies.estimates.arithmetic import compute
from engine.replies.estimates.calls import Call, SumAndTerm
from kb.content.blanks import split_blanks


def standing(reply: Reply) -> list[Call]:
    """The calls whose sentence is in the reply as it was drafted."""
    return [
        call for call in (reply.draft.calls if reply.draft else ()) if call.sentence and call.sentence in reply.text
    ]


def escalations(context: Context, reply: Reply) -> Iterator[str]:
    """Screening misses a large sum with no currency or in words, which the estimate then states in full."""
    tools = {entry.id: entry.tool for entry in context.entries(reply)}
    intent = reply.screening.intent if reply.screening else None
    for call in standing(reply):
        if (tool := tools.get(call.entry)) and isinstance(call.arguments, SumAndTerm):
            for rule in context.policy(reply).rules:
                when, limits = rule.when, rule.when.amount_at_least
                applies = rule.then == "escalate" and not when.topic and when.intent in {None, intent}
                if applies and limits and call.arguments.amount >= limits.get(tool.currency, 0):
                    yield rule.id


def faults(context: Context, reply: Reply) -> Iterator[str]:
    entries, text = {entry.id: entry for entry in context.entries(reply)}, reply.text
    allowed, cut = {context.policy(reply).templates(reply.language).emergency_number}, False
    for call in standing(reply):
        entry = entries.get(call.entry)
        if entry and entry.tool and call.arguments:
            if compute(entry.tool, call.arguments, entry.language)[0] == call.figures:
                allowed |= set(call.figures.values())
            fixed = (piece for piece in split_blanks(entry.answer) if isinstance(piece, str))
            cut = cut or any(one not in text for piece in fixed for one in sentences(piece))
    if any(part.source == "tool" and part.text not in allowed for part in reply.parts):
        yield "unsourced_figure"
    if cut:
        yield "estimate_without_conditions"
