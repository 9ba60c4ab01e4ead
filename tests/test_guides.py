"""The guides say the same in both languages, and name only what the window shows."""

import re
from pathlib import Path

import pytest

from desktop.wording.catalog import set_language
from desktop.wording.i18n import tr

DOCS = Path(__file__).parents[1] / "docs"
RUSSIAN = sorted(DOCS.glob("*/ru/*.md"))


def labels(text: str) -> set[str]:
    """Bold is kept for the window's own words."""
    return {label for bold in re.findall(r"\*\*(.+?)\*\*", " ".join(text.split())) for label in bold.split(" → ")}


def outline(text: str) -> list[str]:
    return re.findall(r"^(#+ |\d+\. |- |\|)", text, re.M)


def test_every_guide_is_in_russian_too():
    assert {page.name for page in DOCS.glob("guides/*.md")} == {page.name for page in DOCS.glob("guides/ru/*.md")}


@pytest.mark.parametrize("page", RUSSIAN, ids=lambda page: page.stem)
def test_both_languages_have_the_same_sections_steps_and_labels(page):
    russian, english = page.read_text("utf-8"), (page.parents[1] / page.name).read_text("utf-8")
    assert outline(russian) == outline(english)
    set_language("ru")
    try:  # a label that the window has lost stays in English, and so differs
        assert {tr(label) for label in labels(english)} == labels(russian)
    finally:
        set_language("en")
