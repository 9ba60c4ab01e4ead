"""Closing and reopening months. `approve` and `reject` decide."""

from datetime import datetime

import click

from desktop.cli.common import emit, json_option, open_workspace, warn
from desktop.cli.decisions import Shown, render_case, seen_option
from desktop.cli.postings import entry_fields, say_how_to_sign
from desktop.wording import closes as words
from desktop.wording.explanations import printable
from desktop.wording.figures import money
from desktop.wording.i18n import tr
from engine.base.money import to_decimal
from engine.books.close.data import WAITING, Item
from engine.books.close.preview import Change
from engine.books.close.service import CloseView
from engine.core.workflow.deciding import case_number

month_argument = click.argument("month", type=click.DateTime(["%Y-%m"]), metavar="YYYY-MM")
case_argument = click.argument("case", type=case_number)


@render_case.register
def _view(view: CloseView, whole: bool = False) -> Shown:
    close = view.case.data
    changes = [_change(each) for each in view.changes]
    fields = {
        "case": view.id,
        "state": view.state,
        "month": close.name,
        "reasons": view.case.reasons,
        "content": view.content,
        **close.model_dump(include={"purpose", "authors", "currency", "reason", "rejection", "decided_by", "again"}),
        "items": [_item(number, item) for number, item in enumerate(close.items, 1)],
        "changes": changes[:-1],
        "profit": changes[-1] if changes else None,
        "unposted": view.unposted.count,
        "early": view.early,
        "closed_later": view.closed_later,
        "later_entries": len(view.drift),
    }
    lines = [f"{view.id}  {words.title(close)}  {words.state(view.case)}. {words.summary(close)}"]
    lines += _details(view) if whole else []
    return fields, "\n".join(map(printable, [*lines, *words.notes(view)]))


def _details(view: CloseView) -> list[str]:
    close, lines = view.case.data, []
    for number, item in enumerate(close.items, 1):
        lines += [
            f"{number:>3}. {words.action(item)}: {words.found(item)}",
            f"     {words.remedy(item, view.accounts)}",
        ]
    for case in view.unposted.first if close.purpose == "close" else ():
        lines.append(f"     {words.unposted(case)} · {money(case.data.movement.amount, case.data.movement.currency)}")
    if view.changes:
        lines += ["", f"{tr('Before'):>22}{tr('After'):>22}"]
    for each in view.changes:
        before, after = (money(amount, close.currency) for amount in (each.before, each.after))
        lines.append(f"{before:>22}{after:>22}  {words.account_of(each)}")
    return lines


def _item(number: int, item: Item) -> dict[str, object]:
    return {
        "number": number,
        **item.fault.sighting.model_dump(include={"kind", "subject"}),
        "action": (item.fault.action or "reclassify") if item.entry else None,
        "left_out": item.left_out,
        "text": words.found(item),
        "entry": item.entry and entry_fields(item.entry),
    }


def _change(change: Change) -> dict[str, object]:
    currency, account = change.now.currency, change.account
    named = {"account": account.id, "name": account.name} if account else {}
    return {**named, "before": to_decimal(change.before, currency), "after": to_decimal(change.after, currency)}


def _emit(view: CloseView) -> None:
    emit(*render_case(view, view.state == WAITING))
    if click.get_current_context().meta.get("json"):
        for note in words.notes(view):
            warn(printable(note))
    if view.state == WAITING:
        say_how_to_sign(view.id)


@click.command()
@month_argument
@json_option
def close(month: datetime) -> None:
    """Scan a month and send its close for a second signature. Asking again prints the same close."""
    workspace = open_workspace()
    _emit(workspace.closes.start(workspace.user, month.date()))


@click.command()
@case_argument
@click.argument("number", type=int)
@click.option("--account", help="Move an uncategorised or misposted item to the account with this id or name.")
@click.option("--leave-out/--put-back", default=None, help="Whether its adjustment is posted.")
@seen_option
@json_option
def adjust(case: str, number: int, account: str | None, leave_out: bool | None, seen: str | None) -> None:
    """Edit one item of a waiting close. Whoever edits cannot be its second signer."""
    if (account is None) == (leave_out is None):
        raise click.UsageError(tr("Give one of --account, --leave-out and --put-back."))
    workspace = open_workspace()
    if account is not None:
        _emit(workspace.closes.choose(workspace.user, case, number, account, seen))
    else:
        _emit(workspace.closes.leave_out(workspace.user, case, number, bool(leave_out), seen))


@click.command()
@month_argument
@click.option("--reason", required=True, help="Why. The approver reads it.")
@json_option
def reopen(month: datetime, reason: str) -> None:
    """Ask for the second signature that reopens a closed month."""
    workspace = open_workspace()
    _emit(workspace.closes.reopen(workspace.user, month.date(), reason))


@click.command()
@case_argument
@json_option
def withdraw(case: str) -> None:
    """Take back a close or a reopening that waits for a signature."""
    workspace = open_workspace()
    _emit(workspace.closes.withdraw(workspace.user, case))


@click.command()
@case_argument
@json_option
def finish(case: str) -> None:
    """Repeat the read-back or the report of a signed close, where that failed."""
    workspace = open_workspace()
    _emit(workspace.closes.retry(workspace.user, case))


@click.command()
@json_option
def months() -> None:
    """List the months of the books, and where each one's close stands."""
    workspace = open_workspace()
    for each in workspace.closes.months(workspace.user):
        case, current = each.case, each.current
        fields = {"month": each.name, "locked": each.locked, "case": case and case.id}
        fields |= {"state": case.state if case else "closed" if each.locked else "open"}
        fields |= {"reopening": current.id if current and current is not case else None, "changed_since": each.drifted}
        parts = each.name, words.standing(each), current and current.id, each.drifted and tr("Changed since")
        emit(fields, "  ".join(str(part) for part in parts if part))


COMMANDS = (close, adjust, reopen, withdraw, finish, months)
