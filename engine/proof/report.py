"""What an auditor reads first: who signed what, when and meaning what, and what was out of the ordinary."""

import csv
import io
import json
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain, islice
from typing import NamedTuple

from audit.contents import Description
from audit.record import LOG_KEY, Detail, Record
from engine.base import Value
from engine.formats.workbook import inert

PAGE = "report.html"
ROWS_A_FILE = 100_000  # a spreadsheet drops rows past about a million, and is slow long before
SHOWN_EXCEPTIONS = 200  # of each kind
SHOWN_SIGNATURES = 1000
BLOCK = 2000
CLOCK_SLACK = timedelta(minutes=1)  # time services step a clock back by less

# In the order that they are reported. None stands for any step, or any verdict.
EXCEPTIONS: dict[str, list[tuple[str | None, str | None]]] = {
    "self_signed": [(None, "self_signed")],
    "override": [(None, "overruled"), ("change_accept", None)],
    "reveal": [("unhide", None), ("reveal", None), ("access_export", None), ("audit_disclose", None)],
    "history": [("restore", None), ("history_begin", None), (LOG_KEY, "rotated")],
    "clock": [],
    "recovery": [("user_recover", None)],
    "problem": [("second_look", "problem"), ("change_roll_back", None)],
    "delivery": [(None, "unknown"), ("settle_delivery", None), ("verify", "failed")],
    "erasure": [("erasure", None), ("legal_hold", "lifted")],
    "rights": [
        ("user_roles", None),
        ("user_disable", None),
        ("checkpoint_folder", None),
        ("archive_set", None),
        ("archive_off", None),
    ],
    "sign_in": [("sign_in", "failed"), ("password_change", "failed")],
}
_KINDS = {match: kind for kind, matches in EXCEPTIONS.items() for match in matches}


class Entry(NamedTuple):
    seq: int
    time: str
    actor: str
    signed: bool
    case: str | None
    step: str
    verdict: str
    reasons: list[str]
    details: dict[str, Detail]
    exception: str | None


class Entries:
    """All of them, in order, kept compressed: a long log has hundreds of thousands."""

    def __init__(self) -> None:
        self._blocks: list[bytes] = []
        self._open: list[Entry] = []

    def append(self, entry: Entry) -> None:
        self._open.append(entry)
        if len(self._open) == BLOCK:
            self._blocks.append(zlib.compress(json.dumps(self._open).encode()))
            self._open = []

    def __len__(self) -> int:
        return len(self._blocks) * BLOCK + len(self._open)

    def __iter__(self) -> Iterator[Entry]:
        for block in self._blocks:
            yield from map(Entry._make, json.loads(zlib.decompress(block)))
        yield from self._open


Row = tuple[int, str, str, str, str, str, str]  # record, time, person, case, action, meaning, particulars


class Wording(Value):
    """The reader's words for the log's codes. A long log has too many rows to send to the desktop for wording."""

    headings: tuple[str, ...]  # the exception, those of a `Row`, and whether it is signed
    delimiter: str
    signed: tuple[str, str]  # no, yes
    details: dict[str, str]  # those that mean something to a reader
    codes: dict[str, dict[str, str]]  # of each exception, step, verdict, reason and role

    def word(self, kind: str, code: str) -> str:
        return self.codes[kind].get(code) or code.replace("_", " ").lower()

    def row(self, entry: Entry) -> Row:
        found = [self.word("reason", code) for code in entry.reasons]
        for name, word in self.details.items():
            if (value := entry.details.get(name)) is not None:
                values = map(str, value if isinstance(value, list) else [value])
                found.append(f"{word}: {', '.join(self.word('role', v) if name == 'roles' else v for v in values)}")
        what = self.word("step", entry.step), self.word("verdict", entry.verdict)
        return entry.seq, utc(entry.time), entry.actor, entry.case or "", *what, "; ".join(found)

    def listing(self, entries: Entries, limit: int) -> "Listing":
        return Listing(count=len(entries), latest=[self.row(each) for each in reversed(deque(entries, limit))])

    def sheet(self, entries: Iterable[Entry]) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, quoting=csv.QUOTE_ALL)
        writer.writerow([*self.headings, "step", "verdict"])
        for each in entries:
            seq, time, *words = self.row(each)
            cells = map(inert, (*words, self.signed[each.signed], each.step, each.verdict))
            writer.writerow([self.word("exception", each.exception or ""), seq, time, *cells])
        return text.getvalue().encode("utf-8-sig")  # a spreadsheet reads UTF-8 only after a byte order mark


class Listing(Value):
    count: int
    latest: list[Row]  # newest first


class Summary(Value):
    """What the page shows."""

    organisation: str
    tenant: str
    partial: bool
    records: int
    first: Record | None
    last: Record | None
    exceptions: dict[str, Listing]
    signatures: Listing  # exceptions among them too
    meanings: list[tuple[str, str, str, int]]  # signatures by actor, step and verdict
    sheets: list[str]  # the files that hold every row


def build(
    records: Iterable[Record], wording: Wording, write: Callable[[str, bytes], object], about: Description, tenant: str
) -> Summary:
    """`records` come oldest first, and are read once. Each sheet goes to `write`, so that only one is in memory."""
    count, first, last = 0, None, None
    exceptions, signatures = {kind: Entries() for kind in EXCEPTIONS}, Entries()
    meanings = Counter[tuple[str, str, str]]()
    for record in records:
        kind = _exception(record, last)
        count, first, last = count + 1, first or record, record
        if not (kind or record.signature):
            continue
        what = record.case, record.step, record.verdict, list(record.reasons), record.details
        entry = Entry(record.seq, record.time, record.actor, bool(record.signature), *what, kind)
        if kind:
            exceptions[kind].append(entry)
        if entry.signed:
            signatures.append(entry)
            meanings[entry.actor, entry.step, entry.verdict] += 1
    rows, sheets = chain(*exceptions.values(), (each for each in signatures if not each.exception)), list[str]()
    while (ahead := [*islice(rows, 1)]) or not sheets:
        sheets.append(f"report-{len(sheets) + 1}.csv" if sheets else "report.csv")
        write(sheets[-1], wording.sheet(chain(ahead, islice(rows, ROWS_A_FILE - 1))))
    return Summary(
        organisation=about.organisation,
        tenant=tenant,
        partial=about.partial,
        records=count,
        first=first,
        last=last,
        exceptions={kind: wording.listing(entries, SHOWN_EXCEPTIONS) for kind, entries in exceptions.items()},
        signatures=wording.listing(signatures, SHOWN_SIGNATURES),
        meanings=[(*what, times) for what, times in sorted(meanings.items())],
        sheets=sheets,
    )


def utc(time: str) -> str:
    """As the log has it, so that an auditor finds it there."""
    return time[:19].replace("T", " ")


def _exception(record: Record, before: Record | None) -> str | None:
    step, verdict = record.step, record.verdict
    kind = _KINDS.get((step, verdict)) or _KINDS.get((None, verdict)) or _KINDS.get((step, None))
    if not kind and before and record.time < before.time and _gap(record.time, before.time) > CLOCK_SLACK:
        return "clock"
    return kind


def _gap(earlier: str, later: str) -> timedelta:
    return datetime.fromisoformat(later) - datetime.fromisoformat(earlier)
