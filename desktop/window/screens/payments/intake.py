"""Statements, invoices and bills on their way in: chosen or dropped, previewed, then imported."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QWidget

from desktop.window.screens.payments import previews
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, choice, column, frame, label, refill, row, shortcut
from desktop.window.widgets.currency import file_currency, with_currency
from desktop.window.widgets.forms import FileDialog
from desktop.window.widgets.grid import Grid
from desktop.window.widgets.saving import Drops
from desktop.window.widgets.table_form import TableForm, question
from desktop.wording import N_, bank, imports, postings, tables, tr, translate_message
from engine.api import payments
from engine.api.bank import Source
from engine.api.payments import Added, ImportResult, InvoiceList, StatementPreview
from engine.api.tables import NO_ANSWERS, Answers, Coverage, QuestionError

MOST_BANKS = 4  # a file's further accounts are said on the Bank tab
KINDS = {
    "statement": N_("A bank statement"),
    "invoice": N_("Our invoices to customers"),
    "bill": N_("Vendors' bills to us"),
}


class ImportDialog(FileDialog):
    """With no `kind`, the file's content suggests one."""

    imported = Signal(str)

    def __init__(self, parent: QWidget, session: Session, path: Path, kind: str) -> None:
        super().__init__(parent, session, tr("Import a file"))
        self._path = path
        self._answers = self._read_with = NO_ANSWERS
        self._coverage: Coverage | None = None  # as the file was last read, with `_read_with`
        self._again: list[str] = []
        self._said: dict[str, str] = {}
        self.banks: list[QComboBox] = []
        self._banks = column()
        self.shown: previews.Shown | None = None
        self.form: TableForm | None = None
        self.kind = choice(tr("What the file holds"), {key: tr(words) for key, words in KINDS.items()})
        self.kind.setPlaceholderText(tr("What the file holds"))
        self.kind.setCurrentIndex(self.kind.findData(kind))
        self.kind.currentIndexChanged.connect(self._kind_changed)
        self.currency, currency = file_currency()
        self.currency.textEdited.connect(self._currency_typed)
        self.summary, self.account, self.grid = label(role="muted"), label(role="muted"), Grid(tr("Preview"), ())
        self.anyway = QCheckBox(tr("Lines may be missing or wrong. Import this statement anyway"))
        self.anyway.toggled.connect(self.arm)
        self.skip = QCheckBox(tr("Leave out the lines that may repeat earlier payments"))
        self.skip.clicked.connect(self._read)
        self.again = button(tr("This line is a second payment"), self._keep_line)
        self.grid.picked.connect(self.arm)
        self.remap, self.cancel = button(tr("Columns and rows…"), self._remap), button(tr("Cancel"), self.reject)
        self.confirm = button(tr("Import"), self._confirm, "primary")
        head, self._body = row(label(path.name, "title"), self.kind, wide_first=True), column(self.grid)
        foot = row(self.remap, self.again, STRETCH, label("Ctrl+Enter", "small"), self.cancel, self.confirm)
        parts = (
            head,
            self.summary,
            self.notice,
            currency,
            self._banks,
            self._body,
            self.account,
            self.skip,
            self.anyway,
        )
        self.setLayout(column(*parts, foot, gap=10, margin=18, grow=self._body))
        self.resize(980, 620)
        shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self.confirm.click)
        if kind:
            self._read()
        else:
            self.work(payments.guess_kind(path), lambda guess: self._guessed(*guess))

    def arm(self) -> None:
        shown, idle, agreed = self.shown, not self.busy, self.anyway.isChecked()
        ready = shown and shown.adds and (agreed or not shown.warning)
        self.confirm.setText(tr("Show the preview") if self.form else tr("Import"))
        self.confirm.setEnabled(bool(idle and (self.form.is_complete if self.form else ready)))
        self.anyway.setVisible(bool(shown and shown.warning and shown.adds))
        self.skip.setVisible(bool(shown and (shown.similar or self.skip.isChecked())))
        line = self.grid.chosen
        self.again.setVisible(isinstance(line, previews.PreviewLine) and not line.new and not self.skip.isChecked())
        self.remap.setText(tr("Columns and rows…") if self._coverage else tr("Text encoding…"))
        self.remap.setVisible(not self.form and self.kind.currentIndex() >= 0)
        for part in (self.summary, self.grid, self.account):
            part.setVisible(not self.form)
        self.cancel.setEnabled(not self.sending)
        for each in (self.kind, self.remap, self.skip, self.again, *self.banks):
            each.setEnabled(idle)
        self.currency.setReadOnly(not idle)

    def _guessed(self, kind: str | None, preview: StatementPreview | InvoiceList | None) -> None:
        with QSignalBlocker(self.kind):
            self.kind.setCurrentIndex(self.kind.findData(kind))
        if preview:
            self._show(preview)
        elif kind:
            self._read()
        else:
            unsure = tr("This could be a statement or a list of invoices. Choose above which it is.")
            self.notice.tell("warning", unsure)
            self.kind.setFocus()

    def _kind_changed(self) -> None:
        self._answers = self._read_with = Answers(encoding=self._answers.encoding)
        self._coverage = None
        self._read()

    def _currency_typed(self, code: str) -> None:
        if len(code) in (0, 3):
            self._read()
        else:
            self._forget()
            self.arm()

    def _forget(self) -> None:
        self.shown, self.banks = None, []
        refill(self._banks, ())
        self.summary.clear()
        self.account.clear()
        self.anyway.setChecked(False)
        self.grid.show_rows((), columns=())
        if self.form:
            self.form.hide()
            self.form.deleteLater()
            self.form = None

    def _read(self) -> None:
        self._forget()
        kind, path, answers, currency = self.kind.currentData(), self._path, self._answers, self.currency.text()
        if kind == "statement":
            again, skip = self._again, self.skip.isChecked()
            read = payments.preview_statement(
                path, answers, currency, again=again, skip_similar=skip, accounts=self._said
            )
            self.work(read, self._show)
        else:
            self.work(payments.preview_invoices(path, kind, currency, answers), self._show)

    def _keep_line(self) -> None:
        self._again.append(self.grid.chosen.like)
        self._read()

    def _show(self, read: StatementPreview | InvoiceList) -> None:
        kind = self.kind.currentData()
        shown = previews.invoices(read, kind) if isinstance(read, InvoiceList) else previews.statement(read)
        self.shown, self._coverage, self._read_with = shown, shown.coverage, self._answers
        self.grid.show_rows(shown.rows, columns=shown.columns)
        self.summary.setText(shown.summary)
        self.account.setText(tables.in_short(shown.coverage) if shown.coverage else "")
        notes = list(map(translate_message, shown.notes))
        if shown.warning:
            self.notice.tell("warning", "\n".join([shown.warning, *notes]), title=tr("The balances do not add up"))
        elif words := "\n".join(notes if shown.adds else [tr("There is nothing new to import."), *notes]):
            self.notice.tell("info", words)
        if isinstance(read, StatementPreview) and len(read.accounts) > 1:
            refill(self._banks, [self._bank(read, each) for each in read.sources[:MOST_BANKS]])

    def _bank(self, read: StatementPreview, source: Source) -> QWidget:
        def chosen() -> None:
            self._said = self._said | {source.label: box.currentData()}
            self._read()

        name = tr("Bank account of {source}", source=bank.source(source))
        self.banks.append(box := choice(name, read.accounts))
        box.setPlaceholderText(tr("Choose it now, or later under Books → Bank"))
        box.setCurrentIndex(box.findData(source.account))
        box.currentIndexChanged.connect(chosen)
        return frame(row(label(name, wrap=False), box, shares=(0, 1)))

    def failed(self, error: Exception) -> None:
        if isinstance(error, QuestionError):
            self._coverage, self._read_with = error.coverage, self._answers
            self._remap(error)
            self.notice.tell("warning", question(error))
        else:
            self.notice.fail(error)

    def _remap(self, asked: QuestionError | None = None) -> None:
        self._forget()
        self.notice.hide()
        self.form = TableForm(self._read_with, self._coverage, asked)
        self.form.changed.connect(self.arm)
        self._body.addWidget(self.form)
        self.setTabOrder(self.kind, self.form)
        self.arm()
        self.form.setFocus()

    def _confirm(self) -> None:
        if self.form:
            self._answers, self._again, self._said = self.form.answers(), [], {}
            self._read()
        elif self.shown:
            self.sending, read = True, self.shown.preview
            if isinstance(read, InvoiceList):
                self.work(payments.import_invoices(read.id), partial(self._booked, read), tr("Importing…"))
            else:
                self.work(payments.import_statement(read.id, self.anyway.isChecked()), self._taken, tr("Importing…"))

    def _booked(self, read: InvoiceList, added: Added) -> None:
        self.imported.emit(postings.added(replace(added, notes=added.notes[len(read.notes) :])))  # the rest were shown
        self.accept()

    def _taken(self, taken: ImportResult) -> None:
        told = tr("{count} line imported.", "{count} lines imported.", count=taken.new)
        self.imported.emit(" ".join(filter(None, (told, bank.paired(taken.paired), imports.numbered(taken.number)))))
        self.accept()


