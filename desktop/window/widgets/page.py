"""A tab that scrolls, with its notices above it, long work under it, and perhaps a list beside it."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QWidget

from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, Item, column, list_and_pane, refill, scrolling
from desktop.window.widgets.runner import Runner


class Page(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.notice, self._body = session, Banner("strip"), column(gap=12)
        self.runner = Runner(session, self.notice)

    def lay_out(self, *head: Item, listing: Item = None, foot: Sequence[QWidget] = ()) -> None:
        pane = self.notice, scrolling(column(*head, self._body, STRETCH, gap=12, margin=20)), *foot, self.runner
        self.setLayout(list_and_pane(listing, *pane, width=360) if listing else column(*pane, gap=0))

    def enter(self, place: str, case: str) -> None:
        self.notice.hide()
        self.refresh()

    def refresh(self) -> None:
        """Some pages show nothing that goes out of date."""

    def fill(self, widgets: Iterable[QWidget]) -> None:
        """Under the head."""
        refill(self._body, widgets)
