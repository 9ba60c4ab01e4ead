"""Runs the real reply steps on a case that exists only in memory."""

from dataclasses import replace
from threading import Event
from typing import NamedTuple

from engine.base import now
from engine.core.workflow import Case
from engine.core.workflow.runner import SYSTEM, attempt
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
        customer_id=customer_id,
        created_by=SYSTEM,
        created_at=now(),
        updated_at=now(),
        key=b"",
        data=reply,
    )
    while (step := REPLIES.steps.get(case.state)) and not step.effect and case.state != until:
        outcome, spent = attempt(REPLIES, context, case, cancel or Event(), lambda _: 1)
        case = replace(case, state=outcome.state, reasons=outcome.reasons, data=outcome.data, spent=spent)
    return Rehearsal(case.state, case.reasons, case.data)
