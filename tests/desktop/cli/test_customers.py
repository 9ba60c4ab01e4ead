import signal

import pytest

from engine.replies.service import Replies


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
    assert cli("customer", "merge", case.subject, case.id, "--json").rows[0]["withdrawn"]
    assert cli("customer", "remove", case.id, "89161234567", "--json").rows[0]["contacts"] == []
    assert cli("customer", "show", case.id, "--json").rows[0]["held"][0]["state"] == "denied"
    monkeypatch.setenv("COUNTERSIGN_LANGUAGE", "ru")
    assert cli("customer", "export", case.id, tmp_path / "a.html").code == 0
    assert "Согласие дано, действует по 31.12.2099" in (tmp_path / "a.html").read_text("utf-8")


def test_shadow_names_bad_files_and_stops_on_ctrl_c(cli, tmp_path, monkeypatch):
    (past := tmp_path / "past").mkdir()
    (past / "a.jsonl").write_text('{"text": "Write to anna@example.com"}\n' * 2)
    (past / "b.eml").touch()
    (row,) = cli("shadow", past, "--report", tmp_path / "r.html", "--json").rows
    assert row["kinds"] == [{"kind": "EMAIL", "messages": 2, "share": 1.0, "occurrences": 2}]
    assert [each["file"] for each in row["unreadable"]] == ["b.eml"]
    assert "100.0%" in (tmp_path / "r.html").read_text("utf-8")

    triage = Replies.triage
    monkeypatch.setattr(Replies, "triage", lambda *a, **k: signal.raise_signal(signal.SIGINT) or triage(*a, **k))
    stopped = cli("shadow", past)
    assert (stopped.code, "Messages read: 1" in stopped.out, "Stopped early" in stopped.err) == (1, True, True)
