"""The verdict on the chain. A short log is checked at once; a long one when someone asks, and they may stop it."""

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button
from desktop.wording import percent, tr, translate_message
from engine.api import CancelledError, audit

SHORT = 2000


class ChainBanner(Banner):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._asked = False  # a check that somebody asked for is running, or its verdict is showing

    def enter(self) -> None:
        if not self._asked:
            self._session.ask(self, audit.size(), self._measured, self.fail)

    def _measured(self, length: int) -> None:
        if length <= SHORT:
            self._session.ask(self, audit.verify_chain(), self._verified, self.fail)
        elif not self._asked:
            text = tr(
                "The log has {count} record, so it is checked when you ask.",
                "The log has {count} records, so it is checked when you ask.",
                count=length,
            )
            self.tell("plain", text, button(tr("Check the chain"), self._verify))

    def _verify(self) -> None:
        check = audit.verify_chain().in_background()
        stop, self._asked = self._session.ask(self, check, self._verified, self._failed, self._progressed), True
        self.destroyed.connect(lambda: stop.set())
        self.tell("plain", percent(0), button(tr("Cancel"), stop.set, "quiet"), title=tr("Checking the chain…"))

    def _progressed(self, done: int, total: int) -> None:
        self._text.setText(percent(100 * done // max(total, 1) / 100))

    def _failed(self, error: Exception) -> None:
        self._asked = False
        if isinstance(error, CancelledError):
            self.enter()
        else:
            self.fail(error)

    def _verified(self, report: audit.ChainVerdict) -> None:
        again = button(tr("Check again"), self._verify, "quiet")
        if report.ok:
            text = tr(
                "{count} record was checked, and its signature holds.",
                "{count} records were checked. Each follows from the one before, and each signature holds.",
                count=report.records,
            )
            self.tell("good", text, again, title=tr("Chain verified"))
        else:
            self.tell("error", translate_message(report.problem), again, title=tr("The chain is broken"))
