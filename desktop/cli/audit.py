"""Reading and checking the audit log."""

from datetime import datetime
from pathlib import Path

import click

from audit import sshsig
from audit.bundle import verify_bundle
from audit.errors import AuditError
from audit.note import verifier_key
from audit.record import Record
from desktop.cli.common import DAY, PATH, emit, json_option, open_workspace, warn
from desktop.reports import audit as audit_report
from desktop.wording import archive, labels
from desktop.wording.i18n import tr, translate_message
from engine.base.errors import EngineError
from engine.proof.checkpoints import Status
from engine.workspace import Workspace


@click.group()
def audit() -> None:
    """The audit log."""


def describe(record: Record) -> str:
    what = f"{labels.step(record.step)}: {labels.verdict(record.verdict).lower()}"
    signed = f" ({tr('signed')})" if record.signature else ""
    when = datetime.fromisoformat(record.time).astimezone()
    return f"{record.seq:>5}  {when:%Y-%m-%d %H:%M:%S}  {record.case or '':<6} {record.actor:<10} {what}{signed}"


@audit.command()
@click.argument("bundle", type=PATH, required=False)
@click.option("--key", type=PATH, help="A file with the line that `audit key` prints.")
@click.option("--earlier", type=PATH, help="An earlier checkpoint or bundle, to prove that history was only added to.")
@json_option
def verify(bundle: Path | None, key: Path | None, earlier: Path | None) -> None:
    """Check the chain, every signature and the checkpoint: of the live log, or of a bundle with no sign-in."""
    if bundle:
        _verify_bundle(bundle, key, earlier)
        return
    if key or earlier:
        raise click.UsageError("--key and --earlier go with a BUNDLE.")
    workspace = open_workspace()
    report, status = workspace.log_reader.verify(workspace.user), workspace.checkpoints.status(workspace.user)
    fields = {"ok": report.ok, "records": report.records, "head": report.head, "first_bad": report.first_bad}
    passed = tr("The chain is verified. Records: {count}.", count=report.records)
    failed = tr("The chain is broken.") if report.first_bad else tr("The log is not confirmed by its checkpoint.")
    emit(fields | _coverage(status), f"{passed}\n{_coverage_words(status)}" if report.ok else failed)
    if report.problem:
        raise report.problem


def _verify_bundle(bundle: Path, key: Path | None, earlier: Path | None) -> None:
    found = verify_bundle(bundle, key, earlier)
    lines = [tr("The bundle is intact. Records: {count}.", count=found.records)]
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
    emit(vars(found) | {"problem": translate_message(found.problem)}, words)
    if found.problem:
        raise found.problem


@audit.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--since", type=DAY, help="The first day of a partial bundle.")
@click.option("--until", type=DAY, help="Its last day.")
@click.option("--case", help="Only this case.")
@click.option("--disclose", metavar="CASE", help="Add this case's texts, with the key that proves them.")
@click.option("--sample", type=int, metavar="N", help="Add the texts of so many cases, drawn at random.")
@click.option("--reason", default="", help="Why texts are disclosed.")
@json_option
def export(
    folder: Path,
    since: datetime | None,
    until: datetime | None,
    case: str | None,
    disclose: str | None,
    sample: int | None,
    reason: str,
) -> None:
    """Write a signed bundle for an auditor into a new or empty folder."""
    asked = [(how, which) for how, which in (("case", disclose), ("sample", sample)) if which is not None]
    if len(asked) != bool(reason):
        raise click.UsageError("To disclose texts, give --reason and one of --disclose and --sample.")
    workspace = open_workspace()
    exported = workspace.bundles.export(
        workspace.user,
        folder,
        since=since.date() if since else None,
        until=until.date() if until else None,
        case=case,
        disclose=asked[0] if asked else None,
        reason=reason,
        render=audit_report.render,
    )
    lines = [tr("The bundle is in {folder}. Records: {count}.", folder=exported.path, count=exported.records)]
    if exported.partial:
        lines.append(tr("It is partial: it cannot show that no record was left out."))
    if exported.disclosing:
        lines.append(tr("It holds customers' texts: {cases}.", cases=", ".join(exported.disclosed)))
    lines.append(tr("Hand over the key by another route: `countersign audit key` prints it."))
    try:
        receipt = workspace.archive.follow(workspace.user, exported)
    except (EngineError, AuditError) as cause:
        emit(vars(exported) | {"archived": None}, "\n".join(lines))
        warn(archive.not_archived(cause))
        click.get_current_context().exit(1)
    if receipt:
        lines.append(archive.receipt(receipt))
    emit(vars(exported) | {"archived": receipt and archive.fields(receipt)}, "\n".join(lines))


@audit.command("key")
@click.option("--all", "retired", is_flag=True, help="Retired keys too, for bundles from before a rotation.")
@json_option
def print_key(retired: bool) -> None:
    """Print the public key as an `allowed_signers` line."""
    _print_keys(open_workspace(), retired=retired)


@audit.command()
@json_option
def rotate() -> None:
    """Replace the key that signs checkpoints and bundles, and print the new one."""
    workspace = open_workspace()
    workspace.checkpoints.rotate(workspace.user)
    _print_keys(workspace, retired=False)


def _print_keys(workspace: Workspace, *, retired: bool) -> None:
    keys = workspace.checkpoints.public_keys(workspace.user)
    for key in keys if retired else keys[:1]:
        line, vkey = sshsig.allowed_signer(workspace.store.tenant, key), verifier_key(workspace.checkpoints.origin, key)
        emit({"line": line, "fingerprint": sshsig.fingerprint(key), "vkey": vkey, "current": key == keys[0]}, line)


@audit.command()
@click.option("--folder", type=PATH, help="Keep checkpoints here from now on.")
@click.option("--new-history", is_flag=True, help="Accept, on the record, that the log differs from its checkpoints.")
@json_option
def checkpoint(folder: Path | None, new_history: bool) -> None:
    """Write a checkpoint now."""
    workspace = open_workspace()
    checkpoints, by = workspace.checkpoints, workspace.user
    if new_history:
        checkpoints.begin_new_history(by)
    if folder:
        checkpoints.set_folder(by, folder)
    path, status = checkpoints.write(by), checkpoints.status(by)
    emit({"path": path} | _coverage(status), f"{path}\n{_coverage_words(status)}")


def _coverage(status: Status) -> dict[str, object]:
    return {
        "folder": status.folder,
        "covered": status.size,
        "uncovered": status.uncovered,
        "notice": translate_message(status.notice),
    }


def _coverage_words(status: Status) -> str:
    if not status.folder:
        return tr("No checkpoint covers the log. An admin can run `countersign audit checkpoint --folder DIR`.")
    words = tr("Records that no checkpoint covers yet: {count}.", count=status.uncovered)
    return f"{words}\n{translate_message(status.notice)}" if status.notice else words


COMMANDS = (audit,)
