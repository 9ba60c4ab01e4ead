"""Batches and their entries in words, for the window and the terminal alike."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from audit.record import Record
from desktop.wording import N_, day, import_changes, labels, money, tr, translate_message
from desktop.wording.explanations import Section, explanation_sections, section, when
from desktop.wording.imports import numbered
from engine.api import payments
from engine.api.cases import Explanation
from engine.api.payments import (
    NAMED,
    Batch,
    BatchFacts,
    BatchItem,
    BatchPreview,
    BatchRow,
    BatchState,
    BatchView,
    ImportTexts,
)

STATES = {  # with their tones
    BatchState.WAITING: (N_("Needs a second signature"), "warning"),
    BatchState.POSTED: (N_("Posted, being read back"), "info"),
    BatchState.VERIFIED: (N_("Posted and verified"), "good"),
    BatchState.UNVERIFIED: (N_("Posted, not verified"), "error"),
    BatchState.REJECTED: (N_("Rejected, nothing posted"), "plain"),
    BatchState.WITHDRAWN: (N_("Withdrawn, nothing posted"), "plain"),
    BatchState.VOID: (N_("Void, nothing posted"), "plain"),
}
TITLES = {
    "post": N_("{count} payment in the batch", "{count} payments in the batch"),
    "reverse": N_("Reversal of a payment"),
    "cancel": N_("Cancellation of an invoice or a bill"),
    "apply": N_("Credit set against an invoice or a bill"),
    "unapply": N_("Reversal of credit set against an invoice or a bill"),
    "correct": N_("{count} correction", "{count} corrections"),
    "entry": N_("A manual journal entry"),
    "opening": N_("Opening balances"),
    "undo": N_("Reversal of a whole batch"),
    "import": N_("Import of a journal or a chart"),
    "unimport": N_("Reversal of an import"),
}
CAUSES = {
    "payment_changed": N_("One of its payments was changed after it was prepared. Prepare a new batch."),
    "books_changed": N_("The books changed after it was prepared. Prepare a new batch."),
    "import_taken_back": N_("An import that it rests on was taken back. Prepare a new batch for the rest."),
    "month_locked": N_("A close has locked the month of its entries. Prepare it again, or reopen the month."),
    "import_overtaken": N_("The books changed while it waited, so it would do something else now. Prepare it again."),
    "restored": N_("A backup was restored while it waited. Prepare a new batch."),
    "read_back_differs": N_(
        "The ledger did not return what was signed. Do not rely on these entries. Read them back again; if they still"
        " differ, restore a backup."
    ),
    "read_back_failed": N_("The entries could not be read back. Try again; if it repeats, tell your admin."),
}


class Row(NamedTuple):
    """A ledger line. Only the first of an entry repeats what the entry is about."""

    item: BatchItem
    entry: payments.Entry
    line: payments.Line
    first: bool
    account: str
    again: bool

    @property
    def where(self) -> str:
        return " · ".join(filter(None, (self.account, self.line.memo)))

    @property
    def who(self) -> str:
        if self.again:
            return tr("Posted before")
        return (self.item.matched_by or tr("Automatically")) if self.entry.kind == "payment" else ""


def rows(items: Iterable[BatchItem], of: BatchView | BatchPreview) -> list[Row]:
    return [
        Row(
            item,
            entry,
            line,
            not place,
            payments.titled(line.account, of.accounts[line.account]),
            item.payment in of.again,
        )
        for item in items
        for entry in item.entries
        for place, line in enumerate(entry.lines)
    ]


def title(batch: Batch) -> str:
    return tr(TITLES[batch.purpose], count=batch.count)


def state(of: BatchState) -> tuple[str, str]:
    """Its words and their tone."""
    return tr(STATES[of][0]), STATES[of][1]


def sums(totals: Sequence[payments.Total]) -> str:
    """Each currency apart."""
    received = ", ".join(money(each.received, each.currency) for each in totals if each.received)
    paid = ", ".join(money(each.paid, each.currency) for each in totals if each.paid)
    parts = received and tr("Into the bank: {sums}.", sums=received), paid and tr("Out of the bank: {sums}.", sums=paid)
    return " ".join(filter(None, parts))


def summary(batch: Batch) -> str:
    parts = [sums(batch.totals), tr("Prepared by: {names}", names=", ".join(batch.authors)) + "."]
    if batch.about:
        about = N_("Files: {names}.") if batch.purpose == "import" else N_("It reverses {names}.")
        parts.insert(0, tr(about, names=batch.about))
    if batch.purpose == "post":
        parts.insert(1, tr("Matched automatically: {count}.", count=batch.automatic))
    return " ".join(filter(None, parts))


def notes(case: BatchRow) -> Iterator[str]:
    """What a reader must not miss."""
    batch = case.data
    if batch.reason:
        yield tr("Reason given: {reason}", reason=batch.reason)
    if batch.rejection:
        yield tr("{name} rejected it: {reason}", name=batch.decided_by, reason=batch.rejection)
    if batch.again:
        yield posted_before(batch.again)
    yield from postponed(case.items if isinstance(case, BatchView) else ())
    yield from (tr(CAUSES[code]) for code in case.reasons if code in CAUSES)
    if isinstance(case, BatchView) and case.changes:
        if case.reversed_by:
            yield tr("It was reversed by {case}.", case=case.reversed_by)
        yield from import_changes.for_signer(case.changes)


def remarks(view: BatchView) -> list[str]:
    """What the reader of an import may want to know too."""
    return [translate_message(each) for each in view.changes.notes] if view.changes else []


def postponed(items: Iterable[BatchItem]) -> Iterator[str]:
    if late := [(each, each.paid_on) for each in items if each.paid_on]:
        more = "…" if len(late) > NAMED else ""
        yield tr(
            "{count} payment belongs to a month that has been closed, so it is posted on {day}: {payments}.",
            "{count} payments belong to months that have been closed, so they are posted on {day}: {payments}.",
            count=len(late),
            day=", ".join(map(day, sorted({each.entries[0].date for each, _ in late}))),
            payments=", ".join(f"{each.payment} ({day(own)})" for each, own in late[:NAMED]) + more,
        )


def posted_before(count: int) -> str:
    return tr(
        "{count} payment was posted once before a backup was restored. This ledger no longer holds it, but books"
        " that took an export may. There, skip the rows whose key is already known.",
        "{count} payments were posted once before a backup was restored. This ledger no longer holds them, but "
        "books that took an export may. There, skip the rows whose key is already known.",
        count=count,
    )


def left_out(each: payments.LeftOut) -> str:
    movement = each.movement
    about = filter(None, (day(movement.date), movement.counterparty, money(movement.amount, movement.currency)))
    return f"{each.payment} ({', '.join(about)}): {translate_message(each.problem)}"


def added(counts: payments.Added) -> str:
    """What an import of invoices or bills did."""
    parts = [tr("Added to the books: {new}. Already there: {known}.", new=counts.new, known=counts.known)]
    if counts.empty:
        skipped = N_("{count} record is skipped for a sum of zero.", "{count} records are skipped for a sum of zero.")
        parts.append(tr(skipped, count=counts.empty))
    changed = N_("Left as they were, though the file differs: {numbers} ({count} in all).")
    behind = N_(
        "The file shows more as paid than the books do: {numbers} ({count} in all). Import and post the"
        " statement with those payments."
    )
    for text, numbers in ((changed, counts.changed), (behind, counts.behind)):
        parts += [tr(text, numbers=", ".join(numbers[:NAMED]), count=len(numbers))] if numbers else []
    return " ".join([*parts, *map(translate_message, counts.notes), numbered(counts.import_number)])


def signature(prepared: Record, signed: Record) -> Iterator[str]:
    yield f"{labels.verdict(signed.verdict)}: {signed.actor}, {when(signed)}."
    if signed.texts.get("proposal", signed.texts["content"]) == prepared.texts["content"]:
        yield tr("The signature is for exactly what was prepared.")
    else:
        yield tr("What was signed is not what was prepared.")


@explanation_sections.register
def _facts(facts: BatchFacts, found: Explanation) -> list[Section]:
    prepared = facts.prepared
    lines = [tr(TITLES[str(prepared.details["purpose"])], count=prepared.details["count"]) + "."]
    if "accounts" in (details := prepared.details):
        counts = N_(
            "Entries: {count}. Changes to the chart: {accounts}. Invoices and bills: {documents}. Debts settled with no"
            " money: {written_off}. Doubts accepted: {doubts}."
        )
        lines.append(tr(counts, **details))
    if signed := facts.signed:
        lines += signature(prepared, signed)
    for each in facts.outcomes:
        causes = (tr(CAUSES[code]) for code in each.reasons)
        lines.append(" ".join([f"{when(each)} · {state(BatchState(str(each.details['state'])))[0]}.", *causes]))
    return [section("summary", tr("In short"), lines)]


@explanation_sections.register
def _texts(batch: Batch, found: Explanation) -> list[Section]:
    return [section("batch", title(batch), [summary(batch), batch.reason, batch.rejection])]


@explanation_sections.register
def _import_texts(texts: ImportTexts, found: Explanation) -> list[Section]:
    changes = texts.changes
    told = [
        import_changes.in_short(changes),
        *import_changes.for_signer(changes),
        *map(translate_message, changes.notes),
    ]
    tables = (each for each in import_changes.tables(changes) if each.key != "lines")
    return [
        *_texts(texts.batch, found),
        section("changes", tr("What it changes"), told),
        *(
            section(
                each.key,
                each.title,
                [*(" · ".join(row) for row in (each.headings, *(r.cells for r in each.rows))), each.cut],
            )
            for each in tables
        ),
    ]
