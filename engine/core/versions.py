"""Every published knowledge base and policy, kept by hash, and which of each is in force."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from engine.base import InputError, Person, Role, StorageError, now
from engine.core.service import Service
from engine.core.settings import expect_no_gate

TRIED = {"kb", "policy"}
EDITORS = (Role.EDITOR, Role.ADMIN)


@dataclass(frozen=True)
class Version:
    sha256: str
    created_by: str
    created_at: datetime
    active: bool


class Versions(Service):
    kind: str

    def active(self) -> str | None:
        sha256: str | None = self.store.setting(f"active_{self.kind}")
        return sha256

    def keep(self, by: Person, sha256: str, content: object) -> None:
        """Stored, and not in force."""
        with self.store.transaction():
            self.users.require(by, *publishers(self.kind))
            self.store.db.execute(
                "INSERT OR IGNORE INTO versions VALUES (?, ?, ?, ?, ?)",
                [self.kind, sha256, by.name, now().isoformat(), json.dumps(content, ensure_ascii=False)],
            )

    def publish(self, by: Person, sha256: str, content: object) -> None:
        with self.store.transaction():
            self.keep(by, sha256, content)
            if self.kind in TRIED and sha256 != self.active():
                expect_no_gate(self.store)
            self.store.set_setting(f"active_{self.kind}", sha256)
            self.audit_log.record(by.name, f"{self.kind}_publish", "done", fingerprints={self.kind: sha256}, signer=by)

    def content(self, sha256: str) -> Any:
        stored = self.store.value("SELECT content FROM versions WHERE kind = ? AND sha256 = ?", self.kind, sha256)
        if stored is None:
            raise InputError("This workspace holds no version {version}.", version=sha256)
        return json.loads(stored)

    def resolve(self, start: str) -> str:
        """The whole hash, from as much of its start as people copy."""
        found = [version.sha256 for version in self.history() if version.sha256.startswith(start.lower())]
        if len(found) != 1:
            raise InputError("This workspace holds no version {version}.", version=start)
        return found[0]

    def history(self) -> list[Version]:
        query = "SELECT sha256, created_by, created_at FROM versions WHERE kind = ? ORDER BY rowid DESC"
        rows, active = self.store.db.execute(query, [self.kind]).fetchall(), self.active()
        return [Version(sha256, by, datetime.fromisoformat(at), sha256 == active) for sha256, by, at in rows]


def publishers(kind: str) -> tuple[Role, ...]:
    """An editor has the knowledge base alone: not the policy, the model, or the golden set that judges their work."""
    return EDITORS if kind == "kb" else (Role.ADMIN,)


def expect_hash(found: str, stored: str) -> None:
    """SQLCipher can return a damaged page of a long value as zeros, with no error."""
    if found != stored:
        raise StorageError("The stored version {version} is damaged. Restore a backup.", version=stored[:12])
