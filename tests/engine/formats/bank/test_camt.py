import pytest

from engine.base.errors import InputError
from engine.formats.bank import camt as reader
from engine.formats.bank.reading import read_statement
from tests import ROOT
from tests.engine.formats.bank.samples import IBAN, camt, detail, entry, money, read_with, told
from tests.support.fuzzing import fuzz

INPUTS = ROOT / "tests/fixtures/inputs"
FIRST_VERSION = """<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.01"><BkToCstmrStmtV01><Stmt>
<Acct><Id><PrtryAcct><Id>77</Id></PrtryAcct></Id></Acct>
<Ntry><Amt Ccy="SEK">5</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-01-05</Dt></BookgDt>
<TxDtls><RltdPties><Dbtr><Nm>Ann</Nm></Dbtr><DbtrAcct><Id><BBAN>88</BBAN></Id></DbtrAcct></RltdPties>
<RmtInf><Strd><RfrdDocInf><RfrdDocNb>17</RfrdDocNb></RfrdDocInf><CdtrRefInf><CdtrRef>RF18</CdtrRef></CdtrRefInf></Strd>
</RmtInf></TxDtls></Ntry></Stmt></BkToCstmrStmtV01></Document>"""


def read(text):
    return read_with(reader, text.encode())


def said(movement):
    return movement.counterparty, movement.bank_account, movement.reference


def paid(inner, **more):
    (found,) = read(camt(entry(5, f"<TxDtls>{inner}</TxDtls>", **more))).movements
    return found


def party(role, name, account=""):
    return f"<{role}><Nm>{name}</Nm></{role}><{role}Acct><Id><IBAN>{account}</IBAN></Id></{role}Acct>"


def test_a_batch_without_amounts_keeps_its_payer_and_references():
    found = read_statement(INPUTS / "batch-without-amounts.xml")
    (batch,) = found.movements
    assert (batch.amount, batch.parts, said(batch)) == (30000, (), ("Nova Ltd", "", "Invoice 17 Invoice 18"))
    assert "2026-03-02 300.00 EUR" in told(found)


def test_a_batch_that_stays_one_sum_has_an_account_only_if_all_share_it():
    def payment(name, account):
        return f"<TxDtls><RltdPties>{party('Dbtr', name, account)}</RltdPties></TxDtls>"

    more = "<AddtlNtryInf>Collective credit</AddtlNtryInf>"
    entries = (entry(9, payment("Ann", IBAN), payment(*other), more=more) for other in (("Ann", IBAN), ("Bob", "X1")))
    assert list(map(said, read(camt(*entries)).movements)) == [
        ("Ann", IBAN, "Collective credit"),
        ("Ann, Bob", "", "Collective credit"),
    ]


def test_a_huge_batch_is_cut_between_references_and_named():
    found = read(camt(entry(1, *(detail(n, "Ann") for n in range(1000, 1300)))))
    assert found.movements[0].reference.rstrip("…").split()[-1] in {"Invoice", *map(str, range(1000, 1300))}
    assert "cut to 2000" in told(found)


def test_a_batch_whose_payments_are_not_listed_is_named_by_its_id():
    found = read(camt(entry(9, "<Btch><PmtInfId>WAGES-03</PmtInfId><NbOfTxs>3</NbOfTxs></Btch>", side="DBIT")))
    assert (found.movements[0].reference, "2026-01-05 -9.00 EUR" in told(found)) == ("WAGES-03", True)


def test_the_first_version_has_other_paths():
    (found,) = read(FIRST_VERSION).movements
    assert (*said(found), found.own_account) == ("Ann", "88", "17 RF18", "77")


@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        ("<RltdPties><Dbtr><Agt><FinInstnId><Nm>Bank</Nm></FinInstnId></Agt></Dbtr></RltdPties>", ("Bank", "", "")),
        (f"<RltdPties>{party('Dbtr', 'Us', 'DE001')}{party('Cdtr', 'Ann', IBAN)}</RltdPties>", ("Ann", IBAN, "")),
        (f"<RltdPties>{party('Cdtr', 'Us', 'DE001')}</RltdPties>", ("", "", "")),
        (f"<RltdPties>{party('Cdtr', 'Us')}</RltdPties>", ("", "", "")),
        (
            "<RmtInf><Strd><AddtlRmtInf>?REJECT?0</AddtlRmtInf><AddtlRmtInf>17</AddtlRmtInf></Strd></RmtInf>",
            ("", "", "17"),
        ),
        (f"<RmtInf><Ustrd>{'x' * 135} 2026</Ustrd><Ustrd>0017</Ustrd></RmtInf>", ("", "", "x" * 135 + " 20260017")),
        (f"<AddtlTxInf>/IBAN/{IBAN}/NAME/Ann/REMI/Invoice 17</AddtlTxInf>", ("Ann", IBAN, "Invoice 17")),
    ],
)
def test_the_party_and_the_reference_are_found_wherever_they_stand(inner, expected):
    assert said(paid(inner)) == expected


