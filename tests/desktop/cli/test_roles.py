"""Each part stays with its own people, by every command that could show it."""

import pytest

from tests.support.bookkeeping import invoice, pay
from tests.support.changed import GOLDEN, HARMLESS, later_hours
from tests.support.office import PASSWORD

SECRET = "Is the branch open on Saturday? My sister Zelda asks."


@pytest.fixture
def firm(office, cli, monkeypatch):
    """With a user named after each of four roles, who holds only that. `dora` is only a drafter."""
    workspace = office.workspace
    monkeypatch.setenv("COUNTERSIGN_HOME", str(workspace.home))
    monkeypatch.setattr("engine.api.host.Runtime", lambda: workspace.runtime)
    for name in ("dora", "trainee", "clinician", "bookkeeper", "editor"):
        workspace.users.add(office.admin, name, PASSWORD, ["drafter" if name == "dora" else name])
    return office


def lacks_role(result):
    return (result.code, result.out) == (1, "") and "This needs the role" in result.err


def readings(case):
    about = ["case show {}", "audit log --case {}", "audit explain {}", "audit explain {} --reveal audit"]
    return [each.format(case) for each in (*about, "audit replay {}")]


def test_the_books_are_for_a_bookkeeper_and_not_for_the_desk(cli, firm, tmp_path):
    workspace = firm.workspace
    workspace.invoices.add(firm.drafter, [invoice("11")])
    payment, batch = pay(firm, 1_000, {"11": 1_000}), workspace.batches.prepare(firm.drafter).id
    close = workspace.closes.start(firm.drafter, "2026-01").id
    commands = [each for case in (payment, batch, close) for each in readings(case)]
    commands += [f"audit explain {workspace.reviews.run(firm.drafter).id}", f"payments search {payment} Nova"]
    commands += [f"payments {word}" for word in ("list", "report", "level", "costs", "match")]
    commands += [f"books {word}" for word in ("review", "findings", "brief --rows", "materiality", "months")]
    commands += ["invoices list", "invoices credits", "postings preview", "postings list"]
    commands += [f"postings export {tmp_path}/a.csv", f"books export beancount {tmp_path}/a.beancount"]
    probing = [
        "invoices cancel 404 --reason wrong",
        "invoices apply-credit 404",
        "books materiality 5",
        "case show P-404",
    ]
    for user in ("dora", "trainee", "clinician", "editor"):
        assert [each for each in [*commands, *probing] if not lacks_role(cli(*each.split(), user=user))] == []
    assert not list(tmp_path.glob("a.*"))
    assert [each for each in commands if cli(*each.split(), user="bookkeeper").code] == []

    opened = workspace.audit_log.records(actor="bookkeeper", step="case_read")
    assert sorted(record.case for record in opened) == sorted([payment, batch, close])
    assert "Case opened" not in cli("audit", "explain", payment).out


def test_a_screen_that_reads_again_leaves_one_record(office):
    payment = pay(office, 1_000, {})
    batch = office.workspace.batches.prepare(office.drafter).id
    for _ in range(3):
        office.workspace.payments.view(office.approver, payment)
        office.workspace.batches.view(office.approver, batch)
    assert len(office.workspace.audit_log.records(actor="approver", step="case_read")) == 2


def test_a_message_is_not_for_a_bookkeeper_or_an_editor(cli, firm, tmp_path):
    case = firm.draft(SECRET, sender="anna@example.org").id
    commands = [*readings(case), "case list", "examples list", "second-look list", f"audit export {tmp_path}/bundle"]
    for user in ("bookkeeper", "editor"):
        assert [each for each in commands if not lacks_role(cli(*each.split(), user=user))] == []
    assert "Zelda" in cli("audit", "explain", case, "--reveal", "quality", user="trainee").out
    assert "R-17" in cli("audit", "log", "--case", "17", user="dora").err


def test_an_editor_publishes_the_knowledge_base_through_the_gate_and_nothing_else(cli, firm, tmp_path):
    workspace, folder = firm.workspace, tmp_path / "kb"
    workspace.evaluation.adopt(firm.admin, GOLDEN)
    workspace.knowledge.export(firm.admin, new := later_hours(workspace), folder)
    assert lacks_role(cli("kb", "publish", folder, user="dora"))
    (proposed,) = cli("kb", "publish", folder, "--json", user="editor").rows
    change = proposed["change"]
    assert not proposed["live"] and cli("changes", "advance", change, 5, user="editor").code == 1
    (tried,) = cli("changes", "try", change, "--json", user="editor").rows
    assert cli("changes", "accept", change, *tried["unaccepted"], user="editor").code == 0
    assert [cli("changes", "advance", change, share, user="editor").code for share in (5, 25, 100)] == [0, 0, 0]
    assert workspace.knowledge.active().sha256 == new.sha256
    assert cli("changes", "rollback", change, user="editor").code == 0

    (policy := tmp_path / "policy.yaml").write_text(HARMLESS, "utf-8")
    other = workspace.changes.propose(firm.admin, "policy", HARMLESS).id
    commands = [f"changes {act}".format(other) for act in ("try {}", "accept {} hours", "advance {} 5", "rollback {}")]
    commands += [f"policy publish {policy}", "eval adopt --sample", "threshold choose bold", "user disable dora"]
    assert [each for each in commands if not lacks_role(cli(*each.split(), user="editor"))] == []
