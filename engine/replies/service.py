"""What people do with replies. Every method takes the acting person first, and checks their role.

A method that returns a view has run the case on until it needs a person again. `run`, `choose_entry`, `redraft`,
`resume` and `warm_up` use the drafting model; `edit` and `fill` use the name models.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from threading import Event
from typing import Literal

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.person import DRAFTERS, RELEASERS, STAFF, Person, Role
from engine.base.values import now, today
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.workflow import approvals, effects, runner
from engine.core.workflow.definition import Case, Outcome
from engine.core.workflow.runner import OnStep
from engine.customers import rights
from engine.formats.message import Message
from engine.language.foreign import is_foreign
from engine.language.personal_data.secrets import drop_secrets, find_secrets
from engine.replies import analysis, automatic, composing, editing, intake, repeats, retrieving, steps
from engine.replies.asking import Asker
from engine.replies.concerns import OF_HEALTH
from engine.replies.context import Context
from engine.replies.data import Decision, Mark, Question, Reply, Wording
from engine.replies.judge import prompts
from engine.replies.outbox import file
from engine.replies.returning import erased_before
from engine.replies.shorthand import reply as from_note
from engine.replies.views import Received, ReplyView, Row, Triage, actions, view_of
from engine.replies.workflow import ENDED, RUNNING, is_closed_as_automatic
from kb.content.entry import Entry
from kb.messages.own_text import senders_language
from models.errors import PromptTooLongError

# On a medical question, only a clinician does these.
ANSWERING = {"edit", "fill", "choose_entry", "reword", "dismiss", "note"}
MAX_MARKS = 200
READ_AHEAD = 30  # about as many entries as the model can keep


class Replies(Service):
    def __init__(self, core: Core, context: Context) -> None:
        super().__init__(core)
        self.context, self.cases = context, context.cases

    def warm_up(self, *, drafting: bool = True) -> None:
        """Loads the models now, so that a missing or altered one is reported before any case meets it."""
        context = self.context
        context.runtime.detector.load()
        context.runtime.assessor.load()
        is_foreign("")
        if version := context.knowledge.versions.active():
            context.knowledge.index(version).search("?", today())
        if drafting:
            context.runtime.gateway(context.settings.model).load()

    def read_ahead(self) -> Iterator[None]:
        """While nobody waits, the model reads its instructions and the first entries, and keeps what it has read.

        It yields before each, so that a draft can go first. A fault is left for a real case to report.
        """
        asker, base = Asker.of(self.context, self.settings.model), self.context.knowledge.active()
        entries = [*base.entries.values()][:READ_AHEAD] if base else []
        requests = [
            prompts.serious(""),
            prompts.alike("", ""),
            *(retrieving.answer_check(each, Question(text="", whole="")) for each in entries),
        ]
        for request in requests if asker.judge else ():
            yield
            asker.consult(request)

    @needs(*STAFF, Role.ADMIN)
    def triage(self, by: Person, message: Message, *, quick: bool = False) -> Triage:
        """Shadow mode: nothing is stored, and offsets count in the text as given. `quick` leaves the model out."""
        intake.check_text(message.text)
        context, text = self.context, drop_secrets(message.text)
        reply = Reply(message=message.but(text=text), pins=context.pins(), language=senders_language(text))
        redaction = analysis.hide(context, reply)
        asker = None if quick else Asker.of(context, reply.pins.model)
        reply = analysis.read(context, reply.but(redaction=redaction), asker)
        screening, retrieval = reply.screening, retrieving.find_entries(context, reply, asker)
        assert screening
        if asker and asker.error and not isinstance(asker.error, PromptTooLongError):
            raise asker.error
        return Triage(
            hidden=tuple(sorted({*redaction.spans, *find_secrets(message.text)}, key=lambda span: span.start)),
            model_text=analysis.model_text(reply),
            intent=screening.intent,
            reasons=screening.reasons,
            candidates=tuple(candidate.entry for candidate in retrieval.candidates),
            risks=reply.risks,
            unanswered=retrieval.unanswered,
            confident=retrieval.confident and not steps.unread(reply) and not (asker and asker.error),
            health=bool(screening.health) or reply.for_clinician,
        )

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
                return Received(first, repeat=True, erased=self.cases.is_erased(first))
            if not new and (number := erased_before(self.context.links, secret, message)):
                return Received(f"{self.cases.workflow.prefix}-{number}", repeat=True, erased=True)
            texts, details = {"message": message.text}, {"channel": message.channel, "language": reply.language}
            outcome = Outcome("received", reply, "done", texts=texts, details=details)
            if idle:
                return Received(automatic.close(self.context, by, outcome, key).id, repeat=False, automatic=True)
            return Received(self.cases.open(by, "intake", outcome, key).id, repeat=False)

    @needs(*STAFF)
    def run(self, by: Person, case_id: str, cancel: Event | None = None, on_step: OnStep | None = None) -> ReplyView:
        if self.cases.get(case_id).state not in RUNNING:
            return self.view(by, case_id)
        return view_of(self.context, runner.run(self.cases, self.context, case_id, cancel, on_step))

    def resume(self, by: Person, cancel: Event | None = None) -> list[ReplyView]:
        """Finishes the cases that a closed or killed process left between two steps."""
        return [self.run(by, row.id, cancel) for row in self.listing(by, RUNNING) if not (cancel and cancel.is_set())]

    @needs(*STAFF)
    def view(self, by: Person, case_id: str) -> ReplyView:
        case = self.cases.get(case_id)
        self.audit_log.note_read(by, "case_read", case=case.id)
        return view_of(self.context, case)

    @needs(*STAFF)
    def listing(
        self, by: Person, states: Collection[str], *, queue: str = "", limit: int = -1, offset: int = 0
    ) -> list[Row]:
        return self.cases.rows(states, queue=queue, newest_first=set(states) <= ENDED, limit=limit, offset=offset)

    @needs(*Role)
    def count(self, by: Person, states: Collection[str], queue: str = "") -> int:
        return self.cases.count(states, queue)

    @needs(*Role)
    def counts(self, by: Person, queue: str = "") -> dict[str, int]:
        return self.cases.counts(queue)

    @needs(*STAFF)
    def entries(self, by: Person, case_id: str) -> list[Entry]:
        """The entries that `choose_entry` accepts for this case."""
        reply = self.cases.get(case_id).data
        base = self.context.base(reply)
        return [e for e in base.entries.values() if e.valid_on(reply.pins.day) and e.valid_on(today())] if base else []

    def edit(self, by: Person, case_id: str, text: str, *, seen: str | None = None) -> ReplyView:
        """Replaces the reply's text. Passing it back unchanged accepts a draft that was held for a person."""
        case = self.open_for(by, case_id, "edit", seen)
        reply, entries = case.data, self.context.entries(case.data)
        if len(text) > intake.MAX_MESSAGE or intake.NOT_TEXT.search(text):
            raise InputError("A reply must be plain text of up to {limit} characters.", limit=intake.MAX_MESSAGE)
        text = drop_secrets(intake.plain(text))
        if text == reply.text and (reply.holding or case.state in {"ready", "awaiting_approval"}):
            return self.view(by, case_id)
        approved = [composing.quoted(paragraph) for paragraph in editing.paragraphs(entries)]
        snippets = self.context.policy(reply).templates(reply.language).snippets.values()
        drafted = reply.but(parts=reply.draft.parts).shown_parts if reply.draft else ()
        parts = editing.rewrite(text, [reply.shown_parts, *map(composing.snippet, snippets), *approved, drafted])
        return self.changed(by, case, "edit", reply.but(parts=parts, holds=(), fault=None))

    def fill(self, by: Person, case_id: str, values: Mapping[str, str], *, seen: str | None = None) -> ReplyView:
        case = self.open_for(by, case_id, "fill", seen)
        values = {name: drop_secrets(intake.one_line(value)) for name, value in values.items()}
        parts = editing.fill(case.data.parts, editing.blanks_of(self.context.entries(case.data)), values)
        return self.changed(by, case, "fill", case.data.but(parts=parts, holds=(), fault=None))

    def confirm(self, by: Person, case_id: str, *, seen: str | None = None) -> ReplyView:
        """Fills the open blanks with the values that the customer's message proposes."""
        values = {field.name: field.proposed for field in self.view(by, case_id).fields if field.proposed}
        if not values:
            raise InputError("The message proposes no value for this reply. Fill its blanks yourself.")
        return self.fill(by, case_id, values, seen=seen)

    def add_snippet(self, by: Person, case_id: str, name: str, *, seen: str | None = None) -> ReplyView:
        reply = self.open_for(by, case_id, "edit", seen).data
        wording = self.context.policy(reply).templates(reply.language)
        if name not in wording.snippets:
            raise InputError("The policy has these snippets: {names}.", names=", ".join(wording.snippets))
        text = editing.with_paragraph(reply.text, wording.snippets[name], wording.closing)
        return self.edit(by, case_id, text, seen=seen)

    def from_note(
        self,
        by: Person,
        case_id: str,
        text: str,
        cancel: Event | None = None,
        *,
        polish: bool = True,
        seen: str | None = None,
    ) -> ReplyView:
        """Writes the reply anew from staff's shorthand. Without `polish`, the model takes no part."""
        case = self.open_for(by, case_id, "note", seen)
        reply = from_note.noted(self.context, case.data, text, polish=polish)
        assert reply.note
        details = {"entry": reply.entry or "", "polish": reply.note.polish}
        self.cases.act(
            case, by, "note", Outcome("retrieved", reply, "done", (), {"note": reply.note.text}, details=details)
        )
        return self.run(by, case_id, cancel)

    def choose_entry(
        self, by: Person, case_id: str, entry: str, cancel: Event | None = None, *, add: bool = False
    ) -> ReplyView:
        """Drafts from this entry instead; or, with `add`, from this one as well."""
        case = self.open_for(by, case_id, "choose_entry")
        if entry not in {known.id for known in self.entries(by, case_id)}:
            raise InputError("The knowledge base of this case has no entry {entry} in force.", entry=entry[:100])
        first, *further = dict.fromkeys([*(quoted.id for quoted in self.context.entries(case.data) if add), entry])
        reply = case.data.but(entry=first, further=tuple(further), inserted=(), holds=(), fault=None, holding=False)
        if not reply.for_clinician:
            retrieval = retrieving.as_chosen(self.context, reply)
            reply = reply.but(retrieval=retrieval, holds=steps.open_points(retrieval))
        self.cases.act(case, by, "choose_entry", Outcome("retrieved", reply, "done", details={"entry": entry}))
        return self.run(by, case_id, cancel)

    def reword(self, by: Person, case_id: str, wording: Wording, cancel: Event | None = None) -> ReplyView:
        """Drafts from the same entries in this wording. Edits are dropped."""
        case = self.open_for(by, case_id, "reword")
        reply = case.data
        # An edit may have answered the open question, and goes now.
        holds = ("question_unanswered",) if reply.retrieval.unanswered else ()
        reply = reply.but(pins=reply.pins.but(wording=wording), holds=holds, fault=None)
        self.cases.act(case, by, "reword", Outcome("retrieved", reply, "done", details={"wording": wording}))
        return self.run(by, case_id, cancel)

    def redraft(self, by: Person, case_id: str, cancel: Event | None = None) -> ReplyView:
        """Starts again from the message, under today's knowledge base, policy and model. Edits are dropped."""
        case = self.open_for(by, case_id, "redraft")
        reply = case.data.afresh(pins=self.context.pins_for(case.data.message, case.data.pins.wording))
        verdict = "brought_back" if is_closed_as_automatic(case) else "done"
        self.cases.act(case, by, "redraft", Outcome("received", reply, verdict))
        return self.run(by, case_id, cancel)

    def mark(self, by: Person, case_id: str, mark: Mark, cancel: Event | None = None) -> ReplyView:
        """Hides a stretch of the message from the model, or shows it, and drafts again under the same versions."""
        action = "hide" if mark.hide else "unhide"
        case = self.open_for(by, case_id, action)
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
        outcome = Outcome("received", reply, "done", texts={"selection": chosen.strip()}, personal_data=kinds)
        self.cases.act(case, by, action, outcome, signed=True)
        return self.run(by, case_id, cancel)

    @needs(Role.CLINICIAN, Role.APPROVER)
    def not_medical(self, by: Person, case_id: str, cancel: Event | None = None) -> ReplyView:
        """Sends a case back from the clinician's queue to the front desk, or takes back a false alarm."""
        case = self.open_for(by, case_id, "not_medical")
        if case.data.alarm and case.data.for_clinician:
            self.users.require(by, Role.CLINICIAN)
        reply = case.data.afresh(not_medical=True, for_clinician=False, alarm=None)
        outcome = Outcome("received", reply, "overruled", case.reasons)
        self.cases.act(case, by, "not_medical", outcome, signed=True)
        return self.run(by, case_id, cancel)

    @needs(*STAFF, Role.ADMIN)
    def assign(self, by: Person, case_id: str, subject: int) -> ReplyView:
        """Staff say whose case this is. That customer's consent applies to it at once."""
        with self.store.transaction():
            case = self.cases.get(case_id)
            if case.customer_id and self.context.links.is_bare(
                case.customer_id
            ):  # its own withdrawal or hold comes along
                self.context.register.expect(subject)
                rights.protect(self.context.consents, by, case.customer_id, subject)
            attach = partial(self.context.register.attach, case.number, subject)
            outcome = Outcome(
                case.state, case.data, "done", case.reasons, details={"customer": subject}, on_commit=attach
            )
            self.cases.act(case, by, "assign", outcome, signed=True)
            self.block(by, subject)
            return view_of(self.context, self.cases.get(case_id))

    def block(self, by: Person, subject: int) -> None:
        """Stops this customer's unsent cases that have no legal basis now. An alarm stays in front of staff."""
        for case in self.cases.about(subject):
            reply, why = case.data, self.context.obstacle(case)
            spared = "delivery_unknown" in reply.holds or reply.alarm
            if why and not spared and "block" in self.cases.workflow.allowed(case.state):
                self.cases.act(case, by, "block", steps.blocked(reply, why))

    @needs(*RELEASERS)
    def approve(
        self, by: Person, case_id: str, *, seen: str | None = None, via: Literal["outbox", "clipboard"] = "outbox"
    ) -> ReplyView:
        """Releases a ready reply, or gives the second signature; then hands the reply over."""
        case = self.cases.get(case_id)
        if case.state in {"approved", "sent"}:  # a repeated decision signs nothing and sends nothing more
            return self.run(by, case_id)
        action = "approve_holding" if "approve_holding" in actions(self.context, case) else "approve"
        self.cases.check(case, action)
        if steps.obstacle_to_sending(self.context, case):
            raise RefusedError("The register holds no consent of this customer in force. Record one, then sign.")
        meaning, details = "released", {}
        if case.state == "awaiting_approval":
            self.users.require(by, Role.APPROVER)
            meaning = approvals.second_signature(case, by, self.context.policies.active().single_signer)
            details["policy_in_force"] = self.context.policies.active_version()
        self.context.expect_sure_date(case)
        if not all(entry.valid_on(today()) for entry in self.context.entries(case.data)):
            raise RefusedError("The entry that this reply quotes has expired. Draft the reply again.")
        if self.context.quotes_rolled_back(case.data):
            raise RefusedError("The answer that this reply quotes was rolled back. Draft the reply again.")
        reply = case.data.but(signature=self._decision(by, case, meaning), via=via)
        outcome = Outcome("approved", reply, meaning, case.reasons, details=details)
        approvals.sign(self.cases, case, by, action, outcome, reply.content, seen)
        return self.run(by, case_id)

    @needs(Role.APPROVER)
    def reject(self, by: Person, case_id: str, reason: str, *, seen: str | None = None) -> ReplyView:
        case, reason = self.cases.get(case_id), drop_secrets(approvals.rejection_reason(reason))
        reply = case.data.but(rejection=self._decision(by, case, "rejected", reason))
        outcome = Outcome("rejected", reply, "rejected", case.reasons, texts={"reason": reason})
        return view_of(self.context, approvals.sign(self.cases, case, by, "reject", outcome, reply.content, seen))

    def dismiss(self, by: Person, case_id: str) -> ReplyView:
        """No reply is needed. `redraft` opens the case again."""
        case = self.open_for(by, case_id, "dismiss")
        outcome = Outcome("dismissed", case.data, "dismissed", case.reasons)
        return view_of(self.context, self.cases.act(case, by, "dismiss", outcome, signed=True))

    @needs(*RELEASERS)
    def settle_delivery(self, by: Person, case_id: str, *, went: bool) -> ReplyView:
        """After a crash left it unknown: the reply went, or it did not and goes now."""
        case = self.open_for(by, case_id, "settle_delivery")
        reply = case.data.but(holds=())
        if went:
            outcome = steps.delivered(self.context, case, reply, "went", ())
        else:
            forget = partial(effects.forget, self.cases, case, file.effect_name(reply))
            outcome = Outcome("approved", reply, "send_again", on_commit=forget)
        self.cases.act(case, by, "settle_delivery", outcome, signed=True)
        return self.run(by, case_id)

    @needs(*RELEASERS)
    def follow_up(self, by: Person, case_id: str) -> ReplyView:
        """Staff have dealt with a reply that came back: they reached the customer another way, or cannot."""
        case = self.open_for(by, case_id, "follow_up")
        outcome = automatic.followed_up(case, by)
        return view_of(self.context, self.cases.act(case, by, "follow_up", outcome, signed=True))

    @needs(*STAFF)
    def open_for(self, by: Person, case_id: str, action: str, seen: str | None = None) -> Case[Reply]:
        case = self.cases.get(case_id)
        if action not in actions(self.context, case):
            raise ConflictError("Case {case} is not waiting for this. Open it to see where it stands.", case=case.id)
        discards = action in {"redraft", "hide", "unhide"} and case.data.has_answer and not case.data.holding
        if case.data.for_clinician and (discards or action in ANSWERING) and case.state != "denied":
            self.users.require(by, Role.CLINICIAN)
        if seen is not None and seen != approvals.digest(case, case.data.content):
            raise ConflictError("Case {case} has just been changed by someone else. Read it again.", case=case.id)
        return case

    def changed(self, by: Person, case: Case[Reply], action: str, reply: Reply) -> ReplyView:
        reply = reply.but(holding=False)
        self.cases.act(case, by, action, Outcome("drafted", reply, "done", texts={"reply": reply.text}))
        return self.run(by, case.id)

    @staticmethod
    def _decision(by: Person, case: Case[Reply], meaning: str, reason: str = "") -> Decision:
        content = approvals.digest(case, case.data.content)
        return Decision(by=by.name, at=now(), meaning=meaning, content=content, reason=reason)
