"""Importing bank statements, matching their payments, and reviewing the rest."""

from dataclasses import asdict
from datetime import date

import click

from desktop.cli.common import DAY, emit, progress, sign_in, warn
from desktop.cli.decisions import Shown, render_case, show
from desktop.cli.imports import movement_fields
from desktop.cli.root import payments_group
from desktop.wording import labels, matches, tr
from desktop.wording import payments as words
from desktop.wording.explanations import printable
from engine.api import InputError, payments, to_decimal, to_minor
from engine.api.payments import RUNNING, STATES, UNPOSTED, Match, PaymentRow, PaymentState, PaymentView, parse_amount

revision_option = click.option("--revision", type=int, help="Refuse unless the payment still has this `revision`.")
reason_option = click.option("--reason", default="", help="Kept with the payment.")


def _fields(row: PaymentRow) -> dict[str, object]:
    return movement_fields(row.movement) | {
        "case": row.id,
        "state": row.state,
        "invoices": row.invoices,
        "reasons": row.reasons,
        "score": row.best.score if row.best else None,
        "matched_by": row.matched_by or None,
        "revision": row.revision,
        "account": row.target.account or None,
        "sure": row.sure,
        "certain": row.sure and bool(row.invoices),
    }


def _report(row: PaymentRow, **more: object) -> None:
    invoices = printable(", ".join(row.invoices) or row.target.account) or "—"
    emit(_fields(row) | more, f"{row.id}  {words.line(row.movement)}  {labels.state(row.state)}: {invoices}")


@render_case.register
def _payment(view: PaymentView, whole: bool = False) -> Shown:
    currency = view.movement.currency

    def fields(match: Match) -> dict[str, object]:
        amounts = [to_decimal(share.amount, view.items[share.document].currency) for share in match.shares]
        shares = [{"number": share.number, "amount": part} for share, part in zip(match.shares, amounts, strict=True)]
        fee = to_decimal(match.fee, currency)
        return {"shares": shares, "party": match.party, "fee": fee, "account": match.account, "vat": match.vat_rate}

    lines = [f"{view.id}  {labels.state(view.state)}", words.line(view.movement), *map(words.reason, view.reasons)]
    if view.payment.resembles:
        lines.append(tr("Compare it with {case}.", case=view.payment.resembles))
    if view.match:
        lines.append(tr("Settles: {what}", what=words.settles(view.match, view)))
    for place, each in enumerate(view.proposals if whole or not view.match else (), 1):
        lines += [f"{place}. {words.settles(each.match, view)}", f"   {matches.why(each)}"]
        if (unit := view.currency_of(each.match)) != currency:
            whole_sum = sum(share.amount for share in each.match.shares)
            option, rate = (
                f"--worth {to_decimal(whole_sum, unit)} {unit}",
                words.implied_rate(view.movement, whole_sum, unit),
            )
            lines.append(
                "   "
                + tr("If it pays all of that, use `payments split` with {option}: {rate}.", option=option, rate=rate)
            )
    proposals = [fields(each.match) | {"score": each.score, "why": each.why} for each in view.proposals]
    more = {"match": view.match and fields(view.match), "proposals": proposals, "content": view.content}
    return _fields(view) | more | {"like": view.payment.resembles or None}, "\n".join(lines)


@payments_group.command()
@click.option("--model", is_flag=True, help="Let the model advise on references that the rules cannot read.")
def match(model: bool) -> None:
    """Match what waits, then print each payment that is not posted or set aside. Posts nothing."""
    client = sign_in()
    done = client(payments.match(model=model), progress(tr("Payments")))
    for row in client(payments.listing(UNPOSTED)):
        # A colleague's import during the run has not been ranked yet.
        _report(row, state=PaymentState.NEEDS_REVIEW if row.state in RUNNING else row.state)
    warn("; ".join(f"{labels.state(state)}: {count}" for state, count in done.counts.items()) or tr("No payments yet."))
    if done.sure:
        warn(tr("Sure proposals: {count}. `countersign payments confirm` confirms them at once.", count=done.sure))
    if not done.automatic:
        warn(matches.chosen(done.choice))
    if done.supported:
        warn(matches.supported(done.supported))
    if done.stale:
        warn(matches.stale(done.stale))


