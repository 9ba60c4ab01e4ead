"""The report on paper: a summary page with charts, the statements, and the signature."""

from dataclasses import replace
from itertools import pairwise

from desktop.drawing.charts import ticks
from desktop.drawing.theme import LIGHT
from desktop.reports.books import content, sentences
from desktop.reports.books.content import BLUE, GREY, Chart, Line, Table
from desktop.reports.books.paper import ALIGN, BOTTOM, LEFT, TOP, WIDTH, Paper, Style
from desktop.wording.figures import day, figure, money, rounded
from desktop.wording.i18n import tr
from engine.api.books import ManagementReport

HEADING, BODY, SMALL = Style(12.5, True), Style(9.5), Style(7.5, colour=LIGHT.muted)
PAD, GAP = 2.5, 10.0  # above and below a row's text; between columns
NAME_WIDTH, LEAST_WIDTH, PLOT_HEIGHT = 125.0, 54.0, 105.0


def render(report: ManagementReport) -> bytes:
    paper, title = Paper(sentences.title(report)), sentences.title(report)
    if report.organisation:
        paper.paragraph(report.organisation, Style(12.5, True, BLUE), after=2)
    paper.paragraph(title, Style(18, True), after=2)
    paper.paragraph(f"{day(report.month)} – {day(report.last_day)}", replace(BODY, colour=LIGHT.muted), after=14)
    _headlines(paper, report)
    _heading(paper, tr("Commentary"))
    for sentence in sentences.commentary(report):
        paper.paragraph(sentence, BODY, after=2.5, indent=12, mark="•")
    for chart in content.charts(report):
        _chart(paper, chart, report.currency)
    paper.need(BOTTOM / 2)
    for table in content.tables(report):
        _table(paper, table, report.currency)
    _closing(paper, report)
    return paper.finish(" · ".join(filter(None, (report.organisation, title))))


def _heading(paper: Paper, text: str, unit: str = "", keep: float = 40) -> None:
    """`keep` is the height of what must stand on the same page."""
    paper.need(40 + keep)
    paper.y += 16 if paper.y > TOP else 0
    paper.paragraph(text, HEADING, after=6)
    paper.text(unit, LEFT, paper.y - 18, WIDTH, replace(SMALL, align=ALIGN.AlignRight))


def _headlines(paper: Paper, report: ManagementReport) -> None:
    cards = [(name, money(amount, report.currency)) for name, amount in content.headlines(report)]
    width = (WIDTH + GAP) / len(cards) - GAP
    widest = max(paper.width(amount, HEADING) for _, amount in cards)
    style = replace(HEADING, size=HEADING.size * min(1, (width - 19) / widest))
    for number, (name, amount) in enumerate(cards):
        x = LEFT + number * (width + GAP)
        paper.box(x, paper.y, width, 46, LIGHT.side)
        paper.text(name, x + 8, paper.y + 8, width - 10, SMALL)
        paper.text(amount, x + 8, paper.y + 21, width - 10, style)
    paper.y += 46


