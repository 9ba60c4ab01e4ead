import os
import shutil
import threading
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from engine.admin.restore.service import Login, restore
from engine.base.errors import ConflictError, RefusedError
from engine.base.person import Role
from engine.base.values import now, today
from engine.core.workflow import runner
from engine.replies.outbox import file as outbox
from engine.replies.outbox import service, stays, tidying
from tests import ROOT
from tests.support.office import PASSWORD, scripted_runtime, send_as
from tests.support.workspaces import unlock_workspace

HOURS, ANNA = "What are your opening hours?", "Anna Lee <anna@example.org>"


class Killed(BaseException):
    pass


def kill(*_, **__):
    raise Killed


@pytest.fixture
def after(monkeypatch):
    """Sets the clock that far from the true time, tidies, and lists what the outbox holds."""

    def tidy(workspace, **offset):
        for module in (service, stays, tidying):
            monkeypatch.setattr(module, "now", lambda: now() + timedelta(**offset))
        workspace.outbox.tidy()
        return sorted(path.name for path in workspace.settings.outbox.iterdir())

    return tidy


def told(workspace, by):
    return [(each.template.split()[0], each.values["cases"]) for each in workspace.outbox.notices(by)]


def states(office, case):
    return [file.state for file in office.replies.view(office.drafter, case).files]


def person(office, role):
    office.workspace.users.add(office.admin, f"a-{role}", PASSWORD, [role])
    return office.workspace.users.authenticate(f"a-{role}", PASSWORD)


def killed_in_hand_over(office, monkeypatch, *, renamed):
    view, replace = office.draft(HOURS), Path.replace
    with monkeypatch.context() as patch, pytest.raises(Killed):
        if renamed:
            patch.setattr(outbox, "sync_folder", kill)
        else:
            patch.setattr(Path, "replace", lambda path, to: kill() if path.suffix == ".part" else replace(path, to))
        office.replies.approve(office.drafter, view.id)


def test_an_uncollected_reply_is_warned_of_removed_and_written_again(office, after):
    workspace, sent = office.workspace, send_as(office, HOURS, sender=ANNA, subject="Часы", id="<1@example.org>")
    signed, case = sent.file.read_bytes(), office.replies.cases.get(sent.id)
    os.utime(sent.file, (0, 0))
    assert after(workspace, hours=23) == ["R-1.eml"] and told(workspace, office.drafter) == []
    assert after(workspace, days=4) == ["R-1.eml"] and told(workspace, office.drafter) == [("Replies", "R-1")]
    with pytest.raises(ConflictError, match="still in the outbox"):
        workspace.outbox.write_again(office.drafter, "R-1")

    assert after(workspace, days=5) == [] and told(workspace, office.approver) == [("Nobody", "R-1")]
    assert [(row.id, state) for row, state in workspace.outbox.neglected(office.drafter)] == [("R-1", "missed")]
    assert told(workspace, person(office, Role.AUDITOR)) == []

    assert workspace.outbox.write_again(office.drafter, "R-1").path.read_bytes() == signed
    assert sent.file.stat().st_mode & 0o077 == 0
    assert after(workspace, days=5, hours=1) == ["R-1.eml"] and told(workspace, office.drafter) == []
    assert office.steps("R-1")[-3:] == [
        ("outbox_clear", "unknown"),
        *(("outbox_write", v) for v in ("intended", "done")),
    ]
    written, approved = (workspace.audit_log.records(step=step)[0] for step in ("outbox_write", "approve"))
    assert written.signature and written.texts["content"] == approved.texts["content"]
    assert after(workspace, days=11) == [] and office.replies.cases.get("R-1") == case
    assert workspace.audit_log.verify().ok


def test_each_way_of_collecting_removes_the_file_with_no_warning(office, after):
    workspace, files = office.workspace, [send_as(office, HOURS, sender=ANNA).file for _ in range(4)]
    for case, way in (("R-1", "opened"), ("R-2", "copied"), ("R-3", "said")):
        workspace.outbox.collect(office.drafter, case, way)
    files[3].unlink()
    assert after(workspace, minutes=14) == ["R-1.eml"] and after(workspace, minutes=16) == []
    assert after(workspace, days=30) == [] and told(workspace, office.drafter) == []
    assert [states(office, f"R-{n}") for n in (1, 2, 3, 4)] == [["collected"]] * 3 + [["taken"]]
    records = workspace.audit_log.records(step="outbox_clear")
    assert {r.case: r.details["cause"] for r in records} == {"R-1": "opened", "R-2": "copied", "R-3": "said"}


def test_a_missed_reply_is_settled_by_a_persons_word_and_the_next_is_news(office, after):
    workspace = office.workspace
    for _ in range(2):
        send_as(office, HOURS)
    after(workspace, days=6)
    (first,) = workspace.outbox.notices(office.drafter)
    assert workspace.outbox.collect(office.drafter, "R-2", "said").state == "collected"
    (rest,) = workspace.outbox.notices(office.drafter)
    assert (first.values["cases"], rest.values["cases"], rest.once) == ("R-2, R-1", "R-1", first.once)
    send_as(office, HOURS)
    after(workspace, days=6)
    assert next(workspace.outbox.notices(office.drafter)).once != first.once


