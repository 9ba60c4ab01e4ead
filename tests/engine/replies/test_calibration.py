import pytest

from engine.base.errors import RefusedError
from engine.core.calibration.curve import NEVER
from kb.content.base import from_entries
from models.catalogue import DEFAULT_DRAFT
from tests.support.office import ODD_QUESTION, send_as

HOURS = "What are your opening hours?"


def republish(office, without=""):
    base = office.workspace.knowledge.active()
    entries = [entry for entry in base.entries.values() if entry.id != without]
    office.workspace.knowledge.publish(office.admin, from_entries(base.title, "Revised.", entries))


def test_a_case_keeps_its_threshold_and_a_stale_one_stays_in_force(office):
    workspace, calibration = office.workspace, office.workspace.search_calibration
    before, measured = office.draft(HOURS), calibration.evidence(office.admin).measured
    assert measured.source == "examples" and measured.in_force.total > 100
    strict = measured.but(levels={"cautious": measured.in_force.but(threshold=NEVER)})
    calibration.thresholds.choose(office.admin, "cautious", strict)
    assert calibration.in_force(office.drafter).stale == ()
    assert workspace.replies.cases.get(before.id).data.pins.threshold is None

    republish(office)
    after = office.draft(HOURS)
    assert (before.state, after.state, after.reasons) == ("ready", "needs_staff", ("check_answer",))
    assert workspace.audit_log.records(case=after.id)[0].fingerprints["threshold"] == "1"
    workspace.settings.use_model(office.admin, DEFAULT_DRAFT)
    assert calibration.in_force(office.drafter).stale == ("kb", "model")

    assert calibration.choose(office.admin, "bold").version == 2
    assert calibration.in_force(office.drafter).stale == ()
    assert office.draft(HOURS).state == "ready"


def test_sent_cases_take_over_and_erasure_reaches_them(office, monkeypatch):
    monkeypatch.setattr("engine.replies.calibration.ENOUGH_CASES", 2)
    calibration = office.workspace.search_calibration

    searched = []

    def counts():
        evidence = calibration.evidence(office.admin, lambda *step: searched.append(step))
        return evidence.measured.source, evidence.confirmed, evidence.corrected, evidence.measured.in_force.total

    office.draft(HOURS)  # never sent, so never judged
    send_as(office, HOURS)
    send_as(office, HOURS, "address")
    send_as(office, HOURS, "complaints")
    by_hand = send_as(office, HOURS, words="Somebody is going to ring you about it.", sender="kim@example.com")
    assert counts() == ("cases", 1, 3, 4)
    assert searched == []

    office.workspace.erasure.erase(office.admin, by_hand.customer_id)
    assert counts() == ("cases", 1, 2, 3)
    republish(office, without="complaints")
    assert counts() == ("cases", 1, 1, 2) and searched[-1] == (3, 3)


def test_a_case_is_not_measured_against_its_own_lesson(office, monkeypatch):
    monkeypatch.setattr("engine.replies.calibration.ENOUGH_CASES", 1)
    office.workspace.learning.accept(office.admin, send_as(office, ODD_QUESTION, "address").id)
    republish(office)
    evidence = office.workspace.search_calibration.evidence(office.admin)
    assert (evidence.confirmed, evidence.corrected) == (0, 1)


def test_past_cases_are_measured_with_the_examples_in_use_today(office):
    learning, calibration = office.workspace.learning, office.workspace.search_calibration
    teacher = send_as(office, ODD_QUESTION, "address")
    send_as(office, ODD_QUESTION, "address")
    learning.accept(office.admin, teacher.id)
    assert calibration.evidence(office.admin).confirmed == 1
    learning.retire(office.admin, teacher.id)
    assert calibration.evidence(office.admin).confirmed == 0


def test_only_an_admin_measures_and_only_with_a_knowledge_base(make_office):
    office = make_office(None)
    for by, words in ((office.approver, "admin"), (office.admin, "knowledge base")):
        with pytest.raises(RefusedError, match=f"(?i){words}"):
            office.workspace.search_calibration.choose(by, "middle")
    with pytest.raises(RefusedError):
        office.workspace.search_calibration.choose(office.drafter, "default")
