"""Each thing that protects someone is done after a backup, and must still hold after its restore."""

import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from desktop.wording.steps import STEPS
from engine.admin.restore.reinstating import REINSTATE
from engine.admin.restore.service import Login, restore
from engine.admin.setup import recover
from engine.base.errors import RefusedError, SignInError
from engine.base.values import today
from engine.core import rights
from engine.formats.message import Message
from engine.privacy.splitting import Split
from tests import ROOT
from tests.support.office import PASSWORD, Office, scripted_runtime, send_as
from tests.support.workspaces import create_workspace, unlock_workspace

ADMIN, NEW, HOURS = Login("admin", PASSWORD), "another password", "What are your opening hours?"
KIM, LEE = "kim@example.org", "lee@example.org"

# A new audit step goes into `rights.CARRIED` if it protects someone, and otherwise into one of these.
OWN_TOMBSTONES = "erase erasure send send_holding settle_delivery batch_approve post close_approve"
WORK = """
    intake compose internal_note redact policy retrieve draft validate approve reject edit fill note choose_entry reword
    redraft hide unhide not_medical block approve_holding dismiss statement_import receive parse rank decide rerank
    rate_give
    accept_match unmatch set_aside verify reverse books_import books_export documents_import batch_prepare batch_reject
    batch_void batch_withdraw recheck report_export close_scan close_edit close_reject close_withdraw close_void
    close_retry close_report close_undo reopen_ask reopen_approve postings_export books_question books_brief
    finding_dismiss finding_snooze finding_return
    review_start review_gather review_judge review_record review_abandon erasure_act access_export sign_in kb_publish
    golden_publish policy_publish model_use threshold_set payments_calibrate payment_costs_set example change_propose
    change_trial change_accept change_stage change_withdraw change_roll_back reveal replay second_look backup
    backup_settings backup_expire restore restore_hold archive_set archive_off archive_send audit_export audit_disclose
    rule_add rule_change rule_remove pair unpair bank_account_say bank_balance_type
    bounce follow_up take_back reconsider import_take_back
    checkpoint_folder history_begin settings_change case_read case_search customer_read customer_search outbox_clear
    outbox_write inbox_clear kb_export export clock_confirm database_key
"""


def test_every_step_is_carried_or_declared_to_be_work():
    assert sorted(STEPS) == sorted([*rights.CARRIED, *OWN_TOMBSTONES.split(), *WORK.split()])
    assert set(rights.CARRIED.values()) == set(rights.KINDS) == set(REINSTATE)


@pytest.fixture(params=["in place", "disk lost"])
def back(request, office, tmp_path):
    """Makes a backup. What it returns restores that, and opens the result."""
    office.workspace.backups.configure(office.admin, folder=tmp_path / "backups")
    opened = [office.workspace]

    def back_up():
        path = opened[-1].backups.make(opened[-1].user).path

        def go_back(login=ADMIN, password=PASSWORD):
            opened[-1].close()
            if request.param == "disk lost":
                shutil.rmtree(office.workspace.home)
            result = restore(path, office.workspace.home, login)
            opened.append(
                workspace := unlock_workspace(office.workspace.home, login.name, password, scripted_runtime())
            )
            assert workspace.audit_log.verify().ok
            return Office(workspace, *[workspace.user] * 3), result

        return go_back

    yield back_up
    opened[-1].close()


def test_users(office, back):
    users, admin = office.workspace.users, office.admin
    go_back = back()
    users.disable(admin, "approver")
    users.set_roles(admin, "drafter", ["trainee"])
    users.change_password(office.drafter, PASSWORD, NEW)
    users.add(admin, "newcomer", PASSWORD, ["auditor"])
    users.change_password(admin, PASSWORD, NEW)
    users = users.list()
    for _ in range(2):
        office, result = go_back(password=NEW)
        assert office.workspace.users.list() == users and result.kept == {"users": 4}
    for name in ("approver", "drafter", "admin"):
        with pytest.raises(SignInError):
            unlock_workspace(office.workspace.home, name, PASSWORD)
    for name, password in (("drafter", NEW), ("newcomer", PASSWORD)):
        unlock_workspace(office.workspace.home, name, password).close()


def test_todays_password_opens_an_older_backup(office):
    backup = office.workspace.backups.make(office.admin).path
    office.workspace.users.change_password(office.admin, PASSWORD, NEW)
    office.workspace.users.disable(office.admin, "approver")
    office.workspace.close()
    assert restore(backup, office.workspace.home, Login("admin", NEW)).kept == {"users": 2}


def test_a_former_admin_cannot_restore(office, back):
    office.workspace.users.add(office.admin, "leaver", PASSWORD, ["admin"])
    go_back = back()
    office.workspace.users.set_roles(office.admin, "leaver", ["drafter"])
    with pytest.raises(RefusedError, match="still an admin"):
        go_back(Login("leaver", PASSWORD))


