"""Closing and reopening months. `approve` and `reject` decide."""

from datetime import date
from pathlib import Path

import click

from desktop.cli.common import MONTH, PATH, emit, force_option, may_write, sign_in, wants_json, warn
from desktop.cli.decisions import Shown, render_case, seen_option
from desktop.cli.postings import entry_fields, say_how_to_sign
from desktop.cli.root import books_group
from desktop.reports.books import export
from desktop.wording import closes as words
from desktop.wording import money, tr, translate_message
from desktop.wording.explanations import printable
from engine.api import books, to_decimal
from engine.api.books import BalanceChange, CloseItem, CloseState, CloseView
from engine.api.cases import case_number

month_argument = click.argument("month", type=MONTH, metavar="YYYY-MM")
case_argument = click.argument("case", type=case_number)


@render_case.register
def _view(view: CloseView, whole: bool = False) -> Shown:
    close = view.close
    changes = [_change(each) for each in view.changes]
    fields = {
        "case": view.id,
        "state": view.state,
        "month": close.name,
        "reasons": view.reasons,
        "content": view.content,
        **close.model_dump(include={"purpose", "authors", "currency", "reason", "rejection", "decided_by", "again"}),
        "items": [_item(number, item) for number, item in enumerate(close.items, 1)],
        "changes": changes[:-1],
        "profit": changes[-1] if changes else None,
        **_standing(close.standing or books.Standing()),
        "signed_reason": close.signature.reason if close.signature else "",
        "left_out": [each.currency for each in view.left_out],
        "batches": view.batches,
        "early": view.early,
        "closed_later": [f"{each:%Y-%m}" for each in close.later or view.closed if each > close.month],
        "later_entries": len(view.drift),
    }
    lines = [f"{view.id}  {words.title(close)}  {words.state(view)}. {words.summary(close)}"]
    lines += [*words.with_the_bank(close), *(_details(view) if whole else []), *words.notes(view)]
    return fields, "\n".join(map(printable, lines))


def _standing(standing: books.Standing) -> dict[str, object]:
    def sums(of: books.Reconciliation | books.UnpostedSum, *names: str) -> dict[str, object]:
        found = {name: None if (n := getattr(of, name)) is None else to_decimal(n, of.currency) for name in names}
        return {"currency": of.currency, **found}

    return {
        "banks": [
            {**each.model_dump(mode="json", include={"account", "name"}), **sums(each, "bank", "books", "difference")}
            | {"gaps": [gap.model_dump(mode="json", include={"first", "last"}) for gap in each.gaps]}
            | {"ties": each.ties, "missing": bool(each.missing), "typed_by": sorted({e.by for e in each.typed})}
            for each in standing.banks
        ],
        "unposted": standing.unposted_count,
        "unposted_sums": [sums(each, "received", "paid") for each in standing.unposted],
        "set_aside": standing.set_aside,
        "taken_back": [each.number for each in standing.taken_back],
        "needs_reason": standing.needs_reason,
        "corrections": standing.corrections,
    }


def _details(view: CloseView) -> list[str]:
    close = view.close
    lines = [f"     {words.unposted(line)} · {translate_message(line.amount)}" for line in view.unposted]
    for number, item in enumerate(close.items, 1):
        lines += [
            f"{number:>3}. {words.action(item)}: {words.found(item)}",
            f"     {words.remedy(item, view.accounts)}",
        ]
    if view.changes:
        lines += ["", f"{tr('Before'):>22}{tr('After'):>22}"]
    for each in view.changes:
        before, after = (money(amount, close.currency) for amount in (each.before, each.after))
        lines.append(f"{before:>22}{after:>22}  {words.account_of(each)}")
    return lines


def _item(number: int, item: CloseItem) -> dict[str, object]:
    return {
        "number": number,
        **item.fault.sighting.model_dump(include={"kind", "subject"}),
        "action": (item.fault.action or "reclassify") if item.entry else None,
        "left_out": item.left_out,
        "text": words.found(item),
        "entry": item.entry and entry_fields(item.entry),
    }


def _change(change: BalanceChange) -> dict[str, object]:
    currency, account = change.now.currency, change.account
    named = {"account": account.id, "name": account.name} if account else {}
    return {**named, "before": to_decimal(change.before, currency), "after": to_decimal(change.after, currency)}


def _emit(view: CloseView) -> None:
    emit(*render_case(view, view.state == CloseState.WAITING))
    if wants_json():
        warn(*map(printable, [*words.with_the_bank(view.close), *words.notes(view)]))
    if view.state == CloseState.WAITING:
        say_how_to_sign(view.id)
        if view.close.standing and view.close.standing.needs_reason:
            warn(tr("As the books stand, the approver must add `--reason TEXT`, and the report will quote it."))


@books_group.command()
@month_argument
def close(month: date) -> None:
    """Scan a month and send its close for a second signature. Asking again prints the same close."""
    _emit(sign_in()(books.start_close(month)))


@books_group.command()
@case_argument
@click.argument("number", type=int)
@click.option("--account", help="Move an uncategorised or misposted item to the account with this id or name.")
@click.option("--leave-out/--put-back", default=None, help="Whether its adjustment is posted.")
@seen_option
def adjust(case: str, number: int, account: str | None, leave_out: bool | None, seen: str | None) -> None:
    """Edit one item of a waiting close. Whoever edits cannot be its second signer."""
    if (account is None) == (leave_out is None):
        raise click.UsageError(tr("Give one of --account, --leave-out and --put-back."))
    _emit(sign_in()(books.adjust(case, number, bool(leave_out) if account is None else account, seen)))


@books_group.command()
@month_argument
@click.option("--reason", required=True, help="Why. The approver reads it.")
def reopen(month: date, reason: str) -> None:
    """Ask for the second signature that reopens a locked month, and every closed month after it."""
    _emit(sign_in()(books.reopen(month, reason)))


@books_group.command()
@case_argument
def withdraw(case: str) -> None:
    """Take back a close or a reopening that waits for a signature."""
    _emit(sign_in()(books.withdraw_close(case, seen=None)))


@books_group.command()
@case_argument
def finish(case: str) -> None:
    """Repeat the read-back or the report of a signed close, where that failed."""
    _emit(sign_in()(books.finish_close(case)))


@books_group.command()
def months() -> None:
    """List the months of the books, and where each one's close stands."""
    for each in sign_in()(books.months()):
        fields = {"month": each.name, "locked": each.locked, "case": each.case or None}
        fields |= {"state": each.state or ("closed" if each.locked else "open")}
        fields |= {"locked_by": each.locked_by and f"{each.locked_by:%Y-%m}"}
        fields |= {"reopening": each.reopening or None, "changed_since": each.drifted}
        parts = each.name, words.month_state(each), each.current, each.drifted and tr("Changed since")
        emit(fields, "  ".join(str(part) for part in parts if part))


@books_group.command()
@month_argument
@click.argument("file", type=PATH)
@force_option
def report(month: date, file: Path, force: bool) -> None:
    """Write a closed month's management report to a .pdf or .xlsx file."""
    client = sign_in()
    may_write(file, force)
    kept = client(books.report(month))
    if later := client(export(kept, file)):
        warn(words.drift(later))
    fields = {"month": f"{month:%Y-%m}", "file": file, "books": kept.fingerprint, "left_out": kept.left_out}
    emit(fields, tr("The management report is in {file}.", file=file))
