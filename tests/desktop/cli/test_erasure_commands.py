import json


def test_hold_erase_and_a_repeat_of_the_erased_message(cli, office, tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    monkeypatch.setattr("engine.api.host.Runtime", lambda: office.workspace.runtime)
    lines = [{"id": who, "sender": f"{who}@example.org", "text": "What are your opening hours?"} for who in "ab"]
    office.draft(**lines[0])
    assert cli("hold", "place", "a@example.org", "--reason", "claim 7", "--json").rows[0]["hold"] == 1
    assert "legal hold" in cli("erasure", "run", "R-1", "--yes").err
    assert cli("erasure", "run", "R-1", "--dry-run", "--json").rows[0]["holds"][0]["subject"] == 1
    assert cli("hold", "release", 1).code == 0 and cli("hold", "list", "--json").rows == []
    assert "add --yes" in cli("erasure", "run", "R-1").err
    assert cli("erasure", "run", "R-1", "--yes", "--act", office.workspace.home).code == 1
    assert cli("erasure", "run", "R-1", "--dry-run", "--json").rows[0]["cases"] == ["R-1"]

    (done,) = cli("erasure", "run", "a@example.org", "--yes", "--act", tmp_path / "acts", "--json").rows
    assert done["finished"] and "a@example.org" in (tmp_path / "acts/erasure-1-act.html").read_text("utf-8")
    assert len(cli("erasure", "act", 1, tmp_path / "acts", "--language", "ru", "--json").rows[0]["acts"]) == 2
    assert [row["cases"] for row in cli("erasure", "list", "--json").rows] == [["R-1"]]
    assert cli("erasure", "sweep", "--json").rows[0]["cases"] == []

    (tmp_path / "inbox.jsonl").write_text("\n".join(map(json.dumps, lines)))
    first, second = cli("draft", tmp_path / "inbox.jsonl", "--json").rows
    assert (first["state"], first["reply"], second["case"], second["repeat"]) == ("erased", None, "R-2", False)
    assert cli("audit", "verify").code == 0 and cli("audit", "log", "--case", "R-1").code == 0
