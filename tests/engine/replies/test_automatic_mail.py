from threading import Event

import pytest

from desktop.wording import cases
from engine.base.errors import ConflictError
from engine.formats.mail.automatic import Automatic
from engine.formats.message import Message
from engine.intake.message_files import read_messages
from engine.replies import repeats
from engine.replies.automatic import needs_nobody
from engine.replies.replay import replay
from engine.replies.workflow import WAITING
from tests.support.office import send_as
from tests.support.reports import export

ANN, HOURS = "ann@mail.example", "What are your opening hours?"


def machine(kind, text="Could not be delivered.", sender="MAILER-DAEMON@mx.example", **about):
    return Message(text=text, sender=sender, channel="email", automatic=Automatic(kind=kind, **about))


def take(office, message):
    return office.replies.run(office.drafter, office.replies.receive(office.drafter, message, new=True).case)


def state(office, view):
    return office.replies.view(office.drafter, view.id).state


def test_automatic_mail_is_closed_found_and_brought_back(office):
    replies, by = office.replies, office.drafter
    away = take(office, machine("away", f"Back in May. {HOURS}", ANN))
    assert (away.state, away.reasons, away.parts, away.customer_id) == ("dismissed", ("automatic",), (), None)
    assert office.steps(away.id) == [("intake", "dismissed")] and not office.model.requests
    assert not replies.listing(by, WAITING) and office.workspace.case_search.search(by, "May")[0].id == away.id
    back = replies.redraft(by, away.id)
    assert back.state in WAITING and back.entry and office.steps(away.id)[1] == ("redraft", "brought_back")
    assert not replies.dismiss(by, away.id).closed_as_automatic


@pytest.mark.parametrize(
    ("message", "closed"),
    [
        (machine("notice", "Patient has crushing chest pain and cannot breathe."), False),
        (machine("away", "Не хочу больше жить."), False),
        (machine("notice", "See the portal.").but(subject="Father collapsed, not breathing"), False),
        (machine("away", "Away until May. In an emergency call 999."), True),
        (machine("away", "Away until May.\n\n> I have chest pain.").but(subject="Automatic reply: chest pain"), True),
        (machine("bounce", "Not delivered.\n\nIf you have chest pain, call 999."), True),
    ],
)
def test_an_emergency_is_never_closed_unseen(message, closed):
    assert needs_nobody(message) == closed


def test_a_bounce_marks_only_the_reply_that_it_is_about(office, clock):
    replies, by = office.replies, office.drafter
    first = send_as(office, HOURS, sender=f"Ann <{ANN}>", subject="Hours", id="<1@mail.example>")
    second = send_as(office, HOURS, sender=ANN, subject="Re: Hours", id="<2@mail.example>")
    unsent = office.draft(HOURS, sender="bob@mail.example", id="<3@mail.example>")
    for kind, about in (
        ("delay", {"recipients": (ANN,), "answers": ("<1@mail.example>",)}),
        ("bounce", {"recipients": ("eve@mail.example",), "answers": ("<1@mail.example>",)}),
        ("bounce", {"recipients": (ANN,), "answers": ("<9@mail.example>",), "subject": "Re: Hours"}),
        ("bounce", {"recipients": (ANN,), "subject": "Our newsletter"}),
        ("bounce", {"recipients": ("bob@mail.example",), "answers": ("<3@mail.example>",)}),
    ):
        assert take(office, machine(kind, **about)).state == "dismissed"
        assert [row.id for row in replies.listing(by, WAITING)] == [unsent.id]

    bounce = take(office, machine("bounce", recipients=(ANN,), answers=("<1@mail.example>",)))
    view = replies.view(by, first.id)
    assert (bounce.reasons, bounce.about, state(office, second)) == (("bounce",), first.id, "sent")
    assert (view.state, view.reasons[0], view.undelivered.bounce) == ("undelivered", "not_delivered", bounce.id)
    assert view.actions == {"follow_up", "assign"} and first.id in [row.id for row in replies.listing(by, WAITING)]
    records = office.workspace.audit_log.records(case=first.id)[::-1]
    assert replay(replies.context, replies.cases.get(first.id), records, Event()).result == "identical"
    office.workspace.outbox.collect(by, first.id, "said")
    assert office.workspace.outbox.write_again(by, first.id).path.exists()
    with pytest.raises(ConflictError, match="changed by someone else"):
        replies.follow_up(by, first.id, seen="other")
    done = replies.follow_up(by, first.id)
    assert (done.state, cases.state(done)) == ("sent", "Not delivered, followed up")
    with pytest.raises(ConflictError):
        replies.follow_up(by, first.id)

    clock.move(days=11)
    assert not take(office, machine("bounce", recipients=(ANN,))).about
    clock.move(days=-9)
    assert take(office, machine("bounce", recipients=(ANN,), subject="RE: Re: hours")).about == second.id


