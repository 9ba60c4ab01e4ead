import json
from email import message_from_bytes, policy
from email.message import EmailMessage

import pytest
from compressed_rtf import compress

from engine.base.errors import InputError, RefusedError, StorageError
from engine.base.values import today
from engine.intake import inbox
from engine.intake.batch import Batch
from engine.intake.message_files import read_file
from engine.replies.data import Pins, Reply
from engine.replies.intake import FILE_NOTES
from engine.replies.outbox import file
from tests.support.mail_files import compound, docx, multipart, paragraph, part, pdf, properties

HOURS, SATURDAY = "What are your opening hours?", "Вы работаете в субботу?"
ANNA = {"0C1A": "Ильина, Анна", "0C1F": "/O=BANK/CN=ANNA", "5D01": "anna@mail.example", "1035": "<1@mail.example>"}


@pytest.fixture
def read(tmp_path):
    def contents(name, data):
        (tmp_path / name).write_bytes(data)
        return read_file(tmp_path / name)

    return contents


@pytest.mark.parametrize(
    "body",
    [
        {"1000": SATURDAY},
        {"1000001E": SATURDAY.encode("cp1251") + b"\0"},
        {"10130102": f"<p>{SATURDAY}</p>".encode()},
        {
            "10090102": compress(
                rb"{\rtf1\ansi\ansicpg1251 %s}" % b"".join(b"\\'%x" % c for c in SATURDAY.encode("cp1251"))
            )
        },
    ],
    ids=["unicode", "ansi", "html", "rtf"],
)
def test_outlook_mail_reads_the_same_however_its_body_is_kept(read, body):
    (message,) = read("m.MSG", compound(properties(ANNA | body, code_page=1251))).messages
    assert (message.text, message.id) == (SATURDAY, "<1@mail.example>")
    assert message.sender == '"Ильина, Анна" <anna@mail.example>'


def test_outlook_attachments_and_reply_to(read):
    attached = [
        {"3707": "letter.pdf", "37010102": pdf("My lawyer will call.")},
        {"3707": "photo.jpg", "37010102": b"\xff\xd8"},
        {"3001": "Earlier", "3701000D": properties({"1000": "Forwarded."}, header=24)},
    ]
    files = {f"__attach_version1.0_#0000000{n}": properties(each, header=8) for n, each in enumerate(attached)}
    mail = ANNA | files | {"1000": HOURS, "007D": "From: a@mail.example\r\nReply-To: b@mail.example\r\n"}
    (message,) = read("m.msg", compound(properties(mail))).messages
    assert message.text.split("\n\n———\n\n") == [HOURS, "My lawyer will call.", "Forwarded."]
    assert (message.sender, message.attachments) == ("b@mail.example", ("photo.jpg",))
    assert message.enclosed == ("letter.pdf", "Earlier")


def test_every_attachment_is_read_or_named(read):
    mail, forwarded = EmailMessage(), EmailMessage()
    mail["Subject"] = "See the files"
    forwarded.set_content("Forwarded.")
    files = {
        "a.docx": docx(paragraph("Word")),
        "half.pdf": pdf("Typed", ""),
        "scan.pdf": pdf(""),
        "locked.pdf": pdf("Secret", password="x"),
        "broken.docx": b"PK",
        "long.txt": b"word " * 5000,
    }
    for name, data in files.items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    mail.add_attachment(forwarded, filename="old.eml")
    (message,) = read("m.eml", mail.as_bytes()).messages
    assert message.text.split("\n\n———\n\n") == ["Word", "Typed", "Forwarded."]
    assert message.enclosed == ("a.docx", "half.pdf", "old.eml")
    assert message.attachments == ("half.pdf#page=2", "scan.pdf", "locked.pdf", "broken.docx", "long.txt")
    assert FILE_NOTES["cut_short"] in read("m.eml", mail.as_bytes()[:-200]).messages[0].notes


