"""How sure the machine must be: the curve, its three levels, and the admin's choice."""

from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton

from desktop.drawing.charts import LineChart
from desktop.window.session import Screen, Session
from desktop.window.widgets import levels
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    card,
    clear,
    column,
    explain,
    frame,
    label,
    progress_bar,
    row,
    scrolling,
)
from desktop.wording import calibration as words
from desktop.wording.i18n import tr
from engine.base.person import Person
from engine.core.calibration.curve import Threshold
from engine.core.calibration.thresholds import DEFAULT, Choice, Measurement
from engine.replies.calibration import Evidence, Standing


class SurenessTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._sureness = session, session.workspace.search_calibration
        self.standing = Standing(choice=None, stale=())
        self.evidence: Evidence | None = None
        self._grounds: object = None  # what `evidence` was measured under
        self._busy = False
        self.notice, self.stale, self.bar = Banner(), Banner(), progress_bar(1)
        self.chosen, self.today, self.source = label(role="strong"), label(), label(role="muted")
        self.buttons: dict[str, QPushButton] = {}
        self._levels, self._history = row(gap=12), label(role="small")
        self._reset = button(tr("Go back to automatic"), partial(self._choose, DEFAULT, None), "quiet")
        self.chart = LineChart(
            tr("Drafts against mistakes"), tr("Messages drafted without help"), tr("Drafts from the wrong entry")
        )
        self.chart.setMinimumHeight(270)
        about = tr(
            "When the machine is sure of an entry, it drafts the reply; otherwise staff choose from the best three."
            " A bolder level saves more choosing and makes more mistakes. A person still signs every reply."
        )
        now = column(label(tr("In force"), "heading"), self.chosen, self.today, gap=4)
        side = card(now, row(self._reset, STRETCH), STRETCH, self.source)
        top = row(card(self.chart, label(levels.legend(), "small")), side, gap=12)
        top.setStretch(0, 3)
        top.setStretch(1, 2)
        self._figures = frame(column(top, self._levels, gap=12))
        page = (
            label(f"{about} {words.search_alone()}", "muted"),
            self.stale,
            self.notice,
            self.bar,
            self._figures,
            self._history,
        )
        self.setLayout(column(scrolling(column(*page, STRETCH, gap=12, margin=20))))
        self._figures.hide()

    def enter(self, place: str, case: str) -> None:
        self._grounds = None
        self.refresh()

    def refresh(self) -> None:
        def read(by: Person) -> tuple[Standing, list[Choice], object]:
            pins = self._session.replies.context.pins()
            grounds = pins.kb, pins.model, pins.threshold_version, pins.learned
            return self._sureness.standing(by), self._sureness.thresholds.history(by), grounds

        self._session.ask(self, read, lambda found: self._show_standing(*found), self.notice.fail)

    def _show_standing(self, standing: Standing, history: list[Choice], grounds: object) -> None:
        self.standing = standing
        self.chosen.setText(words.chosen(standing.choice))
        self._reset.setVisible(bool(standing.choice and standing.choice.point))
        self._history.setText(levels.earlier(history, words.chosen))
        self.stale.hide()
        if standing.stale:
            self.stale.tell("warning", words.stale(standing))
        if grounds != self._grounds and not self._busy:
            self._grounds = grounds
            self._measure()

    def _measure(self) -> None:
        tasks, by = self._session.tasks, self._session.person
        steps = self._sureness.search_again(by)

        def advance(step: tuple[int, int] | None) -> None:
            """A case at a time, behind all other model work, so that today's customers never wait for this."""
            if step:
                self.bar.setRange(0, step[1])
                self.bar.setValue(step[0])
                tasks.model(self, lambda: next(steps, None), advance, self._failed, backlog=True)
            else:
                tasks.model(self, lambda: self._sureness.evidence(by), self._show, self._failed, backlog=True)

        self._set_busy(True)
        self.notice.tell("plain", tr("Measuring…"))
        advance((0, 1))

    def _set_busy(self, busy: bool) -> None:
        self._busy = busy
        self.bar.setVisible(busy)
        self._figures.setEnabled(not busy)

    def _failed(self, error: Exception) -> None:
        self._set_busy(False)
        self.notice.fail(error)

    def _show(self, evidence: Evidence) -> None:
        self.evidence, measured = evidence, evidence.measured
        self._set_busy(False)
        self.notice.hide()
        if not measured.levels:
            self.notice.tell("info", tr("There is too little to measure on yet, so there is no level to choose."))
        self.source.setText(words.source(evidence))
        self.today.setText(f"{words.reach(measured.in_force)}. {words.errors(measured.in_force)}")
        levels.draw(self.chart, measured)
        clear(self._levels)
        self.buttons = {}
        for level in measured.levels:
            self._levels.addWidget(self._card(measured, level), 1)
        self._figures.show()
        self.refresh()  # in case something changed meanwhile

    def _card(self, measured: Measurement, level: str) -> QFrame:
        point, standing = measured.levels[level], self.standing
        texts, act = (words.reach(point), words.errors(point)), partial(self._choose, level, point.threshold)
        made, self.buttons[level] = levels.level_card(
            measured, level, standing.choice, texts, act, stale=bool(standing.stale)
        )
        return made

    def _choose(self, level: str, seen: Threshold | None) -> None:
        def chosen(_: Choice) -> None:
            self._set_busy(False)
            self._session.changed.emit()

        def refused(error: Exception) -> None:
            self._set_busy(False)
            self.notice.tell("error", explain(error), button(tr("Measure again"), self._measure))

        by = self._session.person
        self._set_busy(True)
        self._session.tasks.model(self, lambda: self._sureness.choose(by, level, seen), chosen, refused)
