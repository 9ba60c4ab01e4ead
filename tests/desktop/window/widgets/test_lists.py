import subprocess
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QApplication

from tests.desktop.window.driver import CTRL

HOURS = "What are your opening hours?"
ANNA = "Anna Berg <anna@example.com>"


def press_russian(desk, letter):
    """What X11 sends when Russian is the only layout."""
    desk.activate()
    QApplication.sendEvent(
        desk.window.focusWidget(), QKeyEvent(QKeyEvent.Type.KeyPress, ord(letter), CTRL, letter.lower())
    )
    desk.rest()


def keys(lines):
    return [line.key for line in lines.lines]


def test_a_drafter_works_and_searches_by_keyboard_on_a_russian_layout(desk, office):
    earlier = office.draft("Which animals live in the city zoo?", sender=ANNA).id
    latest = office.draft("And gold ones?", sender=ANNA).id
    QGuiApplication.clipboard().setText(HOURS)
    press_russian(desk, "М")
    desk.pane.editor.text.setFocus()
    desk.press(Qt.Key.Key_Return, CTRL)
    assert desk.pane.view.state == "sent" and desk.shown.list.hasFocus()
    desk.press(Qt.Key.Key_Down)
    assert desk.pane.case == earlier and keys(desk.shown.related) == [latest, earlier]
    desk.shown.related.setFocus()
    desk.press(Qt.Key.Key_Up)
    assert desk.pane.case == desk.shown.list.key == latest

    press_russian(desk, "А")
    QGuiApplication.clipboard().setText("opening hour")
    press_russian(desk, "М")
    desk.press(Qt.Key.Key_Return)
    assert keys(desk.shown.list) == ["R-3"] and desk.pane.case == "R-3"
    desk.press(Qt.Key.Key_Escape)
    assert keys(desk.shown.list) == [earlier, latest]


def test_waiting_and_returned_work_is_announced_without_personal_data(launch, office, monkeypatch):
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")
    assert {"clinician", "books"}.isdisjoint(keys(desk.page.navigation))
    office.workspace.reviews.switch(office.admin, True)
    desk.go("sent")
    assert "books" in keys(desk.page.navigation)

    said, alerts = [], desk.page.alerts
    monkeypatch.setattr(alerts.tray, "showMessage", lambda _, words: said.append(words))
    monkeypatch.setattr(desk.window, "isActiveWindow", lambda: False)
    case = office.draft(HOURS, sender=ANNA).id
    office.replies.edit(office.drafter, case, "Dear Anna, we will refund you $50.")
    for _ in range(2):
        desk.page.refresh()
        desk.rest()
    assert said == [alerts.text()] == ["1 reply waits for your signature."]
    assert desk.window.windowTitle() == "(1) Countersign"

    office.replies.edit(office.admin, case, "Dear Anna, we will refund you $40.")
    assert office.workspace.case_search.errands(office.admin)["sign"] == set()  # an author cannot sign it
    office.replies.reject(office.approver, case, "No refund for Anna")
    desk.page.refresh()
    desk.rest()
    assert said[1:] == [alerts.text()] == ["1 reply came back to you with a reason."]
    assert office.workspace.case_search.errands(office.approver) == {"sign": set(), "returned": set()}
    desk.click("Show them")
    assert (desk.page.place, desk.pane.case, alerts.isVisible()) == ("returned", case, False)


def test_the_window_opens_without_the_slow_libraries():
    program = "import sys, desktop.cli.main, desktop.window.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "desktop.window.shell.frame" in loaded
    assert {"scipy", "llama_cpp", "outlines", "desktop.window.screens.books.screen"}.isdisjoint(loaded)


def test_a_pile_is_worked_from_the_top_down_without_the_mouse(desk, office):
    skipped, unwanted, *rest = (
        office.draft(f"Which animals live in the city zoo? {'!' * n}", sender=ANNA).id for n in range(9)
    )
    desk.page.go("inbox", rest[-1])
    desk.rest()
    cases = desk.shown.list
    assert cases.viewport().rect().contains(cases.visualRect(cases.currentIndex()).center())
    assert cases.lines[0].text.startswith(f"{skipped} · Anna Berg · ")
    desk.page.go("inbox", unwanted)
    desk.rest()
    desk.press(Qt.Key.Key_Delete)
    assert desk.pane.view.state == "dismissed" and keys(cases) == [skipped, *rest]
    desk.press(Qt.Key.Key_Down)
    assert desk.pane.case == rest[0]
