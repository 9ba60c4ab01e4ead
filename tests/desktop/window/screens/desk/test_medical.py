import pytest
from PySide6.QtGui import QGuiApplication


@pytest.fixture
def office(make_office):
    return make_office("clinic-en")


def test_a_drafter_releases_the_holding_reply_and_cannot_answer(desk):
    desk.paste("I have had a rash and a fever for three days. Should I stop taking amoxicillin?")
    desk.go("clinician")
    assert "Waiting for a clinician" in desk.pane.status.text()
    assert desk.pane.editor.text.isReadOnly()
    assert not {"No reply needed", "Not medical", "Use this draft"} & {*desk.buttons(), *desk.menu()}
    desk.click("Release and copy")
    assert "passed your message to a clinician" in QGuiApplication.clipboard().text()
    assert "released by drafter" in desk.pane.went.text()
    assert len(desk.shown.list.lines) == 1


def test_a_selection_is_hidden_and_shown_again(desk):
    desk.paste("🙂 I live in the blue house. What are your opening hours?")
    assert desk.pane.message.text.find("blue house")
    desk.more("Hide the selection")
    assert "the [HIDDEN_1]." in desk.pane.view.model_text
    desk.more("Unhide")
    assert "the blue house." in desk.pane.view.model_text
