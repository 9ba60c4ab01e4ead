"""The audit log and its proof: records, the chain, checkpoints, bundles and the archive."""

from dataclasses import dataclass, replace
from pathlib import Path

from audit import bundle
from engine.api.calls import command, query
from engine.api.host import Host
from engine.base import Note
from engine.core.workflow.runner import SYSTEM
from engine.proof.archive import MAX_DAYS, Archive, Receipt
from engine.proof.bucket import Target
from engine.proof.bundles import MAX_SAMPLE, Bundles, Exported
from engine.proof.checkpoints import Checkpoints, Coverage
from engine.proof.log_reader import AuditLogReader, ChainVerdict
from engine.proof.report import PAGE, Listing, Summary, Wording, utc

records = query(AuditLogReader.records)
people = query(AuditLogReader.people)
size = query(AuditLogReader.size)
verify_chain = query(AuditLogReader.verify)

coverage = query(Checkpoints.status)
write_checkpoint = command.slow(Checkpoints.write)
set_checkpoint_folder = command.slow(Checkpoints.set_folder)
begin_new_history = command(Checkpoints.begin_new_history)
public_keys = query(Checkpoints.public_keys)
replace_key = command.slow(Checkpoints.rotate)

begin_bundle = command.slow(Bundles.begin)
seal_bundle = command.slow(Bundles.seal)

archive_target = query(Archive.target)
set_archive = command.slow(Archive.configure)
stop_archiving = command(Archive.turn_off)
archive_bundle = command.slow(Archive.send)
archive_exported = command.slow(Archive.follow)


@dataclass
class BundleVerdict(bundle.Verified):
    problem: Note | None = None  # type: ignore[assignment]


@query.slow.public
def verify_bundle(host: Host, folder: Path, key: Path | None = None, earlier: Path | None = None) -> BundleVerdict:
    found = bundle.verify_bundle(folder, key, earlier)
    return replace(BundleVerdict(**vars(found)), problem=Note.of(found.problem) if found.problem else None)
