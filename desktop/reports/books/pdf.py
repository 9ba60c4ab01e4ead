"""The report on paper: a summary page with charts, the statements, and the signature."""

from dataclasses import replace
from textwrap import wrap

from PySide6.QtCore import QRectF

from desktop.drawing.painter import ChartPainter, ColumnPlot, Look, Period, Track
from desktop.drawing.theme import LIGHT
from desktop.reports.books import content, sentences
from desktop.reports.books.content import BLUE, Chart, Line, Table
from desktop.reports.books.paper import ALIGN, BOTTOM, LEFT, MAX_TEXT, TOP, WIDTH, Paper, Style
from desktop.wording import day, figure, money, rounded, tr
from engine.api.books import ManagementReport

HEADING, BODY, SMALL = Style(12.5, True), Style(9.5), Style(7.5, colour=LIGHT.muted)
PAD, GAP = 2.5, 10.0  # above and below a row's text; between columns
NAME_WIDTH, LEAST_WIDTH, CHART_HEIGHT = 125.0, 54.0, 133.0
LEAST_SPAN = 5000  # of a chart's axis, in minor units
LOOKS: dict[str, tuple[Look, ...]] = {"column": ("solid", "hatched"), "line": ("line",)}


def render(report: ManagementReport) -> bytes:
    paper, title = Paper(sentences.title(report)), sentences.title(report)
    if report.organisation:
        paper.paragraph(report.organisation, Style(12.5, True, BLUE), after=2)
    paper.paragraph(title, Style(18, True), after=2)
    paper.paragraph(f"{day(report.month)} – {day(report.last_day)}", replace(BODY, colour=LIGHT.muted), after=14)
    _headlines(paper, report)
    _points(paper, tr("The books and the bank"), sentences.caveats(report))
    _points(paper, tr("Commentary"), sentences.commentary(report))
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


def _points(paper: Paper, heading: str, points: list[str]) -> None:
    if points:
        _heading(paper, heading)
    for point in points:
        for at, part in enumerate(wrap(point, MAX_TEXT)):  # a signer's reason is never cut short
            paper.paragraph(part, BODY, after=2.5, indent=12, mark="" if at else "•")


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
    _heading(paper, chart.title, currency, keep=CHART_HEIGHT)
    periods = [Period(label.replace(" ", "\n"), label) for label in chart.labels]
    tracks = [Track(*series, look) for series, look in zip(chart.series.items(), LOOKS[chart.kind], strict=True)]

    def draw(paint: ChartPainter, area: QRectF) -> None:
        frame = area.adjusted(0, 6, 0, -3 * paint.line_height)
        paint.columns(ColumnPlot(frame, paint.font, periods, tracks, lambda v: rounded(round(v), currency), LEAST_SPAN))
        for number, track in enumerate(tracks if len(tracks) > 1 else ()):
            paint.key(QRectF(area.right() - 300 + 110 * number, -28, 110, paint.line_height), track, track.name)

    paper.chart(CHART_HEIGHT, draw)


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
        columns = zip(headings[1:], self.widths, strict=True)
        height = 2 * PAD + 2 + max(paper.height(each, width - self.gap, style) for each, width in columns)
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
