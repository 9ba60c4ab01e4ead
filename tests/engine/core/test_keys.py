import shutil
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from engine.admin.restore.service import Login, restore
from engine.admin.setup import recover
from engine.base.errors import RefusedError, SignInError, StorageError
from engine.core import attempts, keyring
from engine.store import Store
from engine.store.connection import Connection
from engine.store.files import KEYRING, disk_full
from tests import ROOT
from tests.support.office import PASSWORD
from tests.support.workspaces import create_workspace, unlock_workspace


@pytest.fixture
def founded(tmp_path):
    workspace, code = create_workspace(tmp_path / "home", "admin", PASSWORD)
    for name in ("leaver", "stayer"):
        workspace.users.add(workspace.user, name, PASSWORD, ["admin"])
    with closing(workspace):
        yield workspace, code


def opens(home, keys):
    try:
        Store.open(home, *keys).close()
    except StorageError:
        return False
    return True


def signs_in(home, name, password=PASSWORD):
    try:
        with closing(unlock_workspace(home, name, password)) as workspace:
            return workspace.audit_log.verify().ok
    except SignInError:
        return False


def test_a_leavers_keys_open_nothing_newer_and_everyone_elses_way_in_works(founded, tmp_path):
    workspace, code = founded
    home, known = workspace.home, attempts.unlock(workspace.home, "leaver", PASSWORD)
    older, hashed = workspace.backups.make(workspace.user).path, workspace.store.derived_key("payments")
    workspace.users.disable(workspace.user, "leaver")
    newer = workspace.backups.make(workspace.user).path
    assert not opens(home, known) and workspace.store.derived_key("payments") == hashed
    assert [each.path for each in workspace.backups.status(workspace.user).backups] == [newer, older]
    workspace.close()
    assert signs_in(home, "stayer") and not signs_in(home, "leaver")
    recover(home, code, "stayer", "another password")
    with pytest.raises(SignInError):
        restore(newer, tmp_path / "elsewhere", Login("leaver", PASSWORD), without_tombstones=True)
    restore(older, home, Login("admin", PASSWORD))
    assert signs_in(home, "admin") and not opens(home, known)


def test_a_password_that_was_changed_gets_no_later_key(founded):
    workspace, _ = founded
    old = keyring.load(workspace.home)
    credential = old.credential("admin", PASSWORD)
    workspace.users.change_password(workspace.user, PASSWORD, "a better password")
    workspace.users.disable(workspace.user, "leaver")
    for slot in keyring.load(workspace.home).slots.values():
        with pytest.raises(StorageError):
            keyring.Slot(lock=old.slots[credential.slot].lock, keys=slot.keys).open(credential)


def test_other_threads_and_processes_go_on_under_the_new_key_but_the_leavers_does_not(founded):
    workspace, _ = founded
    stop, faults, written = threading.Event(), [], []

    def write(where):
        try:
            while not stop.wait(0.001):
                written.append(where.audit_log.record("system", "note", "done"))
                where.users.list()
        except Exception as error:
            faults.append(error)

    stayer, leaver = (unlock_workspace(workspace.home, name, PASSWORD) for name in ("stayer", "leaver"))
    writers = [threading.Thread(target=write, args=[each]) for each in (stayer, workspace)]
    for writer in writers:
        writer.start()
    try:
        workspace.users.disable(workspace.user, "leaver")
        stayer.users.add(stayer.user, "newcomer", PASSWORD, ["drafter"])
        stayer.users.disable(stayer.user, "newcomer")
    finally:
        stop.set()
        for writer in writers:
            writer.join()
    assert not faults and len(workspace.audit_log.records(step="note")) == len(written)
    assert len(workspace.audit_log.records(step="database_key")) == 2 and workspace.audit_log.verify().ok
    with pytest.raises(RefusedError, match="Sign in again"):
        leaver.customers.find(leaver.user, "")
    for each in (stayer, leaver):
        each.close()


@pytest.mark.parametrize("call", ["Keyring.save", "Connection.change_key"])
@pytest.mark.parametrize("when", ["before", "after"])
def test_a_kill_during_the_change_is_made_good_at_the_next_sign_in(founded, call, when):
    workspace, code = founded
    home, known = workspace.home, attempts.unlock(workspace.home, "leaver", PASSWORD)
    workspace.close()
    script = f"""
import os, pathlib, sys
from engine.core.audit_log import AuditLog
from engine.core.users import Users
from engine.core.keyring import Keyring
from engine.store import Store
from engine.store.connection import Connection
store = Store.open(pathlib.Path(sys.argv[1]), *{known!r})
users = Users(store, AuditLog(store))
admin, real = users.authenticate("admin", {PASSWORD!r}), {call}
def dying(*arguments):
    if {when == "after"}:
        real(*arguments)
    os._exit(9)
{call} = dying
users.disable(admin, "leaver")
"""
    assert subprocess.run([sys.executable, "-c", script, home], cwd=ROOT).returncode == 9
    assert signs_in(home, "stayer") and not opens(home, known) and not signs_in(home, "leaver")
    assert recover(home, code, "admin", "another password").name == "admin"


def test_on_a_full_disk_the_user_is_disabled_and_the_admin_is_told(founded, monkeypatch):
    workspace, _ = founded

    def full(*_):
        raise disk_full()

    with monkeypatch.context() as patch:
        patch.setattr(Connection, "change_key", full)
        workspace.users.disable(workspace.user, "leaver")
    assert "could not be changed" in workspace.notices.waiting(workspace.user)[0].template
    assert not signs_in(workspace.home, "leaver") and signs_in(workspace.home, "stayer")
    assert not workspace.notices.waiting(workspace.user)


def test_a_released_workspace_changes_its_key_with_nobody_elses_password(tmp_path):
    kept = ROOT / "tests/fixtures/format-1"
    home = shutil.copytree(kept / "workspace", tmp_path / "home")
    known = attempts.unlock(home, "drafter", PASSWORD)
    with closing(unlock_workspace(home, "admin", PASSWORD)) as workspace:
        workspace.users.disable(workspace.user, "drafter")
        (before_update,) = workspace.backups.status(workspace.user).backups
    assert not opens(home, known) and (home / KEYRING).read_bytes() != (kept / "workspace" / KEYRING).read_bytes()
    assert signs_in(home, "approver")
    recover(home, (kept / "recovery-code").read_text(), "approver", "another password")
    restore(before_update.path, home, Login("admin", PASSWORD))
    assert signs_in(home, "admin") and not signs_in(home, "drafter") and not opens(home, known)
