"""The daily review, its findings and their dismissal, and the materiality threshold."""

import re
from datetime import date

import click

from desktop.cli.common import DAY, emit, sign_in, wants_json, warn
from desktop.cli.root import books_group
from desktop.client.local import Client
from desktop.wording import finding_groups, tr
from desktop.wording import findings as words
from desktop.wording.explanations import printable
from engine.api import InputError, books, parse_amount, to_decimal, to_minor, today
from engine.api.books import Finding, Group, Review

MEMBERS = 10  # that are printed beneath a group, unless all are asked for
target_argument = click.argument("target", metavar="NUMBER|GROUP")
reason_option = click.option("--reason", required=True, help="Why. It stays in the finding's history.")
seen_option = click.option("--content", "seen", help="Refuse unless the group still has this `content` digest.")


@books_group.command()
@click.option("--as-of", type=DAY, metavar="DATE", help="Judge the books as of this day. By default, today.")
def review(as_of: date | None) -> None:
    """Review the books, and print the open findings. Exits with 1 unless the review is complete."""
    client = sign_in()
    done = client(books.review(as_of))
    if done.status != books.ReviewState.FAILED:
        _list(client, done, done.as_of)
    warn(f"{done.id} · {words.status(done)}")
    if done.status != books.ReviewState.COMPLETE:
        raise SystemExit(1)


@books_group.command()
@click.argument("target", metavar="[NUMBER|GROUP]", required=False)
@click.option("--closed", is_flag=True, help="List the resolved ones, with their evidence.")
@click.option("--dismissed", is_flag=True, help="List the dismissed and snoozed ones, with who did so and why.")
def findings(target: str | None, closed: bool, dismissed: bool) -> None:
    """List what reviews have found, without running one.

    With a NUMBER, show that finding and its history. With a GROUP, such as G12, show all its members.
    """
    client = sign_in()
    latest, currency = client(books.latest_review()), client(books.state()).currency
    if target is not None:
        _show(client, *_target(target), latest, currency)
    elif closed:
        for each in client(books.findings(True)):
            _emit(each, None, latest, today(), currency)
    else:
        _list(client, latest, today(), dismissed)
    warn(
        words.status(latest) if latest else tr("The books have not been reviewed yet. Run `countersign books review`.")
    )


@books_group.command()
@target_argument
@reason_option
@seen_option
def dismiss(target: str, reason: str, seen: str | None) -> None:
    """Put a finding, or a group such as G12, aside until more is at stake or another joins it."""
    number, whole = _target(target)
    done = sign_in()(books.dismiss(number, reason, whole, seen=seen))
    words = tr("{count} finding is dismissed.", "{count} findings are dismissed.", count=len(done))
    emit({"findings": done, "until": None}, words)


@books_group.command()
@target_argument
@click.option("--until", type=DAY, metavar="DATE", required=True, help="The day on which it comes back.")
@reason_option
@seen_option
def snooze(target: str, until: date, reason: str, seen: str | None) -> None:
    """Put a finding, or a group such as G12, aside until a day."""
    number, whole = _target(target)
    done = sign_in()(books.snooze(number, reason, until, whole, seen=seen))
    words = tr(
        "{count} finding comes back on {day}.", "{count} findings come back on {day}.", count=len(done), day=until
    )
    emit({"findings": done, "until": until}, words)


@books_group.command("bring-back")
@target_argument
@seen_option
def bring_back(target: str, seen: str | None) -> None:
    """Bring a dismissed or snoozed finding, or a group such as G12, back into the list."""
    done = sign_in()(books.bring_back(*_target(target), seen=seen))
    emit({"findings": done}, tr("{count} finding is back.", "{count} findings are back.", count=len(done)))


@books_group.command()
@click.argument("amount", required=False)
def materiality(amount: str | None) -> None:
    """Show the sum below which swings are not reported. An admin sets it to AMOUNT, or back to `auto`."""
    client = sign_in()
    found = client(books.materiality())
    if amount is not None:
        minor = None if amount.lower() == "auto" else to_minor(parse_amount(amount), found.currency)
        found = client(books.set_materiality(minor, seen=None))
    fields = {"amount": to_decimal(found.amount, found.currency), "currency": found.currency, "chosen": found.chosen}
    emit(fields, words.threshold(found))


