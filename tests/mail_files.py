"""Small files of each kind that customers send."""

import struct
from io import BytesIO
from zipfile import ZipFile

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def docx(body, main="word/document.xml"):
    file, space = BytesIO(), "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with ZipFile(file, "w") as archive:
        archive.writestr(main, f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>')
    return file.getvalue()


def pdf(*pages, password=None):
    def names(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer, file = PdfWriter(), BytesIO()
    font = names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        stream.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = names(Font=names(F=font))
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()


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
    """A compound file of small streams, which all lie in the mini stream."""
    entries, mini, chains = [["Root Entry", 5, FREE, FREE, 0, 0]], bytearray(), []

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), END]
        return start

    def add(parent, children):
        before = None
        for name, value in children.items():
            entry = [name, 1, FREE, FREE, 0, 0]
            (before or parent)[2 if before else 3] = len(entries)
            entries.append(before := entry)
            if isinstance(value, dict):
                add(entry, value)
            else:
                entry[1], entry[4:] = 2, (chain(chains, -(-len(value) // 64)), len(value))
                mini.extend(value + bytes(-len(value) % 64))

    add(entries[0], tree)
    fat, sectors = [0xFFFFFFFD], bytearray()

    def store(data, fill=b"\0"):
        sectors.extend(data + fill * (-len(data) % 512))
        return chain(fat, -(-len(data) // 512))

    entries[0][4:] = store(mini), len(mini)
    mini_fat = store(struct.pack(f"<{len(chains)}I", *chains), b"\xff")
    rows = (
        struct.pack("<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, FREE, *rest)
        for name, kind, *rest in entries
    )
    directory = store(b"".join(rows))
    sizes = (1, directory, 0, 4096, mini_fat, -(-len(chains) // 128), END, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x9I", 0x3E, 3, 0xFFFE, 9, 6, *sizes)
    return header.ljust(512, b"\xff") + struct.pack(f"<{len(fat)}I", *fat).ljust(512, b"\xff") + sectors
