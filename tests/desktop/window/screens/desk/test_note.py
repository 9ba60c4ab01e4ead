import pytest
from PySide6.QtCore import Qt

from tests.desktop.window.driver import CTRL

MOVE = "Can I move my appointment to Friday at 3pm?"


@pytest.fixture
def office(make_office):
    return make_office("clinic-en")


def jot(desk, note):
    desk.pane.note.text.clear()
    desk.type(desk.pane.note.text, note)
    desk.press(Qt.Key.Key_Return)


def test_a_note_becomes_the_reply_and_asks_before_it_replaces_typed_words(desk):
    desk.paste(MOVE)
    jot(desk, "moved to Tue 14:30")
    jot(desk, "moved to Wed 14:30")
    assert "moved to Wednesday at 14:30" in desk.pane.editor.text.text() and desk.pane.view.state == "ready"
    desk.write(" See you.")
    jot(desk, "moved to Thu 14:30")
    assert "See you." in desk.pane.view.text
    desk.click("Replace them")
    assert "Thursday" in desk.pane.view.text


def test_an_instruction_is_shown_as_the_customer_reads_it_and_an_unclear_one_stays_out(desk):
    desk.paste("Do you buy old silver coins?")
    for _ in range(2):
        jot(desk, "tell him his form is ready")
        assert "Your form is ready." in desk.pane.view.text and not desk.pane.note.pending
    jot(desk, "tell him about the form")
    assert "instruction to a colleague" in desk.page.notice.text() and desk.pane.note.pending


def test_proposals_wait_for_one_key(desk, office):
    desk.paste(MOVE)
    editor = desk.pane.editor
    assert [box.text() for box in editor.blanks.values()] == ["Friday", "3pm"]
    editor.blanks["date"].setFocus()
    desk.press(Qt.Key.Key_Tab)
    desk.press(Qt.Key.Key_Return, CTRL)
    assert "Friday" not in desk.pane.view.text and office.outbox() == []
    desk.press(Qt.Key.Key_F4)
    assert "Friday at 3pm" in editor.text.text() and not editor.proposal.isVisible()


def test_a_note_that_is_not_in_the_reply_stops_its_release_and_stays_with_its_case(desk, office):
    desk.paste("What are your opening hours?")
    desk.type(desk.pane.note.text, "closed on Fri")
    desk.paste(MOVE)
    assert desk.pane.note.text.text() == ""
    desk.pick(desk.shown.list, "R-1")
    desk.click("Release")
    assert office.outbox() == [] and "not in the reply yet" in desk.pane.problem.text()


def test_a_snippet_takes_one_click(desk):
    desk.paste("Which animals live in the city zoo?")
    desk.click("+ Say it is passed on")
    assert "We have passed your message" in desk.pane.editor.text.text() and desk.pane.view.state == "ready"
