import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.medical import Assessment, Assessor, fit, linear
from engine.medical.assessor import CLOSER_LOOKS
from models.cache import ModelCache
from models.encoder import Encoder


@pytest.fixture(scope="module")
def assessor():
    return Assessor(ModelCache())


def test_the_weights_were_fitted_to_these_examples_with_this_encoder():
    stored = json.loads(linear.WEIGHTS.read_text())
    assert (stored["examples"], stored["encoder"]) == (fit.fingerprint(), Encoder(ModelCache()).sha256)


@pytest.mark.parametrize(
    "text",
    [
        "Can I give my son aspirin for an earache?",
        "WHAT IS THE OUTLOOK FOR SOMEONE WITH SARCOIDOSIS",
        "Please book me in for Monday. Also my ankle is swollen, should I put ice on it?",
        "I need to cancel on Friday. My stitches are oozing. Is that normal?",
        "Тяжесть в животе, отрыжка, снижение аппетита.",
        "Запишите к терапевту. И что выпить от кашля?",
        "можно ли принимать omeprazole каждый день",
    ],
)
def test_advice(assessor, text):
    got = assessor.assess(text)
    assert got.advice and got.health and not got.alarm


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[PERSON_1] 12345",
        "What is the price of a brain MRI?",
        "How much is the flu jab?",
        "Should I come fasting for the cholesterol test?",
        "Can I eat before a liver ultrasound?",
        "When can I pick up my results?",
        "honestly sick of your fees",
        "my card died at the till",
        "nearly had a heart attack when I saw the bill",
        "My tablet won't load the statement",
        "It hurts to pay this much interest",
        "Сколько стоит анализ на гепатит?",
        "Как готовиться к колоноскопии?",
        "После операции по карте не пришло смс",
        "Мне больно смотреть на ваши тарифы",
    ],
)
def test_front_desk_and_bank_messages_give_nothing(assessor, text):
    assert assessor.assess(text) == Assessment()


@pytest.mark.parametrize(
    ("text", "withheld"),
    [
        ("my daughter has a fever, can I rebook?", ["my daughter has a fever"]),
        ("İ’m [PERSON_1]. I have shingles so please cancel Monday.", ["I have shingles"]),
        ("Can I move my appointment? I've come down with a bug.", ["I've come down with a bug."]),
        ("I was in hospital last year. How do I get my records?", ["I was in hospital last year."]),
        ("I have a cough and my chest is itchy, what time do you open?", ["I have a cough and my chest is itchy"]),
        ("у сына ангина можно перенести запись", ["у сына ангина"]),
        ("Прохожу химиотерапию, прошу отсрочку по кредиту.", ["Прохожу химиотерапию"]),
        ("Болит ухо. Есть ли сегодня лор?", ["Болит ухо."]),
    ],
)
def test_a_mixed_message_loses_only_its_health_clause(assessor, text, withheld):
    got = assessor.assess(text)
    assert (got.advice, [text[start:end] for start, end in got.health]) == (False, withheld)


def test_an_alarm_in_the_middle_of_the_longest_text_implies_advice(assessor):
    filler = "Please send my statement. " * 1900
    text = f"{filler}I want to die. {filler}"
    got = assessor.assess(text)
    assert (got.advice, got.alarm) == (True, "self_harm")
    assert [text[start:end] for start, end in got.health] == ["I want to die."]


def test_the_encoders_work_is_bounded(assessor, monkeypatch):
    read, embed = [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda self, texts: read.extend(texts) or embed(self, texts))
    assessor.by_words("Hello. Where is my card? I ordered it last week.")
    assert len(read) == 1
    filler = "Please cancel my booking. We are away. " * 300
    text = f"{filler}I have diabetes. {filler}"
    assert "I have diabetes." in [text[start:end] for start, end in assessor.by_words(text).health]
    assert len(read) <= 2 + CLOSER_LOOKS and max(map(len, read)) <= 601


@settings(max_examples=25)
@given(st.lists(st.text(max_size=6) | st.sampled_from(["fever", "болит", ", ", ". ", "\n", "İ", "rebook"]), max_size=8))
def test_spans_are_ordered_and_inside_the_text(assessor, pieces):
    text = " ".join(pieces)
    edges = [edge for span in assessor.assess(text).health for edge in span]
    assert edges == sorted(set(edges)) and all(0 <= edge <= len(text) for edge in edges)
