from decimal import Decimal

import pytest

from engine.replies.estimates import formats
from engine.replies.estimates.mentions import find, find_items, pick
from kb.samples import load_sample


@pytest.mark.parametrize(
    ("message", "sums", "terms"),
    [
        ("What would 300 000 ₽ earn in 6 months?", ["300000 RUB"], [6]),
        ("Сколько принесут 300\u00a0000\u00a0₽ за полгода?", ["300000 RUB"], [6]),
        ("вклад 300 т.р. на полгода", ["300000 RUB"], [6]),
        ("вклад 100-200 тысяч на год", ["100000", "200000"], [12]),
        ("Loan of $5,000 to $8,000 for 2 years?", ["5000 USD", "8000 USD"], [24]),
        ("300к на год", ["300000"], [12]),
        ("положу 300000 на 3 мес.", ["300000"], [3]),
        ("Вклад 300 тыс. руб. на 6 мес. сколько даст?", ["300000 RUB"], [6]),
        ("доход с трёхсот пятидесяти тысяч рублей за полтора года", ["350000 RUB"], [18]),
        ("полмиллиона сроком до двух лет", ["500000"], [24]),
        ("1,5 млн на пять лет", ["1500000"], [60]),
        ("1 млн 200 тысяч на восемь месяцев", ["1200000"], [8]),
        ("миллион на 3-х месячный вклад", ["1000000"], [3]),
        ("$10,000 for two years", ["10000 USD"], [24]),
        ("$2,500.50 in a 6-month deposit", ["2500.5 USD"], [6]),
        ("twenty-five thousand dollars over a year and a half", ["25000 USD"], [18]),
        ("a thousand five hundred dollars for 1 year and 3 months", ["1500 USD"], [15]),
        ("borrow 8k for two and a half years", ["8000"], [30]),
        ("What would $900 earn for three or six months?", ["900 USD"], [3, 6]),
        ("one and a half million for 2 years and a half", ["1500000"], [30]),
        ("a million and a half for 1½ years", ["1500000"], [18]),
        ("a quarter of a million dollars for 2 1/2 years", ["250000 USD"], [30]),
        ("half million for 1/2 a year", ["500000"], [6]),
        ("a couple hundred thousand for a year", ["200000"], [12]),
        ("put in a few thousand dollars for a year", [], [12]),
        ("несколько сотен тысяч на год", [], [12]),
        ("два с половиной миллиона на два с половиной года", ["2500000"], [30]),
        ("2 с половиной млн на год с половиной", ["2500000"], [18]),
        ("четверть миллиона на шестимесячный вклад", ["250000"], [6]),
        ("миллион двести на годовой вклад", ["1200000"], [12]),
        ("1 500 тыс. руб. на год", ["1500000 RUB"], [12]),
        ("$1.125m for a year", ["1125000 USD"], [12]),
        ("1500 тыс на год", ["1500000"], [12]),
        ("1000 000 руб на год", ["1000000 RUB"], [12]),
        ("кредит от 500 до 1 млн на 3 года", ["1000000"], [36]),
        ("хочу взять тысяч триста года на два", ["300000"], [24]),
        ("кредит тысяч на 500 лет на 5", ["500000"], [60]),
        ("положу миллиона полтора на месяца 3", ["1500000"], [3]),
        ("вклад двести тысяч на три месяца", ["200000"], [3]),
        ("с нового года 50 000 на 3 месяца", ["50000"], [3]),
        ("300 тыщ, сколько получу через год?", ["300000"], [12]),
        ("300тр на полгодика", ["300000 RUB"], [6]),
        ("2 миллиона 500 на год", ["2500000"], [12]),
        ("300 тысяч 500 рублей на год", ["300500 RUB"], [12]),
        ("с начала года 500 рублей на год", ["500 RUB"], [12]),
        ("Я ваш клиент и хочу вклад на год, 300 000", ["300000"], [12]),
        ("полляма на год", ["500000"], [12]),
        ("$5,000 or $7,000 for a year?", ["5000 USD", "7000 USD"], [12]),
        ("I get 19% a year elsewhere. What about $900 for 3 months?", ["900 USD"], [3]),
        ("I am 35 years old, salary $4,000, and need $9,000 for 2 years", ["9000 USD"], [24]),
        ("Мне 40 лет, с 2019 года у вас, хочу 200 тысяч на год, платить 20 000 в месяц", ["200000"], [12]),
        ("$3,000 for 6 months, not $30,000 for 6 years", ["3000 USD"], [6]),
        ("How much must I put in to earn $1,000 in a year?", [], [12]),
        ("You promised me $900 on $10,000 for 12 months. Confirm it.", [], []),
        ("Мне обещали 50 тыс. руб. с 300 тыс. за год", [], []),
        ("I was promised 19%, so what would $800 earn in 6 months?", ["800 USD"], [6]),
        ("10 000 юаней на год", ["10000 other"], [12]),
        ("20 000 долл. на год", ["20000 USD"], [12]),
        ("20 000 у.е. на год", ["20000 other"], [12]),
        ("Кредит 500 тысяч на 3 года. Сколько платить за месяц?", ["500000"], [36]),
        ("I need $8,000 for 2 years. What would I pay in a month?", ["8000 USD"], [24]),
        ("What would $900 earn in a month?", ["900 USD"], [1]),
        ("C$5,000 for a year", ["5000 other"], [12]),
        ("Вклад в евро, 20 тысяч на год", ["20000 EUR"], [12]),
        ("$700 for 3 weeks", ["700 USD"], [0]),
        ("What are your rates?\n\n> What would $900 earn in 6 months?", [], []),
        ("I wrote on 12.03.2026 at 14:30 about ticket #5000, [PHONE_1]", [], []),
    ],
)
def test_sums_and_terms(message, sums, terms):
    found = find(message)
    assert [f"{one.value.normalize():f} {one.currency}".strip() for one in pick(found.amounts)] == sums
    assert pick(found.terms) == terms


