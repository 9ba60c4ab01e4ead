from datetime import date
from decimal import Decimal

import pytest

from engine.base import ConflictError, InputError
from engine.books.entries.manual import EntryLine, TypedEntry
from engine.ledger.bank_accounts import same_number
from tests.engine.books.banking import CURRENT, DECEMBER, NOVEMBER, OTHER, SAVINGS, Firm
from tests.support.bookkeeping import invoice, left, pay

BANK = "std.bank"


@pytest.fixture
def firm(office, tmp_path):
    return Firm(office, tmp_path)


@pytest.fixture
def two(firm):
    firm.chart()
    return firm


def test_a_missing_week_is_a_gap_with_its_jump_until_its_statement_comes(firm):
    firm.journal(("10-31", BANK, "std.capital", "1000.00", ""))
    firm.book(firm.statement("11-02,Landlord,-100.00,900.00", "11-03,Shop,-10.00,890.00"))
    firm.post()
    late = firm.statement("11-30,Shop,-30.00,340.00", "11-29,Shop,-20.00,370.00")
    assert firm.compared() == {BANK: (340, 890, {"unposted": -50, "jump": -500})}
    assert firm.gaps(BANK) == [("11-04", "11-28", -50_000)]
    firm.book(late[:1])
    firm.payments.set_aside(firm.by, late[1])
    firm.book(firm.statement("11-10,Builder,-500.00,390.00"))
    firm.post()
    firm.journal(("11-20", "std.wages", BANK, "7.00", "Aoife"))
    assert firm.compared() == {BANK: (340, 353, {"set_aside": -20, "not_on_statement": 7})}
    assert firm.gaps(BANK) == []
    firm.workspace.imports.take_back(firm.by, firm.statement("12-04,Shop,-1.00,5.00") and firm.taken.number)
    assert firm.compared(DECEMBER)[BANK][0] == 340
    assert firm.gaps(BANK, DECEMBER) == [("12-01", "12-31", None)]


def test_an_opening_balance_differs_until_it_is_booked_and_a_typed_balance_counts(firm):
    firm.book(firm.statement("11-02,Landlord,-100.00,900.00"))
    firm.post()
    assert firm.compared() == {BANK: (900, -100, {"opening": 1000})}
    firm.journal(("11-02", BANK, "std.capital", "1000.00", ""))
    firm.statement("11-09,Shop,-10.00")
    assert firm.compared() == {BANK: (890, 900, {"unposted": -10})}
    assert (firm.found[BANK].as_of, firm.gaps(BANK)[-1]) == (date(2026, 11, 9), ("11-10", "11-30", None))
    firm.bank.type_balance(firm.by, "Bank", date(2026, 11, 30), Decimal(890))
    assert firm.gaps(BANK) == []
    firm.bank.type_balance(firm.by, "Bank", date(2026, 11, 30), Decimal(880))
    assert firm.compared() == {BANK: (880, 900, {"unposted": -10, "jump": -10})}
    firm.bank.type_balance(firm.by, "Bank", date(2026, 11, 30), None)
    assert firm.compared()[BANK][0] == 890


def test_a_payment_that_is_corrected_after_the_close_leaves_both_months_tied(firm):
    (case,) = firm.statement("11-02,Landlord,-100.00,-100.00")
    firm.book([case])
    firm.post()
    firm.workspace.ledger.periods.set_locked(NOVEMBER, True)
    firm.reverse(case)
    firm.book([case], "std.purchases")
    firm.post()
    assert firm.compared() == firm.compared(DECEMBER) == {BANK: (-100, -100, {})}
    firm.book(firm.statement("11-20,Shop,-10.00,-110.00"))
    firm.post()
    assert firm.compared() == {BANK: (-110, -100, {"other_day": -10})}
    assert firm.found[BANK].to_clear == 0


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (OTHER, "de89 3704 0044 0532 0130 00", True),
        (OTHER, "37040044/532013000", True),
        (CURRENT, "XXXXXX5678", True),
        (CURRENT, SAVINGS, False),
        ("40702810900000001234", "40702840900000001234", False),
        ("", "", False),
    ],
)
def test_a_number_is_known_in_other_spellings(one, other, same):
    assert same_number(one, other) == same


def test_a_statement_finds_its_account_by_number_or_as_the_only_one_and_a_third_is_asked(firm):
    firm.chart("Code,Name,Type\n1,Main ie29 aibk 9311 5212 3456 78,Bank\n2,Savings,Bank\n3,Petty cash,Bank\n")
    cases = [firm.statement("11-05,Bank,-5.00", number=number)[0] for number in (CURRENT, SAVINGS, OTHER)]
    assert not firm.preview.similar
    firm.book(cases)
    firm.post()
    assert firm.balances() == {"1": -5, "2": -5, "std.rent": 10}
    assert [each.payment for each in firm.workspace.batches.preview(firm.by).left_out] == cases[2:]
    assert firm.compared()[""] == (None, 0, {"unposted": -5})
    with pytest.raises(InputError, match="no bank account"):
        firm.bank.say_account(firm.by, firm.taken.number, "std.rent")
    firm.bank.say_account(firm.by, firm.taken.number, BANK, seen="")
    with pytest.raises(ConflictError):
        firm.bank.say_account(firm.by, firm.taken.number, "2", seen="")
    firm.book(firm.statement("11-06,Shop,-1.00", number="37040044/0532013000"))
    firm.post()
    assert firm.balances()[BANK] == -6