def _target(typed: str) -> tuple[int, bool]:
    """A finding's number, and whether its whole group is meant."""
    if not (found := re.fullmatch(r"(G-?)?([0-9]{1,40})", typed.strip(), re.I)):
        raise InputError("Give a finding's number, such as 12, or a group's, such as G12.")
    return int(found[2]), bool(found[1])


def _list(client: Client, latest: Review | None, day: date, dismissed: bool = False) -> None:
    for group in client(books.finding_groups(dismissed)):
        _emit_group(group, latest, day, MEMBERS)
    if not dismissed and (count := sum(len(each.findings) for each in client(books.finding_groups(True)))):
        warn(tr("Dismissed or snoozed: {count}. `countersign books findings --dismissed` lists them.", count=count))


def _show(client: Client, number: int, whole: bool, latest: Review | None, currency: str) -> None:
    finding = client(books.finding(number))
    groups = client(books.finding_groups(bool(finding.dismissal)))
    group = next((group for group in groups if any(each.id == number for each in group.findings)), None)
    if whole and group:
        _emit_group(group, latest, today(), len(group.findings))
    else:
        told = {"event", "day", "review", "by", "reason", "until"}
        lines = client(books.finding_history(number))
        history = [line.model_dump(include=told) | {"text": words.change(line)} for line in lines]
        _emit(finding, group, latest, today(), currency, history)


def _emit_group(group: Group, latest: Review | None, day: date, most: int) -> None:
    """A script gets a row for each finding, and a person one item."""
    if wants_json() or len(group.findings) == 1:
        for each in group.findings:
            _emit(each, group, latest, day, group.currency)
        return
    stake = finding_groups.at_stake(group.stake, group.currency)
    head = finding_groups.title(group), finding_groups.subject(group), words.severity(group.severity), stake
    lines = [f"{group.id}. {' · '.join(filter(None, head))}", finding_groups.sentence(group)]
    reasons = dict.fromkeys(words.dismissal(each.dismissal) for each in group.findings if each.dismissal)
    lines += reasons or [finding_groups.advice(group)]
    lines += [f"  {each.id}. {words.sentence(each.sighting)}" for each in group.findings[:most]]
    if (more := len(group.findings) - most) > 0:
        lines.append("  " + tr("And {count} more: `countersign books findings {group}`.", count=more, group=group.id))
    click.echo("\n    ".join(map(printable, lines)))


def _emit(
    finding: Finding,
    group: Group | None,
    latest: Review | None,
    day: date,
    currency: str,
    history: list[dict[str, object]] | None = None,
) -> None:
    sighting, proof, aside = finding.sighting, finding.evidence, finding.dismissal
    amount, text, advice = sighting.figures.get("amount"), words.sentence(sighting), words.advice(sighting)
    stakes = {"at_stake": None if proof else finding.stake, "group_at_stake": group and group.stake}
    fields = {
        **sighting.model_dump(include={"kind", "subject", "severity"}),
        **finding.model_dump(exclude={"sighting", "evidence", "stake", "dismissal"}),
        "days_open": finding.days_open(day),
        "amount": amount and to_decimal(amount.amount, amount.currency),
        "currency": amount and amount.currency,
        "text": text,
        "advice": advice,
        "evidence": proof and {"code": proof.code, "entries": proof.entries, "text": words.evidence(proof)},
        "review_status": latest and latest.status,
        "group": group and group.id,
        "group_severity": group and group.severity,
        **{name: to_decimal(each, currency) if isinstance(each, int) else None for name, each in stakes.items()},
        "books_currency": currency or None,
        "dismissal": aside and aside.model_dump(exclude={"stake"}),
        "content": group and group.digest,
    }
    stake = "" if proof else finding_groups.at_stake(finding.stake, currency)
    head = words.title(sighting), words.subject(sighting), words.severity(sighting.severity), stake
    then = words.evidence(proof) if proof else words.dismissal(aside) if aside else advice
    lines = [f"{finding.id}. {' · '.join(filter(None, head))}", text, then, words.age(finding, day)]
    if history is not None:
        fields["history"] = history
        lines += [str(line["text"]) for line in history]
    emit(fields, "\n    ".join(map(printable, lines)))
