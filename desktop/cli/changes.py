"""Trying a change and rolling it out; and second looks at replies that have gone."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

import click

from desktop.cli.common import emit, progress, sign_in
from desktop.cli.root import countersign
from desktop.wording import N_, labels, moment, tr
from desktop.wording import changes as words
from desktop.wording.evaluation import summary_words
from engine.api import quality
from engine.api.quality import STAGES, Change, ChangedItem, ChangeView, changed_lines

TRYING = N_("trying messages")


def fields(change: Change) -> dict[str, object]:
    shown = change.model_dump(mode="json", include={"kind", "version", "previous", "state", "percent", "by", "at"})
    return {"change": change.id, **shown}


def emit_proposal(change: Change, about: dict[str, object], published: str) -> None:
    """`published` is said only if the version is live."""
    waits = tr(
        "Stored as {change}, and not live for all cases yet. See `countersign changes show {change}`.", change=change.id
    )
    about = about | {"change": change.id if change.number else None, "live": not change.open}
    emit(about, waits if change.open else published)


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _item(item: ChangedItem, mark: str = "") -> Iterator[str]:
    yield f"  {item.name}: {words.outcomes(item)}  {mark}".rstrip()
    yield from (f"    {line}" for line in changed_lines(item.before.reply, item.after.reply))


def _account(view: ChangeView) -> Iterator[str]:
    change = view.change
    yield f"{change.id}  {words.title(change)}: {words.state(change)}"
    for found in view.differences:
        yield from filter(None, [words.difference(change, found), *(f"    {line}" for line in found.lines)])
    if trial := view.trial:
        yield f"{tr('Without it')}: {summary_words(trial.before)}"
        yield f"{tr('With the change')}: {summary_words(trial.after)}"
        for heading, items in words.groups(trial):
            yield heading
            for item in items:
                who = change.accepted.get(item.name)
                yield from _item(item, tr("Accepted by {name}", name=who) if who else "")
    if change.started:
        yield from _table(words.fares(view.old, view.new))
    yield words.next_step(view)


def _show(view: ChangeView) -> None:
    more = asdict(view) | {"trial": view.trial and view.trial.model_dump(mode="json"), "accepted": view.change.accepted}
    del more["mine"]
    emit(more | fields(view.change), "\n".join(_account(view)).rstrip())


def _line(change: Change) -> None:
    emit(fields(change), f"{change.id}  {moment(change.at)}  {change.by}  {words.title(change)}: {words.state(change)}")


@countersign.group()
def changes() -> None:
    """New models, knowledge bases and policies on their way into use."""


@changes.command("list")
def list_changes() -> None:
    """List changes, the open ones first."""
    for change in sign_in()(quality.changes()):
        _line(change)


@changes.command()
@click.argument("change")
def show(change: str) -> None:
    """Show what a change alters, its trial, and how cases fare on each side."""
    _show(sign_in()(quality.change(change)))


@changes.command("try")
@click.argument("change")
def try_change(change: str) -> None:
    """Run the golden set with and without a change."""
    _show(sign_in()(quality.try_change(change), partial(progress(change), TRYING)))


@changes.command()
@click.argument("change")
@click.argument("names", nargs=-1, required=True)
def accept(change: str, names: tuple[str, ...]) -> None:
    """Accept regressions, each by its name in the golden set."""
    (client := sign_in())(quality.accept_regressions(change, [*names], seen=None))
    view = client(quality.change(change))
    emit(fields(view.change) | {"unaccepted": view.unaccepted}, words.next_step(view))


@changes.command()
@click.argument("change")
@click.argument("percent", type=click.Choice([str(stage) for stage in STAGES]))
def advance(change: str, percent: str) -> None:
    """Put a tried change live for 5, then 25, then 100 percent of new cases."""
    _line(sign_in()(quality.advance(change, int(percent))))


@changes.command()
@click.argument("change")
def rollback(change: str) -> None:
    """Go back to what was live before a change, or withdraw one that is not live yet."""
    ended = (client := sign_in())(quality.roll_back(change, seen=None))
    view = client(quality.change(change))
    said = f"{ended.id}: {words.state(ended)}. {words.next_step(view)}".rstrip()
    emit(fields(ended) | {"stranded": view.stranded}, said)


@countersign.group("second-look")
def second_look() -> None:
    """The sample of released replies that an approver reads again."""


@second_look.command("list")
@click.option("--problems", is_flag=True, help="Those found wrong, with their notes.")
def list_looks(problems: bool) -> None:
    """List the replies that wait for your second look."""
    for look in sign_in()(quality.problems() if problems else quality.looks()):
        emit(asdict(look), f"{look.case}  {look.drafter}  {look.note or look.title}")


def _decide(case: str, problem: str | None) -> None:
    verdict = sign_in()(quality.decide(case, problem=problem))
    emit({"case": case.upper(), "state": verdict}, f"{case.upper()}: {labels.verdict(verdict)}")


@second_look.command()
@click.argument("case")
def fine(case: str) -> None:
    """Sign that a released reply was fine."""
    _decide(case, None)


@second_look.command()
@click.argument("case")
@click.option("--note", required=True, help="What is wrong. It stays with the case.")
def problem(case: str, note: str) -> None:
    """Sign that a released reply had a problem."""
    _decide(case, note)


@second_look.command()
def summary() -> None:
    """Show the share found wrong, in all and for each person and kind of message."""
    strata = sign_in()(quality.strata())
    overall = quality.total(strata)
    found = {name: value for name, value in asdict(overall).items() if name not in {"drafter", "intent"}}
    found |= {"share_wrong": overall.share_wrong, "strata": [asdict(each) for each in strata]}
    emit(found, "\n".join([words.found_wrong(overall), *(_table(words.strata(strata)) if strata else ())]))
