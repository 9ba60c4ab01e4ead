"""The golden set as a card, and the long runs on it."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from desktop.drawing.charts import Bar, BarChart
from desktop.reports.evaluation import Run, report
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, column, label, row
from desktop.window.widgets.runner import Runner
from desktop.window.widgets.saving import save_path
from desktop.window.widgets.table_form import TableDialog
from desktop.wording import evaluation as words
from desktop.wording import tables, tr
from engine.api import quality
from engine.api.calls import Request
from engine.api.quality import GRADES, GoldenSet, Preview, Result
from engine.api.tables import NO_ANSWERS, Answers, QuestionError

TONES = {"right": "good", "unsure": "plain", "wrong": "warning", "unsafe": "error"}
SHOWN = 10


class GoldenCard(QWidget):
    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self.golden: GoldenSet | None = None
        self.result: Result | None = None
        self.notice, self.about, self._failures = Banner(), label(role="muted"), label(selectable=True)
        self.chart = BarChart(tr("Golden set results"), lambda count: str(int(count)))
        self._run = button(tr("Run the golden set"), self._start, "primary")
        self._save = button(tr("Save the report"), self._write)
        self._sample = button(tr("Use the sample's set"), self._offer_sample)
        self._adopts, load = session.may(quality.adopt_file), button(tr("Load a golden set…"), self._ask)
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
        if golden:
            about = tr("Every new model, knowledge base or policy is tried on them first.")
            self.about.setText(f"{words.size(golden)}. {about}")
        elif self._adopts:
            about = tr(
                "There is none, so every change goes live at once. Load a table of test messages "
                "with the columns text and entries. From then on, each change must be tried on them first."
            )
            self.about.setText(about)
        else:
            self.about.setText(tr("There is none, so every change goes live at once. An admin can load one."))

    def load(self, path: Path, answers: Answers = NO_ANSWERS) -> None:
        def offer(found: Preview) -> None:
            adopt = quality.adopt_file(path, answers, found.golden.sha256, invented=bool(found.personal))
            if found.personal:
                yes, title = tr("It is all made up"), tr("Erasure cannot reach a golden set")
                self.notice.confirm(words.personal(found), yes, partial(self._adopt, adopt), title)
            else:
                self._adopt(adopt)

        def ask(asked: QuestionError) -> None:
            TableDialog(self, path.name, answers, asked, partial(self.load, path)).open()

        self._runner.start(quality.preview_set(path, answers), offer, ask)

    def _ask(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, tr("Golden set"), "", "CSV, XLSX, JSONL (*.csv *.xlsx *.jsonl)")
        if name:
            self.load(Path(name))

    def _offer_sample(self) -> None:
        text = tr("From then on, each change must be tried first. A golden set can be replaced, but not removed.")
        self.notice.confirm(text, tr("Sign this step"), partial(self._adopt, quality.adopt_sample()))

    def _adopt(self, request: Request[Preview]) -> None:
        def adopted(found: Preview) -> None:
            told = [words.unknown(found)] if found.unknown else []
            told += [tables.in_short(found.coverage)] if found.coverage else []
            self.notice.tell("warning" if found.unknown else "info", "\n".join(told))

        self._session.ask(self, request, adopted, self.notice.fail)

    def _start(self) -> None:
        if self.golden:
            self._runner.start(quality.try_set(self.golden), self._show_result)

    def _show_result(self, result: Result | None) -> None:
        self.result = result if result and self.golden and result.golden == self.golden.sha256 else None
        for widget in (self.chart, self._failures, self._save):
            widget.setVisible(bool(self.result))
        if result:
            self.chart.show_bars(
                [Bar(words.grade_words(grade), result.counts[grade], TONES[grade]) for grade in GRADES]
            )
            failed = result.failures
            lines = [f"{each.name}: {words.finding_words(each)}" for each in failed[:SHOWN]]
            lines += ["…"] * (len(failed) > SHOWN)
            self._failures.setText("\n".join([words.summary_words(result.counts), *lines]))

    def _write(self) -> None:
        golden, result = self.golden, self.result
        if golden and result and (path := save_path(self, tr("Save the report"), "golden-set.html", ["html"])):
            save = quality.save_report(golden, path, report([Run(tr("Own set"), golden, result)]))
            written = tr("Written to {path}.", path=path)
            self._session.ask(self, save, lambda _: self.notice.tell("good", written), self.notice.fail)
