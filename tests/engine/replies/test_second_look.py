from itertools import pairwise

import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.privacy import purge
from engine.replies import risk
from engine.replies.risk import URGENT
from engine.replies.second_look import Tally, is_drawn, total
from engine.replies.workflow import OPEN
from tests.support.changed import HOURS, released, sample_all


def test_the_queue_is_ranked_by_urgency_then_risk_then_waiting_time(office):
    plain, later = office.draft(HOURS), office.draft(HOURS)
    worded = office.draft(HOURS)
    office.replies.edit(office.drafter, worded.id, worded.text + "\nthe side door by the garden is open as well")
    complaint = office.draft("This is unacceptable. " + HOURS)
    legal = office.draft("My lawyer will sue you. " + HOURS)
    urgent = office.draft("My card was stolen")
    rows = office.replies.listing(office.drafter, OPEN)
    assert [row.id for row in rows] == [each.id for each in (urgent, legal, complaint, worded, plain, later)]
    assert [row.priority >= URGENT for row in rows] == [True] + [False] * 5
    reply = office.replies.cases.get(plain.id).data
    assert risk.priority(reply, risk.WEIGHTS) < URGENT < risk.priority(reply.but(alarm="emergency"), ())


def drawn_turns(secret, percent, turns):
    drawn = []
    for turn in range(turns):
        passed = turn - (drawn[-1] + 1 if drawn else 0)
        drawn += [turn] * is_drawn(secret, "ann", turn, percent, passed=passed, reached=bool(drawn))
    return drawn


def test_the_sample_keeps_its_rate_reaches_every_stratum_and_leaves_no_safe_turn():
    drawn = drawn_turns(b"key", 5, 10_000)
    gaps = {after - before for before, after in pairwise(drawn)}
    assert 450 < len(drawn) < 600 and (min(gaps), max(gaps)) == (1, 60)
    assert {drawn_turns(bytes([key]), 1, 3)[0] for key in range(40)} == {0, 1, 2}
    assert drawn_turns(b"other", 5, 500) != drawn_turns(b"key", 5, 500)
    assert drawn_turns(b"key", 0, 500) == []


def test_each_person_is_reached_at_the_usual_rate(office):
    for by in (office.drafter, office.admin):
        for _ in range(3):
            released(office, by=by)
    assert {look.drafter for look in office.workspace.second_looks.waiting(office.approver)} == {"drafter", "admin"}


def test_another_approver_signs_a_second_look_and_erasure_takes_the_note(office):
    workspace, looks = office.workspace, office.workspace.second_looks
    sample_all(office)
    own, other = released(office, by=office.admin), released(office)
    twice = office.draft(HOURS)
    office.replies.edit(office.drafter, twice.id, twice.text + "\nwe will waive the fee")
    assert office.replies.approve(office.approver, twice.id).signature.meaning == "approved"
    assert [look.case for look in looks.waiting(office.approver)] == [own, other]
    assert [looks.count(by) for by in (office.approver, office.admin, office.drafter)] == [2, 1, 0]

    for by, case, note, error in (
        (office.admin, own, None, RefusedError),
        (office.drafter, own, None, RefusedError),
        (office.approver, twice.id, None, ConflictError),
        (office.approver, own, " ", InputError),
        (office.approver, own, "x" * 2001, InputError),
    ):
        with pytest.raises(error):
            looks.decide(by, case, problem=note)
    looks.decide(office.approver, own)
    looks.decide(office.admin, other, problem="Mrs Quill asked about Christmas")
    with pytest.raises(ConflictError):
        looks.decide(office.approver, other)

    record = workspace.audit_log.records(case=other)[0]
    assert (record.step, record.verdict) == ("second_look", "problem") and record.signature
    assert b"Quill" not in record.line() and workspace.audit_log.verify().ok
    assert total(looks.strata(office.admin)) == Tally(released=2, looked=2, wrong=1)
    assert [look.note for look in looks.problems(office.approver)] == ["Mrs Quill asked about Christmas"]
    case = office.replies.cases.get(other)
    (held,) = workspace.access.dossier(office.admin, workspace.contacts.filing(office.admin, other).customer_id).cases
    assert "Christmas" in held.second_look
    with workspace.store.transaction() as db:
        purge.remove(db, [case.number], [])
    assert looks.problems(office.approver) == [] and db["second_looks"].count == 1
