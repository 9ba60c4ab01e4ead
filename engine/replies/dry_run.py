"""Runs the real reply steps on a case that exists only in memory."""

import time
from dataclasses import replace
from threading import Event
from typing import NamedTuple

from engine.base.errors import StorageError
from engine.base.values import now
from engine.core.workflow.definition import Case, Effort, Outcome, Step
from engine.core.workflow.runner import SYSTEM, fault_code
from engine.replies.context import Context
from engine.replies.data import Reply, State
from engine.replies.workflow import REPLIES


class Rehearsal(NamedTuple):
    state: str
    reasons: tuple[str, ...]
    reply: Reply


def rehearse(
    context: Context,
    reply: Reply,
    cancel: Event | None = None,
    *,
    state: str = State.RECEIVED,
    customer_id: int | None = None,
    until: str = "",
) -> Rehearsal:
    """From `state` to `until`, or until a person is needed, under the reply's own pins. It leaves no record or effect.

    A fault or a cancellation ends as it would in a real case: with staff, and its code among the reasons.
    """
    case = Case(
        id=f"{REPLIES.prefix}-0",
        number=0,
        state=state,
        revision=0,
        priority=0,
        customer_id=customer_id,
        created_by=SYSTEM,
        created_at=now(),
        updated_at=now(),
        reasons=(),
        editors=(),
        spent=Effort(),
        key=b"",
        data=reply,
    )
    while (step := REPLIES.steps.get(case.state)) and not step.effect and case.state != until:
        started = time.monotonic()
        outcome = _attempt(context, case, step, cancel or Event())
        spent = Effort(
            steps=case.spent.steps + 1,
            seconds=case.spent.seconds + time.monotonic() - started,
            tokens=case.spent.tokens + outcome.tokens,
        )
        case = replace(case, state=outcome.state, reasons=outcome.reasons, data=outcome.data, spent=spent)
    return Rehearsal(case.state, case.reasons, case.data)


def _attempt(context: Context, case: Case[Reply], step: Step[Reply], cancel: Event) -> Outcome[Reply]:
    if cancel.is_set():
        return REPLIES.on_fault(case, "cancelled", None)
    if case.spent.reaches(REPLIES.budget):
        return REPLIES.on_fault(case, "over_budget", None)
    try:
        outcome = step.run(context, case, cancel)
    except StorageError:
        raise
    except Exception as error:
        return REPLIES.on_fault(case, fault_code(error), error)
    if outcome.state not in step.to:
        raise RuntimeError(f"{step.name} may not lead to {outcome.state}")
    return outcome
