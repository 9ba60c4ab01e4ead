"""The tabs of Knowledge base."""

from desktop.window.screens.knowledge.asking import GapsTab, SuggestionsTab, TryTab
from desktop.window.screens.knowledge.entries import EntriesTab
from desktop.window.screens.knowledge.files import FilesTab
from desktop.window.screens.knowledge.page import ENTRY
from desktop.window.screens.knowledge.publishing import PublishTab
from desktop.window.session import Session
from desktop.window.widgets.tabs import Tab, TabbedScreen
from desktop.wording import N_, tr
from engine.api.knowledge import EDITORS, READERS

TABS = {
    "entries": Tab(N_("Entries"), EntriesTab, EDITORS),
    "suggest": Tab(N_("More questions"), SuggestionsTab, EDITORS),
    "try": Tab(N_("Try a question"), TryTab, EDITORS),
    "publish": Tab(N_("Review and publish"), PublishTab, EDITORS),
    "gaps": Tab(N_("Unanswered"), GapsTab, EDITORS, also=READERS),
    "files": Tab(N_("Import and export"), FilesTab, EDITORS),
}


class KnowledgeScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Knowledge base"), TABS)

    def enter(self, place: str, case: str) -> None:
        if case.startswith(ENTRY):
            self._show("entries", case.removeprefix(ENTRY))
        else:
            super().enter(place, case)