def test_a_clock_that_is_behind_neither_keeps_a_reply_nor_hurries_it(office, after):
    send_as(office, HOURS)
    assert after(office.workspace, days=-400) == after(office.workspace, days=-396) == ["R-1.txt"]
    assert after(office.workspace, hours=1) == ["R-1.txt"]  # put right
    assert after(office.workspace, days=-394) == []


def test_a_holding_reply_is_written_again_after_the_answer_took_its_place(make_office, after):
    office = make_office("clinic-en")
    workspace, view = office.workspace, office.draft("Should I stop taking amoxicillin?", sender=ANNA)
    office.replies.approve(office.drafter, view.id)
    signed = office.outbox()[0].read_bytes()
    assert after(workspace, days=6) == [] and states(office, view.id) == ["missed"]
    office.replies.edit(office.admin, view.id, "Please come in today.")
    office.replies.approve(office.approver, view.id)
    again = workspace.outbox.write_again(office.drafter, view.id, holding=True)
    assert (again.path.name, again.path.read_bytes()) == ("R-1-holding.eml", signed)
    workspace.outbox.collect(office.drafter, view.id, "said")
    assert states(office, view.id) == ["waiting", "collected"]


def test_who_and_what_may_not_be_written_again(office, after, monkeypatch):
    workspace, trainee = office.workspace, person(office, Role.TRAINEE)
    anna, boris, _ = (send_as(office, HOURS, sender=each) for each in (ANNA, "boris@example.org", "eve@example.org"))
    unsigned = office.draft(HOURS)
    with monkeypatch.context() as patch:
        for module in ("context", "service"):
            patch.setattr(f"engine.replies.{module}.today", lambda: date(2025, 12, 30))
        lapsed = send_as(office, HOURS, entry="welcome-bonus")
    after(workspace, days=6)
    workspace.consents.withdraw(office.admin, anna.customer_id)
    workspace.erasure.erase(office.admin, boris.customer_id)
    for case, why in ((anna.id, "consent"), (boris.id, "erased"), (unsigned.id, "no such"), (lapsed.id, "in force")):
        with pytest.raises(RefusedError, match=why):
            workspace.outbox.write_again(office.drafter, case)
    with monkeypatch.context() as patch, pytest.raises(RefusedError, match="clock is in doubt"):
        patch.setattr("engine.core.clock.now", lambda: now() - timedelta(days=400))
        patch.setattr(service, "today", lambda: date(2025, 12, 30))
        workspace.outbox.write_again(office.drafter, lapsed.id)
    for act in (workspace.outbox.write_again, lambda by, case: workspace.outbox.collect(by, case, "said")):
        with pytest.raises(RefusedError, match="role"):
            act(trainee, "R-3")
    assert office.outbox() == [] and told(workspace, trainee) == []
    assert told(workspace, office.drafter) == [("Nobody", "R-5, R-3")]
    assert workspace.audit_log.records(step="outbox_write") == []


def test_an_erasure_at_the_same_moment_leaves_no_file(office, after, monkeypatch):
    workspace, sent, render = office.workspace, send_as(office, HOURS, sender=ANNA), outbox.render
    after(workspace, days=6)
    eraser = threading.Thread(target=workspace.erasure.erase, args=(office.admin, sent.customer_id))
    monkeypatch.setattr(outbox, "render", lambda reply: eraser.start() or eraser.join(0.5) or render(reply))
    workspace.outbox.write_again(office.drafter, sent.id)
    eraser.join()
    assert office.outbox() == [] and workspace.store.db["outbox"].count == 0


def test_only_our_own_files_go(office, after, tmp_path):
    folder = send_as(office, HOURS, sender=ANNA).file.parent
    office.draft(HOURS)
    theirs = [".notes.partial", "R-01.eml", "R-1 copy.eml", "R-1.eml.bak", "R-1.txt", "R-2.txt", "R-99.eml", "send.sh"]
    for name in (*theirs, ".k3j_9x0a.partial", ".R-2.part"):
        (folder / name).write_text("text")
    (folder / "R-1-holding.eml").mkdir()
    for days in (0, 6, 60):
        left = after(office.workspace, days=days)
    assert left == sorted([*theirs, "R-1-holding.eml"])


def test_with_nothing_to_do_it_does_not_wait_for_the_write_lock(office, monkeypatch):
    office.workspace.outbox.tidy()
    send_as(office, HOURS)
    monkeypatch.setattr(office.workspace.store, "transaction", kill)
    office.workspace.outbox.tidy()
    assert len(office.outbox()) == 1


