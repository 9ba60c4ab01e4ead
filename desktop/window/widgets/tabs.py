"""A screen with a row of tabs, of which each person sees those that their roles allow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtWidgets import QStackedWidget, QTabBar

from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, column, frame, label, row
from desktop.wording import tr
from engine.api import Role


@dataclass(frozen=True)
class Tab:
    title: str
    screen: Callable[[Session], Screen]  # made when the tab is first opened
    roles: tuple[Role, ...]
    also: tuple[Role, ...] = tuple(Role)  # for a tab that needs a second role, one of these


class TabbedScreen(Screen):
    def __init__(self, session: Session, title: str, tabs: Mapping[str, Tab]) -> None:
        super().__init__()
        self._session, self._tabs = session, tabs
        self._keys = [key for key, tab in tabs.items() if session.has_role(*tab.roles) and session.has_role(*tab.also)]
        self._screens: dict[str, Screen] = {}
        self._stack = QStackedWidget()
        self.tab = self._keys[0]
        self.bar = QTabBar(drawBase=False, expanding=False)
        self.bar.setAccessibleName(title)
        for key in self._keys:
            self.bar.addTab(tr(tabs[key].title))
        self.bar.currentChanged.connect(lambda at: self.open(self._keys[at]))
        self.tools = row()  # for buttons that belong to no one tab
        top = row(label(title, "title", wrap=False), self.bar, STRETCH, self.tools, gap=24, margin=(20, 6, 20, 0))
        self.setLayout(column(frame(top, "tabs"), self._stack, gap=0))

    @property
    def shown(self) -> Screen:
        if self.tab not in self._screens:
            self._screens[self.tab] = self._tabs[self.tab].screen(self._session)
            self._stack.addWidget(self._screens[self.tab])
        return self._screens[self.tab]

    def open(self, tab: str) -> None:
        self._mark()  # where it stays if an edit cannot be saved
        self.settle(lambda: self._show(tab))

    def enter(self, place: str, case: str) -> None:
        """`case` may name a tab, and after it a case to show there, as in posting/B-4."""
        tab, _, number = case.partition("/")
        self._show(tab if tab in self._keys else self.tab, number)

    def refresh(self) -> None:
        self.shown.refresh()

    def settle(self, then: Callable[[], object]) -> None:
        self.shown.settle(then)

    def _show(self, tab: str, case: str = "") -> None:
        self.tab = tab
        self._mark()
        self._stack.setCurrentWidget(self.shown)
        self.shown.enter(tab, case)

    def _mark(self) -> None:
        self.bar.blockSignals(True)
        self.bar.setCurrentIndex(self._keys.index(self.tab))
        self.bar.blockSignals(False)
