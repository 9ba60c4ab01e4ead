import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.money import to_decimal
from tests.support.bookkeeping import DAY, PAID, invoice, left, pay, post


@pytest.fixture
def firm(make_office):
    """Nova Dental has overpaid 30.00 and holds a credit note for 10.00."""
    office = make_office(None)
    rows = [invoice("1"), invoice("2", 5_000), invoice("3", 5_000), invoice("C", -1_000), invoice("M", party="Mill")]
    office.workspace.invoices.add(office.drafter, rows)
    office.overpaid = pay(office, 13_000, {"1": 10_000})
    post(office)
    return office


def held(office):
    return [(each.name, each.amount) for each in office.workspace.invoices.credits(office.admin)]


def apply(office, number, amount=None):
    return office.workspace.batches.apply_credit(
        office.drafter, number, None if amount is None else to_decimal(amount, "EUR")
    ).id


def test_credit_settles_its_own_customers_invoice_once_and_can_be_taken_back(firm):
    batches = firm.workspace.batches
    assert held(firm) == [("Nova Dental", 1_000), ("Nova Dental", 3_000)]
    for number, amount in (("M", None), ("1", None), ("C", None), ("2", 4_001), ("2", 0), ("2", -1)):
        with pytest.raises(InputError):
            apply(firm, number, amount)
    first, rival = apply(firm, "2"), apply(firm, "3", 2_000)
    with pytest.raises(ConflictError, match="already waits"):
        apply(firm, "2")
    assert left(firm)["2"] == 5_000
    assert batches.approve(firm.approver, first).items[0].entries[0].date == PAID
    with pytest.raises(ConflictError, match="void"):
        batches.approve(firm.approver, rival)
    assert (held(firm), left(firm)) == ([], {"2": 1_000, "3": 5_000, "M": 10_000})
    with pytest.raises(InputError, match="less credit"):
        batches.reverse(firm.drafter, firm.overpaid, "Wrong payer")
    with pytest.raises(RefusedError, match="not posted"):
        batches.reverse(firm.drafter, rival, "Wrong invoice")
    batches.approve(firm.approver, batches.reverse(firm.drafter, first, "Wrong invoice").id)
    assert (held(firm), left(firm)["2"]) == ([("Nova Dental", 1_000), ("Nova Dental", 3_000)], 5_000)
    batches.approve(firm.approver, apply(firm, "2", 500))
    assert left(firm)["2"] == 4_500


def test_an_advance_waits_for_its_customers_first_invoice_and_matched_payments_keep_their_claim(firm):
    pay(firm, 700, {}, party="new  ltd")
    post(firm)
    firm.workspace.invoices.add(firm.drafter, [invoice("N", 900, "New Ltd")])
    pay(firm, 400, {"N": 400})
    firm.workspace.batches.approve(firm.approver, apply(firm, "N"))
    post(firm)
    assert "N" not in left(firm) and held(firm)[-1] == ("New Ltd", 200)


def test_a_refund_takes_no_more_than_the_customers_credit(firm):
    refund = {"party": "Nova Dental", "account": "std.customer_credit"}
    pay(firm, -2_000, {}, **refund)
    second = pay(firm, -1_500, {}, **refund)
    assert [each.payment for each in firm.workspace.batches.preview(firm.drafter).left_out] == [second]
    line = post(firm).items[0].entries[0].lines[1]
    assert (line.party, line.memo) == (firm.workspace.invoices.numbered("1").party_id, "Nova Dental")
    assert held(firm)[-1] == ("Nova Dental", 1_000)
    with pytest.raises(InputError, match="only with an invoice"):
        pay(firm, 100, {}, account="std.receivable")


def test_a_later_export_of_partly_paid_invoices_adds_nothing(firm, tmp_path):
    documents, path = firm.workspace.invoices, tmp_path / "later.csv"

    def load(*rows, **options):
        lines = (f"{number},{name},{DAY},{PAID},{total},{owed}" for number, name, total, owed in rows)
        path.write_text("\n".join(["number,customer,date,due,total,amount due", *lines]))
        return documents.import_file(firm.drafter, path, **options)

    pay(firm, 2_000, {"2": 2_000})
    post(firm)
    before = firm.workspace.ledger.fingerprint()
    added = load(("1", "Nova Dental", 100, 0), ("2", "Nova Dental", 50, 30), ("3", "Nova Dental", 50, 45))
    assert (added.new, added.known, added.behind, len(added.notes)) == (0, 2, ("3",), 2)
    assert load(("3", "Nova Dental", 45, 45), ("M", "Stray", 100, 100), skip_changed=True).changed == ("3", "M")
    assert firm.workspace.ledger.fingerprint() == before
    assert [each.name for each in firm.workspace.ledger.parties.listing("customer")] == ["Mill", "Nova Dental"]
