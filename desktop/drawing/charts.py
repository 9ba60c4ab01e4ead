"""Small line and bar charts in the theme's colours. Each tells a screen reader its figures in words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop.drawing import theme
from desktop.wording.figures import percent

Format = Callable[[float], str]
Align = Qt.AlignmentFlag
GAP = 8
DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)  # colour is never the only signal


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


def ticks(highest: float) -> list[float]:
    """Up to five round steps from zero, the last of which is at least `highest`."""
    if highest <= 0:
        return [0.0, 1.0]
    unit = 10.0 ** math.floor(math.log10(highest / 5))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times * 5 >= highest * (1 - 1e-9))
    return [step * at for at in range(math.ceil(highest / step - 1e-9) + 1)]


def ticks_between(lowest: float, highest: float) -> list[float]:
    """Round steps that hold zero and both values."""
    lowest, highest = min(lowest, 0), max(highest, 0)
    if lowest == highest:
        return ticks(0)
    step = ticks(highest - lowest)[1]
    return [step * at for at in range(math.floor(lowest / step + 1e-9), math.ceil(highest / step - 1e-9) + 1)]


def _ink(tone: str) -> QColor:
    return QColor(theme.current().tones[tone].ink if tone else theme.current().accent)


class Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._metrics = QFontMetrics(theme.font(theme.SMALL))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(theme.SMALL))
            self._draw(painter)

    def _draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def _widest(self, texts: Sequence[str]) -> int:
        return max((self._metrics.horizontalAdvance(text) for text in texts), default=0) + 2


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
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_lines(self, series: Sequence[Series], markers: Sequence[Marker] = ()) -> None:
        self.series, self.markers = series, markers
        told = [(m.name, m.x, m.y) for m in markers] or [(s.name, *s.points[-1]) for s in series if s.points]
        words = (f"{name}: {self._x_title} {self._x_text(x)}, {self._y_title} {self._y_text(y)}" for name, x, y in told)
        self.setAccessibleDescription("; ".join(words))
        self.update()

    def _draw(self, painter: QPainter) -> None:
        points = [point for series in self.series for point in series.points]
        points += [(marker.x, max(marker.bounds or (marker.y,))) for marker in self.markers]
        xs, ys = (ticks(max((point[axis] for point in points), default=0)) for axis in (0, 1))
        line, left = self._metrics.height(), self._widest([self._y_text(y) for y in ys]) + GAP
        plot = QRectF(self.rect()).adjusted(left, 2 * line, -3 * GAP, -2 * line - GAP)

        def at(x: float, y: float) -> QPointF:
            return QPointF(plot.left() + plot.width() * x / xs[-1], plot.bottom() - plot.height() * y / ys[-1])

        self._draw_axes(painter, plot, xs, ys, at)
        for number, series in enumerate(self.series):
            painter.setPen(QPen(_ink(series.tone), 2, DASHES[number % len(DASHES)]))
            painter.drawPolyline(QPolygonF([at(*point) for point in series.points]))
        if len(self.series) > 1:
            self._draw_legend(painter, plot.right())
        taken: list[QRectF] = []
        for marker in sorted(self.markers, key=lambda marker: marker.x):
            self._draw_marker(painter, marker, at, taken)

    def _draw_axes(
        self, painter: QPainter, plot: QRectF, xs: list[float], ys: list[float], at: Callable[[float, float], QPointF]
    ) -> None:
        colours, line = theme.current(), self._metrics.height()
        painter.setPen(QColor(colours.border))
        for y in ys:
            painter.drawLine(at(0, y), at(xs[-1], y))
        painter.setPen(QColor(colours.muted))
        for y in ys:
            painter.drawText(
                QRectF(0, at(0, y).y() - line / 2, plot.left() - GAP, line), Align.AlignRight, self._y_text(y)
            )
        for x in xs:
            painter.drawText(
                QRectF(at(x, 0).x() - 50, plot.bottom() + 5, 100, line), Align.AlignHCenter, self._x_text(x)
            )
        painter.drawText(QRectF(0, 0, self.width(), line), Align.AlignLeft, self._y_title)
        painter.drawText(QRectF(0, self.height() - line, self.width(), line), Align.AlignHCenter, self._x_title)

    def _draw_legend(self, painter: QPainter, right: float) -> None:
        line = self._metrics.height()
        for number, series in reversed(list(enumerate(self.series))):
            right -= self._widest([series.name])
            painter.setPen(QColor(theme.current().muted))
            painter.drawText(QRectF(right, 0, self.width(), line), Align.AlignLeft, series.name)
            painter.setPen(QPen(_ink(series.tone), 2, DASHES[number % len(DASHES)]))
            painter.drawLine(QPointF(right - 26, line / 2), QPointF(right - 6, line / 2))
            right -= 26 + 2 * GAP

    def _draw_marker(
        self, painter: QPainter, marker: Marker, at: Callable[[float, float], QPointF], taken: list[QRectF]
    ) -> None:
        colours, line = theme.current(), self._metrics.height()
        ink, centre = QColor(colours.accent if marker.chosen else colours.text), at(marker.x, marker.y)
        low, high = (at(marker.x, y) for y in marker.bounds or (marker.y, marker.y))
        painter.setPen(QPen(ink, 1.2))
        if marker.bounds:
            painter.drawLine(low, high)
            for end in (low, high):
                painter.drawLine(end - QPointF(4, 0), end + QPointF(4, 0))
        painter.setBrush(ink if marker.chosen else QColor(colours.surface))
        painter.drawEllipse(centre, 5, 5)
        # Markers come left to right, and a name ends above its own, so no name crosses another's line.
        width = self._widest([marker.name])
        box = QRectF(max(at(0, 0).x(), high.x() + 6 - width), high.y() - line - 4, width, line)
        while any(box.intersects(other) for other in taken):
            box.translate(0, -4)
        taken += [box, QRectF(high.x() - 6, box.top(), 12, low.y() - box.top())]
        painter.drawText(box, Align.AlignCenter, marker.name)
        painter.setPen(QPen(ink, 1, Qt.PenStyle.DotLine))
        painter.drawLine(high, QPointF(high.x(), box.bottom()))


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

    def _draw(self, painter: QPainter) -> None:
        colours = theme.current()
        names = min(self._widest([bar.name for bar in self.bars]), self.width() // 2)
        room = max(0, self.width() - names - self._widest([self._figure(bar) for bar in self.bars]) - 2 * GAP)
        full = self._full or max((bar.value for bar in self.bars), default=0) or 1
        for number, bar in enumerate(self.bars):
            line = QRectF(0, number * self.ROW, self.width(), self.ROW)
            painter.setPen(QColor(colours.text))
            name = self._metrics.elidedText(bar.name, Qt.TextElideMode.ElideRight, names)
            painter.drawText(line, Align.AlignLeft | Align.AlignVCenter, name)
            painter.drawText(line, Align.AlignRight | Align.AlignVCenter, self._figure(bar))
            painter.setPen(Qt.PenStyle.NoPen)
            for share, colour in ((1.0, QColor(colours.side)), (min(1.0, max(0.0, bar.value / full)), _ink(bar.tone))):
                painter.setBrush(colour)
                painter.drawRoundedRect(QRectF(names + GAP, line.top() + 7, room * share, self.ROW - 14), 3, 3)