class Intake(QObject):
    """Takes files one after another, each in its own dialog. It makes `screen` accept dropped ones."""

    imported = Signal(str)

    def __init__(self, screen: QWidget, session: Session) -> None:
        super().__init__(screen)
        self._screen, self._session = screen, session
        self._folder = session.demo.home / payments.SAMPLE_FILES if session.demo else None
        self._waiting: list[tuple[Path, str]] = []
        self._open = False
        if session.may(payments.guess_kind):
            Drops(screen, self.take)

    def pick_statement(self) -> None:
        self._pick("statement", tr("Import a statement…"))

    def pick_invoices(self) -> None:
        self._pick("invoice", tr("Import invoices…"))

    def take(self, paths: list[Path], kind: str = "") -> None:
        def queue() -> None:
            self._waiting += [(path, kind) for path in paths]
            if not self._open:
                self._next()

        if paths:
            with_currency(self._screen, self._session, queue)

    def _pick(self, kind: str, title: str) -> None:
        """Any file may be chosen: banks agree on no extensions, and the content tells the format."""
        names, _ = QFileDialog.getOpenFileNames(self._screen.window(), title.rstrip("…"), str(self._folder or ""))
        self.take([Path(name) for name in names], kind)

    def _next(self) -> None:
        self._open = bool(self._waiting)
        if self._waiting:
            path, kind = self._waiting.pop(0)
            self._folder, dialog = path.parent, ImportDialog(self._screen, self._session, path, kind)
            dialog.imported.connect(self.imported)
            dialog.finished.connect(self._next)
            dialog.open()
