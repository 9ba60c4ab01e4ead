from tests.support.bookkeeping import invoice


def test_balances_and_a_write_off_are_signed_and_then_read(cli, make_office, monkeypatch, tmp_path):
    office = make_office(None)
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    office.workspace.invoices.add(office.drafter, [invoice("A;1")])
    (tmp_path / "trial.csv").write_text("Account,Debit,Credit\nBank,900.00,\nOwner's capital,,900.00\nTotal,900,900\n")
    write_off = "--debit", "Other expenses=40,50", "--credit", "std.receivable=40.50; invoice=A;1", "--memo", "Gone"
    for words in (
        ("opening", tmp_path / "trial.csv", "--as-of", "1 января 2026"),
        ("entry", *write_off, "--on", "9 Apr 2026"),
    ):
        (batch,) = cli("books", *words, "--json", user="drafter").rows
        assert (batch["purpose"], batch["state"]) == (words[0], "awaiting_approval")
        assert cli("approve", batch["case"], user="approver").code == 0
    rows = cli("books", "trial-balance", "--as-of", "31.03.2026", "--json").rows
    assert [(each["account"], each["debit"], each["credit"]) for each in rows] == [
        ("std.bank", "900.00", "0.00"),
        ("std.receivable", "100.00", "0.00"),
        ("std.capital", "0.00", "900.00"),
        ("std.sales", "0.00", "100.00"),
    ]
    assert cli("books", "trial-balance", "--since", "2026-04-01").out.split()[-6:] == [
        *("1,000.00", "1,000.00", "40.50", "40.50", "1,000.00", "1,000.00")
    ]
    (line,) = cli("books", "ledger", "Accounts receivable", "--since", "2026-04-01", "--json").rows
    assert (line["credit"], line["balance"], line["signed_by"]) == ("40.50", "59.50", "approver")
    (found,) = cli("books", "journal", "gone", "--json").rows
    assert [(each["amount"], each["document"]) for each in found["lines"]] == [("40.50", None), ("-40.50", "A;1")]
    assert {e["account"]: e["balance"] for e in cli("books", "accounts", "--json").rows}["std.sales"] == "-100.00"
    assert cli("books", "opening", "--json").rows[0]["as_of"] == "2025-12-31"
    assert cli("books", "entry", "--memo", "x", "--debit", "Rent", "--credit", "Bank=1").code == 2
