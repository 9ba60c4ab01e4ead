"""What it takes for a month to tie to the bank, and what one person alone cannot make vanish."""

from datetime import date
from decimal import Decimal

import pytest

from desktop.reports.books import sentences
from desktop.wording import bank as bank_words
from desktop.wording import closes as close_words
from desktop.wording.payments import settles
from engine.base import ConflictError, InputError, RefusedError
from engine.formats.bank import tabular
from engine.formats.bank.reading import read_statement
from tests.engine.books.banking import CURRENT, DECEMBER, NOVEMBER, Firm
from tests.engine.books.closing import plain

BANK, END = "std.bank", date(2026, 11, 30)
WAGES = "11-27,J Smith,-1400.00,-1400.00", "11-27,Shop,-35.00,-1435.00", "11-30,K Jones,-1000.00,-2435.00"


@pytest.fixture
def firm(office, tmp_path):
    return Firm(office, tmp_path)


def posted(firm, *lines, **more):
    firm.book(firm.statement(*lines, **more))
    firm.post()


def shopping(days, balances=True):
    return [f"{day},Shop,-10.00" + f",{-10 * n}.00" * balances for n, day in enumerate(days, 1)]


def told(firm, month=NOVEMBER):
    close = firm.workspace.closes.start(firm.by, month).close
    return close.standing.needs_reason, plain(close_words.with_the_bank(close))


def sign(firm):
    closes = firm.workspace.closes
    closes.approve(firm.office.approver, closes.start(firm.by, NOVEMBER).id)
    return plain(sentences.caveats(closes.report(firm.by, NOVEMBER)))


def advice(firm, account=BANK):
    firm.compared()
    return plain([bank_words.standing(firm.found[account])[0], *bank_words.explanation(firm.found[account])])


def test_a_typed_balance_never_outweighs_a_file(firm):
    firm.bank.type_balance(firm.by, "Bank", END, Decimal(-260))
    posted(firm, *shopping(["11-02", "11-30"]))
    firm.journal(("11-10", "std.rent", BANK, "240.00", ""))
    assert firm.compared() == {BANK: (-20, -260, {"not_on_statement": 240})}
    assert "drafter typed -260.00 EUR for 30 Nov 2026. The statements say otherwise" in told(firm)[1]
    for day, stated in ((END, "-20.00"), (date(2026, 11, 15), "-10.00")):
        with pytest.raises(InputError, match=f"give {stated} EUR"):
            firm.bank.type_balance(firm.by, "Bank", day, Decimal(-260))


@pytest.mark.parametrize("balances", [True, False])
def test_a_typed_balance_that_only_cancels_a_difference_does_not_tie(firm, balances):
    posted(firm, *shopping(["11-02", "11-26"], balances))
    firm.journal(("11-10", "std.rent", BANK, "240.00", ""))
    firm.bank.type_balance(firm.by, "Bank", END, Decimal(-260))
    assert "does not tie" in told(firm)[1] and "drafter typed: -260.00 EUR" in told(firm)[1]
    with pytest.raises(RefusedError, match="only cancel out"):
        sign(firm)


@pytest.mark.parametrize(
    ("days", "balances", "month", "missing"),
    [
        ("11-02 11-05 11-09 11-12 11-16 11-19", True, NOVEMBER, True),
        ("11-02 11-05 11-09 11-12 11-16 11-19", False, NOVEMBER, True),
        ("11-02 11-05 11-09 11-16 11-23 11-26", True, NOVEMBER, False),
        ("11-02 11-05 11-09 11-16 11-23 11-30", True, DECEMBER, True),
        ("11-02 11-03 11-04 11-05 11-06", True, DECEMBER, False),  # too few to tell
        ("01-28 02-28 03-28 04-28 05-28 06-28", True, NOVEMBER, False),  # dormant
        ("09-01 09-02 09-03 10-01 10-02 10-03 11-01 11-02 11-03", True, NOVEMBER, False),  # always quiet then
    ],
)
def test_a_statement_is_missing_where_the_account_is_seldom_so_quiet(firm, days, balances, month, missing):
    posted(firm, *shopping(days.split(), balances))
    needs_reason, words = told(firm, month)
    assert (needs_reason, "missing" in words, "agrees" in words, "ties" in words) == (
        missing,
        missing,
        not missing,
        False,
    )


