"""The destruction act and the log extract, with the fields of Roskomnadzor's order 179, as pages to print."""

from desktop.reports.html import facts, note, page
from desktop.wording import N_, NOTHING, day, in_language, tr
from engine.api.customers import Act

BLANK = "_" * 32
CATEGORIES = {
    "name": N_("name", context="act"),
    "contacts": N_("contact details", context="act"),
    "address": N_("address or place", context="act"),
    "birth": N_("date of birth or age", context="act"),
    "work": N_("employer", context="act"),
    "money": N_("card or account numbers", context="act"),
    "documents": N_("numbers of documents", context="act"),
    "identifiers": N_("other identifiers", context="act"),
    "health": N_("health information", context="act"),
    "letters": N_("messages and replies", context="act"),
    "consents": N_("consent records", context="act"),
    "number": N_("customer number", context="act"),
}
GROUNDS = {
    "request": N_("The data subject's request", context="act"),
    "consent_withdrawn": N_("Consent was withdrawn", context="act"),
    "purpose_ended": N_("The purpose of processing has been achieved", context="act"),
    "unlawful": N_("The processing was unlawful", context="act"),
    "retention": N_("The retention period has ended", context="act"),
}


def act_pages(act: Act) -> tuple[str, str]:
    """In the language of their reader, not the window's. What nobody typed is left as a line to fill in by hand."""
    erased, at = act.erased, act.erased.at.astimezone()
    with in_language(act.language):
        categories = "; ".join(tr(text) for code, text in CATEGORIES.items() if code in erased.categories)
        method = tr(
            "The records and their keys were deleted from the encrypted database, its file was rewritten and its "
            "write-ahead log emptied. Outgoing files deleted: {files}.",
            files=erased.files,
        )
        operator = [(tr("Operator"), erased.operator or BLANK)]
        seat = [(tr("Operator's address"), act.address or BLANK), (tr("Processor and its address, if any"), BLANK)]
        what = [
            (tr("Data subject"), act.person or BLANK),
            (tr("Customer numbers"), ", ".join(map(str, erased.customers)) or NOTHING),
            (tr(N_("Cases", context="act")), ", ".join(erased.cases) or NOTHING),
            (tr("Categories of data destroyed"), categories),
            (tr("Information system"), tr("Countersign, workspace {id}", id=act.workspace)),
        ]
        why = [
            (tr(N_("Reason", context="act")), tr(GROUNDS[erased.reason])),
            (tr("Date of destruction"), f"{day(at)} {at:%H:%M:%S (UTC%z)}"),
            (tr("Destroyed by (account)"), erased.by),
        ]
        until = erased.backups_until
        backups = [(tr("The last backup made before it expires on"), day(until))] if until else []
        signing = [(tr("Full name and position"), BLANK), (tr(N_("Signature", context="act")), BLANK)]
        proof = [(tr("Signed log record"), erased.record), (tr("SHA-256 of the record"), erased.record_hash)]
        full = facts([*operator, *seat, *what, (tr(N_("Method", context="act")), method), *why, *backups, *signing])
        scope = tr(
            "This covers the named system only. Backups, and copies that have left its outbox, are destroyed "
            "separately."
        )
        title = tr("Act of destruction of personal data No. {number}", number=erased.id)
        extract = tr("Extract from the event log, for act No. {number}", number=erased.id)
        return page(title, full, note(scope)), page(extract, facts([*operator, *what, *why, *proof]), note(scope))
