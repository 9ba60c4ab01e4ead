"""Reading and checking the audit log, and asking it why a case came out as it did."""

from dataclasses import asdict
from datetime import date
from pathlib import Path

import click

from audit.errors import AuditError
from audit.record import Record
from desktop.cli.common import DAY, PATH, connect, emit, sign_in, warn
from desktop.cli.root import countersign
from desktop.reports import audit as audit_report
from desktop.wording import archive, explanations, labels, tr, translate_message
from desktop.wording.explanations import exactly_when, printable
from desktop.wording.steps import STEPS
from engine.api import EngineError, InputError, Note, cases
from engine.api import audit as api


@countersign.group()
def audit() -> None:
    """The audit log."""


def describe(record: Record) -> str:
    what = f"{labels.step(record.step)}: {labels.verdict(record.verdict).lower()}"
    signed = f" ({tr('signed')})" if record.signature else ""
    return f"{record.seq:>5}  {exactly_when(record)}  {record.case or '':<6} {record.actor:<10} {what}{signed}"


def verified(records: int) -> str:
    return tr("The chain is verified: {count} record.", "The chain is verified: {count} records.", count=records)


@audit.command()
@click.argument("bundle", type=PATH, required=False)
@click.option("--key", type=PATH, help="A file with the line that `audit key` prints.")
@click.option("--earlier", type=PATH, help="An earlier checkpoint or bundle, to prove that history was only added to.")
def verify(bundle: Path | None, key: Path | None, earlier: Path | None) -> None:
    """Check the chain, every signature and the checkpoint: of the live log, or of a bundle with no sign-in."""
    if bundle:
        _verify_bundle(bundle, key, earlier)
        return
    if key or earlier:
        raise click.UsageError(tr("--key and --earlier go with a BUNDLE."))
    client = sign_in()
    report, status = client(api.verify_chain()), client(api.coverage())
    fields = {"ok": report.ok, "records": report.records, "head": report.head, "first_bad": report.first_bad}
    failed = tr("The chain is broken.") if report.first_bad else tr("The log is not confirmed by its checkpoint.")
    emit(fields | _coverage(status), f"{verified(report.records)}\n{_coverage_words(status)}" if report.ok else failed)
    _fail_with(report.problem)


def _verify_bundle(bundle: Path, key: Path | None, earlier: Path | None) -> None:
    found = connect()(api.verify_bundle(bundle, key, earlier))
    lines = [f"{tr('The bundle is intact.')} {archive.holds(found.records)}"]
    if found.signer_confirmed:
        lines.append(tr("It was signed with the key that you gave: {key}.", key=found.signer))
    else:
        lines.append(
            tr("The signer is unconfirmed: anyone could have made it. Give the organisation's key with --key.")
        )
    if found.partial:
        lines.append(tr("It is partial: it cannot show that no record was left out."))
    if found.disclosing:
        lines.append(tr("It discloses customers' texts, and they match the log."))
    if found.extends is not None:
        lines.append(tr("History was only added to since record {size}.", size=found.extends))
    lines += map(labels.new_history, found.new_histories)
    words = "\n".join(lines) if found.ok else tr("The bundle did not pass the check.")
    emit(vars(found) | {"problem": found.problem and translate_message(found.problem)}, words)
    _fail_with(found.problem)


def _fail_with(problem: Note | None) -> None:
    if problem:
        raise AuditError(problem.template, **problem.values)


@audit.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--since", type=DAY, help="The first day of a partial bundle.")
@click.option("--until", type=DAY, help="Its last day.")
@click.option("--case", help="Only this case.")
@click.option("--disclose", metavar="CASE", help="Add this case's texts, with the key that proves them.")
@click.option("--sample", type=int, metavar="N", help="Add the texts of so many cases, drawn at random.")
@click.option("--reason", default="", help="Why texts are disclosed.")
def export(
    folder: Path,
    since: date | None,
    until: date | None,
    case: str | None,
    disclose: str | None,
    sample: int | None,
    reason: str,
) -> None:
    """Write a signed bundle for an auditor into a new or empty folder."""
    asked = [(how, which) for how, which in (("case", disclose), ("sample", sample)) if which is not None]
    if len(asked) != bool(reason):
        raise click.UsageError(tr("To disclose texts, give --reason and one of --disclose and --sample."))
    client = sign_in()
    how, wording = asked[0] if asked else None, audit_report.wording()
    begun = client(api.begin_bundle(folder, wording, since=since, until=until, case=case, disclose=how, reason=reason))
    exported = client(audit_report.sealing(begun))
    lines = [f"{tr('The bundle is in {folder}.', folder=exported.path)} {archive.holds(exported.records)}"]
    if exported.partial:
        lines.append(tr("It is partial: it cannot show that no record was left out."))
    if exported.disclosing:
        lines.append(tr("It holds customers' texts: {cases}.", cases=", ".join(exported.disclosed)))
    lines.append(tr("Hand over the key by another route: `countersign audit key` prints it."))
    try:
        receipt = client(api.archive_exported(exported))
    except (EngineError, AuditError) as cause:
        emit(vars(exported) | {"archived": None}, "\n".join(lines))
        warn(archive.not_archived(cause))
        click.get_current_context().exit(1)
    if receipt:
        lines.append(archive.receipt(receipt))
    emit(vars(exported) | {"archived": receipt and archive.fields(receipt)}, "\n".join(lines))


