from base64 import b64encode

import pytest

from engine.base.errors import InputError
from engine.formats.mail import mime
from engine.formats.mail.readers import read
from engine.intake.message_files import message_of, read_messages
from tests import ROOT
from tests.support.mail_files import attached, msg, multipart, part, pdf

INPUTS = ROOT / "tests/fixtures" / "inputs"
PARKING, SATURDAY = "Is there parking at the clinic?", "Здравствуйте! Вы работаете в субботу?"
ANN = "Ann Reed <ann@mail.example>"
HEAD = f"From: {ANN}\r\nSubject: Visit\r\n".encode()
PLAIN, HTML = part("text/plain", PARKING), part("text/html", f"<p>{PARKING}</p>")
BASE64 = "Content-Transfer-Encoding: base64"


def word(data, charset="utf-8"):
    return f"=?{charset}?B?{b64encode(data).decode()}?="


def message(body):
    return message_of(read(HEAD + body, "m.eml"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("charset-alias.eml", {"text": SATURDAY}),
        ("charset-says-ascii.eml", {"text": "Does a visit still cost £60?"}),
        ("no-closing-boundary.eml", {"text": PARKING}),
        ("name-in-two-encoded-words.eml", {"sender": "Воронцова Екатерина Андреевна <ev@mail.example>"}),
        ("plain-part-is-a-stub.eml", {"text": PARKING}),
        ("winmail.eml", {"text": PARKING, "attachments": ()}),
        ("header-line-not-indented.eml", {"text": PARKING, "sender": ANN}),
        ("eml-inside.msg", {"text": f"See attached.\n\n———\n\n{PARKING}", "attachments": ()}),
        ("exchange-sender.msg", {"sender": '"Ann Reed" <ann@mail.example>'}),
        ("filled-form.pdf", {"text": f"Your question:\n\nquestion: {PARKING}"}),
    ],
)
def test_awkward_files(name, expected):
    (found,) = read_messages(INPUTS / name)
    assert {field: getattr(found, field) for field in expected} == expected


@pytest.mark.parametrize(
    ("label", "encoding", "text", "guessed"),
    [
        ("iso-8859-1", "cp1252", "I can’t pay €40.", False),
        ("iso-8859-1", "cp1252", "Où est la crèche? Ça coûte £5.", False),
        ('"KOI8-R"', "koi8-r", SATURDAY, False),
        ("cp1251", "cp1251", SATURDAY.upper(), False),
        ("ks_c_5601-1987", "cp949", "안녕하세요", False),
        ("unicode-1-1-utf-7", "utf-7", SATURDAY, False),
        ("ibm852", "cp852", "Łódź", False),
        ("utf-16", "utf-16", SATURDAY, False),
        ("", "utf-8", SATURDAY, False),
        ("", "koi8-r", SATURDAY, True),
        ("win-1251", "cp1251", SATURDAY, True),
        ("unknown-8bit", "cp866", SATURDAY, True),
        ("us-ascii", "utf-8", "Я подам в суд.", True),
        ("utf-8", "cp1251", SATURDAY, True),
        ("utf-8", "cp1252", "It’s £60, isn’t it?", True),
        ("windows-1251", "utf-8", SATURDAY, True),
        ("iso-8859-1", "utf-8", "It’s £60.", True),
        ("iso-8859-1", "cp1251", SATURDAY, True),
        ("windows-1251", "koi8-r", SATURDAY, True),
        ("koi8-r", "cp1251", SATURDAY, True),
        ("utf-16", "ascii", PARKING, True),
        ("rot13", "ascii", PARKING, False),
    ],
)
def test_charsets(label, encoding, text, guessed):
    mail = read(HEAD + part(f"text/plain; charset={label}", b64encode(text.encode(encoding)), BASE64), "m.eml")
    assert (mail.text, mail.notes) == (text, ("encoding",) * guessed)


def test_a_person_can_choose_the_encoding():
    data = "Subject: Łódź\nContent-Type: text/plain; charset=iso-8859-1\n\nDzień dobry".encode("cp1250")
    mail = read(data, "m.eml", "Windows-1250")
    assert (mail.subject, mail.text, mail.notes) == ("Łódź", "Dzień dobry", ())
    with pytest.raises(InputError, match="not text in the encoding UTF-8"):
        read(data, "m.eml", "UTF-8")


def test_one_broken_byte_does_not_garble_the_rest():
    mail = read(HEAD + part("text/plain; charset=utf-8", SATURDAY.encode().replace(b"! ", b"!\xd0 ")), "m.eml")
    assert (mail.text, mail.notes) == (SATURDAY.replace("! ", "!\ufffd "), ("encoding",))
    assert read(HEAD + part("text/plain; charset=utf-8", SATURDAY)[:-2], "m.eml").notes == ("cut_short",)


NAME = "Воронцова Екатерина"


