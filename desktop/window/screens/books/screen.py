"""The tabs of Books."""

from desktop.window.screens.books.close_tab import CloseTab
from desktop.window.screens.books.daily import Reviewing
from desktop.window.screens.books.files import FileButtons
from desktop.window.screens.books.findings import FindingsTab
from desktop.window.screens.books.statements import StatementsTab
from desktop.window.screens.books.today import TodayTab
from desktop.window.session import Session
from desktop.window.widgets.controls import shortcut
from desktop.window.widgets.tabs import Tab, TabbedScreen
from desktop.wording.i18n import N_, tr
from engine.api.books import READERS


class BooksScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        tabs = {
            "today": Tab(N_("Today"), TodayTab, READERS),
            "findings": Tab(N_("Findings"), FindingsTab, READERS),
            "statements": Tab(N_("Financial statements"), StatementsTab, READERS),
            "close": Tab(N_("Month-end close"), CloseTab, READERS),
        }
        super().__init__(session, tr("Books"), tabs)
        self._reviewing, self.files = Reviewing.of(session), FileButtons(session)
        self.tools.addWidget(self.files)
        self.files.accept_drops(self)
        self.files.imported.connect(self._reviewing.now)
        shortcut(self, ["F5"], self._reviewing.now)

    @property
    def case(self) -> str:  # type: ignore[override]
        return self.tab

    def enter(self, place: str, case: str) -> None:
        self._reviewing.if_due()  # someone is looking, so it waits for no model
        super().enter(place, case)
