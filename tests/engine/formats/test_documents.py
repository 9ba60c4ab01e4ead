import pytest

from engine.base.errors import InputError
from engine.formats.documents import word
from engine.formats.mail.readers import read
from tests.support.mail_files import docx, paragraph, pdf

GMAIL = (
    '<div>Yes.<div>Ann</div></div><br><div class="gmail_quote"><div class="gmail_attr">On Thu, Desk wrote:<br>'
    '</div><blockquote class="gmail_quote" style="margin:0 0 0 .8ex;border-left:1px solid">Cancel?<br><br>Desk'
    "<blockquote>Hello</blockquote></blockquote></div>And a P.S."
)
OUTLOOK = (
    '<html xmlns:o="urn:o"><head><!--[if gte mso 9]><xml><o:x>96</o:x></xml><![endif]--><style><!-- p {margin:0} -->'
    '</style></head><body><p class=MsoNormal>Yes.<o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p><div style="'
    'border:none;border-top:solid #E1E1E1 1.0pt"><p><b>From:</b> Desk<br><b>Sent:</b> Monday</p></div><p>Cancel?</p>'
)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (GMAIL, "Yes.\nAnn\n\nOn Thu, Desk wrote:\n> Cancel?\n>\n> Desk\n> > Hello\nAnd a P.S."),
        (OUTLOOK, "Yes.\n\nFrom: Desk\nSent: Monday\n\nCancel?"),
        (
            '<div>Да.</div><div>05.03.2026, 14:00, "Банк" &lt;a@b.example&gt;:</div>'
            "<blockquote><p>Отменить?</p></blockquote>",
            'Да.\n05.03.2026, 14:00, "Банк" <a@b.example>:\n> Отменить?',
        ),
        (
            '<div class="moz-cite-prefix">Desk wrote:<br></div>'
            '<blockquote type="cite"><pre>One\nTwo</pre></blockquote>Yes',
            "Desk wrote:\n> One\n> Two\nYes",
        ),
        ('Ask:<blockquote style="margin:0 0 0 40px;border:none;padding:0px">Parking?</blockquote>', "Ask:\nParking?"),
        ("<table><tr><th>Name:<td>Ann<tr><td>Question:<td>One<br>two</table>", "Name: Ann\nQuestion: One\ntwo"),
        ("<table><tr><td><p>Left<p>side</td><td><p>Right</td></table>", "Left\n\nside\n\nRight"),
        ("<ol><li>Fees?<li>Hours?</ol><ul><li>Parking?</ul>", "1. Fees?\n2. Hours?\n* Parking?"),
        ("Card <span>4111</span><span>1111</span> <b>Iv</b>anov", "Card 41111111 Ivanov"),
        ("R&amp;D &amp;copy=1 &amp;lt;", "R&D &copy=1 &lt;"),
        ('<div style="white-space: pre-wrap">One\n<b>two\nthree</b></div>', "One\ntwo\nthree"),
        ("<html><body>One</body></html><html><body><p>Two</body></html>Three", "One\n\nTwoThree"),
        ('<?xml version="1.0" encoding="utf-8"?><head><title>T</title><o:p>Hello</o:p>', "Hello"),
        ('<td style="font-size:0"><div style="font-size:14px">Hello</div></td>', "Hello"),
        ("<style>@media (max-width:9px){.a{display:none}}</style><p class=a>Hello", "Hello"),
        (
            '<p style="margin-top:99999em;padding-left:99999em">Hello <img alt="😡" src="https://m.example/e">',
            "Hello 😡",
        ),
        ("<font>" * 400 + "Hello", "Hello"),
        ("<!-- nothing -->", ""),
    ],
    ids=range(18),
)
def test_html(html, text):
    found = read(html.encode(), "m.html")
    assert (found.text, found.unread, found.notes) == (text, (), ())


@pytest.mark.parametrize(
    "hidden",
    [
        '<div style="DISPLAY: none !important">No <b>way</b><!-- x -->no</div>',
        "<p hidden>No</p>",
        '<span style="font-size:0px">No</span>',
        '<span style="opacity:0">No</span>',
        '<div style="max-height:0;overflow:hidden">No</div>',
        '<style>p, .b {color:red} .pre, #x {display:none}</style><div class="a pre">No</div>',
    ],
)
def test_hidden_html_is_left_out_and_noted(hidden):
    found = read(f"Hello <script>no()</script><template>No</template>{hidden}there".encode(), "m.html")
    assert (found.text, found.notes) == ("Hello there", ("hidden_text",))


def test_a_page_states_its_charset_and_its_pictures_are_named():
    page = f'<meta charset="windows-1250">Łódź<img src="data:image/png;base64,{"A" * 6_000_000}">'
    found = read(page.encode("cp1250"), "m.html")
    assert (found.text, found.unread) == ("Łódź", ("m.html/image",))


