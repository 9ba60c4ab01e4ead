"""Someone who has given their password."""

from dataclasses import dataclass, field
from enum import StrEnum

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class Role(StrEnum):
    DRAFTER = "drafter"
    TRAINEE = "trainee"  # a drafter who may not release
    APPROVER = "approver"
    CLINICIAN = "clinician"
    BOOKKEEPER = "bookkeeper"
    EDITOR = "editor"
    AUDITOR = "auditor"
    ADMIN = "admin"


DRAFTERS = (Role.DRAFTER, Role.TRAINEE)
RELEASERS = (Role.DRAFTER, Role.APPROVER, Role.CLINICIAN)
STAFF = (*RELEASERS, Role.TRAINEE)
OVERSIGHT = (Role.AUDITOR, Role.ADMIN)


@dataclass(frozen=True)
class Person:
    """`roles` are as of sign-in, and good for laying out a screen. `Users.require` decides."""

    name: str
    roles: frozenset[Role]
    signing_key: Ed25519PrivateKey = field(default_factory=Ed25519PrivateKey.generate, repr=False, compare=False)

    @property
    def public_key(self) -> str:
        return self.signing_key.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> bytes:
        return self.signing_key.sign(message)


def only_keeps_books(by: Person) -> bool:
    """Such a person came for payments and the books, so these are not hidden until an admin switches them on."""
    return Role.BOOKKEEPER in by.roles and by.roles.isdisjoint((*STAFF, Role.ADMIN))
