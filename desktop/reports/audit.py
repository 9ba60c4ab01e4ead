"""The wording of a bundle's readable files: one page to read, and tables for a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Mapping
from itertools import islice

from desktop.reports.html import Markup, facts, heading, note, page, paragraph, table
from desktop.wording import labels
from desktop.wording.catalog import current_language
from desktop.wording.i18n import N_, tr
from engine.formats.cells import inert
from engine.proof.report import EXCEPTIONS, SHOWN_EXCEPTIONS, SHOWN_SIGNATURES, Entries, Entry, Report

PAGE = "report.html"
ROWS_A_FILE = 100_000  # a spreadsheet drops rows past about a million, and is slow long before

KINDS = {
    "self_signed": (N_("Self-signed"), N_("The author signed where a second person normally must.")),
    "override": (N_("Overrides"), N_("A person set aside a safeguard, such as a medical flag or a failed test.")),
    "reveal": (N_("Reveals"), N_("A customer's data was shown, handed out, or unhidden for the model.")),
    "history": (N_("Restores and key changes"), N_("A backup was restored, or the signing key was replaced.")),
    "clock": (N_("Clock set back"), N_("The record is dated over a minute earlier than the one before it.")),
    "recovery": (N_("Account recoveries"), N_("The recovery code gave a user a new password and a new key.")),
    "problem": (N_("Problems found"), N_("A second look found a fault, or a change was rolled back.")),
    "delivery": (N_("Uncertain outcomes"), N_("The program stopped midway, so a person had to settle it.")),
    "erasure": (N_("Erasures and lifted holds"), N_("Personal data was erased, or is no longer held back.")),
    "rights": (N_("Rights and settings"), N_("A user's roles or account changed, or where proof is kept.")),
    "sign_in": (N_("Failed sign-ins"), N_("A name or password was refused.")),
}
# The details that mean something to a reader. The rest are in log.jsonl.
DETAILS = {
    "user": N_("user"),
    "roles": N_("roles"),
    "customer": N_("customer number"),
    "change": N_("change"),
    "model": N_("model"),
    "cases": N_("cases"),
    "attempts": N_("attempts"),
    "bucket": N_("bucket"),
}


def render(report: Report) -> Mapping[str, bytes]:
    return _Files(report)


class _Files(Mapping[str, bytes]):
    """Each file is made when it is asked for, so that only one is in memory."""

    def __init__(self, report: Report) -> None:
        self._report = report
        rows = sum(1 for _ in report.rows())
        self._tables = ["report.csv", *(f"report-{n + 1}.csv" for n in range(1, -(-rows // ROWS_A_FILE)))]

    def __iter__(self) -> Iterator[str]:
        return iter([PAGE, *self._tables])

    def __len__(self) -> int:
        return 1 + len(self._tables)

    def __getitem__(self, name: str) -> bytes:
        if name == PAGE:
            return _page(self._report, ", ".join(self._tables)).encode()
        if name not in self._tables:
            raise KeyError(name)
        start = self._tables.index(name) * ROWS_A_FILE
        return _sheet(islice(self._report.rows(), start, start + ROWS_A_FILE))


def _page(report: Report, tables: str) -> str:
    scope = tr("Partial: one period or case, and all changes of users and keys. Other records are not counted here.")
    about = [
        (tr("Organisation"), report.organisation),
        (tr("Covers"), scope if report.partial else tr("The whole log")),
        (tr("Records"), report.records),
        (tr("Signatures"), len(report.signatures)),
        (tr("Exceptions"), sum(map(len, report.exceptions.values()))),
    ]
    if report.partial and report.last:  # a bundle ends with the record of its own export
        asked = {"since": tr("First day"), "until": tr("Last day"), "case": tr("Case")}
        about[2:2] = [
            (words, report.last.details[name]) for name, words in asked.items() if name in report.last.details
        ]
    for name, record in ((tr("First record"), report.first), (tr("Last record"), report.last)):
        if record:
            about.append((name, tr("Record {number}, {time}", number=record.seq, time=f"{_time(record.time)} UTC")))
    about.append((tr("Workspace id"), report.tenant))
    counts = [(*map(tr, KINDS[kind]), len(report.exceptions.get(kind, ()))) for kind in EXCEPTIONS]
    blocks = [
        facts(about),
        note(tr("This page proves nothing by itself. Check the bundle first, by the instructions inside it.")),
        heading(tr("Exceptions")),
        paragraph(tr("An exception is not always a fault. It is a step that deserves a question.")),
        table((tr("Kind"), tr("What it means"), tr("Count")), counts),
    ]
    for kind in report.kinds():
        blocks += [heading(tr(KINDS[kind][0]), 3), *_listing(report.exceptions[kind], SHOWN_EXCEPTIONS, tables)]
    blocks.append(heading(tr("Who signed what")))
    if not report.signatures:
        blocks.append(paragraph(tr("None on record")))
    else:
        totals = [(who, labels.step(s), labels.verdict(v), n) for (who, s, v), n in sorted(report.meanings.items())]
        blocks += [
            paragraph(tr("A signature is made with the person's own key, and holds only for the exact content.")),
            table((tr("Person"), tr("Action"), tr("Meaning"), tr("Count")), totals),
            heading(tr("Each signature, newest first")),
            *_listing(report.signatures, SHOWN_SIGNATURES, tables),
        ]
    return page(tr("Audit report"), *blocks)


def _listing(entries: Entries, limit: int, tables: str) -> list[Markup]:
    rows = [
        (e.seq, _time(e.time), e.actor, e.case, labels.step(e.step), labels.verdict(e.verdict), _particulars(e))
        for e in entries.latest(limit)
    ]
    blocks = [table(_columns(), rows)]
    if len(entries) > limit:
        more = tr("The latest {shown} of {count}. All are in {files}.", shown=limit, count=len(entries), files=tables)
        blocks.insert(0, paragraph(more))
    return blocks


def _columns() -> tuple[str, ...]:
    return tr("Record"), tr("Time (UTC)"), tr("Person"), tr("Case"), tr("Action"), tr("Meaning"), tr("Particulars")


def _sheet(entries: Iterator[Entry]) -> bytes:
    text = io.StringIO()
    # A spreadsheet with Russian settings splits at semicolons, and any reads UTF-8 only after a byte order mark.
    writer = csv.writer(text, delimiter=";" if current_language() == "ru" else ",", quoting=csv.QUOTE_ALL)
    writer.writerow([tr("Exception"), *_columns(), tr("Personally signed"), "step", "verdict"])
    for e in entries:
        kind, signed = tr(KINDS[e.exception][0]) if e.exception else "", tr("yes") if e.signed else tr("no")
        words = e.actor, e.case or "", labels.step(e.step), labels.verdict(e.verdict), _particulars(e)
        writer.writerow([kind, e.seq, _time(e.time), *map(inert, (*words, signed, e.step, e.verdict))])
    return text.getvalue().encode("utf-8-sig")


def _time(stamp: str) -> str:
    return stamp[:19].replace("T", " ")


def _particulars(entry: Entry) -> str:
    found = [labels.reason(code) for code in entry.reasons]
    for name, word in DETAILS.items():
        if (value := entry.details.get(name)) is not None:
            values = map(str, value if isinstance(value, list) else [value])
            found.append(f"{tr(word)}: {', '.join(map(labels.role, values) if name == 'roles' else values)}")
    return "; ".join(found)
