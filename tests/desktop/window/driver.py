"""Works the window as a person does, with clicks and keys, and waits for the workers instead of sleeping."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QPushButton

from desktop.client.local import Client
from desktop.window.app import Window
from desktop.window.screens.desk.approval import ApprovalDialog
from desktop.wording.i18n import tr
from engine.api.host import Host
from tests.support.office import PASSWORD

CTRL = Qt.KeyboardModifier.ControlModifier
PATIENCE_MS = 240_000  # loading the real models on a busy machine can take over a minute


class Driver:
    def __init__(self, qtbot, home, preferences, demo=None, runtime=None):
        self.qtbot, self.host = qtbot, Host(home, runtime)
        self.client = Client(self.host)
        self.window = Window(self.client, QSettings(str(preferences), QSettings.Format.IniFormat), demo)
        self.window.show()
        self.activate()

    @property
    def page(self):
        return self.window.page

    @property
    def shown(self):
        return self.page.screen_shown

    @property
    def pane(self):
        return self.shown.pane

    def activate(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def rest(self):
        """Until neither side has work left, nor news on its way that would bring more."""

        def idle():
            return not (self.window.tasks.pending or self.host.jobs.workers.pending)

        while True:
            self.until(idle)
            QApplication.processEvents()
            if idle():
                return

    def tick(self):
        """Has the engine do each of its routines now."""
        self.host.jobs.repeat(())
        self.rest()

    def occupy(self, lane, work):
        self.host.jobs.workers.submit(lane, work)

    def buttons(self, within=None):
        return {b.text(): b for b in (within or self.window).findChildren(QPushButton) if b.isVisible()}

    def click(self, title, within=None, rest=True):
        self.qtbot.mouseClick(self.buttons(within)[tr(title)], Qt.MouseButton.LeftButton)
        if rest:
            self.rest()

    def menu(self):
        return {each.text().partition("\t")[0]: each for each in self.pane.offers.items.values() if each.isVisible()}

    def more(self, title):
        """Chooses from the open case's menu."""
        menu = self.pane.offers.more.menu()
        menu.popup(self.window.pos())
        self.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(self.menu()[tr(title)]).center())
        assert not menu.isVisible()
        self.rest()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier, rest=True):
        self.activate()
        self.qtbot.keyClick(self.window.focusWidget() or self.window, key, modifier)
        if rest:
            self.rest()

    def type(self, widget, text):
        """QTest's own typing knows only ASCII."""
        widget.setFocus()
        for letter in text:
            QApplication.sendEvent(
                widget, QKeyEvent(QKeyEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter)
            )

    def pick(self, lines, key, rest=True):
        place = [line.key for line in lines.lines].index(key)
        spot = lines.visualRect(lines.model().index(place)).center()
        self.qtbot.mouseClick(lines.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        if rest:
            self.rest()

    def go(self, place):
        self.pick(self.page.navigation, place)

    def sign_in(self, name, password=PASSWORD, rest=True):
        self.page.name.clear()
        self.type(self.page.name, name)
        self.type(self.page.password, password)
        self.press(Qt.Key.Key_Return, rest=rest)
        if rest and self.host.jobs.attendant:  # what had to wait for the models
            self.tick()
        return self

    def paste(self, text, rest=True):
        QGuiApplication.clipboard().setText(text)
        self.page.navigation.setFocus()
        self.press(Qt.Key.Key_V, CTRL, rest)

    def write(self, words):
        """Adds to the end of the reply."""
        self.pane.editor.text.moveCursor(QTextCursor.MoveOperation.End)
        self.type(self.pane.editor.text, words)

    def dialog(self, kind=ApprovalDialog):
        return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)

    def decide(self, title, name="approver", password=PASSWORD, reason=""):
        dialog = self.dialog()
        for box, text in ((dialog.name, name), (dialog.password, password), (dialog.reason, reason)):
            box.clear()
            self.type(box, text)
        self.click(title, dialog)

    def finish(self):
        self.window.finish()
        self.window.hide()
        self.window.deleteLater()
