from datetime import date
from functools import partial

import pytest

from engine.base.errors import InputError
from engine.formats.bank import swift
from engine.formats.bank.reading import read_statement
from tests import ROOT
from tests.engine.formats.bank.samples import DETAILS, DUTCH, THEIRS, mt940, read_with, told
from tests.support.fuzzing import fuzz

INPUTS = ROOT / "tests/fixtures/inputs"
read = partial(read_with, swift)
INTERIM = (
    ":20:1\n:25:DE001\n:28C:1/1\n:34F:CHFD0,\n:13D:2603021200+0100\n:61:260302C5,NTRFA\n:61:260302D2,NTRFB\n"
    ":61:260303EC9,NTRFC\n:90D:1CHF2,\n:90C:2CHF14,\n-\n"
)


def one(entry, **more):
    (found,) = read(mt940(f":61:{entry}", **more)).movements
    return found


def test_an_entry_with_no_type_code_is_read():
    (found,) = read_statement(INPUTS / "no-type-code.sta").movements
    assert (found.amount, found.id, found.reference) == (12000, "5501", "Invoice 17")


def test_subfields_may_have_any_separator():
    (found,) = read_statement(INPUTS / "angle-subfields.sta").movements
    assert (found.reference, found.bank_account) == ("NOVA LTD PAYMENT OF INVOICE NUMBER 17", "0123456789")


@pytest.mark.parametrize("dialect", DETAILS)
def test_details_give_the_payer_the_account_and_the_reference(dialect):
    details, expected = DETAILS[dialect]
    found = one(f"251230C5,NTRFNONREF//B77\n:86:{details}")
    assert (found.counterparty, found.bank_account, found.reference) == expected
    assert (found.id, found.own_account) == ("B77", "DE001")


@pytest.mark.parametrize(("mark", "name"), [("C", "Ann"), ("D", "Bob"), ("RC", "Ann"), ("RD", "Bob")])
def test_the_direction_chooses_the_party_and_a_reversal_keeps_it(mark, name):
    assert one(f"251230{mark}5,NTRF\n:86:/ORDP/Ann/BENM/Bob/REMI/17").counterparty == name


def test_a_party_with_our_own_account_is_not_the_other():
    assert one("251230C5,NTRF\n:86:/BENM//IBAN/DE001/NAME/Us/REMI/17").counterparty == ""


def test_russian_in_latin_letters_is_turned_back_where_the_statement_says_so():
    entry = f"251230C5,NTRF1\n:86:/ORDP//{THEIRS} INN7700000001 OOO mROMAQKAm\n/NZP/OPLATA ScETA n 'INV'-17, NDS 20p"
    found = one(entry, currency="RUB", number="+1")
    assert (found.counterparty, found.reference) == ('ООО "РОМАШКА"', "ОПЛАТА СЧЕТА № INV-17, НДС 20%")
    assert (found.tax_id, one(entry, currency="RUB").counterparty) == ("7700000001", "OOO mROMAQKAm")
    assert one("251230C5,NTRF\n:86:/ORDP/Nova Ltd/REMI/INV 17", currency="RUB", number="+1").reference == "INV 17"


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("251230C5,", (500, "", "", "", "")),
        ("251230C5,NONREF", (500, "", "", "", "")),
        ("251230C5,00N//77", (500, "77", "", "", "")),
        ("251230C5,00 NTRFRE-17//77\nCARD", (500, "77", "", "", "RE-17 CARD")),
        ("251230    DR,5NTRFNONREF", (-50, "", "", "", "")),
        ("20251230CEUR000000000005.00S   X", (500, "", "", "", "X")),
        (f"251230C5,N541NONREF\n{DUTCH}\n:86:/ORDP//NAME/Nova/REMI/17", (500, "", "Nova", DUTCH, "17")),
        ("251230C5,N1020123456789      J. de Vries\n:86:17\n:86:18", (500, "", "J. de Vries", "0123456789", "17 18")),
        (
            "251230C5,S051\n:NS:01Invoice 17\n02March\n15Nova Kft\n191200\n3412345",
            (500, "", "Nova Kft", "12345", "Invoice 17 March"),
        ),
    ],
)
def test_the_entry_line_is_read_as_banks_stretch_it(entry, expected):
    found = one(entry)
    assert (found.amount, found.id, found.counterparty, found.bank_account, found.reference) == expected


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ("2512310102", date(2026, 1, 2)),
        ("2601021231", date(2025, 12, 31)),
        ("2602300302", date(2026, 3, 2)),
        ("260230", date(2026, 2, 28)),  # interest is counted in months of 30 days
        ("2712310229", date(2028, 2, 29)),
        ("2603020000", date(2026, 3, 2)),
    ],
)
def test_an_entry_has_its_booking_day_in_the_nearest_year(days, expected):
    assert one(f"{days}C5,NTRF").date == expected


