"""Four charts of the desk's work."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from desktop.drawing.charts import Bar, BarChart
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, choice, column, label, row, scrolling
from desktop.wording import (
    N_,
    NOTHING,
    backup,
    day,
    duration,
    matches,
    month_name,
    number,
    percent,
    tr,
    translate_message,
)
from engine.api import admin, payments
from engine.api.admin import BackupStatus, ModelChoice, Period

UNITS = {"day": N_("Last 7 days"), "week": N_("Last 8 weeks"), "month": N_("Last 12 months")}


class OverviewTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._asking, self._again = session, False, False
        self.notice, self.offer, self.total = Banner(), Banner(), label(role="strong")
        self.backup, self.automation = Banner(), Banner()
        self.unit = choice(tr("Period"), {key: tr(words) for key, words in UNITS.items()})
        self.unit.currentIndexChanged.connect(self.refresh)
        self.volume = BarChart(tr("Messages received"), number)
        self.untouched = BarChart(tr("Share of replies released untouched"), full=1)
        self.waiting = BarChart(tr("Median wait until the reply was ready to send"), duration)
        self.rejected = BarChart(tr("Replies that an approver rejected"), number)
        grid = QGridLayout()
        grid.setSpacing(12)
        for at, chart in enumerate((self.volume, self.untouched, self.waiting, self.rejected)):
            grid.addWidget(card(label(chart.accessibleName(), "strong"), chart, gap=4), *divmod(at, 2))
            grid.setColumnStretch(at % 2, 1)
        top = row(self.total, self.unit, wide_first=True)
        how = label(tr("Each case counts in the period in which it arrived. Erased cases are left out."), "small")
        parts = self.notice, self.backup, self.offer, self.automation, top, grid, how, STRETCH
        self.setLayout(column(scrolling(column(*parts, gap=12, margin=20))))

    def enter(self, place: str, case: str) -> None:
        self.refresh()
        self._session.ask(self, admin.model_choice(), self._offer, self.notice.fail)
        self._session.ask(self, payments.calibration(), self._show_automation, self.notice.fail)

    def _show_automation(self, status: payments.CalibrationStatus) -> None:
        see = button(tr("Automation"), lambda: self._session.wanted.emit("payments", "automation"), "quiet")
        if status.choice and status.choice.withdrawn:
            self.automation.tell("warning", matches.chosen(status.choice), see)
        elif status.supported:
            self.automation.tell("plain", matches.supported(status.supported), see)
        else:
            self.automation.hide()

    def _show_backup(self, status: BackupStatus) -> None:
        words, tone = backup.age(status), "warning" if (status.age or 0) > 1 else "plain"
        if words != self.backup.text():
            see = button(tr("Backups"), lambda: self._session.wanted.emit("audit", "backups"), "quiet")
            self.backup.tell(tone, words, see)

    def _offer(self, choice: ModelChoice) -> None:
        if choice.offer:
            see = button(tr("Models"), lambda: self._session.wanted.emit("admin", "models"), "quiet")
            self.offer.tell("plain", translate_message(choice.offer.found), see)
        else:
            self.offer.hide()

    def refresh(self) -> None:
        """One reading at a time, so that a batch of arriving mail does not queue one for each message."""
        self._again = self._asking
        if not self._asking:
            self._asking, unit = True, self.unit.currentData()
            show = partial(self._show, unit)
            self._session.ask(self, admin.backup_status(), self._show_backup, self.notice.fail)
            self._session.ask(self, admin.periods(unit), show, show)

    def _show(self, unit: str, periods: list[Period] | Exception) -> None:
        self._asking = False
        if self._again:
            self.refresh()
        if isinstance(periods, Exception):
            self.notice.fail(periods)
            return
        self.notice.hide()
        named = [(month_name(each.first) if unit == "month" else day(each.first), each) for each in periods]
        self.volume.show_bars([Bar(name, each.received) for name, each in named])
        self.untouched.show_bars([_untouched(name, each) for name, each in named])
        self.waiting.show_bars(
            [Bar(name, each.minutes or 0, text="" if each.sent else NOTHING) for name, each in named]
        )
        self.rejected.show_bars([Bar(name, each.rejected, "warning") for name, each in named])
        received, sent = sum(each.received for each in periods), sum(each.sent for each in periods)
        if received:
            self.total.setText(tr("Received: {received}. Ready to send: {sent}.", received=received, sent=sent))
        else:
            self.total.setText(tr("No messages in this period. Choose a longer one, or paste a message to begin."))


def _untouched(name: str, period: Period) -> Bar:
    if not period.sent:
        return Bar(name, 0, text=NOTHING)
    share = period.untouched / period.sent
    return Bar(name, share, "good", f"{percent(share)}  ({period.untouched}/{period.sent})")
