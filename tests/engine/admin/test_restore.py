import shutil
import threading
import zipfile
from datetime import timedelta

import pytest

from engine.admin.restore import service as restoring
from engine.admin.restore.service import Login, NoTombstonesError, check, restore
from engine.base.errors import InputError, RefusedError, SignInError, StorageError
from engine.base.values import now
from engine.core import tombstones
from engine.formats.message import Message
from engine.store import database
from tests.support.office import PASSWORD, Office, scripted_runtime, send_as
from tests.support.workspaces import create_workspace, unlock_workspace

ADMIN = Login("admin", PASSWORD)
QUESTION = "What is the interest rate on a six-month deposit?"


@pytest.fixture
def reopen():
    opened = []

    def open_office(home):
        opened.append(workspace := unlock_workspace(home, "admin", PASSWORD, scripted_runtime()))
        others = (workspace.users.authenticate(name, PASSWORD) for name in ("drafter", "approver"))
        return Office(workspace, workspace.user, *others)

    yield open_office
    for workspace in opened:
        workspace.close()


@pytest.fixture
def bare(make_office, tmp_path):
    office = make_office(None)
    office.workspace.backups.configure(office.admin, folder=tmp_path / "backups")
    return office


def keep_outside(office, tmp_path):
    (tmp_path / "checkpoints").mkdir()
    office.workspace.checkpoints.set_folder(office.admin, tmp_path / "checkpoints")
    office.workspace.backups.configure(office.admin, folder=tmp_path / "backups")
    return tmp_path / "checkpoints"


def back_up(office):
    return office.workspace.backups.make(office.admin).path


def lose(office):
    office.workspace.close()
    shutil.rmtree(office.workspace.home)
    return office.workspace.home


def customer(office, contact):
    return office.workspace.register.identify([contact])


def approve(office, view):
    return office.replies.approve(office.drafter if view.state == "ready" else office.approver, view.id)


def test_the_recovery_drill(office, tmp_path, reopen):
    """docs/admin/backup.md, step by step, after the loss of the disk."""
    outside = keep_outside(office, tmp_path)
    senders = ("anna@example.org", "boris@example.org", "clara@example.org")
    forgotten, answered, waiting = (office.draft(QUESTION, sender=sender) for sender in senders)
    backup = back_up(office)
    assert approve(office, answered).state == "sent"
    later = send_as(office, QUESTION, sender="dora@example.org", id="<1@example.org>")
    office.workspace.erasure.erase(office.admin, forgotten.customer_id)
    office.workspace.checkpoints.write(office.admin)
    kept = set(outside.rglob("*"))
    assert not [path for path in (backup, *kept) if path.is_file() and b"example.org" in path.read_bytes()]
    home = lose(office)

    result = restore(backup, home, ADMIN)
    assert (result.erased_cases, result.erased_customers, result.held) == (1, 1, (answered.id,))
    assert result.tombstones_read and not result.replaced
    office = reopen(home)
    workspace, replies = office.workspace, office.replies
    assert replies.cases.is_erased(forgotten.id) and not workspace.register.find(senders[0])
    assert workspace.erasure.history(office.admin)[0].finished
    (record,) = workspace.audit_log.records(step="restore")
    assert record.signature and record.details["backup_records"] == result.records and workspace.audit_log.verify().ok
    workspace.checkpoints.write(office.admin)
    assert kept <= set(outside.rglob("*"))

    with pytest.raises(RefusedError):
        approve(office, answered)
    assert replies.dismiss(office.drafter, answered.id).state == "dismissed"
    message = Message(text=QUESTION, sender="dora@example.org", id="<1@example.org>")
    again = replies.run(office.drafter, replies.receive(office.drafter, message).case)
    assert again.id > later.id and "sent_after_backup" in again.reasons and "edit" not in again.actions
    assert "sent_after_backup" not in replies.redraft(office.drafter, again.id).reasons
    assert approve(office, waiting).state == "sent"
    assert [path.stem for path in office.outbox()] == [waiting.id]


