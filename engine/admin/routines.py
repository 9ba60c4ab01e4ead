"""What the engine does by itself while a workspace is open."""

from engine.base import DRAFTERS, N_, Person
from engine.core.jobs import News, Routine
from engine.core.workers import Lane
from engine.ledger.invoices import READERS
from engine.workspace import Workspace


def routines(workspace: Workspace) -> list[Routine]:
    jobs, length = workspace.core.jobs, workspace.log_reader.length()

    def notice_changes() -> None:
        """Every change, by any process, ends in an audit record, so the log's length tells of them all."""
        nonlocal length
        if length != (length := workspace.log_reader.length()):
            workspace.knowledge.forget_erased()
            jobs.tell(News(topic="changed"))

    def write_checkpoint() -> None:
        workspace.checkpoints.keep_up()
        jobs.tell(News(topic="upkeep"))

    def review(by: Person) -> None:
        if not jobs.workers.model_is_busy:  # loading the models and drafting go first
            workspace.reviews.start_daily(by)

    return [
        Routine(N_("Looking for changes"), 1.5, Lane.QUICK, notice_changes),
        Routine(N_("The outbox and the daily backup"), 60, Lane.SLOW, workspace.keep_house),
        Routine(N_("Checkpoints"), 60, Lane.SLOW, write_checkpoint),
        Routine(N_("The review of the books"), 5, Lane.SLOW, review, READERS),
        Routine(N_("Inbox folder"), 2, Lane.SLOW, workspace.file_queue.look, DRAFTERS),
    ]
