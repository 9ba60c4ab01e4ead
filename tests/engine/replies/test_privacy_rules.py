from datetime import timedelta

import pytest

from engine.base.errors import InputError, RefusedError
from engine.base.values import today
from engine.policy.rules import starter_policy
from engine.replies.data import Mark

HOURS = "What are your opening hours?"
ANN = "ann@mail.example"


def publish(office, old, new):
    office.workspace.policies.publish(office.admin, starter_policy().replace(old, new))


def mark(office, view, words, hide):
    start = view.message.text.index(words)
    return office.replies.mark(office.drafter, view.id, Mark(start=start, end=start + len(words), hide=hide))


def test_a_withdrawal_stops_open_and_later_cases(office):
    view = office.draft(HOURS, sender=ANN)
    assert (view.state, view.basis) == ("ready", "contract")
    office.workspace.consents.withdraw(office.drafter, view.customer_id)
    assert office.replies.view(office.drafter, view.id).reasons == ("consent_withdrawn",)
    with pytest.raises(RefusedError):
        office.replies.approve(office.drafter, view.id)
    office.model.requests.clear()
    assert office.draft(HOURS, sender=ANN).state == "denied"
    assert office.replies.assign(office.drafter, office.draft("Hm.").id, view.customer_id).state == "denied"
    assert (office.model.requests, office.outbox()) == ([], [])


def test_the_basis_of_consent_needs_one_in_force_at_signing(office, monkeypatch):
    publish(office, "legal_basis: contract", "legal_basis: consent")
    view = office.draft(HOURS, sender=ANN)
    assert (view.state, view.reasons) == ("denied", ("no_consent",))
    office.workspace.consents.record(office.drafter, view.customer_id, "Replies", "Form 12", until=today())
    assert office.replies.redraft(office.drafter, view.id).state == "ready"
    monkeypatch.setattr("engine.replies.context.today", lambda: today() + timedelta(days=1))
    with pytest.raises(RefusedError, match="consent"):
        office.replies.approve(office.drafter, view.id)


def test_hiding_and_unhiding_redraft_and_are_recorded(office):
    view = office.draft(f"This is Helen Marsh from the blue house, yes the Blue House. {HOURS}")
    view = mark(office, view, " blue house", hide=True)
    assert view.model_text == f"This is [PERSON_1] from the [HIDDEN_1], yes the [HIDDEN_1]. {HOURS}"
    view = mark(office, view, "Mar", hide=False)
    assert view.model_text.startswith("This is Helen Marsh from the [HIDDEN_1]")
    assert office.replies.redraft(office.drafter, view.id).model_text == view.model_text
    records = [r for r in office.workspace.audit_log.records(case=view.id) if r.step in {"hide", "unhide"}]
    assert [(r.step, r.actor, r.personal_data) for r in records] == [
        ("unhide", "drafter", {"PERSON": 1}),
        ("hide", "drafter", {"HIDDEN": 1}),
    ]
    with pytest.raises(InputError):
        mark(office, view, "hours", hide=False)


def test_an_organisation_has_its_own_patterns_and_terms(office):
    with pytest.raises(InputError, match="regular expression"):
        publish(office, "patterns: {}", "patterns: {LOCKER: '('}")
    text = starter_policy().replace("patterns: {}", "patterns: {LOCKER: 'zz-[a-z]+'}")
    office.workspace.policies.publish(office.admin, text.replace("never_hide: []", "never_hide: [Helen Marsh]"))
    view = office.draft(f"Is Helen Marsh in? My box is zz-top. {HOURS}")
    assert view.model_text.startswith("Is Helen Marsh in? My box is [LOCKER_1].")


def test_a_withdrawal_follows_the_persons_address(office):
    view, other = office.draft(f"{HOURS} Call 202-555-0178.", sender=ANN), office.draft(HOURS)
    office.workspace.consents.withdraw(office.drafter, view.customer_id)
    assert office.draft(f"{HOURS} Call 202-555-0178 or write to {ANN}").state == "ready"
    office.replies.assign(office.drafter, view.id, other.customer_id)
    assert office.replies.redraft(office.drafter, view.id).state == "denied"
