from PySide6.QtCore import Qt

from tests.desktop.window.driver import CTRL


def test_the_drafter_and_the_approver_see_the_working(desk):
    desk.paste("What would I earn on $25,000 over a year?")
    assert "$25,000 × 4.5% × 12 ÷ 12 = $1,125" in desk.pane.working.text()
    desk.press(Qt.Key.Key_Return, CTRL)
    assert desk.dialog().working.isVisible()
    assert desk.dialog().working.text() == desk.pane.working.text()


def test_staff_are_told_why_there_is_no_figure(desk):
    desk.paste("What would I earn on $100 over a year?")
    assert "below the minimum of $500" in desk.pane.working.text()
    desk.paste("When are you open on Saturday?")
    assert not desk.pane.working.isVisible()
