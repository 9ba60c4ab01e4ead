"""Staff's own writing: approved wording put in by hand, a message that answers nobody, and internal notes."""

from dataclasses import dataclass
from email.utils import getaddresses

from engine.base import DRAFTERS, STAFF, InputError, Person, Role
from engine.core import Service, needs
from engine.core.workflow import Cases, Outcome
from engine.customers.register import contact_key
from engine.formats.message import Message
from engine.language.personal_data.secrets import drop_secrets
from engine.policy.phrases import mentions
from engine.replies import composing, editing, intake, internal_notes
from engine.replies.context import Context
from engine.replies.data import Outgoing, Part, Pins, Reply, State
from engine.replies.outbox import file
from engine.replies.service import Replies, Seen
from engine.replies.views import ReplyView
from kb.content.entry import LANGUAGES, Entry

MAX_SUBJECT = 200


@dataclass(frozen=True)
class Passage:
    """Approved wording: an entry of the knowledge base, or a snippet of the policy."""

    key: str
    language: str
    text: str
    entry: Entry | None = None
    snippet: str = ""


class ManualDrafting(Service):
    context: Context
    cases: Cases[Reply]
    replies: Replies

    @needs(*STAFF)
    def passages(self, by: Person, case_id: str | None = None) -> list[Passage]:
        """Those in force: for this case under the versions that it pins, or else for a new message."""
        if case_id is None:
            return self._passages(self.context.pins())
        reply = self.cases.get(case_id).data
        return [each for each in self._passages(reply.pins) if each.entry or each.language == reply.language]

    @needs(*STAFF)
    def insert(
        self, by: Person, case_id: str, key: str, at: int = 0, *, details: bool = False, seen: Seen = None
    ) -> ReplyView:
        """Puts a passage after the sentence that holds the place `at`; with no place, before the closing line."""
        case = self.replies.open_for(by, case_id, "edit", seen)
        reply, passage = case.data, _one_of(self.passages(by, case_id), key)
        entry, words = passage.entry, _parts(passage, details=details)
        if shared := {part.blank for part in words if part.blank} & {part.blank for part in reply.parts if part.blank}:
            raise InputError(
                "The reply already has a blank called {name}, and one value would fill both. Send this separately.",
                name=min(shared),
            )
        new, closing = "".join(p.text for p in words), self.context.policy(reply).templates(reply.language).closing
        new = editing.with_paragraph_at(reply.text, new, at) if at else editing.with_paragraph(reply.text, new, closing)
        inserted = tuple(dict.fromkeys((*reply.inserted, entry.id))) if entry else reply.inserted
        parts = editing.rewrite(intake.checked_reply(new), [reply.shown_parts, words])
        source = {"entry": entry.id} if entry else {"snippet": passage.snippet}
        return self.replies.revise(by, case, "edit", reply.but(parts=parts, inserted=inserted), **source)

    @needs(*DRAFTERS)
    def start(self, by: Person, recipient: str, subject: str, key: str) -> str:
        """Opens a case for a message from a template. `Replies.run` takes it through a reply's steps."""
        recipient, subject = intake.one_line(recipient), drop_secrets(intake.one_line(subject))
        pins = self.context.pins()
        passage = _one_of(self._passages(pins), key)
        entry = passage.entry
        if entry and entry.intent == "medical_advice":
            self.users.require(by, Role.CLINICIAN)
        own = "" if entry and subject == entry.title else subject
        reply = Reply(
            message=Message(text="", sender=recipient, subject=subject, channel="outgoing"),
            pins=pins,
            language=passage.language,
            outgoing=Outgoing(entry=entry.id if entry else None, snippet=passage.snippet, own_subject=own),
        )
        policy = self.context.policy(reply)
        by_mail = "@" in recipient[1:]  # a messenger handle starts with it
        if not contact_key(recipient) or (
            by_mail and (len(getaddresses([recipient])) != 1 or not file.recipient(reply))
        ):
            raise InputError("Give the recipient as one email address or one phone number.")
        if len(subject) > MAX_SUBJECT or (by_mail and not subject):
            raise InputError("Give a subject of up to {limit} characters.", limit=MAX_SUBJECT)
        if mentions(own, policy.staff_edits.forbidden):
            raise InputError("The subject makes a promise that the policy forbids. Reword it.")
        details = {"channel": "outgoing", "language": reply.language}
        outcome = Outcome(State.RECEIVED, reply.but(basis=policy.privacy.legal_basis), "done", details=details)
        return self.cases.open(by, "compose", outcome).id

    @needs(*STAFF)
    def add_note(self, by: Person, case_id: str, text: str) -> ReplyView:
        internal_notes.add(self.cases, by, case_id, text)
        return self.replies.view(by, case_id)

    def _passages(self, pins: Pins) -> list[Passage]:
        found = [Passage(f"entry:{each.id}", each.language, each.answer, each) for each in self.context.in_force(pins)]
        policy = self.context.policies.get(pins.policy)
        return found + [
            Passage(f"snippet:{language}:{name}", language, text, snippet=name)
            for language in LANGUAGES
            for name, text in policy.templates(language).snippets.items()
        ]


def _one_of(passages: list[Passage], key: str) -> Passage:
    if passage := next((each for each in passages if each.key == key), None):
        return passage
    raise InputError("This wording is no longer in force. Choose another.")


def _parts(passage: Passage, *, details: bool) -> list[Part]:
    if not (entry := passage.entry):
        return composing.snippet(passage.text)
    paragraphs = composing.answer(entry, range(len(entry.details)) if details else ())
    return [part for paragraph in paragraphs for part in (composing.BREAK, *paragraph)][1:]
