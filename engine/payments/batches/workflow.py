"""The batch workflow: awaiting_approval → posted → verified."""

from engine.core.workflow import Action, Case, Effort, Outcome, Step, Workflow
from engine.payments.batches.data import Batch, BatchState
from engine.payments.batches.posting import verify


def _unverified(case: Case[Batch], code: str, error: Exception | None) -> Outcome[Batch]:
    return Outcome(BatchState.UNVERIFIED, case.data, "failed", ("read_back_failed",))


BATCHES = Workflow(
    name="batch",
    prefix="B",
    data=Batch,
    steps={BatchState.POSTED: Step("verify", verify, {BatchState.VERIFIED, BatchState.UNVERIFIED})},
    actions={
        "batch_approve": Action({BatchState.WAITING}, {BatchState.POSTED}),
        "batch_reject": Action({BatchState.WAITING}, {BatchState.REJECTED}),
        "batch_withdraw": Action({BatchState.WAITING}, {BatchState.WITHDRAWN}),
        "recheck": Action({BatchState.UNVERIFIED}, {BatchState.POSTED}),
    },
    budget=Effort(steps=5, seconds=3600, tokens=1),
    on_fault=_unverified,
    title=lambda batch: batch.purpose,
    priority=lambda batch, reasons: 0,
    fingerprints=lambda batch: {},
)
