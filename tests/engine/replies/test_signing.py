"""Promise 6: a signature is for this exact content, and a second signer is a second person."""

from datetime import date

import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.core.audit_log import keyed_hash
from engine.demo.office import STORIES
from engine.policy.rules import starter_policy
from engine.replies import service

HOURS = "What are your opening hours?"


def test_an_edit_voids_what_the_approver_read(make_office):
    office = make_office(real=True)
    read = office.draft(STORIES["en"])
    edited = office.replies.edit(office.drafter, read.id, read.text + "\nDo call in.")
    with pytest.raises(ConflictError, match="edited after you read it"):
        office.replies.approve(office.approver, read.id, seen=read.content)
    assert office.outbox() == []
    office.replies.approve(office.approver, read.id, seen=edited.content)
    (record,) = office.workspace.audit_log.records(case=read.id, step="approve")
    case = office.replies.cases.get(read.id)
    assert record.signature and record.actor == "approver"
    assert record.texts["content"] == keyed_hash(case.key, f"\n\n{edited.text}")
    with pytest.raises(ConflictError):
        office.replies.edit(office.drafter, read.id, "Too late.")


def test_neither_creator_nor_editor_can_sign_second(office):
    view = office.draft(STORIES["en"], by=office.admin)
    office.replies.edit(office.approver, view.id, view.text + "\nDo call in.")
    for person in (office.admin, office.approver):
        with pytest.raises(RefusedError, match="another person must sign"):
            office.replies.approve(person, view.id)
    with pytest.raises(RefusedError, match="approver"):
        office.replies.approve(office.drafter, view.id)
    assert office.outbox() == []


def test_a_single_signer_is_recorded_as_self_signed(office):
    view = office.draft(STORIES["en"], by=office.admin)
    policy = starter_policy().replace("single_signer: false", "single_signer: true")
    office.workspace.policies.publish(office.admin, policy)
    assert office.replies.approve(office.admin, view.id).state == "sent"
    assert ("approve", "self_signed") in office.steps(view.id)


def test_a_drafter_releases_a_ready_reply(office):
    view = office.draft(HOURS)
    assert (view.state, view.reasons) == ("ready", ())
    assert office.replies.approve(office.drafter, view.id).signature.meaning == "released"


def test_the_clipboard_leaves_no_file(office):
    view = office.replies.approve(office.drafter, office.draft(HOURS).id, via="clipboard")
    assert (view.state, view.file, office.outbox()) == ("sent", None, [])


def test_a_rejection_goes_back_with_its_reason_and_returns_to_an_approver(office):
    view = office.draft(HOURS)
    with pytest.raises(InputError):
        office.replies.reject(office.approver, view.id, " ")
    rejected = office.replies.reject(office.approver, view.id, "Mention the holiday")
    assert (rejected.state, rejected.rejection.reason) == ("rejected", "Mention the holiday")
    with pytest.raises(ConflictError):
        office.replies.approve(office.drafter, view.id)
    assert office.replies.redraft(office.drafter, view.id).reasons == ("was_rejected",)
    assert all("holiday" not in repr(record) for record in office.workspace.audit_log.records())


def test_an_entry_that_expired_while_waiting_is_not_sent(office, monkeypatch):
    monkeypatch.setattr("engine.replies.context.today", lambda: date(2025, 12, 30))
    monkeypatch.setattr(service, "today", lambda: date(2025, 12, 30))
    view = office.replies.choose_entry(office.drafter, office.draft(HOURS).id, "welcome-bonus")
    monkeypatch.setattr(service, "today", lambda: date(2026, 1, 2))
    with pytest.raises(RefusedError, match="expired"):
        office.replies.approve(office.approver, view.id)


def test_an_auditor_cannot_read_or_release_cases(office):
    view = office.draft(HOURS)
    office.workspace.users.set_roles(office.admin, "drafter", ["auditor"])
    for act in (office.replies.view, office.replies.approve, office.replies.dismiss):
        with pytest.raises(RefusedError):
            act(office.drafter, view.id)


def test_drafting_again_does_not_undo_an_escalation(office):
    case = office.draft(f"{HOURS} I will take you to court over this.").id
    assert office.replies.choose_entry(office.drafter, case, "address").reasons == ("legal_threat",)
    assert office.replies.redraft(office.drafter, case).state == "awaiting_approval"


def test_a_reason_must_be_text(office):
    with pytest.raises(InputError):
        office.replies.reject(office.approver, office.draft(HOURS).id, "bad \udcff byte")
