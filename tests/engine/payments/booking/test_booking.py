from decimal import Decimal

import pytest

from engine.base import ConflictError, InputError
from engine.payments.booking.terms import Terms
from engine.payments.records import Match
from tests.engine.payments.till import invoice, movement, pay, run

PIXEL, COST = "PIXEL SOFT LTD", Match(account="std.purchases", party="Pixel Soft")


@pytest.fixture
def office(make_office):
    return make_office(None)


def first(office, case):
    proposals = office.workspace.payments.view(office.drafter, case).proposals
    return proposals[0].match if proposals else None


def sure(office):
    return {line.id: line.content for line in office.workspace.confirmations.sure(office.drafter)}


def post(office, batch=None):
    batches = office.workspace.batches
    batches.approve(office.approver, (batch or batches.prepare(office.drafter)).id)


def test_a_decision_is_proposed_at_once_and_teaches_only_while_it_stands(office):
    payments, by = office.workspace.payments, office.drafter
    pay(office, movement(-12000, "October", PIXEL), movement(-12000, "November", PIXEL))
    run(office)
    payments.accept(by, "P-1", COST, None)
    assert first(office, "P-2") == COST and [row.sure for row in payments.listing(by)] == [False, True]
    payments.unmatch(by, "P-1")
    assert first(office, "P-2") is None
    payments.accept(by, "P-1", COST, None)
    post(office)
    assert list(sure(office)) == ["P-2"]
    post(office, office.workspace.batches.reverse(by, "P-1", "Private"))
    assert first(office, "P-2") is None


def test_a_name_alone_makes_no_advance(office):
    invoice(office, "7", 5000, PIXEL, "bill")
    invoice(office, "8", 100)
    lines = (-12000, "", PIXEL), (-12000, "Prepayment", PIXEL), (700, "Пени по счёту 5"), (700, ""), (700, "Advance")
    cases = pay(office, *(movement(*each) for each in lines))
    run(office)
    advances = Match(party=PIXEL), Match(party="Nova Dental Ltd")
    assert [first(office, case) for case in cases] == [None, advances[0], None, None, advances[1]]


def test_a_bill_that_fits_wins_over_a_rule_though_it_came_after_the_run(office):
    office.workspace.booking_rules.add(office.drafter, Terms(counterparty="pixel", account="Purchases"))
    pay(office, movement(-12000, "", "PIXEL SOFT LTD 4417 DUBLIN"))
    run(office)
    seen = sure(office)
    invoice(office, "7", 12000, "Pixel Soft Ltd", "bill")
    assert [share.number for share in first(office, "P-1").shares] == ["7"]
    assert office.workspace.confirmations.confirm(office.drafter, seen).left == ["P-1"]


def test_a_rule_splits_vat_and_its_changes_are_seen_and_logged_without_names(office):
    workspace, by = office.workspace, office.drafter
    rules, terms = workspace.booking_rules, Terms(counterparty="Pixel", account="Rent", vat_rate=Decimal(20))
    pay(office, movement(-12001, "", PIXEL), movement(2400, "Refund", PIXEL), movement(-5, "", "Other"))
    assert [each.case for each in rules.trial(by, terms).lines] == ["P-1"]
    rule, _ = rules.add(by, terms), rules.add(by, terms.but(direction="in", account="Purchases"))
    seen = sure(office)
    rules.change(office.admin, rule.number, terms.but(account="Purchases"), rule.revision)
    with pytest.raises(ConflictError, match="admin has just changed"):
        rules.remove(by, rule.number, rule.revision)
    assert workspace.confirmations.confirm(by, seen).left == ["P-1"]
    workspace.confirmations.confirm(by, sure(office))
    post(office)
    assert workspace.ledger.balances() == {"std.bank": -9601, "std.purchases": 8001, "std.input_vat": 1600}
    assert [row.rule.number for row in rules.listing(by)] == [1, 2]
    assert "ixel" not in "".join(each.model_dump_json() for each in workspace.audit_log.records())
    for wrong, cause in (
        (terms, "very same"),
        (terms.but(counterparty=" * "), "needs a counterparty"),
        (terms.but(account="std.payable"), "cannot book"),
        (terms.but(account="std.taxes"), "VAT is split only"),
        (terms.but(vat_rate=Decimal(120)), "percentage"),
        (terms.but(least=Decimal(9), most=Decimal(5)), "smaller one first"),
    ):
        with pytest.raises(InputError, match=cause):
            rules.add(by, wrong)


def test_only_number_amount_and_payer_with_no_rival_are_certain(office):
    workspace, by = office.workspace, office.drafter
    for number in range(1, 9):
        invoice(office, f"10{number}", 10000 * number)
    pay(
        office,
        movement(10000, "Invoice 101"),
        movement(20000, "Invoice 102"),
        movement(30000, "Invoice 103", "Somebody Else"),
        movement(39900, "Invoice 104"),
        movement(50000),
        *[movement(60000, "Invoice 106")] * 2,
        movement(70000, "Invoice 107"),
        movement(70000, "Thanks"),
        movement(80000, "Invoice 108"),
    )
    run(office)
    seen = sure(office)
    assert list(seen) == [row.id for row in workspace.payments.listing(by) if row.sure] == ["P-1", "P-2", "P-10"]
    workspace.payments.set_aside(office.admin, "P-2")
    del seen["P-10"]
    outcome = workspace.confirmations.confirm(by, seen)
    assert (list(outcome.done), outcome.left) == (["P-1"], ["P-2"])
    view, (record,) = workspace.payments.view(by, "P-1"), workspace.audit_log.records(step="accept_match")
    assert (view.invoices, view.matched_by, record.actor, bool(record.signature)) == (
        ("101",),
        "drafter",
        "drafter",
        True,
    )
    assert workspace.confirmations.undo(office.admin, outcome.done).left == ["P-1"]
    workspace.confirmations.undo(by, outcome.done)
    assert list(sure(office)) == ["P-1", "P-10"]
