import pytest

from kb.content.llms_txt import parse_index
from kb.content.markdown import has_markup
from kb.content.page import parse_page


def test_an_index_is_read_as_loosely_as_people_write_it():
    lines = [
        *("  #  C# *Bank* #", ">A small", "> bank.", "Prose", "7) [One](pages/my page.md): note", "## More", "> Aside"),
        *("\t\t*\u00a0[T \\[2\\]](<pages\\two.md>)", '+ [3](three%20(a).md#top "Tip")'),
        *("- See [not](listed.md)", "[nor](this.md)", "<!--", "- [Old](old.md)", "-->"),
    ]
    contents = parse_index("\n".join(lines))
    assert (contents.title, contents.summary) == ("C# *Bank* #", "A small bank.")
    assert contents.pages == {"pages/my page.md": "One", "pages/two.md": "T [2]", "three (a).md": "3"}


@pytest.mark.parametrize(
    ("page", "title", "answer"),
    [
        ("\n#\tFees &amp; *rates*\nTen.", "Fees &amp; *rates*", "Ten."),
        ("#1 bank", "Link", "#1 bank"),
        ("## A", "Link", "## A"),
    ],
)
def test_a_page_keeps_its_words_as_written(page, title, answer):
    entry = parse_page("a.md", page, "Link")
    assert (entry.title, entry.answer) == (title, answer)


def test_markup_is_told_from_plain_punctuation():
    marked = ["**Ten**", "__Ten__", "`code`", "One<br>two", "[site](https://a.example)", "### Fees", "~~~\nx"]
    plain = [
        "Card **** **1234",
        "Dial *100*1#",
        "- one\n- two",
        "Fees\n----",
        "    Ten",
        "<a@b.example>",
        "{a_b} {c_d}",
    ]
    assert [text for text in marked + plain if has_markup(text)] == marked
