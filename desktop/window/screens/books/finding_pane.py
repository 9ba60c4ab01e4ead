"""One finding, or a group with its members: what was seen, what to do about it, and what became of it."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from desktop.window.screens.books.rows import RowsDialog
from desktop.window.session import Session
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    card,
    chip,
    clear,
    column,
    field,
    label,
    row,
    scrolling,
)
from desktop.window.widgets.forms import Call, Form, typed_day
from desktop.wording import day, finding_groups, findings, money, tr
from engine.api import books, today
from engine.api.books import Dismissal, Figure, Finding, FindingEvent, Group

TONES = {"high": "error", "medium": "warning", "low": "plain"}
LATEST = 30  # lines of history; a finding whose amount moves gains one with each review
MEMBERS = 30  # shown at a time
ACROSS = 3
SNOOZE = timedelta(14)


def standing(made: Dismissal) -> str:
    return tr("Snoozed until {day}", day=made.until) if made.until else tr("Dismissed on {day}", day=made.day)


class FindingPane(QWidget):
    def __init__(self, session: Session, rows: RowsDialog) -> None:
        super().__init__()
        self._session, self._rows = session, rows
        self._item: object = None
        self._group: Group | None = None
        self._finding: Finding | None = None  # none while a whole group is shown
        self._reading = False
        self.title, self.sentence = label(role="title", selectable=True), label(selectable=True)
        self.about, self.advice, self.evidence, self.problem = label(role="small"), Banner(), Banner(), Banner()
        self._state, self._figures, self._proof, self._history = row(), column(), column(), column()
        self._actions, self._heading = row(), label(role="heading")
        top = column(row(self.title, self._state, wide_first=True), self.about, gap=2)
        parts = self.sentence, self._figures, self.advice, self.evidence, self._proof, self._actions, self.problem
        self._page = scrolling(column(top, *parts, card(self._heading, self._history), STRETCH, gap=12, margin=16))
        self.setLayout(column(self._page))

    def show_item(self, group: Group | None, first: Finding) -> None:
        """A resolved finding has no group."""
        if (item := (group, first, today())) != self._item:
            self._item, self._group = item, group
            if group and len(group.findings) > 1:
                self._show_group(group)
            else:
                self._show_finding(first)

    def _show_group(self, group: Group, most: int = MEMBERS) -> None:
        self._finding = None
        self._begin(finding_groups.title(group), finding_groups.sentence(group), tr("Findings in this group"))
        self.about.setText("  ·  ".join(filter(None, (group.id, finding_groups.at_stake(group.stake, group.currency)))))
        self._offer(group, group.findings, group.severity, finding_groups.advice(group))
        for each in group.findings[:most]:
            details = button(tr("Details"), partial(self._show_finding, each), "quiet")
            self._history.addLayout(
                row(label(findings.sentence(each.sighting), selectable=True), details, wide_first=True)
            )
        if len(group.findings) > most:
            more = button(tr("Show more"), partial(self._show_group, group, 4 * most), "quiet")
            self._history.addLayout(row(more, STRETCH))

    def _show_finding(self, finding: Finding) -> None:
        self._finding, sighting, group = finding, finding.sighting, self._group
        self._begin(title := findings.title(sighting), findings.sentence(sighting), tr("History"))
        last = tr("Last seen on {day}.", day=day(finding.last_seen))
        stake = finding_groups.at_stake(finding.stake, group.currency) if group else ""
        about = stake, f"{findings.age(finding, today())} {last}"
        self.about.setText("  ·  ".join(filter(None, about)))
        self._figures.addLayout(self._links(sighting.figures, title))
        if evidence := finding.evidence:
            self._mark(tr("Finding resolved"), "good")
            entries = partial(self._rows.show_entries, evidence.entries, title)
            buttons = [button(tr("Show the entries"), entries)] if evidence.entries else []
            self.evidence.tell("good", findings.evidence(evidence), *buttons, title=tr("What closed it"))
            self._proof.addLayout(self._links(evidence.figures, title))
        elif group:
            self._offer(group, [finding], sighting.severity, findings.advice(sighting))
            if len(group.findings) > 1:
                self._actions.addWidget(button(tr("Back to the group"), partial(self._show_group, group), "quiet"))
        self._read_history()

    def _begin(self, title: str, sentence: str, heading: str) -> None:
        for part in (self._state, self._figures, self._proof, self._history, self._actions):
            clear(part)
        for banner in (self.advice, self.evidence, self.problem):
            banner.hide()
        self.title.setText(title)
        self.sentence.setText(sentence)
        self._heading.setText(heading)
        self._page.verticalScrollBar().setValue(0)

    def _mark(self, words: str, tone: str) -> None:
        self._state.addWidget(chip(words, tone), alignment=Qt.AlignmentFlag.AlignVCenter)

    def _offer(self, group: Group, chosen: Sequence[Finding], severity: str, advice: str) -> None:
        self.advice.tell("info", advice, title=tr("Recommendation"))
        number, whole, may = chosen[0].id, len(chosen) > 1, self._session.may
        if aside := [each.dismissal for each in chosen if each.dismissal]:
            self._mark(standing(aside[0]), "plain")
            self.evidence.tell("plain", "\n".join(dict.fromkeys(map(findings.dismissal, aside))))
            back = books.bring_back(number, whole, seen=group.digest)
            send = partial(self._session.ask, self, back, lambda _: None, self.problem.fail)
            acts = [button(tr("Bring back"), send)] if may(books.bring_back) else []
        else:
            self._mark(findings.severity(severity), TONES[severity])
            ask = partial(self._ask, number, whole, group.digest)
            acts = [button(tr("Snooze…"), partial(ask, True))] if may(books.snooze) else []
            acts += [button(tr("Dismiss…"), partial(ask, False))] if may(books.dismiss) else []
        for each in acts:
            self._actions.addWidget(each)
        self._actions.addStretch()

    def _ask(self, number: int, whole: bool, seen: str, snooze: bool) -> None:
        def call() -> Call:
            if snooze:
                return books.snooze(number, reason.text(), typed_day(until) or date.min, whole, seen=seen)
            return books.dismiss(number, reason.text(), whole, seen=seen)

        reason, until = field(tr("Reason")), field(tr("Comes back on"), day(today() + SNOOZE))
        about = tr(
            "It leaves the list and the brief, and comes back if more is at stake or a new finding has the same cause. "
            "Your name and reason are kept for auditors, and the month's close still shows any fault."
        )
        verb, boxes = (tr("Snooze"), (reason, until)) if snooze else (tr("Dismiss"), (reason,))
        Form(self, self._session, self.title.text(), f"{self.sentence.text()}\n\n{about}", *boxes).ask(verb, call)

    def _read_history(self) -> None:
        """One reading at a time, so that holding an arrow key does not queue one for each line that it passes."""

        def arrived(found: list[FindingEvent] | Exception) -> None:
            self._reading = False
            if self._finding is not finding:
                self._read_history()
            elif isinstance(found, Exception):
                self.problem.fail(found)
            else:
                self._tell_history(found)

        if (finding := self._finding) and not self._reading:
            self._reading = True
            self._session.ask(self, books.finding_history(finding.id), arrived, arrived)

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
