"""What holds for the whole workspace."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from desktop.window.screens.admin.editing import FormTab, narrow
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, captioned, card, choice, label, refill, row
from desktop.wording import LANGUAGES, tr
from engine.api import admin
from engine.api.admin import KEEP_DAYS, MAX_IDLE_MINUTES, OfficeSettings
from engine.api.calls import Request


class SettingsTab(FormTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Save"))

    def read(self) -> Request[OfficeSettings]:
        return admin.settings()

    def fields(self, form: OfficeSettings) -> Mapping[Any, Any]:
        return dict(form)

    def lay_out(self) -> None:
        name = self.line("organisation", tr("Organisation"))
        language = self.pick("language", choice(tr("Language that the window starts in"), LANGUAGES))
        idle = self.number(
            "idle_minutes", tr("Idle minutes before the window locks"), 0, MAX_IDLE_MINUTES, tr("Never lock")
        )
        folder = label(str(self.seen.outbox), selectable=True)
        outbox = row(folder, button(tr("Open the outbox"), self._open), wide_first=True)
        lying = tr("A released reply lies here unencrypted until it is collected, or for {days} days.", days=KEEP_DAYS)
        payments = self.switch("payments", tr("Show Payments in the side bar"))
        kept = tr("For matching bank statements to invoices. Once it is used, it stays in sight.")
        books = self.switch("books", tr("Show Books in the side bar"))
        daily = tr("For the daily review, statements and the month-end close. Once it is used, it stays in sight.")
        cards = (
            card(captioned(name), row(narrow(language), STRETCH), gap=12),
            card(
                row(narrow(idle), STRETCH),
                label(tr("Ctrl+L locks it at once. Nothing typed is lost, but the clipboard is cleared."), "muted"),
            ),
            card(payments, label(kept, "muted"), books, label(daily, "muted")),
            card(label(tr("Outbox folder"), "heading"), outbox, label(lying, "muted")),
        )
        refill(self.body, cards)

    def store(self, changed: dict[Any, Any]) -> None:
        self.submit(admin.save_settings(self.seen.but(**changed), self.seen), self._saved)

    def _saved(self, saved: OfficeSettings) -> None:
        self.notice.tell("good", tr("The settings are saved."))
        self.fill(saved)  # a place that is in use stays on, whatever was ticked

    def _open(self) -> None:
        if self.seen.outbox.is_dir():
            QDesktopServices.openUrl(QUrl.fromLocalFile(self.seen.outbox))
        else:
            self.notice.tell("plain", tr("The folder appears when the first reply is released."))