def test_a_locked_file_waits_and_holds_up_no_other(office, after, monkeypatch):
    for _ in range(2):
        send_as(office, HOURS)
    replace = Path.replace

    def locked(path, to):
        if path.name == "R-1.txt":
            raise PermissionError
        return replace(path, to)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        assert after(office.workspace, days=6) == ["R-1.txt"]
    assert told(office.workspace, office.drafter) == [("Nobody", "R-2"), ("Replies", "R-1")]
    assert after(office.workspace, days=6) == []


@pytest.mark.parametrize("point", ["record", "unlink"])
def test_a_kill_while_removing_still_tells_staff_once(office, after, monkeypatch, point):
    workspace = office.workspace
    send_as(office, HOURS)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(workspace.audit_log if point == "record" else Path, point, kill)
        after(workspace, days=6)
    assert after(workspace, days=6) == [] and states(office, "R-1") == ["missed"]
    assert len(workspace.audit_log.records(step="outbox_clear")) == 1


def test_a_file_that_a_script_puts_back_waits_anew(office, after):
    file = send_as(office, HOURS).file
    text = file.read_bytes()
    after(office.workspace, days=6)
    file.write_bytes(text)
    assert after(office.workspace, days=7) == ["R-1.txt"] and after(office.workspace, days=13) == []


def test_a_staged_reply_leaves_and_still_goes_exactly_once(office, after, monkeypatch):
    workspace = office.workspace
    killed_in_hand_over(office, monkeypatch, renamed=False)
    assert after(workspace, days=1) == [".R-1.part"]
    (workspace.settings.outbox / ".k3j_9x0a.partial").write_text("being written")
    with runner.lock(office.replies.cases, "1"):
        assert after(workspace, days=6) == [".R-1.part", ".k3j_9x0a.partial"]
    assert after(workspace, days=6) == []
    (view,) = office.replies.resume(office.drafter)
    assert (view.state, office.outbox()) == ("sent", [view.file])


def test_an_unrecorded_hand_over_is_left_to_a_person(office, after, monkeypatch):
    workspace = office.workspace
    killed_in_hand_over(office, monkeypatch, renamed=True)
    assert after(workspace, days=6) == []
    assert office.replies.resume(office.drafter)[0].reasons == ("delivery_unknown",)
    with pytest.raises(ConflictError):
        workspace.outbox.write_again(office.drafter, "R-1")
    with pytest.raises(ConflictError, match="changed by someone else"):
        office.replies.settle_delivery(office.drafter, "R-1", went=False, seen="other")
    office.replies.settle_delivery(office.drafter, "R-1", went=False)
    assert after(workspace, hours=1) == ["R-1.txt"] and told(workspace, office.drafter) == []


def test_files_that_a_restore_left_without_their_cases_go_too(office, after):
    office.draft(HOURS)
    backup, home = office.workspace.backups.make(office.admin).path, office.workspace.home
    office.replies.approve(office.drafter, "R-1")
    for _ in range(2):
        send_as(office, HOURS)
    office.workspace.close()
    restore(backup, home, Login("admin", PASSWORD))
    with closing(unlock_workspace(home, "admin", PASSWORD, scripted_runtime())) as workspace:
        assert after(workspace, hours=1) == ["R-1.txt", "R-2.txt", "R-3.txt"]
        workspace.outbox.collect(workspace.user, "R-3", "said")
        assert after(workspace, days=6) == [] and told(workspace, workspace.user) == [("Nobody", "R-2, R-1")]


def test_a_released_workspaces_old_file_goes_without_a_false_alarm(tmp_path, after):
    home = shutil.copytree(ROOT / "tests/fixtures/format-1/workspace", tmp_path / "home")
    (home / "outbox").mkdir()
    (home / "outbox/R-1.eml").write_text("To: anna@example.org")
    with closing(unlock_workspace(home, "admin", PASSWORD, scripted_runtime())) as workspace:
        workspace.calendar.confirm(workspace.user, today())
        assert after(workspace, days=4000) == [] and workspace.outbox.uncollected(workspace.user) == []
        (notice,) = workspace.outbox.notices(workspace.user)
        assert "before the update" in notice.template and notice.once
        assert b"anna@example.org" in workspace.outbox.write_again(workspace.user, "R-1").path.read_bytes()


@pytest.mark.parametrize("days", [0, 6])
def test_a_withdrawal_stops_a_reply_that_nobody_has_collected(office, clock, days):
    hers, his = (send_as(office, "What are your opening hours?", sender=f"{n}@example.org") for n in ("kim", "tom"))
    clock.move(days=days)
    office.workspace.outbox.tidy()
    office.workspace.consents.withdraw(office.drafter, hers.customer_id)
    assert [file.state for file in office.replies.view(office.drafter, hers.id).files] == ["stopped"]
    assert [file.case for file in office.workspace.outbox.uncollected(office.drafter)] == [his.id]
    assert not hers.file.exists()
