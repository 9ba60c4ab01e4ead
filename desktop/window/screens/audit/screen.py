"""The tabs of Audit."""

from desktop.window.screens.audit.backups import BackupsTab
from desktop.window.screens.audit.proof import ProofTab
from desktop.window.screens.audit.timeline import Timeline
from desktop.window.screens.audit.why import Why
from desktop.window.session import Session
from desktop.window.widgets.tabs import Tab, TabbedScreen
from desktop.wording import N_, tr
from engine.api import Role
from engine.api.cases import ANY_FOLLOWER

TABS: dict[str, Tab] = {
    "history": Tab(N_("History"), Timeline, tuple(Role)),
    "why": Tab(N_("Why did we say this?"), Why, ANY_FOLLOWER),
    "proof": Tab(N_("Proof"), ProofTab, (Role.AUDITOR, Role.ADMIN)),
    "backups": Tab(N_("Backups"), BackupsTab, (Role.ADMIN,)),
}


class AuditScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Audit"), TABS)

    @property
    def case(self) -> str:  # type: ignore[override]
        return f"{self.tab}/{self.shown.case}"

    def open(self, tab: str) -> None:
        """The case that is being followed comes along to its explanation."""
        case = self.shown.case if tab == "why" else ""
        self._mark()
        self.settle(lambda: self._show(tab, case))

    def enter(self, place: str, case: str) -> None:
        """`case` may name a tab, a case whose history to show, or both, as in why/R-17."""
        tab, _, number = case.partition("/")
        if tab in TABS:
            self._show(tab if tab in self._keys else "history", number)
        else:
            self._show("history", case)
