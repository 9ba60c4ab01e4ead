"""What holds for the whole workspace."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from desktop.window.screens.admin.editing import FormTab, narrow
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, captioned, card, choice, label, row
from desktop.window.widgets.forms import Call
from desktop.wording.catalog import LANGUAGES
from desktop.wording.i18n import tr
from engine.base.person import Person
from engine.books.review.service import Reviews
from engine.core.settings import MAX_IDLE_MINUTES
from engine.payments.service import Payments
from engine.replies.outbox.stays import KEEP_DAYS


class SettingsTab(FormTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Save"))
        self._settings = session.workspace.settings
        self._optional: dict[str, Payments | Reviews] = {
            "payments": session.workspace.payments,
            "books": session.workspace.reviews,
        }

    def read(self) -> Call:
        return self._read

    def fields(self, form: Any) -> Mapping[Any, Any]:
        return form

    def _read(self, by: Person) -> Mapping[Any, Any]:
        names = "organisation", "language", "idle_minutes", "outbox"
        in_use = {key: service.in_use() for key, service in self._optional.items()}
        return {name: getattr(self._settings, name) for name in names} | in_use

    def lay_out(self) -> None:
        name = self.line("organisation", tr("Organisation"))
        language = self.pick("language", choice(tr("Language that the window starts in"), LANGUAGES))
        idle = self.number(
            "idle_minutes", tr("Idle minutes before the window locks"), 0, MAX_IDLE_MINUTES, tr("Never lock")
        )
        outbox = row(label(str(self.values["outbox"]), selectable=True), button(tr("Open the outbox"), self._open))
        outbox.setStretch(0, 1)
        lying = tr("A released reply lies here unencrypted until it is collected, or for {days} days.", days=KEEP_DAYS)
        payments = self.switch("payments", tr("Show Payments in the side bar"))
        kept = tr("For matching bank statements to invoices. Once it is used, it stays in sight.")
        books = self.switch("books", tr("Show Books in the side bar"))
        daily = tr("For the daily review, statements and the month-end close. Once it is used, it stays in sight.")
        for each in (
            card(captioned(name), row(narrow(language), STRETCH), gap=12),
            card(
                row(narrow(idle), STRETCH),
                label(tr("Ctrl+L locks it at once. Nothing typed is lost, but the clipboard is cleared."), "muted"),
            ),
            card(payments, label(kept, "muted"), books, label(daily, "muted")),
            card(label(tr("Outbox folder"), "heading"), outbox, label(lying, "muted")),
        ):
            self.body.addWidget(each)

    def store(self, changed: dict[Any, Any]) -> None:
        def save(by: Person) -> None:
            settings = self._settings
            if changed.keys() & {"organisation", "language"}:
                name = changed.get("organisation", settings.organisation)
                settings.describe(by, name, changed.get("language", settings.language))
            if "idle_minutes" in changed:
                settings.lock_after(by, changed["idle_minutes"])
            for key, service in self._optional.items():
                if key in changed:
                    service.switch(by, changed[key])

        self.submit(save, self._saved)

    def _saved(self, _: object) -> None:
        self.notice.tell("good", tr("The settings are saved."))
        self.seen = None  # a used place stays on, so the form must be read again
        self.session.changed.emit()

    def _open(self) -> None:
        def show(exists: bool) -> None:
            if exists:
                QDesktopServices.openUrl(QUrl.fromLocalFile(self.values["outbox"]))
            else:
                self.notice.tell("plain", tr("The folder appears when the first reply is released."))

        self.session.tasks.quick(self, self.values["outbox"].is_dir, show, self.notice.fail)
