"""The daily review, its findings, and the materiality threshold."""

from datetime import date

import click

from desktop.cli.common import DAY, emit, sign_in, warn
from desktop.cli.root import books_group
from desktop.wording import findings as words
from desktop.wording import tr
from desktop.wording.explanations import printable
from engine.api import books, parse_amount, to_decimal, to_minor, today
from engine.api.books import Finding, Review


@books_group.command()
@click.option("--as-of", type=DAY, metavar="DATE", help="Judge the books as of this day. By default, today.")
def review(as_of: date | None) -> None:
    """Review the books, and print the open findings. Exits with 1 unless the review is complete."""
    client = sign_in()
    done = client(books.review(as_of))
    if done.status != books.ReviewState.FAILED:
        for each in client(books.findings()):
            _emit(each, done, done.as_of)
    warn(f"{done.id} · {words.status(done)}")
    if done.status != books.ReviewState.COMPLETE:
        raise SystemExit(1)


@books_group.command()
@click.argument("number", type=int, required=False)
@click.option("--closed", is_flag=True, help="List the resolved ones, with their evidence.")
def findings(number: int | None, closed: bool) -> None:
    """List what reviews have found, without running one. With a NUMBER, show that finding and its history."""
    client = sign_in()
    latest = client(books.latest_review())
    if number is None:
        for each in client(books.findings(closed)):
            _emit(each, latest, today())
    else:
        history = [
            line.model_dump(include={"event", "day", "review"}) | {"text": words.change(line)}
            for line in client(books.finding_history(number))
        ]
        _emit(client(books.finding(number)), latest, today(), history)
    warn(
        words.status(latest) if latest else tr("The books have not been reviewed yet. Run `countersign books review`.")
    )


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


def _emit(finding: Finding, latest: Review | None, day: date, history: list[dict[str, object]] | None = None) -> None:
    sighting, proof = finding.sighting, finding.evidence
    amount, text, advice = sighting.figures.get("amount"), words.sentence(sighting), words.advice(sighting)
    fields = {
        **sighting.model_dump(include={"kind", "subject", "severity"}),
        **finding.model_dump(exclude={"sighting", "evidence"}),
        "days_open": finding.days_open(day),
        "amount": amount and to_decimal(amount.amount, amount.currency),
        "currency": amount and amount.currency,
        "text": text,
        "advice": advice,
        "evidence": proof and {"code": proof.code, "entries": proof.entries, "text": words.evidence(proof)},
        "review_status": latest and latest.status,
    }
    head = " · ".join(filter(None, (words.title(sighting), words.subject(sighting), words.severity(sighting.severity))))
    lines = [text, words.evidence(proof) if proof else advice, words.age(finding, day)]
    if history is not None:
        fields["history"] = history
        lines += [str(line["text"]) for line in history]
    emit(fields, "\n    ".join(map(printable, [f"{finding.id}. {head}", *lines])))
