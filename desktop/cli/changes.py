"""Trying a change and rolling it out; and second looks at replies that have gone."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

import click

from desktop.cli.common import emit, json_option, open_workspace, progress
from desktop.wording import changes as words
from desktop.wording import labels
from desktop.wording.evaluation import summary_words
from desktop.wording.i18n import N_, tr
from engine.policy.change import STAGES, Change
from engine.quality.changes.differences import changed_lines
from engine.quality.changes.service import ChangeView
from engine.quality.evaluation import results
from engine.replies.second_look import total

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


def _item(item: results.ChangedItem, mark: str = "") -> Iterator[str]:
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
        compared = trial.comparison
        for heading, items in zip(
            words.GROUPS, (compared.regressions, compared.fixes, compared.changed_replies), strict=True
        ):
            yield tr(heading, count=len(items))
            for item in items:
                who = change.accepted.get(item.name)
                yield from _item(item, tr("Accepted by {name}", name=who) if who else "")
    if change.started:
        yield from _table(words.fares(view.old, view.new))
    yield words.next_step(view)


def _show(view: ChangeView) -> None:
    more = asdict(view) | {"trial": view.trial and view.trial.model_dump(mode="json"), "accepted": view.change.accepted}
    emit(more | fields(view.change), "\n".join(_account(view)).rstrip())


def _line(change: Change) -> None:
    when = f"{change.at.astimezone():%Y-%m-%d %H:%M}"
    emit(fields(change), f"{change.id}  {when}  {change.by}  {words.title(change)}: {words.state(change)}")


@click.group()
def changes() -> None:
    """New models, knowledge bases and policies on their way into use."""


@changes.command("list")
@json_option
def list_changes() -> None:
    """List changes, the open ones first."""
    workspace = open_workspace()
    for change in workspace.changes.listing(workspace.user):
        _line(change)


@changes.command()
@click.argument("change")
@json_option
def show(change: str) -> None:
    """Show what a change alters, its trial, and how cases fare on each side."""
    workspace = open_workspace()
    _show(workspace.changes.view(workspace.user, change))


@changes.command("try")
@click.argument("change")
@json_option
def try_change(change: str) -> None:
    """Run the golden set with and without a change."""
    workspace = open_workspace()
    _show(workspace.changes.try_out(workspace.user, change, partial(progress(change), TRYING)))


@changes.command()
@click.argument("change")
@click.argument("names", nargs=-1, required=True)
@json_option
def accept(change: str, names: tuple[str, ...]) -> None:
    """Accept regressions, each by its name in the golden set."""
    workspace = open_workspace()
    workspace.changes.accept(workspace.user, change, names)
    view = workspace.changes.view(workspace.user, change)
    emit(fields(view.change) | {"unaccepted": view.unaccepted}, words.next_step(view))


@changes.command()
@click.argument("change")
@click.argument("percent", type=click.Choice([str(stage) for stage in STAGES]))
@json_option
def advance(change: str, percent: str) -> None:
    """Put a tried change live for 5, then 25, then 100 percent of new cases."""
    workspace = open_workspace()
    _line(workspace.changes.advance(workspace.user, change, int(percent)))


@changes.command()
@click.argument("change")
@json_option
def rollback(change: str) -> None:
    """Go back to what was live before a change, or withdraw one that is not live yet."""
    workspace = open_workspace()
    ended = workspace.changes.roll_back(workspace.user, change)
    view = workspace.changes.view(workspace.user, change)
    emit(
        fields(ended) | {"stranded": view.stranded},
        f"{ended.id}: {words.state(ended)}. {words.next_step(view)}".rstrip(),
    )


@click.group("second-look")
def second_look() -> None:
    """The sample of released replies that an approver reads again."""


@second_look.command("list")
@click.option("--problems", is_flag=True, help="Those found wrong, with their notes.")
@json_option
def list_looks(problems: bool) -> None:
    """List the replies that wait for your second look."""
    workspace = open_workspace()
    looks = workspace.second_looks
    for look in (looks.problems if problems else looks.waiting)(workspace.user):
        emit(asdict(look), f"{look.case}  {look.drafter}  {look.note or look.title}")


def _decide(case: str, problem: str | None) -> None:
    workspace, verdict = open_workspace(), "fine" if problem is None else "problem"
    workspace.second_looks.decide(workspace.user, case, problem=problem)
    emit({"case": case.upper(), "state": verdict}, f"{case.upper()}: {labels.verdict(verdict)}")


@second_look.command()
@click.argument("case")
@json_option
def fine(case: str) -> None:
    """Sign that a released reply was fine."""
    _decide(case, None)


@second_look.command()
@click.argument("case")
@click.option("--note", required=True, help="What is wrong. It stays with the case.")
@json_option
def problem(case: str, note: str) -> None:
    """Sign that a released reply had a problem."""
    _decide(case, note)


@second_look.command()
@json_option
def summary() -> None:
    """Show the share found wrong, in all and for each person and kind of message."""
    workspace = open_workspace()
    strata = workspace.second_looks.strata(workspace.user)
    overall = total(strata)
    found = {name: value for name, value in asdict(overall).items() if name not in {"drafter", "intent"}}
    found |= {"share_wrong": overall.share_wrong, "strata": [asdict(each) for each in strata]}
    emit(found, "\n".join([words.found_wrong(overall), *(_table(words.strata(strata)) if strata else ())]))


COMMANDS = (changes, second_look)
