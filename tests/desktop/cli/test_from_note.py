from models.catalogue import QUICK_DRAFT


def test_confirm_then_a_note_then_a_snippet(cli, tmp_path):
    assert cli("init", "--sample", "clinic-en", "--model", QUICK_DRAFT).code == 0
    (file := tmp_path / "message.txt").write_text("Can I move my appointment to Friday at 3pm?")
    [case] = cli("draft", file, "--json").rows
    assert [blank["proposed"] for blank in case["blanks"]] == ["Friday", "3pm"]
    assert "Friday at 3pm" in cli("case", "confirm", "R-1", "--json").rows[0]["reply"]
    [case] = cli("case", "from-note", "R-1", "moved to Tue 14:30, no fee, form ready Fri", "--json").rows
    assert case["state"] == "awaiting_approval" and "Tuesday at 14:30" in case["reply"]
    assert all(word in case["reply"] for word in ("There is no fee.", "ready", "Friday"))
    assert "We apologise" in cli("case", "snippet", "R-1", "apologise").out
    assert cli("case", "from-note", "R-1", " ").code == 1