@payments_group.command("list")
@click.option(
    "--state", "states", multiple=True, type=click.Choice(sorted(map(str, STATES))), help="Default: all unposted."
)
@click.option("--queue", type=click.Choice(["in", "out"]), help="Only money in, or only money out.")
def list_payments(states: tuple[str, ...], queue: str | None) -> None:
    """List payments in the order of import."""
    for row in sign_in()(payments.listing(frozenset(map(PaymentState, states)) or UNPOSTED, queue or "")):
        _report(row)


@payments_group.command()
@click.argument("case")
@click.argument("text", nargs=-1)
def search(case: str, text: tuple[str, ...]) -> None:
    """Find open invoices for a payment by number, name or amount."""
    for item in sign_in()(payments.search(case, " ".join(text))):
        amounts = {name: to_decimal(getattr(item, name), item.currency) for name in ("amount", "open")}
        emit(item.model_dump(include={"number", "party", "date", "due", "currency"}) | amounts, words.item(item))


@payments_group.command()
@click.argument("case")
@click.option("--proposal", type=click.IntRange(1), default=1, show_default=True, help="Its place in `payments show`.")
@revision_option
def accept(case: str, proposal: int, revision: int | None) -> None:
    """Match a payment as one of its proposals says."""
    client = sign_in()
    view = client(payments.view(case))
    if "accept_match" in view.actions and proposal > len(view.proposals):
        raise InputError("Payment {case} has no such proposal. Use `payments split`.", case=view.id)
    chosen = view.proposals[proposal - 1].match if proposal <= len(view.proposals) else Match()
    emit(*render_case(client(payments.accept(case, chosen, revision))))


@payments_group.command()
@click.argument("case")
@click.argument("shares", nargs=-1, metavar="[NUMBER[=AMOUNT]]...")
@click.option("--party", default="", help="Whose advance the rest becomes, and whose documents the numbers are.")
@click.option("--account", default="", help="Book the rest to this account, by id or name.")
@click.option("--vat", metavar="RATE", help="The VAT within what goes to the account, in percent.")
@click.option("--fee", help="What a bank kept on the way.")
@click.option("--worth", nargs=2, metavar="AMOUNT CURRENCY", help="The payment's worth in the invoices' currency.")
@revision_option
def split(
    case: str,
    shares: tuple[str, ...],
    party: str,
    account: str,
    vat: str | None,
    fee: str | None,
    worth: tuple[str, str] | None,
    revision: int | None,
) -> None:
    """Match a payment to invoices or bills of your choice, to a party's advance, or to an account."""
    if not (shares or party or account):
        raise click.UsageError(tr("Give invoice numbers, --party or --account."))
    client = sign_in()
    currency = worth[1].upper() if worth else client(payments.view(case)).movement.currency
    rest = Match(
        party=party,
        account=account,
        vat_rate=payments.parse_percent(vat or ""),
        fee=to_minor(parse_amount(fee), currency) if fee else 0,
        worth=to_minor(parse_amount(worth[0]), currency) if worth else None,
        currency=currency if worth else "",
    )
    typed = (share.rsplit("=", 1) for share in shares)
    wanted = [(number, parse_amount(amount[0]) if amount else None) for number, *amount in typed]
    emit(*render_case(client(payments.accept(case, client(payments.split(case, wanted, rest)), revision))))


@payments_group.command()
@click.argument("case")
@reason_option
@revision_option
def undo(case: str, reason: str, revision: int | None) -> None:
    """Undo a match that is not posted, or a setting aside. No run matches that payment again."""
    emit(*render_case(sign_in()(payments.unmatch(case, revision, reason=reason))))


@payments_group.command("set-aside")
@click.argument("case")
@reason_option
@revision_option
def set_aside(case: str, reason: str, revision: int | None) -> None:
    """Say that a statement's line needs no posting."""
    emit(*render_case(sign_in()(payments.set_aside(case, revision, reason=reason))))


@payments_group.command()
@click.option("--since", type=DAY, help="Payments dated from this day.")
@click.option("--until", type=DAY, help="Up to and including this day.")
def report(since: date | None, until: date | None) -> None:
    """The precision of automatic matches, and the time spent on the rest."""
    found = sign_in()(payments.report(since, until))
    shares = {name: getattr(found, name) for name in ("automatic_share", "precision", "checked_precision")}
    emit(asdict(found) | shares, "\n".join(words.report(found)))


payments_group.add_command(show)
