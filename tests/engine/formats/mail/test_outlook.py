import struct

import pytest
from compressed_rtf import compress

from engine.base.errors import InputError
from engine.formats.mail.readers import read
from engine.intake.message_files import message_of
from tests.support.mail_files import attached, folders, msg, multipart, part, pdf, properties, tnef, tnef_properties

SATURDAY = "Вы работаете в субботу?"
ESCAPED = b"".join(b"\\'%x" % byte for byte in SATURDAY.encode("cp1251"))
RTF = rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fswiss Arial;}{\f1\fswiss\fcharset204 Arial;}}\f1 %s\par}" % ESCAPED
FROM_HTML = (
    rb"{\rtf1\ansi\ansicpg1252\fromhtml1 \deff0{\fonttbl{\f0\fswiss Arial;}{\f4\fswiss\fcharset204 Arial;}}"
    rb"{\*\htmltag19 <html>}{\*\htmltag241 <style>p \{margin:0\}</style>}{\*\htmltag64 <p>}\htmlrtf {\f4 \htmlrtf0 %s"
    rb"{\*\htmltag84 &nbsp;}\htmlrtf \'a0\htmlrtf0 \u-10179?\u-8694?\htmlrtf\par}\htmlrtf0 {\*\htmltag72 </p>}"
    rb"{\*\htmltag0 <blockquote>}Earlier{\*\htmltag8 </blockquote></html>}}" % ESCAPED
)
X500 = {"0C1A": "Ann Reed", "0C1E": "EX", "0C1F": "/O=EXCHANGELABS/OU=GROUP/CN=RECIPIENTS/CN=1A-ANN@MAIL.EXA"}
CODE_PAGE = (1, 0x69007, struct.pack("<II", 1251, 0))
NEXT_FILE = (2, 0x69002, bytes(14))


def in_winmail(data, *others):
    return message_of(read(multipart("mixed", *others, attached("winmail.dat", data, "application/ms-tnef")), "m.eml"))


@pytest.mark.parametrize(
    "more",
    [
        {"5D01": "ann@mail.example"},
        {"5D0A": "ann@mail.example", "3FF8": "Ann Reed"},
        {"5D0A": "desk@clinic.example", "3FF8": "Desk", "5D0B": "ann@mail.example", "3FFA": "Ann Reed"},
        {"0C1D0102": b"SMTP:ANN@MAIL.EXAMPLE\0"},
        {"007D": 'Received: a\r\nby b\r\nFrom: "Ann Reed" <ann@mail.example>\r\n'},
        {"007D": "From: Ann Reed <IMCEAEX-_O=ORG_CN=ANN@eurprd.example>\r\n", "5D01": "ann@mail.example"},
        {"__recip_version1.0_#00000000": properties({"3003": X500["0C1F"].lower(), "39FE": "ann@mail.example"})},
    ],
)
def test_an_exchange_sender_gets_an_address(more):
    assert read(msg(X500 | more), "m.msg").author.replace('"', "") == "Ann Reed <ann@mail.example>"


def test_whoever_saved_the_mail_is_not_its_sender():
    assert read(msg(X500 | {"5D0A": "desk@clinic.example", "3FF8": "Desk"}), "m.msg").author == "Ann Reed"


@pytest.mark.parametrize(
    ("body", "code_page", "text"),
    [
        ({"1000": "This message is in HTML.", "10130102": f"<p>{SATURDAY}".encode("cp1251")}, None, SATURDAY),
        ({"1000001E": SATURDAY.encode("koi8-r")}, 20866, SATURDAY),
        ({"1000001E": SATURDAY.encode("cp1251")}, 1252, SATURDAY),
        ({"1000001E": SATURDAY.encode("cp1251")}, 1200, SATURDAY),
        ({"1000001E": "I can’t".encode("cp1252")}, 28591, "I can’t"),
        ({"1000": " \r\n", "10090102": compress(RTF)}, None, SATURDAY),
        ({"10090102": compress(FROM_HTML, compressed=False)}, None, f"{SATURDAY} 😊\n> Earlier"),
        ({"1000": SATURDAY, "10090102": b"broken"}, None, SATURDAY),
    ],
    ids=range(8),
)
def test_bodies(body, code_page, text):
    assert read(msg(body, code_page=code_page), "m.msg").text.strip() == text


