"""Booking rules, and confirming the sure proposals at once."""

from collections.abc import Callable
from typing import Any

import click

from desktop.cli.common import agrees, emit, sign_in, warn
from desktop.cli.imports import movement_fields
from desktop.cli.root import payments_group
from desktop.client.local import Client
from desktop.wording import booking as words
from desktop.wording import tr
from desktop.wording.explanations import printable
from desktop.wording.payments import line as payment_line
from engine.api import InputError, RefusedError, booking, case_number, parse_amount
from engine.api.booking import Rule, SureLine, Terms
from engine.api.payments import parse_percent

_OPTIONS = (
    click.option("--counterparty", help="Words that the name has."),
    click.option("--words", help="Words that the reference has."),
    click.option("--direction", type=click.Choice(["in", "out"]), help="Money in or out. A new rule's default: out."),
    click.option("--least", metavar="AMOUNT", help="The smallest amount that it takes."),
    click.option("--most", metavar="AMOUNT", help="The largest."),
    click.option("--currency", help="Of those amounts. Default: that of the books."),
    click.option("--account", help="Where it books to, by id or name."),
    click.option("--party", help="The vendor or customer to name in the entry."),
    click.option("--vat", "vat_rate", metavar="RATE", help="The VAT within the amount, in percent."),
    click.option("--dry-run", is_flag=True, help="Print the waiting lines that it would take, and store nothing."),
)
revision_option = click.option("--revision", type=int, help="Refuse unless the rule still has this `revision`.")


def _terms_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def _with(terms: Terms, typed: dict[str, Any]) -> Terms:
    """An option that is not given keeps its value, and an empty one clears it."""
    given = {name: text for name, text in typed.items() if text is not None}
    given |= {name: parse_amount(text) if text else None for name, text in given.items() if name in ("least", "most")}
    return terms.but(**given | ({"vat_rate": parse_percent(given["vat_rate"])} if "vat_rate" in given else {}))


def _emit(rule: Rule, head: str, account: str, **more: object) -> None:
    terms = rule.terms
    fields: dict[str, object] = {
        "number": rule.number or None,
        "revision": rule.revision,
        "changed_by": rule.changed_by or None,
    }
    fields |= terms.model_dump(exclude={"vat_rate"}) | {"vat": terms.vat_rate}
    emit(fields | more, printable(f"{head}  {words.whole(terms, account)}"))


def _stored(client: Client, rule: Rule) -> None:
    count = client(booking.try_rule(rule.terms, rule.number)).count
    _emit(rule, tr("Rule {number}", number=rule.number), rule.terms.account, waiting=count)
    warn(words.trial(count))


def _try(client: Client, terms: Terms, number: int = 0) -> None:
    found = client(booking.try_rule(terms, number))
    for each in found.lines:
        said = f"{each.case}  {payment_line(each.movement)}  {tr(words.INSTEAD[each.instead])}"
        emit(movement_fields(each.movement) | {"case": each.case, "instead": each.instead or None}, said)
    warn(words.trial(found.count))


@payments_group.command()
def rules() -> None:
    """List the booking rules, then the habits that could become rules."""
    for row in (rows := sign_in()(booking.rules())):
        head = f"{words.source(row)} ({row.case})" if row.case else words.source(row)
        _emit(row.rule, head, row.account, waiting=row.waiting, times=row.times, case=row.case or None)
    if not rows:
        warn(tr("No rules yet. Book a payment to an account, and the same is proposed next time."))
    elif rows[-1].case:
        warn(tr("To make a habit a rule, run `countersign payments add-rule --like {case}`.", case=rows[-1].case))


@payments_group.command("add-rule")
@click.option("--like", metavar="CASE", help="Start from how this payment was booked.")
@_terms_options
def add_rule(like: str | None, dry_run: bool, **typed: str | None) -> None:
    """Propose an account for the payments that have these words. A person still confirms each."""
    client = sign_in()
    terms = _with(client(booking.rule_like(like)) if like else Terms(), typed)
    if dry_run:
        _try(client, terms)
    else:
        _stored(client, client(booking.add_rule(terms)))


@payments_group.command("change-rule")
@click.argument("number", type=int)
@_terms_options
@revision_option
def change_rule(number: int, dry_run: bool, revision: int | None, **typed: str | None) -> None:
    """Change what the options name. An empty value, such as --words "", clears it."""
    client = sign_in()
    terms = _with((rule := client(booking.rule(number))).terms, typed)
    if dry_run:
        _try(client, terms, number)
    else:
        _stored(client, client(booking.change_rule(number, terms, rule.revision if revision is None else revision)))


@payments_group.command("remove-rule")
@click.argument("number", type=int)
@revision_option
def remove_rule(number: int, revision: int | None) -> None:
    """Remove a rule. What people have confirmed stays."""
    rule = sign_in()(booking.remove_rule(number, revision))
    _emit(rule, tr("Rule {number} is removed.", number=number), rule.terms.account)


@payments_group.command()
@click.argument("cases", nargs=-1, metavar="[CASE[=CONTENT]]...")
@click.option("--except", "besides", multiple=True, metavar="CASE", help="Leave this one waiting.")
@click.option("--certain", is_flag=True, help="Only matches to invoices and bills, and no rules or habits.")
@click.option("--dry-run", is_flag=True, help="Only list them.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def confirm(cases: tuple[str, ...], besides: tuple[str, ...], certain: bool, dry_run: bool, yes: bool) -> None:
    """Confirm at once the certain matches, and what rules and habits propose with no doubt: all, or those named.

    With the `content` that a dry run printed, a payment is left if it or its proposal has changed since.
    """
    client = sign_in()
    found = [each for each in client(booking.sure()) if each.certain or not certain]
    named = {case_number(case): content for case, _, content in (each.partition("=") for each in cases)}
    spared, offered = set(map(case_number, besides)), {each.id for each in found}
    if unknown := sorted({*spared, *(case for case, content in named.items() if not content)} - offered):
        raise InputError("{case} is not among the sure proposals. Nothing was confirmed.", case=unknown[0][:40])
    lines = [each for each in found if each.id not in spared and (each.id in named or not named)]
    if not (lines or named):
        warn(tr("No proposal is sure enough to confirm with others."))
        return
    if dry_run:
        for each in lines:
            emit(_fields(each) | {"confirmed": False}, _line(each))
        warn(words.total(lines))
        return
    if not yes:
        warn(*map(_line, lines), words.total(lines))
        if not agrees(tr("Confirm these?")):
            raise RefusedError("Nothing was confirmed. To confirm without being asked, add --yes.")
    seen = {each.id: each.content for each in lines} | {k: v for k, v in named.items() if v and k not in spared}
    outcome = client(booking.confirm(seen))
    for each in lines:
        if each.id in outcome.done:
            emit(_fields(each) | {"confirmed": True}, _line(each))
    warn(words.confirmed(outcome))
    if outcome.left:
        click.get_current_context().exit(1)


def _fields(line: SureLine) -> dict[str, object]:
    match, basis = line.proposal.match, line.proposal.basis
    return movement_fields(line.movement) | {
        "case": line.id,
        "certain": line.certain,
        "invoices": [share.number for share in match.shares],
        "account": match.account or None,
        "party": match.party,
        "vat": match.vat_rate,
        "rule": (basis and basis.rule) or None,
        "content": line.content,
    }


def _line(line: SureLine) -> str:
    target = printable(words.books_to(line.proposal.match, line.account))
    return f"{line.id}  {payment_line(line.movement)} → {target}  ({words.ground(line)})"