def test_a_later_jump_shows_a_missing_statement_and_a_typed_balance_closes_the_gap(firm):
    posted(firm, *shopping(["11-02", "11-20"]))
    assert told(firm)[0] is False and "only as far as its statements go" in told(firm)[1]
    firm.statement("12-10,Shop,-1.00,-500.00")
    with pytest.raises(RefusedError, match="lacks a statement from 2026-11-21"):
        sign(firm)
    firm.bank.type_balance(firm.by, "Bank", END, Decimal(-20))
    assert "rests on a balance that drafter typed: -20.00 EUR on 30 Nov 2026" in sign(firm)


def test_lines_that_are_set_aside_or_taken_back_need_a_reason(firm):
    for case in firm.statement("11-02,Alder,900.00,900.00", "11-30,Owner,-900.00,0.00"):
        firm.payments.set_aside(firm.by, case)
    with pytest.raises(RefusedError, match="2 statement lines are set aside"):
        sign(firm)
    firm.workspace.imports.take_back(firm.by, firm.taken.number)
    assert told(firm)[0] and "drafter took back import 1, with 2 lines" in told(firm)[1]
    posted(firm, "11-02,Alder,900.00,900.00", "11-30,Owner,-900.00,0.00")
    assert sign(firm) == "“Bank” ties to the bank: 0.00 EUR on 30 Nov 2026."


def test_one_entry_holds_several_lines_until_one_of_them_leaves(firm):
    firm.journal(("11-28", "std.wages", BANK, "2400.00", ""), ("09-01", "std.rent", BANK, "35.00", ""))
    smith, shop, jones = firm.statement(*WAGES)
    firm.payments.match(firm.by)
    assert ["maybe_journal" in firm.payments.view(firm.by, e).reasons for e in (smith, shop)] == [True, False]
    seen = firm.bank.pairs(firm.by, NOVEMBER)[0].revision
    for case in (smith, jones):
        firm.payments.set_aside(firm.by, case)
    assert f"seems to have {smith}, {jones} already" in advice(firm) and "Return them" not in advice(firm)
    (likely,) = firm.bank.pairs(firm.by, NOVEMBER)
    assert (likely.cases, likely.amount) == ((smith, jones), -240_000)
    with pytest.raises(ConflictError):
        firm.bank.pair(firm.by, smith, likely.entry, seen, [jones])
    with pytest.raises(InputError, match="name them all"):
        firm.bank.pair(firm.by, smith, likely.entry, None, [smith, shop])
    with pytest.raises(InputError, match="more than 35 days"):
        firm.bank.pair(firm.by, shop, 3 - likely.entry)
    firm.bank.pair(firm.by, smith, likely.entry, likely.revision, [jones])
    assert firm.compared() == {BANK: (-2435, -2435, {"unposted": -35, "opening": 35})}
    firm.bank.unpair(firm.by, jones)
    assert firm.states()[smith] == "parsed"
    assert firm.compared()[BANK][2] == {"unposted": -2435, "not_on_statement": 2400, "opening": 35}
    firm.book([smith, jones])
    firm.post()
    assert firm.pairs() == [("maybe_twice", smith), ("maybe_twice", jones)]


