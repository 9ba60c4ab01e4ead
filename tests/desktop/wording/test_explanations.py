from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from desktop.wording import explanations as words
from desktop.wording.catalog import set_language
from engine.base.errors import InputError, RefusedError
from engine.base.person import Role
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Outcome
from engine.core.workflow.module import Replay, Workflows
from engine.proof.explaining import Explanations
from tests.support.changed import HOURS, later_hours
from tests.support.office import PASSWORD, send_as

LOAN = "What is the monthly payment on a loan of $7,350 over 24 months? Thanks, Maria Gonzalez"


def said(found):
    set_language("en")
    return {section.key: "\n".join(section.lines) for section in words.sections(found)}


def person(office, role):
    office.workspace.users.add(office.admin, f"only-{role}", PASSWORD, [role])
    return office.workspace.users.authenticate(f"only-{role}", PASSWORD)


def test_it_gives_the_grounds_of_that_day_even_after_erasure(office):
    view = send_as(office, f"{HOURS} This is unacceptable.", entry="opening-hours", sender="anna@example.org")
    office.workspace.knowledge.publish(office.admin, later_hours(office.workspace))
    told = said(office.workspace.explanations.explain(office.drafter, view.id))
    assert view.entry.answer in told["entry"] and "changed or removed since" in told["entry"]
    assert "Rule “complaint”: the message is a complaint, so a second person must sign." in told["policy"]
    assert "Read as serious: the message is a complaint." in told["policy"]
    assert told["search"].startswith(f"1. {view.entry.title}: ") and "the model's check" in told["search"]
    assert "smollm2-135m" in told["model"] and "whether an entry answers" in told["model"]
    assert "exactly as it stands" in told["summary"]
    assert "Reply signed · signed by approver · Approved by a second person" in told["people"]
    office.workspace.erasure.erase(office.admin, view.customer_id)
    after = said(office.workspace.explanations.explain(office.drafter, view.id))
    assert "was erased" in after["summary"]
    assert all(after[key] == told[key] for key in ("entry", "policy", "search", "model"))
    with pytest.raises(InputError, match="no text"):
        office.workspace.explanations.reveal(office.admin, view.id, "audit")


def test_the_customers_words_and_figures_need_a_recorded_reveal(office):
    explaining, auditor = office.workspace.explanations, person(office, Role.AUDITOR)
    case = office.replies.choose_entry(office.drafter, office.draft(LOAN).id, "personal-loan").id
    plain = explaining.explain(auditor, case)
    assert "payment on a loan" in said(plain)["model"]
    assert not any(private in repr(plain) + repr(said(plain)) for private in ("Gonzalez", "7,350"))
    with pytest.raises(RefusedError):
        explaining.reveal(person(office, Role.ADMIN), case, "audit")
    with pytest.raises(InputError):
        explaining.reveal(auditor, case, "Maria asked")
    assert office.workspace.audit_log.records(step="reveal") == []
    told = said(explaining.reveal(auditor, case, "complaint"))
    assert told["message"] == LOAN and "7,350" in told["working"] and "[PERSON_1]" in told["model_text"]
    (record,) = office.workspace.audit_log.records(step="reveal")
    assert (record.actor, record.case, record.details) == (auditor.name, case, {"purpose": "complaint"})
    assert record.signature and office.workspace.audit_log.verify().ok


def test_another_workflow_plugs_in_or_gets_its_peoples_acts_alone(office):
    @dataclass
    class Matched:
        records: int

    workspace, replies = office.workspace, office.replies.cases
    cases = Cases(workspace.store, workspace.audit_log, replace(replies.workflow, name="other", prefix="X"))
    data = replies.get(office.draft(HOURS).id).data
    case = cases.open(office.drafter, "intake", Outcome("ready", data, "done")).id
    assert list(said(workspace.explanations.explain(office.admin, case))) == ["people"]
    assert workspace.explanations.replay(office.admin, case) == Replay("unavailable", "replay_not_offered")
    words.explanation_sections.register(
        Matched, lambda facts, found: [words.section("match", "Match", [str(facts.records)])]
    )
    member = SimpleNamespace(workflow=cases.workflow, cases=cases, facts=lambda _, got: Matched(len(got)), replay=None)
    member.followers = [Role.ADMIN]
    own = Explanations(workspace.core, Workflows(workspace.core, [member]))
    assert said(own.explain(office.admin, case))["match"] == "2"
