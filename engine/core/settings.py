"""What an admin chooses for the whole workspace. Each change is a signed record."""

from collections.abc import Iterable
from pathlib import Path

from engine.base import ConflictError, InputError, Person, RefusedError, Role, Value
from engine.core.audit_log import AuditLog
from engine.core.roles import needs
from engine.core.users import Users
from engine.store import Store
from models.catalogue import DEFAULT_DRAFT, find

MAX_ORGANISATION = 120
IDLE_MINUTES, MAX_IDLE_MINUTES = 15, 480


class Settings:
    def __init__(self, store: Store, audit_log: AuditLog, users: Users) -> None:
        self.store, self.audit_log, self.users = store, audit_log, users

    @property
    def organisation(self) -> str:
        return str(self.store.setting("organisation", ""))

    @property
    def language(self) -> str:
        """The language that the window starts in. Replies follow the customer's."""
        return str(self.store.setting("language", "en"))

    @property
    def model(self) -> str:
        return str(self.store.setting("model", DEFAULT_DRAFT))

    @property
    def outbox(self) -> Path:
        return self.store.home / "outbox"

    @property
    def idle_minutes(self) -> int:
        """After which the window locks itself. Zero: never."""
        return int(self.store.setting("idle_minutes", IDLE_MINUTES))

    def lock_after(self, by: Person, minutes: int) -> None:
        if not 0 <= minutes <= MAX_IDLE_MINUTES:
            raise InputError("The window can lock after 1 to {limit} minutes, or never.", limit=MAX_IDLE_MINUTES)
        self._change(by, "settings_change", {"idle_minutes": str(minutes)})

    def describe(self, by: Person, organisation: str, language: str) -> None:
        self._change(by, "settings_change", {"organisation": organisation_name(organisation), "language": language})

    def use_model(self, by: Person, name: str) -> None:
        with self.store.transaction():
            if name != self.model:
                expect_no_gate(self.store)
            self._change(by, "model_use", {"model": name}, {"model": find(name, "draft").sha256})

    @needs(Role.ADMIN, atomic=True)
    def _change(
        self, by: Person, step: str, values: dict[str, str], fingerprints: dict[str, str] | None = None
    ) -> None:
        for name, value in values.items():
            self.store.set_setting(name, value)
        self.audit_log.record(by.name, step, "done", fingerprints=fingerprints, details=values, signer=by)


def organisation_name(text: str) -> str:
    if len(text) > MAX_ORGANISATION:
        raise InputError("The organisation's name can have up to {limit} characters.", limit=MAX_ORGANISATION)
    return " ".join(text.split())


def expect_unchanged(seen: Value | None, present: Value, names: Iterable[str]) -> None:
    """The settings that are about to change must be as the admin saw them."""
    if seen and any(getattr(seen, name) != getattr(present, name) for name in names):
        raise ConflictError("Someone has just changed this setting. Look at it again before you change it.")


def expect_no_gate(store: Store) -> None:
    if is_gated(store):
        raise RefusedError("This workspace has a golden set, so a new version must be proposed and tried first.")


def is_gated(store: Store) -> bool:
    """Once there has been a golden set, only `engine.quality.changes` puts a new version in force."""
    return bool(store.db.execute("SELECT 1 FROM versions WHERE kind = 'golden'").fetchone())
