"""A4 pages to draw on, in points. Text is drawn as it is, and never read as markup."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPageSize, QPainter, QPdfWriter, QPen
from PySide6.QtWidgets import QApplication

from desktop.drawing.painter import ChartPainter
from desktop.drawing.theme import LIGHT, SMALL
from desktop.wording import tr
from engine.api import RefusedError

LEFT, WIDTH, TOP, BOTTOM = 48.0, 499.0, 48.0, 782.0
FINE = 10  # device dots in a point, since Qt rounds a font's size and advances to dots
PIXEL = 0.625  # points in a pixel of a chart
MAX_TEXT = 600  # characters, so that one row always fits a page
FAMILIES = ["Segoe UI", "Noto Sans", "Liberation Sans", "Arial", "DejaVu Sans"]
_CHARACTERS = re.compile(rb"\[(?:<[0-9A-F]{4}> ?)+\]\n")  # in a font's map from glyphs to text
ALIGN = Qt.AlignmentFlag
Stroke = Callable[[QPainter], object]


@dataclass(frozen=True)
class Style:
    size: float = 9
    bold: bool = False
    colour: str = LIGHT.text
    align: Qt.AlignmentFlag = ALIGN.AlignLeft


class Paper:
    """Strokes are kept by page and drawn at the end, when the number of pages is known."""

    def __init__(self, title: str) -> None:
        _start_qt()
        self._file = QBuffer()
        self._file.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._file)
        self._writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        self._writer.setPageMargins(QMarginsF())
        self._writer.setResolution(72 * FINE)
        self._writer.setTitle(title)
        self._writer.setCreator("Countersign")
        self._metrics = cache(lambda style: QFontMetricsF(_font(style), self._writer))
        self._pages: list[list[Stroke]] = []
        self.turn()

    def turn(self) -> None:
        self._page: list[Stroke] = []
        self._pages.append(self._page)
        self.y = TOP

    def fits(self, height: float) -> bool:
        return self.y + height <= BOTTOM

    def need(self, height: float) -> None:
        if not self.fits(height) and self.y > TOP:
            self.turn()

    def width(self, text: str, style: Style) -> float:
        return float(self._metrics(style).horizontalAdvance(text)) / FINE

    def height(self, text: str, width: float, style: Style) -> float:
        return len(self._wrapped(text, width, style)) * _leading(style)

    def text(self, text: str, x: float, y: float, width: float, style: Style) -> None:
        for number, line in enumerate(self._wrapped(text, width, style)):
            area = QRectF(x * FINE, (y + number * _leading(style)) * FINE, width * FINE, _leading(style) * FINE)
            self._page.append(partial(_write, line, area, style))

    def paragraph(self, text: str, style: Style, after: float = 4, indent: float = 0, mark: str = "") -> None:
        height = self.height(text, WIDTH - indent, style)
        self.need(height)
        if mark:
            self.text(mark, LEFT, self.y, indent, style)
        self.text(text, LEFT + indent, self.y, WIDTH - indent, style)
        self.y += height + after

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        area = QRectF(x * FINE, y * FINE, width * FINE, height * FINE)
        self._page.append(lambda painter: painter.fillRect(area, QColor(colour)))

    def line(self, x: float, y: float, to_x: float, to_y: float, colour: str) -> None:
        pen, line = QPen(QColor(colour), FINE / 2), QLineF(x * FINE, y * FINE, to_x * FINE, to_y * FINE)
        self._page.extend((lambda painter: painter.setPen(pen), lambda painter: painter.drawLine(line)))

    def chart(self, height: float, draw: Callable[[ChartPainter, QRectF], None]) -> None:
        """`draw` is given the width of the page in the window's pixels."""
        top, font = self.y, _font(Style(SMALL / FINE))

        def stroke(painter: QPainter) -> None:
            painter.save()
            painter.translate(LEFT * FINE, top * FINE)
            painter.scale(PIXEL * FINE, PIXEL * FINE)
            draw(ChartPainter(painter, LIGHT, font), QRectF(0, 0, WIDTH / PIXEL, height / PIXEL))
            painter.restore()

        self._page.append(stroke)
        self.y += height

    def finish(self, footer: str) -> bytes:
        with QPainter(self._writer) as painter:
            for number, page in enumerate(self._pages, 1):
                self._page = page
                if number > 1:
                    self._writer.newPage()
                place = tr("Page {number} of {count}", number=number, count=len(self._pages))
                self.line(LEFT, BOTTOM + 12, LEFT + WIDTH, BOTTOM + 12, LIGHT.border)
                self.text(footer, LEFT, BOTTOM + 16, WIDTH - 100, Style(7.5, colour=LIGHT.muted))
                self.text(place, LEFT, BOTTOM + 16, WIDTH, Style(7.5, colour=LIGHT.muted, align=ALIGN.AlignRight))
                for stroke in self._page:
                    stroke(painter)
        # Qt lists the glyph of a space as a tab, which is what a reader would then copy.
        return _CHARACTERS.sub(lambda found: found[0].replace(b"<0009>", b"<0020>"), self._file.data().data())

    def _wrapped(self, text: str, width: float, style: Style) -> list[str]:
        """At spaces that may break, or anywhere in a word that is wider than the column."""
        text = "".join(char if char.isprintable() or char == "\N{NO-BREAK SPACE}" else " " for char in text)
        text = text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…"
        if self.width(text, style) <= width:
            return [text]
        lines = [""]
        for word in filter(None, text.split(" ")):
            if lines[-1] and self.width(f"{lines[-1]} {word}", style) > width:
                lines.append("")
            for char in f" {word}" if lines[-1] else word:
                if lines[-1] and self.width(lines[-1] + char, style) > width:
                    lines.append("")
                lines[-1] += char
        return lines


def _leading(style: Style) -> float:
    return style.size * 1.35


def _font(style: Style) -> QFont:
    font = QFont(FAMILIES)
    font.setPixelSize(round(style.size * FINE))
    font.setBold(style.bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # a search for "profit" would miss a joined f and i
    return font


def _write(text: str, area: QRectF, style: Style, painter: QPainter) -> None:
    painter.setFont(_font(style))
    painter.setPen(QColor(style.colour))
    painter.drawText(area, style.align | ALIGN.AlignVCenter | Qt.TextFlag.TextDontClip, text)


def _start_qt() -> None:
    """Fonts need an application, but no display. Only on Linux can Qt's offscreen platform find them."""
    if not QApplication.instance():
        unseen = ["-platform", "offscreen", "-platformtheme", "none"] if sys.platform == "linux" else []
        QApplication(["countersign", *unseen])
    if not QFontDatabase.families():
        raise RefusedError("This machine has no fonts. Install some, such as fonts-dejavu-core, or save as .xlsx.")
