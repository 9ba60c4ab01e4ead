"""Import and export of the unpublished version."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog

from desktop.window.screens.knowledge.page import Page
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, card, label, row
from desktop.window.widgets.saving import save_path
from desktop.window.widgets.table_form import TableDialog
from desktop.wording import tables
from desktop.wording.i18n import tr
from engine.base.values import now
from engine.formats.tables.coverage import Coverage, QuestionError
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.quality.authoring.service import Imported


class FilesTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.replace = QCheckBox(tr("Also remove the entries that the file lacks"))
        taking = tr(
            "A spreadsheet needs the columns question and answer. An entry with a known id replaces that entry, "
            "unpublished edits included. Customers see nothing until you publish."
        )
        giving = tr("The whole knowledge base with your unpublished edits. Either form can be imported again.")
        ins = (
            button(tr("Import a spreadsheet…"), self._ask_sheet),
            button(tr("Import an llms.txt folder…"), self._ask_folder),
        )
        outs = (
            button(tr("Export a spreadsheet…"), self._give_sheet),
            button(tr("Export an llms.txt folder…"), self._give_folder),
        )
        self.head.addWidget(
            card(label(tr("Bring entries in"), "strong"), label(taking), self.replace, row(*ins, STRETCH))
        )
        self.head.addWidget(card(label(tr("Take entries out"), "strong"), label(giving), row(*outs, STRETCH)))

    def take_in(self, path: Path, answers: Answers = NO_ANSWERS) -> None:
        replace = self.replace.isChecked()

        def ask(shown: Coverage | QuestionError | None) -> None:
            TableDialog(self, path.name, answers, shown, partial(self.take_in, path)).open()

        self.runner.start(
            lambda by, *_: self.authoring.take_in(by, path, answers, replace=replace), partial(self._taken, ask), ask
        )

    def export(self, path: Path) -> None:
        written = tr("Written to {path}.", path=path)
        self.runner.start(lambda by, *_: self.authoring.export(by, path), lambda _: self.notice.tell("good", written))

    def _taken(self, ask: Callable[[Coverage], None], done: Imported) -> None:
        self.replace.setChecked(False)  # left ticked, it would remove these entries at the next import
        text = tr(
            "Entries read: {count}. Differences from the published: {edited}.", count=done.entries, edited=done.edited
        )
        if done.removed:
            text += " " + tr("Entries to be removed: {count}.", count=done.removed)
        if done.remote:
            text += " " + tr("Web links left out: {count}.", count=done.remote)
        review = button(tr("Review and publish"), lambda: self.session.wanted.emit("knowledge", "publish"))
        buttons = [review]
        if coverage := done.coverage:
            text += "\n" + tables.in_short(coverage)
            buttons.insert(0, button(tr("Columns and rows…"), partial(ask, coverage)))
        self.notice.tell("good", text, *buttons)

    def _ask_sheet(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self, tr("Bring entries in"), "", "XLSX, CSV (*.xlsx *.csv *.tsv *.txt)"
        )[0]:
            self.take_in(Path(name))

    def _ask_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, tr("Choose a folder")):
            self.take_in(Path(name))

    def _give_sheet(self) -> None:
        if path := save_path(self, tr("Take entries out"), "knowledge-base.xlsx", ["xlsx"]):
            self.export(path)

    def _give_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, tr("Choose a folder")):
            self.export(Path(name) / f"knowledge-base-{now().astimezone():%Y-%m-%d-%H%M%S}")
