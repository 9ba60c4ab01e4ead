import csv
import io

import pytest

from audit.contents import Description
from audit.record import Record
from desktop.reports import audit
from desktop.wording import labels
from desktop.wording.catalog import set_language
from engine.proof import report


@pytest.fixture(autouse=True)
def english():
    set_language("en")
    yield
    set_language("en")


def record(seq, step="approve", verdict="approved", actor="bob", signed=True, time="09:30:00", **more):
    signature = "0" * 128 if signed else None
    fixed = {"prev": "", "tenant": "t", "time": f"2026-03-14T{time}.000Z", "signature": signature}
    return Record(seq=seq, step=step, verdict=verdict, actor=actor, **fixed, **more)


def render(records, organisation="Bank", partial=False):
    sheets, about = {}, Description(organisation=organisation, partial=partial, disclosing=False)
    summary = report.build(iter(records), audit.wording(), sheets.__setitem__, about, "t")
    return {"report.html": audit.report_page(summary).encode()} | sheets


def rows(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))[1:]


def test_exceptions_come_first_and_each_record_once():
    log = [
        record(1, case="R-1"),
        record(2, "draft", "done", signed=False),
        record(3, "unhide", "done", signed=False),
        record(4, "not_medical", "overruled"),
        record(5, "pay", "self_signed"),
        record(6, "sign_in", "ok", signed=False, time="09:29:30"),
        record(7, "sign_in", "ok", signed=False, time="08:00:00"),
    ]
    files = render(log)
    table = rows(files["report.csv"])
    kinds = [("Self-signed", "5"), ("Overrides", "4"), ("Reveals", "3"), ("Clock set back", "7"), ("", "1")]
    assert [tuple(row[:2]) for row in table] == kinds
    assert table[-1][2:9] == [
        "2026-03-14 09:30:00",
        "bob",
        "R-1",
        "Reply signed",
        "Approved by a second person",
        "",
        "yes",
    ]
    page = files["report.html"].decode()
    assert page.index("<h3>Self-signed") < page.index("Who signed what") < page.index("R-1")


def test_every_exception_is_a_step_that_has_words():
    assert audit.KINDS.keys() == report.EXCEPTIONS.keys()
    matches = [match for kind in report.EXCEPTIONS.values() for match in kind]
    assert {step for step, _ in matches} - {None, *labels.STEPS} == set()
    assert {verdict for _, verdict in matches} - {None, *labels.VERDICTS} == set()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "a;=1", "a,=1", "a\n=1", 'a;"=1'])
@pytest.mark.parametrize("language", ["en", "ru"])
def test_no_cell_is_a_formula_whichever_separator_is_assumed(name, language):
    set_language(language)
    data = render([record(1, actor=name, reasons=(name,), details={"user": name})])["report.csv"]
    cells = [cell for separator in ",;" for row in rows(data, separator) for cell in row]
    assert cells and not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_a_partial_report_says_so_in_russian_and_keeps_markup_as_text():
    set_language("ru")
    files = render([record(1, actor="Анна")], organisation="<script>", partial=True)
    page = files["report.html"].decode()
    assert "Часть журнала" in page and "<script>" not in page
    assert rows(files["report.csv"], ";")[0][3] == "Анна"


def test_a_long_log_gives_a_short_page_and_loses_no_row(monkeypatch):
    monkeypatch.setattr(report, "ROWS_A_FILE", 2000)
    files = render(record(n, verdict="approved" if n % 10 else "self_signed") for n in range(1, 4502))
    assert list(files) == ["report.html", "report.csv", "report-2.csv", "report-3.csv"]
    assert sorted(int(row[1]) for name in list(files)[1:] for row in rows(files[name])) == list(range(1, 4502))
    page = files["report.html"].decode()
    assert "The latest 200 of 450." in page and "The latest 1000 of 4501." in page and page.count("<tr>") < 1300


def test_an_empty_period_has_a_report():
    files = render([])
    assert rows(files["report.csv"]) == [] and b"None on record" in files["report.html"]
