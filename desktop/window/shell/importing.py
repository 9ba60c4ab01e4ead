"""Messages from files: dropped on the window, opened with the button, or found in the watched folder."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QFileDialog, QFrame, QPlainTextEdit, QWidget

from desktop.window.session import Session
from desktop.window.shell.inbox_dialog import InboxDialog
from desktop.window.widgets.controls import STRETCH, button, column, explain, frame, label, progress_bar, row, shortcut
from desktop.window.widgets.saving import dropped_files
from desktop.wording.i18n import N_, tr
from engine.base.person import DRAFTERS, Person, Role
from engine.formats.text import ENCODINGS
from engine.intake.batch import Batch, Taken
from engine.intake.inbox import Watch
from engine.intake.message_files import KINDS

WATCH_MS = 2000
NAMED = 3  # files named in the strip; the others are behind a button
TOTALS = {
    "new": N_("New cases: {count}"),
    "automatic": N_("Automatic mail, closed: {count}"),
    "repeat": N_("Already here: {count}"),
    "answered": N_("Already answered in the chat: {count}"),
}


@dataclass(frozen=True)
class Job:
    batch: Batch
    by: Person
    watched: bool


class Import(QObject):
    """It belongs to the session, so that a change of language or user does not lose a batch.

    Each step is backlog work, queued behind the draft of the message before it: a pasted message goes first, and
    stopping leaves no pile of undrafted cases.
    """

    changed = Signal()
    only_case = Signal(str)  # a person brought one message, and wants to see it

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._jobs: list[Job] = []
        self._stepping = self._looking = self.stopped = False
        self._last_case = ""
        self.counts: Counter[str] = Counter()
        self.problems: list[Taken] = []
        self.kept: list[Taken] = []  # watched files whose messages are cases, and which could not leave the folder
        self.watch: Watch | None = None
        self.error: Exception | None = None
        self.folder_error: Exception | None = None

    @property
    def left(self) -> int:
        return sum(job.batch.left for job in self._jobs)

    @property
    def news(self) -> bool:
        """Files that stay in the watched folder are read again at each start, which is nothing to tell."""
        asked = any(not job.watched for job in self._jobs)
        return bool(asked or self.counts or self.problems or self.kept or self.error or self.folder_error)

    def take(self, paths: list[Path], *, watched: bool = False, encoding: str = "") -> None:
        if not paths:
            return
        if not self._jobs and not watched:
            self.clear()
        on_stored = self._session.workspace.inbox.stored if watched else None
        job = Job(Batch(self._session.replies, paths, on_stored, encoding), self._session.person, watched)
        self._jobs.insert(len(self._jobs) if watched else 0, job)
        self.resume()

    def resume(self) -> None:
        self.stopped, self.error = False, None
        self._next()

    def stop(self) -> None:
        self.stopped = True
        self.changed.emit()

    def clear(self) -> None:
        self._jobs, self.counts, self.problems, self.kept = [], Counter(), [], []
        self.stopped, self.error, self.folder_error = False, None, None
        self.changed.emit()

    def look(self) -> None:
        """On the model's worker, because a folder on a lost network share can hang whoever lists it."""
        if self._looking or self._jobs:
            return

        by, inbox = self._session.person, self._session.workspace.inbox

        def looked(outcome: tuple[list[Path], list[Taken]] | Exception) -> None:
            self._looking, before = False, (self.folder_error, len(self.kept))
            self.folder_error = outcome if isinstance(outcome, Exception) else None
            if not isinstance(outcome, Exception):
                self.kept += outcome[1]
                self.take(outcome[0], watched=True)
            if before != (self.folder_error, len(self.kept)):
                self.changed.emit()

        def visit() -> tuple[list[Path], list[Taken]]:
            kept = inbox.clear(by)  # first, since arrivals are given only once and a fault here would lose them
            return inbox.arrivals(by), kept

        self._looking = True
        self._session.tasks.model(self, visit, looked, looked, backlog=True)

    def _next(self) -> None:
        if not self._stepping:
            self._jobs = [job for job in self._jobs if job.batch.left]
        if self._jobs and not (self._stepping or self.stopped):
            self._stepping, job, workspace = True, self._jobs[0], self._session.workspace

            def step() -> tuple[list[Taken], bool]:
                if self.stopped or job not in self._jobs:
                    return [], False
                return job.batch.step(job.by), not workspace.runtime.missing(workspace.settings.model)

            self._session.tasks.model(self, step, lambda done: self._stepped(job, *done), self._failed, backlog=True)
        self.changed.emit()

    def _stepped(self, job: Job, results: list[Taken], can_draft: bool) -> None:
        self._stepping = False
        for taken in results:
            deleted_anyway = job.watched and self.watch and self.watch.delete
            if taken.result == "refused" or (taken.result == "erased" and not deleted_anyway):
                self.problems.append(taken)
            elif taken.result in ("new", "automatic") or not job.watched:
                self.counts[taken.result] += 1
                self._last_case = taken.case
            if taken.result == "automatic":  # a bounce has changed another case, and no draft follows to say so
                self._session.changed.emit()
            if taken.result == "new" and can_draft:  # otherwise it is drafted once the models are installed
                self._session.run(taken.case, backlog=True)
        self._next()
        if not (self._jobs or job.watched or self.problems) and self.counts.total() == 1 and self._last_case:
            if self.counts["new"]:
                self.clear()
            self.only_case.emit(self._last_case)

    def _failed(self, error: Exception) -> None:
        self._stepping, self.error = False, error
        self.stop()


