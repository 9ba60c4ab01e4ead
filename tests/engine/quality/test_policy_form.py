import re
from decimal import Decimal

import pytest
import yaml

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.policy.rules import parse_policy, starter_policy
from engine.quality.changes.policy_form import edited, fields

STARTER = starter_policy()
CHANGES = {
    ("single_signer",): True,
    ("second_look_percent",): 0,
    ("privacy", "retention_days"): 30,
    ("topics", "trouble"): ["no", "* суд*", "a: b # c", "12"],
    ("clinician_queue",): False,
    ("complaint_days",): 3,
    ("then", "trouble", "escalate"): True,
    ("risk", "complaint", "escalate"): False,
    ("risk", "complaint", "staff"): True,
    ("risk", "fraud", "staff"): True,
    ("wording", "ru", "serious", "bereavement"): "Соболезнуем.",
    ("amount", "large_amount", "USD"): Decimal(500),
    ("wording", "ru", "emergency_number"): "0103",
    ("wording", "en", "holding"): "Wait: 'soon'.\n\n# Thank you",
}
OWN = STARTER.replace("patterns: {}", r"patterns: {CONTRACT: 'AB-\d{6}'}").replace("second_look_percent: 5", "")
# As it was stored before there were risks: topics in their place, and none of the keys that came with them.
OLDER = re.sub(r"(?m)^(clinician_queue:.*|complaint_days:.*|    serious:(\n      .*)+|  - .*\{risk: .*)\n", "", OWN)
OLDER = OLDER.replace("topics:\n", "topics:\n  legal: [lawyer*]\n")
OLDER = OLDER.replace("rules:\n", "rules:\n  - {id: legal_threat, when: {topic: legal}, then: escalate}\n")


@pytest.mark.parametrize(
    "text",
    [
        OWN,
        OLDER,
        yaml.safe_dump(yaml.safe_load(OWN), default_flow_style=True),
        OWN.replace("  trouble: [", "  trouble: [&word claim, ").replace("money_words: [", "money_words: [*word, "),
    ],
    ids=["block", "older", "flow", "anchors"],
)
def test_only_the_changed_fields_change(text):
    before, after = parse_policy(text), parse_policy(edited(text, CHANGES))
    assert fields(after) == fields(before) | CHANGES
    assert after.privacy == before.privacy.but(retention_days=30)
    assert (after.intents, after.wording.en.estimates) == (before.intents, before.wording.en.estimates)
    assert before.rules[-1] in after.rules


@pytest.mark.parametrize("before", [OWN, OLDER], ids=["starter", "older"])
def test_comments_are_kept(before):
    text = edited(before, CHANGES)
    assert [line for line in before.splitlines() if "# " in line and line[line.index("# ") :] not in text] == []


@pytest.mark.parametrize(
    ("place", "value", "old", "new"),
    [
        (("complaint_days",), 3, "complaint_days: 10", "complaint_days: 3"),
        (("amount", "large_amount", "USD"), 500, "USD: 20000", "USD: 500"),
        (("wording", "en", "closing"), "no", "If you have any other questions, please let us know.", "'no'"),
    ],
)
def test_no_other_line_is_touched(place, value, old, new):
    assert edited(STARTER, {place: value}) == STARTER.replace(old, new)


def test_the_comment_after_a_list_stays_after_it():
    last = "  - {id: medical, when: {intent: medical_advice}, then: escalate}\n"
    text = STARTER.replace(last, "  - id: mine\n    when: {topic: trouble}\n    then: staff\n")
    text = edited(text, {("then", "trouble", "staff"): False, ("then", "claimed_promise", "urgent"): True})
    assert "then: urgent\n\n# These apply to staff's own words" in text and "mine" not in text


def test_an_alias_does_not_carry_a_change_to_another_place():
    text = STARTER[: STARTER.index("  ru:\n")].replace("  en:\n", "  en: &words\n") + "  ru: *words\n"
    wording = parse_policy(edited(text, {("wording", "en", "openings", "thanks"): "Thanks."})).wording
    assert (wording.en.openings.thanks, wording.ru) == ("Thanks.", parse_policy(text).wording.ru)


def test_a_risk_that_no_rule_named_keeps_the_handling_that_the_form_showed():
    assert "serious:" not in OLDER and "risk:" not in OLDER
    policy = parse_policy(edited(OLDER, {("risk", "fraud", "urgent"): False}))
    assert [(rule.id, rule.then) for rule in policy.all_rules if rule.when.risk == "fraud"] == [("fraud", "escalate")]


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("topics", "trouble"), ["*"], "needs a letter"),
        (("wording", "en", "emergency_number"), "none", "phone number"),
        (("risk", "legal", "escalate"), False, "at least one"),
        (("wording", "en", "serious", "scam"), "Call 555.", "digits"),
        (("wording", "en", "closing"), "", "characters"),
        (("wording", "ru", "emergency"), "Звоните врачу.", "{number}"),
    ],
)
def test_a_wrong_value_is_named(place, value, cause):
    with pytest.raises(InputError, match=cause):
        edited(STARTER, {place: value})


def test_only_an_admin_publishes(make_office):
    office = make_office(None)
    with pytest.raises(RefusedError):
        office.workspace.policy_form.publish(office.approver, [(("single_signer",), True)])


def test_a_colleagues_change_to_the_same_field_is_not_overwritten(make_office):
    office = make_office(None)
    form, seen = office.workspace.policy_form, office.workspace.policies.active_version()
    form.publish(office.admin, [(("complaint_days",), 3)], seen)
    with pytest.raises(ConflictError):
        form.publish(office.admin, [(("complaint_days",), 4)], seen)
    form.publish(office.admin, [(("single_signer",), True)], seen)
    policy = office.workspace.policies.active()
    assert (policy.complaint_days, policy.single_signer) == (3, True)
