"""The morning brief, and questions about the books."""

from collections.abc import Sequence
from datetime import date

import click

from desktop.cli.common import DAY, emit, sign_in
from desktop.cli.root import books_group
from desktop.client.local import Client
from desktop.wording import books_answers as words
from desktop.wording import day, money, tr
from desktop.wording.explanations import printable
from engine.api import books, to_decimal

ROWS = 20
rows_option = click.option("--rows", is_flag=True, help=f"Print the latest {ROWS} ledger rows behind each figure.")


@books_group.command()
@click.option("--refine", is_flag=True, help="Let the model order the lesser findings, once for each review.")
@rows_option
def brief(refine: bool, rows: bool) -> None:
    """Print the morning brief, after today's review if that is still due."""
    client = sign_in()
    client(books.review_if_due())
    found = client(books.refine_brief() if refine else books.brief())
    lines = [words.AnswerLine([tr("Morning brief, {day}", day=day(found.day))]), *words.brief(found)]
    fields: dict[str, object] = {"day": found.day, "review": found.review or None, "refined": found.refined}
    fields |= {"doubts": _statements(found.doubts), "facts": _statements(found.facts), "rest": _statements(found.rest)}
    text = _text(lines, client if rows else None)
    items = [
        {"id": first.id, "kind": first.sighting.kind, "group": each.id, "members": [one.id for one in each.findings]}
        | {"at_stake": None if each.stake is None else to_decimal(each.stake, each.currency)}
        | _fields(words.group(each))
        for each in found.groups
        for first in each.findings[:1]
    ]
    emit(fields | {"findings": items, "text": text}, text)


@books_group.command()
@click.argument("question", nargs=-1, required=True)
@click.option("--as-of", type=DAY, metavar="DATE", help="Answer as if this were today.")
@rows_option
def ask(question: tuple[str, ...], as_of: date | None, rows: bool) -> None:
    """Answer a QUESTION about the books, in English or Russian. Exits with 1 if they cannot tell.

    A fragment, such as "and in March?" or "why?", follows your last question of the past 15 minutes.
    """
    client = sign_in()
    found = client(books.converse(" ".join(question), as_of))
    query = found.query and found.query.model_dump(mode="json")
    for name in ("amount", "over", "under"):
        if query and query[name]:
            query[name] = to_decimal(query[name], found.currency)
    fields: dict[str, object] = {"understood": query, "refusal": found.refusal and found.refusal.code}
    fields |= {name: _statements(getattr(found, name)) for name in ("facts", "guesses", "assumptions", "counted")}
    fields["suggestion"] = found.suggestion or None
    offer = [words.AnswerLine([tr("You could ask:"), " ", found.suggestion])] if found.suggestion else []
    text = _text([*words.answer(found), *offer], client if rows else None)
    emit(fields | {"findings": _findings(found.findings), "text": text}, text)
    if found.refusal:
        raise SystemExit(1)


def _text(lines: Sequence[words.AnswerLine], client: Client | None) -> str:
    said = []
    for line in lines:
        said += ["", f"{line}:"] if line.role == "heading" else [str(line)]
        if client:
            said += [row for figure in line.figures for row in _rows(figure, client)]
    return "\n".join(map(printable, said))


def _rows(figure: books.Figure, client: Client) -> list[str]:
    said, (rows, whole) = [f"  {words.worded(figure)}"], client(books.rows(figure.rows, ROWS))
    for row in rows:
        amount = money(row.amount, figure.currency)
        cells = f"#{row.entry}", day(row.date), row.account_name, amount, row.party, row.memo
        said.append("    " + " · ".join(filter(None, cells)))
    if (more := whole.count - ROWS) > 0:
        said.append(f"    {words.line(books.Statement('more', count=more))}")
    return said


def _statements(statements: Sequence[books.Statement]) -> list[dict[str, object]]:
    return [{"code": each.code} | _fields(words.line(each)) for each in statements]


def _findings(findings: Sequence[books.Finding]) -> list[dict[str, object]]:
    return [{"id": each.id, "kind": each.sighting.kind} | _fields(words.finding(each)) for each in findings]


def _fields(line: words.AnswerLine) -> dict[str, object]:
    figures = [
        {"amount": to_decimal(each.amount, each.currency), "rows": each.rows.model_dump(exclude_defaults=True)}
        for each in line.figures
    ]
    return {"text": str(line), "figures": figures}
