"""A calibration's curve and its levels, as replies and payments both show them."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame, QPushButton

from desktop.drawing.charts import LineChart, Marker, Series
from desktop.window.widgets.controls import STRETCH, Banner, button, card, chip, label, row
from desktop.wording import calibration as words
from desktop.wording import tr
from engine.api.quality import Choice, Measurement, Point

SHOWN_CHOICES = 10


def legend() -> str:
    return tr("The dot is what was measured. Its line reaches the most that it is likely to be (95% confidence).")


def earlier(history: Sequence[Choice], say: Callable[[Choice], str]) -> str:
    lines = [say(choice) for choice in history[1:SHOWN_CHOICES]]
    return "\n".join([tr("Earlier choices"), *lines]) if lines else ""


def draw(chart: LineChart, measured: Measurement) -> None:
    # Far past the boldest level the curve would only squeeze the part that matters.
    shown = [point for point in (*measured.levels.values(), measured.in_force) if point.answered]
    worst = 2 * max((point.wrong_at_most for point in shown), default=1)
    line = [(point.answered_share, point.wrong_share) for point in measured.curve if point.wrong_share <= worst]
    if line and not line[0][1]:  # stricter thresholds have no errors either
        line.insert(0, (0, 0))
    chart.show_lines([Series(chart.accessibleName(), line)], _markers(measured))


def level_card(
    measured: Measurement,
    level: str,
    choice: Choice | None,
    texts: Sequence[str],
    act: Callable[[], object],
    *,
    stale: bool,
) -> tuple[QFrame, QPushButton]:
    """The first of `texts` leads."""
    same = bool(choice and choice.level == level)
    current = same and measured.levels[level].threshold == measured.in_force.threshold and not stale
    title = tr("Renew with these figures") if same and not current else tr("Use this level")
    use = button(title, act)
    use.setAccessibleName(f"{title}: {words.level(level)}")
    use.setEnabled(not current)
    name = row(label(words.level(level), "title", wrap=False), STRETCH)
    if same:
        name.addWidget(chip(tr("In force"), "good"))
    aim = Banner()
    aim.tell("plain" if measured.meets(level) else "warning", words.aim(measured, level))
    return card(name, label(texts[0], "strong"), *map(label, texts[1:]), STRETCH, aim, use, gap=6), use


def _markers(measured: Measurement) -> list[Marker]:
    """Levels that fall on one point share a marker."""
    names: dict[Point, list[str]] = {}
    for level, point in measured.levels.items():
        names.setdefault(point, []).append(words.level(level))
    if measured.in_force.answered:
        names.setdefault(measured.in_force, []).append(tr("In force"))
    return [
        Marker(
            " · ".join(titles),
            point.answered_share,
            point.wrong_share,
            (point.wrong_share, point.wrong_at_most),
            chosen=point == measured.in_force,
        )
        for point, titles in names.items()
    ]
