"""Money out against vendors' bills, as banks and payment orders write it."""

from datetime import date

import pytest

from engine.ledger.records import OpenItem
from engine.payments.matching.rank import rank
from tests.engine.payments.till import movement

ISSUED = date(2026, 2, 10)
BILLS = [
    ("17", "ООО «Ромашка»", 1200000),
    ("17", "ИП Сидоров Пётр Ильич", 1200000),
    ("УТ-204", "ООО «Ромашка»", 360000),
    ("PS-2026-0031", "Pixel Soft Ltd", 12000),
    ("5501", "Paper & Co", 4000),
    ("5502", "Paper & Co", 7500),
    ("CN-9", "Paper & Co", -1500),
    ("A/77", "Stadtwerke München GmbH", 21050),
    ("88", "Amazon Web Services", 9314),
    ("3", "Hill Estates", 12000),
]
ITEMS = [
    OpenItem(id=at, kind="bill", number=n, party=p, amount=a, open=a, date=ISSUED, due=ISSUED, currency="EUR")
    for at, (n, p, a) in enumerate(BILLS)
]


@pytest.mark.parametrize(
    ("name", "reference", "amount", "bills"),
    [
        ('ООО "РОМАШКА"', "Оплата по счёту № 17 от 10.02.2026, в т.ч. НДС 20% - 2000,00", 1200000, [0]),
        ("Сидоров Петр Ильич (ИП)", "Оплата по сч. 17 от 10.02.26 за услуги. Без НДС", 1200000, [1]),
        (
            "ИНН 7701234567 ООО Ромашка",
            "Оплата по счетам №17, УТ-204 Сумма 15600-00 В т.ч. НДС 2600-00",
            1560000,
            [0, 2],
        ),
        ("ООО Ромашка", "Аванс по счету № УТ-204 от 10 февраля 2026 г. по договору 17", 360000, [2]),
        ("PIXEL SOFT LTD 4417 DUBLIN", "", 12000, [3]),
        ("PAYPAL *PIXELSOFT 35314369001", "", 12000, [3]),
        ("", "CARD 4417 PIXEL SOFT LTD DUBLIN IE", 12000, [3]),
        ("Paper and Co", "5501 5502", 11500, [4, 5]),
        ("Paper and Co", "Invoices 5501, 5502 less CN-9", 10000, [4, 5, 6]),
        ("Paper and Co", "Invoice 5502", 6000, [5, 6]),
        ("PAPER & CO", "February", 11500, [4, 5]),
        ("STADTWERKE MUENCHEN", "Kd-Nr 5501 Rg A/77", 21050, [7]),
        ("AMAZON WEB SERVICES AWS.AMAZON.CO", "", 9314, [8]),
    ],
)
def test_money_out_finds_its_bills(name, reference, amount, bills):
    (ranking,) = rank([movement(-amount, reference, name)], ITEMS)
    assert sorted(share.document for share in ranking.proposals[0].match.shares) == bills
