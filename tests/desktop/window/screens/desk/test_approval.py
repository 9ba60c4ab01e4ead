import pytest
from PySide6.QtCore import Qt

from engine.formats.message import Message
from tests.desktop.window.driver import CTRL
from tests.support.office import PASSWORD

THREAT = "What's your deposit rate? My lawyer will hear of this."


@pytest.fixture
def desk(desk):
    desk.paste(THREAT)
    desk.press(Qt.Key.Key_Return, CTRL)
    return desk


def undecided(office):
    return office.replies.view(office.admin, "R-1").state == "awaiting_approval" and office.outbox() == []


@pytest.mark.parametrize("way", ["later", "escape", "close"])
def test_enter_and_closing_decide_nothing(desk, office, qtbot, way):
    dialog = desk.dialog()
    desk.type(dialog.name, "approver")
    desk.type(dialog.password, PASSWORD)
    qtbot.keyClick(dialog.password, Qt.Key.Key_Return)
    qtbot.keyClick(dialog.password, Qt.Key.Key_Return, CTRL)
    {"later": dialog.later.click, "escape": lambda: qtbot.keyClick(dialog, Qt.Key.Key_Escape), "close": dialog.close}[
        way
    ]()
    desk.rest()
    assert desk.dialog() is None and undecided(office)


def test_a_wrong_password_or_role_signs_nothing(desk, office):
    desk.decide("Approve and release", password="not the password")
    assert "password" in desk.dialog().problem.text() and desk.dialog().password.text() == ""
    desk.decide("Approve and release", name="drafter")
    assert "role" in desk.dialog().problem.text()
    assert undecided(office)


def test_an_edit_under_the_dialog_must_be_read_before_signing(desk, office):
    office.replies.edit(office.drafter, "R-1", desk.dialog().text.text() + " Goodbye.")
    desk.decide("Approve and release")
    assert undecided(office) and "Goodbye." in desk.dialog().new_words.text()
    desk.decide("Approve and release")
    assert office.outbox()[0].read_text().endswith("Goodbye.\n")


def test_the_dialog_names_the_recipient_that_the_signature_covers(desk, office):
    assert not desk.dialog().recipient.isVisible()
    desk.click("Later")
    case = office.replies.receive(office.drafter, Message(text=THREAT, sender="Tom <tom@mail.example>")).case
    office.replies.run(office.drafter, case)
    desk.go("sign")
    desk.pick(desk.shown.list, case)
    desk.click("Second signature…")
    assert desk.dialog().recipient.text().startswith("To: Tom <tom@mail.example>\nSubject: Re: ")


def test_a_rejection_needs_a_reason_and_the_drafter_reads_it(desk, office):
    desk.decide("Reject")
    assert "reason" in desk.dialog().problem.text() and undecided(office)
    desk.decide("Reject", reason="Apologise <b>first</b>")
    desk.go("returned")
    assert "Apologise <b>first</b>" in desk.pane.returned.text()
    desk.write(" We are sorry.")
    desk.pane.editor.settle(bool)
    desk.rest()
    assert desk.pane.view.state == "awaiting_approval"


def test_an_approver_who_signs_in_starts_at_the_queue(desk, office):
    desk.click("Later")
    desk.click("Switch user")
    desk.sign_in("approver")
    assert desk.page.place == "sign" and "New message" not in desk.buttons()
    desk.click("Second signature…")
    assert desk.dialog().name.text() == "approver"
    desk.decide("Approve and release")
    assert len(office.outbox()) == 1 and desk.shown.list.lines == []
