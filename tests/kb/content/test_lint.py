from dataclasses import replace
from datetime import date

import pytest

from kb.content.base import from_entries, from_files
from kb.content.entry import Entry
from kb.content.lint import lint
from kb.errors import KbError
from kb.samples import SAMPLES, load_sample

TODAY = date(2026, 12, 1)
QUESTIONS = ("Rate?", "Interest?", "Yield?", "What does it pay?", "How much do I earn?")
ENTRY = Entry("saver", "Saver", "en", "faq", QUESTIONS, "It pays 12.5% until {date}.")


def notes(*entries):
    return lint(from_entries("Bank", "", entries), TODAY)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"answer": "Yes, it pays."}, "yes or no"),
        ({"questions": QUESTIONS[:2]}, "It has 2"),
        ({"questions": (*QUESTIONS, "rate")}, "listed twice"),
        ({"valid_until": date(2026, 11, 30)}, "expired on 2026-11-30"),
        ({"valid_until": TODAY}, "after 2026-12-01"),
        ({"details": ("The fee is {fee:mony}.",)}, "{fee:mony} is unknown"),
        ({"details": ("The fee is {fee.",)}, "a brace"),
        ({"details": ("At {date:time}.",)}, "two types"),
        ({"details": ("It is **free**.",)}, "markup"),
        ({"language": "ru"}, "not in the language"),
    ],
)
def test_each_fault_gets_one_note(change, says):
    [note] = notes(replace(ENTRY, **change))
    assert note.values["entry"] == "saver"
    assert says in note.template.format(**note.values)


def test_entries_may_share_questions_only_at_different_times():
    old, new = replace(ENTRY, valid_until=date(2027, 5, 31)), replace(ENTRY, id="new", valid_from=date(2027, 6, 1))
    assert notes(old, new) == []
    assert [note.values["other"] for note in notes(ENTRY, new)] == ["saver"] * 5


def test_remote_links_and_unlinked_pages():
    kb = from_files({"llms.txt": "# Bank\n## Docs\n- [Rates](https://bank.example/rates.md)", "pages/a.md": "Text"})
    empty, remote, unlinked = map(str, lint(kb, TODAY))
    assert "nothing can be answered" in empty
    assert remote.startswith("https://bank.example/rates.md is never fetched")
    assert unlinked.startswith("pages/a.md is not linked")


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_are_complete_and_clean(name):
    kb = load_sample(name)
    # Each sample keeps one past offer, to show that it is never quoted.
    assert ["expired" in note.template for note in lint(kb, TODAY)] == [True]
    assert len(kb.entries) >= 25
    assert min(len(entry.questions) for entry in kb.entries.values()) >= 6
    assert {entry.language for entry in kb.entries.values()} == {name[-2:]}


def test_an_unknown_sample_lists_the_known_ones():
    with pytest.raises(KbError, match="bank-en"):
        load_sample("bank")
