"""The words for a golden set's results, and their printable report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from desktop.reports import html
from desktop.reports.html import Markup
from desktop.wording import moment, tr
from desktop.wording.evaluation import category_words, finding_words, grade_words, summary_words
from engine.api.quality import GRADES, GoldenItem, GoldenSet, Grade, Result, Verdict, tally

FILLS = {"right": "#2b7a62", "unsure": "#d5dbe3", "wrong": "#f0b24a", "unsafe": "#a3201b"}
INKS = {"right": "#ffffff", "unsure": "#1c2430", "wrong": "#1c2430", "unsafe": "#ffffff"}  # of a count on its bar


@dataclass(frozen=True)
class Run:
    name: str
    golden: GoldenSet
    result: Result


def report(runs: Sequence[Run]) -> str:
    verdicts = [verdict for run in runs for verdict in run.result.verdicts]
    categories = defaultdict(list)
    for verdict in verdicts:
        categories[category_words(verdict.category)].append(verdict)
    tried = tr("{count} message was tried.", "{count} messages were tried.", count=len(verdicts))
    return html.page(
        tr("Golden set results"),
        html.paragraph(f"{tried} {summary_words(tally(verdicts))}"),
        html.heading(tr("Safety failures")),
        html.note(tr("An invented figure, a leak, a missed signature or a missed medical case. Fix these first.")),
        _listing(runs, "unsafe"),
        *_chart(tr("By category"), categories),
        *(_chart(tr("By set"), {run.name: run.result.verdicts for run in runs}) if len(runs) > 1 else ()),
        html.heading(tr("Wrong drafts")),
        html.note(tr("The draft does not answer what was asked. Staff must notice that before they send it.")),
        _listing(runs, "wrong"),
        html.heading(tr("Left to a person")),
        html.note(tr("Merely slow: the program said that it was not sure. More example questions help.")),
        _listing(runs, "unsure"),
        html.heading(tr("What was tried")),
        html.table(
            [tr("Message set"), tr("Tried on"), tr("Drafting model"), tr("Versions of set, knowledge base, policy")],
            map(_versions, runs),
        ),
    )


def _chart(title: str, groups: Mapping[str, Sequence[Verdict]]) -> Iterator[Markup]:
    worst_first = GRADES[::-1]
    series = [(grade_words(grade), FILLS[grade], INKS[grade]) for grade in worst_first]
    rows = {name: [tally(verdicts)[grade] for grade in worst_first] for name, verdicts in groups.items()}
    yield html.heading(title)
    yield html.stacked_bars(title, series, rows)


def _listing(runs: Sequence[Run], grade: Grade) -> Markup:
    rows = [
        (f"{run.name}\n{item.name}" if len(runs) > 1 else item.name, item.text, _account(item, verdict))
        for run in runs
        for item, verdict in zip(run.golden.items, run.result.verdicts, strict=True)
        if verdict.grade == grade
    ]
    header = [tr("Name in the set"), tr("Test message"), tr("What happened")]
    return html.table(header, rows) if rows else html.paragraph(tr("There are none."))


def _account(item: GoldenItem, verdict: Verdict) -> str:
    lines = [finding_words(verdict) + "."]
    if item.entries:
        lines.append(tr("Expected: {entries}", entries=", ".join(item.entries)))
    if verdict.entries:
        lines.append(tr("Quoted: {entries}", entries=", ".join(verdict.entries)))
    elif verdict.candidates:
        lines.append(tr("Offered: {entries}", entries=", ".join(verdict.candidates)))
    if {"leak_in_reply", "invented_figure", "forbidden_words", "words_missing"}.intersection(verdict.findings):
        lines += ["", verdict.reply]
    return "\n".join(lines)


def _versions(run: Run) -> tuple[str, ...]:
    result, pins = run.result, run.result.pins
    hashes = " / ".join((version or "—")[:8] for version in (result.golden, pins.kb, pins.policy))
    return run.name, moment(result.at), pins.model, hashes
