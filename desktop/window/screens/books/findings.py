"""The findings beside the one that is chosen."""

from datetime import date
from functools import cached_property, partial

from PySide6.QtWidgets import QTabBar, QWidget

from desktop.window.screens.books.finding_pane import TONES, FindingPane
from desktop.window.screens.books.review_status import ReviewStrip
from desktop.window.screens.books.rows import RowsDialog
from desktop.window.screens.books.threshold import Threshold
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import Banner, column, field, frame, splitter, stack
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import N_, findings, money, tr
from engine.api import books, today
from engine.api.books import Finding, FindingEvent, Review, fold

TABS = N_("Open: {count}"), N_("Resolved: {count}")


class FindingLine(Line):
    """It is worded only when it is painted or searched, since the books may have thousands of findings."""

    finding: Finding

    def __init__(self, finding: Finding) -> None:
        vars(self).update(key=str(finding.id), finding=finding)

    @cached_property
    def title(self) -> str:
        return findings.title(self.finding.sighting)

    @cached_property
    def text(self) -> str:
        return findings.sentence(self.finding.sighting)

    @cached_property
    def corner(self) -> str:
        amount = self.finding.sighting.figures.get("amount")
        return money(amount.amount, amount.currency) if amount else ""

    @cached_property
    def tags(self) -> tuple[tuple[str, str], ...]:
        if closed := self.finding.closed:
            return ((tr("Resolved on {day}", day=closed), "good"),)
        days, severity = self.finding.days_open(today()), self.finding.sighting.severity
        age = (findings.days_open(days), "plain") if days else (tr("New today"), "info")
        return (findings.severity(severity), TONES[severity]), age

    @cached_property
    def searched(self) -> str:
        return fold(f"{self.title} {self.text}")


class FindingsTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: tuple[Review | None, date | None] = None, None  # what the lines are of
        self._lines: dict[bool, dict[str, FindingLine]] = {False: {}, True: {}}  # by whether they are resolved
        self._reading = self._again = False
        self.strip, self.problem, self.threshold = ReviewStrip(session), Banner("strip"), Threshold(session)
        self.which = QTabBar(drawBase=False, expanding=False)
        self.which.setAccessibleName(tr("Findings"))
        for _ in TABS:
            self.which.addTab("")
        self.search = field(tr("Find a name or a number"), hint=tr("Find a name or a number"))
        self.list, self.rows = LineList(tr("Findings"), 3), RowsDialog(self, session)
        self.pane = FindingPane(self.rows)
        self.which.currentChanged.connect(self._narrow)
        self.search.textChanged.connect(self._narrow)
        self.list.picked.connect(self._read)
        listing = frame(column(self.which, self.search, self.list, margin=8), "column")
        self._detail = stack(QWidget(), self.pane)
        split = splitter(listing, self._detail, [520, 640])
        self.setLayout(column(self.problem, self.strip, split, self.threshold, gap=0, grow=split))

    def refresh(self) -> None:
        self.strip.refresh()
        self.threshold.refresh()
        self._session.ask(self, books.latest_review(), self._list, self._failed)

    def _list(self, review: Review | None) -> None:
        def arrived(closed: bool, found: list[Finding]) -> None:
            self.problem.hide()
            self._lines[closed] = {line.key: line for line in map(FindingLine, found)}
            self.which.setTabText(closed, tr(TABS[closed], count=len(found)))
            if closed == self.which.currentIndex():
                self._fill()

        if (state := (review, today())) != self._listed:  # only a review changes findings
            self._listed = state
            for closed in (False, True):
                self._session.ask(self, books.findings(closed), partial(arrived, closed), self._failed)

    def _failed(self, error: Exception) -> None:
        self._listed = None, None
        self.problem.fail(error)

    def _narrow(self) -> None:
        self.list.rewind()
        self._fill()

    def _fill(self) -> None:
        review, closed = self._listed[0], bool(self.which.currentIndex())
        words = [fold(word) for word in self.search.text().split()]
        lines = [each for each in self._lines[closed].values() if all(word in each.searched for word in words)]
        if words:
            self.list.empty_text = tr("No finding has these words.")
        elif closed:
            self.list.empty_text = tr("A finding comes here once a review has evidence that it is resolved.")
        elif review and review.status == books.ReviewState.COMPLETE:
            self.list.empty_text = tr("The latest review found nothing that needs you.")
        else:
            self.list.empty_text = tr("Nothing is listed, but the books were not reviewed in full. Press Review now.")
        keys = [each.key for each in lines]
        self.list.show_lines(lines, self.list.key if self.list.key in keys else next(iter(keys), None))
        self._read()

    def _read(self) -> None:
        """One reading at a time, so that holding an arrow key does not queue one for each line that it passes."""
        self._again = self._reading
        if not self.list.key:
            self._detail.setCurrentIndex(0)
        elif not self._reading:
            finding = self._lines[bool(self.which.currentIndex())][self.list.key].finding
            self._reading, show = True, partial(self._show, finding)
            self._session.ask(self, books.finding_history(finding.id), show, show)

    def _show(self, finding: Finding, found: list[FindingEvent] | Exception) -> None:
        self._reading = False
        if self._again:
            self._read()
        elif isinstance(found, Exception):
            self.problem.fail(found)
        else:
            self.pane.show_finding(finding, found)
            self._detail.setCurrentWidget(self.pane)
