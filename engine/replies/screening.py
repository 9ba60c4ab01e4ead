"""Applies the policy's rules to a message and its reading."""

import re
from collections.abc import Collection

from engine.policy.phrases import mentions
from engine.policy.rules import Condition, Policy
from engine.replies.data import Reading, Screening
from kb.content.figures import amounts

QUESTION = re.compile(r"\?|\b(?:how|what|when|where|can|как\w*|что|когда|где|можно|подскажите)\b", re.IGNORECASE)


def infer_intent(policy: Policy, text: str) -> str:
    """Of a message that is not medical."""
    named = (name for name, phrases in policy.intents.items() if name != "medical_advice" and mentions(text, phrases))
    return next(named, "faq" if QUESTION.search(text) else "other")


def matches(policy: Policy, when: Condition, text: str, intent: str, risks: Collection[str] = ()) -> bool:
    if when.risk and when.risk not in risks:
        return False
    if when.intent and when.intent != intent:
        return False
    if when.topic and not mentions(text, policy.topics[when.topic]):
        return False
    if limits := when.amount_at_least:
        # A currency with no limit cannot be compared, so the rule fails closed.
        return any(amount.value >= limits.get(amount.currency, 0) for amount in amounts(text))
    return True


def screen_outgoing(policy: Policy, subject: str, intent: str) -> Screening:
    """A person writes it and no customer waits, so of the rules only those that deny or escalate have a meaning."""
    matched = [rule for rule in policy.rules if matches(policy, rule.when, subject, intent)]
    deny, escalate = (tuple(rule.id for rule in matched if rule.then == then) for then in ("deny", "escalate"))
    if intent not in policy.allowed_intents:
        deny = ("intent_not_allowed", *deny)
    # A clinician's template must not pass for a customer's medical question, which would get a holding reply.
    return Screening(intent="other" if intent == "medical_advice" else intent, deny=deny, escalate=escalate)


def screen(policy: Policy, text: str, reading: Reading) -> Screening:
    alarm, risks = reading.alarm, reading.risks
    medical = policy.clinician_queue and bool(alarm or "medical" in risks)
    intent = "medical_advice" if medical else infer_intent(policy, text)
    found: dict[str, list[str]] = {"deny": [], "staff": [], "escalate": [], "urgent": [], "tailor": []}
    if alarm:
        found["urgent"].append(alarm)
    elif intent not in policy.allowed_intents:
        found["deny"].append("intent_not_allowed")
    # No policy can give these to the machine.
    if medical or alarm:
        found["staff"].append("medical" if medical else str(alarm))
    if reading.shows("scam"):
        found["staff"].append("scam")
    if reading.foreign:
        found["staff"].append("third_language")
    for rule in policy.all_rules:
        if matches(policy, rule.when, text, intent, risks) and rule.id not in found[rule.then]:
            found[rule.then].append(rule.id)
    if alarm:
        found["deny"].clear()  # no rule may close a case in which a life may be at stake
    return Screening.model_validate({"intent": intent, "alarm": alarm, **found})
