"""The tabs of Quality."""

from desktop.window.screens.quality.changes import ChangesTab
from desktop.window.screens.quality.confidence import ConfidenceTab
from desktop.window.screens.quality.examples import ExamplesTab
from desktop.window.screens.quality.second_look import SecondLookTab
from desktop.window.session import Session
from desktop.window.widgets.tabs import Tab, TabbedScreen
from desktop.wording import N_, tr
from engine.api import Role
from engine.api.knowledge import EDITORS
from engine.api.quality import OVERSEERS

TABS: dict[str, Tab] = {
    "second_look": Tab(N_("Second look"), SecondLookTab, OVERSEERS),
    "changes": Tab(N_("Changes"), ChangesTab, EDITORS),
    "confidence": Tab(N_("Confidence"), ConfidenceTab, (Role.ADMIN,)),
    "examples": Tab(N_("Example questions"), ExamplesTab, (Role.ADMIN,)),
}
QUALITY_ROLES = tuple(role for role in Role if any(role in tab.roles for tab in TABS.values()))


class QualityScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Quality"), TABS)
