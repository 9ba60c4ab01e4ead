import json
import os
import subprocess
import sys

import pytest

from engine.admin import doctor, machine
from models.cache import ModelCache
from models.catalogue import QUICK_DRAFT, SEARCH_ENGLISH


def findings(output):
    return {row["check"]: row for row in map(json.loads, output.splitlines())}


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(doctor, "needed_models", lambda drafting: [SEARCH_ENGLISH])


def test_it_runs_with_no_qt_no_llama_no_models_and_no_workspace(tmp_path):
    program = (
        "import sys; sys.modules['llama_cpp'] = sys.modules['PySide6'] = None;"
        "from desktop.cli.main import main; main(['doctor', '--json'])"
    )
    places = {"COUNTERSIGN_HOME": str(tmp_path / "home"), "COUNTERSIGN_MODELS": str(tmp_path / "models")}
    done = subprocess.run([sys.executable, "-c", program], env=os.environ | places, capture_output=True)
    found = findings(done.stdout)
    assert done.returncode == 1
    assert all(found[check]["status"] == "failed" and found[check]["fix"] for check in ("llama", "window", "model"))
    assert found["chain"]["status"] == "skipped" and found["location"]["fix"] is None
    assert list(tmp_path.iterdir()) == []


def test_the_chain_sound_locked_and_broken(cli, make_office, monkeypatch):
    workspace, asked = make_office(None).workspace, []
    monkeypatch.setenv("COUNTERSIGN_HOME", str(workspace.home))
    monkeypatch.setattr(doctor, "needed_models", lambda drafting: asked.append(drafting) or [])
    assert findings(cli("doctor", "--json").out)["chain"]["status"] == "ok"
    assert asked == [QUICK_DRAFT]

    locked = findings(cli("doctor", "--json", password="not the password").out)
    assert (locked["chain"]["status"], locked["location"]["status"]) == ("failed", "ok")

    with workspace.store.transaction():
        workspace.store.db.execute("DROP TRIGGER audit_log_no_delete")
        workspace.store.db.execute("DELETE FROM audit_log WHERE rowid = 2")
    monkeypatch.setenv("COUNTERSIGN_LANGUAGE", "ru")
    broken = cli("doctor")
    assert broken.code == 1
    assert "Скопируйте папку" in broken.out


def test_a_pack_installs_and_damage_is_found(cli, tmp_path, monkeypatch, small):
    stick, cache = tmp_path / "stick", ModelCache(tmp_path / "models")
    assert [row["name"] for row in cli("models", "pack", stick, SEARCH_ENGLISH, "--json").rows] == [SEARCH_ENGLISH]
    assert "Apache-2.0" in (stick / "countersign-models.txt").read_text("utf-8")
    cache.add(stick)
    assert [finding.status for finding in doctor.models(cache, QUICK_DRAFT)] == ["ok"]
    with cache.path(SEARCH_ENGLISH).open("r+b") as file:
        file.write(b"x")
    [damaged] = doctor.models(cache, QUICK_DRAFT)
    assert damaged.status == "failed" and "damaged" in damaged.found.template


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of mounts")
@pytest.mark.parametrize(
    ("folder", "kind"),
    [("front desk/new/home", "cifs"), ("link/home", "cifs"), ("front desk/disk/home", None), ("front desk 2", None)],
)
def test_a_network_share_is_found(tmp_path, monkeypatch, folder, kind):
    share = f"{tmp_path}/front\\040desk"
    mounts = ["/dev/a / ext4", f"auto {share} autofs", f"//server/x {share} cifs", f"/dev/b {share}/disk ext4"]
    (tmp_path / "self").mkdir()
    (tmp_path / "self/mounts").write_text("".join(f"{line} rw 0 0\n" for line in mounts))
    (tmp_path / "link").symlink_to(tmp_path / "front desk")
    monkeypatch.setattr("psutil.PROCFS_PATH", str(tmp_path))
    finding = doctor.location(tmp_path / folder)
    assert (finding.status, finding.found.values.get("kind")) == ("failed" if kind else "ok", kind)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings all that it needs")
def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setattr(doctor, "QT_LIBRARIES", {"libc.so.6": "libc6", "libabsent.so.4": "libabsent4"})
    finding = doctor.window("json")
    assert (finding.status, finding.fix.values) == ("failed", {"names": "libabsent4"})


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings all that it needs")
def test_qt_is_sound_only_if_its_screen_plugin_loads(monkeypatch):
    monkeypatch.setattr(doctor, "QT_LIBRARIES", {})
    monkeypatch.setattr(doctor, "X11_PLUGIN", "Qt/lib/libQt6Core.so.6")
    assert doctor.window("PySide6.QtCore").status == "ok"
    monkeypatch.setattr(doctor, "X11_PLUGIN", "libabsent.so")
    finding = doctor.window("PySide6.QtCore")
    assert finding.status == "failed" and "libabsent.so" in finding.found.values["cause"]


def test_an_old_processor_stops_only_the_frozen_build(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.setattr(machine, "CPU_FEATURES", {"AVX2": False, "FMA3": True, "F16C": True})
    assert (doctor.processor().status, doctor.processor().found.values) == ("warning", {"instructions": "AVX2"})
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert (doctor.processor().status, doctor.llama().status) == ("failed", "skipped")


@pytest.mark.parametrize(("memory", "disk", "status"), [(2, 0.1, "failed"), (5.9, 1, "warning"), (7.9, 9, "ok")])
def test_memory_and_disk(monkeypatch, tmp_path, memory, disk, status):
    monkeypatch.setattr(machine, "memory", lambda: memory * doctor.GB)
    monkeypatch.setattr(machine, "free_space", lambda folder: disk * doctor.GB)
    assert doctor.memory().status == doctor.disk(tmp_path / "new").status == status


def test_a_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "file").touch()
    assert doctor.disk(tmp_path / "file" / "home").status == "failed"
