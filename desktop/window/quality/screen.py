"""Quality: a row of tabs, of which each person sees those that their roles allow."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QStackedWidget, QTabBar

from desktop.i18n import later, tr
from desktop.window.quality.changes import ChangesTab
from desktop.window.quality.examples import ExamplesTab
from desktop.window.quality.second_look import SecondLookTab
from desktop.window.quality.sureness import SurenessTab
from desktop.window.session import Screen, Session
from desktop.window.widgets import STRETCH, column, frame, label, row
from engine.people.person import Role
from engine.replies.second_look import OVERSEERS


@dataclass(frozen=True)
class Tab:
    title: str
    screen: Callable[[Session], Screen]  # made when the tab is first opened
    roles: tuple[Role, ...]


TABS: dict[str, Tab] = {
    "second_look": Tab(later("Second look"), SecondLookTab, OVERSEERS),
    "changes": Tab(later("Changes"), ChangesTab, (Role.ADMIN,)),
    "sureness": Tab(later("Sureness"), SurenessTab, (Role.ADMIN,)),
    "examples": Tab(later("Example questions"), ExamplesTab, (Role.ADMIN,)),
}
QUALITY_ROLES = tuple(role for role in Role if any(role in tab.roles for tab in TABS.values()))


class QualityScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._keys = [key for key, tab in TABS.items() if session.holds(*tab.roles)]
        self._screens: dict[str, Screen] = {}
        self._stack = QStackedWidget()
        self.tab = self._keys[0]
        self.bar = QTabBar(drawBase=False, expanding=False)
        self.bar.setAccessibleName(tr("Quality"))
        for key in self._keys:
            self.bar.addTab(tr(TABS[key].title))
        self.bar.currentChanged.connect(lambda at: self.open(self._keys[at]))
        top = row(label(tr("Quality"), "title", wrap=False), self.bar, STRETCH, gap=24)
        top.setContentsMargins(20, 6, 20, 0)
        self.setLayout(column(frame(top, "tabs"), self._stack, gap=0))

    @property
    def shown(self) -> Screen:
        if self.tab not in self._screens:
            self._screens[self.tab] = TABS[self.tab].screen(self._session)
            self._stack.addWidget(self._screens[self.tab])
        return self._screens[self.tab]

    def open(self, tab: str) -> None:
        self._mark()  # where it stays if an edit cannot be saved
        self.settle(lambda: self._show(tab))

    def enter(self, place: str, case: str) -> None:
        """`case` may name a tab."""
        self._show(case if case in self._keys else self.tab)

    def refresh(self) -> None:
        self.shown.refresh()

    def settle(self, then: Callable[[], object]) -> None:
        self.shown.settle(then)

    def _show(self, tab: str) -> None:
        self.tab = tab
        self._mark()
        self._stack.setCurrentWidget(self.shown)
        self.shown.enter(tab, "")

    def _mark(self) -> None:
        self.bar.blockSignals(True)
        self.bar.setCurrentIndex(self._keys.index(self.tab))
        self.bar.blockSignals(False)