@pytest.mark.parametrize(("more", "broken"), [("", "Helen \r\nMarsh"), ("; DelSp=Yes", "Helen Ma \r\nrsh")])
def test_lines_that_a_mail_program_wrapped_are_joined(read, more, broken):
    data = f"Content-Type: text/plain; format=Flowed{more}\r\n\r\nI am {broken}.\r\n From Leeds\r\n-- \r\nHelen"
    assert read("m.eml", data.encode()).messages[0].text == "I am Helen Marsh.\nFrom Leeds\n-- \nHelen"


def test_a_document_from_word_online_is_read(read):
    assert read("m.docx", docx(paragraph(HOURS), "word/document2.xml")).messages[0].text == HOURS


@pytest.mark.parametrize(
    ("sender", "addresses"),
    [
        ("Lee, Ann <ann@mail.example>", ["ann@mail.example"]),
        ('"Ильина, Анна" <ann@mail.example>', ["ann@mail.example"]),
        (
            '"Константинопольская, Александра Владимировна (ООО Ромашка, бухгалтерия)" <ann@mail.example>',
            ["ann@mail.example"],
        ),
        (
            '"Lee, Ann (Accounts Payable, Northern Region, Larkmere Trading Company Limited)" <ann@mail.example>',
            ["ann@mail.example"],
        ),
        ("ann@mail.example, tom@mail.example", []),
    ],
)
def test_a_reply_goes_to_one_address_however_the_name_is_written(read, sender, addresses):
    (message,) = read("m.eml", f"From: {sender}\n\n{HOURS}".encode()).messages
    pins = Pins(day=today(), policy="", kb=None, model="", organisation="Bank")
    mail = message_from_bytes(file.render(Reply(message=message, pins=pins, language="en")), policy=policy.default)
    assert [each.addr_spec for each in (mail["To"].addresses if mail["To"] else ())] == addresses


def test_only_a_mail_that_may_be_cut_short_waits_for_a_person(office, read):
    whole = multipart("mixed", part("text/plain;\r\ncharset=utf-8", HOURS))
    for id, data, reasons in [(1, whole, ()), (2, whole[: whole.rindex(b"--=")], ("file_cut_short",))]:
        (message,) = read("m.eml", b"Message-ID: <%d@m.example>\r\n%s" % (id, data)).messages
        view = office.draft(**message.model_dump())
        assert (view.reasons, view.message.notes[0]) == (reasons, FILE_NOTES["headers"])


def test_a_mail_with_only_a_photo_is_still_a_message(read):
    mail = EmailMessage()
    mail.add_attachment(b"\xff\xd8", "image", "jpeg", filename="card.jpg")
    (message,) = read("m.eml", mail.as_bytes()).messages
    assert (message.text, message.attachments) == ("—", ("card.jpg",))


@pytest.mark.parametrize("name", ["m.msg", "m.pdf", "m.docx", "m.json"])
def test_a_damaged_file_is_named_and_not_quoted(read, name):
    with pytest.raises(InputError, match=f"^{name} is damaged") as caught:
        read(name, b"Helen Marsh " * 200)
    assert "Helen" not in str(caught.value)


def test_a_telegram_export_joins_posts_and_knows_what_was_answered(read):
    def post(id, author, time, text, **more):
        head = {"id": id, "type": "message", "date": f"2026-03-02T{time}:00", "from": "N", "from_id": f"user{author}"}
        return head | {"text": text} | more

    posts = [
        post(1, 7, "09:00", HOURS),
        post(2, 1, "09:01", "Nine to five."),
        {"id": 3, "type": "service", "action": "phone_call"},
        post(4, 7, "10:00", ["Вы работаете ", {"type": "bold", "text": "в субботу?"}]),
        post(5, 7, "10:01", "", photo="photos/card.jpg"),
    ]
    chat = {"name": "N", "type": "personal_chat", "id": 7, "messages": posts}
    contents = read("result.json", json.dumps(chat).encode())
    assert contents == read("result.json", json.dumps({"chats": {"list": [chat]}}).encode())
    assert [message.text for message in contents.messages] == [HOURS, SATURDAY]
    (waiting,) = contents.waiting
    assert (waiting.sender, waiting.id, waiting.attachments) == ("@user7", "telegram:7:4", ("card.jpg",))


