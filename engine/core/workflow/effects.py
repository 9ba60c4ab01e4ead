"""Effects outside the database, which no transaction can cover, happen at most once."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.base import now
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Case, D
from engine.core.workflow.runner import SYSTEM


@dataclass(frozen=True)
class Effect:
    """`prepare` is invisible outside and may repeat; `perform` atomically turns prepared into done."""

    name: str
    prepare: Callable[[], None]
    is_prepared: Callable[[], bool]
    perform: Callable[[], None]
    is_done: Callable[[], bool]


def perform_once(cases: Cases[D], case: Case[D], effect: Effect) -> bool:
    """False when an earlier run recorded its intent and nothing shows how it ended: a person must decide."""
    store, key = cases.store, f"{case.id}:{effect.name}"
    if not intended(cases, case, effect.name):
        effect.prepare()
        with store.transaction():
            store.db.execute("INSERT INTO effects VALUES (?, ?)", [key, now().isoformat()])
            cases.audit_log.record(SYSTEM, effect.name, "intended", case=case.id)
    if effect.is_prepared():
        effect.perform()
        return True
    return effect.is_done()


def intended(cases: Cases[D], case: Case[D], name: str) -> bool:
    return bool(cases.store.db.execute("SELECT 1 FROM effects WHERE key = ?", [f"{case.id}:{name}"]).fetchone())


def forget(cases: Cases[D], case: Case[D], name: str) -> None:
    """A person has found that the effect never happened, so it may be tried again."""
    cases.store.db.execute("DELETE FROM effects WHERE key = ?", [f"{case.id}:{name}"])
