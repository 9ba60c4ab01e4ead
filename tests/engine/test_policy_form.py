from decimal import Decimal

import pytest
import yaml

from engine.changes import policy_form
from engine.changes.policy_form import edited, fields
from engine.errors import InputError, RefusedError
from engine.replies.policy import parse_policy, starter_policy

STARTER = starter_policy()
CHANGES = {
    ("single_signer",): True,
    ("second_look_percent",): 0,
    ("privacy", "retention_days"): 30,
    ("topics", "legal"): ["no", "* суд*", "a: b # c", "12"],
    ("then", "complaint", "escalate"): False,
    ("then", "fraud", "escalate"): True,
    ("amount", "large_amount", "USD"): Decimal(500),
    ("wording", "ru", "emergency_number"): "0103",
    ("wording", "en", "holding"): "Wait: 'soon'.\n\n# Thank you",
}
OWN = STARTER.replace("patterns: {}", r"patterns: {CONTRACT: 'AB-\d{6}'}").replace("second_look_percent: 5", "")


@pytest.mark.parametrize(
    "text",
    [
        OWN,
        yaml.safe_dump(yaml.safe_load(OWN), default_flow_style=True),
        OWN.replace("  legal: [", "  legal: [&word claim, ").replace("money_words: [", "money_words: [*word, "),
    ],
    ids=["block", "flow", "anchors"],
)
def test_only_the_changed_fields_change(text):
    before, after = parse_policy(text), parse_policy(edited(text, CHANGES))
    assert fields(after) == fields(before) | CHANGES
    assert after.privacy == before.privacy.but(retention_days=30)
    assert (after.intents, after.wording.en.estimates) == (before.intents, before.wording.en.estimates)
    assert before.rules[-1] in after.rules


def test_comments_are_kept():
    text = edited(OWN, CHANGES)
    assert [line for line in OWN.splitlines() if "# " in line and line[line.index("# ") :] not in text] == []


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("topics", "legal"), ["*"], "needs a letter"),
        (("wording", "en", "emergency_number"), "none", "phone number"),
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
        policy_form.publish(office.workspace.changes, office.approver, {("single_signer",): True})