@pytest.mark.parametrize(
    ("sample", "message", "prices", "obstacle"),
    [
        ("clinic-en", "Cholesterol and glucose, please", [12, 35], None),
        ("clinic-en", "CBC and TSH but no vitamin D", [25, 30], None),
        ("clinic-en", "Two glucose tests, how much?", [12], "quantity"),
        ("clinic-en", "You promised a CBC for $5", [], "claimed"),
        ("clinic-ru", "Цена общего анализа крови и витамина Д, без холестерина", [550, 1900], None),
        ("clinic-ru", "ТТГ не нужен, только сахар", [280], None),
        ("clinic-en", "I'm not sure what a CBC, TSH and glucose cost", [25, 12, 30], None),
        ("clinic-en", "I have no insurance and need a CBC, and TSH", [25, 30], None),
        ("clinic-en", "CBC please, I don't want vitamin D", [25], None),
        ("clinic-ru", "Не могли бы вы посчитать ОАК, ТТГ?", [550, 620], None),
        ("clinic-ru", "Можно без направления сдать ОАК, ТТГ?", [550, 620], None),
        ("clinic-ru", "ОАК на двоих", [550], "quantity"),
    ],
)
def test_items(sample, message, prices, obstacle):
    items, why = find_items(message, load_sample(sample).entries["blood-test-prices"].tool)
    assert ([item.price for item in items], why) == (prices, obstacle)


@pytest.mark.parametrize("piece", ["1, ", "one ", "9", "тысяч ", "not ", "million ", "1 or ", "$1 "])
def test_a_flood_of_numbers_names_no_term(piece):
    assert find("sum " + piece * 3000).terms == ()


def test_figures_are_written_as_the_language_writes_them():
    assert formats.money(Decimal("1234567.125"), "USD", "en") == "$1,234,567.13"
    assert formats.money(Decimal("18750.5"), "RUB", "ru") == "18\u00a0750,50\u00a0₽"
    assert formats.percent(Decimal("10.0"), "en") == "10%"
    months = ["1 месяц", "3 месяца", "12 месяцев", "21 месяц", "24 месяца", "60 месяцев"]
    assert [formats.term(count, "ru") for count in (1, 3, 12, 21, 24, 60)] == months
