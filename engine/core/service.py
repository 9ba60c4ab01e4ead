"""What every service is built from."""

from dataclasses import dataclass
from typing import Self, dataclass_transform

from engine.core import rights
from engine.core.audit_log import AuditLog
from engine.core.clock import Clock
from engine.core.jobs import Jobs
from engine.core.settings import Settings
from engine.core.users import Users
from engine.store import Store


@dataclass(frozen=True)
class Core:
    store: Store
    audit_log: AuditLog
    users: Users
    settings: Settings
    clock: Clock
    jobs: Jobs

    @classmethod
    def of(cls, store: Store) -> Self:
        audit_log = AuditLog(store, rights.note)
        users = Users(store, audit_log)
        return cls(store, audit_log, users, Settings(store, audit_log, users), audit_log.clock, Jobs())


@dataclass_transform(eq_default=False)
@dataclass(eq=False, repr=False)
class Service:
    """Whatever else a service needs, it declares as a field and is given. It takes nothing out of another service."""

    core: Core

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, repr=False)  # one with state of its own keeps the constructor that it writes

    def __post_init__(self) -> None:
        core = self.core
        self.store, self.audit_log, self.users = core.store, core.audit_log, core.users
        self.settings, self.clock, self.jobs = core.settings, core.clock, core.jobs
