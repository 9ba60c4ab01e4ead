from datetime import timedelta
from decimal import Decimal

import pytest

from engine.payments.booking.habits import Habits, Lesson
from engine.payments.booking.terms import Rule, RuleBook, Terms
from engine.payments.records import Match
from tests.engine.payments.till import DAY, movement

CARD = [("PIXEL SOFT LTD 4417 DUBLIN", "Subscription October 2026", -120, "soft")]
TAX = [
    ("УФК по г. Москве (ИФНС № 7)", "НДС за 3 квартал 2026", -900, "vat"),
    ("УФК по г. Москве (ИФНС № 7)", "Страховые взносы за сентябрь", -300, "social"),
]
SHOP = [("AMZN Mktp", "", -20, "office"), ("AMZN Mktp", "", -45, "books")]
NOBODY = [("", "Monthly account fee 10/2026", -5, "fees"), ("", "Loan repayment 17", -500, "loan")]
MOVED = [("Hill Estates", "Unit 4", -700, account) for account in ("other", "rent", "rent")]


def habits(history):
    return Habits(
        Lesson(f"P-{at}", movement(amount, reference, name).but(date=DAY + timedelta(at)), Match(account=account))
        for at, (name, reference, amount, account) in enumerate(history, 1)
    )


@pytest.mark.parametrize(
    ("history", "name", "reference", "amount", "account", "sure"),
    [
        (CARD, "Pixel Soft Limited 9921 Dublin", "Subscription Nov 2026", -130, "soft", True),
        (CARD, "Pixel Soft", "Subscription", -120, "soft", False),
        (CARD, "PIXEL SOFT LTD 4417 DUBLIN", "Subscription", -12000, "soft", False),
        (CARD, "PIXEL SOFT LTD 4417 DUBLIN", "Laptop", -120, "soft", False),
        (CARD, "PIXEL SOFT GMBH 4417 DUBLIN", "Subscription", -120, "soft", False),
        (CARD, "PIXEL SOFT LTD 4417 DUBLIN", "Subscription", 120, None, False),
        (CARD, "PIXEL PRINT LTD 4417 CORK", "Subscription", -120, None, False),
        (TAX[:1], "УФК по г. Москве (ИФНС № 7)", "Страховые взносы за октябрь", -900, "vat", False),
        (TAX, "УФК по г. Москве (ИФНС № 7)", "Страховые взносы за октябрь", -310, "social", True),
        (TAX, "УФК по г. Москве (ИФНС № 7)", "НДС за 4 квартал 2026", -300, "vat", True),
        (TAX, "УФК по г. Москве (ИФНС № 7)", "Пени по НДС", -3, "vat", False),
        (SHOP[:1], "AMZN Mktp", "", -45, "office", False),
        (SHOP, "AMZN Mktp", "", -20, "office", True),
        (SHOP, "AMZN Mktp", "", -33, "books", False),
        (NOBODY, "", "Monthly account fee 11/2026", -6, "fees", True),
        (NOBODY, "", "Cash withdrawal", -500, None, False),
        (NOBODY, "", "", -500, None, False),
        (MOVED[:2], "Hill Estates", "Unit 4", -700, "rent", False),
        (MOVED, "Hill Estates", "Unit 4", -700, "rent", True),
    ],
)
def test_a_habit_is_sure_only_where_nothing_tells_against_it(history, name, reference, amount, account, sure):
    found = habits(history).proposals(movement(amount, reference, name))
    assert [(each.match.account, each.basis.sure) for each in found[:1]] == [(account, sure)] * bool(account)
    assert not any(each.basis.sure for each in found[1:])


def test_a_habit_as_a_rule_takes_its_own_payments_and_no_others():
    history = [*CARD, *TAX, *SHOP, *NOBODY]
    book = RuleBook(Rule(number=at, terms=each.terms) for at, each in enumerate(habits(history).listing(), 1))
    for name, reference, amount, account in history:
        assert [rule.terms.account for rule in book.taking(movement(amount, reference, name))] == [account]


@pytest.mark.parametrize(
    ("reference", "amount", "expected"),
    [
        ("Прочее", -100, [("wide", True)]),
        ("Оплата за аренду офиса", -100, [("rent", True)]),
        ("Арендатор", -100, [("wide", True)]),
        ("Аренда", -50000, [("rent", False), ("large", False)]),
        ("Аренда", 100, []),
    ],
)
def test_a_narrower_rule_wins_and_two_that_cross_are_not_sure(reference, amount, expected):
    wide = Terms(counterparty="Ромашка", account="wide")
    terms = wide, wide.but(words="аренда", account="rent"), wide.but(least=Decimal(500), account="large")
    book = RuleBook(Rule(number=at, terms=each) for at, each in enumerate(terms, 1))
    found = book.proposals(movement(amount, reference, 'ООО "РОМАШКА"'))
    assert [(each.match.account, each.basis.sure) for each in found] == expected
