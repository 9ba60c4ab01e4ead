"""The optional write-once archive: where it is, who may use it, and what may go there."""

import re
import secrets
import tempfile
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from audit import sshsig
from audit.bundle import verify_bundle
from engine.base import OVERSIGHT, InputError, Person, RefusedError, Role, now
from engine.core import Service, needs
from engine.proof.bucket import Target, connect
from engine.proof.bundles import Exported
from engine.proof.checkpoints import Keys
from engine.store.files import disk_errors

MAX_DAYS = 36_500
MAX_GIGABYTES = 5  # S3's limit for one request
ENDPOINT = re.compile(r"https?://([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?|\[[0-9a-f:]{2,39}\])(?::(\d{1,5}))?", re.ASCII)


@dataclass(frozen=True)
class Receipt:
    bucket: str
    key: str
    version: str
    sha256: str
    until: datetime


class Archive(Service):
    @needs(*OVERSIGHT)
    def target(self, by: Person) -> Target | None:
        """Without the secret key, which nobody is shown again."""
        target = self._target()
        return replace(target, secret_key="") if target else None

    @needs(Role.ADMIN)
    def configure(self, by: Person, target: Target) -> Target:
        """Keeps the settings only once the bucket has answered that it has Object Lock."""
        target = _checked(target)
        with connect(target) as bucket:
            bucket.require_lock()
        with self.store.transaction():
            self.users.require(by, Role.ADMIN)
            self.store.set_setting("archive", asdict(target))
            self.audit_log.sign(by, "archive_set", bucket=target.bucket, days=target.days)
        return replace(target, secret_key="")

    @needs(Role.ADMIN, atomic=True)
    def turn_off(self, by: Person) -> None:
        if self._target():
            self.store.set_setting("archive", None)
            self.audit_log.sign(by, "archive_off")

    @needs(*OVERSIGHT)
    def send(self, by: Person, folder: Path) -> Receipt:
        if not (target := self._target()):
            raise RefusedError("No archive is set up. An admin can set one up with `countersign archive set`.")
        self._expect_fit(folder)
        self.clock.expect_sure()  # nobody can shorten a lock that was set by a wrong date
        moment = now().replace(microsecond=0)
        key = f"countersign/{self.store.tenant}/{moment:%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}.zip"
        until = moment + timedelta(days=target.days)
        with disk_errors(), tempfile.TemporaryFile() as file:
            _pack(folder, file)
            with connect(target) as bucket:
                bucket.require_lock()  # before anything is written: the bucket may have been replaced since
                receipt = Receipt(target.bucket, key, *bucket.put(key, file, until), until)
        details = asdict(receipt) | {"version": receipt.version[:256], "until": until.isoformat()}
        self.audit_log.record(by.name, "archive_send", "done", details=details, signer=by)
        return receipt

    @needs(*OVERSIGHT)
    def follow(self, by: Person, exported: Exported) -> Receipt | None:
        """What follows each export: the bundle goes to the archive, if there is one and it may."""
        return self.send(by, exported.path) if self._target() and not exported.disclosing else None

    def _expect_fit(self, folder: Path) -> None:
        """Judged by the signed files themselves: nothing that gets in can be taken out again."""
        found = verify_bundle(folder)
        if found.problem:
            raise found.problem
        if found.disclosing:
            raise RefusedError("A bundle that discloses texts is never archived: it could not be erased there.")
        if found.signer not in map(sshsig.fingerprint, Keys(self.core).public()):
            raise RefusedError("This bundle was not signed by this workspace, so it is not archived.")

    def _target(self) -> Target | None:
        saved = self.store.setting("archive")
        return Target(**saved) if saved else None


def _pack(folder: Path, file: IO[bytes]) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as packed:
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                packed.write(path, path.relative_to(folder))
    if file.tell() > MAX_GIGABYTES * 2**30:
        raise InputError("The archive takes bundles of up to {limit} GB. Export a period.", limit=MAX_GIGABYTES)


def _checked(target: Target) -> Target:
    endpoint, bucket = target.endpoint.strip().lower().rstrip("/"), target.bucket.strip()
    access, secret, region = target.access_key.strip(), target.secret_key.strip(), target.region.strip()
    if not (address := ENDPOINT.fullmatch(endpoint)) or not 0 < int(address[3] or 443) < 2**16:
        raise InputError("Write the archive's address like https://archive.example:9000, with nothing after it.")
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]", bucket):
        raise InputError("A bucket's name has 3 to 63 small Latin letters, digits, dots and hyphens.")
    if not all(re.fullmatch(r"[!-~]{1,256}", key) for key in (access, secret)):
        raise InputError("Give both the access key and the secret key, in Latin letters and without spaces.")
    if not re.fullmatch(r"[A-Za-z]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?", region):
        raise InputError("Write the region like us-east-1.")
    if not 0 < target.days <= MAX_DAYS:
        raise InputError("Lock bundles for 1 to {limit} days.", limit=MAX_DAYS)
    authority = target.ca_file.strip()
    with disk_errors():
        if authority and not Path(authority).is_file():
            raise InputError("The certificate authority's file does not exist. Check the path.")
        authority = authority and str(Path(authority).resolve())
    return Target(endpoint, bucket, access, secret, target.days, region, authority)
