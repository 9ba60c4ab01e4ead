"""The machine's steps of a reply, each a function from a case to its outcome."""

from threading import Event

from engine.base import Note, RefusedError
from engine.core import tombstones
from engine.core.tombstones import SENT_AFTER_BACKUP
from engine.core.workflow import Case, Outcome
from engine.core.workflow.approvals import digest
from engine.core.workflow.effects import intended, perform_once
from engine.replies import analysis, composing, intake, retrieving, second_look, tailoring, validation
from engine.replies.asking import Asker
from engine.replies.context import Context
from engine.replies.data import Decision, Draft, Reply, Retrieval, Screening, SentHolding, State
from engine.replies.estimates import estimating
from engine.replies.outbox import file
from engine.replies.shorthand import reply as from_note


def redact(context: Context, case: Case[Reply], cancel: Event) -> Outcome[Reply]:
    redaction = analysis.hide(context, case.data)
    reply = case.data.but(redaction=redaction)

    def link_customer() -> None:
        if case.customer_id is None:
            context.links.link(case.number, reply)
        context.links.suggest(case.number, reply)

    texts, counts = {"redacted": redaction.text}, redaction.counts()
    return Outcome(State.REDACTED, reply, "done", texts=texts, personal_data=counts, on_commit=link_customer)


def policy(context: Context, case: Case[Reply], cancel: Event) -> Outcome[Reply]:
    asker, privacy = Asker.of(context, case.data.pins.model, cancel), context.policy(case.data).privacy
    # Which basis the case needs is known only once it is read, so the model waits for both.
    lawful = not any(context.obstacle(case, basis) for basis in (privacy.legal_basis, privacy.health_basis))
    reply = asker.judged(analysis.read(context, case.data, asker if lawful else None))
    assert reply.screening
    screening = reply.screening
    about_health = screening.health or screening.intent == "medical_advice"
    # Where every case needs consent, one about health cannot need less.
    basis = privacy.health_basis if about_health and privacy.legal_basis != "consent" else privacy.legal_basis
    if not screening.alarm and (obstacle := context.obstacle(case, basis)):
        screening = screening.but(deny=(obstacle, *screening.deny))
    # Whoever drafts it again has seen the warning.
    if not case.editors and tombstones.answered_before(context.cases.store, case.number):
        screening = screening.but(staff=(*screening.staff, SENT_AFTER_BACKUP))
    reply = reply.screened(screening).but(basis=basis)
    details = {"intent": screening.intent, "basis": basis, "risks": list(reply.risks)}
    if screening.deny:
        return Outcome(State.DENIED, reply.but(review_reasons=()), "denied", screening.reasons, details=details)
    if screening.staff:
        reply = _for_staff(context, reply, (*screening.staff, *reply.review_reasons))
        if not (reply.for_clinician or reply.alarm):
            reply = reply.but(retrieval=retrieving.suggestions(context, reply))
        elif not reply.sent_holding:
            parts = composing.holding_letter(reply, context.policy(reply).templates(reply.language))
            reply = reply.but(is_interim=True, draft=Draft(parts=parts), parts=parts)
        return Outcome(State.NEEDS_STAFF, reply, "needs_staff", _reasons(reply), details=details, tokens=asker.tokens)
    verdict = "escalated" if screening.escalate else "allowed"
    return Outcome(State.ALLOWED, reply, verdict, _reasons(reply), details=details, tokens=asker.tokens)


