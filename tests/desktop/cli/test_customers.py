import signal

import pytest

from engine.replies.reader import MessageReader


@pytest.fixture
def cli(cli, office, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    return cli


def test_a_customer_from_consent_to_export(cli, office, tmp_path, monkeypatch):
    case = office.draft("What are your opening hours?")
    (added,) = cli("customer", "add", "--name", "Анна Петрова", "--contact", "+7 916 123-45-67", "--json").rows
    assert cli("customer", "find", "петровой", "анне", "--json").rows[0]["customer"] == added["customer"]
    assert cli("customer", "assign", case.id, "89161234567", "--json").rows[0]["cases"] == 1
    consent = ("customer", "consent", case.id, "--purpose", "Ответы", "--evidence", "Бланк 7")
    assert cli(*consent, "--until", "31.12.2099", "--json").rows[0]["until"] == "2099-12-31"
    assert cli("customer", "withdraw", case.id).code == 0
    assert cli("customer", "merge", case.customer_id, case.id, "--json").rows[0]["withdrawn"]
    assert cli("customer", "remove", case.id, "89161234567", "--json").rows[0]["contacts"] == []
    assert cli("customer", "show", case.id, "--json").rows[0]["held"][0]["state"] == "denied"
    monkeypatch.setenv("COUNTERSIGN_LANGUAGE", "ru")
    assert cli("customer", "export", case.id, tmp_path / "a.html").code == 0
    assert "Согласие дано, действует по 31.12.2099" in (tmp_path / "a.html").read_text("utf-8")


def test_suggestions_shared_addresses_and_a_split(cli, office):
    case = office.draft("Write to tom@example.com or call 07700 900456.", sender="noreply@site.example")
    assert {row["contact"] for row in cli("customer", "suggestions", "--json").rows} == {
        "tom@example.com",
        "7700900456",
    }
    assert cli("customer", "decline", case.id, "07700 900456").code == 0
    assert cli("customer", "confirm", case.id, "tom@example.com", "--json").rows[0]["contacts"] == ["tom@example.com"]
    assert cli("customer", "reply-to", case.id, "tom@example.com", "--json").rows[0]["recipient"] == "tom@example.com"
    assert cli("customer", "suggestions", case.id, "--json").rows == []
    one, two = (office.draft("Hello", sender="willow@example.com").id for _ in range(2))
    assert cli("customer", "shared", "willow@example.com", "--json").rows[0]["moved"] == 1
    assert [row["why"] for row in cli("customer", "shared", "--json").rows] == ["marked", "no_reply"]
    assert cli("customer", "personal", "willow@example.com", "--json").rows[0]["moved"] == 1
    (new,) = cli("customer", "split", one, "--case", two, "--json").rows
    assert new["cases"] == 1 and new["customer"] != new["split_from"]


def test_an_export_shows_the_senders_and_replaces_no_file_unasked(cli, office, tmp_path, monkeypatch):
    case, path = office.draft("Hello", sender="Tom Hale <tom@example.com>"), tmp_path / "a.html"
    path.write_text("kept")
    for command in (("customer", "export", case.id, path), ("shadow", tmp_path, "--report", path)):
        assert (cli(*command).code, path.read_text()) == (1, "kept")
    with monkeypatch.context() as terminal:
        terminal.setattr("sys.stdin.isatty", lambda: True)
        terminal.setattr("click.confirm", lambda *_, **__: False)
        assert (cli("customer", "export", case.id, path, "--force").code, path.read_text()) == (1, "kept")
    done = cli("customer", "export", case.id, path, "--force", "--json")
    assert "Tom Hale · tom@example.com · 1 message (R-1)" in done.err and done.rows[0]["senders"][0]["cases"] == [
        case.id
    ]
    assert "Hello" in path.read_text("utf-8")


def test_shadow_names_bad_files_and_stops_on_ctrl_c(cli, tmp_path, monkeypatch):
    (past := tmp_path / "past").mkdir()
    (past / "a.jsonl").write_text('{"text": "Write to anna@example.com"}\n' * 2)
    (past / "b.eml").touch()
    (row,) = cli("shadow", past, "--report", tmp_path / "r.html", "--json").rows
    assert row["kinds"] == [{"kind": "EMAIL", "messages": 2, "share": 1.0, "occurrences": 2}]
    assert [each["file"] for each in row["unreadable"]] == ["b.eml"]
    assert "100%" in (tmp_path / "r.html").read_text("utf-8")

    triage = MessageReader.triage
    monkeypatch.setattr(MessageReader, "triage", lambda *a, **k: signal.raise_signal(signal.SIGINT) or triage(*a, **k))
    stopped = cli("shadow", past)
    assert (stopped.code, "Messages read: 1" in stopped.out, "Stopped early" in stopped.err) == (1, True, True)
