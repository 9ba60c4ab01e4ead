"""What people do with replies. A method that returns a view has run the case on until it needs a person again."""

from collections import Counter
from collections.abc import Callable, Mapping, Set
from functools import partial
from threading import Event
from typing import Literal

from engine.base import DRAFTERS, RELEASERS, STAFF, ConflictError, InputError, Person, RefusedError, Role, now, today
from engine.core import Service, needs
from engine.core.workflow import Case, Cases, Outcome, Row, approvals, effects, runner
from engine.customers.senders import address_of, box_of
from engine.formats.message import Message
from engine.language.personal_data.secrets import drop_secrets
from engine.replies import automatic, composing, editing, intake, repeats, retrieving, steps
from engine.replies.concerns import OF_HEALTH
from engine.replies.context import Context
from engine.replies.data import Decision, Mark, Reply, State, Wording
from engine.replies.outbox import file
from engine.replies.shorthand import reply as from_note
from engine.replies.views import Received, ReplyView, actions, clinicians_only, overrulers, view_of
from engine.replies.workflow import ENDED, RUNNING, is_closed_as_automatic
from kb.content.entry import Entry
from kb.messages.own_text import senders_language

# On a medical question, only a clinician does these.
ANSWERING = {"edit", "fill", "choose_entry", "reword", "dismiss", "note"}
MAX_MARKS = 200
Seen = str | None  # the `content` of the view on which the person acted; None takes the reply as it stands


