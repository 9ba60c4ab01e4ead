"""The shadow-mode report as a card: choose a folder, watch it being read, see the figures."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from desktop.reports.privacy import shadow_page
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, clear, column, label, row, table
from desktop.window.widgets.runner import Runner
from desktop.window.widgets.saving import save_path
from desktop.wording import N_, tr, translate_message
from desktop.wording import customers as words
from engine.api import customers
from engine.api.customers import Survey

SHOWN = 200  # unreadable files


class ShadowCard(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.notice, self._figures = session, Banner(), column()
        self._runner = Runner(session, self.notice)
        self._runner.counting = N_("Read so far: {done}%")
        about = tr("See which kinds of personal data your past messages hold, and how often. Nothing is stored.")
        top = label(tr("Personal data in past messages"), "strong"), label(about, "muted")
        choose = row(button(tr("Choose a folder"), self._ask), STRETCH)
        self.setLayout(column(card(*top, choose, self._runner, self.notice, self._figures)))

    def _ask(self) -> None:
        if not self._runner.busy and (folder := QFileDialog.getExistingDirectory(self, tr("Choose a folder"))):
            clear(self._figures)
            self._runner.start(customers.survey(Path(folder)), self._show)

    def _show(self, result: Survey) -> None:
        self._figures.addLayout(row(button(tr("Save the report"), lambda: self._write(result)), STRETCH))
        if not result.complete:
            self.notice.tell("warning", words.shadow_stopped())
        self._figures.addWidget(label("\n".join(f"{name}: {value}" for name, value in words.shadow_totals(result))))
        if result.messages_with:
            self._figures.addLayout(table(words.shadow_kinds(result)))
        if result.unreadable:
            lines = [f"{name}: {translate_message(error)}" for name, error in result.unreadable[:SHOWN]]
            lines += ["…"] * (len(result.unreadable) > SHOWN)
            self._figures.addWidget(label(tr("Files that could not be read"), "heading"))
            self._figures.addWidget(label("\n".join(lines), "small", selectable=True))

    def _write(self, result: Survey) -> None:
        if path := save_path(self, tr("Save the report"), "shadow-report.html", ["html"]):
            save, done = customers.save_survey(path, shadow_page(result)), tr("Written to {path}.", path=path)
            self._session.ask(self, save, lambda _: self.notice.tell("good", done), self.notice.fail)
