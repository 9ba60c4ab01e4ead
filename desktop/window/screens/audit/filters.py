"""Which records the timeline shows: by person, step and day."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from desktop.window.widgets.controls import captioned, choice, field, row
from desktop.window.widgets.forms import typed_day
from desktop.wording import labels, tr
from desktop.wording.steps import STEPS
from engine.api import today
from engine.api.audit import SYSTEM


class Filters(QWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        steps = {code: labels.step(code) for code in sorted(STEPS, key=labels.step)}
        self.person, self.step = choice(tr("Who"), {"": tr("Anyone")}), choice(tr("Step"), {"": tr("Any step")} | steps)
        hint = tr("such as {example}", example=today())
        self.since, self.until = field(tr("First day"), hint=hint), field(tr("Last day"), hint=hint)
        for box in (self.person, self.step):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(12)
            box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)  # as tall as the fields
            box.activated.connect(lambda _: changed())
        for day in (self.since, self.until):
            day.editingFinished.connect(changed)
        self.setLayout(row(*map(captioned, (self.person, self.step, self.since, self.until)), shares=(1, 1, 1, 1)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def offer(self, people: list[str]) -> None:
        for name in people:
            if self.person.findData(name) < 0:
                self.person.addItem(tr("automatic") if name == SYSTEM else name, name)

    def wanted(self) -> dict[str, Any]:
        return {
            "actor": self.person.currentData() or None,
            "step": self.step.currentData() or None,
            "since": typed_day(self.since),
            "until": typed_day(self.until),
        }

    def reset(self) -> None:
        for box in (self.person, self.step):
            box.setCurrentIndex(0)
        for day in (self.since, self.until):
            day.clear()