def test_a_holding_reply_that_comes_back_is_shown_on_the_open_case(office):
    alarm = office.draft("I have crushing chest pain and cannot breathe.", sender=ANN)
    office.replies.approve(office.drafter, alarm.id)
    take(office, machine("bounce", recipients=(ANN,)))
    view = office.replies.redraft(office.drafter, alarm.id)
    assert view.state == "needs_staff" and "follow_up" in view.actions
    assert cases.matters(view)[0].title == f"The holding reply to {ANN} was not delivered"


def test_a_bounce_is_its_customers_wherever_their_case_goes(office):
    workspace, admin = office.workspace, office.admin
    sent = send_as(office, HOURS, sender=ANN, origin="forms@site.example")
    bounce = take(office, machine("bounce", f"{ANN} and eve@mail.example failed.", recipients=(ANN,)))
    assert bounce.customer_id == sent.customer_id and office.replies.context.links.is_bare(sent.customer_id)
    owner = office.draft(HOURS, sender=ANN).customer_id
    away = take(office, machine("away", "Back in May.", ANN))
    office.replies.assign(admin, sent.id, owner)
    path = workspace.store.home.parent / "report.html"
    export(workspace, admin, owner, path)
    report = path.read_text("utf-8")
    assert "Came back undelivered" in report and "Automatic mail" in report and "eve@" not in report
    assert {sent.id, bounce.id, away.id} < set(workspace.erasure.erase(admin, owner).cases)


def test_one_id_with_other_words_is_another_case_even_after_an_erasure(office, monkeypatch):
    def received(message):
        found = office.replies.receive(office.drafter, message)
        return found.case, found.repeat, found.erased

    mail = Message(text=f"*Hello*\n{HOURS}", sender=ANN, id="<1@mail.example>", subject="Hours")
    old, line = mail.but(id="<0@mail.example>"), Message(text=HOURS, id="1")
    with monkeypatch.context() as released:
        released.setattr(repeats, "idempotency_key", lambda secret, message, _: repeats.key_by_id(secret, message))
        assert received(old)[0] == "R-1"
    assert [received(each)[0] for each in (mail, line)] == ["R-2", "R-3"]
    for case, message in (("R-1", old), ("R-2", mail)):
        assert received(message.but(text="Hello What are your\nopening hours?")) == (case, True, False)
    others = [each.but(text="I cannot breathe.") for each in (old, mail, line)]
    others += [mail.but(subject="Sunday"), mail.but(attachments=("scan.tif",)), mail.but(text="Hello")]
    assert [received(each)[1] for each in others * 2] == [False] * 6 + [True] * 6
    office.workspace.erasure.erase(office.admin, office.replies.run(office.drafter, "R-1").customer_id)
    assert [received(each) for each in (old, mail)] == [("R-1", True, True), ("R-2", True, True)]
    assert received(mail.but(text="Is there parking?"))[1:] == (False, False)


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("From: ann@mail.example\nAuto-Submitted: auto-replied", ""),
        ("From: MAILER-DAEMON@mx.example\nX-Failed-Recipients: ann@mail.example", "User unknown.\n" * 9000),
    ],
    ids=["no words", "longer than a message may be"],
)
def test_automatic_mail_is_never_refused_for_its_length(tmp_path, headers, body):
    (path := tmp_path / "mail.eml").write_text(f"{headers}\nTo: desk@clinic.example\n\n{body}")
    assert read_messages(path)[0].automatic
