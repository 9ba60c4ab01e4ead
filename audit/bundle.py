"""Checks a bundle from its files alone. The numbers are those of docs/reference/audit-bundle.md."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from audit import contents, merkle, note, sshsig
from audit.bag import Bag, malformed, read_small
from audit.contents import Content, Description, Disclosure, Proof, keyed_hash
from audit.errors import AuditError
from audit.note import Checkpoint
from audit.record import EXPORT, MAX_LINE_BYTES, NEW_HISTORY, Record
from audit.verify import Chain, Prefix

C = TypeVar("C", bound=Content)


@dataclass
class Verified:
    """When not `ok`, the other fields say how far the check came."""

    ok: bool = False
    records: int = 0
    size: int = 0  # of the whole log, which a partial bundle holds only some of
    partial: bool = False
    disclosing: bool = False
    signer: str = ""  # the key's fingerprint
    signer_confirmed: bool = False
    extends: int | None = None  # the size of the earlier checkpoint, once proven to be a prefix
    new_histories: list[int] = field(default_factory=list)  # records before which others may have been lost
    first_bad: int | None = None
    problem: AuditError | None = None


def verify_bundle(folder: Path, key: Path | None = None, earlier: Path | None = None) -> Verified:
    result = Verified()
    try:
        _verify(result, folder, key, earlier)
        result.ok = True
    except AuditError as problem:
        result.problem = problem
    except OSError as error:
        name = Path(error.filename or folder).name
        result.problem = AuditError("{file} cannot be read: {cause}.", file=name, cause=error.strerror)
    return result


def _verify(result: Verified, folder: Path, key: Path | None, earlier: Path | None) -> None:
    trusted = sshsig.read_keys(read_small(key)) if key else set()
    old_note = _earlier_note(earlier) if earlier else None
    old = None if old_note is None else note.read_checkpoint(old_note)

    bag = Bag(folder)  # 1, 2
    result.signer, result.signer_confirmed = sshsig.fingerprint(bag.signer), bag.signer in trusted
    if key and not result.signer_confirmed:
        raise AuditError("The bundle was signed with another key than the one given: {key}.", key=result.signer)
    about = _parse(Description, contents.DESCRIPTION, bag.read(contents.DESCRIPTION))
    checkpoint = _checkpoint(bag)  # 3
    result.partial, result.disclosing, result.size = about.partial, about.disclosing, checkpoint.size

    chain, texts = Chain(gaps=about.partial), _disclosed(bag, about)
    whole, proofs = Prefix(checkpoint, old), _proofs(bag, contents.INCLUSION)
    for line in _lines(bag, contents.LOG):
        try:
            record = chain.add(line)  # 4
        except AuditError as problem:
            result.first_bad = int(str(problem.values["seq"]))
            raise
        result.first_bad = record.seq
        if about.partial:
            _included(record, line, next(proofs, None), checkpoint)  # 5
        else:
            whole.add(line)
        if record.seq in texts:
            _texts_proven(record, texts.pop(record.seq))  # 6
        if record.step == NEW_HISTORY:
            result.new_histories.append(record.seq)
        result.records += 1
    result.first_bad = None
    if chain.seq > checkpoint.size:  # 5
        result.first_bad = checkpoint.size + 1
        raise AuditError("Record {seq} was added after the checkpoint was signed.", seq=result.first_bad)
    if chain.seq < checkpoint.size:
        result.first_bad = chain.seq + 1
        raise note.departure(checkpoint, chain.seq, checkpoint.origin)
    if not about.partial:
        whole.expect_extends(checkpoint)
    if texts:
        raise malformed(contents.DISCLOSED)
    if chain.tenant != checkpoint.tenant or chain.log_keys[-1:] != [bag.signer]:  # 7
        raise AuditError("The log in the bundle does not name the workspace and the key that signed the bundle.")
    _requested(bag, about, record)
    # Last, so that a changed log is reported by its first bad record and not just by its file's name.
    bag.check_contents()  # 8
    _versions_match(bag)
    if old and old_note:  # 9
        _same_log(old, old_note, checkpoint, {*trusted, *chain.log_keys})
        if about.partial:
            _consistent(bag, old, checkpoint)
        else:
            whole.expect_extends(old)
        result.extends = old.size


def _earlier_note(path: Path) -> bytes:
    if path.is_dir() and not (path := path / contents.CHECKPOINT).is_file():
        raise AuditError("The earlier folder is not a bundle. Choose a bundle's folder, or one checkpoint file.")
    return read_small(path)


def _parse(model: type[C], name: str, content: bytes) -> C:
    try:
        return model.model_validate_json(content)
    except ValidationError:
        raise malformed(name) from None


def _lines(bag: Bag, name: str) -> Iterator[bytes]:
    """An endless line is cut just past the limit, and so refused without being held in memory."""
    with bag.path(name).open("rb") as file:
        for line in iter(partial(file.readline, MAX_LINE_BYTES + 2), b""):
            yield line.removesuffix(b"\n")


def _proofs(bag: Bag, name: str) -> Iterator[Proof]:
    return (_parse(Proof, name, line) for line in _lines(bag, name))


def _checkpoint(bag: Bag) -> Checkpoint:
    signed = bag.read(contents.CHECKPOINT)
    checkpoint = note.read_checkpoint(signed)
    if not note.is_signed(signed, checkpoint.origin, [bag.signer]):
        raise AuditError("The checkpoint was changed, or is not signed with this log's key.")
    return checkpoint


def _included(record: Record, line: bytes, proof: Proof | None, checkpoint: Checkpoint) -> None:
    place = merkle.leaf_hash(line), record.seq - 1, checkpoint.size
    if not (proof and proof.seq == record.seq and merkle.proves_inclusion(*place, proof.hashes, checkpoint.root)):
        raise AuditError("Record {seq} is not proven to be in the log that the checkpoint covers.", seq=record.seq)


def _disclosed(bag: Bag, about: Description) -> dict[int, list[tuple[str, str, str]]]:
    """For each record, the case, label and keyed hash that the disclosed texts say it has."""
    names = [name for name in bag.hashes if name.startswith(contents.DISCLOSED)]
    if bool(names) != about.disclosing:
        raise malformed(contents.DESCRIPTION)
    claims: dict[int, list[tuple[str, str, str]]] = {}
    for name in names:
        shown = _parse(Disclosure, name, bag.read(name))
        for each in shown.texts:
            if each.text is not None:
                digest = keyed_hash(bytes.fromhex(shown.key), each.text)
                claims.setdefault(each.seq, []).append((shown.case, each.label, digest))
    return claims


def _texts_proven(record: Record, claims: list[tuple[str, str, str]]) -> None:
    if any((record.case, record.texts.get(label)) != (case, digest) for case, label, digest in claims):
        raise AuditError("A disclosed text is not the one that record {seq} was written for.", seq=record.seq)


def _requested(bag: Bag, about: Description, last: Record) -> None:
    """The exporter's own signature covers the chain before it, so the workspace's key alone cannot make a bundle."""
    request = about.request(sum(name.startswith(contents.DISCLOSED) for name in bag.hashes))
    if not (last.step == EXPORT and last.signature and last.details == request):
        raise AuditError("The log does not end with a person's signed request for this very bundle.")


def _versions_match(bag: Bag) -> None:
    for name, digest in bag.hashes.items():
        stem = Path(name).stem
        if stem != digest and any(name == pattern.format(stem) for pattern in contents.VERSIONS.values()):
            raise AuditError("The file {file} is not the version that its name says.", file=name)


def _same_log(old: Checkpoint, signed: bytes, checkpoint: Checkpoint, keys: set[bytes]) -> None:
    if old.tenant != checkpoint.tenant:
        raise AuditError("The earlier checkpoint belongs to another workspace.")
    if note.is_signed(signed, old.origin, keys):
        return
    if old.origin != checkpoint.origin:
        raise AuditError(
            "The earlier checkpoint is signed with no key of this log. A restore between the two may have undone a"
            " rotation: add the key of that day to the key file."
        )
    raise AuditError("The earlier checkpoint is signed with no key of this log: one of the two was replaced.")


def _consistent(bag: Bag, old: Checkpoint, checkpoint: Checkpoint) -> None:
    proof = next((each.hashes for each in _proofs(bag, contents.CONSISTENCY) if each.seq == old.size), None)
    if proof is None and old.size < checkpoint.size:
        raise AuditError("This partial bundle holds no proof for that checkpoint. Ask for a full bundle.")
    if not merkle.proves_consistency(old.size, old.root, checkpoint.size, checkpoint.root, proof or []):
        raise note.departure(old, checkpoint.size, checkpoint.origin)
