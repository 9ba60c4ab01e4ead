"""What the owner reads first: four figures, the brief, the question box and a year in two charts."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from desktop.drawing.painter import Period, Track
from desktop.window.screens.books.assistant import BriefCard, QuestionBox
from desktop.window.screens.books.ledger_tab import LedgerTab
from desktop.window.screens.books.review_status import ReviewStrip
from desktop.window.session import Session
from desktop.window.widgets.column_chart import ColumnChart
from desktop.window.widgets.controls import STRETCH, button, card, column, frame, label, row, scrolling
from desktop.wording import day, figure, money, month_name, month_short, rounded, tr
from engine.api import books
from engine.api.books import Dashboard, Figure, MonthTotals
from engine.api.calls import Request


class Tile(QFrame):
    """Under its figure stand either words or the part of it that is overdue."""

    opened = Signal(object, str)  # the figure and its name

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._title = title
        self._figure: Figure | None = None
        self._late: Figure | None = None
        self.value = button("", lambda: self.opened.emit(self._figure, title), "figure")
        self.overdue = button("", lambda: self.opened.emit(self._late, f"{title}  ·  {self.overdue.text()}"), "figure")
        self.overdue.setProperty("small", True)
        self.about = label(role="small")
        lines = column(label(title, "heading"), self.value, self.about, self.overdue, STRETCH, gap=2, margin=12)
        for link in (self.value, self.overdue):
            link.setToolTip(tr("Show the ledger rows"))
            lines.setAlignment(link, Qt.AlignmentFlag.AlignLeft)
        self.setLayout(lines)

    def tell(self, shown: Figure, about: str, late: Figure | None = None) -> None:
        self._figure, self._late = shown, late
        self.value.setText(money(shown.amount, shown.currency))
        self.value.setAccessibleName(f"{self._title}: {self.value.text()}")
        self.about.setText(about)
        self.about.setVisible(not late)
        self.overdue.setText(tr("Overdue: {amount}", amount=money(late.amount, late.currency)) if late else "")
        self.overdue.setVisible(bool(late))


class TodayTab(LedgerTab[Dashboard]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._months: list[MonthTotals] = []
        self._currency = ""
        self.strip = ReviewStrip(session, quiet=True)
        self.brief, self.question = BriefCard(session), QuestionBox(session)
        self.strip.news.connect(self.brief.refresh)
        self.cash, self.profit = Tile(tr("Cash in the bank")), Tile(tr("This month's profit"))
        self.owed_to_us, self.we_owe = Tile(tr("Owed to us")), Tile(tr("We owe"))
        self.cash_chart, self.trend = (
            ColumnChart(name, lambda v: figure(round(v), self._currency), lambda v: rounded(round(v), self._currency))
            for name in (tr("Cash at each month's end"), tr("Income, expenses and profit"))
        )
        tiles, charts = row(gap=12), column(gap=12)
        for tile in (self.cash, self.profit, self.owed_to_us, self.we_owe):
            tile.opened.connect(self.rows.show_figure)
            tiles.addWidget(tile, 1)
        self._titles = {chart: label(role="strong") for chart in (self.cash_chart, self.trend)}
        for chart, title in self._titles.items():
            chart.opened.connect(partial(self._open, chart))
            charts.addWidget(card(title, chart, gap=2, margin=12), 1)
        for part in (self.brief, self.question):
            part.speech.rows_wanted.connect(self.rows.show_figure)
        # A long answer leaves the charts in sight.
        words = scrolling(column(self.question, self.brief, STRETCH, gap=12))
        words.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        halves = row(words, charts, gap=12, shares=(1, 1))
        page = scrolling(column(tiles, halves, gap=12, margin=14, grow=halves))
        self.hold(frame(column(self.strip, page, gap=0, grow=page)))

    def refresh(self) -> None:
        super().refresh()
        self.strip.refresh()

    def request(self) -> Request[Dashboard | None]:
        return books.dashboard()

    def show_read(self, found: Dashboard) -> None:
        self._months = months = found.months
        now, self._currency = months[-1], months[-1].cash.currency
        self.cash.tell(now.cash, tr("By the books, on {day}", day=day(now.last)))
        self.profit.tell(now.profit, _period(now).name)
        for tile, (total, late) in ((self.owed_to_us, found.owed_to_us), (self.we_owe, found.we_owe)):
            tile.tell(total, tr("Nothing is overdue"), late if late.amount > 0 else None)
        for chart, title in self._titles.items():
            title.setText(f"{chart.accessibleName()}, {self._currency}")
        periods = [_period(month) for month in months]
        self.cash_chart.show_columns(periods, [Track(tr("Cash in the bank"), [each.cash.amount for each in months])])
        self.trend.show_columns(
            periods,
            [
                Track(tr("Income"), [each.income.amount for each in months]),
                Track(tr("Expenses"), [each.expenses.amount for each in months], "hatched"),
                Track(tr("Profit"), [each.profit.amount for each in months], "line"),
            ],
        )

    def _open(self, chart: ColumnChart, place: int, track: int) -> None:
        month = self._months[place]
        figures = (month.income, month.expenses, month.profit) if chart is self.trend else (month.cash,)
        self.rows.show_figure(figures[track], chart.tracks[track].name)


def _period(month: MonthTotals) -> Period:
    name, unfinished = month_name(month.first), not month.is_over
    return Period(month_short(month.first), tr("{month}, not over yet", month=name) if unfinished else name, unfinished)
