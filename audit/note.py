"""Checkpoints: C2SP signed notes that state a log's name, size and root."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from audit.errors import AuditError

MAX_NOTE_BYTES = 65_536
ED25519 = b"\1"
_CHECKPOINT = re.compile(r"([!-*,-~]+)\n(0|[1-9][0-9]{0,15})\n([A-Za-z0-9+/]{43}=)\n(?:.+\n)*\n(?:— \S+ \S+\n)+")


@dataclass(frozen=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes

    @property
    def tenant(self) -> str:
        return self.origin.partition("/")[2].partition("/")[0]

    def signed(self, key: Ed25519PrivateKey) -> bytes:
        text = f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n".encode()
        signature = _key_id(self.origin, key.public_key().public_bytes_raw()) + key.sign(text)
        return text + f"\n— {self.origin} {b64encode(signature).decode()}\n".encode()


def origin(tenant: str, history: str = "") -> str:
    """A restored workspace goes on under a new name, since one name must never have two histories."""
    return f"countersign/{tenant}/{history}".removesuffix("/")


def read_checkpoint(note: bytes) -> Checkpoint:
    """What the note claims. `is_signed` says whether to believe it."""
    match = _CHECKPOINT.fullmatch(note.decode(errors="replace")) if len(note) <= MAX_NOTE_BYTES else None
    if not match:
        raise AuditError("The checkpoint cannot be read. Use the file exactly as Countersign wrote it.")
    return Checkpoint(match[1], int(match[2]), b64decode(match[3]))


def departure(old: Checkpoint, size: int, name: str) -> AuditError:
    """Why a log of this size and name does not begin with what the checkpoint covers."""
    if name != old.origin:
        return AuditError(
            "A restore lies between this log and the checkpoint, whose {size} records it does not all hold.",
            size=old.size,
        )
    if size < old.size:
        return AuditError(
            "The log ends at record {found}, but a checkpoint covers {size}: its end was cut, or it is an older copy.",
            found=size,
            size=old.size,
        )
    return AuditError(
        "The first {size} records are not those that a checkpoint covers: history was rewritten.", size=old.size
    )


def is_signed(note: bytes, name: str, keys: Iterable[bytes]) -> bool:
    """Signatures by others, such as a witness, are passed over."""
    text, _, signatures = note.rpartition(b"\n\n")
    known = {_key_id(name, key): key for key in keys}
    for encoded in re.findall(rf"^— {re.escape(name)} ([A-Za-z0-9+/]{{91}}=)$".encode(), signatures, re.MULTILINE):
        signature = b64decode(encoded)
        if key := known.get(signature[:4]):
            return verifies(key, signature[4:], text + b"\n")
    return False


def verifier_key(name: str, key: bytes) -> str:
    """The key as transparency-log tools take it."""
    return f"{name}+{_key_id(name, key).hex()}+{b64encode(ED25519 + key).decode()}"


def verifies(key: bytes, signature: bytes, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def _key_id(name: str, key: bytes) -> bytes:
    return sha256(name.encode() + b"\n" + ED25519 + key).digest()[:4]
