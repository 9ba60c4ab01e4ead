"""The workspace's model as a reader of references, behind the workspace's own rules for personal data."""

from engine.payments.matching.extraction import MAX_LENGTH, extract
from engine.privacy.tokens import redact
from engine.replies.policy import Policies
from engine.runtime import Runtime
from engine.settings import Settings
from models.catalogue import CATALOGUE


class ReferenceReader:
    def __init__(self, runtime: Runtime, settings: Settings, policies: Policies) -> None:
        self.runtime, self.settings, self.policies = runtime, settings, policies

    @property
    def fingerprints(self) -> dict[str, str]:
        return {"model": CATALOGUE[self.settings.model].sha256}

    def __call__(self, reference: str) -> list[str]:
        if len(reference) > MAX_LENGTH:
            return []
        privacy = self.policies.active().privacy
        hidden = redact(reference, self.runtime.detector.find(reference, privacy.patterns, privacy.never_hide))
        return extract(self.runtime.gateway(self.settings.model), hidden)