@pytest.mark.parametrize(
    ("written", "author"),
    [
        (f"{word(NAME.encode()[:7])}\r\n\t{word(NAME.encode()[7:])} <e@m.example>", f"{NAME} <e@m.example>"),
        (f'"{word(NAME.encode("koi8-r"), "koi8-r")}" <e@m.example>', f"{NAME} <e@m.example>"),
        (f"{word(NAME.encode()).replace('=?=', '?=')}<e@m.example>", f"{NAME} <e@m.example>"),
        (word(f"{NAME} <e@m.example>".encode()), f"{NAME} <e@m.example>"),
        ("=?iso-8859-1?Q?M=FCller,_J=F6rg?= <e@m.example>", '"Müller, Jörg" <e@m.example>'),
        ("=?utf-8*en?q?Ann Reed?= <e@m.example>", "Ann Reed <e@m.example>"),
        (f"{word(b'Boss <b@m.example>')} <e@m.example>", '"Boss <b@m.example>" <e@m.example>'),
        ("e@m.example (Ann Reed)", "Ann Reed <e@m.example>"),
        ("Reed, Ann <e@m.example>", '"Reed, Ann" <e@m.example>'),
        ("<e@m.example>", "e@m.example"),
        ("a@m.example, b@m.example", "a@m.example, b@m.example"),
    ],
)
def test_senders(written, author):
    assert read(f"From: {written}\r\n\r\n{PARKING}".encode(), "m.eml").author == author


@pytest.mark.parametrize(("encoding", "label"), [("utf-8", "koi8-r"), ("cp1251", "cp1251"), ("koi8-r", "")])
def test_headers_in_bare_bytes(encoding, label):
    head = f"From: Анна <a@m.example>\nSubject: Часы\n работы\nContent-Type: text/plain; charset={label}\n\n"
    mail = read((head + SATURDAY).encode(encoding), "m.eml")
    assert (mail.author, mail.subject, mail.text) == ("Анна <a@m.example>", "Часы работы", SATURDAY)


@pytest.mark.parametrize(
    "disposition",
    [
        "filename*0*=utf-8''%D0%A1%D1%87%D1;\r\n filename*1*=%91%D1%82.zip",
        f'filename="{word("Счёт.zip".encode()[:3])}\r\n {word("Счёт.zip".encode()[3:])}"',
        'filename="Счёт.zip"',
    ],
)
def test_names_of_attachments(disposition):
    file = part("application/zip", "PK", f"Content-Disposition: attachment;\r\n {disposition}")
    assert message(multipart("mixed", PLAIN, file)).attachments == ("Счёт.zip",)


ENCODED = b64encode(PARKING.encode())
WHOLE = HEAD + multipart("mixed", PLAIN)


