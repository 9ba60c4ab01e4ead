"""Backups: make one, see those that exist, and choose where they go and how long they stay."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QSpinBox

from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, column, label, refill, row, scrolling, table
from desktop.wording import backup as words
from desktop.wording import tr
from engine.api import admin
from engine.api.admin import MAX_DAYS, Backup, BackupStatus

SHOWN = 60


class BackupsTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.status: BackupStatus | None = None
        self.notice, self.warning = Banner(), Banner()
        self.make = button(tr("Back up now"), self._make, "primary")
        self.folder, self._listing = label(selectable=True), column()
        self.days = QSpinBox(minimum=1, maximum=MAX_DAYS)
        self.days.setAccessibleName(tr("Days to keep a backup"))
        # Saved by a button, since a slip of the wheel would otherwise expire backups.
        self.keep = button(tr("Save"), lambda: self._change(days=self.days.value()))
        self.days.valueChanged.connect(self._arm)
        about = label(tr("A backup is made and verified by itself each day. It is encrypted too."), "muted")
        top = row(about, self.make, gap=16, wide_first=True)
        place = row(self.folder, button(tr("Choose a folder"), self._choose), gap=16, wide_first=True)
        settings = card(
            label(tr("Where backups go"), "heading"),
            place,
            label(self.days.accessibleName(), "heading"),
            row(self.days, self.keep, STRETCH),
        )
        how = label(
            tr("To restore, close Countersign everywhere, start it again, and choose “Restore a backup”."), "small"
        )
        parts = self.notice, self.warning, card(top, self._listing, gap=14), settings, how, STRETCH
        self.setLayout(column(scrolling(column(*parts, gap=12, margin=20))))

    def refresh(self) -> None:
        self._session.ask(self, admin.backup_status(), self._show, self.notice.fail)

    def _show(self, status: BackupStatus) -> None:
        before, self.status = self.status, status
        if status == before:
            return
        if not before or before.days != status.days:
            self.days.setValue(status.days)
        self._arm()
        self.folder.setText(str(status.folder))
        self.warning.tell("warning", "\n".join(words.warnings(status)))
        rows = [words.cells(each, newest=not place) for place, each in enumerate(status.backups[:SHOWN])]
        head = [tr("Made on"), tr("Occasion"), tr("Size"), tr("Kept until")]
        refill(self._listing, [table([head, *rows]) if rows else label(tr("There is no backup yet."))])

    def _arm(self) -> None:
        self.keep.setEnabled(bool(self.status and self.status.days != self.days.value()))

    def _make(self) -> None:
        def ended(outcome: Backup | Exception) -> None:
            self.make.setEnabled(True)
            if isinstance(outcome, Exception):
                self.notice.fail(outcome)
            else:
                self.notice.tell("good", tr("The backup is in {path}", path=outcome.path))

        self.make.setEnabled(False)
        self.notice.tell("info", tr("Making the backup…"))
        self._session.ask(self, admin.make_backup(), ended, ended)

    def _choose(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose a folder")):
            self._change(folder=Path(folder))

    def _change(self, folder: Path | None = None, days: int | None = None) -> None:
        self.notice.hide()
        request = admin.configure_backups(folder=folder, days=days, seen=self.status)
        self._session.ask(self, request, lambda _: None, self.notice.fail)
