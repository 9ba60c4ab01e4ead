from threading import Event

import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.formats.message import Message
from engine.policy.change import key_of
from engine.policy.rules import starter_policy
from engine.quality.evaluation.golden import GoldenSet
from engine.replies import rollout
from models.catalogue import DEFAULT_DRAFT, QUICK_DRAFT
from models.errors import CancelledError
from tests.support.changed import GOLDEN, HARMLESS, HOURS, later_hours


@pytest.fixture
def gated(office):
    office.workspace.evaluation.adopt(office.admin, GOLDEN)
    return office


def tried(office, kind, new):
    changes = office.workspace.changes
    return changes.try_out(office.admin, changes.propose(office.admin, kind, new).id)


def sender_on(office, change, *, new):
    senders, key = (f"customer{number}@example.com" for number in range(2000)), key_of(office.workspace.store, change)
    return next(each for each in senders if rollout.takes(key, change.percent, Message(text=HOURS, sender=each)) == new)


def test_with_no_golden_set_a_change_is_live_at_once_and_rolls_back_newest_first(office):
    workspace, changes, admin = office.workspace, office.workspace.changes, office.admin
    first = changes.propose(admin, "policy", HARMLESS)
    second = changes.propose(admin, "policy", HARMLESS + "\n")
    assert (second.state, workspace.policies.text()) == ("complete", HARMLESS + "\n")
    assert changes.propose(admin, "policy", HARMLESS + "\n").number == 0
    with pytest.raises(ConflictError):
        changes.roll_back(admin, first.id)
    changes.roll_back(admin, second.id)
    changes.roll_back(admin, first.id)
    assert workspace.policies.text() == starter_policy(clinic=False)


def test_publishing_the_live_version_again_leaves_no_other_on_its_way(gated):
    changes, admin = gated.workspace.changes, gated.admin
    changes.propose(admin, "policy", HARMLESS)
    assert changes.propose(admin, "policy", starter_policy(clinic=False)).number == 0
    assert [change.state for change in changes.listing(admin)] == ["withdrawn"]
    changes.advance(admin, tried(gated, "policy", HARMLESS).change.id, 5)
    with pytest.raises(RefusedError, match="live for a share"):
        changes.propose(admin, "policy", starter_policy(clinic=False))


def test_no_other_method_gets_round_the_gate(gated):
    workspace, admin = gated.workspace, gated.admin
    before, base = workspace.replies.context.pins(), later_hours(workspace)
    workspace.evaluation.versions.publish(admin, "", {})  # nor does hiding the golden set open it
    for attempt in (
        lambda: workspace.knowledge.publish(admin, base),
        lambda: workspace.knowledge.versions.publish(admin, base.sha256, base.files),
        lambda: workspace.policies.publish(admin, HARMLESS),
        lambda: workspace.settings.use_model(admin, DEFAULT_DRAFT),
    ):
        with pytest.raises(RefusedError, match="golden set"):
            attempt()
    assert workspace.replies.context.pins() == before
    assert len(workspace.knowledge.versions.history()) == 1


def test_a_knowledge_base_goes_through_trial_acceptance_stages_and_back(gated):
    workspace, changes, admin = gated.workspace, gated.workspace.changes, gated.admin
    old = workspace.knowledge.versions.active()
    change = changes.propose(admin, "kb", later_hours(workspace))
    assert "18:00" in gated.draft(HOURS).text
    with pytest.raises(RefusedError, match="golden set first"):
        changes.advance(admin, change.id, 5)

    steps = []
    view = changes.try_out(admin, change.id, lambda *step: steps.append(step))
    assert steps == [(done, 6) for done in range(1, 7)]
    assert [(each.name, each.how) for each in view.differences] == [("pages/opening-hours.md", "changed")]
    assert [line[0] for line in view.differences[0].lines if ":00" in line] == ["-", "+"]
    assert view.unaccepted == ("hours", "saturday")
    assert [each.name for each in view.trial.comparison.changed_replies] == ["sunday"]

    with pytest.raises(InputError, match="no regression named sunday"):
        changes.accept(admin, change.id, ["saturday", "sunday"])
    changes.accept(admin, change.id, ["hours"])
    with pytest.raises(RefusedError, match="1 is left: saturday"):
        changes.advance(admin, change.id, 5)
    changes.accept(admin, change.id, ["saturday"])
    with pytest.raises(RefusedError, match="is 5%"):
        changes.advance(admin, change.id, 100)
    change = changes.advance(admin, change.id, 5)

    with_it, without = (gated.draft(HOURS, sender=sender_on(gated, change, new=new)) for new in (True, False))
    assert "19:00" in with_it.text and "18:00" in without.text
    assert "19:00" in gated.replies.redraft(gated.drafter, with_it.id).text
    marks = {(r.fingerprints["rollout"], r.fingerprints["kb"]) for r in workspace.audit_log.records(case=with_it.id)}
    assert marks == {(f"{change.id}:new", change.version)}
    gated.replies.approve(gated.drafter, without.id)
    view = changes.view(gated.approver, change.id)
    assert (view.old, view.new) == (rollout.Side(1, 1, 1, 1), rollout.Side(1, 1))

    changes.advance(admin, change.id, 25)
    assert workspace.knowledge.versions.active() == old
    changes.advance(admin, change.id, 100)
    assert workspace.knowledge.versions.active() == change.version

    changes.roll_back(admin, change.id)
    assert changes.view(admin, change.id).stranded == (with_it.id,)
    assert "18:00" in gated.replies.redraft(gated.drafter, with_it.id).text
    records = [r for r in reversed(workspace.audit_log.records()) if r.details.get("change") == change.id]
    expected = "propose trial accept accept stage stage stage kb_publish roll_back kb_publish"
    assert [record.step.removeprefix("change_") for record in records] == expected.split()
    assert all(record.signature and b"saturday" not in record.line() for record in records)
    assert workspace.audit_log.verify().ok