def _named(taken: Taken) -> str:
    if not taken.problem:
        cause = tr("This was case {case}, which was erased. Delete the file too.", case=taken.case)
    else:
        cause = explain(taken.problem)
    return cause if taken.file in cause else f"{taken.file}: {cause}"


class ImportStrip(QFrame):
    """Progress, then the result. It also makes `shell` take dropped files, and looks into the watched folder."""

    def __init__(self, shell: QWidget, session: Session, show_case: Callable[[str], object]) -> None:
        super().__init__(shell)
        self._session, self._show_case = session, show_case
        self.work = session.findChild(Import) or Import(session)
        self.status, self.details, self.bar = label(role="strong"), label(selectable=True), progress_bar(1)
        self.stop, self.go_on = button(tr("Stop"), self.work.stop), button(tr("Continue"), self.work.resume)
        self.more = button(tr("Show all"), self._show_all)
        self.dismiss = button(tr("Close"), self.work.clear, "quiet")
        line = row(column(self.status, self.details, gap=2), self.more, self.go_on, self.stop, self.dismiss)
        line.setStretch(0, 1)
        self.setLayout(column(line, self.bar, margin=10))
        self.opener, self.inbox = self._opener(), InboxDialog(shell, session)
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(lambda: self.work.look() if shell.isVisible() else None)
        self.hide()
        if session.has_role(*DRAFTERS):
            shell.setAcceptDrops(True)
            shell.installEventFilter(self)
            shortcut(shell, ["Ctrl+O"], self._pick_files)
            self.work.changed.connect(self._render)
            self.work.only_case.connect(self._open_case)
            session.changed.connect(self._ask_for_folder)
            self._ask_for_folder()
            self._render()

    def _opener(self) -> QFrame:
        """For the side bar. It is one line, whichever of its buttons a person's roles give them."""
        line = row(gap=4)
        if self._session.has_role(*DRAFTERS):
            files = button(tr("Open files…"), self._pick_files, "quiet")
            files.setToolTip("Ctrl+O")
            line.addWidget(files)
        if self._session.has_role(Role.ADMIN):
            folder = button(tr("Folder…"), lambda: self.inbox.ask(), "quiet")
            folder.setToolTip(tr("Inbox folder"))
            folder.setAccessibleName(tr("Inbox folder"))
            line.addWidget(folder)
        return frame(line)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return dropped_files(event, self.work.take)

    def _ask_for_folder(self) -> None:
        self._session.ask(self, self._session.workspace.inbox.choice, self._set_watching, lambda _: None)

    def _set_watching(self, watch: Watch | None) -> None:
        self.work.watch = watch
        if watch and not self._watch.isActive():
            self._watch.start()
        elif not watch and self._watch.isActive():
            self._watch.stop()
            self.work.folder_error = None
            self._render()

    def _open_case(self, case: str) -> None:
        self._show_case(case)

    def _pick_files(self) -> None:
        kinds = f"({' '.join(f'*{kind} *{kind.upper()}' for kind in KINDS)})"
        encodings = {f"{tr('Message files')} {kinds}": ""}
        encodings |= {f"{tr('Message files in {encoding}', encoding=each)} {kinds}": each for each in ENCODINGS}
        names, chosen = QFileDialog.getOpenFileNames(self.window(), tr("Message files"), "", ";;".join(encodings))
        self.work.take([Path(name) for name in names], encoding=encodings.get(chosen, ""))

    def _render(self) -> None:
        work = self.work
        left, done = work.left, work.counts.total() + len(work.problems)
        busy = bool(left) and not work.stopped
        totals = [tr(words, count=work.counts[result]) for result, words in TOTALS.items() if work.counts[result]]
        totals += [tr("Not taken: {count}", count=len(work.problems))] if work.problems else []
        totals += [tr("Left in the folder: {count}", count=len(work.kept))] if work.kept else []
        if busy:
            totals = [tr("Taking in messages: {done} of {total}", done=done, total=done + left)]
        elif left:
            totals.append(tr("Stopped. Left to take: {count}", count=left))
        self.status.setText("  ·  ".join(totals) or tr("Inbox folder"))
        errors = [explain(error) for error in (work.error, work.folder_error) if error]
        named = [*work.problems, *work.kept]
        self.details.setText("\n".join([*errors, *map(_named, named[:NAMED])]))
        self.bar.setRange(0, max(done + left, 1))
        self.bar.setValue(done)
        shown = {self.bar: busy, self.stop: busy, self.go_on: left and not busy, self.dismiss: not busy}
        for widget, visible in {**shown, self.more: named[NAMED:], self.details: self.details.text()}.items():
            widget.setVisible(bool(visible))
        if (tone := "warning" if self.details.text() else "info") != self.property("tone"):
            self.setProperty("tone", tone)
            for widget in (self, self.status, self.details):
                widget.style().unpolish(widget)
                widget.style().polish(widget)
        self.setVisible(work.news)

    def _show_all(self) -> None:
        dialog, names = QDialog(self), QPlainTextEdit("\n\n".join(map(_named, [*self.work.problems, *self.work.kept])))
        dialog.setWindowTitle(tr("Files to look at"))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        names.setReadOnly(True)
        names.setAccessibleName(dialog.windowTitle())
        close = row(STRETCH, button(tr("Close"), dialog.reject))
        dialog.setLayout(column(label(dialog.windowTitle(), "title"), names, close, gap=12, margin=20))
        dialog.resize(680, 440)
        dialog.open()
