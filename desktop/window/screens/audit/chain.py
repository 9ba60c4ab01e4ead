"""The verdict on the chain. A short log is checked at once; a long one when someone asks, and they may stop it."""

from threading import Event

from audit.verify import Report
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button
from desktop.wording.i18n import tr, translate_message

SHORT = 2000


class ChainBanner(Banner):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._history = session, session.workspace.log_reader
        self._asked = False  # a check that somebody asked for is running, or its verdict is showing

    def enter(self) -> None:
        if not self._asked:
            self._session.tasks.quick(self, self._history.length, self._measured, self.fail)

    def _measured(self, length: int) -> None:
        if length <= SHORT:
            self._session.ask(self, self._history.verify, self._verified, self.fail)
        elif not self._asked:
            text = tr("The log is long, so it is checked when you ask. Records: {count}.", count=length)
            self.tell("plain", text, button(tr("Check the chain"), self._verify))

    def _verify(self) -> None:
        by, tasks, stop = self._session.person, self._session.tasks, Event()
        tell = tasks.relay(self, self._progressed)
        self.destroyed.connect(lambda: stop.set())

        def go_on(done: int, total: int) -> bool:
            tell(done, total)
            return tasks.give_way() and not stop.is_set()

        self._asked = True
        self.tell("plain", "0%", button(tr("Cancel"), stop.set, "quiet"), title=tr("Checking the chain…"))
        tasks.model(self, lambda: self._history.verify_slowly(by, go_on), self._verified, self._failed, backlog=True)

    def _progressed(self, done: int, total: int) -> None:
        self._text.setText(f"{100 * done // max(total, 1)}%")

    def _failed(self, error: Exception) -> None:
        self._asked = False
        self.fail(error)

    def _verified(self, report: Report | None) -> None:
        if not report:
            self._asked = False
            self.enter()
            return
        again = button(tr("Check again"), self._verify, "quiet")
        if report.ok:
            text = tr(
                "Records checked: {count}. Each follows from the one before, and each signature holds.",
                count=report.records,
            )
            self.tell("good", text, again, title=tr("Chain verified"))
        else:
            self.tell("error", translate_message(report.problem), again, title=tr("The chain is broken"))
