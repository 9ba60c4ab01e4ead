"""The file that turns a password into the database key.

Argon2id runs over the name and password together, and yields both a slot's id and the key that opens it. So the
file holds no names, and a wrong name costs the same time as a wrong password.

A slot holds the private half of its holder's lock key, and the database's keys in a box that only this half opens.
So a new database key can be given to everyone without their passwords.
"""

import json
import secrets
import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from argon2.low_level import Type, hash_secret_raw
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from nacl.exceptions import CryptoError
from nacl.public import SealedBox
from nacl.signing import SigningKey, VerifyKey
from pydantic import BaseModel, Field, ValidationError

from engine.base import StorageError
from engine.store.connection import KEY_BYTES
from engine.store.files import KEYRING, disk_errors, write_atomically

NONCE_BYTES = 12


class Cost(BaseModel, frozen=True):
    passes: Annotated[int, Field(ge=1, le=64)]
    memory_kib: Annotated[int, Field(ge=8, le=2**21)]


COST = Cost(passes=3, memory_kib=65_536)


@dataclass(frozen=True)
class Credential:
    """What a name and password are stretched into."""

    slot: str
    key: bytes = field(repr=False)

    def seal(self, secret: bytes, purpose: str) -> str:
        nonce = secrets.token_bytes(NONCE_BYTES)
        return (nonce + AESGCM(self.key).encrypt(nonce, secret, purpose.encode())).hex()

    def unseal(self, sealed: str, purpose: str) -> bytes:
        try:
            data = bytes.fromhex(sealed)
            return AESGCM(self.key).decrypt(data[:NONCE_BYTES], data[NONCE_BYTES:], purpose.encode())
        except (InvalidTag, ValueError):
            raise _damaged() from None


class Slot(BaseModel, frozen=True):
    lock: str
    keys: str

    @classmethod
    def of(cls, holder: Mapping[str, str], keys: Sequence[bytes]) -> "Slot":
        box = SealedBox(VerifyKey(bytes.fromhex(holder["lock_key"])).to_curve25519_public_key())
        return cls(lock=holder["sealed_lock_key"], keys=box.encrypt(b"".join(keys)).hex())

    def open(self, credential: Credential) -> list[bytes]:
        box = SealedBox(SigningKey(credential.unseal(self.lock, "signing")).to_curve25519_private_key())
        try:
            keys = box.decrypt(bytes.fromhex(self.keys))
        except (CryptoError, ValueError):
            raise _damaged() from None
        return [keys[start : start + KEY_BYTES] for start in range(0, len(keys), KEY_BYTES)]


class Keyring(BaseModel, frozen=True):
    format: Literal[1, 2] = 2
    salt: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    cost: Cost
    slots: dict[str, Slot | str]  # a slot of format 1 is the first database key, sealed

    def credential(self, name: str, password: str) -> Credential:
        secret = json.dumps([fold(name), unicodedata.normalize("NFKC", password)]).encode()
        raw = hash_secret_raw(secret, bytes.fromhex(self.salt), self.cost.passes, self.cost.memory_kib, 1, 48, Type.ID)
        return Credential(slot=raw[:16].hex(), key=raw[16:])

    def recovery_credential(self, code: str) -> Credential:
        """No user has an empty name. The code may be copied from paper in any case, with O for 0 and I or L for 1."""
        typed = "".join(filter(str.isalnum, code)).upper()
        return self.credential("", typed.translate(str.maketrans("OIL", "011")))

    def database_keys(self, credential: Credential) -> list[bytes]:
        """Newest first; the former ones open older backups. None for a credential that has no slot."""
        slot = self.slots.get(credential.slot)
        if isinstance(slot, Slot):
            return slot.open(credential)
        return [credential.unseal(slot, "database")] if slot else []

    def adding(self, holders: Iterable[Mapping[str, str]], keys: Sequence[bytes]) -> "Keyring":
        added = {holder["slot"]: Slot.of(holder, keys) for holder in holders}
        return self.model_copy(update={"format": 2, "slots": self.slots | added})

    def keeping(self, slots: Set[str]) -> "Keyring":
        return self.model_copy(update={"slots": {slot: key for slot, key in self.slots.items() if slot in slots}})

    def save(self, home: Path) -> None:
        write_atomically(home / KEYRING, self.model_dump_json(indent=2).encode())


def new() -> Keyring:
    return Keyring(salt=secrets.token_hex(16), cost=COST, slots={})


def new_recovery_code() -> str:
    """150 random bits in Crockford's base 32."""
    return "-".join("".join(secrets.choice("0123456789ABCDEFGHJKMNPQRSTVWXYZ") for _ in range(5)) for _ in range(6))


def fold(name: str) -> str:
    """Names match whatever their case and spacing, and with е for ё, as Russian is often typed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).replace("ё", "е")


def exists(home: Path) -> bool:
    with disk_errors():
        return (home / KEYRING).is_file()


def load(home: Path) -> Keyring:
    if not exists(home):
        raise StorageError("There is no workspace in {home}. Create one with `countersign init`.", home=str(home))
    try:
        with disk_errors():
            return Keyring.model_validate_json((home / KEYRING).read_bytes())
    except ValidationError:
        raise StorageError("The keyring is damaged or from a newer version. Restore it or update the app.") from None


def new_lock(credential: Credential) -> dict[str, str]:
    """A new pair for each password, so that an old password and an old keyring open no later box."""
    pair = SigningKey.generate()
    return {"lock_key": bytes(pair.verify_key).hex(), "sealed_lock_key": credential.seal(bytes(pair), "signing")}


def _damaged() -> StorageError:
    return StorageError("A stored key is damaged. Use the recovery code or restore a backup.")
