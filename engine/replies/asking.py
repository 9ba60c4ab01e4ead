"""One step's work with the drafting model."""

from dataclasses import dataclass, field
from threading import Event
from typing import Any

from engine.base import Note
from engine.core.workflow.runner import fault_code
from engine.language.judge import Judge
from engine.replies.context import Context
from engine.replies.data import Reply
from models.errors import ModelError, PromptTooLongError
from models.gateway import Gateway, Generation, Request


@dataclass
class Asker:
    """After a fault it asks no more, and the step is finished without the model."""

    gateway: Gateway | None  # None for a model that has left the catalogue
    cancel: Event
    judge: Judge | None = None  # None for a model that cannot judge
    tokens: int = 0
    prompts: list[str] = field(default_factory=list)
    error: ModelError | None = None

    @classmethod
    def of(cls, context: Context, model: str, cancel: Event | None = None) -> "Asker":
        try:
            return cls(context.runtime.gateway(model), cancel or Event(), context.runtime.judge(model))
        except ModelError as error:
            return cls(None, Event(), error=error)

    def consult(self, request: Request) -> Generation | None:
        if self.error or not self.gateway:
            return None
        try:
            generation = self.gateway.generate(request, self.cancel)
        except ModelError as error:
            self.error = error
            return None
        self.tokens += generation.generated_tokens
        self.prompts.append(generation.prompt_sha256)
        return generation

    def ask(self, request: Request) -> dict[str, Any] | None:
        generation = self.consult(request)
        return generation.value if generation else None

    def held(self, reply: Reply) -> Reply:
        """A fault holds the case for a person, who still gets what the encoders alone made of it."""
        if not (error := self.error):
            return reply
        code = "message_too_long" if isinstance(error, PromptTooLongError) else fault_code(error)
        return reply.for_review(code).but(fault=Note.of(error) if code == "model_fault" else None)

    def judged(self, reply: Reply) -> Reply:
        """With the narrow questions that this step put to the model."""
        return self.held(reply.but(judgements=(*reply.judgements, *self.prompts)))

    def fingerprints(self, reply: Reply) -> dict[str, str]:
        prompts = {f"prompt_{number}" if number > 1 else "prompt": sha for number, sha in enumerate(self.prompts, 1)}
        if reply.judgements:
            prompts["judgements"] = reply.judgements_sha256
        model = self.gateway.fingerprint if prompts and self.gateway else {}
        return {f"model_{name}": value for name, value in model.items()} | prompts
