"""How sure the machine must be: the curve, its three levels, and the admin's choice."""

from functools import partial

from PySide6.QtWidgets import QPushButton

from desktop.drawing.charts import LineChart
from desktop.window.session import Session
from desktop.window.widgets import levels
from desktop.window.widgets.controls import STRETCH, Banner, button, card, clear, column, explain, frame, label, row
from desktop.window.widgets.page import Page
from desktop.wording import N_, tr
from desktop.wording import calibration as words
from engine.api import quality
from engine.api.quality import Evidence, LevelInForce, Threshold


class ConfidenceTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.in_force = LevelInForce(choice=None, stale=(), grounds="")
        self._grounds = ""  # what the figures were measured under
        self.stale, self.runner.counting = Banner(), N_("Measuring…")
        self.chosen, self.today, self.source = label(role="strong"), label(), label(role="muted")
        self.buttons: dict[str, QPushButton] = {}
        self._levels, self._history = row(gap=12), label(role="small")
        self._reset = button(tr("Go back to automatic"), partial(self._choose, quality.DEFAULT, None), "quiet")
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
        top = row(card(self.chart, label(levels.legend(), "small")), side, gap=12, shares=(3, 2))
        self._figures = frame(column(top, self._levels, gap=12))
        self.lay_out(label(f"{about} {words.search_alone()}", "muted"), self.stale, self._figures, self._history)
        self._figures.hide()

    def enter(self, place: str, case: str) -> None:
        self._grounds = ""
        self.refresh()

    def refresh(self) -> None:
        self.session.ask(self, quality.level_in_force(), self._show_level, self.notice.fail)
        self.session.ask(self, quality.level_choices(), self._show_history, self.notice.fail)

    def _show_history(self, history: list[quality.Choice]) -> None:
        self._history.setText(levels.earlier(history, words.chosen))

    def _show_level(self, level: LevelInForce) -> None:
        self.in_force = level
        self.chosen.setText(words.chosen(level.choice))
        self._reset.setVisible(bool(level.choice and level.choice.point))
        self.stale.tell("warning", words.stale(level) if level.stale else "")
        if level.grounds != self._grounds and not self.runner.busy:
            self._grounds = level.grounds
            self._measure()

    def _measure(self) -> None:
        self._figures.setEnabled(False)
        self.runner.start(quality.measure(), self._show)
        self.runner.status.setText(tr("Measuring…"))

    def _show(self, evidence: Evidence) -> None:
        measured = evidence.measured
        self._figures.setEnabled(True)
        if not measured.levels:
            self.notice.tell("info", tr("There is too little to measure on yet, so there is no level to choose."))
        self.source.setText(words.source(evidence))
        self.today.setText(f"{words.reach(measured.in_force)}. {words.errors(measured.in_force)}")
        levels.draw(self.chart, measured)
        clear(self._levels)
        self.buttons = {}
        choice, stale = self.in_force.choice, bool(self.in_force.stale)
        for level, point in measured.levels.items():
            texts, act = (words.reach(point), words.errors(point)), partial(self._choose, level, point.threshold)
            made, self.buttons[level] = levels.level_card(measured, level, choice, texts, act, stale=stale)
            self._levels.addWidget(made, 1)
        self._figures.show()
        self.refresh()  # in case something changed meanwhile

    def _choose(self, level: str, seen: Threshold | None) -> None:
        def refused(error: Exception) -> None:
            self.notice.tell("error", explain(error), button(tr("Measure again"), self._measure))

        self._figures.setEnabled(False)  # until the figures have been measured again
        self.session.ask(self, quality.choose_level(level, seen), lambda _: None, refused)
