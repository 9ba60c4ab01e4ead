"""What the reply steps work with."""

from dataclasses import dataclass

from engine.base import today
from engine.core.calibration.thresholds import Thresholds
from engine.core.settings import Settings
from engine.core.users import Users
from engine.core.workflow import Case, Cases
from engine.customers.consent import Consents
from engine.customers.links import Links
from engine.customers.register import CustomerRegister
from engine.formats.message import Message
from engine.knowledge.bases import Knowledge
from engine.policy.rules import Policies, Policy
from engine.replies import rollout
from engine.replies.data import Pins, Reply, Wording
from engine.runtime import Runtime
from kb.content.base import KnowledgeBase
from kb.content.entry import Entry
from kb.search.index import SEARCH_SHA256, Index


@dataclass(frozen=True)
class Context:
    settings: Settings
    users: Users
    cases: Cases[Reply]
    knowledge: Knowledge
    policies: Policies
    register: CustomerRegister
    consents: Consents
    links: Links
    runtime: Runtime
    thresholds: Thresholds

    def pins(self, wording: Wording = "approved") -> Pins:
        choice = self.thresholds.active()
        return Pins(
            day=today(),
            policy=self.policies.active_version(),
            kb=self.knowledge.versions.active(),
            model=self.settings.model,
            organisation=self.settings.organisation,
            wording=wording,
            search=SEARCH_SHA256,
            threshold=choice.threshold if choice else None,
            threshold_version=choice.version if choice else 0,
            learned=self.knowledge.learned(),
        )

    def pins_for(self, message: Message, wording: Wording = "approved") -> Pins:
        """What is live, or the change under way if this message is in its share."""
        return rollout.assigned(self.cases.store, self.pins(wording), message)

    def policy(self, reply: Reply) -> Policy:
        return self.policies.get(reply.pins.policy)

    def obstacle(self, case: Case[Reply], basis: str = "") -> str | None:
        """Why this customer's data may not be processed today."""
        if any(self.consents.obstacle(owner, "", today()) for owner in self.links.concerned(case.data)):
            return "consent_withdrawn"
        return self.consents.obstacle(case.customer_id, basis or case.data.basis, today()) if case.customer_id else None

    def expect_sure_date(self, case: Case[Reply]) -> None:
        """Neither its offer nor its consent may have lapsed unseen. The emergency wording always goes."""
        reply, clock = case.data, self.cases.audit_log.clock
        if reply.is_interim and reply.alarm:
            return
        for entry in [] if reply.is_interim else self.entries(reply):
            clock.expect_sure((entry.valid_from, entry.valid_until))
        if reply.basis == "consent" and case.customer_id:
            clock.expect_sure(*((None, line.until) for line in self.consents.standing(case.customer_id)))

    def base(self, reply: Reply) -> KnowledgeBase | None:
        return self.knowledge.get(reply.pins.kb) if reply.pins.kb else None

    def in_force(self, pins: Pins) -> list[Entry]:
        entries = self.knowledge.get(pins.kb).entries.values() if pins.kb else ()
        return [entry for entry in entries if entry.valid_on(pins.day) and entry.valid_on(today())]

    def template(self, reply: Reply) -> Entry | None:
        """The entry that an outgoing message starts from, while it is in force."""
        base = self.base(reply)
        entry = base.entries.get(reply.outgoing.entry or "") if base and reply.outgoing else None
        return entry if entry and entry.valid_on(reply.pins.day) else None

    def index(self, reply: Reply) -> Index:
        return self.knowledge.index(str(reply.pins.kb), reply.pins.learned)

    def quotes_rolled_back(self, reply: Reply) -> bool:
        """Whether it quotes an answer that an admin has taken back. One that the rollback left alone may still go."""
        if not rollout.rolled_back(self.cases.store, reply.pins.kb):
            return False
        base = self.base(reply.but(pins=self.pins_for(reply.message)))
        live = {(each.id, each.answer, each.details, each.tool) for each in base.entries.values()} if base else set()
        return any((each.id, each.answer, each.details, each.tool) not in live for each in self.entries(reply))

    def entries(self, reply: Reply) -> list[Entry]:
        """Those that the reply quotes."""
        base = self.base(reply)
        names = dict.fromkeys((reply.entry, *reply.further, *reply.inserted) if reply.entry else reply.inserted)
        return [base.entries[name] for name in names] if base else []
