"""Saved mails, from the file to what is searched, or to their case."""

import pytest

from engine.intake.batch import Batch
from engine.intake.message_files import read_messages
from kb.messages.own_text import sentences
from tests import ROOT
from tests.support.office import send_as

INPUTS = ROOT / "tests/fixtures" / "inputs"
ASKED = "Is there parking at the clinic?"
SEARCHED = {
    "quote-mailru-thursday": ["Есть ли у вас парковка?"],
    "quote-html-blockquote": [ASKED],
    "quote-bold-headers": [ASKED],
    "quote-reply-to-header": [ASKED],
    "quote-name-wrote": [ASKED],
    "quote-wrapped-heading": [ASKED],
    "footer-get-outlook": [ASKED],
    "forward-see-below": ["See the forwarded message below.", ASKED],
    "request-under-the-quote": ["Sorry for the late answer.", "Please cancel my appointment."],
}


@pytest.mark.parametrize("name", SEARCHED)
def test_only_the_senders_words_are_searched(name):
    (message,) = read_messages(INPUTS / f"{name}.eml")
    assert [each.text for each in sentences(message.text)] == SEARCHED[name]


def test_a_bounce_of_our_reply_marks_it_and_gets_no_answer(office):
    sent = send_as(office, "What are your opening hours?", sender="ann@mail.example", subject="Parking", id="<1@m>")
    stored = []
    batch = Batch(office.replies, [INPUTS / "bounce.eml"], stored.append)
    (taken,) = batch.step(office.drafter) + batch.step(office.drafter)
    bounce = office.replies.run(office.drafter, taken.case)
    assert (taken.result, bounce.state, bounce.reasons, bounce.text) == ("automatic", "dismissed", ("bounce",), "")
    assert office.replies.view(office.drafter, sent.id).state == "undelivered" and office.outbox() == [sent.file]
    assert not stored[0].holds_more


def test_a_forward_is_read_whatever_stands_above_it(office):
    below = "From: Tom <tom@mail.example>\nSent: Monday\n\nI have crushing chest pain."
    marked = "Begin forwarded message:\n\n> From: Tom\n>\n> It is a crushing\n> chest pain."
    for text, subject in ((below, "FW: Tom"), (marked, "")):
        assert "emergency" in office.draft(f"What are your opening hours?\n\n{text}", subject=subject).risks
