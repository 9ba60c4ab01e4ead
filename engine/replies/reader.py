"""The models' work that opens no case and stores nothing: loading, reading ahead, and shadow mode."""

from dataclasses import dataclass

from engine.base import DRAFTERS, STAFF, Person, Role, today
from engine.core import Service, needs
from engine.formats.message import Message
from engine.language.foreign import is_foreign
from engine.language.personal_data.secrets import drop_secrets, find_secrets
from engine.language.personal_data.tokens import Span
from engine.language.risks import Risk
from engine.replies import analysis, automatic, intake, retrieving, steps
from engine.replies.asking import Asker
from engine.replies.context import Context
from engine.replies.data import Question, Reply
from engine.replies.judge import prompts
from kb.messages.own_text import senders_language
from models.errors import PromptTooLongError

READ_AHEAD = 30  # about as many entries as the model can keep


@dataclass(frozen=True)
class Triage:
    hidden: tuple[Span, ...]
    model_text: str | None
    intent: str
    reasons: tuple[str, ...]
    candidates: tuple[str, ...]
    risks: tuple[Risk, ...]
    unanswered: tuple[str, ...]
    confident: bool  # every question has an answer that passed every check
    health: bool = False  # the message tells of someone's health


class MessageReader(Service):
    context: Context

    @needs(*Role)
    def warm_up(self, by: Person) -> None:
        """Loads the models now, so that a missing or altered one is reported before any case meets it."""
        runtime, knowledge = self.context.runtime, self.context.knowledge
        runtime.detector.load()
        runtime.assessor.load()
        is_foreign("")
        if version := knowledge.versions.active():
            knowledge.index(version).search("?", today())
        runtime.gateway(self.settings.model).load()

    @needs(*DRAFTERS)
    def warm_up_for(self, by: Person, messages: list[Message]) -> None:
        if not all(map(automatic.needs_nobody, messages)):
            self.warm_up(by)

    @needs(*Role)
    def read_ahead(self, by: Person, place: int) -> bool:
        """While nobody waits, the model reads its instructions and the first entries, and keeps what it has read.

        One at a time, so that a draft can go first: False past the last. A fault is left for a real case to report.
        """
        asker, base = Asker.of(self.context, self.settings.model), self.context.knowledge.active()
        entries = [*base.entries.values()][:READ_AHEAD] if base else []
        checks = (retrieving.answer_check(each, Question(text="", whole="")) for each in entries)
        requests = [prompts.serious(""), prompts.alike("", ""), *checks]
        return bool(asker.judge and place < len(requests) and asker.consult(requests[place]))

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
