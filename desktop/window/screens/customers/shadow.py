"""The shadow-mode report as a card: choose a folder, watch it being read, see the figures."""

from pathlib import Path
from threading import Event

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QGridLayout, QWidget

from desktop.reports import privacy as pages
from desktop.window.screens.customers.forms import report_path
from desktop.window.session import Session
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    card,
    clear,
    column,
    explain,
    label,
    progress_bar,
    row,
)
from desktop.wording.i18n import tr
from engine.intake.shadow import Survey, survey
from engine.store import exports

SHOWN = 200  # unreadable files


class ShadowCard(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._cancel = session, Event()
        self.result: Survey | None = None
        self.notice, self.bar, self._figures = Banner(), progress_bar(1000), column()
        self._choose = button(tr("Choose a folder"), self._ask)
        self._stop = button(tr("Stop"), self._cancel.set)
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
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose a folder")):
            self._start(Path(folder))

    def _start(self, folder: Path) -> None:
        session, result = self._session, Survey()
        steps = survey(session.workspace.message_reader, session.person, folder, result)

        def advance(done: float) -> None:
            """A message at a time, behind all other model work, so that today's customers never wait for this."""
            self.bar.setValue(int(1000 * done))
            if result.complete or self._cancel.is_set():
                self._show(result)
            else:
                session.tasks.model(self, lambda: next(steps), advance, self._failed, backlog=True)

        self.result = None
        self._cancel.clear()
        clear(self._figures)
        self.notice.hide()
        self._set_busy(True)
        advance(0)

    def _failed(self, error: Exception) -> None:
        self._set_busy(False)
        self.notice.fail(error)

    def _show(self, result: Survey) -> None:
        self.result = result
        self._set_busy(False)
        self.notice.hide()
        if not result.complete:
            self.notice.tell("warning", pages.shadow_stopped())
        self._figures.addWidget(label("\n".join(f"{name}: {value}" for name, value in pages.shadow_totals(result))))
        grid = QGridLayout()
        grid.setColumnStretch(0, 1)
        grid.setHorizontalSpacing(24)
        for line, cells in enumerate(pages.shadow_kinds(result) if result.messages_with else ()):
            for place, cell in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                grid.addWidget(label(cell, "" if line else "heading", wrap=False), line, place, side)
        self._figures.addLayout(grid)
        if result.unreadable:
            lines = [f"{name}: {explain(error)}" for name, error in result.unreadable[:SHOWN]]
            lines += ["…"] * (len(result.unreadable) > SHOWN)
            self._figures.addWidget(label(tr("Files that could not be read"), "heading"))
            self._figures.addWidget(label("\n".join(lines), "small", selectable=True))

    def _write(self) -> None:
        if self.result and (path := report_path(self, "shadow-report.html")):
            html, home = pages.shadow_page(self.result), self._session.workspace.home
            self._session.tasks.quick(
                self,
                lambda: exports.save(path, html, home),
                lambda _: self.notice.tell("good", tr("Written to {path}.", path=path)),
                self.notice.fail,
            )
