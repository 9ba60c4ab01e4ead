"""When payments are matched without a person."""

from pathlib import Path

import click

from desktop.cli.calibration import choice_fields, point_fields
from desktop.cli.common import emit, sign_in, warn
from desktop.cli.root import payments_group
from desktop.cli.tables import Said, table_options, tell
from desktop.client.local import Client
from desktop.wording import calibration, number, tr
from desktop.wording import matches as words
from engine.api import payments
from engine.api.payments import TOLERATED, Evidence

FILE = click.Path(dir_okay=False, path_type=Path)


def _report(client: Client, evidence: Evidence | None = None) -> None:
    status = client(payments.calibration())
    choice = status.choice
    fields = choice_fields(choice) | {"automatic": True, "stale": status.stale, "supported": status.supported}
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
    for goal in evidence.goals if evidence else ():
        if goal.matches < goal.needed:
            warn(words.goal(goal))
    if status.supported:
        warn(words.supported(status.supported))
    if status.stale:
        warn(words.stale(status.stale))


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
        lines += [words.cost(evidence.by_level[name], evidence.currency), calibration.aim(evidence.measured, name)]
        lines += filter(None, [words.kinds(point)])
    return lines


@payments_group.command()
@click.argument("file", type=FILE, required=False)
@click.option("--invoices", type=FILE, help="The invoices of the same period as FILE.")
@click.option("--currency", default="", help="For files that name none.")
@table_options
def calibrate(file: Path | None, invoices: Path | None, currency: str, said: Said) -> None:
    """Measure on the matches that people confirmed and on a FILE of past payments, and use the recommended level."""
    if file and invoices:
        answers, client = said.about_each([file, invoices]), sign_in()
        _report(client, client(payments.calibrate(file, invoices, currency, answers), tell))
    elif file or invoices:
        raise click.UsageError(tr("Give both FILE and --invoices, or neither."))
    else:
        client = sign_in()
        _report(client, client(payments.calibrate_here()))


@payments_group.command()
def curve() -> None:
    """What each level would match, get wrong and cost. Changes nothing."""
    client = sign_in()
    _report(client, client(payments.measure()))


@payments_group.command()
@click.argument("name", type=click.Choice([*TOLERATED, "off"]), required=False)
def level(name: str | None) -> None:
    """Show the level for automatic matches, choose one, or switch them off."""
    client = sign_in()
    if name == "off":
        client(payments.switch_off(seen=None))
    elif name:
        client(payments.choose_level(name, seen=None))
        if not (measured := client(payments.measure()).measured).meets(name):
            warn(calibration.aim(measured, name))
    _report(client)


@payments_group.command()
def levels() -> None:
    """List every choice of level, newest first."""
    for choice in sign_in()(payments.levels()):
        emit(choice_fields(choice) | ({} if choice.point else {"level": "off"}), words.chosen(choice))


@payments_group.command()
@click.option("--error-hours", help="What it takes to find and undo one wrong match.")
@click.option("--review-minutes", help="What it takes to review one payment.")
@click.option("--hourly", help="The cost of an hour's work, in the books' currency.")
def costs(**typed: str | None) -> None:
    """Show or set what an error, a review and an hour cost."""
    client = sign_in()
    if given := {name: text for name, text in typed.items() if text is not None}:
        client(payments.set_costs(client(payments.calibration()).costs.typed(given), seen=None))
    now = client(payments.calibration()).costs
    lines = (f"{tr(words.COSTS[name])}: {number(float(value), 2)}" for name, value in now)
    emit(now.model_dump(mode="json"), "\n".join(lines))
