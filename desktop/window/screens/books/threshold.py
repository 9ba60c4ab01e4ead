"""The materiality threshold: everyone reads it, and an admin sets it."""

from PySide6.QtWidgets import QFrame

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, column, label, row
from desktop.window.widgets.forms import amount_field, typed
from desktop.wording import figure, findings, tr
from engine.api import InputError, books


class Threshold(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._session = session
        self._held: books.Materiality | None = None
        self.problem, self.words = Banner(), label(role="muted")
        self.amount = amount_field(tr("Materiality threshold"))
        self.amount.setPlaceholderText(tr("Follow income"))
        self.amount.returnPressed.connect(self._save)
        line = row(self.words, self.amount, save := button(tr("Set the threshold"), self._save), wide_first=True)
        self.setLayout(column(self.problem, line, margin=10))
        for control in (self.amount, save):
            control.setVisible(session.may(books.set_materiality))
        self.hide()

    def refresh(self) -> None:
        self._session.ask(self, books.materiality(), self._show, self._session.failed.emit)

    def _show(self, found: books.Materiality) -> None:
        self._held = found
        self.setVisible(bool(found.currency))
        if not found.currency:
            return
        self.words.setText(findings.threshold(found))
        if not self.amount.isModified():
            self.amount.setText(figure(found.amount, found.currency, grouped=False) if found.chosen else "")

    def _save(self) -> None:
        assert self._held
        try:
            amount = typed(self.amount, self._held.currency) if self.amount.text().strip() else None
        except InputError as error:
            self.problem.fail(error)
        else:
            self._session.ask(self, books.set_materiality(amount, self._held), self._saved, self.problem.fail)

    def _saved(self, found: books.Materiality) -> None:
        self.problem.hide()
        self.amount.setModified(False)
        self._show(found)
        self._session.send(books.start_review())
