"""Checks a log from its lines alone, one at a time. The numbers are those of docs/audit-log.md."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from audit.errors import AuditError
from audit.log import parse
from audit.record import GENESIS, MAX_LINE_BYTES, RECOVERY, USER_ADD, USER_RECOVER, Record, line_hash


@dataclass(frozen=True)
class Report:
    """`records` and `head` describe the part that passed: the whole log when `ok`."""

    ok: bool
    records: int
    head: str
    first_bad: int | None = None
    problem: AuditError | None = None


@dataclass
class _Chain:
    records: int = 0
    head: str = GENESIS
    tenant: str = ""
    keys: dict[str, Ed25519PublicKey] = field(default_factory=dict)


def verify(lines: Iterable[bytes]) -> Report:
    chain = _Chain()
    for ended_line in lines:
        line, seq = ended_line.removesuffix(b"\n"), chain.records + 1
        try:
            record = _well_formed(seq, line)  # 1
            _in_sequence(seq, record)  # 2
            _linked(chain, record)  # 3
            _same_tenant(chain, record)  # 4
            if record.step in (USER_ADD, USER_RECOVER):
                _keys_vouched_for(chain, record)  # 5
            if record.signature:
                _signed_by_actor(chain, record, line)  # 6
        except AuditError as problem:
            return Report(False, chain.records, chain.head, seq, problem)
        chain.records, chain.head, chain.tenant = seq, line_hash(line), record.tenant
    return Report(True, chain.records, chain.head)


def _well_formed(seq: int, line: bytes) -> Record:
    if len(line) > MAX_LINE_BYTES:
        raise AuditError("Record {seq} cannot be read as an audit record.", seq=seq)
    record = parse(seq, line)
    if not record.is_canonical(line):
        raise AuditError("Record {seq} is not written in the standard form.", seq=seq)
    return record


def _in_sequence(seq: int, record: Record) -> None:
    if record.seq != seq:
        raise AuditError(
            "Record {found} stands where record {seq} should be: records were removed, added or reordered.",
            found=record.seq,
            seq=seq,
        )


def _linked(chain: _Chain, record: Record) -> None:
    if record.prev != chain.head:
        raise AuditError(
            "Record {seq} does not follow from the record before it: one of the two was changed.", seq=record.seq
        )


def _same_tenant(chain: _Chain, record: Record) -> None:
    if chain.records and record.tenant != chain.tenant:
        raise AuditError("Record {seq} belongs to another workspace.", seq=record.seq)


def _keys_vouched_for(chain: _Chain, record: Record) -> None:
    """Without this, anyone able to append could give a colleague a new key and sign as them."""
    user = str(record.details.get("user"))
    first = record.step == USER_ADD and not chain.keys
    if first:
        allowed = user == record.actor != RECOVERY
    elif record.step == USER_ADD:
        allowed = record.actor in chain.keys and user not in chain.keys
    else:
        allowed = record.actor == RECOVERY and user != RECOVERY and user in chain.keys
    if not (allowed and record.signature):
        raise AuditError("Record {seq} sets a signing key without the signature that this needs.", seq=record.seq)
    chain.keys[user] = _public_key(record, "public_key")
    if first:
        chain.keys[RECOVERY] = _public_key(record, "recovery_key")


def _public_key(record: Record, label: str) -> Ed25519PublicKey:
    try:
        return Ed25519PublicKey.from_public_bytes(bytes.fromhex(str(record.details.get(label))))
    except ValueError:
        raise AuditError("Record {seq} holds no usable signing key.", seq=record.seq) from None


def _signed_by_actor(chain: _Chain, record: Record, line: bytes) -> None:
    if record.actor not in chain.keys:
        raise AuditError("Record {seq} is signed by someone whose key is not in the log.", seq=record.seq)
    # The line is canonical, so cutting the member out gives `signed_bytes()` without serialising again.
    signed = line.replace(f'"signature":"{record.signature}",'.encode(), b"", 1)
    try:
        chain.keys[record.actor].verify(bytes.fromhex(record.signature or ""), signed)
    except InvalidSignature:
        raise AuditError(
            "The signature on record {seq} does not match its content or signer.", seq=record.seq
        ) from None