@pytest.mark.parametrize(
    ("data", "notes"),
    [
        (b"From ann@mail.example Thu Mar  5 14:00:00 2026\n" + HEAD + PLAIN, ["headers"]),
        (b"\xef\xbb\xbf\r\n" + HEAD + PLAIN, []),
        ((HEAD + PLAIN).decode().encode("utf-16"), []),
        (WHOLE.replace(b"\r\n", b"\r"), []),
        (WHOLE.replace(b"\r\n", b"\r\r\n"), []),
        (HEAD + PLAIN + b"\0\x1a", []),
        (b"Received: from a\nby b; Thu, 5 Mar 2026\n14:00:00 +0300\n" + HEAD + PLAIN, ["headers"]),
        (WHOLE.replace(b"; boundary", b";\r\nboundary"), ["headers"]),
        (WHOLE.replace(b"text/plain", b"text/plain;\r\ncharset=utf-8"), ["headers"]),
        (WHOLE.replace(b"From:", b"From :"), ["headers"]),
        (WHOLE.replace(b'boundary="=', b'boundary="other'), ["headers"]),
        (HEAD + PARKING.encode(), ["headers"]),
        (HEAD + part("multipart/mixed", PARKING), ["headers"]),
        (HEAD + part("text", PARKING), []),
        (HEAD + part("тext/plain", PARKING), []),
        (HEAD + part("text/plain charset=utf-8", PARKING), []),
        (HEAD + part("text/plain", ENCODED, "Content-Transfer-Encoding: BASE64 "), []),
        (
            HEAD + part("text/plain", b64encode(b"Is there") + b"\n" + b64encode(PARKING[8:].encode()), BASE64),
            ["base64"],
        ),
        (HEAD + part("text/plain", PARKING, BASE64), ["base64"]),
        (HEAD + part("text/plain", ENCODED.rstrip(b"="), BASE64), ["cut_short"]),
        (HEAD + part("text/html", f"<html><body><p>{PARKING}"), ["cut_short"]),
        (WHOLE[: WHOLE.rindex(b"\r\n--")], ["cut_short"]),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else "+".join(value),
)
def test_damage_is_forgiven_and_noted(data, notes):
    mail = read(data, "m.eml")
    assert (mail.text.strip("\r\n\ufffd"), mail.author, list(mail.notes)) == (PARKING, ANN, notes)


def test_a_multipart_mail_cut_anywhere_says_so():
    data = HEAD + multipart("mixed", multipart("alternative", PLAIN, HTML), attached("a.txt", b"And on Sunday?"))
    for end in range(10, len(data) - 3):
        assert "cut_short" in read(data[:end], "m.eml").notes, end


def test_words_where_the_empty_line_is_missing_are_not_taken_for_headers():
    assert message(b"Hello\r\nPhone: 555\r\n\r\nBye").text == "Hello\nPhone: 555\n\nBye"


def test_a_mailbox_file():
    one = b"From - Thu Mar  5 14:00:00 2026\n" + HEAD + b"\nHello\n\n>From May on I am away.\n\n"
    assert read(one, "m.eml").text.strip() == "Hello\n\nFrom May on I am away."
    with pytest.raises(InputError, match="several mails"):
        read(one * 2, "m.eml")


@pytest.mark.parametrize(
    "body",
    [
        multipart("alternative", part("text/plain", " "), HTML),
        multipart("alternative", part("text/plain", "Для просмотра письма нужна поддержка HTML."), HTML),
        multipart("alternative", part("text/plain", "View it in your browser: https://m.example/a/b/c"), HTML),
        multipart("alternative", part("text/plain", "Is there parking..."), HTML),
        multipart("alternative", part("text/plain", f"<p>{PARKING}</p>"), HTML),
        multipart("alternative", PLAIN, part("text/html", "<br>")),
        multipart("alternative", HTML, PLAIN, part("text/x-amp-html", PARKING)),
        multipart("alternative", part("text/plain", "HTML only"), multipart("related", HTML)),
        multipart("mixed", multipart("alternative", PLAIN, HTML), attached("ATT00001.htm", b"<html><body></body>")),
        multipart("signed", PLAIN, attached("smime.p7s", b"0\x82", "application/pkcs7-signature")),
        part("text/plain", PARKING, "Content-Disposition: inline; filename=message.txt"),
    ],
    ids=range(11),
)
def test_the_part_with_the_content_is_read(body):
    found = message(body)
    assert (found.text, found.attachments, found.enclosed) == (PARKING, (), ())


def test_two_versions_with_different_words_are_both_read():
    found = message(multipart("alternative", part("text/plain", "My lawyer will call you."), HTML))
    assert found.text == f"{PARKING}\n\n———\n\nMy lawyer will call you."


def test_every_other_part_is_read_or_named():
    picture = part("image/png", "PNG", "Content-ID: <1>")
    body = multipart("alternative", PLAIN, multipart("related", HTML, picture), part("text/calendar", "BEGIN"))
    found = message(
        multipart("mixed", body, attached("letter", pdf("Typed"), "application/pdf"), attached("e.pdf", b""))
    )
    assert (found.attachments, found.enclosed) == (("image/png", "text/calendar", "e.pdf"), ("letter",))


@pytest.mark.parametrize(
    "inner",
    [
        part("message/rfc822", HEAD + PLAIN),
        part("message/rfc822", b"Received: a\r\nby b\r\n" + HEAD + PLAIN),
        attached("Fwd", HEAD + PLAIN, "message/rfc822"),
        attached("a.EML", HEAD + PLAIN),
        attached("a.eml", HEAD + PLAIN, "text/plain; charset=utf-8"),
        attached("a.msg", msg({"1000": PARKING}), "application/vnd.ms-outlook"),
        attached("a.eml", msg({"1000": PARKING})),
        multipart("digest", b"\r\n" + HEAD + PLAIN),
    ],
    ids=range(8),
)
def test_attached_mails(inner):
    found = message(multipart("mixed", part("text/plain", "See below."), inner))
    assert (found.text, found.attachments, found.forwarded) == (f"See below.\n\n———\n\n{PARKING}", (), True)


@pytest.mark.parametrize("wrap", [lambda data: attached("a.eml", data), lambda data: part("message/rfc822", data)])
def test_mails_nested_too_deep_are_named(wrap):
    body = PLAIN
    for _ in range(8):
        body = multipart("mixed", part("text/plain", "Level"), wrap(HEAD + body))
    found = message(body)
    assert (found.text.count("Level"), len(found.attachments)) == (6, 1)


def test_limits():
    deep = PLAIN
    for _ in range(mime.MAX_NESTING + 1):
        deep = multipart("mixed", deep)
    for body, reason in [
        (deep, "inside one another"),
        (multipart("mixed", *[PLAIN] * (mime.MAX_PARTS + 1)), "parts"),
        (b"\n" * (mime.MAX_LINES + 1), "lines"),
        (part("text/plain" + ';"' * 5000, PARKING), "header"),
        (part("text/plain", "word " * 300_000), "too long"),
    ]:
        with pytest.raises(InputError, match=reason):
            message(body)
    with pytest.raises(InputError, match="damaged"):
        read(b"\0\1\2" * 50, "m.eml")