def test_a_reply_signed_before_the_backup_and_sent_after_is_not_resumed(office, reopen, monkeypatch):
    view = office.draft(QUESTION)
    with monkeypatch.context() as patch:
        patch.setattr(office.replies, "run", lambda *_: None)
        approve(office, view)
    backup = back_up(office)
    office.replies.resume(office.drafter)
    office.outbox()[0].unlink()
    office.workspace.close()
    assert restore(backup, office.workspace.home, ADMIN).held == (view.id,)
    office = reopen(office.workspace.home)
    assert office.replies.resume(office.drafter) == [] and office.outbox() == []


def test_retention_and_an_erasure_after_a_merge_and_a_hold_are_applied_again(office, tmp_path, reopen, monkeypatch):
    keep_outside(office, tmp_path)
    workspace, old = office.workspace, send_as(office, QUESTION, sender="old@example.org")
    one, other = customer(office, "one@example.org"), customer(office, "other@example.org")
    hold = workspace.holds.place(office.admin, other, "claim 7")
    backup = back_up(office)
    workspace.holds.release(office.admin, hold.id)
    workspace.customers.merge(office.admin, one, other)
    workspace.erasure.erase(office.admin, other)
    monkeypatch.setattr("engine.privacy.retention.now", lambda: now() + timedelta(days=9000))
    workspace.retention.sweep(office.admin)
    restore(backup, lose(office), ADMIN)
    office = reopen(workspace.home)
    assert office.replies.cases.is_erased(old.id) and not office.workspace.store.db["contacts"].count
    assert {each.reason for each in office.workspace.erasure.history(office.admin)} == {"request", "retention"}


def test_the_tombstones_beside_the_backups_outlive_the_workspace(bare, tmp_path):
    subject, backup = customer(bare, "a@example.org"), back_up(bare)
    bare.workspace.erasure.erase(bare.admin, subject)
    result = restore(backup, home := lose(bare), ADMIN)
    assert result.erased_customers == 1 and result.tombstones_read
    shutil.rmtree(home)
    moved = (tmp_path / "backups").rename(tmp_path / "copy") / backup.name
    with pytest.raises(NoTombstonesError):  # nothing shows that a copy is up to date
        restore(moved, home, ADMIN)
    assert restore(moved, home, ADMIN, without_tombstones=True).erased_customers == 1


def test_with_no_tombstones_a_restore_must_be_told_to_go_on(bare, reopen, tmp_path):
    backup, home = back_up(bare).rename(tmp_path / "kept"), lose(bare)
    shutil.rmtree(tmp_path / "backups")
    with pytest.raises(NoTombstonesError, match="No checkpoint folder"):
        restore(backup, home, ADMIN)
    assert not any(home.iterdir())
    assert not restore(backup, home, ADMIN, without_tombstones=True).tombstones_read
    assert reopen(home).workspace.audit_log.records(step="restore")[0].details["tombstones"] is False


def test_a_folder_out_of_reach_is_caught_up_and_can_be_named(bare, tmp_path):
    outside, away, subject = keep_outside(bare, tmp_path), tmp_path / "away", customer(bare, "a@example.org")
    backup = back_up(bare)
    outside.rename(away)
    assert bare.workspace.erasure.erase(bare.admin, subject).finished
    assert bare.workspace.backups.status(bare.admin).uncopied == 2
    away.rename(outside)
    assert bare.workspace.backups.status(bare.admin).uncopied == 0
    home, file = lose(bare), tombstones.file_in(bare.workspace.store, outside.rename(away))
    with pytest.raises(NoTombstonesError, match="out of reach"):
        restore(backup, home, ADMIN)
    sound = file.read_text()
    file.write_text(sound.replace("erased", "merged"))
    with pytest.raises(NoTombstonesError, match="damaged"):
        restore(backup, home, ADMIN, tombstone_folder=away)
    file.write_text(sound, newline="\r\n")
    assert restore(backup, home, ADMIN, tombstone_folder=away).erased_customers == 1


