"""No export replaces a file without asking. A new path in a command, or a new Save dialog, must say which it is."""

import inspect
import re
from pathlib import Path

import click

from desktop.cli.main import countersign
from tests import ROOT

WINDOW = ROOT / "desktop" / "window"
# Every other path is written to, and needs `force_option` and `may_write`.
READ = {
    "archive send: bundle",
    "audit verify: bundle",
    "audit verify: earlier",
    "audit verify: key",
    "backup restore: file",
    "backup restore: tombstones",
    "backup verify: file",
    "bills import: file",
    "books import: files",
    "books opening: file",
    "case edit: file",
    "draft: file",
    "eval: file",
    "inbox set: folder",
    "invoices import: file",
    "kb import: file",
    "kb lint: folder",
    "kb publish: folder",
    "models add: path",
    "payments calibrate: file",
    "payments calibrate: invoices",
    "payments import: file",
    "policy publish: file",
    "shadow: folder",
    "triage: file",
}
NEW_OR_EMPTY_FOLDER = {"audit export: folder", "demo: home", "kb export: folder"}
FILES_OF_ITS_OWN_NAMING = {
    "audit checkpoint: folder",
    "backup settings: folder",
    "erasure act: folder",
    "erasure run: folder",
    "erasure sweep: folder",
    "inbox set: move_to",
}
SAFE = READ | NEW_OR_EMPTY_FOLDER | FILES_OF_ITS_OWN_NAMING


def paths(command, name=""):
    for each in command.params:
        if isinstance(each.type, click.Path | click.File) or each.type.name == Path.__name__:
            yield f"{name}: {each.name}", command
    for word, inner in getattr(command, "commands", {}).items():
        yield from paths(inner, f"{name} {word}".strip())


def asks_first(command):
    return any(each.name == "force" for each in command.params) and "may_write(" in inspect.getsource(command.callback)


def test_every_path_that_a_command_writes_to_is_guarded():
    found = dict(paths(countersign))
    unguarded = [name for name, command in found.items() if name not in SAFE and not asks_first(command)]
    assert not unguarded, f"guard these, or list them above: {unguarded}"
    assert SAFE - found.keys() == set()


def test_an_unguarded_path_is_noticed():
    @click.command()
    @click.argument("file", type=click.Path())
    @click.option("--force", is_flag=True)
    def dump(file, force):
        Path(file).write_text("")

    assert [(name, asks_first(command)) for name, command in paths(dump, "dump")] == [("dump: file", False)]


def test_every_save_dialog_asks_about_the_name_that_is_written():
    sources = {path.relative_to(WINDOW).as_posix(): path.read_text("utf-8") for path in WINDOW.rglob("*.py")}
    saving = {name for name, text in sources.items() if re.search("getSaveFile|AcceptSave|saveFileContent", text)}
    assert saving <= {"widgets/saving.py"}
    assert not [name for name, text in sources.items() if "DontConfirmOverwrite" in text]
