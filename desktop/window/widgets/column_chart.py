"""A chart of values by period that can be read with the pointer or the arrow keys."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent

from desktop.drawing.charts import Chart
from desktop.drawing.painter import GAP, ChartPainter, ColumnPlot, Format, Period, Track, widest


class ColumnChart(Chart):
    """Values may lie on both sides of zero. The legend reads out the period that the pointer or the arrows are on."""

    opened = Signal(int, int)  # a click or Enter: the places of the period and of the track

    def __init__(self, name: str, text: Format, axis_text: Format) -> None:
        super().__init__(name)
        self._text, self._axis_text = text, axis_text
        self.periods: Sequence[Period] = ()
        self.tracks: Sequence[Track] = ()
        self.period = self.track = 0
        self._line = QFontMetrics(self._font).height()
        self._rooms: list[int] = []
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumSize(300, 170)

    def show_columns(self, periods: Sequence[Period], tracks: Sequence[Track]) -> None:
        place = self.period if periods == self.periods else len(periods) - 1
        self.periods, self.tracks = periods, tracks
        # The legend has room for each track's longest reading, so that the plot stays still while the pointer moves.
        readings = zip(*map(self._readings, range(len(periods))), strict=True)
        self._rooms = [2 * GAP + widest(self._font, each) for each in readings]
        self._move(place, self.track)

    def spot(self, period: int, track: int) -> QPointF:
        return self._plot().spot(period, track)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self.periods and at.y() >= (plot := self._plot()).area.top():
            period = min(max(int((at.x() - plot.area.left()) / plot.slot), 0), len(self.periods) - 1)

            def distance(track: int) -> float:
                apart = plot.spot(period, track) - at
                if track in plot.columns:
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
        line, left, top = self._line + 2, 0, self._line + 4
        boxes = []
        for width in self._rooms:
            if left and left + width > self.width():
                left, top = 0, top + line
            boxes.append(QRectF(left, top, width, line))
            left += width + GAP
        return boxes

    def _plot(self) -> ColumnPlot:
        top = max((box.bottom() for box in self._legend()), default=0) + 2 * GAP
        frame = QRectF(self.rect()).adjusted(0, top, -2, -self._line - GAP)
        return ColumnPlot(frame, self._font, self.periods, self.tracks, self._axis_text)

    def _draw(self, paint: ChartPainter) -> None:
        if not self.periods:
            return
        plot, period, side, font = self._plot(), self.periods[self.period], paint.colours.side, QFont(self._font)
        chosen = QRectF(plot.area.left() + plot.slot * self.period, plot.area.top(), plot.slot, plot.area.height())
        paint.shape(chosen.adjusted(0, -4, 0, 4), 4, side, paint.colours.accent if self.hasFocus() else side)
        paint.columns(plot)
        paint.text(QRectF(self.rect()), "* " * period.unfinished + period.name)
        for place, (box, words) in enumerate(zip(self._legend(), self._readings(self.period), strict=True)):
            font.setUnderline(place == self.track and (self.hasFocus() or self.underMouse()))
            paint.qt.setFont(font)
            paint.key(box, self.tracks[place], words)
