import json

from compressed_rtf import compress

from engine.formats.mail.readers import read
from engine.intake.message_files import message_of, read_file
from tests import ROOT
from tests.support.fuzzing import fuzz, on_disk
from tests.support.mail_files import (
    attached,
    docx,
    msg,
    multipart,
    paragraph,
    part,
    pdf,
    properties,
    tnef,
    tnef_properties,
)

INPUTS = ROOT / "tests/fixtures" / "inputs"
TEXT = "Здравствуйте! Вы работаете в субботу?"
HEAD = (
    "Received: from a\r\nby b\r\nFrom: =?utf-8?B?0JDQvQ==?=\r\n =?utf-8?Q?=D0=BD=D0=B0?= (Ann) <a@mail.example>\r\n"
    'To: "Desk, front" <d@clinic.example>, all: b@clinic.example;\r\nReply-To: b@mail.example\r\nSubject: Часы\r\n'
)
PAGE = (
    '<html><meta charset="utf-8"><style>@media print{.a{color:red}} .b{display:none}</style><body><p class="b">No</p>'
    f'<table><tr><td style="font-size:0">{TEXT}<ol><li value="2">One&nbsp;&#1103;</ol></table><pre>a\nb</pre>'
    '<blockquote type="cite">Old<img alt="é" src="data:image/png;base64,AAAA"></blockquote></body></html>'
)
RTF = (
    rb"{\rtf1\ansi\ansicpg1251\fromhtml1{\fonttbl{\f0\fcharset204 Arial;}}{\*\htmltag64 <p>}\htmlrtf {\f0 \htmlrtf0 "
    rb'\'c0\u1103?{\field{\*\fldinst{HYPERLINK "a"}}{\fldrslt{b}}}{\pict\bin2 ab}\htmlrtf\par}\htmlrtf0 }'
)
WINMAIL = tnef(
    (1, 0x69007, (1251).to_bytes(8, "little")),
    (1, 0x69003, tnef_properties({0x8001001F: "a", 0x00390040: 1, 0x10090102: compress(RTF)})),
    (2, 0x69002, bytes(14)),
    (2, 0x18010, b"a.txt\0"),
    (2, 0x6800F, TEXT.encode("cp1251")),
    (2, 0x69002, bytes(14)),
    (2, 0x69005, tnef_properties({0x3701000D: bytes(16) + tnef((1, 0x2800C, b"Inner\0"))})),
)
BODY = multipart(
    "mixed",
    multipart("alternative", part("text/plain; charset=utf-8; format=flowed", TEXT), part("text/html", PAGE)),
    part(
        "message/rfc822",
        HEAD.encode() + part("text/plain", "a=3D=\r\nb", "Content-Transfer-Encoding: quoted-printable"),
    ),
    part("image/png", "P", "Content-Disposition: inline; filename*0*=utf-8''%D0%A1;\r\n filename*1=.png"),
    attached("winmail.dat", WINMAIL),
)


def reader(name, pack=lambda data: data):
    return lambda data: message_of(read(pack(data), name)).model_dump_json()


def test_fuzz_eml():
    samples = [HEAD.encode() + BODY, HEAD.encode("cp1251") + BODY, (INPUTS / "charset-alias.eml").read_bytes()]
    fuzz(reader("m.eml"), samples, 80)


def test_fuzz_msg():
    inner = {"3001": "Earlier", "3701000D": properties({"10090102": compress(RTF)}, header=24)}
    sample = msg({"007D": HEAD, "1000001E": TEXT.encode("cp1251"), "10130102": PAGE.encode()}, inner, code_page=1251)
    fuzz(reader("m.msg"), [sample, *(path.read_bytes() for path in sorted(INPUTS.glob("*.msg")))], 100)


def test_fuzz_winmail():
    fuzz(reader("winmail.dat"), [WINMAIL], 100)


def test_fuzz_rtf():
    def pack(data):
        return tnef((1, 0x69003, tnef_properties({0x10090102: compress(data, compressed=False)})))

    fuzz(reader("winmail.dat", pack), [RTF, RTF.replace(rb"\fromhtml1", b"")], 40)


def test_fuzz_html():
    fuzz(reader("m.html"), [PAGE.encode()], 40)


def test_fuzz_word():
    box = '<w:p><w:r><w:checkBox><w:checked w:val="1"/></w:checkBox><w:br/></w:r><w:del/></w:p>'
    fuzz(reader("m.docx", lambda data: docx(data.decode(errors="replace"))), [(paragraph(TEXT) + box).encode()], 30)


def test_fuzz_telegram(tmp_path):
    post = {
        "id": 1,
        "type": "message",
        "date": "2026-03-02T09:00:00",
        "from": "N",
        "from_id": "user7",
        "photo": "a.jpg",
    }
    posts = [post | {"text": ["Hi ", {"text": "there"}]}, post | {"id": 2, "from_id": 1, "reply_to_message_id": 1}]
    chat = {"name": "N", "type": "personal_chat", "id": 7, "messages": posts}
    fuzz(on_disk(read_file, tmp_path / "result.json"), [json.dumps(chat).encode()], 40)


def test_fuzz_pdf():
    fuzz(reader("m.pdf"), [pdf("Typed"), (INPUTS / "filled-form.pdf").read_bytes()], 30)
