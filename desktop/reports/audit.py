"""The wording of a bundle's readable files: one page to read, and tables for a spreadsheet."""

from datetime import date

from babel.numbers import get_decimal_symbol

from desktop.reports.html import Markup, facts, heading, note, page, paragraph, table
from desktop.wording import N_, current_language, day, labels, tr
from desktop.wording.steps import STEPS
from engine.api.audit import Exported, Listing, Summary, Wording, seal_bundle, utc
from engine.api.calls import Request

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


def wording() -> Wording:
    codes = {
        "exception": {kind: title for kind, (title, _) in KINDS.items()},
        "step": STEPS,
        "verdict": labels.VERDICTS,
        "reason": labels.REASONS,
        "role": labels.ROLES,
    }
    return Wording(
        headings=(tr("Exception"), *_columns(), tr("Personally signed")),
        delimiter=";" if get_decimal_symbol(current_language()) == "," else ",",  # as the reader's spreadsheet splits
        signed=(tr("no"), tr("yes")),
        details={name: tr(word) for name, word in DETAILS.items()},
        codes={kind: {code: tr(word) for code, word in table.items()} for kind, table in codes.items()},
    )


def sealing(report: Summary) -> Request[Exported]:
    """The call that ends an export."""
    assert report.last
    return seal_bundle(report.last.seq, report_page(report))


def report_page(report: Summary) -> str:
    scope = tr("Partial: one period or case, and all changes of users and keys. Other records are not counted here.")
    about = [
        (tr("Organisation"), report.organisation),
        (tr("Covers"), scope if report.partial else tr("The whole log")),
        (tr("Records"), report.records),
        (tr("Signatures"), report.signatures.count),
        (tr("Exceptions"), sum(each.count for each in report.exceptions.values())),
    ]
    if report.partial and report.last:  # a bundle ends with the record of its own export
        asked, ends = report.last.details, {"since": tr("First day"), "until": tr("Last day")}
        days = [(words, day(date.fromisoformat(str(asked[end])))) for end, words in ends.items() if end in asked]
        about[2:2] = days + ([(tr("Case"), asked["case"])] if "case" in asked else [])
    for name, record in ((tr("First record"), report.first), (tr("Last record"), report.last)):
        if record:
            about.append((name, tr("Record {number}, {time}", number=record.seq, time=f"{utc(record.time)} UTC")))
    about.append((tr("Workspace id"), report.tenant))
    counts = [(*map(tr, KINDS[kind]), each.count) for kind, each in report.exceptions.items()]
    blocks = [
        facts(about),
        note(tr("This page proves nothing by itself. Check the bundle first, by the instructions inside it.")),
        heading(tr("Exceptions")),
        paragraph(tr("An exception is not always a fault. It is a step that deserves a question.")),
        table((tr("Kind"), tr("What it means"), tr("Count")), counts),
    ]
    for kind, listing in report.exceptions.items():
        blocks += [heading(tr(KINDS[kind][0]), 3), *_listing(listing, report.sheets)] if listing.count else []
    blocks.append(heading(tr("Who signed what")))
    if not report.signatures.count:
        blocks.append(paragraph(tr("None on record")))
    else:
        totals = [(who, labels.step(s), labels.verdict(v), n) for who, s, v, n in report.meanings]
        blocks += [
            paragraph(tr("A signature is made with the person's own key, and holds only for the exact content.")),
            table((tr("Person"), tr("Action"), tr("Meaning"), tr("Count")), totals),
            heading(tr("Each signature, newest first")),
            *_listing(report.signatures, report.sheets),
        ]
    return page(tr("Audit report"), *blocks)


def _listing(listing: Listing, sheets: list[str]) -> list[Markup]:
    shown, files = len(listing.latest), ", ".join(sheets)
    more = tr("The latest {shown} of {count}. All are in {files}.", shown=shown, count=listing.count, files=files)
    return [*([paragraph(more)] if listing.count > shown else []), table(_columns(), listing.latest)]


def _columns() -> tuple[str, ...]:
    return tr("Record"), tr("Time (UTC)"), tr("Person"), tr("Case"), tr("Action"), tr("Meaning"), tr("Particulars")
