"""Lays out and paints charts, alike in the window and on paper. Lengths are in pixels of the screen."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetrics, QPainter, QPen, QPolygonF

from desktop.drawing.theme import Theme

Format = Callable[[float], str]
Look = Literal["solid", "hatched", "line"]
Align = Qt.AlignmentFlag
GAP = 8
DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)  # colour is never the only signal


@dataclass(frozen=True)
class Period:
    short: str  # under its column
    name: str
    unfinished: bool = False


@dataclass(frozen=True)
class Track:
    """One value for each period."""

    name: str
    values: Sequence[float]
    look: Look = "solid"


def ticks(*values: float) -> list[float]:
    """About five round steps that hold zero and all the values."""
    lowest, highest = min((0, *values)), max((0, *values))
    if lowest == highest:
        return [0.0, 1.0]
    unit = 10.0 ** math.floor(math.log10((highest - lowest) / 5))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times * 5 >= (highest - lowest) * (1 - 1e-9))
    return [step * at for at in range(math.floor(lowest / step + 1e-9), math.ceil(highest / step - 1e-9) + 1)]


def widest(font: QFont, texts: Iterable[str]) -> int:
    return max((QFontMetrics(font).size(0, text).width() for text in texts), default=0) + 2


class Plot:
    """What is left of `frame` beside the labels of an axis that holds the values."""

    def __init__(self, frame: QRectF, font: QFont, values: Iterable[float], text: Format) -> None:
        self.ticks = {tick: text(tick) for tick in ticks(*values)}
        self.area = frame.adjusted(widest(font, self.ticks.values()) + GAP, 0, 0, 0)

    def at(self, across: float, value: float) -> QPointF:
        """`across` runs from 0 to 1."""
        up = (value - min(self.ticks)) / (max(self.ticks) - min(self.ticks))
        return QPointF(self.area.left() + self.area.width() * across, self.area.bottom() - self.area.height() * up)


class ColumnPlot(Plot):
    """Each period has a slot, in which its columns stand side by side. The axis is at least `span` long."""

    def __init__(
        self, area: QRectF, font: QFont, periods: Sequence[Period], tracks: Sequence[Track], text: Format, span: int = 0
    ) -> None:
        values = [0, *(value for track in tracks for value in track.values)]
        super().__init__(area, font, [*values, min(values) + span], text)
        self.periods, self.tracks, self.slot = periods, tracks, self.area.width() / len(periods)
        self.columns = [place for place, track in enumerate(tracks) if track.look != "line"]
        self.breadth = min(28, 0.7 * self.slot / max(len(self.columns), 1))

    def spot(self, period: int, track: int) -> QPointF:
        """Where a value is drawn: the top of its column, or its point on the line."""
        aside = self.columns.index(track) + 0.5 - len(self.columns) / 2 if track in self.columns else 0
        middle = self.at((period + 0.5) / len(self.periods), self.tracks[track].values[period])
        return middle + QPointF(aside * self.breadth, 0)


class ChartPainter:
    def __init__(self, painter: QPainter, colours: Theme, font: QFont) -> None:
        self.qt, self.colours, self.font, self.line_height = painter, colours, font, QFontMetrics(font).height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font)

    def text(self, box: QRectF, text: str, align: Align = Align.AlignLeft, colour: str = "") -> None:
        self.qt.setPen(QColor(colour or self.colours.muted))
        self.qt.drawText(box, align | Qt.TextFlag.TextDontClip, text)

    def line(self, points: Sequence[QPointF], colour: str, width: float = 1, dashes: int = 0) -> None:
        self.qt.setPen(QPen(QColor(colour), width, DASHES[dashes % len(DASHES)]))
        self.qt.drawPolyline(QPolygonF(points))

    def shape(self, box: QRectF, radius: float, fill: str, outline: str = "", width: float = 1) -> None:
        self.qt.setPen(QPen(QColor(outline), width) if outline else Qt.PenStyle.NoPen)
        self.qt.setBrush(QColor(fill))
        self.qt.drawRoundedRect(box, radius, radius)

    def axes(self, plot: Plot, below: dict[float, str]) -> None:
        """`below` holds the labels under the plot, by their places across it."""
        for tick, label in plot.ticks.items():
            start = plot.at(0, tick)
            self.line([start, plot.at(1, tick)], self.colours.border if tick else self.colours.muted)
            self.text(QRectF(start.x() - GAP, start.y(), 0, 0), label, Align.AlignRight | Align.AlignVCenter)
        for across, label in below.items():
            self.text(QRectF(plot.at(across, 0).x(), plot.area.bottom() + GAP, 0, 0), label, Align.AlignHCenter)

    def columns(self, plot: ColumnPlot) -> None:
        names = [period.short + "*" * period.unfinished for period in plot.periods]
        every = math.ceil((widest(self.font, names) + 2) / max(plot.slot, 1))
        self.axes(
            plot, {(at + 0.5) / len(names): names[at] for at in range((len(names) - 1) % every, len(names), every)}
        )
        for place, track in enumerate(plot.tracks):
            for at, period in enumerate(plot.periods):
                spot = plot.spot(at, place)
                self._dress(track, unfinished=period.unfinished)
                if track.look == "line":
                    self.qt.drawLine(plot.spot(max(at - 1, 0), place), spot)
                    self._dress(track)
                    self.qt.drawEllipse(spot, 2.5, 2.5)
                else:
                    height = plot.at(0, 0).y() - spot.y()
                    self.qt.drawRect(QRectF(spot.x() - plot.breadth / 2 + 1, spot.y(), plot.breadth - 2, height))

    def key(self, box: QRectF, track: Track, words: str) -> None:
        """A track's line of the legend."""
        self._dress(track)
        if track.look == "line":
            self.qt.drawLine(QPointF(box.left(), box.center().y()), QPointF(box.left() + 11, box.center().y()))
        else:
            self.qt.drawRect(QRectF(box.left() + 1, box.center().y() - 5, 10, 10))
        self.text(box.adjusted(2 * GAP, 0, 0, 0), words, Align.AlignVCenter, self.colours.text)

    def _dress(self, track: Track, *, unfinished: bool = False) -> None:
        colours = self.colours
        ink = QColor({"solid": colours.accent, "hatched": colours.muted, "line": colours.text}[track.look])
        self.qt.setPen(QPen(ink, 1.8 if track.look == "line" else 1, DASHES[unfinished]))
        ink.setAlphaF(0.35 if unfinished else 1)
        self.qt.setBrush(QBrush(ink, Qt.BrushStyle.BDiagPattern) if track.look == "hatched" else QBrush(ink))
