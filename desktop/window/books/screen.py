"""The tabs of Books."""

from desktop.i18n import later, tr
from desktop.window.books.closing import CloseTab
from desktop.window.books.daily import Reviewing
from desktop.window.books.files import FileButtons
from desktop.window.books.findings import FindingsTab
from desktop.window.books.rows import RowsDialog
from desktop.window.books.statements import StatementsTab
from desktop.window.books.today import TodayTab
from desktop.window.session import Session
from desktop.window.tabs import Tab, TabbedScreen
from desktop.window.widgets import shortcut
from engine.books.documents import READERS


class BooksScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        tabs = {
            "today": Tab(later("Today"), TodayTab, READERS),
            "findings": Tab(later("Findings"), FindingsTab, READERS),
            "statements": Tab(later("Financial statements"), StatementsTab, READERS),
            "close": Tab(later("Month-end close"), self._close_tab, READERS),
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

    def _close_tab(self, session: Session) -> CloseTab:
        tab = CloseTab(session)
        tab.rows_wanted.connect(RowsDialog(tab, session).show_figure)
        return tab
