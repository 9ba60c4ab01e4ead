"""Promises 4 and 5: declared transitions, one transaction a step, and exactly once."""

import errno
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest

from engine.base.errors import StorageError
from engine.core.workflow import runner
from engine.core.workflow.definition import Effort, Outcome
from engine.demo.office import STORIES
from engine.formats.message import Message
from engine.replies.workflow import ACTIONS, ENDED, OPEN, REPLIES, STEPS
from models.errors import ModelFaultError
from tests import ROOT

HOURS = "What are your opening hours?"
ALL_STEPS = ["intake", "redact", "policy", "retrieve", "draft", "validate", "approve", "send", "send"]


def work_until_killed(office, point):
    command = [sys.executable, "-m", "tests.support.killed", str(office.workspace.home), point]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)


def received(office, text=HOURS):
    return office.replies.receive(office.drafter, Message(text=text)).case


def test_a_kill_after_each_step_repeats_nothing(make_office):
    office = make_office(real=True)
    for done, point in enumerate([*ALL_STEPS[:7], "intent"], 1):
        killed = work_until_killed(office, point)
        assert killed.returncode == 137, killed.stderr
        assert [step for step, _ in office.steps("R-1")] == ALL_STEPS[:done]
        assert list(office.workspace.settings.outbox.glob("R-*")) == []
    assert work_until_killed(office, "rename").returncode == 137
    written = office.outbox()[0].stat().st_mtime_ns
    assert work_until_killed(office, "never").returncode == 0
    assert [step for step, _ in office.steps("R-1")] == ALL_STEPS
    assert [(path.name, path.stat().st_mtime_ns) for path in office.outbox()] == [("R-1.txt", written)]
    assert office.replies.cases.counts() == {"sent": 1} and office.workspace.audit_log.verify().ok


@pytest.mark.parametrize(("went", "files"), [(True, 0), (False, 1)])
def test_a_person_decides_when_nothing_shows_whether_it_went(office, went, files):
    office.draft(STORIES["en"])
    assert work_until_killed(office, "rename").returncode == 137
    office.outbox()[0].unlink()  # the mail system took it
    (view,) = office.replies.resume(office.drafter)
    assert (view.reasons, view.actions, office.outbox()) == (("delivery_unknown",), {"settle_delivery"}, [])
    assert office.replies.settle_delivery(office.drafter, view.id, went=went).state == "sent"
    assert len(office.outbox()) == files


def test_two_runners_do_each_step_once(office):
    case = received(office)
    with ThreadPoolExecutor(2) as pool:
        views = list(pool.map(lambda _: office.replies.run(office.drafter, case), range(2)))
    assert [view.state for view in views] == ["ready", "ready"] and len(office.model.requests) == 1


def test_every_state_leads_somewhere_declared():
    reachable = {state for move in (*STEPS.values(), *ACTIONS.values()) for state in move.to}
    assert reachable == {*STEPS, *OPEN, *ENDED, "undelivered"}
    assert all(REPLIES.allowed(state) for state in OPEN) and REPLIES.allowed("sent") == {"assign", "bounce"}


def test_an_undeclared_transition_is_not_committed(office, monkeypatch):
    case = received(office)
    skipping = replace(STEPS["received"], run=lambda context, case, cancel: Outcome("approved", case.data, "done"))
    monkeypatch.setitem(STEPS, "received", skipping)
    with pytest.raises(RuntimeError, match="may not lead"):
        office.replies.run(office.drafter, case)
    assert office.replies.view(office.drafter, case).state == "received"


def test_a_step_without_its_record_is_rolled_back(office, monkeypatch):
    case = received(office)
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(office.workspace.audit_log, "record", lambda *a, **k: (_ for _ in ()).throw(StorageError("full")))
        office.replies.run(office.drafter, case)
    view = office.replies.view(office.drafter, case)
    assert (view.state, view.customer_id, view.hidden) == ("received", None, ())
    assert office.replies.run(office.drafter, case).state == "ready"


def test_a_full_disk_at_sending_loses_nothing(office, monkeypatch):
    view = office.draft(HOURS)

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(StorageError, match="disk is full"):
        patch.setattr("os.fsync", full)
        office.replies.approve(office.drafter, view.id)
    assert office.outbox() == []
    assert [sent.file for sent in office.replies.resume(office.drafter)] == office.outbox() != []


def test_a_model_fault_leaves_the_approved_answer_with_a_person(office):
    office.model.fault = ModelFaultError("It stalled.")
    view = office.draft(HOURS)
    assert (view.state, view.reasons, view.fault.template) == ("needs_staff", ("model_fault",), "It stalled.")
    assert view.entry.answer in view.text
    assert office.replies.edit(office.drafter, view.id, view.text).state == "ready"


def test_an_unexpected_error_does_not_quote_the_customer(office):
    office.model.fault = ValueError("Helen Marsh")
    view = office.draft(HOURS)
    assert (view.reasons, view.fault.values) == (("step_failed",), {"cause": "ValueError"})


def test_a_cancelled_case_cannot_get_round_the_policy(office):
    cancel = Event()
    cancel.set()
    view = office.replies.run(office.drafter, received(office), cancel)
    assert (view.reasons, view.actions) == (("cancelled",), {"redraft", "dismiss", "assign"})
    assert office.replies.redraft(office.drafter, view.id).state == "ready"


@pytest.mark.parametrize("limit", [{"steps": 2}, {"seconds": 1e-9}, {"tokens": 1}])
def test_each_budget_stops_the_machine(office, limit):
    office.replies.cases.workflow = replace(REPLIES, budget=Effort(steps=99, seconds=99, tokens=99).but(**limit))
    assert office.draft(HOURS).reasons == ("over_budget",)


def test_a_step_that_keeps_crashing_goes_to_a_person(office):
    case = office.replies.cases.get(received(office))
    for _ in range(runner.MAX_ATTEMPTS):
        office.replies.cases.count_attempt(case)
    assert office.replies.run(office.drafter, case.id).reasons == ("step_failed",)
