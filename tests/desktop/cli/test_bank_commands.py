from tests.desktop.cli.test_payment_commands import office  # noqa: F401
from tests.engine.books.banking import Firm


def test_a_script_imports_with_no_answer_and_reconciles_once_the_account_is_said(cli, office, tmp_path):  # noqa: F811
    firm = Firm(office, tmp_path)
    firm.chart()
    firm.journal(("11-01", "std.rent", "1210", "9.00", "Amazon"))
    file = firm.file("Date,Counterparty,Amount,Balance\n2026-11-02,AMZN,-9.00,-9.00\n2026-11-20,Shop,-1.00,-10.00\n")
    imported = cli("payments", "import", file)
    assert imported.code == 0 and "books bank-account 1 ACCOUNT" in imported.err
    assert cli("books", "bank-account", 1, "savings", "--json").rows[0]["account"] == "1210"
    (likely,) = cli("payments", "pairs", "2026-11", "--json").rows
    assert cli("payments", "pair", likely["case"], likely["entry"]).code == 0
    assert cli("books", "bank-balance", "Savings", "-15.00", "--on", "2026-11-30").code == 0
    (found,) = cli("books", "reconcile", "2026-11", "--json").rows
    assert [found[name] for name in ("account", "bank", "books", "difference")] == ["1210", "-15.00", "-9.00", "-6.00"]
    assert found["gaps"] == [{"first": "2026-11-21", "last": "2026-11-30", "jump": "-5.00", "missing": True}]
    assert "back in review" in cli("payments", "unpair", likely["case"]).out
    assert "Not posted yet" in cli("books", "reconcile", "2026-11").out
    assert cli("payments", "import", file, "--account", "1200").code == 0
    assert [row["account"] for row in cli("books", "bank-account", "--json").rows] == ["1200"]
