"""The findings beside the one that is chosen."""

from dataclasses import dataclass
from datetime import date

from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from desktop.window.screens.books.finding_pane import TONES, FindingPane
from desktop.window.screens.books.review_status import ReviewStrip
from desktop.window.screens.books.rows import RowsDialog
from desktop.window.screens.books.threshold import Threshold
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import Banner, column, field, frame
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import findings
from desktop.wording.figures import day, money
from desktop.wording.i18n import tr
from engine.base import values
from engine.base.person import Person
from engine.books.review.records import Change, Finding, Review
from engine.ledger.names import fold


@dataclass(frozen=True)
class Listing:
    review: Review | None
    day: date
    lines: tuple[list[tuple[Line, str]], ...]  # the open ones, then the resolved; each with the text that Find reads


def line(finding: Finding, today: date) -> tuple[Line, str]:
    sighting, amount = finding.sighting, finding.sighting.figures.get("amount")
    if finding.closed:
        tags = [(tr("Resolved on {day}", day=day(finding.closed)), "good")]
    else:
        days = finding.days_open(today)
        age = (tr("Days open: {days}", days=days), "plain") if days else (tr("New today"), "info")
        tags = [(findings.severity(sighting.severity), TONES[sighting.severity]), age]
    title, text = findings.title(sighting), findings.sentence(sighting)
    corner = money(amount.amount, amount.currency) if amount else ""
    return Line(str(finding.id), title, corner, text, tuple(tags)), fold(f"{title} {text}")


class FindingsTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._reviews = session, session.workspace.reviews
        self._listing: Listing | None = None
        self._reading = self._again = False
        self.strip, self.problem, self.threshold = ReviewStrip(session), Banner(), Threshold(session)
        self.problem.setProperty("role", "strip")
        self.which = QTabBar(drawBase=False, expanding=False)
        self.which.setAccessibleName(tr("Findings"))
        for _ in range(2):
            self.which.addTab("")
        self.search = field(tr("Find a name or a number"), hint=tr("Find a name or a number"))
        self.list, self.rows = LineList(tr("Findings"), 3), RowsDialog(self, session)
        self.pane = FindingPane(self.rows)
        self.which.currentChanged.connect(self._narrow)
        self.search.textChanged.connect(self._narrow)
        self.list.picked.connect(self._read)
        self._detail = QStackedWidget()
        for page in (QWidget(), self.pane):
            self._detail.addWidget(page)
        split = QSplitter(childrenCollapsible=False, handleWidth=1)
        split.addWidget(frame(column(self.which, self.search, self.list, margin=8), "column"))
        split.addWidget(self._detail)
        split.setSizes([520, 640])
        whole = column(self.problem, self.strip, split, self.threshold, gap=0)
        whole.setStretchFactor(split, 1)
        self.setLayout(whole)

    def enter(self, place: str, case: str) -> None:
        self.refresh()

    def refresh(self) -> None:
        held = self._listing

        def read(by: Person) -> Listing:
            review, today = self._reviews.latest(by), values.today()
            if held and (held.review, held.day) == (review, today):  # only a review changes findings
                return held
            found = (self._reviews.findings(by, closed) for closed in (False, True))
            return Listing(review, today, tuple([line(each, today) for each in some] for some in found))

        self.strip.refresh()
        self.threshold.refresh()
        self._session.ask(self, read, self._listed, self.problem.fail)

    def _listed(self, listing: Listing) -> None:
        self.problem.hide()
        if listing is not self._listing:
            self._listing = listing
            self.which.setTabText(0, tr("Open: {count}", count=len(listing.lines[0])))
            self.which.setTabText(1, tr("Resolved: {count}", count=len(listing.lines[1])))
            self._fill()

    def _narrow(self) -> None:
        self.list.rewind()
        self._fill()

    def _fill(self) -> None:
        if not self._listing:
            return
        review, closed = self._listing.review, self.which.currentIndex()
        words = [fold(word) for word in self.search.text().split()]
        lines = [each for each, text in self._listing.lines[closed] if all(word in text for word in words)]
        if words:
            self.list.empty_text = tr("No finding has these words.")
        elif closed:
            self.list.empty_text = tr("A finding comes here once a review has evidence that it is resolved.")
        elif review and review.status == "complete":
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
            self._reading, number, reviews = True, int(self.list.key), self._reviews
            self._session.ask(
                self, lambda by: (reviews.finding(by, number), reviews.history(by, number)), self._show, self._show
            )

    def _show(self, found: tuple[Finding, list[Change]] | Exception) -> None:
        self._reading = False
        if self._again:
            self._read()
        elif isinstance(found, Exception):
            self.problem.fail(found)
        else:
            self.pane.show_finding(*found)
            self._detail.setCurrentWidget(self.pane)
