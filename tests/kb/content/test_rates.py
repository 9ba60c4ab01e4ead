from datetime import date

import pytest

from kb.content.base import from_files
from kb.content.lint import lint
from kb.content.page import parse_page, write_page
from kb.errors import KbError
from kb.samples import load_sample


def changed(sample, page, old, new):
    files, name = load_sample(sample).files, f"pages/{page}.md"
    assert old in files[name]
    return from_files(files | {name: files[name].replace(old, new)})


@pytest.mark.parametrize("sample", ["bank-en", "bank-ru", "clinic-en", "clinic-ru"])
def test_a_tool_survives_writing(sample):
    entries = [entry for entry in load_sample(sample).entries.values() if entry.tool]
    assert len(entries) == 2
    assert [parse_page("a.md", write_page("a.md", entry), "") for entry in entries] == entries


@pytest.mark.parametrize(
    ("page", "old", "new", "said"),
    [
        ("deposit-rate", "4.5% a year", "5% a year", "declares 4.5%"),
        ("deposit-rate", "percent: 4}", "percent: 6}", "declares 6%"),
        ("deposit-rate", "percent: 4}", "percent: 4.5}", "declares 4.5% / 6"),
        ("deposit-rate", "months: 6,", "months: 3,", "two rates"),
        ("deposit-rate", "currency: USD", "currency: EUR", "declares 500 EUR"),
        ("deposit-rate", "percent: 4}", "percent: NaN}", "rates.2.percent"),
        ("deposit-rate", "min_amount", "minimum", "wrong at minimum"),
        ("deposit-rate", "deposit_interest", "transfer", "one of: deposit_interest"),
        ("personal-loan", "max_months: 60", "max_months: 84", "84"),
        ("personal-loan", "min_months: 12\n  max_months: 60", "min_months: 60\n  max_months: 12", "above its maximum"),
    ],
)
def test_a_declaration_that_differs_from_the_text_is_refused(page, old, new, said):
    with pytest.raises(KbError, match=said):
        changed("bank-en", page, old, new)


def test_figures_may_be_declared_as_the_text_writes_them():
    entries = load_sample("bank-ru").entries
    for old, new in (("percent: 21.9", "percent: 21,9%"), ("3000000", "3 000 000")):
        assert changed("bank-ru", "personal-loan", old, new).entries == entries


def test_prices_out_of_order_are_pointed_out():
    swapped = changed("clinic-en", "ultrasound-price", "$150, a pelvic ultrasound $140", "$140, a pelvic one $150")
    assert any("answer's order" in str(note) for note in lint(swapped, date(2026, 1, 1)))