def test_a_damaged_workspace_is_kept_aside_and_its_own_tombstones_apply(bare, reopen):
    subject, home = customer(bare, "a@example.org"), bare.workspace.home
    backup = back_up(bare)
    bare.workspace.erasure.erase(bare.admin, subject)
    bare.workspace.close()
    (home / "workspace.db").write_bytes(wreck := b"wrecked!" * 1024)
    (home / "keyring.json").write_text("{")
    result = restore(backup, home, ADMIN)
    assert result.erased_customers == 1 and (result.replaced / "workspace.db").read_bytes() == wreck
    assert customer(reopen(home), "b@example.org") > subject and result.replaced.exists()


def test_the_recovery_code_restores_when_every_password_is_lost(tmp_path):
    workspace, code = create_workspace(tmp_path / "home", "admin", PASSWORD)
    backup = workspace.backups.make(workspace.user).path
    workspace.close()
    with pytest.raises(SignInError):
        restore(backup, workspace.home, Login("admin", "a new password"))
    restore(backup, workspace.home, Login("admin", "a new password", code.lower()))
    workspace = unlock_workspace(workspace.home, "admin", "a new password")
    assert workspace.audit_log.verify().ok and backup.exists()
    workspace.close()


def test_refusals_leave_the_workspace_as_it_is(bare, tmp_path):
    workspace, home = bare.workspace, bare.workspace.home
    workspace.users.add(bare.admin, "leaver", PASSWORD, ["admin"])
    backup = back_up(bare)
    workspace.users.disable(bare.admin, "leaver")
    with pytest.raises(RefusedError, match="admin"):
        workspace.backups.make(bare.drafter)
    with pytest.raises(RefusedError, match="is open"):
        restore(backup, home, ADMIN)
    workspace.close()
    before = (home / "workspace.db").read_bytes()
    for name in ("leaver", "drafter"):
        with pytest.raises(RefusedError, match="admin"):
            restore(backup, home, Login(name, PASSWORD))
    assert (home / "workspace.db").read_bytes() == before and not list(home.glob("replaced*"))
    create_workspace(tmp_path / "other", "admin", PASSWORD)[0].close()
    with pytest.raises(RefusedError, match="another workspace"):
        restore(backup, tmp_path / "other", ADMIN)


