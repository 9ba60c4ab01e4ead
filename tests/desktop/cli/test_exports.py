from datetime import date

import pytest

from models.catalogue import SEARCH_ENGLISH
from tests.support.bookkeeping import invoice
from tests.support.changed import GOLDEN

OLD = "what was here before"
FILES = {
    "postings export {}.csv": "postings_export",
    "postings export {}.xlsx": "postings_export",
    "books export beancount {}.beancount": "books_export",
    "books report 2026-01 {}.xlsx": "report_export",
    "eval --own --report {}.html": "export",
}
FOLDERS = {"kb export {}": "kb_export", "audit export {}": "audit_export"}


@pytest.fixture
def workspace(office, cli, monkeypatch):
    workspace = office.workspace
    monkeypatch.setenv("COUNTERSIGN_HOME", str(workspace.home))
    monkeypatch.setattr("engine.api.host.Runtime", lambda: workspace.runtime)
    workspace.invoices.add(office.drafter, [invoice("11").but(date=date(2026, 1, 15))])
    workspace.closes.approve(office.approver, workspace.closes.start(office.drafter, "2026-01").id)
    workspace.evaluation.adopt(office.admin, GOLDEN)
    return workspace


def spelt(command, folder):
    *words, name = command.format("out").split()
    return words, folder / name


@pytest.mark.parametrize(("command", "step"), FILES.items())
def test_a_file_is_replaced_only_by_force_and_on_record(cli, workspace, tmp_path, command, step):
    words, path = spelt(command, tmp_path)
    path.write_text(OLD)
    refused = cli(*words, path)
    assert (refused.code, path.read_text()) == (1, OLD) and "--force" in refused.err
    assert not workspace.audit_log.records(step=step)
    assert cli(*words, path, "--force").code == 0 and path.read_bytes() != OLD.encode()
    assert [record.actor for record in workspace.audit_log.records(step=step)] == ["admin"]


@pytest.mark.parametrize("agrees", [False, True])
def test_a_terminal_asks(cli, workspace, tmp_path, monkeypatch, agrees):
    (path := tmp_path / "out.csv").write_text(OLD)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.confirm", lambda *_, **__: agrees)
    assert (cli("postings", "export", path).code == 0) == agrees == (path.read_bytes() != OLD.encode())


@pytest.mark.parametrize(("command", "step"), FOLDERS.items())
def test_a_folder_with_files_is_left_alone(cli, workspace, tmp_path, command, step):
    words, folder = spelt(command, tmp_path)
    folder.mkdir()
    (folder / "llms.txt").write_text(OLD)
    assert cli(*words, folder).code == 1 and [path.read_text() for path in folder.iterdir()] == [OLD]
    assert not workspace.audit_log.records(step=step)
    assert cli(*words, folder / "new").code == 0 and len(workspace.audit_log.records(step=step)) == 1


def test_nothing_readable_is_written_in_the_workspace(cli, workspace, tmp_path):
    (link := tmp_path / "link").symlink_to(workspace.home, target_is_directory=True)
    for command in [*FILES, *FOLDERS]:
        for folder in (workspace.home, link):
            words, path = spelt(command, folder)
            assert "inside the workspace" in cli(*words, path).err and not path.exists(), command


def test_a_printed_golden_set_is_on_record(cli, workspace):
    assert len(cli("eval", "export").out.splitlines()) == len(GOLDEN.items)
    assert [record.details["kind"] for record in workspace.audit_log.records(step="export")] == ["golden_set"]


@pytest.mark.parametrize("name", ["countersign-models.txt", f"{SEARCH_ENGLISH}.gguf"])
def test_a_model_pack_keeps_a_strangers_file_of_the_same_name(cli, tmp_path, name):
    (tmp_path / name).write_text(OLD)
    assert cli("models", "pack", tmp_path, SEARCH_ENGLISH).code == 1 and (tmp_path / name).read_text() == OLD
    assert cli("models", "pack", tmp_path, SEARCH_ENGLISH, "--force").code == 0
    assert cli("models", "pack", tmp_path, SEARCH_ENGLISH).code == 0  # its own files are no obstacle
