"""The batch workflow: awaiting_approval → posted → verified."""

from engine.core.workflow.definition import Action, Case, Effort, Outcome, Step, Workflow
from engine.payments.batches.data import WAITING, Batch
from engine.payments.batches.posting import verify


def _unverified(case: Case[Batch], code: str, error: Exception | None) -> Outcome[Batch]:
    return Outcome("unverified", case.data, "failed", ("read_back_failed",))


BATCHES = Workflow(
    name="batch",
    prefix="B",
    data=Batch,
    steps={"posted": Step("verify", verify, {"verified", "unverified"})},
    actions={
        "batch_approve": Action({WAITING}, {"posted"}),
        "batch_reject": Action({WAITING}, {"rejected"}),
        "batch_withdraw": Action({WAITING}, {"taken_back"}),
        "recheck": Action({"unverified"}, {"posted"}),
    },
    budget=Effort(steps=5, seconds=3600, tokens=1),
    on_fault=_unverified,
    title=lambda batch: batch.purpose,
    priority=lambda batch, reasons: 0,
    fingerprints=lambda batch: {},
)
STATES = (WAITING, "posted", "verified", "unverified", "rejected", "taken_back", "void")
