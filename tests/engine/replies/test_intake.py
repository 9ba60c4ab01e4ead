from email import message_from_bytes, policy
from email.message import EmailMessage

import pytest

from engine.base.errors import InputError
from engine.formats.message import Message
from engine.intake.message_files import read_messages

HOURS = "What are your opening hours?"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), (" \n\u200b", "empty"), ("PK\x03\x04", "binary"), ("\ud800", "binary"), ("a" * 100_001, "limit")],
    ids=["nothing", "spaces", "zip", "surrogate", "long"],
)
def test_a_bad_message_leaves_nothing(office, text, cause):
    with pytest.raises(InputError, match=cause):
        office.replies.receive(office.drafter, Message.model_construct(text=text))
    assert office.replies.cases.counts() == {}


def test_a_repeat_returns_the_first_case(office):
    def case(new=False, **fields):
        return office.replies.receive(office.drafter, Message(**{"text": HOURS} | fields), new=new).case

    first = case()
    assert case(text=f" {HOURS}\r\n") == first != case(new=True)
    assert case(sender="Ann <a@mail.example>") == case(sender="A@mail.example") != case(sender="b@mail.example")
    assert first != case(id="<1@x>") == case(id="<1@x>") != case(id="<1@x>", text="Other words")
    assert case(id="1", sender="a@mail.example") != case(id="1", sender="b@mail.example")


def test_cases_from_one_address_share_a_subject(office):
    first = office.draft(HOURS, sender="+7 900 555-01-47")
    assert office.draft(HOURS, sender="89005550147").customer_id == first.customer_id != office.draft(HOURS).customer_id


def test_a_mail_gets_a_threaded_reply(office, tmp_path):
    path = tmp_path / "in.EML"
    path.write_bytes(
        b"From: Tom <tom@mail.example>\r\nSubject: =?utf-8?q?Hours=0ABcc:_x@mail.example?=\r\n"
        b"Message-ID: <7@mail.example>\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
        b"<style>p{}</style><p>What are your <b>opening</b> hours?</p>"
    )
    (message,) = read_messages(path)
    assert message.text == HOURS
    sent = office.replies.approve(office.drafter, office.draft(**message.model_dump()).id)
    mail = message_from_bytes(sent.file.read_bytes(), policy=policy.default)
    assert (mail["To"], mail["In-Reply-To"], mail["Bcc"]) == ("Tom <tom@mail.example>", "<7@mail.example>", None)
    assert mail.get_content().replace("\r\n", "\n") == sent.text + "\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_text_files_in_any_usual_encoding(tmp_path, encoding):
    (tmp_path / "m.txt").write_text("Здравствуйте! Вы работаете в субботу?", encoding)
    assert read_messages(tmp_path / "m.txt")[0].text == "Здравствуйте! Вы работаете в субботу?"


def test_a_bad_line_is_named_and_not_quoted(tmp_path):
    (tmp_path / "m.jsonl").write_text('{"text": "a\u2028b", "id": 7}\n\n{"text": Helen Marsh}\n', "utf-8")
    with pytest.raises(InputError, match="Line 3") as caught:
        read_messages(tmp_path / "m.jsonl")
    assert "Helen" not in str(caught.value)


def test_odd_headers_neither_stop_a_signed_reply_nor_add_a_recipient(office):
    trick, long_id = "=?utf-8?q?x=0ABcc:_x@mail.example?=", f"<{'A' * 90}@outlook.example>"
    view = office.draft(HOURS, sender=f'"{trick}" <tom@mail.example>', subject=trick, id=long_id)
    mail = message_from_bytes(office.replies.approve(office.drafter, view.id).file.read_bytes())
    assert (mail["Bcc"], mail["In-Reply-To"]) == (None, long_id) and mail["To"].endswith("<tom@mail.example>")
    assert office.replies.approve(office.drafter, office.draft(HOURS, sender="tom@[mail").id).file.suffix == ".txt"


def test_text_after_a_picture_is_read_too(tmp_path):
    mail = EmailMessage()
    mail.set_content("Look at this.")
    mail.add_attachment(b"\x89PNG", "image", "png", filename="fee.png", disposition="inline")
    mail.add_attachment("My lawyer will call.", disposition="inline")
    mail.add_attachment("Second page.", filename="notes.txt")
    (tmp_path / "m.eml").write_bytes(mail.as_bytes())
    (message,) = read_messages(tmp_path / "m.eml")
    assert " ".join(message.text.split()) == "Look at this. My lawyer will call. ——— Second page."
    assert (message.attachments, message.enclosed) == (("fee.png",), ("notes.txt",))


def test_a_mail_that_states_the_wrong_charset_is_not_garbled(tmp_path):
    (tmp_path / "m.eml").write_text("Content-Type: text/plain; charset=us-ascii\n\nЯ подам в суд.", "utf-8")
    (message,) = read_messages(tmp_path / "m.eml")
    assert message.text == "Я подам в суд." and "encoding" in message.notes[0].template


@pytest.mark.parametrize("text", ["Is it £3?", "Thanks 👩\u200d🔧 ✅", "😡😡😡", "谢谢"])
def test_utf_8_is_never_taken_for_another_encoding(tmp_path, text):
    (tmp_path / "m.txt").write_text(text, "utf-8")
    assert read_messages(tmp_path / "m.txt")[0].text == text