@pytest.mark.parametrize("with_code", [False, True])
def test_a_password_set_with_the_recovery_code(tmp_path, with_code):
    workspace, code = create_workspace(home := tmp_path / "home", "admin", PASSWORD)
    workspace.users.add(workspace.user, "boris", PASSWORD, ["approver"])
    backup = workspace.backups.make(workspace.user).path
    workspace.close()
    recover(home, code, "boris", NEW)
    result = restore(backup, home, Login("admin", PASSWORD, code if with_code else ""))
    with pytest.raises(SignInError):
        unlock_workspace(home, "boris", PASSWORD)
    assert result.need_code == (() if with_code else ("boris",))
    if not with_code:
        with pytest.raises(RefusedError, match="once more"):
            unlock_workspace(home, "boris", NEW)
        recover(home, code, "boris", NEW)
    with closing(unlock_workspace(home, "boris", NEW)) as workspace:
        workspace.audit_log.record("boris", "approve", "ok", signer=workspace.user)
        assert workspace.audit_log.verify().ok


def test_an_admin_who_came_after_the_backup_restores_with_the_code(tmp_path):
    workspace, code = create_workspace(home := tmp_path / "home", "founder", PASSWORD)
    backup = workspace.backups.make(workspace.user).path
    workspace.users.add(workspace.user, "admin", PASSWORD, ["admin"])
    workspace.users.disable(workspace.user, "founder")
    workspace.close()
    with pytest.raises(RefusedError, match="recovery code"):
        restore(backup, home, ADMIN)
    restore(backup, home, Login("admin", NEW, code))
    with closing(unlock_workspace(home, "admin", NEW)) as workspace:
        assert [each.active for each in workspace.users.list()] == [True, False] and workspace.audit_log.verify().ok


@pytest.mark.parametrize("leaver", [False, True])
def test_a_retired_key_signs_nothing_again(office, back, leaver):
    retired = office.workspace.checkpoints.key_line(office.admin)
    go_back = back()
    if leaver:
        office.workspace.users.disable(office.admin, "approver")
    successor = office.workspace.checkpoints.rotate(office.admin)
    office, result = go_back()
    line = office.workspace.checkpoints.key_line(office.admin)
    assert line != retired and (line == successor) != result.new_log_key and (leaver or line == successor)


def test_a_withdrawal_stops_a_reply_and_a_customer_whom_the_backup_never_knew(office, back):
    waiting = office.draft(HOURS, sender=KIM)
    go_back = back()
    for subject in (waiting.customer_id, office.draft(HOURS, sender=LEE).customer_id):
        office.workspace.consents.withdraw(office.drafter, subject, "by phone")
    office, result = go_back()
    assert result.kept == {"withdrawals": 2} and office.replies.view(office.admin, waiting.id).state == "denied"
    again = office.draft("Where is the branch?", sender=LEE)
    assert again.state == "denied"
    office.workspace.consents.record(office.admin, again.customer_id, "replies", "form 9")
    assert back()()[0].draft(HOURS, sender=LEE).state == "ready"


def test_a_hold_outlives_a_restore_and_an_earlier_sweep(office, back, clock):
    old = send_as(office, HOURS, sender=KIM)
    office.workspace.consents.record(office.admin, old.customer_id, "replies", "form 7")
    go_back = back()
    clock.move(days=2000)
    office.workspace.calendar.confirm(office.admin, today())
    office.workspace.retention.sweep(office.admin)
    holds = [office.workspace.holds.place(office.admin, old.customer_id, f"claim {n}") for n in range(2)]
    office.workspace.holds.release(office.admin, holds[0].id)
    office, _ = go_back()
    (hold,) = office.workspace.holds.listing(office.admin)
    assert hold.but(reason="") == holds[1].but(reason="") and office.replies.cases.is_erased(old.id)
    with pytest.raises(RefusedError, match="legal hold"):
        office.workspace.erasure.erase(office.admin, old.customer_id)


def test_a_case_and_a_contact_that_were_taken_off_a_record_stay_off(office, back):
    customers, wrong = office.workspace.customers, office.draft(HOURS, sender=KIM)
    customers.add(office.admin, "Lee Park", [LEE], to=wrong.customer_id)
    go_back = back()
    for detail in ("Lee Park", LEE):
        customers.remove(office.admin, wrong.customer_id, detail)
    office.replies.assign(office.admin, wrong.id, right := customers.add(office.admin, "Lee Park").number)
    office, _ = go_back()
    record = office.workspace.customers.get(office.admin, wrong.customer_id)
    assert (record.cases, record.names, record.contacts) == (0, (), (KIM,))
    assert office.workspace.contacts.filing(office.admin, wrong.id).customer_id == right


@pytest.mark.parametrize("in_backup", [False, True])
def test_an_erased_message_is_known_on_any_later_day(office, back, clock, in_backup):
    message = Message(text=HOURS, sender=KIM)
    go_back = None if in_backup else back()
    view = office.draft(HOURS, sender=KIM)
    go_back = go_back or back()
    office.workspace.erasure.erase(office.admin, view.customer_id)
    clock.move(days=3)
    assert office.replies.receive(office.drafter, message).erased
    office, _ = go_back()
    again = office.replies.receive(office.admin, message)
    assert again.erased and again.case == view.id
    assert not office.replies.receive(office.admin, message.but(sender=LEE)).repeat