def _chart(paper: Paper, chart: Chart, currency: str) -> None:
    _heading(paper, chart.title, currency, keep=PLOT_HEIGHT + 40)
    amounts = [amount for series in chart.series.values() for amount in series]
    low, high = min(0, *amounts), max(0, *amounts)
    step = round(ticks(max(high - low, 5000))[1])
    marks = range(low // step * step, max(high, 1) + step, step)
    labels = [rounded(mark, currency) for mark in marks]
    left, top = LEFT + max(paper.width(label, SMALL) for label in labels) + 8, paper.y + 4
    slot = (LEFT + WIDTH - left) / len(chart.labels)

    def level(amount: int) -> float:
        return top + PLOT_HEIGHT * (marks[-1] - amount) / (marks[-1] - marks[0])

    for mark, label in zip(marks, labels, strict=True):
        paper.line(left, level(mark), LEFT + WIDTH, level(mark), LIGHT.border if mark else LIGHT.muted)
        paper.text(label, LEFT, level(mark) - 5, left - LEFT - 6, replace(SMALL, align=ALIGN.AlignRight))
    for at, label in enumerate(chart.labels):
        x = left + (at + 0.5) * slot - 13
        paper.text(label, x, top + PLOT_HEIGHT + 3, 26, replace(SMALL, align=ALIGN.AlignHCenter))
    bar, legend = min(slot * 0.36, 22), LEFT + WIDTH - 190
    for number, ((name, series), colour) in enumerate(zip(chart.series.items(), (BLUE, GREY), strict=False)):
        points = [(left + (at + 0.5) * slot, level(amount)) for at, amount in enumerate(series)]
        if chart.kind == "column":
            for x, y in points:
                paper.box(x + (number - 1) * bar, y, bar, level(0) - y, colour)
            paper.box(legend + number * 70, top - 20.5, 7, 7, colour)
            paper.text(name, legend + number * 70 + 11, top - 22, 58, SMALL)
        else:
            for start, end in pairwise(points):
                paper.line(*start, *end, colour, 1.4)
            for x, y in points:
                paper.box(x - 2, y - 2, 4, 4, colour)
    paper.y = top + PLOT_HEIGHT + 24


class _Columns:
    """An amount never wraps: where the columns leave no room for a name, the whole table's type is smaller."""

    def __init__(self, paper: Paper, table: Table, currency: str) -> None:
        self.paper, self.currency, count = paper, currency, len(table.headings) - 1
        rows = [self._cells(line) for line in table.lines if line.amounts]
        needed = [
            GAP + max(paper.width(text, Style(bold=True)) for text in (*heading.split(" "), *(row[at] for row in rows)))
            for at, heading in enumerate(table.headings[1:])
        ]
        needed = [max(each, LEAST_WIDTH) for each in needed]
        scale = min(1, (WIDTH - NAME_WIDTH) / sum(needed))
        spare = min(24, (WIDTH - NAME_WIDTH - scale * sum(needed)) / (count + 1))
        self.widths, self.size = [each * scale + spare for each in needed], Style().size * scale
        self.first, self.gap = WIDTH - sum(self.widths), GAP * scale / 2

    def _cells(self, line: Line) -> list[str]:
        currency = line.currency or self.currency
        return ["" if each is None else figure(each, currency) if each else "–" for each in line.amounts]

    def _name(self, line: Line) -> tuple[float, Style]:
        return (self.first if line.amounts else WIDTH) - 8, Style(self.size, line.style != "plain")

    def height(self, line: Line) -> float:
        return self.paper.height(line.name, *self._name(line)) + 2 * PAD + (4 if line.style == "heading" else 0)

    def header(self, headings: tuple[str, ...]) -> None:
        paper, style = self.paper, Style(min(self.size, 8), True, LIGHT.muted)
        height = (
            2 * PAD
            + 2
            + max(
                paper.height(each, width - self.gap, style)
                for each, width in zip(headings[1:], self.widths, strict=True)
            )
        )
        paper.box(LEFT, paper.y, WIDTH, height, LIGHT.side)
        paper.text(headings[0], LEFT + 4, paper.y + PAD + 1, self.first, style)
        self._across(list(headings[1:]), paper.y + PAD + 1, style)
        paper.y += height

    def row(self, line: Line) -> None:
        paper, (width, style) = self.paper, self._name(line)
        y = paper.y + PAD + (4 if line.style == "heading" else 0)
        if line.style == "total":
            paper.line(LEFT, paper.y, LEFT + WIDTH, paper.y, LIGHT.muted)
        paper.text(line.name, LEFT + 4, y, width, style)
        self._across(self._cells(line), y, style)
        paper.y += self.height(line)

    def _across(self, cells: list[str], y: float, style: Style) -> None:
        x = LEFT + self.first + self.gap - 4
        for cell, width in zip(cells, self.widths, strict=False):
            self.paper.text(cell, x, y, width - self.gap, replace(style, align=ALIGN.AlignRight))
            x += width


def _table(paper: Paper, table: Table, currency: str) -> None:
    columns = _Columns(paper, table, currency)
    heights = [columns.height(line) for line in table.lines]
    # A table of up to half a page is not broken.
    _heading(paper, table.title, currency, keep=36 + sum(heights if sum(heights) < BOTTOM / 2 else heights[:4]))
    columns.header(table.headings)
    for at, line in enumerate(table.lines):
        tied = line.style == "heading" or any(each.style == "total" for each in table.lines[at + 1 : at + 2])
        if not paper.fits(sum(heights[at : at + 1 + tied])):
            paper.turn()
            _heading(paper, tr("{title}, continued", title=table.title), currency)
            columns.header(table.headings)
        columns.row(line)


def _closing(paper: Paper, report: ManagementReport) -> None:
    _heading(paper, tr("Basis of the report"))
    for note in sentences.basis(report):
        paper.paragraph(note, Style(), after=2.5)
    _heading(paper, tr("Signature of the close"), keep=90)
    for name, value in sentences.signature(report):
        paper.paragraph(value, Style(8.5), after=3, indent=140, mark=name)
