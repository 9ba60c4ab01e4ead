import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import InputError
from engine.language.personal_data.tokens import KINDS, Redaction, Span, redact
from tests.support.redactions import original


def hide(marked, kind="PERSON"):
    """Redact the stretches between pairs of |."""
    text, spans = "", []
    for index, piece in enumerate(marked.split("|")):
        if index % 2:
            spans.append(Span(start=len(text), end=len(text) + len(piece), kind=kind))
        text += piece
    return redact(text, spans)


@st.composite
def texts_with_spans(draw):
    pieces = st.sampled_from(["[PERSON_1]", "[", "]", "PHONE_1", "(PERSON_1)", "Анна", "Анне ", "Ann", "\r\n", "😀"])
    text = "".join(draw(st.lists(pieces | st.text(max_size=8), max_size=12)))
    ends = st.tuples(st.integers(0, len(text)), st.integers(0, len(text)), st.sampled_from(KINDS[:3]))
    return text, [Span(start=min(a, b), end=max(a, b), kind=kind) for a, b, kind in draw(st.lists(ends, max_size=6))]


@given(texts_with_spans())
def test_the_original_comes_back_exactly_even_after_storage(case):
    text, spans = case
    redaction = Redaction.model_validate_json(redact(text, spans).model_dump_json())
    assert original(redaction) == text
    assert redaction.unknown_tokens(redaction.text) == []
    assert sum(map(redaction.text.count, redaction.tokens)) == len(redaction.spans)
    covered = {i for span in redaction.spans for i in range(span.start, span.end)}
    assert covered == {i for span in spans for i in range(span.start, span.end)}


def test_overlaps_become_one_token_of_the_longest_kind():
    spans = [Span(start=0, end=3, kind="PERSON"), Span(start=0, end=15, kind="EMAIL")]
    assert redact("ann@example.org wrote", spans).text == "[EMAIL_1] wrote"


@pytest.mark.parametrize(
    ("marked", "fullest"),
    [
        ("|Maria| here. Yours, |Maria Lopez|", "Maria Lopez"),
        ("|maria lopez|, or |M. Lopez|, or Mrs |LOPEZ|, or |Maria Lopez|", "Maria Lopez"),
        ("Для |Ольги Белкиной|. Это |Ольга Белкина|, позвоните |Ольге|", "Ольга Белкина"),
        ("|Кузнецов ПИ|, он же |Кузнецов Пётр Ильич|, передайте |Петру Ильичу|", "Кузнецов Пётр Ильич"),
    ],
)
def test_one_person_has_one_token(marked, fullest):
    assert hide(marked).tokens == {"[PERSON_1]": fullest}


@pytest.mark.parametrize(
    ("marked", "people"),
    [
        ("|Ann Lee| and |Tom Lee|", 2),
        ("Mr |Lee| and Mrs |Lee|", 2),
        ("|Ann Lee| saw Dr |Lee|", 2),
        ("|Ann Lee|, |Ann Cole| and then |Ann|", 3),
        ("|Иванов| и |Иванова|", 2),
        ("|Александр Иванов| и |Александра Иванова|", 2),
        ("|Иван Петрович| и |Пётр Иванович|", 2),
    ],
)
def test_two_people_never_share_a_token(marked, people):
    assert hide(marked).counts() == {"PERSON": people}


def test_two_spellings_of_a_phone_share_a_token():
    assert hide("|+7 900 555-01-11|, |89005550111|, |89005550112|", "PHONE").text == "[PHONE_1], [PHONE_1], [PHONE_2]"


def test_a_token_typed_by_the_customer_is_only_text():
    redaction = hide("I am |Ann|. Who is [PERSON_1] or [person 2]?")
    assert redaction.text == "I am [PERSON_1]. Who is (PERSON_1) or (person 2)?"
    assert redaction.restore(redaction.text) == "I am Ann. Who is (PERSON_1) or (person 2)?"


def test_a_restored_value_is_not_restored_again():
    assert hide("|[ID_2]| |secret|", "ID").restore("[ID_1]") == "[ID_2]"


def test_tokens_of_another_case_are_reported_and_left_alone():
    reply = "[PERSON_1], [PERSON_2], [Person_1], [CARD_1], [PERSON_2], see [note 1]"
    assert hide("|Ann|").unknown_tokens(reply) == ["[PERSON_2]", "[Person_1]", "[CARD_1]"]
    assert hide("|Ann|").restore(reply).startswith("Ann, [PERSON_2]")


def test_a_span_past_the_end_is_refused():
    with pytest.raises(InputError, match="outside the message"):
        redact("Ann", [Span(start=0, end=4, kind="PERSON")])


def test_a_logged_redaction_shows_no_value():
    assert "Maria" not in repr(hide("|Maria|"))


def test_importing_and_constructing_load_no_heavy_library():
    code = (
        "import sys, engine.language.personal_data.secrets, engine.language.personal_data.author;"
        "from engine.language.personal_data import Detector; Detector(None);"
        "print({'presidio_analyzer', 'natasha', 'pymorphy3', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
