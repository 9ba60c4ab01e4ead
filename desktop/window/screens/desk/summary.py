"""The top of a case: what is serious in the message, and what became of each question."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QSizePolicy

from desktop.window.widgets.controls import button, chip, column, frame, label, refill, row
from desktop.wording import N_, cases, tr
from desktop.wording.cases import Matter, Point
from desktop.wording.customers import sender_words
from engine.api.replies import ENDED, ReplyView

LINKS = {
    "": N_("Who is this?"),
    "data_access": N_("Their data…"),
    "data_erase": N_("Erasure…"),
    "data_stop": N_("Their consents…"),
}
SIGNS = {"answered": ("✓", "good"), "check": ("?", "warning"), "open": ("✕", "error"), "written": ("–", "plain")}


def _words(text: str, role: str = "") -> QLabel:
    """A customer's unbroken string of any length must not widen the window."""
    made = label(text, role, selectable=True)
    policy = made.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    made.setSizePolicy(policy)
    return made


def _link(line: QBoxLayout, title: str, act: Callable[[], object]) -> None:
    line.addWidget(button(title, act, "quiet"), alignment=Qt.AlignmentFlag.AlignVCenter)


class _Lines(QFrame):
    def __init__(self, name: str, gap: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._lines = column(gap=gap)
        self.setLayout(self._lines)
        self.hide()

    def _draw(self, *lines: QFrame) -> None:
        """Only when they have changed, since it takes the keyboard's focus away."""
        refill(self._lines, lines)
        self.setVisible(bool(lines))


class Concerns(_Lines):
    followed = Signal(str)  # the sign of a request about personal data; empty for the customer's record

    def __init__(self, *, links: bool = False) -> None:
        super().__init__(tr("What is serious"), 4)
        self._links = links
        self._shown: tuple[list[Matter], bool, str] = [], False, ""

    def show_view(self, view: ReplyView) -> None:
        matters, ended = cases.matters(view), view.state in ENDED
        sender = "" if ended else sender_words(view.sender)
        if (matters, ended, sender) != self._shown:
            self._shown = matters, ended, sender
            doubt = [self._banner(Matter(sign="", title="", quote="", advice=sender), ended=True)] if sender else []
            self._draw(*(self._banner(each, ended) for each in matters), *doubt)

    def text(self) -> str:
        return "\n".join(filter(None, (line for m in self._shown[0] for line in (m.title, m.quote, m.advice))))

    def _banner(self, matter: Matter, ended: bool) -> QFrame:
        texts = (matter.title, "strong"), (matter.quote, "quote"), (matter.advice, "")
        line = row(column(*(_words(text, role) for text, role in texts if text), gap=0), wide_first=True)
        line.setContentsMargins(12, pad := 5 if matter.title else 2, 8, pad)
        if self._links and matter.sign in LINKS:
            _link(line, tr(LINKS[matter.sign]), partial(self.followed.emit, matter.sign))
        made = frame(line)
        made.setProperty("tone", "plain" if ended else "error" if matter.sign in cases.GRAVE else "warning")
        return made


class Questions(_Lines):
    choosing = Signal(bool)  # whether the answer is to be added to those that the reply has

    def __init__(self) -> None:
        super().__init__(tr("The customer's questions"), 6)
        self.setProperty("role", "card")
        self._lines.setContentsMargins(12, 6, 8, 6)
        self._shown: tuple[list[Point], bool] = [], False

    def show_view(self, view: ReplyView, *, links: bool = False) -> None:
        if (shown := (cases.points(view), links)) != self._shown:
            self._shown = shown
            self._draw(*(self._line(point, links) for point in shown[0]))

    def text(self) -> str:
        return "\n".join(filter(None, (line for point in self._shown[0] for line in (point.question, point.words))))

    def _line(self, point: Point, links: bool) -> QFrame:
        sign = chip(*SIGNS[point.verdict])
        sign.setAlignment(Qt.AlignmentFlag.AlignCenter)
        sign.setMinimumWidth(30)
        verdict = _words(point.words, "strong" if point.verdict in {"check", "open"} else "muted")
        line = row(sign, *([_words(point.question)] if point.question else []), verdict, gap=10)
        line.setAlignment(sign, Qt.AlignmentFlag.AlignVCenter)
        for place in range(1, line.count()):
            line.setStretch(place, 1)
        if links and point.verdict in {"check", "open"}:
            add = point.verdict == "open"
            _link(line, tr("Add…") if add else tr("Change…"), partial(self.choosing.emit, add))
        return frame(line)
