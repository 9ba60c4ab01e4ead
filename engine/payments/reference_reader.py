"""The workspace's model as a reader of references, behind the workspace's own rules for personal data."""

from engine.core import Core, Service
from engine.language.personal_data.tokens import redact
from engine.payments.matching.extraction import MAX_LENGTH, extract
from engine.policy.rules import Policies
from engine.runtime import Runtime
from models.catalogue import CATALOGUE


class ReferenceReader(Service):
    def __init__(self, core: Core, runtime: Runtime, policies: Policies) -> None:
        super().__init__(core)
        self.runtime, self.policies = runtime, policies

    @property
    def fingerprints(self) -> dict[str, str]:
        return {"model": CATALOGUE[self.settings.model].sha256}

    def __call__(self, reference: str) -> list[str]:
        if len(reference) > MAX_LENGTH:
            return []
        privacy = self.policies.active().privacy
        hidden = redact(reference, self.runtime.detector.find(reference, privacy.patterns, privacy.never_hide))
        return extract(self.runtime.gateway(self.settings.model), hidden)
