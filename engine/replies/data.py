"""What a reply case holds."""

import hashlib
from datetime import date, datetime
from enum import StrEnum
from typing import Literal

from pydantic import ConfigDict, Field

from engine.base import Note, Value
from engine.core.calibration.curve import Threshold
from engine.formats.message import Message
from engine.knowledge.bases import Learned
from engine.language.personal_data.tokens import Redaction
from engine.language.risks import ALARMS, RISKS, Alarm, Risk
from engine.policy.rules import Basis
from engine.replies.estimates.calls import Call
from models.catalogue import CATALOGUE

Source = Literal["kb", "tool", "template", "model", "staff"]
Wording = Literal["approved", "tailored"]


class State(StrEnum):
    RECEIVED = "received"
    REDACTED = "redacted"
    ALLOWED = "allowed"
    RETRIEVED = "retrieved"
    DRAFTED = "drafted"
    READY = "ready"
    AWAITING_APPROVAL = "awaiting_approval"
    NEEDS_STAFF = "needs_staff"
    REJECTED = "rejected"
    APPROVED = "approved"
    SENT = "sent"
    UNDELIVERED = "undelivered"
    DISMISSED = "dismissed"
    DENIED = "denied"


class Pins(Value):
    """Everything besides the message that decides the draft. A case keeps these from its start."""

    day: date
    policy: str
    kb: str | None
    model: str
    organisation: str
    wording: Wording = "approved"
    rollout: str = ""  # such as C-3:new, if a change was live for a share of cases
    search: str = ""  # the fingerprint of the search models
    threshold: Threshold | None = None  # None leaves it to the knowledge base's own examples
    threshold_version: int = 0
    learned: Learned = Learned()

    def model_writes(self, language: str) -> bool:
        """A case may outlast its model's place in the catalogue."""
        return self.model in CATALOGUE and language in CATALOGUE[self.model].languages


class Part(Value):
    source: Source
    text: str
    blank: str | None = None  # the entry's blank that this part stands for; its source is `staff` once filled
    snippet: bool = False  # approved wording that can be a whole answer, unlike a greeting


class Question(Value):
    text: str
    whole: str  # with the statements that lead up to it
    visible: str | None = None  # `whole` without its health sentences; None keeps the question from the model
    earlier: str = ""  # the question that it leans on, as "Is it insured?" does
    sign: str = ""  # `own_case` or `negated`, where the encoders read it so


class Concern(Value):
    """Something serious, with the sentence that shows it."""

    risk: Risk
    sign: str
    sentence: str


class Reading(Value):
    """All that later steps know of the message. Its texts and places are those of the redacted message."""

    own: tuple[tuple[int, int], ...] = ()  # the sender's own words, apart from signature, footer and quotation
    questions: tuple[Question, ...] = ()
    concerns: tuple[Concern, ...] = ()
    foreign: tuple[str, ...] = ()  # sentences in a third language
    cut_short: bool = False  # it has more sentences or questions than are read
    only_thanks: bool = False

    @property
    def risks(self) -> tuple[Risk, ...]:
        return tuple(risk for risk in RISKS if any(concern.risk == risk for concern in self.concerns))

    @property
    def alarm(self) -> Alarm | None:
        """Self-harm first: its wording also says whom to call."""
        return next((alarm for alarm in reversed(ALARMS) if alarm in self.risks), None)

    def shows(self, sign: str) -> bool:
        return any(concern.sign == sign for concern in self.concerns)


class Screening(Value):
    """The policy's verdict: the ids of the rules that matched, by what they ask for."""

    intent: str
    deny: tuple[str, ...] = ()
    staff: tuple[str, ...] = ()
    escalate: tuple[str, ...] = ()
    urgent: tuple[str, ...] = ()
    tailor: tuple[str, ...] = ()
    alarm: Alarm | None = None
    health: tuple[tuple[int, int], ...] = ()  # stretches of the redacted text that the model must not read

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.deny + self.urgent + self.staff + self.escalate))


class Mark(Value):
    """A stretch of the message that staff hid, or showed to the model after all."""

    start: int
    end: int
    hide: bool


class Candidate(Value):
    entry: str
    score: float


class Answer(Value):
    """What became of one question. With an `entry` and a `doubt`, the entry is quoted for a person to check."""

    question: str
    entry: str | None = None
    doubt: Literal["", "unsure", "own_case", "negated"] = ""


class Retrieval(Value):
    candidates: tuple[Candidate, ...] = ()
    confident: bool = False  # every question has a sure answer
    further: tuple[str, ...] = ()  # entries that answer the message's other questions, in its order
    unanswered: tuple[str, ...] = ()  # questions of the redacted text that no entry answers
    answers: tuple[Answer, ...] = ()

    @property
    def entries(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(answer.entry for answer in self.answers if answer.entry))


class Draft(Value):
    """The machine's work, before any edit."""

    parts: tuple[Part, ...]
    calls: tuple[Call, ...] = ()
    escalate: bool = False  # stored by format 1, whose model could only raise the risk of the whole message
    generated_tokens: int = 0
    notice: str | None = None  # why the draft is in approved wording, though it was to be tailored
    dropped: dict[str, int] = {}  # noqa: RUF012 - the model's sentences that failed a check, by reason
    fingerprints: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults


