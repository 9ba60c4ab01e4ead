from datetime import UTC, date, datetime, timedelta

import pytest

from engine.base.errors import ConflictError, RefusedError
from engine.base.values import now, today
from tests.support.office import send_as

BONUS, HOURS = "Is there a bonus for new customers?", "What are your opening hours?"


def work(office):
    office.workspace.audit_log.record("system", "note", "done")


def state(office):
    doubt = office.workspace.calendar.doubt(office.drafter)
    return doubt and ("behind" if doubt.behind else "ahead")


@pytest.fixture
def bare(make_office):
    return make_office(None)


@pytest.mark.parametrize(
    ("step", "expected"),
    [({"minutes": -5}, None), ({"days": 13}, None), ({"hours": -1}, "behind"), ({"days": 28}, "ahead")],
)
def test_what_is_doubted(bare, clock, step, expected):
    clock.move(**step)
    assert state(bare) == expected and len(bare.workspace.notices.waiting(bare.drafter)) == bool(expected)


@pytest.mark.parametrize("days", [-2, -9000, 30, 9000])
def test_work_under_a_wrong_clock_does_not_make_it_right_but_correcting_it_does(bare, clock, days):
    clock.move(days=days)
    for _ in range(6):
        work(bare)
        clock.move(hours=16)
        assert state(bare)
    clock.move(days=-days)
    assert not state(bare)
    work(bare)
    assert not state(bare)


def test_a_person_confirms_the_day_that_the_clock_shows(bare, clock):
    clock.move(days=20)
    with pytest.raises(ConflictError, match="Correct the clock"):
        bare.workspace.calendar.confirm(bare.drafter, today() - timedelta(days=20))
    bare.workspace.calendar.confirm(bare.drafter, today())
    (record,) = bare.workspace.audit_log.records(step="clock_confirm")
    assert not state(bare) and record.signature and record.verdict == "ahead"


def test_an_offer_that_may_have_lapsed_waits_and_other_replies_go(office, clock):
    clock.move(seconds=(datetime(2025, 11, 15, tzinfo=UTC) - now()).total_seconds())
    offer = office.draft(BONUS)
    assert offer.entry.valid_until == date(2025, 12, 31) and send_as(office, HOURS)
    with pytest.raises(RefusedError, match="clock"):
        office.replies.approve(office.approver, offer.id)
    office.workspace.calendar.confirm(office.drafter, today())
    assert office.replies.approve(office.approver, offer.id).state == "sent"


def test_nothing_expires_by_a_clock_that_jumped(office, clock):
    workspace, case = office.workspace, send_as(office, HOURS)
    old = workspace.backups.make(office.admin).path
    clock.move(days=4000)
    workspace.keep_house()
    workspace.backups.make(office.admin)
    with pytest.raises(RefusedError, match="clock"):
        workspace.retention.sweep(office.admin)
    assert old.exists() and not office.replies.cases.is_erased(case.id)
    workspace.calendar.confirm(office.admin, today())
    workspace.backups.make(office.admin)
    assert workspace.retention.sweep(office.admin).cases == (case.id,) and not old.exists()


def test_what_was_done_under_a_slow_clock_is_not_old_once_it_is_corrected(office, clock):
    workspace = office.workspace
    clock.move(days=-4000)
    send_as(office, HOURS)
    slow = workspace.backups.make(office.admin).path
    clock.move(days=4001)
    workspace.backups.make(office.admin)
    assert slow.exists() and not workspace.retention.due(office.admin).cases


@pytest.mark.parametrize("days", [-2, 400])
def test_consents_follow_the_log_and_not_the_clock(bare, clock, days):
    consents, subject = bare.workspace.consents, bare.workspace.register.identify(["kim@example.org"])
    consents.record(bare.drafter, subject, "replies", "form 7")
    clock.move(days=days)
    consents.withdraw(bare.drafter, subject)
    with pytest.raises(RefusedError):
        consents.record(bare.drafter, subject, "replies", "form 8")
    clock.move(days=-days)
    assert consents.obstacle(subject, "contract", today()) == "consent_withdrawn"
    consents.record(bare.drafter, subject, "replies", "form 9")
    assert not consents.obstacle(subject, "consent", today())


def test_a_day_that_was_wrongly_ahead_does_not_put_off_the_deadline_of_a_withdrawal(bare, clock):
    subject = bare.workspace.register.identify(["kim@example.org"])
    clock.move(days=10)
    work(bare)
    clock.move(days=-10)
    assert bare.workspace.consents.withdraw(bare.drafter, subject).day == today()


@pytest.mark.parametrize(("days", "stays"), [(30, False), (400, True)])
def test_a_reply_leaves_the_outbox_after_a_closure_but_not_after_a_leap(office, clock, days, stays):
    send_as(office, HOURS)
    clock.move(days=days)
    office.workspace.keep_house()
    assert bool(office.outbox()) == stays


@pytest.mark.parametrize(
    ("days", "first", "last", "goes"),
    [(30, -1, 40, True), (30, 10, 40, False), (30, -1, 20, False), (-2, -9, 40, False), (-2, -9, None, True)],
)
def test_a_term_that_holds_by_either_clock_does_not_wait(bare, clock, days, first, last, goes):
    term = [offset and today() + timedelta(days=offset) for offset in (first, last)]
    clock.move(days=days)
    assert bare.workspace.calendar.doubt(bare.drafter).falls_in(*term) == goes
