import pytest

from engine.formats.llms_folder import write_folder
from tests.support.changed import GOLDEN, later_hours, released, sample_all


@pytest.fixture
def run(cli, office, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    monkeypatch.setattr("engine.api.host.Runtime", lambda: office.workspace.runtime)
    return cli


def test_a_published_knowledge_base_waits_for_its_trial(run, office, tmp_path):
    office.workspace.evaluation.adopt(office.admin, GOLDEN)
    write_folder(later_hours(office.workspace), tmp_path / "pages")
    (stored,) = run("kb", "publish", tmp_path / "pages", "--json").rows
    assert (stored["change"], stored["live"]) == ("C-1", False)
    shown = run("changes", "try", "C-1").out
    assert "Changed: opening-hours" in shown and "2 regressions" in shown and "19:00" in shown
    assert run("changes", "advance", "C-1", "5").code == 1
    assert run("changes", "accept", "C-1", "hours", "saturday", "--json").rows[0]["unaccepted"] == []
    assert "Live for 5%" in run("changes", "advance", "C-1", "5").out
    (view,) = run("changes", "show", "C-1", "--json").rows
    assert (view["change"], view["percent"], view["trial"]["after"]["wrong"], view["new"]["cases"]) == ("C-1", 5, 2, 0)
    assert run("changes", "rollback", "C-1", "--json").rows[0]["state"] == "rolled_back"


def test_a_second_look_at_the_command_line(run, office):
    sample_all(office)
    case = released(office)
    assert [row["case"] for row in run("second-look", "list", "--json").rows] == [case]
    assert run("second-look", "problem", case, "--note", "Wrong branch").code == 0
    assert run("second-look", "summary", "--json").rows[0]["share_wrong"] == 1
