"""Proof: what an auditor is given, and what keeps history from being rewritten."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from desktop.reports.audit import sealing
from desktop.window.screens.audit import proof_forms as forms
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, column, explain, field, label, row, scrolling
from desktop.window.widgets.forms import Form
from desktop.wording import archive as archive_words
from desktop.wording import labels, tr, translate_message
from engine.api import audit
from engine.api.audit import BundleVerdict, Coverage, Exported, Receipt, Summary, Target


class ProofTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._folder: Path | None = None
        self._target: Target | None = None
        self.notice, self.archived, self.alarm = Banner(), Banner(), Banner()
        self.key = field(tr("The key for your auditor"))
        self.key.setReadOnly(True)
        self.coverage, self.archive = label(selectable=True), label(selectable=True)
        export = button(tr("Export a bundle"), lambda: forms.export(self, session, self._seal), "primary")
        verify = button(tr("Verify a bundle"), lambda: forms.verify(self, session, self._verified))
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
            each.setVisible(session.may(audit.replace_key, audit.set_checkpoint_folder, audit.set_archive))

    def refresh(self) -> None:
        self._session.ask(self, audit.public_keys(), lambda keys: self._show_key(keys[0].line), self.alarm.fail)
        self._session.ask(self, audit.coverage(), self._show_coverage, self.alarm.fail)
        self._session.ask(self, audit.archive_target(), self._show_target, self.alarm.fail)

    def _show_key(self, line: str) -> None:
        if self.key.text() != line:
            self.key.setText(line)
            self.key.setCursorPosition(0)

    def _show_coverage(self, status: Coverage) -> None:
        self._folder, uncovered = status.folder, archive_words.uncovered(status.uncovered)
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

    def _show_target(self, target: Target | None) -> None:
        self._target = target
        self.archive.setText(archive_words.setting(target))
        self._off.setVisible(bool(target) and self._session.may(audit.stop_archiving))

    def _tell(self, tone: str, text: str, *buttons: QPushButton, title: str = "") -> None:
        self.archived.hide()
        self.notice.tell(tone, text, *buttons, title=title)
        self._page.ensureVisible(0, 0)

    def _seal(self, begun: Summary) -> None:
        self._tell("plain", tr("Working…"))
        self._session.ask(self, sealing(begun), self._exported, self.notice.fail)

    def _exported(self, exported: Exported) -> None:
        report = QUrl.fromLocalFile(exported.path.resolve() / "data" / audit.PAGE)
        lines = [str(exported.path), archive_words.holds(exported.records)]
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

        if self._target and not exported.disclosing:
            self.archived.tell("plain", tr("Sending it to the archive…"))
        self._session.ask(self, audit.archive_exported(exported), sent, failed)

    def _verified(self, result: BundleVerdict) -> None:
        if not result.ok:
            self._tell("error", translate_message(result.problem), title=tr("The bundle fails the check"))
            return
        lines = [archive_words.holds(result.records)]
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
        self._session.ask(self, audit.write_checkpoint(), lambda _: None, self.alarm.fail)

    def _turn_off(self) -> None:
        about = tr("New bundles no longer go to the archive, and its keys are forgotten. What is there stays.")
        form = Form(self, self._session, tr("Stop archiving"), about)
        form.ask(tr("Stop archiving"), audit.stop_archiving)


def _section(title: str, body: list[QWidget], *buttons: QPushButton) -> QFrame:
    return card(label(title, "strong"), *body, row(*buttons, STRETCH))
