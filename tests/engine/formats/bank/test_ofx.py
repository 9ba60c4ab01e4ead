from functools import partial

import pytest

from engine.base.errors import InputError
from engine.formats.bank import ofx
from tests.engine.formats.bank.samples import OFX, read_with, told
from tests.support.fuzzing import fuzz

read = partial(read_with, ofx)
SEVERAL = """<?xml version="1.0"?><?OFX OFXHEADER="200" VERSION="220"?>
<OFX><SIGNONMSGSRSV1><SONRS><STATUS><CODE>0</CODE><SEVERITY>INFO</SEVERITY></STATUS><INTU.BID>1</INTU.BID></SONRS>
</SIGNONMSGSRSV1><BANKMSGSRSV1>
<STMTTRNRS><STATUS><CODE>2003</CODE><SEVERITY>ERROR</SEVERITY></STATUS></STMTTRNRS>
<STMTTRNRS><STMTRS><CURDEF>CAD</CURDEF><BANKACCTFROM><ACCTID>1</ACCTID></BANKACCTFROM><BANKTRANLIST>
<!-- <STMTTRN><DTPOSTED>20260105</DTPOSTED><TRNAMT>99</TRNAMT></STMTTRN> -->
<STMTTRN><TRNTYPE>CHECK</TRNTYPE><DTPOSTED>20260105</DTPOSTED><TRNAMT>-1</TRNAMT><CHECKNUM>501</CHECKNUM><MEMO/></STMTTRN>
<STMTTRN></STMTTRN></BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1>
<CREDITCARDMSGSRSV1><CCSTMTTRNRS><CCSTMTRS><CURDEF></CURDEF><CCACCTFROM><ACCTID>2</ACCTID></CCACCTFROM><BANKTRANLIST>
<STMTTRN><DTPOSTED>20260106</DTPOSTED><TRNAMT>-2</TRNAMT><PAYEE><NAME>Shop</NAME></PAYEE><MEMO>size < 5, no 17</MEMO>
</STMTTRN></BANKTRANLIST></CCSTMTRS></CCSTMTTRNRS></CREDITCARDMSGSRSV1>
<INVSTMTMSGSRSV1><INVSTMTTRNRS><INVSTMTRS><CURDEF>USD</CURDEF><INVACCTFROM><ACCTID>3</ACCTID></INVACCTFROM><INVTRANLIST>
<BUYSTOCK><INVBUY><INVTRAN><FITID>1</FITID><MEMO></MEMO></INVTRAN><TOTAL>-500</TOTAL></INVBUY></BUYSTOCK>
<INCOME><INVTRAN><FITID>2</FITID></INVTRAN><TOTAL>7</TOTAL></INCOME>
<INVBANKTRAN><STMTTRN><DTPOSTED>20260107</DTPOSTED><TRNAMT>3</TRNAMT></STMTTRN></INVBANKTRAN>
</INVTRANLIST></INVSTMTRS></INVSTMTTRNRS></INVSTMTMSGSRSV1>
<LOANMSGSRSV1><LOANSTMTTRNRS><LOANSTMTRS><LOANTRANLIST><LOANSTMTTRN><LOANTRNTYPE>PAYMENT</LOANTRNTYPE><TRNAMT>9</TRNAMT>
<LOANTRNAMT><PRINAMT>9</PRINAMT></LOANTRNAMT><FITID>4</FITID></LOANSTMTTRN></LOANTRANLIST></LOANSTMTRS></LOANSTMTTRNRS>
</LOANMSGSRSV1></OFX>"""


def statement(*entries):
    rows = "".join(f"<STMTTRN><TRNTYPE>{kind}<DTPOSTED>20260105<TRNAMT>{rest}</STMTTRN>\n" for kind, rest in entries)
    return f"<OFX><STMTRS><CURDEF>USD<BANKTRANLIST>\n{rows}</BANKTRANLIST></STMTRS></OFX>"


def test_every_account_is_read_and_every_other_section_named():
    found = read(SEVERAL)
    assert [
        (each.own_account, each.amount, each.currency, each.counterparty, each.reference) for each in found.movements
    ] == [
        ("1", -100, "CAD", "", "501"),
        ("2", -200, "EUR", "Shop", "size < 5, no 17"),
        ("3", 300, "USD", "", ""),
    ]
    assert "Not read: BUYSTOCK, INCOME, LOANSTMTTRN (3 in all)" in told(found)
    assert "error" in told(found)


def test_a_pending_transaction_is_named():
    assert "20260107 9 USD" in told(read(OFX.replace("<STMTTRNP>", "<STMTTRNP><DTTRAN>20260107120000")))


@pytest.mark.parametrize(
    ("entries", "expected", "noted"),
    [
        ([("DEBIT", 5), ("CREDIT", 7), ("FEE", 1)], [-500, 700, -100], True),  # no signs at all
        ([("DEBIT", 5), ("CREDIT", -7), ("OTHER", 1)], [-500, 700, -100], True),  # a card, from the bank's side
        ([("DEBIT", -5), ("DEBIT", 2), ("CREDIT", 7)], [-500, 200, 700], False),  # a refund
        ([("DEBIT", 5)], [500], True),
        ([("PAYMENT", 5), ("CREDIT", 7)], [500, 700], False),
    ],
)
def test_the_type_gives_the_direction_only_where_the_signs_cannot_be_meant(entries, expected, noted):
    found = read(statement(*entries))
    assert ([each.amount for each in found.movements], bool(found.notes)) == (expected, noted)


def test_a_correction_replaces_or_deletes_what_it_corrects():
    found = read(
        statement(
            ("CREDIT", "1<FITID>A"),
            ("CREDIT", "2<FITID>B"),
            ("CREDIT", "3<FITID>C<CORRECTFITID>A<CORRECTACTION>REPLACE"),
            ("CREDIT", "2<FITID>D<CORRECTFITID>B<CORRECTACTION>DELETE"),
            ("CREDIT", "4<FITID>E<CORRECTFITID>EARLIER<CORRECTACTION>DELETE"),
        )
    )
    assert ([each.id for each in found.movements], found.notes[0].values["names"]) == (["C"], "A, B, EARLIER")


def test_two_transactions_that_ran_together_are_refused():
    with pytest.raises(InputError, match="line 2: It has two amounts"):
        read(statement(("CREDIT", "1<DTPOSTED>20260106<TRNAMT>2")))


def test_fuzz_ofx():
    samples = [OFX, SEVERAL, statement(("DEBIT", "5<FITID>A<CORRECTFITID>A<CURRENCY><CURSYM>JPY"), ("CREDIT", 7))]
    fuzz(lambda data: read(data.decode(errors="replace")), [each.encode() for each in samples], runs=300)