def test_a_changed_backup_is_refused(bare, tmp_path):
    backup, bad = back_up(bare), tmp_path / "bad"
    whole = backup.read_bytes()
    with zipfile.ZipFile(backup) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for content in (b"", whole[: len(whole) // 2], whole[:9000] + bytes([whole[9000] ^ 1]) + whole[9001:]):
        bad.write_bytes(content)
        with pytest.raises(InputError):
            check(bad, ADMIN)
    for changed in parts:
        with zipfile.ZipFile(bad, "w") as archive:
            for name, content in parts.items():
                archive.writestr(name, content + b" " * (name == changed))
        with pytest.raises(InputError):
            check(bad, ADMIN)


def test_a_restore_that_stops_in_the_swap_can_be_run_again(bare, reopen, monkeypatch):
    subject, home = customer(bare, "a@example.org"), bare.workspace.home
    backup = back_up(bare)
    bare.workspace.erasure.erase(bare.admin, subject)
    bare.workspace.close()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(restoring, "write_atomically", lambda *_: 1 / 0)
        restore(backup, home, ADMIN)
    with pytest.raises(StorageError, match="Restore a backup"):
        reopen(home)
    assert restore(backup, home, ADMIN).erased_customers == 1 and not list(home.glob(".restore-*"))
    office = reopen(home)
    assert [each.occasion for each in office.workspace.backups.status(office.admin).backups] == ["request", "restore"]


def test_backups_made_while_another_thread_writes_are_whole(bare):
    stop = threading.Event()

    def write():
        while not stop.wait(0.002):
            bare.workspace.audit_log.record("system", "note", "done")

    (writer := threading.Thread(target=write)).start()
    try:
        backups = [back_up(bare) for _ in range(3)]
    finally:
        stop.set()
        writer.join()
    sizes = [check(backup, ADMIN).records for backup in backups]
    assert sizes == sorted(set(sizes))


def test_backups_and_replaced_databases_expire_but_not_the_newest(bare, reopen, clock):
    old, newest = back_up(bare), back_up(bare)
    (foreign := old.with_stem("another")).write_text("not ours")
    bare.workspace.close()
    replaced = restore(newest, bare.workspace.home, ADMIN).replaced
    for days, kept in ((10, True), (10, True), (9, True), (2, False)):
        clock.move(days=days)
        office = reopen(bare.workspace.home)
        assert old.exists() == replaced.exists() == kept and newest.exists() and foreign.exists()
    assert office.workspace.audit_log.records(step="backup_expire")[0].details == {"deleted": 2}


def test_a_restore_can_be_undone_but_not_an_erasure(bare, reopen):
    backup = back_up(bare)
    kept, erased = (customer(bare, f"{name}@example.org") for name in ("kept", "erased"))
    bare.workspace.close()
    replaced = restore(backup, home := bare.workspace.home, ADMIN).replaced
    office = reopen(home)
    gone = office.workspace.erasure.erase(office.admin, customer(office, "erased@example.org"))
    assert gone.customers != (erased,) and (gone.backups_until - now()).days == 29
    office.workspace.close()
    assert restore(replaced, home, ADMIN).erased_customers == 1
    subjects = reopen(home).workspace.register
    assert (subjects.find("kept@example.org"), subjects.find("erased@example.org")) == (kept, None)


def test_an_erasure_leaves_no_other_database_in_the_workspace(bare):
    home = bare.workspace.home
    for name in ("replaced-2026-01-05-101010-000000", ".restore-killed", "backups/.backup-12345678"):
        (home / name).mkdir(parents=True)
        shutil.copy(home / "workspace.db", home / name)
    assert bare.workspace.erasure.erase(bare.admin, customer(bare, "a@example.org")).finished
    assert list(home.rglob("workspace.db")) == [home / "workspace.db"]


@pytest.mark.parametrize("unplugged", [False, True])
def test_a_backup_is_made_before_a_migration(bare, reopen, tmp_path, monkeypatch, unplugged):
    bare.workspace.close()
    if unplugged:
        shutil.rmtree(tmp_path / "backups")
    with monkeypatch.context() as patch:
        patch.setattr(database, "MIGRATIONS", shutil.copytree(database.MIGRATIONS, tmp_path / "migrations"))
        (database.MIGRATIONS / "900_next.sql").write_text("CREATE TABLE next (a);")
        office = reopen(bare.workspace.home)
        (backup,) = office.workspace.backups.status(office.admin).backups
        office.workspace.close()
    assert backup.occasion == "migration" and backup.path.is_relative_to(bare.workspace.home) == unplugged
    restore(backup.path, bare.workspace.home, ADMIN)  # by the version from before
    assert "next" not in reopen(bare.workspace.home).workspace.store.db.table_names()


def test_the_former_checkpoint_folder_does_not_pass_for_whole(bare, tmp_path):
    keep_outside(bare, tmp_path)
    subject, backup = customer(bare, "a@example.org"), back_up(bare)
    bare.workspace.checkpoints.set_folder(bare.admin, tmp_path / "next")
    bare.workspace.erasure.erase(bare.admin, subject)
    home = lose(bare)
    with pytest.raises(NoTombstonesError):
        restore(backup, home, ADMIN)
    assert restore(backup, home, ADMIN, tombstone_folder=tmp_path / "next").erased_customers == 1


def test_a_restore_records_how_far_the_lost_history_went(bare, tmp_path, reopen):
    """Also when the folder has moved, and when the same backup was restored before."""
    outside, backup = keep_outside(bare, tmp_path), back_up(bare)
    restore(backup, home := lose(bare), ADMIN)
    office = reopen(home)
    size = office.workspace.log_reader.length()
    office.workspace.checkpoints.write(office.admin)
    restore(backup, lose(office), ADMIN, tombstone_folder=outside.rename(tmp_path / "moved"))
    workspace = reopen(home).workspace
    workspace.checkpoints.set_folder(workspace.user, tmp_path / "moved")
    assert workspace.checkpoints.status(workspace.user).notice.values["size"] == size
