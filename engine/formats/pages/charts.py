"""Charts as inline SVG, for the pages of `engine.formats.pages.html`. Wording is the caller's, and is escaped."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from engine.formats.pages.html import Html

WIDTH, LABELS, ROW, BAR = 820, 250, 28, 20
LETTER = 7.5  # a generous width of one character, since nothing here can measure text


@dataclass(frozen=True)
class Series:
    name: str
    fill: str
    ink: str = "#ffffff"  # of the count written on it


def stacked_bars(title: str, series: Sequence[Series], rows: Sequence[tuple[str, Sequence[int]]]) -> Html:
    """A bar for each row, all on one scale. Each count is written on its bar and again, in order, beside it."""
    captions = [" / ".join(map(str, counts)) for _, counts in rows]
    room = WIDTH - LABELS - 10 - LETTER * max(map(len, captions), default=0)
    unit = room / max([1, *(sum(counts) for _, counts in rows)])
    shapes, x = [], 0.0
    for one in series:
        shapes += [_box(x, 4, 14, 14, one.fill), _text(x + 20, 16, one.name)]
        x += 40 + LETTER * len(one.name)
    for line, ((label, counts), caption) in enumerate(zip(rows, captions, strict=True), 1):
        x, y = LABELS, 6 + ROW * line
        shapes.append(_text(LABELS - 10, y + 15, _fitted(label), "end"))
        for one, count in zip(series, counts, strict=True):
            if count:
                shapes.append(_box(x, y, count * unit, BAR, one.fill))
            if count * unit >= LETTER * len(str(count)) + 2:
                shapes.append(_text(x + count * unit / 2, y + 15, str(count), "middle", one.ink))
            x += count * unit
        shapes.append(_text(WIDTH, y + 15, caption, "end", "#5b6675"))
    box = f'viewBox="0 0 {WIDTH} {6 + ROW * (len(rows) + 1)}"'
    return Html(
        f'<svg {box} width="100%" font-size="13" role="img" aria-label="{escape(title)}">{"".join(shapes)}</svg>'
    )


def _fitted(label: str) -> str:
    letters = int(LABELS / LETTER)
    return label if len(label) <= letters else label[: letters - 1] + "…"


def _box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{escape(fill)}" stroke="#ffffff"/>'


def _text(x: float, y: float, words: str, anchor: str = "start", ink: str = "#1c2430") -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}" fill="{escape(ink)}">{escape(words)}</text>'
