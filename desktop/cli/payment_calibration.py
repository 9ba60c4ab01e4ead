"""When payments are matched without a person. These commands belong to the `payments` group."""

from pathlib import Path

import click

from desktop.cli.calibration import choice_fields, point_fields
from desktop.cli.common import emit, json_option, open_workspace, warn
from desktop.cli.tables import Said, table_options, tell
from desktop.wording import calibration
from desktop.wording import matches as words
from desktop.wording.i18n import tr
from engine.payments.calibration import TOLERATED, Evidence
from engine.workspace import Workspace

FILE = click.Path(dir_okay=False, path_type=Path)


def _report(workspace: Workspace, evidence: Evidence | None = None) -> None:
    standing = workspace.match_calibration.standing(workspace.user)
    choice = standing.choice
    fields = choice_fields(choice) | {"automatic": True, "stale": standing.stale}
    if not (choice and choice.point):
        fields |= {"level": "off", "automatic": False}
    lines = [words.chosen(choice)]
    if evidence:
        fields |= _fields(evidence)
        lines = [*_lines(evidence), "", *lines]
    elif choice and choice.point:
        lines.append(f"{words.reach(choice.point)}. {words.errors(choice.point)}")
    emit(fields, "\n".join(lines))
    if evidence and not evidence.recommended:
        warn(words.no_recommendation(evidence))
    if standing.stale:
        warn(words.stale(standing.stale))


def _fields(evidence: Evidence) -> dict[str, object]:
    measured = evidence.measured
    return evidence.model_dump(mode="json", exclude={"measured", "by_level"}) | {
        "levels": {
            name: point_fields(point) | evidence.by_level[name].model_dump() | {"met": measured.meets(name)}
            for name, point in measured.levels.items()
        },
        "curve": [point_fields(point) for point in measured.curve],
    }


def _lines(evidence: Evidence) -> list[str]:
    lines = [words.source(evidence), words.by_hand(evidence)]
    for name, point in evidence.measured.levels.items():
        mark = f" ({tr('Recommended').lower()})" if name == evidence.recommended else ""
        lines += ["", f"{calibration.level(name)}{mark}. {words.reach(point)}.", words.errors(point)]
        lines += [
            words.cost(evidence.by_level[name], evidence.currency),
            calibration.aim(evidence.measured, name),
        ]
    return lines


@click.command()
@click.argument("file", type=FILE)
@click.option("--invoices", type=FILE, required=True, help="The invoices of the same period.")
@click.option("--currency", default="", help="For files that name none.")
@table_options
@json_option
def calibrate(file: Path, invoices: Path, currency: str, said: Said) -> None:
    """Measure on past payments, and put the recommended level in force."""
    answers, workspace = said.about_each([file, invoices]), open_workspace()
    history = workspace.match_calibration.read_files(workspace.user, file, invoices, currency, answers)
    for name, coverage in history.coverage:
        tell(coverage, name)
    _report(workspace, workspace.match_calibration.calibrate_on(workspace.user, history.payments, history.invoices))


@click.command()
@json_option
def curve() -> None:
    """What each level would match, get wrong and cost. Changes nothing."""
    workspace = open_workspace()
    _report(workspace, workspace.match_calibration.measure(workspace.user))


@click.command()
@click.argument("name", type=click.Choice([*TOLERATED, "off"]), required=False)
@json_option
def level(name: str | None) -> None:
    """Show the level for automatic matches, choose one, or switch them off."""
    workspace = open_workspace()
    calibrating, by = workspace.match_calibration, workspace.user
    if name == "off":
        calibrating.switch_off(by)
    elif name:
        calibrating.choose(by, name)
        if not (measured := calibrating.measure(by).measured).meets(name):
            warn(calibration.aim(measured, name))
    _report(workspace)


@click.command()
@json_option
def levels() -> None:
    """List every choice of level, newest first."""
    workspace = open_workspace()
    for choice in workspace.match_calibration.choices(workspace.user):
        emit(choice_fields(choice) | ({} if choice.point else {"level": "off"}), words.chosen(choice))


@click.command()
@click.option("--error-hours", help="What it takes to find and undo one wrong match.")
@click.option("--review-minutes", help="What it takes to review one payment.")
@click.option("--hourly", help="The cost of an hour's work, in the books' currency.")
@json_option
def costs(**typed: str | None) -> None:
    """Show or set what an error, a review and an hour cost."""
    workspace = open_workspace()
    calibrating, by = workspace.match_calibration, workspace.user
    if given := {name: text for name, text in typed.items() if text is not None}:
        calibrating.set_costs(by, calibrating.standing(by).costs.typed(given))
    now = calibrating.standing(by).costs
    lines = (f"{tr(words.COSTS[name])}: {words.number(float(value), 2)}" for name, value in now)
    emit(now.model_dump(mode="json"), "\n".join(lines))


SUBCOMMANDS = (calibrate, curve, level, levels, costs)
