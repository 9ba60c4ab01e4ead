"""The one voice that the owner hears."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import cached_property, partial
from threading import Event
from typing import TYPE_CHECKING

from engine.base import InputError, Person
from engine.books.close.data import Close, CloseState
from engine.books.questions import brief, topics
from engine.books.questions.brief import KEPT, Brief
from engine.books.questions.records import MAX_QUESTION, Answer, CannotTell
from engine.books.questions.snapshot import Snapshot
from engine.books.questions.tools import TOOLS, consult
from engine.books.review.service import Reviews, day_or_today
from engine.core import Core, Service, needs
from engine.core.audit_log import keyed_hash
from engine.core.workflow import Cases
from engine.knowledge.bases import Memo
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.invoices import READERS
from engine.runtime import Runtime
from models.catalogue import CATALOGUE
from models.encoder import Encoder
from models.errors import ModelError

if TYPE_CHECKING:
    from engine.books.questions.routing import Ranking


class BooksAssistant(Service):
    def __init__(self, core: Core, reviews: Reviews, closes: Cases[Close], runtime: Runtime) -> None:
        super().__init__(core)
        self.reviews, self.closes, self.runtime = reviews, closes, runtime

    @needs(*READERS)
    def brief(self, by: Person, as_of: date | None = None) -> Brief:
        """Needs no model, and runs no review."""
        with self._view(by, as_of) as view:
            return brief.compose(view)

    @needs(*READERS)
    def refine(self, by: Person, as_of: date | None = None, cancel: Event | None = None) -> Brief:
        """Asks the model once for each review. If it is missing or fails, code's brief stands."""
        with self._view(by, as_of) as view:
            plain, model = brief.compose(view), self.settings.model
        found = plain.groups
        if not plain.refinable:
            return plain
        try:
            gateway = self.runtime.gateway(model)
            choice = topics.refined(gateway, brief.topics(found), brief.PLACES, brief.openings(found), cancel)
        except ModelError:
            return plain
        kept = brief.kept_of(plain.review, found, choice)
        with self.store.transaction():
            self.store.set_setting(KEPT, kept.model_dump())
            marks = {"model": CATALOGUE[model].sha256, "prompt": choice.prompt_sha256}
            details = {"review": kept.review, "opening": kept.opening, "offered": len(found)}
            self.audit_log.record(by.name, "books_brief", "done", fingerprints=marks, details=details)
        return self.brief(by, as_of)

    @needs(*READERS)
    def ask(self, by: Person, question: str, as_of: date | None = None) -> Answer:
        """The question reaches no drafting model, and the audit log keeps only its keyed hash."""
        from engine.books.questions.query import Known, read

        with self._view(by, as_of) as view:
            if not question.strip():
                raise InputError("Type a question about the books.")
            if len(question) > MAX_QUESTION:
                raise InputError("A question can have up to {limit} characters. Shorten it.", limit=MAX_QUESTION)
            ledger, query = view.financials.ledger, None
            parties = [*ledger.parties.listing("customer"), *ledger.parties.listing("vendor")]
            try:
                if not view.currency:
                    raise CannotTell("empty")
                known = Known(parties, ledger.chart.accounts(), view.currency, view.today)
                query = read(question, known, self._ranking.best)
                answer = consult(view, query)
            except CannotTell as refusal:
                answer = Answer(query, refusal.reason)
                if refusal.reason.code in ("no_tool", "unknown_words") and (near := self._ranking.nearest(question)):
                    answer.suggestion = near[1]
            answer.currency = view.currency
            marks = {"books": ledger.fingerprint(), "question": keyed_hash(self.store.derived_key("asked"), question)}
        details = {"tool": query.tool, "owner": TOOLS[query.tool].owner} if query else {}
        self.audit_log.record(
            by.name,
            "books_question",
            "refused" if answer.refusal else "done",
            fingerprints=marks,
            details=details | ({"refusal": answer.refusal.code} if answer.refusal else {}),
        )
        return answer

    @cached_property
    def _ranking(self) -> "Ranking":
        from engine.books.questions.routing import Ranking

        return Ranking(partial(Encoder.shared, self.runtime.cache), Memo(self.store))

    @contextmanager
    def _view(self, by: Person, as_of: date | None) -> Iterator[Snapshot]:
        day, review = day_or_today(as_of), self.reviews.latest(by)
        closing = [row.title for row in self.closes.rows({CloseState.WAITING})]
        with self.store.frozen() as snapshot:
            yield Snapshot(FinancialStatements.of(self.core, snapshot), day, review, closing)
