import csv
import io
from datetime import date, datetime

import openpyxl
import pytest

from engine.base.errors import InputError
from engine.formats.faq import read_faq
from engine.formats.tables import finding, sheets
from kb.content.days import parse_day
from kb.errors import KbError

ANSWER = 'Вклад «Надёжный»: 11,75% годовых; "без" комиссии.\n\n# Важно\n---\n\nДо {дата:date}.'
ROWS = [
    ["id", "question", "answer", "valid_until"],
    ["007", "Какая ставка?", ANSWER, "2027-03-14"],
    ["hours", "When are you open?", "From 9:00, on weekdays.", ""],
    ["007", "Сколько процентов?", "", ""],
]


def save(folder, rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    (folder / "faq.csv").write_bytes(text.getvalue().encode(encoding))
    return folder / "faq.csv"


@pytest.fixture
def clean(tmp_path):
    return read_faq(save(tmp_path, ROWS), "Bank").base


def test_rows_become_entries(clean):
    entry = clean.entries["007"]
    assert list(clean.entries) == ["007", "hours"]
    assert entry.questions == ("Какая ставка?", "Сколько процентов?")
    assert "\n\n".join((entry.answer, *entry.details)) == ANSWER
    assert (len(entry.details), entry.language, entry.valid_until) == (2, "ru", date(2027, 3, 14))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1251", "utf-16"])
def test_a_file_as_people_save_it(tmp_path, clean, separator, encoding):
    header = ["Код", " ВОПРОС ", "Ответ:", "Действует до", "Кто писал"]
    rows = [["Частые вопросы, 2026"], [], header, ROWS[1], ["", ""], header, *ROWS[2:]]
    assert read_faq(save(tmp_path, rows, separator, encoding), "Bank").base == clean


@pytest.mark.parametrize(
    ("encoding", "question", "answer"),
    [("cp1252", "What’s the fee?", "It is £5 – at the café."), ("cp1251", "Когда вы открыты?", "С 9 до 18.")],
)
def test_short_files_in_windows_encodings(tmp_path, encoding, question, answer):
    kb = read_faq(save(tmp_path, [["question", "answer"], [question, answer]], encoding=encoding), "Bank").base
    assert [(entry.title, entry.answer) for entry in kb.entries.values()] == [(question, answer)]


def test_a_workbook_gives_what_its_cells_show(tmp_path, clean):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["FAQ"], [], *ROWS):
        sheet.append(row)
    sheet["A4"], sheet["D4"] = 7, datetime(2027, 3, 14)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "faq.xlsx")
    assert read_faq(tmp_path / "faq.xlsx", "Bank").base == clean
    sheet["C5"] = 0.125
    sheet["C5"].number_format = "0.0%"
    book.save(tmp_path / "faq.xlsx")
    assert read_faq(tmp_path / "faq.xlsx", "Bank").base.entries["hours"].answer == "12.5%"


def test_without_ids_one_answer_is_one_entry(tmp_path):
    rows = [["Question", "Answer"], ["Open when?", "At 9."], ["Fee?", "$5."], ["Hours?", "At 9."], ["Fee!", "$6."]]
    entries = read_faq(save(tmp_path, rows), "Bank").base.entries
    assert {key: entry.questions for key, entry in entries.items()} == {
        "open-when": ("Open when?", "Hours?"),
        "fee": ("Fee?",),
        "fee-2": ("Fee!",),
    }


def test_a_retyped_id_still_adds_its_question(tmp_path):
    kb = read_faq(save(tmp_path, [*ROWS, ["Hours", "Open today?"]]), "Bank").base
    assert kb.entries["hours"].questions == ("When are you open?", "Open today?")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no table"),
        (b"question,answer\n", "no questions"),
        (b"question,answer,reply\nA?,B.,C.", "two columns for answer"),
        (b"question,answer\nA?,B.\nC?,", "row 3: The answer is missing"),
        (b"question,answer\n,B.", "row 2: A question"),
        (b"question,answer\nFee?,It is $5, unless you are late.", "row 2, has more cells"),
        (b'question,answer\nA?,B.\nC?,"D.\nE?,F.', "stray quote .* after row 2"),
        (b"id,question,answer\na,A?,5%\na,B?,6%", "row 3: An earlier row of this entry has another answer"),
        (b"question,answer,expires\nA?,B.,01/02/2027", "row 2: the day and month"),
        (bytes(range(256)), "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 old", "Save it as XLSX"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, data, cause):
    (tmp_path / "faq.csv").write_bytes(data)
    with pytest.raises((KbError, InputError), match=f"^faq.csv.*{cause}"):
        read_faq(tmp_path / "faq.csv", "Bank")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises((KbError, InputError), match=r"faq\.csv does not exist"):
        read_faq(tmp_path / "faq.csv", "Bank")


@pytest.mark.parametrize(("limit", "cause"), [("MAX_BYTES", "larger than"), ("MAX_ROWS", "more than 2 rows")])
def test_limits(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(finding if limit == "MAX_BYTES" else sheets, limit, 2)
    with pytest.raises((KbError, InputError), match=cause):
        read_faq(save(tmp_path, ROWS), "Bank")


@pytest.mark.parametrize(
    "text",
    ["2027-03-14", "2027/3/14", "14.03.2027", "14.03.27", "3/14/2027", "14/03/2027", "14 March 2027", "Mar 14, 2027"],
)
def test_dates(text):
    assert parse_day(text) == date(2027, 3, 14)


def test_a_second_sheet_of_questions_is_not_dropped_silently(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet.append(["question", "answer"])
        sheet.append([f"Where is {sheet.title}?", "Upstairs."])
    book.save(tmp_path / "faq.xlsx")
    with pytest.raises((KbError, InputError), match="more than one sheet"):
        read_faq(tmp_path / "faq.xlsx", "FAQ")
