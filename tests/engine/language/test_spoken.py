import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.personal_data.spoken import in_digits


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("oh seven double one, triple 5", "0711555"),
        ("plus four four seven seven hundred nine hundred one two three", "+447700900123"),
        ("the twenty-first of May nineteen oh five", "the 21st of May 1905"),
        ("two thousand and one", "2001"),
        ("one thousand two hundred and six", "1206"),
        ("8 девятьсот шестнадцать две семёрки 40", "89167740"),
        ("сорок два ноля", "4000"),
        ("пятое марта тысяча девятьсот восемьдесят четвёртого", "5 марта 1984"),
        ("one two three two times", "123 two times"),
        ("in 1984, two of us", "in 1984, 2 of us"),
    ],
)
def test_number_words_become_digits(text, expected):
    assert in_digits(text).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "call 07700 900123",
        "oh no",
        "the new one 07700 900123",
        "ten thirty, eleven fifteen",
        "один миллион двести тридцать четыре тысячи пятьсот шесть",
    ],
)
def test_what_is_not_dictated_is_left_alone(text):
    assert in_digits(text) is None


WORDS = ["one", "oh", "double", "hundred", "and", "twenty", "third", "два", "ноля", "тысячи", "plus", "0", "٣", "12,"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3)).map(" ".join))
def test_every_character_has_a_source_in_order(text):
    if digits := in_digits(text):
        assert len(digits.sources) == len(digits.text)
        assert digits.sources == sorted(digits.sources)
        assert all(0 <= start < end <= len(text) for start, end in digits.sources)
