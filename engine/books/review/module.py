"""Reviews as a member of the workspace's workflows. A review holds no name, no amount and no text."""

from collections.abc import Sequence

from audit.record import Record
from engine.base import Person
from engine.books.review.records import Review
from engine.books.review.workflow import REVIEWS
from engine.core.workflow import Case
from engine.core.workflow.module import Done, WorkflowModule
from engine.ledger.invoices import READERS


class ReviewModule(WorkflowModule[Review, None, Review | None, None]):
    workflow = REVIEWS
    followers = READERS
    tombstones = ()
    decider = None
    customer_data = None
    replay = None
    disclosed = None

    def facts(self, case: Case[Review] | None, records: Sequence[Record]) -> Review | None:
        return case.data if case else None

    def texts(self, case: Case[Review]) -> None:
        return None

    def after_restore(self, by: Person, done: Done) -> tuple[()]:
        return ()

    def resume(self) -> None:
        """A review dies with its process: the next one marks it as interrupted, and starts anew."""
