"""Proof: what an auditor is given, and what keeps history from being rewritten."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from audit.bundle import Verified, verify_bundle
from desktop.reports.audit import PAGE, render
from desktop.window.screens.audit import proof_forms as forms
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, column, explain, field, label, row, scrolling
from desktop.window.widgets.forms import Call, Form
from desktop.wording import archive as archive_words
from desktop.wording import labels
from desktop.wording.i18n import tr, translate_message
from engine.base.person import Person, Role
from engine.proof.archive import Receipt
from engine.proof.bucket import Target
from engine.proof.bundles import Exported
from engine.proof.checkpoints import Status


@dataclass(frozen=True)
class Standing:
    key: str
    status: Status
    target: Target | None


class ProofTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._workspace = session, session.workspace
        self._folder: Path | None = None
        self._target: Target | None = None
        self.notice, self.archived, self.alarm = Banner(), Banner(), Banner()
        self.key = field(tr("The key for your auditor"))
        self.key.setReadOnly(True)
        self.coverage, self.archive = label(selectable=True), label(selectable=True)
        export = button(tr("Export a bundle"), lambda: forms.export(self, session, self._export), "primary")
        verify = button(tr("Verify a bundle"), lambda: forms.verify(self, session, self._verify))
        copy = button(tr("Copy the key"), self._copy)
        rotate = button(tr("Replace the key"), lambda: forms.rotate(self, session, self._rotated))
        self._write = button(tr("Write a checkpoint now"), self._checkpoint)
        folder = button(tr("Choose the folder"), lambda: forms.checkpoints_folder(self, session, self._folder))
        set_up = button(tr("Set up the archive"), lambda: forms.archive(self, session, self._target))
        self._off = button(tr("Stop archiving"), self._turn_off)
        bundle = label(tr("A signed copy of the log that anyone can check without this program."))
        handing = label(tr("Hand it over separately from any bundle, such as in person. It is not a secret."))
        cards = (
            _section(tr("For an auditor"), [bundle], export, verify),
            _section(tr("The key for your auditor"), [handing, self.key], copy, rotate),
            _section(tr("Checkpoints"), [self.alarm, self.coverage], self._write, folder),
            _section(tr("Write-once archive"), [self.archive], set_up, self._off),
        )
        self._page = scrolling(column(self.notice, self.archived, *cards, STRETCH, gap=12, margin=20))
        self.setLayout(column(self._page))
        self._off.hide()
        for each in (rotate, folder, set_up):
            each.setVisible(session.has_role(Role.ADMIN))

    def enter(self, place: str, case: str) -> None:
        self.refresh()

    def refresh(self) -> None:
        checkpoints, archive = self._workspace.checkpoints, self._workspace.archive

        def read(by: Person) -> Standing:
            return Standing(checkpoints.key_line(by), checkpoints.status(by), archive.target(by))

        self._session.ask(self, read, self._show, self.alarm.fail)

    def _show(self, standing: Standing) -> None:
        status = standing.status
        self._folder, self._target = status.folder, standing.target
        if self.key.text() != standing.key:
            self.key.setText(standing.key)
            self.key.setCursorPosition(0)
        uncovered = tr("Records that no checkpoint covers yet: {count}.", count=status.uncovered)
        self.coverage.setText(f"{uncovered}\n{status.folder}" if status.folder else uncovered)
        self._write.setEnabled(bool(status.folder))
        if status.problem:
            self.alarm.tell("error", translate_message(status.problem))
        elif not status.folder:
            self.alarm.tell("warning", tr("No folder is chosen, so nothing would show if the log's end were cut."))
        elif status.notice:
            self.alarm.tell("warning", translate_message(status.notice))
        else:
            self.alarm.hide()
        self.archive.setText(archive_words.setting(standing.target))
        self._off.setVisible(bool(standing.target) and self._session.has_role(Role.ADMIN))

    def _tell(self, tone: str, text: str, *buttons: QPushButton, title: str = "") -> None:
        self.archived.hide()
        self.notice.tell(tone, text, *buttons, title=title)
        self._page.ensureVisible(0, 0)

    def _export(self, folder: Path, options: dict[str, Any]) -> Call:
        written = self._session.tasks.relay(self, self._exported)
        return lambda by: written(self._workspace.bundles.export(by, folder, render=render, **options))

    def _exported(self, exported: Exported) -> None:
        report = QUrl.fromLocalFile(exported.path.resolve() / "data" / PAGE)
        lines = [str(exported.path), tr("Records: {count}.", count=exported.records)]
        if exported.disclosing:
            lines.append(tr("It holds personal data. Hand it over safely, and delete it afterwards."))
        show = button(tr("Open the report"), lambda: QDesktopServices.openUrl(report))
        self._tell("warning" if exported.disclosing else "good", "\n".join(lines), show, title=tr("Bundle exported"))
        self._send(exported)

    def _send(self, exported: Exported) -> None:
        def sent(receipt: Receipt | None) -> None:
            if receipt:
                self.archived.tell("good", archive_words.receipt(receipt))
            else:
                self.archived.hide()

        def failed(error: Exception) -> None:
            again = button(tr("Try again"), lambda: self._send(exported))
            self.archived.tell("error", archive_words.not_archived(explain(error)), again)

        by = self._session.person
        if self._target and not exported.disclosing:
            self.archived.tell("plain", tr("Sending it to the archive…"))
        self._session.tasks.model(self, lambda: self._workspace.archive.follow(by, exported), sent, failed)

    def _verify(self, folder: Path, key: Path | None, earlier: Path | None) -> Call:
        checked = self._session.tasks.relay(self, self._verified)
        return lambda _: checked(verify_bundle(folder, key, earlier))

    def _verified(self, result: Verified) -> None:
        if not result.ok:
            self._tell("error", translate_message(result.problem), title=tr("The bundle fails the check"))
            return
        lines = [tr("Records: {count}.", count=result.records)]
        if result.partial:
            lines.append(tr("It is partial: the log has other records too."))
        if result.extends is not None:
            lines.append(tr("History was only added to since the earlier checkpoint."))
        lines += map(labels.new_history, result.new_histories)
        if result.signer_confirmed:
            self._tell("good", "\n".join(lines), title=tr("The bundle is intact, and signed with that key"))
        else:
            self._tell("warning", "\n".join(lines), title=tr("The bundle is intact, but its signer is unconfirmed"))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.key.text())
        self._tell("good", tr("The key is copied. Your auditor saves it in a file named allowed_signers."))

    def _rotated(self, _: object) -> None:
        self._tell("good", tr("The key is replaced. Hand the new one to your auditor."))

    def _checkpoint(self) -> None:
        by, write = self._session.person, self._workspace.checkpoints.write
        self._session.tasks.model(self, lambda: write(by), lambda _: self.refresh(), self.alarm.fail)

    def _turn_off(self) -> None:
        about = tr("New bundles no longer go to the archive, and its keys are forgotten. What is there stays.")
        form = Form(self, self._session, tr("Stop archiving"), about)
        form.ask(tr("Stop archiving"), lambda: self._workspace.archive.turn_off)


def _section(title: str, body: list[QWidget], *buttons: QPushButton) -> QFrame:
    return card(label(title, "strong"), *body, row(*buttons, STRETCH))