def test_a_windows_1251_mail_gets_a_reply_in_its_thread(office, read):
    head = "From: Анна <anna@mail.example>\nSubject: Часы\nMessage-ID: <2@m.example>\nIn-Reply-To: <1@m.example>\n"
    data = f"{head}Content-Type: text/html; charset=windows-1251\n\n<p>{HOURS}</p>".encode("cp1251")
    view = office.draft(**read("m.eml", data).messages[0].model_dump())
    mail = message_from_bytes(office.replies.approve(office.drafter, view.id).file.read_bytes(), policy=policy.default)
    assert (mail["To"], mail["Subject"], mail["X-Unsent"]) == ("Анна <anna@mail.example>", "Re: Часы", "1")
    assert (mail["In-Reply-To"], mail["References"]) == ("<2@m.example>", "<1@m.example> <2@m.example>")


def test_a_watched_file_is_taken_whole_and_once(make_office, tmp_path, monkeypatch):
    office, folder, clock = make_office(None), tmp_path / "in", [0]
    workspace = office.workspace
    monkeypatch.setattr(inbox, "monotonic", lambda: clock[0])

    def look():
        clock[0] += 5
        return workspace.inbox.arrivals(office.drafter)

    def take(paths):
        batch, results = Batch(office.replies, paths), []
        while batch.left:
            results += [(taken.file, taken.result) for taken in batch.step(office.drafter)]
        return sorted(results)

    folder.mkdir()
    with pytest.raises(RefusedError):
        workspace.inbox.watch(office.drafter, inbox.Watch(folder, delete=True))
    with pytest.raises(InputError, match="outside the workspace"):
        workspace.inbox.watch(office.admin, inbox.Watch(workspace.settings.outbox, delete=True))
    workspace.inbox.watch(office.admin, inbox.Watch(folder, delete=True))
    (folder / "a.txt").write_text(HOURS[:9])
    assert look() == []
    for name in ("a.txt", "b.txt", "bad.pdf", "c.txt.part", "~$d.docx"):
        (folder / name).write_text(HOURS)
    assert look() == []
    assert take(look()) == [("a.txt", "new"), ("b.txt", "new"), ("bad.pdf", "refused")] and look() == []
    assert office.replies.view(office.drafter, "R-1").message.text == HOURS

    with workspace.store.transaction() as db:
        db.execute("UPDATE cases SET state = 'erased' WHERE number = 1")
    context = type(office.replies.context)
    pins = context.pins_for
    monkeypatch.setattr(context, "pins_for", lambda *a: (p := pins(*a)).but(day=p.day.replace(2099, 1, 1)))
    assert take([folder]) == [("a.txt", "erased"), ("b.txt", "repeat"), ("bad.pdf", "refused")]

    (tmp_path / "m.eml").write_text("Message-ID: <1@m.example>\n\nWhat are")
    assert take([tmp_path / "m.eml"]) == [("m.eml", "new")]
    (tmp_path / "m.eml").write_text(f"Message-ID: <1@m.example>\n\n{HOURS}")
    assert take([tmp_path / "m.eml"]) == [("m.eml", "new")]

    def full(*_):
        raise StorageError("The disk is full. Free some space and try again.")

    batch = Batch(office.replies, [folder / "b.txt"])
    batch.step(office.drafter)
    monkeypatch.setattr(office.replies, "receive", full)
    with pytest.raises(StorageError):
        batch.step(office.drafter)
    assert batch.left == 1
