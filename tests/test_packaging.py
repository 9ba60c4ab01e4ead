import os
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_of_every_package(tmp_path):
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder(str(ROOT))
    packages = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name != "tests"]
    files = [path for package in packages for path in package.rglob("*") if path.is_file()]
    expected = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    with zipfile.ZipFile(next(builder.build(directory=str(tmp_path), versions=["standard"]))) as wheel:
        assert expected - set(wheel.namelist()) == set()
    assert {"desktop/ru/doctor.yaml", "desktop/window/icon.png", "engine/store/migrations/001_base.sql"} <= expected


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's libraries")
@pytest.mark.parametrize(
    ("name", "wanted"),
    [("libreadline.so.8", False), ("libgdbm.so.6", False), ("libgtk-3.so.0", False), ("libxcb-cursor.so.0", True)],
)
def test_only_listed_system_libraries_are_frozen(name, wanted):
    is_wanted = runpy.run_path(ROOT / "packaging" / "contents.py")["is_wanted"]
    assert is_wanted(name, f"/lib/{name}", "BINARY") == wanted


@pytest.mark.skipif(sys.platform != "linux", reason="the installer is for Linux")
def test_installing_twice_replaces_the_program_and_keeps_the_workspace(tmp_path):
    built, home = tmp_path / "built", tmp_path / "front & desk"
    data = home / ".local" / "share"
    for folder in (built, data / "countersign" / "workspace", data / "countersign" / "program" / "stale"):
        folder.mkdir(parents=True)
    for name in ("install.sh", "countersign.desktop"):
        (built / name).write_bytes((ROOT / "packaging" / name).read_bytes())
    (built / "countersign").write_text('#!/bin/sh\necho "$@"')
    (built / "countersign").chmod(0o755)
    program = data / "countersign" / "program"
    for folder in (built, program):
        command, environment = ["sh", folder / "install.sh", "my stick"], {"HOME": home, "PATH": os.defpath}
        assert b"models add my stick" in subprocess.run(command, env=environment, capture_output=True).stdout
    assert f'Exec="{program}/countersign"' in (data / "applications" / "countersign.desktop").read_text("utf-8")
    assert (data / "countersign" / "workspace").exists() and not (program / "stale").exists()
