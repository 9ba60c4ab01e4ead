"""The report as a workbook: a sheet for each table, with numbers as numbers and the spreadsheet's own charts."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from desktop.reports.books import content, sentences
from desktop.wording import tr
from engine.api import to_decimal
from engine.api.books import Cell, ManagementReport, Workbook

A4, CHART_ROWS = 9, 18


def render(report: ManagementReport) -> bytes:
    book = Workbook()
    book.xlsx.set_properties({"title": sentences.title(report)})
    _summary(book, report)
    for table in content.tables(report):
        rows = (
            [line.name, *(None if n is None else to_decimal(n, line.currency or report.currency) for n in line.amounts)]
            for line in table.lines
        )
        strong = {at for at, line in enumerate(table.lines, 1) if line.style != "plain"}
        _sheet(book, table.title, table.headings, rows, strong)
    if charts := content.charts(report):
        _charts(book, charts, report.currency)
    return book.finish()


def _sheet(
    book: Workbook, name: str, headings: Sequence[str], rows: Iterable[Sequence[Cell]], strong: Collection[int] = ()
) -> Any:
    widths = {headings[0]: 56} | {heading: max(20, len(heading) + 4) for heading in headings[1:]}
    sheet = book.table(name, widths, rows, wrapped=headings[:1], bold={0, *strong}, right=headings[1:])
    sheet.repeat_rows(0)
    return _printable(sheet)


def _printable(sheet: Any) -> Any:
    sheet.set_paper(A4)
    sheet.fit_to_pages(1, 0)
    return sheet


def _summary(book: Workbook, report: ManagementReport) -> None:
    parts: dict[str, list[Sequence[Cell]]] = {
        tr("Key figures"): [(name, to_decimal(n, report.currency)) for name, n in content.headlines(report)],
        tr("The books and the bank"): [(text,) for text in sentences.caveats(report)],
        tr("Commentary"): [(text,) for text in sentences.commentary(report)],
        tr("Basis of the report"): [(text,) for text in sentences.basis(report)],
        tr("Signature of the close"): [(f"{name}: {value}",) for name, value in sentences.signature(report)],
    }
    rows: list[Sequence[Cell]] = [(report.organisation,)]
    bold = {0, 1}
    for heading, part in ((heading, part) for heading, part in parts.items() if part):
        bold.add(len(rows) + 2)
        rows += [(), (heading,), *part]
    title = sentences.title(report)
    widths = {title: 100, report.currency: 20}
    _printable(book.table(tr("Report summary"), widths, rows, wrapped=[title], bold=bold, right=[report.currency]))


def _charts(book: Workbook, charts: Sequence[content.Chart], currency: str) -> None:
    name, labels = tr("Month by month"), charts[0].labels
    series = {title: amounts for chart in charts for title, amounts in chart.series.items()}
    rows: list[list[Cell]] = [
        [label, *(to_decimal(each[at], currency) for each in series.values())] for at, label in enumerate(labels)
    ]
    sheet = _sheet(book, name, [tr("Calendar month"), *series], rows)
    for number, chart in enumerate(charts):
        drawn = book.xlsx.add_chart({"type": chart.kind})
        for title, colour in zip(chart.series, (content.BLUE, content.GREY), strict=False):
            column = 1 + list(series).index(title)
            drawn.add_series(
                {
                    "name": [name, 0, column],
                    "categories": [name, 1, 0, len(labels), 0],
                    "values": [name, 1, column, len(labels), column],
                    "fill" if chart.kind == "column" else "line": {"color": colour},
                }
            )
        drawn.set_title({"name": f"{chart.title}, {currency}", "name_font": {"size": 12}})
        drawn.set_legend({"position": "bottom", "none": len(chart.series) == 1})
        drawn.set_x_axis({"label_position": "low"})
        drawn.set_y_axis({"num_format": "#,##0"})
        drawn.set_size({"width": 820, "height": 340})
        sheet.insert_chart(len(labels) + 2 + number * CHART_ROWS, 0, drawn)
