"""Someone who has given their password."""

from dataclasses import dataclass, field
from enum import StrEnum

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class Role(StrEnum):
    DRAFTER = "drafter"
    APPROVER = "approver"
    CLINICIAN = "clinician"
    AUDITOR = "auditor"
    ADMIN = "admin"


@dataclass(frozen=True)
class Person:
    """`roles` are as of sign-in, and good for laying out a screen. `Accounts.require` decides."""

    name: str
    roles: frozenset[Role]
    signing_key: Ed25519PrivateKey = field(default_factory=Ed25519PrivateKey.generate, repr=False, compare=False)

    @property
    def public_key(self) -> str:
        return self.signing_key.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> bytes:
        return self.signing_key.sign(message)
