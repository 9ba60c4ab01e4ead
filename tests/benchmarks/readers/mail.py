"""Mail and documents. A size is a number of bytes, parts, paragraphs or pages, as the name says."""

from collections.abc import Callable

from compressed_rtf import compress

from engine.formats.mail.readers import read
from tests.benchmarks.readers import Case
from tests.support.mail_files import attached, docx, msg, multipart, paragraph, part, pdf, tnef, tnef_properties

HEAD = b"From: Ann <ann@mail.example>\r\nSubject: Visit\r\n"
PLAIN = part("text/plain", "Is there parking?")
NEXT_FILE = (2, 0x69002, bytes(14))


def case(title: str, name: str, make: Callable[[int], bytes], size: int, past: int = 0) -> Case:
    return Case(title, make, lambda data: read(data, name), size, past)


def lines(size: int) -> str:
    return "".join(f"Строка {n} письма.\n" for n in range(size))


def page(size: int) -> bytes:
    return "".join(f'<tr><td style="color:red"><b>Line</b> {n}<td><p>more</tr>' for n in range(size)).encode()


def rich(size: int) -> bytes:
    text = b"".join(rb"{\b Line} %d \'c0\par " % n for n in range(size))
    return tnef((1, 0x69003, tnef_properties({0x10090102: compress(rb"{\rtf1 %s}" % text, compressed=False)})))


CASES = [
    case(
        ".eml, attached bytes", "m.eml", lambda n: HEAD + multipart("mixed", PLAIN, attached("a", bytes(n))), 35 * 10**6
    ),
    case(".eml, parts", "m.eml", lambda n: HEAD + multipart("mixed", *[attached("a", b"a")] * n), 1000, 1001),
    case(".eml, lines", "m.eml", lambda n: HEAD + b"\r\n" + lines(n).encode("cp1251"), 10_000, 1_000_001),
    case(".msg, attached bytes", "m.msg", lambda n: msg({"1000": "Hi"}, {"37010102": bytes(n)}), 6 * 10**6),
    case(".msg, attachments", "m.msg", lambda n: msg({"1000": "Hi"}, *[{"3707": "a", "37010102": b"a"}] * n), 400),
    case("winmail.dat, files", "winmail.dat", lambda n: tnef(*[NEXT_FILE, (2, 0x6800F, bytes(9999))] * n), 1000, 1001),
    case("RTF, paragraphs", "winmail.dat", rich, 20_000, 200_000),
    case("HTML, rows", "m.html", page, 15_000, 25_000),
    case("HTML, pieces of one line", "m.html", lambda n: b"<b>word</b> " * n, 50_000),
    case(".docx, paragraphs", "m.docx", lambda n: docx("".join(map(paragraph, lines(n).split("\n")))), 10_000, 300_000),
    case("PDF, pages", "m.pdf", lambda n: pdf(*[") Tj T* (".join(["A line of words"] * 200)] * n), 50, 51),
]