class Shorthand(Value):
    """Staff's shorthand for the reply, with all else that its draft depends on."""

    text: str
    polish: bool = False  # the model may read it
    hidden: tuple[str, ...] = ()  # personal data in it
    filled: dict[str, str] = {}  # noqa: RUF012 - blanks that staff had filled before
    opening: str = "thanks"
    before: tuple[str, ...] = ()  # the entries that the reply quoted until then


class Outgoing(Value):
    """The template of a message that answers nobody. Its `Message` has no text, and the sender is the recipient."""

    entry: str | None = None
    snippet: str = ""
    own_subject: str = ""  # the subject line, if it is staff's words and not the entry's title


class Decision(Value):
    by: str
    at: datetime
    meaning: str
    content: str  # the digest of what was decided on
    reason: str = ""


class SentHolding(Value):
    """The holding reply that went while the case waits for a clinician."""

    text: str
    signature: Decision
    file: str | None


class Undelivered(Value):
    """A released reply came back."""

    bounce: str  # the case that holds the server's report
    at: datetime
    holding: bool = False  # it was the holding reply
    followed_up_by: str = ""


class ReplyBase(Value):
    """What a view shows just as it is stored."""

    message: Message
    language: str
    basis: Basis = "contract"
    # Once seen, these outlast every redraft: only `not_medical`, a clinician's or an approver's word, clears them.
    for_clinician: bool = False
    alarm: Alarm | None = None
    fault: Note | None = None
    rejection: Decision | None = None
    signature: Decision | None = None
    sent_holding: SentHolding | None = None
    undelivered: Undelivered | None = None
    about: str = ""  # of a server's report: the case on whose reply it reports, and whose customer it shares


class Reply(ReplyBase):
    model_config = ConfigDict(serialize_by_alias=True)  # an alias is the stored name

    pins: Pins
    marks: tuple[Mark, ...] = ()
    marked_concerns: tuple[Concern, ...] = ()  # those read before a mark, so that hiding a threat does not clear it
    not_medical: bool = False
    redaction: Redaction | None = None
    reading: Reading | None = None
    judgements: tuple[str, ...] = ()  # the fingerprint of each narrow question that the model was asked
    screening: Screening | None = None
    retrieval: Retrieval = Retrieval()
    entry: str | None = None
    further: tuple[str, ...] = ()  # entries quoted after `entry`
    inserted: tuple[str, ...] = ()  # entries that staff put into this draft by hand
    outgoing: Outgoing | None = None
    note: Shorthand | None = None
    draft: Draft | None = None
    parts: tuple[Part, ...] = ()
    flagged: bool = False  # the model of format 1 escalated this message, and no later draft takes that back
    review_reasons: tuple[str, ...] = Field(default=(), alias="holds")  # why a person must look; cleared when one has
    via: Literal["outbox", "clipboard"] = "outbox"
    file: str | None = None
    is_interim: bool = Field(default=False, alias="holding")  # `parts` are the holding reply; the case stays open

    def afresh(self, **changes: object) -> "Reply":
        """Back at the message, with what people have decided about it and what has already gone."""
        kept = ("message", "pins", "language", "basis", "marks", "not_medical", "flagged", "rejection", "sent_holding")
        also = ("for_clinician", "alarm", "outgoing", "marked_concerns", "undelivered", "about")
        return Reply.model_validate({name: getattr(self, name) for name in (*kept, *also)} | changes)

    def screened(self, screening: Screening) -> "Reply":
        return self.but(screening=screening, for_clinician=screening.intent == "medical_advice", alarm=screening.alarm)

    def for_review(self, *reasons: str) -> "Reply":
        return self.but(review_reasons=tuple(dict.fromkeys((*self.review_reasons, *reasons))))

    def reviewed(self, **changes: object) -> "Reply":
        """A person has looked, and what they write or choose is the answer."""
        return self.but(review_reasons=(), fault=None, is_interim=False, **changes)

    @property
    def drafted_parts(self) -> tuple[Part, ...]:
        """The machine's draft, as it was shown."""
        return self.but(parts=self.draft.parts).shown_parts if self.draft else ()

    @property
    def risks(self) -> tuple[Risk, ...]:
        return self.reading.risks if self.reading else ()

    @property
    def judgements_sha256(self) -> str:
        return hashlib.sha256(" ".join(self.judgements).encode()).hexdigest() if self.judgements else ""

    @property
    def own_text(self) -> str:
        """The redacted message with all but the sender's own words blanked, so that places in it still hold."""
        text = self.redaction.text if self.redaction else ""
        if not self.reading:
            return text
        pieces, done = [], 0
        for start, end in self.reading.own:
            gap = text[done:start]
            # A forward's lines may each start with a mark, and its sentences must stay whole.
            pieces += ["\n" * len(gap) if gap.strip("> \n") else gap.replace(">", " "), text[start:end]]
            done = end
        return "".join(pieces)

    @property
    def shown_parts(self) -> tuple[Part, ...]:
        """The parts with the customer's details restored, for the screen and the outgoing reply."""
        redaction = self.redaction
        return tuple(p.but(text=redaction.restore(p.text)) for p in self.parts) if redaction else self.parts

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.shown_parts)

    @property
    def has_answer(self) -> bool:
        """False for a bare greeting and sign-off."""
        return any((part.source != "template" or part.snippet) and part.text.strip() for part in self.parts)

    @property
    def content(self) -> str:
        """What a signature covers: to whom, under what subject, and the exact text."""
        return f"{self.message.sender}\n{self.message.subject}\n{self.text}"
