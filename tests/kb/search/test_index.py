"""On the real encoders."""

from dataclasses import replace
from datetime import date

import pytest

from engine.replies.retrieving import Search
from kb.content.base import from_entries
from kb.content.entry import Entry, language_of
from kb.search.index import Index
from models.cache import ModelCache
from tests.support.office import real_runtime

DAY = date(2026, 12, 1)


def entry(name, answer, *questions, **dates):
    return Entry(name, questions[0], language_of(answer), "faq", questions, answer, **dates)


DEPOSIT = entry("deposit", "The deposit pays 9% a year.", "What does a deposit pay?", "What is your savings rate?")
HOURS = entry("hours", "We are open from 9 to 18.", "When are you open?", "What time do you close?")
ENTRIES = [
    DEPOSIT,
    HOURS,
    entry("card", "A new card costs $5.", "How do I replace my card?", "My card is broken"),
    entry("visit", "There is a wheelchair ramp and a lift at the side door.", "How do I get in?"),
    entry("bonus", "New savers get $50.", "Is there a bonus for a new deposit?", valid_until=date(2026, 6, 30)),
    entry("chasy", "Мы открыты с 9 до 18.", "Когда вы открыты?", "До скольки вы работаете?"),
    entry("vklad", "Вклад приносит 9% годовых.", "Какая ставка по вкладу?", "Сколько приносит вклад?"),
]


@pytest.fixture(scope="module")
def memo():
    return {}


@pytest.fixture(scope="module")
def index(memo):
    return Index(from_entries("Bank", "", ENTRIES), ModelCache(), memo)


def quoted_for(index, text, day=DAY):
    found = Search(index, day, real_runtime().signs).of_text(text)
    return found.entries[0] if found.entries else None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("what time do you close today", "hours"),
        ("До скольки работаете сегодня?", "chasy"),
        ("Hello, this is [PERSON_1], [PHONE_1]. What's your deposit rate? My lawyer will hear of this.", "deposit"),
        ("Добрый день, это [PERSON_1]. Какая у вас ставка по вкладам? Иначе пойду в суд.", "vklad"),
        ("It rained all week. " * 500 + "When are you open?", "hours"),
        ("Do you sell pet insurance?", None),
        ("Где купить билеты в театр?", None),
        ("Какая ставка по ипотеке?", None),
        ("What is the mortgage rate?", None),
        ("[PERSON_1]", None),
    ],
    ids=range(10),
)
def test_only_one_clear_answer_is_quoted(index, text, expected):
    assert quoted_for(index, text) == expected


def test_a_typo_still_finds_the_entry(index):
    assert index.search("what time do you clsoe today", DAY)[0].entry == "hours"


def test_the_answer_text_finds_an_entry_with_one_question(index):
    assert index.search("Do you have wheelchair access?", DAY)[0].entry == "visit"


def test_another_language_answers_where_the_own_one_cannot(index):
    assert index.search("У меня сломалась карта, как её заменить?", DAY)[0].entry == "card"


def test_an_ended_offer_is_neither_quoted_nor_mistaken_for_its_neighbour(index):
    question = "Is there a bonus for a new deposit?"
    assert quoted_for(index, question, date(2026, 6, 30)) == "bonus"
    assert "bonus" not in [hit.entry for hit in index.search(question, DAY, limit=10)]
    assert not Search(index, DAY, real_runtime().signs).of_text(question).confident


def test_a_new_rate_takes_over_from_the_old_one(index, memo):
    old = replace(DEPOSIT, id="old", valid_until=date(2026, 1, 1))
    assert (
        quoted_for(Index(from_entries("Bank", "", [old, DEPOSIT, HOURS]), ModelCache(), memo), old.title) == "deposit"
    )


def test_reopening_computes_nothing_and_gives_the_same_scores(index, memo):
    before, steps = dict(memo), []
    again = Index(from_entries("Bank", "", ENTRIES[::-1]), ModelCache(), memo, lambda *step: steps.append(step))
    index.search("Something else first", DAY)
    assert again.search("deposit rates", DAY) == index.search("deposit rates", DAY)
    assert memo == before
    assert steps[-1][0] == steps[-1][1]


def test_a_changed_answer_costs_only_its_own_vectors(index, memo):
    before = set(memo)
    Index(from_entries("Bank", "", [*ENTRIES[1:], replace(DEPOSIT, answer="It pays 8%.")]), ModelCache(), memo)
    assert sum(key.startswith("vector/") for key in memo.keys() - before) == 3


def test_nothing_to_find(index, memo):
    assert Index(from_entries("Bank", "", []), ModelCache()).search("Hello?", DAY) == []
    ended = Index(from_entries("Bank", "", [replace(HOURS, valid_until=date(2020, 1, 1))]), ModelCache(), memo)
    assert ended.search(HOURS.title, DAY) == []
