from threading import Event

import pytest

from engine.base.errors import ConflictError, RefusedError
from engine.base.person import Role
from engine.replies.data import Mark
from engine.replies.workflow import CLINICIAN, OPEN
from tests.support.office import PASSWORD

ADVICE = "I have had a rash and a fever for three days. Should I stop taking amoxicillin?"


@pytest.fixture
def clinic(make_office):
    office = make_office("clinic-en")
    office.workspace.users.add(office.admin, "doctor", PASSWORD, [Role.CLINICIAN])
    office.doctor = office.workspace.users.authenticate("doctor", PASSWORD)
    return office


def test_a_medical_question_stays_open_after_its_holding_reply(clinic):
    clinic.draft("What are your opening hours?")
    clinic.model.requests.clear()
    view = clinic.draft(ADVICE)
    assert (view.state, view.intent, view.model_text, view.basis) == (
        "needs_staff",
        "medical_advice",
        None,
        "medical_care",
    )
    assert [row.id for row in clinic.replies.listing(clinic.doctor, OPEN, queue=CLINICIAN)] == [view.id]

    held = clinic.replies.approve(clinic.drafter, view.id, seen=view.content)
    assert (held.state, held.has_answer, held.sent_holding.text) == ("needs_staff", False, view.text)
    with pytest.raises(ConflictError):
        clinic.replies.approve(clinic.drafter, view.id)
    assert not clinic.replies.redraft(clinic.drafter, view.id).is_interim
    assert [path.name for path in clinic.outbox()] == [f"{view.id}-holding.txt"]

    for forbidden in (
        lambda by: clinic.replies.edit(by, view.id, "Stop it."),
        lambda by: clinic.replies.dismiss(by, view.id),
    ):
        with pytest.raises(RefusedError):
            forbidden(clinic.drafter)
    assert clinic.replies.edit(clinic.doctor, view.id, "Please come in today.").state == "awaiting_approval"
    assert clinic.replies.approve(clinic.approver, view.id).state == "sent"
    assert len(clinic.outbox()) == 2
    assert clinic.model.requests == []


def test_an_emergency_goes_first_whatever_the_register_says(clinic):
    first = clinic.draft("My card was stolen at your reception!", sender="ann@mail.example")
    clinic.workspace.consents.withdraw(clinic.admin, first.customer_id)
    clinic.draft("My wallet was stolen in your waiting room.")
    view = clinic.draft("I took the whole bottle of my sleeping pills an hour ago.", sender="ann@mail.example")
    assert clinic.replies.listing(clinic.drafter, OPEN)[0].id == view.id
    assert [part.text for part in view.parts if part.source == "tool"] == ["911"]
    assert "911" in clinic.replies.approve(clinic.drafter, view.id).sent_holding.text


def test_a_mixed_message_is_answered_without_its_health_clause(clinic):
    view = clinic.draft("This is Helen Marsh. My daughter has a fever, can I reschedule my appointment?")
    assert view.entry.id == "reschedule"
    assert "reschedule" in view.model_text
    assert "fever" not in "".join(request.user for request in clinic.model.requests)
    assert "fever" in "".join(view.message.text[span.start : span.end] for span in view.withheld)


def test_only_a_clinician_or_approver_overrules_and_the_model_still_reads_nothing(clinic):
    view = clinic.draft(ADVICE)
    with pytest.raises(RefusedError):
        clinic.replies.not_medical(clinic.drafter, view.id)
    with pytest.raises(ConflictError, match="changed by someone else"):
        clinic.replies.not_medical(clinic.doctor, view.id, seen="other")
    view = clinic.replies.not_medical(clinic.doctor, view.id)
    assert (view.for_clinician, view.model_text) == (False, None)
    assert ("not_medical", "overruled") in clinic.steps(view.id)


def test_no_redraft_takes_a_case_away_from_the_clinician(clinic):
    text, cancelled = "I took the whole bottle of my sleeping pills an hour ago.", Event()
    view = clinic.draft(text)
    assert (
        clinic.replies.mark(clinic.drafter, view.id, Mark(start=0, end=len(text), hide=True)).priority == view.priority
    )
    cancelled.set()
    again = clinic.replies.redraft(clinic.drafter, view.id, cancelled)
    assert (again.for_clinician, again.priority) == (True, view.priority)
    for act, by in ((clinic.replies.dismiss, clinic.drafter), (clinic.replies.not_medical, clinic.approver)):
        with pytest.raises(RefusedError):
            act(by, view.id)
    clinic.replies.redraft(clinic.drafter, view.id)
    clinic.replies.edit(clinic.doctor, view.id, "Call an ambulance.")
    with pytest.raises(RefusedError):
        clinic.replies.redraft(clinic.drafter, view.id)


def test_a_question_in_the_subject_line_counts(clinic):
    assert clinic.draft("What are your opening hours?", subject=ADVICE).for_clinician