def test_a_file_with_no_number_is_asked_unless_its_balance_goes_on_from_an_account(two):
    two.statement("11-02,Bank,-5.00,995.00", account="Savings")
    two.statement("11-09,Shop,-1.00,994.00")
    assert [each.account for each in two.preview.sources] == ["1210"]
    two.statement("11-10,Shop,-2.00,70.00")
    assert [each.account for each in two.preview.sources] == [""]
    assert all(two.statement("11-02,Bank,-5.00,45.00", account="1200"))  # the same fee, on the other account
    assert two.statement("11-02,Bank,-5.00,995.00") == (None,)


def test_payments_on_the_wrong_bank_account_get_a_signed_correction(firm):
    (case,) = firm.statement("11-05,Landlord,-300.00,-300.00", number=CURRENT)
    firm.book([case])
    firm.post()
    firm.chart()
    assert firm.compared() == {"1200": (-300, 0, {"wrong_account": -300}), BANK: (None, -300, {"wrong_account": 300})}
    corrections = firm.workspace.corrections
    assert [each.kind for each in corrections.listing(firm.by).items] == ["wrong_bank"]
    firm.sign(corrections.propose(firm.by))
    assert (firm.compared(), corrections.listing(firm.by).items) == ({"1200": (-300, -300, {})}, [])
    assert firm.bank.say_account(firm.by, firm.taken.number, "Savings") == 1
    firm.sign(corrections.propose(firm.by))
    assert firm.balances() == {"1210": -300, "std.rent": 300}
    firm.reverse(case)
    assert (firm.balances(), corrections.listing(firm.by).items) == ({}, [])


@pytest.mark.parametrize("posted_first", [False, True])
def test_a_transfer_across_a_months_end_is_one_entry(two, posted_first):
    (out,) = two.statement("11-30,Us,-500.00,-500.00", number=CURRENT)
    two.book([out], "Savings")
    if posted_first:
        two.post()
    interest, came = two.statement("11-30,Interest,1.00,1.00", "12-02,Us,500.00,501.00", number=SAVINGS)
    two.book([came], "1200")  # saying it on both sides changes nothing
    with pytest.raises(InputError, match="other side"):
        two.book([came], "std.sales")
    two.book([interest], "std.other_income")
    two.post()
    assert two.balances() == {"1200": -500, "1210": 501, "std.other_income": -1}
    assert two.compared() == {"1200": (-500, -500, {}), "1210": (1, 501, {"in_transit": -500})}
    assert two.compared(DECEMBER) == {"1200": (-500, -500, {}), "1210": (501, 501, {})}
    two.reverse(out)
    assert {two.states()[case] for case in (out, came)} == {"needs_review", "parsed"}
    assert two.balances() == {"1210": 1, "std.other_income": -1}


def test_a_transfer_is_proposed_by_number_or_by_its_opposite_and_follows_its_match(two):
    (out,) = two.statement("11-03,Us,-500.00", number=CURRENT)
    came, numbered = two.statement("11-04,Us,500.00,500.00,", f"11-20,Us,-7.00,493.00,{CURRENT}", number=SAVINGS)
    two.payments.match(two.by)
    best = {row.id: (row.best.match.account, row.best.why) for row in two.payments.listing(two.by)}
    assert best == {
        out: ("1210", ("opposite_line",)),
        came: ("1200", ("opposite_line",)),
        numbered: ("1200", ("own_number",)),
    }
    assert two.pairs() == [("maybe_transfer", out), ("maybe_transfer", numbered)]
    two.payments.approve(two.by, came)
    assert two.states()[out] == "set_aside"
    two.payments.unmatch(two.by, came)
    assert two.states()[out] == "parsed"
    with pytest.raises(InputError, match="itself on"):
        two.book([out], "1200")


def test_a_transfer_with_a_fee_or_in_two_currencies_is_booked_once(firm):
    firm.chart(f"Code,Name,Type\n1200,Current {CURRENT},Bank\n1210,Savings {SAVINGS},Bank\n1220,Account USD,Bank\n")
    dear, abroad = firm.statement("11-03,Us,-505.00,-505.00", "11-10,Us,-1000.00,-1505.00", number=CURRENT)
    (came,) = firm.statement("11-04,Us,500.00,500.00", number=SAVINGS)
    firm.book([dear], "1210")
    with pytest.raises(InputError, match="fee"):
        firm.book([came], "1200")
    firm.book([dear], "1210", fee=500)
    with pytest.raises(InputError, match="kept in USD"):
        firm.book([abroad], "1220")
    firm.statement("11-11,Us,1080.00,1080.00", number=OTHER, currency="USD")
    firm.book([abroad], "1220")
    firm.post()
    assert firm.balances() == {"1200": -1505, "1210": 500, "1220": 1000, "std.bank_fees": 5}
    assert firm.compared() == {"1200": (-1505, -1505, {}), "1210": (500, 500, {}), "1220": (1080, 1080, {})}


