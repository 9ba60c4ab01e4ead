import numpy as np
import pytest

from engine.language import fit, signs
from engine.language.foreign import is_foreign
from tests.support.office import real_runtime


def test_the_weights_were_fitted_to_these_examples_with_these_encoders():
    with np.load(signs.WEIGHTS) as stored:
        assert str(stored["fingerprint"]) == fit.fingerprint()


def test_letter_case_and_tokens_change_nothing():
    odds = real_runtime().signs.odds
    assert odds("[PERSON_1] PASSED AWAY ON SUNDAY!") == odds("passed away on sunday")
    assert sum(odds("passed away on sunday").values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "text",
    [
        "¿A qué hora abren los sábados?",
        "Meine Karte ist gesperrt.",
        "Скільки коштує нова картка?",
        "Картам жоғалып қалды",
        "skolko stoit priem terapevta",
        "请问你们星期六营业吗",
    ],
)
def test_a_third_language(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "r u open sat",
        "IBAN GB29 NWBK",
        "Ref qq-ab.",
        "скок стоит мрт",
        "MRI lumbar spine w/o contrast",
        "у меня Visa Classic",
        "",
    ],
)
def test_sloppy_english_and_russian_are_no_third_language(text):
    assert not is_foreign(text)
