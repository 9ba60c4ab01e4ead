from tests.support.bookkeeping import pay

INVOICES = "number,customer,date,due,amount,currency\n11,Nova Dental,2026-01-15,2026-02-14,{},EUR\n"


def test_an_invoice_is_imported_paid_posted_and_reversed(cli, make_office, tmp_path, monkeypatch):
    office, file = make_office(None), tmp_path / "invoices.csv"
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    file.write_text(INVOICES.format("31.50"))
    assert [cli("invoices", "import", file, "--json").rows[0]["new"] for _ in range(2)] == [1, 0]
    file.write_text(INVOICES.format("99.00"))
    refused = cli("invoices", "import", file)
    assert refused.code == 1 and ": 11 (" in refused.err

    payment = pay(office, 1_000, {"11": 1_000})
    (item,) = cli("postings", "preview", "--json").rows
    assert [line["amount"] for line in item["entries"][0]["lines"]] == ["10.00", "-10.00"]
    batch = cli("postings", "prepare", "--json").rows[0]["case"]
    assert cli("approve", batch).code == 1
    (read,) = cli("case", "show", batch, "--json").rows
    assert read["items"] == [item]
    assert cli("approve", batch, "--content", read["content"], "--json", user="approver").rows[0]["state"] == "verified"
    assert cli("invoices", "list", "--json").rows[0]["open"] == "21.50"
    assert "exactly what was prepared" in cli("audit", "explain", batch).out
    assert cli("postings", "export", tmp_path / "out.csv", "--since", "2026-04-01", "--json").rows[0]["lines"] == 2

    reversal = cli("postings", "reverse", payment, "--reason", "Wrong customer", "--json").rows[0]["case"]
    assert cli("reject", reversal, "--reason", "It is right", "--json", user="approver").rows[0]["state"] == "rejected"
