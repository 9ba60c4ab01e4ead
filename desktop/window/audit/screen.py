"""The tabs of Audit."""

from desktop.i18n import later, tr
from desktop.window.audit.timeline import Timeline
from desktop.window.session import Session
from desktop.window.tabs import Tab, TabbedScreen
from engine.people.person import Role

TABS: dict[str, Tab] = {
    "history": Tab(later("History"), Timeline, tuple(Role)),
}


class AuditScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Audit"), TABS)

    def enter(self, place: str, case: str) -> None:
        """`case` may name a tab, or a case whose history to show."""
        if case and case not in TABS:
            self._show("history", case)
        else:
            super().enter(place, case)
