"""The workspace's own signing key, which signs checkpoints and bundles. It is made when first needed."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit.record import LOG_KEY
from engine.base import Person
from engine.core import Service
from engine.core.rights import AUDIT_KEY


class Keys(Service):
    def ensure(self, by: Person) -> None:
        with self.store.transaction():
            if not self.store.setting(AUDIT_KEY):
                self.replace(by)

    def replace(self, by: Person, given: str | None = None) -> None:
        """The old private key is gone. Its public half stays in the log."""
        key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(given)) if given else Ed25519PrivateKey.generate()
        with self.store.transaction():
            verdict = "rotated" if self.store.setting(AUDIT_KEY) else "done"
            self.store.set_setting(AUDIT_KEY, key.private_bytes_raw().hex())
            self.audit_log.sign(by, LOG_KEY, verdict, public_key=key.public_key().public_bytes_raw().hex())

    def current(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self.store.setting(AUDIT_KEY)))

    def public(self) -> list[bytes]:
        """Newest first."""
        return [bytes.fromhex(str(each.details["public_key"])) for each in self.audit_log.records(step=LOG_KEY)]
