"""The Books screen's import, with a preview, and its exports."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QMenu, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, choice, column, frame, label, row, shortcut
from desktop.window.widgets.currency import file_currency, with_currency
from desktop.window.widgets.forms import FileDialog
from desktop.window.widgets.import_changes import ChangesPane
from desktop.window.widgets.saving import Drops, save_path
from desktop.window.widgets.table_form import TableDialog
from desktop.wording import books_files as words
from desktop.wording import import_changes, month_name, tables, tr, translate_message
from engine.api import books
from engine.api.tables import NO_ANSWERS, Answers, Coverage, QuestionError


class ImportDialog(FileDialog):
    imported = Signal(str)

    def __init__(self, parent: QWidget, session: Session, paths: list[Path]) -> None:
        super().__init__(parent, session, tr("Import into the books"))
        self._paths = paths
        self._answers: dict[str, Answers] = {}
        self._asked: QuestionError | None = None
        self.preview: books.ImportPreview | None = None
        kinds = {"": tr("Tell from the content")} | {key: tr(words.KINDS[key]) for key in books.TABLE_KINDS}
        self.kind = choice(tr("What the file holds"), kinds)
        self.kind.currentIndexChanged.connect(self._read)
        self.currency, currency = file_currency()
        self.currency.textEdited.connect(self._read)
        self.pane = ChangesPane()
        self.grid = self.pane.grid
        self.doubts, self.anyway = Banner(), QCheckBox(tr("I have checked this. Import anyway"))
        self.anyway.toggled.connect(self.arm)
        self.cancel, self.confirm = button(tr("Cancel"), self.reject), button(tr("Import"), self._confirm, "primary")
        head = row(label(self.windowTitle(), "title"), self.kind, wide_first=True)
        self._means = label(role="muted")
        self.remap = button(tr("Columns and rows…"), self._remap)
        foot = row(self.remap, self._means, label("Ctrl+Enter", "small"), self.cancel, self.confirm, shares=(0, 1))
        parts = head, self.notice, currency, self.pane, self.doubts, self.anyway, foot
        self.setLayout(column(*parts, gap=10, margin=18, grow=self.pane))
        self.resize(QSize(1080, 660).boundedTo(parent.window().size() - QSize(24, 24)))
        shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self.confirm.click)
        self._read()

    def arm(self) -> None:
        outcome = self.preview.outcome if self.preview else None
        self.anyway.setVisible(bool(outcome and outcome.doubts))
        accepted = outcome and (self.anyway.isChecked() or not outcome.doubts)
        self.confirm.setEnabled(bool(accepted and not self.busy))
        waits = bool(outcome and outcome.waits)
        self.confirm.setText(tr("Send for signature") if waits else tr("Import"))
        signed = tr("Nothing changes until a second person signs. It can then be reversed whole.")
        self._means.setText(signed if waits else tr("All of the files are booked, or none."))
        self.cancel.setEnabled(not self.sending)
        self.kind.setEnabled(not self.busy)
        self.remap.setEnabled(not self.busy and bool(outcome or self._asked or len(self._paths) == 1))
        self.currency.setReadOnly(self.busy)

    def failed(self, error: Exception) -> None:
        self.notice.fail(error)
        if isinstance(error, QuestionError):
            self._asked = error
            self._remap()

    def _remap(self) -> None:
        """About the file that asked, else the one chosen in the list."""
        shown: Coverage | QuestionError | None = self._asked
        file = str(self._asked.values["file"]) if self._asked else self._paths[0].name
        if self.preview:
            outcome = self.preview.outcome
            at = max(self.grid.currentIndex().row(), 0) if self.pane.key == "files" else 0
            file, shown = outcome.files[at].file, outcome.coverage[at]
        TableDialog(self, file, self._answers.get(file, NO_ANSWERS), shown, partial(self._answered, file)).open()

    def _answered(self, file: str, answers: Answers) -> None:
        self._answers = self._answers | {file: answers}
        self._read()

    def _read(self) -> None:
        self.preview = self._asked = None
        self.pane.show_changes(None)
        self.doubts.hide()
        self.anyway.setChecked(False)
        self.arm()
        kind, currency = self.kind.currentData() or None, self.currency.text()
        if len(currency) in (0, 3):
            request = books.preview_import(self._paths, kind, currency, self._answers)
            self.work(request, self._show)

    def _show(self, preview: books.ImportPreview) -> None:
        self.preview, outcome = preview, preview.outcome
        self.pane.show_changes(outcome.changes, words.files_table(outcome))
        told = [] if outcome.new or outcome.waits else [tr("There is nothing new to import.")]
        for tally, coverage in zip(outcome.files, outcome.coverage, strict=True):
            if coverage:
                told.append(f"{tally.file}: {tables.in_short(coverage)}")
        self.notice.tell("info", "\n".join(told + words.notes(outcome)))
        warnings = import_changes.warnings(outcome.changes) if outcome.changes else ()
        self.doubts.tell("warning", "\n".join([*warnings, *map(translate_message, outcome.doubts)]))

    def _confirm(self) -> None:
        if preview := self.preview:
            self.sending, anyway = True, self.anyway.isChecked()
            self.work(books.commit_import(preview, anyway=anyway), self._taken, tr("Importing…"))

    def _taken(self, outcome: books.ImportOutcome) -> None:
        self.accept()
        if outcome.batch:
            self._session.wanted.emit("payments", f"posting/{outcome.batch}")
        else:
            self.imported.emit(words.imported(outcome))


class ExportDialog(FileDialog):
    def __init__(self, parent: QWidget, session: Session, form: books.ExportForm) -> None:
        quickbooks = form == "quickbooks"
        title = tr("Signed adjustments for QuickBooks") if quickbooks else tr("The whole ledger as Beancount")
        super().__init__(parent, session, title)
        self._form = form
        self.month = choice(tr("Month"), {"": tr("All months")})
        self.day_first = QCheckBox(tr("Write the day first: 31/03/2026"))
        self.cancel, self.save = button(tr("Close"), self.reject), button(tr("Save…"), self._pick, "primary")
        about = label(tr("The file is not encrypted, and holds names and amounts."), "muted")
        choices = frame(row(self.month, self.day_first, STRETCH))
        foot = row(STRETCH, self.cancel, self.save)
        self.setLayout(column(label(title, "title"), about, choices, self.notice, STRETCH, foot, gap=10, margin=18))
        choices.setVisible(quickbooks)
        self.resize(620, 220)
        if quickbooks:
            session.ask(self, books.adjusted_months(), self._offer, self.failed)

    def arm(self) -> None:
        for each in (self.save, self.cancel):
            each.setEnabled(not self.busy)

    def write(self, path: Path) -> None:
        request = books.export(self._form, path, self.month.currentData() or None, self.day_first.isChecked())
        self.sending = True
        self.work(request, lambda written: self.notice.tell("good", words.exported(written)), tr("Saving…"))

    def _offer(self, months: list[date]) -> None:
        for month in months:
            self.month.addItem(month_name(month), month)
        self.month.setCurrentIndex(min(1, len(months)))

    def _pick(self) -> None:
        name = "adjustments.csv" if self._form == "quickbooks" else "books.beancount"
        if path := save_path(self, self.windowTitle(), name):
            self.write(path)


class FileButtons(QWidget):
    imported = Signal(str)

    def __init__(self, screen: QWidget, session: Session) -> None:
        super().__init__()
        self._session = session
        self.bring, self.send = button(tr("Import…"), self.pick), button(tr("Export"), lambda: None)
        menu = QMenu(self.send)
        menu.addAction(tr("Signed adjustments for QuickBooks") + "…", partial(self.export, "quickbooks"))
        menu.addAction(tr("The whole ledger as Beancount") + "…", partial(self.export, "beancount"))
        self.send.setMenu(menu)
        self.setLayout(row(self.bring, self.send))
        self.bring.setVisible(session.may(books.preview_import))
        if session.may(books.preview_import):
            Drops(screen, self.take)

    def pick(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self.window(), tr("Import into the books"))
        self.take([Path(name) for name in names])

    def take(self, paths: list[Path]) -> None:
        def show() -> None:
            dialog = ImportDialog(self, self._session, paths)
            dialog.imported.connect(self.imported)
            dialog.open()

        if paths:
            with_currency(self, self._session, show)

    def export(self, form: books.ExportForm) -> None:
        ExportDialog(self, self._session, form).open()
