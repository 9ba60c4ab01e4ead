"""The editors of a manual entry and of opening balances. Each stays open, as typed, until the engine has agreed."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from operator import sub
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QWidget

from desktop.window.screens.books.journal.lines import Lines, Row, Suggestions
from desktop.window.screens.books.journal.parts import narrow
from desktop.window.session import Session
from desktop.window.widgets import controls
from desktop.window.widgets.controls import Item, button, captioned, choice, column, field, frame, label, row
from desktop.window.widgets.forms import FileDialog, typed_day
from desktop.window.widgets.table_form import TableDialog
from desktop.wording import day, figure, money, tables, tr, translate_message
from engine.api import InputError, journal, today, vat
from engine.api.calls import Request
from engine.api.tables import NO_ANSWERS, Answers, QuestionError


class Editor(FileDialog):
    sent = Signal(str, str)  # the batch, and what else to tell

    def __init__(self, parent: QWidget, session: Session, title: str, lines: Lines) -> None:
        super().__init__(parent, session, title)
        self.lines, self.difference, self._edited = lines, label(role="strong", wrap=False), False
        self.cancel = button(tr("Cancel"), self.reject)
        self.confirm = button(tr("Send for signature"), self._send, "primary")
        lines.changed.connect(self._count)
        controls.shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self.confirm.click)

    def hold(self, about: str, *above: Item) -> None:
        keys = label("Ctrl+Enter", "small", wrap=False)
        foot = row(self.difference, controls.STRETCH, keys, self.cancel, self.confirm)
        head = column(label(self.windowTitle(), "title"), label(about, "muted"), gap=2)
        self.setLayout(column(head, *above, self.lines, self.notice, foot, gap=12, margin=18, grow=self.lines))
        self.resize(1080, 600)

    def request(self) -> Request[Any]:
        raise NotImplementedError

    def taken(self, outcome: Any) -> None:
        raise NotImplementedError

    def arm(self) -> None:
        self.confirm.setEnabled(not self.busy)
        self.cancel.setEnabled(not self.sending)

    def reject(self) -> None:
        """Escape is easily pressed once too often, after a list of suggestions."""
        if self._edited or any(box.isModified() for box in self.findChildren(QLineEdit)):
            self.notice.confirm(tr("What you typed will be lost."), tr("Discard it"), super().reject)
        else:
            super().reject()

    def needed_day(self, box: QLineEdit) -> date:
        if not (found := typed_day(box)):
            raise InputError("The date is missing.")
        return found

    def _count(self) -> None:
        self._edited |= self.isVisible()
        self.difference.setText(self.lines.difference())

    def _send(self) -> None:
        try:
            request = self.request()
        except InputError as error:
            self.failed(error)
        else:
            self.sending = True
            self.work(request, self.taken, tr("Working…"))


class EntryEditor(Editor):
    def __init__(self, parent: QWidget, session: Session, choices: journal.Choices) -> None:
        more = {"party": tr("Customer or vendor"), "document": tr("Invoice or bill that it settles")}
        super().__init__(parent, session, tr("A manual journal entry"), Lines(choices.accounts, more))
        self._own = choices.currency
        self._debts = {f"{e.number} · {e.party} · {money(e.open, e.currency)}": e for e in choices.debts}
        self.day, self.memo = (
            narrow(tr("Date"), day(choices.first_open)),
            field(tr("What for"), hint=tr("The approver will read it")),
        )
        self.currency, self.rate = narrow(tr("Currency"), choices.currency, letters=6), narrow(tr("Exchange rate"))
        self._rate = frame(captioned(self.rate))
        self.rate.setPlaceholderText(tr("The day's"))
        self.lines.suggestions["party"] = Suggestions(self, sorted({each.name for each in choices.parties}))
        self.lines.suggestions["document"] = Suggestions(self, list(self._debts))
        self.lines.left.connect(self._follow)
        self.currency.textChanged.connect(self._convert)
        top = row(captioned(self.day), captioned(self.memo), captioned(self.currency), self._rate, shares=(0, 1))
        self.hold(tr("It is posted once a second person has signed it. Tab or Enter goes to the next field."), top)
        self.lines.fill(())
        self._convert()
        self.memo.returnPressed.connect(self.lines.rows[0]["account"].setFocus)
        self.memo.setFocus()

    def copy(self, of: journal.JournalEntry, page: journal.JournalPage) -> None:
        """One that was never posted keeps its day."""
        entry = of.entry
        self.memo.setText(entry.memo)
        self.currency.setText(entry.currency)
        if not of.number:
            self.day.setText(day(entry.date))
        lines = [
            {
                "account": line.account,
                "debit" if line.amount > 0 else "credit": figure(abs(line.amount), entry.currency),
            }
            | {"party": page.parties.get(line.party or 0, ""), "document": page.documents.get(line.document or 0, "")}
            for line in entry.lines
        ]
        self.lines.fill(lines)

    def request(self) -> Request[Any]:
        for each in self.lines.rows:
            self._follow(each, "document")
        lines = tuple(journal.EntryLine(**each) for each in self.lines.typed())
        rate = vat.parse_rate(self.rate.text()) if self._rate.isVisibleTo(self) and self.rate.text().strip() else None
        when, currency = self.needed_day(self.day), self.currency.text()
        return journal.propose_entry(
            journal.TypedEntry(day=when, memo=self.memo.text(), lines=lines, currency=currency, rate=rate)
        )

    def taken(self, outcome: Any) -> None:
        self.sent.emit(outcome.id, "")
        self.accept()

    def failed(self, error: Exception) -> None:
        self.notice.fail(error)
        if first := getattr(error, "values", {}).get("first"):
            shown = translate_message(first)
            use = button(tr("Date it {day}", day=shown), partial(self.day.setText, shown))
            use.clicked.connect(self.notice.hide)
            self.notice.tell("error", controls.explain(error), use)

    def _convert(self) -> None:
        self.lines.currency = code = self.currency.text().strip().upper() or self._own
        self._rate.setVisible(self._own not in ("", code))
        self.lines.changed.emit()

    def _follow(self, line: Row, name: str) -> None:
        """A chosen invoice or bill fills in its line, and a chosen account gets what the entry still lacks."""
        blank = not (line["debit"].text() + line["credit"].text()).strip()
        if name == "document" and (debt := self._debts.get(line["document"].text())):
            line["document"].setText(debt.number)
            line["party"].setText(debt.party)
            if not line["account"].text():
                line["account"].setText(next(t for t, each in self.lines.accounts.items() if each.use == debt.use))
            if blank and self.lines.sums() == (0, 0):
                self.currency.setText(debt.currency)
            if blank and debt.currency == self.lines.currency:
                side = "credit" if (debt.use == "receivable") == (debt.open > 0) else "debit"
                line[side].setText(figure(abs(debt.open), debt.currency))
        elif name == "account" and blank and line["account"].text() and (lacking := sub(*self.lines.sums())):
            line["credit" if lacking > 0 else "debit"].setText(figure(abs(lacking), self.lines.currency))


class OpeningEditor(Editor):
    def __init__(
        self, parent: QWidget, session: Session, choices: journal.Choices, state: journal.OpeningState
    ) -> None:
        lines = Lines(choices.accounts, {"foreign": tr("In foreign currency, as 900 USD")})
        super().__init__(parent, session, tr("Opening balances"), lines)
        self._new: dict[str, journal.Balance] = {}  # the lines whose accounts the chart lacks, by what is shown
        self._path, self._answers = Path(), NO_ANSWERS
        last, lines.currency = state.sent, choices.currency
        when = last.day if last else state.day
        self.day = narrow(tr("At the end of the day"), day(when) if when else "")
        self.day.setPlaceholderText(day(date(today().year - 1, 12, 31)))
        equity = {each.id: each.title for each in choices.accounts if each.type == "equity"}
        self.rest = choice(tr("What does not balance goes to"), equity)
        usual = next(each.id for each in choices.accounts if each.use == "opening")
        self.rest.setCurrentIndex(self.rest.findData(last.rest if last and last.rest in equity else usual))
        self.whole = QCheckBox(tr("These are all the balances: every other account is zero"))
        self.whole.setChecked(bool(last and last.whole))
        load = column(controls.STRETCH, button(tr("From a trial balance…"), self._pick))
        about = tr(
            "Say what each account held. Only what the books lack of that is posted, so nothing is counted twice, and"
            " you can correct the balances by sending them again."
        )
        self.hold(about, row(captioned(self.day), captioned(self.rest), controls.STRETCH, load), self.whole)
        self._fill(last.lines if last else ())
        self.day.setFocus()

    def read(self, path: Path, answers: Answers = NO_ANSWERS) -> None:
        self._path, self._answers = path, answers
        try:
            self.work(journal.read_balances(path, typed_day(self.day), answers), self._read)
        except InputError as error:
            self.failed(error)

    def request(self) -> Request[Any]:
        lines = []
        for each in self.lines.typed():
            new = self._new.get(each["account"])
            lines.append(
                journal.Balance.model_validate(each | ({"account": new.account, "new": new.new} if new else {}))
            )
        when, whole, rest = self.needed_day(self.day), self.whole.isChecked(), self.rest.currentData()
        return journal.propose_opening(
            journal.Balances(day=when, lines=(*lines,), whole=whole, rest=rest, currency=self.lines.currency)
        )

    def taken(self, outcome: Any) -> None:
        self.sent.emit(outcome.batch, " ".join(map(translate_message, outcome.notes)))
        self.accept()

    def failed(self, error: Exception) -> None:
        self.notice.fail(error)
        if isinstance(error, QuestionError):
            TableDialog(self, self._path.name, self._answers, error, partial(self.read, self._path)).open()

    def _pick(self) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("Opening balances"))[0]:
            self.read(Path(name))

    def _read(self, found: journal.BalanceFile) -> None:
        self.lines.currency = found.currency
        self._fill(found.lines)
        self.whole.setChecked(found.whole)
        if found.day and not self.day.text().strip():
            self.day.setText(day(found.day))
        again = partial(self.read, self._path)
        remap = button(
            tr("Columns and rows…"),
            lambda: TableDialog(self, self._path.name, self._answers, found.coverage, again).open(),
        )
        self.notice.tell("info", tables.in_short(found.coverage), remap)

    def _fill(self, lines: Sequence[journal.Balance]) -> None:
        known, texts = {each.id for each in self.lines.accounts.values()}, []
        for each in lines:
            shown = each.account
            if each.new and each.new.id not in known:
                self._new[shown := tr("{account} (new)", account=each.new.title)] = each
            texts.append(each.model_dump(exclude={"new"}) | {"account": shown})
        self.lines.fill(texts)
