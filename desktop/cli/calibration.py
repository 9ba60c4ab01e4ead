"""How sure the search must be, and the example questions that it learns."""

from functools import partial

import click

from desktop.cli.common import emit, progress, sign_in, warn
from desktop.cli.root import countersign
from desktop.client.local import Client
from desktop.wording import calibration as words
from desktop.wording import tr
from engine.api import quality
from engine.api.quality import Choice, Evidence, Example, Point


def warn_if_stale(client: Client) -> None:
    if (in_force := client(quality.level_in_force())).stale:
        warn(words.stale(in_force))


def point_fields(point: Point) -> dict[str, object]:
    return point.threshold.model_dump() | point.model_dump(exclude={"threshold"})


def choice_fields(choice: Choice | None) -> dict[str, object]:
    if not choice:
        return {"version": 0, "level": "default"}
    return choice.model_dump(mode="json", exclude={"point"}) | (point_fields(choice.point) if choice.point else {})


def _measure(client: Client) -> Evidence:
    return client(quality.measure(), partial(progress(tr("Searching past cases again")), "check"))


@countersign.group()
def threshold() -> None:
    """How sure the search must be before it drafts by itself."""


@threshold.command()
def show() -> None:
    """The level in force, and whether it is stale."""
    in_force = (client := sign_in())(quality.level_in_force())
    emit(choice_fields(in_force.choice) | {"stale": in_force.stale}, words.chosen(in_force.choice))
    warn_if_stale(client)


@threshold.command()
def measure() -> None:
    """What each level would answer, and get wrong. Changes nothing."""
    evidence = _measure(sign_in())
    measured = evidence.measured
    lines = [words.source(evidence), words.search_alone(), "", f"{tr('In force')}. {words.reach(measured.in_force)}."]
    lines.append(words.errors(measured.in_force))
    for level, point in measured.levels.items():
        lines += ["", f"{words.level(level)}. {words.reach(point)}.", words.errors(point), words.aim(measured, level)]
    fields = evidence.model_dump(exclude={"measured"}) | {
        "source": measured.source,
        "fingerprints": measured.fingerprints,
        "in_force": point_fields(measured.in_force),
        "levels": {name: point_fields(each) | {"met": measured.meets(name)} for name, each in measured.levels.items()},
        "curve": [point_fields(point) for point in measured.curve],
    }
    emit(fields, "\n".join(lines))


@threshold.command()
@click.argument("level", type=click.Choice(list(words.LEVELS)))
def choose(level: str) -> None:
    """Measure, and put a level in force for new cases."""
    client = sign_in()
    measured = None if level == quality.DEFAULT else _measure(client).measured
    choice = client(quality.choose_level(level, seen=None))
    lines = [words.chosen(choice)]
    if choice.point:
        lines.append(f"{words.reach(choice.point)}. {words.errors(choice.point)}")
        lines.append(words.search_alone())
    emit(choice_fields(choice), "\n".join(lines))
    if measured and not measured.meets(level):
        warn(words.aim(measured, level))


@threshold.command()
def versions() -> None:
    """List every choice, newest first."""
    for choice in sign_in()(quality.level_choices()):
        emit(choice_fields(choice), words.chosen(choice))


@countersign.group()
def examples() -> None:
    """Example questions learned from staff's corrections."""


def _report(example: Example) -> None:
    emit(example.model_dump(mode="json"), f"{example.case}  {example.question}  → {example.title or example.entry}")


@examples.command()
def proposed() -> None:
    """List the corrections that wait for review."""
    for each in sign_in()(quality.corrections()):
        emit(each.model_dump(), f"{each.case}  {each.question}  → {each.title}")


@examples.command("list")
def in_use() -> None:
    """List the learned examples in use."""
    for example in sign_in()(quality.examples()):
        _report(example)


@examples.command()
@click.argument("case")
@click.option("--question", help="Your wording, instead of the proposed one.")
def accept(case: str, question: str | None) -> None:
    """Make a case's question an example of the entry that staff chose."""
    _report(sign_in()(quality.learn(case, question)))


@examples.command()
@click.argument("case")
def decline(case: str) -> None:
    """Learn nothing from a case, and stop proposing it."""
    sign_in()(quality.decline(case))
    emit({"case": case, "verdict": "declined"}, tr("Nothing is learned from case {case}.", case=case))


@examples.command()
@click.argument("case")
def retire(case: str) -> None:
    """Stop using the example that was learned from a case."""
    sign_in()(quality.retire(case))
    emit({"case": case, "verdict": "retired"}, tr("The example from case {case} is no longer used.", case=case))
