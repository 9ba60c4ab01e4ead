"""One finding: what was seen, what to do about it, and what became of it."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from desktop.window.screens.books.rows import RowsDialog
from desktop.window.widgets.controls import STRETCH, Banner, button, card, chip, clear, column, label, row, scrolling
from desktop.wording import day, findings, money, tr
from engine.api import today
from engine.api.books import Figure, Finding, FindingEvent

TONES = {"high": "error", "medium": "warning", "low": "plain"}
LATEST = 30  # lines of history; a finding whose amount moves gains one with each review
ACROSS = 3


class FindingPane(QWidget):
    def __init__(self, rows: RowsDialog) -> None:
        super().__init__()
        self._rows = rows
        self._shown: object = None
        self.title, self.sentence = label(role="title", selectable=True), label(selectable=True)
        self.about, self.advice, self.evidence = label(role="small"), Banner(), Banner()
        self._state, self._figures, self._proof, self._history = row(), column(), column(), column()
        top = row(self.title, self._state, wide_first=True)
        history = card(label(tr("History"), "heading"), self._history)
        parts = self.sentence, self._figures, self.advice, self.evidence, self._proof, history
        self._page = scrolling(column(column(top, self.about, gap=2), *parts, STRETCH, gap=12, margin=16))
        self.setLayout(column(self._page))

    def show_finding(self, finding: Finding, history: Sequence[FindingEvent]) -> None:
        if (shown := (finding, today())) == self._shown:
            return
        self._shown, sighting = shown, finding.sighting
        for part in (self._state, self._figures, self._proof, self._history):
            clear(part)
        title = findings.title(sighting)
        self.title.setText(title)
        self.sentence.setText(findings.sentence(sighting))
        last = tr("Last seen on {day}.", day=day(finding.last_seen))
        self.about.setText(f"{findings.owner(finding.owner)}  ·  {findings.age(finding, today())} {last}")
        self._figures.addLayout(self._links(sighting.figures, title))
        if evidence := finding.evidence:
            state = chip(tr("Finding resolved"), "good")
            self.advice.hide()
            entries = partial(self._rows.show_entries, evidence.entries, title)
            buttons = [button(tr("Show the entries"), entries)] if evidence.entries else []
            self.evidence.tell("good", findings.evidence(evidence), *buttons, title=tr("What closed it"))
            self._proof.addLayout(self._links(evidence.figures, title))
        else:
            state = chip(findings.severity(sighting.severity), TONES[sighting.severity])
            self.evidence.hide()
            self.advice.tell("info", findings.advice(sighting), title=tr("Recommendation"))
        self._state.addWidget(state, alignment=Qt.AlignmentFlag.AlignVCenter)
        self._tell_history(history)
        self._page.verticalScrollBar().setValue(0)

    def _links(self, figures: Mapping[str, Figure], name: str) -> QLayout:
        if not figures:
            return row()
        links = QGridLayout()
        links.setSpacing(0)
        links.addWidget(label(tr("Ledger rows"), "heading", wrap=False), 0, 0)
        for place, shown in enumerate(figures.values()):
            link = button(money(shown.amount, shown.currency), partial(self._rows.show_figure, shown, name), "quiet")
            links.addWidget(link, place // ACROSS, 1 + place % ACROSS)
        links.setColumnStretch(ACROSS + 1, 1)
        return links

    def _tell_history(self, history: Sequence[FindingEvent]) -> None:
        """The newest first."""
        for change in history[: -LATEST - 1 : -1]:
            self._history.addWidget(label(findings.change(change), selectable=True))
        if len(history) > LATEST:
            older = tr(
                "{count} earlier change, since {day}",
                "{count} earlier changes, since {day}",
                day=day(history[0].day),
                count=len(history) - LATEST,
            )
            self._history.addWidget(label(older, "small"))
