"""Other books in, and ours out."""

from datetime import date
from pathlib import Path

import click

from desktop.cli.books_vat import tell_currency
from desktop.cli.common import MONTH, PATH, emit, force_option, may_write, sign_in
from desktop.cli.import_changes import changes_fields, changes_text
from desktop.cli.postings import say_how_to_sign
from desktop.cli.root import books_group
from desktop.cli.tables import Said, table_options, tell
from desktop.wording import books_files as words
from desktop.wording import import_changes, tr, translate_message
from desktop.wording.explanations import printable
from engine.api import books


@books_group.command("import")
@click.argument("files", type=PATH, nargs=-1, required=True)
@click.option("--kind", type=click.Choice(books.TABLE_KINDS), help="Where a table does not show it.")
@click.option("--currency", default="", help="For files that name none, such as EUR.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@click.option("--anyway", is_flag=True, help="Go on though something may be counted twice, or has changed.")
@table_options
def import_books(
    files: tuple[Path, ...], kind: str | None, currency: str, dry_run: bool, anyway: bool, said: Said
) -> None:
    """Book a chart, a journal, invoices, bills or QuickBooks files: all that is new, or nothing.

    With a journal or a chart, the whole import waits for a second signature.
    """
    answers, client = said.about_each(files), sign_in()
    if dry_run:
        outcome = client(books.preview_import([*files], kind, currency, answers)).outcome
    else:
        outcome = client(books.import_files([*files], kind, currency, answers, anyway))
    for tally, coverage in zip(outcome.files, outcome.coverage, strict=True):
        tell(coverage, tally.file)
    lines = [
        f"{each.file} ({tr(words.KINDS[each.kind])}): {words.brought(each)}  {words.days(each)}".rstrip()
        for each in outcome.files
    ]
    if (changes := outcome.changes) and (outcome.waits or dry_run):
        lines += [*changes_text(changes), *import_changes.warnings(changes)]
    doubts = [translate_message(note) for note in outcome.doubts]
    last = tr("A dry run: nothing was imported.") if dry_run else words.imported(outcome)
    fields = {
        "dry_run": dry_run,
        "new": outcome.new,
        "currency": outcome.currency,
        "files": [vars(each) | {"notes": [translate_message(note) for note in each.notes]} for each in outcome.files],
        "notes": [translate_message(note) for note in outcome.notes],
        "doubts": doubts,
        "changes": changes and changes_fields(changes),
        "needs_signature": outcome.waits,
        "case": outcome.batch or None,
        "import": outcome.number or None,
    }
    emit(fields, "\n".join(map(printable, [*lines, *words.notes(outcome), *doubts, last])))
    if outcome.batch:
        say_how_to_sign(outcome.batch)
    else:
        tell_currency(client)


@books_group.command("export")
@click.argument("form", type=click.Choice(["quickbooks", "beancount"]))
@click.argument("file", type=PATH)
@click.option("--month", type=MONTH, help="For QuickBooks: only this month's adjustments.")
@click.option("--day-first", is_flag=True, help="For QuickBooks: 31/03/2026 in place of 03/31/2026.")
@force_option
def export_books(form: books.ExportForm, file: Path, month: date | None, day_first: bool, force: bool) -> None:
    """Write signed adjustments as a journal for QuickBooks, or the whole ledger as Beancount text."""
    if form == "beancount" and (month or day_first):
        raise click.UsageError(tr("Beancount gets the whole ledger: leave out --month and --day-first."))
    client = sign_in()
    may_write(file, force)
    written = client(books.export(form, file, month, day_first))
    fields = {"file": file, "entries": written.entries, "notes": [translate_message(note) for note in written.notes]}
    emit(fields, "\n".join(map(printable, words.exported(written).splitlines())))