def test_reversals_undo_what_they_reverse():
    found = read(mt940(":61:251230C5,NTRFA\n:61:251230RC5,NTRFA\n:61:251230DR7,NTRFA\n:61:251230RDR7,NTRFA"))
    assert ([each.amount for each in found.movements], found.imbalances) == ([500, -500, -700, 700], ())


@pytest.mark.parametrize(
    "envelope",
    [
        "\x01{{1:F01BANKDEFFAXXX0000000000}}{{2:O940BANKDEFFN}}{{3:{{108:1}}}}{{4:\n{}-}}{{5:{{CHK:1}}}}\x03",
        "{{1:F01BANKDEFFAXXX0000000000}}{{2:I940}}{{4:{}-}}$",
        "\x01\x02{}-\x03\x0c",
        "\ufeffBANKDEFF\n940\n{}-XXX\n\x1a",
        "{}",
    ],
)
def test_envelopes_hide_no_statement_and_add_no_text(envelope):
    pages = [mt940(f":61:251230C{n},NTRF\n:86:Invoice {n}", f"10{n},").removesuffix("-\n") for n in (1, 2)]
    found = read("".join(map(envelope.format, pages)))
    assert [(each.amount, each.reference) for each in found.movements] == [(100, "Invoice 1"), (200, "Invoice 2")]
    assert (found.imbalances, found.notes) == ((), ())


def test_an_interim_report_names_what_is_only_expected_and_checks_its_totals():
    found = read(INTERIM)
    assert [(each.amount, each.currency) for each in found.movements] == [(500, "CHF"), (-200, "CHF")]
    assert "2026-03-03 9.00 CHF" in told(found)
    assert "missing" not in told(found)
    assert "1 entry is missing" in told(read(INTERIM.replace(":61:260302D2,NTRFB\n", "")))


def test_a_statement_that_is_in_the_file_twice_counts_once():
    page = mt940(":61:251230C5,NTRF", "105,")
    found = read(page + page + page.replace(":28C:1", ":28C:2"))
    assert (len(found.movements), "twice" in told(found)) == (2, True)


def test_an_entry_inside_another_field_is_named_but_never_booked():
    found = read(mt940(":61:251230C5,NTRF\n:86:Thanks:61:251230C900,NTRF", "105,"))
    assert (len(found.movements), found.notes[0].values["names"]) == (1, "6")


def test_any_statement_with_no_closing_balance_is_named():
    page = mt940(":61:251230C5,NTRF", "105,")
    assert "no closing balance" in told(read(page[: page.index(":62F:")] + page.replace("DE001", "DE002")))


def test_a_statement_that_does_not_add_up_says_so():
    (found,) = read(mt940(":61:251230C5,NTRFNONREF", closing="106,")).imbalances
    assert (found.opening, found.net, found.closing) == (10000, 500, 10600)


@pytest.mark.parametrize(
    "entry", ["251330C5,NTRFSecret", "251230X5,NTRFSecret", "251230C5,0,0NTRFSecret", "251230C1 200,00NTRFSecret"]
)
def test_a_bad_entry_is_named_but_not_quoted(entry):
    with pytest.raises(InputError, match="line 5") as error:
        one(entry)
    assert "Secret" not in str(error.value)


def test_fuzz_mt940():
    pages = [mt940(f":61:2512301230C5,NTRFA//1\nX\n:86:{details}") for details, _ in DETAILS.values()]
    pages += [INTERIM, mt940(":61:251230D5,S051\n:NS:01A\n15B", currency="RUB", number="+1")] * 8
    fuzz(lambda data: read(data.decode(errors="replace")), [page.encode() for page in pages], runs=300)