@audit.command("key")
@click.option("--all", "retired", is_flag=True, help="Retired keys too, for bundles from before a rotation.")
def print_key(retired: bool) -> None:
    """Print the public key as an `allowed_signers` line."""
    for key in sign_in()(api.public_keys())[: None if retired else 1]:
        emit(key.model_dump(), key.line)


@audit.command()
def rotate() -> None:
    """Replace the key that signs checkpoints and bundles, and print the new one."""
    client = sign_in()
    client(api.replace_key())
    key = client(api.public_keys())[0]
    emit(key.model_dump(), key.line)


@audit.command()
@click.option("--folder", type=PATH, help="Keep checkpoints here from now on.")
@click.option("--new-history", is_flag=True, help="Accept, on the record, that the log differs from its checkpoints.")
def checkpoint(folder: Path | None, new_history: bool) -> None:
    """Write a checkpoint now."""
    client = sign_in()
    if new_history:
        client(api.begin_new_history())
    if folder:
        client(api.set_checkpoint_folder(folder))
    path, status = client(api.write_checkpoint()), client(api.coverage())
    emit({"path": path} | _coverage(status), f"{path}\n{_coverage_words(status)}")


def _coverage(status: api.Coverage) -> dict[str, object]:
    return {
        "folder": status.folder,
        "covered": status.size,
        "uncovered": status.uncovered,
        "notice": status.notice and translate_message(status.notice),
    }


def _coverage_words(status: api.Coverage) -> str:
    if not status.folder:
        return tr("No checkpoint covers the log. An admin can run `countersign audit checkpoint --folder DIR`.")
    words = archive.uncovered(status.uncovered)
    return f"{words}\n{translate_message(status.notice)}" if status.notice else words


@audit.command()
@click.option("--case", help="Only this case's records.")
@click.option("--person", help="Only what this user did; `system` for automatic steps.")
@click.option("--step", help="Only this step, such as approve or sign_in.")
@click.option("--since", type=DAY, help="From this day.")
@click.option("--until", type=DAY, help="Up to and including this day.")
@click.option("--limit", type=click.IntRange(1, 10**9), default=100, show_default=True, help="The latest so many.")
def log(
    case: str | None, person: str | None, step: str | None, since: date | None, until: date | None, limit: int
) -> None:
    """Print records, oldest first."""
    step = step.strip().lower().replace("-", "_") if step else None
    found = sign_in()(api.records(case=case, actor=person, step=step, since=since, until=until, limit=limit))
    if step and not found and step not in STEPS:
        raise InputError("The log knows these steps: {steps}.", steps=", ".join(sorted(STEPS)))
    for record in reversed(found):
        emit(record.model_dump(mode="json") | {"hash": record.hash}, describe(record))


@audit.command()
@click.argument("case")
@click.option(
    "--reveal",
    type=click.Choice(cases.PURPOSES, case_sensitive=False),
    help="Show the customer's text too, for this purpose. The log records that you read it.",
)
def explain(case: str, reveal: str | None) -> None:
    """Say why a case came out as it did."""
    found = sign_in()(cases.explain(case, reveal))
    sections = explanations.sections(found)
    # Indented, so that a customer's line cannot pass for a heading, and without what a terminal would obey.
    blocks = ["\n  ".join([each.title, *map(printable, "\n".join(each.lines).splitlines())]) for each in sections]
    fields = {"case": found.case, "state": found.state, "revealed": bool(reveal), "sections": [*map(asdict, sections)]}
    emit(fields, "\n\n".join([explanations.headline(found), *blocks]))


@audit.command()
@click.argument("case")
def replay(case: str) -> None:
    """Run a reply's draft or a payment's decision again from what was stored, and compare."""
    found = sign_in()(cases.replay(case))
    said = explanations.replayed(found)
    emit({"case": cases.case_number(case), "result": found.result, "reason": found.reason, "message": said}, said)
