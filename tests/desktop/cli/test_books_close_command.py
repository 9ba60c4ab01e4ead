import pytest

from tests.engine.books.closing import MARCH, adjustments, elsewhere, fill
from tests.support.bookkeeping import DAY, invoice, movement, receive


@pytest.fixture
def firm(make_office, cli, monkeypatch):
    office = make_office(None)
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    return office


def test_a_close_is_rejected_and_then_finished_in_another_process(cli, firm):
    workspace = fill(firm).workspace
    (first,) = cli("books", "close", MARCH, "--json", user="drafter").rows
    assert (first["state"], first["profit"]) == ("awaiting_approval", {"before": "570.00", "after": "770.00"})
    assert "Reverse a duplicate" in cli("case", "show", first["case"], user="approver").out
    assert elsewhere("reject", first["case"], "--reason", "Sort the kiosk")["state"] == "rejected"
    assert (adjustments(workspace), workspace.ledger.periods.closed()) == ([], set())

    case = cli("books", "close", MARCH, "--json", user="drafter").rows[0]["case"]
    assert cli("books", "adjust", case, 2).code == 2
    assert "Debit: Rent, 30.00" in cli("books", "adjust", case, 2, "--account", "rent", user="drafter").out
    assert cli("books", "months", "--json", user="approver").rows[-2]["state"] == "awaiting_approval"
    assert elsewhere("approve", case)["state"] == "closed"
    (again,) = cli("books", "close", MARCH, "--json").rows
    assert (again["case"], again["state"], len(adjustments(workspace))) == (case, "closed", 2)
    assert "exactly what was prepared" in cli("audit", "explain", case).out


def test_books_of_invoices_alone_wait_for_a_signature_and_reopen_under_one(cli, firm):
    firm.workspace.invoices.add(firm.drafter, [invoice("1")])
    (waiting,) = cli("books", "close", MARCH, "--json").rows
    assert (waiting["state"], waiting["items"], cli("approve", waiting["case"]).code) == ("awaiting_approval", [], 1)
    assert cli("approve", waiting["case"], "--json", user="approver").rows[0]["state"] == "closed"
    asked = cli("books", "reopen", MARCH, "--reason", "A late bill", "--json").rows[0]["case"]
    assert cli("books", "withdraw", asked, "--json").rows[0]["state"] == "taken_back"
    assert firm.workspace.ledger.periods.closed() == {MARCH}


def test_an_unposted_payment_comes_first_and_is_signed_for_with_a_reason(cli, firm):
    receive(fill(firm), movement(-180_000, date=DAY))
    assert "1 statement line is not posted" in cli("books", "close", MARCH, user="drafter").out.splitlines()[1]
    (waiting,) = cli("books", "close", MARCH, "--json").rows
    assert (waiting["unposted"], waiting["unposted_sums"][0]["paid"], waiting["needs_reason"]) == (1, "1800.00", True)
    refused = cli("approve", waiting["case"], user="approver")
    assert refused.code == 1 and "1,800.00" in refused.err and "--reason" in refused.err
    (done,) = cli("approve", waiting["case"], "--reason", "Disputed", "--json", user="approver").rows
    assert (done["state"], done["signed_reason"]) == ("closed", "Disputed")
    assert cli("books", "months", "--json").rows[-1]["locked_by"] == MARCH
