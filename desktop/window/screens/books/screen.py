"""The tabs of Books."""

from desktop.window.screens.books.bank_tab import BankTab
from desktop.window.screens.books.close_tab import CloseTab
from desktop.window.screens.books.files import FileButtons
from desktop.window.screens.books.findings import FindingsTab
from desktop.window.screens.books.journal.tab import JournalTab
from desktop.window.screens.books.statements import StatementsTab
from desktop.window.screens.books.today import TodayTab
from desktop.window.screens.books.vat_tab import VatTab
from desktop.window.session import Session
from desktop.window.widgets.controls import shortcut
from desktop.window.widgets.tabs import Tab, TabbedScreen
from desktop.wording import N_, tr
from engine.api import books
from engine.api.books import READERS


class BooksScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        tabs = {
            "today": Tab(N_("Today"), TodayTab, READERS),
            "findings": Tab(N_("Findings"), FindingsTab, READERS),
            "statements": Tab(N_("Financial statements"), StatementsTab, READERS),
            "bank": Tab(N_("Bank"), BankTab, READERS),
            "journal": Tab(N_("Journal"), JournalTab, READERS),
            "vat": Tab(N_("VAT"), VatTab, READERS),
            "close": Tab(N_("Month-end close"), CloseTab, READERS),
        }
        super().__init__(session, tr("Books"), tabs)
        self.files = FileButtons(self, session)
        self.tools.addWidget(self.files)
        self.files.imported.connect(lambda: session.send(books.start_review()))
        shortcut(self, ["F5"], lambda: session.send(books.start_review()))

    @property
    def case(self) -> str:  # type: ignore[override]
        return self.tab

    def enter(self, place: str, case: str) -> None:
        self._session.send(books.start_daily_review())  # someone is looking, so it waits for no model
        super().enter(place, case)
