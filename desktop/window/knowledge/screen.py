"""The tabs of Knowledge base."""

from desktop.i18n import later, tr
from desktop.window.knowledge.asking import GapsTab, TryTab
from desktop.window.knowledge.entries import EntriesTab
from desktop.window.knowledge.files import FilesTab
from desktop.window.knowledge.page import ENTRY
from desktop.window.knowledge.publishing import PublishTab
from desktop.window.knowledge.suggestions import SuggestionsTab
from desktop.window.session import Session
from desktop.window.tabs import Tab, TabbedScreen
from engine.authoring.gaps import READERS
from engine.versions import EDITORS

OWNERS = EDITORS
TABS = {
    "entries": Tab(later("Entries"), EntriesTab, OWNERS),
    "suggest": Tab(later("More questions"), SuggestionsTab, OWNERS),
    "try": Tab(later("Try a question"), TryTab, OWNERS),
    "publish": Tab(later("Review and publish"), PublishTab, OWNERS),
    "gaps": Tab(later("Unanswered"), GapsTab, OWNERS, also=READERS),
    "files": Tab(later("Import and export"), FilesTab, OWNERS),
}


class KnowledgeScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Knowledge base"), TABS)

    def enter(self, place: str, case: str) -> None:
        if case.startswith(ENTRY):
            self._show("entries", case.removeprefix(ENTRY))
        else:
            super().enter(place, case)
