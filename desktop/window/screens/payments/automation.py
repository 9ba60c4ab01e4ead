"""When payments are matched without a person: the history, the curve, what each level costs, and the admin's choice."""

from functools import partial
from itertools import chain
from typing import Any

from PySide6.QtWidgets import QFrame, QPushButton

from desktop.drawing.charts import LineChart
from desktop.window.session import Screen, Session
from desktop.window.widgets import controls, levels
from desktop.window.widgets.controls import STRETCH, Banner, button, captioned, card, column, field, frame, label, row
from desktop.window.widgets.forms import PathBox
from desktop.window.widgets.table_form import TableDialog
from desktop.wording import calibration, number, tables, tr
from desktop.wording import matches as words
from engine.api import InputError, payments
from engine.api.calls import Request
from engine.api.payments import CalibrationStatus, Costs, Evidence
from engine.api.tables import NO_ANSWERS, Answers, Coverage, QuestionError


class AutomationTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._admin = session, session.may(payments.calibrate)
        self.status: CalibrationStatus | None = None
        self.notice, self.stale, self.advice = Banner(), Banner(), Banner()
        self.chosen, self.source, self._history = label(role="strong"), label(role="muted"), label(role="small")
        self.buttons: dict[str, QPushButton] = {}
        self.off = button(tr("Switch off"), self._switch_off)
        self.chart = LineChart(
            tr("Automatic matches against errors"),
            tr("Payments matched automatically"),
            tr("Wrong matches"),
            y_text=words.fine_percent,
        )
        self._levels = row(gap=12)
        self._curve = card(self.chart, label(levels.legend(), "small"))
        self._costs = self._costs_card()
        top = row(self._curve, self._costs, gap=12, shares=(3, 2))
        now = row(column(self.chosen, self.source, gap=2), self.off, wide_first=True)
        self.kinds = label(role="muted")
        self._figures = frame(column(self._levels, self.kinds, top, gap=12))
        self._progress = self._progress_card()
        self._body = frame(
            column(now, self.advice, self._progress, self._figures, self._files_card(), self._history, gap=12)
        )
        page = column(self.stale, self.notice, self._body, STRETCH, gap=12, margin=20)
        self.setLayout(column(controls.scrolling(page)))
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

    def _progress_card(self) -> QFrame:
        self.goals = [(label(), controls.progress_bar(100)) for _ in range(2)]
        about = tr(
            "Each match that a person confirms, changes or undoes shows how often the first proposal is right."
            " Automatic matches that nobody checked show nothing. An approver signs every posting at any level."
        )
        return card(*chain(*self.goals), label(about, "muted"))

    def _files_card(self) -> QFrame:
        self.payments = PathBox(tr("Past payments"), folder=False, hint="CSV, XLSX")
        self.invoices = PathBox(tr("Invoices of the same period"), folder=False, hint="CSV, XLSX")
        self.start = button(tr("Calibrate"), self._calibrate, "primary")
        about = tr(
            "Calibrating puts the recommended level in force. It needs no file, but gets there sooner with one:"
            " payments that you matched elsewhere, with a column of the invoices that each one paid. They are matched"
            " again and compared with your answers. Nothing is posted, and no payment or invoice is kept."
        )
        files = frame(column(row(captioned(self.payments), captioned(self.invoices), gap=12), row(self.start, STRETCH)))
        note = about if self._admin else tr("An admin calibrates automatic matching and chooses its level.")
        made = card(label(note, "muted"), files)
        files.setVisible(self._admin)
        return made

    def refresh(self) -> None:
        self._session.ask(self, payments.calibration(in_full=True), self._show, self.notice.fail)

    def _show(self, status: CalibrationStatus) -> None:
        if status == self.status:  # rebuilding would take the focus away
            return
        if not self.status or status.costs != self.status.costs:
            for name, value in status.costs:
                self.fields[name].setText(number(float(value), 2, grouped=False))
        self.status = status
        self.chosen.setText(words.chosen(status.choice))
        self.off.setVisible(self._admin and bool(status.choice and status.choice.point))
        self._history.setText(levels.earlier(status.choices, words.chosen))
        self.stale.tell("warning", words.stale(status.stale) if status.stale else "")
        self.kinds.setText(words.kinds(status.choice.point) if status.choice and status.choice.point else "")
        self.kinds.setVisible(bool(self.kinds.text()))
        self._progress.setVisible(any(goal.matches < goal.needed for goal in status.goals))
        for (text, bar), goal in zip(self.goals, status.goals, strict=True):
            text.setText(words.goal(goal))
            text.setVisible(goal.matches < goal.needed)
            bar.setVisible(goal.matches < goal.needed)
            bar.setAccessibleName(text.text())
            bar.setValue(min(100, 100 * goal.matches // goal.needed))
        self.source.setVisible(bool(status.evidence))
        self._figures.setVisible(bool(status.evidence))
        if status.evidence:
            self._show_evidence(status, status.evidence)

    def _show_evidence(self, status: CalibrationStatus, evidence: Evidence) -> None:
        measured = evidence.measured
        self.source.setText(words.source(evidence))
        self.by_hand.setText(words.by_hand(evidence))
        if status.supported and self._admin:
            text = tr("The level “{level}” is now supported.", level=calibration.level(status.supported))
            take = payments.choose_level(status.supported, measured.levels[status.supported].threshold)
            self.advice.tell("good", text, button(tr("Put it in force"), partial(self._change, take), "primary"))
        else:
            self.advice.tell("plain", "" if evidence.recommended else words.no_recommendation(evidence))
        levels.draw(self.chart, measured)
        controls.clear(self._levels)
        self.buttons = {}
        for level, point in measured.levels.items():
            lead = words.reach(point) + (f". {tr('Recommended')}" if level == evidence.recommended else "")
            texts = lead, words.errors(point), words.cost(evidence.by_level[level], evidence.currency)
            act = partial(self._change, payments.choose_level(level, point.threshold))
            made, use = levels.level_card(measured, level, status.choice, texts, act, stale=bool(status.stale))
            use.setVisible(self._admin)
            self.buttons[level] = use
            self._levels.addWidget(made, 1)

    def _switch_off(self) -> None:
        if self.status and self.status.choice:
            self._change(payments.switch_off(self.status.choice.version))

    def _save_costs(self) -> None:
        try:
            typed = Costs().typed({name: each.text() for name, each in self.fields.items()})
        except InputError as error:
            self.notice.fail(error)
        else:
            self._change(payments.set_costs(typed, self.status.costs if self.status else None))

    def _calibrate(self, answers: dict[str, Answers] | None = None) -> None:
        past, invoices, given, told = self.payments.path(), self.invoices.path(), answers or {}, []
        if bool(past) != bool(invoices):
            self.notice.tell("error", tr("Choose both files: the past payments and their invoices."))
            return
        self._body.setEnabled(False)
        self.notice.tell("plain", tr("Measuring…"))

        def read(coverage: Coverage, file: str) -> None:
            told.append(f"{file}: {tables.in_short(coverage)}")

        def done(_: Evidence) -> None:
            self._body.setEnabled(True)
            self.notice.tell("info", "\n".join(told))

        def failed(error: Exception) -> None:
            self._failed(error)
            if isinstance(error, QuestionError):
                file = str(error.values["file"])
                earlier = given.get(file, NO_ANSWERS)
                TableDialog(self, file, earlier, error, lambda said: self._calibrate(given | {file: said})).open()

        call = payments.calibrate(past, invoices, answers=given) if past and invoices else payments.calibrate_here()
        self._session.ask(self, call, done, failed, read)

    def _change(self, call: Request[Any]) -> None:
        self._session.ask(self, call, lambda _: self.notice.hide(), self._failed)

    def _failed(self, error: Exception) -> None:
        self._body.setEnabled(True)
        self.notice.fail(error)
        self.refresh()