def retrieve(context: Context, case: Case[Reply], cancel: Event) -> Outcome[Reply]:
    if case.data.outgoing:
        return _from_template(context, case.data)
    asker = Asker.of(context, case.data.pins.model, cancel)
    retrieval = retrieving.find_entries(context, case.data, None if case.data.review_reasons else asker)
    reply = asker.judged(case.data.but(retrieval=retrieval)).for_review(*unread(case.data))
    details = {
        "entries": [candidate.entry for candidate in retrieval.candidates],
        "scores_per_mille": [round(1000 * candidate.score) for candidate in retrieval.candidates],
    }
    if reply.pins.kb and (reply.pins.threshold or not asker.prompts):
        bar = reply.pins.threshold or retrieving.default_threshold(context.index(reply))
        details["threshold_per_mille"] = [round(1000 * bar.score), round(1000 * bar.margin)]
    doubts = tuple(dict.fromkeys(answer.doubt for answer in retrieval.answers)) or ("unsure",)
    why: tuple[str, ...] = doubts if reply.pins.kb else ("no_knowledge",)
    if reply.reading and reply.reading.only_thanks:
        why = ("only_thanks",)
    elif retrieval.entries:
        chosen = reply.but(entry=retrieval.entries[0], further=retrieval.further).for_review(*open_points(retrieval))
        entries, allowed = context.entries(chosen), set(context.policy(reply).allowed_intents) - {"medical_advice"}
        if any(entry.intent not in allowed for entry in entries):
            why = ("entry_not_allowed",)
        elif any(entry.language != reply.language for entry in entries):
            why = ("other_language",)
        else:
            verdict = "unsure" if "check_answer" in chosen.review_reasons else "sure"
            return Outcome(State.RETRIEVED, chosen, verdict, _reasons(reply), details=details, tokens=asker.tokens)
    reply = _for_staff(context, reply, (*why, *reply.review_reasons))
    return Outcome(State.NEEDS_STAFF, reply, "unsure", _reasons(reply), details=details, tokens=asker.tokens)


def unread(reply: Reply) -> tuple[str, ...]:
    """What the machine could not read, a person must."""
    cut: tuple[str, ...] = ("message_too_long",) if reply.reading and reply.reading.cut_short else ()
    cut += ("file_cut_short",) if intake.FILE_NOTES["cut_short"] in reply.message.notes else ()
    return (*cut, *(("attachment_unread",) if reply.message.attachments else ()))


def open_points(retrieval: Retrieval) -> tuple[str, ...]:
    """What takes the green away from a draft."""
    doubted = ("check_answer",) if any(answer.entry and answer.doubt for answer in retrieval.answers) else ()
    return (*doubted, *(("question_unanswered",) if retrieval.unanswered else ()))


def draft(context: Context, case: Case[Reply], cancel: Event) -> Outcome[Reply]:
    reply = drafted(context, case.data, cancel)
    assert reply.draft
    tokens, texts = reply.draft.generated_tokens, {"reply": reply.text}
    verdict = "done" if reply.review_reasons == case.data.review_reasons else "fault"
    details = {"entry": reply.entry or "", "further": list(reply.further), "generated_tokens": tokens}
    details |= tailoring.recorded(reply)
    written = tokens - len(reply.judgements)  # the earlier steps have counted their own
    return Outcome(State.DRAFTED, reply, verdict, _reasons(reply), texts, details=details, tokens=written)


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


def validate(context: Context, case: Case[Reply], cancel: Event) -> Outcome[Reply]:
    reply, foreign = case.data, validation.foreign_data(context, case)
    blockers = tuple(validation.blockers(context, case, foreign))
    risks = tuple(validation.risks(context, case, foreign))
    state = State.NEEDS_STAFF if reply.review_reasons or blockers else State.AWAITING_APPROVAL if risks else State.READY
    return Outcome(state, reply, state, _reasons(reply, *blockers, *risks), texts={"reply": reply.text})


def send(context: Context, case: Case[Reply], cancel: Event) -> Outcome[Reply]:
    reply = case.data
    signature_of(case, reply)
    if (why := obstacle_to_sending(context, case)) and not intended(context.cases, case, file.effect_name(reply)):
        return blocked(reply, why)
    tombstones.handing_over(context.cases.store, case.number, file.effect_name(reply))
    if reply.via == "outbox":
        if not perform_once(context.cases, case, file.hand_over(context.settings.outbox, case.id, reply)):
            unknown = ("delivery_unknown",)
            return Outcome(State.NEEDS_STAFF, reply.but(review_reasons=unknown), "unknown", unknown)
        reply = reply.but(file=file.file_name(case.id, reply))
    return delivered(context, case, reply, "sent", case.reasons)


