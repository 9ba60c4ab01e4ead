"""Import and export of the unpublished version."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog

from desktop.window.screens.knowledge.page import KnowledgePage
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, card, label, row
from desktop.window.widgets.saving import save_path
from desktop.window.widgets.table_form import TableDialog
from desktop.wording import tables, tr
from engine.api import knowledge, now
from engine.api.tables import NO_ANSWERS, Answers, Coverage, QuestionError


class FilesTab(KnowledgePage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.replace = QCheckBox(tr("Also remove the entries that the file lacks"))
        taking = tr(
            "A spreadsheet needs the columns question and answer. An entry with a known id replaces that entry, "
            "unpublished edits included. Customers see nothing until you publish."
        )
        giving = tr("The whole knowledge base with your unpublished edits. Either form can be imported again.")
        sheet, folder = tr("Import a spreadsheet…"), tr("Import an llms.txt folder…")
        ins = row(button(sheet, self._ask_sheet), button(folder, self._ask_folder), STRETCH)
        sheet, folder = tr("Export a spreadsheet…"), tr("Export an llms.txt folder…")
        outs = row(button(sheet, self._give_sheet), button(folder, self._give_folder), STRETCH)
        bring = card(label(tr("Bring entries in"), "strong"), label(taking), self.replace, ins)
        self.lay_out(bring, card(label(tr("Take entries out"), "strong"), label(giving), outs))

    def take_in(self, path: Path, answers: Answers = NO_ANSWERS) -> None:
        def ask(shown: Coverage | QuestionError | None) -> None:
            TableDialog(self, path.name, answers, shown, partial(self.take_in, path)).open()

        request = knowledge.take_in(path, answers, replace=self.replace.isChecked())
        self.runner.start(request, partial(self._taken, ask), ask)

    def export(self, path: Path) -> None:
        self.runner.start(
            knowledge.export(path), lambda _: self.notice.tell("good", tr("Written to {path}.", path=path))
        )

    def _taken(self, ask: Callable[[Coverage], None], done: knowledge.Imported) -> None:
        self.replace.setChecked(False)  # left ticked, it would remove these entries at the next import
        text = tr("{count} entry was read.", "{count} entries were read.", count=done.entries)
        text += " " + tr("{count} differs from the published.", "{count} differ from the published.", count=done.edited)
        if done.removed:
            text += " " + tr("{count} entry will be removed.", "{count} entries will be removed.", count=done.removed)
        if done.remote:
            text += " " + tr("{count} web link was left out.", "{count} web links were left out.", count=done.remote)
        buttons = [self.to_review()]
        if coverage := done.coverage:
            text += "\n" + tables.in_short(coverage)
            buttons.insert(0, button(tr("Columns and rows…"), partial(ask, coverage)))
        self.notice.tell("good", text, *buttons)

    def _ask_sheet(self) -> None:
        kinds = "XLSX, CSV (*.xlsx *.csv *.tsv *.txt)"
        if name := QFileDialog.getOpenFileName(self, tr("Bring entries in"), "", kinds)[0]:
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
