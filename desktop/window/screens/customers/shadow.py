"""The shadow-mode report as a card: choose a folder, watch it being read, see the figures."""

from pathlib import Path
from threading import Event

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QGridLayout, QWidget

from desktop.reports.privacy import shadow_page
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, clear, column, label, progress_bar, row
from desktop.window.widgets.saving import save_path
from desktop.wording import customers as words
from desktop.wording.i18n import tr, translate_message
from engine.api import customers
from engine.api.customers import Survey

SHOWN = 200  # unreadable files


class ShadowCard(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._cancel = session, Event()
        self.result: Survey | None = None
        self.notice, self.bar, self._figures = Banner(), progress_bar(100), column()
        self._choose = button(tr("Choose a folder"), self._ask)
        self._stop = button(tr("Stop"), lambda: self._cancel.set())
        self._save = button(tr("Save the report"), self._write)
        about = tr("See which kinds of personal data your past messages hold, and how often. Nothing is stored.")
        top = label(tr("Personal data in past messages"), "strong"), label(about, "muted")
        buttons = row(self._choose, self._stop, self._save, STRETCH)
        self.setLayout(column(card(*top, buttons, self.bar, self.notice, self._figures)))
        self._set_busy(False)

    def _set_busy(self, busy: bool) -> None:
        self._choose.setVisible(not busy)
        self._stop.setVisible(busy)
        self.bar.setVisible(busy)
        self._save.setVisible(not busy and self.result is not None)

    def _ask(self) -> None:
        if not (folder := QFileDialog.getExistingDirectory(self, tr("Choose a folder"))):
            return
        self.result, survey = None, customers.survey(Path(folder))
        clear(self._figures)
        self.notice.hide()
        self.bar.setValue(0)
        self._set_busy(True)
        self._cancel = self._session.ask(
            self, survey, self._show, self._failed, lambda done, _: self.bar.setValue(done)
        )
        self.destroyed.connect(self._cancel.set)

    def _failed(self, error: Exception) -> None:
        self._set_busy(False)
        self.notice.fail(error)

    def _show(self, result: Survey) -> None:
        self.result = result
        self._set_busy(False)
        self.notice.hide()
        if not result.complete:
            self.notice.tell("warning", words.shadow_stopped())
        self._figures.addWidget(label("\n".join(f"{name}: {value}" for name, value in words.shadow_totals(result))))
        grid = QGridLayout()
        grid.setColumnStretch(0, 1)
        grid.setHorizontalSpacing(24)
        for line, cells in enumerate(words.shadow_kinds(result) if result.messages_with else ()):
            for place, cell in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                grid.addWidget(label(cell, "" if line else "heading", wrap=False), line, place, side)
        self._figures.addLayout(grid)
        if result.unreadable:
            lines = [f"{name}: {translate_message(error)}" for name, error in result.unreadable[:SHOWN]]
            lines += ["…"] * (len(result.unreadable) > SHOWN)
            self._figures.addWidget(label(tr("Files that could not be read"), "heading"))
            self._figures.addWidget(label("\n".join(lines), "small", selectable=True))

    def _write(self) -> None:
        if self.result and (path := save_path(self, tr("Save the report"), "shadow-report.html", ["html"])):
            save, done = customers.save_survey(path, shadow_page(self.result)), tr("Written to {path}.", path=path)
            self._session.ask(self, save, lambda _: self.notice.tell("good", done), self.notice.fail)
