import re
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.formats.llms_folder import read_folder, write_folder
from kb.content.base import from_entries, from_files
from kb.content.entry import Entry
from kb.errors import KbError
from kb.text import one_line, paragraphs

INDEX = "# Harbour Bank\n\n> A small\n> bank.\n\nSome prose.\n\n## Deposits\n\n- [Saver](pages/saver.md): the rate\n"
PAGE = """---
intent: pricing   # money
valid_from: 2026-01-01
valid_until: 31.12.2027
questions:
  - What is the rate?
  - Deposits: what do they pay?
  - No
---
# Saver deposit

It pays 12.5% a year.

The minimum is $500.
"""
FILES = {"llms.txt": INDEX, "pages/saver.md": PAGE}
ENTRY = Entry("saver", "Saver", "en", "faq", ("What is the rate?",), "It pays 12.5% a year.")


def test_a_page_is_an_entry():
    kb = from_files(FILES)
    assert (kb.title, kb.summary) == ("Harbour Bank", "A small bank.")
    assert kb.entries == {
        "saver": Entry(
            "saver",
            "Saver deposit",
            "en",
            "pricing",
            ("What is the rate?", "Deposits: what do they pay?", "No"),
            "It pays 12.5% a year.",
            ("The minimum is $500.",),
            date(2026, 1, 1),
            date(2027, 12, 31),
        )
    }


@pytest.mark.parametrize(
    ("page", "title"), [("# Когда вы открыты?\n\nС 9 до 18.", "Когда вы открыты?"), ("С 9 до 18.", "Saver")]
)
def test_a_bare_page_answers_its_title(page, title):
    entry = from_files(FILES | {"pages/saver.md": page}).entries["saver"]
    assert (entry.questions, entry.answer, entry.language, entry.intent) == ((title,), "С 9 до 18.", "ru", "faq")


def test_the_hash_follows_the_text_and_not_the_system_that_saved_it(tmp_path):
    (tmp_path / "pages").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    kb = from_files(FILES)
    assert read_folder(tmp_path) == read_folder(tmp_path / "llms.txt") == kb
    assert from_files(dict(reversed(FILES.items()))).sha256 == kb.sha256
    assert from_files(FILES | {"pages/saver.md": PAGE.replace("12.5", "12.6")}).sha256 != kb.sha256


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("valid_until", "valid_untill", "valid_untill is not a known field"),
        ("valid_from", "valid_until", "valid_until must have one value"),
        ("31.12.2027", "01/02/2027", "either way round"),
        ("31.12.2027", "2027-02-30", "cannot be read"),
        ("31.12.2027", "2025-01-01", "later than"),
        ("pricing", "sales", "intent must be"),
        ("intent: pricing", "language: de", "language must be"),
        ("  - No\n", "  - [No\n", "Line 9 is not valid YAML"),
        ("  - No\n", "  - [a, b]\n", "one line of text"),
        ("  - No\n", "  - " + "[" * 50_000 + "\n", "not valid YAML"),
        ("---\n#", "#", "not closed"),
        ("It pays 12.5% a year.\n\nThe minimum is $500.", "", "answer is missing"),
        ("$500", "$" * 20_000, "longer than 20000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_page_is_named_with_the_cause(old, new, cause):
    with pytest.raises(KbError, match=f"^pages/saver.md: .*{cause}"):
        from_files(FILES | {"pages/saver.md": PAGE.replace(old, new)})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"pages/saver.md": PAGE}, "no llms.txt"),
        ({"llms.txt": "## Deposits"}, "no title"),
        ({"llms.txt": INDEX}, "pages/saver.md, which is missing"),
        (FILES | {"llms.txt": INDEX + "- [Old](old/saver.md)", "old/saver.md": PAGE}, "so does another page"),
        (FILES | {"../note.md": "Text"}, "outside the folder"),
    ],
)
def test_a_broken_index_is_refused(files, cause):
    with pytest.raises(KbError, match=cause):
        from_files(files)


@pytest.mark.parametrize("link", ["../x.md", "pages/../../x.md", "%2e%2e/x.md", "/x.md", "..\\x.md", "C:\\x.md"])
def test_links_may_not_leave_the_folder(link):
    with pytest.raises(KbError, match="outside its folder"):
        from_files({"llms.txt": f"# Bank\n## Pages\n- [X]({link})"})


def test_a_symbolic_link_may_not_leave_the_folder(tmp_path):
    write_folder(from_files(FILES), tmp_path / "kb")
    page = tmp_path / "kb/pages/saver.md"
    page.rename(tmp_path / "elsewhere.md")
    page.symlink_to(tmp_path / "elsewhere.md")
    with pytest.raises(KbError, match="outside the folder"):
        read_folder(tmp_path / "kb")


def test_remote_repeated_and_commented_links_add_no_entry():
    more = "- [Site](https://bank.example/a_(b).md)\n* [Again](./pages/saver.md#rate)\n<!--\n- [Old](old.md)\n-->"
    assert list(from_files(FILES | {"llms.txt": INDEX + more}).entries) == ["saver"]


def test_writing_never_replaces_or_half_writes(tmp_path):
    (tmp_path / "mine.txt").write_text("Keep me")
    with pytest.raises(KbError, match="not an empty folder"):
        write_folder(from_files(FILES), tmp_path)
    with pytest.raises(KbError, match="cannot be written"):
        write_folder(from_files(FILES | {"z" * 300: "Too long a name"}), tmp_path / "new")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_ids_that_are_not_file_names_stay_as_given(tmp_path):
    ids = ["saver", "Saver", "a/b", "../up", "CON", "007", "1.10", "вклад", "и\u0306", "a b: c", "x" * 300]
    kb = from_entries("Bank", "", [replace(ENTRY, id=entry_id) for entry_id in ids])
    write_folder(kb, tmp_path / "kb")
    assert list(read_folder(tmp_path / "kb").entries) == ids
    assert all(re.fullmatch(r"llms\.txt|pages/[\w.]{1,80}", name) for name in kb.files)
    assert len({name.casefold() for name in kb.files}) == len(kb.files)


pieces = st.sampled_from(["---", "\n", "\n\n", "# ", "{", "}", "[", "](", "<!--", ": ", "'", '"', "\\", "\u2028", "я"])
texts = st.lists(pieces | st.text(max_size=4), min_size=1, max_size=8).map("".join).filter(paragraphs)


@settings(max_examples=200)
@given(texts.map(one_line), texts.map(paragraphs))
def test_any_text_survives_the_page_format(line, text):
    entry = replace(ENTRY, title=line, questions=(line,), answer=text[0], details=tuple(text[1:]))
    kb = from_entries(line, line, [entry])
    assert (kb.title, kb.summary, kb.entries) == (line, line, {"saver": entry})
    assert from_files(kb.files) == kb