class Replies(Service):
    context: Context
    cases: Cases[Reply]

    @needs(*DRAFTERS)
    def receive(self, by: Person, message: Message, *, new: bool = False, wording: Wording = "approved") -> Received:
        """Stores the message; `run` drafts it. `new` says that a repeat is in fact another customer's message.

        Automatic mail is closed at once, and `redraft` brings it back.
        """
        message, store = intake.normalise(message), self.store
        idle, language = automatic.needs_nobody(message), senders_language(message.text)
        with store.transaction():
            pins = self.context.pins(wording) if idle else self.context.pins_for(message, wording)
            reply = Reply(message=message, pins=pins, language=language)
            reply = reply.but(basis=self.context.policy(reply).privacy.legal_basis)
            secret = bytes.fromhex(store.setting("intake_key"))
            key = repeats.key_for(self.context, secret, message, pins.day)
            if not new and (first := self.cases.first_with(key)):
                certain = bool((address := address_of(message.sender).key) and not box_of(address))
                return Received(first, repeat=True, erased=self.cases.is_erased(first), certain=certain)
            if not new and (number := repeats.erased_before(self.context, secret, message)):
                return Received(f"{self.cases.workflow.prefix}-{number}", repeat=True, erased=True)
            texts, details = {"message": message.text}, {"channel": message.channel, "language": reply.language}
            outcome = Outcome(State.RECEIVED, reply, "done", texts=texts, details=details)
            if idle:
                return Received(automatic.close(self.context, by, outcome, key).id, repeat=False, automatic=True)
            return Received(self.cases.open(by, "intake", outcome, key).id, repeat=False)

    @needs(*STAFF)
    def run(
        self, by: Person, case_id: str, cancel: Event | None = None, progress: Callable[[str], None] | None = None
    ) -> ReplyView:
        """`progress` hears each step's name once that step has committed."""
        if self.cases.get(case_id).state not in RUNNING:
            return self.view(by, case_id)
        return view_of(self.context, by, runner.run(self.cases, self.context, case_id, cancel, progress))

    @needs(*STAFF)
    def draft(self, by: Person, case_id: str) -> ReplyView:
        """As `run`, but it never sends: a reply that is signed and has not gone is left to `resume`."""
        view = self.view(by, case_id)
        return view if view.state == State.APPROVED else self.run(by, case_id)

    @needs(*STAFF)
    def resume(self, by: Person) -> list[ReplyView]:
        """Finishes the cases that a closed or killed process left between two steps."""
        return [self.run(by, row.id) for row in self.listing(by, RUNNING)]

    @needs(*STAFF)
    def view(self, by: Person, case_id: str) -> ReplyView:
        case = self.cases.get(case_id)
        self.audit_log.note_read(by, "case_read", case=case.id)
        return view_of(self.context, by, case)

    @needs(*STAFF)
    def listing(self, by: Person, states: Set[str], *, queue: str = "", limit: int = -1) -> list[Row]:
        return self.cases.rows(states, queue=queue, newest_first=set(states) <= ENDED, limit=limit)

    @needs(*Role)
    def count(self, by: Person, states: Set[str], queue: str = "") -> int:
        return self.cases.count(states, queue)

    @needs(*STAFF)
    def entries(self, by: Person, case_id: str) -> list[Entry]:
        """The entries that `choose_entry` accepts for this case."""
        return self.context.in_force(self.cases.get(case_id).data.pins)

    @needs(*STAFF)
    def edit(self, by: Person, case_id: str, text: str, *, seen: Seen = None) -> ReplyView:
        """Replaces the reply's text. Passing it back unchanged accepts a draft that was held for a person."""
        case = self.open_for(by, case_id, "edit", seen)
        reply, text = case.data, drop_secrets(intake.plain(intake.checked_reply(text)))
        if text == reply.text and (reply.is_interim or case.state in {State.READY, State.AWAITING_APPROVAL}):
            return self.view(by, case_id)
        approved = map(composing.quoted, editing.paragraphs(self.context.entries(reply)))
        snippets = map(composing.snippet, self.context.policy(reply).templates(reply.language).snippets.values())
        parts = editing.rewrite(text, [reply.shown_parts, *snippets, *approved, reply.drafted_parts])
        return self.revise(by, case, "edit", reply.but(parts=parts))

    @needs(*STAFF)
    def fill(self, by: Person, case_id: str, values: Mapping[str, str], *, seen: Seen = None) -> ReplyView:
        case = self.open_for(by, case_id, "fill", seen)
        values = {name: drop_secrets(intake.one_line(value)) for name, value in values.items()}
        parts = editing.fill(case.data.parts, editing.blanks_of(self.context.entries(case.data)), values)
        return self.revise(by, case, "fill", case.data.but(parts=parts))

    @needs(*STAFF)
    def confirm(self, by: Person, case_id: str, *, seen: Seen = None) -> ReplyView:
        """Fills the open blanks with the values that the customer's message proposes."""
        values = {field.name: field.proposed for field in self.view(by, case_id).fields if field.proposed}
        if not values:
            raise InputError("The message proposes no value for this reply. Fill its blanks yourself.")
        return self.fill(by, case_id, values, seen=seen)

    @needs(*STAFF)
    def add_snippet(self, by: Person, case_id: str, name: str, *, seen: Seen = None) -> ReplyView:
        reply = self.open_for(by, case_id, "edit", seen).data
        wording = self.context.policy(reply).templates(reply.language)
        if name not in wording.snippets:
            raise InputError("The policy has these snippets: {names}.", names=", ".join(wording.snippets))
        text = editing.with_paragraph(reply.text, wording.snippets[name], wording.closing)
        return self.edit(by, case_id, text, seen=seen)

    @needs(*STAFF)
    def from_note(
        self, by: Person, case_id: str, text: str, seen: Seen = None, polish: bool = True, cancel: Event | None = None
    ) -> ReplyView:
        """Writes the reply anew from staff's shorthand. Without `polish`, the model takes no part."""
        case = self.open_for(by, case_id, "note", seen)
        reply = from_note.noted(self.context, case.data, text, polish=polish)
        assert reply.note
        texts, details = {"note": reply.note.text}, {"entry": reply.entry or "", "polish": reply.note.polish}
        self.cases.act(case, by, "note", Outcome(State.RETRIEVED, reply, "done", (), texts, details=details))
        return self.run(by, case_id, cancel)

    @needs(*STAFF)
    def choose_entry(
        self, by: Person, case_id: str, entry: str, cancel: Event | None = None, *, add: bool = False, seen: Seen = None
    ) -> ReplyView:
        """Drafts from this entry instead; or, with `add`, from this one as well."""
        case = self.open_for(by, case_id, "choose_entry", seen)
        if entry not in {known.id for known in self.entries(by, case_id)}:
            raise InputError("The knowledge base of this case has no entry {entry} in force.", entry=entry[:100])
        first, *further = dict.fromkeys([*(quoted.id for quoted in self.context.entries(case.data) if add), entry])
        reply = case.data.reviewed(entry=first, further=tuple(further), inserted=())
        if not reply.for_clinician:
            retrieval = retrieving.as_chosen(self.context, reply)
            reply = reply.but(retrieval=retrieval, review_reasons=steps.open_points(retrieval))
        self.cases.act(case, by, "choose_entry", Outcome(State.RETRIEVED, reply, "done", details={"entry": entry}))
        return self.run(by, case_id, cancel)

    @needs(*STAFF)
    def reword(
        self, by: Person, case_id: str, wording: Wording, cancel: Event | None = None, *, seen: Seen = None
    ) -> ReplyView:
        """Drafts from the same entries in this wording. Edits are dropped."""
        case = self.open_for(by, case_id, "reword", seen)
        reply = case.data
        # An edit may have answered the open question, and goes now.
        why = ("question_unanswered",) if reply.retrieval.unanswered else ()
        reply = reply.but(pins=reply.pins.but(wording=wording), review_reasons=why, fault=None)
        self.cases.act(case, by, "reword", Outcome(State.RETRIEVED, reply, "done", details={"wording": wording}))
        return self.run(by, case_id, cancel)

    @needs(*STAFF)
    def redraft(self, by: Person, case_id: str, cancel: Event | None = None, *, seen: Seen = None) -> ReplyView:
        """Starts again from the message, under today's knowledge base, policy and model. Edits are dropped."""
        case = self.open_for(by, case_id, "redraft", seen)
        reply = case.data.afresh(pins=self.context.pins_for(case.data.message, case.data.pins.wording))
        verdict = "brought_back" if is_closed_as_automatic(case) else "done"
        return self.run(by, self.cases.act(case, by, "redraft", Outcome(State.RECEIVED, reply, verdict)).id, cancel)

    @needs(*STAFF)
    def mark(
        self, by: Person, case_id: str, mark: Mark, cancel: Event | None = None, *, seen: Seen = None
    ) -> ReplyView:
        """Hides a stretch of the message from the model, or shows it, and drafts again under the same versions."""
        action = "hide" if mark.hide else "unhide"
        case = self.open_for(by, case_id, action, seen)
        reply, text = case.data, case.data.message.text
        chosen = text[mark.start : mark.end]
        if not 0 <= mark.start < mark.end <= len(text) or not chosen.strip():
            raise InputError("Select the words in the customer's message first.")
        if len(reply.marks) >= MAX_MARKS:
            raise InputError("A case takes up to {limit} such changes. Write this reply yourself.", limit=MAX_MARKS)
        start = mark.start + len(chosen) - len(chosen.lstrip())
        mark = mark.but(start=start, end=start + len(chosen.strip()))
        spans = reply.redaction.spans if reply.redaction else ()
        kinds = Counter(["HIDDEN"] if mark.hide else [s.kind for s in spans if s.start < mark.end and start < s.end])
        if not kinds:
            raise InputError("Nothing in the selection is hidden. Select a highlighted name or number.")
        read = reply.reading.concerns if reply.reading else reply.marked_concerns
        kept = tuple(each for each in read if each.risk not in OF_HEALTH)  # `for_clinician` and `alarm` keep those
        reply = reply.afresh(marks=(*reply.marks, mark), marked_concerns=kept)
        outcome = Outcome(State.RECEIVED, reply, "done", texts={"selection": chosen.strip()}, personal_data=kinds)
        return self.run(by, self.cases.act(case, by, action, outcome, signed=True).id, cancel)

    @needs(Role.CLINICIAN, Role.APPROVER)
    def not_medical(self, by: Person, case_id: str, cancel: Event | None = None, *, seen: Seen = None) -> ReplyView:
        """Sends a case back from the clinician's queue to the front desk, or takes back a false alarm."""
        case = self.open_for(by, case_id, "not_medical", seen)
        self.users.require(by, *overrulers(case.data))
        reply = case.data.afresh(not_medical=True, for_clinician=False, alarm=None)
        outcome = Outcome(State.RECEIVED, reply, "overruled", case.reasons)
        return self.run(by, self.cases.act(case, by, "not_medical", outcome, signed=True).id, cancel)

    @needs(*STAFF, Role.ADMIN, atomic=True)
    def assign(self, by: Person, case_id: str, customer_id: int, *, seen: int | None = None) -> ReplyView:
        """Staff say whose case this is, and that customer's consent applies at once. `seen` is whose it was, or 0."""
        case, links = self.cases.get(case_id), self.context.links
        if seen not in (None, case.customer_id or 0):
            raise _changed(case)
        if case.customer_id and links.is_bare(case.customer_id):  # its own withdrawal or hold comes along
            links.protect(by, case.customer_id, customer_id)
        attach, details = partial(links.attach, case.number, customer_id), {"customer": customer_id}
        outcome = Outcome(case.state, case.data, "done", case.reasons, details=details, on_commit=attach)
        self.cases.act(case, by, "assign", outcome, signed=True)
        self.block(by, customer_id)
        return view_of(self.context, by, self.cases.get(case_id))

    def block(self, by: Person, customer_id: int) -> None:
        """Stops this customer's unsent cases that have no legal basis now. An alarm stays in front of staff."""
        for case in self.cases.about(customer_id):
            reply, why = case.data, self.context.obstacle(case)
            spared = "delivery_unknown" in reply.review_reasons or reply.alarm
            if why and not spared and "block" in self.cases.workflow.allowed(case.state):
                self.cases.act(case, by, "block", steps.blocked(reply, why))

    @needs(*RELEASERS)
    def approve(
        self, by: Person, case_id: str, *, seen: Seen = None, via: Literal["outbox", "clipboard"] = "outbox"
    ) -> ReplyView:
        """Releases a ready reply, or gives the second signature; then hands the reply over."""
        case = self.cases.get(case_id)
        if case.state in {State.APPROVED, State.SENT}:  # a repeated decision signs nothing and sends nothing more
            return self.run(by, case_id)
        action = "approve_holding" if "approve_holding" in actions(self.context, case) else "approve"
        self.cases.check(case, action)
        if steps.obstacle_to_sending(self.context, case):
            raise RefusedError("The register holds no consent of this customer in force. Record one, then sign.")
        meaning, details = "released", {}
        if case.state == State.AWAITING_APPROVAL:
            self.users.require(by, Role.APPROVER)
            meaning = approvals.second_signature(case, by, self.context.policies.active().single_signer)
            details["policy_in_force"] = self.context.policies.active_version()
        self.context.expect_sure_date(case)
        if not all(entry.valid_on(today()) for entry in self.context.entries(case.data)):
            raise RefusedError("The entry that this reply quotes has expired. Draft the reply again.")
        if self.context.quotes_rolled_back(case.data):
            raise RefusedError("The answer that this reply quotes was rolled back. Draft the reply again.")
        reply = case.data.but(signature=_decision(by, case, meaning), via=via)
        outcome = Outcome(State.APPROVED, reply, meaning, case.reasons, details=details)
        approvals.sign(self.cases, case, by, action, outcome, reply.content, seen)
        return self.run(by, case_id)

    @needs(Role.APPROVER)
    def reject(self, by: Person, case_id: str, reason: str, *, seen: Seen = None) -> ReplyView:
        case, reason = self.cases.get(case_id), drop_secrets(approvals.rejection_reason(reason))
        reply = case.data.but(rejection=_decision(by, case, "rejected", reason))
        outcome = Outcome(State.REJECTED, reply, "rejected", case.reasons, texts={"reason": reason})
        return view_of(self.context, by, approvals.sign(self.cases, case, by, "reject", outcome, reply.content, seen))

    @needs(*STAFF)
    def dismiss(self, by: Person, case_id: str, *, seen: Seen = None) -> ReplyView:
        """No reply is needed. `redraft` opens the case again."""
        case = self.open_for(by, case_id, "dismiss", seen)
        outcome = Outcome(State.DISMISSED, case.data, "dismissed", case.reasons)
        return view_of(self.context, by, self.cases.act(case, by, "dismiss", outcome, signed=True))

    @needs(*RELEASERS)
    def settle_delivery(self, by: Person, case_id: str, *, went: bool, seen: Seen = None) -> ReplyView:
        """After a crash left it unknown: the reply went, or it did not and goes now."""
        case = self.open_for(by, case_id, "settle_delivery", seen)
        reply = case.data.but(review_reasons=())
        if went:
            outcome = steps.delivered(self.context, case, reply, "went", ())
        else:
            forget = partial(effects.forget, self.cases, case, file.effect_name(reply))
            outcome = Outcome(State.APPROVED, reply, "send_again", on_commit=forget)
        return self.run(by, self.cases.act(case, by, "settle_delivery", outcome, signed=True).id)

    @needs(*RELEASERS)
    def follow_up(self, by: Person, case_id: str, *, seen: Seen = None) -> ReplyView:
        """Staff have dealt with a reply that came back: they reached the customer another way, or cannot."""
        case = self.open_for(by, case_id, "follow_up", seen)
        outcome = automatic.followed_up(case, by)
        return view_of(self.context, by, self.cases.act(case, by, "follow_up", outcome, signed=True))

    def open_for(self, by: Person, case_id: str, action: str, seen: Seen = None) -> Case[Reply]:
        case = self.cases.get(case_id)
        if action not in actions(self.context, case):
            raise ConflictError("Case {case} is not waiting for this. Open it to see where it stands.", case=case.id)
        discards = action in {"redraft", "hide", "unhide"} and case.data.has_answer and not case.data.is_interim
        if clinicians_only(case) and (discards or action in ANSWERING):
            self.users.require(by, Role.CLINICIAN)
        if seen is not None and seen != approvals.digest(case, case.data.content):
            raise _changed(case)
        return case

    def revise(self, by: Person, case: Case[Reply], action: str, reply: Reply, **details: str) -> ReplyView:
        """Stores staff's words, and checks the reply again."""
        outcome = Outcome(State.DRAFTED, reply.reviewed(), "done", texts={"reply": reply.text}, details=details)
        return self.run(by, self.cases.act(case, by, action, outcome).id)


def _changed(case: Case[Reply]) -> ConflictError:
    return ConflictError("Case {case} has just been changed by someone else. Read it again.", case=case.id)


def _decision(by: Person, case: Case[Reply], meaning: str, reason: str = "") -> Decision:
    content = approvals.digest(case, case.data.content)
    return Decision(by=by.name, at=now(), meaning=meaning, content=content, reason=reason)