def test_an_answer_that_was_rolled_back_cannot_be_sent(office):
    changes, replies = office.workspace.changes, office.replies
    change = changes.propose(office.admin, "kb", later_hours(office.workspace))
    changed, untouched = office.draft(HOURS), office.draft("What is your address?")
    changes.roll_back(office.admin, change.id)
    with pytest.raises(RefusedError, match="rolled back"):
        replies.approve(office.drafter, changed.id)
    assert replies.approve(office.drafter, untouched.id).state == "sent"
    replies.redraft(office.drafter, changed.id)
    assert "18:00" in replies.approve(office.admin, changed.id).text


def test_shares_are_near_their_size_and_nested():
    messages = [Message(text=f"message {number}") for number in range(4000)]
    few, more = ({m for m in messages if rollout.takes(b"\x07" * 32, share, m)} for share in (5, 25))
    assert few < more and 150 < len(few) < 250 and 900 < len(more) < 1100


def test_a_trial_is_void_once_the_golden_set_or_another_version_changes(gated):
    changes, admin = gated.workspace.changes, gated.admin
    policy, model = tried(gated, "policy", HARMLESS).change, tried(gated, "model", DEFAULT_DRAFT).change
    changes.advance(admin, model.id, 5)
    assert changes.view(admin, policy.id).behind == model.id
    with pytest.raises(RefusedError, match="share of cases"):
        changes.advance(admin, policy.id, 5)
    for stage in (25, 100):
        changes.advance(admin, model.id, stage)
    assert gated.workspace.settings.model == DEFAULT_DRAFT
    with pytest.raises(RefusedError, match="since the trial"):
        changes.advance(admin, policy.id, 5)

    changes.roll_back(admin, model.id)
    assert gated.workspace.settings.model == QUICK_DRAFT and not changes.view(admin, policy.id).void
    gated.workspace.evaluation.adopt(admin, GoldenSet(items=GOLDEN.items[:1]))
    assert changes.view(admin, policy.id).void


def test_a_new_trial_needs_its_regressions_accepted_afresh(gated):
    changes, admin = gated.workspace.changes, gated.admin
    view = tried(gated, "policy", starter_policy(clinic=False).replace("[faq, pricing,", "[pricing,"))
    changes.accept(admin, view.change.id, view.unaccepted)
    assert changes.try_out(admin, view.change.id).unaccepted == view.unaccepted != ()
    with pytest.raises(ConflictError):
        changes.accept(admin, view.change.id, view.unaccepted, seen=view.trial.at)


def test_a_cancelled_trial_leaves_nothing_and_a_newer_proposal_withdraws_the_older(gated):
    changes, admin, cancel = gated.workspace.changes, gated.admin, Event()
    change = changes.propose(admin, "policy", HARMLESS)
    with pytest.raises(CancelledError):
        changes.try_out(admin, change.id, lambda *_: cancel.set(), cancel)
    assert changes.view(admin, change.id).trial is None
    assert changes.propose(admin, "policy", HARMLESS) == change
    changes.propose(admin, "policy", HARMLESS + "\n")
    assert [each.state for each in changes.listing(admin)] == ["proposed", "withdrawn"]


def test_a_partial_rollout_rolls_back_and_only_an_admin_acts(gated):
    changes, admin, other = gated.workspace.changes, gated.admin, gated.approver
    change = changes.advance(admin, tried(gated, "policy", HARMLESS).change.id, 5)
    for attempt in (
        lambda: changes.propose(other, "model", DEFAULT_DRAFT),
        lambda: changes.try_out(other, change.id),
        lambda: changes.accept(other, change.id, []),
        lambda: changes.advance(other, change.id, 25),
        lambda: changes.roll_back(other, change.id),
        lambda: changes.view(gated.drafter, change.id),
    ):
        with pytest.raises(RefusedError, match="needs the role"):
            attempt()
    with pytest.raises(RefusedError, match="share of cases"):
        changes.propose(admin, "policy", HARMLESS + "\n")
    with pytest.raises(ConflictError, match="a stage further"):
        changes.roll_back(admin, change.id, seen=0)
    changes.roll_back(admin, change.id, seen=5)
    assert "Kind regards" in gated.draft(HOURS, sender=sender_on(gated, change, new=True)).text
