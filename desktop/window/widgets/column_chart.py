"""A chart of values by period that can be read with the pointer or the arrow keys."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from desktop.drawing import theme
from desktop.drawing.charts import DASHES, GAP, Align, Chart, Format, ticks, ticks_between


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
    look: Literal["solid", "hatched", "line"] = "solid"


class ColumnChart(Chart):
    """Values may lie on both sides of zero. The legend reads out the period that the pointer or the arrows are on."""

    opened = Signal(int, int)  # a click or Enter: the places of the period and of the track

    def __init__(self, name: str, text: Format, axis_text: Format) -> None:
        super().__init__(name)
        self._text, self._axis_text = text, axis_text
        self.periods: Sequence[Period] = ()
        self.tracks: Sequence[Track] = ()
        self.period = self.track = 0
        self._ticks, self._left = ticks(0), 0
        self._rooms: list[int] = []
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumSize(300, 170)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_columns(self, periods: Sequence[Period], tracks: Sequence[Track]) -> None:
        place = self.period if periods == self.periods else len(periods) - 1
        self.periods, self.tracks = periods, tracks
        values = [value for track in tracks for value in track.values]
        self._ticks = ticks_between(min(values, default=0), max(values, default=0))
        self._left = self._widest([self._axis_text(value) for value in self._ticks]) + GAP
        # The legend has room for each track's longest reading, so that the plot stays still while the pointer moves.
        readings = zip(*map(self._readings, range(len(periods))), strict=True)
        self._rooms = [2 * GAP + self._widest(each) for each in readings]
        self._move(place, self.track)

    def spot(self, period: int, track: int) -> QPointF:
        """Where a value is drawn: the top of its column, or its point on the line."""
        plot, lowest, highest = self._plot(), self._ticks[0], self._ticks[-1]
        x = plot.left() + plot.width() * (period + 0.5) / len(self.periods)
        if track in (columns := self._columns()):
            x += (columns.index(track) + 0.5 - len(columns) / 2) * self._breadth()
        return QPointF(
            x, plot.bottom() - plot.height() * (self.tracks[track].values[period] - lowest) / (highest - lowest)
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot, at = self._plot(), event.position()
        if self.periods and at.y() >= plot.top():
            period = min(max(int((at.x() - plot.left()) / plot.width() * len(self.periods)), 0), len(self.periods) - 1)

            def distance(track: int) -> float:
                apart = self.spot(period, track) - at
                if track in self._columns():
                    return abs(apart.x())
                return -1 if apart.manhattanLength() <= GAP else math.inf

            self._move(period, min(range(len(self.tracks)), key=distance))
        elif under := [track for track, box in enumerate(self._legend()) if box.contains(at)]:
            self._move(self.period, under[0])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.periods and event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)
            self.opened.emit(self.period, self.track)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, far = Qt.Key, len(self.periods)
        steps: dict[int, tuple[int, int]] = {
            key.Key_Left: (-1, 0),
            key.Key_Right: (1, 0),
            key.Key_Home: (-far, 0),
            key.Key_End: (far, 0),
            key.Key_Up: (0, -1),
            key.Key_Down: (0, 1),
        }
        if step := steps.get(event.key()):
            self._move(self.period + step[0], self.track + step[1])
        elif self.periods and event.key() in (key.Key_Return, key.Key_Enter, key.Key_Space):
            self.opened.emit(self.period, self.track)
        else:
            super().keyPressEvent(event)

    def _move(self, period: int, track: int) -> None:
        self.period = max(0, min(period, len(self.periods) - 1))
        self.track = max(0, min(track, len(self.tracks) - 1))
        words = [self.periods[self.period].name, *self._readings(self.period)] if self.periods else []
        self.setAccessibleDescription("; ".join(words))
        self.update()

    def _readings(self, period: int) -> list[str]:
        return [f"{track.name} {self._text(track.values[period])}" for track in self.tracks]

    def _legend(self) -> list[QRectF]:
        line, left, top = self._metrics.height() + 2, 0, self._metrics.height() + 4
        boxes = []
        for width in self._rooms:
            if left and left + width > self.width():
                left, top = 0, top + line
            boxes.append(QRectF(left, top, width, line))
            left += width + GAP
        return boxes

    def _plot(self) -> QRectF:
        top = max((box.bottom() for box in self._legend()), default=0) + 2 * GAP
        return QRectF(self.rect()).adjusted(self._left, top, -2, -self._metrics.height() - GAP)

    def _columns(self) -> list[int]:
        return [place for place, track in enumerate(self.tracks) if track.look != "line"]

    def _breadth(self) -> float:
        return min(28, 0.7 * self._plot().width() / len(self.periods) / max(len(self._columns()), 1))

    def _draw(self, painter: QPainter) -> None:
        if not self.periods:
            return
        zero, breadth = self._draw_frame(painter), self._breadth()
        for place, track in enumerate(self.tracks):
            spots = [self.spot(period, place) for period in range(len(self.periods))]
            for at, (spot, period) in enumerate(zip(spots, self.periods, strict=True)):
                self._dress(painter, track, unfinished=period.unfinished)
                if track.look == "line":
                    painter.drawLine(spots[max(at - 1, 0)], spot)
                    self._dress(painter, track)
                    painter.drawEllipse(spot, 2.5, 2.5)
                else:
                    painter.drawRect(QRectF(spot.x() - breadth / 2 + 1, spot.y(), breadth - 2, zero - spot.y()))
        self._draw_legend(painter)

    def _draw_frame(self, painter: QPainter) -> float:
        """Returns the height of zero."""
        colours, plot, line = theme.current(), self._plot(), self._metrics.height()
        slot, zero = plot.width() / len(self.periods), 0.0
        painter.setPen(QColor(colours.accent if self.hasFocus() else colours.side))
        painter.setBrush(QColor(colours.side))
        painter.drawRoundedRect(QRectF(plot.left() + slot * self.period, plot.top() - 4, slot, plot.height() + 8), 4, 4)
        for place, value in enumerate(self._ticks):
            y = plot.bottom() - plot.height() * place / (len(self._ticks) - 1)
            zero = zero if value else y
            painter.setPen(QColor(colours.border if value else colours.muted))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            painter.setPen(QColor(colours.muted))
            painter.drawText(QRectF(0, y - line / 2, plot.left() - GAP, line), Align.AlignRight, self._axis_text(value))
        names = [period.short + "*" * period.unfinished for period in self.periods]
        every = math.ceil((self._widest(names) + 2) / max(slot, 1))
        for place in range(len(names) - 1, -1, -every):
            box = QRectF(plot.left() + slot * (place + 0.5) - 50, plot.bottom() + GAP, 100, line)
            painter.drawText(box, Align.AlignHCenter, names[place])
        return zero

    def _draw_legend(self, painter: QPainter) -> None:
        colours, period = theme.current(), self.periods[self.period]
        painter.setPen(QColor(colours.muted))
        painter.drawText(QRectF(self.rect()), Align.AlignLeft, "* " * period.unfinished + period.name)
        for place, (box, words) in enumerate(zip(self._legend(), self._readings(self.period), strict=True)):
            self._dress(painter, self.tracks[place])
            if self.tracks[place].look == "line":
                painter.drawLine(QPointF(box.left(), box.center().y()), QPointF(box.left() + 11, box.center().y()))
            else:
                painter.drawRect(QRectF(box.left() + 1, box.center().y() - 5, 10, 10))
            font = theme.font(theme.SMALL)
            font.setUnderline(place == self.track and (self.hasFocus() or self.underMouse()))
            painter.setFont(font)
            painter.setPen(QColor(colours.text))
            painter.drawText(box.adjusted(2 * GAP, 0, 0, 0), Align.AlignVCenter, words)

    def _dress(self, painter: QPainter, track: Track, *, unfinished: bool = False) -> None:
        colours = theme.current()
        ink = QColor({"solid": colours.accent, "hatched": colours.muted, "line": colours.text}[track.look])
        painter.setPen(QPen(ink, 1.8 if track.look == "line" else 1, DASHES[unfinished]))
        ink.setAlphaF(0.35 if unfinished else 1)
        painter.setBrush(QBrush(ink, Qt.BrushStyle.BDiagPattern) if track.look == "hatched" else QBrush(ink))
