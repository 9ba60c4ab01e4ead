"""An import, and what taking it back does, in words for the window and the terminal alike."""

from collections.abc import Iterator

from desktop.wording import N_, day, day_span, money, tr
from engine.api.payments import NAMED, OTHER_BOOKS, Consequences, Import

KINDS = {"statement": N_("Bank statement"), "invoice": N_("Invoices"), "bill": N_("Bills")}


def numbered(number: int) -> str:
    return tr("This is import {number}.", number=number)


def what(found: Import) -> str:
    return ", ".join(filter(None, (tr(KINDS[found.kind]), found.format)))


def period(found: Import) -> str:
    return day_span(found.first, found.last)


def sums(found: Import) -> str:
    """Each side apart, since that is what shows signs that were read the wrong way round."""
    sides = (
        (sign, amount, each.currency) for each in found.sums for sign, amount in (("+", each.plus), ("−", each.minus))
    )
    return "  ".join(sign + money(amount, currency) for sign, amount, currency in sides if amount)


def standing(found: Import) -> str:
    if found.taken_back_at:
        return tr("Taken back by {name}", name=found.taken_back_by)
    if found.kind == "statement":
        return tr("Posted: {count}", count=found.posted)
    return tr("With payments: {count}", count=found.posted)


def summary(found: Import) -> str:
    when = tr("Imported by {name} on {day}", name=found.by, day=day(found.at))
    parts = what(found), when, tr("{count} row", "{count} rows", count=found.rows), period(found), sums(found)
    return " · ".join(filter(None, parts))


def consequences(found: Import, told: Consequences) -> Iterator[str]:
    """What a person agrees to."""
    if found.kind == "statement":
        yield tr(
            "{count} line leaves every list and report. Its match is released.",
            "{count} lines leave every list and report. Their matches are released.",
            count=told.gone,
        )
    else:
        yield tr(
            "{count} invoice or bill is reversed in the books and leaves every list.",
            "{count} invoices or bills are reversed in the books and leave every list.",
            count=told.gone,
        )
    if told.decided:
        yield tr(
            "{count} decision by staff on its lines is lost.",
            "{count} decisions by staff on its lines are lost.",
            count=told.decided,
        )
    yield from aftermath(found, told)
    yield tr("The history keeps all of it. The same file, or a corrected one, can then be imported again.")


def taken_back(found: Import, told: Consequences) -> Iterator[str]:
    yield tr("Import {number} is taken back. Rows removed: {count}.", number=found.number, count=told.gone)
    yield from aftermath(found, told)


def aftermath(found: Import, told: Consequences) -> Iterator[str]:
    """What it does to other imports and to batches."""
    for number, count in told.kept.items():
        if found.kind == "statement":
            yield tr(
                "{count} line is in import {number} too, and stays with it, to be matched again.",
                "{count} lines are in import {number} too, and stay with it, to be matched again.",
                number=number,
                count=count,
            )
        elif number == OTHER_BOOKS:
            yield tr(
                "{count} row stays, as an import of other books has it too.",
                "{count} rows stay, as an import of other books has them too.",
                count=count,
            )
        else:
            yield tr(
                "{count} row stays, as import {number} has it too.",
                "{count} rows stay, as import {number} has them too.",
                number=number,
                count=count,
            )
    if told.reopened:
        yield tr(
            "Payments that were set aside and look like its lines return for review: {cases} ({count} in all).",
            cases=", ".join(told.reopened[:NAMED]),
            count=len(told.reopened),
        )
    if told.batches:
        yield tr(
            "Batches that waited for a signature become void: {cases}. Other payments in them stay matched.",
            cases=", ".join(told.batches),
        )
    if told.unsure:
        yield tr(
            "These later imports left out rows that may be among its own: {numbers}. Once it is taken back, import"
            " their files again; nothing is added twice.",
            numbers=", ".join(map(str, told.unsure)),
        )
