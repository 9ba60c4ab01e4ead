"""What an auditor reads first: who signed what, when and meaning what, and what was out of the ordinary."""

import json
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from audit.record import LOG_KEY, Detail, Record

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

    def latest(self, count: int) -> list[Entry]:
        """Newest first."""
        return list(deque(self, count))[::-1]


@dataclass
class Report:
    organisation: str
    tenant: str
    partial: bool
    records: int = 0
    first: Record | None = None
    last: Record | None = None
    exceptions: dict[str, Entries] = field(default_factory=lambda: defaultdict(Entries))
    signatures: Entries = field(default_factory=Entries)  # exceptions among them too
    meanings: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # signatures by actor, step and verdict

    def kinds(self) -> list[str]:
        return [kind for kind in EXCEPTIONS if kind in self.exceptions]

    def rows(self) -> Iterator[Entry]:
        """Each exception and each signature once, exceptions first."""
        for kind in self.kinds():
            yield from self.exceptions[kind]
        yield from (entry for entry in self.signatures if not entry.exception)


def build(records: Iterable[Record], *, organisation: str, tenant: str, partial: bool) -> Report:
    """`records` come oldest first, and are read once."""
    report = Report(organisation, tenant, partial)
    for record in records:
        kind = _exception(record, report.last)
        report.records += 1
        report.first, report.last = report.first or record, record
        if not (kind or record.signature):
            continue
        what = record.case, record.step, record.verdict, list(record.reasons), record.details
        entry = Entry(record.seq, record.time, record.actor, bool(record.signature), *what, kind)
        if kind:
            report.exceptions[kind].append(entry)
        if entry.signed:
            report.signatures.append(entry)
            report.meanings[entry.actor, entry.step, entry.verdict] += 1
    return report


def _exception(record: Record, before: Record | None) -> str | None:
    step, verdict = record.step, record.verdict
    kind = _KINDS.get((step, verdict)) or _KINDS.get((None, verdict)) or _KINDS.get((step, None))
    if not kind and before and record.time < before.time and _gap(record.time, before.time) > CLOCK_SLACK:
        return "clock"
    return kind


def _gap(earlier: str, later: str) -> timedelta:
    return datetime.fromisoformat(later) - datetime.fromisoformat(earlier)
