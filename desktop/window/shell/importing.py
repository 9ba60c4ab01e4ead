"""Messages from files: dropped on the window, opened with the button, or found in the watched folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFrame, QPlainTextEdit, QWidget

from desktop.window.session import Session
from desktop.window.shell.inbox_dialog import InboxDialog
from desktop.window.widgets.controls import STRETCH, button, column, frame, label, progress_bar, repolish, row, shortcut
from desktop.window.widgets.forms import Dialog
from desktop.window.widgets.saving import Drops
from desktop.wording import N_, tr, translate_message
from engine.api import DRAFTERS, News, Role, intake
from engine.api.intake import ENCODINGS, KINDS, Taken, Tally

NAMED = 3  # files named in the strip; the others are behind a button
TOTALS = {
    "new": N_("{count} new case", "{count} new cases"),
    "automatic": N_("{count} automatic mail closed", "{count} automatic mails closed"),
    "repeat": N_("{count} message was already here", "{count} messages were already here"),
    "answered": N_(
        "{count} message is already answered in the chat.", "{count} messages are already answered in the chat."
    ),
}


def _named(taken: Taken) -> str:
    if not taken.problem:
        cause = tr("This was case {case}, which was erased. Delete the file too.", case=taken.case)
    else:
        cause = translate_message(taken.problem)
    return cause if taken.file in cause else f"{taken.file}: {cause}"


class ImportStrip(QFrame):
    """Progress, then the result. It also makes `shell` take dropped files."""

    def __init__(self, shell: QWidget, session: Session, show_case: Callable[[str], object]) -> None:
        super().__init__(shell)
        self._session, self._show_case = session, show_case
        self._tally, send = Tally(), session.send
        self.status, self.details, self.bar = label(role="strong"), label(selectable=True), progress_bar(1)
        self.stop = button(tr("Stop"), partial(send, intake.stop()))
        self.go_on = button(tr("Continue"), partial(send, intake.go_on()))
        self.more = button(tr("Show all"), self._show_all)
        self.dismiss = button(tr("Close"), partial(send, intake.clear()), "quiet")
        buttons = self.more, self.go_on, self.stop, self.dismiss
        line = row(column(self.status, self.details, gap=2), *buttons, wide_first=True)
        self.setLayout(column(line, self.bar, margin=10))
        self.opener, self.inbox = self._opener(), InboxDialog(shell, session)
        self.hide()
        if session.has_role(*DRAFTERS):
            Drops(shell, self._take)
            shortcut(shell, ["Ctrl+O"], self._pick_files)
            session.heard.connect(self._hear)
            self._refresh()

    def _opener(self) -> QFrame:
        """For the side bar. It is one line, whichever of its buttons a person's roles give them."""
        line = row(gap=4)
        if self._session.has_role(*DRAFTERS):
            line.addWidget(button(tr("Open files…"), self._pick_files, "quiet", tip="Ctrl+O"))
        if self._session.has_role(Role.ADMIN):
            folder = button(tr("Folder…"), lambda: self.inbox.ask(), "quiet", tip=tr("Inbox folder"))
            folder.setAccessibleName(tr("Inbox folder"))
            line.addWidget(folder)
        return frame(line)

    def _take(self, paths: list[Path], encoding: str = "") -> None:
        if paths:
            self._session.send(intake.take_files(paths, encoding))

    def _hear(self, news: News) -> None:
        if news.topic == "intake":
            self._refresh()
        if news.case:
            self._show_case(news.case)

    def _refresh(self) -> None:
        self._session.ask(self, intake.tally(), self._render, lambda _: None)

    def _pick_files(self) -> None:
        kinds = f"({' '.join(f'*{kind} *{kind.upper()}' for kind in KINDS)})"
        encodings = {f"{tr('Message files')} {kinds}": ""}
        encodings |= {f"{tr('Message files in {encoding}', encoding=each)} {kinds}": each for each in ENCODINGS}
        names, chosen = QFileDialog.getOpenFileNames(self.window(), tr("Message files"), "", ";;".join(encodings))
        self._take([Path(name) for name in names], encodings.get(chosen, ""))

    def _render(self, work: Tally) -> None:
        self._tally = work
        left, done = work.left, sum(work.counts.values()) + len(work.problems)
        busy = bool(left) and not work.stopped
        totals = [tr(words, count=work.counts[result]) for result, words in TOTALS.items() if result in work.counts]
        if work.problems:
            totals.append(tr("{count} file not taken", "{count} files not taken", count=len(work.problems)))
        if kept := len(work.kept):
            totals.append(tr("{count} file left in the folder", "{count} files left in the folder", count=kept))
        if busy:
            totals = [tr("Taking in messages: {done} of {total}", done=done, total=done + left)]
        elif left:
            totals.append(tr("Stopped, with {count} message left", "Stopped, with {count} messages left", count=left))
        self.status.setText("  ·  ".join(totals) or tr("Inbox folder"))
        errors = [translate_message(error) for error in (work.error, work.folder_error) if error]
        named = [*work.problems, *work.kept]
        self.details.setText("\n".join([*errors, *map(_named, named[:NAMED])]))
        self.bar.setRange(0, max(done + left, 1))
        self.bar.setValue(done)
        shown = {self.bar: busy, self.stop: busy, self.go_on: left and not busy, self.dismiss: not busy}
        for widget, visible in {**shown, self.more: named[NAMED:], self.details: self.details.text()}.items():
            widget.setVisible(bool(visible))
        if (tone := "warning" if self.details.text() else "info") != self.property("tone"):
            self.setProperty("tone", tone)
            repolish(self, self.status, self.details)
        self.setVisible(bool(work.asked or work.counts or self.details.text()))

    def _show_all(self) -> None:
        dialog = Dialog(self, tr("Files to look at"))
        names = QPlainTextEdit("\n\n".join(map(_named, [*self._tally.problems, *self._tally.kept])), readOnly=True)
        names.setAccessibleName(dialog.windowTitle())
        close = row(STRETCH, button(tr("Close"), dialog.reject))
        dialog.setLayout(column(label(dialog.windowTitle(), "title"), names, close, gap=12, margin=20))
        dialog.resize(680, 440)
        dialog.open()
