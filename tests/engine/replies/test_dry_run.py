from threading import Event

import pytest

from engine.replies.dry_run import rehearse
from models.errors import ModelFaultError


def everything_stored(workspace):
    db = workspace.store.db
    return {name: db.execute(f'SELECT * FROM "{name}"').fetchall() for name in db.table_names()}


def real_case(office, text, **fields):
    office.draft(text, **fields)
    cases = office.replies.cases
    return cases.get(f"R-{sum(cases.counts().values())}")


@pytest.mark.parametrize(
    "text",
    [
        "What are your opening hours?\n\nNora Whitlock",
        "How much is a replacement card? My lawyer wants to know.",
        "Do you sell boats?",
        "I have crushing chest pain and cannot breathe.",
    ],
)
def test_a_rehearsal_ends_exactly_as_the_real_case_does(office, text):
    case = real_case(office, text)
    assert rehearse(office.replies.context, case.data.afresh()) == (case.state, case.reasons, case.data)


def test_a_rehearsal_leaves_no_case_record_or_customer(office):
    reply = real_case(office, "What are your opening hours?").data
    reply = reply.afresh(message=reply.message.but(sender="nora@mail.example"))
    before = everything_stored(office.workspace)
    assert rehearse(office.replies.context, reply).state == "ready"
    assert rehearse(office.replies.context, reply, state="approved").state == "approved"
    assert everything_stored(office.workspace) == before
    assert office.outbox() == []


def test_a_fault_or_a_cancellation_ends_with_staff(office):
    reply, cancel = real_case(office, "What are your opening hours?").data.afresh(), Event()
    office.model.fault = ModelFaultError("Broken.")
    assert rehearse(office.replies.context, reply)[:2] == ("needs_staff", ("model_fault",))
    cancel.set()
    assert rehearse(office.replies.context, reply, cancel)[:2] == ("needs_staff", ("cancelled",))
