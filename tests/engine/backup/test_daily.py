import subprocess
import sys
from contextlib import nullcontext

import pytest

from engine.admin import doctor
from engine.admin.restore.service import Login, check
from engine.base.errors import StorageError
from engine.store import snapshot
from engine.store.files import disk_full
from tests import ROOT
from tests.support.office import PASSWORD


@pytest.fixture
def bare(make_office):
    return make_office(None)


def listed(office):
    return office.workspace.backups.status(office.admin)


def test_one_verified_backup_is_made_each_day(bare, clock):
    for _ in range(3):
        clock.move(days=1)
        bare.workspace.keep_house()
        bare.workspace.keep_house()
    status = listed(bare)
    assert [each.occasion for each in status.backups] == ["daily"] * 3 and status.age == 0
    assert check(status.backups[0].path, Login("admin", PASSWORD)).records == status.backups[0].records
    clock.move(days=3)
    assert listed(bare).age == 3


def test_with_its_disk_unplugged_the_days_backup_goes_into_the_workspace(bare, clock, tmp_path):
    bare.workspace.backups.configure(bare.admin, folder=tmp_path / "usb")
    (tmp_path / "usb").rename(tmp_path / "away")
    clock.move(days=1)
    bare.workspace.keep_house()
    assert listed(bare).backups[0].path.is_relative_to(bare.workspace.home)
    assert "cannot be reached" in bare.workspace.notices.waiting(bare.admin)[0].template


def test_a_failed_backup_is_told_to_whoever_is_at_the_desk_until_one_is_made(bare, clock, monkeypatch):
    def full(*_):
        raise disk_full()

    clock.move(days=1)
    with monkeypatch.context() as patch:
        patch.setattr(snapshot, "copy_pages", full)
        bare.workspace.keep_house()
    (notice,) = bare.workspace.notices.waiting(bare.drafter)
    assert "disk is full" in str(notice.values["cause"]) and not listed(bare).backups
    bare.workspace.backups.make(bare.admin)
    assert not bare.workspace.notices.waiting(bare.drafter)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_is_named_wherever_the_backup_meets_it(bare):
    bare.workspace.close()
    script = f"""
import pathlib, resource, sys
from engine.base.errors import StorageError
from tests.support.workspaces import unlock_workspace
workspace = unlock_workspace(home := pathlib.Path(sys.argv[1]), "admin", {PASSWORD!r})
for share in (0.3, 0.6, 0.95, 1.001):
    workspace.store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(share * (home / "workspace.db").stat().st_size), -1))
    try:
        workspace.backups.make(workspace.user)
    except StorageError as error:
        print(error)
    resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
"""
    command = [sys.executable, "-c", script, bare.workspace.home]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert ["full" in line for line in done.stdout.splitlines()] == [True] * 4
    assert not list(bare.workspace.home.glob("backups/*backup*"))


def test_doctor_and_a_backup_find_damage_on_any_page(bare):
    store, path = bare.workspace.store, bare.workspace.home / "workspace.db"
    store.db.execute("VACUUM")
    store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert doctor.database(store).status == "ok"
    store.close()
    sound = path.read_bytes()
    for at in range(1000, len(sound), 4096):
        path.write_bytes(sound[:at] + bytes(64) + sound[at + 64 :])
        assert doctor.database(store).status == "failed", at
        with pytest.raises(StorageError, match="damaged"):
            snapshot.write(path.parent, store.keys, path.parent, "daily", nullcontext())
    path.write_bytes(sound)
