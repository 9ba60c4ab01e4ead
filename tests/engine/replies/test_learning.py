import gc
import weakref

import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.knowledge.bases import Memo
from engine.replies.data import Mark
from engine.replies.retrieving import find_entries
from tests.support.office import ODD_QUESTION, PASSWORD, send_as
from tests.support.workspaces import unlock_workspace

LETTER = f"Hello, this is Maria Lopez.\n{ODD_QUESTION}\nKind regards, Maria"


@pytest.fixture
def corrected(office):
    return send_as(office, LETTER, "card-replacement", sender="maria@example.com")


def searched_again(workspace, view):
    reply = workspace.replies.cases.get(view.id).data
    return find_entries(workspace.replies.context, reply) == reply.retrieval


def test_an_accepted_correction_is_found_and_each_case_keeps_what_it_pinned(office, corrected):
    workspace, learning = office.workspace, office.workspace.learning
    send_as(office, "What are your opening hours?")
    (proposal,) = learning.proposals(office.admin)
    assert (proposal.case, proposal.question, proposal.entry) == (corrected.id, ODD_QUESTION, "card-replacement")
    assert "Maria" not in proposal.message

    before = office.draft(ODD_QUESTION)
    learning.accept(office.admin, corrected.id)
    during = office.draft(ODD_QUESTION)
    assert [each.question for each in learning.examples(office.admin)] == [ODD_QUESTION]
    learning.retire(office.admin, corrected.id)
    after = office.draft(ODD_QUESTION)

    assert [view.entry and view.entry.id for view in (before, during, after)] == [None, "card-replacement", None]
    assert "courier" not in during.text
    assert all(searched_again(workspace, view) for view in (before, during, after))
    assert learning.proposals(office.admin) == learning.examples(office.admin) == []
    retired, accepted = workspace.audit_log.records(step="example")
    assert retired.signature and accepted.signature and b"courier" not in accepted.line()
    assert workspace.audit_log.records(case=during.id)[0].fingerprints["learned"] == f"1@{accepted.seq}"


def test_erasure_takes_the_example_from_the_store_and_from_another_process(office, corrected):
    workspace = office.workspace
    workspace.learning.accept(office.admin, corrected.id)
    assert [case.example for case in workspace.access.dossier(office.admin, corrected.customer_id).cases] == [
        ODD_QUESTION
    ]
    own_keys = workspace.knowledge.vectors(ODD_QUESTION).keys()
    taught = office.draft(ODD_QUESTION)
    pins = workspace.replies.cases.get(taught.id).data.pins
    other = unlock_workspace(workspace.home, "admin", PASSWORD, workspace.runtime)
    try:
        assert searched_again(other, taught) and other.knowledge.intact(pins.learned)
        here, there = (weakref.ref(each.knowledge.index(pins.kb, pins.learned)) for each in (workspace, other))
        assert own_keys and own_keys.isdisjoint(Memo(workspace.store))
        workspace.erasure.erase(office.admin, corrected.customer_id)
        assert not searched_again(other, taught) and not other.knowledge.intact(pins.learned)
        gc.collect()
        assert here() is None and there() is None
    finally:
        other.close()
    assert workspace.store.db["learned_examples"].count == workspace.store.db["learned_vectors"].count == 0
    assert office.draft(ODD_QUESTION).entry is None


def test_a_question_must_be_impersonal_new_and_plain(office):
    learning, text = office.workspace.learning, f"{ODD_QUESTION} It is for the bluebell project."
    case, start = office.draft(text).id, text.index("bluebell")
    office.replies.mark(office.drafter, case, Mark(start=start, end=start + 8, hide=True))
    office.replies.choose_entry(office.drafter, case, "card-replacement")
    office.replies.approve(office.admin, case)
    for question, why in {
        "Where is the card of John Smith?": "personal data",
        "Can you post it and ring +44 7700 900123?": "personal data",
        "Where is the Bluebell card?": "personal data",
        "Where is the card of [PERSON_1]?": "tokens",
        "I have diabetes, so can you post the card?": "health",
        "Где моя карта?": "language",
        office.workspace.knowledge.active().entries["address"].questions[0].lower(): "already has",
        " ?": "as a customer",
        "why " * 100: "300",
        "Where\x00?": "plain text",
    }.items():
        with pytest.raises(InputError, match=why):
            learning.accept(office.admin, case, question)
    assert not office.workspace.audit_log.records(step="example")
    assert learning.accept(office.admin, case, " Has my order\nbeen posted? ").question == "Has my order been posted?"


def test_a_review_is_an_admins_and_happens_once(office, corrected):
    learning = office.workspace.learning
    for act in (learning.accept, learning.decline, learning.retire, lambda by, _: learning.proposals(by)):
        with pytest.raises(RefusedError):
            act(office.approver, corrected.id)
    with pytest.raises(RefusedError, match="no correction"):
        learning.accept(office.admin, office.draft(ODD_QUESTION).id)
    learning.decline(office.admin, corrected.id)
    with pytest.raises(ConflictError):
        learning.accept(office.admin, corrected.id)
    assert learning.proposals(office.admin) == [] and office.workspace.knowledge.learned().count == 0


def test_nothing_is_learned_from_a_customer_who_withdrew(office, corrected):
    office.workspace.consents.withdraw(office.admin, corrected.customer_id)
    assert office.workspace.learning.proposals(office.admin) == []
    with pytest.raises(RefusedError):
        office.workspace.learning.accept(office.admin, corrected.id)
