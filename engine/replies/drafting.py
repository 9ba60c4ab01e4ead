"""The machine's draft of a reply whose entries are known."""

from dataclasses import dataclass, field
from threading import Event
from typing import Any

from engine.replies import choosing, composing, from_note, reading, tailoring
from engine.replies.context import Context
from engine.replies.data import Draft, Reply, fault_of
from engine.replies.phrases import mentions
from engine.replies.tools import estimating
from engine.workflow.runner import fault_code
from models.errors import ModelError, PromptTooLongError
from models.gateway import Gateway, Request


@dataclass
class Asker:
    """All the model's work on one draft. After a fault it asks no more, and the draft is made without it."""

    gateway: Gateway
    cancel: Event
    tokens: int = 0
    prompts: list[str] = field(default_factory=list)
    error: ModelError | None = None

    def ask(self, request: Request) -> dict[str, Any] | None:
        if self.error:
            return None
        try:
            generation = self.gateway.generate(request, self.cancel)
        except ModelError as error:
            self.error = error
            return None
        self.tokens += generation.generated_tokens
        self.prompts.append(generation.prompt_sha256)
        return generation.value

    @property
    def fingerprints(self) -> dict[str, str]:
        if not self.prompts:
            return {}
        prompts = {f"prompt_{number}" if number > 1 else "prompt": sha for number, sha in enumerate(self.prompts, 1)}
        return {f"model_{name}": value for name, value in self.gateway.fingerprint.items()} | prompts


def drafted(context: Context, reply: Reply, cancel: Event) -> Reply:
    """Depends on nothing but `reply` and the versions that it pins, and stores nothing."""
    reply = reply.but(inserted=())
    entries, seen = context.entries(reply), reading.model_text(reply)
    asker = Asker(context.runtime.gateway(reply.pins.model), cancel)
    language, policy, note = entries[0].language if entries else reply.language, context.policy(reply), reply.note
    own = tailoring.Tailoring() if note else tailoring.tailor(asker.ask, reply, language, policy)
    answer = asker.ask(choosing.request(seen)) if seen is not None and own.escalate is None and not note else None
    escalate = answer["escalate"] if answer else bool(own.escalate)

    body, calls = [], estimating.calls_for(context, reply)
    for entry in entries:
        first, *details = composing.answer(entry, context.index(reply).details(entry, seen or ""))
        body += [first, *estimating.paragraph(context, reply, entry, calls), *details]
    if note:
        body = from_note.body(asker.ask, reply, policy, entries, body)
    templates = policy.templates(language)
    if not body and reply.outgoing and reply.outgoing.snippet in templates.snippets:
        body = [composing.snippet(templates.snippets[reply.outgoing.snippet])]
    opening = "sorry" if mentions(reply.message.text, policy.sorry_for) else "thanks"
    parts = composing.letter(reply, templates, note.opening if note else opening, body)
    parts = own.opened(parts, templates.openings)

    if error := asker.error:
        # The entry is known, so the person still gets the plain approved answer to start from.
        code = "message_too_long" if isinstance(error, PromptTooLongError) else fault_code(error)
        reply = reply.but(holds=(*reply.holds, code), fault=fault_of(error) if code == "model_fault" else None)
    made = Draft(parts=parts, escalate=escalate, generated_tokens=asker.tokens, fingerprints=asker.fingerprints)
    made = made.but(notice=own.notice, dropped=own.dropped)
    made = made.but(calls=calls, fingerprints=made.fingerprints | estimating.fingerprints(calls))
    return reply.but(draft=made, parts=parts, flagged=reply.flagged or escalate)
