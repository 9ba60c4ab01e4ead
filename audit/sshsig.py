"""OpenSSH's file signatures (PROTOCOL.sshsig), for Ed25519 keys in our namespace."""

import re
import textwrap
from base64 import b64decode, b64encode
from hashlib import sha256, sha512

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit.errors import AuditError
from audit.note import verifies

NAMESPACE = "countersign-audit"
_TYPE = b"ssh-ed25519"
_KEY_AT = slice(33, 65)  # after the magic, the version, two lengths, the key's type and one more length


def sign(key: Ed25519PrivateKey, message: bytes) -> bytes:
    return _armoured(key.public_key().public_bytes_raw(), key.sign(_signed_data(message)))


def signer(armoured: bytes, message: bytes) -> bytes:
    """The public key whose valid signature this is. Whose key it is, is the caller's question."""
    try:
        blob = b64decode(b"".join(armoured.split(b"\n")[1:-2]))
    except ValueError:
        blob = b""
    key, signature = blob[_KEY_AT], blob[-64:]
    # Every other byte is fixed, so writing the file again checks them all.
    if len(key) != 32 or armoured != _armoured(key, signature) or not verifies(key, signature, _signed_data(message)):
        raise AuditError("The bundle's signature is not valid: it or the list of files was changed.")
    return key


def principal(tenant: str) -> str:
    return f"countersign-{tenant[:8]}"


def allowed_signer(tenant: str, key: bytes) -> str:
    return f'{principal(tenant)} namespaces="{NAMESPACE}" ssh-ed25519 {b64encode(_strings(_TYPE, key)).decode()}'


def read_keys(text: bytes) -> set[bytes]:
    """From an `allowed_signers` or `.pub` file."""
    found = re.findall(rb"^[^#\n]*?ssh-ed25519\s+(AAAAC3NzaC1lZDI1NTE5AAAAI[A-Za-z0-9+/]{43})", text, re.MULTILINE)
    if not found:
        raise AuditError("The key file holds no key. Save the line that `countersign audit key` prints, as UTF-8.")
    return {b64decode(each)[-32:] for each in found}


def fingerprint(key: bytes) -> str:
    """As `ssh-keygen` prints it, to compare by telephone."""
    return "SHA256:" + b64encode(sha256(_strings(_TYPE, key)).digest()).decode().rstrip("=")


def _strings(*values: bytes) -> bytes:
    return b"".join(len(value).to_bytes(4, "big") + value for value in values)


def _signed_data(message: bytes) -> bytes:
    return b"SSHSIG" + _strings(NAMESPACE.encode(), b"", b"sha512", sha512(message).digest())


def _armoured(key: bytes, signature: bytes) -> bytes:
    fields = _strings(_strings(_TYPE, key), NAMESPACE.encode(), b"", b"sha512", _strings(_TYPE, signature))
    body = textwrap.fill(b64encode(b"SSHSIG\0\0\0\1" + fields).decode(), 70)
    return f"-----BEGIN SSH SIGNATURE-----\n{body}\n-----END SSH SIGNATURE-----\n".encode()
