from tests.support.office import send_as

HOURS = "What are your opening hours?"


def test_a_reply_is_listed_marked_as_sent_and_written_again(cli, office, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    file = send_as(office, HOURS, sender="anna@example.org").file
    signed = file.read_bytes()
    (row,) = cli("outbox", "list", "--json").rows
    assert (row["case"], row["state"], row["file"]) == ("R-1", "waiting", str(file)) and row["leaves"]
    assert cli("outbox", "write", "R-1").code == 1
    for _ in range(2):
        assert cli("outbox", "sent", "r1", "--json").rows[0]["state"] == "collected" and not file.exists()
    assert "outbox write R-1" in cli("case", "show", "R-1").out and cli("outbox", "list", "--json").rows == []
    assert cli("outbox", "write", "R-1", "--holding").code == 1
    assert "R-1.eml" in cli("outbox", "write", "R-1", user="drafter").out and file.read_bytes() == signed


def test_the_watched_folder_is_set_only_with_a_choice(cli, office, monkeypatch, tmp_path):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    folder, done = tmp_path / "in", tmp_path / "in/done"
    done.mkdir(parents=True)
    assert cli("inbox", "set", folder).code == cli("inbox", "set", folder, "--delete", "--move-to", done).code == 2
    assert cli("inbox", "set", folder, "--delete", user="drafter").code == 1
    cli("inbox", "set", folder, "--move-to", done)
    assert cli("inbox", "show", "--json").rows == [{"folder": str(folder), "move_to": str(done), "delete": False}]
    assert cli("inbox", "off", "--json").rows[0]["folder"] is None
