def test_tailoring_at_drafting_and_later(cli, office, tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    monkeypatch.setattr("engine.api.host.Runtime", lambda: office.workspace.runtime)
    office.model.answer = {"sentence": "Thank you for asking about Saturday."}
    (tmp_path / "message.txt").write_text("Are you open on Saturday?")
    [case] = cli("draft", tmp_path / "message.txt", "--wording", "tailored", "--json").rows
    assert {"source": "model", "text": "Thank you for asking about Saturday."} in case["parts"]
    assert cli("case", "reword", case["case"], "approved", "--json").rows[0]["state"] == "ready"
    office.model.answer = {"sentence": "Thank you for asking about two Saturdays."}
    assert "held a number in words" in cli("case", "reword", case["case"], "tailored").out
