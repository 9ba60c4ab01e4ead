from models.catalogue import DEFAULT_DRAFT
from tests.support.office import ODD_QUESTION, send_as


def test_a_level_is_chosen_and_warns_when_stale(cli, office, monkeypatch, tmp_path):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    monkeypatch.setattr("engine.api.host.Runtime", lambda: office.workspace.runtime)
    (message := tmp_path / "message.txt").write_text("What are your opening hours?")
    (measured,) = cli("threshold", "measure", "--json").rows
    (chosen,) = cli("threshold", "choose", "middle", "--json").rows
    assert (chosen["version"], chosen["owner"], chosen["score"]) == (1, "admin", measured["levels"]["middle"]["score"])
    assert cli("threshold", "choose", "bold", user="drafter").code == 1
    assert "stale" not in cli("triage", message).err

    office.workspace.settings.use_model(office.admin, DEFAULT_DRAFT)
    for command in ("triage", "draft"):
        result = cli(command, message, "--json", user="drafter")
        assert len(result.rows) == 1 and "stale" in result.err and "the drafting model" in result.err
    assert cli("threshold", "show", "--json").rows[0]["stale"] == ["model"]
    cli("threshold", "choose", "default")
    assert [row["level"] for row in cli("threshold", "versions", "--json").rows] == ["default", "middle"]


def test_corrections_are_reviewed(cli, office, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    first, second = (send_as(office, ODD_QUESTION, "card-replacement").id for _ in range(2))
    assert [row["case"] for row in cli("examples", "proposed", "--json").rows] == [second, first]
    assert cli("examples", "accept", first, "--question", "Is my order posted?").code == 0
    assert cli("examples", "decline", second).code == 0
    assert [row["question"] for row in cli("examples", "list", "--json").rows] == ["Is my order posted?"]
    assert cli("examples", "retire", first).code == 0
    assert cli("examples", "list").out == cli("examples", "proposed").out == ""
