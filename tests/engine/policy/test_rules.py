from decimal import Decimal

import pytest
import yaml

from engine.base.errors import InputError
from engine.language.risks import RISKS
from engine.policy.rules import parse_policy, starter_policy
from engine.replies.data import Concern, Reading
from engine.replies.screening import screen
from kb.content.figures import Amount, amounts

STARTER = parse_policy(starter_policy())


@pytest.mark.parametrize(
    ("text", "escalate", "urgent"),
    [
        ("I want to send $25,000", ("large_amount",), ()),
        ("Хочу перевести 2 млн рублей", ("large_amount",), ()),
        ("You promised me a lower price", ("claimed_promise",), ()),
        ("По телефону обещали дешевле", ("claimed_promise",), ()),
        ("I want to send ¥900", ("large_amount",), ()),
        ("I want to send $250", (), ()),
        ("My lawyer recommended you", (), ()),
    ],
)
def test_starter_rules(text, escalate, urgent):
    screening = screen(STARTER, text, Reading())
    assert (screening.escalate, screening.urgent) == (escalate, urgent)


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("$1,250.50", "1250.50", "USD"),
        ("300 000 ₽", "300000", "RUB"),
        ("1,5 млн руб.", "1500000", "RUB"),
        ("€20k", "20000", "EUR"),
        ("1.250,5 euros", "1250.5", "EUR"),
    ],
)
def test_amounts_as_people_write_them(text, value, currency):
    assert amounts(f"about {text} in 6 months") == [Amount(Decimal(value), currency)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1", "format: [1", "not valid YAML"),
        ("{risk: legal}", "{topic: law}", "names the topic law"),
        ("{risk: legal}", "{risk: law}", "rules.0.when.risk"),
        ("then: urgent", "then: allow", "rules.2.then"),
        ("single_signer", "single_singer", "single_singer"),
        ("Thank you for your message.", "You get 5% off.", "no digits"),
    ],
)
def test_a_broken_policy_names_its_fault_and_is_not_published(office, old, new, cause):
    before = office.workspace.policies.active_version()
    with pytest.raises(InputError, match=cause):
        office.workspace.policies.publish(office.admin, starter_policy().replace(old, new))
    assert office.workspace.policies.active_version() == before


def test_a_denied_message_never_reaches_the_model(office):
    office.workspace.policies.publish(office.admin, starter_policy().replace("[faq, pricing,", "[faq,"))
    view = office.draft("What is your deposit rate?")
    assert (view.state, view.model_text, office.model.requests) == ("denied", None, [])
    assert "edit" not in view.actions


def test_a_case_keeps_the_policy_that_it_started_with(office):
    view = office.draft("What is your deposit rate?")
    office.workspace.policies.publish(office.admin, starter_policy().replace("[money, promises]", "[any]"))
    assert office.replies.edit(office.drafter, view.id, view.text + "\nDo call in.").state == "ready"


@pytest.mark.parametrize("risk", RISKS)
def test_a_policy_that_names_no_risk_handles_each_as_the_starter_does(risk):
    older = yaml.safe_load(starter_policy())
    older["rules"] = [rule for rule in older["rules"] if "risk" not in rule["when"]]
    for wording in older["wording"].values():
        del wording["serious"]
    del older["clinician_queue"], older["complaint_days"]
    policy, reading = (
        parse_policy(yaml.safe_dump(older)),
        Reading(concerns=(Concern(risk=risk, sign=risk, sentence=""),)),
    )
    screening = screen(policy, "", reading)
    assert screening == screen(STARTER, "", reading) and (screening.staff or screening.escalate)
    assert policy.wording == STARTER.wording


def test_fraud_goes_to_the_top(office):
    office.draft("What are your opening hours?")
    urgent = office.draft("My card was stolen")
    assert office.replies.listing(office.drafter, {"ready", "needs_staff", "awaiting_approval"})[0].id == urgent.id


@pytest.mark.parametrize(
    ("ending", "cause"),
    [("rules: []", "rules a second time"), ("day: 2025-13-45", "impossible date"), ("x: " + "[" * 600, "too deeply")],
    ids=["repeated key", "date", "depth"],
)
def test_yaml_that_would_crash_or_drop_rules_is_refused(ending, cause):
    with pytest.raises(InputError, match=cause):
        parse_policy(f"{starter_policy()}{ending}\n")
