from tests.engine.ledger.files import CHART, INVOICES, JOURNAL, Books


def test_books_are_tried_imported_and_exported(cli, make_office, tmp_path, monkeypatch):
    books = Books(make_office(None), tmp_path)
    monkeypatch.setenv("COUNTERSIGN_HOME", str(books.workspace.home))
    files = books.write(JOURNAL, INVOICES, CHART)
    (tried,) = cli("books", "import", *files, "--dry-run", "--json").rows
    assert ([each["kind"] for each in tried["files"]], tried["new"], books.sums()) == (
        ["journal", "invoices", "chart"],
        10,
        {},
    )
    assert "waits for a second signature, as B-1" in cli("books", "import", *files).out
    assert [(e["purpose"], e["state"]) for e in cli("postings", "list", "--json").rows] == [
        ("import", "awaiting_approval")
    ]
    (shown,) = cli("case", "show", "B-1", "--json").rows
    assert shown["changes"] == tried["changes"] and shown["changes"]["profit"] == {"before": "0.00", "after": "1000.00"}
    assert "Settled by a payment" in cli("case", "show", "B-1").out
    books.sign("B-1")
    assert cli("books", "export", "beancount", tmp_path / "out", "--json").rows[0]["entries"] == 3
    assert "  Assets:Checking  700.50 EUR\n" in (tmp_path / "out").read_text("utf-8")
    assert "No adjustment" in cli("books", "export", "quickbooks", tmp_path / "none", "--month", "2026-03").err
