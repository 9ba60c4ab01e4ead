"""Runs a case's steps until it needs a person, within the workflow's budget."""

import time
from collections.abc import Callable
from threading import Event

from filelock import FileLock

from engine.errors import ConflictError, StorageError
from engine.store.files import disk_errors
from engine.workflow.cases import Cases
from engine.workflow.table import Case, D, Effort, Outcome, Step
from models.errors import CancelledError, ModelError

SYSTEM = "system"
# A step that took the process down this often is not started again: the app could never open otherwise.
MAX_ATTEMPTS = 5
LOCKS = 64

OnStep = Callable[[str], None]


def run(
    cases: Cases[D], context: object, case_id: str, cancel: Event | None = None, on_step: OnStep | None = None
) -> Case[D]:
    """`on_step` hears each step's name once that step has committed."""
    case = cases.get(case_id)
    if case.state not in cases.workflow.steps:
        return case
    with _lock(cases, case):
        while step := cases.workflow.steps.get((case := cases.get(case_id)).state):
            started = time.monotonic()
            outcome = _attempt(cases, context, case, step, cancel or Event())
            spent = Effort(
                steps=case.spent.steps + 1,
                seconds=case.spent.seconds + time.monotonic() - started,
                tokens=case.spent.tokens + outcome.tokens,
            )
            try:
                cases.commit(case, SYSTEM, step.name, outcome, spent=spent)
            except ConflictError:
                continue  # a person changed the case meanwhile, and their change wins
            if on_step:
                on_step(step.name)
    return case


def _lock(cases: Cases[D], case: Case[D]) -> FileLock:
    """One runner per case across threads and processes. The system frees the lock of a killed process."""
    folder = cases.store.home / "locks"
    with disk_errors():
        folder.mkdir(mode=0o700, exist_ok=True)
    return FileLock(folder / str(case.number % LOCKS), mode=0o600)


def _attempt(cases: Cases[D], context: object, case: Case[D], step: Step[D], cancel: Event) -> Outcome[D]:
    workflow = cases.workflow
    if not step.effect:
        if cancel.is_set():
            return workflow.on_fault(case, "cancelled", None)
        if case.spent.reaches(workflow.budget):
            return workflow.on_fault(case, "over_budget", None)
        if cases.count_attempt(case) > MAX_ATTEMPTS:
            return workflow.on_fault(case, "step_failed", None)
    try:
        outcome = step.run(context, case, cancel)
    except Exception as error:
        if step.effect or isinstance(error, StorageError):
            raise
        return workflow.on_fault(case, fault_code(error), error)
    if outcome.state not in step.to:
        raise RuntimeError(f"{step.name} may not lead to {outcome.state}")
    return outcome


def fault_code(error: Exception) -> str:
    if isinstance(error, CancelledError):
        return "cancelled"
    return "model_fault" if isinstance(error, ModelError) else "step_failed"
