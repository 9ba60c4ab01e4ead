from datetime import date

import pytest

from engine.base.errors import InputError
from engine.formats.bank import statement
from engine.formats.bank.reading import read_statement
from engine.payments.statement_import import identities, single_payments
from tests.engine.formats.bank.samples import (
    OFX,
    OURS,
    SAVINGS,
    THEIRS,
    camt,
    detail,
    entry,
    money,
    mt940,
    one_c,
    order,
)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "statement").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        return read_statement(tmp_path / "statement")

    return read


def amounts(movements):
    return [movement.amount for movement in movements]


FEE = f"<Chrgs><Rcrd>{money(2)}</Rcrd></Chrgs>"


@pytest.mark.parametrize(
    ("booked", "on_entry", "on_payment", "expected"),
    [
        (100, "", "", [("Ann", 6000, 0), ("Bob", 4000, 0)]),
        (100, FEE, FEE, [("Ann", 6000, 0), ("Bob", 4000, 0)]),  # billed later
        (98, FEE, FEE, [("Ann", 5800, 200), ("Bob", 4000, 0)]),
        (98, FEE, "", [("Ann", 6000, 0), ("Bob", 4000, 0), ("", -200, 0)]),
        (97, "", "", [("Ann, Bob", 9700, 0)]),
    ],
)
def test_a_camt_batch_counts_once_and_keeps_its_fee(read, booked, on_entry, on_payment, expected):
    found = read(camt(entry(booked, detail(60, "Ann", on_payment), detail(40, "Bob"), more=on_entry), closing=booked))
    payments = single_payments(found.movements)
    assert (amounts(found.movements), found.imbalances) == ([booked * 100], ())
    assert [(each.counterparty, each.amount, each.fee) for each in payments] == expected
    assert len({each.id for each in payments}) == len(payments)
    assert bool(found.notes) == (len(payments) == 1)


def test_camt_gives_the_fee_of_a_single_payment(read):
    (found,) = read(camt(entry(98, detail(100, "Ann"), more=FEE))).movements
    assert (found.amount, found.fee, found.reference, found.own_account) == (9800, 200, "Invoice 100", "DE001")


def test_camt_leaves_out_pending_entries_and_keeps_the_sign_of_a_reversal(read):
    reversal = entry(5, detail(5, "Ann"), more="<RvslInd>true</RvslInd>", side="DBIT")
    found = read(camt(entry(9, status="PDNG"), reversal))
    assert [(each.amount, each.counterparty) for each in found.movements] == [(-500, "Ann")]
    assert "pending" in str(found.notes[0])


def test_xml_entities_are_refused(read):
    with pytest.raises(InputError, match="entities"):
        read('<!DOCTYPE Document [<!ENTITY a "Ann">]>' + camt(entry(5, detail(5, "&a;"))))


def test_a_bad_or_cut_camt_file_gives_nothing(read):
    with pytest.raises(InputError, match="entry 2: An amount"):
        read(camt(entry(5), entry("five")))
    with pytest.raises(InputError, match="damaged"):
        read(camt(entry(5))[:-20])


def test_too_many_entries_are_refused(read, monkeypatch):
    monkeypatch.setattr(statement, "MAX_ROWS", 1)
    with pytest.raises(InputError, match="more than 1 rows"):
        read(camt(entry(5), entry(6)))


def test_ofx_gives_booked_movements(read):
    found = read(OFX)
    first, second = found.movements
    assert (first.date, first.amount, first.currency) == (date(2026, 1, 5), 1250, "USD")
    assert (first.counterparty, first.reference) == ("A&B &copy", "Inv <17>")
    assert (second.amount, second.own_account, second.bank_account) == (-300, "77", "88")
    assert "pending" in str(found.notes[0])


def test_a_bad_or_cut_ofx_file_gives_nothing(read):
    with pytest.raises(InputError, match="line 5"):
        read(OFX.replace("20260106", "20261306"))
    with pytest.raises(InputError, match="ends in the middle"):
        read(OFX[: OFX.index("</BANKTRANLIST>")])


@pytest.mark.parametrize("encoding", ["cp1251", "cp866", "utf-8", "utf-8-sig", "utf-16"])
def test_1c_is_read_whatever_it_declares_and_signed_by_our_account(read, encoding):
    found = read(one_c(order(THEIRS, OURS), order(OURS, THEIRS)), encoding)
    assert [(each.amount, each.counterparty) for each in found.movements] == [
        (15000, "ООО Ромашка"),
        (-15000, "ООО Лютик"),
    ]
    assert {(each.reference, each.currency, each.date.day) for each in found.movements} == {
        ("Счёт № 17, НДС=0", "RUB", 6)
    }
    assert found.imbalances == ()


@pytest.mark.parametrize(
    "documents",
    [
        [order(OURS, SAVINGS)],
        [order(OURS, SAVINGS)] * 2,
        [order(OURS, SAVINGS, ["ДатаСписано"]), order(OURS, SAVINGS, ["ДатаПоступило"])],
    ],
)
def test_a_transfer_between_own_accounts_moves_each_once(read, documents):
    found = read(one_c(*documents, own=(OURS, SAVINGS)))
    assert [(each.own_account, each.amount) for each in found.movements] == [(OURS, -15000), (SAVINGS, 15000)]


def test_1c_that_is_cut_or_names_no_direction_gives_nothing(read):
    with pytest.raises(InputError, match="ends in the middle"):
        read(one_c(order(THEIRS, OURS))[:-40])
    with pytest.raises(InputError, match="line 9: It does not say"):
        read(one_c(order(THEIRS, SAVINGS)))


def test_two_equal_payments_stay_two_and_an_overlap_adds_neither(read):
    paid = ":61:251230C5,NTRFNONREF\n:86:Invoice 17\n"
    earlier = identities(read(mt940(paid * 2)).movements)
    later = identities(read(mt940(":61:251229C1,NTRFNONREF\n" + paid.upper() * 3)).movements)
    assert len(set(earlier)) == 2
    assert (len(set(later)), later[1:3]) == (4, earlier)


def test_a_reused_id_loses_nothing(read):
    (first,), (other,) = (read(mt940(f":61:251230C5,NTRFA//1\n:86:Invoice {n}")).movements for n in (17, 18))
    assert identities([first]) != identities([other])
    assert identities([first]) != identities([first.but(id="2")])
    assert identities([first]) != identities([first.but(own_account="DE002")])
