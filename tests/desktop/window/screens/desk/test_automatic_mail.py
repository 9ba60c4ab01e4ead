from engine.formats.mail.automatic import Automatic
from engine.formats.message import Message
from tests.support.office import send_as


def test_a_bounce_returns_its_reply_to_the_inbox_and_can_be_brought_back(desk, office):
    sent = send_as(office, "What are your opening hours?", sender="ann@mail.example")
    report = Automatic(kind="bounce", recipients=("ann@mail.example",))
    message = Message(text="User unknown.", sender="MAILER-DAEMON@mx.example", automatic=report)
    bounce = office.replies.receive(office.drafter, message).case
    desk.go("closed")
    assert desk.pane.case == bounce and sent.id in desk.pane.concerns.text()
    desk.go("inbox")
    assert [line.key for line in desk.shown.list.lines] == [sent.id] and "not delivered" in desk.pane.concerns.text()
    desk.click("Mark as followed up")
    assert not desk.shown.list.lines
    desk.go("closed")
    desk.click("Bring it back")
    assert desk.pane.view.state == "needs_staff"
