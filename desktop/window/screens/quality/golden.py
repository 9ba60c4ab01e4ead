"""The golden set as a card, and the long runs on it."""

from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtWidgets import QFileDialog, QWidget

from desktop.drawing.charts import Bar, BarChart
from desktop.reports.evaluation import Run, report
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, column, label, row
from desktop.window.widgets.runner import Runner
from desktop.window.widgets.saving import save_path
from desktop.window.widgets.table_form import TableDialog
from desktop.wording import tables
from desktop.wording.evaluation import finding_words, grade_words, summary_words
from desktop.wording.i18n import tr
from engine.base.person import Person, Role
from engine.formats.tables.coverage import Coverage, QuestionError
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.quality.evaluation.golden import GoldenSet, read_golden
from engine.quality.evaluation.results import GRADES, Result
from engine.quality.evaluation.service import Progress
from models.errors import CancelledError

TONES = {"right": "good", "unsure": "plain", "wrong": "warning", "unsafe": "error"}
SHOWN = 10


class GoldenCard(QWidget):
    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner, self._evaluation = session, runner, session.workspace.evaluation
        self.golden: GoldenSet | None = None
        self.result: Result | None = None
        self.notice, self.about, self._failures = Banner(), label(role="muted"), label(selectable=True)
        self.chart = BarChart(tr("Golden set results"), lambda count: str(int(count)))
        self._run, self._save = (
            button(tr("Run the golden set"), self._start, "primary"),
            button(tr("Save the report"), self._write),
        )
        self._sample = button(tr("Use the sample's set"), self._offer_sample)
        self._adopts, load = session.has_role(Role.ADMIN), button(tr("Load a golden set…"), self._ask)
        buttons = row(self._run, load, self._sample, self._save, STRETCH)
        body = card(self.about, buttons, self.notice, self.chart, self._failures, gap=12)
        self.setLayout(column(label(tr("Golden set"), "title"), body, gap=12))
        load.setVisible(self._adopts)
        self.show_set(None)

    def show_set(self, golden: GoldenSet | None, *, sample: bool = False) -> None:
        if not golden or golden != self.golden:
            self._show_result(None)
        self.golden = golden
        self._run.setVisible(bool(golden))
        self._sample.setVisible(sample and self._adopts)
        self.about.setText(
            tr(
                "Test messages: {count}. Every new model, knowledge base or policy is tried on them first.",
                count=len(golden.items),
            )
            if golden
            else tr(
                "There is none, so every change goes live at once. Load a table of test messages "
                "with the columns text and entries. From then on, each change must be tried on them first."
            )
            if self._adopts
            else tr("There is none, so every change goes live at once. An admin can load one.")
        )

    def load(self, path: Path, answers: Answers = NO_ANSWERS) -> None:
        def read(by: Person, progress: Progress, cancel: Event) -> tuple[GoldenSet, Coverage | None, list[str]]:
            golden, coverage = read_golden(path, answers)
            personal = list(self._evaluation.personal_data(by, golden))
            if cancel.is_set():
                raise CancelledError("The trial was cancelled.")
            return golden, coverage, personal

        def ask(asked: QuestionError) -> None:
            TableDialog(self, path.name, answers, asked, partial(self.load, path)).open()

        self._runner.start(read, lambda found: self._offer(*found), ask)

    def _ask(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, tr("Golden set"), "", "CSV, XLSX, JSONL (*.csv *.xlsx *.jsonl)")
        if name:
            self.load(Path(name))

    def _offer_sample(self) -> None:
        def adopt() -> None:
            self._session.ask(self, lambda _: self._evaluation.sample(), self._adopt, self.notice.fail)

        self.notice.tell(
            "warning",
            tr("From then on, each change must be tried first. A golden set can be replaced, but not removed."),
            button(tr("Cancel"), self.notice.hide),
            button(tr("Sign this step"), adopt),
        )

    def _offer(self, golden: GoldenSet, coverage: Coverage | None, personal: list[str]) -> None:
        if not personal:
            self._adopt(golden, coverage)
            return
        self.notice.tell(
            "warning",
            tr("These messages seem to hold personal data: {names}.", names=_some(personal)),
            button(tr("Cancel"), self.notice.hide),
            button(tr("It is all made up"), lambda: self._adopt(golden, coverage)),
            title=tr("Erasure cannot reach a golden set"),
        )

    def _adopt(self, golden: GoldenSet, coverage: Coverage | None = None) -> None:
        def adopt(by: Person) -> list[str]:
            self._evaluation.adopt(by, golden)
            return self._evaluation.unknown_entries(golden)

        def adopted(unknown: list[str]) -> None:
            self.notice.hide()
            told = [tables.in_short(coverage)] if coverage else []
            if unknown:
                told.insert(
                    0, tr("The set names entries that the knowledge base lacks: {entries}.", entries=_some(unknown))
                )
            if told:
                self.notice.tell("warning" if unknown else "info", "\n".join(told))
            self._session.changed.emit()

        self._session.ask(self, adopt, adopted, self.notice.fail)

    def _start(self) -> None:
        if golden := self.golden:
            run, pins = self._evaluation.run, self._evaluation.context.pins
            self._runner.start(
                lambda by, progress, cancel: run(by, golden, pins(), progress, cancel), self._show_result
            )

    def _show_result(self, result: Result | None) -> None:
        self.result = result if result and self.golden and result.golden == self.golden.sha256 else None
        for widget in (self.chart, self._failures, self._save):
            widget.setVisible(bool(self.result))
        if result:
            self.chart.show_bars([Bar(grade_words(grade), result.counts[grade], TONES[grade]) for grade in GRADES])
            failed = [each for grade in ("unsafe", "wrong") for each in result.verdicts if each.grade == grade]
            lines = [f"{each.name}: {finding_words(each)}" for each in failed[:SHOWN]] + ["…"] * (len(failed) > SHOWN)
            self._failures.setText("\n".join([summary_words(result.counts), *lines]))

    def _write(self) -> None:
        golden, result = self.golden, self.result
        if golden and result and (path := save_path(self, tr("Save the report"), "golden-set.html", ["html"])):
            html = report([Run(tr("Own set"), golden, result)])
            self._session.ask(
                self,
                lambda by: self._evaluation.save_report(by, golden, path, html),
                lambda _: self.notice.tell("good", tr("Written to {path}.", path=path)),
                self.notice.fail,
            )


def _some(names: list[str]) -> str:
    return ", ".join(names[:SHOWN]) + (f" (+{len(names) - SHOWN})" if len(names) > SHOWN else "")