def test_a_pasted_question_that_only_grew_old_may_be_asked_again(office, clock):
    send_as(office, HOURS)
    clock.move(days=2000)
    office.workspace.calendar.confirm(office.admin, today())
    assert office.workspace.retention.sweep(office.admin)
    assert not office.replies.receive(office.drafter, Message(text=HOURS)).repeat


def test_what_the_released_version_did_after_a_backup_is_carried_too(tmp_path):
    """Its workspace holds no tombstones of rights, so the upgrade notes them."""
    home = shutil.copytree(ROOT / "tests/fixtures/format-1/workspace", tmp_path / "home")
    with closing(unlock_workspace(home, "admin", PASSWORD)) as workspace:
        backup = workspace.backups.make(workspace.user).path
        workspace.audit_log.listeners = ()
        workspace.users.disable(workspace.user, "approver")
        workspace.consents.withdraw(workspace.user, workspace.register.find("anna@example.org"))
        workspace.store.set_setting(rights.UNNOTED, True)
        assert [day for (day,) in workspace.store.db.execute("SELECT day FROM erased_messages WHERE number = 2")]
    assert restore(backup, home, ADMIN).kept == {"users": 1, "withdrawals": 1}


@pytest.mark.parametrize("who_withdrew", [KIM, LEE])
def test_a_mistaken_merge_ends_no_withdrawal_once_it_is_split(office, back, who_withdrew):
    workspace, views = office.workspace, {sender: office.draft(HOURS, sender=sender) for sender in (KIM, LEE)}
    workspace.consents.withdraw(office.admin, views[who_withdrew].customer_id)
    workspace.consents.record(office.admin, views[LEE if who_withdrew == KIM else KIM].customer_id, "replies", "form 7")
    workspace.customers.merge(office.admin, views[LEE].customer_id, views[KIM].customer_id)
    go_back = back()
    workspace.customers.split(office.admin, views[KIM].customer_id, Split(cases=(views[LEE].id,)))
    assert office.draft("Where is the branch?", sender=who_withdrew).state == "denied"
    office, _ = go_back()
    assert office.draft("Where is the branch?", sender=who_withdrew).state == "denied"
    assert office.workspace.register.find(KIM) != office.workspace.register.find(LEE)


def test_an_address_that_two_people_were_found_to_share_links_nobody_again(office, back):
    first, second = (office.draft(text, sender=KIM) for text in (HOURS, "Where is the branch?"))
    go_back = back()
    office.workspace.customers.split(office.admin, first.customer_id, Split(cases=(second.id,)))
    office, _ = go_back()
    third = office.draft("Do you exchange currency?", sender=KIM)
    assert (
        len({office.workspace.contacts.filing(office.admin, view.id).customer_id for view in (first, second, third)})
        == 3
    )


def test_a_restore_says_so_when_the_released_version_took_its_rights_with_it(tmp_path):
    home = shutil.copytree(ROOT / "tests/fixtures/format-1/workspace", tmp_path / "home")
    with closing(unlock_workspace(home, "admin", PASSWORD)) as workspace:
        (released,) = workspace.backups.status(workspace.user).backups
    backup = shutil.copy(released.path, tmp_path)
    assert restore(Path(backup), home, ADMIN).rights_read
    shutil.rmtree(home)
    (tmp_path / f"tombstones-{workspace.store.tenant}").touch()
    result = restore(Path(backup), home, ADMIN, tombstone_folder=tmp_path)
    assert result.tombstones_read and not result.rights_read


def test_a_stale_copy_of_the_workspace_does_not_overrule_a_newer_backup(tmp_path):
    kept = ROOT / "tests/fixtures/format-1/workspace"
    home, stale = (shutil.copytree(kept, tmp_path / name) for name in ("home", "stale"))
    with closing(unlock_workspace(home, "admin", PASSWORD)) as workspace:
        workspace.users.set_roles(workspace.user, "approver", ["trainee"])
        backup, users = workspace.backups.make(workspace.user).path, workspace.users.list()
    restore(backup, stale, ADMIN, tombstone_folder=home)
    with closing(unlock_workspace(stale, "admin", PASSWORD)) as workspace:
        assert workspace.users.list() == users


def test_every_step_that_the_engine_writes_has_its_words():
    """And so meets the test that it is either carried over a restore or declared to be work."""
    sources = (path.read_text("utf-8") for path in (ROOT / "engine").rglob("*.py"))
    written = {
        step
        for text in sources
        for step in re.findall(r'\.(?:sign|record|note_read|note_search)\(\s*[\w.]+,\s*"(\w+)"', text)
    }
    assert len(written) > 30 and written - STEPS.keys() == set(), "add it to STEPS in desktop/wording/steps.py"
