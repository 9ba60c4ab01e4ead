from threading import Event

import pytest

from engine.core.workflow.module import Replay
from engine.formats.message import Message
from engine.replies import analysis
from engine.replies import replay as replaying
from engine.replies.data import Mark
from models.catalogue import QUICK_DRAFT
from models.errors import ModelFaultError
from tests.support.changed import HOURS, later_hours
from tests.support.office import ODD_QUESTION, send_as

SAME = Replay("identical", "replay_same_draft")


def replay(office, case, cancel=None):
    return office.workspace.explanations.replay(office.admin, case, cancel)


def test_staffs_edits_and_later_versions_do_not_count_and_the_case_is_left_alone(office):
    case = send_as(office, f"{HOURS} Thanks, Maria Gonzalez", words="Hello,\n\nCome any weekday.").id
    office.workspace.knowledge.publish(office.admin, later_hours(office.workspace))
    before, length = office.replies.cases.get(case), office.workspace.log_reader.length()
    assert replay(office, case.lower()) == SAME
    assert office.replies.cases.get(case) == before and len(office.outbox()) == 1
    assert (office.workspace.log_reader.length(), office.steps(case)[-1]) == (length + 1, ("replay", "identical"))


def test_it_follows_each_thing_that_staff_can_ask_for(office):
    replies, by, text = office.replies, office.drafter, f"{HOURS} Thanks, Maria Gonzalez"
    case, name = office.draft(text).id, text.index("Maria")
    office.model.answer = {"sentence": "Thank you for asking about our opening hours."}
    for act in (
        lambda: replies.mark(by, case, Mark(start=name, end=len(text), hide=False)),
        lambda: replies.mark(by, case, Mark(start=name, end=name + 5, hide=True)),
        lambda: replies.reword(by, case, "tailored"),
        lambda: replies.choose_entry(by, case, "address", add=True),
        lambda: replies.choose_entry(by, case, "card-delivery"),
        lambda: replies.from_note(by, case, "left at reception, bring the blue folder"),
        lambda: office.workspace.knowledge.publish(office.admin, later_hours(office.workspace)),
        lambda: replies.redraft(by, case),
    ):
        act()
        assert replay(office, case) == SAME, office.steps(case)[-6:]


def test_a_case_with_no_draft_replays_the_decision(office):
    case = send_as(office, ODD_QUESTION, words="Hello,\n\nThe courier has been.").id
    assert replay(office, case) == Replay("identical", "replay_same_decision")
    waiting = office.replies.receive(office.drafter, Message(text=HOURS)).case
    assert replay(office, waiting) == Replay("unavailable", "replay_no_draft")


def test_a_holding_reply_and_what_follows_it(make_office):
    office = make_office("clinic-en")
    case = office.draft("I have a fever. Should I double my dose of ibuprofen?").id
    assert replay(office, case) == SAME
    office.replies.approve(office.drafter, case)
    assert replay(office, case) == SAME
    office.replies.redraft(office.admin, case)
    assert replay(office, case) == Replay("identical", "replay_same_decision")
    office.replies.choose_entry(office.admin, case, "address")
    assert replay(office, case) == SAME
    office.replies.not_medical(office.admin, case)
    assert replay(office, case).result == "identical"


def test_a_difference_is_named_by_its_stage(office, monkeypatch):
    case = office.draft(f"{HOURS} Thanks, Maria Gonzalez").id
    office.model.fingerprint = {"llama_cpp": "another"}
    assert replay(office, case) == Replay("identical", "replay_same_on_other_build")
    monkeypatch.setattr("engine.replies.composing.answer", lambda *_: [[]])
    assert replay(office, case) == Replay("different", "replay_other_build")
    office.model.fingerprint = {}
    for target, value, reason in (
        ("engine.replies.composing.answer", lambda *_: [[]], "replay_other_words"),
        ("engine.replies.judge.prompts.SAME", "Sort.", "replay_other_prompt"),
        ("engine.replies.retrieving.lead", lambda *_: (0, 0), "replay_other_search"),
        ("engine.replies.screening.matches", lambda *_: True, "replay_other_policy"),
        (f"{analysis.__name__}.detect", lambda *_: [], "replay_other_hiding"),
    ):
        monkeypatch.setattr(target, value)
        assert replay(office, case) == Replay("different", reason)


def test_faults_then_and_now_are_not_differences(office, monkeypatch):
    good, cancel = office.draft(HOURS).id, Event()
    office.model.fault = ModelFaultError("The model stopped.")
    assert replay(office, good) == Replay("unavailable", "replay_failed")
    bad, office.model.fault = office.draft(HOURS).id, None
    assert replay(office, bad) == Replay("unavailable", "replay_was_stopped")
    cancel.set()
    assert replay(office, good, cancel) == Replay("unavailable", "replay_cancelled")
    office.workspace.runtime.missing = lambda name: [QUICK_DRAFT]
    assert replay(office, good) == Replay("unavailable", "replay_model_missing")
    monkeypatch.setattr(replaying, "SEARCH_SHA256", "newer")
    assert replay(office, good) == Replay("unavailable", "replay_model_retired")


def test_erasure_takes_the_case_and_the_searches_that_learned_from_it(office):
    earlier = office.draft(HOURS).id
    teacher = send_as(office, ODD_QUESTION, entry="address", sender="anna@example.org")
    office.workspace.learning.accept(office.admin, teacher.id)
    pupil = office.draft(HOURS).id
    assert [replay(office, case) for case in (earlier, teacher.id, pupil)] == [SAME] * 3
    office.workspace.erasure.erase(office.admin, teacher.customer_id)
    reasons = [replay(office, case).reason for case in (earlier, teacher.id, pupil)]
    assert reasons == ["replay_same_draft", "replay_erased", "replay_example_erased"]


def test_a_withdrawal_keeps_the_message_from_the_models(office):
    view = send_as(office, HOURS, sender="anna@example.org")
    office.workspace.consents.withdraw(office.admin, view.customer_id)
    asked = len(office.model.requests)
    assert replay(office, view.id) == Replay("unavailable", "replay_no_consent")
    assert len(office.model.requests) == asked


@pytest.mark.parametrize("wording", ["approved", "tailored"])
def test_the_real_model_repeats_itself_after_other_work(make_office, wording):
    office = make_office(real=True)
    case = office.replies.receive(office.drafter, Message(text="When will my card arrive?"), wording=wording).case
    office.replies.run(office.drafter, case)
    view = office.replies.choose_entry(office.drafter, case, "card-delivery")
    assert bool(view.generated_tokens) == (wording == "tailored")
    office.draft(HOURS)
    assert replay(office, case) == SAME
