"""The tabs of Quality."""

from desktop.i18n import later, tr
from desktop.window.quality.changes import ChangesTab
from desktop.window.quality.examples import ExamplesTab
from desktop.window.quality.second_look import SecondLookTab
from desktop.window.quality.sureness import SurenessTab
from desktop.window.session import Session
from desktop.window.tabs import Tab, TabbedScreen
from engine.people.person import Role
from engine.replies.second_look import OVERSEERS
from engine.versions import EDITORS

TABS: dict[str, Tab] = {
    "second_look": Tab(later("Second look"), SecondLookTab, OVERSEERS),
    "changes": Tab(later("Changes"), ChangesTab, EDITORS),
    "sureness": Tab(later("Sureness"), SurenessTab, (Role.ADMIN,)),
    "examples": Tab(later("Example questions"), ExamplesTab, (Role.ADMIN,)),
}
QUALITY_ROLES = tuple(role for role in Role if any(role in tab.roles for tab in TABS.values()))


class QualityScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Quality"), TABS)
