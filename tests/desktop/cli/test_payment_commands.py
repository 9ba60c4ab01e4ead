import pytest

from tests.engine.payments.till import allow, invoice

STATEMENT = (
    "Wann;Wieviel;Name;Reference;ID;Rest\n13.03.2026;100,00;Nova Dental Ltd;Invoice 101;A1;1,10\n"
    "14.03.2026;80,50;Kim;;A2;2,20\n"
)
UNBALANCED = (
    ":20:1\n:25:12345\n:28C:1\n:60F:C260301EUR10,00\n:61:2603020302C5,00NTRFNONREF\n:86:Hi\n:62F:C260302EUR99,00\n"
)


@pytest.fixture
def office(make_office, monkeypatch):
    office = make_office(None)
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    return office


def test_a_statement_is_mapped_once_matched_and_reviewed(cli, office, tmp_path):
    invoice(office, "101", 10_000)
    invoice(office, "102", 9_000)
    allow(office)
    (file := tmp_path / "bank.csv").write_text(STATEMENT)
    assert "--column amount=HEADING" in cli("payments", "import", file).err
    columns = "--column", "date=Wann", "--column", "amount=Wieviel"
    seen = cli("payments", "import", file, *columns, "--dry-run", "--json").rows
    taken = cli("payments", "import", file, *columns, "--json").rows
    assert [row | {"case": f"P-{n}"} for n, row in enumerate(seen, 1)] == taken
    assert [(row["amount"], row["new"]) for row in cli("payments", "import", file, "--json").rows] == [
        ("100.00", False),
        ("80.50", False),
    ]
    first, second = cli("payments", "match", "--json").rows
    assert (first["id"], first["state"], first["invoices"]) == ("A1", "auto_matched", ["101"])
    assert second["state"] == "needs_review"
    assert [row["number"] for row in cli("payments", "search", "P-2", "90,00", "--json").rows] == ["102"]
    (split,) = cli("payments", "split", "p2", "102=90", "--fee", "9,50", "--json").rows
    assert (split["state"], split["match"]["shares"]) == ("matched", [{"number": "102", "amount": "90.00"}])
    assert cli("reject", "P-1", "--reason", "Not theirs", "--json").rows[0]["state"] == "needs_review"
    assert "Nova Dental Ltd; 101" in cli("case", "show", "P-1").out
    assert cli("payments", "report", "--json").rows[0]["wrong"] == 1
    assert cli("approve", "P-1", "--json").rows[0]["state"] == "matched"
    assert cli("payments", "set-aside", "P-2").code == 0
    assert [row["id"] for row in cli("payments", "match", "--json").rows] == ["A1"]
    assert cli("approve", "X-1").code == 1


def test_a_wrong_balance_warns_and_needs_confirmation(cli, office, tmp_path):
    (file := tmp_path / "bank.sta").write_text(UNBALANCED)
    dry = cli("payments", "import", file, "--dry-run", "--json")
    assert (len(dry.rows), "closing balance 99.00" in dry.err) == (1, True)
    assert cli("payments", "import", file).code == 1
    assert not office.workspace.payments.in_use()
    assert cli("payments", "import", file, "--confirm", "--json").rows[0]["new"]


def test_the_user_decides_on_lines_that_may_be_repeats(cli, office, tmp_path):
    def imported(rows, *options, header="Date,Amount,Currency,Name"):
        (file := tmp_path / "bank.csv").write_text("\n".join([header, *rows]))
        return cli("payments", "import", file, "--json", *options)

    line, other = "2026-03-02,50.00,EUR,Kim", "2026-03-02,70.00,EUR,Lee"
    imported([line])
    left_out = imported([line])
    assert (left_out.rows[0]["new"], left_out.rows[0]["like"], "--again" in left_out.err) == (False, "P-1", True)
    assert imported([line], "--again", "P-7").code == 1
    assert imported([line], "--again", "p1").rows[0]["case"] == "P-2"
    assert [row["new"] for row in imported([line, line]).rows] == [False, False]
    with_ids, header = [f"{line},A1", f"{other},A2"], "Date,Amount,Currency,Name,ID"
    assert "--skip-similar" in imported(with_ids, header=header).err
    assert [row["case"] for row in imported(with_ids, "--skip-similar", header=header).rows] == [None, "P-3"]
    assert [row["case"] for row in imported(with_ids, "--confirm", header=header).rows] == ["P-4", None]
    assert "P-1" in cli("payments", "show", "P-4").out


def test_a_proposal_gives_an_invoice_in_its_own_currency(cli, office, tmp_path):
    invoice(office, "101", 7_000)
    (file := tmp_path / "bank.csv").write_text("date,amount,currency,name,reference\n2026-03-13,70,USD,Kim,Invoice 101")
    cli("payments", "import", file)
    cli("payments", "match")
    assert "101: 70.00 EUR" in cli("case", "show", "P-1").out
    assert "101: 70.00 EUR" in cli("audit", "explain", "P-1", "--reveal", "audit").out


def test_the_option_that_a_question_prints_answers_it_and_the_rest_is_named(cli, office, tmp_path):
    rows = "Date,Amount,Currency,Status,Clerk\n2026-03-13,-5,EUR,Posted,07\n2026-03-14,6,EUR,Sent back,08"
    (file := tmp_path / "bank.csv").write_text(rows)
    asked = cli("payments", "import", file)
    assert asked.code == 1 and '--word "Sent back=skip"' in asked.err
    done = cli("payments", "import", file, "--word", "Sent back=skip", "--json")
    assert [row["amount"] for row in done.rows] == ["-5.00"]
    assert "Clerk (not needed)" in done.err and "3 (pending, or not carried out by the bank)" in done.err