def test_a_transfer_in_transit_is_told_alike_by_the_reconciliation_and_the_refusal(firm):
    firm.chart()
    firm.book(firm.statement("11-30,Us,-500.00,-500.00", account="1200"), "Savings")
    firm.statement("11-30,Us,0.00,0.00", "12-02,Us,500.00,500.00", account="Savings")
    firm.payments.set_aside(firm.by, firm.taken.cases[0])
    firm.post()
    assert advice(firm, "1210").startswith("Differs only by timing") and "only with a reason" in advice(firm, "1210")
    with pytest.raises(RefusedError, match=r"\(a transfer in transit\)\. Nothing needs correcting"):
        sign(firm)


def test_a_transfer_between_currencies_finds_its_other_side_or_names_the_choices(firm):
    firm.chart(f"Code,Name,Type\n1200,Current {CURRENT},Bank\n1220,Wise USD,Bank\n404,Bank Fees,Expense\n")
    came, unclear = firm.statement("11-25,Harbour Joinery,2310.00", "11-26,Someone,5.00", account="1200")
    firm.statement("11-24,Harbour Joinery Ltd,-3000.00", "11-25,GitHub,-20.00", currency="USD", account="1220")
    with pytest.raises(InputError, match=r"several of its lines.*3000\.00.*20\.00|several.*20\.00.*3000\.00"):
        firm.book([unclear], "1220")
    firm.book([came], "1220")
    view = firm.payments.view(firm.by, came)
    assert "1 USD = 0.77 EUR, 1 EUR = 1.2987 USD" in plain([settles(view.match, view)])
    firm.book([unclear], "std.sales", fee=100)
    firm.post()
    assert firm.balances()["404"] == 1


@pytest.mark.parametrize(
    ("heading", "cell", "names", "number"),
    [
        ("Account Number", "20-11-22 43218765", "AB", "20112243218765"),
        ("Sort Code,Account Number", "'20-11-22,43218765", "A", "43218765"),
        ("IBAN", CURRENT, "AB", CURRENT),
        ("Номер счёта", "40702810900000001234", "AB", "40702810900000001234"),
        ("IBAN", CURRENT, "AA", ""),
        ("Counterparty IBAN", CURRENT, "AB", ""),
        ("Branch", "43218765", "AB", ""),
    ],
)
def test_a_number_that_every_row_has_is_our_own(tmp_path, heading, cell, names, number):
    rows = [f"2026-11-0{n},{cell},Firm {name},-{n}.50" for n, name in enumerate(names, 1)]
    (file := tmp_path / "bank.csv").write_text("\n".join([f"Date,{heading},Counterparty,Amount", *rows]), "utf-8")
    assert read_statement(file, currency="EUR").number == number


def test_a_file_whose_number_was_not_read_before_does_not_come_twice(firm, monkeypatch):
    firm.chart("Code,Name,Type\n090,Current 11112222,Bank\n091,Saver 99887766,Bank\n092,Other,Bank\n")

    def file(number, count):
        rows = [f"2026-11-0{n},{number},Firm {'ABC'[n - 1]},-1.00,{50 - n}.00" for n in range(1, count + 1)]
        return firm.file("\n".join(["Date,Account Number,Counterparty,Amount,Balance", *rows]))

    with monkeypatch.context() as earlier:
        earlier.setattr(tabular, "_own_number", lambda *_: "")
        firm.take(file("43218765", 2), "090")
    assert [bool(case) for case in firm.take(file("43218765", 3))] == [False, False, True]
    assert firm.take(file("43218765", 2)) == (None, None)
    assert all(firm.take(file("20-11-22 99887766", 2)))
    assert sorted(each.source.account for each in firm.bank.statements(firm.by)) == ["090", "090", "091"]


def test_an_answer_about_the_bank_says_that_its_balance_was_typed(firm):
    firm.book(firm.statement("11-02,Shop,-10.00"))
    firm.post()
    firm.bank.type_balance(firm.by, "Bank", END, Decimal(-10))
    answer = firm.workspace.assistant.ask(firm.by, "Do the books agree with the bank?", END)
    assert [each.code for each in answer.facts][:2] == ["bank_agrees", "bank_typed"]