def test_a_signed_mail_is_read_from_its_envelope():
    content = multipart("mixed", part("text/plain", SATURDAY), attached("a.jpg", b"J"))
    signed = multipart("signed", content, attached("smime.p7s", b"0", "application/x-pkcs7-signature"))
    found = message_of(read(msg({}, {"3707": "smime.p7m", "370E": "multipart/signed", "37010102": signed}), "m.msg"))
    assert (found.text, found.attachments) == (SATURDAY, ("a.jpg",))


def test_embedded_mails_are_read_to_a_depth_and_a_broken_one_is_named():
    inner = {"1000": "Level"}
    for _ in range(8):
        inner = {"1000": "Level"} | folders({"3001": "Earlier", "3701000D": properties(inner, header=24)})
    found = message_of(read(msg(inner), "m.msg"))
    assert (found.text.count("Level"), found.attachments) == (6, ("Earlier",))
    found = message_of(read(msg({"1000": "Hi"}, {"3001": "Chart", "3701000D": {"CONTENTS": b"BM"}}), "m.msg"))
    assert (found.text, found.attachments, found.forwarded) == ("Hi", ("Chart",), False)


@pytest.mark.parametrize(
    "attribute",
    [
        (1, 0x2800C, SATURDAY.encode("cp1251") + b"\0"),
        (1, 0x69003, tnef_properties({0x00390040: 1, 0x8001001F: "named", 0x0002000B: 1, 0x1000001F: SATURDAY})),
        (1, 0x69003, tnef_properties({0x3FDE0003: 65001, 0x10130102: f"<p>{SATURDAY}</p>".encode()})),
        (1, 0x69003, tnef_properties({0x10090102: compress(RTF)})),
    ],
    ids=["attribute", "plain", "html", "rtf"],
)
@pytest.mark.parametrize("beside", ["", SATURDAY])
def test_the_body_in_winmail_is_read_once(attribute, beside):
    found = in_winmail(tnef(CODE_PAGE, attribute), part("text/plain; charset=utf-8", beside))
    assert (found.text, found.attachments, found.enclosed) == (SATURDAY, (), ())


def test_the_files_in_winmail():
    inner = bytes(16) + tnef((1, 0x2800C, b"Forwarded.\0"))
    data = tnef(
        CODE_PAGE,
        *(NEXT_FILE, (2, 0x18010, b"LETTER~1.PDF\0"), (2, 0x6800F, pdf("Typed"))),
        (2, 0x69005, tnef_properties({0x3707001F: "Письмо в банк.pdf"})),
        *(NEXT_FILE, (2, 0x18010, "Фото.jpg\0".encode("cp1251")), (2, 0x6800F, b"\xff\xd8")),
        *(NEXT_FILE, (2, 0x69005, tnef_properties({0x3001001F: "Earlier", 0x3701000D: inner}))),
    )
    found = in_winmail(data + b"\r\n", part("text/plain", "Hello"))
    assert found.text.split("\n\n———\n\n") == ["Hello", "Typed", "Forwarded."]
    assert (found.enclosed, found.attachments) == (("Письмо в банк.pdf", "Earlier"), ("Фото.jpg",))
    assert message_of(read(data, "winmail.dat")).enclosed == found.enclosed
    assert "cut_short" in read(data[:-30], "winmail.dat").notes


def test_a_broken_winmail_is_named():
    found = in_winmail(b"not this", part("text/plain", "Hello"))
    assert (found.text, found.attachments) == ("Hello", ("winmail.dat",))


def test_limits():
    with pytest.raises(InputError, match="parts"):
        read(tnef(*[NEXT_FILE] * 1001), "winmail.dat")
    with pytest.raises(InputError, match="too long"):
        read(msg({"10090102": struct.pack("<II4sI", 20, 10**9, b"LZFu", 0)}), "m.msg")
    with pytest.raises(InputError, match="damaged"):
        read(msg({"1000": "word " * 2000})[:-2000], "m.msg")
