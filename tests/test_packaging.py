import os
import re
import runpy
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests import ROOT


def test_the_wheel_holds_every_file_of_every_package(tmp_path):
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder(str(ROOT))
    packages = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name != "tests"]
    files = [path for package in packages for path in package.rglob("*") if path.is_file()]
    expected = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    manual = [path.relative_to(ROOT / "docs") for path in (ROOT / "docs").rglob("*") if path.is_file()]
    expected |= {f"desktop/manual/{path.as_posix()}" for path in manual}
    with zipfile.ZipFile(next(builder.build(directory=str(tmp_path), versions=["standard"]))) as wheel:
        assert expected - set(wheel.namelist()) == set()
    assert {
        "desktop/wording/locale/ru/common.po",
        "desktop/window/icon.png",
        "engine/store/migrations/001_base.sql",
    } <= expected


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


def test_what_the_program_imports_is_declared_and_pinned_and_holds_no_test_tool():
    """The frozen folder and its licence list are made from the declared dependencies."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = [*project["dependencies"], *project["optional-dependencies"]["archive"]]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    pins = (ROOT / "packaging" / "constraints.txt").read_text("utf-8").splitlines()
    assert declared - {canonicalize_name(line.partition("==")[0]) for line in pins} == set()

    ours = {path.parent.name for path in ROOT.glob("*/__init__.py")} - {"tests"}
    sources = "\n".join(path.read_text("utf-8") for name in ours for path in (ROOT / name).rglob("*.py"))
    imported = set(re.findall(r"^ *(?:from|import) (\w+)[\w.]*(?: import | as |$)", sources, re.M))
    owners = packages_distributions()
    brought = {"botocore", "navec", "slovnet", "spacy", "shiboken6"}  # by boto3, natasha, presidio and PySide6
    foreign = imported - ours - brought - sys.stdlib_module_names
    assert {name for name in foreign if not declared & set(map(canonicalize_name, owners.get(name, ())))} == set()
    assert "beancount" not in declared | imported  # it is under the GPL
