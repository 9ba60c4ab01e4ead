from datetime import date
from decimal import Decimal

import pytest

from engine.base.errors import InputError
from engine.formats.amounts import parse_amount
from engine.formats.days import read_day


def test_amounts_are_read_as_they_are_written():
    spellings = {
        "1234.50": [
            "1234.5",
            "1.23450E+03",
            "1,234.50",
            "1.234,50",
            "1\u00a0234,50",
            "1'234.50",
            "$1,234.50",
            "1 234,50 руб.",
        ],
        "-1234.50": ["(1,234.50)", "1.234,50-", "−1234,5", "-€1.234,50", "€-1234.50", "1,234.50 Dr", "1.234,50 S"],
        "1500": ["1500-00", "1500,-", "1500=", "+1500", "1 500", "1500.00 CR", "EUR 1500", "C$1500", "руб.1500"],
        "1234567": ["1.234.567", "1,234,567", "12,34,567.00"],
        "0.125": ["0,125", ".125"],
    }
    for value, texts in spellings.items():
        assert {text: parse_amount(text) for text in texts} == dict.fromkeys(texts, Decimal(value))


@pytest.mark.parametrize(
    "text", ["", "12 34", "1.2.3", "1,23,4.5", "1e5", "8.83E+03", "NaN", "5%", "--5", "(5", "10k", "2026-01-05"]
)
def test_what_is_no_amount_is_refused(text):
    with pytest.raises(InputError, match="cannot be read"):
        parse_amount(text)


def test_one_mark_before_three_digits_is_not_guessed():
    with pytest.raises(InputError, match="decimals or thousands"):
        parse_amount("1,234")
    assert (parse_amount("1,234", "."), parse_amount("1,234", ",")) == (1234, Decimal("1.234"))


def test_dates_are_read_in_three_languages():
    texts = """2026-03-05; 05.03.2026; 5.3.26; 20260305; 2026/03/05; 2026-03-05T23:10:00+03:00; 05.03.2026 14:02;
        5 Mar 2026;
        March 5th, 2026; 05-MAR-26; Thursday, March 5, 2026; 5. März 2026; 5 Mrz. 2026; 5 марта 2026 г.; 05MAR2026"""
    assert {read_day(text.strip()) for text in texts.split(";")} == {date(2026, 3, 5)}


@pytest.mark.parametrize(
    ("text", "cause"), [("05/03/2026", "either way"), ("46086", "bare number"), ("30.02.2026", "cannot be read")]
)
def test_a_doubtful_date_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_day(text)
