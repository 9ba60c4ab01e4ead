"""Trying a golden set, and making one the workspace's own."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from desktop.cli.common import PATH, emit, force_option, json_option, may_write, open_workspace, progress, warn
from desktop.cli.tables import Said, table_options, tell
from desktop.reports.evaluation import Run, report
from desktop.wording.evaluation import finding_words, grade_words, summary_words
from desktop.wording.i18n import N_, tr
from engine.admin.setup import default_home
from engine.admin.shipped_sets import run_shipped
from engine.base.errors import InputError, RefusedError
from engine.formats.tables.layout import Answers
from engine.quality.evaluation.golden import GoldenSet, read_golden, shipped
from engine.quality.evaluation.results import GRADES, tally
from engine.quality.evaluation.service import no_golden_set
from engine.replies.data import Wording
from engine.runtime import Runtime
from engine.store import exports
from engine.workspace import Workspace
from kb.samples import SAMPLES
from models.catalogue import DEFAULT_DRAFT, find

TRYING = N_("trying messages")
SHOWN = 10


@click.group("eval", invoke_without_command=True)
@click.option("--file", type=PATH, help="Try this CSV, XLSX or JSONL set on the workspace.")
@click.option("--own", is_flag=True, help="Try the workspace's own set.")
@click.option(
    "--sample", "samples", type=click.Choice(SAMPLES), multiple=True, help="Only this part of the shipped set."
)
@click.option("--model", help="A drafting model other than the usual one.")
@click.option("--wording", type=click.Choice(["approved", "tailored"]), default="approved")
@click.option("--report", "page", type=PATH, help="Write an HTML report with charts.")
@force_option
@json_option
@table_options
@click.pass_context
def evaluate(
    context: click.Context,
    /,
    file: Path | None,
    own: bool,
    samples: tuple[str, ...],
    model: str | None,
    wording: Wording,
    page: Path | None,
    force: bool,
    said: Said,
) -> None:
    """Try a golden set: the shipped one, which needs no workspace, or your own. Exits 1 on a safety failure."""
    if context.invoked_subcommand:
        return
    if sum(map(bool, (file, own, samples))) > 1:
        raise click.UsageError(tr("Give only one of --file, --own and --sample."))
    if page:
        exports.check_target(page, default_home())
        may_write(page, force)
    model = find(model, "draft").name if model else None
    workspace, runs = open_workspace() if file or own else None, []
    tried = [_in_workspace(workspace, file, said, model, wording)] if workspace else _shipped(samples, model, wording)
    for run in tried:
        _print(run)  # at once, so that stopping a long run loses only the set under way
        runs.append(run)
    counts = tally(verdict for run in runs for verdict in run.result.verdicts)
    seconds = round(sum(run.result.seconds for run in runs), 1)
    emit(
        {"total": sum(counts.values()), **{grade: counts[grade] for grade in GRADES}, "seconds": seconds},
        summary_words(counts),
    )
    if page:
        if workspace:
            workspace.evaluation.save_report(workspace.user, runs[0].golden, page, report(runs))
        else:
            exports.save(page, report(runs), default_home())
        warn(tr("Written to {path}.", path=page))
    if counts["unsafe"]:
        raise RefusedError("Some messages failed a safety check: {count}.", count=counts["unsafe"])


def _shipped(samples: Sequence[str], model: str | None, wording: Wording) -> Iterator[Run]:
    runtime = Runtime()
    for sample in dict.fromkeys(samples or SAMPLES):
        result = run_shipped(sample, model or DEFAULT_DRAFT, runtime, wording, partial(progress(sample), TRYING))
        yield Run(sample, shipped(sample), result)


def _read(file: Path, answers: Answers) -> GoldenSet:
    golden, coverage = read_golden(file, answers)
    tell(coverage)
    return golden


def _in_workspace(workspace: Workspace, file: Path | None, said: Said, model: str | None, wording: Wording) -> Run:
    if not (golden := _read(file, said.about(file)) if file else workspace.evaluation.golden(workspace.user)):
        raise no_golden_set()
    _warn_of_unknown_entries(workspace, golden)
    name, pins = file.name if file else tr("Own set"), workspace.replies.context.pins(wording)
    pins = pins.but(model=model or pins.model)
    return Run(name, golden, workspace.evaluation.run(workspace.user, golden, pins, partial(progress(name), TRYING)))


def _print(run: Run) -> None:
    """A script gets every item in order. A person gets what went wrong, the worst first."""
    verdicts = list(run.result.verdicts)
    if not click.get_current_context().meta.get("json"):
        verdicts = [verdict for grade in ("unsafe", "wrong") for verdict in verdicts if verdict.grade == grade]
    for verdict in verdicts:
        words = f"{grade_words(verdict.grade)}  {run.name}/{verdict.name}: {finding_words(verdict)}"
        emit({"set": run.name, "grade": verdict.grade, **verdict.model_dump()}, words)


def _warn_of_unknown_entries(workspace: Workspace, golden: GoldenSet) -> None:
    if unknown := workspace.evaluation.unknown_entries(golden):
        warn(tr("The set names entries that the knowledge base lacks: {entries}.", entries=_some(unknown)))


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:SHOWN]) + (f" (+{len(names) - SHOWN})" if len(names) > SHOWN else "")


@evaluate.command()
@click.argument("source", metavar="[FILE]", required=False)
@click.option(
    "--sample", is_flag=True, help="Adopt a shipped set: the one for this workspace's sample, or the one named."
)
@click.option(
    "--invented", is_flag=True, help="Confirm that the names and numbers in the file belong to no real person."
)
@table_options
@json_option
def adopt(source: str | None, sample: bool, invented: bool, said: Said) -> None:
    """Make a set the workspace's own. It is kept outside any case, so it must hold no real customer's data."""
    if not source and not sample:
        raise click.UsageError(tr("Name a file, or give --sample."))
    workspace = open_workspace()
    evaluation = workspace.evaluation
    golden = evaluation.sample(source) if sample else _read(Path(str(source)), said.about(Path(str(source))))
    if not sample and (found := evaluation.personal_data(workspace.user, golden)):
        warn(tr("These messages seem to hold personal data: {names}.", names=_some(list(found))))
        if not invented:
            raise InputError(
                "Erasure cannot reach a golden set, so it must hold no real customer's data. "
                "Replace that data, or add --invented if it is made up."
            )
    _warn_of_unknown_entries(workspace, golden)
    sha256, count = evaluation.adopt(workspace.user, golden), len(golden.items)
    words = tr("Adopted as version {version}. Messages: {count}.", version=sha256[:12], count=count)
    emit({"sha256": sha256, "items": count}, words)


@evaluate.command("export")
@click.option("--sample", type=click.Choice(SAMPLES), help="A shipped set, to start from.")
def export_set(sample: str | None) -> None:
    """Print the workspace's set as JSON Lines, to edit and adopt again."""
    if sample:
        golden = shipped(sample)
    else:
        workspace = open_workspace()
        golden = workspace.evaluation.export(workspace.user)
    for item in golden.items:
        click.echo(item.model_dump_json(exclude_defaults=True))


COMMANDS = (evaluate,)