@pytest.mark.parametrize("order", ["journal first", "matched first", "posted first"])
def test_what_a_journal_and_a_statement_both_hold_is_booked_once(firm, order):
    def journal():
        return firm.journal(("11-02", "std.rent", BANK, "1800.00", "Harbour Estates")).batch

    batch = journal() if order == "journal first" else ""
    other, first, second = firm.statement(
        "11-02,Quay Motors,-1800.00,-1800.00",
        "11-04,HARBOUR EST. LTD,-1800.00,-3600.00",
        "11-05,Harbour Estates,-1800.00,-5400.00",
    )
    firm.book([other], "std.purchases")
    firm.book([case for case in (first, second) if firm.states()[case] != "set_aside"])
    if order == "posted first":
        firm.post()
    batch = batch or journal()
    if order != "posted first":
        firm.post()
    once = {BANK: -5400, "std.rent": 3600, "std.purchases": 1800}
    assert (firm.balances(), firm.compared()) == (once, {BANK: (-5400, -5400, {})})
    ((kind, case),) = firm.pairs()
    assert kind == ("left_out" if order == "posted first" else "journal") and case != other
    firm.reverse(batch)
    if order != "posted first":
        firm.book([case])
        firm.post()
    assert (firm.balances(), firm.pairs()) == (once, [])


def test_a_person_undoes_a_pairing_and_makes_one(firm):
    firm.journal(("11-02", "std.rent", BANK, "80.00", "Harbour Estates"), ("11-09", "std.rent", BANK, "9.00", "Amazon"))
    rent, shop = firm.statement("11-03,Harbour Estates,-80.00", "11-09,AMZN Mktp,-9.00")
    with pytest.raises(InputError, match="already"):
        firm.book([rent])
    firm.payments.match(firm.by)
    assert "maybe_journal" in firm.payments.view(firm.by, shop).reasons
    assert firm.pairs() == [("maybe_journal", shop), ("journal", rent)]
    with pytest.raises(InputError, match="no line of this sum"):
        firm.bank.pair(firm.by, shop, 1)
    firm.bank.pair(firm.by, shop, 2)
    firm.bank.unpair(firm.by, rent)
    firm.book([rent])
    firm.post()
    assert firm.balances() == {BANK: -169, "std.rent": 169}


def test_a_later_journal_moves_an_unexplained_payment_and_can_be_told_apart(firm):
    first, second = firm.statement("11-03,Harbour Estates,-80.00", "11-20,Shop,-9.00")
    firm.book([first], "")
    firm.book([second], "std.purchases")
    firm.post()
    firm.journal(("11-02", "std.rent", BANK, "80.00", ""), ("11-20", "std.purchases", BANK, "9.00", "Shop"))
    assert firm.balances() == {BANK: -89, "std.rent": 80, "std.purchases": 9}
    firm.reverse(first)
    assert (firm.balances()["std.rent"], firm.balances()[BANK], firm.states()[first]) == (80, -89, "set_aside")
    firm.sign(firm.bank.unpair(firm.by, second))
    assert firm.balances() == {BANK: -98, "std.rent": 80, "std.purchases": 18}


def test_a_later_journal_leaves_a_paid_invoice_as_it_is(firm, office):
    firm.workspace.invoices.add(firm.by, [invoice("7")])
    pay(office, 10_000, {"7": 10_000})
    firm.post()
    firm.journal(("04-09", BANK, "std.receivable", "100.00", "Nova Dental"))
    assert (firm.balances(), left(office)) == ({BANK: 100, "std.sales": -100}, {})


def test_a_series_of_equal_payments_pairs_whole_but_never_with_what_the_opening_balance_holds(firm):
    firm.journal(
        ("10-30", "std.rent", BANK, "7.00", ""), *((f"11-{n:02}", "std.rent", BANK, "5.00", "") for n in range(3, 13))
    )
    lines = (f"11-{n + 4:02},Parking,-5.00,{-14 - 5 * n}.00" for n in range(1, 11))
    again, *_ = firm.statement("11-02,Shop,-7.00,-14.00", *lines)
    assert [case for case, state in firm.states().items() if state != "set_aside"] == [again]


def test_an_entry_by_hand_is_booked_once_whichever_is_signed_first(firm):
    def typed(day):
        lines = EntryLine(account="std.rent", debit="80"), EntryLine(account=BANK, credit="80")
        entry = TypedEntry(day=date(2026, 11, day), memo="Rent", lines=lines)
        return firm.workspace.manual_entries.propose(firm.by, entry)

    early, late = typed(2), typed(20)
    firm.book(firm.statement("11-03,Landlord,-80.00", "11-21,Landlord,-80.00"))
    firm.sign(early)
    firm.post()
    with pytest.raises(ConflictError, match="has booked this sum"):
        firm.sign(late)
    with pytest.raises(InputError, match="has booked this sum"):
        typed(22)
    assert firm.balances() == {BANK: -160, "std.rent": 160}
