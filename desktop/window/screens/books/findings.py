"""The findings, one line for each cause, beside the one that is chosen."""

from collections.abc import Sequence
from functools import cached_property, partial

from PySide6.QtWidgets import QTabBar, QWidget

from desktop.window.screens.books.finding_pane import TONES, FindingPane, standing
from desktop.window.screens.books.review_status import ReviewStrip
from desktop.window.screens.books.rows import RowsDialog
from desktop.window.screens.books.threshold import Threshold
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import Banner, column, field, frame, splitter, stack
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import N_, finding_groups, findings, money, tr
from engine.api import books, today
from engine.api.books import Finding, Group, Review, fold

TABS = N_("To deal with: {count}"), N_("Put aside: {count}"), N_("Resolved: {count}")
OPEN, ASIDE, RESOLVED = range(3)


class FindingLine(Line):
    """It is worded only when it is painted or searched, since the books may have thousands of findings."""

    group: Group | None  # a resolved finding has none
    finding: Finding

    def __init__(self, item: Group | Finding) -> None:
        if isinstance(item, Group):
            vars(self).update(key=item.id, group=item, finding=item.findings[0])
        else:
            vars(self).update(key=str(item.id), group=None, finding=item)

    @cached_property
    def title(self) -> str:
        return finding_groups.title(self.group) if self.group else findings.title(self.finding.sighting)

    @cached_property
    def text(self) -> str:
        return finding_groups.sentence(self.group) if self.group else findings.sentence(self.finding.sighting)

    @cached_property
    def corner(self) -> str:
        if self.group:
            return money(self.group.stake, self.group.currency) if self.group.stake else ""
        amount = self.finding.sighting.figures.get("amount")
        return money(amount.amount, amount.currency) if amount else ""

    @cached_property
    def tags(self) -> tuple[tuple[str, str], ...]:
        if not (group := self.group):
            return ((tr("Resolved on {day}", day=self.finding.closed), "good"),)
        count, days = len(group.findings), max(each.days_open(today()) for each in group.findings)
        members = [(tr("{count} finding", "{count} findings", count=count), "plain")] if count > 1 else []
        if aside := self.finding.dismissal:
            return (standing(aside), "plain"), *members
        age = (findings.days_open(days), "plain") if days else (tr("New today"), "info")
        return (findings.severity(group.severity), TONES[group.severity]), *members, age

    @cached_property
    def searched(self) -> str:
        members = (findings.sentence(each.sighting) for each in (self.group.findings if self.group else ()))
        return fold(" ".join((self.title, self.text, *members)))


class FindingsTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._review: Review | None = None
        self._listed: object = None  # what the lines are of
        self._lines: list[dict[str, FindingLine]] = [{} for _ in TABS]
        self.strip, self.problem, self.threshold = ReviewStrip(session), Banner("strip"), Threshold(session)
        self.which = QTabBar(drawBase=False, expanding=False)
        self.which.setAccessibleName(tr("Findings"))
        for _ in TABS:
            self.which.addTab("")
        self.search = field(tr("Find a name or a number"), hint=tr("Find a name or a number"))
        self.list, self.rows = LineList(tr("Findings"), 3), RowsDialog(self, session)
        self.pane = FindingPane(session, self.rows)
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
        self._session.ask(self, books.latest_review(), self._check, self._failed)

    def _check(self, review: Review | None) -> None:
        self._review = review
        self._session.ask(self, books.findings_revision(), self._list, self._failed)

    def _list(self, revision: str) -> None:
        def arrived(tab: int, found: Sequence[Group | Finding]) -> None:
            self.problem.hide()
            self._lines[tab] = {line.key: line for line in map(FindingLine, found)}
            self.which.setTabText(tab, tr(TABS[tab], count=len(found)))
            if tab == self.which.currentIndex():
                self._fill()

        if (state := (self._review, revision)) != self._listed:
            self._listed = state
            for tab in (OPEN, ASIDE):
                self._session.ask(self, books.finding_groups(tab == ASIDE), partial(arrived, tab), self._failed)
            self._session.ask(self, books.findings(True), partial(arrived, RESOLVED), self._failed)

    def _failed(self, error: Exception) -> None:
        self._listed = None
        self.problem.fail(error)

    def _narrow(self) -> None:
        self.list.rewind()
        self._fill()

    def _fill(self) -> None:
        review, tab = self._review, self.which.currentIndex()
        words = [fold(word) for word in self.search.text().split()]
        lines = [each for each in self._lines[tab].values() if all(word in each.searched for word in words)]
        if words:
            self.list.empty_text = tr("No finding has these words.")
        elif tab == ASIDE:
            self.list.empty_text = tr("A finding comes here when someone dismisses or snoozes it.")
        elif tab == RESOLVED:
            self.list.empty_text = tr("A finding comes here once a review has evidence that it is resolved.")
        elif review and review.status == books.ReviewState.COMPLETE:
            self.list.empty_text = tr("The latest review found nothing that needs you.")
        else:
            self.list.empty_text = tr("Nothing is listed, but the books were not reviewed in full. Press Review now.")
        keys = [each.key for each in lines]
        self.list.show_lines(lines, self.list.key if self.list.key in keys else next(iter(keys), None))
        self._read()

    def _read(self) -> None:
        if line := self._lines[self.which.currentIndex()].get(self.list.key or ""):
            self.pane.show_item(line.group, line.finding)
        self._detail.setCurrentIndex(bool(line))
