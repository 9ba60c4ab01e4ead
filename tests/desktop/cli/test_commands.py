import json
from pathlib import Path

import click
import pytest

from desktop.cli.main import countersign
from engine.runtime import Runtime, needed_models
from models.cache import ModelCache
from models.catalogue import DEFAULT_DRAFT, QUICK_DRAFT
from tests import ROOT
from tests.support.office import VECTORS

FAQ = """id,question,answer
hours,When are you open?,We are open from 9:00 to 18:00.
hours,What are your opening hours?,
fee,What does a transfer cost?,A transfer costs $3.
fee,Is there a transfer fee?,
"""


@pytest.fixture
def desk(cli, tmp_path):
    (tmp_path / "faq.csv").write_text(FAQ)
    assert cli("init", "--model", QUICK_DRAFT, "--json").rows[0]["recovery_code"]
    assert cli("user", "add", "second", "--role", "approver", "--json").rows[0]["roles"] == ["approver"]
    assert cli("kb", "import", tmp_path / "faq.csv", "--json").rows[0]["entries"] == 2
    return cli


def messages(tmp_path, *texts):
    path = tmp_path / "messages.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def test_from_message_to_verified_log(desk, tmp_path):
    file = messages(tmp_path, "What does a transfer cost? My lawyer wants to know.", "When are you open?")
    risky, plain = desk("draft", file, "--json").rows
    assert (risky["state"], plain["state"]) == ("awaiting_approval", "ready")
    assert "$3" in risky["reply"] == "".join(part["text"] for part in risky["parts"])
    assert [row["case"] for row in desk("draft", file, "--json").rows] == ["R-1", "R-2"]
    assert desk("approve", "R-1").code == 1
    assert desk("reject", "R-1", "--reason", "Shorter", "--json", user="second").rows[0]["state"] == "rejected"
    (tmp_path / "edit.txt").write_text("A transfer costs $3.")
    assert desk("case", "edit", "R-1", tmp_path / "edit.txt", "--json").rows[0]["state"] == "awaiting_approval"
    sent = desk("approve", "r-1", "--json", user="second").rows[0]
    assert Path(sent["file"]).read_text() == "A transfer costs $3.\n"
    assert [row["case"] for row in desk("case", "list", "--json").rows] == ["R-2"]
    assert desk("audit", "verify", "--json").rows[0]["ok"]
    assert [row["name"] for row in desk("models", "list", "--json").rows if row["active"]] == [QUICK_DRAFT]


def test_what_is_serious_comes_before_the_questions(desk, tmp_path):
    file = messages(tmp_path, "What does a transfer cost? I will take you to court.")
    lines = desk("draft", file).out.splitlines()
    assert lines[:2] == ["R-1  Needs a second signature", "! Legal action is mentioned"]
    assert "I will take you to court." in lines[2] and lines[4].startswith("? What does a transfer cost?")
    assert desk("triage", file).out.splitlines()[1] == "! The customer mentions legal action"
    assert desk("approve", "R-1", user="second").out.startswith("R-1  Ready to send\n")


@pytest.mark.parametrize(("options", "queue"), [((), "true"), (("--office", "bank"), "false")])
def test_a_bank_has_no_clinician_and_an_older_model_is_offered_the_default(cli, options, queue):
    assert cli("init", "--model", QUICK_DRAFT, *options).code == 0
    assert f"clinician_queue: {queue}" in cli("policy", "show").out
    assert f"models use {DEFAULT_DRAFT}" in cli("models", "list").err


def test_triage_counts_in_the_text_as_given_and_opens_no_case(desk, tmp_path):
    text = "  😀\r\nWhen are you open? Write to a.b@mail.example"
    (row,) = desk("triage", messages(tmp_path, text), "--json").rows
    assert [text[span["start"] : span["end"]] for span in row["hidden"]] == ["a.b@mail.example"]
    assert row["candidates"][0] == "hours" and desk("case", "list", "--json").rows == []


def test_every_version_of_the_knowledge_base_is_kept(desk, tmp_path):
    (first,) = desk("kb", "versions", "--json").rows
    (tmp_path / "faq.csv").write_text(FAQ.replace("$3", "$4"))
    desk("kb", "import", tmp_path / "faq.csv")
    desk("kb", "export", tmp_path / "old", "--version", first["sha256"][:8])
    assert "$3" in (tmp_path / "old/pages/fee.md").read_text()
    assert desk("kb", "publish", tmp_path / "old", "--json").rows[0]["sha256"] == first["sha256"]


def test_refusals_name_their_cause_and_write_nothing(desk, tmp_path):
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)))
    (tmp_path / "policy.yaml").write_text("rules: [")
    for result, cause in [
        (desk("audit", "verify", password="not the password"), "password"),
        (desk("init"), "not empty"),
        (desk("draft", tmp_path / "binary.txt"), "not text"),
        (desk("draft", tmp_path / "absent.txt"), "does not exist"),
        (desk("draft", messages(tmp_path, "When are you open?", " ")), "Line 2: The message is empty"),
        (desk("policy", "publish", tmp_path / "policy.yaml"), "not valid YAML"),
        (desk("kb", "publish", tmp_path), "llms.txt"),
        (desk("approve", "R-9"), "no such case"),
        (desk("audit", "log", "--case", "\udcff"), "UTF-8"),
        (desk("user", "add", "third", "--role", "admin", user="second"), "role"),
    ]:
        assert (result.code, result.out) == (1, "") and cause in result.err
    assert desk("case", "list", "--json").rows == [] and desk("draft").code == 2


@pytest.mark.parametrize(("content", "cause"), [(None, "models pull"), (b"GGUF", "SHA-256")])
def test_a_missing_or_altered_model_opens_no_case(desk, tmp_path, monkeypatch, content, cause):
    cache = ModelCache(tmp_path)
    for name in needed_models(QUICK_DRAFT)[:-1]:
        cache.path(name).symlink_to(ModelCache().path(name))
    if content:
        cache.path(QUICK_DRAFT).write_bytes(content)
    monkeypatch.setattr("engine.api.host.Runtime", lambda: Runtime(cache))
    result = desk("draft", messages(tmp_path, "When are you open?"))
    assert result.code == 1 and cause in result.err
    assert desk("case", "list", "--json").rows == []


def test_a_refused_init_leaves_the_folder_empty(cli, tmp_path):
    assert "10 characters" in cli("init", password="short").err
    assert list((tmp_path / "home").iterdir()) == []


@pytest.mark.parametrize(("language", "words"), [("en", "The chain is verified"), ("ru", "Цепочка проверена")])
def test_the_demo_plays_in_the_terminal(cli, tmp_path, monkeypatch, language, words):
    monkeypatch.setattr("engine.knowledge.bases.Memo", lambda store: VECTORS)
    monkeypatch.setattr("engine.demo.office.add_payments", lambda *_: None)  # they have their own test
    monkeypatch.setattr("engine.demo.office.complete_books", lambda *_: None)
    result = cli("demo", "--quick", "--language", language)
    assert result.code == 0 and words in result.out
    assert len(list((tmp_path / "home/outbox").iterdir())) == 1


def names(group, prefix=""):
    for name, command in group.commands.items():
        yield from names(command, f"{prefix}{name} ") if isinstance(command, click.Group) else [prefix + name]


def test_every_command_is_in_the_manual():
    manual = (ROOT / "docs/reference/command-line.md").read_text("utf-8")
    assert [
        name for name in names(countersign) if f"`{name}" not in manual and f"countersign {name}" not in manual
    ] == []
