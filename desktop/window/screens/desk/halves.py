"""Two areas, one above the other, that scroll apart, so that a long message cannot push the reply out of sight."""

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from desktop.window.widgets.controls import scrolling


class Halves(QWidget):
    """The upper takes the height that it needs, but leaves the lower its `share` if that needs it."""

    def __init__(self, upper: QLayout, lower: QLayout) -> None:
        super().__init__()
        self._share = 0.5
        self.above, self.below = self._areas = scrolling(upper), scrolling(lower)
        self._pages = [page for area in self._areas if (page := area.widget())]
        for area, page in zip(self._areas, self._pages, strict=True):
            area.setParent(self)
            page.installEventFilter(self)

    def keep_for_lower(self, share: float) -> None:
        self._share = share
        self._divide()

    def rewind(self) -> None:
        for area in self._areas:
            area.verticalScrollBar().setValue(0)

    def turn_page(self, pages: int) -> None:
        """As if they were one page: the other moves once the first is at its end."""
        for area in self._areas if pages > 0 else reversed(self._areas):
            bar = area.verticalScrollBar()
            before = bar.value()
            bar.setValue(before + pages * bar.pageStep() * 4 // 5)
            if bar.value() != before:
                return

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 200)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._divide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._divide()
        return False

    def _divide(self) -> None:
        width, height = self.width(), self.height()
        upper, lower = (_needed(page, width) for page in self._pages)
        upper = min(upper, height - min(lower, round(self._share * height)))
        self.above.setGeometry(0, 0, width, upper)
        self.below.setGeometry(0, upper, width, height - upper)


def _needed(page: QWidget, width: int) -> int:
    return page.heightForWidth(width) if page.hasHeightForWidth() else page.sizeHint().height()
