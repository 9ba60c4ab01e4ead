"""The main window: set-up or sign-in first, then the shell."""

import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TypeVar

from platformdirs import user_log_path
from PySide6.QtCore import QLibraryInfo, QLocale, QObject, QSettings, QSize, QTimer, QTranslator
from PySide6.QtGui import QCloseEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QWidget

from desktop.client.local import Client
from desktop.drawing import theme
from desktop.window.session import Session
from desktop.window.shell.frame import Shell
from desktop.window.shell.help import Help
from desktop.window.shell.keys import LatinKeys
from desktop.window.shell.sign_in import Page, Recover, RecoveryCode, Restore, SetUp, SignIn
from desktop.window.shell.wizard import Wizard
from desktop.window.tasks import Tasks
from desktop.window.widgets.controls import STRETCH, button, frame, row, shortcut
from desktop.wording import LANGUAGES, current_language, set_language, tr
from engine.api import sessions, setup
from engine.api.calls import Request
from engine.api.sessions import Seat
from engine.api.setup import Demo, Founded, Founding

T = TypeVar("T")
ROOMY = QSize(1366, 860)


class Window(QMainWindow):
    """`preferences` holds this computer's language and theme, and nothing about the workspace."""

    def __init__(self, client: Client, preferences: QSettings, demo: Demo | None = None) -> None:
        super().__init__()
        QApplication.setWindowIcon(QIcon(str(Path(__file__).with_name("icon.png"))))
        self._client, self._preferences, self._demo = client, preferences, demo
        self.tasks = Tasks(self)
        self._keys, self.help = LatinKeys(self), Help(self)
        shortcut(self, ["F1"], self._show_help)
        self.session: Session | None = None
        self._qt_words = QTranslator(self)
        QGuiApplication.instance().focusObjectChanged.connect(self._finish_file_dialog)  # type: ignore[union-attr]
        self._may_close = False
        self._dark = bool(preferences.value("dark", theme.system_is_dark(), bool))
        theme.apply(dark=self._dark)
        usual = "ru" if QLocale().language() == QLocale.Language.Russian else current_language()
        self._speak(demo.language if demo else str(preferences.value("language", usual)))
        self._show_entrance()
        self.resize(self.screen().availableSize().boundedTo(ROOMY))

    @property
    def page(self) -> QWidget:
        page = self.centralWidget()
        assert page
        return page

    def closeEvent(self, event: QCloseEvent) -> None:
        """Stays open until what was typed is saved, and if it cannot be, until the person has chosen what to do."""
        page = self.page
        if isinstance(page, RecoveryCode) and not page.kept.isChecked():
            page.problem.tell("warning", tr("Keep the code and tick the box before you close the window."))
            event.ignore()
            return
        if isinstance(page, Shell) and not self._may_close:
            page.settle(self._close_soon)
            event.setAccepted(self._may_close)

    def finish(self) -> None:
        """After the window has closed: lets running work end, then closes the workspace."""
        self.tasks.close()
        self._client.close()
        QApplication.removeTranslator(self._qt_words)

    def _close_soon(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _show(self, page: QWidget) -> None:
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        self.setWindowTitle("Countersign")  # the shell adds a count of waiting work
        self.setCentralWidget(page)
        page.setFocus()

    def _show_entrance(self, news: str = "") -> None:
        if self._client(sessions.has_workspace()):
            self._show_sign_in(news)
        else:
            self._show_set_up(Founding())

    def _show_set_up(self, typed: Founding) -> None:
        page = SetUp(lambda founding: self._ask(setup.create(founding), self._founded), typed, self._switches())
        page.restoring.connect(self._show_restore)
        self._show(page)

    def _show_sign_in(self, news: str = "") -> None:
        page = SignIn(lambda *login: self._ask(sessions.sign_in(*login), self._seated), self._demo, self._switches())
        page.recovering.connect(lambda: self._show(Recover(self.tasks, self._client, self._show_entrance)))
        page.restoring.connect(self._show_restore)
        self._show(page)
        if news:
            page.problem.tell("good", news)

    def _show_restore(self) -> None:
        self._show(Restore(self.tasks, self._client, self._show_entrance))

    def _show_shell(self, place: str = "", case: str = "") -> Shell:
        assert self.session
        shell = Shell(self.session, self._switches(), place, case)
        shell.leaving.connect(self._leave)
        self._show(shell)
        return shell

    def _ask(self, request: Request[T], done: Callable[[T], object]) -> None:
        page = self.page
        assert isinstance(page, Page)
        self.tasks.ask(self, self._client, request, done, page.refused)

    def _founded(self, made: Founded) -> None:
        client = self._client.seated(made.seat)
        self.session = session = Session(self, self.tasks, client, self._demo)
        self._show(RecoveryCode(made.recovery_code, lambda: self._show(Wizard(session, lambda: self._admit(client)))))

    def _seated(self, seat: Seat) -> None:
        client = self._client.seated(seat)
        if not self.session:
            if not self._preferences.contains("language"):
                self._speak(seat.language)
            self.session = Session(self, self.tasks, client, self._demo)
        self._admit(client)

    def _leave(self) -> None:
        assert self.session
        self.session.client.sign_out()
        self._show_sign_in()

    def _admit(self, client: Client) -> None:
        assert self.session
        self.session.client, self.session.last_case = client, ""
        self._show_shell()
        self.session.start()

    def _switches(self) -> QWidget:
        other = next(code for code in LANGUAGES if code != current_language())
        language = button(LANGUAGES[other], lambda: self._restyle(partial(self._choose_language, other)), "quiet")
        look = button(tr("Light") if self._dark else tr("Dark"), lambda: self._restyle(self._flip_theme), "quiet")
        guide = button(tr("Help"), self._show_help, "quiet", tip="F1")
        return frame(row(language, STRETCH, guide, STRETCH, look, gap=0))

    def _show_help(self) -> None:
        if isinstance(page := self.page, Shell):
            self.help.open("locked" if page.lock.cover else f"{page.place}/{getattr(page.screen_shown, 'tab', '')}")
        else:
            self.help.open({SignIn: "sign_in", Recover: "recover", Restore: "restore"}.get(type(page), "set_up"))

    def _choose_language(self, language: str) -> None:
        self._preferences.setValue("language", language)
        self._speak(language)

    def _flip_theme(self) -> None:
        self._dark = not self._dark
        self._preferences.setValue("dark", self._dark)
        theme.apply(dark=self._dark)

    def _speak(self, language: str) -> None:
        set_language(language if language in LANGUAGES else "en")
        # Qt's own words: context menus and file dialogs.
        QApplication.removeTranslator(self._qt_words)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if self._qt_words.load(f"qtbase_{current_language()}", folder):
            QApplication.installTranslator(self._qt_words)

    def _finish_file_dialog(self, focus: QObject | None) -> None:
        """Qt's catalogue has these two labels only as they were spelt before they got their keys."""
        if isinstance(focus, QWidget) and isinstance(dialog := focus.window(), QFileDialog):
            labels = QFileDialog.DialogLabel
            for place, text in ((labels.LookIn, "Look in:"), (labels.FileType, "Files of type:")):
                if words := self._qt_words.translate("QFileDialog", text):
                    dialog.setLabelText(place, words)

    def _restyle(self, change: Callable[[], None]) -> None:
        """Pages take their words and colours as they are built, so the current one is built again."""
        page = self.page

        def rebuild() -> None:
            change()
            if isinstance(page, Shell) and self.session:
                typed = page.compose.typed()
                self._show_shell(page.place, page.screen_shown.case).compose.restore(typed)
            elif isinstance(page, SetUp):
                self._show_set_up(page.typed())
            else:
                self._show_sign_in()

        if isinstance(page, Shell):
            page.settle(rebuild)
        else:
            rebuild()


def run(client: Client, demo: Demo | None = None) -> int:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setApplicationName("Countersign")
    with suppress(OSError):  # without the file, faults go to standard error
        file = user_log_path("countersign", appauthor=False, ensure_exists=True) / "faults.log"
        handlers = [RotatingFileHandler(file, maxBytes=1_000_000, backupCount=1, encoding="utf-8")]
        handlers[0].addFilter(logging.Filter("engine.core.jobs"))  # another library's message may quote a customer
        logging.basicConfig(format="%(asctime)s %(message)s", handlers=handlers)
    window = Window(client, QSettings("countersign", "window"), demo)
    # A window as tall as the screen has its title bar on top of that, which pushes its buttons off the foot.
    if window.screen().availableSize().height() < ROOMY.height() + 48:
        window.showMaximized()
    else:
        window.show()
    try:
        return app.exec()
    finally:
        window.finish()