BOX = f"<w:txbxContent>{paragraph('Box')}</w:txbxContent>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (f"<w:tbl><w:tr><w:tc>{paragraph('Name')}</w:tc><w:tc>{paragraph('Ann')}</w:tc></w:tr></w:tbl>", "Name\nAnn"),
        (
            "<w:p><w:r><w:t>I </w:t></w:r><w:del><w:r><w:delText>dis</w:delText></w:r></w:del>"
            "<w:moveFrom><w:r><w:t>no</w:t></w:r></w:moveFrom><w:ins><w:r><w:t>agree</w:t></w:r></w:ins></w:p>",
            "I agree",
        ),
        (
            f"<w:p><w:r><w:t>Be</w:t><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>"
            "</mc:AlternateContent></w:r><w:r><w:t>fore</w:t></w:r></w:p>",
            "Before\nBox",
        ),
        (f"<w:sdt><w:sdtContent>{paragraph('Typed')}</w:sdtContent></w:sdt>", "Typed"),
        (
            "<w:p><w:hyperlink><w:r><w:t>A</w:t><w:tab/><w:t>B</w:t><w:noBreakHyphen/><w:t>1</w:t></w:r></w:hyperlink>"
            '<w:r><w:instrText>PAGE</w:instrText><w:br w:type="page"/></w:r><m:r><m:t>x=2</m:t></m:r></w:p>',
            "A B-1\nx=2",
        ),
        (
            '<w:p><w:r><w:fldChar><w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData>'
            "</w:fldChar></w:r><w:r><w:t>Call me</w:t></w:r></w:p>",
            "☒ Call me",
        ),
    ],
    ids=["table", "tracked", "box", "control", "runs", "tick"],
)
def test_word(body, text):
    assert read(docx(body), "m.docx").text == text
    assert read(docx(body, space="http://purl.oclc.org/ooxml/wordprocessingml/main"), "m.docx").text == text


def test_every_part_of_a_word_file_is_read_or_named():
    texts = {"header1": "Reed Ltd", "header2": "Reed Ltd", "footer1": "2", "footnotes": "Note", "comments": "Why?"}
    parts = {f"{name}.xml": paragraph(text) for name, text in texts.items()}
    parts |= {"media/image1.png": b"P", "charts/chart1.xml": "", "afchunk.mht": b"M", "styles.xml": ""}
    found = read(docx(paragraph("Hello"), parts=parts), "m.docx")
    assert found.text == "Hello\n\nNote\n\nWhy?\n\nReed Ltd"
    assert found.unread == ("m.docx/image1.png", "m.docx/chart1.xml", "m.docx/afchunk.mht")


def test_a_filled_form():
    def widget(kind, name, value, **more):
        return {"Subtype": "/Widget", "FT": kind, "T": name, "V": value, **more}

    fields = [
        widget("/Tx", "f1", "Анна\rИльина", TU="Name:"),
        widget("/Tx", "empty", ""),
        widget("/Btn", "Call me", "/Yes"),
        widget("/Btn", "Write to me", "/Off"),
        widget("/Ch", "Branch", "2", Opt=[["1", "York"], ["2", "Leeds"]]),
        widget("/Ch", "Days", ["Mon", "Tue"]),
        *[{"Subtype": "/Widget", "Parent": {"FT": "/Btn", "Ff": 1 << 15, "T": "Card", "V": "/Credit"}}] * 2,
        widget("/Sig", "Signature", {"Type": "/Sig"}),
        {"Subtype": "/FreeText", "Contents": "Please hurry."},
        {"Subtype": "/Link", "Contents": "Our site"},
        {"Subtype": "/Ink"},
    ]
    form = {"Fields": [{"T": "page", "Kids": [{"FT": "/Tx", "T": "Policy", "V": "A-1"}]}]}
    found = read(pdf("", annotations=fields, form=form), "m.pdf")
    assert found.text.split("\n") == [
        *("Name: Анна", "Ильина", "☒ Call me", "Branch: Leeds", "Days: Mon, Tue", "Card: Credit", "Please hurry."),
        *("", "Policy: A-1"),
    ]
    assert found.unread == ("m.pdf#page=1", "m.pdf#page=1/Sig", "m.pdf#page=1/Ink")
    assert read(pdf("Please wait...", form={"Fields": [], "XFA": []}), "m.pdf").unread == ("m.pdf/XFA",)


def test_limits(monkeypatch):
    monkeypatch.setattr(word, "MAX_UNPACKED", 1000)
    for name, data, reason in [
        ("m.pdf", pdf(*["Page"] * 51), "50 pages"),
        ("m.pdf", b"%PDF-1.3\n" + b"trailer<<\n/Size 6\n/1 0 n \n" * 400 + b">>\nstartxref\n1\n%%EOF", "damaged"),
        ("m.docx", docx(paragraph("word " * 300)), "unpacks"),
        ("m.txt", b"word " * 300_000, "too long"),
        ("m.html", b"<p>word</p>" * 500_000, "too long"),
        ("m.html", b"<div>" * 3000 + b"Hello", "inside one another"),
    ]:
        with pytest.raises(InputError, match=reason):
            read(data, name)
