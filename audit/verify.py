"""Checks a log from its lines alone, one at a time. The numbers are those of docs/reference/audit-log.md."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from audit.errors import AuditError
from audit.log import parse
from audit.merkle import EMPTY, Frontier, leaf_hash
from audit.note import Checkpoint, departure
from audit.record import GENESIS, LOG_KEY, MAX_LINE_BYTES, RECOVERY, USER_ADD, USER_RECOVER, Record, line_hash


@dataclass(frozen=True)
class Report:
    """`records` and `head` describe the part that passed: the whole log when `ok`."""

    ok: bool
    records: int
    head: str
    first_bad: int | None = None
    problem: AuditError | None = None


@dataclass
class Chain:
    """With `gaps`, records after the first may be left out: the caller must then prove each one's place."""

    gaps: bool = False
    seq: int = 0
    head: str = GENESIS
    tenant: str = ""
    keys: dict[str, Ed25519PublicKey] = field(default_factory=dict)
    log_keys: list[bytes] = field(default_factory=list)

    def add(self, line: bytes) -> Record:
        seq = self.seq + 1
        record = _well_formed(seq, line)  # 1
        if not (self.gaps and self.seq and record.seq > seq):
            _in_sequence(seq, record)  # 2
            _linked(self, record)  # 3
        _same_tenant(self, record)  # 4
        if record.step in (USER_ADD, USER_RECOVER):
            _keys_vouched_for(self, record)  # 5
        elif record.step == LOG_KEY:
            _expect_signed(record, True)
            self.log_keys.append(_public_key(record, "public_key").public_bytes_raw())
        if record.signature:
            _signed_by_actor(self, record, line)  # 6
        self.seq, self.head, self.tenant = record.seq, line_hash(line), record.tenant
        return record


class Prefix:
    """Compares a stream of lines with checkpoints. `own` is one that bears the log's present name."""

    def __init__(self, own: Checkpoint, other: Checkpoint | None = None) -> None:
        self._origin, self._tree = own.origin, Frontier()
        self._roots = {each.size: EMPTY for each in (own, other) if each}

    def add(self, line: bytes) -> None:
        self._tree.add(leaf_hash(line))
        if self._tree.size in self._roots:
            self._roots[self._tree.size] = self._tree.root()

    def expect_extends(self, checkpoint: Checkpoint) -> None:
        if self._tree.size < checkpoint.size or self._roots[checkpoint.size] != checkpoint.root:
            raise departure(checkpoint, self._tree.size, self._origin)


def verify(lines: Iterable[bytes], checkpoint: Checkpoint | None = None) -> Report:
    chain, prefix = Chain(), Prefix(checkpoint) if checkpoint else None
    for ended_line in lines:
        line = ended_line.removesuffix(b"\n")
        try:
            chain.add(line)
        except AuditError as problem:
            return Report(False, chain.seq, chain.head, chain.seq + 1, problem)
        if prefix:
            prefix.add(line)
    if prefix and checkpoint:
        try:
            prefix.expect_extends(checkpoint)
        except AuditError as problem:
            return Report(False, chain.seq, chain.head, chain.seq + 1 if chain.seq < checkpoint.size else None, problem)
    return Report(True, chain.seq, chain.head)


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


def _linked(chain: Chain, record: Record) -> None:
    if record.prev != chain.head:
        raise AuditError(
            "Record {seq} does not follow from the record before it: one of the two was changed.", seq=record.seq
        )


def _same_tenant(chain: Chain, record: Record) -> None:
    if chain.seq and record.tenant != chain.tenant:
        raise AuditError("Record {seq} belongs to another workspace.", seq=record.seq)


def _keys_vouched_for(chain: Chain, record: Record) -> None:
    """Without this, anyone able to append could give a colleague a new key and sign as them."""
    user = str(record.details.get("user"))
    first = record.step == USER_ADD and not chain.keys
    if first:
        allowed = user == record.actor != RECOVERY
    elif record.step == USER_ADD:
        allowed = record.actor in chain.keys and user not in chain.keys
    else:
        allowed = record.actor == RECOVERY and user != RECOVERY and user in chain.keys
    _expect_signed(record, allowed)
    chain.keys[user] = _public_key(record, "public_key")
    if first:
        chain.keys[RECOVERY] = _public_key(record, "recovery_key")


def _expect_signed(record: Record, allowed: bool) -> None:
    if not (allowed and record.signature):
        raise AuditError("Record {seq} sets a signing key without the signature that this needs.", seq=record.seq)


def _public_key(record: Record, label: str) -> Ed25519PublicKey:
    try:
        return Ed25519PublicKey.from_public_bytes(bytes.fromhex(str(record.details.get(label))))
    except ValueError:
        raise AuditError("Record {seq} holds no usable signing key.", seq=record.seq) from None


def _signed_by_actor(chain: Chain, record: Record, line: bytes) -> None:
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
