from PySide6.QtCore import Qt

from desktop.window.screens.desk.editor import PAUSE_MS
from desktop.window.screens.desk.passages import InsertDialog
from tests.desktop.window.driver import CTRL


def test_a_drafter_writes_first_and_an_approver_signs_at_her_pc(desk, office, qtbot):
    desk.press(Qt.Key.Key_N, CTRL | Qt.KeyboardModifier.ShiftModifier)
    dialog = desk.page.template
    assert all("{" not in line.text for line in dialog.finder.list.lines)
    desk.type(dialog.finder.search, "OPENED dispute")
    assert "[amount]" in dialog.finder.text.text() and dialog.subject.text()
    desk.click("Start the message", dialog)
    assert "recipient" in dialog.problem.text()
    desk.type(dialog.recipient, "tom@mail.example")
    desk.click("Start the message", dialog)

    pane, editor = desk.pane, desk.pane.editor
    editor._pause.setInterval(PAUSE_MS // 30)
    desk.activate()
    for name, value in (("amount", "$40"), ("date", "3 March")):
        desk.type(editor.blanks[name], value)
        desk.press(Qt.Key.Key_Return)
    assert editor.text.find("usually ")
    editor.text.textCursor().removeSelectedText()
    desk.until(lambda: "A review takes" in office.replies.view(office.admin, "R-1").text)  # with no key pressed

    editor.text.setFocus()
    desk.press(Qt.Key.Key_F3)
    search = desk.dialog(InsertDialog).finder.search
    desk.type(search, "apologise inconvenience")
    qtbot.keyClick(search, Qt.Key.Key_Return)
    desk.rest()
    assert "on its outcome.\n\nWe apologise for the inconvenience.\n\n" in editor.text.text()

    desk.press(Qt.Key.Key_F6)
    desk.type(pane.internal.text, "He <b>rang</b> twice")
    desk.press(Qt.Key.Key_Return, CTRL)
    assert desk.dialog() is None and "not added yet" in pane.problem.text()
    desk.press(Qt.Key.Key_Return)
    assert "He <b>rang</b> twice" in pane.internal.written.text()

    desk.press(Qt.Key.Key_Return, CTRL)
    signing = desk.dialog()
    lines = signing.new_words.lines
    changed = {lines.text()[mark.start : mark.end].strip(): mark.name for mark in lines.marks}
    assert changed == {"$40": "Added", "3 March": "Added", "usually": "Removed"}
    assert "rang" in signing.notes.text() and "about money" in signing.why.text()
    assert signing.text.text() == editor.text.text() and pane.view.entry.title in signing.source.text()
    assert not any(each.isDefault() or each.autoDefault() for each in desk.buttons(signing).values())
    desk.decide("Approve and release")
    assert desk.window.session.user.name == "drafter" and b"rang" not in office.outbox()[0].read_bytes()
