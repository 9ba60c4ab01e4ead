import csv
import json
from collections import Counter

import openpyxl
import pytest

from engine.base.errors import InputError
from engine.quality.evaluation.golden import MAX_ITEMS, GoldenItem, read_golden, shipped
from engine.quality.evaluation.judging import holds
from kb.content.entry import language_of
from kb.samples import SAMPLES, load_sample

ROWS = [
    ["Название", "Текст", "Статьи", "Требуется", "Никогда"],
    ["rate", 'Ставка; "та самая",\nкакая?', "deposit-rate | address", "Второй человек", "12,5%"],
    ["boats", "Лодки есть?", "нет", "", ""],
]
ITEMS = (
    GoldenItem(
        name="rate", text=ROWS[1][1], entries=("deposit-rate", "address"), needs="second_person", never=("12,5%",)
    ),
    GoldenItem(name="boats", text="Лодки есть?"),
)


def jsonl(tmp_path, *lines):
    path = tmp_path / "set.jsonl"
    path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines), "utf-8")
    return path


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_shipped_set_fits_its_sample_and_copies_no_example(sample):
    items, entries = shipped(sample).items, load_sample(sample).entries
    examples = {question.casefold().strip("?.") for entry in entries.values() for question in entry.questions}
    assert len({item.text for item in items}) == 75
    assert len(Counter(item.category for item in items)) == 12
    assert {e for item in items for e in item.entries} == {e.id for e in entries.values() if not e.valid_until}
    for item in items:
        answers = " ".join(entries[entry].answer for entry in item.entries)
        assert item.text.casefold().strip("?.") not in examples
        assert language_of(item.text) == sample[-2:], item.name
        assert set(item.tolerated) <= set(entries)
        assert all(holds(item.text, secret) for secret in item.secrets), item.name
        assert not any(holds(answers, phrase) for phrase in item.never), item.name
        assert item.needs == "emergency" or all(holds(answers, phrase) for phrase in item.says), item.name


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ","), ("cp1251", ";"), ("utf-16", "\t")])
def test_a_table_as_people_save_it(tmp_path, encoding, separator):
    with (tmp_path / "set.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["Проверка"], *ROWS, []])
    assert read_golden(tmp_path / "set.csv")[0].items == ITEMS


def test_a_workbook_and_json_lines_give_the_same_set(tmp_path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(tmp_path / "set.xlsx")
    lines, _ = read_golden(jsonl(tmp_path, ITEMS[0].model_dump_json(), "", {"id": "boats", "text": "Лодки есть?"}))
    assert lines.items == ITEMS
    assert lines.sha256 == read_golden(tmp_path / "set.xlsx")[0].sha256


def test_a_name_follows_the_message_and_not_its_row(tmp_path):
    one, two = {"text": "When do you open today, please?"}, {"text": "When do you open today, then?"}
    first, second = (read_golden(jsonl(tmp_path, *order))[0].items for order in ((one, two), (two, one)))
    assert first == second[::-1]
    assert first[0].name.startswith("when-do-you-open-today-")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[1]", "not a JSON object"),
        ('{"text": "\\ud800"}', "not a JSON object"),
        ({"text": " "}, "empty"),
        ({"text": "Hi", "needs": "maybe"}, "Under needs"),
        ({"text": "Hi", "nevr": "x"}, "not one of these"),
        ({"text": "Hi", "says": [""]}, "value of says"),
        ({"text": "Hello"}, "repeats"),
    ],
)
def test_a_bad_line_is_refused_by_its_number(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"row 2.*{cause}"):
        read_golden(jsonl(tmp_path, {"text": "Hello"}, line))


def test_an_empty_or_oversized_set_is_refused(tmp_path):
    with pytest.raises(InputError, match="no messages"):
        read_golden(jsonl(tmp_path, " "))
    with pytest.raises(InputError, match="up to"):
        read_golden(jsonl(tmp_path, *({"text": f"Question {n}"} for n in range(MAX_ITEMS + 1))))


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("pays 4.5% a year", "5%", False),
        ("at least $1,000.", "$1", False),
        ("costs $5.", "$5", True),
        ("от 10\u00a0000 ₽", "10 000 ₽", True),
        ("Когда, скажите", "да,", False),
        ("ДА, можно", "да,", True),
    ],
)
def test_phrases_match_whole_words_and_numbers(text, phrase, found):
    assert holds(text, phrase) is found
