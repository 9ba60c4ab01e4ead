"""Small files of each kind that customers send."""

import struct
from base64 import encodebytes
from io import BytesIO
from zipfile import ZipFile, ZipInfo
from zlib import crc32

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject, NumberObject, TextStringObject

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SPACES = (
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


def paragraph(text):
    return f'<w:p><w:r><w:t xml:space="preserve">{text}</w:t></w:r></w:p>'


def docx(body, main="word/document.xml", space=WORD, parts=None):
    """`parts` are further files under word/: a string is the inside of an XML part."""
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr(ZipInfo(main), f'<w:document xmlns:w="{space}" {SPACES}><w:body>{body}</w:body></w:document>')
        for name, part in (parts or {}).items():
            whole = f'<w:part xmlns:w="{space}">{part}</w:part>' if isinstance(part, str) else part
            archive.writestr(ZipInfo(f"word/{name}"), whole)
    return file.getvalue()


def _pdf_value(value):
    if isinstance(value, dict) and not isinstance(value, DictionaryObject):
        return DictionaryObject({NameObject(f"/{key}"): _pdf_value(each) for key, each in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(_pdf_value, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    return NumberObject(value) if isinstance(value, int) else value


def pdf(*pages, password=None, annotations=(), form=None):
    """`annotations`, which are dictionaries, go on the first page."""
    writer, file = PdfWriter(), BytesIO()
    font = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica"}
    for text in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        stream.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = _pdf_value({"Font": {"F": font}})
        page.replace_contents(stream)
    if annotations:
        writer.pages[0][NameObject("/Annots")] = _pdf_value(list(annotations))
    if form:
        writer.root_object[NameObject("/AcroForm")] = _pdf_value(form)
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()


def part(kind, body, *headers):
    head = "".join(f"{line}\r\n" for line in (f"Content-Type: {kind}", *headers))
    return f"{head}\r\n".encode() + (body.encode() if isinstance(body, str) else body)


def attached(name, data, kind="application/octet-stream"):
    disposition = f'Content-Disposition: attachment; filename="{name}"'
    return part(kind, encodebytes(data), "Content-Transfer-Encoding: base64", disposition)


def multipart(subtype, *parts):
    boundary = f"=_{crc32(b''.join(parts)):08x}"
    body = b"".join(f"--{boundary}\r\n".encode() + each + b"\r\n" for each in parts) + f"--{boundary}--\r\n".encode()
    return part(f'multipart/{subtype}; boundary="{boundary}"', body)


def tnef(*attributes):
    """winmail.dat. An attribute is its level, its id with its type, and its bytes."""
    rows = (
        struct.pack("<BII", level, id, len(data)) + data + struct.pack("<H", sum(data) % 65536)
        for level, id, data in attributes
    )
    return bytes.fromhex("789f3e220100") + b"".join(rows)


def tnef_properties(values):
    """By full tag. A tag from 0x8000 on is a named property."""
    rows = [struct.pack("<I", len(values))]
    for tag, value in values.items():
        rows.append(struct.pack("<I", tag))
        if tag >= 0x80000000:
            rows.append(bytes(16) + struct.pack("<II", 1, 6) + "ab\0".encode("utf-16-le") + bytes(2))
        if isinstance(value, int):
            rows.append(struct.pack("<Q" if tag & 0xFFFF == 0x40 else "<I", value))
        else:
            data = f"{value}\0".encode("utf-16-le") if isinstance(value, str) else value
            rows.append(struct.pack("<II", 1, len(data)) + data + bytes(-len(data) % 4))
    return b"".join(rows)


def msg(values, *attachments, code_page=None):
    return compound(properties(values | folders(*attachments), code_page))


def folders(*attachments):
    return {f"__attach_version1.0_#{n:08X}": properties(each, header=8) for n, each in enumerate(attachments)}


def properties(values, code_page=None, header=32):
    """A string is stored as Unicode; other values keep their full tag or name."""
    fixed = bytes(header) + (struct.pack("<IIII", 0x3FFD0003, 6, code_page, 0) if code_page else b"")
    tree = {"__properties_version1.0": fixed}
    for tag, value in values.items():
        if isinstance(value, str):
            tag, value = f"{tag}001F", value.encode("utf-16-le")
        tree[tag if tag.startswith("__") else f"__substg1.0_{tag}"] = value
    return tree


def compound(tree):
    """A compound file of up to 7 MB."""
    entries, mini, chains = [["Root Entry", 5, FREE, FREE, 0, 0]], bytearray(), []
    fat, sectors = [], bytearray()

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), END]
        return start

    def store(data, fill=b"\0"):
        sectors.extend(data + fill * (-len(data) % 512))
        return chain(fat, -(-len(data) // 512))

    def add(parent, children):
        before = None
        for name, value in children.items():
            entry = [name, 1, FREE, FREE, 0, 0]
            (before or parent)[2 if before else 3] = len(entries)
            entries.append(before := entry)
            if isinstance(value, dict):
                add(entry, value)
            elif len(value) >= 4096:
                entry[1], entry[4:] = 2, (store(value), len(value))
            else:
                entry[1], entry[4:] = 2, (chain(chains, -(-len(value) // 64)), len(value))
                mini.extend(value + bytes(-len(value) % 64))

    add(entries[0], tree)
    entries[0][4:] = store(mini), len(mini)
    mini_fat = store(struct.pack(f"<{len(chains)}I", *chains), b"\xff")
    rows = (
        struct.pack("<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, FREE, *rest)
        for name, kind, *rest in entries
    )
    directory = store(b"".join(rows))
    own = range(len(fat), len(fat) + len(fat) // 127 + 1)  # the sectors of the table itself
    fat += [0xFFFFFFFD] * len(own)
    sizes = (len(own), directory, 0, 4096, mini_fat, -(-len(chains) // 128), END, 0, *own)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(f"<16x5H10x{len(sizes)}I", 0x3E, 3, 0xFFFE, 9, 6, *sizes)
    return header.ljust(512, b"\xff") + sectors + struct.pack(f"<{len(fat)}I", *fat).ljust(512 * len(own), b"\xff")
