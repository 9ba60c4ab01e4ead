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
    assert "Added to the books: 10. Already there: 0." in cli("books", "import", *files).out
    assert cli("books", "export", "beancount", tmp_path / "out", "--json").rows[0]["entries"] == 3
    assert "  Assets:Checking  700.50 EUR\n" in (tmp_path / "out").read_text("utf-8")
    assert "No adjustment" in cli("books", "export", "quickbooks", tmp_path / "none", "--month", "2026-03").err
