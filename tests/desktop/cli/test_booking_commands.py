from tests.desktop.cli.test_payment_commands import office  # noqa: F401
from tests.engine.payments.till import movement, pay


def test_bills_come_in_and_sure_payments_out_are_confirmed_as_they_were_listed(cli, office, tmp_path):  # noqa: F811
    rows = "17,Paper & Co,2026-02-01,40.00,EUR\n17,Hill Estates,2026-02-01,700.00,EUR\n"
    (file := tmp_path / "bills.csv").write_text(f"number,vendor,date,amount,currency\n{rows}")
    assert cli("bills", "import", file, "--json").rows[0]["new"] == 2
    assert [row["vendor"] for row in cli("bills", "list", "--json").rows] == ["Paper & Co", "Hill Estates"]
    pay(office, movement(-4000, "Bill 17", "PAPER & CO"), *(movement(-1200, m, "Pixel") for m in ("May", "June")))
    cli("payments", "split", "P-2", "--account", "Purchases", "--vat", "20%")
    (rule,) = cli("payments", "add-rule", "--like", "p2", "--most", "50", "--json").rows
    assert (rule["counterparty"], rule["vat"], rule["currency"], rule["waiting"]) == ("Pixel", "20", "EUR", 1)
    listed = cli("payments", "confirm", "--dry-run", "--json").rows
    assert [(row["case"], row["certain"], row["rule"]) for row in listed] == [("P-1", True, None), ("P-3", False, 1)]
    assert "--yes" in cli("payments", "confirm").err
    assert cli("payments", "change-rule", 1, "--vat", "", "--json").rows[0]["vat"] is None
    done = cli("payments", "confirm", "--yes", *(f"{row['case']}={row['content']}" for row in listed))
    assert (done.code, done.out[:3]) == (1, "P-1") and "left as they are: P-3" in done.err
    assert cli("payments", "remove-rule", 1, "--revision", 1).code == 1
    assert cli("payments", "remove-rule", 1).code == 0
    assert "Habit, 1 payment (P-2)  Money out: Pixel → Purchases · VAT 20%" in cli("payments", "rules").out
    assert cli("bills", "cancel", 17, "--vendor", "hill estates", "--reason", "Twice", "--json").rows[0]["count"] == 1
