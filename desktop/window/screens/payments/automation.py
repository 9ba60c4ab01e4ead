"""When payments are matched without a person: the history, the curve, what each level costs, and the admin's choice."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton

from desktop.drawing.charts import LineChart
from desktop.window.session import Screen, Session
from desktop.window.widgets import levels
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    captioned,
    card,
    clear,
    column,
    field,
    frame,
    label,
    row,
    scrolling,
)
from desktop.window.widgets.forms import PathBox
from desktop.window.widgets.table_form import TableDialog
from desktop.wording import matches as words
from desktop.wording import tables
from desktop.wording.i18n import tr
from engine.base.person import Person, Role
from engine.core.calibration.thresholds import Choice
from engine.formats.tables.coverage import QuestionError
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.payments.calibration import Evidence
from engine.payments.costs import Costs


@dataclass(frozen=True)
class Standing:
    choice: Choice | None
    stale: tuple[str, ...]
    costs: Costs
    evidence: Evidence | None
    history: list[Choice]


class AutomationTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._calibrating = session, session.workspace.match_calibration
        self._admin = session.has_role(Role.ADMIN)
        self.standing: Standing | None = None
        self.notice, self.stale, self.advice = Banner(), Banner(), Banner()
        self.chosen, self.source, self._history = label(role="strong"), label(role="muted"), label(role="small")
        self.buttons: dict[str, QPushButton] = {}
        self.off = button(tr("Switch off"), partial(self._change, self._calibrating.switch_off))
        self.chart = LineChart(
            tr("Automatic matches against errors"),
            tr("Payments matched automatically"),
            tr("Wrong matches"),
            y_text=words.fine_percent,
        )
        self._levels = row(gap=12)
        self._curve = card(self.chart, label(levels.legend(), "small"))
        self._costs = self._costs_card()
        top = row(self._curve, self._costs, gap=12)
        top.setStretch(0, 3)
        top.setStretch(1, 2)
        now = row(column(self.chosen, self.source, gap=2), self.off)
        now.setStretch(0, 1)
        self._figures = frame(column(top, self._levels, gap=12))
        self._body = frame(column(now, self.advice, self._figures, self._files_card(), self._history, gap=12))
        self.setLayout(column(scrolling(column(self.stale, self.notice, self._body, STRETCH, gap=12, margin=20))))
        self._figures.hide()
        self.off.hide()

    def _costs_card(self) -> QFrame:
        self.fields = {name: field(tr(title)) for name, title in words.COSTS.items()}
        self.by_hand, self.save = label(role="muted"), button(tr("Save the costs"), self._save_costs)
        self.save.setEnabled(self._admin)
        for each in self.fields.values():
            each.setReadOnly(not self._admin)
            each.returnPressed.connect(self.save.click)
        return card(*map(captioned, self.fields.values()), STRETCH, self.by_hand, row(self.save, STRETCH), gap=6)

    def _files_card(self) -> QFrame:
        self.payments = PathBox(tr("Past payments"), folder=False, hint="CSV, XLSX")
        self.invoices = PathBox(tr("Invoices of the same period"), folder=False, hint="CSV, XLSX")
        self.start = button(tr("Calibrate"), self._calibrate, "primary")
        about = tr(
            "Give payments that you have already matched, with a column of the invoices that each one paid."
            " They are matched again and compared with your answers, and the recommended level is put in force."
            " Nothing is posted, and no payment or invoice is kept."
        )
        files = frame(column(row(captioned(self.payments), captioned(self.invoices), gap=12), row(self.start, STRETCH)))
        note = about if self._admin else tr("An admin calibrates automatic matching and chooses its level.")
        made = card(label(note, "muted"), files)
        files.setVisible(self._admin)
        return made

    def enter(self, place: str, case: str) -> None:
        self.refresh()

    def refresh(self) -> None:
        calibrating, sees_history = self._calibrating, self._session.has_role(Role.ADMIN, Role.AUDITOR)

        def read(by: Person) -> Standing:
            now = calibrating.standing(by)
            evidence = calibrating.measure(by) if now.has_history else None
            return Standing(now.choice, now.stale, now.costs, evidence, calibrating.choices(by) if sees_history else [])

        self._session.ask(self, read, self._show, self.notice.fail)

    def _show(self, standing: Standing) -> None:
        if standing == self.standing:  # rebuilding would take the focus away
            return
        if not self.standing or standing.costs != self.standing.costs:
            for name, value in standing.costs:
                self.fields[name].setText(words.number(float(value), 2, grouped=False))
        self.standing = standing
        self.chosen.setText(words.chosen(standing.choice))
        self.off.setVisible(self._admin and bool(standing.choice and standing.choice.point))
        self._history.setText(levels.earlier(standing.history, words.chosen))
        self.stale.hide()
        if standing.stale:
            self.stale.tell("warning", words.stale(standing.stale))
        self.source.setVisible(bool(standing.evidence))
        if standing.evidence:
            self._show_evidence(standing, standing.evidence)

    def _show_evidence(self, standing: Standing, evidence: Evidence) -> None:
        measured = evidence.measured
        self.source.setText(words.source(evidence))
        self.by_hand.setText(words.by_hand(evidence))
        self.advice.hide()
        if not evidence.recommended:
            self.advice.tell("warning", words.no_recommendation(evidence))
        levels.draw(self.chart, measured)
        clear(self._levels)
        self.buttons = {}
        for level, point in measured.levels.items():
            lead = words.reach(point) + (f". {tr('Recommended')}" if level == evidence.recommended else "")
            texts = lead, words.errors(point), words.cost(evidence.by_level[level], evidence.currency)
            act = partial(self._change, partial(self._calibrating.choose, level=level, seen=point.threshold))
            made, use = levels.level_card(measured, level, standing.choice, texts, act, stale=bool(standing.stale))
            use.setVisible(self._admin)
            self.buttons[level] = use
            self._levels.addWidget(made, 1)
        self._figures.show()

    def _save_costs(self) -> None:
        typed = {name: each.text() for name, each in self.fields.items()}
        self._change(lambda by: self._calibrating.set_costs(by, Costs().typed(typed)))

    def _calibrate(self, answers: dict[str, Answers] | None = None) -> None:
        payments, invoices, by = self.payments.path(), self.invoices.path(), self._session.person
        if not (payments and invoices):
            self.notice.tell("error", tr("Choose both files: the past payments and their invoices."))
            return
        self._body.setEnabled(False)
        self.notice.tell("plain", tr("Measuring…"))
        given = answers or {}

        def work() -> list[str]:
            history = self._calibrating.read_files(by, payments, invoices, "", given)
            self._calibrating.calibrate_on(by, history.payments, history.invoices)
            return [f"{file}: {tables.in_short(coverage)}" for file, coverage in history.coverage]

        def done(told: list[str]) -> None:
            self._changed(told)
            self.notice.tell("info", "\n".join(told))

        def failed(error: Exception) -> None:
            self._failed(error)
            if isinstance(error, QuestionError):
                file = str(error.values["file"])
                earlier = given.get(file, NO_ANSWERS)
                TableDialog(self, file, earlier, error, lambda said: self._calibrate(given | {file: said})).open()

        self._session.tasks.model(self, work, done, failed)

    def _change(self, call: Callable[[Person], object]) -> None:
        self._session.ask(self, call, self._changed, self._failed)

    def _changed(self, _: object) -> None:
        self._body.setEnabled(True)
        self.notice.hide()
        self.refresh()
        self._session.changed.emit()

    def _failed(self, error: Exception) -> None:
        self._body.setEnabled(True)
        self.notice.fail(error)
        self.refresh()
