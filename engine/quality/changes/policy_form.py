"""The policy as the fields of a form. Only changed values are rewritten, so the rest of the file stays as it is."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import count
from typing import Any

import yaml

from engine.base.errors import InputError
from engine.base.person import Person
from engine.policy.change import Change
from engine.policy.rules import Policy, parse_policy, starter_policy
from engine.quality.changes.service import Changes

# Keys from the top of the file; or ("risk", risk, action), ("then", topic, action) and ("amount", rule, currency),
# which stand for rules.
Place = tuple[str, ...]
Fields = Mapping[Place, Any]

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
ACTIONS = ("escalate", "urgent", "staff")
SLOTS = {"greeting_by_name": "{name}", "emergency": "{number}", "self_harm": "{number}"}
MAX_PHRASE, MAX_NUMBER, MAX_WORDING = 200, 60, 2000


def current(changes: Changes, by: Person) -> tuple[str, Change | None]:
    """The text to build on: that of the open proposal if there is one, since a new proposal replaces it."""
    proposal = next((each for each in changes.listing(by, 3) if each.open and each.kind == "policy"), None)
    return changes.context.policies.text(proposal.version if proposal else None), proposal


def publish(changes: Changes, by: Person, changed: Fields) -> Change:
    """Applies them to the latest text, so another admin's changes to other fields are kept."""
    return changes.propose(by, "policy", edited(current(changes, by)[0], changed))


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
        found |= {("amount", rule.id, code): limit for code, limit in (rule.when.amount_at_least or {}).items()}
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
    policy = parse_policy(text)
    form, risks = {**fields(policy), **changed}, {place[1] for place in changed if place[0] == "risk"}
    before = [rule.model_dump(exclude_none=True) for rule in policy.rules]
    # The starter's rules hold for a risk only while no rule names it, so they are written out before one does.
    implied = (rule for rule in policy.all_rules[len(before) :] if rule.when.risk in risks)
    rules, values = [*before, *(rule.model_dump(exclude_none=True) for rule in implied)], {}
    for place, value in changed.items():
        check(place, form)
        if place[0] in {"risk", "then", "amount"}:
            rules = _changed_rules(rules, place, value)
        else:
            values[place] = value
    if rules != before:
        values["rules",] = rules
    for place, value in values.items():
        text = _with_value(text, place, value)
    return text


def _changed_rules(rules: list[dict[str, Any]], place: Place, value: Any) -> list[dict[str, Any]]:
    kind, name, part = place
    if kind == "amount":
        limit = "when", "amount_at_least", part
        return [_set(r, limit, value) if r["id"] == name and limit[1] in r["when"] else r for r in rules]
    wanted = {"when": {"risk" if kind == "risk" else "topic": name}, "then": part}
    others = [rule for rule in rules if rule != rule | wanted]
    if not value:
        return others
    names = (f"{name[:24]}_{part}{number or ''}" for number in count())
    free = next(each for each in names if each not in {rule["id"] for rule in rules})
    return rules if others != rules else [*rules, {"id": _rule_ids()[name] if kind == "risk" else free, **wanted}]


def _set(data: dict[str, Any], place: Place, value: Any) -> dict[str, Any]:
    """Copies on the way down, since an alias may share a mapping between two places."""
    return data | {place[0]: _set(data.get(place[0], {}), place[1:], value) if place[1:] else value}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(Decimal, lambda to, value: to.represent_data(str(value) if value % 1 else int(value)))


def _dump(data: Any, flow: bool | None) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, default_flow_style=flow, width=110)


def _with_value(text: str, place: Place, value: Any) -> str:
    wanted = _set(yaml.load(text, LOADER), place, yaml.load(_dump(value, None), LOADER))
    with suppress(yaml.YAMLError, KeyError):
        if yaml.load(spliced := _spliced(text, place, value), LOADER) == wanted:
            return spliced
    return _dump(wanted, None)  # anchors and the like: every value is kept, though not the comments


def _spliced(text: str, place: Place, value: Any) -> str:
    def pairs(node: Any) -> dict[str, Any]:
        return {key.value: (key, inner) for key, inner in node.value}

    parent: Any = yaml.compose(text, LOADER)
    for depth, name in enumerate(place[:-1], 1):
        if name not in pairs(parent):  # a section that an older policy lacks
            return _spliced(text, place[:depth], _set({}, place[depth:], value))
        parent = pairs(parent)[name][1]
    key, last = pairs(parent).get(place[-1], (parent.value[0][0], None))
    start, newline = key.start_mark.index, "\n" + " " * key.start_mark.column
    if parent.flow_style:
        new = _dump({place[-1]: value}, True).strip()[1:-1]
    else:
        new = _dump({place[-1]: value}, None if isinstance(value, list) else False).strip()
    new = new.replace("\n", newline)
    if last is None:
        return text[:start] + new + (", " if parent.flow_style else newline) + text[start:]
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:  # a block's own end is past its comments
        last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
    return text[:start] + new + text[last.end_mark.index :]
