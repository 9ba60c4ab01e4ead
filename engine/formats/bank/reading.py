"""Reads a statement in whichever format its content shows."""

import re
from pathlib import Path

from engine.base import InputError
from engine.formats.bank import camt, ofx, one_c, swift, tabular
from engine.formats.bank.columns import STATEMENT
from engine.formats.bank.statement import Collector, Statement
from engine.formats.tables.finding import find_table
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.formats.text import MEGABYTE, decode, read_bytes

MAX_BYTES = 100 * MEGABYTE
_HEAD = 20_000


def read_statement(path: Path, answers: Answers = NO_ANSWERS, currency: str = "") -> Statement:
    """All of the file or an error. `currency` is for a file that names none."""
    data, into = read_bytes(path, MAX_BYTES), Collector(path.name)
    # The marks of each format are ASCII, so they show in every encoding once UTF-16's zeros are gone.
    head = data[:_HEAD].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if head.startswith(b"%PDF"):
        raise InputError(
            "{file} is a PDF. Download the statement as camt.053, MT940, OFX, 1C, CSV or XLSX.", file=path.name
        )
    if head.startswith(b"1CClientBankExchange"):
        one_c.read(decode(data, path.name, answers.encoding), into, currency)
        return into.statement("1C")
    if head.startswith(b"OFXHEADER") or re.search(rb"(?im)^\s*<OFX[>\s]|>\s*<OFX[>\s]", head[:2000]):
        ofx.read(decode(data, path.name, answers.encoding), into, currency)
        return into.statement("OFX")
    if head.startswith(b"<"):
        camt.read(decode(data, path.name, answers.encoding) if answers.encoding else data, into, currency)
        return into.statement("camt")
    if re.search(rb"(?:^|[\r\n]|@@|\{4:):(?:25:|60[FM]:|61:\d{6})", head):
        swift.read(decode(data, path.name, answers.encoding), into, currency)
        return into.statement("MT940")
    table = find_table(data, path.name, STATEMENT, answers)
    tabular.read(table, into, currency)
    return into.statement("XLSX" if table.sheet.name else "CSV", table.coverage())
