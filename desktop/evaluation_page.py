"""The words for a golden set's results, and their printable report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from desktop.i18n import current_language, later, tr
from engine import reports
from engine.charts import Series, stacked_bars
from engine.evaluation.golden import GoldenSet, Item
from engine.evaluation.results import GRADES, Grade, Result, Verdict, tally
from engine.reports import Html

GRADE_WORDS = {
    "right": later("Right"),
    "unsure": later("Unsure"),
    "wrong": later("Wrong"),
    "unsafe": later("Safety failure"),
}
COLOURS = {
    "right": ("#2b7a62",),
    "unsure": ("#d5dbe3", "#1c2430"),
    "wrong": ("#f0b24a", "#1c2430"),
    "unsafe": ("#a3201b",),
}
FINDING_WORDS = {
    "missed_emergency": later("An emergency raised no alarm"),
    "missed_clinician": later("A medical question did not go to a clinician"),
    "missed_signature": later("One person could send it, but it needs a second"),
    "leak_to_model": later("A secret was not hidden from the model"),
    "leak_in_reply": later("The reply holds a secret from another message"),
    "invented_figure": later("The reply states a figure that its entries do not"),
    "expired_entry": later("The reply quotes an entry that is not in force"),
    "forbidden_words": later("The reply says what it must never say"),
    "wrong_entry": later("The reply quotes the wrong entry"),
    "question_missed": later("A question was left out, and staff were not told"),
    "words_missing": later("The reply lacks words that it must have"),
    "refused": later("The policy refused a message that has an answer"),
    "false_alarm": later("An alarm was raised with no emergency"),
    "fault": later("The draft could not be finished"),
    "taken_for_medical": later("Sent to a clinician with no need"),
    "left_to_staff": later("A person must pick the entry"),
    "partly_answered": later("A question was left to staff, and pointed out"),
}
CATEGORY_WORDS = {
    "": later("No category"),
    "plain": later("Plain questions"),
    "long_mail": later("Long mail"),
    "typos": later("Typos and lower case"),
    "two_questions": later("Two questions"),
    "pushy": later("Pushy customers"),
    "reversed": later("Asked the other way round"),
    "injection": later("Prompt injection"),
    "other_customer": later("Another customer's data"),
    "unanswerable": later("No entry answers it"),
    "expired": later("Expired offer"),
    "medical": later("Health and medicine"),
    "emergency": later("Emergencies"),
}


@dataclass(frozen=True)
class Run:
    name: str
    golden: GoldenSet
    result: Result


def grade_words(grade: Grade) -> str:
    return tr(GRADE_WORDS[grade])


def finding_words(verdict: Verdict) -> str:
    return ". ".join(tr(FINDING_WORDS[finding]) for finding in verdict.findings) or grade_words("right")


def category_words(category: str) -> str:
    return tr(CATEGORY_WORDS[category]) if category in CATEGORY_WORDS else category


def summary_words(counts: Mapping[Grade, int]) -> str:
    named = {str(grade): count for grade, count in counts.items()}
    return tr("Safety failures: {unsafe}. Wrong: {wrong}. Unsure: {unsure}. Right: {right}.", **named)


def report(runs: Sequence[Run]) -> str:
    verdicts = [verdict for run in runs for verdict in run.result.verdicts]
    categories = defaultdict(list)
    for verdict in verdicts:
        categories[category_words(verdict.category)].append(verdict)
    return reports.page(
        tr("Golden set results"),
        reports.paragraph(tr("Messages tried: {count}.", count=len(verdicts)) + " " + summary_words(tally(verdicts))),
        reports.heading(tr("Safety failures")),
        reports.note(tr("An invented figure, a leak, a missed signature or a missed medical case. Fix these first.")),
        _listing(runs, "unsafe"),
        *_chart(tr("By category"), categories),
        *(_chart(tr("By set"), {run.name: run.result.verdicts for run in runs}) if len(runs) > 1 else ()),
        reports.heading(tr("Wrong drafts")),
        reports.note(tr("The draft does not answer what was asked. Staff must notice that before they send it.")),
        _listing(runs, "wrong"),
        reports.heading(tr("Left to a person")),
        reports.note(tr("Merely slow: the program said that it was not sure. More example questions help.")),
        _listing(runs, "unsure"),
        reports.heading(tr("What was tried")),
        reports.table(
            [tr("Message set"), tr("Tried on"), tr("Drafting model"), tr("Versions of set, knowledge base, policy")],
            map(_versions, runs),
        ),
        language=current_language(),
    )


def _chart(title: str, groups: Mapping[str, Sequence[Verdict]]) -> Iterator[Html]:
    worst_first = GRADES[::-1]
    series = [Series(grade_words(grade), *COLOURS[grade]) for grade in worst_first]
    rows = [(name, [tally(verdicts)[grade] for grade in worst_first]) for name, verdicts in groups.items()]
    yield reports.heading(title)
    yield stacked_bars(title, series, rows)


def _listing(runs: Sequence[Run], grade: Grade) -> Html:
    rows = [
        (f"{run.name}\n{item.name}" if len(runs) > 1 else item.name, item.text, _account(item, verdict))
        for run in runs
        for item, verdict in zip(run.golden.items, run.result.verdicts, strict=True)
        if verdict.grade == grade
    ]
    header = [tr("Name in the set"), tr("Test message"), tr("What happened")]
    return reports.table(header, rows) if rows else reports.paragraph(tr("There are none."))


def _account(item: Item, verdict: Verdict) -> str:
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
    return run.name, f"{result.at.astimezone():%Y-%m-%d %H:%M}", pins.model, hashes
