"""The policy as the fields of a form. Only changed values are rewritten, so the rest of the file stays as it is."""

import re
from collections.abc import Mapping
from itertools import count
from typing import Any

import yaml

from engine.base import ConflictError, InputError, Person, Role, Value
from engine.core import Service, needs
from engine.core.versions import Versions
from engine.policy.change import Change, open_change
from engine.policy.rules import Policies, Policy, Rule, parse_policy, starter_policy
from engine.quality.changes.service import Changes
from engine.quality.evaluation.service import READERS

# Keys from the top of the file; or ("risk", risk, action), ("then", topic, action) and ("amount", rule, currency),
# which stand for rules.
Place = tuple[str, ...]
Fields = Mapping[Place, Any]
Field = tuple[Place, bool | int | float | str | list[str]]

ACTIONS = ("escalate", "urgent", "staff")
SLOTS = {"greeting_by_name": "{name}", "emergency": "{number}", "self_harm": "{number}"}
MAX_PHRASE, MAX_NUMBER, MAX_WORDING = 200, 60, 2000


class PolicyFields(Value):
    version: str
    proposal: str | None  # the open change that this version is
    fields: list[Field]


class PolicyForm(Service):
    policies: Policies
    changes: Changes

    @needs(*Role)
    def text(self, by: Person, start: str | None = None) -> tuple[str, str]:
        """The hash and the text of the version in force, or of the one that begins with `start`."""
        version = Versions(self.core, "policy").resolve(start) if start else self.policies.active_version()
        return version, self.policies.text(version)

    @needs(*READERS)
    def read(self, by: Person) -> PolicyFields:
        """Of the open proposal if there is one, since a new proposal replaces it."""
        proposal = open_change(self.store, "policy")
        version = proposal.version if proposal else self.policies.active_version()
        found = [*fields(self.policies.get(version)).items()]
        return PolicyFields(version=version, proposal=proposal.id if proposal else None, fields=found)

    @needs(Role.ADMIN)
    def publish(self, by: Person, changed: list[Field], seen: str | None = None) -> Change:
        """`seen` is the version that the form showed. What another admin has changed since in other fields is kept."""
        latest = self.read(by)
        shown, now = fields(self.policies.get(seen or latest.version)), dict(latest.fields)
        if any(place not in now or now[place] not in (shown.get(place), value) for place, value in changed):
            raise ConflictError("A colleague has just changed one of these fields. Discard your changes to see theirs.")
        return self.changes.propose(by, "policy", edited(self.policies.text(latest.version), dict(changed)))


def fields(policy: Policy) -> dict[Place, Any]:
    found: dict[Place, Any] = {
        ("single_signer",): policy.single_signer,
        ("second_look_percent",): policy.second_look_percent,
        ("clinician_queue",): policy.clinician_queue,
        ("complaint_days",): policy.complaint_days,
        ("privacy", "retention_days"): policy.privacy.retention_days,
    }
    rules = [(rule.when.model_dump(exclude_none=True), rule.then) for rule in policy.all_rules]
    for risk in _rule_ids():
        found |= {("risk", risk, action): ({"risk": risk}, action) in rules for action in ACTIONS}
    for topic, phrases in policy.topics.items():
        found["topics", topic] = list(phrases)
        found |= {("then", topic, action): ({"topic": topic}, action) in rules for action in ACTIONS}
    for rule in policy.rules:
        found |= {("amount", rule.id, code): float(least) for code, least in (rule.when.amount_at_least or {}).items()}
    for name in ("money_words", "promises", "forbidden"):
        found["staff_edits", name] = list(getattr(policy.staff_edits, name))
    for language, templates in policy.wording.model_dump(exclude={"en": {"estimates"}, "ru": {"estimates"}}).items():
        for name, value in templates.items():
            inner = {(key,): text for key, text in value.items()} if isinstance(value, dict) else {(): value}
            found |= {("wording", language, name, *key): text for key, text in inner.items()}
    return found


def _rule_ids() -> dict[str, str]:
    """The risks that a policy handles as it likes, each with the id that staff's screens have words for."""
    return {rule.when.risk: rule.id for rule in parse_policy(starter_policy()).rules if rule.when.risk}


def check(place: Place, form: Fields) -> None:
    """Says in plain words what the policy's own checks would say by a path in the file."""
    value = form[place]
    if place[0] == "risk":
        if not any(form["risk", place[1], action] for action in ACTIONS):
            raise InputError("Leave at least one box ticked: a serious matter cannot pass as an ordinary message.")
    elif isinstance(value, list):
        if any(len(phrase) > MAX_PHRASE or not re.search(r"\w", phrase) for phrase in value):
            raise InputError("Each phrase needs a letter, and at most {limit} characters.", limit=MAX_PHRASE)
    elif place[0] == "wording" and place[2] == "emergency_number":
        if len(value) > MAX_NUMBER or not re.search(r"\d", value):
            raise InputError("Give a phone number of up to {limit} characters.", limit=MAX_NUMBER)
    elif place[0] == "wording":
        if not 0 < len(value) <= MAX_WORDING:
            raise InputError("Write 1 to {limit} characters here.", limit=MAX_WORDING)
        if re.search(r"\d", value):
            raise InputError("Approved wording holds no digits. Put figures in the knowledge base.")
        if (slot := SLOTS.get(place[2], "")) not in value:
            raise InputError("Keep {slot} in this text: it is filled in for each reply.", slot=slot)


def edited(text: str, changed: Fields) -> str:
    from engine.quality.changes.yaml_edit import rewritten  # slow to import

    policy, data = parse_policy(text), yaml.safe_load(text)
    form, risks = {**fields(policy), **changed}, {place[1] for place in changed if place[0] == "risk"}
    # The starter's rules hold for a risk only while no rule names it, so they are written out before one does.
    implied = (rule for rule in policy.all_rules[len(policy.rules) :] if rule.when.risk in risks)
    rules = [*data["rules"], *(rule.model_dump(exclude_none=True) for rule in implied)]
    for place, value in changed.items():
        check(place, form)
        if place[0] in {"risk", "then", "amount"}:
            rules = _changed_rules(rules, place, value)
        else:
            data = _set(data, place, value)
    return rewritten(text, data | {"rules": rules})


def _changed_rules(rules: list[dict[str, Any]], place: Place, value: Any) -> list[dict[str, Any]]:
    kind, name, part = place
    if kind == "amount":
        limit, least = ("when", "amount_at_least", part), float(value) if float(value) % 1 else int(value)
        return [_set(r, limit, least) if r["id"] == name and r["when"].get(limit[1]) else r for r in rules]
    wanted = {"when": {"risk" if kind == "risk" else "topic": name}, "then": part}
    others = [rule for rule in rules if Rule.model_validate(rule) != Rule.model_validate(rule | wanted)]
    if not value:
        return others
    names = (f"{name[:24]}_{part}{number or ''}" for number in count())
    free = next(each for each in names if each not in {rule["id"] for rule in rules})
    return rules if others != rules else [*rules, {"id": _rule_ids()[name] if kind == "risk" else free, **wanted}]


def _set(data: dict[str, Any], place: Place, value: Any) -> dict[str, Any]:
    """Copies on the way down, since an alias may share a mapping between two places."""
    return data | {place[0]: _set(data.get(place[0], {}), place[1:], value) if place[1:] else value}
