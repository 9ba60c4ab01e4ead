from dataclasses import replace
from datetime import date

import pytest

from kb.content.blanks import Blank, split_blanks
from kb.content.entry import Entry, language_of

ENTRY = Entry("a", "A", "en", "faq", ("A?",), "A.")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Не работает Apple Pay на Visa Platinum Travel Card", "ru"),
        ("[PERSON_1], [PHONE_1], [EMAIL_1]. Вклад?", "ru"),
        ("Смотрите https://bank.example/rates/of/all/our/deposits и ivan.petrov@mail.example", "ru"),
        ("где cashback за apple pay", "ru"),
        ("Где карта?\n\nSent from my iPhone", "ru"),
        ("What is the rate on the «Надёжный» deposit? Ольга Белкина", "en"),
        ("12345", "en"),
    ],
)
def test_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize("answer", ["Yes, we do.", "No.", "«Да», можно.", "Нет — нельзя.", "Yes you can", "no - never"])
def test_yes_or_no_openings(answer):
    assert replace(ENTRY, answer=answer).opens_with_yes_or_no


@pytest.mark.parametrize("answer", ["No fee is due.", "No-shows pay.", "Notes are free.", "Данные в личном кабинете."])
def test_statements_are_not_yes_or_no(answer):
    assert not replace(ENTRY, answer=answer).opens_with_yes_or_no


def test_validity_includes_both_ends():
    entry = replace(ENTRY, valid_from=date(2026, 3, 2), valid_until=date(2026, 3, 3))
    assert [entry.valid_on(date(2026, 3, day)) for day in (1, 2, 3, 4)] == [False, True, True, False]


def test_blanks():
    assert split_blanks('{date} at {время:time}, {имя врача} {fee:mony} {"a": 1} {}') == [
        Blank("date", "date"),
        " at ",
        Blank("время", "time"),
        ", ",
        Blank("имя врача", "text"),
        " ",
        Blank("fee", "text"),
        ' {"a": 1} {}',
    ]
    assert Blank("fee", "money").placeholder == "{fee}"
