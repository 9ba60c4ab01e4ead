import pytest

from models.cache import ModelCache
from models.tagger import KINDS, Tagger


@pytest.fixture(scope="module")
def tagger():
    return Tagger(ModelCache())


def found(tagger, text, kind):
    return [text[word.start : word.end] for word in tagger.tag(text) if word.probabilities[kind] > 0.5]


def test_offsets_are_code_points_of_the_text_as_given(tagger):
    text = "😀 \ud800\u200b Hello.\r\nMy name is José Santino and I live in Berlin."
    assert found(tagger, text, "PER") == ["José", "Santino"]
    assert found(tagger, text, "LOC") == ["Berlin"]


def test_probabilities_cover_every_kind(tagger):
    words = tagger.tag("Anna works for Siemens.")
    assert len(words) == 5
    for word in words:
        assert tuple(word.probabilities) == KINDS
        assert sum(word.probabilities.values()) == pytest.approx(1)


def test_a_long_text_is_tagged_whole_across_windows(tagger):
    text = "Please call Margaret Okafor about the loan today. " * 30
    assert "".join(text[word.start : word.end] for word in tagger.tag(text)) == text.replace(" ", "")
    assert found(tagger, text, "PER") == ["Margaret", "Okafor"] * 30


@pytest.mark.parametrize("text", ["", " \n\t", "\x00"])
def test_blank_text_has_no_words(tagger, text):
    assert tagger.tag(text) == []


def test_a_pasted_marker_is_only_text(tagger):
    assert [(word.start, word.end) for word in tagger.tag("[SEP]")] == [(0, 1), (1, 4), (4, 5)]
