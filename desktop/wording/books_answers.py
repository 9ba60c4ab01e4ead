"""The brief and the assistant's answers as lines of text, in which each figure still knows its ledger rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Literal

from desktop.wording import day, finding_groups, findings, money, month_name, tr, translate_message, translated, vat
from desktop.wording.books_phrases import GROSS, REFUSALS, STATEMENTS, TOOLS, WAYS
from engine.api.books import (
    AS_OF_A_DAY,
    Answer,
    Brief,
    Estimate,
    Figure,
    Finding,
    Group,
    Period,
    Query,
    Statement,
    month_end,
)

Role = Literal["", "heading", "strong", "small", "muted", "doubt"]
LEADING = ("made_up_by_account", "made_up_by_party", "by_age")
Part = str | Figure


@dataclass(frozen=True)
class AnswerLine:
    parts: Sequence[Part]
    role: Role = ""

    @property
    def figures(self) -> list[Figure]:
        return [part for part in self.parts if isinstance(part, Figure)]

    def __str__(self) -> str:
        return "".join(map(worded, self.parts))


def worded(value: object) -> str:
    match value:
        case Figure() | Estimate():
            return money(value.amount, value.currency)
        case Period(since=since, until=until) if since.day == 1 and until == month_end(since):
            return month_name(since)
        case Period(since=since, until=until):
            return day(since) if since == until else f"{day(since)} – {day(until)}"
    return translate_message(value)


def line(statement: Statement, role: Role = "") -> AnswerLine:
    parts: list[Part] = []
    template = STATEMENTS.get(statement.code) or REFUSALS[statement.code]
    for text, name, _, _ in Formatter().parse(translated(template, statement.values.get("count"))):
        parts.append(text)
        if name:
            value = statement.values[name]
            parts.append(value if isinstance(value, Figure) else worded(value))
    return AnswerLine(parts, role)


def understood(query: Query, currency: str) -> str:
    gross = GROSS.get(query.tool) if query.accounts else None
    said = [tr(gross or TOOLS[query.tool]), query.number, *query.parties]
    said += dict.fromkeys(each.name for each in (*query.accounts[:6], *query.banks))
    side = "customer" if query.tool in ("revenue", "received", "invoiced") else "vendor"
    part = "" if query.part == "trade" and (query.by == "party" or query.tool == "creditors") else query.part
    ways = (part, query.view, query.by if query.view != "average" else "")
    said += [tr(way) for each in ways if (way := WAYS.get(each) or WAYS.get(f"{each}_{side}"))]
    if without := [*query.but_parties, *(each.name for each in query.but_accounts)]:
        said.append(tr("without {names}", names=", ".join(without)))
    said.append(money(query.amount, currency) if query.amount else "")
    said.append(tr("over {amount}", amount=money(query.over, currency)) if query.over else "")
    said.append(tr("under {amount}", amount=money(query.under, currency)) if query.under else "")
    said.append(tr("over {days} days late", days=query.days) if query.days else "")
    if query.period and query.tool in AS_OF_A_DAY and query.view != "issued":
        said.append(tr("as of {day}", day=day(query.period.until)))
    elif query.period:
        period = worded(query.period)
        said.append(tr("{period}, since you named no period", period=period) if query.assumed else period)
    said.append(tr("against {period}", period=worded(query.against)) if query.against else "")
    what = " · ".join(filter(None, said))
    return (
        tr("Following your last question: {what}", what=what)
        if query.follows
        else tr("I understood: {what}", what=what)
    )


def finding(found: Finding) -> AnswerLine:
    """What was seen and what to do, with no word of which specialist saw it."""
    return _bullet(found, f"{findings.sentence(found.sighting)} {findings.advice(found.sighting)}")


def group(found: Group) -> AnswerLine:
    return _bullet(found.findings[0], f"{finding_groups.sentence(found)} {finding_groups.advice(found)}")


def _bullet(found: Finding, text: str) -> AnswerLine:
    figures = {worded(each): each for each in reversed(found.sighting.figures.values())}
    pieces = re.split(rf"(?<![\d,.])({'|'.join(map(re.escape, figures))})", text) if figures else [text]
    return AnswerLine(["• ", *(figures.get(piece, piece) for piece in pieces)])


def answer(found: Answer) -> list[AnswerLine]:
    lines = [AnswerLine([understood(found.query, found.currency)], "small")] if found.query else []
    if found.refusal:
        return [*lines, AnswerLine([tr("I can't tell from the books.")], "strong"), line(found.refusal)]
    if found.guesses:
        verdict, *workings = found.guesses
        lines += [AnswerLine([tr("My guess, not a fact")], "heading"), line(verdict, "strong"), *map(line, workings)]
        lines += [line(each, "small") for each in found.assumptions]
    lines.append(AnswerLine([tr("What the books show")], "heading"))
    lines += [line(each, "strong" if each.code in LEADING else "") for each in found.facts]
    lines += map(finding, found.findings)
    lines += [AnswerLine([vat.left_out(found.left_out)], "doubt")] if found.left_out else []
    return (
        [*lines, AnswerLine([" ".join(str(line(each)) for each in found.counted)], "small")] if found.counted else lines
    )


def brief(found: Brief) -> list[AnswerLine]:
    lines = [*(line(each, "doubt") for each in found.doubts), *map(line, found.facts)]
    lines += [line(found.opening, "strong")] if found.opening else []
    lines += map(group, found.groups)
    return [*lines, AnswerLine([" ".join(str(line(each)) for each in found.rest)], "muted")] if found.rest else lines