def signature_of(case: Case[Reply], reply: Reply) -> Decision:
    if not reply.signature or reply.signature.content != digest(case, reply.content):
        raise RefusedError("The reply in case {case} is not the one that was signed, so it stays here.", case=case.id)
    return reply.signature


def delivered(
    context: Context, case: Case[Reply], reply: Reply, verdict: str, reasons: tuple[str, ...]
) -> Outcome[Reply]:
    """A holding reply leaves its case open, with an empty letter for the clinician."""
    state, texts, details = State.SENT, {"content": reply.content}, {"via": reply.via, "holding": reply.is_interim}
    if reply.is_interim:
        assert reply.signature and reply.screening
        went = SentHolding(text=reply.text, signature=reply.signature, file=reply.file)
        reply = reply.but(is_interim=False, sent_holding=went, signature=None, file=None)
        reply = _for_staff(context, reply, ("medical" if reply.for_clinician else str(reply.alarm),))
        state, reasons = State.NEEDS_STAFF, _reasons(reply)
    drawn, enter = second_look.draw(context, case)
    return Outcome(state, reply, verdict, reasons, texts, details=details | {"second_look": drawn}, on_commit=enter)


def after_restore(case: Case[Reply], effect: str) -> Outcome[Reply] | None:
    """The backup may not hold the text that went, so the case is not called sent: a person closes it."""
    reply = case.data
    known = case.state in (State.SENT, State.UNDELIVERED) or (effect == "send_holding" and reply.sent_holding)
    if known or {SENT_AFTER_BACKUP, "delivery_unknown"} & set(reply.review_reasons):
        return None
    reply = reply.but(review_reasons=(SENT_AFTER_BACKUP,), signature=None)
    return Outcome(State.NEEDS_STAFF, reply, "needs_staff", _reasons(reply))


def obstacle_to_sending(context: Context, case: Case[Reply]) -> str | None:
    """The emergency wording goes whatever the register says: it rests on the person's vital interests."""
    reply = case.data
    return None if reply.is_interim and reply.alarm else context.obstacle(case)


def blocked(reply: Reply, why: str) -> Outcome[Reply]:
    screening = (reply.screening or Screening(intent="other")).but(deny=(why,))
    return Outcome(State.DENIED, reply.but(screening=screening, signature=None, review_reasons=()), "denied", (why,))


def on_fault(case: Case[Reply], code: str, error: Exception | None) -> Outcome[Reply]:
    reply = case.data.but(review_reasons=(code,), fault=Note.of(error) if error and code != "cancelled" else None)
    return Outcome(State.NEEDS_STAFF, reply, "fault", _reasons(reply))


def _from_template(context: Context, reply: Reply) -> Outcome[Reply]:
    assert reply.outgoing
    entry, snippet = context.template(reply), reply.outgoing.snippet
    details = {"template": reply.outgoing.entry or snippet}
    if entry or snippet in context.policy(reply).templates(reply.language).snippets:
        reply = reply.but(entry=entry.id if entry else None)
        return Outcome(State.RETRIEVED, reply, "done", _reasons(reply), details=details)
    reply = _for_staff(context, reply, ("template_gone",))
    return Outcome(State.NEEDS_STAFF, reply, "needs_staff", _reasons(reply), details=details)


def _reasons(reply: Reply, *more: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*(reply.screening.reasons if reply.screening else ()), *reply.review_reasons, *more)))


def _for_staff(context: Context, reply: Reply, why: tuple[str, ...]) -> Reply:
    """A greeting and a sign-off, for a person to write between."""
    parts = composing.letter(reply, context.policy(reply).templates(reply.language), "thanks", [])
    return reply.but(review_reasons=tuple(dict.fromkeys(why)), draft=Draft(parts=parts), parts=parts)
