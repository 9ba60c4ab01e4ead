"""The tabs of Payments."""

from desktop.window.screens.payments.automation import AutomationTab
from desktop.window.screens.payments.imports import ImportsTab
from desktop.window.screens.payments.intake import Intake
from desktop.window.screens.payments.posting import PostingTab
from desktop.window.screens.payments.report import ReportTab
from desktop.window.screens.payments.review import ReviewTab
from desktop.window.screens.payments.rules import RulesTab
from desktop.window.session import Session
from desktop.window.widgets.controls import button, shortcut
from desktop.window.widgets.tabs import Tab, TabbedScreen
from desktop.wording import N_, tr
from engine.api import payments


class PaymentsScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        tabs = {
            "review": Tab(N_("Review"), lambda session: ReviewTab(session, self.intake), payments.READERS),
            "posting": Tab(N_("Posting"), PostingTab, payments.READERS),
            "rules": Tab(N_("Rules"), RulesTab, payments.READERS),
            "imports": Tab(N_("Imports"), ImportsTab, payments.READERS),
            "automation": Tab(N_("Automation"), AutomationTab, payments.READERS),
            "report": Tab(N_("Report"), ReportTab, payments.READERS),
        }
        super().__init__(session, tr("Payments"), tabs)
        self.intake = Intake(self, session)
        self.intake.imported.connect(self._imported)
        if session.may(payments.import_statement):
            for text, keys, act in (
                (tr("Import invoices…"), "Ctrl+Shift+I", self.intake.pick_invoices),
                (tr("Import a statement…"), "Ctrl+I", self.intake.pick_statement),
            ):
                self.tools.addWidget(button(text, act, tip=keys))
                shortcut(self, [keys], act)
        elif session.may(payments.approve_batch):
            self.tab = "posting"

    @property
    def case(self) -> str:  # type: ignore[override]
        return self.shown.case if self.tab == "review" else self.tab

    def enter(self, place: str, case: str) -> None:
        """`case` may also name a payment alone."""
        if case and case.partition("/")[0] not in self._keys:
            self._show("review", case)
        else:
            super().enter(place, case)

    def _imported(self, told: str) -> None:
        self._show("review")
        assert isinstance(self.shown, ReviewTab)
        self.shown.match(told)
