"""The machine's draft of a reply whose entries are known."""

from threading import Event

from engine.replies import analysis, composing, tailoring
from engine.replies.asking import Asker
from engine.replies.context import Context
from engine.replies.data import Draft, Reply
from engine.replies.estimates import estimating
from engine.replies.shorthand import reply as from_note


def drafted(context: Context, reply: Reply, cancel: Event) -> Reply:
    """Depends on nothing but `reply` and the versions that it pins, and stores nothing."""
    reply = reply.but(inserted=())
    entries, seen = context.entries(reply), analysis.model_text(reply)
    asker = Asker.of(context, reply.pins.model, cancel)
    language, policy, note = entries[0].language if entries else reply.language, context.policy(reply), reply.note
    own = tailoring.Tailoring() if note else tailoring.tailor(asker.ask, reply, language, policy)

    body, calls = [], estimating.calls_for(context, reply)
    for entry in entries:
        first, *details = composing.answer(entry, context.index(reply).details(entry, seen or ""))
        body += [first, *estimating.paragraph(context, reply, entry, calls), *details]
    if note:
        body = from_note.body(asker.ask, reply, policy, entries, body)
    templates = policy.templates(language)
    if not body and reply.outgoing and reply.outgoing.snippet in templates.snippets:
        body = [composing.snippet(templates.snippets[reply.outgoing.snippet])]
    opening = "sorry" if policy.apologises(reply.own_text, reply.risks) else "thanks"
    parts = composing.letter(reply, templates, note.opening if note else opening, body)
    parts = own.opened(parts, templates.openings)

    made = Draft(parts=parts, calls=calls, notice=own.notice, dropped=own.dropped)
    made = made.but(generated_tokens=len(reply.judgements) + asker.tokens)  # a judgement is one token
    made = made.but(fingerprints=asker.fingerprints(reply) | estimating.fingerprints(calls))
    return asker.held(reply).but(draft=made, parts=parts)
