"""How right the automatic matches were, and how long people spent on the rest."""

from datetime import timedelta

from PySide6.QtWidgets import QFrame

from desktop.drawing.charts import Bar, BarChart
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, card, choice, column, label, row, scrolling
from desktop.wording import N_, NOTHING, duration, number, percent, tr
from engine.api import payments, today

PERIODS = {
    "": N_("All time"),
    "30": N_("Last 30 days"),
    "90": N_("Last 90 days"),
    "365": N_("Last 12 months"),
}


class Figure(QFrame):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.value, self.about = label(role="display"), label(role="muted")
        self.setLayout(column(label(title, "heading"), self.value, self.about, STRETCH, gap=4, margin=14))

    def tell(self, value: str, about: str) -> None:
        self.value.setText(value)
        self.about.setText(about)


class ReportTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.notice, self.total = session, Banner(), label(role="strong")
        self.period = choice(tr("Period"), {key: tr(words) for key, words in PERIODS.items()})
        self.period.currentIndexChanged.connect(self.refresh)
        self.automatic = Figure(tr("Share matched automatically"))
        self.precision = Figure(tr("Precision of automatic matches"))
        self.time = Figure(tr("Time spent in review"))
        self.chart = BarChart(tr("What became of each payment"), number)
        top = row(self.total, self.period, wide_first=True)
        figures = row(self.automatic, self.precision, self.time, gap=12, shares=(1, 1, 1))
        chart = card(label(self.chart.accessibleName(), "strong"), self.chart, gap=4)
        how = tr(
            "Money in only, by the day of payment. A wrong match that nobody has noticed counts as right, so check"
            " some: choose Matched in Review, and confirm each or send it back. Pauses over a minute are not counted."
        )
        self.setLayout(
            column(scrolling(column(self.notice, top, figures, chart, label(how, "small"), STRETCH, gap=12, margin=20)))
        )

    def refresh(self) -> None:
        days = self.period.currentData()
        since = today() - timedelta(int(days) - 1) if days else None
        self._session.ask(self, payments.report(since), self._show, self.notice.fail)

    def _show(self, report: payments.Report) -> None:
        self.notice.hide()
        none = tr("No payments in this period. Choose a longer one, or import a statement.")
        self.total.setText(
            tr("{count} payment received", "{count} payments received", count=report.payments)
            if report.payments
            else none
        )
        part = tr("{part} of {whole}", part=number(report.automatic), whole=number(report.payments))
        self.automatic.tell(_share(report.automatic_share), part)
        looked = report.confirmed + report.wrong
        checked = tr("Checked by people: {checked}. Found wrong: {wrong}.", checked=looked, wrong=report.wrong)
        if not (report.confirmed or report.wrong):
            self.precision.tell(NOTHING, tr("Nobody has checked an automatic match yet."))
        elif report.unchecked and report.precision:
            self.precision.tell(tr("up to {share}", share=percent(report.precision)), checked)
        else:
            self.precision.tell(_share(report.precision), checked)
        if report.median_seconds is None:
            self.time.tell(NOTHING, tr("No review has been timed yet."))
        else:
            about = tr(
                "{count} payment timed. Median: {time}.",
                "{count} payments timed. Median: {time}.",
                count=report.timed,
                time=_spell(report.median_seconds),
            )
            self.time.tell(_spell(report.seconds), about)
        self.chart.show_bars(
            [
                Bar(tr("Automatic, not checked"), report.unchecked),
                Bar(tr("Automatic, confirmed"), report.confirmed, "good"),
                Bar(tr("Automatic, found wrong"), report.wrong, "error"),
                Bar(tr("Matched by people"), report.by_people, "good"),
                Bar(tr("Set aside"), report.set_aside, "plain"),
                Bar(tr("To review"), report.waiting, "warning"),
            ]
        )


def _share(share: float | None) -> str:
    return NOTHING if share is None else percent(share)


def _spell(seconds: float) -> str:
    return tr("{seconds} s", seconds=round(seconds)) if seconds < 120 else duration(seconds / 60)