def test_the_tax_id_is_kept_and_a_creditor_id_is_none():
    def with_id(scheme):
        other = f"<Othr><Id>7700000001</Id><SchmeNm>{scheme}</SchmeNm></Othr>"
        return paid(f"<RltdPties><Dbtr><Pty><Nm>A</Nm><Id><OrgId>{other}</OrgId></Id></Pty></Dbtr></RltdPties>").tax_id

    assert (with_id("<Cd>TXID</Cd>"), with_id("<Prtry>SEPA</Prtry>")) == ("7700000001", "")


def test_what_is_not_booked_or_not_in_its_place_is_named():
    text = camt(entry(9, status="PDNG"), entry(8, status="rjct", side="DBIT"), entry(5, status="Booked"), closing=5)
    found = read(text.replace("</Stmt>", f"</Stmt>{entry(7)}"))
    assert ([each.amount for each in found.movements], found.imbalances) == ([500], ())
    assert "2026-01-05 9 EUR, 2026-01-05 -8 EUR (2 in all)" in told(found)
    assert "Not read: Ntry (1 in all)" in told(found)


def test_an_unknown_status_is_never_booked_by_a_guess():
    with pytest.raises(InputError, match="entry 1: Its status"):
        read(camt(entry(5, status="HOLD")).replace("Stmt>", "Rpt>"))
    assert len(read(camt(entry(5, status="HOLD"), closing=5)).movements) == 1  # a statement has only booked entries


def test_a_credit_with_a_minus_is_refused():
    with pytest.raises(InputError, match="whether money came in"):
        read(camt(entry(-5)))
    assert read(camt(entry(-5, side="DBIT"))).movements[0].amount == -500


def test_totals_show_missing_entries_and_a_repeated_statement_counts_once():
    text = camt("<TxsSummry><TtlNtries><NbOfNtries>2</NbOfNtries></TtlNtries></TxsSummry>", entry(5), closing=5)
    page = text[text.index("<Stmt>") : text.index("</BkTo")]
    found = read(text.replace(page, page * 2))
    assert (len(found.movements), "twice" in told(found), "missing" in told(found)) == (1, True, True)


def test_each_currency_of_an_account_has_its_own_balances():
    euros = camt(entry(5), closing=5)
    dollars = camt(entry(7), closing=8).replace("EUR", "USD")
    both = euros.replace("</Stmt>", dollars[dollars.index("<Bal>") : dollars.index("</BkTo")])
    assert [(each.currency, each.net) for each in read(both).imbalances] == [("USD", 700)]


def test_text_in_a_chosen_encoding_overrules_the_declaration():
    text = '<?xml version="1.0" encoding="windows-1251"?>' + camt(entry(5, detail(5, "Анна")))
    for content in (text, text.encode("cp1251")):
        assert read_with(reader, content).movements[0].counterparty == "Анна"


def test_an_endless_tag_is_refused_as_that():
    with pytest.raises(InputError, match="over 2 MB"):
        read(f"<Document><!--{'<' * 2_100_000}--></Document>")


def test_fuzz_camt():
    fee = f"<Chrgs><Rcrd>{money(2)}</Rcrd></Chrgs>"
    batch = entry(98, detail(60, "Ann", fee), detail(40, "Bob"), more=fee)
    samples = [camt(batch, entry(9, status="PDNG"), entry(5, detail(5, "Ann")), closing=103), FIRST_VERSION]
    samples.append('<?xml version="1.0" encoding="UTF-8"?>' + (INPUTS / "batch-without-amounts.xml").read_text())
    fuzz(lambda data: read_with(reader, data), [each.encode() for each in samples], runs=300)
