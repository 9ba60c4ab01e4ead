"""Runs a case's steps until it needs a person, within the workflow's budget."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from threading import Event

from filelock import FileLock

from engine.base import ConflictError, StorageError
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Case, D, Effort, Outcome, Step, Workflow
from engine.store.files import lock_file
from models.errors import CancelledError, ModelError

SYSTEM = "system"
# A step that took the process down this often is not started again: the app could never open otherwise.
MAX_ATTEMPTS = 5
LOCKS = 64
CHUNK = 400  # cases in one transaction of `run_many`: about a tenth of a second under the write lock

OnStep = Callable[[str], None]


def run(
    cases: Cases[D], context: object, case_id: str, cancel: Event | None = None, on_step: OnStep | None = None
) -> Case[D]:
    """`on_step` hears each step's name once that step has committed."""
    case = cases.get(case_id)
    if case.state not in cases.workflow.steps:
        return case
    with lock(cases, str(case.number % LOCKS)):
        while step := cases.workflow.steps.get((case := cases.get(case_id)).state):
            outcome, spent = attempt(cases.workflow, context, case, cancel or Event(), cases.count_attempt)
            try:
                cases.commit(case, SYSTEM, step.name, outcome, spent=spent)
            except ConflictError:
                continue  # a person changed the case meanwhile, and their change wins
            if on_step:
                on_step(step.name)
    return case


def run_many(
    cases: Cases[D],
    context: object,
    pending: Sequence[Case[D]],
    *,
    until: str = "",
    cancel: Event | None = None,
    progress: Callable[[int], object] | None = None,
) -> list[str]:
    """Runs cases whose steps are quick and pure, a chunk to a transaction, so that others can write in between.

    A kill or a fault loses only the chunk in hand, whose cases stay where they were. Returns the cases that
    someone else changed meanwhile, and whose change wins. `progress` hears how many cases are done.
    """
    cancel, left = cancel or Event(), []
    for start in range(0, len(pending), CHUNK):
        if cancel.is_set():
            break
        chunk = pending[start : start + CHUNK]
        moves = [(case, list(advance(cases, context, case, cancel, until))) for case in chunk]
        left += cases.commit_many(SYSTEM, [move for move in moves if move[1]])
        if progress:
            progress(start + len(chunk))
    return left


def advance(
    cases: Cases[D], context: object, case: Case[D], cancel: Event, until: str = ""
) -> Iterator[tuple[str, Outcome[D]]]:
    """The steps that a case would take from here. Nothing is stored."""
    for _ in range(cases.workflow.budget.steps):
        if case.state == until or not (step := cases.workflow.steps.get(case.state)):
            return
        if step.effect:
            raise RuntimeError(f"{step.name} has an outside effect, so it must run alone")
        outcome = _declared(step, step.run(context, case, cancel))
        yield step.name, outcome
        case = replace(case, state=outcome.state, data=outcome.data, reasons=outcome.reasons)


def lock(cases: Cases[D], name: str) -> FileLock:
    """One runner per name across threads and processes. The system frees the lock of a killed process."""
    return lock_file(cases.store.home, name)


def attempt(
    workflow: Workflow[D], context: object, case: Case[D], cancel: Event, count: Callable[[Case[D]], int]
) -> tuple[Outcome[D], Effort]:
    """The case's next step, and all that the case has cost with it. `count` says which attempt at the step this is."""
    started, spent = time.monotonic(), case.spent
    outcome = _outcome(workflow, context, case, cancel, count)
    seconds = spent.seconds + time.monotonic() - started
    return outcome, Effort(steps=spent.steps + 1, seconds=seconds, tokens=spent.tokens + outcome.tokens)


def _outcome(
    workflow: Workflow[D], context: object, case: Case[D], cancel: Event, count: Callable[[Case[D]], int]
) -> Outcome[D]:
    step = workflow.steps[case.state]
    if not step.effect:
        if cancel.is_set():
            return workflow.on_fault(case, "cancelled", None)
        if case.spent.reaches(workflow.budget):
            return workflow.on_fault(case, "over_budget", None)
        if count(case) > MAX_ATTEMPTS:
            return workflow.on_fault(case, "step_failed", None)
    try:
        outcome = step.run(context, case, cancel)
    except Exception as error:
        if step.effect or isinstance(error, StorageError):
            raise
        return workflow.on_fault(case, fault_code(error), error)
    return _declared(step, outcome)


def _declared(step: Step[D], outcome: Outcome[D]) -> Outcome[D]:
    if outcome.state not in step.to:
        raise RuntimeError(f"{step.name} may not lead to {outcome.state}")
    return outcome


def fault_code(error: Exception) -> str:
    if isinstance(error, CancelledError):
        return "cancelled"
    return "model_fault" if isinstance(error, ModelError) else "step_failed"
