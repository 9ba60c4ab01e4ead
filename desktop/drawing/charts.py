"""Small line and bar charts in the theme's colours. Each tells a screen reader its figures in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop.drawing import theme
from desktop.drawing.painter import GAP, Align, ChartPainter, Format, Plot, ticks, widest
from desktop.wording import percent


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[tuple[float, float]]
    tone: str = ""  # one of the theme's tones, or else the accent


@dataclass(frozen=True)
class Marker:
    name: str
    x: float
    y: float
    bounds: tuple[float, float] | None = None  # of `y`, drawn as a whisker
    chosen: bool = False


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    tone: str = ""
    text: str = ""  # shown instead of the formatted value


def _ink(tone: str) -> str:
    return theme.current().tones[tone].ink if tone else theme.current().accent


class Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._font = theme.font(theme.SMALL)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw(ChartPainter(painter, theme.current(), self._font))

    def _draw(self, paint: ChartPainter) -> None:
        raise NotImplementedError


class LineChart(Chart):
    """Both axes start at zero."""

    def __init__(
        self, name: str, x_title: str, y_title: str, x_text: Format = percent, y_text: Format = percent
    ) -> None:
        super().__init__(name)
        self._x_title, self._y_title, self._x_text, self._y_text = x_title, y_title, x_text, y_text
        self.series: Sequence[Series] = ()
        self.markers: Sequence[Marker] = ()
        self.setMinimumSize(280, 220)

    def show_lines(self, series: Sequence[Series], markers: Sequence[Marker] = ()) -> None:
        self.series, self.markers = series, markers
        told = [(m.name, m.x, m.y) for m in markers] or [(s.name, *s.points[-1]) for s in series if s.points]
        words = (f"{name}: {self._x_title} {self._x_text(x)}, {self._y_title} {self._y_text(y)}" for name, x, y in told)
        self.setAccessibleDescription("; ".join(words))
        self.update()

    def _draw(self, paint: ChartPainter) -> None:
        points = [point for series in self.series for point in series.points]
        points += [(marker.x, max(marker.bounds or (marker.y,))) for marker in self.markers]
        whole, line, xs = QRectF(self.rect()), paint.line_height, ticks(*(x for x, _ in points))
        frame = whole.adjusted(0, 2 * line, -3 * GAP, -2 * line - GAP - 3)
        plot = Plot(frame, self._font, (y for _, y in points), self._y_text)
        paint.axes(plot, {x / xs[-1]: self._x_text(x) for x in xs})
        paint.text(whole, self._y_title)
        paint.text(whole, self._x_title, Align.AlignHCenter | Align.AlignBottom)
        key = frame.right() + 2 * GAP - sum(widest(self._font, [each.name]) + 26 + 2 * GAP for each in self.series)
        for number, series in enumerate(self.series):
            paint.line([plot.at(x / xs[-1], y) for x, y in series.points], _ink(series.tone), 2, number)
            if len(self.series) > 1:
                paint.line([QPointF(key, line / 2), QPointF(key + 20, line / 2)], _ink(series.tone), 2, number)
                paint.text(whole.translated(key + 26, 0), series.name)
                key += widest(self._font, [series.name]) + 26 + 2 * GAP
        taken: list[QRectF] = []
        for marker in sorted(self.markers, key=lambda marker: marker.x):
            self._draw_marker(paint, plot, marker, marker.x / xs[-1], taken)

    def _draw_marker(self, paint: ChartPainter, plot: Plot, marker: Marker, across: float, taken: list[QRectF]) -> None:
        colours, line = paint.colours, paint.line_height
        ink, centre = colours.accent if marker.chosen else colours.text, plot.at(across, marker.y)
        low, high = (plot.at(across, y) for y in marker.bounds or (marker.y, marker.y))
        if marker.bounds:
            for stroke in ((low, high), *((end - QPointF(4, 0), end + QPointF(4, 0)) for end in (low, high))):
                paint.line(stroke, ink, 1.2)
        dot = QRectF(centre, centre).adjusted(-5, -5, 5, 5)
        paint.shape(dot, 5, ink if marker.chosen else colours.surface, ink, 1.2)
        # Markers come left to right, and a name ends above its own, so no name crosses another's line.
        width = widest(self._font, [marker.name])
        box = QRectF(max(plot.area.left(), high.x() + 6 - width), high.y() - line - 4, width, line)
        while any(box.intersects(other) for other in taken):
            box.translate(0, -4)
        taken += [box, QRectF(high.x() - 6, box.top(), 12, low.y() - box.top())]
        paint.text(box, marker.name, Align.AlignCenter, ink)
        paint.line([high, QPointF(high.x(), box.bottom())], ink, dashes=2)


class BarChart(Chart):
    """Horizontal, so that long names stay readable. `full` is the value that fills a row; by default, the largest."""

    ROW = 26

    def __init__(self, name: str, text: Format = percent, full: float | None = None) -> None:
        super().__init__(name)
        self._text, self._full = text, full
        self.bars: Sequence[Bar] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.setAccessibleDescription("; ".join(f"{bar.name}: {self._figure(bar)}" for bar in bars))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(320, self.ROW * len(self.bars))

    def _figure(self, bar: Bar) -> str:
        return bar.text or self._text(bar.value)

    def _draw(self, paint: ChartPainter) -> None:
        names = min(widest(self._font, (bar.name for bar in self.bars)), self.width() // 2)
        room = max(0, self.width() - names - widest(self._font, map(self._figure, self.bars)) - 2 * GAP)
        full = self._full or max((bar.value for bar in self.bars), default=0) or 1
        for number, bar in enumerate(self.bars):
            line = QRectF(0, number * self.ROW, self.width(), self.ROW)
            name = paint.qt.fontMetrics().elidedText(bar.name, Qt.TextElideMode.ElideRight, names)
            paint.text(line, name, Align.AlignLeft | Align.AlignVCenter, paint.colours.text)
            paint.text(line, self._figure(bar), Align.AlignRight | Align.AlignVCenter, paint.colours.text)
            for share, colour in ((1.0, paint.colours.side), (min(1.0, max(0.0, bar.value / full)), _ink(bar.tone))):
                paint.shape(QRectF(names + GAP, line.top() + 7, room * share, self.ROW - 14), 3, colour)
