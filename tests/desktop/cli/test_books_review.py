import json

from engine.ledger.financial_statements import FinancialStatements


def test_a_review_of_imported_invoices(cli, tmp_path, monkeypatch):
    cli("init")
    assert "not been reviewed" in cli("books", "findings").err
    path = tmp_path / "invoices.csv"
    path.write_text("number,customer,date,due,amount,currency\nINV-1,Nova Dental,2025-03-02,2025-03-16,120.50,EUR\n")
    cli("invoices", "import", path)
    for seen in (1, 2):
        rows = {row["kind"]: row for row in cli("books", "review", "--as-of", "2025-04-01", "--json").rows}
        late = rows["overdue_invoice"]
        assert (late["subject"], late["seen"], late["amount"]) == ("INV-1", seen, "120.50")
    assert (list(rows), late["at_stake"], late["group"]) == (["overdue_invoice"], "120.50", f"G{late['id']}")
    group, why = late["group"], ("--reason", "Promised for May")
    assert (
        cli("books", "dismiss", group, *why, "--content", "stale").code == cli("books", "dismiss", "x", *why).code == 1
    )
    assert cli("books", "dismiss", group, *why, "--content", late["content"], "--json").rows[0]["findings"] == [1]
    assert not cli("books", "findings", "--json").rows
    assert cli("books", "findings", "--dismissed", "--json").rows[0]["dismissal"]["reason"] == "Promised for May"
    assert "1 finding is back" in cli("books", "bring-back", late["id"]).out
    assert cli("books", "snooze", group, "--until", "2020-01-01", *why).code == 1
    (shown,) = cli("books", "findings", late["id"], "--json").rows
    assert [line["event"] for line in shown["history"]] == ["opened", "dismissed", "returned"]
    assert cli("books", "findings", 10**30).code == cli("books", "review", "--as-of", "0001-01-01").code == 1
    path.write_text(path.read_text().replace("INV-1", "INV-2"))
    cli("invoices", "import", path)
    head, total, _, *members = cli("books", "review", "--as-of", "2025-04-01").out.splitlines()
    assert head.startswith("G1. Overdue invoices · Nova Dental") and "241.00" in total and len(members) == 2
    assert cli("books", "materiality", "250", "--json").rows == [
        {"amount": "250.00", "currency": "EUR", "chosen": True}
    ]
    assert not cli("books", "materiality", "auto", "--json").rows[0]["chosen"]

    monkeypatch.setattr("engine.books.review.analyst.judge", None)
    partial = cli("books", "review", "--json")
    assert partial.code == 1 and "incomplete" in partial.err
    assert {json.loads(line)["review_status"] for line in partial.out.splitlines()} == {"partial"}

    monkeypatch.setattr(FinancialStatements, "months", None)
    monkeypatch.setenv("COUNTERSIGN_LANGUAGE", "ru")
    failed = cli("books", "review", "--json")
    assert (failed.code, failed.out) == (1, "")
    assert "не удалась" in failed.err
    assert "не удалось прочитать" in cli("audit", "explain", failed.err.split()[0]).out
