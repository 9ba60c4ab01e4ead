from datetime import date

import pytest

from engine.formats.bank.reading import read_statement

MT940 = ":20:1\n:25:1234567890\n:60F:C261031EUR100,00\n:61:2611051105D10,00NTRFNONREF\n:62F:C261130EUR90,00\n"
BALANCE = "<Bal><Tp><CdOrPrtry><Cd>{}</Cd></CdOrPrtry></Tp><Amt Ccy='EUR'>{}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>{}</Dt></Dt></Bal>"  # noqa: E501
CAMT = (
    f"<Document><Stmt>{BALANCE.format('PRCD', 100, '2026-10-31')}{BALANCE.format('CLBD', 90, '2026-11-30')}<Ntry>"
    "<Amt Ccy='EUR'>10</Amt><CdtDbtInd>DBIT</CdtDbtInd><BookgDt><Dt>2026-11-05</Dt></BookgDt></Ntry></Stmt></Document>"
)
OFX = (
    "OFXHEADER:100\n<OFX><STMTRS><CURDEF>EUR<BANKTRANLIST><DTSTART>20261101<DTEND>20261130120000<STMTTRN><DTPOSTED>"
    "20261105<TRNAMT>-10.00</STMTTRN></BANKTRANLIST><LEDGERBAL><BALAMT>90.00<DTASOF>{}</LEDGERBAL>"
    "<AVAILBAL><BALAMT>5.00<DTASOF>20261130</AVAILBAL></STMTRS></OFX>"
)
ONE_C = (
    "1CClientBankExchange\nСекцияРасчСчет\nДатаНачала=01.11.2026\nДатаКонца=30.11.2026\nРасчСчет=40702810900000001234\n"
    "НачальныйОстаток=100.00\nКонечныйОстаток=90.00\nКонецРасчСчет\nСекцияДокумент=Платежное поручение\nСумма=10.00\n"
    "ПлательщикСчет=40702810900000001234\nДатаСписано=05.11.2026\nКонецДокумента\nКонецФайла\n"
)
LABELLED = (
    "Выписка по счёту 40702810900000001234;;\nза период с 01.11.2026 по 30.11.2026;;\nВходящий остаток;100,00;\n"
    "Дата;Контрагент;Сумма\n05.11.2026;Ромашка;-10,00\nИсходящий остаток;;90,00\n"
)
RUNNING = "Date,Counterparty,Amount,Balance\n{}\n"


def read(tmp_path, text):
    (path := tmp_path / "statement").write_text(text, "utf-8")
    return read_statement(path, currency="EUR")


def balances(statement):
    return {f"{day:%m-%d}": amount // 100 for each in statement.periods for day, amount in each.balances.items()}


@pytest.mark.parametrize("text", [MT940, CAMT, OFX.format("20261130"), ONE_C, LABELLED], ids=range(5))
def test_every_format_gives_its_days_and_balances(tmp_path, text):
    statement = read(tmp_path, text)
    assert [(each.first, each.last) for each in statement.periods] == [(date(2026, 11, 1), date(2026, 11, 30))]
    assert balances(statement) == {"10-31": 100, "11-05": 90, "11-30": 90}
    assert statement.number == ("40702810900000001234" if text is LABELLED else "")


def test_a_balance_from_after_the_statement_stands_alone(tmp_path):
    assert balances(read(tmp_path, OFX.format("20261209"))) == {"12-09": 90}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("stated", [("90", "70", "65"), ("", "70", "65"), ("70", "70", "65")])
def test_a_running_balance_gives_each_days_end(tmp_path, order, stated):
    rows = ("2026-11-02,Shop,-10.00,", "2026-11-02,Cafe,-20.00,", "2026-11-06,Post,-5.00,")
    lines = [row + (balance and f"{balance}.00") for row, balance in zip(rows, stated, strict=True)]
    found = read(tmp_path, RUNNING.format("\n".join(lines[::order])))
    assert balances(found) == {"11-01": 100, "11-02": 70, "11-06": 65}
