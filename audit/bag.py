"""A BagIt bag (RFC 8493) with a signed tag manifest."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit import sshsig
from audit.errors import AuditError

MANIFEST, TAG_MANIFEST = "manifest-sha256.txt", "tagmanifest-sha256.txt"
SIGNATURE = f"{TAG_MANIFEST}.sig"
MAX_SMALL_BYTES = 32 * 2**20  # for every file that is read whole
_ENTRY = re.compile(r"([0-9a-f]{64})  ([A-Za-z0-9_./-]+)")


def seal(folder: Path, info: Mapping[str, str], key: Ed25519PrivateKey) -> None:
    """Lists and signs whatever the folder holds."""
    payload = sorted(name for name in _files(folder) if name.startswith("data/"))
    oxum = f"{sum((folder / name).stat().st_size for name in payload)}.{len(payload)}"
    (folder / "bagit.txt").write_bytes(b"BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")
    lines = (f"{label}: {value}\n" for label, value in {**info, "Payload-Oxum": oxum}.items() if value)
    (folder / "bag-info.txt").write_bytes("".join(lines).encode())
    (folder / MANIFEST).write_bytes(_listing(folder, payload))
    tags = _listing(folder, sorted(_files(folder) - {*payload, TAG_MANIFEST, SIGNATURE}))
    (folder / TAG_MANIFEST).write_bytes(tags)
    (folder / SIGNATURE).write_bytes(sshsig.sign(key, tags))


class Bag:
    """Opening checks the signature and which files there are; `check_contents` reads them all."""

    def __init__(self, folder: Path) -> None:
        if not (folder / TAG_MANIFEST).is_file():
            raise AuditError(
                "This is not an audit bundle. Choose the unpacked folder that holds {file}.", file=TAG_MANIFEST
            )
        self.folder, self._present = folder, _files(folder)
        self.signer = sshsig.signer(self.read(SIGNATURE), self.read(TAG_MANIFEST))
        self.hashes = self._entries(TAG_MANIFEST)
        self._check(MANIFEST)
        self.hashes |= self._entries(MANIFEST)
        if added := self._present - {*self.hashes, TAG_MANIFEST, SIGNATURE}:
            raise AuditError("The file {file} was added to the bundle after it was signed.", file=repr(min(added)))
        for name in self.hashes:
            self.path(name)

    def path(self, name: str) -> Path:
        """Only what was found inside the folder is ever opened, whatever a manifest names."""
        if name not in self._present:
            raise AuditError("The file {file} is missing from the bundle.", file=name)
        return self.folder / name

    def read(self, name: str) -> bytes:
        return read_small(self.path(name))

    def check_contents(self) -> None:
        for name in self.hashes:
            self._check(name)

    def _check(self, name: str) -> None:
        if file_sha256(self.path(name)) != self.hashes.get(name):
            raise AuditError("The file {file} was changed after the bundle was signed.", file=name)

    def _entries(self, name: str) -> dict[str, str]:
        lines = self.read(name).decode(errors="replace").removesuffix("\n").split("\n")
        entries = {match[2]: match[1] for line in lines if (match := _ENTRY.fullmatch(line))}
        if len(entries) != len(lines):
            raise malformed(name)
        return entries


def malformed(name: str) -> AuditError:
    return AuditError("The file {file} does not follow the bundle format. Ask for a new export.", file=name)


def read_small(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_SMALL_BYTES + 1)
    if len(content) > MAX_SMALL_BYTES:
        raise AuditError("The file {file} is over {limit} MB.", file=path.name, limit=MAX_SMALL_BYTES >> 20)
    return content


def _files(folder: Path) -> set[str]:
    names = set()
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            raise AuditError("{file} is a link or a device. A bundle holds only plain files.", file=repr(name))
        if path.is_file():
            names.add(name)
    return names


def _listing(folder: Path, names: list[str]) -> bytes:
    return "".join(f"{file_sha256(folder / name)}  {name}\n" for name in names).encode()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
