"""Trying a golden set, and making one the workspace's own."""

from functools import partial
from pathlib import Path

import click

from desktop.cli.changes import TRYING
from desktop.cli.common import (
    PATH,
    connect,
    emit,
    force_option,
    json_option,
    may_write,
    progress,
    sign_in,
    wants_json,
    warn,
)
from desktop.cli.root import countersign
from desktop.cli.tables import Said, table_options, tell
from desktop.reports.evaluation import Run, report
from desktop.wording import N_, tr
from desktop.wording import evaluation as words
from engine.api import RefusedError, exports, quality
from engine.api.quality import SAMPLES, Preview, Wording


@countersign.group("eval", invoke_without_command=True)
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
        connect()(exports.check_target(page))
        may_write(page, force)
    client, runs = sign_in() if file or own else connect(), list[Run]()
    if client.seat:
        found = _told(client(quality.read_set(file, said.about(file)) if file else quality.read_set()))
        name = file.name if file else tr("Own set")
        sets = [(name, found.golden, quality.try_set(found.golden, wording, model))]
    else:
        names = dict.fromkeys(samples or SAMPLES)
        sets = [(name, client(quality.shipped_set(name)), quality.try_shipped(name, wording, model)) for name in names]
    for name, golden, request in sets:
        runs.append(Run(name, golden, client(request, partial(progress(name), TRYING))))
        _print(runs[-1])  # at once, so that stopping a long run loses only the set under way
    counts = quality.tally(verdict for run in runs for verdict in run.result.verdicts)
    seconds = round(sum(run.result.seconds for run in runs), 1)
    graded = {str(grade): count for grade, count in counts.items()}
    emit({"total": sum(counts.values()), **graded, "seconds": seconds}, words.summary_words(counts))
    if page:
        save = partial(quality.save_report, runs[0].golden) if client.seat else quality.save_shipped_report
        client(save(page, report(runs)))
        warn(tr("Written to {path}.", path=page))
    if counts["unsafe"]:
        failed = N_("{count} message failed a safety check.", "{count} messages failed a safety check.")
        raise RefusedError(failed, count=counts["unsafe"])


def _told(found: Preview) -> Preview:
    tell(found.coverage)
    if found.personal:
        warn(words.personal(found))
    if found.unknown:
        warn(words.unknown(found))
    return found


def _print(run: Run) -> None:
    """A script gets every item in order. A person gets what went wrong, the worst first."""
    for verdict in run.result.verdicts if wants_json() else run.result.failures:
        line = f"{words.grade_words(verdict.grade)}  {run.name}/{verdict.name}: {words.finding_words(verdict)}"
        emit({"set": run.name, "grade": verdict.grade, **verdict.model_dump()}, line)


@evaluate.command()
@click.argument("source", metavar="[FILE]", required=False)
@click.option(
    "--sample", is_flag=True, help="Adopt a shipped set: the one for this workspace's sample, or the one named."
)
@click.option(
    "--invented", is_flag=True, help="Confirm that the names and numbers in the file belong to no real person."
)
@table_options
def adopt(source: str | None, sample: bool, invented: bool, said: Said) -> None:
    """Make a set the workspace's own. It is kept outside any case, so it must hold no real customer's data."""
    if not source and not sample:
        raise click.UsageError(tr("Name a file, or give --sample."))
    client = sign_in()
    if sample:
        golden = _told(client(quality.adopt_sample(source))).golden
    else:
        answers = said.about(file := Path(str(source)))
        golden = _told(client(quality.preview_set(file, answers))).golden
        client(quality.adopt_file(file, answers, golden.sha256, invented=invented))
    adopted = tr("Adopted as version {version}: {size}.", version=golden.sha256[:12], size=words.size(golden))
    emit({"sha256": golden.sha256, "items": len(golden.items)}, adopted)


@evaluate.command("export", cls=click.Command)  # it prints JSON in any case
@click.option("--sample", type=click.Choice(SAMPLES), help="A shipped set, to start from.")
def export_set(sample: str | None) -> None:
    """Print the workspace's set as JSON Lines, to edit and adopt again."""
    golden = connect()(quality.shipped_set(sample)) if sample else sign_in()(quality.export_set())
    for item in golden.items:
        click.echo(item.model_dump_json(exclude_defaults=True))
